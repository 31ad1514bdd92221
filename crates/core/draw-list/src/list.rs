//! The draw list: all that a renderer needs, with no reference to the world.

use std::sync::Arc;

use glam::Vec2;

use crate::color::Color;
use crate::image::Image;
use crate::pass::{DrawPass, PostEffect};
use crate::quad::Quad;
use crate::render_state::{BlendMode, RenderState};
use crate::shader::Shader;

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
    /// The indices of the images that need mipmaps.
    pub mipmapped: Vec<u32>,
    /// The shaders that the quads use, and any that they may soon.
    pub shaders: Vec<Shader>,
    /// What the batches are drawn with. The first is the default.
    pub states: Vec<RenderState>,
    /// The numbers that shaders look up: materials' values, [`Builtins`](crate::Builtins), the
    /// corners of meshes and the edges that cast shadows.
    pub words: Vec<u32>,
    /// The subtrees that are drawn as one picture.
    pub groups: Vec<DrawGroup>,
    /// What is done to the screen after all the cameras, and before screen space.
    pub effects: Vec<PostEffect>,
    /// Whether any quad shines by itself or has a normal map.
    pub has_surfaces: bool,
    /// The time that shaders are given, in seconds.
    pub time: f32,
}

/// Quads that are drawn apart, and then laid into a pass as one picture.
#[derive(Clone, Debug, Default)]
pub struct DrawGroup {
    /// What is in it.
    pub content: DrawPass,
    /// It shows as far as these quads are opaque.
    pub mask: Option<DrawPass>,
    /// Whether it shows outside the mask instead.
    pub is_inverted: bool,
    /// The corners of the rectangle that it is cut to, in physical pixels.
    pub clip: Option<(Vec2, Vec2)>,
    /// From 0 to 1.
    pub opacity: f32,
    /// How it mixes with what is behind it.
    pub blend: BlendMode,
}

impl DrawList {
    /// What the first camera sees, or with no camera what reaches into the view, from back to front.
    pub fn quads(&self) -> &[Quad] {
        self.passes.first().map_or(&[], |pass| &pass.quads)
    }

    /// How many calls the graphics device needs to draw it, where an effect counts as one.
    pub fn draw_calls(&self) -> usize {
        self.effects.len() + self.all_passes().map(DrawPass::draw_calls).sum::<usize>()
    }

    /// Its own passes, and then each group's content and mask.
    pub fn all_passes(&self) -> impl Iterator<Item = &DrawPass> {
        let groups = self.groups.iter();
        let grouped = groups.flat_map(|group| std::iter::once(&group.content).chain(&group.mask));
        self.passes.iter().chain(grouped)
    }
}
