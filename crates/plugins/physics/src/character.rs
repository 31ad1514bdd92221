//! The component that makes an entity a character, and what it has run into.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_space::{Position, Velocity};

/// Moves an entity by its `Velocity` as far as its [`Collider`](crate::Collider) can go, up slopes
/// and steps and along walls. Gravity is added to the velocity, and what stops the character takes
/// that part of the velocity away. It takes the place of any [`Body`](crate::Body).
#[component(name = "quadrille:character", requires(Position, Velocity))]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    /// Which way is up: `[0, 1]` by default. With `[0, 0]` there is no ground, only walls.
    pub up: Vec2,
    /// The steepest slope that it stands on, in radians: 0.87 by default, which is 50 degrees.
    #[schema(angle)]
    pub max_slope: f32,
    /// The highest step that it walks up or down: 4 by default.
    pub step: f32,
    /// The most acceleration that it gives a dynamic body of its own mass: 2,000 by default.
    pub push: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ground: Option<Surface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) wall: Option<Surface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ceiling: Option<Surface>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) crushed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) dropping: bool,
}

/// Something that a [`Character`] stands on or has run into.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Surface {
    /// The entity of its collider.
    pub entity: Entity,
    /// Out of it, toward the character.
    pub normal: Vec2,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            up: Vec2::Y,
            max_slope: 0.87,
            step: 4.0,
            push: 2000.0,
            ground: None,
            wall: None,
            ceiling: None,
            crushed: false,
            dropping: false,
        }
    }
}

impl Character {
    /// A character that is seen from above: it has no ground, and slides along whatever it meets.
    pub fn top_down() -> Self {
        let up = Vec2::ZERO;
        Self {
            up,
            ..Self::default()
        }
    }

    /// Sets [`max_slope`](Self::max_slope).
    #[must_use]
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`step`](Self::step).
    #[must_use]
    pub fn with_step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// Sets [`push`](Self::push).
    #[must_use]
    pub fn with_push(self, push: f32) -> Self {
        Self { push, ..self }
    }

    /// Whether it stood on something when the last tick ended.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What it stood on when the last tick ended.
    pub fn ground(&self) -> Option<Surface> {
        self.ground
    }

    /// What stopped it from the side in the last tick, if it was moving that way.
    pub fn wall(&self) -> Option<Surface> {
        self.wall
    }

    /// What it jumped into in the last tick.
    pub fn ceiling(&self) -> Option<Surface> {
        self.ceiling
    }

    /// Whether it was in something solid in the last tick, with no way out nearby.
    pub fn is_crushed(&self) -> bool {
        self.crushed
    }

    /// Lets it fall through the one-way platform that it stands on. Anywhere else it does nothing.
    pub fn drop_through(&mut self) {
        self.dropping = true;
    }
}
