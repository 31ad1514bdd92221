//! Draws every entity: roots in slot order, each followed by its descendants. Each pass later sorts
//! the quads by depth and by spawn order.
//!
//! Plain sprites and rectangles are the most numerous, so runs of them take a fast path that loops
//! over component slices.

use glam::Affine2;
use quadrille_draw_list::{Color, Depth, DrawPass};
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::SpawnNumbers;
use quadrille_space::{Anchor, Position, Rotation, Scale, Size};

use super::canvas::DrawResources;
use super::columns::{Common, Rare, Sorting};
use super::painters::{PaintJobs, Painter};
use super::quad_cache::QuadTemplate;
use super::tree_walk::{TreeWalker, depth};
use super::{Canvas, Pen, Sprite};
use crate::interpolation::{Moving, Previous, interpolate, interpolated_pose};
use crate::layers::{Blend, DrawState, Hidden, Layer};

type Root<'a> = (Entity, Moving<'a>, Common<'a>, Sorting<'a>, Rare<'a>);

pub(super) fn draw(world: &World, painters: &[Painter], canvas: &mut Canvas) {
    let paint_jobs = PaintJobs::find(world, painters);
    let mut walker = TreeWalker::new(world, canvas.resources.tick_fraction);
    let mut roots = world.query_ref::<Root, (Without<Parent>, Without<Hidden>)>();
    roots.for_each_slice(
        |(entities, moving, common, (layers, y_sorts, blends), rare)| {
            let count = entities.iter().len();
            let Some(first) = entities.iter().next() else {
                return;
            };
            let has_painter = paint_jobs.has_any(first, count);
            if matches!(rare, (None, None, None, None, None, None, None)) && !has_painter {
                let (positions, rotations, scales, previous) = moving;
                let (sizes, colors, anchors, sprites) = common;
                if sprites.is_none() && sizes.and(colors).is_none() {
                    return;
                }
                let sorts = y_sorts.is_some();
                let run = Run {
                    positions,
                    rotations,
                    scales,
                    previous,
                    sizes,
                    colors,
                    anchors,
                    sprites,
                    layers,
                    blends,
                    sorts,
                    spawned: world.spawn_numbers(first, count),
                };
                let (passes, resources) = canvas.passes(false);
                return passes
                    .iter_mut()
                    .for_each(|pass| run.draw(count, pass, resources));
            }
            for root in entities.iter() {
                let spawned = world.spawn_number(root).unwrap_or_default();
                walker.walk(root, |visited| {
                    if !visited.is_drawable() && !paint_jobs.has_any(visited.entity, 1) {
                        return;
                    }
                    let (passes, resources) = canvas.passes(visited.draw_state.is_on_screen);
                    for pass in passes {
                        pass.begin_entities(spawned, 1);
                        let mut pen =
                            Pen::new(pass, resources, visited.pose.into(), &visited.draw_state);
                        pen.subject = Some((world, visited.entity));
                        visited.paint(world, &mut pen);
                        paint_jobs.paint(visited.entity, &mut pen);
                    }
                });
            }
        },
    );
    canvas
        .list
        .passes
        .iter_mut()
        .for_each(DrawPass::end_entities);
}

/// The component slices of a run of root entities in adjacent slots, which have the same components
/// and no children.
struct Run<'a> {
    positions: Option<&'a [Position]>,
    rotations: Option<&'a [Rotation]>,
    scales: Option<&'a [Scale]>,
    previous: Option<&'a [Previous]>,
    sizes: Option<&'a [Size]>,
    colors: Option<&'a [Color]>,
    anchors: Option<&'a [Anchor]>,
    sprites: Option<&'a [Sprite]>,
    layers: Option<&'a [Layer]>,
    blends: Option<&'a [Blend]>,
    sorts: bool,
    spawned: SpawnNumbers<'a>,
}

/// Treats a missing column as an empty one, so that a single bounds check covers both cases.
#[inline(always)]
fn at<T>(column: Option<&[T]>, row: usize) -> Option<&T> {
    column.unwrap_or_default().get(row)
}

impl Run<'_> {
    fn draw(&self, count: usize, pass: &mut DrawPass, resources: &mut DrawResources) {
        let turns = self.rotations.is_some() || self.scales.is_some();
        match self.spawned {
            SpawnNumbers::Rising(first) => {
                pass.begin_entities(first, count);
                match turns {
                    true => self.draw_rows::<true, false>(count, &[], pass, resources),
                    false => self.draw_rows::<false, false>(count, &[], pass, resources),
                }
            }
            SpawnNumbers::Listed(numbers) => match turns {
                true => self.draw_rows::<true, true>(count, numbers, pass, resources),
                false => self.draw_rows::<false, true>(count, numbers, pass, resources),
            },
        }
    }

    /// With `LISTED`, `numbers` has each row's spawn number.
    #[inline(never)]
    fn draw_rows<const TURNS: bool, const LISTED: bool>(
        &self,
        count: usize,
        numbers: &[u64],
        pass: &mut DrawPass,
        resources: &mut DrawResources,
    ) {
        let tick_fraction = resources.tick_fraction;
        let (rotations, scales) = if TURNS {
            (self.rotations, self.scales)
        } else {
            (None, None)
        };
        for row in 0..count {
            if LISTED && let Some(&number) = numbers.get(row) {
                pass.begin_entities(number, 1);
            }
            let moving = (
                at(self.positions, row),
                at(rotations, row),
                at(scales, row),
                at(self.previous, row),
            );
            let mut pose = match TURNS {
                true => interpolated_pose(moving, None, tick_fraction).into(),
                false => Affine2::from_translation(interpolate(moving, None, tick_fraction).0),
            };
            let depth = depth(
                Depth::GROUND,
                at(self.layers, row),
                self.sorts,
                pose.translation.y,
            );
            pose.translation = pass.view_transform.on_grid(pose.translation);
            let blend = at(self.blends, row).copied().unwrap_or_default();
            let color = at(self.colors, row).copied().unwrap_or_default();
            let (size, anchor) = (at(self.sizes, row), at(self.anchors, row));
            let template = match at(self.sprites, row) {
                Some(sprite) if sprite.is_simple() => {
                    resources.quad_cache.get(sprite, &mut resources.textures)
                }
                Some(sprite) => {
                    std::hint::cold_path();
                    let draw_state = DrawState {
                        depth,
                        blend,
                        ..DrawState::DEFAULT
                    };
                    Pen::new(pass, resources, pose, &draw_state)
                        .entity_sprite(sprite, size, anchor, color);
                    continue;
                }
                None => &QuadTemplate::RECTANGLE,
            };
            pass.push(depth, template.quad(&pose, size, anchor, color, blend));
        }
    }
}
