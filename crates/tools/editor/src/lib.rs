//! An editor for any running Quadrille game, in egui. It builds levels in edit mode, and
//! inspects and rewinds play. What an edit is, and how it is undone and saved, is in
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

mod assets;
mod console;
mod editor;
mod entities;
mod events;
mod panels;
mod problems;
mod prompts;
mod recent;
mod relations;
mod systems;
mod time;
mod toolbar;
mod window;

pub use editor::Editor;
pub use egui;
pub use panels::GameEditor;
pub use quadrille_scene::PictureLayout;
pub use window::run;

use quadrille_ecs::Result;
use quadrille_runtime::{Game, Plugin};

/// Has the game track where its entities come from, so that edits can be saved to its level, and keep
/// its set-up, which edit mode goes back to.
pub struct EditorPlugin;

impl Plugin for EditorPlugin {
    const NAME: &str = "quadrille:editor";

    fn build(self, game: &mut Game) -> Result {
        quadrille_edit::track_levels(game);
        game.keep_setup();
        Ok(())
    }
}
