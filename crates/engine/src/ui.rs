//! Labels, bars, buttons, sliders and menus, as components. They are worked in `Tick`, by recorded
//! input, so they behave the same headless, in a replay and over a network.
//!
//! ```
//! use quadrille::prelude::*;
//!
//! fn quit(clicks: EventReader<Clicked>, mut exit: ResMut<Exit>) {
//!     if !clicks.is_empty() {
//!         exit.request();
//!     }
//! }
//!
//! let mut game = App::new("Quit")
//!     .spawn((Button::new("Quit").with_keys([Key::Q]), Dock::new(Side::TopRight)))
//!     .systems(Tick, quit)
//!     .start()?;
//! game.controls().press(Key::Q);
//! game.tick()?;
//! assert!(game.is_over());
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_ui::{
    Adjusted, Bar, Button, Clicked, Dock, Label, Menu, Rebind, Side, Slider, Theme, TouchControl,
    TouchControls, Ui,
};
