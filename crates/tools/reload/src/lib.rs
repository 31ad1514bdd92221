//! Hot reload. [`watch`] applies edits to a running game's files as differences. [`Dev`] rebuilds
//! its code, and the old program hands the game over to the new one through a save.
//!
//! Games use these through the `reload` feature of the `quadrille` crate.
//!
//! This crate's own items are for the engine, and may change in any release.

mod banner;
mod dev;
mod folders;
mod level;
mod reloader;
mod sources;
mod watcher;

pub use dev::{Dev, Stop, is_restarting, resume, suspend};
pub use level::reload_level;
pub use reloader::watch;
