//! flecs_ecs: cached queries, bulk spawns and manual registration.
//!
//! One mode keeps everything in tables. The other gives tags and optional data `DontFragment`.

mod frames;
mod gameplay;

use crate::passes::Passes;
use bench_suite::library::*;
use bench_suite::{Entry, enter, seq};
use flecs_ecs::prelude::{
    Builder, Component, ComponentId, ComponentType, DataComponent, Entity, EntityView,
    EntityViewGet,
};
use flecs_ecs::prelude::{
    IdOperations, ParSystemAPI, QueryAPI, QueryBuilderImpl, Struct, SystemAPI, World, WorldGet,
    flecs,
};

#[derive(Default)]
pub struct Flecs {
    /// Before the world, because a query must be dropped first.
    passes: Passes<World>,
    world: World,
    dont_fragment: bool,
}

/// Flecs has different calls for tags and for data.
trait Part: ComponentId + ComponentType<Struct> + Copy {
    /// Whether the `DontFragment` mode applies to it.
    const OPTIONAL: bool;

    fn put(self, entity: EntityView);

    /// What a bulk spawn copies: the type itself, or for a tag, which has no column, any data.
    type Column: ComponentId + DataComponent;

    fn column(values: &[Self]) -> Option<&[Self::Column]>;
}

trait Data: Part + DataComponent + ComponentId<UnderlyingType = Self> {}
impl<T: Part + DataComponent + ComponentId<UnderlyingType = T>> Data for T {}

impl Flecs {
    fn dont_fragment() -> Self {
        Self {
            dont_fragment: true,
            ..Self::default()
        }
    }
}

impl Ecs for Flecs {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| self.world.entity_from_id(entity).destruct());
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
    }
}

impl<T: Part> Register<T> for Flecs {
    fn register(&mut self) {
        let component = self.world.component::<T>();
        if T::OPTIONAL && self.dont_fragment {
            component.add_trait::<flecs::DontFragment>();
        }
    }
}

/// Spawns from columns. It is a macro because the builder's type has no public name.
macro_rules! bulk {
    ($world:expr, $count:expr, $($type:ident: $values:expr),*) => {{
        let mut builder = $world.entity_bulk($count as u32);
        let builder = &mut builder;
        $(let builder = match $type::column($values) {
            Some(column) => builder.set(column),
            None => builder.add_id($type::id()),
        };)*
        builder.build()
    }};
}

macro_rules! spawn {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Part),*> Spawn<($($type,)*)> for Flecs {
            fn spawn(&mut self, bundles: impl Iterator<Item = ($($type,)*)>, mut spawned: impl FnMut(Entity)) {
                // A bulk of one goes straight to its table, where a chain of `set`s visits a table each.
                for bundle in bundles {
                    spawned(bulk!(self.world, 1, $($type: std::slice::from_ref(&bundle.$index)),*)[0]);
                }
            }

            fn spawn_batch(&mut self, mut bundles: impl Batch<($($type,)*)>, mut spawned: impl FnMut(Entity)) {
                // Flecs copies from columns. Short ones stay in the cache and out of the peak memory.
                let mut columns = ($(Vec::<$type>::with_capacity(bundles.len().min(1024)),)*);
                while bundles.len() > 0 {
                    columns.extend(bundles.by_ref().take(1024));
                    let entities = bulk!(self.world, columns.0.len(), $($type: &columns.$index),*);
                    entities.into_iter().for_each(&mut spawned);
                    $(columns.$index.clear();)*
                }
            }
        }
    };
}
bench_suite::tuples!(spawn);

impl SpawnEmpty for Flecs {
    fn spawn_empty(&mut self) -> Entity {
        self.world.entity().id()
    }
}

impl<T: Part> Insert<T> for Flecs {
    fn insert(&mut self, entities: &[Entity], value: T) {
        entities
            .iter()
            .for_each(|&entity| value.put(self.world.entity_from_id(entity)));
    }

    fn remove(&mut self, entities: &[Entity]) {
        let id = self.world.component_id::<T>();
        for &entity in entities {
            self.world.entity_from_id(entity).remove(id);
        }
    }

    fn count(&mut self) -> usize {
        self.world.query::<()>().with(T::id()).build().count() as usize
    }
}

impl<T: Data> Read<T> for Flecs {
    fn get(&mut self, entities: &[Entity], mut visit: impl FnMut(&T)) {
        entities
            .iter()
            .for_each(|&entity| self.world.entity_from_id(entity).get::<&T>(&mut visit));
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world.new_query::<&T>().each(visit);
    }
}

impl<W: Data, R: Data> Join<W, R> for Flecs {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        let query = self.world.query::<(&mut W, &R)>().set_cached().build();
        self.passes.add(move |_| query.each(|(w, r)| rule(w, r)));
    }
}

impl<W: Data, A: Data, B: Data> Join3<W, A, B> for Flecs {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        let query = self.world.query::<(&mut W, &A, &B)>().set_cached().build();
        self.passes
            .add(move |_| query.each(|(w, a, b)| rule(w, a, b)));
    }
}

impl<W: Data, R: Data, T: Part> Filter<W, R, T> for Flecs {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        let query = self
            .world
            .query::<(&mut W, &R)>()
            .with(T::id())
            .set_cached()
            .build();
        self.passes.add(move |_| query.each(|(w, r)| rule(w, r)));
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        let query = self
            .world
            .query::<(&mut W, &R)>()
            .without(T::id())
            .set_cached()
            .build();
        self.passes.add(move |_| query.each(|(w, r)| rule(w, r)));
    }
}

impl<W: Data + Send + Sync> Parallel<W> for Flecs {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        if threads == 1 {
            let query = self.world.query::<&mut W>().set_cached().build();
            return self.passes.add(move |_| query.each(rule));
        }
        self.world.set_threads(threads as i32);
        self.world.system::<&mut W>().par_each(rule);
        self.passes.add(|world| assert!(world.progress_time(1.0)));
    }
}

seq!(N in 0..10 {
    #[derive(Component)]
    struct Counter~N(u64);
});

impl Counters for Flecs {
    /// Flecs splits a system between threads, but never runs two side by side: it has no entry with
    /// threads on.
    fn add_counters(&mut self, _threads: usize) {
        seq!(N in 0..10 {
            self.world.component::<Counter~N>();
            self.world.set(Counter~N(0));
        });
        for _ in 0..COUNTERS {
            seq!(N in 0..10 { self.world.system::<&mut Counter~N>().each(|counter| counter.0 += 1); });
        }
        self.passes.add(|world| assert!(world.progress_time(1.0)));
    }

    fn total(&mut self) -> u64 {
        seq!(N in 0..10 { [#(self.world.get::<&Counter~N>(|counter| counter.0),)*].iter().sum() })
    }
}

macro_rules! component {
    (tag [] $type:ty; $item:item) => {
        #[derive(Component)]
        $item

        impl Part for $type {
            const OPTIONAL: bool = true;

            fn put(self, entity: EntityView) {
                entity.add(Self::id());
            }

            type Column = Pos;

            fn column(_: &[Self]) -> Option<&[Pos]> {
                None
            }
        }
    };
    // The derive gives every `Wide<N>` the same id, unless there is a type parameter too.
    (optional [const $n:ident: usize] $type:ty; $item:item) => {
        component!(@data true [const $n: usize] $type;
            #[derive(Clone, Copy, Default)]
            pub struct Wide<const $n: usize, T: Clone + Default + Send + Sync + 'static = f32>(T);
        );
    };
    (optional $($rest:tt)*) => { component!(@data true $($rest)*); };
    ($class:ident $($rest:tt)*) => { component!(@data false $($rest)*); };
    (@data $optional:literal [$($generics:tt)*] $type:ty; $item:item) => {
        #[derive(Component)]
        $item

        impl<$($generics)*> Part for $type {
            const OPTIONAL: bool = $optional;

            fn put(self, entity: EntityView) {
                entity.set(self);
            }

            type Column = Self;

            fn column(values: &[Self]) -> Option<&[Self]> {
                Some(values)
            }
        }
    };
}

bench_suite::components!();
bench_suite::mode!(Tables, Flecs);
bench_suite::kinds!(Tables, Flecs);
bench_suite::game!(Tables, Flecs);
bench_suite::wide!(Tables, Flecs);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "flecs_ecs", "tables", Tables, Flecs::default => core);
    enter!(entries, "flecs_ecs", "tables", Tables, Flecs::default =>
        changed_1pct schedule
        events reactions hierarchy relation_target relation_sources);
    enter!(entries, "flecs_ecs", "DontFragment", Tables, Flecs::dont_fragment =>
        iter_frag iter_kinds iter_built add_remove tag_toggle frame_mixed memory_rare
        tag_pass_01pct tag_pass_1pct tag_pass_10pct
        reactions relation_target relation_sources);
    enter!(entries, "flecs_ecs", "pipeline", Tables, Flecs::default => threads: frame_game frame_rules frame_rules_1m);
}
