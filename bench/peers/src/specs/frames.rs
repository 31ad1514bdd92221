//! specs's frames. On several threads, each pass is a `par_join`, or slices handed to rayon.

use super::{Sliced, Specs, Writable};
use crate::passes::zip3;
use crate::threads::{spread_slices, spread_slices3};
use bench_suite::library::*;
use rayon::prelude::*;
use specs::{Component, ParJoin, VecStorage, WorldExt};
use std::iter::once;

trait InVec: Component<Storage = VecStorage<Self>> + Send + Sync {}
impl<T: Component<Storage = VecStorage<T>> + Send + Sync> InVec for T {}

impl<const S: bool> Threads for Specs<S> {
    fn set_threads(&mut self, threads: usize) {
        self.passes.set_threads(threads);
    }
}

impl<W: InVec, R: InVec> Rule<W, R> for Specs {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.passes.add(move |world| {
            (&mut world.write_storage::<W>(), &world.read_storage::<R>())
                .par_join()
                .for_each(|(w, r)| rule(w, r));
        });
    }
}

impl<W: InVec, A: InVec, B: InVec> Rule3<W, A, B> for Specs {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        self.passes.add(move |world| {
            let (a, b) = (world.read_storage::<A>(), world.read_storage::<B>());
            (&mut world.write_storage::<W>(), &a, &b)
                .par_join()
                .for_each(|(w, a, b)| rule(w, a, b));
        });
    }
}

impl<W: InVec, R: InVec, T: Component<Storage: Sync> + Sync> FilteredRule<W, R, T> for Specs {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.passes.add(move |world| {
            let (r, tag) = (world.read_storage::<R>(), world.read_storage::<T>());
            (&mut world.write_storage::<W>(), &r, &tag)
                .par_join()
                .for_each(|(w, r, _)| rule(w, r));
        });
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.passes.add(move |world| {
            let (r, tag) = (world.read_storage::<R>(), world.read_storage::<T>());
            (&mut world.write_storage::<W>(), &r, !&tag)
                .par_join()
                .for_each(|(w, r, ())| rule(w, r));
        });
    }
}

impl<W: Sliced + Send, R: Sliced + Sync> Rule<W, R> for Specs<true> {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.passes.add(move |world| {
            let (mut w, r) = (world.write_storage::<W>(), world.read_storage::<R>());
            spread_slices(once((w.as_mut_slice(), r.as_slice())), rule);
        });
    }
}

impl<W: Sliced + Send, A: Sliced + Sync, B: Sliced + Sync> Rule3<W, A, B> for Specs<true> {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        let parallel = self.passes.parallel;
        self.passes.add(move |world| {
            let mut w = world.write_storage::<W>();
            let (a, b) = (world.read_storage::<A>(), world.read_storage::<B>());
            let (w, a, b) = (w.as_mut_slice(), a.as_slice(), b.as_slice());
            if parallel {
                spread_slices3(once((w, a, b)), rule);
            } else {
                zip3(w, a, b, rule);
            }
        });
    }
}

/// Only `frame_mixed` has a filter in this mode, and it runs on one thread.
impl<W: Writable, R: Component, T: Component> FilteredRule<W, R, T> for Specs<true> {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        Filter::<W, R, T>::with(self, rule);
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        Filter::<W, R, T>::without(self, rule);
    }
}
