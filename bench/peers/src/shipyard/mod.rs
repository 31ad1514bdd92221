//! shipyard: untracked sparse sets, views borrowed once for a call, and bulk spawns.

mod frames;

use crate::passes::Passes;
use bench_suite::library::*;
use bench_suite::{Entry, enter, seq};
use rayon::prelude::*;
use shipyard::track::{Modification, Untracked};
use shipyard::{AddComponent, Delete, EntitiesViewMut, EntityId, Get, IntoIter};
use shipyard::{Unique, UniqueView, UniqueViewMut, View, ViewMut, Workload, World};

#[derive(Default)]
pub struct Shipyard {
    world: World,
    passes: Passes<World>,
}

trait Component: shipyard::Component<Tracking = Untracked> {}
impl<T: shipyard::Component<Tracking = Untracked>> Component for T {}

impl Ecs for Shipyard {
    type Entity = EntityId;

    fn despawn(&mut self, entities: &[EntityId]) {
        // Column by column, which is quicker than `delete_entity` on each.
        self.world.bulk_strip(entities.iter().copied());
        let mut living = self.world.borrow::<EntitiesViewMut>().unwrap();
        entities
            .iter()
            .for_each(|&entity| assert!(living.delete_unchecked(entity)));
    }

    fn despawn_each(&mut self, entities: &[EntityId]) {
        entities
            .iter()
            .for_each(|&entity| assert!(self.world.delete_entity(entity)));
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
    }
}

impl<T> Register<T> for Shipyard {}

macro_rules! spawn {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Component),*> Spawn<($($type,)*)> for Shipyard {
            fn spawn(&mut self, bundles: impl Iterator<Item = ($($type,)*)>, spawned: impl FnMut(EntityId)) {
                let mut entities = self.world.borrow::<EntitiesViewMut>().unwrap();
                let mut views = self.world.borrow::<($(ViewMut<$type>,)*)>().unwrap();
                bundles.map(|bundle| entities.add_entity(($(&mut views.$index,)*), bundle)).for_each(spawned);
            }

            fn spawn_batch(&mut self, bundles: impl Batch<($($type,)*)>, spawned: impl FnMut(EntityId)) {
                self.world.bulk_add_entity(bundles).for_each(spawned);
            }
        }
    };
}
bench_suite::tuples!(spawn);

impl SpawnEmpty for Shipyard {
    fn spawn_empty(&mut self) -> EntityId {
        self.world.add_entity(())
    }
}

impl<T: Component + Copy> Insert<T> for Shipyard {
    fn insert(&mut self, entities: &[EntityId], value: T) {
        // "Unchecked" is safe: it only leaves out the test that the entity is alive.
        let mut view = self.world.borrow::<ViewMut<T>>().unwrap();
        entities
            .iter()
            .for_each(|&entity| view.add_component_unchecked(entity, value));
    }

    fn remove(&mut self, entities: &[EntityId]) {
        let mut view = self.world.borrow::<ViewMut<T>>().unwrap();
        entities
            .iter()
            .for_each(|&entity| assert!(view.delete(entity)));
    }

    fn count(&mut self) -> usize {
        self.world.borrow::<View<T>>().unwrap().len()
    }
}

impl<T: Component> Read<T> for Shipyard {
    fn get(&mut self, entities: &[EntityId], mut visit: impl FnMut(&T)) {
        let view = self.world.borrow::<View<T>>().unwrap();
        entities
            .iter()
            .for_each(|&entity| visit(view.get(entity).unwrap()));
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world
            .borrow::<View<T>>()
            .unwrap()
            .iter()
            .for_each(visit);
    }
}

impl<W: Component, R: Component> Join<W, R> for Shipyard {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            let (mut w, r) = world.borrow::<(ViewMut<W>, View<R>)>().unwrap();
            (&mut w, &r).iter().for_each(|(w, r)| rule(w, r));
        });
    }
}

impl<W: Component, R: Component> ForLoop<W, R> for Shipyard {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            let (mut w, r) = world.borrow::<(ViewMut<W>, View<R>)>().unwrap();
            for (w, r) in (&mut w, &r).iter() {
                rule(w, r);
            }
        });
    }
}

impl<W: Component, A: Component, B: Component> Join3<W, A, B> for Shipyard {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        self.passes.add(move |world| {
            let (mut w, a, b) = world.borrow::<(ViewMut<W>, View<A>, View<B>)>().unwrap();
            (&mut w, &a, &b).iter().for_each(|(w, a, b)| rule(w, a, b));
        });
    }
}

impl<W: Component, R: Component, T: Component> Filter<W, R, T> for Shipyard {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.join3(move |w, r, _: &T| rule(w, r));
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.passes.add(move |world| {
            let (mut w, r, tag) = world.borrow::<(ViewMut<W>, View<R>, View<T>)>().unwrap();
            (&mut w, &r, !&tag).iter().for_each(|(w, r, ())| rule(w, r));
        });
    }
}

impl<W: Component> Parallel<W> for Shipyard {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        self.passes.add(move |world| {
            let mut view = world.borrow::<ViewMut<W>>().unwrap();
            match threads {
                1 => (&mut view).iter().for_each(rule),
                _ => (&mut view).par_iter().for_each(rule),
            }
        });
    }
}

impl<T: Component> Changes<T> for Shipyard {
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self> {
        self.world.track_modification::<T>();
        Box::new(move |Self { world, .. }, entities| {
            let mut view = world.borrow::<ViewMut<T, Modification>>().unwrap();
            entities
                .iter()
                .for_each(|&entity| write(&mut (&mut view).get(entity).unwrap()));
            let sum = view.modified().iter().map(read).sum();
            view.clear_all_modified();
            sum
        })
    }
}

struct Counter<const N: usize>(u64);
impl<const N: usize> Unique for Counter<N> {}

fn count<const N: usize>(mut counter: UniqueViewMut<Counter<N>>) {
    counter.0 += 1;
}

impl Counters for Shipyard {
    fn add_counters(&mut self, threads: usize) {
        seq!(N in 0..10 { self.world.add_unique(Counter::<N>(0)); });
        if threads == 1 {
            // A workload always goes through rayon. Built without it, shipyard does just this.
            for _ in 0..COUNTERS {
                seq!(N in 0..10 { self.passes.add(|world| world.run(count::<N>)); });
            }
            return;
        }
        let mut workload = Workload::new("counters");
        for _ in 0..COUNTERS {
            seq!(N in 0..10 { workload = workload.with_system(count::<N>); });
        }
        workload.add_to_world(&self.world).unwrap();
        self.passes
            .add(|world| world.run_default_workload().unwrap());
    }

    fn total(&mut self) -> u64 {
        seq!(N in 0..10 { [#(self.world.borrow::<UniqueView<Counter<N>>>().unwrap().0,)*].iter().sum() })
    }
}

macro_rules! component {
    ($class:ident [$($generics:tt)*] $type:ty; $item:item) => {
        $item
        impl<$($generics)*> shipyard::Component for $type {
            type Tracking = Untracked;
        }
    };
}

bench_suite::components!();
bench_suite::mode!(Sets, Shipyard);
bench_suite::kinds!(Sets, Shipyard);
bench_suite::game!(Sets, Shipyard);
bench_suite::wide!(Sets, Shipyard);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "shipyard", "views", Sets, Shipyard::default => core);
    enter!(entries, "shipyard", "views", Sets, Shipyard::default =>
        iter_for changed_1pct schedule schedule_2t);
    enter!(entries, "shipyard", "par_iter", Sets, Shipyard::default => threads: frame_game frame_rules frame_rules_1m);
}
