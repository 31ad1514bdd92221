//! Handles *buried* colliders: those inside a tile map's solid, where rapier finds no edge for them
//! to touch.
//!
//! Such a collider is in contact with the map, and a dynamic body is pushed out of it. The game
//! hears of one contact for each pair of entities, whether that is with the inside of a map, with
//! its edges, or with several of its parts.

use glam::Vec2;
use quadrille_ecs::{Entity, Map, Set};
use quadrille_math as math;
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::prelude::{Collider, RigidBodyHandle};

use super::contacts::Events;
use super::{BodySet, PhysicsState, TickContext, TileArea, UserData, inner_point, parameters};
use crate::contact::{ContactBegan, ContactEnded};

/// The entities of two colliders, the lower first, and whether either is a sensor.
pub type Pair = (Entity, Entity, bool);

fn pair(a: Entity, b: Entity, is_sensor: bool) -> Pair {
    (a.min(b), a.max(b), is_sensor)
}

/// What is inside tile maps as a step begins.
#[derive(Default)]
pub struct Buried {
    /// Each with a point that is in both.
    pairs: Map<Pair, Vec2>,
    /// Dynamic bodies, and where each is to be after the step.
    bodies: Vec<(RigidBodyHandle, Pose)>,
    /// The bodies of all the colliders that are inside, dynamic or not.
    pub holders: BodySet,
}

impl PhysicsState {
    pub(super) fn find_buried(&self, context: &TickContext) -> Buried {
        let mut buried = Buried::default();
        let areas = Vec::from_iter(self.tile_maps.iter().filter_map(|&it| self.area(it)));
        if areas.is_empty() {
            return buried;
        }
        let bounds = areas.iter().map(TileArea::bounds).enumerate();
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds);
        // As fast as rapier pushes a body out of any other shape.
        let stride = parameters(context.delta).max_corrective_velocity() * context.delta;
        for collider in self.may_be_buried(&areas) {
            let point = inner_point(collider.shape(), &self.pose_of(collider));
            for number in tree.intersect_aabb(&Aabb::new(point, point)) {
                let area = &areas[number as usize];
                let Some(pair) = self.pair_if_inside(area, collider, point) else {
                    continue;
                };
                buried.pairs.entry(pair).or_insert(point);
                buried.holders.extend(collider.parent());
                let body = collider.parent().filter(|&it| self.bodies[it].is_dynamic());
                if let (Some(body), (.., false)) = (body, pair)
                    && stride > 0.0
                {
                    let is_solid = |end| {
                        let end_bounds = Aabb::new(end, end);
                        let mut near = tree.intersect_aabb(&end_bounds);
                        near.any(|it| self.holds(&areas[it as usize], collider, end))
                    };
                    let exit = area.safe_exit(point, -context.gravity, is_solid);
                    let way = exit.map_or(Vec2::ZERO, |it| {
                        it.direction * math::min(it.distance, stride)
                    });
                    let pose = self.bodies[body].position().append_translation(way);
                    buried.bodies.push((body, pose));
                }
            }
        }
        buried
    }

    /// In the order of their handles. What was outside still is, unless it or a map has changed.
    fn may_be_buried(&self, areas: &[TileArea]) -> Vec<&Collider> {
        let mut maps = areas.iter().filter_map(|it| it.collider.parent());
        if maps.any(|it| self.restless.contains(it)) {
            return self.colliders.iter().map(|it| it.1).collect();
        }
        let bodies = self.restless.iter(&self.bodies);
        let mut handles = Vec::from_iter(bodies.flat_map(|(body, _)| body.colliders()));
        handles.sort_by_key(|it| it.into_raw_parts());
        handles.iter().map(|&&it| &self.colliders[it]).collect()
    }

    fn pair_if_inside(&self, area: &TileArea, collider: &Collider, point: Vec2) -> Option<Pair> {
        let is_sensor = collider.is_sensor() || area.collider.is_sensor();
        let is_inside = self.can_meet(area.collider, collider) && area.contains(point);
        Some(pair(area.entity, UserData::of(collider)?.entity, is_sensor)).filter(|_| is_inside)
    }

    /// Undoes what the step did to the bodies that are in the solid, and moves them toward its surface.
    pub(super) fn push_out(&mut self, buried: &Buried) {
        for &(handle, pose) in &buried.bodies {
            self.solver.edit_body(handle, move |body| {
                body.set_rotation(pose.rotation, true);
                body.set_linvel(Vec2::ZERO, true);
                body.set_angvel(0.0, true);
            });
            self.teleport(handle, pose.translation);
        }
    }

    /// Adds the contact events of buried colliders, and drops events that do not change whether two
    /// entities touch. `in_parts` has the maps that are in parts, or were until this tick.
    pub(super) fn merge_contacts(
        &mut self,
        buried: Buried,
        in_parts: &Set<Entity>,
        events: &mut Events,
    ) {
        let mut inside = buried.pairs;
        // A fast body that has crossed the edge of a sensor has not left it, if it stopped inside.
        for began in events.began.iter().filter(|it| it.is_sensor) {
            for (map, visitor) in began.pairs() {
                inside.extend(self.is_now_inside(map, visitor));
            }
        }
        inside.retain(|&pair, _| self.count_contacts(pair) == 0);
        let before = Set::from_iter(self.tiles.buried.drain(..).filter(|it| it.0 < it.1));
        let now = &Set::from_iter(inside.keys().copied());
        for &(a, b, is_sensor) in now {
            (self.tiles.buried).extend([(a, b, is_sensor), (b, a, is_sensor)]);
        }
        self.tiles.buried.sort_unstable();
        if before.is_empty() && now.is_empty() && in_parts.is_empty() {
            return;
        }
        for &(a, b, is_sensor) in now.difference(&before) {
            events.began.push(ContactBegan {
                point: inside[&(a, b, is_sensor)],
                is_sensor,
                ..ContactBegan::new(a, b)
            });
        }
        let left = before.difference(now);
        (events.ended).extend(left.map(|&(a, b, is_sensor)| ContactEnded { a, b, is_sensor }));

        // Two entities begin to touch only if all their contacts are new, and end only with the last.
        let began = (events.began.iter()).map(|it| (pair(it.a, it.b, it.is_sensor), 1));
        let ended = (events.ended.iter()).map(|it| (pair(it.a, it.b, it.is_sensor), -1));
        let mut gains = Map::<Pair, isize>::new();
        for (pair @ (a, b, _), gain) in began.chain(ended) {
            if before.contains(&pair)
                || now.contains(&pair)
                || [a, b].iter().any(|it| in_parts.contains(it))
            {
                *gains.entry(pair).or_default() += gain;
            }
        }
        let (mut may_begin, mut may_end) = (Set::new(), Set::new());
        for (&pair, &gain) in &gains {
            let count = (self.count_contacts(pair) + usize::from(now.contains(&pair))) as isize;
            may_begin.extend((count <= gain).then_some(pair));
            may_end.extend((count == 0).then_some(pair));
        }
        let keeps =
            |pair, allowed: &mut Set<Pair>| !gains.contains_key(&pair) || allowed.remove(&pair);
        (events.began).retain(|it| keeps(pair(it.a, it.b, it.is_sensor), &mut may_begin));
        (events.ended).retain(|it| keeps(pair(it.a, it.b, it.is_sensor), &mut may_end));
    }

    fn is_now_inside(&self, map: Entity, visitor: Entity) -> Option<(Pair, Vec2)> {
        let area = self.area(map)?;
        let collider = &self.colliders[self.colliders_of(visitor).next()?];
        let point = inner_point(collider.shape(), collider.position());
        Some((self.pair_if_inside(&area, collider, point)?, point))
    }

    /// How many of rapier's contacts there are between two entities.
    fn count_contacts(&self, (a, b, is_sensor): Pair) -> usize {
        // A map has far more contacts to look through than what is on it.
        let (own, other) = if self.area(a).is_some() {
            (b, a)
        } else {
            (a, b)
        };
        let is_other = |&(collider, by_sensor): &(&Collider, bool)| {
            by_sensor == is_sensor && UserData::of(collider).is_some_and(|it| it.entity == other)
        };
        self.touched_by(own).filter(is_other).count()
    }

    /// The entities that this one is wholly inside, or that are wholly inside it.
    pub fn buried_with(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let first = self.tiles.buried.partition_point(|it| it.0 < entity);
        let pairs = self.tiles.buried[first..].iter();
        pairs.take_while(move |it| it.0 == entity).map(|it| it.1)
    }
}
