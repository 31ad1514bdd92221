//! The transform from world coordinates to physical pixels, for one camera.

use glam::{Affine2, Mat2, Vec2};

use super::{Camera, ScreenLayout, Viewpoint};
use crate::draw::transformed_bounds;
use crate::{Color, Parallax, Rotation};

/// A camera's view transform and viewport. A point's pixel is `origin + matrix * (point - center)`,
/// counted from the window's bottom left. The default one sees nothing.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewTransform {
    pub center: Vec2,
    pub matrix: Mat2,
    pub origin: Vec2,
    /// The corners of the viewport, in whole pixels.
    pub low: Vec2,
    pub high: Vec2,
    /// Whether sprites and rectangles snap to whole units, for pixel-perfect scaling.
    pub has_grid: bool,
    pub(crate) background: Option<Color>,
    /// Pixels to a unit.
    pub(super) scale: f32,
    has_parallax: bool,
}

impl ViewTransform {
    pub(crate) fn of_pixels(window: Vec2) -> Self {
        Self {
            high: window,
            matrix: Mat2::IDENTITY,
            scale: 1.0,
            ..Self::default()
        }
    }

    pub(crate) fn of_screen(layout: &ScreenLayout) -> Self {
        let (
            (low, high),
            ScreenLayout {
                scale, has_grid, ..
            },
        ) = (layout.rect(), *layout);
        Self {
            matrix: Mat2::IDENTITY * scale,
            origin: low,
            low,
            high,
            has_grid,
            scale,
            ..Self::default()
        }
    }

    pub(super) fn of_viewpoint(viewpoint: Viewpoint, layout: &ScreenLayout) -> Self {
        let scale = layout.scale * viewpoint.zoom;
        let (center, origin) = (viewpoint.center, layout.window() * 0.5);
        Self {
            center,
            origin,
            matrix: Mat2::IDENTITY * scale,
            scale,
            ..Self::of_screen(layout)
        }
    }

    pub(super) fn of_camera(
        camera: &Camera,
        mut center: Vec2,
        angle: f32,
        layout: &ScreenLayout,
    ) -> Self {
        let (start, end) = layout.rect();
        let [x, y, width, height] = camera.viewport;
        let pixel = |x, y| {
            (start + (end - start) * Vec2::new(x, y))
                .round()
                .max(start)
                .min(end)
        };
        let (low, high) = (pixel(x, y), pixel(x + width, y + height));
        let scale = layout.scale * camera.zoom;
        let right = Rotation(angle).direction();
        let half = (high - low) * 0.5 / scale;
        if layout.has_grid {
            center = (center + 0.5).floor() + half.fract();
        }
        if let Some([first, second]) = camera.bounds {
            let reach = right.abs() * half.x + right.perp().abs() * half.y;
            let (least, most) = (first.min(second) + reach, first.max(second) - reach);
            // Bounds that are smaller than the view are shown in its middle.
            center = Vec2::select(
                least.cmple(most),
                center.max(least).min(most),
                (first + second) * 0.5,
            );
        }
        let view_transform = Self {
            center,
            matrix: Mat2::from_cols(right, right.perp()).transpose() * scale,
            origin: (low + high) * 0.5,
            low,
            high,
            has_grid: layout.has_grid,
            background: camera.background,
            scale,
            has_parallax: true,
        };
        view_transform.moved(Vec2::ZERO)
    }

    pub(super) fn moved(mut self, by: Vec2) -> Self {
        self.center += by;
        if self.has_grid {
            let half = (self.high - self.low) * 0.5 / self.scale;
            self.center = self.on_grid(self.center - half) + half;
        }
        self
    }

    /// The length of a physical pixel in the world.
    #[inline]
    pub(crate) fn pixel(&self) -> f32 {
        1.0 / self.scale
    }

    pub(crate) fn to_pixel(self, point: Vec2) -> Vec2 {
        self.origin + self.matrix * (point - self.center)
    }

    pub(crate) fn to_world(self, pixel: Vec2) -> Vec2 {
        self.center + self.inverse() * (pixel - self.origin)
    }

    fn inverse(&self) -> Mat2 {
        self.matrix.transpose() / self.scale / self.scale
    }

    /// The corners of the axis-aligned box around the visible part of the world. They are NaN if
    /// nothing is visible.
    pub(crate) fn visible(&self) -> (Vec2, Vec2) {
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
    pub(crate) fn on_grid(&self, point: Vec2) -> Vec2 {
        if self.has_grid {
            (point + 0.5).floor()
        } else {
            point
        }
    }

    /// Snaps a point of the world to the nearest corner of a physical pixel.
    pub(crate) fn on_pixel(&self, point: Vec2) -> Vec2 {
        self.to_world((self.to_pixel(point) + 0.5).floor())
    }

    #[inline(always)]
    pub(crate) fn parallax_shift(&self, parallax: &Parallax) -> Vec2 {
        if parallax.factor == Vec2::ONE || !self.has_parallax {
            return Vec2::ZERO;
        }
        let shift = (self.center - parallax.origin) * (1.0 - parallax.factor);
        // A multiple of 1/64 adds to a whole number without rounding, so neighbouring tiles still
        // share their edges.
        self.on_grid((shift * 64.0).round() / 64.0)
    }
}

/// What a [`Camera`] sees: the mapping between the world and screen space.
#[derive(Clone, Copy, Debug)]
pub struct CameraView(pub(super) ViewTransform);

impl CameraView {
    /// The point of the world that is shown at this point of the screen.
    pub fn to_world(&self, screen: Vec2) -> Vec2 {
        self.0.to_world(screen)
    }

    /// Where on the screen a point of the world is shown.
    pub fn to_screen(&self, world: Vec2) -> Vec2 {
        self.0.to_pixel(world)
    }

    /// The bottom-left and top-right corners of the part of the world that is shown.
    pub fn visible(&self) -> (Vec2, Vec2) {
        self.0.visible()
    }
}
