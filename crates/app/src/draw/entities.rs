//! Draws every entity: roots in slot order, each followed by its descendants. A pass later sorts
//! them by depth and by when they were spawned. Runs of plain sprites and rectangles, which is what
//! there are many of, go through a loop over slices.

use glam::Affine2;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::SpawnNumbers;

use super::canvas::Kit;
use super::columns::{Common, Rare, Sorting};
use super::descent::{Descent, depth};
use super::interpolation::{Moving, Previous, between, shown_pose};
use super::layers::{Depth, Manner};
use super::painters::{Commissions, Painter};
use super::stamps::Stamp;
use super::{Blend, Canvas, Hidden, Layer, Pass, Pen, Sprite};
use crate::{Anchor, Color, Position, Rotation, Scale, Size};

type Root<'a> = (Entity, Moving<'a>, Common<'a>, Sorting<'a>, Rare<'a>);

pub(super) fn draw(world: &World, painters: &[Painter], canvas: &mut Canvas) {
    let commissions = Commissions::find(world, painters);
    let mut descent = Descent::new(world, canvas.kit.moment);
    let mut roots = world.query_ref::<Root, (Without<Parent>, Without<Hidden>)>();
    roots.for_each_slice(
        |(entities, moving, common, (layers, y_sorts, blends), rare)| {
            let count = entities.iter().len();
            let Some(first) = entities.iter().next() else {
                return;
            };
            let is_commissioned = commissions.has_any(first, count);
            if matches!(rare, (None, None, None, None, None, None, None)) && !is_commissioned {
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
                let (passes, kit) = canvas.passes(false);
                return passes
                    .iter_mut()
                    .for_each(|pass| run.draw(count, pass, kit));
            }
            for root in entities.iter() {
                let spawned = world.spawn_number(root).unwrap_or_default();
                descent.walk(root, |met| {
                    if !met.has_looks() && !commissions.has_any(met.entity, 1) {
                        return;
                    }
                    let (passes, kit) = canvas.passes(met.manner.is_on_screen);
                    for pass in passes {
                        pass.begin_entities(spawned, 1);
                        let mut pen = Pen::new(pass, kit, met.pose.0, &met.manner);
                        pen.subject = Some((world, met.entity));
                        met.paint(world, &mut pen);
                        commissions.paint(met.entity, &mut pen);
                    }
                });
            }
        },
    );
    canvas.list.passes.iter_mut().for_each(Pass::end_entities);
}

/// Neighbours with the same components, and no children.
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

/// A missing column is as an empty one, so that one comparison serves for both.
#[inline(always)]
fn at<T>(column: Option<&[T]>, row: usize) -> Option<&T> {
    column.unwrap_or_default().get(row)
}

impl Run<'_> {
    fn draw(&self, count: usize, pass: &mut Pass, kit: &mut Kit) {
        let turns = self.rotations.is_some() || self.scales.is_some();
        match self.spawned {
            SpawnNumbers::Rising(first) => {
                pass.begin_entities(first, count);
                match turns {
                    true => self.draw_rows::<true, false>(count, &[], pass, kit),
                    false => self.draw_rows::<false, false>(count, &[], pass, kit),
                }
            }
            SpawnNumbers::Listed(numbers) => match turns {
                true => self.draw_rows::<true, true>(count, numbers, pass, kit),
                false => self.draw_rows::<false, true>(count, numbers, pass, kit),
            },
        }
    }

    /// With `LISTED`, `numbers` has each row's spawn number.
    #[inline(never)]
    fn draw_rows<const TURNS: bool, const LISTED: bool>(
        &self,
        count: usize,
        numbers: &[u64],
        pass: &mut Pass,
        kit: &mut Kit,
    ) {
        let moment = kit.moment;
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
                true => shown_pose(moving, None, moment).0,
                false => Affine2::from_translation(between(moving, None, moment).0),
            };
            let depth = depth(
                Depth::GROUND,
                at(self.layers, row),
                self.sorts,
                pose.translation.y,
            );
            pose.translation = pass.lens.on_grid(pose.translation);
            let blend = at(self.blends, row).copied().unwrap_or_default();
            let color = at(self.colors, row).copied().unwrap_or_default();
            let (size, anchor) = (at(self.sizes, row), at(self.anchors, row));
            let stamp = match at(self.sprites, row) {
                Some(sprite) if sprite.is_simple() => kit.stamps.get(sprite, &mut kit.textures),
                Some(sprite) => {
                    std::hint::cold_path();
                    let manner = Manner {
                        depth,
                        blend,
                        ..Manner::PLAIN
                    };
                    Pen::new(pass, kit, pose, &manner).entity_sprite(sprite, size, anchor, color);
                    continue;
                }
                None => &Stamp::RECTANGLE,
            };
            pass.push(depth, stamp.quad(&pose, size, anchor, color, blend));
        }
    }
}
