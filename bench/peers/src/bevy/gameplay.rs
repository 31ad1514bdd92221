//! bevy_ecs's change ticks, messages, lifecycle hooks and relationships.

use super::{Bevy, Writable};
use bench_suite::library::{
    ChangeStep, Changes, Events, Hierarchy, ReactionStep, Reactions, Relation, Seen, Shared,
};
use bevy_ecs::lifecycle::RemovedComponents;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;

impl<T: Writable> Changes<T> for Bevy {
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self> {
        let mut all = self.world.query::<&mut T>();
        let mut changed = self.world.query_filtered::<&T, Changed<T>>();
        Box::new(move |Self { world, .. }, entities| {
            let mut all = all.query_mut(&mut *world);
            entities
                .iter()
                .for_each(|&entity| write(&mut all.get_mut(entity).unwrap()));
            let sum = changed.iter(world).map(read).sum();
            world.clear_trackers();
            sum
        })
    }
}

#[derive(Message)]
struct Damage {
    target: Entity,
    amount: f32,
}

impl<T: Writable> Events<T> for Bevy {
    fn add_events(
        &mut self,
        amount: impl Fn(&T) -> f32 + Shared,
        apply: impl Fn(&mut T, f32) + Shared,
    ) {
        let send = move |holders: Query<(Entity, &T)>, mut damage: MessageWriter<Damage>| {
            damage.write_batch(holders.iter().map(|(target, value)| Damage {
                target,
                amount: amount(value),
            }));
        };
        let receive = move |mut holders: Query<&mut T>, mut damage: MessageReader<Damage>| {
            for hit in damage.read() {
                apply(
                    holders
                        .get_mut(hit.target)
                        .unwrap()
                        .bypass_change_detection(),
                    hit.amount,
                );
            }
        };
        let expire = |mut messages: ResMut<Messages<Damage>>| messages.update();
        self.world.init_resource::<Messages<Damage>>();
        let mut schedule = Schedule::default();
        schedule.add_systems((send, receive, expire).chain());
        self.add_schedule(schedule, 1);
    }
}

/// Bevy's three ways to learn that a component came or went.
#[derive(Clone, Copy, Default)]
pub enum Watcher {
    #[default]
    Filters,
    Hooks,
    Observers,
}

#[derive(Default, Resource)]
struct Log(Seen<Entity>);

fn poll<T: Component>(world: &mut World) -> ReactionStep<Bevy> {
    let mut state = SystemState::<(Query<Entity, Added<T>>, RemovedComponents<T>)>::new(world);
    Box::new(move |Bevy { world, .. }, seen| {
        let (added, mut removed) = state.get(world).unwrap();
        added.iter().for_each(|entity| seen.entered.push(entity));
        seen.left.extend(removed.read());
    })
}

impl<T: Component + Copy> Reactions<T> for Bevy {
    fn react(&mut self) -> ReactionStep<Self> {
        let world = &mut self.world;
        world.init_resource::<Log>();
        match self.watcher {
            Watcher::Filters => return poll::<T>(world),
            Watcher::Hooks => {
                world
                    .register_component_hooks::<T>()
                    .on_add(|mut world, hook| {
                        world.resource_mut::<Log>().0.entered.push(hook.entity)
                    })
                    .on_remove(|mut world, hook| {
                        world.resource_mut::<Log>().0.left.push(hook.entity)
                    });
            }
            Watcher::Observers => {
                world.add_observer(|on: On<Add<T>>, mut log: ResMut<Log>| {
                    log.0.entered.push(on.entity)
                });
                world.add_observer(|on: On<Remove<T>>, mut log: ResMut<Log>| {
                    log.0.left.push(on.entity)
                });
            }
        }
        Box::new(|Self { world, .. }, seen| {
            std::mem::swap(&mut world.resource_mut::<Log>().0, seen)
        })
    }
}

type Nodes<'w, 's, P, O> = Query<'w, 's, (&'static mut P, &'static O)>;

fn descend<P: Writable + Copy, O: Component>(
    node: Entity,
    parent: Option<P>,
    nodes: &mut Nodes<P, O>,
    children: &Query<&Children>,
    place: impl Fn(&P, &O) -> P + Shared,
) {
    let (mut pos, offset) = nodes.get_mut(node).unwrap();
    let placed = place(&parent.unwrap_or(*pos), offset);
    *pos.bypass_change_detection() = placed;
    for &child in children.get(node).into_iter().flatten() {
        descend(child, Some(placed), nodes, children, place);
    }
}

impl<P: Writable + Copy, O: Component> Hierarchy<P, O> for Bevy {
    fn set_parent(&mut self, child: Entity, parent: Entity) {
        self.world.entity_mut(child).insert(ChildOf(parent));
    }

    fn propagate(&mut self, place: impl Fn(&P, &O) -> P + Shared) {
        let mut schedule = Schedule::default();
        schedule.add_systems(
            move |roots: Query<Entity, (With<O>, Without<ChildOf>)>,
                  mut nodes: Nodes<P, O>,
                  children: Query<&Children>| {
                roots
                    .iter()
                    .for_each(|root| descend(root, None, &mut nodes, &children, place));
            },
        );
        self.add_schedule(schedule, 1);
    }
}

#[derive(Component)]
#[relationship(relationship_target = TargetedBy)]
struct Targets(Entity);

#[derive(Component)]
#[relationship_target(relationship = Targets)]
struct TargetedBy(Vec<Entity>);

impl Relation for Bevy {
    fn relate(&mut self, links: &[(Entity, Entity)]) {
        for &(source, target) in links {
            self.world.entity_mut(source).insert(Targets(target));
        }
    }

    fn targets(&mut self, sources: &[Entity], found: &mut Vec<Entity>) {
        let mut links = self.world.query::<&Targets>();
        found.extend(
            links
                .iter_many(&self.world, sources)
                .flatten()
                .map(|link| link.0),
        );
    }

    fn sources(&mut self, targets: &[Entity], found: &mut Vec<Entity>) {
        let mut links = self.world.query::<&TargetedBy>();
        links
            .iter_many(&self.world, targets)
            .flatten()
            .for_each(|sources| found.extend_from_slice(&sources.0));
    }
}
