//! Flecs's observers and pairs. Its change detection is by table, so an observer stands in for it.

use super::{Data, Flecs};
use bench_suite::library::{
    ChangeStep, Changes, Events, Hierarchy, ReactionStep, Reactions, Relation, Seen, Shared,
};
use flecs_ecs::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

impl<T: Data> Changes<T> for Flecs {
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self> {
        let sum = Rc::new(Cell::new(0));
        let seen = Rc::clone(&sum);
        self.world
            .observer::<flecs::OnSet, &T>()
            .each(move |value| seen.set(seen.get() + read(value)));
        Box::new(move |Self { world, .. }, entities| {
            for &entity in entities {
                let entity = world.entity_from_id(entity);
                entity.get::<&mut T>(write);
                entity.modified(T::id());
            }
            sum.take()
        })
    }
}

#[derive(Component)]
struct Damage(f32);

impl<T: Data> Events<T> for Flecs {
    fn add_events(
        &mut self,
        amount: impl Fn(&T) -> f32 + Shared,
        apply: impl Fn(&mut T, f32) + Shared,
    ) {
        self.world.component::<Damage>();
        self.world
            .observer::<Damage, &mut T>()
            .each_iter(move |event, _, value| apply(value, event.param().0));
        let holders = self.world.query::<&T>().set_cached().build();
        // An observer runs inside `emit`, so the events wait until the query has let go of `T`.
        let mut hits = Vec::new();
        self.passes.add(move |world| {
            holders.each_entity(|target, value| hits.push((target.id(), Damage(amount(value)))));
            for (target, damage) in hits.drain(..) {
                world.event().add(T::id()).entity(target).emit(&damage);
            }
        });
    }
}

impl<T: Data> Reactions<T> for Flecs {
    fn react(&mut self) -> ReactionStep<Self> {
        let log = Rc::new(RefCell::new(Seen::default()));
        let (on_add, on_remove) = (Rc::clone(&log), Rc::clone(&log));
        // Hooks are quicker than observers.
        self.world
            .component::<T>()
            .on_add(move |entity, _| on_add.borrow_mut().entered.push(entity.id()))
            .on_remove(move |entity, _| on_remove.borrow_mut().left.push(entity.id()));
        Box::new(move |_, seen| std::mem::swap(&mut *log.borrow_mut(), seen))
    }
}

impl<P: Data, O: Data> Hierarchy<P, O> for Flecs {
    fn set_parent(&mut self, child: Entity, parent: Entity) {
        self.world.entity_from_id(child).child_of(parent);
    }

    fn propagate(&mut self, place: impl Fn(&P, &O) -> P + Shared) {
        let nodes = self
            .world
            .query::<(Option<&P>, &mut P, &O)>()
            .term_at(0)
            .parent()
            .cascade()
            .set_cached()
            .build();
        self.passes.add(move |_| {
            nodes.each(|(parent, pos, offset)| *pos = place(parent.unwrap_or(pos), offset))
        });
    }
}

#[derive(Component)]
struct Targets;

impl Relation for Flecs {
    fn relate(&mut self, links: &[(Entity, Entity)]) {
        let relation = self
            .world
            .component::<Targets>()
            .add_trait::<flecs::Exclusive>();
        if self.dont_fragment {
            relation.add_trait::<flecs::DontFragment>();
        }
        for &(source, target) in links {
            self.world
                .entity_from_id(source)
                .add((Targets::id(), target));
        }
    }

    fn targets(&mut self, sources: &[Entity], found: &mut Vec<Entity>) {
        let relation = self.world.component_id::<Targets>();
        let target = |&source| Some(self.world.entity_from_id(source).target(relation, 0)?.id());
        found.extend(sources.iter().filter_map(target));
    }

    fn sources(&mut self, targets: &[Entity], found: &mut Vec<Entity>) {
        let relation = self.world.component_id::<Targets>();
        for &target in targets {
            self.world
                .entity_from_id(target)
                .each_child_of(relation, |source| found.push(source.id()));
        }
    }
}
