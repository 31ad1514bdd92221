//! The steps of a plan, and the means to add to one.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use quadrille_draw_list::{Batch, BlendMode, Color, DrawList, Quad, RenderState};

use crate::pipelines::PipelineKey;

/// A styled draw call's further textures: its material's images, a normal map, and what is behind it.
pub(crate) const EXTRA_SLOTS: usize = RenderState::MOST_IMAGES + 2;

/// The shaders' `QdView` or `Post`, padded to the alignment that any device may ask for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UniformBlock([[f32; 4]; 16]);

impl UniformBlock {
    /// How much of it the shaders read.
    pub const USED_BYTES: u64 = 80;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum TextureKey {
    #[default]
    Absent,
    /// What the whole list is painted into.
    Output,
    /// The `Image` with this id.
    Image(u64),
    /// One of the textures of this size that steps pass pictures through.
    Scratch([u32; 2], u32),
}

pub(super) fn image_key(list: &DrawList, index: Option<u32>) -> TextureKey {
    index.map_or(TextureKey::Absent, |index| {
        TextureKey::Image(list.images[index as usize].id())
    })
}

/// All but what is behind.
pub(super) fn extras_of(list: &DrawList, state: &RenderState) -> [TextureKey; EXTRA_SLOTS] {
    let [a, b, c, d] = state.images;
    [a, b, c, d, state.normal_map, None].map(|index| image_key(list, index))
}

/// Pixels from the top left of a texture: the first, and the one past the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PixelRect {
    pub low: [u32; 2],
    pub high: [u32; 2],
}

impl PixelRect {
    pub fn whole(size: [u32; 2]) -> Self {
        Self {
            low: [0; 2],
            high: size,
        }
    }

    pub fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| self.high[axis].saturating_sub(self.low[axis]))
    }

    pub fn is_empty(self) -> bool {
        self.size().contains(&0)
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].max(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].min(other.high[axis])),
        }
    }

    fn corners(self) -> [f32; 4] {
        [self.low[0], self.low[1], self.high[0], self.high[1]].map(|at| at as f32)
    }
}

/// A part of a texture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub texture: TextureKey,
    /// The whole texture's.
    pub size: [u32; 2],
    pub rect: PixelRect,
    /// How many times it has been halved from the picture's size.
    pub level: u32,
}

impl Patch {
    pub fn whole(texture: TextureKey, size: [u32; 2]) -> Self {
        Self {
            texture,
            size,
            rect: PixelRect::whole(size),
            level: 0,
        }
    }

    /// The same place in another texture of its size.
    pub fn in_texture(self, texture: TextureKey) -> Self {
        Self { texture, ..self }
    }
}

#[derive(Debug)]
pub(crate) enum Step {
    Clear(TextureKey, Color),
    Draw(Box<Call>),
}

#[derive(Debug)]
pub(crate) struct Call {
    pub target: TextureKey,
    pub viewport: PixelRect,
    pub scissor: PixelRect,
    pub pipeline: PipelineKey,
    /// An index into the plan's `uniforms`.
    pub uniform: u32,
    pub images: [TextureKey; Batch::SLOTS],
    pub extras: [TextureKey; EXTRA_SLOTS],
    /// Places among all of the plan's `quads`.
    pub instances: Range<u32>,
}

/// The modes of `post.wgsl`, which says what each one's settings are.
#[derive(Clone, Copy)]
pub(super) enum PostMode {
    Copy,
    Blur,
    Bright,
    Glow,
    Vignette,
    Grade,
    Crt,
    Pixelate,
    Light,
    Group,
}

/// A pass that covers a rectangle from one or two others.
#[derive(Clone, Copy)]
pub(super) struct PostPass {
    pub mode: PostMode,
    pub first: Patch,
    pub second: Option<Patch>,
    pub settings: [f32; 4],
    /// `None` replaces what is there.
    pub blend: Option<BlendMode>,
}

impl PostPass {
    pub fn new(mode: PostMode, first: Patch) -> Self {
        Self {
            mode,
            first,
            second: None,
            settings: [0.0; 4],
            blend: None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Plan<'a> {
    pub steps: Vec<Step>,
    pub uniforms: Vec<UniformBlock>,
    /// The list's quads that are drawn: where each run of them starts, the run, and its records if it has any.
    pub quads: Vec<(u32, &'a [Quad], &'a [u32])>,
    /// The same for the quads that effects are drawn on.
    pub effect_quads: Vec<(u32, Quad, u32)>,
    pub quad_count: u64,
    /// The scratch textures that hold something.
    taken: Vec<TextureKey>,
}

impl<'a> Plan<'a> {
    /// Gives the place of the first.
    pub(super) fn add_quads(&mut self, quads: &'a [Quad], records: &'a [u32]) -> u32 {
        let first = self.quad_count as u32;
        self.quads.push((first, quads, records));
        self.quad_count += quads.len() as u64;
        first
    }

    pub(super) fn add_uniform(&mut self, parts: [[f32; 4]; 5]) -> u32 {
        let mut uniform = UniformBlock::zeroed();
        uniform.0[..parts.len()].copy_from_slice(&parts);
        self.uniforms.push(uniform);
        self.uniforms.len() as u32 - 1
    }

    pub(super) fn draw(&mut self, call: Call) {
        self.steps.push(Step::Draw(Box::new(call)));
    }

    /// A free texture of this size, with anything in it.
    pub(super) fn take_scratch(&mut self, size: [u32; 2]) -> TextureKey {
        let mut keys = (0..).map(|number| TextureKey::Scratch(size, number));
        let free = keys.find(|key| !self.taken.contains(key));
        self.taken.extend(free);
        free.unwrap_or_default()
    }

    pub(super) fn take_cleared(&mut self, size: [u32; 2], color: Color) -> TextureKey {
        let texture = self.take_scratch(size);
        self.steps.push(Step::Clear(texture, color));
        texture
    }

    /// Makes a part of a texture clear.
    pub(super) fn clear(&mut self, patch: Patch) {
        match patch.rect == PixelRect::whole(patch.size) {
            true => self
                .steps
                .push(Step::Clear(patch.texture, Color::TRANSPARENT)),
            // With its settings at 0, a group is invisible.
            false => self.post(
                patch,
                PostPass::new(PostMode::Group, patch.in_texture(TextureKey::Absent)),
            ),
        }
    }

    pub(super) fn release(&mut self, texture: TextureKey) {
        self.taken.retain(|&taken| taken != texture);
    }

    /// A copy in a scratch texture, which the caller releases.
    pub(super) fn copy_of(&mut self, source: Patch) -> Patch {
        let copy = source.in_texture(self.take_scratch(source.size));
        self.post(copy, PostPass::new(PostMode::Copy, source));
        copy
    }

    pub(super) fn post(&mut self, target: Patch, pass: PostPass) {
        let second = pass.second.unwrap_or(pass.first);
        let scale = |source: Patch| (1 << target.level) as f32 / (1 << source.level) as f32;
        let (mode, has_second) = (pass.mode as u8, pass.second.is_some());
        let uniform = self.add_uniform([
            pass.first.rect.corners(),
            second.rect.corners(),
            pass.settings,
            [
                scale(pass.first),
                scale(second),
                mode.into(),
                has_second.into(),
            ],
            [0.0; 4],
        ]);
        let mut images = [TextureKey::Absent; Batch::SLOTS];
        (images[0], images[1]) = (pass.first.texture, second.texture);
        self.draw(Call {
            target: target.texture,
            viewport: PixelRect::whole(target.size),
            scissor: target.rect,
            pipeline: PipelineKey::Post(pass.blend),
            uniform,
            images,
            extras: Default::default(),
            instances: 0..1,
        });
    }
}
