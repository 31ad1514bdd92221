//! The shape that an entity has in the grid and in steering, and distances between such shapes.

use glam::{DVec2, Mat2, Vec2};
use quadrille_ecs::prelude::*;

use crate::pose::Pose;
use crate::spatial::{Anchor, Position, Rotation, Scale, Size};

/// Makes the entity a circle to a [`Grid`](crate::Grid), about the middle of its `Size` if it has
/// one. `Scale` does not change it. Less than 0 counts as 0.
#[component(name = "quadrille:radius")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Radius(pub f32);

/// The components that say where an entity is.
pub type Placement<'a> = (
    &'a Position,
    Option<&'a Size>,
    Option<&'a Anchor>,
    Option<&'a Rotation>,
    Option<&'a Scale>,
    Option<&'a Parent>,
);

/// The middle of an entity's rectangle in the world, or without one its position.
#[inline(always)]
pub fn centre(
    (position, size, anchor, rotation, scale, parent): Placement,
    pose: impl FnOnce() -> Option<Pose>,
) -> Vec2 {
    if size.is_none() && parent.is_none() {
        return position.0;
    }
    let anchor = anchor.map_or(Vec2::ZERO, |anchor| anchor.0);
    let offset = size.map_or(Vec2::ZERO, |size| (0.5 - anchor) * size.0);
    let is_turned = rotation.is_some() || scale.is_some();
    if parent.is_some() || is_turned && offset != Vec2::ZERO {
        return pose().map_or(Vec2::NAN, |pose| pose.to_world(offset));
    }
    position.0 + offset
}

/// Half the sides of the upright box around an entity's rectangle in the world.
pub fn half_size(
    (_, size, _, rotation, scale, parent): Placement,
    pose: impl FnOnce() -> Option<Pose>,
) -> Vec2 {
    let Some(half) = size.map(|size| size.0 * 0.5) else {
        return Vec2::ZERO;
    };
    if rotation.is_none() && scale.is_none() && parent.is_none() {
        return half.abs();
    }
    pose().map_or(Vec2::NAN, |pose| {
        let side = |side| (pose.to_world(side) - pose.position()).abs();
        side(half.with_y(0.0)) + side(half.with_x(0.0))
    })
}

/// The linear part of a pose: its rotation and scale. It is measured with long vectors, because far
/// from the origin a unit vector would be lost to rounding.
pub fn axes(pose: Pose) -> Mat2 {
    const FAR: f32 = (1 << 24) as f32;
    let axis = |axis: Vec2| (pose.to_world(axis * FAR) - pose.position()) / FAR;
    Mat2::from_cols(axis(Vec2::X), axis(Vec2::Y))
}

/// A box with a margin around it: a point, a circle or an upright rectangle.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoundedBox {
    /// Its middle.
    pub centre: Vec2,
    half: Vec2,
    radius: f32,
}

impl RoundedBox {
    /// One with no size.
    pub fn point(centre: Vec2) -> Self {
        Self {
            centre,
            ..Self::default()
        }
    }

    /// `None` if it is not finite.
    pub fn new(centre: Vec2, half: Vec2, radius: f32) -> Option<Self> {
        (centre.is_finite() && half.is_finite() && radius.is_finite()).then_some(Self {
            centre,
            half,
            radius,
        })
    }

    /// `None` if it is not finite.
    pub fn of(
        placement: Placement,
        radius: Option<&Radius>,
        pose: impl Fn() -> Option<Pose>,
    ) -> Option<Self> {
        let centre = centre(placement, &pose);
        match radius {
            Some(radius) => Self::new(centre, Vec2::ZERO, radius.0.max(0.0)),
            None => Self::new(centre, half_size(placement, pose), 0.0),
        }
    }

    /// The same, with a wider margin.
    pub fn grown(self, by: f32) -> Self {
        let radius = self.radius + by;
        Self { radius, ..self }
    }

    /// The same, in another place.
    pub fn moved(self, by: Vec2) -> Self {
        let centre = self.centre + by;
        Self { centre, ..self }
    }

    /// Half the sides of the upright box around it.
    pub fn half_size(&self) -> Vec2 {
        self.half + self.radius
    }

    /// The direction in which its distance from `other` grows fastest.
    pub fn away_from(&self, other: &Self) -> Vec2 {
        let offset = self.centre - other.centre;
        let sides = offset.abs() - (self.half + other.half);
        let axis = if sides.x > sides.y { Vec2::X } else { Vec2::Y };
        let outside = Vec2::select(sides.cmpgt(Vec2::ZERO), sides, Vec2::ZERO);
        outside.normalize_or(axis) * offset.signum()
    }

    /// How far it reaches from its centre along either axis.
    pub fn reach(&self) -> f32 {
        self.half.max_element() + self.radius
    }

    /// The distance between the two, which is negative if they overlap. It is in `f64`, where no
    /// square of an `f32` overflows.
    #[inline]
    pub fn gap(&self, other: &Self) -> f64 {
        let apart = (self.centre.as_dvec2() - other.centre.as_dvec2()).abs();
        let sides = apart - (self.half.as_dvec2() + other.half.as_dvec2());
        let between_boxes = sides.max(DVec2::ZERO).length() + sides.max_element().min(0.0);
        between_boxes - (f64::from(self.radius) + f64::from(other.radius))
    }
}
