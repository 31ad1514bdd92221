//! The passes of Quadrille's frames. None makes a parallel call: the schedule has the threads.

use super::Quadrille;
use bench_suite::library::{Filter, FilteredRule, Join, Join3, Rule, Rule3, Shared, Threads};
use quadrille_ecs::{Component, With, Without};

impl Threads for Quadrille {
    fn set_threads(&mut self, threads: usize) {
        self.world.set_threads(threads);
    }
}

impl<W: Component, R: Component> Rule<W, R> for Quadrille {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if self.queries {
            return self.join(rule);
        }
        self.add(move |w: &mut W, r: &R| rule(w, r));
    }
}

impl<W: Component, A: Component, B: Component> Rule3<W, A, B> for Quadrille {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if self.queries {
            return self.join3(rule);
        }
        self.add(move |w: &mut W, a: &A, b: &B| rule(w, a, b));
    }
}

impl<W: Component, R: Component, T: Component> FilteredRule<W, R, T> for Quadrille {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if self.queries {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.add(move |w: &mut W, r: &R, _: With<T>| rule(w, r));
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if self.queries {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.add(move |w: &mut W, r: &R, _: Without<T>| rule(w, r));
    }
}
