//! The edges of queries. The bulk of them is checked against a model.

use crate::observe::{error_of, panic_of};
use quadrille_ecs::prelude::*;

#[component]
#[derive(PartialEq)]
struct Gold(u32);

#[component]
struct Debt(u32);

#[component]
struct Rich;

#[test]
fn query_of_types_that_the_world_has_not_met_matches_as_if_none_held_them() {
    let mut world = World::new();
    let entity = world.spawn(());
    assert!(world.query::<&mut Gold>().into_iter().next().is_none());
    let mut query = world.query_filtered::<(Entity, Option<&mut Gold>), Without<Rich>>();
    assert_eq!(query.single_mut().unwrap(), (entity, None));
}

#[test]
fn optional_tuple_is_there_only_when_all_its_members_are() {
    let mut world = World::new();
    let entities = [
        world.spawn((Gold(1), Debt(2))),
        world.spawn(Gold(3)),
        world.spawn(Debt(4)),
    ];
    let query = world.query_ref::<Option<(&Gold, &Debt)>, ()>();
    let sums = entities.map(|entity| {
        query
            .get(entity)
            .unwrap()
            .map(|(gold, debt)| gold.0 + debt.0)
    });
    assert_eq!(sums, [Some(3), None, None]);
}

#[test]
fn filters_nest() {
    type Either = Or<((With<Gold>, Without<Debt>), Or<(With<Rich>,)>)>;
    let mut world = World::new();
    let solvent = world.spawn(Gold(0));
    world.spawn((Gold(0), Debt(0)));
    let rich = world.spawn((Debt(0), Rich));
    assert!(
        world
            .query_ref::<Entity, Either>()
            .iter()
            .eq([solvent, rich])
    );
    assert!(world.query_ref::<Entity, Or<()>>().is_empty());
}

#[test]
fn single_says_how_many_match() {
    let mut world = World::new();
    assert_eq!(
        error_of(world.query::<&Gold>().single()),
        "`Query<&Gold>` should match one entity, and matches 0"
    );
    world.spawn((Gold(1), Rich));
    world.query::<&mut Gold>().single_mut().unwrap().0 += 1;
    assert_eq!(world.query::<&mut Gold>().single().unwrap(), &Gold(2));
    world.spawn((Gold(1), Rich));
    assert_eq!(
        error_of(world.query_filtered::<&mut Gold, With<Rich>>().single_mut()),
        "`Query<&mut Gold, With<Rich>>` should match one entity, and matches 2"
    );
}

#[test]
fn get_many_mut_gives_each_entity_once_or_says_why_not() {
    let mut world = World::new();
    let [payer, payee, dead] = [5, 0, 0].map(|gold| world.spawn(Gold(gold)));
    let broke = world.spawn(());
    world.despawn(dead).unwrap();
    world.set_name(payer, "payer").unwrap();

    let mut purses = world.query::<&mut Gold>();
    let [to, from] = purses.get_many_mut([payee, payer]).unwrap();
    std::mem::swap(to, from);
    assert_eq!(purses.get(payee), Some(&Gold(5)));
    for (other, label, problem) in [
        (payer, "0v1 (/payer)", "it was asked for twice"),
        (dead, "2v1", "it is not alive"),
        (broke, "256v1", "it does not match"),
    ] {
        assert_eq!(
            error_of(purses.get_many_mut([payer, other])),
            format!("cannot get entity {label} from `Query<&mut Gold>`: {problem}")
        );
    }
}

#[test]
fn query_that_would_alias_itself_panics() {
    let mut world = World::new();
    assert_eq!(
        panic_of(|| world.query::<(&Gold, Option<&mut Gold>)>().count()),
        "the query `(&Gold, Option<&mut Gold>)` takes `Gold` twice, and one of them writes it\n  \
         help: keep only `&mut Gold`"
    );
    assert!(panic_of(|| world.query::<(Mut<Gold>, (Mut<Gold>,))>().count()).contains("twice"));
    assert_eq!(world.query::<(&Gold, &Gold)>().count(), 0);
}

#[test]
fn pairs_and_others_cover_full_pages() {
    let mut world = World::new();
    world.spawn_batch((0..330).map(|_| Gold(0)));
    let mut query = world.query::<&mut Gold>();
    query.for_each_pair(|_, later| later.0 += 1);
    assert!(query.iter().map(|gold| gold.0).eq(0..330));
    query.for_each_with_others(|_, others| others.for_each(|other| other.0 += 1));
    assert!(query.iter().map(|gold| gold.0).eq(329..659));
}

#[test]
fn pairs_reach_across_words_of_the_summary() {
    let mut world = World::new();
    let all = Vec::from_iter(world.spawn_batch(std::iter::repeat_n((), 40_000)));
    let few = [0, 16_383, 16_384, 39_999].map(|place| all[place]);
    few.iter()
        .for_each(|&entity| world.insert(entity, Rich).unwrap());
    let mut pairs = Vec::new();
    world
        .query_filtered::<Entity, With<Rich>>()
        .for_each_pair(|a, b| pairs.push([a, b]));
    let expected = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
    assert_eq!(pairs, expected.map(|pair| pair.map(|place| few[place])));
}

#[test]
fn others_of_others_leave_out_both() {
    let mut world = World::new();
    world.spawn_batch((0..4).map(Gold));
    let mut triples = 0;
    world
        .query::<(Entity, &mut Gold)>()
        .for_each_with_others(|(first, _), others| {
            assert!(others.get_many_mut([first]).is_err());
            others.for_each_with_others(|(second, _), rest| {
                assert!(!rest.contains(first) && !rest.contains(second));
                triples += rest.count();
            });
        });
    assert_eq!(triples, 4 * 3 * 2);
}

#[test]
fn vector_and_scalar_paths_give_the_same_bits() {
    #[component]
    struct Place(f32);
    #[component]
    struct Pace(f32);

    // A fused multiply-add or a reordered sum would round differently.
    let step = |place: f32, pace: f32| place * 0.9997 + pace * 0.016;
    let start = |n: u16| (f32::from(n).sqrt(), 1.0 / f32::from(n + 3));
    let expected = Vec::from_iter((0..700).map(start).map(|(place, pace)| step(place, pace)));
    for vector in [false, true] {
        let mut world = World::new();
        world.set_vector_path(vector);
        world.spawn_batch(
            (0..700)
                .map(start)
                .map(|(place, pace)| (Place(place), Pace(pace))),
        );
        let mut sum = 0.0_f32;
        world
            .query::<(&mut Place, &Pace)>()
            .for_each(|(place, pace)| {
                place.0 = step(place.0, pace.0);
                sum += place.0;
            });
        let places = world
            .query::<&Place>()
            .into_iter()
            .map(|place| place.0.to_bits());
        assert!(places.eq(expected.iter().map(|place| place.to_bits())));
        assert_eq!(sum.to_bits(), expected.iter().sum::<f32>().to_bits());
    }
}
