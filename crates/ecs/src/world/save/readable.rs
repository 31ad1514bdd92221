//! A save as one tree for people to read and edit: by entity, with every value spelt out.

use super::check::in_context;
use super::slots::{Page, bare_entities, living_rows};
use super::{BySystem, Encoded, Events, Reader, Save, SavedColumn, SavedState};
use crate::bits::{RowMask, locate};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::value::{Value, from_value, to_value};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

/// The versions of the types, where they are not 1: by section, then by name.
type Versions = BTreeMap<String, BTreeMap<String, u32>>;

const KEYS: [&str; 14] = [
    "metadata",
    "seed",
    "runs",
    "versions",
    "resources",
    "entities",
    "events",
    "locals",
    "readers",
    "pages",
    "types",
    "carried",
    "systems",
    "spawn_order",
];

fn object<K: ToString>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    let entry = |(key, value): (K, Value)| (Value::String(key.to_string().into()), value);
    Value::Map(entries.into_iter().map(entry).collect())
}

fn write_each<T>(
    noun: &str,
    named: &BTreeMap<String, T>,
    write: impl Fn(&T) -> Result<Value>,
) -> Result<Value> {
    let entries = named
        .iter()
        .map(|(name, item)| Ok((name, in_context(noun, name, write(item))?)));
    entries.collect::<Result<Vec<_>>>().map(object)
}

fn read_each<'v, T>(
    noun: &str,
    named: &'v Value,
    mut read: impl FnMut(&str, &'v Value) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let Value::Map(entries) = named else {
        return Err(Error::new(format!(
            "expected an object with each {noun} under its name"
        )));
    };
    let mut items = BTreeMap::new();
    for (name, item) in entries {
        let name = name
            .as_str()
            .ok_or_else(|| Error::new(format!("expected the name of each {noun}")))?;
        if items
            .insert(name.to_owned(), in_context(noun, name, read(name, item))?)
            .is_some()
        {
            return in_context(noun, name, Err(Error::new("it is there twice")));
        }
    }
    Ok(items)
}

fn get<'v>(object: &'v Value, key: &str) -> Result<&'v Value> {
    object
        .field(key)
        .ok_or_else(|| Error::new(format!("missing key `{key}`")))
}

fn plain<T: DeserializeOwned>(object: &Value, key: &str) -> Result<T> {
    in_context(
        "key",
        key,
        from_value(get(object, key)?).map_err(Error::from),
    )
}

/// A key that a save may lack.
fn optional<T: DeserializeOwned + Default>(object: &Value, key: &str) -> Result<T> {
    (object.field(key)).map_or_else(|| Ok(T::default()), |_| plain(object, key))
}

/// `outline` with its `values` as a list. The game's values never go through serde inside a part
/// of the save, which would count against their limit on nesting.
fn with_decoded_values(mut outline: Value, values: &Encoded) -> Result<Value> {
    outline.set_field("values", Value::Seq(values.values()?));
    Ok(outline)
}

/// The reverse of [`with_decoded_values`], for serde to read.
fn with_encoded_values(mut outline: Value, version: u32) -> Result<Value> {
    let Some(Value::Seq(values)) = outline.remove_field("values") else {
        return Err(Error::new("expected an array of `values`"));
    };
    outline.set_field("values", to_value(&Encoded::of(version, &values)?)?);
    Ok(outline)
}

impl Save {
    /// The save as a tree, metadata and all. It is an error if its values are damaged.
    pub fn to_value(&self) -> Result<Value> {
        let mut tree = self.state.outline()?;
        tree.set_field("metadata", to_value(&self.metadata)?);
        tree.set_field("entities", self.state.entities()?);
        if let Some(types) = &self.state.types {
            tree.set_field("types", to_value(types)?);
        }
        if !self.state.carried.is_empty() {
            tree.set_field("carried", to_value(&self.state.carried)?);
        }
        if !self.state.systems.is_empty() {
            tree.set_field("systems", to_value(&self.state.systems)?);
        }
        if !self.state.spawn_order.is_empty() {
            tree.set_field("spawn_order", to_value(&self.state.spawn_order)?);
        }
        Ok(tree)
    }

    /// The save that gave this [tree](Self::to_value), which may have been edited since. It is an
    /// error if the tree contradicts itself.
    pub fn from_value(tree: &Value) -> Result<Save> {
        read_each("key", tree, |key, _| match KEYS.contains(&key) {
            true => Ok(()),
            false => Err(Error::new("a save has no such key")
                .help(format!("the keys are `{}`", KEYS.join("`, `")))),
        })?;
        let versions: Versions = plain(tree, "versions")?;
        let version = |section: &str, name: &str| {
            versions
                .get(section)
                .and_then(|of| of.get(name))
                .copied()
                .unwrap_or(1)
        };
        let mut state = SavedState {
            seed: plain(tree, "seed")?,
            runs: plain(tree, "runs")?,
            pages: plain(tree, "pages")?,
            components: BTreeMap::new(),
            types: optional(tree, "types")?,
            carried: optional(tree, "carried")?,
            systems: optional(tree, "systems")?,
            spawn_order: optional(tree, "spawn_order")?,
            resources: read_each("resource", get(tree, "resources")?, |name, value| {
                Encoded::of(version("resources", name), &[value])
            })?,
            events: read_each("event", get(tree, "events")?, |name, events| {
                Ok(Events::deserialize(
                    with_encoded_values(events.clone(), version("events", name))?.deserializer(),
                )?)
            })?,
            locals: read_parts(get(tree, "locals")?, |value| Encoded::of(1, &[value]))?,
            readers: read_parts(get(tree, "readers")?, |reader| {
                let mut reader = reader.clone();
                if let Some(removals) = reader.field_mut("removals") {
                    *removals = with_encoded_values(
                        removals.clone(),
                        version("components", &plain::<String>(removals, "of")?),
                    )?;
                }
                Ok(Reader::deserialize(reader.deserializer())?)
            })?,
        };
        state.read_entities(get(tree, "entities")?, |name| version("components", name))?;
        Ok(Save {
            metadata: plain(tree, "metadata")?,
            ..Save::checked(state)?
        })
    }
}

fn read_parts<T>(systems: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<BySystem<T>> {
    read_each("system", systems, |_, parts| {
        read_each("part", parts, |_, part| read(part))
    })
}

fn write_parts<T>(systems: &BySystem<T>, write: impl Fn(&T) -> Result<Value>) -> Result<Value> {
    write_each("system", systems, |parts| write_each("part", parts, &write))
}

impl SavedState {
    /// The tree with `null` for the metadata and the entities, and none of what describes the
    /// program and not its world.
    pub(super) fn outline(&self) -> Result<Value> {
        let reader = |reader: &Reader| {
            let mut tree = to_value(reader)?;
            if let (Reader::Removals { values, .. }, Some(removals)) =
                (reader, tree.field_mut("removals"))
            {
                *removals = with_decoded_values(removals.clone(), values)?;
            }
            Ok(tree)
        };
        Ok(object(KEYS.into_iter().zip([
            Value::Null,
            to_value(&self.seed)?,
            to_value(&self.runs)?,
            to_value(&self.versions())?,
            write_each("resource", &self.resources, Encoded::only_value)?,
            Value::Null,
            write_each("event", &self.events, |events| {
                with_decoded_values(to_value(events)?, &events.values)
            })?,
            write_parts(&self.locals, Encoded::only_value)?,
            write_parts(&self.readers, reader)?,
            to_value(&self.pages)?,
        ])))
    }

    fn versions(&self) -> Versions {
        let mut versions = Versions::new();
        for (section, name, values) in self.typed_values() {
            if values.version != 1 {
                super::add_part(&mut versions, section, name, values.version);
            }
        }
        versions
    }

    fn entities(&self) -> Result<Value> {
        let table = bare_entities(&self.pages)?;
        let mut entities = BTreeMap::from_iter(table.entities().map(|entity| (entity, Vec::new())));
        for (name, column) in &self.components {
            for entry in column.entries() {
                let (slot, value) = in_context("component", name, entry)?;
                if let Some(entity) = table.owner(slot) {
                    entities.entry(entity).or_default().push((name, value));
                }
            }
        }
        Ok(object(
            entities
                .into_iter()
                .map(|(entity, components)| (entity, object(components))),
        ))
    }

    /// The entities that are listed are the ones that live, whatever the pages say.
    fn read_entities(&mut self, entities: &Value, version: impl Fn(&str) -> u32) -> Result {
        living_rows(&self.pages)?;
        let before = self
            .pages
            .iter()
            .map(Page::thaw)
            .collect::<Result<Vec<_>>>()?;
        let mut listed = vec![RowMask::NONE; before.len()];
        let mut columns = BTreeMap::<String, BTreeMap<Entity, &Value>>::new();
        read_each("entity", entities, |id, components| {
            let entity: Entity = id.parse()?;
            let (number, row) = locate(entity.slot);
            let generation = before.get(number).map(|(generations, _)| generations[row]);
            if generation != Some(entity.generation.get()) || listed[number].has(row) {
                let help = "an id is a slot of one of the `pages`, with the generation given there";
                return Err(Error::new("that id is not free").help(help));
            }
            listed[number].set(row);
            for (name, value) in read_each("component", components, |_, value| Ok(value))? {
                columns.entry(name).or_default().insert(entity, value);
            }
            Ok(())
        })?;
        for ((page, (mut generations, alive)), listed) in
            self.pages.iter_mut().zip(before).zip(listed)
        {
            // An entity that was deleted by hand has died, so references to it must stay dead.
            (alive & !listed)
                .rows()
                .for_each(|row| generations[row] = generations[row].wrapping_add(1));
            *page = Page::new(&generations, listed, &page.kind);
        }
        for (name, values) in columns {
            let column = in_context(
                "component",
                &name,
                SavedColumn::of_values(version(&name), &values),
            )?;
            self.components.insert(name, column);
        }
        Ok(())
    }
}
