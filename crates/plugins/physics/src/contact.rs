//! The events that tell a game of contacts.

use glam::Vec2;
use quadrille_ecs::prelude::*;

/// Two colliders have begun to touch, or one has entered a [`Sensor`](crate::Sensor).
#[event(name = "quadrille:contact_began")]
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ContactBegan {
    /// The entity of one collider.
    pub a: Entity,
    /// The entity of the other.
    pub b: Entity,
    /// Where they touch, in the world.
    pub point: Vec2,
    /// The direction from `a` into `b`. It is zero for a sensor, and for a collider that is
    /// wholly inside a tile map.
    pub normal: Vec2,
    /// How fast they were closing along the normal.
    pub speed: f32,
    /// Whether either is a sensor.
    pub is_sensor: bool,
}

impl ContactBegan {
    /// One for a test to send: between two solids, with a `point`, a `normal` and a `speed` of zero.
    pub const fn new(a: Entity, b: Entity) -> Self {
        Self {
            a,
            b,
            point: Vec2::ZERO,
            normal: Vec2::ZERO,
            speed: 0.0,
            is_sensor: false,
        }
    }
}

/// Two colliders that touched have parted, or one has gone. Either entity may be dead by now.
#[event(name = "quadrille:contact_ended")]
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ContactEnded {
    /// The entity of one collider.
    pub a: Entity,
    /// The entity of the other.
    pub b: Entity,
    /// Whether either is a sensor.
    pub is_sensor: bool,
}

impl ContactEnded {
    /// One for a test to send, between two solids.
    pub const fn new(a: Entity, b: Entity) -> Self {
        Self {
            a,
            b,
            is_sensor: false,
        }
    }
}

macro_rules! either_way_round {
    ($Event:ident) => {
        impl $Event {
            /// The two entities in both orders, since either may be `a`.
            pub fn pairs(&self) -> [(Entity, Entity); 2] {
                [(self.a, self.b), (self.b, self.a)]
            }

            /// The other entity, if `entity` is one of the two.
            pub fn other(&self, entity: Entity) -> Option<Entity> {
                let found = self.pairs().into_iter().find(|pair| pair.0 == entity);
                found.map(|pair| pair.1)
            }
        }
    };
}

either_way_round!(ContactBegan);
either_way_round!(ContactEnded);
