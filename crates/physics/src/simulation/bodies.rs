//! Makes rapier's bodies follow the components.

use glam::Vec2;
use quadrille_app::{AngularVelocity, Position, Rotation, Velocity};
use quadrille_ecs::prelude::*;
use rapier2d::math::Pose;
use rapier2d::prelude::{
    RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodySet, RigidBodyType,
};
use serde::{Deserialize, Serialize};

use super::{Hierarchy, Label, METRE, Pass, Physical, Simulation};
use crate::geometry::Frame;
use crate::limits::{AMOUNT, ANY, OFFSET, both_within, within};
use crate::{Body, Character, Continuous, Damping, GravityScale, Upright};

/// A kinematic body that goes this much farther in a tick than its velocity says has jumped, and
/// flings nothing.
const LONGEST_GLIDE: f32 = 64.0;
/// A body may fall asleep below this speed, or below what gravity gives it in `STILL_FOR` seconds.
/// So what drifts through space never stops.
const STILL_SPEED: f32 = 2.0;
const STILL_FOR: f32 = 0.02;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Dynamic,
    Kinematic,
    Fixed,
    Character,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BodyLink {
    pub handle: RigidBodyHandle,
    pub settings: Settings,
    pub motion: Motion,
    /// Whether the components have been told that it sleeps.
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

/// A kinematic body's way through this tick.
pub struct Glide {
    handle: RigidBodyHandle,
    from: Pose,
    to: Pose,
}

impl Glide {
    pub fn aim(&self, bodies: &mut RigidBodySet, share: f32) {
        let pose = match share < 1.0 {
            true => self.from.lerp(&self.to, share),
            false => self.to,
        };
        bodies[self.handle].set_next_kinematic_position(pose);
    }
}

type Placing<'a> = (
    Option<&'a Position>,
    Option<&'a Rotation>,
    Option<&'a Velocity>,
    Option<&'a AngularVelocity>,
    Option<&'a Parent>,
);

type Setting<'a> = (
    Option<&'a Body>,
    Option<&'a Character>,
    Option<&'a GravityScale>,
    Option<&'a Damping>,
    Option<&'a Upright>,
    Option<&'a Continuous>,
);

/// What moves a collider that has no body of its own, or `None` if an ancestor's carries it.
fn kind_of_loose(world: &World, hierarchy: &mut Hierarchy, entity: Entity) -> Option<Kind> {
    match hierarchy.carrier(world, entity) {
        Some(_) => None,
        None if hierarchy.has_velocity(world, entity) => Some(Kind::Kinematic),
        None => Some(Kind::Fixed),
    }
}

impl Simulation {
    pub(super) fn read_bodies(&mut self, world: &World, pass: &mut Pass) {
        let (mut links, bodies) = (self.body_links.walk(), &mut self.bodies);
        // Siblings mostly come one after another.
        let mut last_parent = (None, Frame::IDENTITY);
        let mut query = world.query_ref::<(Entity, Placing, Setting), Physical>();
        query.for_each(|(entity, placing, setting)| {
            let (position, rotation, velocity, spin, parent) = placing;
            let (body, character, gravity_scale, damping, upright, continuous) = setting;
            let kind = match (character, body, parent, velocity) {
                (Some(_), ..) => Kind::Character,
                (_, Some(Body::Dynamic), ..) => Kind::Dynamic,
                (_, Some(Body::Kinematic), ..) | (_, None, None, Some(_)) => Kind::Kinematic,
                (_, Some(Body::Fixed), ..) | (_, None, None, None) => Kind::Fixed,
                (_, None, Some(_), _) => match kind_of_loose(world, &mut pass.hierarchy, entity) {
                    Some(kind) => kind,
                    None => return,
                },
            };
            let settings = Settings {
                kind,
                gravity_scale: gravity_scale.map_or(1.0, |it| it.0),
                gravity: pass.gravity,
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
                        last_parent = (Some(parent), pass.hierarchy.frame(world, parent));
                    }
                    last_parent.1
                }),
            };
            let outcome = match links.seek(entity) {
                Some(link) if link.settings == settings && link.motion == motion => return,
                Some(link) => link.update(bodies, settings, motion, pass),
                None => BodyLink::new(bodies, entity, settings, motion).map(|link| {
                    pass.to_weigh.push(link.handle);
                    links.add(entity, link);
                }),
            };
            if let Err(fault) = outcome {
                links.reject(entity);
                pass.refusal.note(world, entity, fault);
            }
        });
        for (_, link) in links.finish() {
            self.retire_body(link.handle, pass);
        }
    }

    fn retire_body(&mut self, handle: RigidBodyHandle, pass: &mut Pass) {
        for &handle in self.bodies[handle].colliders() {
            let Some(Label { entity, .. }) = Label::of(&self.colliders[handle]) else {
                continue;
            };
            pass.retired.push((handle, entity));
            self.tiles.parts.remove(&entity);
            if let Some(link) = self.collider_links.get_mut(entity) {
                link.forget();
            }
        }
        pass.retired_bodies.push(handle);
    }

    /// This comes after all insertions. Rapier's broad phase keeps the pairs of a removed collider
    /// for good if a new one takes its index in the same step.
    pub(super) fn remove_retired(&mut self, pass: &Pass) {
        let (islands, soft_bodies) = (&mut self.islands, &mut self.soft_bodies);
        for &(handle, _) in &pass.retired {
            self.colliders
                .remove(handle, islands, &mut self.bodies, soft_bodies, true);
        }
        for &handle in &pass.retired_bodies {
            let (colliders, joints) = (&mut self.colliders, &mut self.joints);
            self.bodies.remove(
                handle,
                islands,
                colliders,
                joints,
                &mut self.multibodies,
                soft_bodies,
                true,
            );
        }
    }
}

impl BodyLink {
    fn new(
        bodies: &mut RigidBodySet,
        entity: Entity,
        settings: Settings,
        motion: Motion,
    ) -> Result<Self> {
        settings.check()?;
        let mut body = RigidBodyBuilder::fixed()
            .pose(motion.checked_pose()?)
            .allow_fast_rotation(true)
            .user_data(Label::new(entity).bits())
            .build();
        settings.apply(&mut body);
        motion.set_velocities(&mut body);
        Ok(Self {
            handle: bodies.insert(body),
            settings,
            motion,
            is_resting: false,
        })
    }

    fn update(
        &mut self,
        bodies: &mut RigidBodySet,
        settings: Settings,
        now: Motion,
        pass: &mut Pass,
    ) -> Result {
        settings.check()?;
        let (pose, before) = (now.checked_pose()?, self.motion);
        let body = &mut bodies[self.handle];
        // Rapier disables a body whose motion overflows, and a write by the game gives it a new start.
        body.set_enabled(true);
        if settings != self.settings {
            settings.apply(body);
        }
        if (now.position, now.angle, now.parent) != (before.position, before.angle, before.parent) {
            let (handle, from, to) = (self.handle, *body.position(), pose);
            let expected = from.translation + now.frame().vector(now.velocity) * pass.delta;
            let is_near = expected.distance(to.translation) <= LONGEST_GLIDE;
            match settings.kind == Kind::Kinematic && pass.delta > 0.0 && is_near {
                true => pass.glides.push(Glide { handle, from, to }),
                false => {
                    body.set_position(pose, true);
                    pass.placed.extend(body.colliders());
                }
            }
        }
        if body.is_fixed() || self.settings.kind == Kind::Fixed {
            pass.to_join.extend(body.colliders());
        }
        now.set_velocities(body);
        (self.settings, self.motion, self.is_resting) = (settings, now, false);
        Ok(())
    }
}

impl Settings {
    fn check(&self) -> Result {
        within("its `gravity_scale`", self.gravity_scale, OFFSET)?;
        within("its `damping`", self.damping.linear, AMOUNT)?;
        within("its `damping`", self.damping.angular, AMOUNT)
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
        let still = (weight * STILL_FOR).clamp(0.001, STILL_SPEED);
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
        both_within("its `velocity`", self.velocity, ANY)?;
        within("its `angular_velocity`", self.spin, ANY)?;
        both_within("its `position`", self.position, ANY)?;
        within("its `rotation`", self.angle, ANY)?;
        let mut place = Frame::new(self.position, self.angle, Vec2::ONE);
        if let Some(parent) = self.parent {
            both_within("the `scale` of its parents", parent.scale, OFFSET)?;
            within("the `rotation` of its parents", parent.angle, ANY)?;
            place = parent.then(place);
            both_within("its `position` in the world", place.position, ANY)?;
        }
        Ok(place.rigid())
    }

    fn set_velocities(&self, body: &mut RigidBody) {
        let frame = self.frame();
        body.set_linvel(frame.vector(self.velocity), true);
        body.set_angvel(frame.handedness() * self.spin, true);
    }
}
