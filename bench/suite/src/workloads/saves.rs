//! Copying a whole world: snapshots in memory, and saves as bytes. An operation is one world.

use super::iterate::{Moves, add_move};
use super::memory::peak_growth;
use crate::library::{Ecs, Saves, Snapshots};
use crate::scene::{ENTITIES, MILLION, New, digest_bodies, empty, populate};
use crate::{Mode, Rounds};

/// A mode that can move entities and copy its world both ways.
pub trait Copies: Moves<World: Snapshots + Saves> {}
impl<M: Moves<World: Snapshots + Saves>> Copies for M {}

/// Times a snapshot and its restore. With `moving`, every position changes before each.
fn rewind<M: Copies>(new: New<M>, rounds: &mut Rounds, count: usize, moving: bool) -> u64 {
    let (mut world, _) = populate::<M>(new, count);
    add_move::<M>(&mut world);
    while rounds.another() {
        // The warm-up always moves, so that the checksum shows a restore that does nothing.
        let moving = moving || rounds.is_warm_up();
        for _ in 0..2 * MILLION / count {
            let mut snapshot = None;
            if moving {
                world.run();
            }
            rounds.time(1, || snapshot = Some(world.snapshot()));
            if moving {
                world.run();
            }
            rounds.time(0, || {
                world.restore(snapshot.take().expect("it was just taken"))
            });
        }
    }
    digest_bodies::<M>(&mut world)
}

/// A snapshot and a restore, with only positions changed.
pub fn snapshot<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    rewind::<M>(new, rounds, ENTITIES, true)
}

/// [`snapshot`] of a million entities.
pub fn snapshot_1m<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    rewind::<M>(new, rounds, MILLION, true)
}

/// A snapshot and a restore, with nothing changed.
pub fn snapshot_still<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    rewind::<M>(new, rounds, ENTITIES, false)
}

fn digest_save<M: Mode<World: Saves>>(new: New<M>, bytes: &[u8]) -> u64 {
    let mut world = empty::<M>(new);
    world.load(bytes);
    digest_bodies::<M>(&mut world)
}

/// The world is new each time, so that nothing is left over from an earlier save.
fn time_save<M: Copies>(new: New<M>, rounds: &mut Rounds, count: usize) -> u64 {
    let mut bytes = Vec::new();
    while rounds.another() {
        let (mut world, _) = populate::<M>(new, count);
        rounds.time(1, || bytes = world.save());
    }
    digest_save::<M>(new, &bytes)
}

/// Turns a world into bytes in memory.
pub fn save<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    time_save::<M>(new, rounds, ENTITIES)
}

/// [`save`] of a million entities.
pub fn save_1m<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    time_save::<M>(new, rounds, MILLION)
}

fn time_load<M: Copies>(new: New<M>, rounds: &mut Rounds, count: usize) -> u64 {
    let bytes = populate::<M>(new, count).0.save();
    while rounds.another() {
        let mut world = empty::<M>(new);
        rounds.time(1, || world.load(&bytes));
    }
    digest_save::<M>(new, &bytes)
}

/// Loads those bytes into a new world.
pub fn load<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    time_load::<M>(new, rounds, ENTITIES)
}

/// [`load`] of a million entities.
pub fn load_1m<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    time_load::<M>(new, rounds, MILLION)
}

fn weigh<M: Copies>(new: New<M>, rounds: &mut Rounds, count: usize) -> u64 {
    let (mut world, _) = populate::<M>(new, count);
    rounds.repeat(peak_growth(|| {
        let snapshot = world.snapshot();
        let bytes = world.save();
        world.restore(snapshot);
        world.load(&bytes);
    }));
    digest_bodies::<M>(&mut world)
}

/// The peak memory, beyond the world's own, of a snapshot, a save, a restore and a load in turn.
pub fn memory_save<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    weigh::<M>(new, rounds, ENTITIES)
}

/// [`memory_save`] of a million entities.
pub fn memory_save_1m<M: Copies>(new: New<M>, rounds: &mut Rounds) -> u64 {
    weigh::<M>(new, rounds, MILLION)
}
