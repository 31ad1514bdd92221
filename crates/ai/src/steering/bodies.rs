//! The shapes of the entities that physics moves. Without that feature there are none.

use glam::Vec2;
use quadrille_ecs::Entity;

use crate::grid::shape::Shape;

/// A system parameter.
#[cfg(feature = "physics")]
pub type Bodies<'w> = quadrille_physics::Solids<'w>;
#[cfg(not(feature = "physics"))]
pub type Bodies<'w> = quadrille_ecs::Query<'w, Entity>;

/// The shape of a body that is at `position` in the world, the layers that it is on, and those
/// that it meets.
#[cfg(feature = "physics")]
pub fn find(bodies: &Bodies, entity: Entity, position: Vec2) -> Option<(Shape, [u32; 2])> {
    let solid = bodies.get(entity)?;
    let shape = Shape::new(position + solid.offset, solid.half, solid.radius)?;
    Some((shape, solid.layers))
}

#[cfg(not(feature = "physics"))]
pub fn find(_: &Bodies, _: Entity, _: Vec2) -> Option<(Shape, [u32; 2])> {
    None
}
