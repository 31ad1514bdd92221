//! Queued changes, and `Column`, which makes its changes at once.

use crate::observe::{Game, Log, panic_of, warnings_of};
use quadrille_ecs::prelude::*;

#[component]
#[derive(PartialEq)]
struct Egg(u32);

#[component]
struct Warm;

#[resource]
struct Nest(Entity);

fn count_eggs(eggs: Query<&Egg>, mut log: ResMut<Log>) {
    log.note(eggs.count());
}

#[test]
fn commands_apply_after_their_system_and_before_the_next() {
    fn lay(mut commands: Commands, eggs: Query<&Egg>, log: ResMut<Log>) {
        commands.spawn(Egg(0));
        count_eggs(eggs, log);
    }
    assert_eq!(Game::new((count_eggs, lay, count_eggs)).tick(), "0 0 1");
}

#[test]
fn spawn_returns_the_final_id() {
    let mut world = World::new();
    let old = world.spawn(Egg(0));
    world.despawn(old).unwrap();
    let lay = |mut commands: Commands| {
        let egg = commands.spawn(Egg(1));
        commands.insert(egg, Warm);
        commands.insert_resource(Nest(egg));
    };
    world.run(lay).unwrap();
    let egg = world.resource::<Nest>().unwrap().0;
    assert_eq!(
        (egg.to_string(), world.get(egg)),
        ("0v2".into(), Some(&Egg(1)))
    );
    assert!(world.has::<Warm>(egg));
}

#[test]
fn reserved_slot_goes_to_no_other_spawn() {
    let mut world = World::new();
    let lay = |mut commands: Commands| {
        commands.run(|world| _ = world.spawn(Egg(2)));
        commands.spawn(Egg(1));
    };
    world.run(lay).unwrap();
    assert!(world.query::<&Egg>().into_iter().eq(&[Egg(1), Egg(2)]));
}

#[test]
fn command_on_a_dead_entity_is_skipped_and_logged() {
    let mut world = World::new();
    let egg = world.spawn(Egg(0));
    let system = move |mut commands: Commands| {
        commands.despawn(egg);
        commands.despawn(egg);
        commands.insert(egg, Warm);
        commands.remove::<Egg>(egg);
        commands.set_name(egg, "egg");
        commands.spawn(Warm);
    };
    let skipped = [
        "despawn",
        "insert `Warm` on",
        "remove a component from",
        "name",
    ]
    .map(|action| format!("skipped a command: cannot {action} entity 0v1: it was despawned"));
    assert_eq!(warnings_of(|| world.run(system).unwrap()), skipped);
    assert_eq!(world.len(), 1);
}

#[test]
fn commands_of_a_system_that_fails_or_panics_still_apply() {
    fn fail(mut commands: Commands) -> Result {
        commands.spawn(Egg(1));
        Err(Error::new("cracked"))
    }
    fn crash(mut commands: Commands) {
        commands.spawn(Egg(2));
        panic!("dropped");
    }
    let mut world = World::new();
    assert!(world.run(fail).is_err());
    assert_eq!(
        panic_of(|| world.run(crash)),
        "system `crash` panicked: dropped"
    );
    world
        .run(|mut commands: Commands| _ = commands.spawn(Egg(3)))
        .unwrap();
    assert!(
        world
            .query::<&Egg>()
            .into_iter()
            .eq(&[Egg(1), Egg(2), Egg(3)])
    );
}

#[test]
fn spawn_queued_by_a_world_that_was_replaced_is_skipped() {
    let mut world = World::new();
    let restart = |mut commands: Commands| {
        commands.run(|world| *world = World::new());
        commands.spawn(Egg(1));
    };
    assert_eq!(
        warnings_of(|| world.run(restart).unwrap()),
        [
            "skipped a command: cannot spawn entity 0v1: the world was replaced after its id was given out"
        ]
    );
    assert!(world.is_empty());
}

#[test]
fn column_changes_are_there_at_once() {
    let mut world = World::new();
    let egg = world.spawn(());
    let swap = move |mut eggs: Column<Egg>| -> Result {
        eggs.insert(egg, Egg(1))?;
        eggs.get_mut(egg).unwrap().0 += 1;
        assert_eq!(eggs.remove(egg), Some(Egg(2)));
        assert!(!eggs.has(egg) && eggs.try_remove(egg)?.is_none());
        eggs.insert(egg, Egg(3))
    };
    world.run(swap).unwrap();
    assert_eq!(world.column().get(egg), Some(&Egg(3)));
}

#[test]
fn retain_visits_in_slot_order_and_may_change_what_it_keeps() {
    let mut world = World::new();
    let eggs = Vec::from_iter(world.spawn_batch((0..300).map(Egg)));
    let mut visited = Vec::new();
    world.column::<Egg>().retain(|entity, egg| {
        visited.push(entity);
        egg.0 += 1;
        egg.0 % 150 == 0
    });
    assert_eq!(visited, eggs);
    assert!(world.query::<&Egg>().into_iter().eq(&[Egg(150), Egg(300)]));
}

#[test]
fn spawned_child_is_its_parents_last_or_dies_with_it() -> Result {
    let mut world = World::new();
    let [hen, gone] = [(); 2].map(|()| world.spawn(Warm));
    world.run(move |mut commands: Commands| {
        commands.spawn_child(hen, Egg(1));
        let second = commands.spawn_child(hen, Egg(2));
        commands.spawn_child(second, Egg(3));
        commands.despawn(gone);
        commands.spawn_child(gone, Egg(4));
    })?;
    let eggs = world
        .tree()
        .descendants(hen)
        .map(|it| world.get::<Egg>(it).unwrap().0);
    assert_eq!((Vec::from_iter(eggs), world.len()), (vec![1, 2, 3], 4));
    Ok(())
}

#[test]
fn commands_read_a_read_only_resource_without_a_parameter() -> Result {
    #[resource(read_only)]
    struct Recipes(u32);

    let read = |commands: &Commands| commands.read_only_resource::<Recipes>().map(|it| it.0);
    let mut world = World::new();
    world.run(move |commands: Commands| assert_eq!(read(&commands), None))?;
    world.insert_resource(Recipes(3));
    world.run(move |commands: Commands| assert_eq!(read(&commands), Some(3)))
}
