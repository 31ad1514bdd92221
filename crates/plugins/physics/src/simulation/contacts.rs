//! Turns rapier's collision events into the game's.

use std::sync::Mutex;

use glam::Vec2;
use quadrille_ecs::{Entity, World};
use quadrille_math as math;
use rapier2d::parry::query;
use rapier2d::prelude::{
    Collider, ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet,
    SoftBodySet, SoftBodyTearEvent,
};

use super::UserData;
use crate::contact::{ContactBegan, ContactEnded};

pub struct ContactCollector {
    retired: Vec<((u32, u32), Entity)>,
    /// Rapier's handlers must be `Sync`, though it calls them from one thread.
    events: Mutex<Events>,
}

/// The events of one tick.
#[derive(Default)]
pub struct Events {
    pub began: Vec<ContactBegan>,
    pub ended: Vec<ContactEnded>,
}

impl Events {
    pub fn send(self, world: &mut World) {
        self.began.into_iter().for_each(|event| world.send(event));
        self.ended.into_iter().for_each(|event| world.send(event));
    }
}

impl ContactCollector {
    /// `retired` has the entities of the colliders that have been removed since the last step.
    pub fn new(retired: Vec<(ColliderHandle, Entity)>) -> Self {
        let retired = retired.into_iter();
        let mut retired = Vec::from_iter(retired.map(|(it, entity)| (it.into_raw_parts(), entity)));
        retired.sort_unstable();
        Self {
            retired,
            events: Mutex::default(),
        }
    }

    pub fn finish(self) -> Events {
        self.events.into_inner().unwrap_or_default()
    }

    fn entity(&self, colliders: &ColliderSet, handle: ColliderHandle) -> Option<Entity> {
        if let Some(collider) = colliders.get(handle) {
            return UserData::of(collider).map(|user_data| user_data.entity);
        }
        let found = (self.retired).binary_search_by_key(&handle.into_raw_parts(), |it| it.0);
        found.ok().map(|index| self.retired[index].1)
    }
}

impl EventHandler for ContactCollector {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let handles = match pair {
            Some(pair) => [pair.collider1, pair.collider2],
            None => [event.collider1(), event.collider2()],
        };
        let ([Some(a), Some(b)], Ok(mut events)) = (
            handles.map(|handle| self.entity(colliders, handle)),
            self.events.lock(),
        ) else {
            return;
        };
        let is_sensor = event.sensor();
        if event.stopped() {
            return events.ended.push(ContactEnded { a, b, is_sensor });
        }
        let [first, second] = handles.map(|handle| &colliders[handle]);
        let (point, normal) = (pair.and_then(|pair| touch(first, pair)))
            .unwrap_or_else(|| (overlap(first, second), Vec2::ZERO));
        let velocity = |collider: &Collider| {
            let body = collider.parent().map(|body| &bodies[body]);
            body.map_or(Vec2::ZERO, |body| body.velocity_at_point(point))
        };
        events.began.push(ContactBegan {
            a,
            b,
            point,
            normal,
            speed: math::max((velocity(first) - velocity(second)).dot(normal), 0.0),
            is_sensor,
        });
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

/// The deepest point of a contact, and its normal.
fn touch(first: &Collider, pair: &ContactPair) -> Option<(Vec2, Vec2)> {
    let held = (pair.manifolds().iter()).filter(|it| !it.data.solver_contacts.is_empty());
    let (manifold, deepest) = held
        .filter_map(|manifold| Some((manifold, manifold.find_deepest_contact()?)))
        .min_by(|a, b| a.1.dist.total_cmp(&b.1.dist))?;
    let part = manifold.subshape_pos1().copied().unwrap_or_default();
    let point = (*first.position() * part).transform_point(deepest.local_p1);
    Some((point, manifold.data.normal))
}

/// A point in both, or the middle of the smaller if a fast body has crossed already.
fn overlap(first: &Collider, second: &Collider) -> Vec2 {
    let (a, b) = (first, second);
    match query::contact(a.position(), a.shape(), b.position(), b.shape(), 0.0) {
        Ok(Some(contact)) if contact.point1.is_finite() => contact.point1.midpoint(contact.point2),
        _ => {
            let [a, b] = [a, b].map(Collider::compute_aabb);
            let is_smaller = a.extents().max_element() < b.extents().max_element();
            if is_smaller { a.center() } else { b.center() }
        }
    }
}
