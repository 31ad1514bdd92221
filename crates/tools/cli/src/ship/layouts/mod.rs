//! How a shipped game's folder is laid out for each system.

mod function_order;
pub mod linux;
pub mod macos;
pub mod web;
pub mod windows;
