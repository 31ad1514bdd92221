//! An editor for any running Quadrille game, in egui: entities, an inspector, a viewport, a
//! timeline, systems and a console. What an edit is, and how it is undone and saved, is in
//! `quadrille-edit`.
//!
//! Games use this through the `editor` feature of the `quadrille` crate.
//!
//! This crate's own items are for the engine, and may change in any release.

mod cached;
mod console;
mod editor;
mod entities;
mod field_ref;
mod inspector;
mod layout;
mod prompts;
mod requests;
mod rows;
mod state;
mod systems;
mod theme;
mod time;
mod toolbar;
mod viewport;
mod window;

pub use editor::Editor;
pub use viewport::PictureLayout;
pub use window::run;

/// Has the game track where its entities come from, so that edits can be saved to its level.
pub fn install(game: &mut quadrille_runtime::Game) -> quadrille_ecs::Result {
    quadrille_edit::track_levels(game);
    Ok(())
}
