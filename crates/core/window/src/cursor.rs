//! The `MouseCursor` resource: how the cursor looks, and whether it may leave the window.

use glam::{UVec2, Vec2};
use quadrille_ecs::resource;
use quadrille_formats::asset_path::AssetPath;

use crate::inbox::{Inbox, News};

/// The mouse cursor while it is over the window. It is no part of a save, and any system may change it.
///
/// ```
/// use quadrille_ecs::prelude::*;
/// use quadrille_window::{CursorGrab, MouseCursor};
///
/// fn take_aim(mut cursor: ResMut<MouseCursor>) {
///     cursor.image = Some("crosshair.png".into());
///     cursor.hotspot = [16, 16].into();
///     cursor.grab = CursorGrab::Confined;
/// }
/// ```
#[resource(name = "quadrille:mouse_cursor", transient)]
#[derive(Debug, Default)]
pub struct MouseCursor {
    /// An image file, in place of the system's arrow. One of over 128 pixels a side is shrunk.
    pub image: Option<AssetPath>,
    /// The pixel of the image that points, from its top left.
    pub hotspot: UVec2,
    /// Whether it is not drawn.
    pub hidden: bool,
    /// Whether it is held in the window. It is let go while another window has the focus.
    pub grab: CursorGrab,
    pub(crate) inbox: Inbox<Vec2>,
}

/// How a window holds the mouse cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CursorGrab {
    /// It comes and goes.
    #[default]
    Free,
    /// It cannot leave the window. macOS and browsers cannot do this, and leave it free.
    Confined,
    /// It is hidden and cannot leave, and the mouse gives [`MouseCursor::motion`] without end.
    Locked,
}

impl News for Vec2 {
    const KEY: &'static str = "quadrille:window/motion";
}

impl MouseCursor {
    /// How far the mouse has moved while [locked](CursorGrab::Locked), since the last tick or frame.
    /// It is in the mouse's own units, which are about a pixel, with y up. What a tick reads is
    /// recorded, and the ticks of a network match get zero.
    pub fn motion(&self) -> Vec2 {
        self.inbox.read()
    }
}
