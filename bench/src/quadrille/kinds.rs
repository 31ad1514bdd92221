//! `frame_rules` with the actors that lack armor spawned without it, and not stripped of it later.
//!
//! They are then a kind of their own, with their own pages. To a library with archetypes the two
//! worlds are the same.

use super::Quadrille;
use super::slots::{Armor, Cooldown, Goal, Health, Lifetime, Mana, Pos, Slots, Vel};
use bench_suite::swarm::{Plan, Swarm, actor};

pub struct TwoKinds;

impl Swarm for TwoKinds {
    type Actors = Quadrille;

    fn build(actors: &mut Quadrille, plan: &Plan, threads: usize) {
        let nobody = Plan {
            count: 0,
            unarmored: Vec::new(),
            dead: Vec::new(),
        };
        Slots::build(actors, &nobody, threads);
        let mut is_armored = vec![true; plan.count];
        (plan.unarmored.iter()).for_each(|&serial| is_armored[serial] = false);
        let entities = Vec::from_iter((0..plan.count).map(|serial| {
            let (pos, vel, goal, health, mana, cooldown, lifetime, armor) = actor(serial);
            let motion = (Pos::from(pos), Vel::from(vel), Goal::from(goal));
            let timers = (Cooldown::from(cooldown), Lifetime::from(lifetime));
            let body = (motion, timers, Health::from(health), Mana::from(mana));
            match is_armored[serial] {
                true => actors.world.spawn((body, Armor::from(armor))),
                false => actors.world.spawn(body),
            }
        }));
        let dead = Vec::from_iter(plan.dead.iter().map(|&serial| entities[serial]));
        actors.world.despawn_batch(&dead).unwrap();
    }

    fn step(actors: &mut Quadrille) {
        Slots::step(actors);
    }

    fn digest_swarm(actors: &mut Quadrille) -> [u64; 8] {
        Slots::digest_swarm(actors)
    }
}
