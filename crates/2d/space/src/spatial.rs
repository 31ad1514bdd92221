//! Where an entity is, and the rectangle that it occupies. The origin is the bottom-left corner of
//! the window, y points up, and a unit is a logical pixel. Position, rotation and scale are relative
//! to the parent.

use glam::Vec2;
use quadrille_ecs::component;
use quadrille_math as math;

/// Where an entity is, relative to its parent. With a [`Size`], this is its bottom-left corner
/// unless it has an [`Anchor`].
#[component(name = "quadrille:position")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Position(pub Vec2);

impl Position {
    /// The point `x` to the right of the origin and `y` above it.
    pub const fn new(x: f32, y: f32) -> Self {
        Self(Vec2::new(x, y))
    }
}

/// How far an entity is turned about its [`Position`], in radians counter-clockwise.
#[component(name = "quadrille:rotation")]
#[derive(Clone, Copy, Default, PartialEq)]
#[schema(angle)]
pub struct Rotation(pub f32);

impl Rotation {
    /// The unit vector that points this way: right at 0, up at a quarter turn. Unlike `f32::sin`,
    /// it has the same bits on every platform.
    pub fn direction(self) -> Vec2 {
        let (sin, cos) = math::sin_cos(self.0);
        Vec2::new(cos, sin)
    }
}

/// Stretches an entity and its children along the entity's own axes. A negative factor mirrors them.
#[component(name = "quadrille:scale")]
#[derive(Clone, Copy, PartialEq)]
#[schema(initial = Vec2::ONE)]
pub struct Scale(pub Vec2);

impl Scale {
    /// `x` times as wide and `y` times as high.
    pub const fn new(x: f32, y: f32) -> Self {
        Self(Vec2::new(x, y))
    }
}

/// No change in size.
impl Default for Scale {
    fn default() -> Self {
        Self(Vec2::ONE)
    }
}

/// The width and height of the rectangle that an entity occupies. A negative side extends the other way.
#[component(name = "quadrille:size")]
#[derive(Clone, Copy, Default, PartialEq)]
#[schema(initial = Vec2::splat(32.0))]
pub struct Size(pub Vec2);

impl Size {
    /// A rectangle of this width and height.
    pub const fn new(width: f32, height: f32) -> Self {
        Self(Vec2::new(width, height))
    }
}

/// The point of an entity's rectangle that lies at its [`Position`], in fractions of its [`Size`]:
/// `[0, 0]`, the default, is the bottom-left corner and `[1, 1]` the top-right.
#[component(name = "quadrille:anchor")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Anchor(pub Vec2);

impl Anchor {
    /// The middle of the rectangle.
    pub const CENTER: Self = Self::new(0.5, 0.5);

    /// The point at these fractions of the width and the height.
    pub const fn new(x: f32, y: f32) -> Self {
        Self(Vec2::new(x, y))
    }
}
