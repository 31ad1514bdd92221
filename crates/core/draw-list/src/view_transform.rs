//! The transform from world coordinates to physical pixels, for one camera.

use glam::{Affine2, Mat2, Vec2};

use crate::color::Color;

/// A camera's view transform and viewport. A point's pixel is `origin + matrix * (point - center)`,
/// counted from the window's bottom left. The default one sees nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewTransform {
    /// The point of the world that is shown at `origin`.
    pub center: Vec2,
    /// Its rotation and scale.
    pub matrix: Mat2,
    /// The pixel at which `center` is shown.
    pub origin: Vec2,
    /// The bottom-left corner of the viewport, in whole pixels.
    pub low: Vec2,
    /// Its top-right corner.
    pub high: Vec2,
    /// Whether sprites and rectangles snap to whole units, for pixel-perfect scaling.
    pub has_grid: bool,
    /// A colour that fills the viewport first.
    pub background: Option<Color>,
    /// Pixels to a unit.
    pub scale: f32,
    /// Whether far and near things scroll at their own rates.
    pub has_parallax: bool,
}

impl ViewTransform {
    /// Looking at a point this far from the present one.
    pub fn moved(mut self, by: Vec2) -> Self {
        self.center += by;
        if self.has_grid {
            let half = (self.high - self.low) * 0.5 / self.scale;
            self.center = self.on_grid(self.center - half) + half;
        }
        self
    }

    /// The length of a physical pixel in the world.
    #[inline]
    pub fn pixel(&self) -> f32 {
        1.0 / self.scale
    }

    /// The pixel at which a point of the world is shown.
    pub fn to_pixel(self, point: Vec2) -> Vec2 {
        self.origin + self.matrix * (point - self.center)
    }

    /// The point of the world that a pixel shows.
    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        self.center + self.inverse() * (pixel - self.origin)
    }

    fn inverse(&self) -> Mat2 {
        self.matrix.transpose() / self.scale / self.scale
    }

    /// The corners of the axis-aligned box around the visible part of the world. They are NaN if
    /// nothing is visible.
    pub fn visible(&self) -> (Vec2, Vec2) {
        let back = Affine2::from_mat2_translation(self.inverse(), self.center);
        let (low, high) =
            transformed_bounds(&back, self.low - self.origin, self.high - self.origin);
        let is_valid =
            self.low.cmplt(self.high).all() && self.scale > 0.0 && (high - low).is_finite();
        if is_valid && self.center.is_finite() {
            (low, high)
        } else {
            (Vec2::NAN, Vec2::NAN)
        }
    }

    /// Snaps a point to whole units if the scaling is pixel-perfect.
    #[inline(always)]
    pub fn on_grid(&self, point: Vec2) -> Vec2 {
        if self.has_grid {
            (point + 0.5).floor()
        } else {
            point
        }
    }

    /// Snaps a point of the world to the nearest corner of a physical pixel.
    pub fn on_pixel(&self, point: Vec2) -> Vec2 {
        self.to_world((self.to_pixel(point) + 0.5).floor())
    }

    /// How far to move something that scrolls by `factor`, and is in place when the view is at `origin`.
    #[inline(always)]
    pub fn parallax_shift(&self, factor: Vec2, origin: Vec2) -> Vec2 {
        if factor == Vec2::ONE || !self.has_parallax {
            return Vec2::ZERO;
        }
        let shift = (self.center - origin) * (1.0 - factor);
        // A multiple of 1/64 adds to a whole number without rounding, so neighbouring tiles still
        // share their edges.
        self.on_grid((shift * 64.0).round() / 64.0)
    }
}

/// The corners of the axis-aligned box around a transformed rectangle.
pub fn transformed_bounds(transform: &Affine2, low: Vec2, high: Vec2) -> (Vec2, Vec2) {
    mapped_bounds([low, high], |corner| transform.transform_point2(corner))
}

/// The minimum and maximum of `place` over the four corners of a rectangle.
pub fn mapped_bounds([low, high]: [Vec2; 2], place: impl Fn(Vec2) -> Vec2) -> (Vec2, Vec2) {
    let [a, b, c, d] = [low, low.with_x(high.x), low.with_y(high.y), high].map(place);
    (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
}
