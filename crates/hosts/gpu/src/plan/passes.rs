//! Plans the passes of a draw list: their batches, groups and lights.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, vec2};
use quadrille_draw_list::{
    Batch, BlendMode, Color, DrawGroup, DrawList, DrawPass, PostEffect, ViewTransform,
    mapped_bounds,
};

use super::effects::Effects;
use super::steps::{
    Call, EXTRA_SLOTS, Patch, PixelRect, Plan, PostMode, PostPass, Step, TextureKey, extras_of,
    image_key,
};
use crate::pipelines::PipelineKey;

/// After so many copies in one picture, a shader that reads what is behind it gets the last.
const MOST_COPIES: u32 = 32;
/// No emission, and a normal that points at the viewer.
const BARE_SURFACE: Color = Color::rgb(0, 128, 128);

/// The steps that stretch `list` over `area` of an output of this size.
pub(crate) fn plan(list: &DrawList, size: [u32; 2], [x, y, width, height]: [u32; 4]) -> Plan<'_> {
    let mut shaders = list.states.iter().filter_map(|state| state.shader);
    let mut planner = Planner {
        list,
        reads_behind: shaders.any(|index| list.shaders[index as usize].reads_behind),
        plan: Plan::default(),
        firsts: HashMap::new(),
        behind: None,
        copies: 0,
    };
    let mut seen = HashSet::new();
    let targets = list.passes.iter().filter_map(|pass| pass.target);
    for index in targets.filter(|&target| seen.insert(target)) {
        // A camera may see its own image, so it draws elsewhere first.
        let image = &list.images[index as usize];
        let size = image.size().map(u32::from);
        let scratch = Patch::whole(planner.plan.take_cleared(size, Color::TRANSPARENT), size);
        let pixels = vec2(size[0] as f32, size[1] as f32);
        planner.paint(Some(index), scratch, pixels);
        let image = scratch.in_texture(TextureKey::Image(image.id()));
        (planner.plan).post(image, PostPass::new(PostMode::Copy, scratch));
        planner.plan.release(scratch.texture);
    }

    let output = Patch::whole(TextureKey::Output, size);
    // A window's own texture cannot be read.
    let is_read = !list.effects.is_empty()
        || (list.passes.iter()).any(|pass| pass.target.is_none() && !pass.effects.is_empty())
        || planner.reads_behind;
    let frame = match is_read {
        true => output.in_texture(planner.plan.take_scratch(size)),
        false => output,
    };
    let background = list.background.with_alpha(255);
    (planner.plan.steps).push(Step::Clear(frame.texture, background));
    let rect = PixelRect {
        low: [x, y],
        high: [x + width, y + height],
    };
    planner.paint(None, Patch { rect, ..frame }, list.pixels);
    if is_read {
        (planner.plan).post(output, PostPass::new(PostMode::Copy, frame));
    }
    planner.plan
}

struct Planner<'a> {
    list: &'a DrawList,
    plan: Plan<'a>,
    /// The place of each pass's first quad, so that one that is drawn twice is uploaded once.
    firsts: HashMap<*const DrawPass, u32>,
    /// Whether any shader reads what is behind it.
    reads_behind: bool,
    /// The last copy of what has been drawn.
    behind: Option<Patch>,
    copies: u32,
}

/// Where and how a pass's batches are drawn.
#[derive(Clone, Copy)]
struct PassPlacement {
    /// The texture, and the part of it that may be drawn on.
    target: Patch,
    /// The part that the picture is stretched over.
    area: PixelRect,
    /// The picture's size.
    pixels: Vec2,
    /// The camera's part.
    viewport: PixelRect,
    uniform: u32,
    /// Whether emission and normals are drawn, and not colours.
    is_surface: bool,
}

impl PassPlacement {
    /// The target's pixels between two corners, which are in the picture's pixels from its bottom left.
    fn rect_between(&self, low: Vec2, high: Vec2) -> PixelRect {
        let ([x, y], [width, height]) = (self.area.low, self.area.size());
        let size = vec2(width as f32, height as f32);
        let [low, high] = [low, high].map(|at| {
            (at * size / self.pixels)
                .round()
                .as_uvec2()
                .min(size.as_uvec2())
        });
        PixelRect {
            low: [x + low.x, y + height - high.y],
            high: [x + high.x, y + height - low.y],
        }
    }

    fn cut_to(mut self, rect: PixelRect) -> Self {
        self.target.rect = self.target.rect.within(rect);
        self
    }

    fn in_texture(mut self, texture: TextureKey) -> Self {
        self.target.texture = texture;
        self
    }
}

impl<'a> Planner<'a> {
    /// Paints the passes of one image, or of the window, over `target`'s rectangle.
    fn paint(&mut self, image: Option<u32>, target: Patch, pixels: Vec2) {
        let list = self.list;
        let has_bloom = |effects: &[PostEffect]| {
            (effects.iter()).any(|effect| matches!(effect, PostEffect::Bloom { .. }))
        };
        let passes = || list.passes.iter().filter(|pass| pass.target == image);
        let is_surface_read = image.is_none() && has_bloom(&list.effects)
            || passes().any(|pass| pass.ambient.is_some() || has_bloom(&pass.effects));
        let surface = (list.has_surfaces && is_surface_read)
            .then(|| self.plan.take_cleared(target.size, BARE_SURFACE));
        // Screen space is the last pass but one.
        let screen = list.passes.iter().nth_back(1);
        for pass in passes() {
            let placement = self.place(&pass.view_transform, target, pixels, false, false);
            if placement.target.rect.is_empty() {
                continue;
            }
            let effects = Effects {
                list,
                picture: placement.target,
                surface: surface.map(|it| placement.target.in_texture(it)),
                is_translucent: image.is_some(),
                stretch: target.rect.size()[1] as f32 / pixels.y,
            };
            let is_screen = screen.is_some_and(|screen| std::ptr::eq(screen, pass));
            if is_screen {
                effects.apply(&mut self.plan, &list.effects);
            }
            let is_last = std::ptr::eq(pass, &list.passes[list.passes.len() - 1]);
            let is_seen = !is_last && (!is_screen || has_bloom(&pass.effects));
            let on_surface = surface.filter(|_| is_seen).map(|surface| {
                let target = target.in_texture(surface);
                self.place(&pass.view_transform, target, pixels, true, false)
            });
            for (part, batches) in pass.batches.iter().enumerate() {
                for placement in [Some(placement), on_surface].into_iter().flatten() {
                    self.draw_batches(pass, batches, placement);
                }
                if let (0, Some(ambient)) = (part, pass.ambient) {
                    self.light(pass, ambient, placement, effects.surface);
                }
            }
            effects.apply(&mut self.plan, &pass.effects);
            if let Some(copy) = self.behind.take() {
                self.plan.release(copy.texture);
            }
        }
        surface.into_iter().for_each(|it| self.plan.release(it));
    }

    fn place(
        &mut self,
        view: &ViewTransform,
        target: Patch,
        pixels: Vec2,
        is_surface: bool,
        has_surface: bool,
    ) -> PassPlacement {
        let mut placement = PassPlacement {
            target,
            area: target.rect,
            pixels,
            viewport: target.rect,
            uniform: 0,
            is_surface,
        };
        placement.viewport = placement.rect_between(view.low, view.high);
        let ([x, y], [width, height]) = (placement.viewport.low, placement.viewport.size());
        placement.uniform = self.plan.add_uniform([
            view.matrix.to_cols_array(),
            [view.center.x, view.center.y, view.origin.x, view.origin.y],
            [pixels.x, pixels.y, view.has_grid.into(), is_surface.into()],
            [x, y, width, height].map(|side| side as f32),
            [self.list.time, has_surface.into(), 0.0, 0.0],
        ]);
        placement.cut_to(placement.viewport)
    }

    fn draw_batches(&mut self, pass: &'a DrawPass, batches: &[Batch], placement: PassPlacement) {
        let list = self.list;
        for batch in batches {
            let state = list.states.get(batch.state as usize);
            let state = state.copied().unwrap_or_default();
            if let Some(group) = state.group {
                self.draw_group(&list.groups[group as usize], placement);
                continue;
            }
            let shader = state.shader.map(|index| &list.shaders[index as usize]);
            let mut extras = extras_of(list, &state);
            if shader.is_some_and(|shader| shader.reads_behind) {
                extras[EXTRA_SLOTS - 1] = self.copy_behind(placement);
            }
            let pipeline = if pass.is_styled {
                let blend = if placement.is_surface {
                    BlendMode::Over
                } else {
                    state.blend
                };
                PipelineKey::Styled(shader.map(|shader| shader.id()), blend)
            } else {
                PipelineKey::plain(list.images.len(), pass.has_shapes)
            };
            let first = *(self.firsts.entry(pass))
                .or_insert_with(|| self.plan.add_quads(&pass.quads, &pass.records));
            self.plan.draw(Call {
                target: placement.target.texture,
                viewport: placement.area,
                scissor: placement.target.rect,
                pipeline,
                uniform: placement.uniform,
                images: batch.images.map(|index| image_key(list, index)),
                extras,
                instances: first + batch.quads.start..first + batch.quads.end,
            });
        }
    }

    /// A texture that has the camera's picture so far.
    fn copy_behind(&mut self, placement: PassPlacement) -> TextureKey {
        let is_kept = placement.is_surface || self.copies >= MOST_COPIES;
        if let Some(copy) = self.behind.take_if(|_| !is_kept) {
            self.plan.release(copy.texture);
        }
        let source = Patch {
            rect: placement.viewport,
            ..placement.target
        };
        self.copies += u32::from(self.behind.is_none());
        (self.behind.get_or_insert_with(|| self.plan.copy_of(source))).texture
    }

    fn draw_group(&mut self, group: &'a DrawGroup, mut placement: PassPlacement) {
        let clips = [
            group.clip,
            bounds(&group.content).or(Some(Default::default())),
        ];
        for (low, high) in clips.into_iter().flatten() {
            placement = placement.cut_to(placement.rect_between(low, high));
        }
        let is_over = group.blend == BlendMode::Over;
        if placement.target.rect.is_empty() || placement.is_surface && !is_over {
            return;
        }
        let draw = |planner: &mut Self, pass: &'a DrawPass, placement| {
            (pass.batches.iter()).for_each(|it| planner.draw_batches(pass, it, placement));
        };
        if group.mask.is_none() && group.opacity == 1.0 && is_over {
            return draw(self, &group.content, placement);
        }
        let mut draw_apart = |pass: &'a DrawPass| {
            let apart = placement.in_texture(self.plan.take_scratch(placement.target.size));
            let rect = if self.reads_behind {
                placement.viewport
            } else {
                placement.target.rect
            };
            self.plan.clear(Patch {
                rect,
                ..apart.target
            });
            draw(self, pass, apart);
            apart.target
        };
        let (first, second) = (
            draw_apart(&group.content),
            group.mask.as_ref().map(draw_apart),
        );
        let [masked, unmasked] = match (second, group.is_inverted) {
            (None, _) => [0.0, 1.0],
            (Some(_), false) => [1.0, 0.0],
            (Some(_), true) => [-1.0, 1.0],
        };
        let pass = PostPass {
            second,
            settings: [group.opacity, masked, unmasked, 0.0],
            blend: Some(group.blend),
            ..PostPass::new(PostMode::Group, first)
        };
        self.plan.post(placement.target, pass);
        (second.into_iter().chain([first])).for_each(|it| self.plan.release(it.texture));
    }

    /// Multiplies what has been drawn by the ambient colour plus the lights and the emission.
    fn light(
        &mut self,
        pass: &'a DrawPass,
        ambient: Color,
        placement: PassPlacement,
        surface: Option<Patch>,
    ) {
        let texture = (self.plan).take_cleared(placement.target.size, ambient.with_alpha(255));
        let map = placement.target.in_texture(texture);
        if !pass.lights.is_empty() {
            let whole = Patch {
                rect: placement.area,
                ..map
            };
            let view = &pass.view_transform;
            let lit = self.place(view, whole, placement.pixels, false, surface.is_some());
            let first = self.plan.add_quads(&pass.lights, &[]);
            let mut extras = [TextureKey::Absent; EXTRA_SLOTS];
            extras[EXTRA_SLOTS - 1] = surface.map(|it| it.texture).unwrap_or_default();
            self.plan.draw(Call {
                target: texture,
                viewport: placement.area,
                scissor: map.rect,
                pipeline: match pass.has_shaped_lights || surface.is_some() {
                    true => PipelineKey::Lights,
                    false => PipelineKey::plain(0, true),
                },
                uniform: lit.uniform,
                images: Default::default(),
                extras,
                instances: first..first + pass.lights.len() as u32,
            });
        }
        let multiply = PostPass {
            second: surface,
            blend: Some(BlendMode::Multiply),
            ..PostPass::new(PostMode::Light, map)
        };
        self.plan.post(placement.target, multiply);
        self.plan.release(texture);
    }
}

/// The corners of a rectangle of pixels that holds all that a pass draws.
fn bounds(pass: &DrawPass) -> Option<(Vec2, Vec2)> {
    let boxes = pass.quads.iter().map(|quad| {
        let [corner, across, up] = [quad.corner, quad.across, quad.up].map(Vec2::from);
        mapped_bounds([Vec2::ZERO, Vec2::ONE], |at| {
            corner + across * at.x + up * at.y
        })
    });
    let (low, high) =
        boxes.reduce(|(least, most), (low, high)| (least.min(low), most.max(high)))?;
    // Edges fade over a pixel, and may move by half a unit onto the grid.
    let view = pass.view_transform;
    let margin = pass.overhang + view.pixel() * 2.0 + f32::from(view.has_grid);
    Some(mapped_bounds([low - margin, high + margin], |at| {
        view.to_pixel(at)
    }))
}
