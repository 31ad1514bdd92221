//! specs: `VecStorage`, storages fetched once for a call, and batch deletion.
//!
//! Other modes walk `DefaultVecStorage` as slices, flag writes, or keep rare data in a hash map.

mod frames;

use crate::passes::{Passes, zip};
use bench_suite::library::*;
use bench_suite::{Entry, enter, seq};
use rayon::prelude::*;
use specs::Join as _;
use specs::storage::{AccessMut, ComponentEvent, SharedGetMutStorage, SliceAccess, Tracked};
use specs::{
    BitSet, Builder, Component, DispatcherBuilder, Entity, ParJoin, System, World, WorldExt,
    WriteExpect,
};

/// With `SLICES`, an unfiltered pass walks whole storages, empty slots and all. Those hold zeroes,
/// so this mode enters only the workloads in which a zero that is read changes nothing.
pub struct Specs<const SLICES: bool = false> {
    world: World,
    passes: Passes<World>,
}

/// A component that a join hands out as a plain `&mut`.
trait Writable: Component<Storage: SharedGetMutStorage<Self>> {}
impl<T: Component<Storage: SharedGetMutStorage<T>>> Writable for T {}

trait Sliced: Component<Storage: SliceAccess<Self, Element = Self>> {}
impl<T: Component<Storage: SliceAccess<T, Element = T>>> Sliced for T {}

impl<const S: bool> Specs<S> {
    fn new() -> Self {
        Self {
            world: World::new(),
            passes: Passes::default(),
        }
    }
}

impl<const S: bool> Ecs for Specs<S> {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        self.world.delete_entities(entities).unwrap();
    }

    fn despawn_each(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| self.world.delete_entity(entity).unwrap());
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
    }
}

impl<const S: bool, T: Component<Storage: Default>> Register<T> for Specs<S> {
    fn register(&mut self) {
        self.world.register::<T>();
    }
}

macro_rules! spawn {
    ($($type:ident $index:tt),*) => {
        impl<const S: bool, $($type: Component),*> Spawn<($($type,)*)> for Specs<S> {
            fn spawn(&mut self, bundles: impl Iterator<Item = ($($type,)*)>, mut spawned: impl FnMut(Entity)) {
                {
                    let entities = self.world.entities();
                    let mut storages = ($(self.world.write_storage::<$type>(),)*);
                    for bundle in bundles {
                        let entity = entities.create();
                        $(storages.$index.insert(entity, bundle.$index).unwrap();)*
                        spawned(entity);
                    }
                }
                self.world.maintain();
            }

            fn spawn_batch(&mut self, mut bundles: impl Batch<($($type,)*)>, mut spawned: impl FnMut(Entity)) {
                // `create_iter` needs no atomics, but borrows the world, so it goes in chunks.
                let mut chunk = Vec::new();
                while bundles.len() > 0 {
                    chunk.extend(self.world.create_iter().take(bundles.len().min(1024)));
                    let mut storages = ($(self.world.write_storage::<$type>(),)*);
                    for (entity, bundle) in chunk.drain(..).zip(&mut bundles) {
                        $(storages.$index.insert(entity, bundle.$index).unwrap();)*
                        spawned(entity);
                    }
                }
            }
        }
    };
}
bench_suite::tuples!(spawn);

impl<const S: bool> SpawnEmpty for Specs<S> {
    fn spawn_empty(&mut self) -> Entity {
        self.world.create_entity().build()
    }
}

impl<const S: bool, T: Component<Storage: Default> + Copy> Insert<T> for Specs<S> {
    fn insert(&mut self, entities: &[Entity], value: T) {
        let mut storage = self.world.write_storage();
        for &entity in entities {
            storage.insert(entity, value).unwrap();
        }
    }

    fn remove(&mut self, entities: &[Entity]) {
        let mut storage = self.world.write_storage::<T>();
        for &entity in entities {
            storage.remove(entity).unwrap();
        }
    }

    fn count(&mut self) -> usize {
        self.world.read_storage::<T>().count()
    }
}

impl<const S: bool, T: Component<Storage: Default>> Read<T> for Specs<S> {
    fn get(&mut self, entities: &[Entity], mut visit: impl FnMut(&T)) {
        let storage = self.world.read_storage();
        entities
            .iter()
            .for_each(|&entity| visit(storage.get(entity).unwrap()));
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world.read_storage().join().for_each(visit);
    }
}

impl<W: Writable, R: Component> Join<W, R> for Specs {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            (&mut world.write_storage::<W>(), &world.read_storage::<R>())
                .join()
                .for_each(|(mut w, r)| rule(w.access_mut(), r));
        });
    }
}

impl<W: Sliced, R: Sliced> Join<W, R> for Specs<true> {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            zip(
                world.write_storage::<W>().as_mut_slice(),
                world.read_storage::<R>().as_slice(),
                rule,
            );
        });
    }
}

impl<W: Writable, R: Component> ForLoop<W, R> for Specs {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            for (mut w, r) in (&mut world.write_storage::<W>(), &world.read_storage::<R>()).join() {
                rule(w.access_mut(), r);
            }
        });
    }
}

impl<const S: bool, W: Writable, A: Component, B: Component> Join3<W, A, B> for Specs<S> {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        self.passes.add(move |world| {
            (
                &mut world.write_storage::<W>(),
                &world.read_storage::<A>(),
                &world.read_storage::<B>(),
            )
                .join()
                .for_each(|(mut w, a, b)| rule(w.access_mut(), a, b));
        });
    }
}

impl<const S: bool, W: Writable, R: Component, T: Component> Filter<W, R, T> for Specs<S> {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.join3(move |w, r, _: &T| rule(w, r));
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            (
                &mut world.write_storage::<W>(),
                &world.read_storage::<R>(),
                !&world.read_storage::<T>(),
            )
                .join()
                .for_each(|(mut w, r, ())| rule(w.access_mut(), r));
        });
    }
}

impl<W: Sliced + Send> Parallel<W> for Specs<true> {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        self.passes.add(move |world| match threads {
            1 => world
                .write_storage::<W>()
                .as_mut_slice()
                .iter_mut()
                .for_each(rule),
            _ => world
                .write_storage::<W>()
                .as_mut_slice()
                .par_iter_mut()
                .for_each(rule),
        });
    }
}

impl<W: Component<Storage = specs::VecStorage<W>> + Send + Sync> Parallel<W> for Specs {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        self.passes.add(move |world| match threads {
            1 => (&mut world.write_storage::<W>()).join().for_each(rule),
            _ => (&mut world.write_storage::<W>()).par_join().for_each(rule),
        });
    }
}

impl<T: Component<Storage: Tracked>> Changes<T> for Specs {
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self> {
        let mut reader = self.world.write_storage::<T>().register_reader();
        let mut changed = BitSet::new();
        Box::new(move |Self { world, .. }, entities| {
            let mut storage = world.write_storage::<T>();
            entities
                .iter()
                .for_each(|&entity| write(storage.get_mut(entity).unwrap().access_mut()));
            changed.clear();
            for event in storage.channel().read(&mut reader) {
                if let ComponentEvent::Modified(id) | ComponentEvent::Inserted(id) = *event {
                    changed.add(id);
                }
            }
            (&storage, &changed)
                .join()
                .map(|(value, _)| read(value))
                .sum()
        })
    }
}

struct Counter<const N: usize>(u64);
struct Count<const N: usize>;

impl<'a, const N: usize> System<'a> for Count<N> {
    type SystemData = WriteExpect<'a, Counter<N>>;

    fn run(&mut self, mut counter: Self::SystemData) {
        counter.0 += 1;
    }
}

impl Counters for Specs {
    fn add_counters(&mut self, threads: usize) {
        let mut builder = DispatcherBuilder::new();
        seq!(N in 0..10 { self.world.insert(Counter::<N>(0)); });
        for _ in 0..COUNTERS {
            seq!(N in 0..10 { builder.add(Count::<N>, "", &[]); });
        }
        let mut dispatcher = builder.build();
        self.passes.add(move |world| match threads {
            1 => dispatcher.dispatch_seq(world),
            _ => dispatcher.dispatch_par(world),
        });
    }

    fn total(&mut self) -> u64 {
        seq!(N in 0..10 { [#(self.world.read_resource::<Counter<N>>().0,)*].iter().sum() })
    }
}

macro_rules! stored_in {
    ($storage:ty, tag $($rest:tt)*) => {
        stored_in!(specs::NullStorage<Self>, cold $($rest)*);
    };
    ($storage:ty, $class:ident [$($generics:tt)*] $type:ty; $item:item) => {
        $item
        impl<$($generics)*> specs::Component for $type {
            type Storage = $storage;
        }
    };
}

mod vec {
    macro_rules! component {
        ($($declaration:tt)*) => { stored_in!(specs::VecStorage<Self>, $($declaration)*); };
    }

    bench_suite::components!();
    bench_suite::mode!(Joined, super::Specs);
    bench_suite::kinds!(Joined, super::Specs);
    bench_suite::game!(Joined, super::Specs);
    bench_suite::wide!(Joined, super::Specs);
}

mod default_vec {
    macro_rules! component {
        ($($declaration:tt)*) => { stored_in!(specs::DefaultVecStorage<Self>, $($declaration)*); };
    }

    bench_suite::components!();
    bench_suite::mode!(Slices, super::Specs<true>);
    bench_suite::kinds!(Slices, super::Specs<true>);
    bench_suite::game!(Slices, super::Specs<true>);
}

mod flagged {
    use super::vec::{Big, Extra, Mat, Offset, Pos, Tag, Vel};

    macro_rules! component {
        ($($declaration:tt)*) => { stored_in!(specs::FlaggedStorage<Self, specs::VecStorage<Self>>, $($declaration)*); };
    }

    bench_suite::declare!(cold Health(f32));
    bench_suite::mode!(Flagged, super::Specs);
}

mod hash_map {
    use super::vec::{Health, Mat, Offset, Pos, Vel};

    macro_rules! component {
        ($($declaration:tt)*) => { stored_in!(specs::HashMapStorage<Self>, $($declaration)*); };
    }

    bench_suite::optional_components!();
    bench_suite::mode!(Hashed, super::Specs);
}

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "specs", "VecStorage", vec::Joined, Specs::new => core);
    enter!(entries, "specs", "VecStorage", vec::Joined, Specs::new =>
        iter_for schedule schedule_2t);
    enter!(entries, "specs", "slices", default_vec::Slices, Specs::new =>
        iter_10k iter_1m iter_frag iter_kinds iter_built iter_holes10 iter_holes50
        frame_mixed frame_rules frame_rules_1m par_heavy par_heavy_2t);
    enter!(entries, "specs", "FlaggedStorage", flagged::Flagged, Specs::new => changed_1pct);
    enter!(entries, "specs", "HashMapStorage", hash_map::Hashed, Specs::new => memory_rare);
    enter!(entries, "specs", "par_join", vec::Joined, Specs::new => threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, "specs", "slices", default_vec::Slices, Specs::new => threads: frame_rules frame_rules_1m);
}
