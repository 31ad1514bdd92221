//! What must not touch the heap once a world has warmed up.
#![allow(unsafe_code)]

use quadrille_ecs::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[track_caller]
fn assert_allocates_only_at_first(mut round: impl FnMut()) {
    let mut allocations = |rounds| {
        let before = ALLOCATIONS.get();
        (0..rounds).for_each(|_| round());
        ALLOCATIONS.get() - before
    };
    assert!(allocations(4) > 0, "the counter is not counting");
    assert_eq!(allocations(10), 0);
}

fn assert_respawning_is_free<B: Bundle>(bundle: fn() -> B) {
    let (mut world, mut entities) = (World::new(), Vec::new());
    assert_allocates_only_at_first(|| {
        entities.extend((0..600).map(|_| world.spawn(bundle())));
        entities
            .drain(..)
            .for_each(|entity| world.despawn(entity).unwrap());
    });
}

#[component]
struct Age(u32);

#[component]
struct Old;

#[event]
struct Died(Entity);

#[test]
fn spawning_an_empty_entity_allocates_nothing_in_the_steady_state() {
    assert_respawning_is_free(|| ());
}

#[test]
fn spawning_plain_components_allocates_nothing_in_the_steady_state() {
    assert_respawning_is_free(|| (Age(0), Old));
}

#[test]
fn schedule_with_commands_and_events_allocates_nothing_in_the_steady_state() {
    fn age(mut ages: Query<(Entity, &mut Age)>, mut died: EventWriter<Died>) {
        ages.for_each(|(entity, age)| {
            age.0 += 1;
            died.send(Died(entity));
        });
    }
    fn replace(died: EventReader<Died>, mut commands: Commands) {
        for &Died(entity) in &died {
            commands.despawn(entity);
            commands.spawn(Age(0));
        }
    }

    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.set_threads(1);
    world.spawn_batch((0..100).map(Age));
    schedule.add((age, replace)).unwrap();
    assert_allocates_only_at_first(|| schedule.run(&mut world).unwrap());
    assert_eq!(world.len(), 100);
}

#[test]
fn rules_over_pages_that_settle_and_refill_allocate_nothing_in_the_steady_state() {
    fn age(age: &mut Age) {
        age.0 += 1;
    }
    fn die(entity: Entity, age: &Age, mut died: EventWriter<Died>, commands: &mut CommandQueue) {
        if age.0.is_multiple_of(2) {
            died.send(Died(entity));
            commands.despawn(entity);
        }
    }
    fn replace(died: EventReader<Died>, mut commands: Commands) {
        died.iter().for_each(|_| _ = commands.spawn(Age(0)));
    }

    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.set_threads(1);
    world.spawn_batch((0..600).map(Age));
    schedule.add((age, die, replace)).unwrap();
    assert_allocates_only_at_first(|| schedule.run(&mut world).unwrap());
    assert_eq!(world.len(), 600);
}
