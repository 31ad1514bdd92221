//! The component that says where a widget belongs.

use glam::{Vec2, vec2};
use quadrille_ecs::{component, data};

/// A corner, the middle of an edge, or the centre.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The bottom-left corner.
    BottomLeft,
    /// The middle of the bottom edge.
    Bottom,
    /// The bottom-right corner.
    BottomRight,
    /// The middle of the left edge.
    Left,
    /// The middle of it all.
    #[default]
    #[serde(alias = "centre")]
    Center,
    /// The middle of the right edge.
    Right,
    /// The top-left corner.
    TopLeft,
    /// The middle of the top edge.
    Top,
    /// The top-right corner.
    TopRight,
}

impl Side {
    /// How far across and up it is, from 0 to 1.
    pub fn fractions(self) -> Vec2 {
        vec2((self as u8 % 3).into(), (self as u8 / 3).into()) / 2.0
    }
}

/// Holds a widget to a side of the screen, or of its parent if that has a `Dock` too. An entity with
/// no widget is an unseen box for its children. In a level, `"dock": "top_left"` will do.
#[component(name = "quadrille:dock")]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(rename = "Dock=to", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dock {
    /// The side. It counts for nothing where a menu or a layout places the widget.
    pub to: Side,
    /// Moves it from there, to the right and up.
    pub offset: Vec2,
    /// Its width and height. One that is 0 is chosen for it.
    pub size: Vec2,
}

impl Dock {
    /// Against this side.
    pub const fn new(to: Side) -> Self {
        Self {
            to,
            offset: Vec2::ZERO,
            size: Vec2::ZERO,
        }
    }

    /// The same, moved to the right and up.
    #[must_use]
    pub const fn with_offset(self, x: f32, y: f32) -> Self {
        let offset = vec2(x, y);
        Self { offset, ..self }
    }

    /// The same, at this size.
    #[must_use]
    pub const fn with_size(self, width: f32, height: f32) -> Self {
        let size = vec2(width, height);
        Self { size, ..self }
    }
}
