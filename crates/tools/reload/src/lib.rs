//! Hot reload. [`ReloadPlugin`] applies edits to a running game's files as differences. When
//! `quadrille dev` has rebuilt its code, [`suspend`] and [`resume`] hand the game over to the new
//! program through a save.
//!
//! Games use these through the `reload` feature of the `quadrille` crate.
//!
//! This crate's own items are for the engine, and may change in any release.

mod banner;
mod embedded;
mod folders;
mod handover;
mod level;
mod mailbox;
mod reloader;
mod sources;
mod watcher;

pub use embedded::read_embedded;
pub use handover::{is_restarting, resume, suspend};
pub use level::reload_level;
pub use reloader::ReloadPlugin;
