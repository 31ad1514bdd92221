//! The draw list: all that a renderer needs, with no reference to the world.

use std::sync::Arc;

use glam::Vec2;

use super::{DrawPass, Image, Quad};
use crate::Color;

/// One picture, culled, ordered and batched. Filling the same list again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(super) view: Vec2,
    pub(super) pixels: Vec2,
    pub(super) background: Color,
    /// One pass for each camera, then one for screen space, then one for the letterbox bars.
    pub(super) passes: Vec<DrawPass>,
    pub(super) images: Vec<Arc<Image>>,
}

impl DrawList {
    /// The width and height of the picture, in logical pixels.
    #[doc(hidden)]
    pub fn view(&self) -> Vec2 {
        self.view
    }

    /// The colour behind the shapes.
    #[doc(hidden)]
    pub fn background(&self) -> Color {
        self.background
    }

    /// What the first camera sees, or with no camera what reaches into the view, from back to front.
    #[doc(hidden)]
    pub fn quads(&self) -> &[Quad] {
        self.passes.first().map_or(&[], |pass| &pass.quads)
    }

    /// How many calls the graphics device needs to draw it.
    pub fn draw_calls(&self) -> usize {
        self.passes.iter().map(DrawPass::draw_calls).sum()
    }

    /// The width and height in physical pixels, the unit that each pass's view maps to.
    #[doc(hidden)]
    pub fn pixels(&self) -> Vec2 {
        self.pixels
    }

    #[doc(hidden)]
    pub fn passes(&self) -> &[DrawPass] {
        &self.passes
    }

    #[doc(hidden)]
    pub fn images(&self) -> &[Arc<Image>] {
        &self.images
    }
}
