//! The settings of the window that a host shows the game in.

use quadrille_ecs::resource;

/// How the window is shown. Any system may change it. It is no part of a save, and changes made
/// while the window is open are kept in the profile.
#[resource(name = "quadrille:window_settings", transient)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct WindowSettings {
    /// Whether it covers its monitor, with no border.
    pub fullscreen: bool,
    /// Whether pictures wait for the display, as they do by default.
    pub vsync: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            fullscreen: false,
            vsync: true,
        }
    }
}
