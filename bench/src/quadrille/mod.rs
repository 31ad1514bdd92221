//! Quadrille's adapter. Passes are systems in a schedule, as a game would write them.

mod direct;
mod frames;
mod gameplay;
mod kinds;

use crate::catalog::{DEFAULT, DIRECT, PACKED, QUADRILLE, QUERIES, TWO_KINDS};
use bench_suite::library::*;
use bench_suite::{Entry, enter, seq};
use quadrille_ecs::{
    Bundle, Component, Entity, IntoSystems, Query, ResMut, Save, Schedule, Snapshot, With, Without,
    World, resource,
};

pub struct Quadrille {
    world: World,
    schedule: Schedule,
    /// Whether the passes of a frame stay systems that call `Query::for_each`.
    queries: bool,
}

impl Quadrille {
    fn new() -> Self {
        let mut world = World::new();
        world.set_threads(1);
        Self {
            world,
            schedule: Schedule::new(),
            queries: false,
        }
    }

    fn with_queries() -> Self {
        Self {
            queries: true,
            ..Self::new()
        }
    }

    fn add<M>(&mut self, systems: impl IntoSystems<M>) {
        self.schedule.add(systems).unwrap();
    }
}

impl Ecs for Quadrille {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        self.world.despawn_batch(entities).unwrap();
    }

    fn despawn_each(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| self.world.despawn(entity).unwrap());
    }

    fn run(&mut self) {
        self.schedule.run(&mut self.world).unwrap();
    }
}

impl<T: Component> Register<T> for Quadrille {
    fn register(&mut self) {
        self.world.register::<T>().unwrap();
    }
}

impl<B: Bundle> Spawn<B> for Quadrille {
    fn spawn(&mut self, bundles: impl Iterator<Item = B>, spawned: impl FnMut(Entity)) {
        bundles
            .map(|bundle| self.world.spawn(bundle))
            .for_each(spawned);
    }

    fn spawn_batch(&mut self, bundles: impl Batch<B>, spawned: impl FnMut(Entity)) {
        self.world.spawn_batch(bundles).for_each(spawned);
    }
}

impl SpawnEmpty for Quadrille {
    fn spawn_empty(&mut self) -> Entity {
        self.world.spawn(())
    }
}

impl<T: Component + Copy> Insert<T> for Quadrille {
    fn insert(&mut self, entities: &[Entity], value: T) {
        let mut column = self.world.column::<T>();
        entities
            .iter()
            .for_each(|&entity| column.insert(entity, value).unwrap());
    }

    fn remove(&mut self, entities: &[Entity]) {
        let mut column = self.world.column::<T>();
        entities
            .iter()
            .for_each(|&entity| assert!(column.remove(entity).is_some()));
    }

    fn count(&mut self) -> usize {
        self.world.query_filtered::<Entity, With<T>>().count()
    }
}

impl<T: Component> Read<T> for Quadrille {
    fn get(&mut self, entities: &[Entity], mut visit: impl FnMut(&T)) {
        let query = self.world.query::<&T>();
        entities
            .iter()
            .for_each(|&entity| visit(query.get(entity).unwrap()));
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world.query::<&T>().iter().for_each(visit);
    }
}

impl<W: Component, R: Component> Join<W, R> for Quadrille {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add(move |mut query: Query<(&mut W, &R)>| query.for_each(|(w, r)| rule(w, r)));
    }
}

impl<W: Component, R: Component> ForLoop<W, R> for Quadrille {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add(move |mut query: Query<(&mut W, &R)>| {
            for (w, r) in &mut query {
                rule(w, r);
            }
        });
    }
}

impl<W: Component, A: Component, B: Component> Join3<W, A, B> for Quadrille {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        self.add(move |mut query: Query<(&mut W, &A, &B)>| {
            query.for_each(|(w, a, b)| rule(w, a, b))
        });
    }
}

impl<W: Component, R: Component, T: Component> Filter<W, R, T> for Quadrille {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add(move |mut query: Query<(&mut W, &R), With<T>>| {
            query.for_each(|(w, r)| rule(w, r))
        });
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add(move |mut query: Query<(&mut W, &R), Without<T>>| {
            query.for_each(|(w, r)| rule(w, r))
        });
    }
}

impl<W: Component> Parallel<W> for Quadrille {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        self.world.set_threads(threads);
        self.add(move |mut query: Query<&mut W>| match threads {
            1 => query.for_each(rule),
            _ => query.par_for_each(rule),
        });
    }
}

impl Snapshots for Quadrille {
    type Snapshot = Snapshot;

    fn snapshot(&mut self) -> Snapshot {
        self.world.snapshot()
    }

    fn restore(&mut self, snapshot: Snapshot) {
        self.world.restore(&snapshot);
    }
}

impl Saves for Quadrille {
    fn save(&mut self) -> Vec<u8> {
        self.world.save().unwrap().to_bytes()
    }

    fn load(&mut self, bytes: &[u8]) {
        let warnings = self.world.load(&Save::from_bytes(bytes).unwrap()).unwrap();
        assert!(warnings.is_empty(), "{warnings:?}");
    }
}

#[resource]
struct Counter<const N: usize>(u64);

fn count<const N: usize>(mut counter: ResMut<Counter<N>>) {
    counter.0 += 1;
}

impl Counters for Quadrille {
    fn add_counters(&mut self, threads: usize) {
        self.world.set_threads(threads);
        seq!(N in 0..10 { self.world.insert_resource(Counter::<N>(0)); });
        for _ in 0..COUNTERS {
            seq!(N in 0..10 { self.add(count::<N>); });
        }
    }

    fn total(&mut self) -> u64 {
        seq!(N in 0..10 { [#(self.world.resource::<Counter<N>>().unwrap().0,)*].iter().sum() })
    }
}

mod slots {
    macro_rules! component {
        ($class:ident $generics:tt $type:ty; $item:item) => {
            #[quadrille_ecs::component]
            $item
        };
    }

    bench_suite::components!();
    bench_suite::mode!(Slots, super::Quadrille);
    bench_suite::kinds!(Slots, super::Quadrille);
    bench_suite::game!(Slots, super::Quadrille);
    bench_suite::wide!(Slots, super::Quadrille);
    bench_suite::mode!(ByWorld, super::direct::Direct);
}

/// The components that passes walk, and the rare ones, are `packed`.
mod packed {
    use super::slots::{Health, Mat, Offset, Tag};

    macro_rules! component {
        ($class:ident $generics:tt $type:ty; $item:item) => {
            #[quadrille_ecs::component(storage = packed)]
            $item
        };
    }

    bench_suite::declare!(hot Pos([f32; 2]));
    bench_suite::declare!(hot Vel([f32; 2]));
    bench_suite::declare!(optional Extra([f32; 2]));
    bench_suite::declare!(optional Big([[u64; 32]; 4]));
    bench_suite::mode!(Packed, super::Quadrille);
}

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, QUADRILLE, DEFAULT, slots::Slots, Quadrille::new => core);
    enter!(entries, QUADRILLE, DEFAULT, slots::Slots, Quadrille::new => saves);
    enter!(entries, QUADRILLE, DEFAULT, slots::Slots, Quadrille::new =>
        iter_for changed_1pct schedule schedule_2t cache_misses
        events reactions hierarchy relation_target relation_sources);
    enter!(entries, QUADRILLE, PACKED, packed::Packed, Quadrille::new =>
        iter_holes10 iter_holes50 iter_rare memory_rare);
    enter!(entries, QUADRILLE, DEFAULT, slots::Slots, Quadrille::new =>
        threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, QUADRILLE, QUERIES, slots::Slots, Quadrille::with_queries =>
        frame_game frame_rules frame_rules_1m);
    enter!(entries, QUADRILLE, QUERIES, slots::Slots, Quadrille::with_queries =>
        threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, QUADRILLE, TWO_KINDS, kinds::TwoKinds, Quadrille::new =>
        frame_rules frame_rules_1m);
    enter!(entries, QUADRILLE, TWO_KINDS, kinds::TwoKinds, Quadrille::new =>
        threads: frame_rules frame_rules_1m);
    enter!(entries, QUADRILLE, DIRECT, slots::ByWorld, direct::Direct::new =>
        iter_rare add_remove tag_toggle);
}
