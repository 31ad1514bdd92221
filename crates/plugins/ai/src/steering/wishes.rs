//! The arithmetic of the steering behaviours. Each adds to an entity's *wish*: a direction whose
//! length is a fraction of the entity's speed. `docs/ai.md` specifies every operation and its
//! order.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_space::grid::{Placement, centre};
use quadrille_space::{Poses, Rotation};

use super::behaviours::{Steering, Wander};

#[derive(Clone, Copy, Default)]
pub struct Agent {
    pub centre: Vec2,
    pub wish: Vec2,
}

/// The steered entities of this tick, by slot.
#[derive(Default)]
pub struct Agents(pub Vec<Agent>);

impl Agents {
    /// Starts each steered entity with no wish.
    pub fn begin(
        &mut self,
        steered: &mut Query<(Entity, Placement<'static>), With<Steering>>,
        poses: &Poses,
    ) {
        steered.for_each_slice(
            |(entities, (positions, sizes, anchors, rotations, scales, parents))| {
                let agents = self.run_of(entities.iter().next(), positions.len());
                for (agent, position) in agents.iter_mut().zip(positions) {
                    (agent.centre, agent.wish) = (position.0, Vec2::ZERO);
                }
                if sizes.is_none() && parents.is_none() {
                    return;
                }
                for (n, (agent, entity)) in agents.iter_mut().zip(entities.iter()).enumerate() {
                    let (size, anchor, parent) = (nth(sizes, n), nth(anchors, n), nth(parents, n));
                    let placement = (
                        &positions[n],
                        size,
                        anchor,
                        nth(rotations, n),
                        nth(scales, n),
                        parent,
                    );
                    agent.centre = centre(placement, || poses.get(entity));
                }
            },
        );
    }

    /// The agents of a query's slice, which has no holes.
    #[inline(always)]
    pub fn run_of(&mut self, first: Option<Entity>, count: usize) -> &mut [Agent] {
        let first = first.map_or(0, Entity::slot);
        if first + count > self.0.len() {
            self.0.resize(first + count + 256, Agent::default());
        }
        &mut self.0[first..first + count]
    }

    /// Each behaviour requires `Steering`, so `begin` has been called for any entity that has one.
    #[inline(always)]
    pub fn of(&mut self, entity: Entity) -> &mut Agent {
        &mut self.0[entity.slot()]
    }
}

#[inline(always)]
fn nth<T>(slice: Option<&[T]>, place: usize) -> Option<&T> {
    slice.map(|slice| &slice[place])
}

/// The same bits as `Vec2::length`, whose square root is a call that keeps a loop from vectorising.
#[inline(always)]
fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

/// Finds goals in the world. A crowd mostly has one target, so the last one is remembered.
pub struct Goals<'a, 'w, 'p> {
    placements: &'a Query<'w, Placement<'static>>,
    poses: &'a Poses<'p>,
    last: Option<(Entity, Vec2)>,
}

impl<'a, 'w, 'p> Goals<'a, 'w, 'p> {
    pub fn new(placements: &'a Query<'w, Placement<'static>>, poses: &'a Poses<'p>) -> Self {
        Self {
            placements,
            poses,
            last: None,
        }
    }

    /// The goal in the world. It is NaN if the target is gone, which fails every test of a
    /// distance.
    #[inline(always)]
    pub fn find(&mut self, target: Option<Entity>, point: Vec2) -> Vec2 {
        match (target, self.last) {
            (None, _) => point,
            (Some(target), Some((last, centre))) if last == target => centre + point,
            (Some(target), _) => self.look_up(target) + point,
        }
    }

    #[inline(never)]
    fn look_up(&mut self, target: Entity) -> Vec2 {
        let found = (self.placements.get(target)).map_or(Vec2::NAN, |placed| {
            centre(placed, || self.poses.get(target))
        });
        self.last = Some((target, found));
        found
    }
}

impl Agent {
    /// Fleeing is this with a negative weight.
    #[inline(always)]
    pub fn seek(&mut self, goal: Vec2, range: f32, weight: f32) {
        let offset = goal - self.centre;
        let distance = length(offset);
        if distance > 0.0 && distance <= math::min(range, f32::MAX) {
            self.wish += offset * (weight / distance);
        }
    }

    /// Plans to brake at half its acceleration, so it never overshoots for being a tick late.
    pub fn arrive(&mut self, goal: Vec2, short: f32, weight: f32, limits: &Steering, delta: f32) {
        let gap = (goal - self.centre).length() - math::max(short, 0.0);
        if gap > 0.0 {
            let speed = math::min((limits.acceleration * gap).sqrt(), gap / delta);
            self.seek(
                goal,
                f32::MAX,
                weight * math::min(speed / limits.speed, 1.0),
            );
        }
    }

    /// `noise` is from -1 to 1.
    pub fn wander(&mut self, wander: &mut Wander, noise: f32, delta: f32) {
        // A random walk spreads with the root of time, and `noise` has a variance of a third.
        let turn = noise * wander.drift * (3.0 * delta).sqrt();
        let heading = wander.heading.map(|heading| (heading + turn) % TAU);
        let heading = heading.filter(|angle| angle.is_finite());
        let heading = *wander.heading.insert(heading.unwrap_or(noise * PI));
        self.wish += Rotation(heading).direction() * wander.weight;
    }
}

/// A random number from -1 to 1, hashed from the seed, the tick and the entity. An `Rng` parameter
/// would add its counter to every world's state, even where nothing wanders.
pub fn noise(seed: u64, tick: u64, entity: Entity) -> f32 {
    let mix = |bits: u64| {
        let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    let bits = mix(mix(mix(seed) ^ tick) ^ entity.to_bits());
    (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
}

impl Steering {
    /// The velocity after one tick of steering. A wish or a limit that makes it NaN changes nothing.
    #[inline(always)]
    pub(super) fn apply(&self, mut wish: Vec2, velocity: Vec2, delta: f32) -> Vec2 {
        let positive = |limit: f32| if limit > 0.0 { limit } else { 0.0 };
        if self.horizontal {
            wish.y = 0.0;
        }
        let strength = length(wish);
        let desired = wish * (positive(self.speed) / if strength > 1.0 { strength } else { 1.0 });
        let mut change = desired - velocity;
        if self.horizontal {
            change.y = 0.0;
        }
        let share = positive(self.acceleration) * delta / length(change);
        let steered = velocity + change * if share < 1.0 { share } else { 1.0 };
        let is_finite = steered.x.is_finite() & steered.y.is_finite();
        if is_finite { steered } else { velocity }
    }
}
