//! `pos += vel * dt` over worlds of different shapes. An operation is one entity moved.

use crate::library::{Ecs, Filter, ForLoop, Insert, Join, Join3, Register};
use crate::scene::{
    ENTITIES, MILLION, New, advance, body, digest_bodies, draw, empty, populate, rng,
};
use crate::{Body, Kinds, Mode, Rounds};

/// Times the world's passes, `runs` times a round, after one run to refill the caches.
pub(super) fn time_runs<M: Mode>(
    world: &mut M::World,
    rounds: &mut Rounds,
    runs: usize,
    operations: usize,
) -> u64 {
    world.settle();
    while rounds.another() {
        world.run();
        rounds.time(runs * operations, || (0..runs).for_each(|_| world.run()));
    }
    digest_bodies::<M>(world)
}

fn time_moves<M: Mode>(mut world: M::World, rounds: &mut Rounds, matches: usize) -> u64 {
    time_runs::<M>(
        &mut world,
        rounds,
        (8 * MILLION / matches).min(1_000),
        matches,
    )
}

/// A mode that can move entities.
pub trait Moves: Mode<World: Join<<Self as Mode>::Pos, <Self as Mode>::Vel>> {}
impl<M: Mode<World: Join<M::Pos, M::Vel>>> Moves for M {}

pub(super) fn add_move<M: Moves>(world: &mut M::World) {
    world.join(|pos, vel| advance(pos, vel));
}

fn move_all<M: Moves>(mut world: M::World, rounds: &mut Rounds, matches: usize) -> u64 {
    add_move::<M>(&mut world);
    time_moves::<M>(world, rounds, matches)
}

/// 10,000 entities, which fit in the cache.
pub fn iter_10k<M: Moves>(new: New<M>, rounds: &mut Rounds) -> u64 {
    move_all::<M>(populate::<M>(new, 10_000).0, rounds, 10_000)
}

/// A million entities.
pub fn iter_1m<M: Moves>(new: New<M>, rounds: &mut Rounds) -> u64 {
    move_all::<M>(populate::<M>(new, MILLION).0, rounds, MILLION)
}

/// [`iter_10k`] as a `for` loop.
pub fn iter_for<M: Mode<World: ForLoop<M::Pos, M::Vel>>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, _) = populate::<M>(new, 10_000);
    world.for_loop(|pos, vel| advance(pos, vel));
    time_moves::<M>(world, rounds, 10_000)
}

/// Each entity also has a random subset of 8 markers.
pub fn iter_frag<M: Moves + Kinds>(new: New<M>, rounds: &mut Rounds) -> u64 {
    let (mut world, entities) = populate::<M>(new, ENTITIES);
    M::register_kinds(&mut world);
    let mut rng = rng();
    for marker in 0..8 {
        let marked: Vec<_> = entities.iter().copied().filter(|_| rng.bool()).collect();
        M::mark(&mut world, marker, &marked);
    }
    move_all::<M>(world, rounds, ENTITIES)
}

fn move_kinds<M: Moves + Kinds>(
    new: New<M>,
    rounds: &mut Rounds,
    spawn: fn(&mut M::World, usize, Body<M>),
) -> u64 {
    let mut world = empty::<M>(new);
    M::register_kinds(&mut world);
    let mut rng = rng();
    for serial in 0..ENTITIES {
        spawn(&mut world, rng.usize(..20), body::<M>(serial));
    }
    move_all::<M>(world, rounds, ENTITIES)
}

/// 20 kinds, spawned interleaved.
pub fn iter_kinds<M: Moves + Kinds>(new: New<M>, rounds: &mut Rounds) -> u64 {
    move_kinds::<M>(new, rounds, M::spawn_kind)
}

/// [`iter_kinds`], with each entity spawned empty and then given its components.
pub fn iter_built<M: Moves + Kinds>(new: New<M>, rounds: &mut Rounds) -> u64 {
    move_kinds::<M>(new, rounds, M::build_kind)
}

fn move_survivors<M: Moves>(new: New<M>, rounds: &mut Rounds, dead: usize) -> u64 {
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    world.despawn(draw(&mut rng(), &mut entities, dead));
    move_all::<M>(world, rounds, ENTITIES - dead)
}

/// After a random tenth is despawned.
pub fn iter_holes10<M: Moves>(new: New<M>, rounds: &mut Rounds) -> u64 {
    move_survivors::<M>(new, rounds, ENTITIES / 10)
}

/// After a random half is despawned.
pub fn iter_holes50<M: Moves>(new: New<M>, rounds: &mut Rounds) -> u64 {
    move_survivors::<M>(new, rounds, ENTITIES / 2)
}

/// Skipping a random tagged half.
pub fn iter_without<M>(new: New<M>, rounds: &mut Rounds) -> u64
where
    M: Mode<World: Insert<M::Tag> + Filter<M::Pos, M::Vel, M::Tag>>,
{
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    Register::<M::Tag>::register(&mut world);
    world.insert(
        draw(&mut rng(), &mut entities, ENTITIES / 2),
        M::Tag::default(),
    );
    world.without(|pos, vel| advance(pos, vel));
    time_moves::<M>(world, rounds, ENTITIES / 2)
}

/// Joined with a component that a random 1% hold.
pub fn iter_rare<M>(new: New<M>, rounds: &mut Rounds) -> u64
where
    M: Mode<World: Insert<M::Extra> + Join3<M::Pos, M::Vel, M::Extra>>,
{
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    Register::<M::Extra>::register(&mut world);
    world.insert(
        draw(&mut rng(), &mut entities, ENTITIES / 100),
        [1.0, 2.0].into(),
    );
    world.join3(|pos, vel, boost| advance(pos, &[vel[0] + boost[0], vel[1] + boost[1]]));
    time_moves::<M>(world, rounds, ENTITIES / 100)
}
