//! A transform as a position, an angle and a scale. The scale is kept apart, since rapier's poses
//! have none.

use glam::Vec2;
use quadrille_ecs::{Entity, World};
use quadrille_space::{Position, Rotation, Scale};
use rapier2d::math::Pose;
use serde::{Deserialize, Serialize};

/// Unlike a matrix, it tells a mirror image from half a turn, and it cannot shear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Vec2,
    pub angle: f32,
    pub scale: Vec2,
}

impl Frame {
    pub const IDENTITY: Self = Self::new(Vec2::ZERO, 0.0, Vec2::ONE);

    pub const fn new(position: Vec2, angle: f32, scale: Vec2) -> Self {
        Self {
            position,
            angle,
            scale,
        }
    }

    /// An entity's local transform, from its own components.
    pub fn own(world: &World, entity: Entity) -> Self {
        Self::new(
            (world.get::<Position>(entity)).map_or(Vec2::ZERO, |it| it.0),
            world.get::<Rotation>(entity).map_or(0.0, |it| it.0),
            world.get::<Scale>(entity).map_or(Vec2::ONE, |it| it.0),
        )
    }

    /// Composes two transforms: the result is that of a child whose local one is `local`.
    pub fn then(&self, local: Self) -> Self {
        Self::new(
            self.point(local.position),
            self.angle + self.handedness() * local.angle,
            self.scale * local.scale,
        )
    }

    /// -1 in a mirror, where things turn the other way.
    pub fn handedness(&self) -> f32 {
        (self.scale.x * self.scale.y).signum()
    }

    pub fn point(&self, local: Vec2) -> Vec2 {
        self.position + self.vector(local)
    }

    pub fn vector(&self, local: Vec2) -> Vec2 {
        turned(local * self.scale, self.angle)
    }

    pub fn local_point(&self, point: Vec2) -> Vec2 {
        self.local_vector(point - self.position)
    }

    /// An axis that is scaled to nothing gives 0.
    pub fn local_vector(&self, vector: Vec2) -> Vec2 {
        let local = turned(vector, -self.angle) / self.scale;
        Vec2::select(local.is_finite_mask(), local, Vec2::ZERO)
    }

    pub fn rigid(&self) -> Pose {
        Pose::new(self.position, self.angle)
    }
}

fn turned(vector: Vec2, angle: f32) -> Vec2 {
    match angle == 0.0 {
        true => vector,
        false => Rotation(angle).direction().rotate(vector),
    }
}
