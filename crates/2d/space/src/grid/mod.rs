//! Finds entities by where they are. A grid is built when a system first asks it something and is
//! gone when the system ends, so it is never stale, and is no part of a save.

#![expect(
    clippy::disallowed_methods,
    reason = "the sign of a zero from `min` or `max` changes no answer here"
)]

mod layer;
mod shape;
mod spatial_hash;

use std::cell::OnceCell;
use std::ops::Deref;

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_ecs::{MembershipFilter, ParamGroup};

use crate::pose::{Pose, Poses};
use layer::{GridEntry, GridLayer};

pub use shape::{Placement, Radius, RoundedBox, axes, centre, half_size};
pub use spatial_hash::{CellBlock, SpatialHash};

type Shaped = (Entity, Placement<'static>, Option<&'static Radius>);

/// A system parameter: the [`SpatialGrid`] of the entities that have a `Position` and pass `F`.
///
/// It reads every `Position`, so a system that also moves things takes the two in an `Either`.
pub struct Grid<'w, F: MembershipFilter = ()> {
    shapes: Query<'w, Shaped, F>,
    poses: Poses<'w>,
    built: OnceCell<SpatialGrid>,
}

impl<F: MembershipFilter + 'static> ParamGroup for Grid<'_, F> {
    type Fields = (Query<'static, Shaped, F>, Poses<'static>);
    type Group<'w> = Grid<'w, F>;

    fn group<'w>((shapes, poses): <Self::Fields as SystemParam>::Item<'w>) -> Grid<'w, F> {
        let built = OnceCell::new();
        Grid {
            shapes,
            poses,
            built,
        }
    }
}

impl<F: MembershipFilter> Deref for Grid<'_, F> {
    type Target = SpatialGrid;

    fn deref(&self) -> &SpatialGrid {
        let build = || SpatialGrid::new(&self.shapes, |entity| self.poses.get(entity));
        self.built.get_or_init(build)
    }
}

/// Where some entities were at one moment. Systems get it as a [`Grid`].
///
/// An entity is the circle of its [`Radius`], or else the upright box around its `Size`, or else a
/// point. One whose place or size is not finite is left out.
#[derive(Clone, Debug)]
pub struct SpatialGrid {
    /// In slot order.
    members: Vec<GridEntry>,
    layers: Vec<GridLayer>,
}

impl SpatialGrid {
    /// The grid of the entities that have a `Position` and pass `F`, outside a system.
    pub fn of<F: MembershipFilter>(world: &World) -> Self {
        Self::new(&world.query_ref::<_, F>(), |entity| Pose::of(world, entity))
    }

    fn new<F: MembershipFilter>(
        shapes: &Query<Shaped, F>,
        pose: impl Fn(Entity) -> Option<Pose>,
    ) -> Self {
        let mut members = Vec::with_capacity(shapes.count());
        shapes.iter().for_each(|(entity, placement, radius)| {
            let shape = RoundedBox::of(placement, radius, || pose(entity));
            members.extend(shape.map(|shape| (entity, shape)));
        });
        Self::of_shapes(members)
    }

    /// A grid of these entities and shapes, which must be in slot order.
    pub fn of_shapes(members: Vec<(Entity, RoundedBox)>) -> Self {
        let layers = GridLayer::split(&members);
        Self { members, layers }
    }

    /// The entities that have some part within `radius` of `point`, in slot order. With a radius of
    /// 0, those that the point is on.
    pub fn within(&self, point: Vec2, radius: f32) -> Vec<Entity> {
        let (probe, radius, mut found) = (RoundedBox::point(point), f64::from(radius), Vec::new());
        if point.is_finite() && radius >= 0.0 {
            for layer in &self.layers {
                layer.near(point, radius, |(entity, shape)| {
                    found.extend((shape.gap(&probe) <= radius).then_some(entity));
                });
            }
        }
        found.sort_unstable();
        found
    }

    /// The entity whose edge is nearest to `point`. Of several, it is the one in the lowest slot.
    pub fn nearest(&self, point: Vec2) -> Option<Entity> {
        self.nearest_where(point, f32::INFINITY, |_| true)
    }

    /// The [nearest](Self::nearest) of the entities within `radius` that `accept` agrees to. It may
    /// be asked about any entity, in any order, and more than once.
    pub fn nearest_where(
        &self,
        point: Vec2,
        radius: f32,
        accept: impl Fn(Entity) -> bool,
    ) -> Option<Entity> {
        let (probe, mut limit, mut best) = (RoundedBox::point(point), f64::from(radius), None);
        if !(point.is_finite() && limit >= 0.0) {
            return None;
        }
        for layer in &self.layers {
            let mut searched = layer.cell_size.min(limit);
            loop {
                let saw_all = layer.near(point, searched, |&(entity, ref shape)| {
                    let gap = shape.gap(&probe).max(0.0);
                    let wins_tie = best.is_none_or(|best| entity < best);
                    if (gap < limit || gap == limit && wins_tie) && accept(entity) {
                        (limit, best) = (gap, Some(entity));
                    }
                });
                if saw_all || limit <= searched {
                    break;
                }
                searched = limit.min(searched * 3.0);
            }
        }
        best
    }

    /// Each pair that overlaps, once, with the lower slot first, and sorted. To touch is not to overlap.
    pub fn pairs(&self) -> Vec<(Entity, Entity)> {
        self.overlaps(self, |own, other| own < other)
    }

    /// Each entity of this grid with each of `others` that it overlaps, sorted. An entity that is in
    /// both is not paired with itself.
    pub fn pairs_with(&self, others: &SpatialGrid) -> Vec<(Entity, Entity)> {
        self.overlaps(others, |own, other| own != other)
    }

    fn overlaps(
        &self,
        others: &SpatialGrid,
        counts: impl Fn(Entity, Entity) -> bool,
    ) -> Vec<(Entity, Entity)> {
        let mut pairs = Vec::new();
        for &(own, ref shape) in &self.members {
            let first = pairs.len();
            for layer in &others.layers {
                layer.near(shape.centre, shape.reach().into(), |&(other, ref near)| {
                    if counts(own, other) && shape.gap(near) < 0.0 {
                        pairs.push((own, other));
                    }
                });
            }
            pairs[first..].sort_unstable();
        }
        pairs
    }
}
