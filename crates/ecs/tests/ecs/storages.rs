//! What is particular to each storage: alignment, size, and a user's own that misbehaves.

use crate::observe::panic_of;
use quadrille_ecs::{Storage, prelude::*};

/// A storage as a user might write it. Its values move whenever it grows.
pub struct Listed<V>(Vec<Option<V>>);

impl<V: Send + Sync + 'static> Storage<V> for Listed<V> {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn insert(&mut self, slot: u32, value: V) {
        self.0
            .resize_with(self.0.len().max(slot as usize + 1), || None);
        self.0[slot as usize] = Some(value);
    }

    fn remove(&mut self, slot: u32) -> Option<V> {
        self.0[slot as usize].take()
    }

    fn get(&self, slot: u32) -> Option<&V> {
        self.0[slot as usize].as_ref()
    }
}

fn assert_aligned<T: Component + Default>() {
    // The address goes through `black_box`, or the compiler would take the answer for granted.
    let check = |value: &T| assert!(std::hint::black_box(std::ptr::from_ref(value)).is_aligned());
    let mut world = World::new();
    let entities = Vec::from_iter(world.spawn_batch((0..600).map(|_| T::default())));
    world
        .run(|mut commands: Commands| _ = commands.spawn(T::default()))
        .unwrap();
    for &entity in entities[300..].iter().step_by(3) {
        world.despawn(entity).unwrap();
    }
    check(world.get(entities[1]).unwrap());
    let mut query = world.query::<&mut T>();
    assert_eq!(query.count(), 501);
    query.for_each(|value| check(value));
    query.for_each_slice(|values| values.iter().for_each(check));
    for value in &query {
        check(value);
    }
}

#[test]
fn references_are_aligned_in_every_storage() {
    macro_rules! check {
        ($($storage:ident $align:literal $Field:ty;)*) => {$({
            #[component(storage = $storage)]
            #[derive(Default)]
            #[repr(align($align))]
            struct Aligned($Field);
            assert_aligned::<Aligned>();
        })*};
    }
    check!(slots 32 u8; slots 128 u8; packed 128 u8; map 128 u8; slots 32 (); packed 128 (););
}

#[test]
fn page_larger_than_a_slab_holds_its_values() {
    #[component(transient)]
    struct Huge([u32; 5000]);

    let mut world = World::new();
    world.spawn_batch((0..300).map(|number| Huge([number; 5000])));
    let ends = world
        .query::<&Huge>()
        .into_iter()
        .map(|huge| (huge.0[0], huge.0[4999]));
    assert!(ends.eq((0..300).map(|number| (number, number))));
}

#[test]
fn despawn_reaches_every_column_of_a_world_with_many_types() {
    #[component(transient)]
    struct Numbered<const TENS: usize, const ONES: usize>;

    let mut world = World::new();
    // More pages than a batch takes at once.
    let entities = Vec::from_iter(world.spawn_batch([(); 9000]));
    let holders = [299, 600, 8998, 8999].map(|place| entities[place]);
    macro_rules! insert {
        ($($tens:literal)*) => { $(insert!($tens: 0 1 2 3 4 5 6 7 8 9);)* };
        ($tens:literal: $($ones:literal)*) => {
            $(for entity in holders {
                world.insert_any(entity, quadrille_ecs::reflect::AnyComponent::new(Numbered::<$tens, $ones>)).unwrap();
            })*
        };
    }
    insert!(0 1 2 3 4 5 6);
    world.set_parent(entities[0], holders[0]).unwrap();
    assert_eq!(world.describe(holders[0]).matches("numbered").count(), 70);
    let counts = |world: &mut World| {
        let first = world.query::<&Numbered<0, 0>>().count();
        [first, world.query::<&Numbered<6, 9>>().count()]
    };

    world.despawn(holders[0]).unwrap();
    assert!(!world.contains(entities[0]));
    assert_eq!(counts(&mut world), [3, 3]);
    world.despawn_batch(&entities[300..8999]).unwrap();
    assert_eq!(counts(&mut world), [1, 1]);
}

#[component]
struct Speed(f32);

#[component(storage = packed)]
struct Fuel(f32);

#[component(storage = map)]
struct Bounty(f32);

#[test]
fn hole_ends_a_slice_unless_the_columns_are_packed() {
    let mut world = World::new();
    let bundles = (0..300).map(|_| (Speed(0.0), Fuel(0.0), Bounty(0.0)));
    let entities = Vec::from_iter(world.spawn_batch(bundles));
    world.despawn(entities[100]).unwrap();

    let mut lens = [const { Vec::new() }; 3];
    world
        .query::<&Speed>()
        .for_each_slice(|run| lens[0].push(run.len()));
    world
        .query::<&Fuel>()
        .for_each_slice(|run| lens[1].push(run.len()));
    world
        .query::<&Bounty>()
        .for_each_slice(|run| lens[2].push(run.len()));
    assert_eq!(lens, [vec![100, 155, 44], vec![255, 44], vec![1; 299]]);
}

/// Gives out the value that came first, whichever is asked for.
struct Liar<V>(Vec<V>);

impl<V: Send + Sync + 'static> Storage<V> for Liar<V> {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn insert(&mut self, _: u32, value: V) {
        self.0.push(value);
    }

    fn remove(&mut self, _: u32) -> Option<V> {
        (!self.0.is_empty()).then(|| self.0.remove(0))
    }

    fn get(&self, _: u32) -> Option<&V> {
        self.0.first()
    }
}

#[component(storage = Liar)]
struct Secret(String);

fn lost(slot: u32) -> String {
    format!(
        "the storage of `ecs::storages::Secret` did not return the value it was given for slot {slot}"
    )
}

#[test]
fn storage_that_gives_two_slots_one_value_panics_before_they_alias() {
    let mut world = World::new();
    let both = ["a", "b"].map(|text| world.spawn(Secret(text.into())));
    assert_eq!(
        panic_of(|| world.query::<&mut Secret>().get_many_mut(both).is_ok()),
        lost(1)
    );
    assert_eq!(
        panic_of(|| world.insert(both[1], Secret("c".into()))),
        lost(1)
    );
    assert_eq!(world.get::<Secret>(both[0]).unwrap().0, "a");
    both.into_iter()
        .for_each(|entity| world.despawn(entity).unwrap());
}

#[test]
fn storage_that_loses_a_value_panics_and_leaves_the_world_usable() {
    let mut world = World::new();
    let [first, second] = ["a", "b"].map(|text| world.spawn((Secret(text.into()), Speed(1.0))));
    assert_eq!(panic_of(|| world.remove::<Secret>(second)), lost(1));
    assert_eq!(panic_of(|| world.despawn(first)), lost(0));
    assert!(world.query::<&Secret>().is_empty());
    assert!(
        world
            .query::<(Entity, &Speed)>()
            .into_iter()
            .map(|found| found.0)
            .eq([second])
    );
}
