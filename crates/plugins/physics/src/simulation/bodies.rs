//! Syncs rapier's rigid bodies with the components: creates, updates and removes them.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_space::{AngularVelocity, Position, Rotation, Velocity};
use rapier2d::math::Pose;
use rapier2d::prelude::{RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};
use serde::{Deserialize, Serialize};

use super::{Hierarchy, METRE, Physical, PhysicsState, Solver, TickContext, UserData};
use crate::body::{Body, Continuous, Damping, GravityScale, Upright};
use crate::character::Character;
use crate::geometry::Frame;
use crate::limits::{AMOUNT_RANGE, MOTION_RANGE, OFFSET_RANGE, check_range, check_range_xy};

/// A kinematic body that goes this much farther in a tick than its velocity says is teleported, so
/// that it flings nothing.
const TELEPORT_DISTANCE: f32 = 64.0;
/// A body may fall asleep below this speed, or below what gravity gives it in `SLEEP_GRAVITY_TIME` seconds.
/// So what drifts through space never stops.
const SLEEP_SPEED: f32 = 2.0;
const SLEEP_GRAVITY_TIME: f32 = 0.02;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Dynamic,
    Kinematic,
    Fixed,
    Character,
}

/// An entity's rapier body, and the values that its components had at the last sync.
#[derive(Clone, Serialize, Deserialize)]
pub struct BodyLink {
    pub handle: RigidBodyHandle,
    pub settings: Settings,
    pub motion: Motion,
    /// Whether it was asleep when its components were last written.
    pub is_resting: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub kind: Kind,
    pub gravity_scale: f32,
    gravity: Vec2,
    damping: Damping,
    upright: bool,
    continuous: bool,
}

/// The components' values, which are relative to the parent.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Vec2,
    pub spin: f32,
    pub parent: Option<Frame>,
}

/// A kinematic body's movement in this tick, which is spread over the tick's steps.
pub struct KinematicMove {
    handle: RigidBodyHandle,
    from: Pose,
    to: Pose,
}

impl KinematicMove {
    pub fn set_target(&self, solver: &mut Solver, fraction: f32) {
        let pose = match fraction < 1.0 {
            true => self.from.lerp(&self.to, fraction),
            false => self.to,
        };
        solver.edit_body(self.handle, move |body| {
            body.set_next_kinematic_position(pose)
        });
    }
}

type MotionComponents<'a> = (
    Option<&'a Position>,
    Option<&'a Rotation>,
    Option<&'a Velocity>,
    Option<&'a AngularVelocity>,
    Option<&'a Parent>,
);

type BodyComponents<'a> = (
    Option<&'a Body>,
    Option<&'a Character>,
    Option<&'a GravityScale>,
    Option<&'a Damping>,
    Option<&'a Upright>,
    Option<&'a Continuous>,
);

/// What moves a collider that has no body of its own, or `None` if an ancestor's carries it.
fn implicit_body_kind(world: &World, hierarchy: &mut Hierarchy, entity: Entity) -> Option<Kind> {
    match hierarchy.carrier(world, entity) {
        Some(_) => None,
        None if hierarchy.has_velocity(world, entity) => Some(Kind::Kinematic),
        None => Some(Kind::Fixed),
    }
}

impl PhysicsState {
    pub(super) fn read_bodies(
        &mut self,
        world: &World,
        slots: &[usize],
        context: &mut TickContext,
    ) {
        // Siblings mostly come one after another.
        let mut last_parent = (None, Frame::IDENTITY);
        let query = world.query_ref::<(MotionComponents, BodyComponents), Physical>();
        let mut describe = |entity: Entity, context: &mut TickContext| {
            let (placing, setting) = query.get(entity)?;
            let (position, rotation, velocity, spin, parent) = placing;
            let (body, character, gravity_scale, damping, upright, continuous) = setting;
            let kind = match (character, body, parent, velocity) {
                (Some(_), ..) => Kind::Character,
                (_, Some(Body::Dynamic), ..) => Kind::Dynamic,
                (_, Some(Body::Kinematic), ..) | (_, None, None, Some(_)) => Kind::Kinematic,
                (_, Some(Body::Fixed), ..) | (_, None, None, None) => Kind::Fixed,
                (_, None, Some(_), _) => implicit_body_kind(world, &mut context.hierarchy, entity)?,
            };
            let settings = Settings {
                kind,
                gravity_scale: gravity_scale.map_or(1.0, |it| it.0),
                gravity: context.gravity,
                damping: damping.copied().unwrap_or_default(),
                upright: upright.is_some(),
                continuous: continuous.is_some(),
            };
            let motion = Motion {
                position: position.map_or(Vec2::ZERO, |it| it.0),
                angle: rotation.map_or(0.0, |it| it.0),
                velocity: velocity.map_or(Vec2::ZERO, |it| it.0),
                spin: spin.map_or(0.0, |it| it.0),
                parent: parent.map(Parent::entity).map(|parent| {
                    if last_parent.0 != Some(parent) {
                        last_parent = (Some(parent), context.hierarchy.frame(world, parent));
                    }
                    last_parent.1
                }),
            };
            Some((entity, settings, motion))
        };
        let mut gone = Vec::new();
        for &slot in slots {
            let wanted = world.entity_in(slot).and_then(|it| describe(it, context));
            let known = self.body_links.in_slot(slot);
            if known.map(|(entity, link)| (*entity, link.settings, link.motion)) == wanted {
                continue;
            } else if known.map(|it| it.0) != wanted.map(|it| it.0) {
                gone.extend(self.body_links.remove(slot));
            }
            let Some((entity, settings, motion)) = wanted else {
                continue;
            };
            let outcome = match self.body_links.get_mut(entity) {
                Some(link) => (link.update(&mut self.solver, settings, motion, context))
                    .map(|()| self.restless.insert(link.handle)),
                None => BodyLink::new(&mut self.solver, entity, settings, motion).map(|link| {
                    context.needs_mass.push(link.handle);
                    self.body_links.insert(entity, link);
                }),
            };
            if let Err(error) = outcome {
                gone.extend(self.body_links.remove(slot));
                context.first_error.record(world, entity, error);
            }
        }
        for (_, link) in gone {
            self.retire_body(link.handle, context);
        }
    }

    /// Queues a body and its colliders for `remove_retired`.
    fn retire_body(&mut self, handle: RigidBodyHandle, context: &mut TickContext) {
        for &handle in self.solver.bodies[handle].colliders() {
            let Some(UserData { entity, .. }) = UserData::of(&self.colliders[handle]) else {
                continue;
            };
            context.retired.push((handle, entity));
            self.tiles.parts.remove(&entity);
            if let Some(link) = self.collider_links.get_mut(entity) {
                link.forget();
            }
        }
        context.retired_bodies.push(handle);
    }

    /// Removes the queued bodies and colliders. It must run after all insertions: rapier's broad
    /// phase keeps the pairs of a removed collider for good if a new one takes its index in the
    /// same step.
    pub(super) fn remove_retired(&mut self, context: &TickContext) {
        for &(handle, _) in &context.retired {
            self.solver.edit(move |sets| {
                let (islands, soft_bodies) = (&mut sets.islands, &mut sets.soft_bodies);
                (sets.colliders).remove(handle, islands, &mut sets.bodies, soft_bodies, true);
            });
        }
        for &handle in &context.retired_bodies {
            self.solver.edit(move |sets| {
                let (islands, colliders) = (&mut sets.islands, &mut sets.colliders);
                let (joints, multibodies) = (&mut sets.joints, &mut sets.multibodies);
                let soft = &mut sets.soft_bodies;
                (sets.bodies).remove(handle, islands, colliders, joints, multibodies, soft, true);
            });
        }
    }
}

impl BodyLink {
    fn new(
        solver: &mut Solver,
        entity: Entity,
        settings: Settings,
        motion: Motion,
    ) -> Result<Self> {
        settings.check()?;
        let mut body = RigidBodyBuilder::fixed()
            .pose(motion.checked_pose()?)
            .allow_fast_rotation(true)
            .user_data(UserData::new(entity).bits())
            .build();
        settings.apply(&mut body);
        motion.set_velocities(&mut body);
        Ok(Self {
            handle: solver.edit(move |sets| sets.bodies.insert(body.clone())),
            settings,
            motion,
            is_resting: false,
        })
    }

    fn update(
        &mut self,
        solver: &mut Solver,
        settings: Settings,
        now: Motion,
        context: &mut TickContext,
    ) -> Result {
        settings.check()?;
        let (pose, before) = (now.checked_pose()?, self.motion);
        let (body, mut jump) = (&solver.bodies[self.handle], None);
        if (now.position, now.angle, now.parent) != (before.position, before.angle, before.parent) {
            let (handle, from, to) = (self.handle, *body.position(), pose);
            let expected = from.translation + now.frame().vector(now.velocity) * context.delta;
            let is_near = expected.distance(to.translation) <= TELEPORT_DISTANCE;
            match settings.kind == Kind::Kinematic && context.delta > 0.0 && is_near {
                true => context
                    .kinematic_moves
                    .push(KinematicMove { handle, from, to }),
                false => {
                    jump = Some(pose);
                    context.placed.extend(body.colliders());
                }
            }
        }
        if [settings.kind, self.settings.kind].contains(&Kind::Fixed) {
            context.needs_seams.extend(body.colliders());
        }
        let has_new_settings = settings != self.settings;
        solver.edit_body(self.handle, move |body| {
            // Rapier disables a body whose motion overflows, and a write gives it a new start.
            body.set_enabled(true);
            if has_new_settings {
                settings.apply(body);
            }
            if let Some(pose) = jump {
                body.set_position(pose, true);
            }
            now.set_velocities(body);
        });
        (self.settings, self.motion, self.is_resting) = (settings, now, false);
        Ok(())
    }
}

impl Settings {
    fn check(&self) -> Result {
        check_range("its `gravity_scale`", self.gravity_scale, OFFSET_RANGE)?;
        check_range("its `damping`", self.damping.linear, AMOUNT_RANGE)?;
        check_range("its `damping`", self.damping.angular, AMOUNT_RANGE)
    }

    fn apply(&self, body: &mut RigidBody) {
        let body_type = match self.kind {
            Kind::Dynamic => RigidBodyType::Dynamic,
            Kind::Kinematic | Kind::Character => RigidBodyType::KinematicPositionBased,
            Kind::Fixed => RigidBodyType::Fixed,
        };
        body.set_body_type(body_type, true);
        body.set_gravity_scale(self.gravity_scale, true);
        body.set_linear_damping(self.damping.linear);
        body.set_angular_damping(self.damping.angular);
        body.lock_rotations(self.upright, true);
        body.enable_ccd(self.continuous);
        let weight = self.gravity.length() * self.gravity_scale.abs();
        let still = math::clamp(weight * SLEEP_GRAVITY_TIME, 0.001, SLEEP_SPEED);
        // Rapier allows twice its threshold.
        body.activation_mut().normalized_linear_threshold = still / 2.0 / METRE;
        body.wake_up(true);
    }
}

impl Motion {
    pub fn frame(&self) -> Frame {
        self.parent.unwrap_or(Frame::IDENTITY)
    }

    fn checked_pose(&self) -> Result<Pose> {
        check_range_xy("its `velocity`", self.velocity, MOTION_RANGE)?;
        check_range("its `angular_velocity`", self.spin, MOTION_RANGE)?;
        check_range_xy("its `position`", self.position, MOTION_RANGE)?;
        check_range("its `rotation`", self.angle, MOTION_RANGE)?;
        let mut place = Frame::new(self.position, self.angle, Vec2::ONE);
        if let Some(parent) = self.parent {
            check_range_xy("the `scale` of its parents", parent.scale, OFFSET_RANGE)?;
            check_range("the `rotation` of its parents", parent.angle, MOTION_RANGE)?;
            place = parent.then(place);
            check_range_xy("its `position` in the world", place.position, MOTION_RANGE)?;
        }
        Ok(place.rigid())
    }

    fn set_velocities(&self, body: &mut RigidBody) {
        let frame = self.frame();
        body.set_linvel(frame.vector(self.velocity), true);
        body.set_angvel(frame.handedness() * self.spin, true);
    }
}
