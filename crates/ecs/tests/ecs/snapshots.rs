//! The edges of snapshots and checksums. That a restored run goes on unchanged is checked on
//! random games.

use crate::observe::{Game, Log, error_of, warnings_of};
use quadrille_ecs::prelude::*;
use std::collections::HashMap;

#[component]
#[derive(PartialEq)]
struct Health(u32);

#[component]
struct Aim(Entity);

#[component(transient)]
#[derive(Default)]
struct Sprite;

#[resource]
struct Score(u32);

#[resource(transient)]
struct Volume(u8);

#[event]
struct Hit(u32);

#[test]
fn rollback_across_a_despawn_brings_back_ids_references_and_the_checksum() {
    let mut world = World::new();
    let (orc, dead) = (world.spawn(Health(3)), world.spawn(Health(0)));
    let archers = [orc, dead].map(|target| world.spawn(Aim(target)));
    world.set_name(orc, "orc").unwrap();
    world.despawn(dead).unwrap();
    let before = world.snapshot();

    world.despawn(orc).unwrap();
    let later = [1, 2, 3].map(|health| world.spawn(Health(health)));
    world.restore(&before);
    assert_eq!(
        archers.map(|archer| world.get(world.get::<Aim>(archer).unwrap().0)),
        [Some(&Health(3)), None]
    );
    assert!(later.iter().all(|&entity| !world.contains(entity)));
    assert_eq!(
        (world.tree().lookup("/orc"), world.checksum()),
        (Some(orc), before.checksum())
    );
    assert_eq!(world.spawn(Health(2)), later[1]);
}

#[test]
fn snapshot_outlives_its_world_and_can_be_read() {
    let mut world = World::new();
    let (orc, ghost) = (world.spawn((Health(3), Sprite)), world.spawn(()));
    world.insert_resource(Score(9));
    world.insert_resource(Volume(1));
    let snapshot = world.snapshot();
    drop(world);
    assert!(snapshot.entities().eq([orc, ghost]));
    assert_eq!(
        (snapshot.get(orc), snapshot.get::<Health>(ghost)),
        (Some(&Health(3)), None)
    );
    assert_eq!(snapshot.resource::<Score>().unwrap().0, 9);
    assert!(snapshot.get::<Sprite>(orc).is_none() && snapshot.resource::<Volume>().is_none());
    assert_eq!(format!("{snapshot:?}"), "Snapshot of 2 entities");
}

#[test]
fn snapshot_shares_the_pages_that_were_not_written() {
    let mut world = World::new();
    let all = Vec::from_iter(world.spawn_batch((0..25_600).map(Health)));
    let first = world.snapshot();
    assert_eq!(world.query::<&mut Health>().iter().count(), all.len());
    let unchanged = world.snapshot().unshared_size(Some(&first));
    world.get_mut::<Health>(all[300]).unwrap().0 = 0;
    let one_page = world.snapshot().unshared_size(Some(&first)) - unchanged;
    assert!(
        unchanged < 256 && (1024..2048).contains(&one_page),
        "{unchanged}, {one_page}"
    );
    assert!(first.unshared_size(None) > all.len() * size_of::<Health>());
}

#[test]
fn restore_puts_back_resources_and_the_seed_and_leaves_transients() {
    let mut world = World::new();
    let orc = world.spawn(Health(1));
    let before = world.snapshot();
    world.set_seed(5);
    world.insert_resource(Score(1));
    world.insert_resource(Volume(7));
    world.insert(orc, Sprite).unwrap();
    world.restore(&before);
    assert!(world.seed() == 0 && !world.has_resource::<Score>());
    assert!(world.has::<Sprite>(orc) && world.resource::<Volume>().unwrap().0 == 7);

    world.replace_with(&before).unwrap();
    assert!(world.has::<Health>(orc) && !world.has::<Sprite>(orc));
}

#[test]
fn entity_that_comes_back_gets_the_transients_that_it_requires() {
    #[component(requires(Sprite))]
    struct Visible;

    let mut world = World::new();
    let entity = world.spawn(Visible);
    let before = world.snapshot();
    world.despawn(entity).unwrap();
    world.restore(&before);
    assert!(world.has::<Sprite>(entity));
}

#[test]
fn snapshot_whose_type_has_a_taken_name_changes_nothing() {
    #[component(name = "health")]
    struct Impostor;

    let (mut world, mut other) = (World::new(), World::new());
    let orc = world.spawn(Health(1));
    other.spawn(Impostor);
    assert!(error_of(world.replace_with(&other.snapshot())).contains("are named `health`"));
    assert_eq!(world.get(orc), Some(&Health(1)));
}

#[test]
fn system_may_restore_the_world_in_the_middle_of_a_run() {
    let report =
        |changed: Query<&Health, Changed<Health>>, mut runs: Local<u32>, mut log: ResMut<Log>| {
            *runs += 1;
            log.note(format!("{}:{}", *runs, changed.count()));
        };
    // It has no state of any system, so restoring it takes theirs from under them.
    let mut start = World::new();
    start.spawn(Health(1));
    let start = start.snapshot();
    let mut game = Game::new((move |world: &mut World| world.restore(&start), report));
    assert_eq!([game.tick(), game.tick()], ["1:1", "1:1"]);
}

#[test]
fn restored_local_that_no_longer_fits_starts_again_with_a_warning() {
    let mut old = Game::new((|mut word: Local<String>| word.push('a')).named("count"));
    old.tick();
    let count = |mut runs: Local<u32>, mut log: ResMut<Log>| {
        *runs += 1;
        log.note(*runs);
    };
    let mut game = Game::new(count.named("count"));
    game.tick();
    game.world.restore(&old.world.snapshot());
    let warnings = warnings_of(|| assert_eq!(game.tick(), "1"));
    assert!(
        warnings[0].starts_with("the saved `local` of system `main/count` no longer fits its type")
    );
}

#[test]
fn repeated_run_shows_only_the_events_that_are_new() {
    let hear =
        |hits: EventReader<Hit>, mut log: ResMut<Log>| hits.iter().for_each(|hit| log.note(hit.0));
    let mut game = Game::of(Schedule::presentation("frame"), hear);
    let start = game.world.snapshot();
    for (sent, heard) in [(&[1, 2][..], "1 2"), (&[1, 1, 3], "1 3")] {
        game.world.restore(&start);
        sent.iter().for_each(|&number| game.world.send(Hit(number)));
        assert_eq!(game.tick(), heard);
    }
    game.world.replace_with(&start).unwrap();
    game.world.send(Hit(1));
    assert_eq!(game.tick(), "1");
}

#[test]
fn checksum_notices_every_part_of_the_state() {
    let changes: [fn(&mut World, Entity); 10] = [
        |_, _| {},
        |world, _| world.set_seed(1),
        |world, orc| world.get_mut::<Health>(orc).unwrap().0 += 1,
        |world, orc| _ = world.remove::<Health>(orc),
        |world, orc| world.set_name(orc, "orc").unwrap(),
        |world, _| world.insert_resource(Score(0)),
        |world, _| world.send(Hit(0)),
        |world, _| world.run(|mut rng: Rng| _ = rng.u64()).unwrap(),
        |world, _| world.run(|_: Rng| {}).unwrap(),
        |world, _| {
            let brief = world.spawn(Health(0));
            world.despawn(brief).unwrap();
        },
    ];
    let checksums = changes.map(|change| {
        let mut world = World::new();
        let orc = world.spawn(Health(1));
        world.checksum();
        change(&mut world, orc);
        world.checksum()
    });
    assert_eq!(Set::from(checksums).len(), changes.len());
}

#[test]
fn checksum_ignores_registration_order_map_order_transients_and_the_kind_of_nan() {
    #[component]
    struct Ledger(HashMap<u32, f32>);

    let checksums = [false, true].map(|other| {
        let mut world = World::new();
        let nan = if other { -f32::NAN } else { f32::NAN };
        if other {
            world.register::<Aim>().unwrap();
            world.register::<Ledger>().unwrap();
            world.insert_resource(Volume(3));
        }
        let orc = world.spawn((Health(1), Ledger((0..50).map(|key| (key, nan)).collect())));
        if other {
            world.insert(orc, Sprite).unwrap();
        }
        world.checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn built_in_systems_count_in_a_checksum_only_once_they_remember_something() {
    fn idle(
        _: (Entered<With<Health>>, Removed<Health>, EventReader<Hit>),
        _: Query<Entity, Changed<Health>>,
        _: (Local<Vec<u8>>, Rng),
    ) {
    }
    let checksum = |key: Option<&'static str>, hits: u32| {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        if let Some(key) = key {
            schedule.add(idle.named(key)).unwrap();
        }
        (0..hits).for_each(|hit| world.send(Hit(hit)));
        (0..3).for_each(|_| schedule.run(&mut world).unwrap());
        world.checksum()
    };
    assert_eq!(checksum(Some("quadrille:idle"), 0), checksum(None, 0));
    assert_ne!(checksum(Some("quadrille:idle"), 1), checksum(None, 1));
    assert_ne!(checksum(Some("idle"), 0), checksum(None, 0));
}

#[test]
fn a_write_through_an_option_is_undone_though_the_first_match_has_no_value() {
    #[component]
    struct Sentry(u8);
    #[component]
    struct Buckler(u32);
    let mut world = World::new();
    let [_, guard] = [0, 1].map(|n| world.spawn(Sentry(n)));
    world.insert(guard, Buckler(10)).unwrap();
    let before = world.snapshot();
    for (_, buckler) in world.query::<(&Sentry, Option<&mut Buckler>)>() {
        if let Some(buckler) = buckler {
            buckler.0 = 0;
        }
    }
    assert_ne!(world.checksum(), before.checksum());
    world.restore(&before);
    assert_eq!(world.get::<Buckler>(guard).unwrap().0, 10);
}
