//! sparsey: sparse sets, grouped so that passes walk slices.
//!
//! Groups speed up iteration and slow down change, so the frames run with none, one and many.

mod frames;

use crate::passes::Passes;
use crate::plain::*;
use bench_suite::library::*;
use bench_suite::{Entry, enter};
use sparsey::component::{Component, ComponentData, ComponentSet, GroupDescriptor, GroupLayout};
use sparsey::{Entity, World};

#[derive(Default)]
pub struct Sparsey {
    world: World,
    passes: Passes<World>,
    groups: Vec<&'static [ComponentData]>,
    most_groups: usize,
}

impl Sparsey {
    /// Forms a group for each pass, in the order they are added, up to this many.
    fn grouping(most_groups: usize) -> Self {
        Self {
            most_groups,
            ..Self::default()
        }
    }

    /// The same, with the first group kept for positions and velocities.
    fn moving(most_groups: usize) -> Self {
        let mut this = Self::grouping(most_groups);
        this.group(<(Pos, Vel)>::COMPONENTS);
        this
    }

    /// Groups that share a component must nest, so not every pass can have one.
    fn group(&mut self, new: &'static [ComponentData]) {
        let within =
            |a: &[ComponentData], b: &[ComponentData]| a.iter().all(|part| b.contains(part));
        let mut family: Vec<_> = self
            .groups
            .iter()
            .copied()
            .filter(|group| group.iter().any(|part| new.contains(part)))
            .collect();
        family.push(new);
        let nested = family
            .iter()
            .all(|a| family.iter().all(|b| within(a, b) || within(b, a)));
        if nested && self.groups.len() < self.most_groups && !self.groups.contains(&new) {
            self.groups.push(new);
            // A layout refuses a group that comes after a larger one around it.
            self.groups.sort_by_key(|group| group.len());
            let mut layout = GroupLayout::default();
            self.groups
                .iter()
                .for_each(|group| layout.add_group_dyn(group));
            self.world.set_layout(&layout);
        }
    }
}

impl Ecs for Sparsey {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| assert!(self.world.destroy(entity)));
    }

    fn run(&mut self) {
        self.passes.run(&mut self.world);
    }
}

impl<T: Component> Register<T> for Sparsey {
    fn register(&mut self) {
        self.world.register::<T>();
    }
}

impl<B: ComponentSet> Spawn<B> for Sparsey {
    fn spawn(&mut self, bundles: impl Iterator<Item = B>, spawned: impl FnMut(Entity)) {
        bundles
            .map(|bundle| self.world.create(bundle))
            .for_each(spawned);
    }

    fn spawn_batch(&mut self, bundles: impl Batch<B>, spawned: impl FnMut(Entity)) {
        self.world.extend(bundles).iter().copied().for_each(spawned);
    }
}

impl SpawnEmpty for Sparsey {
    fn spawn_empty(&mut self) -> Entity {
        self.world.create(())
    }
}

impl<T: Component + Copy> Insert<T> for Sparsey {
    fn insert(&mut self, entities: &[Entity], value: T) {
        entities
            .iter()
            .for_each(|&entity| assert!(self.world.insert(entity, (value,))));
    }

    fn remove(&mut self, entities: &[Entity]) {
        entities
            .iter()
            .for_each(|&entity| self.world.delete::<(T,)>(entity));
    }

    fn count(&mut self) -> usize {
        self.world.borrow::<T>().len()
    }
}

impl<T: Component> Read<T> for Sparsey {
    fn get(&mut self, entities: &[Entity], mut visit: impl FnMut(&T)) {
        let view = self.world.borrow::<T>();
        entities
            .iter()
            .for_each(|&entity| visit(view.get(entity).unwrap()));
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.world.borrow::<T>().as_slice().iter().for_each(visit);
    }
}

impl<W: Component, R: Component> Join<W, R> for Sparsey {
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.group(<(W, R)>::COMPONENTS);
        self.passes
            .add(move |world| world.for_each::<(&mut W, &R)>(|(w, r)| rule(w, r)));
    }
}

impl<W: Component, R: Component> ForLoop<W, R> for Sparsey {
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.group(<(W, R)>::COMPONENTS);
        self.passes.add(move |world| {
            for (w, r) in &mut world.query_all::<(&mut W, &R)>() {
                rule(w, r);
            }
        });
    }
}

impl<W: Component, A: Component, B: Component> Join3<W, A, B> for Sparsey {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        self.group(<(W, A, B)>::COMPONENTS);
        self.passes
            .add(move |world| world.for_each::<(&mut W, &A, &B)>(|(w, a, b)| rule(w, a, b)));
    }
}

impl<W: Component, R: Component, T: Component> Filter<W, R, T> for Sparsey {
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.group(<(W, R, T)>::COMPONENTS);
        self.passes.add(move |world| {
            world
                .query_all::<(&mut W, &R)>()
                .include::<&T>()
                .for_each(|(w, r)| rule(w, r));
        });
    }

    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared) {
        self.group(<(W, R)>::COMPONENTS);
        self.group(<(W, R, T)>::COMPONENTS);
        self.passes.add(move |world| {
            world
                .query_all::<(&mut W, &R)>()
                .exclude::<&T>()
                .for_each(|(w, r)| rule(w, r));
        });
    }
}

impl<W: Component> Parallel<W> for Sparsey {
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared) {
        self.passes.add(move |world| match threads {
            1 => world.for_each::<&mut W>(rule),
            _ => world.par_for_each::<&mut W>(rule),
        });
    }
}

bench_suite::mode!(Sets, Sparsey);
bench_suite::kinds!(Sets, Sparsey);
bench_suite::game!(Sets, Sparsey);
bench_suite::wide!(Sets, Sparsey);

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "sparsey", "groups", Sets, || Sparsey::grouping(64) => core);
    enter!(entries, "sparsey", "groups", Sets, || Sparsey::grouping(64) => iter_for);
    enter!(entries, "sparsey", "no groups", Sets, Sparsey::default =>
        frame_mixed frame_game frame_rules frame_rules_1m tag_pass_01pct tag_pass_1pct tag_pass_10pct);
    enter!(entries, "sparsey", "one group", Sets, || Sparsey::moving(1) => frame_mixed);
    enter!(entries, "sparsey", "groups, motion first", Sets, || Sparsey::moving(64) =>
        frame_game frame_rules frame_rules_1m);
    enter!(entries, "sparsey", "groups", Sets, || Sparsey::grouping(64) => threads: frame_game frame_rules frame_rules_1m);
    enter!(entries, "sparsey", "groups, motion first", Sets, || Sparsey::moving(64) => threads: frame_game frame_rules frame_rules_1m);
}
