//! Move-and-slide for one character: slopes, steps, moving platforms and getting out of obstacles.

use glam::Vec2;
use quadrille_math as math;
use rapier2d::prelude::RigidBodyHandle;

use super::obstacles::{FloorRules, Hit, Obstacle, ObstacleSet, Plane, SLOP};

/// A move slides along at most this many surfaces, and the rest of it is lost.
const MAX_SLIDES: usize = 8;
/// A smaller gap under the feet is rounding, and closing it would make a character at rest tremble.
const MIN_SNAP: f32 = SLOP / 8.0;
/// A surface whose normal is within this of level is a wall, and neither a slope nor a ceiling.
const WALL_TOLERANCE: f32 = 0.05;

pub struct CharacterMover<'a> {
    obstacle_set: &'a ObstacleSet,
    floor_rules: FloorRules,
    /// Its offset from where it began this tick.
    pub at: Vec2,
    pub velocity: Vec2,
    pub ground: Option<Hit>,
    pub wall: Option<Hit>,
    pub ceiling: Option<Hit>,
}

/// Being moved by others.
impl<'a> CharacterMover<'a> {
    pub fn new(obstacle_set: &'a ObstacleSet, floor_rules: FloorRules, velocity: Vec2) -> Self {
        Self {
            obstacle_set,
            floor_rules,
            at: Vec2::ZERO,
            velocity,
            ground: None,
            wall: None,
            ceiling: None,
        }
    }

    /// Goes along with the body underfoot, and gives way to the others that have moved.
    pub fn ride(&mut self, platform: Option<(RigidBodyHandle, Vec2)>) {
        let (carrier, carried) = (platform.map(|it| it.0), platform.unwrap_or_default().1);
        self.slide(carried, |obstacle| {
            Some(obstacle.owner.body) != carrier && obstacle.owner.shift == Vec2::ZERO
        });
        let obstacle_set = self.obstacle_set;
        let pushes = |obstacle: &&Obstacle| {
            let owner = obstacle.owner;
            owner.shift != Vec2::ZERO && !owner.is_dynamic && Some(owner.body) != carrier
        };
        for obstacle in obstacle_set.obstacles.iter().filter(pushes) {
            // Relative to the obstacle, it is the character that has moved.
            let start = obstacle.owner.shift;
            let hit = obstacle_set.enter(obstacle, start, self.at - start);
            if let Some((
                _,
                Hit {
                    plane, fraction, ..
                },
            )) = hit
                && fraction <= 1.0
            {
                let push = plane.normal * -negative_part(plane.gap(self.at));
                self.slide(push, |other| other.owner.body != obstacle.owner.body);
            }
        }
    }

    /// Gets out of any obstacles by the shortest free way, and says whether it is free.
    pub fn depenetrate(&mut self, farthest: f32) -> bool {
        let (obstacle_set, at) = (self.obstacle_set, self.at);
        // A dynamic body is itself pushed out by the next step, unless the character stands on it.
        let holds = |obstacle: &Obstacle| {
            let is_in = |plane: Plane| {
                plane.gap(at) < -SLOP / 2.0 && (plane.is_floor || !obstacle.owner.is_dynamic)
            };
            !obstacle.is_one_way && obstacle_set.nearest(obstacle, at).is_some_and(is_in)
        };
        let holding = Vec::from_iter(
            obstacle_set
                .obstacles
                .iter()
                .filter(|obstacle| holds(obstacle)),
        );
        if holding.is_empty() {
            return true;
        }
        let planes = holding
            .iter()
            .flat_map(|obstacle| obstacle_set.planes(obstacle));
        let near = planes.filter(|plane| plane.gap(at) >= -farthest);
        let mut directions = Vec::from_iter(near.map(|plane| plane.normal));
        let (direct, mut best, mut next) = (directions.len(), None::<Vec2>, 0);
        while let Some(&direction) = directions.get(next) {
            next += 1;
            let length = obstacle_set.way_out(&holding, at, direction);
            let limit = best.map_or(farthest, Vec2::length);
            let Some(way) = length.filter(|&it| it < limit).map(|it| direction * it) else {
                continue;
            };
            match obstacle_set.trace(at, way, |obstacle| !holds(obstacle)) {
                Some(hit) if hit.plane.gap(at + way) < -SLOP / 2.0 => {
                    // Also try along the surface that is in the way, which leads out of a wedge.
                    let along = hit.plane.normal.perp();
                    directions.extend([along, -along].into_iter().filter(|_| next <= direct));
                }
                _ => best = Some(way),
            }
        }
        self.at += best.unwrap_or_default();
        best.is_some()
    }

    /// Moves below the one-way floor underfoot, and says whether there was one.
    pub fn drop_through(&mut self) -> bool {
        let down = -self.floor_rules.up;
        let solid = self
            .obstacle_set
            .trace(self.at, down, |obstacle| !obstacle.is_one_way);
        let may_drop = solid.is_none() && self.floor(self.at, 1.0).is_some();
        if may_drop {
            self.at += down;
        }
        may_drop
    }

    fn slide(&mut self, mut by: Vec2, solid: impl Fn(&Obstacle) -> bool) {
        let desired = by;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut by, &solid) else {
                return;
            };
            by = by.reject_from_normalized(hit.plane.normal);
            if by.dot(desired) <= 0.0 {
                return;
            }
        }
    }

    /// Goes as far as it can, and leaves the rest in `by`.
    fn advance(&mut self, by: &mut Vec2, solid: impl Fn(&Obstacle) -> bool) -> Option<Hit> {
        let hit = self.obstacle_set.trace(self.at, *by, solid);
        let free = *by * hit.map_or(1.0, |hit| hit.fraction);
        self.at += free;
        *by -= free;
        hit
    }
}

/// Moving by itself.
impl CharacterMover<'_> {
    /// `was_grounded` keeps it on the ground, unless its velocity is upward.
    pub fn move_by_velocity(&mut self, delta: f32, was_grounded: bool) {
        let up = self.floor_rules.up;
        if up == Vec2::ZERO {
            return self.move_top_down(delta);
        }
        let is_rising = self.velocity.dot(up) > self.velocity.length() * 1e-5;
        let reach = if was_grounded {
            self.floor_rules.step
        } else {
            0.0
        };
        if is_rising || !self.snap_to_floor(reach) {
            return self.move_in_air(delta);
        }
        self.walk(delta);
    }

    fn move_top_down(&mut self, delta: f32) {
        let desired = self.velocity * delta;
        let mut by = desired;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut by, |_| true) else {
                return;
            };
            let last = self.wall.replace(hit);
            by = by.reject_from_normalized(hit.plane.normal);
            self.velocity = self.velocity.reject_from_normalized(hit.plane.normal);
            let is_cornered = |last: Hit| hit.fraction == 0.0 && by.dot(last.plane.normal) < 0.0;
            if by.dot(desired) <= 0.0 || last.is_some_and(is_cornered) {
                self.velocity = Vec2::ZERO;
                return;
            }
        }
    }

    fn move_in_air(&mut self, delta: f32) {
        let up = self.floor_rules.up;
        let (mut by, mut left) = (self.velocity * delta, delta);
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut by, |_| true) else {
                return;
            };
            left *= 1.0 - hit.fraction;
            let (normal, rise) = (hit.plane.normal, hit.plane.normal.dot(up));
            if hit.plane.is_floor {
                self.ground = Some(hit);
                return self.walk(left);
            }
            if by.dot(up) <= 0.0 && rise > WALL_TOLERANCE && self.snap_to_floor(0.0) {
                return self.walk(left);
            }
            if rise < -WALL_TOLERANCE {
                self.ceiling = Some(hit);
                // Running at a slanted ceiling must not throw it down.
                let least = negative_part(self.velocity.dot(up));
                self.velocity -= normal * negative_part(self.velocity.dot(normal));
                self.velocity += up * math::max(least - self.velocity.dot(up), 0.0);
            } else {
                // Running at a steep slope must not lift it, so that is a wall to the sideways part.
                let into = |vector: Vec2| {
                    let sideways = vector.reject_from_normalized(up);
                    sideways * f32::from(sideways.dot(normal) < 0.0)
                };
                by -= into(by);
                self.velocity -= into(self.velocity);
                self.wall = Some(hit);
            }
            by -= normal * negative_part(by.dot(normal));
        }
    }

    /// Follows the ground sideways at the speed that it would have on the level.
    fn walk(&mut self, delta: f32) {
        let up = self.floor_rules.up;
        self.velocity = self.velocity.reject_from_normalized(up);
        let (forward, speed) = self.velocity.normalize_and_length();
        let along = |normal: Vec2| forward - up * (normal.dot(forward) / normal.dot(up));
        let mut heading = self.ground.map_or(forward, |it| along(it.plane.normal));
        let (mut left, mut climb) = (speed * delta, 0.0_f32);
        for turn in 1..=MAX_SLIDES {
            if left <= 0.0 {
                break;
            }
            let hit = self.advance(&mut (heading * left), |_| true);
            let gone = left * hit.map_or(1.0, |hit| hit.fraction);
            climb += math::max(heading.dot(up), 0.0) * gone;
            left -= gone;
            let Some(hit) = hit else { break };
            let normal = hit.plane.normal;
            // Over the crest of a slope it may meet a low ceiling.
            let may_duck = normal.dot(up) < -0.5 && heading.dot(up) > 0.0;
            if turn < MAX_SLIDES && (hit.plane.is_floor || may_duck) {
                heading = along(normal);
            } else if !self.step_up(forward, &mut left) {
                self.wall = Some(hit);
                self.velocity = Vec2::ZERO;
                break;
            } else {
                heading = forward;
            }
        }
        // What was climbed may have been past a crest, and the way on may lead down a slope.
        let level = math::max(self.floor_rules.min_rise, 0.1);
        let steepest = (1.0 - level * level).sqrt() / level;
        let reach = self.floor_rules.step + climb + speed * delta * steepest;
        if !self.snap_to_floor(reach) {
            self.ground = None;
        }
    }

    /// Tries the next part of the way one step higher.
    fn step_up(&mut self, forward: Vec2, left: &mut f32) -> bool {
        let (up, start) = (self.floor_rules.up, self.at);
        self.advance(&mut (up * self.floor_rules.step), |_| true);
        let (top, stride) = (self.at, math::max(*left, 4.0 * SLOP));
        self.advance(&mut (forward * stride), |_| true);
        let gone = (self.at - top).dot(forward);
        let landing = self.floor(self.at, (top - start).dot(up));
        let is_low = |&(drop, floor): &(f32, Hit)| {
            (top - start).dot(up) - drop + floor.plane.ledge <= self.floor_rules.step + SLOP
        };
        match landing.filter(is_low).filter(|_| gone > 2.0 * SLOP) {
            Some((drop, _)) => {
                self.at -= up * drop;
                *left -= gone;
                true
            }
            None => {
                self.at = start;
                false
            }
        }
    }

    /// Stands on a floor within `reach` below, if there is one.
    fn snap_to_floor(&mut self, reach: f32) -> bool {
        let Some((drop, floor)) = self.floor(self.at, reach) else {
            return false;
        };
        let up = self.floor_rules.up;
        if drop > MIN_SNAP {
            self.at -= up * drop;
        } else if floor.plane.gap(self.at) < -MIN_SNAP {
            let sunk = -math::max(floor.plane.gap(self.at), -SLOP);
            self.advance(&mut (up * sunk), |_| true);
        }
        self.ground = Some(floor);
        true
    }

    /// What a character at this point would stand on, and how far below that is.
    fn floor(&self, from: Vec2, reach: f32) -> Option<(f32, Hit)> {
        let (up, reach) = (self.floor_rules.up, reach + SLOP);
        let mut hit = self.obstacle_set.trace(from, -up * reach, |_| true)?;
        let drop = hit.fraction * reach;
        if !hit.plane.is_floor {
            // A steep slope holds it only if something stops it from sliding down.
            let downhill = (-up)
                .reject_from_normalized(hit.plane.normal)
                .try_normalize()?;
            hit = self
                .obstacle_set
                .trace(from - up * drop, downhill * SLOP, |_| true)?;
            if !hit.plane.is_floor {
                hit.plane = Plane::level(up, from - up * drop);
            }
        }
        Some((drop, hit))
    }
}

/// `x` if it is below zero, and else 0.0, never -0.0.
fn negative_part(x: f32) -> f32 {
    if x < 0.0 { x } else { 0.0 }
}
