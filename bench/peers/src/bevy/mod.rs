//! bevy_ecs: cached `QueryState`s, table slices with change detection bypassed, and batch calls.
//!
//! One mode keeps every component in tables. The other keeps tags and optional data in sparse sets.

mod frames;
mod gameplay;

use crate::passes::{Passes, zip, zip3};
use bench_suite::library::*;
use bench_suite::{Entry, enter, seq};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::{
    Component, DetectChangesMut, Entity, ResMut, Resource, Schedule, With, Without, World,
};
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use gameplay::Watcher;

#[derive(Default)]
pub struct Bevy {
    world: World,
    passes: Passes<World>,
    watcher: Watcher,
    /// Set in the mode in which the passes of a frame are systems.
    systems: Option<frames::Systems>,
}

trait Writable: Component<Mutability = Mutable> {}
impl<T: Component<Mutability = Mutable>> Writable for T {}

fn start_pool(threads: usize) {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
}

impl Bevy {
    fn watching(watcher: Watcher) -> Self {
        Self {
            watcher,
            ..Self::default()
        }
    }

    fn add<W: Writable, R: Component, F: ArchetypeFilter + 'static>(
        &mut self,
        rule: impl Fn(&mut W, &R) + Shared,
    ) {
        let mut query = self.world.query_filtered::<(&mut W, &R), F>();
        self.passes.add(move |world| {
            let mut query = query.query_mut(world);
            if let Ok(tables) = query.contiguous_iter_mut() {
                return tables.for_each(|(mut w, r)| zip(w.bypass_change_detection(), r, rule));
            }
            query
                .iter_mut()
                .for_each(|(mut w, r)| rule(w.bypass_change_detection(), r));
        });
    }

    fn add_schedule(&mut self, mut schedule: Schedule, threads: usize) {
        if threads == 1 {
            schedule.set_executor(SingleThreadedExecutor::new());
        } else {
            start_pool(threads);
            schedule.set_executor(MultiThreadedExecutor::new());
        }
        self.passes.add(move |world| schedule.run(world));
    }
}

impl Ecs for Bevy {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| assert!(self.world.despawn(entity)));
        self.world.clear_trackers();
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
        if let Some(systems) = &mut self.systems {
            systems.run(&mut self.world);
        }
    }
}

impl<T: Component> Register<T> for Bevy {
    fn register(&mut self) {
        self.world.register_component::<T>();
    }
}

impl<B: bevy_ecs::bundle::Bundle<Effect: bevy_ecs::bundle::NoBundleEffect>> Spawn<B> for Bevy {
    fn spawn(&mut self, bundles: impl Iterator<Item = B>, spawned: impl FnMut(Entity)) {
        bundles
            .map(|bundle| self.world.spawn(bundle).id())
            .for_each(spawned);
    }

    fn spawn_batch(&mut self, bundles: impl Batch<B>, spawned: impl FnMut(Entity)) {
        self.world.spawn_batch(bundles).for_each(spawned);
    }
}

impl SpawnEmpty for Bevy {
    fn spawn_empty(&mut self) -> Entity {
        self.world.spawn_empty().id()
    }
}

impl<T: Component + Copy> Insert<T> for Bevy {
    fn insert(&mut self, entities: &[Entity], value: T) {
        self.world
            .insert_batch(entities.iter().map(|&entity| (entity, value)));
    }

    fn remove(&mut self, entities: &[Entity]) {
        // Bevy logs every removal until this is called, as an `App` does once a frame.
        self.world.clear_trackers();
        for &entity in entities {
            self.world.entity_mut(entity).remove::<T>();
        }
    }

    fn count(&mut self) -> usize {
        self.world.query::<&T>().iter(&self.world).count()
    }
}

impl<T: Component> Read<T> for Bevy {
    fn get(&mut self, entities: &[Entity], visit: impl FnMut(&T)) {
        self.world
            .query::<&T>()
            .iter_many(&self.world, entities)
            .map(Result::unwrap)
            .for_each(visit);
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world.query::<&T>().iter(&self.world).for_each(visit);
    }
}

impl<W: Writable, R: Component> Join<W, R> for Bevy {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add::<W, R, ()>(rule);
    }
}

impl<W: Writable, R: Component> ForLoop<W, R> for Bevy {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        let mut query = self.world.query::<(&mut W, &R)>();
        self.passes.add(move |world| {
            for (mut w, r) in query.iter_mut(world) {
                rule(w.bypass_change_detection(), r);
            }
        });
    }
}

impl<W: Writable, A: Component, B: Component> Join3<W, A, B> for Bevy {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        let mut query = self.world.query::<(&mut W, &A, &B)>();
        self.passes.add(move |world| {
            let mut query = query.query_mut(world);
            if let Ok(tables) = query.contiguous_iter_mut() {
                return tables
                    .for_each(|(mut w, a, b)| zip3(w.bypass_change_detection(), a, b, rule));
            }
            query
                .iter_mut()
                .for_each(|(mut w, a, b)| rule(w.bypass_change_detection(), a, b));
        });
    }
}

impl<W: Writable, R: Component, T: Component> Filter<W, R, T> for Bevy {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add::<W, R, With<T>>(rule);
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add::<W, R, Without<T>>(rule);
    }
}

impl<W: Writable> Parallel<W> for Bevy {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        start_pool(threads);
        let mut query = self.world.query::<&mut W>();
        self.passes.add(move |world| match threads {
            1 => query
                .iter_mut(world)
                .for_each(|mut w| rule(w.bypass_change_detection())),
            _ => query
                .par_iter_mut(world)
                .for_each(|mut w| rule(w.bypass_change_detection())),
        });
    }
}

#[derive(Resource)]
struct Counter<const N: usize>(u64);

fn count<const N: usize>(mut counter: ResMut<Counter<N>>) {
    counter.0 += 1;
}

impl Counters for Bevy {
    fn add_counters(&mut self, threads: usize) {
        let mut schedule = Schedule::default();
        seq!(N in 0..10 { self.world.insert_resource(Counter::<N>(0)); });
        for _ in 0..COUNTERS {
            seq!(N in 0..10 { schedule.add_systems(count::<N>); });
        }
        self.add_schedule(schedule, threads);
    }

    fn total(&mut self) -> u64 {
        seq!(N in 0..10 { [#(self.world.resource::<Counter<N>>().0,)*].iter().sum() })
    }
}

mod table {
    macro_rules! component {
        ($class:ident $generics:tt $type:ty; $item:item) => {
            #[derive(bevy_ecs::component::Component)]
            $item
        };
    }

    bench_suite::components!();
    bench_suite::mode!(Table, super::Bevy);
    bench_suite::kinds!(Table, super::Bevy);
    bench_suite::game!(Table, super::Bevy);
    bench_suite::wide!(Table, super::Bevy);
}

mod sparse {
    use super::table::{Health, Mat, Offset, Pos, Vel};

    macro_rules! component {
        ($class:ident $generics:tt $type:ty; $item:item) => {
            #[derive(bevy_ecs::component::Component)]
            #[component(storage = "SparseSet")]
            $item
        };
    }

    bench_suite::optional_components!();
    bench_suite::mode!(Sparse, super::Bevy);
    bench_suite::kinds!(Sparse, super::Bevy);
}

pub fn enter(entries: &mut Vec<Entry>) {
    use sparse::Sparse;
    use table::Table;
    enter!(entries, "bevy_ecs", "tables", Table, Bevy::default => core);
    enter!(entries, "bevy_ecs", "tables", Table, Bevy::default =>
        iter_for changed_1pct schedule schedule_2t
        events hierarchy relation_target relation_sources);
    enter!(entries, "bevy_ecs", "sparse sets", Sparse, Bevy::default =>
        iter_frag iter_kinds iter_built add_remove tag_toggle frame_mixed memory_rare
        tag_pass_01pct tag_pass_1pct tag_pass_10pct);
    enter!(entries, "bevy_ecs", "tables, filters", Table, || Bevy::watching(Watcher::Filters) => reactions);
    enter!(entries, "bevy_ecs", "tables, hooks", Table, || Bevy::watching(Watcher::Hooks) => reactions);
    enter!(entries, "bevy_ecs", "sparse sets, hooks", Sparse, || Bevy::watching(Watcher::Hooks) => reactions);
    enter!(entries, "bevy_ecs", "sparse sets, observers", Sparse, || Bevy::watching(Watcher::Observers) => reactions);
    enter!(entries, "bevy_ecs", "par_iter", Table, Bevy::default => threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, "bevy_ecs", "side by side", Table, Bevy::side_by_side => threads: frame_game frame_rules frame_rules_1m);
}
