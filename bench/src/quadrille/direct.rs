//! Quadrille through the `World` alone: `insert` and `remove` with no `Column`, and a new query for
//! each pass, outside any system.

use super::Quadrille;
use bench_suite::library::{Batch, Ecs, Insert, Join3, Read, Register, Shared, Spawn};
use quadrille_ecs::{Bundle, Component, Entity, World};

type Pass = Box<dyn FnMut(&mut World)>;

pub struct Direct {
    inner: Quadrille,
    passes: Vec<Pass>,
}

impl Direct {
    pub fn new() -> Self {
        Self {
            inner: Quadrille::new(),
            passes: Vec::new(),
        }
    }
}

impl Ecs for Direct {
    type Entity = Entity;

    fn despawn(&mut self, entities: &[Entity]) {
        self.inner.despawn_each(entities);
    }

    fn run(&mut self) {
        self.passes
            .iter_mut()
            .for_each(|pass| pass(&mut self.inner.world));
    }
}

impl<T: Component> Register<T> for Direct {
    fn register(&mut self) {
        Register::<T>::register(&mut self.inner);
    }
}

impl<B: Bundle> Spawn<B> for Direct {
    fn spawn(&mut self, bundles: impl Iterator<Item = B>, spawned: impl FnMut(Entity)) {
        self.inner.spawn(bundles, spawned);
    }

    fn spawn_batch(&mut self, bundles: impl Batch<B>, spawned: impl FnMut(Entity)) {
        self.inner.spawn_batch(bundles, spawned);
    }
}

impl<T: Component> Read<T> for Direct {
    fn get(&mut self, entities: &[Entity], visit: impl FnMut(&T)) {
        self.inner.get(entities, visit);
    }

    fn each(&mut self, visit: impl FnMut(&T)) {
        self.inner.each(visit);
    }
}

impl<T: Component + Copy> Insert<T> for Direct {
    fn insert(&mut self, entities: &[Entity], value: T) {
        let world = &mut self.inner.world;
        entities
            .iter()
            .for_each(|&entity| world.insert(entity, value).unwrap());
    }

    fn remove(&mut self, entities: &[Entity]) {
        let world = &mut self.inner.world;
        entities
            .iter()
            .for_each(|&entity| assert!(world.remove::<T>(entity).is_some()));
    }

    fn count(&mut self) -> usize {
        Insert::<T>::count(&mut self.inner)
    }
}

impl<W: Component, A: Component, B: Component> Join3<W, A, B> for Direct {
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared) {
        self.passes.push(Box::new(move |world| {
            world
                .query::<(&mut W, &A, &B)>()
                .for_each(|(w, a, b)| rule(w, a, b));
        }));
    }
}
