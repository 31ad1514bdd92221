//! The starting world that most workloads share, and their seeded random choices.

use crate::components::{Body, Handle, Mode};
use crate::library::{Batch, Read, Register, Spawn};
use crate::{Digest, digest_column};
use fastrand::Rng;
use std::ops::Range;

pub(crate) const ENTITIES: usize = 100_000;
pub(crate) const MILLION: usize = 1_000_000;
pub(crate) const DT: f32 = 1.0 / 60.0;

/// Makes an adapter with an empty world.
pub(crate) type New<M> = fn() -> <M as Mode>::World;

#[inline(always)]
pub(crate) fn advance(pos: &mut [f32; 2], vel: &[f32; 2]) {
    pos[0] += vel[0] * DT;
    pos[1] += vel[1] * DT;
}

/// Each serial number has its own values, which are cheap enough to work out inside the timer.
#[inline(always)]
pub(crate) fn body<M: Mode>(serial: usize) -> Body<M> {
    let n = serial as i32 as f32;
    let small = (serial & 63) as f32 + 1.0;
    let mat = [
        2.0, 0.5, 0.0, 0.0, 0.25, 2.0, 0.5, 0.0, 0.0, 0.25, 2.0, 0.0, small, 2.0, 3.0, 1.0,
    ];
    (
        [n * 0.01, small].into(),
        [small, 100.0 - small].into(),
        n.into(),
        mat.into(),
    )
}

pub(crate) fn bodies<M: Mode>(serials: Range<usize>) -> impl Batch<Body<M>> {
    serials.map(body::<M>)
}

pub(crate) fn empty<M: Mode>(new: New<M>) -> M::World {
    let mut world = new();
    Register::<M::Pos>::register(&mut world);
    Register::<M::Vel>::register(&mut world);
    Register::<M::Health>::register(&mut world);
    Register::<M::Mat>::register(&mut world);
    world
}

pub(crate) fn populate<M: Mode>(new: New<M>, count: usize) -> (M::World, Vec<Handle<M>>) {
    let mut world = empty::<M>(new);
    let mut entities = Vec::with_capacity(count);
    world.spawn_batch(bodies::<M>(0..count), |entity| entities.push(entity));
    (world, entities)
}

pub(crate) fn digest_bodies<M: Mode>(world: &mut M::World) -> u64 {
    [
        digest_column::<M::Pos, _>(world),
        digest_column::<M::Vel, _>(world),
        digest_column::<M::Health, _>(world),
        digest_column::<M::Mat, _>(world),
    ]
    .digest()
}

/// Tells which entities these are by their health, since handles differ between libraries.
pub(crate) fn digest_entities<M: Mode>(world: &mut M::World, entities: &[Handle<M>]) -> u64 {
    let mut sum = 0_u64;
    world.get(entities, |health: &M::Health| {
        sum = sum.wrapping_add(health.digest())
    });
    sum
}

/// Reads positions by handle, doing as little as keeps the reads alive.
pub(crate) fn read_positions<M: Mode>(world: &mut M::World, entities: &[Handle<M>]) -> u64 {
    let mut sum = 0_u64;
    world.get(entities, |pos: &M::Pos| {
        sum = sum.wrapping_add(pos[0].to_bits().into())
    });
    sum
}

pub(crate) fn rng() -> Rng {
    Rng::with_seed(2026)
}

/// Moves `count` random items to the front, in random order, and returns them.
pub(crate) fn draw<'a, T>(rng: &mut Rng, items: &'a mut [T], count: usize) -> &'a [T] {
    for index in 0..count {
        items.swap(index, rng.usize(index..items.len()));
    }
    &items[..count]
}

/// Which entities hold a component that is toggled, so that no library is asked inside the timer.
pub(crate) struct Toggles<E> {
    held: Vec<bool>,
    pub(crate) gaining: Vec<E>,
    pub(crate) losing: Vec<E>,
}

impl<E: Copy> Toggles<E> {
    pub(crate) fn new(count: usize) -> Self {
        Self {
            held: vec![false; count],
            gaining: Vec::new(),
            losing: Vec::new(),
        }
    }

    /// Sorts the `chosen` places of `entities` into those that gain and those that lose.
    pub(crate) fn plan(&mut self, entities: &[E], chosen: &[usize]) {
        self.gaining.clear();
        self.losing.clear();
        for &place in chosen {
            let list = if self.held[place] {
                &mut self.losing
            } else {
                &mut self.gaining
            };
            list.push(entities[place]);
            self.held[place] ^= true;
        }
    }

    /// A new entity has taken this place.
    pub(crate) fn reset(&mut self, place: usize) {
        self.held[place] = false;
    }
}
