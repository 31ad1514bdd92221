//! Worlds with hundreds of component types.

use super::iterate::time_runs;
use crate::components::Handle;
use crate::library::{Ecs, Spawn};
use crate::scene::{ENTITIES, New, bodies, digest_bodies, draw, populate, rng};
use crate::{Rounds, WideTypes};
use fastrand::Rng;

const TYPES: usize = 500;
const QUERIES: usize = 200;

/// 200 queries that each match 1 to 10 random entities. An operation is one query.
pub fn tiny_queries<M: WideTypes>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    let mut rng = rng();
    for index in 0..QUERIES {
        M::register_wide(&mut world, index);
        M::insert_wide(
            &mut world,
            index,
            draw(&mut rng, &mut entities, 1 + index % 10),
        );
    }
    M::add_tiny_queries(&mut world);
    time_runs::<M>(&mut world, rounds, 200, QUERIES)
}

fn scatter_types<M: WideTypes>(world: &mut M::World, rng: &mut Rng, entities: &[Handle<M>]) {
    let mut holders = vec![Vec::new(); TYPES];
    for &entity in entities {
        holders[rng.usize(..TYPES)].push(entity);
    }
    for (index, holders) in holders.iter().enumerate() {
        M::insert_wide(world, index, holders);
    }
}

/// Each entity was given a random one of 500 types after its spawn. A round despawns a random
/// tenth, which is replaced outside the timer: all of them would take some libraries seconds.
pub fn despawn_wide<M: WideTypes>(new: New<M>, rounds: &mut Rounds) -> u64 {
    const DYING: usize = ENTITIES / 10;
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    let mut rng = rng();
    (0..TYPES).for_each(|index| M::register_wide(&mut world, index));
    scatter_types::<M>(&mut world, &mut rng, &entities);
    let mut serial = ENTITIES;
    while rounds.another() {
        let dying = draw(&mut rng, &mut entities, DYING);
        rounds.time(DYING, || world.despawn(dying));

        entities.drain(..DYING);
        world.spawn_batch(bodies::<M>(serial..serial + DYING), |entity| {
            entities.push(entity)
        });
        scatter_types::<M>(&mut world, &mut rng, &entities[ENTITIES - DYING..]);
        serial += DYING;
    }
    // These bring the survivors' types into the checksum.
    M::add_tiny_queries(&mut world);
    world.run();
    digest_bodies::<M>(&mut world)
}
