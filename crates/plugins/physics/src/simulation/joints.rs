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

use super::changes::merge;
use super::colliders::middle_of;
use super::{Hierarchy, PhysicsState, TickContext};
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

impl PhysicsState {
    /// `changed` has the slots whose components may have changed.
    pub(super) fn read_joints(
        &mut self,
        world: &mut World,
        changed: &[usize],
        context: &mut TickContext,
    ) {
        let is_same = |entity: Entity| changed.binary_search(&entity.slot()).is_err();
        // Changes are not followed for an end that has no body, such as a mouse pointer.
        let is_same_end = |end| {
            is_same(end)
                && (self.body_links.get(end).is_some() || self.collider_links.get(end).is_some())
        };
        let mut slots = Vec::new();
        world
            .query::<(Entity, &Joint)>()
            .for_each(|(entity, joint)| {
                let is_linked = self.joint_links.get(entity).is_some();
                if !(is_linked && is_same(entity) && joint.to.is_none_or(is_same_end)) {
                    slots.push(entity.slot());
                }
            });
        let linked = self.joint_links.iter().map(|it| it.0);
        merge(
            &mut slots,
            linked.filter(|&it| !is_same(it)).map(Entity::slot),
        );

        let mut gone = Vec::new();
        for slot in slots {
            let planned = world.entity_in(slot).and_then(|entity| {
                let plan = self.plan(world, &mut context.hierarchy, entity);
                let plan = plan.map_err(|error| context.first_error.record(world, entity, error));
                Some((entity, plan.ok()??))
            });
            let Some((entity, plan)) = planned else {
                gone.extend(self.joint_links.remove(slot));
                continue;
            };
            let link = self.joint_links.get(entity);
            let link =
                link.filter(|it| it.plan.bodies == plan.bodies && self.joints.contains(it.handle));
            let ((far, near), data) = (plan.bodies, plan.data);
            let handle = match link {
                Some(link) if link.plan == plan => continue,
                Some(&JointLink { handle, .. }) => {
                    self.solver.edit(move |sets| {
                        sets.joints.get_mut(handle, true).map(|it| it.data = data)
                    });
                    handle
                }
                None => {
                    gone.extend(self.joint_links.remove(slot));
                    let ground = || {
                        self.solver
                            .edit(|sets| sets.bodies.insert(RigidBodyBuilder::fixed()))
                    };
                    let far = far.unwrap_or_else(|| *self.ground.get_or_insert_with(ground));
                    self.solver
                        .edit(move |sets| sets.joints.insert(far, near, data, true))
                }
            };
            self.joint_links.insert(entity, JointLink { handle, plan });
            // A joint decides whether its ends meet, and so whether one is buried in the other.
            self.restless.insert(near);
        }
        for (_, JointLink { handle, plan }) in gone {
            if self.joints.contains(handle) {
                self.solver
                    .edit(move |sets| sets.joints.remove(handle, true));
                self.restless
                    .extend(self.solver.bodies.get(plan.bodies.1).map(|_| plan.bodies.1));
            }
        }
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
