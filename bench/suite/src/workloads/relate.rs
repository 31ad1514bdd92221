//! Links between entities: a hierarchy, and a relation read from both ends.

use super::iterate::time_runs;
use crate::components::Handle;
use crate::library::{Hierarchy, Insert, Register, Relation};
use crate::scene::{ENTITIES, New, digest_entities, populate, rng};
use crate::{Digest, Mode, Rounds};

/// Moves the roots of 1,000 random trees of 100 nodes and works out every node's place in the world.
/// An operation is one node.
pub fn hierarchy<M>(new: New<M>, rounds: &mut Rounds) -> u64
where
    M: Mode<World: Insert<M::Offset> + Hierarchy<M::Pos, M::Offset>>,
{
    let (mut world, entities) = populate::<M>(new, ENTITIES);
    Register::<M::Offset>::register(&mut world);
    let mut rng = rng();
    for tree in entities.chunks(100) {
        for (index, &node) in tree.iter().enumerate() {
            world.insert(&[node], [rng.f32(), rng.f32()].into());
            if index > 0 {
                // The first quarter branch, which gives a parent about four children.
                world.set_parent(node, tree[rng.usize(..index.div_ceil(4))]);
            }
        }
    }
    world.propagate(|parent, offset| [parent[0] + offset[0], parent[1] + offset[1]].into());
    time_runs::<M>(&mut world, rounds, 8, ENTITIES)
}

const TARGETS: usize = ENTITIES / 10;

type LookUp<M> = fn(&mut <M as Mode>::World, &[Handle<M>], &[Handle<M>], &mut Vec<Handle<M>>);

/// Links each of 100,000 sources to a random one of 10,000 targets, and shuffles both lists.
fn follow<M: Mode<World: Relation>>(new: New<M>, rounds: &mut Rounds, look_up: LookUp<M>) -> u64 {
    let (mut world, mut entities) = populate::<M>(new, ENTITIES + TARGETS);
    let (sources, targets) = entities.split_at_mut(ENTITIES);
    let mut rng = rng();
    let links: Vec<_> = sources
        .iter()
        .map(|&source| (source, targets[rng.usize(..TARGETS)]))
        .collect();
    world.relate(&links);
    rng.shuffle(sources);
    rng.shuffle(targets);
    let mut found = Vec::with_capacity(ENTITIES);
    while rounds.another() {
        for _ in 0..5 {
            found.clear();
            rounds.time(ENTITIES, || {
                look_up(&mut world, sources, targets, &mut found)
            });
        }
    }
    [found.len() as u64, digest_entities::<M>(&mut world, &found)].digest()
}

/// Looks up each source's target. An operation is one link.
pub fn relation_target<M: Mode<World: Relation>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    follow::<M>(new, rounds, |world, sources, _, found| {
        world.targets(sources, found)
    })
}

/// Lists each target's sources. An operation is one link.
pub fn relation_sources<M: Mode<World: Relation>>(new: New<M>, rounds: &mut Rounds) -> u64 {
    follow::<M>(new, rounds, |world, _, targets, found| {
        world.sources(targets, found)
    })
}
