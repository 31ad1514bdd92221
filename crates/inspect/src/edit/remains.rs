//! All that goes when an entity is despawned, kept so that it can come back.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Result, World};
use quadrille_files::Origins;
use quadrille_files::editing::{Datum, link_target, link_targets};

use super::change::{place, place_of, put, warn};
use super::timeline::{Handle, Ledger};
use crate::Shape;

pub(super) struct Remains {
    /// Each parent before its children.
    bodies: Vec<Body>,
    /// The links to them from entities that lived on: each source, relation and list.
    links: Vec<(Handle, ComponentType, Value)>,
}

struct Body {
    handle: Handle,
    name: Option<String>,
    parent: Option<Handle>,
    /// Its place among its siblings, if its parent lived on.
    place: Option<usize>,
    /// Its place in the order of spawns, by which it is drawn if it has no parent.
    spawn_number: Option<u64>,
    values: Vec<(ComponentType, Value)>,
}

type Links = Vec<(Entity, ComponentType, Value)>;

fn all_links(world: &World) -> Links {
    let mut links = Links::new();
    for kind in world
        .component_types()
        .into_iter()
        .filter(|it| it.is_relation())
    {
        for source in world.matching(&[kind], &[]).iter_from(0) {
            let value = Datum::Component(kind).get(world, Some(source));
            links.extend(value.map(|value| (source, kind, value)));
        }
    }
    links
}

/// The entities that die with `top` and whose parents do not, `top` among them unless its does.
fn doomed_tops(top: Entity, world: &World, links: &Links) -> Vec<Entity> {
    let mut dependents = HashMap::<Entity, Vec<Entity>>::new();
    for (source, _, value) in links.iter().filter(|it| it.1.dies_with_target()) {
        link_targets(value).for_each(|to| dependents.entry(to).or_default().push(*source));
    }
    let (mut doomed, mut order, mut waiting) = (HashSet::new(), Vec::new(), vec![top]);
    while let Some(entity) = waiting.pop() {
        if doomed.insert(entity) {
            order.push(entity);
            waiting.extend(world.tree().children(entity));
            waiting.extend(dependents.get(&entity).into_iter().flatten());
        }
    }
    order.retain(|&it| {
        !world
            .tree()
            .parent(it)
            .is_some_and(|up| doomed.contains(&up))
    });
    order
}

impl Remains {
    /// What despawning `top` would take away.
    pub fn of(top: Entity, world: &World, ledger: &mut Ledger) -> Result<Remains> {
        let (tree, links) = (world.tree(), all_links(world));
        let tops = doomed_tops(top, world, &links).into_iter();
        let mut tops = Vec::from_iter(tops.map(|it| (place_of(world, it).map(|at| at.1), it)));
        tops.sort_unstable();
        let (mut bodies, mut doomed) = (Vec::new(), HashSet::new());
        for (place, top) in tops {
            for entity in [top].into_iter().chain(tree.descendants(top)) {
                let mut values = Vec::new();
                for (kind, value) in world.values_of(entity) {
                    values.push((kind, ledger.store(to_value(&value)?)));
                }
                doomed.insert(entity);
                bodies.push(Body {
                    handle: ledger.handle(entity),
                    name: tree.name(entity).map(str::to_owned),
                    parent: tree.parent(entity).map(|parent| ledger.handle(parent)),
                    place: place.filter(|_| entity == top),
                    spawn_number: world.spawn_number(entity),
                    values,
                });
            }
        }
        let mut cut = Vec::new();
        for (source, kind, value) in links {
            if let (Value::Seq(mut list), false) = (value, doomed.contains(&source)) {
                list.retain(|link| link_target(link).is_some_and(|to| doomed.contains(&to)));
                if !list.is_empty() {
                    cut.push((ledger.handle(source), kind, ledger.store(Value::Seq(list))));
                }
            }
        }
        Ok(Remains { bodies, links: cut })
    }

    /// Their ids, as of now.
    pub fn entities(&self, ledger: &Ledger) -> Vec<Entity> {
        Vec::from_iter(self.bodies.iter().filter_map(|it| ledger.entity(it.handle)))
    }

    pub fn revive(&self, world: &mut World, ledger: &mut Ledger) -> Result {
        // Some may be alive after a rewind.
        let bodies = self.bodies.iter();
        let bodies = Vec::from_iter(bodies.filter(|it| ledger.living(it.handle, world).is_none()));
        let entities = spawn_empty(&bodies, world, ledger);
        for (body, &entity) in bodies.iter().zip(&entities) {
            let parent = body.parent.and_then(|parent| ledger.living(parent, world));
            match parent.zip(body.place) {
                Some(at) => place(world, entity, Some(at))?,
                None => world.set_parent(entity, parent)?,
            }
            if let Some(name) = &body.name {
                world.set_name(entity, name).unwrap_or_else(warn);
            }
            for (kind, value) in &body.values {
                put(
                    world,
                    Datum::Component(*kind),
                    Some(entity),
                    ledger.fetch(value),
                )?;
            }
        }
        for (source, kind, links) in &self.links {
            if let Some(source) = ledger.living(*source, world) {
                let links = kind.deserialize(ledger.fetch(links).deserializer())?;
                world.insert_any(source, links).unwrap_or_else(warn);
            }
        }
        Ok(())
    }
}

/// Each gets its old id if it can. If not, whatever refers to the old one is led to the new.
fn spawn_empty(bodies: &[&Body], world: &mut World, ledger: &mut Ledger) -> Vec<Entity> {
    let again = bodies
        .iter()
        .map(|it| world.reserve_again(ledger.entity(it.handle)?));
    let (again, mut renewed) = (Vec::from_iter(again), HashMap::new());
    let mut entities = Vec::new();
    for (body, reserved) in bodies.iter().zip(again) {
        let kinds = || Vec::from_iter(body.values.iter().map(|it| it.0));
        let reserved = reserved.unwrap_or_else(|| world.reserve(&kinds()));
        let entity = world.spawn_reserved(reserved, Vec::new());
        if let Some(number) = body.spawn_number {
            world.restore_spawn_number(entity, number);
        }
        let old = ledger.entity(body.handle).filter(|&old| old != entity);
        renewed.extend(old.map(|old| (old, entity)));
        ledger.bind(body.handle, entity);
        entities.push(entity);
    }
    if !renewed.is_empty() {
        ledger.follow(&renewed);
        redirect(world, &renewed);
    }
    entities
}

fn redirect(world: &mut World, renewed: &HashMap<Entity, Entity>) {
    let mut places = Vec::new();
    for (_, kind) in Datum::components(world) {
        let holders = world.matching(&[kind], &[]);
        if !holders.is_empty() && !kind.is_relation() && Shape::of_component(kind).may_refer() {
            places.extend(
                holders
                    .iter_from(0)
                    .map(|it| (Datum::Component(kind), Some(it))),
            );
        }
    }
    let resources = Datum::resources(world).into_iter();
    places.extend(resources.map(|(_, kind)| (Datum::Resource(kind), None)));
    for (datum, holder) in places {
        let (Some(mut value), mut refers) = (datum.get(world, holder), false) else {
            continue;
        };
        value.for_each_entity(&mut |entity| {
            if let Some(&new) = renewed.get(entity) {
                (*entity, refers) = (new, true);
            }
        });
        if refers {
            datum.put(world, holder, &value).unwrap_or_else(warn);
        }
    }
    Origins::change(world, |origins| {
        for origin in origins {
            if renewed.keys().any(|&old| origin.place_of(old).is_some()) {
                let follow = |it: &Option<Entity>| it.map(|it| *renewed.get(&it).unwrap_or(&it));
                *origin = origin.with(
                    origin.level().clone(),
                    origin.prefabs().clone(),
                    origin.entities().iter().map(follow).collect(),
                );
            }
        }
    });
}
