//! The `Camera` component.

use glam::Vec2;
use quadrille_draw_list::Color;
use quadrille_ecs::{Entity, component};
use quadrille_space::Position;

/// Shows the world about the entity's position, turned by its own `Rotation`. With no camera, the
/// world's origin is the bottom-left corner of the screen.
#[component(name = "quadrille:camera", requires(Position))]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Camera {
    /// How many units of the screen a unit of the world covers.
    pub zoom: f32,
    /// The part of the screen that it fills, as `[x, y, width, height]` in fractions, from the bottom left.
    #[schema(items = ["left", "bottom", "width", "height"])]
    pub viewport: [f32; 4],
    /// Cameras with a higher order are drawn later.
    pub order: i32,
    /// A colour that fills the viewport first.
    pub background: Option<Color>,
    /// Two opposite corners of the part of the world that the view stays within.
    #[schema(items = ["bottom left", "top right"])]
    pub bounds: Option<[Vec2; 2]>,
    /// The entity whose middle it keeps in view.
    pub follow: Option<Entity>,
    /// Where it looks, from the middle of what it follows.
    pub offset: Vec2,
    /// The size of a box in the middle, within which the target moves and the camera does not.
    pub dead_zone: Vec2,
    /// The seconds in which it makes up about two thirds of the way to the target. 0 is at once.
    pub lag: f32,
    /// Puts it right on the target, whatever the lag. The next tick clears this.
    pub snap: bool,
    /// How far the view shakes, in units of the world. It dies down over `shake_seconds`.
    pub shake: f32,
    /// How long the shaking still lasts.
    pub shake_seconds: f32,
}

/// Fills the screen, at a zoom of 1.
impl Default for Camera {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            viewport: [0.0, 0.0, 1.0, 1.0],
            order: 0,
            background: None,
            bounds: None,
            follow: None,
            offset: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            lag: 0.0,
            snap: true,
            shake: 0.0,
            shake_seconds: 0.0,
        }
    }
}

impl Camera {
    /// A camera that follows `target`.
    pub fn following(target: Entity) -> Self {
        Self {
            follow: Some(target),
            ..Self::default()
        }
    }

    /// Sets [`zoom`](Self::zoom).
    #[must_use]
    pub fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets [`lag`](Self::lag).
    #[must_use]
    pub fn with_lag(self, lag: f32) -> Self {
        Self { lag, ..self }
    }

    /// Sets [`bounds`](Self::bounds).
    #[must_use]
    pub fn with_bounds(self, low: Vec2, high: Vec2) -> Self {
        Self {
            bounds: Some([low, high]),
            ..self
        }
    }

    /// Sets [`viewport`](Self::viewport).
    #[must_use]
    pub fn with_viewport(self, viewport: [f32; 4]) -> Self {
        Self { viewport, ..self }
    }

    /// Shakes the view by up to `distance`, dying down over `seconds`, unless it shakes harder already.
    pub fn shake(&mut self, distance: f32, seconds: f32) {
        if distance >= self.shake {
            (self.shake, self.shake_seconds) = (distance, seconds);
        }
    }
}
