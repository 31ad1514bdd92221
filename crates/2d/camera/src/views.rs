//! Builds the transform from the world to physical pixels, for a camera, a viewpoint or the screen.

use glam::{Mat2, Vec2};
use quadrille_draw_list::ViewTransform;
use quadrille_space::Rotation;

use crate::camera::Camera;
use crate::screen::ScreenLayout;

/// A view of the world in place of its cameras', with no screen space, parallax or letterbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point of the world in the middle of the window.
    pub center: Vec2,
    /// Logical pixels to a unit.
    pub zoom: f32,
}

impl Viewpoint {
    /// Looks at `center`.
    pub fn new(center: Vec2, zoom: f32) -> Self {
        Self { center, zoom }
    }
}

impl Camera {
    /// What it sees from this position and angle, on a screen of this size, leaving out any shaking.
    pub fn view(&self, position: Vec2, angle: f32, screen: Vec2) -> CameraView {
        let layout = ScreenLayout::new(None, screen, 1.0);
        CameraView(of_camera(self, position, angle, &layout))
    }
}

/// For what is drawn in the physical pixels of a window of this size.
pub fn of_pixels(window: Vec2) -> ViewTransform {
    ViewTransform {
        high: window,
        matrix: Mat2::IDENTITY,
        scale: 1.0,
        ..ViewTransform::default()
    }
}

/// For what is drawn in screen space.
pub fn of_screen(layout: &ScreenLayout) -> ViewTransform {
    ViewTransform {
        matrix: Mat2::IDENTITY * layout.scale,
        origin: layout.low,
        low: layout.low,
        high: layout.high,
        has_grid: layout.has_grid,
        scale: layout.scale,
        ..ViewTransform::default()
    }
}

pub(crate) fn of_viewpoint(viewpoint: Viewpoint, layout: &ScreenLayout) -> ViewTransform {
    let scale = layout.scale * viewpoint.zoom;
    let (center, origin) = (viewpoint.center, layout.window * 0.5);
    ViewTransform {
        center,
        origin,
        matrix: Mat2::IDENTITY * scale,
        scale,
        ..of_screen(layout)
    }
}

pub(crate) fn of_camera(
    camera: &Camera,
    mut center: Vec2,
    angle: f32,
    layout: &ScreenLayout,
) -> ViewTransform {
    let (start, end) = (layout.low, layout.high);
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
    let view_transform = ViewTransform {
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

/// What a [`Camera`] sees: the mapping between the world and screen space.
#[derive(Clone, Copy, Debug)]
pub struct CameraView(pub(crate) ViewTransform);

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
