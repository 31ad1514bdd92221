//! The outline with which a collider casts shadows.

use glam::Vec2;
use quadrille_draw::ShadowOutline;
use quadrille_ecs::{Entity, World};
use quadrille_space::{Anchor, Size};

use crate::collider::{Collider, Sensor};
use crate::geometry::middle;

/// Sensors stop no light, and a map gives the outline of its own tiles.
pub(crate) fn add_outline(
    collider: &Collider,
    world: &World,
    entity: Entity,
    outline: &mut ShadowOutline,
) -> bool {
    let own_size = world.get::<Size>(entity).map(|size| size.0);
    let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0);
    let mut add = |size: Vec2, is_round: bool| {
        let radius = if is_round {
            size.min_element() * 0.5
        } else {
            0.0
        };
        outline.rounded(middle(own_size, anchor), size, Vec2::splat(radius));
    };
    match collider {
        _ if world.has::<Sensor>(entity) => return false,
        Collider::Tiles => return false,
        Collider::Fill => add(own_size.unwrap_or_default(), false),
        Collider::Round => add(own_size.unwrap_or_default(), true),
        Collider::Circle(radius) => add(Vec2::splat(radius * 2.0), true),
        Collider::Box(size) => add(*size, false),
        Collider::Capsule(size) => add(*size, true),
        Collider::Polygon(points) => outline.polygon(points),
        Collider::Chain(points) => outline.line(points),
    }
    true
}
