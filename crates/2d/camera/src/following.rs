//! The system that moves cameras after their targets and fades out camera shake.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_effects::FollowAll;
use quadrille_math as math;
use quadrille_runtime::Time;
use quadrille_space::{Anchor, Pose, Position, Size};

use crate::camera::Camera;
use crate::interpolation::Teleported;
use crate::screen::{Resolution, Scaling};

/// How closely a camera kept up with its target in the last tick, for pixel-perfect scaling. Only
/// drawing reads it. It is an annotation, so it is saved and rewound with the world but left out of
/// checksums.
#[component(name = "quadrille:annotation.pace")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pace {
    /// Where the camera would have looked after the last tick, had it kept up.
    goal: Vec2,
    /// On each axis, how far it last moved as a share of how far the goal did, from 0 to 1.
    share: Vec2,
}

/// A small bias. Without it, a constant gap between camera and target that ends in half a unit
/// would round up in some frames and down in others.
const ROUNDING_BIAS: f32 = 1.0 / 32.0;

impl Pace {
    fn after(self, goal: Vec2, camera_step: Vec2) -> Self {
        let goal_step = goal - self.goal;
        let share = |axis: usize| match (camera_step[axis], goal_step[axis]) {
            (0.0, 0.0) => self.share[axis],
            (_, 0.0) => 1.0,
            (camera, goal) if camera / goal > 0.0 => math::min(camera / goal, 1.0),
            _ => 0.0,
        };
        let share = Vec2::new(share(0), share(1));
        Self { goal, share }
    }

    /// What to add to the camera's position before it is rounded, when its target is at `target`.
    ///
    /// Rounded each on its own, the two would step to the next unit at different moments, and the
    /// target would shake on the screen. This puts the camera where it is at the moment when the
    /// target is right on the unit that it is drawn at, so that they step together.
    pub fn lead(self, target: Vec2) -> Vec2 {
        let lead = self.share * ((target + 0.5).floor() - target + ROUNDING_BIAS);
        if lead.is_finite() { lead } else { Vec2::ZERO }
    }
}

fn is_pixel_perfect(world: &World) -> bool {
    Resolution::of(world).is_some_and(|it| it.scaling == Scaling::PixelPerfect)
}

/// Where a camera would look if it kept up, or `None` if it has no living target.
pub(crate) fn goal(world: &World, entity: Entity, camera: &Camera) -> Option<Vec2> {
    let others = world
        .get::<FollowAll>(entity)
        .into_iter()
        .flat_map(|all| &all.targets);
    let targets = camera.follow.iter().chain(others);
    let mut middles = targets.filter_map(|&target| middle(world, target, camera.offset));
    let first = middles.next()?;
    let (low, high) = middles.fold((first, first), |(low, high), it| {
        (low.min(it), high.max(it))
    });
    Some(if low == high {
        first
    } else {
        low * 0.5 + high * 0.5
    })
}

/// The middle of an entity in the world, and `offset` from that.
pub(crate) fn middle(world: &World, target: Entity, offset: Vec2) -> Option<Vec2> {
    let pose = Pose::of(world, target)?;
    let size = world.get::<Size>(target).map_or(Vec2::ZERO, |size| size.0);
    let anchor = world
        .get::<Anchor>(target)
        .map_or(Vec2::ZERO, |anchor| anchor.0);
    let mut reach = glam::Affine2::from(pose).matrix2 * (size * (0.5 - anchor)) + offset;
    if is_pixel_perfect(world) {
        // Camera and target then cross from pixel to pixel together.
        reach = reach.floor();
    }
    Some(pose.position() + reach).filter(|goal| goal.is_finite())
}

/// The system that moves each camera towards its target.
pub fn move_cameras(world: &mut World) -> Result {
    let cameras = world.query_ref::<(Entity, &Camera), ()>();
    let cameras = Vec::from_iter(cameras.iter().map(|(entity, camera)| (entity, *camera)));
    let delta = world.resource::<Time>()?.delta();
    for (entity, before) in cameras {
        let mut camera = before;
        if let Some(goal) = goal(world, entity, &camera) {
            follow(world, entity, &camera, goal, delta)?;
            camera.snap = false;
        }
        if camera.shake != 0.0 {
            let left = math::max(camera.shake_seconds - delta, 0.0);
            camera.shake = if left > 0.0 {
                camera.shake * math::min(left / camera.shake_seconds, 1.0)
            } else {
                0.0
            };
            camera.shake_seconds = left;
        }
        if camera != before {
            world.insert(entity, camera)?;
        }
    }
    Ok(())
}

fn follow(world: &mut World, entity: Entity, camera: &Camera, goal: Vec2, delta: f32) -> Result {
    let now = Pose::of(world, entity).map_or(goal, |pose| pose.position());
    let slack = camera.dead_zone.abs() * 0.5;
    let wanted = now.max(goal - slack).min(goal + slack);
    let next = if camera.snap || !now.is_finite() {
        goal
    } else if camera.lag > 0.0 {
        now + (wanted - now) * (1.0 - math::exp(-delta / camera.lag))
    } else {
        wanted
    };
    let above = world
        .tree()
        .parent(entity)
        .and_then(|parent| Pose::of(world, parent));
    let position = Position(above.map_or(next, |above| above.to_local(next)));
    if position.0.is_finite() && world.get(entity) != Some(&position) {
        world.insert(entity, position)?;
    }
    if is_pixel_perfect(world) {
        let before = world.get::<Pace>(entity).copied();
        let share = Vec2::ZERO;
        let pace = before.map_or(Pace { goal, share }, |before| {
            before.after(goal, next - now)
        });
        if before != Some(pace) {
            world.insert(entity, pace)?;
        }
    }
    let has_jumped = camera
        .follow
        .is_some_and(|target| world.has::<Teleported>(target));
    if camera.snap || has_jumped && camera.lag <= 0.0 {
        world.insert(entity, Teleported)?;
    }
    Ok(())
}
