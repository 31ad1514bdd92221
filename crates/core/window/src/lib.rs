//! What a game asks of its window and what it hears from it, with no window system in it.
//!
//! A game's systems use the resources [`GameWindow`], [`MouseCursor`] and [`Clipboard`], and send
//! [`Rumble`] events. A host implements [`WindowHost`], and has a [`WindowDriver`] call it.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_runtime::{Game, Tick, Time};
//! use quadrille_window::{GameWindow, WindowDriver, WindowPlugin};
//!
//! fn pause(window: Res<GameWindow>, mut time: ResMut<Time>) {
//!     if window.lost_focus() {
//!         time.set_paused(true);
//!     }
//! }
//!
//! let mut game = Game::new("Polite");
//! game.add_plugin(WindowPlugin)?;
//! game.add_systems(Tick, pause)?;
//!
//! let mut driver = WindowDriver::new(&mut game)?;
//! driver.report_focus(&mut game, true);
//! driver.report_focus(&mut game, false);
//! game.tick()?;
//! assert!(game.world().resource::<Time>()?.is_paused());
//! # Ok::<(), Error>(())
//! ```

mod clipboard;
mod cursor;
mod driver;
mod gamepads;
mod host;
mod images;
mod inbox;
mod plugin;
mod rumble;
mod screen_reader;
mod settings;
mod window;

pub use clipboard::Clipboard;
pub use cursor::{CursorGrab, MouseCursor};
pub use driver::{WindowDriver, WindowOpening};
pub use gamepads::PadEvent;
pub use host::{CursorLook, Vibration, WindowHost};
pub use images::WindowImage;
pub use plugin::WindowPlugin;
pub use rumble::Rumble;
pub use screen_reader::{AccessNode, AccessRequest, AccessRole, ScreenReader};
pub use window::GameWindow;
