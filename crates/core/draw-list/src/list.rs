//! The draw list: all that a renderer needs, with no reference to the world.

use std::sync::Arc;

use glam::Vec2;

use crate::color::Color;
use crate::image::Image;
use crate::pass::DrawPass;
use crate::quad::Quad;

/// One picture, culled, ordered and batched. Filling the same list again reuses its memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DrawList {
    /// The width and height of the picture, in logical pixels.
    pub view: Vec2,
    /// The width and height in physical pixels, the unit that each pass's view maps to.
    pub pixels: Vec2,
    /// The colour behind everything.
    pub background: Color,
    /// One pass for each camera, then one for screen space, then one for the letterbox bars and
    /// whatever is drawn on the whole window.
    pub passes: Vec<DrawPass>,
    /// The images that the quads show.
    pub images: Vec<Arc<Image>>,
}

impl DrawList {
    /// What the first camera sees, or with no camera what reaches into the view, from back to front.
    pub fn quads(&self) -> &[Quad] {
        self.passes.first().map_or(&[], |pass| &pass.quads)
    }

    /// How many calls the graphics device needs to draw it.
    pub fn draw_calls(&self) -> usize {
        self.passes.iter().map(DrawPass::draw_calls).sum()
    }
}
