//! Quadrille's change detection, events, reactions, hierarchy and relations.

use super::Quadrille;
use bench_suite::library::{
    ChangeStep, Changes, Events, Hierarchy, ReactionStep, Reactions, Relation, Seen, Shared,
};
use quadrille_ecs::{Changed, Component, Entered, Entity, EventReader, EventWriter, Left, Parent};
use quadrille_ecs::{Query, ResMut, Tree, With, Without, event, relation, resource};

#[resource]
struct Sum(u64);

impl<T: Component> Changes<T> for Quadrille {
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self> {
        self.world.insert_resource(Sum(0));
        self.add(
            move |mut changed: Query<&T, Changed<T>>, mut sum: ResMut<Sum>| {
                let mut total = 0;
                changed.for_each(|value| total += read(value));
                sum.0 = total;
            },
        );
        Box::new(
            move |Self {
                      world, schedule, ..
                  },
                  entities| {
                let mut all = world.query::<&mut T>();
                entities
                    .iter()
                    .for_each(|&entity| write(all.get_mut(entity).unwrap()));
                schedule.run(world).unwrap();
                std::mem::take(&mut world.resource_mut::<Sum>().unwrap().0)
            },
        )
    }
}

#[event]
struct Damage {
    target: Entity,
    amount: f32,
}

impl<T: Component> Events<T> for Quadrille {
    fn add_events(
        &mut self,
        amount: impl Fn(&T) -> f32 + Shared,
        apply: impl Fn(&mut T, f32) + Shared,
    ) {
        self.add(
            move |mut holders: Query<(Entity, &T)>, mut damage: EventWriter<Damage>| {
                holders.for_each(|(target, value)| {
                    damage.send(Damage {
                        target,
                        amount: amount(value),
                    })
                });
            },
        );
        self.add(
            move |mut holders: Query<&mut T>, damage: EventReader<Damage>| {
                for hit in &damage {
                    apply(holders.get_mut(hit.target).unwrap(), hit.amount);
                }
            },
        );
    }
}

#[resource(transient)]
struct Log(Seen<Entity>);

impl<T: Component + Copy> Reactions<T> for Quadrille {
    fn react(&mut self) -> ReactionStep<Self> {
        self.world.insert_resource(Log(Seen::default()));
        self.add(
            |entered: Entered<With<T>>, left: Left<With<T>>, mut log: ResMut<Log>| {
                log.0.entered.extend(&entered);
                log.0.left.extend(&left);
            },
        );
        Box::new(
            |Self {
                 world, schedule, ..
             },
             seen| {
                schedule.run(world).unwrap();
                std::mem::swap(&mut world.resource_mut::<Log>().unwrap().0, seen);
            },
        )
    }
}

type Nodes<'w, P, O> = Query<'w, (&'static mut P, &'static O)>;

fn descend<P: Component + Copy, O: Component>(
    node: Entity,
    parent: Option<P>,
    nodes: &mut Nodes<P, O>,
    tree: Tree,
    place: impl Fn(&P, &O) -> P + Shared,
) {
    let (pos, offset) = nodes.get_mut(node).unwrap();
    let placed = place(&parent.unwrap_or(*pos), offset);
    *pos = placed;
    for child in tree.children(node) {
        descend(child, Some(placed), nodes, tree, place);
    }
}

impl<P: Component + Copy, O: Component> Hierarchy<P, O> for Quadrille {
    fn set_parent(&mut self, child: Entity, parent: Entity) {
        self.world.set_parent(child, parent).unwrap();
    }

    fn propagate(&mut self, place: impl Fn(&P, &O) -> P + Shared) {
        self.add(
            move |mut roots: Query<Entity, (With<O>, Without<Parent>)>,
                  mut nodes: Nodes<P, O>,
                  tree: Tree| {
                roots.for_each(|root| descend(root, None, &mut nodes, tree, place));
            },
        );
    }
}

#[relation]
struct Aims;

impl Relation for Quadrille {
    fn relate(&mut self, links: &[(Entity, Entity)]) {
        links
            .iter()
            .for_each(|&(source, target)| self.world.link(source, Aims, target).unwrap());
    }

    fn targets(&mut self, sources: &[Entity], found: &mut Vec<Entity>) {
        let links = self.world.relations::<Aims>();
        found.extend(sources.iter().filter_map(|&source| links.target(source)));
    }

    fn sources(&mut self, targets: &[Entity], found: &mut Vec<Entity>) {
        let links = self.world.relations::<Aims>();
        targets
            .iter()
            .for_each(|&target| found.extend(links.sources(target)));
    }
}
