//! Looks up the shapes of physics bodies. Without the `physics` feature it finds none.

use glam::Vec2;
use quadrille_ecs::Entity;
use quadrille_space::grid::RoundedBox;

/// A system parameter.
#[cfg(feature = "physics")]
pub type Bodies<'w> = quadrille_physics::Solids<'w>;
#[cfg(not(feature = "physics"))]
pub type Bodies<'w> = quadrille_ecs::Query<'w, Entity>;

/// The shape of a body that is at `position` in the world, the layers that it is on, and those
/// that it meets.
#[cfg(feature = "physics")]
pub fn find(bodies: &Bodies, entity: Entity, position: Vec2) -> Option<(RoundedBox, [u32; 2])> {
    let solid = bodies.get(entity)?;
    let shape = RoundedBox::new(position + solid.offset, solid.half, solid.radius)?;
    Some((shape, solid.layers))
}

#[cfg(not(feature = "physics"))]
pub fn find(_: &Bodies, _: Entity, _: Vec2) -> Option<(RoundedBox, [u32; 2])> {
    None
}
