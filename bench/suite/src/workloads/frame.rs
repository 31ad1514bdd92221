//! Whole frames of mixed work. An operation is one frame.

use crate::game::{Game, KIND_SHARES};
use crate::library::{Ecs, Filter, FilteredRule, Insert, Register, Rule, Spawn};
use crate::scene::{
    DT, ENTITIES, MILLION, New, Toggles, advance, bodies, digest_bodies, draw, empty, populate,
    read_positions, rng,
};
use crate::swarm::{Plan, Swarm};
use crate::{Digest, Mode, Rounds};

/// Despawns and spawns 1%, toggles a tag on 5% and a component on 2%, reads 10,000 by handle, then
/// moves all and makes a pass over the tagged. The warm-up ages the world by 300 frames.
pub fn frame_mixed<M>(new: New<M>, rounds: &mut Rounds) -> u64
where
    M: Mode<World: Insert<M::Tag> + Insert<M::Extra>>,
    M::World: Rule<M::Pos, M::Vel> + FilteredRule<M::Pos, M::Vel, M::Tag>,
{
    const REPLACED: usize = ENTITIES / 100;
    let (mut world, mut entities) = populate::<M>(new, ENTITIES);
    Register::<M::Tag>::register(&mut world);
    Register::<M::Extra>::register(&mut world);
    world.rule("fly", |pos, vel| advance(pos, vel));
    world.rule_with("sink", |pos, vel| pos[1] -= vel[0] * DT);

    let mut rng = rng();
    let mut places: Vec<usize> = (0..ENTITIES).collect();
    let (mut tags, mut extras) = (Toggles::new(ENTITIES), Toggles::new(ENTITIES));
    let mut born = Vec::with_capacity(REPLACED);
    let (mut serial, mut sum) = (ENTITIES, 0_u64);
    while rounds.another() {
        for _ in 0..rounds.frames(300, 10) {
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
    M::set_up(&mut world, rounds.threads);

    let kinds: Vec<usize> = KIND_SHARES
        .iter()
        .enumerate()
        .flat_map(|(kind, &share)| vec![kind; share])
        .collect();
    let mut rng = rng();
    let mut entities = Vec::with_capacity(PEAK);
    let mut serial = 0;
    while rounds.another() {
        for frame in 0..rounds.frames(3 * WAVE, WAVE) {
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

fn swarm<S: Swarm>(mut actors: S::Actors, rounds: &mut Rounds, count: usize, frames: usize) -> u64 {
    S::build(&mut actors, &Plan::new(count), rounds.threads);
    while rounds.another() {
        let frames = rounds.frames(frames, frames);
        // These refill the caches and wake the threads.
        (0..frames.div_ceil(10)).for_each(|_| S::step(&mut actors));
        rounds.time(frames, || (0..frames).for_each(|_| S::step(&mut actors)));
    }
    S::digest_swarm(&mut actors).digest()
}

/// Ten light passes over 20,000 entities, of which a random tenth were despawned and a random
/// quarter lack a component that two of the passes read.
pub fn frame_rules<S: Swarm>(new: fn() -> S::Actors, rounds: &mut Rounds) -> u64 {
    swarm::<S>(new(), rounds, 20_000, 100)
}

/// [`frame_rules`] with a million.
pub fn frame_rules_1m<S: Swarm>(new: fn() -> S::Actors, rounds: &mut Rounds) -> u64 {
    swarm::<S>(new(), rounds, MILLION, 3)
}

/// A mode that can toggle a tag and move those that have it.
pub trait Tags:
    Mode<
    World: Insert<<Self as Mode>::Tag>
               + Filter<<Self as Mode>::Pos, <Self as Mode>::Vel, <Self as Mode>::Tag>,
>
{
}
impl<M: Mode<World: Insert<M::Tag> + Filter<M::Pos, M::Vel, M::Tag>>> Tags for M {}

fn tag_pass<M: Tags>(new: New<M>, rounds: &mut Rounds, toggled: usize) -> u64 {
    let (mut world, entities) = populate::<M>(new, ENTITIES);
    Register::<M::Tag>::register(&mut world);
    world.with(|pos, vel| advance(pos, vel));
    let (mut rng, mut places) = (rng(), Vec::from_iter(0..ENTITIES));
    let mut tags = Toggles::new(ENTITIES);
    // Random toggles tend to leave half tagged, so that is where they start.
    tags.plan(&entities, draw(&mut rng, &mut places, ENTITIES / 2));
    world.insert(&tags.gaining, M::Tag::default());
    while rounds.another() {
        world.run();
        for _ in 0..20 {
            tags.plan(&entities, draw(&mut rng, &mut places, toggled));
            rounds.time(1, || {
                world.insert(&tags.gaining, M::Tag::default());
                world.remove(&tags.losing);
                world.run();
            });
        }
    }
    [world.count() as u64, digest_bodies::<M>(&mut world)].digest()
}

/// Toggles a tag on a random 0.1%, then moves the half that have it.
pub fn tag_pass_01pct<M: Tags>(new: New<M>, rounds: &mut Rounds) -> u64 {
    tag_pass::<M>(new, rounds, ENTITIES / 1000)
}

/// [`tag_pass_01pct`] with 1% toggled.
pub fn tag_pass_1pct<M: Tags>(new: New<M>, rounds: &mut Rounds) -> u64 {
    tag_pass::<M>(new, rounds, ENTITIES / 100)
}

/// [`tag_pass_01pct`] with 10% toggled.
pub fn tag_pass_10pct<M: Tags>(new: New<M>, rounds: &mut Rounds) -> u64 {
    tag_pass::<M>(new, rounds, ENTITIES / 10)
}
