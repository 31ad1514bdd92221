//! Smooths movement between ticks by remembering where things were before the last one. Only a game
//! that runs by frames does this, so a headless one pays nothing.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use quadrille_ecs::prelude::*;

use crate::{Pose, Position, Rotation, Scale};

/// Marks an entity that jumps in this tick, so that it is not drawn sliding to its new place. The
/// engine takes the mark off at the end of the tick.
#[component(name = "quadrille:teleported", transient)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Teleported;

/// An entity's place before the last tick, relative to its parent of that time.
#[component(name = "quadrille:previous", transient)]
#[derive(Default)]
pub(crate) struct Previous {
    position: Vec2,
    angle: f32,
    parent: Option<Entity>,
}

impl Previous {
    #[inline]
    fn of(
        position: Option<&Position>,
        rotation: Option<&Rotation>,
        parent: Option<&Parent>,
    ) -> Self {
        Self {
            position: position.map_or(Vec2::ZERO, |position| position.0),
            angle: rotation.map_or(0.0, |rotation| rotation.0),
            parent: parent.map(Parent::entity),
        }
    }
}

pub(super) type Moving<'a> = (
    Option<&'a Position>,
    Option<&'a Rotation>,
    Option<&'a Scale>,
    Option<&'a Previous>,
);

/// The pose relative to the parent at `blend` of the way through the last tick. A change of parent
/// is a jump, and an angle turns the short way round.
#[inline]
pub(super) fn shown_pose(
    (position, rotation, scale, before): Moving,
    parent: Option<&Parent>,
    blend: f32,
) -> Pose {
    let now = Previous::of(position, rotation, parent);
    let Some(before) = before.filter(|before| blend < 1.0 && before.parent == now.parent) else {
        return Pose::new(now.position, now.angle, scale);
    };
    let mut turn = now.angle - before.angle;
    if turn.abs() > PI {
        turn = (turn + PI).rem_euclid(TAU) - PI;
    }
    // Counting back from now draws a thing at rest exactly where it is.
    let back = 1.0 - blend;
    Pose::new(
        now.position - (now.position - before.position) * back,
        now.angle - turn * back,
        scale,
    )
}

pub(crate) fn remember_poses(world: &mut World) -> Result {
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
            *previous = Previous::of(position, rotation, parent)
        });
    Ok(())
}

/// An entity with no remembered pose is drawn where it is.
pub(crate) fn forget_teleports(world: &mut World) {
    for entity in Vec::from_iter(world.query_filtered::<Entity, With<Teleported>>()) {
        world.remove::<Teleported>(entity);
        world.remove::<Previous>(entity);
    }
}
