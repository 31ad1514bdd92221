//! The window's size and display scale, and the mapping from its pixels to the world.

use glam::Vec2;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pixels: PhysicalSize<u32>,
    /// Physical pixels to a logical one.
    scale: f64,
    covered: bool,
}

impl View {
    pub(crate) fn new(pixels: PhysicalSize<u32>, scale: f64) -> Self {
        Self {
            pixels,
            scale,
            covered: false,
        }
    }

    pub(crate) fn resize(&mut self, pixels: PhysicalSize<u32>) {
        self.pixels = pixels;
    }

    pub(crate) fn handle_event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Resized(pixels) => self.resize(pixels),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.scale = scale_factor,
            WindowEvent::Occluded(covered) => self.covered = covered,
            _ => {}
        }
    }

    /// The size in physical pixels, or `None` while there is nothing to draw on. Some systems give
    /// a minimised window a size of 0×0.
    pub(crate) fn drawable(&self) -> Option<[u32; 2]> {
        let PhysicalSize { width, height } = self.pixels;
        (width > 0 && height > 0 && !self.covered).then_some([width, height])
    }

    pub(crate) fn scale(&self) -> f32 {
        self.scale as f32
    }

    pub(crate) fn logical_size(&self) -> Vec2 {
        self.logical(self.pixels.width.into(), self.pixels.height.into())
    }

    /// The system counts down from the top, and a game up from the bottom. The system names a
    /// pixel by its corner, which on the edge of a shape is not under it, so this takes the middle.
    pub(crate) fn window_point(&self, pixel: PhysicalPosition<f64>) -> Vec2 {
        let (x, y) = (pixel.x.floor() + 0.5, pixel.y.floor() + 0.5);
        self.logical(x, f64::from(self.pixels.height) - y)
    }

    pub(crate) fn logical(&self, x: f64, y: f64) -> Vec2 {
        Vec2::new((x / self.scale) as f32, (y / self.scale) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_pauses_while_the_window_is_minimised_or_covered_and_then_resumes() {
        let mut view = View::new(PhysicalSize::new(800, 600), 1.0);
        let mut after = |event| {
            view.handle_event(&event);
            view.drawable()
        };
        assert_eq!(after(WindowEvent::Resized(PhysicalSize::new(0, 0))), None);
        assert_eq!(after(WindowEvent::Resized(PhysicalSize::new(640, 0))), None);
        assert_eq!(
            after(WindowEvent::Resized(PhysicalSize::new(640, 480))),
            Some([640, 480])
        );
        assert_eq!(after(WindowEvent::Occluded(true)), None);
        assert_eq!(after(WindowEvent::Occluded(false)), Some([640, 480]));
    }
}
