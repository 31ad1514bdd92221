//! Widgets as data, the styles that they are drawn in, and where they lie on a screen. `quadrille-ui` works and draws them.
//!
//! ```
//! use quadrille_widgets::layout::{UiArrangement, UiSurroundings};
//! use quadrille_widgets::widgets::{Bar, Dock, Side, Widgets};
//!
//! let mut world = quadrille_ecs::World::new();
//! let bar = world.spawn((Bar::default(), Dock::new(Side::Center).with_size(100.0, 10.0)));
//! let around = UiSurroundings { view: glam::vec2(800.0, 600.0), theme: Default::default(), machine: None };
//! let mut arrangement = UiArrangement::default();
//! arrangement.update(&Widgets::of(&world), &around);
//! assert_eq!(arrangement.find(bar).unwrap().rect.corner, glam::vec2(350.0, 295.0));
//! ```

pub mod layout;
pub mod style;
pub mod widgets;
