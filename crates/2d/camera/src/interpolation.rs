//! Smooths movement between ticks, by interpolating from each entity's pose before the last tick.
//! Poses are remembered only when a game runs by frames, so a headless game pays nothing.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Vec2};
use quadrille_ecs::prelude::*;
use quadrille_space::{Pose, Position, Rotation, Scale};

/// Marks an entity that jumps in this tick, so that it is not drawn sliding to its new place. The
/// engine takes the mark off at the end of the tick.
#[component(name = "quadrille:teleported", transient)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Teleported;

/// An entity's place before the last tick, relative to its parent of that time.
#[component(name = "quadrille:previous", transient)]
#[derive(Default)]
pub struct Previous {
    position: Vec2,
    angle: f32,
    parent: Option<Entity>,
}

impl Previous {
    #[inline]
    fn of(
        position: Option<&Position>,
        rotation: Option<&Rotation>,
        parent: Option<Entity>,
    ) -> Self {
        Self {
            position: position.map_or(Vec2::ZERO, |position| position.0),
            angle: rotation.map_or(0.0, |rotation| rotation.0),
            parent,
        }
    }
}

/// The components that an interpolated pose comes from.
pub type Moving<'a> = (
    Option<&'a Position>,
    Option<&'a Rotation>,
    Option<&'a Scale>,
    Option<&'a Previous>,
);

/// The position and angle relative to the parent at `tick_fraction` of the way through the last tick. A
/// change of parent is a jump, and an angle turns the short way round.
#[inline(always)]
pub fn interpolate(
    (position, rotation, _, before): Moving,
    parent: Option<Entity>,
    tick_fraction: f32,
) -> (Vec2, f32) {
    let now = Previous::of(position, rotation, parent);
    let Some(before) = before.filter(|before| tick_fraction < 1.0 && before.parent == now.parent)
    else {
        return (now.position, now.angle);
    };
    let mut turn = now.angle - before.angle;
    if turn.abs() > PI {
        turn = (turn + PI).rem_euclid(TAU) - PI;
    }
    // Interpolating backward from the current value draws an entity at rest exactly where it is.
    let back = 1.0 - tick_fraction;
    (
        now.position - (now.position - before.position) * back,
        now.angle - turn * back,
    )
}

/// As [`interpolate`], with the scale.
#[inline(always)]
pub fn interpolated_pose(moving: Moving, parent: Option<Entity>, tick_fraction: f32) -> Pose {
    let (position, angle) = interpolate(moving, parent, tick_fraction);
    let right = if angle == 0.0 {
        Vec2::X
    } else {
        direction(angle)
    };
    let scale = moving.2.map_or(Vec2::ONE, |scale| scale.0);
    Pose::from(Affine2::from_cols(
        right * scale.x,
        right.perp() * scale.y,
        position,
    ))
}

/// An entity's interpolated position in the world, and its own interpolated angle, without its
/// ancestors' rotation.
pub(crate) fn interpolated_placement(
    world: &World,
    entity: Entity,
    tick_fraction: f32,
) -> (Vec2, f32) {
    let moving = |entity| {
        (
            world.get(entity),
            world.get(entity),
            world.get(entity),
            world.get(entity),
        )
    };
    let (position, angle) = interpolate(moving(entity), world.tree().parent(entity), tick_fraction);
    let above = world
        .tree()
        .ancestors(entity)
        .map(|up| interpolated_pose(moving(up), world.tree().parent(up), tick_fraction));
    (
        above.fold(position, |point, pose| pose.to_world(point)),
        angle,
    )
}

/// A fast approximation of [`Rotation::direction`], accurate to a millionth, with no
/// hard-to-predict branch.
#[inline(always)]
fn direction(angle: f32) -> Vec2 {
    if angle.abs() > 1e6 {
        return Rotation(angle).direction();
    }
    // Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let rounded = f64::from(angle) * std::f64::consts::FRAC_2_PI + ROUNDER;
    let x = (f64::from(angle) - (rounded - ROUNDER) * std::f64::consts::FRAC_PI_2) as f32;
    let xx = x * x;
    let sin = x + x * xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 - xx * (1.0 / 5040.0)));
    let cos = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0))));
    const QUARTERS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    QUARTERS[rounded.to_bits() as usize % 4].rotate(Vec2::new(cos, sin))
}

/// Stores each entity's current pose in `Previous`, for the frames after the next tick to
/// interpolate from.
pub fn remember_poses(world: &mut World) -> Result {
    type Newcomer = (Or<(With<Position>, With<Rotation>)>, Without<Previous>);
    let newcomers = Vec::from_iter(world.query_filtered::<Entity, Newcomer>());
    let mut column = world.column();
    newcomers
        .into_iter()
        .try_for_each(|entity| column.insert(entity, Previous::default()))?;
    world
        .query::<(
            &mut Previous,
            Option<&Position>,
            Option<&Rotation>,
            Option<&Parent>,
        )>()
        .for_each(|(previous, position, rotation, parent)| {
            *previous = Previous::of(position, rotation, parent.map(Parent::entity))
        });
    Ok(())
}

/// Removes each `Teleported` marker along with the remembered pose, so that the entity is drawn
/// where it is now.
pub fn forget_teleports(world: &mut World) {
    for entity in Vec::from_iter(world.query_filtered::<Entity, With<Teleported>>()) {
        world.remove::<Teleported>(entity);
        world.remove::<Previous>(entity);
    }
}
