//! [`EditTarget`], a component or resource in a world, and the parsing of field paths such as
//! `shield.cur`.

use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::schema::Schema;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::spelling::{help, quoted};
use quadrille_level::fields::{FieldPath, FieldStep, part};
use quadrille_level::type_names::short_name;
use quadrille_level::{StoredType, value_text};

/// The names of the items of a short sequence: a vector's, and a colour's.
pub(crate) const ITEM_NAMES: [[&str; 4]; 2] = [["x", "y", "z", "w"], ["r", "g", "b", "a"]];

/// A component of one entity, or a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EditTarget {
    /// The entity's component of this type.
    Component(Entity, ComponentType),
    /// The world's resource of this type.
    Resource(ResourceType),
}

impl EditTarget {
    /// The value, if the world has it and it is not transient.
    pub fn value(self, world: &World) -> Option<Value> {
        self.stored_type().get(world, self.holder())
    }

    /// The full name of its type.
    pub fn type_name(self) -> &'static str {
        self.stored_type().name()
    }

    /// The schema of its type.
    pub fn schema(self) -> Schema {
        self.stored_type().schema()
    }

    pub(crate) fn stored_type(self) -> StoredType {
        match self {
            EditTarget::Component(_, kind) => StoredType::Component(kind),
            EditTarget::Resource(kind) => StoredType::Resource(kind),
        }
    }

    /// The entity, unless it is a resource.
    pub fn holder(self) -> Option<Entity> {
        match self {
            EditTarget::Component(entity, _) => Some(entity),
            EditTarget::Resource(_) => None,
        }
    }

    /// As in "`health` on `/ship`".
    pub(crate) fn describe(self, world: &World) -> String {
        let name = quoted(short_name(self.stored_type().name()));
        match self.holder() {
            Some(entity) => format!("{name} on {}", quoted(&world.tree().path(entity))),
            None => format!("the resource {name}"),
        }
    }
}

/// The steps of `shield.cur`, `position.x` or `items[2].count` in `value`. The last may be a new
/// key or the next item.
pub(crate) fn find_field(world: &World, value: &Value, written: &str) -> Result<FieldPath> {
    let mut field = FieldPath::new();
    let names = written.split(['.', '[', ']']).filter(|it| !it.is_empty());
    for name in names {
        // A field that is skipped while it is empty can still be set.
        let step = part(value, &field).map_or(Ok(key(name)), |it| step_into(world, it, name))?;
        field.push(step);
    }
    Ok(field)
}

fn key(name: &str) -> FieldStep {
    FieldStep::Key(Value::String(name.to_owned().into()))
}

pub(crate) fn step_into(world: &World, value: &Value, name: &str) -> Result<FieldStep> {
    let found = match value {
        Value::Map(entries) => {
            let mut keys = entries.iter().map(|(key, _)| key);
            let typed = match (entries.first().map(|it| &it.0), name.parse::<i128>()) {
                (Some(Value::Unsigned(_) | Value::Negative(_)), Ok(number)) => {
                    Some(u128::try_from(number).map_or(Value::Negative(number), Value::Unsigned))
                }
                _ => keys.find(|it| key_text(world, it) == name).cloned(),
            };
            Some(typed.map_or_else(|| key(name), FieldStep::Key))
        }
        Value::Seq(items) => {
            let mut named = ITEM_NAMES
                .iter()
                .flat_map(|names| names.iter().zip(0..items.len()));
            let by_name = named
                .find(|it| *it.0 == name && items.len() <= 4)
                .map(|it| it.1);
            let by_number = name.parse().ok().filter(|&index| index <= items.len());
            by_name.or(by_number).map(FieldStep::Index)
        }
        _ => None,
    };
    found.ok_or_else(|| no_field(world, value, name))
}

pub(crate) fn key_text(world: &World, key: &Value) -> String {
    match key.as_str() {
        Some(text) => text.to_owned(),
        None => value_text(world, key).trim_matches('"').to_owned(),
    }
}

pub(crate) fn no_field(world: &World, value: &Value, name: &str) -> Error {
    let advice = match value {
        Value::Map(entries) => {
            let keys = Vec::from_iter(entries.iter().map(|(key, _)| key_text(world, key)));
            let listed = Vec::from_iter(keys.iter().take(24).map(|key| quoted(key)));
            let listed = format!("it has {}", listed.join(", "));
            let otherwise = if keys.is_empty() {
                "it is empty"
            } else {
                &listed
            };
            help(name, keys.iter().map(String::as_str), otherwise)
        }
        Value::Seq(items) => format!("\n  help: it has {} items, numbered from 0", items.len()),
        _ => format!("\n  help: it is just {}", quoted(&value_text(world, value))),
    };
    Error::new(format!("no field {}{advice}", quoted(name)))
}

/// The components of an entity that are not transient, with their values.
pub(crate) fn values_of(world: &World, entity: Entity) -> Vec<(ComponentType, Value)> {
    let kinds = world.values_of(entity).into_iter().map(|it| it.0);
    Vec::from_iter(
        kinds.filter_map(|it| Some((it, EditTarget::Component(entity, it).value(world)?))),
    )
}

/// How far back an edit looks for one to merge with. A drag of more entities keeps each edit.
pub(crate) const MAX_MERGED: usize = 4096;

/// Adds the fields that `all` lacks.
pub(crate) fn merge_fields(all: &mut Vec<FieldPath>, more: &[FieldPath]) {
    if all[..] != *more {
        let new = Vec::from_iter(more.iter().filter(|it| !all.contains(it)).cloned());
        all.extend(new);
    }
}
