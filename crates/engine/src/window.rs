//! What a game asks of its window: title, icon, cursor, focus, closing, the clipboard and rumble.
//!
//! ```
//! use quadrille::prelude::*;
//! use quadrille::window::GameWindow;
//!
//! fn show_time(time: Res<Time>, mut window: ResMut<GameWindow>) {
//!     window.set_title(format!("Race: {:.0} s", time.elapsed()));
//! }
//!
//! let mut game = App::new("Race").systems(Frame, show_time).start()?;
//! game.frame()?;
//! assert_eq!(game.title(), "Race");
//! # Ok::<(), Error>(())
//! ```
//!
//! A loop of the game's own, given to [`App::runner`](crate::App::runner), serves all this by
//! implementing [`WindowHost`] and keeping a [`WindowDriver`].

pub use quadrille_settings::{KeptSettings, SettingsGroup};
pub use quadrille_window::{
    AccessNode, AccessRequest, AccessRole, Clipboard, CursorGrab, CursorLook, GameWindow,
    MouseCursor, PadEvent, Rumble, ScreenReader, Vibration, WindowDriver, WindowHost, WindowImage,
    WindowOpening,
};
