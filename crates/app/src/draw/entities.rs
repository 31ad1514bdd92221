//! Draws every entity: roots in slot order, each followed by its descendants. Runs of plain sprites
//! and rectangles, which is what there are many of, go through a loop over slices.

use quadrille_ecs::prelude::*;

use super::canvas::Kit;
use super::descent::{Common, Descent, Rare, Sorting, depth};
use super::interpolation::{Moving, Previous, shown_pose};
use super::layers::{Depth, Manner};
use super::painters::{Commissions, Painter};
use super::quad::{Style, pack_rect};
use super::{Blend, Canvas, Hidden, Layer, Pass, Pen, Quad, Repeat, Sprite};
use crate::{Anchor, Color, Position, Rotation, Scale, Size};

type Root<'a> = (Entity, Moving<'a>, Common<'a>, Sorting<'a>, Rare<'a>);

pub(super) fn draw(world: &World, painters: &[Painter], canvas: &mut Canvas) {
    let commissions = Commissions::find(world, painters);
    let mut descent = Descent::new(world, canvas.kit.moment);
    let mut roots = world.query_ref::<Root, (Without<Parent>, Without<Hidden>)>();
    roots.for_each_slice(
        |(entities, moving, common, (layers, y_sorts, blends), rare)| {
            let count = entities.iter().len();
            let is_commissioned =
                (entities.iter().next()).is_some_and(|first| commissions.has_any(first, count));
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
                };
                let (passes, kit) = canvas.passes(false);
                return passes
                    .iter_mut()
                    .for_each(|pass| run.draw(count, pass, kit));
            }
            for root in entities.iter() {
                descent.walk(root, |met| {
                    if !met.has_looks() && !commissions.has_any(met.entity, 1) {
                        return;
                    }
                    let (passes, kit) = canvas.passes(met.manner.is_on_screen);
                    for pass in passes {
                        let mut pen = Pen::new(pass, kit, met.pose.0, &met.manner);
                        pen.subject = Some((world, met.entity));
                        met.paint(world, &mut pen);
                        commissions.paint(met.entity, &mut pen);
                    }
                });
            }
        },
    );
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
}

/// A missing column is as an empty one, so that one comparison serves for both.
#[inline(always)]
fn at<T>(column: Option<&[T]>, row: usize) -> Option<&T> {
    column.unwrap_or_default().get(row)
}

impl Run<'_> {
    fn draw(&self, count: usize, pass: &mut Pass, kit: &mut Kit) {
        let moment = kit.moment;
        for row in 0..count {
            let moving = (
                at(self.positions, row),
                at(self.rotations, row),
                at(self.scales, row),
                at(self.previous, row),
            );
            let pose = shown_pose(moving, None, moment).0;
            let depth = depth(
                Depth::GROUND,
                at(self.layers, row),
                self.sorts,
                pose.translation.y,
            );
            let blend = at(self.blends, row).copied().unwrap_or_default();
            let color = at(self.colors, row).copied().unwrap_or_default();
            let (size, anchor) = (at(self.sizes, row), at(self.anchors, row));
            let origin = pass.lens.on_grid(pose.translation);
            let placed = |size: glam::Vec2, usual: Anchor| {
                let (across, up) = (pose.x_axis * size.x, pose.y_axis * size.y);
                let anchor = anchor.unwrap_or(&usual).0;
                [origin - across * anchor.x - up * anchor.y, across, up]
            };
            let Some(sprite) = at(self.sprites, row) else {
                let frame = placed(size.copied().unwrap_or_default().0, Anchor::default());
                pass.push(
                    depth,
                    Quad::new(frame, color, Style::FLAT.blended(blend), [0; 2]),
                );
                continue;
            };
            let Some(cutout) = kit.textures.cutout(sprite) else {
                continue;
            };
            let (size, usual) = size.map_or((cutout.size(), Anchor::CENTER), |size| {
                (size.0, Anchor::default())
            });
            if sprite.repeat == Repeat::No && sprite.slice == [0; 4] {
                let frame = cutout.trimmed(cutout.flipped(placed(size, usual)));
                pass.push(
                    depth,
                    Quad::new(
                        frame,
                        color,
                        cutout.style.blended(blend),
                        pack_rect(cutout.rect),
                    ),
                );
            } else {
                std::hint::cold_path();
                let corner = -size * anchor.unwrap_or(&usual).0;
                let manner = Manner {
                    depth,
                    blend,
                    ..Manner::PLAIN
                };
                Pen::new(pass, kit, pose, &manner).sprite(sprite, &{ cutout }, corner, size, color);
            }
        }
    }
}
