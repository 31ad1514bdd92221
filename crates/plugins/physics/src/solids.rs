//! Gives steering the bounding shapes of bodies, so that they can give way to each other.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use rapier2d::parry::bounding_volume::BoundingVolume;

use crate::simulation::{Kind, State};

/// A system parameter that gives the [`Solid`] of an entity, where the last step left it.
#[derive(SystemParam)]
pub struct Solids<'w> {
    state: Option<Res<'w, State>>,
}

/// The room that a body takes: an upright box with a margin around it.
#[derive(Clone, Copy)]
pub struct Solid {
    /// The middle of the box, from the entity's position in the world.
    pub offset: Vec2,
    /// Half the sides of the box.
    pub half: Vec2,
    /// The margin.
    pub radius: f32,
    /// The layers that it is on, and those that it meets.
    pub layers: [u32; 2],
}

impl Solids<'_> {
    /// `None` unless the entity is a dynamic body or a character, with a collider that stops it.
    pub fn get(&self, entity: Entity) -> Option<Solid> {
        let simulation = &*self.state.as_deref()?.0;
        let link = simulation.body_links.get(entity)?;
        let body = (simulation.bodies.get(link.handle))
            .filter(|_| matches!(link.settings.kind, Kind::Dynamic | Kind::Character))?;
        let colliders = body.colliders().iter();
        let colliders = colliders.filter_map(|&it| simulation.colliders.get(it));
        let mut solids = colliders.filter(|it| !it.is_sensor());
        let first = solids.next()?;
        let (mut bounds, groups) = (first.compute_aabb(), first.collision_groups());
        let mut radius = (first.shape().as_ball().map(|it| it.radius))
            .or(first.shape().as_capsule().map(|it| it.radius))
            .unwrap_or(0.0);
        for other in solids {
            (bounds, radius) = (bounds.merged(&other.compute_aabb()), 0.0);
        }
        Some(Solid {
            offset: bounds.center() - body.translation(),
            half: bounds.half_extents() - radius,
            radius,
            layers: [groups.memberships.bits(), groups.filter.bits()],
        })
    }
}
