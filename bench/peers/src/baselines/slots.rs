//! Unpacked slots, walked by hand: each entity keeps its place in every column, and a mask says
//! which places hold a value. It is the limit of a layout that never moves a value.

use crate::passes::{Passes, zip};
use crate::plain::*;
use bench_suite::library::*;
use bench_suite::{Entry, enter, mode};

/// The slots that one word of a mask covers.
const WORD: usize = 64;

#[derive(Default)]
pub struct Column<T> {
    values: Vec<[T; WORD]>,
    masks: Vec<u64>,
}

impl<T: Copy + Default> Column<T> {
    fn put(&mut self, slot: usize, value: T) {
        let words = self.masks.len().max(slot / WORD + 1);
        self.values.resize_with(words, || [T::default(); WORD]);
        self.masks.resize(words, 0);
        self.values[slot / WORD][slot % WORD] = value;
        self.masks[slot / WORD] |= 1 << (slot % WORD);
    }

    fn clear(&mut self, slot: usize) {
        if let Some(mask) = self.masks.get_mut(slot / WORD) {
            *mask &= !(1 << (slot % WORD));
        }
    }
}

#[inline(always)]
fn each_bit(mut mask: u64, mut visit: impl FnMut(usize)) {
    while mask != 0 {
        visit(mask.trailing_zeros() as usize % WORD);
        mask &= mask - 1;
    }
}

#[derive(Default)]
pub struct Columns {
    pos: Column<Pos>,
    vel: Column<Vel>,
    health: Column<Health>,
    mat: Column<Mat>,
    extra: Column<Extra>,
    tag: Column<Tag>,
}

/// Each word's positions and velocities, and the mask of the slots that hold both.
fn moving<'a>(
    pos: &'a mut Column<Pos>,
    vel: &'a Column<Vel>,
) -> impl Iterator<Item = ((&'a mut [Pos; WORD], &'a [Vel; WORD]), u64)> {
    let masks = pos.masks.iter().zip(&vel.masks).map(|(pos, vel)| pos & vel);
    pos.values.iter_mut().zip(&vel.values).zip(masks)
}

#[derive(Default)]
pub struct Slots {
    columns: Columns,
    spawned: usize,
    passes: Passes<Columns>,
    /// An unfiltered pass runs on the empty slots too, which only a pure rule allows.
    ignores_masks: bool,
}

impl Slots {
    fn ignoring_masks() -> Self {
        Self {
            ignores_masks: true,
            ..Self::default()
        }
    }
}

impl Ecs for Slots {
    type Entity = usize;

    fn despawn(&mut self, slots: &[usize]) {
        let Columns {
            pos,
            vel,
            health,
            mat,
            extra,
            tag,
        } = &mut self.columns;
        for &slot in slots {
            pos.clear(slot);
            vel.clear(slot);
            health.clear(slot);
            mat.clear(slot);
            extra.clear(slot);
            tag.clear(slot);
        }
    }

    fn run(&mut self) {
        self.passes.run(&mut self.columns);
    }

    /// Lets a filter read its mask for every word.
    fn settle(&mut self) {
        self.columns
            .tag
            .masks
            .resize(self.spawned.div_ceil(WORD), 0);
    }
}

impl<T> Register<T> for Slots {}

impl Spawn<super::Parts> for Slots {
    fn spawn(
        &mut self,
        bundles: impl Iterator<Item = super::Parts>,
        mut spawned: impl FnMut(usize),
    ) {
        for (pos, vel, health, mat) in bundles {
            self.columns.pos.put(self.spawned, pos);
            self.columns.vel.put(self.spawned, vel);
            self.columns.health.put(self.spawned, health);
            self.columns.mat.put(self.spawned, mat);
            spawned(self.spawned);
            self.spawned += 1;
        }
    }

    fn spawn_batch(&mut self, bundles: impl Batch<super::Parts>, spawned: impl FnMut(usize)) {
        self.spawn(bundles, spawned);
    }
}

macro_rules! columns {
    ($($type:ident $field:ident),*) => {$(
        impl Read<$type> for Slots {
            fn get(&mut self, slots: &[usize], visit: impl FnMut(&$type)) {
                let values = self.columns.$field.values.as_flattened();
                slots.iter().map(|&slot| &values[slot]).for_each(visit);
            }

            fn each(&mut self, mut visit: impl FnMut(&$type)) {
                let Column { values, masks } = &self.columns.$field;
                for (values, &mask) in values.iter().zip(masks) {
                    each_bit(mask, |bit| visit(&values[bit]));
                }
            }
        }

        impl Insert<$type> for Slots {
            fn insert(&mut self, slots: &[usize], value: $type) {
                slots.iter().for_each(|&slot| self.columns.$field.put(slot, value));
            }

            fn remove(&mut self, slots: &[usize]) {
                slots.iter().for_each(|&slot| self.columns.$field.clear(slot));
            }

            fn count(&mut self) -> usize {
                self.columns.$field.masks.iter().map(|mask| mask.count_ones() as usize).sum()
            }
        }
    )*};
}
columns!(Pos pos, Vel vel, Health health, Mat mat, Extra extra, Tag tag);

impl Join<Pos, Vel> for Slots {
    fn join(&mut self, rule: impl Fn(&mut Pos, &Vel) + Shared) {
        if self.ignores_masks {
            return self.passes.add(move |Columns { pos, vel, .. }| {
                zip(
                    pos.values.as_flattened_mut(),
                    vel.values.as_flattened(),
                    rule,
                );
            });
        }
        self.passes.add(move |Columns { pos, vel, .. }| {
            for ((pos, vel), mask) in moving(pos, vel) {
                each_bit(mask, |bit| rule(&mut pos[bit], &vel[bit]));
            }
        });
    }
}

impl Join3<Pos, Vel, Extra> for Slots {
    fn join3(&mut self, rule: impl Fn(&mut Pos, &Vel, &Extra) + Shared) {
        self.passes.add(
            move |Columns {
                      pos, vel, extra, ..
                  }| {
                let extras = extra.values.iter().zip(&extra.masks);
                for (((pos, vel), mask), (extra, held)) in moving(pos, vel).zip(extras) {
                    each_bit(mask & held, |bit| {
                        rule(&mut pos[bit], &vel[bit], &extra[bit])
                    });
                }
            },
        );
    }
}

impl Slots {
    /// Adds a pass over the slots whose bit is set in the tag's mask, once `flip` is xored into it.
    fn add_filtered(&mut self, flip: u64, rule: impl Fn(&mut Pos, &Vel) + Shared) {
        self.passes.add(move |Columns { pos, vel, tag, .. }| {
            for (((pos, vel), mask), tagged) in moving(pos, vel).zip(&tag.masks) {
                each_bit(mask & (tagged ^ flip), |bit| rule(&mut pos[bit], &vel[bit]));
            }
        });
    }
}

impl Filter<Pos, Vel, Tag> for Slots {
    fn with(&mut self, rule: impl Fn(&mut Pos, &Vel) + Shared) {
        self.add_filtered(0, rule);
    }

    fn without(&mut self, rule: impl Fn(&mut Pos, &Vel) + Shared) {
        self.add_filtered(!0, rule);
    }
}

mode!(ByHand, Slots);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "slots", "set bits", ByHand, Slots::default =>
        iter_holes10 iter_holes50 iter_without iter_rare);
    enter!(entries, "slots", "every slot", ByHand, Slots::ignoring_masks => iter_holes10 iter_holes50);
}
