//! legion: cached queries over chunk slices, and batch spawns.

mod frames;

use crate::passes::{Passes, zip, zip3};
use crate::plain::*;
use bench_suite::library::*;
use bench_suite::{Entry, enter, seq};
use legion::storage::{Component, PackOptions};
use legion::systems::Builder;
use legion::{Entity, EntityStore, IntoQuery, Resources, Schedule, SystemBuilder, World};
use std::{cell::RefCell, rc::Rc};

#[derive(Default)]
pub struct Legion {
    world: World,
    passes: Passes<World>,
    resources: Rc<RefCell<Resources>>,
}

impl Legion {
    /// Lets `pack` lay every archetype's positions and velocities end to end.
    fn grouped() -> Self {
        use legion::storage::GroupSource;
        let options = legion::WorldOptions {
            groups: vec![<(Pos, Vel)>::to_group()],
        };
        Self {
            world: World::new(options),
            ..Self::default()
        }
    }
}

impl Ecs for Legion {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| assert!(self.world.remove(entity)));
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
    }

    fn settle(&mut self) {
        self.world.pack(PackOptions::force());
    }
}

impl<T> Register<T> for Legion {}

macro_rules! spawn {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Component),*> Spawn<($($type,)*)> for Legion {
            fn spawn(&mut self, bundles: impl Iterator<Item = ($($type,)*)>, spawned: impl FnMut(Entity)) {
                bundles.map(|bundle| self.world.push(bundle)).for_each(spawned);
            }

            fn spawn_batch(&mut self, bundles: impl Batch<($($type,)*)>, spawned: impl FnMut(Entity)) {
                self.world.extend(bundles).iter().copied().for_each(spawned);
            }
        }
    };
}
bench_suite::tuples!(spawn);

impl SpawnEmpty for Legion {
    fn spawn_empty(&mut self) -> Entity {
        self.world.push(())
    }
}

impl<T: Component + Copy> Insert<T> for Legion {
    fn insert(&mut self, entities: &[Entity], value: T) {
        entities
            .iter()
            .for_each(|&entity| self.world.entry(entity).unwrap().add_component(value));
    }

    fn remove(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| self.world.entry(entity).unwrap().remove_component::<T>());
    }

    fn count(&mut self) -> usize {
        <&T>::query().iter(&self.world).count()
    }
}

impl<T: Component> Read<T> for Legion {
    fn get(&mut self, entities: &[Entity], mut visit: impl FnMut(&T)) {
        for &entity in entities {
            visit(
                self.world
                    .entry_ref(entity)
                    .unwrap()
                    .get_component()
                    .unwrap(),
            );
        }
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        <&T>::query().for_each(&self.world, visit);
    }
}

/// Adds a pass over the chunks of a query of two components.
macro_rules! add_chunks {
    ($self:ident, $query:expr, $rule:ident) => {
        let mut query = $query;
        $self.passes.add(move |world| {
            query.iter_chunks_mut(world).for_each(|chunk| {
                let (w, r) = chunk.into_components();
                zip(w, r, $rule);
            });
        });
    };
}

impl<W: Component, R: Component> Join<W, R> for Legion {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        add_chunks!(self, <(&mut W, &R)>::query(), rule);
    }
}

impl<W: Component, R: Component> ForLoop<W, R> for Legion {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        let mut query = <(&mut W, &R)>::query();
        self.passes.add(move |world| {
            for (w, r) in query.iter_mut(world) {
                rule(w, r);
            }
        });
    }
}

impl<W: Component, A: Component, B: Component> Join3<W, A, B> for Legion {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        let mut query = <(&mut W, &A, &B)>::query();
        self.passes.add(move |world| {
            query.iter_chunks_mut(world).for_each(|chunk| {
                let (w, a, b) = chunk.into_components();
                zip3(w, a, b, rule);
            });
        });
    }
}

impl<W: Component, R: Component, T: Component> Filter<W, R, T> for Legion {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        add_chunks!(
            self,
            <(&mut W, &R)>::query().filter(legion::component::<T>()),
            rule
        );
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        add_chunks!(
            self,
            <(&mut W, &R)>::query().filter(!legion::component::<T>()),
            rule
        );
    }
}

impl<W: Component> Parallel<W> for Legion {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        let mut query = <&mut W>::query();
        self.passes.add(move |world| match threads {
            1 => query.for_each_mut(world, rule),
            _ => query.par_for_each_mut(world, rule),
        });
    }
}

struct Counter<const N: usize>(u64);

fn add_count<const N: usize>(schedule: &mut Builder, threads: usize) {
    let system = SystemBuilder::new("count")
        .write_resource::<Counter<N>>()
        .build(|_, _, counter, _| counter.0 += 1);
    match threads {
        1 => schedule.add_thread_local(system),
        _ => schedule.add_system(system),
    };
}

impl Counters for Legion {
    fn add_counters(&mut self, threads: usize) {
        let resources = Rc::clone(&self.resources);
        let mut builder = Schedule::builder();
        seq!(N in 0..10 { resources.borrow_mut().insert(Counter::<N>(0)); });
        for _ in 0..COUNTERS {
            seq!(N in 0..10 { add_count::<N>(&mut builder, threads); });
        }
        let mut schedule = builder.build();
        self.passes
            .add(move |world| schedule.execute(world, &mut resources.borrow_mut()));
    }

    fn total(&mut self) -> u64 {
        let resources = self.resources.borrow();
        seq!(N in 0..10 { [#(resources.get::<Counter<N>>().unwrap().0,)*].iter().sum() })
    }
}

bench_suite::mode!(Chunks, Legion);
bench_suite::kinds!(Chunks, Legion);
bench_suite::game!(Chunks, Legion);
bench_suite::wide!(Chunks, Legion);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "legion", "chunks", Chunks, Legion::default => core);
    enter!(entries, "legion", "chunks", Chunks, Legion::default =>
        iter_for schedule schedule_2t);
    enter!(entries, "legion", "packed group", Chunks, Legion::grouped => iter_frag iter_kinds iter_built);
    enter!(entries, "legion", "chunks", Chunks, Legion::default => threads: frame_game frame_rules frame_rules_1m);
}
