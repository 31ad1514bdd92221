//! Migrates orphan prefabs: those in a save that no level of this release defines, such as ones
//! that a `Start` system parsed from a string. Their JSON is as old as the save, so it is rewritten
//! for the current types.

use std::cell::RefCell;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, Save, World};
use quadrille_formats::json::{Fault, JsonKind, JsonNode, JsonTree, json_string};
use quadrille_formats::spelling::shown;

use crate::catalog::{Catalog, names_match_loosely};
use crate::prefabs::{Prefabs, Rewrites, stored_text};
use crate::read::{self, DEAD, PathResolver};
use crate::sections::MAX_DEPTH;
use crate::stored_type::StoredType;
use crate::value_writer::{ValueWriter, as_component};

/// How many prefabs are looked through for the values that one inherits.
const MAX_BASES: usize = 256;

/// The prefabs of a world that `save` was loaded into, with each one that `is_orphan` selects
/// migrated to the current types.
pub fn migrate_prefabs(
    world: &World,
    save: &Save,
    is_orphan: impl Fn(&str) -> bool,
) -> Result<Prefabs> {
    let saved = Prefabs::of(world);
    let mut migrated = saved.clone();
    for (name, body) in saved.names().filter_map(|it| Some((it, saved.get(it)?))) {
        if !is_orphan(name) {
            continue;
        }
        let migration = Migration {
            catalog: Catalog::of(world),
            types: world.component_types(),
            saved: &saved,
            save,
            name,
        };
        let text = migration.object(body);
        if saved.text(name) != Some(&text) {
            migrated.insert(name.to_owned(), text)?;
        }
    }
    Ok(migrated)
}

struct Migration<'a> {
    catalog: Catalog<ComponentType>,
    types: Vec<ComponentType>,
    saved: &'a Prefabs,
    save: &'a Save,
    /// The name of the prefab.
    name: &'a str,
}

impl Migration<'_> {
    fn warn(&self, key: JsonNode, what: impl std::fmt::Display) {
        let (key, prefab) = (key.shown(), shown(self.name));
        tracing::warn!("`{key}` in the saved prefab `{prefab}` {what}");
    }

    /// The type that a key meant, and whether it has another name now.
    fn type_of(&self, key: &str) -> Option<(ComponentType, bool)> {
        let had_it = |kind: &&ComponentType| {
            kind.old_names()
                .iter()
                .any(|old| names_match_loosely(old, key))
        };
        let renamed = self.types.iter().find(had_it).map(|&kind| (kind, true));
        match self.catalog.lookup_stored(key) {
            // The game's own types have always come before the built-in ones.
            Some(kind) if kind.name().starts_with("quadrille:") => renamed.or(Some((kind, false))),
            found => found.map(|kind| (kind, false)).or(renamed),
        }
    }

    fn object(&self, object: JsonNode) -> String {
        if object.kind() != JsonKind::Object {
            return object.compact();
        }
        let entries = object.entries().map(|(key, value)| {
            let (mut name, mut text) = (key.text(), None);
            if name.eq_ignore_ascii_case("children") && value.kind() == JsonKind::Array {
                let children = Vec::from_iter(value.items().map(|child| self.object(child)));
                text = Some(format!("[{}]", children.join(",")));
            } else if let Some((kind, is_renamed)) = self.type_of(&name) {
                match self.value(kind, object, value) {
                    Ok(migrated) => text = migrated,
                    Err(why) => self.warn(key, format_args!("cannot be migrated: {why}")),
                }
                if is_renamed {
                    name = self.catalog.short_name(kind).into();
                }
            } else if self.catalog.is_removed_type(&name) {
                self.warn(key, "is no component, so copies go without it");
            }
            let entry = match name == key.text() {
                true => key.compact(),
                false => json_string(&name),
            };
            format!("{entry}:{}", text.unwrap_or_else(|| value.compact()))
        });
        format!("{{{}}}", Vec::from_iter(entries).join(","))
    }

    /// The migrated JSON for one component of `object`, or `None` if it needs no change.
    fn value(
        &self,
        kind: ComponentType,
        object: JsonNode,
        written: JsonNode,
    ) -> Result<Option<String>> {
        let stored_type = StoredType::Component(kind);
        let own = stored_type.layer(written);
        let is_removal = written.kind() == JsonKind::Null;
        if is_removal || read::check_part(kind, own).is_ok() && !self.save.has_older_types() {
            return Ok(None);
        }
        // A migration is given whole values, so it gets what the prefab inherits too.
        let (mut layers, mut budget) = (Vec::new(), MAX_BASES);
        self.collect_layers(kind, object, &mut layers, &mut budget);
        let whole = JsonTree::parse(String::new(), overlaid(&layers), MAX_DEPTH)?;
        let paths = PrefabPaths::default();
        let mut failure = None;
        for node in [whole.root(), own] {
            match self.migrated(stored_type, node, &paths) {
                Ok(new) if stored_type.read(&[node], &paths).is_ok_and(|it| it == new) => {
                    return Ok(None);
                }
                Ok(new) => return prefab_json(kind, new, &paths).map(Some),
                Err(why) => failure = failure.or(Some(why)),
            }
        }
        // What is left is a tag's `false`, a part that an entity must complete, or a real fault.
        match (own.kind(), read::check_part(kind, own)) {
            (JsonKind::Bool(false), Err(_)) => Ok(Some("null".into())),
            (_, Ok(())) if !self.save.has_older_type(kind) => Ok(None),
            _ => failure.map_or(Ok(None), Err),
        }
    }

    /// Reads the value as a level does, or else as a save does, which lets fields come and go.
    fn migrated(
        &self,
        stored_type: StoredType,
        node: JsonNode,
        paths: &PrefabPaths,
    ) -> Result<Value> {
        let in_save = |read: &dyn Fn() -> Result<Value>| {
            // A migration may not expect a value whose fields were left to their defaults.
            let outcome = catch_unwind(AssertUnwindSafe(|| self.save.with_versions(read)));
            outcome.unwrap_or_else(|_| Err(Error::new("its migration panicked")))
        };
        let message = |fault: Fault| Error::new(fault.message);
        in_save(&|| stored_type.read(&[node], paths).map_err(message))
            .or_else(|_| {
                in_save(&|| stored_type.normalize(&read::untyped(node, paths).map_err(message)?))
            })
            .or_else(|why| match node.kind() {
                // It was a tag.
                JsonKind::Bool(true) => in_save(&|| stored_type.normalize(&Value::Null)),
                _ => Err(why),
            })
    }

    /// Adds what each base of `object`, and then `object`, says of the component.
    fn collect_layers<'t>(
        &'t self,
        kind: ComponentType,
        object: JsonNode<'t>,
        layers: &mut Vec<JsonNode<'t>>,
        budget: &mut usize,
    ) {
        let bases = object
            .entries()
            .filter(|(key, _)| key.text().eq_ignore_ascii_case("is"));
        for base in bases.flat_map(|(_, names)| names.subtree()) {
            let body = (base.kind() == JsonKind::String).then(|| self.saved.get(&base.text()));
            if let (Some(Some(body)), 1..) = (body, *budget) {
                *budget -= 1;
                self.collect_layers(kind, body, layers, budget);
            }
        }
        let is_it = |key: JsonNode| self.type_of(&key.text()).is_some_and(|it| it.0 == kind);
        let own = object.entries().filter(|(key, _)| is_it(*key));
        layers.extend(own.map(|(_, value)| StoredType::Component(kind).layer(value)));
    }
}

/// The last layer, with the fields that it lacks from the objects right below it.
fn overlaid(layers: &[JsonNode]) -> String {
    let objects = layers
        .iter()
        .rev()
        .take_while(|it| it.kind() == JsonKind::Object);
    let objects = &layers[layers.len() - objects.count()..];
    if objects.len() < 2 {
        return layers
            .last()
            .map_or_else(|| "null".into(), |it| it.compact());
    }
    let mut seen = HashSet::new();
    let keys = objects.iter().flat_map(|it| it.entries()).map(|it| it.0);
    let entries = keys.filter(|key| seen.insert(key.text())).map(|key| {
        let values = Vec::from_iter(objects.iter().filter_map(|it| it.get(&key.text())));
        format!("{}:{}", key.compact(), overlaid(&values))
    });
    format!("{{{}}}", Vec::from_iter(entries).join(","))
}

/// The JSON for a value, in the form in which a world stores its prefabs.
fn prefab_json(kind: ComponentType, value: Value, paths: &PrefabPaths) -> Result<String> {
    let text =
        ValueWriter::exact(&mut |entity| paths.path_of(entity)).text(&as_component(kind, value))?;
    let tree = JsonTree::parse(String::new(), text, MAX_DEPTH)?;
    let files = read::files_in(kind, StoredType::Component(kind).layer(tree.root()));
    let mut rewrites = Rewrites::default();
    rewrites.files.extend(files);
    Ok(stored_text(tree.root(), &rewrites))
}

/// Entity paths in a prefab cannot be resolved until it is spawned, so this maps each to a distinct
/// dead entity, and back.
#[derive(Default)]
struct PrefabPaths(RefCell<Vec<String>>);

impl PrefabPaths {
    fn dead_entity(place: usize) -> Option<u64> {
        read::dead_reference(&format!("{DEAD}{}", place + 1))
    }

    fn path_of(&self, entity: Entity) -> String {
        let paths = self.0.borrow();
        let place = (0..paths.len()).find(|&it| Self::dead_entity(it) == Some(entity.to_bits()));
        place.map_or_else(|| format!("{DEAD}1"), |place| paths[place].clone())
    }
}

impl PathResolver for PrefabPaths {
    fn find(&self, path: &str) -> Option<u64> {
        let mut paths = self.0.borrow_mut();
        let known = paths.iter().position(|it| it == path);
        Self::dead_entity(known.unwrap_or_else(|| {
            paths.push(path.to_owned());
            paths.len() - 1
        }))
    }
}
