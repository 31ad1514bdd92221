//! The editor's view of the world, in which entities are selected and arranged and tiles are painted.
//!
//! ```
//! use quadrille_editor_kit::state::EditorState;
//!
//! let (mut game, mut state) = (quadrille_runtime::Game::new("Cave"), EditorState::default());
//! let made = state.spawn(&mut game, None, None, glam::vec2(3.0, 4.0))?;
//! state.select_entities(made.clone());
//! quadrille_scene::SceneView::default().nudge(&mut game, &mut state, glam::Vec2::X, false)?;
//! assert_eq!(game.world().get(made[0]), Some(&quadrille_space::Position::new(4.0, 4.0)));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod arranging;
mod camera;
mod gestures;
mod handles;
mod knobs;
mod outline;
mod overlays;
mod tiles;
mod viewport;

pub use tiles::TileTools;
pub use viewport::{PictureLayout, SceneView};
