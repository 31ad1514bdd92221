//! The `Navigate` behaviour: steers along flow fields, freely or as a walker that drops and jumps.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_math as math;

use super::behaviours::{Navigate, Steering};
use super::free_navigator::{FreeNavigator, PathProgress};
use super::wishes::Agent;
use crate::paths::{self, FlowLookup, Gait, Move, NavMap, NextStep, WalkerParams, Waypoint};

/// Makes [`Navigate`] plan for gravity, and leaves the vertical velocity to that except to jump.
/// Gravity and floors themselves come from a character controller, a body or the game.
#[component(name = "quadrille:walker", requires(Steering))]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Walker {
    /// The most that it rises in a jump: 0 by default, so that it only walks and drops.
    pub jump_height: f32,
    /// The downward acceleration that it expects: 980 by default.
    pub gravity: f32,
    /// Where it was bound when it last stood.
    #[serde(skip_serializing_if = "Option::is_none")]
    bound_for: Option<Waypoint>,
    /// Its vertical velocity after the last tick's steering. While that keeps dropping, it is in the air.
    last_rise: f32,
}

impl Walker {
    /// One that jumps up to this high.
    pub const fn new(jump_height: f32) -> Self {
        Self {
            jump_height,
            gravity: 980.0,
            bound_for: None,
            last_rise: 0.0,
        }
    }

    /// The same, with another `gravity`.
    #[must_use]
    pub const fn with_gravity(mut self, gravity: f32) -> Self {
        self.gravity = gravity;
        self
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Gait {
    /// Under gravity, on an upright map of rectangles: it walks at `speed`, drops from ledges and
    /// jumps, where there is room for its `height`.
    pub fn walking(walker: &Walker, speed: f32, height: f32) -> Self {
        // This also replaces NaN, since a gait is used as a cache key.
        let positive = |value: f32| {
            if value > 1e-3 {
                math::min(value, 1e6)
            } else {
                1e-3
            }
        };
        Self(Some(WalkerParams {
            speed: positive(speed),
            jump_height: positive(walker.jump_height),
            gravity: positive(walker.gravity),
            height: positive(height),
        }))
    }
}

/// A wish that leaves the velocity as it is.
const KEEP_VELOCITY: Vec2 = Vec2::NAN;

/// Finds the flow field for each navigator. A crowd mostly shares one, so the last is remembered.
pub struct FlowFields {
    maps: Vec<NavMap>,
    last: Option<((usize, Vec2, Gait), FlowLookup)>,
}

/// Steers one navigator for one tick.
pub struct PathFollower<'a> {
    pub agent: &'a mut Agent,
    pub navigate: &'a Navigate,
    pub steering: &'a Steering,
    pub goal: Vec2,
    pub delta: f32,
}

impl FlowFields {
    pub fn new(maps: Vec<NavMap>) -> Self {
        Self { maps, last: None }
    }

    /// The index of the map that an entity at this point navigates.
    pub fn map_index_at(&self, point: Vec2) -> Option<usize> {
        paths::nearest(&self.maps, point)
    }

    pub fn map(&self, map_index: usize) -> &NavMap {
        &self.maps[map_index]
    }

    fn find(&mut self, map_index: usize, goal: Vec2, gait: Gait) -> (&NavMap, &mut FlowLookup) {
        let (map, key) = (&self.maps[map_index], (map_index, goal, gait));
        self.last.take_if(|last| last.0 != key);
        let find = || match gait == Gait::FREE {
            true => (key, map.flow_lookup(map.clamp(goal), gait)),
            false => (key, map.flow_lookup(goal, gait)),
        };
        (map, &mut self.last.get_or_insert_with(find).1)
    }
}

impl PathFollower<'_> {
    fn is_in_range(&self) -> bool {
        self.goal.distance(self.agent.centre) <= self.navigate.range
    }

    fn arrive(&mut self, goal: Vec2) {
        (self.agent).arrive(goal, 0.0, self.navigate.weight, self.steering, self.delta);
    }

    /// Steers a navigator that has no `Walker`. Off its map, or with none, it goes straight.
    pub fn move_freely(
        mut self,
        fields: &mut FlowFields,
        navigator: &FreeNavigator,
    ) -> PathProgress {
        if !self.is_in_range() {
            return PathProgress::IDLE;
        }
        let centre = self.agent.centre;
        let found = (navigator.map).map(|map_index| fields.find(map_index, self.goal, Gait::FREE));
        let Some((map, field)) = found.filter(|(map, _)| map.clamp(centre) == centre) else {
            return self.finish(self.goal, navigator.shape.reach());
        };
        match field.next_step(centre) {
            NextStep::MoveTo(Waypoint { point, .. }, cost) => {
                let body = navigator.layers.map(|_| navigator.shape);
                let detour = body.and_then(|it| {
                    // The collider need not lie around the entity's middle.
                    Some(map.detour((it.centre, it.half_size()), point)? + (centre - it.centre))
                });
                (self.agent).seek(detour.unwrap_or(point), f32::MAX, self.navigate.weight);
                PathProgress::on_the_way(
                    cost * map.cell_size().min_element() + centre.distance(point),
                )
            }
            NextStep::Arrived => self.finish(map.clamp(self.goal), f32::INFINITY),
            NextStep::Unreachable => PathProgress::IDLE,
        }
    }

    /// Goes straight to a goal, where it has arrived once it is within `near`.
    fn finish(&mut self, goal: Vec2, near: f32) -> PathProgress {
        self.arrive(goal);
        let left = goal.distance(self.agent.centre);
        let has_arrived = left <= near;
        PathProgress { left, has_arrived }
    }

    /// Steers a walker. `half` is half its size.
    pub fn walk(
        mut self,
        fields: &mut FlowFields,
        walker: &mut Walker,
        half: Vec2,
        velocity: &mut Vec2,
    ) {
        let feet = self.agent.centre - Vec2::Y * half.y;
        let is_in_air = velocity.y < walker.last_rise - 0.25 * walker.gravity * self.delta;
        if !is_in_air {
            walker.bound_for = None;
            if self.is_in_range() {
                self.start_next_move(fields, walker, (feet, half), velocity);
            }
        } else if let Some(Waypoint { point, by }) = walker.bound_for {
            let is_under_the_ledge = matches!(by, Move::Jump(_)) && feet.y < point.y;
            match by {
                Move::Go => self.head_for(point),
                _ if is_under_the_ledge && velocity.y > 0.0 => self.run_to(feet.x, velocity),
                _ => self.run_to(point.x, velocity),
            }
        }
        walker.last_rise = velocity.y;
    }

    /// Chooses the next move of a walker that is on the ground, and begins it.
    fn start_next_move(
        &mut self,
        fields: &mut FlowFields,
        walker: &mut Walker,
        (feet, half): (Vec2, Vec2),
        velocity: &mut Vec2,
    ) {
        let gait = Gait::walking(walker, self.steering.speed, 2.0 * half.y);
        let Some(map_index) = fields.map_index_at(feet) else {
            return self.arrive(self.goal.with_y(self.agent.centre.y));
        };
        let (map, field) = fields.find(map_index, self.goal, gait);
        let Some(floor) = field.floor_under(feet, half.x) else {
            return;
        };
        let next = match field.next_step(floor) {
            NextStep::MoveTo(next, _) => next,
            NextStep::Arrived => return self.arrive(self.goal.with_y(self.agent.centre.y)),
            NextStep::Unreachable => return,
        };
        match next.by {
            Move::Go => self.head_for(next.point),
            Move::Drop => self.run_to(next.point.x, velocity),
            Move::Jump(_) if (floor.x - feet.x).abs() > map.cell_size().x / 16.0 => {
                return self.run_to(floor.x, velocity);
            }
            Move::Jump(speed) => {
                self.run_to(floor.x, velocity);
                // Makes up for the tick of gravity that is applied before the first move.
                velocity.y = speed + walker.gravity * self.delta;
            }
        }
        walker.bound_for = Some(next);
    }

    fn head_for(&mut self, point: Vec2) {
        let level = point.with_y(self.agent.centre.y);
        self.agent.seek(level, f32::MAX, self.navigate.weight);
    }

    /// Sets the horizontal velocity directly and overrides the other behaviours, since a jump is
    /// planned at full speed.
    fn run_to(&mut self, x: f32, velocity: &mut Vec2) {
        let (speed, exact) = (
            math::max(self.steering.speed, 0.0),
            (x - self.agent.centre.x) / self.delta,
        );
        if exact.is_finite() {
            velocity.x = math::clamp(exact, -speed, speed);
        }
        self.agent.wish = KEEP_VELOCITY;
    }
}
