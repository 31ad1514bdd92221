//! The game's resolution, and how screen space is scaled to fit the window.

use glam::Vec2;
use quadrille_ecs::{World, data, resource};

/// Gives screen space a size of its own, which is scaled to the window. Without it, screen space is
/// the window, in logical pixels.
///
/// In a level it is `[320, 180]`, or `{"size": [320, 180], "scaling": "pixel_perfect"}`.
#[resource(name = "quadrille:resolution")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Resolution=size", deny_unknown_fields)]
#[non_exhaustive]
pub struct Resolution {
    /// The width and height that the game is made for.
    pub size: Vec2,
    /// What happens in a window of another size.
    #[serde(default)]
    pub scaling: Scaling,
}

impl Resolution {
    /// A screen of this size.
    pub const fn new(width: f32, height: f32, scaling: Scaling) -> Self {
        Self {
            size: Vec2::new(width, height),
            scaling,
        }
    }

    pub(crate) fn of(world: &World) -> Option<Self> {
        world.find_resource().copied()
    }
}

/// How a [`Resolution`] is fitted to the window.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scaling {
    /// As large as fits, with black bars beside it.
    #[default]
    Letterbox,
    /// The largest whole number of physical pixels to a unit, with black bars. Sprites, rectangles
    /// and cameras keep to whole units.
    PixelPerfect,
    /// As large as fits, and screen space grows to fill the rest.
    Expand,
}

/// The position and scale of screen space within a window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenLayout {
    /// The width and height of screen space.
    pub size: Vec2,
    /// The window's size in physical pixels.
    pub window: Vec2,
    /// The bottom-left corner of screen space, in those.
    pub low: Vec2,
    /// Its top-right corner.
    pub high: Vec2,
    /// Physical pixels to a unit of screen space.
    pub scale: f32,
    /// Physical pixels to a logical one.
    pub display_scale: f32,
    pub(crate) has_grid: bool,
}

impl ScreenLayout {
    /// `view` is the window's size in logical pixels. `display_scale` is the number of physical
    /// pixels to a logical one.
    pub(crate) fn new(resolution: Option<Resolution>, view: Vec2, display_scale: f32) -> Self {
        let window = (view * display_scale).round();
        let whole = Self {
            size: view,
            window,
            low: Vec2::ZERO,
            high: window,
            scale: display_scale,
            display_scale,
            has_grid: false,
        };
        let Some(Resolution { size, scaling }) = resolution else {
            return whole;
        };
        let fitting = (window / size).min_element();
        if !(size.is_finite() && size.min_element() > 0.0 && fitting.is_normal()) {
            return whole;
        }
        let has_grid = scaling == Scaling::PixelPerfect;
        let scale = if has_grid && fitting >= 1.0 {
            fitting.floor()
        } else {
            fitting
        };
        if scaling == Scaling::Expand {
            return Self {
                size: window / scale,
                scale,
                ..whole
            };
        }
        let pixels = (size * scale).round();
        let low = ((window - pixels) * 0.5).floor();
        Self {
            size,
            low,
            high: low + pixels,
            scale,
            has_grid,
            ..whole
        }
    }

    /// Converts a point in logical pixels, counted from the window's bottom left, to screen space.
    pub fn to_screen(self, point: Vec2) -> Vec2 {
        if self.scale == self.display_scale && self.low == Vec2::ZERO {
            point
        } else {
            self.of_pixel(point * self.display_scale)
        }
    }

    /// The same for a point in physical pixels.
    pub fn of_pixel(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.low) / self.scale
    }
}
