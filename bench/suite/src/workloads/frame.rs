//! Whole frames of mixed work. An operation is one frame.

use super::iterate::{Moves, add_move};
use crate::game::{Game, KIND_SHARES};
use crate::library::{Ecs, Filter, Insert, Register, Spawn};
use crate::scene::{
    DT, ENTITIES, New, Toggles, bodies, digest_bodies, draw, empty, populate, read_positions, rng,
};
use crate::{Digest, Rounds};

/// Despawns and spawns 1%, toggles a tag on 5% and a component on 2%, reads 10,000 by handle, then
/// makes a pass over the tagged and moves all. The warm-up ages the world by 300 frames.
pub fn frame_mixed<M>(new: New<M>, rounds: &mut Rounds) -> u64
where
    M: Moves<World: Insert<M::Tag> + Insert<M::Extra> + Filter<M::Pos, M::Vel, M::Tag>>,
{
    const REPLACED: usize = ENTITIES / 100;
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    Register::<M::Tag>::register(&mut world);
    Register::<M::Extra>::register(&mut world);
    add_move::<M>(&mut world);
    world.with(|pos, vel| pos[1] -= vel[0] * DT);

    let mut rng = rng();
    let mut places: Vec<usize> = (0..ENTITIES).collect();
    let (mut tags, mut extras) = (Toggles::new(ENTITIES), Toggles::new(ENTITIES));
    let mut born = Vec::with_capacity(REPLACED);
    let (mut serial, mut sum) = (ENTITIES, 0_u64);
    while rounds.another() {
        for _ in 0..if rounds.is_warm_up() { 300 } else { 10 } {
            let at = |&place: &usize| entities[place];
            let dying: Vec<_> = draw(&mut rng, &mut places, REPLACED)
                .iter()
                .map(at)
                .collect();
            let (replaced, staying) = places.split_at_mut(REPLACED);
            tags.plan(&entities, draw(&mut rng, staying, ENTITIES / 20));
            extras.plan(&entities, draw(&mut rng, staying, ENTITIES / 50));
            let reads: Vec<_> = draw(&mut rng, staying, 10_000).iter().map(at).collect();

            rounds.time(1, || {
                world.despawn(&dying);
                world.spawn_batch(bodies::<M>(serial..serial + REPLACED), |entity| {
                    born.push(entity)
                });
                world.insert(&tags.gaining, M::Tag::default());
                Insert::<M::Tag>::remove(&mut world, &tags.losing);
                world.insert(&extras.gaining, M::Extra::from([1.0, 2.0]));
                Insert::<M::Extra>::remove(&mut world, &extras.losing);
                sum = sum.wrapping_add(read_positions::<M>(&mut world, &reads));
                world.run();
            });

            serial += REPLACED;
            for (&place, entity) in replaced.iter().zip(born.drain(..)) {
                entities[place] = entity;
                tags.reset(place);
                extras.reset(place);
            }
        }
    }
    let tagged = Insert::<M::Tag>::count(&mut world) as u64;
    let with_extra = Insert::<M::Extra>::count(&mut world) as u64;
    [sum, tagged, with_extra, digest_bodies::<M>(&mut world)].digest()
}

/// 30 systems over 12 kinds. A round is one wave, in which 20,000 entities fall to 10,000 and come
/// back, while 50 more are replaced in each frame. The warm-up is three waves.
pub fn frame_game<M: Game>(new: New<M>, rounds: &mut Rounds) -> u64 {
    const PEAK: usize = 20_000;
    const WAVE: usize = 100;
    let mut world = empty::<M>(new);
    M::set_up(&mut world);

    let kinds: Vec<usize> = KIND_SHARES
        .iter()
        .enumerate()
        .flat_map(|(kind, &share)| vec![kind; share])
        .collect();
    let mut rng = rng();
    let mut entities = Vec::with_capacity(PEAK);
    let mut serial = 0;
    while rounds.another() {
        for frame in 0..if rounds.is_warm_up() { 3 * WAVE } else { WAVE } {
            let wanted = PEAK / 2 + (frame % WAVE).abs_diff(WAVE / 2) * PEAK / WAVE;
            let deaths = (entities.len().saturating_sub(wanted) + 50).min(entities.len());
            let dying: Vec<_> = (0..deaths)
                .map(|_| entities.swap_remove(rng.usize(..entities.len())))
                .collect();
            let mut births = [0; KIND_SHARES.len()];
            for _ in entities.len()..wanted {
                births[kinds[rng.usize(..kinds.len())]] += 1;
            }

            rounds.time(1, || {
                world.despawn(&dying);
                for (kind, &count) in births.iter().enumerate().filter(|&(_, &count)| count > 0) {
                    M::spawn_actors(&mut world, kind, serial..serial + count, &mut entities);
                    serial += count;
                }
                world.run();
            });
        }
    }
    M::digest_game(&mut world)
}
