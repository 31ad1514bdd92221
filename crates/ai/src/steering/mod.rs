//! Steering: behaviours add up to a wish, and the `Velocity` turns toward it. Nothing else is
//! written, so it moves physics bodies as it does plain entities.

mod behaviours;
mod crowd;
mod navigation;
mod wishes;

use glam::Vec2;
use quadrille_app::{Poses, Time, Velocity};
use quadrille_ecs::__private::Workers;
use quadrille_ecs::prelude::*;

pub use behaviours::{Arrive, Flee, Navigate, Seek, Separation, Steering, Wander};
pub use navigation::Walker;

use crate::Paths;
use crate::grid::shape::{Placement, centre, half_size};
use navigation::{Fields, Journey};
use wishes::{Agents, Goals};

/// Buffers that are kept from tick to tick. Nothing in them is.
#[resource(name = "quadrille:steering_buffers", transient)]
#[derive(Default)]
pub(crate) struct Buffers {
    agents: Agents,
    crowd: crowd::Crowd,
}

#[derive(SystemParam)]
pub(crate) struct Behaviours<'w> {
    seekers: Query<'w, (Entity, &'static Seek)>,
    fleers: Query<'w, (Entity, &'static Flee)>,
    arrivers: Query<'w, (Entity, &'static Arrive, &'static Steering)>,
    wanderers: Query<'w, (Entity, &'static mut Wander)>,
    navigators: Query<'w, (Entity, &'static Navigate, &'static Steering)>,
    members: Query<'w, (Entity, &'static Separation)>,
}

#[derive(SystemParam)]
pub(crate) struct Places<'w> {
    steered: Query<'w, (Entity, Placement<'static>), With<Steering>>,
    children: Query<'w, (Entity, &'static Parent), With<Steering>>,
    placements: Query<'w, Placement<'static>>,
    poses: Poses<'w>,
}

type Mover<'a> = (
    Entity,
    &'a Steering,
    &'a mut Velocity,
    Option<&'a mut Walker>,
);

pub(crate) fn steer(
    mut movers: Query<Mover>,
    mut behaviours: Behaviours,
    mut places: Places,
    paths: Paths,
    mut buffers: ResMut<Buffers>,
    time: Res<Time>,
    workers: Workers,
) -> Result {
    let delta = time.delta();
    if delta == 0.0 || movers.is_empty() {
        return Ok(());
    }
    let (Buffers { agents, crowd }, poses) = (&mut *buffers, &places.poses);
    places.steered.for_each(|(entity, placement)| {
        agents.begin(entity, centre(placement, || poses.get(entity)));
    });

    let mut goals = Goals::new(&places.placements, poses);
    behaviours.seekers.for_each(|(entity, seek)| {
        let goal = goals.find(seek.target, seek.point);
        agents.of(entity).seek(goal, seek.range, seek.weight);
    });
    behaviours.fleers.for_each(|(entity, flee)| {
        let goal = goals.find(flee.target, flee.point);
        agents.of(entity).seek(goal, flee.range, -flee.weight);
    });
    for (entity, arrive, steering) in &behaviours.arrivers {
        let goal = goals.find(arrive.target, arrive.point);
        (agents.of(entity)).arrive(goal, arrive.distance, arrive.weight, steering, delta);
    }
    for (entity, wander) in &mut behaviours.wanderers {
        let luck = wishes::luck(workers.seed(), time.tick(), entity);
        agents.of(entity).wander(wander, luck, delta);
    }
    if !behaviours.navigators.is_empty() {
        let mut fields = Fields::new(paths.maps()?);
        for (entity, navigate, steering) in &behaviours.navigators {
            let journey = Journey {
                agent: agents.of(entity),
                goal: goals.find(navigate.target, navigate.point),
                navigate,
                steering,
                delta,
            };
            match (movers.get_mut(entity), places.placements.get(entity)) {
                (Some((_, _, velocity, Some(walker))), Some(placement)) => {
                    let half = half_size(placement, || poses.get(entity));
                    journey.walk(&mut fields, walker, half, &mut velocity.0);
                }
                _ => journey.roam(&mut fields),
            }
        }
    }
    if !behaviours.members.is_empty() {
        wishes::separate(&mut behaviours.members, agents, crowd, workers);
    }

    // A child's velocity is along its parent's axes.
    for (entity, parent) in &places.children {
        if let Some(pose) = poses.get(parent.entity()) {
            let wish = &mut agents.of(entity).wish;
            *wish = Vec2::from_angle(-pose.rotation()).rotate(*wish) * pose.scale().signum();
        }
    }
    movers.for_each(|(entity, steering, velocity, walker)| {
        let horizontal = steering.horizontal || walker.is_some();
        let steering = Steering {
            horizontal,
            ..*steering
        };
        velocity.0 = steering.apply(agents.of(entity).wish, velocity.0, delta);
    });
    Ok(())
}
