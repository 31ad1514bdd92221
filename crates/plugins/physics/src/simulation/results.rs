//! Writes what a step did to dynamic bodies into their components.

use quadrille_ecs::prelude::*;
use quadrille_space::{AngularVelocity, MaxSpeed, Position, Rotation, Velocity};
use rapier2d::prelude::RigidBody;

use super::bodies::Motion;
use super::{BodyLink, Hierarchy, Kind, Simulation};

type OutputComponents<'a> = (
    &'a mut Position,
    &'a mut Rotation,
    &'a mut Velocity,
    &'a mut AngularVelocity,
    Option<&'a MaxSpeed>,
);

impl Simulation {
    /// Returns the bodies that have parents, which must wait until those have moved.
    pub(super) fn write_results(&mut self, world: &mut World) -> Vec<Entity> {
        let mut children = Vec::new();
        let mut components = world.query::<OutputComponents>();
        for (entity, link) in self.body_links.iter_mut() {
            if link.settings.kind != Kind::Dynamic {
                continue;
            }
            if link.motion.parent.is_some() {
                children.push(entity);
            } else if link.needs_write(&self.bodies[link.handle])
                && let Some(components) = components.get_mut(entity)
            {
                link.write(&self.bodies[link.handle], components);
            }
        }
        children
    }

    pub(super) fn write_children(&mut self, world: &mut World, mut children: Vec<Entity>) {
        let mut unmoved = Hierarchy::default();
        children.sort_by_cached_key(|&child| unmoved.depth(world, child));
        // This is asked only about entities that have been written already.
        let mut moved = Hierarchy::default();
        for child in children {
            let parent = world.tree().parent(child).map(|it| moved.frame(world, it));
            let Some(link) = self.body_links.get_mut(child) else {
                continue;
            };
            let body = &self.bodies[link.handle];
            if link.needs_write(body) || link.motion.parent != parent {
                link.motion.parent = parent;
                if let Some(components) = world.query::<OutputComponents>().get_mut(child) {
                    link.write(body, components);
                }
            }
        }
    }
}

impl BodyLink {
    /// A sleeping body's components are left alone, so that snapshots go on sharing their pages.
    fn needs_write(&self, body: &RigidBody) -> bool {
        !(self.is_resting && body.is_sleeping())
    }

    #[inline]
    fn write(
        &mut self,
        body: &RigidBody,
        (position, rotation, velocity, spin, limit): OutputComponents,
    ) {
        let mut now = Motion {
            position: body.translation(),
            angle: body.rotation().angle(),
            velocity: body.linvel(),
            spin: body.angvel(),
            parent: self.motion.parent,
        };
        if let Some(parent) = now.parent {
            now.position = parent.local_point(now.position);
            now.angle = (now.angle - parent.angle) * parent.handedness();
            now.velocity = parent.local_vector(now.velocity);
            now.spin *= parent.handedness();
        }
        (position.0, rotation.0, spin.0) = (now.position, now.angle, now.spin);
        // The link keeps the unclamped velocity, so the next tick takes the clamped one for a write
        // by the game and passes it to rapier.
        velocity.0 = match limit {
            Some(limit) => now.velocity.clamp_length_max(limit.0.max(0.0)),
            None => now.velocity,
        };
        (self.motion, self.is_resting) = (now, body.is_sleeping());
    }
}
