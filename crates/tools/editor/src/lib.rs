//! An editor for any running Quadrille game, in egui: entities, an inspector, a viewport, a
//! timeline, systems and a console. What an edit is, and how it is undone and saved, is in
//! `quadrille-edit`.
//!
//! Games use this through the `editor` feature of the `quadrille` crate.
//!
//! ```
//! use quadrille_editor::{Editor, EditorPlugin};
//! use quadrille_runtime::Game;
//!
//! let (mut game, mut editor) = (Game::new("Cave"), Editor::default());
//! game.add_plugin(EditorPlugin)?;
//! editor.open(&mut game)?;
//! editor.frame(&mut game)?;
//! assert_eq!(game.tick_count(), 0, "the open editor has paused the game");
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod cached;
mod console;
mod editor;
mod entities;
mod field_ref;
mod inspector;
mod panels;
mod prompts;
mod rows;
mod state;
mod systems;
mod theme;
mod time;
mod toolbar;
mod viewport;
mod window;

pub use editor::Editor;
pub use egui;
pub use panels::GameEditor;
pub use viewport::PictureLayout;
pub use window::run;

use quadrille_ecs::Result;
use quadrille_runtime::{Game, Plugin};

/// Has the game track where its entities come from, so that edits can be saved to its level.
pub struct EditorPlugin;

impl Plugin for EditorPlugin {
    const NAME: &str = "quadrille:editor";

    fn build(self, game: &mut Game) -> Result {
        quadrille_edit::track_levels(game);
        Ok(())
    }
}
