//! What an editor asks: rows by rank, values of any type, memory, and systems as data.

use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{ComponentType, ResourceType};

use crate::observe::spans_of;

#[component]
struct Girth(u64);
#[component]
struct Winged;
#[component]
struct Unmet;
#[resource]
struct Sum(u32);
#[event]
struct Coin;

#[test]
fn matches_agree_with_a_query_at_every_rank() {
    let mut world = World::new();
    let all = Vec::from_iter(world.spawn_batch((0..1500).map(Girth)));
    for (place, &entity) in all.iter().enumerate() {
        match place {
            _ if place % 7 == 0 || (256..512).contains(&place) => world.despawn(entity).unwrap(),
            _ if place % 3 == 0 => world.insert(entity, Winged).unwrap(),
            _ => {}
        }
    }
    let wanted = Vec::from_iter(world.query_filtered::<Entity, (With<Girth>, Without<Winged>)>());
    let (winged, unmet) = (ComponentType::of::<Winged>(), ComponentType::of::<Unmet>());
    let matches = world.matching(&[ComponentType::of::<Girth>()], &[winged, unmet]);
    assert_eq!(matches.len(), wanted.len());
    for rank in 0..wanted.len() + 2 {
        assert_eq!(matches.iter_from(rank).next(), wanted.get(rank).copied());
    }
    for entity in all {
        assert_eq!(matches.rank_of(entity), wanted.binary_search(&entity).ok());
    }
    assert!(world.matching(&[unmet], &[]).is_empty());
    assert_eq!(world.matching(&[], &[]).len(), world.len());
}

#[test]
fn world_and_snapshot_give_a_value_of_any_type_to_a_living_holder_only() {
    let mut world = World::new();
    let (gone, kept) = (world.spawn(Girth(1)), world.spawn(Girth(2)));
    world.insert_resource(Sum(3));
    world.despawn(gone).unwrap();
    let (girth, snapshot) = (ComponentType::of::<Girth>(), world.snapshot());
    assert_eq!(
        format!("{:?}", world.value_of(kept, girth)),
        "Some(Girth(2))"
    );
    assert_eq!(
        format!("{:?}", snapshot.value_of(kept, girth)),
        "Some(Girth(2))"
    );
    let sum = snapshot.resource_value(ResourceType::of::<Sum>());
    assert_eq!(format!("{sum:?}"), "Some(Sum(3))");
    world.spawn(Girth(4));
    assert!(world.value_of(gone, girth).is_none() && snapshot.value_of(gone, girth).is_none());
    assert!(world.has_any(kept, girth) && !world.has_any(gone, girth));
}

#[test]
fn usage_counts_holders_and_at_least_their_values() {
    let mut world = World::new();
    world
        .spawn_batch((0..1000).map(|n| (Girth(n), Winged)))
        .count();
    let usage = world.column_usage();
    let of = |name| usage.iter().find(|it| it.ty.name() == name).unwrap();
    assert_eq!((of("girth").holders, of("winged").holders), (1000, 1000));
    assert!((8000..16_000).contains(&of("girth").bytes) && of("winged").bytes < 500);
}

fn mint(mut coins: EventWriter<Coin>) {
    coins.send(Coin);
}

fn count(coins: EventReader<Coin>, mut sum: ResMut<Sum>) {
    sum.0 += coins.into_iter().count() as u32;
}

fn add_hundred(world: &mut World) -> Result {
    world.resource_mut::<Sum>()?.0 += 100;
    Ok(())
}

fn counting() -> (World, Schedule) {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.insert_resource(Sum(0));
    schedule.add((mint, count, add_hundred)).unwrap();
    (world, schedule)
}

#[test]
fn system_that_is_off_does_not_run_and_drops_its_events() {
    let (mut world, mut schedule) = counting();
    schedule.switch_off(|key| key != "mint");
    assert!(schedule.switched_off().eq(["count", "add_hundred"]));
    schedule.run(&mut world).unwrap();
    assert_eq!(world.resource::<Sum>().unwrap().0, 0);
    schedule.switch_off(|_| false);
    schedule.run(&mut world).unwrap();
    assert_eq!(world.resource::<Sum>().unwrap().0, 101);
}

#[test]
fn systems_are_listed_with_what_they_wait_for() {
    let (_, mut schedule) = counting();
    schedule.add((|| {}).setup(mint.named("first"))).unwrap();
    let systems = schedule.systems();
    assert_eq!(systems[0].triggers.as_deref(), Some("once"));
    let reason = "`add_hundred` takes `&mut World`".to_owned();
    assert_eq!(
        (&*systems[2].key, &systems[3].waits_for),
        ("count", &vec![(2, reason)])
    );
}

#[test]
fn each_system_runs_in_a_span_while_someone_listens() {
    let (mut world, mut schedule) = counting();
    world.set_threads(1);
    let seen = spans_of(|| schedule.run(&mut world).unwrap());
    assert_eq!(seen.len(), 3);
    for (span, key) in seen.iter().zip(["mint", "count", "add_hundred"]) {
        assert!(span.contains(key), "{span}");
    }
}
