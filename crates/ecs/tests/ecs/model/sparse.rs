//! A system remembers where its few matches are. `for_each` must still do what a `for` loop does,
//! whatever happens to the world between runs.

use super::for_random;
use proptest::prelude::*;
use quadrille_ecs::prelude::*;
use quadrille_ecs::{Mut, Or, Snapshot};

#[component]
struct Common(u64);
#[component(storage = packed)]
struct Rare(u64);
#[component]
struct Named(String);
#[component]
struct Skipped;
#[resource]
struct Visits(Vec<Entity>);

type Data<'a> = (Entity, &'a mut Common, Mut<'a, Rare>, Option<&'a mut Named>);
type Wanted = Or<(Without<Skipped>, With<Named>)>;

fn visit((entity, common, mut rare, named): Data, visits: &mut Visits) {
    common.0 = common.0.wrapping_mul(31).wrapping_add(rare.0);
    rare.0 += 1;
    if let Some(named) = named {
        named.0.push('!');
    }
    visits.0.push(entity);
}

fn by_for_each(mut query: Query<Data, Wanted>, mut visits: ResMut<Visits>) {
    query.for_each(|item| visit(item, &mut visits));
}

fn by_for_loop(query: Query<Data, Wanted>, mut visits: ResMut<Visits>) {
    for item in query {
        visit(item, &mut visits);
    }
}

/// The checksum after each step, which is an action, an entity for it, and a number of runs.
fn play<M>(system: impl IntoSystems<M>, steps: &[(u8, usize, u8)]) -> Vec<u64> {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.insert_resource(Visits(Vec::new()));
    schedule.add(system.named("visit")).unwrap();
    let all = Vec::from_iter(world.spawn_batch((0..700).map(Common)));
    let mut chosen = Vec::from_iter(all.into_iter().step_by(90));
    for &entity in chosen.iter().step_by(2) {
        world.insert(entity, Rare(1)).unwrap();
    }
    let mut kept: Option<Snapshot> = None;
    let step = |&(action, index, runs): &(u8, usize, u8)| {
        let entity = chosen[index];
        match action {
            _ if !world.contains(entity) => chosen[index] = world.spawn(Common(7)),
            0 => world.insert(entity, Rare(5)).unwrap(),
            1 => drop(world.remove::<Rare>(entity)),
            2 => world.insert(entity, Skipped).unwrap(),
            3 => drop(world.remove::<Skipped>(entity)),
            4 => world.insert(entity, Named("a".into())).unwrap(),
            5 => drop(world.remove::<Common>(entity)),
            6 => world.despawn(entity).unwrap(),
            7 => world.despawn_batch(&[entity]).unwrap(),
            8 => drop(world.spawn_batch([(Common(1), Rare(2))])),
            9 => kept = Some(world.snapshot()),
            10 => kept.iter().for_each(|snapshot| world.restore(snapshot)),
            _ => {}
        }
        (0..runs).for_each(|_| schedule.run(&mut world).unwrap());
        world.checksum()
    };
    steps.iter().map(step).collect()
}

#[test]
fn for_each_over_few_matches_does_what_a_for_loop_does() {
    let steps = prop::collection::vec((0..14_u8, 0..8_usize, 0..5_u8), 0..30);
    for_random(60, steps, |steps| {
        assert_eq!(play(by_for_each, &steps), play(by_for_loop, &steps));
    });
}
