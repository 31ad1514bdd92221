//! Memory: how much is resident, in bytes, and how much a pass has to fetch.

use super::iterate::{Moves, add_move};
use crate::library::{Ecs, Insert, Read, Register, Spawn};
use crate::scene::{MILLION, New, bodies, digest_bodies, draw, empty, populate, rng};
use crate::{Digest, Mode, Rounds, digest_column};
use std::hint::black_box;

/// The most rounds that [`cache_misses`] runs, the warm-up aside.
pub const COLD_PASSES: usize = 20;

fn status_bytes(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("memory is measured on Linux");
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kib = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
    kib.expect("/proc/self/status gives resident sizes") * 1024.0
}

/// How far the resident size rises, at its peak, during `work`.
pub(super) fn peak_growth(work: impl FnOnce()) -> f64 {
    std::fs::write("/proc/self/clear_refs", "5").expect("the peak resident size can be reset");
    let before = status_bytes("VmRSS:");
    work();
    status_bytes("VmHWM:") - before
}

/// Spawns a million entities and keeps no handles.
pub fn memory<M: Mode>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let mut world = empty::<M>(new);
    rounds.repeat(peak_growth(|| {
        world.spawn_batch(bodies::<M>(0..MILLION), drop)
    }));
    digest_bodies::<M>(&mut world)
}

/// Gives a kilobyte to a random 0.1% of a million entities. Only that step is measured.
pub fn memory_rare<M>(new: New<M>, rounds: &mut Rounds) -> u64
where
    M: Mode<World: Insert<M::Big> + Read<M::Big>>,
{
    let (mut world, mut entities) = populate::<M>(new, MILLION);
    let holders = draw(&mut rng(), &mut entities, MILLION / 1_000);
    rounds.repeat(peak_growth(|| {
        Register::<M::Big>::register(&mut world);
        world.insert(holders, [[7; 32]; 4].into());
    }));
    [
        digest_column::<M::Big, _>(&mut world),
        digest_bodies::<M>(&mut world),
    ]
    .digest()
}

/// Moves 10,000 entities once a round, from cold caches of up to 8 MiB.
///
/// The caches are flushed as often whatever the number of rounds, so two runs under a cache
/// simulator differ only by the passes.
pub fn cache_misses<M: Moves>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, _) = populate::<M>(new, 10_000);
    add_move::<M>(&mut world);
    world.settle();
    let ballast = vec![[1_u8; 64]; (16 << 20) / 64];
    let flush = || {
        black_box(
            black_box(&ballast)
                .iter()
                .fold(0, |all, line| all | line[0]),
        )
    };
    for _ in 0..=COLD_PASSES {
        let moving = rounds.another();
        flush();
        if moving {
            world.run();
        }
        flush();
    }
    digest_bodies::<M>(&mut world)
}
