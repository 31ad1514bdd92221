//! The draw list: all that a renderer needs, with no reference to the world.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Color;

/// One picture, as shapes from back to front. Filling the same list again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    view: Vec2,
    background: Color,
    quads: Vec<Quad>,
}

/// A filled parallelogram, in logical pixels from the bottom-left of the view.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Quad {
    /// The corner at which the two edges start.
    pub corner: [f32; 2],
    /// The edge that is the bottom one before any rotation.
    pub across: [f32; 2],
    /// The edge that is the left one before any rotation.
    pub up: [f32; 2],
    /// Red, green, blue and opacity.
    pub color: [u8; 4],
}

impl DrawList {
    /// The width and height of the picture, in logical pixels.
    pub fn view(&self) -> Vec2 {
        self.view
    }

    /// The colour behind the shapes.
    pub fn background(&self) -> Color {
        self.background
    }

    /// The shapes that reach into the view, from back to front.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    pub(crate) fn begin(&mut self, view: Vec2, background: Color) {
        self.view = view;
        self.background = background;
        self.quads.clear();
    }

    /// Adds a quad, unless it lies outside the view or is not finite.
    #[inline]
    pub(crate) fn push(&mut self, corner: Vec2, across: Vec2, up: Vec2, color: Color) {
        let low = corner + across.min(Vec2::ZERO) + up.min(Vec2::ZERO);
        let high = corner + across.max(Vec2::ZERO) + up.max(Vec2::ZERO);
        let overlaps = low.max(Vec2::ZERO).cmplt(high.min(self.view)).all();
        if overlaps && (corner + across + up).is_finite() {
            self.quads.push(Quad {
                corner: corner.into(),
                across: across.into(),
                up: up.into(),
                color: color.to_array(),
            });
        }
    }
}
