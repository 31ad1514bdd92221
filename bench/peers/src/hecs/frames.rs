//! hecs's frames. On several threads, each pass hands its batches to rayon.

use super::Hecs;
use crate::threads::{BATCH, spread};
use bench_suite::library::*;
use hecs::{Component, Query, With, Without};

impl Hecs {
    fn add_batched<Q: Query + 'static>(&mut self, rule: impl Fn(Q::Item<'_>) + Shared)
    where
        for<'a> Q::Item<'a>: Send,
    {
        self.passes.add(move |world| {
            let batches = world.query_mut::<Q>().into_iter_batched(BATCH as u32);
            spread(batches, |batch| batch.for_each(rule));
        });
    }
}

impl Threads for Hecs {
    fn set_threads(&mut self, threads: usize) {
        self.passes.set_threads(threads);
    }
}

impl<W: Component, R: Component> Rule<W, R> for Hecs {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.add_batched::<(&mut W, &R)>(move |(w, r)| rule(w, r));
    }
}

impl<W: Component, A: Component, B: Component> Rule3<W, A, B> for Hecs {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        self.add_batched::<(&mut W, &A, &B)>(move |(w, a, b)| rule(w, a, b));
    }
}

impl<W: Component, R: Component, T: Component> FilteredRule<W, R, T> for Hecs {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.add_batched::<With<(&mut W, &R), &T>>(move |(w, r)| rule(w, r));
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.add_batched::<Without<(&mut W, &R), &T>>(move |(w, r)| rule(w, r));
    }
}
