//! Takes changes into a game while it plays. [`watch`] applies edits to its files as differences.
//! [`Dev`] rebuilds its code, and the old and the new program hand the game over through a save.
//!
//! Games use these through the `reload` feature of the `quadrille` crate.
//!
//! This crate's own items are for the engine, and may change in any release.

mod banner;
mod dev;
mod folders;
mod reloader;
mod sources;
mod watcher;

pub use dev::{Dev, Stop, is_restarting, resume, suspend};
pub use reloader::watch;
