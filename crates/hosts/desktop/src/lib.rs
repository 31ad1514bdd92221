//! Runs a game in a desktop window: the main thread reads input and simulates, while a second
//! thread renders the previous frame. A tool such as the editor draws over it as an [`Overlay`].
//!
//! ```no_run
//! let mut game = quadrille_runtime::Game::new("One second");
//! game.add_plugin(quadrille_draw::DrawPlugin)?;
//! game.exit_after(60);
//! quadrille_desktop::run(&mut game, &mut |_game, outcome| outcome)?;
//! assert!(game.tick_count() <= 60);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod bridge;
mod clipboard;
mod devices;
mod event_loop;
#[cfg(feature = "gamepad")]
mod gamepads;
mod host;
mod open_window;
mod overlay;
mod presenter;
#[cfg(feature = "accessibility")]
mod screen_reader;
mod throttle;
mod typing;
mod view;
mod wake;
mod watchdog;

pub use clipboard::SystemClipboard;
pub use event_loop::{OnExit, has_display, run, run_with_overlay};
pub use overlay::{Overlay, OverlayFrame, Paint};
