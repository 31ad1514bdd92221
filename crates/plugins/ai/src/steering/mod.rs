//! The steering system. An entity's behaviours add up to a *wish*, its desired velocity as a
//! fraction of its speed, and its `Velocity` turns toward that. No position is written, so it moves
//! physics bodies as it does plain entities.

mod behaviours;
mod bodies;
mod crowd;
mod free_navigator;
mod navigation;
mod pushes;
mod right_of_way;
mod wishes;

use fearless_simd::{Level, dispatch};
use glam::{Mat2, Vec2};
use quadrille_ecs::Workers;
use quadrille_ecs::prelude::*;
use quadrille_runtime::Time;
use quadrille_space::grid::{Placement, Radius, RoundedBox, axes, half_size};
use quadrille_space::{Acceleration, Poses, Velocity};

use crate::paths::Paths;
use bodies::Bodies;
use free_navigator::{FreeNavigator, PathProgress};
use navigation::{FlowFields, PathFollower};
use wishes::{Agent, Agents, Goals};

pub use behaviours::{Arrive, Flee, Navigate, Seek, Separation, Steering, Wander};
pub use navigation::Walker;

/// Scratch buffers. Only their allocations carry over from tick to tick.
#[resource(name = "quadrille:steering_buffers", transient)]
#[derive(Default)]
pub(crate) struct Buffers {
    agents: Agents,
    crowd: crowd::Crowd,
    free_navigators: Vec<FreeNavigator>,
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

impl Behaviours<'_> {
    /// Adds seeking, fleeing, arriving and wandering to the wishes.
    fn follow(&mut self, agents: &mut Agents, goals: &mut Goals, seed: u64, time: &Time) {
        let delta = time.delta();
        self.seekers.for_each_slice(|(entities, seeks)| {
            let agents = agents.run_of(entities.iter().next(), seeks.len());
            for (agent, seek) in agents.iter_mut().zip(seeks) {
                agent.seek(goals.find(seek.target, seek.point), seek.range, seek.weight);
            }
        });
        self.fleers.for_each_slice(|(entities, flees)| {
            let agents = agents.run_of(entities.iter().next(), flees.len());
            for (agent, flee) in agents.iter_mut().zip(flees) {
                agent.seek(
                    goals.find(flee.target, flee.point),
                    flee.range,
                    -flee.weight,
                );
            }
        });
        for (entity, arrive, steering) in &self.arrivers {
            let goal = goals.find(arrive.target, arrive.point);
            (agents.of(entity)).arrive(goal, arrive.distance, arrive.weight, steering, delta);
        }
        for (entity, wander) in &mut self.wanderers {
            let noise = wishes::noise(seed, time.tick(), entity);
            agents.of(entity).wander(wander, noise, delta);
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Places<'w> {
    steered: Query<'w, (Entity, Placement<'static>), With<Steering>>,
    children: Query<'w, (Entity, &'static Parent), With<Steering>>,
    placements: Query<'w, Placement<'static>>,
    radii: Query<'w, &'static Radius>,
    accelerations: Query<'w, &'static Acceleration>,
    poses: Poses<'w>,
    bodies: Bodies<'w>,
}

impl Places<'_> {
    /// Gathers a navigator's state, leaving its map and progress for the caller to fill in. `None`
    /// if its position is not finite.
    fn navigator(
        &self,
        follower: &PathFollower,
        entity: Entity,
        velocity: Vec2,
    ) -> Option<FreeNavigator> {
        let placement @ (position, .., parent) = self.placements.get(entity)?;
        let above = parent.and_then(|parent| self.poses.get(parent.entity()));
        let position = above.map_or(position.0, |pose| pose.to_world(position.0));
        let body = bodies::find(&self.bodies, entity, position);
        let own = || RoundedBox::of(placement, self.radii.get(entity), || self.poses.get(entity));
        let axes = above.map_or(Mat2::IDENTITY, axes);
        Some(FreeNavigator {
            entity,
            shape: body.map(|it| it.0).or_else(own)?,
            layers: body.map(|it| it.1),
            map: None,
            goal: follower.goal,
            progress: PathProgress::IDLE,
            speed: follower.steering.speed,
            velocity: axes * velocity,
            axes,
        })
    }
}

type Mover<'a> = (
    Entity,
    &'a Steering,
    &'a mut Velocity,
    Option<&'a mut Walker>,
);

/// Turns each velocity toward its wish, in a loop that vectorises.
#[inline(always)]
fn turn(
    steerings: &[Steering],
    agents: &[Agent],
    velocities: &mut [Velocity],
    are_walkers: bool,
    delta: f32,
) {
    for ((steering, velocity), agent) in steerings.iter().zip(velocities).zip(agents) {
        let horizontal = steering.horizontal | are_walkers;
        let steering = Steering {
            horizontal,
            ..*steering
        };
        velocity.0 = steering.apply(agent.wish, velocity.0, delta);
    }
}

pub(crate) fn steer(
    mut movers: Query<Mover>,
    mut behaviours: Behaviours,
    mut places: Places,
    paths: Paths,
    mut buffers: ResMut<Buffers>,
    time: Res<Time>,
    workers: Workers,
) -> Result {
    paths.begin_tick();
    let delta = time.delta();
    if delta == 0.0 || movers.is_empty() {
        return Ok(());
    }
    let (
        Buffers {
            agents,
            crowd,
            free_navigators,
        },
        poses,
    ) = (&mut *buffers, &places.poses);
    let level = match workers.has_avx2() {
        true => Level::new(),
        false => Level::baseline(),
    };
    agents.begin(&mut places.steered, poses);
    crowd.gather(&mut behaviours.members, agents, workers.threads());
    let mut goals = Goals::new(&places.placements, poses);
    let mut follow = || behaviours.follow(agents, &mut goals, workers.seed(), &time);
    // The other behaviours go with the first strip. This thread takes that, and has their data.
    let mut first = Some(&mut follow);
    let jobs = crowd.strips.iter_mut().map(|strip| (strip, first.take()));
    workers.for_each(jobs, |(strip, first)| {
        strip.separate(&crowd.members, level);
        first.into_iter().for_each(|follow| follow());
    });
    // With no crowd there is no strip.
    first.into_iter().for_each(|follow| follow());
    let mut fields = FlowFields::new(match behaviours.navigators.is_empty() {
        true => Vec::new(),
        false => paths.maps()?,
    });
    free_navigators.clear();
    for (entity, navigate, steering) in &behaviours.navigators {
        let follower = PathFollower {
            agent: agents.of(entity),
            goal: goals.find(navigate.target, navigate.point),
            navigate,
            steering,
            delta,
        };
        match (movers.get_mut(entity), places.placements.get(entity)) {
            (Some((_, _, velocity, Some(walker))), Some(placement)) => {
                let half = half_size(placement, || poses.get(entity));
                follower.walk(&mut fields, walker, half, &mut velocity.0);
            }
            (Some((_, _, velocity, _)), _) => {
                let Some(mut navigator) = places.navigator(&follower, entity, velocity.0) else {
                    continue;
                };
                navigator.map = fields.map_index_at(follower.agent.centre);
                navigator.progress = follower.move_freely(&mut fields, &navigator);
                free_navigators.extend((!steering.horizontal).then_some(navigator));
            }
            _ => {}
        }
    }
    crowd.add_to(agents);
    let shuffle = time.tick() as f64 * f64::from(delta * right_of_way::SHUFFLES_PER_SECOND);
    let noise = |entity| wishes::noise(workers.seed(), shuffle as u64, entity);
    right_of_way::give_way(free_navigators, &fields, agents, noise);

    // A child's velocity is along its parent's axes.
    for (entity, parent) in &places.children {
        if let Some(pose) = poses.get(parent.entity()) {
            let wish = &mut agents.of(entity).wish;
            *wish = Vec2::from_angle(-pose.rotation()).rotate(*wish) * pose.scale().signum();
        }
    }
    movers.for_each_slice(|(entities, steerings, velocities, walkers)| {
        let agents = agents.run_of(entities.iter().next(), steerings.len());
        dispatch!(level, _ => turn(steerings, agents, velocities, walkers.is_some(), delta));
    });
    for navigator in free_navigators {
        if let (Some(map_index), Some((_, _, velocity, _))) =
            (navigator.map, movers.get_mut(navigator.entity))
        {
            let gain =
                (places.accelerations.get(navigator.entity)).map_or(Vec2::ZERO, |it| it.0 * delta);
            navigator.stay_out_of_walls(fields.map(map_index), &mut velocity.0, gain, delta);
        }
    }
    Ok(())
}
