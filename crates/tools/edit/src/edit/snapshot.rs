//! A snapshot of everything that despawning an entity removes, so that undo can respawn it.

use std::collections::{HashMap, HashSet};

use quadrille_content::Origins;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::schema::{Form, Schema, SchemaFn};
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Result, World};
use quadrille_level::{StoredType, link_target, link_targets};

use super::change::{insert_child, parent_and_index, put, warn};
use crate::timeline::{EditTracker, Handle};

pub(super) struct EntitySnapshot {
    /// Each parent before its children.
    records: Vec<EntityRecord>,
    /// The links to them from surviving entities: each source, its relation, and its list of links.
    links: Vec<(Handle, ComponentType, Value)>,
}

struct EntityRecord {
    handle: Handle,
    name: Option<String>,
    parent: Option<Handle>,
    /// Its index among its siblings, if its parent survived.
    place: Option<usize>,
    /// Its position in spawn order, which is its draw order if it has no parent.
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
            let value = StoredType::Component(kind).get(world, Some(source));
            links.extend(value.map(|value| (source, kind, value)));
        }
    }
    links
}

/// The roots of the subtrees that despawning `top` removes, by parenthood or by relations that die
/// with their target. `top` is one of them, unless its parent is removed too.
fn despawned_roots(top: Entity, world: &World, links: &Links) -> Vec<Entity> {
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

impl EntitySnapshot {
    /// Captures what despawning `top` would remove.
    pub fn of(top: Entity, world: &World, tracker: &mut EditTracker) -> Result<EntitySnapshot> {
        let (tree, links) = (world.tree(), all_links(world));
        let tops = despawned_roots(top, world, &links).into_iter();
        let mut tops =
            Vec::from_iter(tops.map(|it| (parent_and_index(world, it).map(|at| at.1), it)));
        tops.sort_unstable();
        let (mut records, mut doomed) = (Vec::new(), HashSet::new());
        for (place, top) in tops {
            for entity in [top].into_iter().chain(tree.descendants(top)) {
                let mut values = Vec::new();
                for (kind, value) in world.values_of(entity) {
                    values.push((kind, tracker.ids_to_handles(to_value(&value)?)));
                }
                doomed.insert(entity);
                records.push(EntityRecord {
                    handle: tracker.handle(entity),
                    name: tree.name(entity).map(str::to_owned),
                    parent: tree.parent(entity).map(|parent| tracker.handle(parent)),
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
                    cut.push((
                        tracker.handle(source),
                        kind,
                        tracker.ids_to_handles(Value::Seq(list)),
                    ));
                }
            }
        }
        Ok(EntitySnapshot {
            records,
            links: cut,
        })
    }

    /// The current ids of the captured entities.
    pub fn entities(&self, tracker: &EditTracker) -> Vec<Entity> {
        Vec::from_iter(
            self.records
                .iter()
                .filter_map(|it| tracker.entity(it.handle)),
        )
    }

    pub fn respawn(&self, world: &mut World, tracker: &mut EditTracker) -> Result {
        // Some may be alive after a rewind.
        let records = self.records.iter();
        let records =
            Vec::from_iter(records.filter(|it| tracker.alive(it.handle, world).is_none()));
        let entities = spawn_empty(&records, world, tracker);
        for (record, &entity) in records.iter().zip(&entities) {
            let parent = record
                .parent
                .and_then(|parent| tracker.alive(parent, world));
            match parent.zip(record.place) {
                Some(at) => insert_child(world, entity, Some(at))?,
                None => world.set_parent(entity, parent)?,
            }
            if let Some(name) = &record.name {
                world.set_name(entity, name).unwrap_or_else(warn);
            }
            for (kind, value) in &record.values {
                put(
                    world,
                    StoredType::Component(*kind),
                    Some(entity),
                    tracker.handles_to_ids(value),
                )?;
            }
        }
        for (source, kind, links) in &self.links {
            if let Some(source) = tracker.alive(*source, world) {
                let links = kind.deserialize(tracker.handles_to_ids(links).deserializer())?;
                world.insert_any(source, links).unwrap_or_else(warn);
            }
        }
        Ok(())
    }
}

/// Spawns each entity with no components, under its old id if possible. Otherwise, references to
/// the old id are redirected to the new one.
fn spawn_empty(
    records: &[&EntityRecord],
    world: &mut World,
    tracker: &mut EditTracker,
) -> Vec<Entity> {
    let again = records
        .iter()
        .map(|it| world.reserve_despawned(tracker.entity(it.handle)?));
    let (again, mut new_ids) = (Vec::from_iter(again), HashMap::new());
    let mut entities = Vec::new();
    for (record, reserved) in records.iter().zip(again) {
        let kinds = || Vec::from_iter(record.values.iter().map(|it| it.0));
        let reserved = reserved.unwrap_or_else(|| world.reserve(&kinds()));
        let entity = world.spawn_reserved(reserved, Vec::new());
        if let Some(number) = record.spawn_number {
            world.restore_spawn_number(entity, number);
        }
        let old = tracker.entity(record.handle).filter(|&old| old != entity);
        new_ids.extend(old.map(|old| (old, entity)));
        tracker.bind(record.handle, entity);
        entities.push(entity);
    }
    if !new_ids.is_empty() {
        tracker.remap(&new_ids);
        redirect(world, &new_ids);
    }
    entities
}

fn redirect(world: &mut World, new_ids: &HashMap<Entity, Entity>) {
    let mut places = Vec::new();
    for (_, kind) in StoredType::components(world) {
        let holders = world.matching(&[kind], &[]);
        if !holders.is_empty()
            && !kind.is_relation()
            && may_hold_entity(kind.schema(), &mut Vec::new())
        {
            places.extend(
                holders
                    .iter_from(0)
                    .map(|it| (StoredType::Component(kind), Some(it))),
            );
        }
    }
    let resources = StoredType::resources(world).into_iter();
    places.extend(resources.map(|(_, kind)| (StoredType::Resource(kind), None)));
    for (stored_type, holder) in places {
        let (Some(mut value), mut refers) = (stored_type.get(world, holder), false) else {
            continue;
        };
        value.for_each_entity(&mut |entity| {
            if let Some(&new) = new_ids.get(entity) {
                (*entity, refers) = (new, true);
            }
        });
        if refers {
            stored_type.put(world, holder, &value).unwrap_or_else(warn);
        }
    }
    Origins::change(world, |origins| {
        for origin in origins {
            if new_ids.keys().any(|&old| origin.place_of(old).is_some()) {
                let follow = |it: &Option<Entity>| it.map(|it| *new_ids.get(&it).unwrap_or(&it));
                *origin = origin.with(
                    origin.level().clone(),
                    origin.prefabs().clone(),
                    origin.entities().iter().map(follow).collect(),
                );
            }
        }
    });
}

/// Whether a value may refer to an entity. `enclosing` names the types that it is inside.
fn may_hold_entity(schema: Schema, enclosing: &mut Vec<&'static str>) -> bool {
    let parts: Vec<SchemaFn> = match schema.form {
        Form::Opaque | Form::Entity => return true,
        _ if !schema.name.is_empty() && enclosing.contains(&schema.name) => return true,
        Form::Option(item) | Form::List(item) | Form::Array(item, _) => vec![item],
        Form::Map(key, value) => vec![key, value],
        Form::Tuple(fields) | Form::Struct { fields, .. } => {
            fields.iter().map(|it| it.ty).collect()
        }
        Form::Enum(variants, _) => variants.iter().filter_map(|it| it.data).collect(),
        Form::OneOf(alternatives) => alternatives.to_vec(),
        _ => return false,
    };
    enclosing.push(schema.name);
    let may = parts.iter().any(|part| may_hold_entity(part(), enclosing));
    enclosing.pop();
    may
}
