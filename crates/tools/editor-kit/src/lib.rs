//! What the editor's panels share: its [`state`], its look, long lists, and the game's files and pictures.
//!
//! ```
//! use quadrille_editor_kit::state::EditorState;
//!
//! let (mut game, mut state) = (quadrille_runtime::Game::new("Cave"), EditorState::default());
//! let made = state.spawn(&mut game, None, None, glam::vec2(3.0, 4.0))?;
//! state.select_entities(made.clone());
//! assert_eq!(state.selected_entities(game.world()), made);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

pub mod cached;
pub mod field_ref;
pub mod files;
pub mod library;
pub mod links;
pub mod menus;
pub mod pictures;
pub mod request;
pub mod rows;
pub mod state;
pub mod theme;
