//! hecs: prepared queries, views for access by handle, and both of its batch spawns.

mod frames;
mod saves;

use crate::passes::Passes;
use crate::plain::*;
use bench_suite::library::*;
use bench_suite::{Entry, enter};
use hecs::{
    ChangeTracker, ColumnBatchType, Component, Entity, PreparedQuery, With, Without, World,
};
use rayon::prelude::*;

#[derive(Default)]
pub struct Hecs {
    world: World,
    passes: Passes<World>,
    /// Batches go through `spawn_column_batch` in place of `spawn_batch`.
    by_column: bool,
}

impl Hecs {
    fn by_column() -> Self {
        Self {
            by_column: true,
            ..Self::default()
        }
    }

    fn add<Q: hecs::Query + 'static>(&mut self, rule: impl Fn(Q::Item<'_>) + Shared) {
        let mut query = PreparedQuery::<Q>::new();
        self.passes
            .add(move |world| query.query_mut(world).for_each(rule));
    }
}

impl Ecs for Hecs {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| self.world.despawn(entity).unwrap());
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
    }
}

impl<T> Register<T> for Hecs {}

macro_rules! spawn {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Component),*> Spawn<($($type,)*)> for Hecs {
            fn spawn(&mut self, bundles: impl Iterator<Item = ($($type,)*)>, spawned: impl FnMut(Entity)) {
                bundles.map(|bundle| self.world.spawn(bundle)).for_each(spawned);
            }

            fn spawn_batch(&mut self, bundles: impl Batch<($($type,)*)>, spawned: impl FnMut(Entity)) {
                if !self.by_column {
                    return self.world.spawn_batch(bundles).for_each(spawned);
                }
                let mut types = ColumnBatchType::new();
                types.add_bundle::<($($type,)*)>();
                let batch = types.into_batch(bundles.len() as u32);
                {
                    let mut writers = ($(batch.writer::<$type>().unwrap(),)*);
                    bundles.for_each(|bundle| {
                        $(assert!(writers.$index.push(bundle.$index).is_ok());)*
                    });
                }
                self.world.spawn_column_batch(batch.build().unwrap()).for_each(spawned);
            }
        }
    };
}
bench_suite::tuples!(spawn);

impl SpawnEmpty for Hecs {
    fn spawn_empty(&mut self) -> Entity {
        self.world.spawn(())
    }
}

impl<T: Component + Copy> Insert<T> for Hecs {
    fn insert(&mut self, entities: &[Entity], value: T) {
        entities
            .iter()
            .for_each(|&entity| self.world.insert_one(entity, value).unwrap());
    }

    fn remove(&mut self, entities: &[Entity]) {
        for &entity in entities {
            self.world.remove_one::<T>(entity).unwrap();
        }
    }

    fn count(&mut self) -> usize {
        self.world.query_mut::<&T>().into_iter().len()
    }
}

impl<T: Component> Read<T> for Hecs {
    fn get(&mut self, entities: &[Entity], mut visit: impl FnMut(&T)) {
        let view = self.world.view_mut::<&T>();
        entities
            .iter()
            .for_each(|&entity| visit(view.get(entity).unwrap()));
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world.query_mut::<&T>().into_iter().for_each(visit);
    }
}

impl<W: Component, R: Component> Join<W, R> for Hecs {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add::<(&mut W, &R)>(move |(w, r)| rule(w, r));
    }
}

impl<W: Component, R: Component> ForLoop<W, R> for Hecs {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        let mut query = PreparedQuery::<(&mut W, &R)>::new();
        self.passes.add(move |world| {
            for (w, r) in query.query_mut(world) {
                rule(w, r);
            }
        });
    }
}

impl<W: Component, A: Component, B: Component> Join3<W, A, B> for Hecs {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        self.add::<(&mut W, &A, &B)>(move |(w, a, b)| rule(w, a, b));
    }
}

impl<W: Component, R: Component, T: Component> Filter<W, R, T> for Hecs {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add::<With<(&mut W, &R), &T>>(move |(w, r)| rule(w, r));
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.add::<Without<(&mut W, &R), &T>>(move |(w, r)| rule(w, r));
    }
}

impl<W: Component> Parallel<W> for Hecs {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        if threads == 1 {
            return self.add::<&mut W>(rule);
        }
        self.passes.add(move |world| {
            let batches: Vec<_> = world
                .query_mut::<&mut W>()
                .into_iter_batched(4096)
                .collect();
            batches
                .into_par_iter()
                .for_each(|batch| batch.for_each(rule));
        });
    }
}

impl<T: Component + Clone + PartialEq> Changes<T> for Hecs {
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self> {
        let mut tracker = ChangeTracker::<T>::new();
        Box::new(move |Self { world, .. }, entities| {
            let mut view = world.view_mut::<&mut T>();
            entities
                .iter()
                .for_each(|&entity| write(view.get_mut(entity).unwrap()));
            drop(view);
            tracker
                .track(world)
                .changed()
                .map(|(_, _, value)| read(value))
                .sum()
        })
    }
}

bench_suite::mode!(Tables, Hecs);
bench_suite::kinds!(Tables, Hecs);
bench_suite::game!(Tables, Hecs);
bench_suite::wide!(Tables, Hecs);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "hecs", "prepared", Tables, Hecs::default => core);
    enter!(entries, "hecs", "prepared", Tables, Hecs::default => iter_for changed_1pct);
    enter!(entries, "hecs", "columns", saves::Saved, Hecs::by_column => saves);
    enter!(entries, "hecs", "column batch", Tables, Hecs::by_column => spawn_batch frame_mixed frame_game memory);
    enter!(entries, "hecs", "batches", Tables, Hecs::default => threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, "hecs", "batches, column batch", Tables, Hecs::by_column => threads: frame_game);
}
