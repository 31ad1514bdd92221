//! Where two saves differ, down to entity, component and field.

use super::check::in_context;
use super::column::{Entry, by_slot};
use super::slots::bare_entities;
use super::{Save, SavedColumn, SavedState};
use crate::entity::Entity;
use crate::error::Result;
use crate::value::{Value, checksum};
use crate::world::reflect::{ComponentType, is_annotation};
use crate::world::snapshot::Snapshot;
use crate::world::tree::{Name, Parent};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

/// A longer value is cut short.
const MAX_SHOWN: usize = 120;

/// The keys of a save's tree that are not compared.
const UNCOUNTED: [&str; 5] = ["metadata", "types", "carried", "systems", "spawn_order"];

/// One thing in which two saves differ. `Display` tells it on one line, with both values.
#[derive(Clone, Debug)]
pub struct Difference {
    entity: Option<Entity>,
    subject: String,
    field: String,
    line: String,
}

impl Difference {
    /// The entity, if the difference is in one.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }

    /// The name of the component, resource, event or system. Empty for an entity that only one
    /// save has, and `seed`, `runs`, `versions` or `pages` for the world's own records.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The way to the value inside the subject, such as `route[2].x`. Empty for the whole of it.
    pub fn field(&self) -> &str {
        &self.field
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.line)
    }
}

impl Save {
    /// How `other` differs from this: the entities in slot order, then the rest. The metadata and
    /// the order of a map's entries do not count. It is an error if either's values are damaged.
    pub fn diff(&self, other: &Save) -> Result<Vec<Difference>> {
        let states = [&self.state, &other.state];
        let mut found = entities(states)?;
        let [a, b] = [states[0].outline()?, states[1].outline()?];
        let sections = [
            ("resources", "resource"),
            ("events", "event"),
            ("locals", "system"),
            ("readers", "system"),
        ];
        for (section, noun) in sections {
            for (name, a, b) in paired(entries(a.field(section)), entries(b.field(section))) {
                let name = name.as_str().unwrap_or_default();
                if is_annotation(name) {
                    continue;
                }
                Subject {
                    found: &mut found,
                    entity: None,
                    name,
                    label: &|| format!("{noun} "),
                }
                .compare("", a, b);
            }
        }
        // Entities that come and go change the pages too, which would say nothing more.
        let pages = found
            .iter()
            .all(|found| !found.subject.is_empty())
            .then_some("pages");
        for name in ["seed", "runs", "versions"].into_iter().chain(pages) {
            Subject {
                found: &mut found,
                entity: None,
                name,
                label: &String::new,
            }
            .compare("", a.field(name), b.field(name));
        }
        Ok(found)
    }
}

fn column(state: &SavedState, name: &str) -> impl Iterator<Item = Entry> {
    let column = state.components.get(name).into_iter();
    (column.flat_map(SavedColumn::entries)).map(move |entry| in_context("component", name, entry))
}

fn entities(states: [&SavedState; 2]) -> Result<Vec<Difference>> {
    let tables = [
        bare_entities(&states[0].pages)?,
        bare_entities(&states[1].pages)?,
    ];
    let labels = [
        Labels::of(states[0], &tables[0])?,
        Labels::of(states[1], &tables[1])?,
    ];
    let mut found = Vec::new();
    for (side, which) in [(0, "first"), (1, "second")] {
        for entity in tables[side]
            .entities()
            .filter(|&entity| !tables[1 - side].contains(entity))
        {
            let line = format!("{}: only in the {which}", labels[side].of_entity(entity));
            found.push(Difference {
                entity: Some(entity),
                subject: String::new(),
                field: String::new(),
                line,
            });
        }
    }
    for name in BTreeSet::from_iter(states.iter().flat_map(|state| state.components.keys())) {
        if is_annotation(name) || states[0].components.get(name) == states[1].components.get(name) {
            continue;
        }
        for pair in by_slot(column(states[0], name), column(states[1], name)) {
            let (slot, a, b) = pair?;
            let Some(entity) = tables[0].owner(slot).filter(|&it| tables[1].contains(it)) else {
                continue;
            };
            let label = &|| format!("{}: ", labels[0].of_entity(entity));
            Subject {
                found: &mut found,
                entity: Some(entity),
                name,
                label,
            }
            .compare("", a.as_ref(), b.as_ref());
        }
    }
    found.sort_by_key(|found| found.entity);
    Ok(found)
}

/// The names and parents in a save, which has not been checked for cycles.
struct Labels {
    names: BTreeMap<Entity, Value>,
    parents: BTreeMap<Entity, Value>,
}

impl Labels {
    fn of(state: &SavedState, table: &Snapshot) -> Result<Labels> {
        let read = |ty: ComponentType| -> Result<_> {
            let mut values = BTreeMap::new();
            for entry in column(state, ty.name()) {
                let (slot, value) = entry?;
                // Anything else is damage, and may be large.
                let is_sound = matches!(value, Value::String(_) | Value::Entity(_));
                let value = if is_sound { value } else { Value::Null };
                values.extend(table.owner(slot).map(|entity| (entity, value)));
            }
            Ok(values)
        };
        let names = read(ComponentType::of::<Name>())?;
        let parents = read(ComponentType::of::<Parent>())?;
        Ok(Labels { names, parents })
    }

    fn of_entity(&self, entity: Entity) -> String {
        const MAX_STEPS: usize = 16;
        if !self.names.contains_key(&entity) {
            return format!("entity {entity}");
        }
        let parent = |child: &Entity| match self.parents.get(child) {
            Some(&Value::Entity(parent)) => Some(parent),
            _ => None,
        };
        let mut path = String::new();
        for (steps, up) in std::iter::successors(Some(entity), parent).enumerate() {
            let name = self.names.get(&up).and_then(Value::as_str);
            path.insert_str(
                0,
                &name.map_or_else(
                    || format!("/#{up}"),
                    |name| format!("/{}", name.escape_debug()),
                ),
            );
            if steps == MAX_STEPS {
                return format!("entity {entity} (…{path})");
            }
        }
        format!("entity {entity} ({path})")
    }
}

fn entries(map: Option<&Value>) -> &[(Value, Value)] {
    match map {
        Some(Value::Map(entries)) => entries,
        _ => &[],
    }
}

/// Each key of either map, with its value in both.
fn paired<'v>(
    a: &'v [(Value, Value)],
    b: &'v [(Value, Value)],
) -> Vec<(&'v Value, Option<&'v Value>, Option<&'v Value>)> {
    let mut pairs = Vec::from_iter(a.iter().map(|(key, value)| (key, Some(value), None)));
    let mut places = FxHashMap::from_iter(a.iter().map(|(key, _)| checksum(key).ok()).zip(0..));
    for (key, value) in b {
        match places.remove(&checksum(key).ok()) {
            Some(place) => pairs[place as usize].2 = Some(value),
            None => pairs.push((key, None, Some(value))),
        }
    }
    pairs
}

/// One component, resource or system that is being compared.
struct Subject<'a> {
    found: &'a mut Vec<Difference>,
    entity: Option<Entity>,
    name: &'a str,
    label: &'a dyn Fn() -> String,
}

impl Subject<'_> {
    fn compare(&mut self, path: &str, a: Option<&Value>, b: Option<&Value>) {
        match (a, b) {
            _ if a == b => {}
            (Some(Value::Seq(a)), Some(Value::Seq(b))) => {
                (0..a.len().max(b.len()))
                    .for_each(|at| self.compare(&format!("{path}[{at}]"), a.get(at), b.get(at)));
            }
            (Some(whole @ Value::Map(a)), Some(Value::Map(b))) => {
                // A value may itself be a save's tree, as a game's side worlds are.
                let is_save = ["pages", "runs"].iter().all(|it| whole.field(it).is_some());
                let counts =
                    |key: &str| !(is_annotation(key) || is_save && UNCOUNTED.contains(&key));
                for (key, a, b) in paired(a, b) {
                    if !key.as_str().is_none_or(counts) {
                        continue;
                    }
                    let step = key.as_str().map_or_else(
                        || format!("[{}]", shown(Some(key))),
                        |key| format!(".{}", key.escape_debug()),
                    );
                    self.compare(&format!("{path}{step}"), a, b);
                }
            }
            _ => self.found.push(Difference {
                entity: self.entity,
                subject: self.name.into(),
                field: path.strip_prefix('.').unwrap_or(path).into(),
                line: format!(
                    "{}{}{path}: {} → {}",
                    (self.label)(),
                    self.name.escape_debug(),
                    shown(a),
                    shown(b)
                ),
            }),
        }
    }
}

fn shown(value: Option<&Value>) -> String {
    let mut text = String::new();
    match value {
        None => text += "absent",
        Some(value) if show(&mut text, value).is_err() || text.len() > MAX_SHOWN => {
            text.replace_range(text.floor_char_boundary(MAX_SHOWN).., "…");
        }
        Some(_) => {}
    }
    text
}

/// Fails once there is enough.
fn show(out: &mut String, value: &Value) -> fmt::Result {
    let gap = |place| if place == 0 { "" } else { ", " };
    match value {
        _ if out.len() > MAX_SHOWN => Err(fmt::Error),
        Value::Null => out.write_str("null"),
        Value::Some(inner) => out.write_str("some ").and_then(|()| show(out, inner)),
        Value::Bool(value) => write!(out, "{value}"),
        Value::Unsigned(number) => write!(out, "{number}"),
        Value::Negative(number) => write!(out, "{number}"),
        Value::Float(number) => write!(out, "{number:?}"),
        Value::String(text) => write!(out, "{text:?}"),
        Value::Bytes(bytes) => write!(out, "{} bytes", bytes.len()),
        Value::Entity(entity) => write!(out, "{entity}"),
        Value::Seq(items) => {
            out.push('[');
            for (place, item) in items.iter().enumerate() {
                out.push_str(gap(place));
                show(out, item)?;
            }
            out.write_char(']')
        }
        Value::Map(entries) => {
            out.push('{');
            for (place, (key, value)) in entries.iter().enumerate() {
                out.push_str(gap(place));
                show(out, key)?;
                out.push_str(": ");
                show(out, value)?;
            }
            out.write_char('}')
        }
    }
}
