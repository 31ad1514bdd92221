//! Each value is dropped once, even when a `Drop` panics, and the world stays usable.

use crate::observe::panic_of;
use crate::storages::Listed;
use quadrille_ecs::prelude::*;
use std::cell::RefCell;

thread_local!(static DROPPED: RefCell<Vec<u8>> = RefCell::default());

/// The numbers of the values dropped since the last call, sorted.
fn dropped() -> Vec<u8> {
    let mut numbers = DROPPED.take();
    numbers.sort_unstable();
    numbers
}

/// Numbers from here up panic as they are dropped.
const BOMB: u8 = 100;

struct Loud(Box<u8>);

impl Drop for Loud {
    fn drop(&mut self) {
        DROPPED.with_borrow_mut(|dropped| dropped.push(*self.0));
        assert!(*self.0 < BOMB, "boom");
    }
}

/// Calls a generic test with the constructor of a component in each storage.
macro_rules! in_every_storage {
    ($test:ident) => {
        $test(InSlots);
        $test(InPacked);
        $test(InMap);
        $test(InOwn);
    };
}

#[component(transient)]
struct InSlots(Loud);

#[component(transient, storage = packed)]
struct InPacked(#[expect(dead_code)] Loud);

#[component(transient, storage = map)]
struct InMap(#[expect(dead_code)] Loud);

#[component(transient, storage = Listed)]
struct InOwn(#[expect(dead_code)] Loud);

/// Goes on the same entities, to show that one panic spares no other value.
#[component(transient)]
struct Beside(#[expect(dead_code)] Loud);

fn loud(number: u8) -> Loud {
    Loud(Box::new(number))
}

/// Three entities, of which the middle one holds a bomb.
fn minefield<T: Component>(new: fn(Loud) -> T) -> (World, Entity) {
    let mut world = World::new();
    let entities = [(1, 11), (BOMB, 12), (3, 13)]
        .map(|(own, beside)| world.spawn((new(loud(own)), Beside(loud(beside)))));
    (world, entities[1])
}

/// Uses the world some more, and ends it.
#[track_caller]
fn assert_rest<T: Component>(mut world: World, new: fn(Loud) -> T, holders: usize, rest: &[u8]) {
    assert_eq!(world.query::<&T>().into_iter().count(), holders);
    world.spawn(new(loud(50)));
    drop(world);
    assert_eq!(dropped(), [rest, &[50]].concat());
}

#[test]
fn panic_in_an_overwrite_keeps_the_new_value() {
    fn test<T: Component>(new: fn(Loud) -> T) {
        let (mut world, mined) = minefield(new);
        assert_eq!(panic_of(|| world.insert(mined, new(loud(2)))), "boom");
        assert_eq!(dropped(), [BOMB]);
        assert_rest(world, new, 3, &[1, 2, 3, 11, 12, 13]);
    }
    in_every_storage!(test);
}

#[test]
fn panic_in_a_queued_remove_spares_the_later_commands() {
    fn test<T: Component>(new: fn(Loud) -> T) {
        let (mut world, mined) = minefield(new);
        let strip = move |mut commands: Commands| {
            commands.remove::<T>(mined);
            commands.remove::<Beside>(mined);
        };
        assert_eq!(
            panic_of(|| world.run(strip.named("strip"))),
            "system `strip` panicked: boom"
        );
        assert_eq!(dropped(), [12, BOMB]);
        assert_rest(world, new, 2, &[1, 3, 11, 13]);
    }
    in_every_storage!(test);
}

#[test]
fn panic_in_a_despawn_still_ends_the_entity_and_its_children() {
    fn test<T: Component>(new: fn(Loud) -> T) {
        let (mut world, mined) = minefield(new);
        let child = world.spawn(new(loud(BOMB + 1)));
        world.set_parent(child, mined).unwrap();
        assert_eq!(panic_of(|| world.despawn(mined)), "boom");
        assert_eq!(dropped(), [12, BOMB, BOMB + 1]);
        assert!(!world.contains(mined) && !world.contains(child));
        assert_rest(world, new, 2, &[1, 3, 11, 13]);
    }
    in_every_storage!(test);
}

#[test]
fn panic_in_a_clear_still_empties_the_world() {
    fn test<T: Component>(new: fn(Loud) -> T) {
        let (mut world, _) = minefield(new);
        assert_eq!(panic_of(|| world.clear()), "boom");
        assert_eq!(dropped(), [1, 3, 11, 12, 13, BOMB]);
        assert!(world.is_empty());
        assert_rest(world, new, 0, &[]);
    }
    in_every_storage!(test);
}

#[test]
fn panics_as_the_world_ends_drop_everything_once() {
    fn test<T: Component>(new: fn(Loud) -> T) {
        let (mut world, _) = minefield(new);
        world.spawn(Beside(loud(BOMB + 1)));
        assert_eq!(panic_of(|| drop(world)), "boom");
        assert_eq!(dropped(), [1, 3, 11, 12, 13, BOMB, BOMB + 1]);
    }
    in_every_storage!(test);
}

#[test]
fn panics_in_resources_as_the_world_ends_drop_everything_once() {
    #[resource(transient)]
    struct Kept<const N: usize>(#[expect(dead_code)] Loud);

    let (mut world, _) = minefield(InSlots);
    world.insert_resource(Kept::<1>(loud(BOMB + 1)));
    world.insert_resource(Kept::<2>(loud(BOMB + 2)));
    assert_eq!(panic_of(|| drop(world)), "boom");
    assert_eq!(dropped(), [1, 3, 11, 12, 13, BOMB, BOMB + 1, BOMB + 2]);
}

#[test]
fn panic_in_a_tags_drop_happens_once() {
    #[component(transient)]
    struct Fuse;

    impl Drop for Fuse {
        fn drop(&mut self) {
            drop(loud(BOMB));
        }
    }

    let mut world = World::new();
    let entity = world.spawn(Fuse);
    assert_eq!(panic_of(|| world.despawn(entity)), "boom");
    drop(world);
    assert_eq!(dropped(), [BOMB]);
}

#[test]
fn bundle_that_names_a_type_twice_keeps_the_later_and_drops_each_once() {
    let mut world = World::new();
    let entity = world.spawn((InSlots(loud(1)), (Beside(loud(2)), InSlots(loud(3)))));
    assert_eq!(
        (dropped(), *world.get::<InSlots>(entity).unwrap().0.0),
        (vec![1], 3)
    );
    world
        .insert(entity, (InSlots(loud(4)), InSlots(loud(5))))
        .unwrap();
    assert_eq!(
        (dropped(), *world.get::<InSlots>(entity).unwrap().0.0),
        (vec![3, 4], 5)
    );
    drop(world);
    assert_eq!(dropped(), [2, 5]);
}

#[test]
fn insert_queued_after_a_despawn_is_skipped_and_its_value_dropped() {
    let mut world = World::new();
    let entity = world.spawn(());
    let despawn = move |mut commands: Commands| commands.despawn(entity);
    let insert = move |mut commands: Commands| commands.insert(entity, InSlots(loud(1)));
    world.run((despawn, insert)).unwrap();
    assert_eq!(dropped(), [1]);
    assert!(world.is_empty());
}

#[test]
fn queue_that_never_runs_drops_its_values() {
    let mut queue = quadrille_ecs::CommandQueue::default();
    queue.spawn(InSlots(loud(1)));
    queue.spawn(InSlots(loud(2)));
    drop(queue);
    assert_eq!(dropped(), [1, 2]);
}
