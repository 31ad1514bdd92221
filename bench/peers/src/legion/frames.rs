//! legion's frames. On several threads, each pass hands parts of its chunks' slices to rayon.

use super::Legion;
use crate::threads::{spread_slices, spread_slices3};
use bench_suite::library::*;
use legion::storage::Component;
use legion::{IntoQuery, component};

impl Threads for Legion {
    fn set_threads(&mut self, threads: usize) {
        self.passes.set_threads(threads);
    }
}

impl<W: Component, R: Component> Rule<W, R> for Legion {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        let mut query = <(&mut W, &R)>::query();
        self.passes.add(move |world| {
            let chunks = query.iter_chunks_mut(world);
            spread_slices(chunks.map(|chunk| chunk.into_components()), rule);
        });
    }
}

impl<W: Component, A: Component, B: Component> Rule3<W, A, B> for Legion {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        let mut query = <(&mut W, &A, &B)>::query();
        self.passes.add(move |world| {
            let chunks = query.iter_chunks_mut(world);
            spread_slices3(chunks.map(|chunk| chunk.into_components()), rule);
        });
    }
}

impl<W: Component, R: Component, T: Component> FilteredRule<W, R, T> for Legion {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        let mut query = <(&mut W, &R)>::query().filter(component::<T>());
        self.passes.add(move |world| {
            let chunks = query.iter_chunks_mut(world);
            spread_slices(chunks.map(|chunk| chunk.into_components()), rule);
        });
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        let mut query = <(&mut W, &R)>::query().filter(!component::<T>());
        self.passes.add(move |world| {
            let chunks = query.iter_chunks_mut(world);
            spread_slices(chunks.map(|chunk| chunk.into_components()), rule);
        });
    }
}
