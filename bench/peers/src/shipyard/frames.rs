//! shipyard's frames. On several threads, each pass is a `par_iter`.

use super::{Component, Shipyard};
use bench_suite::library::*;
use rayon::prelude::*;
use shipyard::{IntoIter, View, ViewMut};

impl Threads for Shipyard {
    fn set_threads(&mut self, threads: usize) {
        self.passes.set_threads(threads);
    }
}

impl<W: Component, R: Component> Rule<W, R> for Shipyard {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.passes.add(move |world| {
            let (mut w, r) = world.borrow::<(ViewMut<W>, View<R>)>().unwrap();
            (&mut w, &r).par_iter().for_each(|(w, r)| rule(w, r));
        });
    }
}

impl<W: Component, A: Component, B: Component> Rule3<W, A, B> for Shipyard {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        self.passes.add(move |world| {
            let (mut w, a, b) = world.borrow::<(ViewMut<W>, View<A>, View<B>)>().unwrap();
            (&mut w, &a, &b)
                .par_iter()
                .for_each(|(w, a, b)| rule(w, a, b));
        });
    }
}

impl<W: Component, R: Component, T: Component> FilteredRule<W, R, T> for Shipyard {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.passes.add(move |world| {
            let (mut w, r, tag) = world.borrow::<(ViewMut<W>, View<R>, View<T>)>().unwrap();
            (&mut w, &r, &tag)
                .par_iter()
                .for_each(|(w, r, _)| rule(w, r));
        });
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.passes.add(move |world| {
            let (mut w, r, tag) = world.borrow::<(ViewMut<W>, View<R>, View<T>)>().unwrap();
            (&mut w, &r, !&tag)
                .par_iter()
                .for_each(|(w, r, ())| rule(w, r));
        });
    }
}
