//! Layouts written by hand. Here are two: a `Vec` for each component, and a `Box` for each object.
//!
//! Neither has handles that last, so they enter only the workloads that need none.

mod fused;
mod slots;

use crate::passes::{Passes, zip};
use crate::plain::*;
use bench_suite::library::*;
use bench_suite::{Body, Entry, Kinds, enter, mode};
use rayon::prelude::*;

type Parts = (Pos, Vel, Health, Mat);

/// A way to store bodies, each with a byte for its markers or its kind.
pub trait Layout: Default + 'static {
    fn push(&mut self, parts: Parts) -> usize;
    fn reserve(&mut self, count: usize);
    fn flags(&mut self, row: usize) -> &mut u8;
    fn swap_remove(&mut self, row: usize);
    fn each_moving(&mut self, rule: impl Fn(&mut Pos, &Vel));
    fn settle(&mut self) {}
}

#[derive(Default)]
pub struct Columns {
    pos: Vec<Pos>,
    vel: Vec<Vel>,
    health: Vec<Health>,
    mat: Vec<Mat>,
    /// Stays empty until a flag is set.
    flags: Vec<u8>,
}

impl Layout for Columns {
    #[inline]
    fn push(&mut self, (pos, vel, health, mat): Parts) -> usize {
        self.pos.push(pos);
        self.vel.push(vel);
        self.health.push(health);
        self.mat.push(mat);
        self.pos.len() - 1
    }

    fn reserve(&mut self, count: usize) {
        self.pos.reserve(count);
        self.vel.reserve(count);
        self.health.reserve(count);
        self.mat.reserve(count);
    }

    fn flags(&mut self, row: usize) -> &mut u8 {
        self.flags.resize(self.pos.len(), 0);
        &mut self.flags[row]
    }

    fn swap_remove(&mut self, row: usize) {
        self.pos.swap_remove(row);
        self.vel.swap_remove(row);
        self.health.swap_remove(row);
        self.mat.swap_remove(row);
        if !self.flags.is_empty() {
            self.flags.swap_remove(row);
        }
    }

    fn each_moving(&mut self, rule: impl Fn(&mut Pos, &Vel)) {
        zip(&mut self.pos, &self.vel, rule);
    }
}

trait GameObject {
    fn motion(&mut self) -> (&mut Pos, &Vel);
    fn parts(&self) -> Parts;
    fn flags(&mut self) -> &mut u8;
}

/// In the order written, so that a move touches one cache line.
#[repr(C)]
struct Sprite {
    pos: Pos,
    vel: Vel,
    health: Health,
    mat: Mat,
    rest: [u8; 256 - size_of::<Parts>()],
}

impl GameObject for Sprite {
    fn motion(&mut self) -> (&mut Pos, &Vel) {
        (&mut self.pos, &self.vel)
    }

    fn parts(&self) -> Parts {
        (self.pos, self.vel, self.health, self.mat)
    }

    fn flags(&mut self) -> &mut u8 {
        &mut self.rest[0]
    }
}

#[derive(Default)]
pub struct Objects(Vec<Box<dyn GameObject>>);

impl Layout for Objects {
    fn push(&mut self, (pos, vel, health, mat): Parts) -> usize {
        self.0.push(Box::new(Sprite {
            pos,
            vel,
            health,
            mat,
            rest: [0; _],
        }));
        self.0.len() - 1
    }

    fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    fn flags(&mut self, row: usize) -> &mut u8 {
        self.0[row].flags()
    }

    fn swap_remove(&mut self, row: usize) {
        self.0.swap_remove(row);
    }

    fn each_moving(&mut self, rule: impl Fn(&mut Pos, &Vel)) {
        for object in &mut self.0 {
            let (pos, vel) = object.motion();
            rule(pos, vel);
        }
    }

    /// The order that a heap has after a while of play.
    fn settle(&mut self) {
        fastrand::Rng::with_seed(1).shuffle(&mut self.0);
    }
}

#[derive(Default)]
pub struct Baseline<L> {
    layout: L,
    passes: Passes<L>,
}

impl<L: Layout> Ecs for Baseline<L> {
    /// A row, which a despawn or a shuffle may give to another body.
    type Entity = usize;

    fn despawn(&mut self, rows: &[usize]) {
        let mut rows = rows.to_vec();
        rows.sort_unstable();
        rows.iter()
            .rev()
            .for_each(|&row| self.layout.swap_remove(row));
    }

    fn run(&mut self) {
        self.passes.run(&mut self.layout);
    }

    fn settle(&mut self) {
        self.layout.settle();
    }
}

impl<L: Layout, T> Register<T> for Baseline<L> {}

impl<L: Layout> Spawn<Parts> for Baseline<L> {
    fn spawn(&mut self, bundles: impl Iterator<Item = Parts>, spawned: impl FnMut(usize)) {
        bundles
            .map(|parts| self.layout.push(parts))
            .for_each(spawned);
    }

    fn spawn_batch(&mut self, bundles: impl Batch<Parts>, spawned: impl FnMut(usize)) {
        self.layout.reserve(bundles.len());
        self.spawn(bundles, spawned);
    }
}

macro_rules! read {
    ($($type:ident $field:ident $index:tt),*) => {$(
        impl Read<$type> for Baseline<Columns> {
            fn get(&mut self, rows: &[usize], visit: impl FnMut(&$type)) {
                rows.iter().map(|&row| &self.layout.$field[row]).for_each(visit);
            }

            fn each(&mut self, visit: impl FnMut(&$type)) {
                self.layout.$field.iter().for_each(visit);
            }
        }

        impl Read<$type> for Baseline<Objects> {
            fn get(&mut self, rows: &[usize], mut visit: impl FnMut(&$type)) {
                rows.iter().for_each(|&row| visit(&self.layout.0[row].parts().$index));
            }

            fn each(&mut self, mut visit: impl FnMut(&$type)) {
                self.layout.0.iter().for_each(|object| visit(&object.parts().$index));
            }
        }
    )*};
}
read!(Pos pos 0, Vel vel 1, Health health 2, Mat mat 3);

impl<L: Layout> Join<Pos, Vel> for Baseline<L> {
    fn join(&mut self, rule: impl Fn(&mut Pos, &Vel) + Shared) {
        self.passes.add(move |layout| layout.each_moving(rule));
    }
}

impl ForLoop<Pos, Vel> for Baseline<Columns> {
    fn for_loop(&mut self, rule: impl Fn(&mut Pos, &Vel) + Shared) {
        self.passes.add(move |columns| {
            for (pos, vel) in columns.pos.iter_mut().zip(&columns.vel) {
                rule(pos, vel);
            }
        });
    }
}

impl Parallel<Mat> for Baseline<Columns> {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut Mat) + Shared) {
        self.passes.add(move |columns| match threads {
            1 => columns.mat.iter_mut().for_each(rule),
            _ => columns.mat.par_iter_mut().for_each(rule),
        });
    }
}

mode!(Vecs, Baseline<Columns>);
mode!(Boxed, Baseline<Objects>);

macro_rules! kinds {
    ($($mode:ident)*) => {$(
        impl Kinds for $mode {
            fn mark(world: &mut Self::World, marker: usize, rows: &[usize]) {
                rows.iter().for_each(|&row| *world.layout.flags(row) |= 1 << marker);
            }

            fn spawn_kind(world: &mut Self::World, kind: usize, body: Body<Self>) {
                let row = world.layout.push(body);
                *world.layout.flags(row) = kind as u8;
            }
        }
    )*};
}
kinds!(Vecs Boxed);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "vecs", "slices", Vecs, Baseline::default =>
        iter_10k iter_1m iter_for iter_frag iter_kinds iter_built iter_holes10 iter_holes50
        get_random spawn_batch spawn_one par_heavy par_heavy_2t memory cache_misses);
    enter!(entries, "boxed", "shuffled", Boxed, Baseline::default =>
        iter_10k iter_1m iter_frag iter_kinds iter_built iter_holes10 iter_holes50
        spawn_batch spawn_one memory cache_misses);
    slots::enter(entries);
    fused::enter(entries);
}
