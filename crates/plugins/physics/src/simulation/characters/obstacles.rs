//! The obstacles around a character, in a form in which the character is a single point.
//!
//! Each convex piece of a nearby collider is grown by the character's own shape (a Minkowski sum)
//! and stored as half-planes. The character is then a point that starts at zero, and a move is a
//! ray clipped by planes, which is exact and takes no iteration that could fail to converge.
//!
//! The character comes to rest on an obstacle's surface, but only a ray that would reach `SLOP`
//! inside counts as a hit. So it passes the corners of obstacles that lie flush, and fits gaps of
//! its own size.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;
use quadrille_ecs::Entity;
use quadrille_math as math;
use quadrille_space::Rotation;
use rapier2d::prelude::RigidBodyHandle;

use crate::geometry::ConvexPiece;

/// The penetration that is tolerated.
pub const SLOP: f32 = 1.0 / 16.0;
/// A direction is parallel to a plane if the sine of their angle is below this rounding error.
const PARALLEL: f32 = 2e-5;
/// How far the corners of the polygon that stands for a circle may stick out.
const ROUNDNESS: f32 = 0.05;

/// The collider and the body that an obstacle comes from.
#[derive(Clone, Copy)]
pub struct ObstacleOwner {
    pub entity: Entity,
    pub body: RigidBodyHandle,
    pub is_dynamic: bool,
    /// How far it has moved in this tick, where the character is.
    pub shift: Vec2,
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec2,
    offset: f32,
    pub is_floor: bool,
    /// How far above the feet a round character touches the edge of a step.
    pub ledge: f32,
}

impl Plane {
    /// The signed distance to a point, which is negative behind the plane.
    pub fn gap(&self, point: Vec2) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// A level floor through a point.
    pub fn level(up: Vec2, point: Vec2) -> Self {
        Self {
            normal: up,
            offset: up.dot(point),
            is_floor: true,
            ledge: 0.0,
        }
    }
}

/// One convex piece of a collider, grown by one piece of the character.
pub struct Obstacle {
    pub owner: ObstacleOwner,
    pub is_one_way: bool,
    /// For a segment of an outline, the side that is outside.
    face: Option<Vec2>,
    planes: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    /// The fraction of the move that is free.
    pub fraction: f32,
    pub plane: Plane,
    pub owner: ObstacleOwner,
}

/// What counts as a floor.
#[derive(Clone, Copy)]
pub struct FloorRules {
    pub up: Vec2,
    /// The smallest dot product of a floor's normal with `up`.
    pub min_rise: f32,
    pub step: f32,
}

#[derive(Default)]
pub struct ObstacleSet {
    pub obstacles: Vec<Obstacle>,
    planes: Vec<Plane>,
}

impl ObstacleSet {
    /// Adds the obstacle that `other` is to `own`, which is a piece of the character.
    pub fn add(
        &mut self,
        own: &ConvexPiece,
        other: &ConvexPiece,
        owner: ObstacleOwner,
        one_way: bool,
        on: FloorRules,
    ) {
        let first = self.planes.len();
        let plane = |(normal, reach): (Vec2, f32), is_edge: bool| {
            let rise = normal.dot(on.up);
            // A round foot meets the edge of a step at a slant, and stands on it all the same.
            let ledge = own.radius * (1.0 - rise) * f32::from(is_edge);
            let is_low_edge = is_edge && rise > 0.1 && ledge <= on.step;
            Plane {
                normal,
                offset: reach + own.support(-normal),
                is_floor: rise >= on.min_rise || is_low_edge,
                ledge,
            }
        };
        let against = own
            .normals()
            .map(|normal| (-normal, other.support(-normal)));
        let flat = other.faces().chain(against);
        self.planes.extend(flat.map(|face| plane(face, false)));
        let (flat, radius) = (first..self.planes.len(), own.radius + other.radius);
        if radius > 0.0 {
            let quarter = math::clamp(TAU / 8.0 * (radius / (2.0 * ROUNDNESS)).sqrt(), 2.0, 64.0);
            let count = 4 * quarter.ceil() as u32;
            let top = other.support(on.up);
            for step in 0..count {
                let mut normal = Vec2::X;
                (0..step / (count / 4)).for_each(|_| normal = normal.perp());
                let turn = (step % (count / 4)) as f32 * TAU / count as f32;
                let normal = Rotation(turn).direction().rotate(normal);
                let is_flat = |plane: &Plane| plane.normal.dot(normal) > 0.9999;
                let reach = other.support(normal);
                let touches_top =
                    |point: &Vec2| point.dot(normal) >= reach && point.dot(on.up) >= top - SLOP;
                if !self.planes[flat.clone()].iter().any(is_flat) {
                    let is_edge = other.points.iter().any(touches_top);
                    self.planes.push(plane((normal, reach), is_edge));
                }
            }
        }
        self.obstacles.push(Obstacle {
            owner,
            is_one_way: one_way,
            face: other.segment.and_then(|_| other.normals().next()),
            planes: first..self.planes.len(),
        });
    }

    pub fn planes(&self, obstacle: &Obstacle) -> &[Plane] {
        &self.planes[obstacle.planes.clone()]
    }

    /// Casts a ray, and gives the first hit on an obstacle that `solid` accepts.
    pub fn trace(&self, from: Vec2, by: Vec2, solid: impl Fn(&Obstacle) -> bool) -> Option<Hit> {
        let hits = self.obstacles.iter().filter(|obstacle| solid(obstacle));
        let hits = hits.filter_map(|obstacle| self.enter(obstacle, from, by));
        // Ordered by where the ray gets `SLOP` deep, so that a surface comes before the seams in
        // it.
        let (_, hit) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (hit.fraction <= 1.0).then_some(hit)
    }

    /// Where an unbounded ray gets `SLOP` into the obstacle, and where it reaches the surface.
    pub fn enter(&self, obstacle: &Obstacle, from: Vec2, by: Vec2) -> Option<(f32, Hit)> {
        let parallel = by.length() * PARALLEL;
        if obstacle.face.is_some_and(|face| face.dot(by) >= -parallel) {
            return None;
        }
        let (mut entry, mut exit, mut surface) = (None::<(f32, Plane)>, f32::MAX, 0.0_f32);
        for &plane in self.planes(obstacle) {
            let (gap, rate) = (plane.gap(from), plane.normal.dot(by));
            let deep = (gap + SLOP) / -rate;
            if rate < -parallel {
                surface = math::max(surface, gap / -rate);
                if gap >= -SLOP && entry.is_none_or(|(last, _)| deep > last) {
                    entry = Some((deep, plane));
                }
            } else if gap >= -SLOP {
                return None;
            } else if rate > parallel {
                exit = math::min(exit, deep);
            }
        }
        let (deep, plane) = match entry {
            Some((deep, _)) if deep >= exit => return None,
            Some((_, plane))
                if obstacle.is_one_way && !plane.is_floor && obstacle.is_beside(plane) =>
            {
                return None;
            }
            Some(entry) => entry,
            None if obstacle.is_one_way => return None,
            // It is inside already, and may go anywhere but deeper.
            None => (
                0.0,
                self.nearest(obstacle, from)
                    .filter(|it| it.normal.dot(by) < -parallel)?,
            ),
        };
        let hit = Hit {
            fraction: surface,
            plane,
            owner: obstacle.owner,
        };
        Some((deep, hit))
    }

    /// The plane by which a point inside would soonest get out, or that one outside is farthest from.
    pub fn nearest(&self, obstacle: &Obstacle, point: Vec2) -> Option<Plane> {
        let planes = self.planes(obstacle).iter().copied();
        planes.max_by(|a, b| a.gap(point).total_cmp(&b.gap(point)))
    }

    /// How far a point must go in this direction to get out of some obstacles, if they allow that.
    /// It may pass behind a segment of an outline only on its way out by another, as through a thin
    /// floor.
    pub fn way_out(&self, obstacles: &[&Obstacle], point: Vec2, direction: Vec2) -> Option<f32> {
        let (mut out, mut behind) = (0.0_f32, f32::MIN);
        for obstacle in obstacles {
            let planes = self.planes(obstacle).iter();
            let ahead = planes.filter(|plane| plane.normal.dot(direction) > PARALLEL);
            let length = ahead
                .map(|plane| -plane.gap(point) / plane.normal.dot(direction))
                .min_by(f32::total_cmp)?;
            match obstacle
                .face
                .is_some_and(|it| it.dot(direction) < -PARALLEL)
            {
                true => behind = math::max(length, behind),
                false => out = math::max(length, out),
            }
        }
        (behind < out).then_some(out)
    }
}

impl Obstacle {
    fn is_beside(&self, plane: Plane) -> bool {
        self.face.is_some_and(|face| face.dot(plane.normal) < 0.9)
    }
}
