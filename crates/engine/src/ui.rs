//! Widgets, as components. In the [local world](crate::local) they are this machine's own, and reach the game by orders. In
//! the simulation they are worked in `Tick` by recorded input, and are the same headless, in a replay and over a network.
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

pub use quadrille_screens::{Rebinds, SaveSlots, Setting, SlotNotes, SlotNotice, SlotOrder};
pub use quadrille_ui::{
    Adjusted, Bar, Bind, Button, Chosen, Clicked, Closes, Dialog, Disabled, Dock, Draggable,
    DropDown, DropTarget, DroppedOn, Edges, Edited, ForPlayer, Label, Length, List, ListRow, Menu,
    Opens, Placing, Radio, Rebind, Scroll, ScrollAxes, Sends, Shortcut, Side, Slider, StyleRule,
    Tabs, TextField, Theme, Toggle, Toggled, Tooltip, TouchControl, TouchControls, Ui, UiFlow,
    UiImage, UiLayout, UiPanel, UiScale, UiStyle, UiStyles,
};
