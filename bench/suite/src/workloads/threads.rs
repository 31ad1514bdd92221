//! Parallel passes and schedulers, on one thread and on two.

use super::iterate::time_runs;
use crate::library::{COUNTERS, Counters, Parallel};
use crate::scene::{ENTITIES, New, populate};
use crate::{Mode, Rounds};
use glam::Mat4;

fn invert<M: Mode<World: Parallel<M::Mat>>>(
    new: New<M>,
    rounds: &mut Rounds,
    threads: usize,
) -> u64 {
    let (mut world, _) = populate::<M>(new, ENTITIES);
    world.parallel(threads, |mat| {
        **mat = Mat4::from_cols_array(mat).inverse().to_cols_array()
    });
    time_runs::<M>(&mut world, rounds, 16, ENTITIES)
}

/// Inverts each entity's matrix.
pub fn par_heavy<M: Mode<World: Parallel<M::Mat>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    invert::<M>(new, rounds, 1)
}

/// [`par_heavy`] on two threads.
pub fn par_heavy_2t<M: Mode<World: Parallel<M::Mat>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    invert::<M>(new, rounds, 2)
}

fn count(mut world: impl Counters, rounds: &mut Rounds, threads: usize) -> u64 {
    const RUNS: usize = 300;
    world.add_counters(threads);
    while rounds.another() {
        (0..RUNS / 10).for_each(|_| world.run());
        rounds.time(RUNS * COUNTERS * COUNTERS, || {
            (0..RUNS).for_each(|_| world.run())
        });
    }
    world.total()
}

/// 100 trivial systems. An operation is one system.
pub fn schedule<M: Mode<World: Counters>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    count(new(), rounds, 1)
}

/// [`schedule`] with two threads switched on.
pub fn schedule_2t<M: Mode<World: Counters>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    count(new(), rounds, 2)
}
