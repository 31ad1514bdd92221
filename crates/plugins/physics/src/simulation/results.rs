//! Writes what a step did to dynamic bodies into their components.

use quadrille_ecs::Set;
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_space::{AngularVelocity, MaxSpeed, Position, Rotation, Velocity};
use rapier2d::prelude::RigidBody;

use super::bodies::Motion;
use super::changes::merge;
use super::{BodyLink, BodySet, Hierarchy, Kind, PhysicsState, TickContext, UserData};

type OutputComponents<'a> = (
    &'a mut Position,
    &'a mut Rotation,
    &'a mut Velocity,
    &'a mut AngularVelocity,
    Option<&'a MaxSpeed>,
);

impl PhysicsState {
    /// Writes those of `bodies` that have no parent. The others must wait until theirs have moved.
    pub(super) fn write_results(
        &mut self,
        world: &mut World,
        bodies: &BodySet,
        context: &mut TickContext,
    ) {
        let mut in_step = Vec::new();
        let mut components = world.query::<(OutputComponents, Option<&Children>)>();
        for (body, handle) in bodies.iter(&self.solver.bodies) {
            let Some(UserData { entity, .. }) = UserData::read(body.user_data) else {
                continue;
            };
            let is_due =
                |link: &BodyLink| link.settings.kind == Kind::Dynamic && link.needs_write(body);
            if !self.body_links.get(entity).is_some_and(is_due) {
                continue;
            }
            self.restless.insert(handle);
            let Some(link) = self.body_links.get_mut(entity) else {
                continue;
            };
            if link.motion.parent.is_some() {
                context.moved.push(entity);
            } else if let Some((components, children)) = components.get_mut(entity) {
                in_step.extend(link.write(body, components).then_some(entity.slot()));
                context.moved.extend(children.map(|_| entity));
            }
        }
        if in_step.is_empty() {
            return;
        }
        // The next tick need not compare what has just been copied.
        in_step.sort();
        self.look_for_changes(world);
        let mut in_step = in_step.into_iter().peekable();
        self.unsynced.bodies.retain(|slot| {
            while in_step.next_if(|it| it < slot).is_some() {}
            in_step.peek() != Some(slot)
        });
        merge(
            &mut self.unsynced.bodies,
            self.unsynced.colliders.iter().copied(),
        );
    }

    /// Writes the dynamic bodies that have parents, at or below these entities.
    pub(super) fn write_children(&mut self, world: &mut World, mut waiting: Vec<Entity>) {
        let (mut children, mut parents) = (Vec::new(), Set::new());
        let is_child =
            |it: &BodyLink| it.settings.kind == Kind::Dynamic && it.motion.parent.is_some();
        while let Some(entity) = waiting.pop() {
            children.extend(
                self.body_links
                    .get(entity)
                    .is_some_and(is_child)
                    .then_some(entity),
            );
            if world.has::<Children>(entity) && parents.insert(entity) {
                waiting.extend(world.tree().children(entity));
            }
        }
        children.sort();
        children.dedup();
        let mut unmoved = Hierarchy::default();
        children.sort_by_cached_key(|&child| unmoved.depth(world, child));
        // This is asked only about entities that have been written already.
        let mut moved = Hierarchy::default();
        for child in children {
            let parent = world.tree().parent(child).map(|it| moved.frame(world, it));
            let Some(link) = self.body_links.get_mut(child) else {
                continue;
            };
            let body = &self.solver.bodies[link.handle];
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

    /// Tells whether the components are now equal to the link.
    #[inline]
    fn write(
        &mut self,
        body: &RigidBody,
        (position, rotation, velocity, spin, limit): OutputComponents,
    ) -> bool {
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
            Some(limit) => now.velocity.clamp_length_max(math::max(limit.0, 0.0)),
            None => now.velocity,
        };
        (self.motion, self.is_resting) = (now, body.is_sleeping());
        velocity.0 == now.velocity
            && !(now.position.is_nan() || now.angle.is_nan() || now.spin.is_nan())
    }
}
