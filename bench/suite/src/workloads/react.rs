//! Finding out what happened: changed values, events, and components that come and go.

use super::iterate::time_runs;
use crate::library::{Changes, Events, Insert, Reactions, Register, Seen};
use crate::scene::{ENTITIES, New, Toggles, digest_bodies, digest_entities, draw, populate, rng};
use crate::{Digest, Mode, Rounds};

const ONE_PERCENT: usize = ENTITIES / 100;
const STEPS: usize = 50;

/// Writes to a random 1% by handle, then visits only those. An operation is one entity changed.
pub fn changed_1pct<M: Mode<World: Changes<M::Health>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    let mut step = world.watch(|health| **health -= 1.0, |health| health.to_bits().into());
    step(&mut world, &[]);
    let mut rng = rng();
    let mut sum = 0_u64;
    while rounds.another() {
        for _ in 0..STEPS {
            let written = draw(&mut rng, &mut entities, ONE_PERCENT);
            rounds.time(ONE_PERCENT, || {
                sum = sum.wrapping_add(step(&mut world, written))
            });
        }
    }
    [sum, digest_bodies::<M>(&mut world)].digest()
}

/// One system sends an event to each of 10,000 entities, and another applies them by handle. An
/// operation is one event.
pub fn events<M: Mode<World: Events<M::Health>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, _) = populate::<M>(new, 10_000);
    world.add_events(
        |health| 1.0 + **health * 0.0001,
        |health, amount| **health -= amount,
    );
    time_runs::<M>(&mut world, rounds, 30, 10_000)
}

/// Toggles a component on a random 1%, then learns who gained and who lost it. An operation is one
/// toggle and its report, since some libraries report inside the toggle.
pub fn reactions<M: Mode<World: Reactions<M::Extra>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, entities) = populate::<M>(new, ENTITIES);
    Register::<M::Extra>::register(&mut world);
    let mut step = world.react();
    let mut rng = rng();
    let mut places: Vec<usize> = (0..ENTITIES).collect();
    let mut toggles = Toggles::new(ENTITIES);
    let mut seen = Seen::default();
    let mut checksum = 0;
    while rounds.another() {
        // The warm-up goes on until about half of the entities hold the component.
        for _ in 0..if rounds.is_warm_up() {
            4 * STEPS
        } else {
            STEPS
        } {
            toggles.plan(&entities, draw(&mut rng, &mut places, ONE_PERCENT));
            rounds.time(ONE_PERCENT, || {
                world.insert(&toggles.gaining, [1.0, 2.0].into());
                world.remove(&toggles.losing);
                step(&mut world, &mut seen);
            });
            for list in [&mut seen.entered, &mut seen.left] {
                checksum = [checksum, digest_entities::<M>(&mut world, list)].digest();
                list.clear();
            }
        }
    }
    checksum
}
