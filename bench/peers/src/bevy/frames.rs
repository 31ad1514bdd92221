//! bevy_ecs's frames. On several threads, either each pass is a `par_iter`, or the passes are
//! systems that its executor runs side by side.

use super::{Bevy, Writable, start_pool};
use crate::passes::{zip, zip3};
use bench_suite::library::*;
use bevy_ecs::prelude::{
    Component, DetectChangesMut, IntoScheduleConfigs, Query, Schedule, SystemSet, With, Without,
    World,
};
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::schedule::MultiThreadedExecutor;
use bevy_ecs::system::ScheduleSystem;
use std::any::TypeId;

/// A schedule in which each system waits only for the earlier ones that it conflicts with.
pub struct Systems {
    schedule: Schedule,
    /// The components of each system. It writes the first, and reads the rest.
    access: Vec<Vec<TypeId>>,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Nth(usize);

impl Systems {
    fn add<M>(&mut self, system: impl IntoScheduleConfigs<ScheduleSystem, M>, access: &[TypeId]) {
        let mut system = system.in_set(Nth(self.access.len()));
        for (index, earlier) in self.access.iter().enumerate() {
            if earlier.contains(&access[0]) || access.contains(&earlier[0]) {
                system = system.after(Nth(index));
            }
        }
        self.schedule.add_systems(system);
        self.access.push(access.to_vec());
    }

    pub fn run(&mut self, world: &mut World) {
        self.schedule.run(world);
    }
}

impl Bevy {
    pub(super) fn side_by_side() -> Self {
        let mut schedule = Schedule::default();
        schedule.set_executor(MultiThreadedExecutor::new());
        Self {
            systems: Some(Systems {
                schedule,
                access: Vec::new(),
            }),
            ..Self::default()
        }
    }

    fn add_parallel<W: Writable, R: Component, F: ArchetypeFilter + 'static>(
        &mut self,
        rule: impl Fn(&mut W, &R) + Shared,
    ) {
        if let Some(systems) = &mut self.systems {
            let system = move |mut query: Query<(&mut W, &R), F>| {
                for (mut w, r) in query.contiguous_iter_mut().unwrap() {
                    zip(w.bypass_change_detection(), r, rule);
                }
            };
            return systems.add(system, &[TypeId::of::<W>(), TypeId::of::<R>()]);
        }
        let mut query = self.world.query_filtered::<(&mut W, &R), F>();
        self.passes.add(move |world| {
            query
                .par_iter_mut(world)
                .for_each(|(mut w, r)| rule(w.bypass_change_detection(), r));
        });
    }
}

impl Threads for Bevy {
    fn set_threads(&mut self, threads: usize) {
        if threads > 1 {
            self.passes.parallel = true;
            start_pool(threads);
        }
    }
}

impl<W: Writable, R: Component> Rule<W, R> for Bevy {
    fn rule(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return self.join(rule);
        }
        self.add_parallel::<W, R, ()>(rule);
    }
}

impl<W: Writable, A: Component, B: Component> Rule3<W, A, B> for Bevy {
    fn rule3(&mut self, _: &str, rule: impl Fn(&mut W, &A, &B) + Shared) {
        if !self.passes.parallel {
            return self.join3(rule);
        }
        if let Some(systems) = &mut self.systems {
            let system = move |mut query: Query<(&mut W, &A, &B)>| {
                for (mut w, a, b) in query.contiguous_iter_mut().unwrap() {
                    zip3(w.bypass_change_detection(), a, b, rule);
                }
            };
            return systems.add(
                system,
                &[TypeId::of::<W>(), TypeId::of::<A>(), TypeId::of::<B>()],
            );
        }
        let mut query = self.world.query::<(&mut W, &A, &B)>();
        self.passes.add(move |world| {
            query
                .par_iter_mut(world)
                .for_each(|(mut w, a, b)| rule(w.bypass_change_detection(), a, b));
        });
    }
}

impl<W: Writable, R: Component, T: Component> FilteredRule<W, R, T> for Bevy {
    fn rule_with(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::with(self, rule);
        }
        self.add_parallel::<W, R, With<T>>(rule);
    }

    fn rule_without(&mut self, _: &str, rule: impl Fn(&mut W, &R) + Shared) {
        if !self.passes.parallel {
            return Filter::<W, R, T>::without(self, rule);
        }
        self.add_parallel::<W, R, Without<T>>(rule);
    }
}
