//! Syncs rapier's joints with the components: creates, updates and removes them.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use quadrille_ecs::prelude::*;
use rapier2d::math::Pose;
use rapier2d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, RigidBodyBuilder,
    RigidBodyHandle, RopeJoint, SpringJoint,
};
use serde::{Deserialize, Serialize};

use super::colliders::middle_of;
use super::{Hierarchy, Simulation, TickContext};
use crate::geometry::Frame;
use crate::joint::{Joint, JointKind};
use crate::limits::{AMOUNT_RANGE, MOTION_RANGE, OFFSET_RANGE, check_range, check_range_xy};

/// So high that a motor reaches its speed within a step, if its force allows.
const MOTOR_GAIN: f32 = 1e6;

#[derive(Clone, Serialize, Deserialize)]
pub struct JointLink {
    handle: ImpulseJointHandle,
    plan: Plan,
}

/// All that rapier's joint is made from, kept to detect changes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Plan {
    /// The far end first. `None` is the world.
    bodies: (Option<RigidBodyHandle>, RigidBodyHandle),
    data: GenericJoint,
}

/// An entity as one end of a joint.
struct End {
    body: Option<RigidBodyHandle>,
    /// Frames at the entity's middle.
    on_body: Frame,
    in_world: Frame,
}

impl Simulation {
    pub(super) fn read_joints(&mut self, world: &mut World, context: &mut TickContext) {
        let mut roster = std::mem::take(&mut self.joint_links);
        let mut links = roster.cursor();
        for entity in Vec::from_iter(world.query_filtered::<Entity, With<Joint>>()) {
            let plan = self
                .plan(world, &mut context.hierarchy, entity)
                .unwrap_or_else(|error| {
                    context.first_error.record(world, entity, error);
                    None
                });
            let Some(plan) = plan else { continue };
            match links.seek(entity) {
                Some(link)
                    if link.plan.bodies == plan.bodies && self.joints.contains(link.handle) =>
                {
                    if link.plan != plan {
                        if let Some(joint) = self.joints.get_mut(link.handle, true) {
                            joint.data = plan.data;
                        }
                        link.plan = plan;
                    }
                }
                _ => {
                    links.reject(entity);
                    let mut ground = || self.bodies.insert(RigidBodyBuilder::fixed());
                    let far = plan.bodies.0;
                    let far = far.unwrap_or_else(|| *self.ground.get_or_insert_with(&mut ground));
                    let handle = self.joints.insert(far, plan.bodies.1, plan.data, true);
                    links.add(entity, JointLink { handle, plan });
                }
            }
        }
        for (_, link) in links.finish() {
            if self.joints.contains(link.handle) {
                self.joints.remove(link.handle, true);
            }
        }
        self.joint_links = roster;
    }

    fn end(&self, world: &World, hierarchy: &mut Hierarchy, entity: Option<Entity>) -> End {
        let Some(entity) = entity else {
            return End {
                body: None,
                on_body: Frame::IDENTITY,
                in_world: Frame::IDENTITY,
            };
        };
        let middle = Frame::new(middle_of(world, entity), 0.0, Vec2::ONE);
        let carrier = hierarchy.carrier(world, entity).unwrap_or(entity);
        let body = self.body_links.get(carrier).map(|link| link.handle);
        let in_world = hierarchy.frame(world, entity).then(middle);
        End {
            body,
            on_body: body.map_or(in_world, |_| {
                hierarchy.frame_on(world, carrier, entity).then(middle)
            }),
            in_world,
        }
    }

    /// `None` if there is nothing to tie. It fills in the fields that the game has left open.
    fn plan(
        &self,
        world: &mut World,
        hierarchy: &mut Hierarchy,
        entity: Entity,
    ) -> Result<Option<Plan>> {
        let Some(joint) = world.get::<Joint>(entity).cloned() else {
            return Ok(None);
        };
        check(&joint)?;
        if joint.to.is_some_and(|to| !world.contains(to)) {
            return Ok(None);
        }
        let [near, far] = [Some(entity), joint.to].map(|it| self.end(world, hierarchy, it));
        let Some(body) = near.body.filter(|_| near.body != far.body) else {
            return Ok(None);
        };
        let is_apart = matches!(joint.kind, JointKind::Rope(_) | JointKind::Spring { .. });
        let to_at = joint
            .to_at
            .unwrap_or_else(|| match is_apart && joint.to.is_some() {
                true => Vec2::ZERO,
                false => far.in_world.local_point(near.in_world.point(joint.at)),
            });
        let angle = (joint.angle).unwrap_or(near.in_world.angle - far.in_world.angle);

        let (mut data, heading) = constraint(&joint);
        let far_pose = Pose::new(far.on_body.point(to_at), far.on_body.angle + heading);
        let near_angle = near.on_body.angle + heading - angle;
        let near_pose = Pose::new(near.on_body.point(joint.at), near_angle);
        for pose in [far_pose, near_pose] {
            check_range_xy("an end of its joint", pose.translation, MOTION_RANGE)?;
            check_range(
                "the rotation of an end of its joint",
                pose.rotation.sin(),
                MOTION_RANGE,
            )?;
        }
        data.set_local_frame1(far_pose).set_local_frame2(near_pose);
        data.set_contacts_enabled(joint.collide);
        if (joint.to_at.is_none() || joint.angle.is_none())
            && let Some(joint) = world.get_mut::<Joint>(entity)
        {
            (joint.to_at, joint.angle) = (Some(to_at), Some(angle));
        }
        let bodies = (far.body, body);
        Ok(Some(Plan { bodies, data }))
    }
}

/// The joint without its ends, and the direction of its free axis.
fn constraint(joint: &Joint) -> (GenericJoint, f32) {
    let (locked, free, heading) = match joint.kind {
        JointKind::Weld => return (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), 0.0),
        JointKind::Rope(length) => return (RopeJoint::new(length).data, 0.0),
        JointKind::Spring {
            length,
            frequency,
            damping,
        } => {
            let rate = TAU * frequency;
            let mut data = SpringJoint::new(length, rate * rate, 2.0 * damping * rate).data;
            data.set_motor_model(JointAxis::LinX, MotorModel::AccelerationBased);
            return (data, 0.0);
        }
        JointKind::Hinge => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX, 0.0),
        JointKind::Slider(along) => {
            let locked = JointAxesMask::LOCKED_PRISMATIC_AXES;
            (locked, JointAxis::LinX, along.to_angle())
        }
    };
    let mut data = GenericJoint::new(locked);
    if let Some(limits) = joint.limits {
        data.set_limits(free, limits);
    }
    if let Some(motor) = joint.motor {
        data.set_motor_velocity(free, motor.speed, MOTOR_GAIN);
        data.set_motor_max_force(free, motor.force.unwrap_or(f32::MAX));
    }
    (data, heading)
}

fn check(joint: &Joint) -> Result {
    let reach = match joint.kind {
        JointKind::Weld => None,
        JointKind::Hinge => Some(PI),
        JointKind::Slider(along) => {
            check_range_xy("the direction of its slider", along, OFFSET_RANGE)?;
            if along == Vec2::ZERO {
                return Err(Error::new("its slider has no direction"));
            }
            Some(*OFFSET_RANGE.end())
        }
        JointKind::Rope(length) => {
            check_range("the length of its rope", length, AMOUNT_RANGE)?;
            None
        }
        JointKind::Spring {
            length,
            frequency,
            damping,
        } => {
            check_range("the `length` of its spring", length, AMOUNT_RANGE)?;
            check_range("the `frequency` of its spring", frequency, AMOUNT_RANGE)?;
            check_range("the `damping` of its spring", damping, AMOUNT_RANGE)?;
            None
        }
    };
    match (reach, joint.limits) {
        (None, limits) if limits.is_some() || joint.motor.is_some() => {
            return Err(Error::new(
                "only a hinge or a slider takes `limits` or a `motor`",
            ));
        }
        (Some(reach), Some([least, most])) => {
            check_range("the lower limit of its joint", least, -reach..=reach)?;
            check_range("the upper limit of its joint", most, least..=reach)?;
        }
        _ => {}
    }
    if let Some(motor) = joint.motor {
        check_range("the `speed` of its motor", motor.speed, OFFSET_RANGE)?;
        let force = motor.force.unwrap_or_default();
        check_range("the `force` of its motor", force, 0.0..=f32::MAX)?;
    }
    Ok(())
}
