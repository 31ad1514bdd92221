//! sparsey's frames. On several threads, each pass is a `par_for_each`.

use super::Sparsey;
use bench_suite::library::*;
use sparsey::component::{Component, GroupDescriptor};

impl Threads for Sparsey {
    fn set_threads(&mut self, threads: usize) {
        self.passes.set_threads(threads);
    }
}

impl<W: Component, R: Component> Rule<W, R> for Sparsey {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.group(<(W, R)>::COMPONENTS);
        self.passes
            .add(move |world| world.par_for_each::<(&mut W, &R)>(|(w, r)| rule(w, r)));
    }
}

impl<W: Component, A: Component, B: Component> Rule3<W, A, B> for Sparsey {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        self.group(<(W, A, B)>::COMPONENTS);
        self.passes
            .add(move |world| world.par_for_each::<(&mut W, &A, &B)>(|(w, a, b)| rule(w, a, b)));
    }
}

impl<W: Component, R: Component, T: Component> FilteredRule<W, R, T> for Sparsey {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.group(<(W, R, T)>::COMPONENTS);
        self.passes.add(move |world| {
            world
                .query_all::<(&mut W, &R)>()
                .include::<&T>()
                .par_for_each(|(w, r)| rule(w, r));
        });
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.group(<(W, R)>::COMPONENTS);
        self.group(<(W, R, T)>::COMPONENTS);
        self.passes.add(move |world| {
            world
                .query_all::<(&mut W, &R)>()
                .exclude::<&T>()
                .par_for_each(|(w, r)| rule(w, r));
        });
    }
}
