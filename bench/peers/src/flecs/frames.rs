//! Flecs's frames. On several threads the passes are systems in its pipeline, where each thread
//! takes its share of every table through all of them.

use super::{Data, Flecs, Part};
use bench_suite::library::*;
use flecs_ecs::prelude::{ParSystemAPI, QueryBuilderImpl};

impl Threads for Flecs {
    fn set_threads(&mut self, threads: usize) {
        if threads > 1 {
            self.passes.parallel = true;
            self.world.set_threads(threads as i32);
            self.passes.add(|world| assert!(world.progress_time(1.0)));
        }
    }
}

impl<W: Data + Send + Sync, R: Data + Send + Sync> Rule<W, R> for Flecs {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.world
            .system::<(&mut W, &R)>()
            .par_each(move |(w, r)| rule(w, r));
    }
}

impl<W: Data + Send + Sync, A: Data + Send + Sync, B: Data + Send + Sync> Rule3<W, A, B> for Flecs {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        self.world
            .system::<(&mut W, &A, &B)>()
            .par_each(move |(w, a, b)| rule(w, a, b));
    }
}

impl<W: Data + Send + Sync, R: Data + Send + Sync, T: Part> FilteredRule<W, R, T> for Flecs {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.world
            .system::<(&mut W, &R)>()
            .with(T::id())
            .par_each(move |(w, r)| rule(w, r));
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.world
            .system::<(&mut W, &R)>()
            .without(T::id())
            .par_each(move |(w, r)| rule(w, r));
    }
}
