//! EnTT, on the frames. The registry, the passes and a copy of the rules are C++, in `peers/entt/`.
//! The suite still makes every choice and every first value, and hands them over in batches.
//!
//! EnTT has no threads of its own, so on several, rayon's each run a share of every pass.
//!
//! A release build of EnTT checks no handle. The calls here rest on what the suite's traits ask of
//! a workload: entities are alive, hold what is read or removed, and lack what is inserted.
#![expect(unsafe_code, reason = "it calls C++")]

use crate::threads::{in_parallel, start_pool};
use bench_suite::library::*;
use bench_suite::{Entry, enter};
use std::ffi::c_void;

#[repr(transparent)]
#[derive(Clone, Copy)]
struct World(*mut c_void);

// SAFETY: threads share a world only for `entt_run`, where each touches its own rows.
unsafe impl Sync for World {}

#[repr(transparent)]
struct Column(*const c_void);

unsafe extern "C" {
    safe fn entt_new() -> World;
    fn entt_free(world: World);
    fn entt_column(name: *const u8, length: usize, size: usize) -> Column;
    fn entt_create(world: World, entities: *mut u32, count: usize);
    fn entt_destroy(world: World, entities: *const u32, count: usize);
    fn entt_insert(
        world: World,
        column: Column,
        entities: *const u32,
        count: usize,
        values: *const c_void,
        one_for_all: bool,
    );
    fn entt_erase(world: World, column: Column, entities: *const u32, count: usize);
    fn entt_copy(
        world: World,
        column: Column,
        entities: *const u32,
        count: usize,
        values: *mut c_void,
    );
    fn entt_count(world: World, column: Column) -> usize;
    fn entt_holders(world: World, column: Column, entities: *mut u32);
    fn entt_sort_armor(world: World);
    fn entt_add_pass(world: World, name: *const u8, length: usize, groups: bool) -> bool;
    fn entt_run(world: World, pass: usize, share: usize, shares: usize);
}

/// A component of plain numbers, which C++ has under the same name.
trait Part: Copy + Default {
    const NAME: &str;

    fn column() -> Column {
        // SAFETY: the pointer and the length are those of one string.
        let column =
            unsafe { entt_column(Self::NAME.as_ptr(), Self::NAME.len(), size_of::<Self>()) };
        assert!(
            !column.0.is_null(),
            "world.cpp has no `{}` of this size",
            Self::NAME
        );
        column
    }
}

/// Values cross in runs of this many, which stay in the cache.
const RUN: usize = 1024;

pub struct Entt {
    /// Valid until the drop.
    world: World,
    groups: bool,
    passes: usize,
    threads: usize,
}

impl Entt {
    fn new(groups: bool) -> Self {
        Self {
            world: entt_new(),
            groups,
            passes: 0,
            threads: 1,
        }
    }

    fn add_pass(&mut self, name: &str) {
        // SAFETY: the pointer and the length are those of one string.
        let known = unsafe { entt_add_pass(self.world, name.as_ptr(), name.len(), self.groups) };
        assert!(known, "passes.hpp has no rule `{name}`");
        self.passes += 1;
    }

    fn insert_column<T: Part>(&mut self, entities: &[u32], values: &[T]) {
        assert_eq!(entities.len(), values.len());
        let values = values.as_ptr().cast();
        // SAFETY: there is a value for each entity, of the size that the column has.
        unsafe {
            entt_insert(
                self.world,
                T::column(),
                entities.as_ptr(),
                entities.len(),
                values,
                false,
            )
        };
    }
}

impl Drop for Entt {
    fn drop(&mut self) {
        // SAFETY: the world came from `entt_new`, and is not used again.
        unsafe { entt_free(self.world) };
    }
}

impl Ecs for Entt {
    type Entity = u32;

    fn despawn(&mut self, entities: &[u32]) {
        // SAFETY: the pointer and the count are those of one slice of living entities.
        unsafe { entt_destroy(self.world, entities.as_ptr(), entities.len()) };
    }

    fn run(&mut self) {
        let (world, threads) = (self.world, self.threads);
        for pass in 0..self.passes {
            // SAFETY: the pass was added, its components were registered, and each share runs once.
            let run = move |share| unsafe { entt_run(world, pass, share, threads) };
            match threads {
                1 => run(0),
                _ => in_parallel(threads, &run),
            }
        }
    }

    /// Only `frame_rules` settles, and there no group owns armor.
    fn settle(&mut self) {
        // SAFETY: the world is valid.
        unsafe { entt_sort_armor(self.world) };
    }
}

impl<T: Part> Register<T> for Entt {
    fn register(&mut self) {
        Insert::<T>::count(self);
    }
}

macro_rules! spawn {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Part),*> Spawn<($($type,)*)> for Entt {
            fn spawn(&mut self, mut bundles: impl Iterator<Item = ($($type,)*)>, mut spawned: impl FnMut(u32)) {
                let mut columns = ($(Vec::<$type>::new(),)*);
                let mut entities = [0; RUN];
                loop {
                    columns.extend(bundles.by_ref().take(RUN));
                    let entities = &mut entities[..columns.0.len()];
                    if entities.is_empty() {
                        return;
                    }
                    // SAFETY: the pointer and the count are those of one slice.
                    unsafe { entt_create(self.world, entities.as_mut_ptr(), entities.len()) };
                    $(self.insert_column(entities, &columns.$index);)*
                    $(columns.$index.clear();)*
                    entities.iter().copied().for_each(&mut spawned);
                }
            }

            fn spawn_batch(&mut self, bundles: impl Batch<($($type,)*)>, spawned: impl FnMut(u32)) {
                self.spawn(bundles, spawned);
            }
        }
    };
}
bench_suite::tuples!(spawn);

impl<T: Part> Insert<T> for Entt {
    fn insert(&mut self, entities: &[u32], value: T) {
        let value = (&raw const value).cast();
        // SAFETY: only the one value is read, and it has the size that the column has.
        unsafe {
            entt_insert(
                self.world,
                T::column(),
                entities.as_ptr(),
                entities.len(),
                value,
                true,
            )
        };
    }

    fn remove(&mut self, entities: &[u32]) {
        // SAFETY: the pointer and the count are those of one slice of holders.
        unsafe { entt_erase(self.world, T::column(), entities.as_ptr(), entities.len()) };
    }

    fn count(&mut self) -> usize {
        // SAFETY: the world and the column are valid.
        unsafe { entt_count(self.world, T::column()) }
    }
}

impl<T: Part> Read<T> for Entt {
    fn get(&mut self, entities: &[u32], mut visit: impl FnMut(&T)) {
        let mut values = [T::default(); RUN];
        for entities in entities.chunks(RUN) {
            let into = values.as_mut_ptr().cast();
            // SAFETY: `values` has room for a run, and any bits are a valid `Part`.
            unsafe {
                entt_copy(
                    self.world,
                    T::column(),
                    entities.as_ptr(),
                    entities.len(),
                    into,
                )
            };
            values[..entities.len()].iter().for_each(&mut visit);
        }
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        let mut holders = vec![0; Insert::<T>::count(self)];
        // SAFETY: there is room for every holder.
        unsafe { entt_holders(self.world, T::column(), holders.as_mut_ptr()) };
        self.get(&holders, visit);
    }
}

impl Threads for Entt {
    fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
        if threads > 1 {
            start_pool(threads);
        }
    }
}

impl<W, R> Rule<W, R> for Entt {
    fn rule(&mut self, name: &str, _: impl Fn(&mut W, &R) + Shared) {
        self.add_pass(name);
    }
}

impl<W, A, B> Rule3<W, A, B> for Entt {
    fn rule3(&mut self, name: &str, _: impl Fn(&mut W, &A, &B) + Shared) {
        self.add_pass(name);
    }
}

impl<W, R, T> FilteredRule<W, R, T> for Entt {
    fn rule_with(&mut self, name: &str, _: impl Fn(&mut W, &R) + Shared) {
        self.add_pass(name);
    }

    fn rule_without(&mut self, name: &str, _: impl Fn(&mut W, &R) + Shared) {
        self.add_pass(name);
    }
}

macro_rules! component {
    ($class:ident [] $type:ty; $item:item) => {
        #[repr(transparent)]
        $item

        impl Part for $type {
            const NAME: &str = stringify!($type);
        }
    };
}

bench_suite::components!();
bench_suite::mode!(Registry, Entt);
bench_suite::game!(Registry, Entt);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "entt", "views", Registry, || Entt::new(false) =>
        frame_mixed frame_game frame_rules frame_rules_1m);
    enter!(entries, "entt", "groups", Registry, || Entt::new(true) =>
        frame_mixed frame_game frame_rules frame_rules_1m);
    enter!(entries, "entt", "views", Registry, || Entt::new(false) =>
        threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, "entt", "groups", Registry, || Entt::new(true) =>
        threads: frame_game frame_rules frame_rules_1m);
}
