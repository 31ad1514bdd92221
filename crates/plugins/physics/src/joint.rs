//! The component that ties two bodies together.

use glam::Vec2;
use quadrille_ecs::prelude::*;

/// Ties the body at or above this entity to another, or to the world. A body that needs more than
/// one has the others on its children. The joint holds while both ends live.
#[component(name = "quadrille:joint", storage = packed)]
#[derive(PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Joint {
    /// How the two may move.
    pub kind: JointKind,
    /// The other end, or `None` for the world.
    pub to: Option<Entity>,
    /// Where it holds, from the middle of this entity.
    #[serde(default)]
    pub at: Vec2,
    /// Where it holds the other end, from that one's middle. `None` is filled in when the joint is
    /// made: with that middle for a rope or a spring to an entity, and else with where `at` is.
    pub to_at: Option<Vec2>,
    /// This entity's rotation less the other end's, with the joint at rest. `None` is filled in
    /// when the joint is made.
    #[schema(angle)]
    pub angle: Option<f32>,
    /// The least and the most that a hinge turns from rest, or that a slider slides.
    #[schema(items = ["least", "most"])]
    pub limits: Option<[f32; 2]>,
    /// Drives a hinge or a slider.
    pub motor: Option<Motor>,
    /// Whether the two ends collide with each other.
    #[serde(default)]
    pub collide: bool,
}

/// How the ends of a [`Joint`] may move.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Weld,
    /// They turn about the point.
    Hinge,
    /// They slide in this direction, which turns with the other end.
    Slider(Vec2),
    /// They stay within this distance.
    Rope(f32),
    /// They are drawn to a distance. [`JointKind::spring`] makes one.
    #[non_exhaustive]
    Spring {
        /// The distance at rest.
        length: f32,
        /// Swings a second, whatever the masses.
        frequency: f32,
        /// From 0, which swings on, to 1, which comes to rest without a swing.
        #[serde(default)]
        damping: f32,
    },
}

impl JointKind {
    /// A [`Spring`](Self::Spring) with these fields.
    pub const fn spring(length: f32, frequency: f32, damping: f32) -> Self {
        Self::Spring {
            length,
            frequency,
            damping,
        }
    }
}

/// Drives a hinge or a slider.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Motor {
    /// In radians or in units a second.
    pub speed: f32,
    /// The most torque or force that it uses, or `None` for any.
    pub force: Option<f32>,
}

impl Motor {
    /// A motor of this speed, with no limit to its force.
    pub const fn new(speed: f32) -> Self {
        Self { speed, force: None }
    }

    /// Sets [`force`](Self::force).
    #[must_use]
    pub const fn with_force(self, force: f32) -> Self {
        let force = Some(force);
        Self { force, ..self }
    }
}

impl Joint {
    /// A joint of this kind from the middle of this entity to another, or with `None` to the world.
    pub fn new(kind: JointKind, to: impl Into<Option<Entity>>) -> Self {
        Self {
            kind,
            to: to.into(),
            at: Vec2::ZERO,
            to_at: None,
            angle: None,
            limits: None,
            motor: None,
            collide: false,
        }
    }

    /// Sets [`at`](Self::at).
    #[must_use]
    pub fn with_at(self, at: Vec2) -> Self {
        Self { at, ..self }
    }

    /// Sets [`to_at`](Self::to_at).
    #[must_use]
    pub fn with_to_at(self, to_at: Vec2) -> Self {
        let to_at = Some(to_at);
        Self { to_at, ..self }
    }

    /// Sets [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, least: f32, most: f32) -> Self {
        let limits = Some([least, most]);
        Self { limits, ..self }
    }

    /// Sets [`motor`](Self::motor).
    #[must_use]
    pub fn with_motor(self, motor: Motor) -> Self {
        let motor = Some(motor);
        Self { motor, ..self }
    }
}
