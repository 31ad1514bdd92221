//! Names, parents and relations, which all end with their entities, against plain maps.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;
use quadrille_ecs::{CommandQueue, Relation, prelude::*};
use std::collections::BTreeMap;

trait Numbered: Relation {
    const ID: usize;
    fn new(number: u32) -> Self;
    fn number(&self) -> u32;
}

macro_rules! relations {
    ($($id:literal $Name:ident ($($options:tt)*))*) => {$(
        #[relation($($options)*)]
        struct $Name(u32);

        impl Numbered for $Name {
            const ID: usize = $id;
            fn new(number: u32) -> Self { Self(number) }
            fn number(&self) -> u32 { self.0 }
        }
    )*};
}

relations! {
    0 Wields()
    1 Likes(many)
    2 Needs(many, on_target_death = despawn)
}

#[derive(Default)]
struct Node {
    name: Option<&'static str>,
    parent: Option<Entity>,
    children: Vec<Entity>,
}

#[derive(Default)]
struct Model {
    nodes: BTreeMap<Entity, Node>,
    /// By relation, source and target.
    links: BTreeMap<(usize, Entity, Entity), u32>,
}

impl Model {
    fn is_alive(&self, entity: Entity) -> bool {
        self.nodes.contains_key(&entity)
    }

    fn descendants(&self, entity: Entity) -> Vec<Entity> {
        let children = self.nodes[&entity].children.iter();
        (children
            .flat_map(|&child| [vec![child], self.descendants(child)])
            .flatten())
        .collect()
    }

    fn path(&self, entity: Entity) -> String {
        let node = &self.nodes[&entity];
        let above = node
            .parent
            .map_or(String::new(), |parent| self.path(parent));
        format!(
            "{above}/{}",
            node.name.map_or(format!("#{entity}"), String::from)
        )
    }

    fn is_free(&self, entity: Entity, parent: Option<Entity>, name: Option<&str>) -> bool {
        let mut others = self.nodes.iter().filter(|(other, _)| **other != entity);
        name.is_none() || !others.any(|(_, node)| (node.parent, node.name) == (parent, name))
    }

    fn set_name(&mut self, entity: Entity, name: Option<&'static str>) -> bool {
        let allowed =
            self.is_alive(entity) && self.is_free(entity, self.nodes[&entity].parent, name);
        if allowed {
            self.nodes.get_mut(&entity).unwrap().name = name;
        }
        allowed
    }

    fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> bool {
        let is_outside =
            |up| self.is_alive(up) && up != child && !self.descendants(child).contains(&up);
        let allowed = self.is_alive(child)
            && parent.is_none_or(is_outside)
            && self.is_free(child, parent, self.nodes[&child].name);
        if allowed {
            self.disown(child);
            self.nodes.get_mut(&child).unwrap().parent = parent;
            if let Some(parent) = parent {
                self.nodes.get_mut(&parent).unwrap().children.push(child);
            }
        }
        allowed
    }

    fn disown(&mut self, child: Entity) {
        for node in self.nodes.values_mut() {
            node.children.retain(|&other| other != child);
        }
    }

    fn link(&mut self, id: usize, source: Entity, target: Entity, number: u32) -> bool {
        let allowed = self.is_alive(source) && self.is_alive(target);
        if allowed {
            self.links
                .retain(|link, _| id != Wields::ID || (link.0, link.1) != (id, source));
            self.links.insert((id, source, target), number);
        }
        allowed
    }

    fn despawn(&mut self, entity: Entity) -> bool {
        let Some(node) = self.nodes.remove(&entity) else {
            return false;
        };
        let needy = self
            .links
            .keys()
            .filter(|link| (link.0, link.2) == (Needs::ID, entity));
        let doomed = [node.children, needy.map(|link| link.1).collect()].concat();
        self.links
            .retain(|link, _| link.1 != entity && link.2 != entity);
        self.disown(entity);
        doomed
            .into_iter()
            .for_each(|doomed| _ = self.despawn(doomed));
        true
    }
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Spawn,
    Despawn,
    DespawnBoth,
    Clear,
    Name(&'static str),
    Unname,
    Adopt,
    Orphan,
    Link(usize),
    Unlink(usize),
}

/// An operation with its two entities and a fresh number.
#[derive(Clone, Copy)]
struct Step(Operation, Entity, Entity, u32);

impl Step {
    /// Tells whether the step is allowed.
    fn on_model(self, model: &mut Model) -> bool {
        let Step(operation, a, b, number) = self;
        match operation {
            Operation::Despawn => model.despawn(a),
            Operation::DespawnBoth => {
                let were_alive = model.is_alive(a) && model.is_alive(b);
                _ = (model.despawn(a), model.despawn(b));
                were_alive
            }
            Operation::Name(name) => model.set_name(a, Some(name)),
            Operation::Unname => model.set_name(a, None) || !model.is_alive(a),
            Operation::Adopt => model.set_parent(a, Some(b)),
            Operation::Orphan => model.set_parent(a, None),
            Operation::Link(id) => model.link(id, a, b, number),
            Operation::Unlink(id) => model.links.remove(&(id, a, b)).is_some(),
            Operation::Spawn | Operation::Clear => unreachable!(),
        }
    }

    fn on_world<R: Numbered>(self, world: &mut World) -> bool {
        let Step(operation, a, b, number) = self;
        match operation {
            Operation::Despawn => world.despawn(a).is_ok(),
            Operation::DespawnBoth => world.despawn_batch(&[a, b]).is_ok(),
            Operation::Name(name) => world.set_name(a, name).is_ok(),
            Operation::Adopt => world.set_parent(a, b).is_ok(),
            Operation::Orphan => world.set_parent(a, None).is_ok(),
            Operation::Link(_) => world.link(a, R::new(number), b).is_ok(),
            Operation::Unlink(_) => world.unlink::<R>(a, b).is_some(),
            _ => {
                world.remove_name(a);
                true
            }
        }
    }

    fn on_queue<R: Numbered>(self, queue: &mut CommandQueue) {
        let Step(operation, a, b, number) = self;
        match operation {
            Operation::Despawn => queue.despawn(a),
            Operation::DespawnBoth => [a, b].into_iter().for_each(|entity| queue.despawn(entity)),
            Operation::Name(name) => queue.set_name(a, name),
            Operation::Adopt => queue.set_parent(a, b),
            Operation::Orphan => queue.set_parent(a, None),
            Operation::Link(_) => queue.link(a, R::new(number), b),
            Operation::Unlink(_) => queue.unlink::<R>(a, b),
            _ => queue.run(move |world| world.remove_name(a)),
        }
    }

    fn take<R: Numbered>(self, queued: bool, world: &mut World, model: &mut Model) {
        let allowed = self.on_model(model);
        if queued {
            super::queue(world, vec![self], |commands, step| {
                step.on_queue::<R>(commands)
            });
        } else {
            assert_eq!(self.on_world::<R>(world), allowed);
        }
    }
}

fn check_tree(world: &World, model: &Model) {
    let tree = world.tree();
    assert!(world.entities().eq(model.nodes.keys().copied()));
    for (&entity, node) in &model.nodes {
        assert_eq!(
            (tree.name(entity), tree.parent(entity)),
            (node.name, node.parent)
        );
        assert_eq!(Vec::from_iter(tree.children(entity)), node.children);
        assert_eq!(
            Vec::from_iter(tree.descendants(entity)),
            model.descendants(entity)
        );
        assert_eq!(world.has::<Children>(entity), !node.children.is_empty());
        assert_eq!(tree.path(entity), model.path(entity));
        assert_eq!(tree.lookup(&model.path(entity)), Some(entity));
    }
    for name in NAMES {
        let named = model
            .nodes
            .iter()
            .filter(|(_, node)| node.name == Some(name));
        assert_eq!(
            tree.glob(&format!("/**/{name}")),
            Vec::from_iter(named.map(|named| *named.0))
        );
    }
}

fn check_links<R: Numbered>(world: &World, model: &Model) {
    let relations = world.relations::<R>();
    let links = || model.links.iter().filter(|(link, _)| link.0 == R::ID);
    for &entity in model.nodes.keys() {
        let outgoing = links().filter(|(link, _)| link.1 == entity);
        let targets = Vec::from_iter(outgoing.map(|(link, &number)| (link.2, number)));
        let sources =
            Vec::from_iter(links().filter_map(|(link, _)| (link.2 == entity).then_some(link.1)));
        let found = relations
            .targets(entity)
            .map(|(target, data)| (target, data.number()));
        assert_eq!(Vec::from_iter(found), targets);
        assert_eq!(Vec::from_iter(relations.sources(entity)), sources);
        assert_eq!(world.has::<Targets<R>>(entity), !targets.is_empty());
        assert_eq!(world.has::<Sources<R>>(entity), !sources.is_empty());
    }
}

const NAMES: &[&str] = &["ant", "bee", "cat"];

#[test]
fn names_parents_and_links_agree_with_the_model() {
    let operation = prop_oneof![
        30 => Just(Operation::Spawn),
        6 => Just(Operation::Despawn),
        3 => Just(Operation::DespawnBoth),
        1 => Just(Operation::Clear),
        25 => select(NAMES).prop_map(Operation::Name),
        5 => Just(Operation::Unname),
        40 => Just(Operation::Adopt),
        6 => Just(Operation::Orphan),
        40 => (0..3_usize).prop_map(Operation::Link),
        20 => (0..3_usize).prop_map(Operation::Unlink),
    ];
    let step = (operation, [0..60_usize, 0..60], any::<bool>());
    super::for_random(40, vec(step, 0..120), |steps| {
        let (mut world, mut model) = (World::new(), Model::default());
        // One dead handle is always among the choices: at first this one, and then the latest.
        let mut dead = world.spawn(());
        world.despawn(dead).unwrap();
        for ((operation, choices, queued), number) in steps.into_iter().zip(0..) {
            let known = Vec::from_iter(model.nodes.keys().copied().chain([dead]));
            let [a, b] = choices.map(|choice| known[choice % known.len()]);
            let step = Step(operation, a, b, number);
            match operation {
                Operation::Spawn => _ = model.nodes.insert(world.spawn(()), Node::default()),
                Operation::Clear => {
                    world.clear();
                    model = Model::default();
                }
                Operation::Link(1) | Operation::Unlink(1) => {
                    step.take::<Likes>(queued, &mut world, &mut model)
                }
                Operation::Link(2) | Operation::Unlink(2) => {
                    step.take::<Needs>(queued, &mut world, &mut model)
                }
                _ => step.take::<Wields>(queued, &mut world, &mut model),
            }
            dead = known
                .into_iter()
                .find(|&entity| !model.is_alive(entity))
                .unwrap();
            check_tree(&world, &model);
            check_links::<Wields>(&world, &model);
            check_links::<Likes>(&world, &model);
            check_links::<Needs>(&world, &model);
        }
    });
}
