//! The components that give an entity a shape, and say what happens when it is touched.

use glam::Vec2;
use quadrille_ecs::prelude::*;

/// An entity's shape, stretched by its `Scale`. It belongs to the nearest [`Body`](crate::Body) or
/// [`Character`](crate::Character) at or above the entity. With none, it is kinematic if the entity
/// or an ancestor has a `Velocity`, and else fixed.
///
/// A circle, a box or a capsule lies in the middle of the entity's `Size`, or with none at its
/// `Position`. Points are relative to the `Position`.
#[component(name = "quadrille:collider")]
#[derive(PartialEq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Collider {
    /// The rectangle of the entity's `Size`.
    Fill,
    /// The largest capsule in that rectangle, which in a square is a circle.
    Round,
    /// A circle of this radius.
    Circle(f32),
    /// A rectangle of this width and height.
    Box(Vec2),
    /// A rectangle of this width and height whose shorter sides are half circles.
    Capsule(Vec2),
    /// A solid polygon, convex or not, whose points go round either way.
    Polygon(Vec<Vec2>),
    /// A line through these points, with no thickness.
    Chain(Vec<Vec2>),
    /// The blocking tiles of the entity's `TileMap`.
    Tiles,
}

/// Makes a collider report what overlaps it, and stop nothing.
#[component(name = "quadrille:sensor")]
#[derive(Clone, Copy, Default)]
pub struct Sensor;

/// Keeps only the top of a collider, which stops only what comes down on it.
#[component(name = "quadrille:one_way")]
#[derive(Clone, Copy, Default)]
pub struct OneWay;

/// How much a collider grips: 0 is ice, and 0.5 the default. Two colliders use their geometric mean.
#[component(name = "quadrille:friction")]
#[derive(Clone, Copy, PartialEq)]
pub struct Friction(pub f32);

/// The share of its speed that a body keeps in a bounce: 0 by default. Two colliders use the greater.
#[component(name = "quadrille:bounce")]
#[derive(Clone, Copy, PartialEq)]
pub struct Bounce(pub f32);

/// A collider's mass for each unit of its area: 1 by default.
#[component(name = "quadrille:density")]
#[derive(Clone, Copy, PartialEq)]
pub struct Density(pub f32);

/// Which colliders meet, as bits for 32 layers. Two meet if each is a member of a layer in the
/// other's mask. The default is a member of layer `1`, with every layer in its mask.
#[component(name = "quadrille:collision_layers")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CollisionLayers {
    /// The layers that it is on.
    #[schema(layers = "collision")]
    pub member: u32,
    /// The layers that it meets.
    #[schema(layers = "collision")]
    pub mask: u32,
}

impl CollisionLayers {
    /// On the layers of `member`, meeting those of `mask`.
    pub const fn new(member: u32, mask: u32) -> Self {
        Self { member, mask }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}
