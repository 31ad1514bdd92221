//! Work by handle: reading, inserting, removing, spawning and despawning.

use crate::components::Handle;
use crate::library::{Ecs, Insert, Register, Spawn};
use crate::scene::{ENTITIES, New, bodies, digest_bodies, empty, populate, read_positions, rng};
use crate::{Digest, Mode, Rounds};

/// Reads each position by handle, shuffled.
pub fn get_random<M: Mode>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    rng().shuffle(&mut entities);
    let mut sum = 0_u64;
    while rounds.another() {
        sum = sum.wrapping_add(read_positions::<M>(&mut world, &entities));
        for _ in 0..5 {
            rounds.time(ENTITIES, || {
                sum = sum.wrapping_add(read_positions::<M>(&mut world, &entities))
            });
        }
    }
    [sum, digest_bodies::<M>(&mut world)].digest()
}

/// An operation is one insert and one removal, in the order of spawning.
fn toggle<M: Mode<World: Insert<T>>, T>(new: New<M>, rounds: &mut Rounds, value: fn() -> T) -> u64 {
    let (mut world, entities) = populate::<M>(new, ENTITIES);
    Register::<T>::register(&mut world);
    let mut holders = 0;
    while rounds.another() {
        for _ in 0..2 {
            rounds.time(ENTITIES, || world.insert(&entities, value()));
            if rounds.is_warm_up() {
                holders += world.count();
            }
            rounds.time(0, || world.remove(&entities));
        }
    }
    [
        holders as u64,
        world.count() as u64,
        digest_bodies::<M>(&mut world),
    ]
    .digest()
}

/// Inserts 8 bytes on each entity, then removes them.
pub fn add_remove<M: Mode<World: Insert<M::Extra>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    toggle::<M, M::Extra>(new, rounds, || [1.0, 2.0].into())
}

/// [`add_remove`] with a tag.
pub fn tag_toggle<M: Mode<World: Insert<M::Tag>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    toggle::<M, M::Tag>(new, rounds, M::Tag::default)
}

fn fill<M: Mode>(
    new: New<M>,
    rounds: &mut Rounds,
    spawn: fn(&mut M::World, &mut Vec<Handle<M>>),
) -> u64 {
    let mut entities = Vec::with_capacity(ENTITIES);
    let mut checksum = 0;
    while rounds.another() {
        for _ in 0..2 {
            let mut world = empty::<M>(new);
            entities.clear();
            rounds.time(ENTITIES, || spawn(&mut world, &mut entities));
            if rounds.is_warm_up() {
                checksum = [
                    read_positions::<M>(&mut world, &entities),
                    digest_bodies::<M>(&mut world),
                ]
                .digest();
            }
        }
    }
    checksum
}

/// Spawns a batch into a new world, keeping the handles.
pub fn spawn_batch<M: Mode>(new: New<M>, rounds: &mut Rounds) -> u64 {
    fill::<M>(new, rounds, |world, entities| {
        world.spawn_batch(bodies::<M>(0..ENTITIES), |entity| entities.push(entity));
    })
}

/// Spawns into a new world one at a time, keeping the handles.
pub fn spawn_one<M: Mode>(new: New<M>, rounds: &mut Rounds) -> u64 {
    fill::<M>(new, rounds, |world, entities| {
        world.spawn(bodies::<M>(0..ENTITIES), |entity| entities.push(entity));
    })
}

/// Despawns every entity, shuffled, by a batch call where the library has one.
pub fn despawn<M: Mode>(new: New<M>, rounds: &mut Rounds) -> u64 {
    clear::<M>(new, rounds, Ecs::despawn)
}

/// [`despawn`] with one call for each entity.
pub fn despawn_one<M: Mode>(new: New<M>, rounds: &mut Rounds) -> u64 {
    clear::<M>(new, rounds, Ecs::despawn_each)
}

fn clear<M: Mode>(
    new: New<M>,
    rounds: &mut Rounds,
    despawn: fn(&mut M::World, &[Handle<M>]),
) -> u64 {
    let mut rng = rng();
    let mut checksum = 0;
    while rounds.another() {
        let (mut world, mut entities) = populate::<M>(new, ENTITIES);
        rng.shuffle(&mut entities);
        // In halves, because an empty world's checksum would say little.
        for half in entities.chunks(ENTITIES / 2) {
            rounds.time(half.len(), || despawn(&mut world, half));
            if rounds.is_warm_up() {
                checksum = [checksum, digest_bodies::<M>(&mut world)].digest();
            }
        }
    }
    checksum
}
