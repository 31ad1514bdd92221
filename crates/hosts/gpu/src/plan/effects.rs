//! Plans the effects on a picture that has been drawn.

use glam::{Vec2, vec2};
use quadrille_draw_list::{BlendMode, Color, DrawList, PostEffect, Quad, QuadStyle, pack_rect};

use super::steps::{
    Call, EXTRA_SLOTS, Patch, PixelRect, Plan, PostMode, PostPass, TextureKey, extras_of, image_key,
};
use crate::pipelines::PipelineKey;

/// A picture is halved until a blur's standard deviation is no more than this many of its pixels.
const WIDEST_BLUR: f32 = 4.0;
/// In the pixels of the whole picture.
const MOST_DEVIATION: f32 = 512.0;

pub(super) struct Effects<'a> {
    pub list: &'a DrawList,
    pub picture: Patch,
    /// The picture's emission.
    pub surface: Option<Patch>,
    /// Whether it is a camera's image, which may be clear in places.
    pub is_translucent: bool,
    /// The texture's pixels to one of the list's.
    pub stretch: f32,
}

impl Effects<'_> {
    pub fn apply(&self, plan: &mut Plan, effects: &[PostEffect]) {
        let simply = |plan: &mut Plan, mode, second, [a, b]: [f32; 2]| {
            let copy = plan.copy_of(self.picture);
            let pass = PostPass {
                second,
                settings: [a, b, 0.0, 0.0],
                ..PostPass::new(mode, copy)
            };
            plan.post(self.picture, pass);
            plan.release(copy.texture);
        };
        let whole_pixels = |length: f32| (length * self.stretch).round().max(1.0);
        for &effect in effects {
            match effect {
                PostEffect::Bloom {
                    strength,
                    threshold,
                    radius,
                } => self.bloom(plan, strength, threshold, radius * self.stretch),
                PostEffect::Blur(deviation) => {
                    let blurred = blur(plan, self.picture, 0.0, deviation * self.stretch);
                    plan.post(self.picture, PostPass::new(PostMode::Copy, blurred));
                    plan.release(blurred.texture);
                }
                PostEffect::Vignette(strength) => {
                    simply(plan, PostMode::Vignette, None, [strength, 0.0]);
                }
                PostEffect::Grade(index) => {
                    let size = self.list.images[index as usize].size().map(u32::from);
                    let table = Patch::whole(image_key(self.list, Some(index)), size);
                    simply(plan, PostMode::Grade, Some(table), [0.0; 2]);
                }
                PostEffect::Crt { strength, line } => {
                    simply(plan, PostMode::Crt, None, [strength, whole_pixels(line)]);
                }
                PostEffect::Pixelate(side) => {
                    simply(plan, PostMode::Pixelate, None, [whole_pixels(side), 0.0]);
                }
                PostEffect::Shader { state, record } => self.run_shader(plan, state, record),
            }
        }
    }

    /// Lightens the picture by the mean of two blurs, of which one is a third as wide as the other. Adding them
    /// would turn bright things to flat white.
    fn bloom(&self, plan: &mut Plan, strength: f32, threshold: f32, radius: f32) {
        let bright = halved(plan, self.picture);
        let pass = PostPass {
            second: self.surface,
            settings: [threshold, 0.0, 0.0, 0.0],
            ..PostPass::new(PostMode::Bright, self.picture)
        };
        plan.post(bright, pass);
        let narrow = blur(plan, bright, 0.25, radius / 3.0);
        let so_far = (radius / 3.0).powi(2) - widening_variance(narrow.level);
        let wide = blur(plan, narrow, so_far, radius);
        let pass = PostPass {
            second: Some(wide),
            settings: [strength * 0.5, 0.0, 0.0, 0.0],
            blend: Some(BlendMode::Screen),
            ..PostPass::new(PostMode::Glow, narrow)
        };
        plan.post(self.picture, pass);
        for patch in [bright, narrow, wide] {
            plan.release(patch.texture);
        }
    }

    /// Draws a copy of the picture over itself, as a sprite with a material.
    fn run_shader(&self, plan: &mut Plan, state: u32, record: u32) {
        let Patch { size, rect, .. } = self.picture;
        let copy = plan.copy_of(self.picture);
        if self.is_translucent {
            plan.clear(self.picture);
        }
        let ([x, y], [width, height]) = (rect.low, rect.size());
        let corner = vec2(x as f32, (size[1] - rect.high[1]) as f32);
        let frame = [corner, Vec2::X * width as f32, Vec2::Y * height as f32];
        let region = pack_rect([x, y, width, height].map(|side| side as u16));
        let quad = Quad::new(frame, Color::WHITE, QuadStyle::image(0, true), region);
        let first = plan.quad_count as u32;
        plan.effect_quads.push((first, quad, record));
        plan.quad_count += 1;

        let state = &self.list.states[state as usize];
        let shader = state
            .shader
            .map(|index| self.list.shaders[index as usize].id());
        let mut extras = extras_of(self.list, state);
        extras[EXTRA_SLOTS - 1] = copy.texture;
        let uniform = plan.add_uniform([
            [1.0, 0.0, 0.0, 1.0],
            [0.0; 4],
            [size[0] as f32, size[1] as f32, 0.0, 0.0],
            [x, y, width, height].map(|side| side as f32),
            [self.list.time, 0.0, 0.0, 0.0],
        ]);
        let mut images: [TextureKey; _] = Default::default();
        images[0] = copy.texture;
        plan.draw(Call {
            target: self.picture.texture,
            viewport: PixelRect::whole(size),
            scissor: rect,
            pipeline: PipelineKey::Styled(shader, BlendMode::Over),
            uniform,
            images,
            extras,
            instances: first..first + 1,
        });
        plan.release(copy.texture);
    }
}

/// The same place in a free texture of half the size.
fn halved(plan: &mut Plan, source: Patch) -> Patch {
    let size = source.size.map(|side| side.div_ceil(2));
    let rect = PixelRect {
        low: source.rect.low.map(|at| at / 2),
        high: source.rect.high.map(|at| at.div_ceil(2)),
    };
    Patch {
        texture: plan.take_scratch(size),
        size,
        rect,
        level: source.level + 1,
    }
}

/// How much a picture is blurred by being stretched back from this level, in the square of its pixels.
fn widening_variance(level: u32) -> f32 {
    match level {
        0 => 0.0,
        _ => (1 << (2 * level)) as f32 / 6.0,
    }
}

/// Blurs `source`, which is blurred by `variance` already, so that at its full size it has this standard
/// deviation. The caller releases the result, which may be smaller.
fn blur(plan: &mut Plan, source: Patch, mut variance: f32, deviation: f32) -> Patch {
    let (deviation, mut current) = (deviation.min(MOST_DEVIATION), source);
    let replace = |plan: &mut Plan, current: &mut Patch, next: Patch| {
        let old = std::mem::replace(current, next).texture;
        if old != source.texture {
            plan.release(old);
        }
    };
    while deviation > WIDEST_BLUR * (1 << current.level) as f32 {
        let half = halved(plan, current);
        plan.post(half, PostPass::new(PostMode::Copy, current));
        variance += (1 << (2 * current.level)) as f32 / 4.0;
        replace(plan, &mut current, half);
    }
    let left = deviation.powi(2) - variance - widening_variance(current.level);
    let left = (left.max(0.0).sqrt() / (1 << current.level) as f32).max(0.1);
    for [x, y] in [[1.0, 0.0], [0.0, 1.0]] {
        let next = current.in_texture(plan.take_scratch(current.size));
        let pass = PostPass {
            settings: [x, y, left, 0.0],
            ..PostPass::new(PostMode::Blur, current)
        };
        plan.post(next, pass);
        replace(plan, &mut current, next);
    }
    current
}
