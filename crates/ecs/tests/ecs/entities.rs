//! Handles, the slots that spawns take, bundles and resources.

use crate::observe::{error_of, panic_of, slot};
use quadrille_ecs::prelude::*;

#[component]
#[derive(PartialEq)]
struct Health(u32);

#[component]
struct Speed(u32);

#[component]
struct Flying;

#[component(transient)]
struct Glow(#[expect(dead_code)] u8);

#[resource]
#[derive(PartialEq)]
struct Score(u32);

#[test]
fn optional_handle_is_eight_bytes() {
    assert_eq!(size_of::<Option<Entity>>(), 8);
}

#[test]
fn handle_survives_bits_and_serde() {
    let mut world = World::new();
    let old = world.spawn_batch([(); 4]).last().unwrap();
    world.despawn(old).unwrap();
    let entity = world.spawn(());
    assert_eq!(format!("{entity} {entity:?}"), "3v2 3v2");
    assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    let text = serde_json::to_string(&entity).unwrap();
    assert_eq!(serde_json::from_str::<Entity>(&text).unwrap(), entity);
}

#[test]
fn bits_with_no_generation_are_no_handle() {
    assert_eq!(Entity::from_bits(7), None);
    let error = serde_json::from_str::<Entity>("7").unwrap_err();
    assert_eq!(
        error.to_string(),
        "invalid value: integer `7`, expected an entity"
    );
}

#[test]
fn stale_handle_does_not_reach_the_slots_next_owner() {
    let mut world = World::new();
    let stale = world.spawn(Health(1));
    world.despawn(stale).unwrap();
    let owner = world.spawn(Health(2));
    assert_eq!(slot(owner), slot(stale));

    assert_eq!(
        error_of(world.despawn(stale)),
        "cannot despawn entity 0v1: it was despawned"
    );
    assert_eq!(
        error_of(world.insert(stale, (Health(3), Flying))),
        "cannot insert `(Health, Flying)` on entity 0v1: it was despawned"
    );
    assert!(world.get::<Health>(stale).is_none() && world.get_mut::<Health>(stale).is_none());
    assert!(!world.has::<Health>(stale) && world.remove::<Health>(stale).is_none());
    assert!(world.query::<Entity>().get(stale).is_none());
    let mut column = world.column::<Health>();
    assert!(
        !column.has(stale) && column.get_mut(stale).is_none() && column.remove(stale).is_none()
    );
    assert_eq!(
        error_of(column.insert(stale, Health(4))),
        "cannot insert `Health` on entity 0v1: it was despawned"
    );
    assert_eq!(world.get(owner), Some(&Health(2)));
}

#[test]
fn handle_that_was_never_given_out_reaches_nothing() {
    let mut world = World::new();
    world.spawn(Health(1));
    // The next slot, a later owner of a living one, and the last slot of all.
    for bits in [1 << 32 | 1, 2 << 32, u64::MAX] {
        let entity = Entity::from_bits(bits).unwrap();
        assert!(!world.contains(entity) && world.get::<Health>(entity).is_none());
        assert!(world.query::<Option<&Health>>().get(entity).is_none());
        assert_eq!(
            error_of(world.despawn(entity)),
            format!("cannot despawn entity {entity}: it has not been spawned in this world")
        );
    }
}

#[test]
fn kinds_spawned_in_turn_keep_their_own_pages() {
    let mut world = World::new();
    let slots = [(); 2].map(|()| [world.spawn(Health(0)), world.spawn(Speed(0))].map(slot));
    assert_eq!(slots, [[0, 256], [1, 257]]);
}

#[test]
fn kind_ignores_order_repeats_tags_and_transients() {
    let mut world = World::new();
    let entities = [
        world.spawn((Health(0), Speed(0))),
        world.spawn((Speed(0), (Health(0), Speed(0)))),
        world.spawn((Flying, Glow(0), Health(0), Speed(0))),
    ];
    assert_eq!(entities.map(slot), [0, 1, 2]);
}

#[test]
fn generations_outlive_a_pages_change_of_kind() {
    let mut world = World::new();
    let old = world.spawn(Health(0));
    world.despawn(old).unwrap();
    assert_eq!(world.spawn(Speed(0)).to_string(), "0v2");
}

#[test]
fn insert_and_remove_move_no_value() {
    let mut world = World::new();
    let entity = world.spawn(Health(1));
    let address = |world: &World| std::ptr::from_ref(world.get::<Health>(entity).unwrap());
    let before = address(&world);
    world.insert(entity, (Speed(1), Flying)).unwrap();
    world.spawn_batch((0..2000).map(Health));
    assert_eq!(world.remove::<Speed>(entity).map(|speed| speed.0), Some(1));
    assert_eq!(address(&world), before);
}

#[test]
fn dropping_a_batch_spawns_the_rest() {
    let mut world = World::new();
    let mut batch = world.spawn_batch((0..5).map(Health));
    assert_eq!((batch.next().map(slot), batch.len()), (Some(0), 4));
    drop(batch);
    assert_eq!(world.len(), 5);
}

#[test]
fn batch_fills_the_holes_of_its_kind_first() {
    let mut world = World::new();
    let old = Vec::from_iter(world.spawn_batch((0..300).map(Health)));
    world
        .despawn_batch(&[old[270], old[63], old[64], old[255]])
        .unwrap();
    assert!(
        world
            .spawn_batch((1..6).map(Health))
            .map(slot)
            .eq([63, 64, 255, 270, 300])
    );
    let value = |slot| world.query_ref::<&Health, ()>().iter().nth(slot).unwrap().0;
    assert_eq!(
        [62, 63, 64, 65, 255, 270, 300].map(value),
        [62, 1, 2, 65, 3, 4, 5]
    );
}

#[test]
fn folded_batch_gives_the_entities_that_single_spawns_would() {
    let [mut batched, mut single] = [(); 2].map(|()| {
        let mut world = World::new();
        let old = Vec::from_iter(world.spawn_batch((0..600).map(Health)));
        let dying = Vec::from_iter(old.into_iter().step_by(7));
        world.despawn_batch(&dying).unwrap();
        world
    });
    let mut spawned = Vec::new();
    (batched.spawn_batch((0..400).map(Health))).for_each(|entity| spawned.push(entity));
    let wanted = Vec::from_iter((0..400).map(|number| single.spawn(Health(number))));
    assert_eq!(spawned, wanted);
    assert_eq!(batched.checksum(), single.checksum());
}

#[test]
fn batch_whose_reader_panics_keeps_the_entity_that_it_was_given() {
    let mut world = World::new();
    panic_of(|| {
        (world.spawn_batch((0..400).map(Health))).for_each(|entity| assert!(slot(entity) < 299))
    });
    assert_eq!((world.len(), world.query::<&Health>().count()), (300, 300));
}

#[test]
fn batch_whose_bundles_panic_keeps_the_entities_so_far() {
    let mut world = World::new();
    panic_of(|| {
        world
            .spawn_batch((0..400).map(|number| Health(number / (300 - number))))
            .count()
    });
    assert_eq!((world.len(), world.query::<&Health>().count()), (300, 300));
    assert_eq!(slot(world.spawn(Health(0))), 300);
}

#[test]
fn leaked_batch_leaves_no_entity_half_made() {
    let mut world = World::new();
    let mut batch = world.spawn_batch((0..400).map(|number| (Health(number), Speed(number))));
    batch.nth(299);
    std::mem::forget(batch);
    let later = world.spawn((Health(1), Speed(1)));
    assert_eq!(world.query::<(&Health, &Speed)>().count(), world.len());
    assert_eq!(world.get(later), Some(&Health(1)));
}

#[test]
fn batch_of_despawns_goes_on_past_a_dead_entity_and_names_it() {
    let mut world = World::new();
    let [a, dead, b] = [0, 1, 2].map(|health| world.spawn(Health(health)));
    world.despawn(dead).unwrap();
    let owner = world.spawn(Health(3));
    assert_eq!(
        error_of(world.despawn_batch(&[a, dead, b, a])),
        "cannot despawn entity 1v1: it was despawned"
    );
    assert!(world.entities().eq([owner]));
}

#[test]
fn clear_keeps_resources_and_old_handles_stay_dead() {
    let mut world = World::default();
    world.insert_resource(Score(1));
    let old = world.spawn(Health(1));
    world.clear();
    assert!(world.is_empty() && world.has_resource::<Score>());
    assert_ne!(world.spawn(Health(2)), old);
    assert!(!world.contains(old));
}

#[test]
fn resource_is_replaced_changed_and_removed() {
    let mut world = World::new();
    world.insert_resource(Score(1));
    world.insert_resource(Score(2));
    world.resource_mut::<Score>().unwrap().0 += 1;
    assert_eq!(world.remove_resource(), Some(Score(3)));
    assert_eq!(world.remove_resource::<Score>(), None);
    assert!(!world.has_resource::<Score>() && world.resource_mut::<Score>().is_err());
    assert_eq!(
        error_of(world.resource::<Score>()),
        "the world has no resource `Score`\n  \
         help: add it with `App::resource` or `World::insert_resource`, or take `Option<Res<Score>>`"
    );
}

#[test]
fn a_system_may_fail_with_a_string_or_a_boxed_error() {
    type Boxed = Box<dyn std::error::Error + Send + Sync>;
    let mut world = World::new();
    let errors = [
        world.run(|| -> Result { None.ok_or("no player")? }),
        world.run(|| Err::<(), _>(String::from("no player"))),
        world.run(|| Err::<(), Boxed>("no player".into())),
    ];
    for error in errors {
        assert!(error.unwrap_err().to_string().ends_with("no player"));
    }
}

#[test]
fn error_keeps_its_cause_under_context() {
    let error = Error::from("x".parse::<u8>().unwrap_err()).context("reading the score");
    assert_eq!(
        format!("{error:?}"),
        "reading the score: invalid digit found in string"
    );
    assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    assert!(error.downcast_ref::<std::fmt::Error>().is_none());
    let boxed: Box<dyn std::error::Error> = error.into();
    assert!(boxed.to_string().starts_with("reading the score: "));
}
