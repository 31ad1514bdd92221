//! The editor's inspector, which shows and edits any value by its type's schema.
//!
//! ```
//! use quadrille_editor_kit::state::EditorState;
//!
//! let (mut game, mut state) = (quadrille_runtime::Game::new("Cave"), EditorState::default());
//! let mut inspector = quadrille_inspector::Inspector::default();
//! egui::__run_test_ui(|ui| inspector.show(ui, &mut game, &mut state));
//! assert!(!state.editing.is_unsaved(), "looking changes nothing");
//! ```

mod add_menu;
mod adding;
mod blame;
mod collections;
mod headers;
mod inspector;
mod local_world;
mod pickers;
mod previews;
mod regions;
mod text_input;
mod value_editor;
mod widgets;

pub use inspector::Inspector;
pub use local_world::LocalPanel;
