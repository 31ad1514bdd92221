//! Parses and prints single values in level syntax, for importers and the console.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::json::{JsonKind, JsonNode, JsonTree, json_string};
use quadrille_formats::spelling::hint;

use crate::fields::FieldStep;
use crate::read::{DEAD, PathResolver, dead_reference};
use crate::sections::MAX_DEPTH;
use crate::stored_type::StoredType;
use crate::value_writer::ValueWriter;

/// Stands for the typed text in the rest of the value, while that is written out.
const MARK: (&str, &str) = ("\0typed", r#""\u0000typed""#);

/// One value in level syntax, whose type is not known yet.
pub struct ParsedValue(JsonTree);

impl ParsedValue {
    /// Parses `text`. A word that is not JSON counts as a string, so `red` needs no quotes.
    pub fn parse(text: &str) -> Result<ParsedValue> {
        let parse = |text: String| JsonTree::parse(String::new(), text, MAX_DEPTH);
        let text = text.trim();
        let tree = parse(text.into()).or_else(|error| match text.starts_with(['"', '[', '{']) {
            true => Err(error),
            false => parse(json_string(text)),
        });
        // A line and a column say little about one value.
        let tree = tree.map_err(|error| {
            let error = error.to_string();
            Error::new(error.split_once(": ").map_or(&*error, |(_, cause)| cause))
        })?;
        tree.root()
            .check_all_keys()
            .map_err(|it| Error::new(it.message))?;
        Ok(ParsedValue(tree))
    }

    /// The value as strict JSON.
    pub fn json(&self) -> String {
        self.0.root().compact()
    }

    /// A string's contents.
    pub fn as_text(&self) -> Option<String> {
        let root = self.0.root();
        (root.kind() == JsonKind::String).then(|| root.text().into_owned())
    }

    /// An array's items.
    pub fn items(&self) -> Option<Vec<String>> {
        let root = self.0.root();
        (root.kind() == JsonKind::Array).then(|| root.items().map(JsonNode::compact).collect())
    }

    /// An object's keys and values.
    pub fn entries(&self) -> Option<Vec<(String, String)>> {
        let root = self.0.root();
        let entry = |(key, value): (JsonNode, JsonNode)| (key.text().into_owned(), value.compact());
        (root.kind() == JsonKind::Object).then(|| root.entries().map(entry).collect())
    }

    /// Whether it would take the component away, if a level had it.
    pub fn removes(&self, stored_type: StoredType) -> bool {
        match self.0.root().kind() {
            JsonKind::Null => stored_type.component().is_some(),
            kind => kind == JsonKind::Bool(false) && stored_type.is_tag(),
        }
    }

    /// Returns `current` with `field` set to this value. If `field` is empty, this value overrides
    /// `current` as an entity overrides its prefab.
    pub fn read(
        &self,
        world: &World,
        (stored_type, holder): (StoredType, Option<Entity>),
        current: Option<&Value>,
        field: &[FieldStep],
    ) -> Result<Value> {
        let mut below = current.cloned();
        if let Some(below) = below.as_mut().filter(|_| !field.is_empty()) {
            *part_mut(below, field)? = Value::String(MARK.0.into());
        }
        let by_id = &mut |entity| format!("/#{entity}");
        let below = below.map(|below| ValueWriter::exact(by_id).text(&below));
        let below = below.transpose()?.map(|text| match field {
            [] => text,
            _ => text.replacen(MARK.1, &self.json(), 1),
        });
        let below = below.map(|text| JsonTree::parse("the value".into(), text, MAX_DEPTH));
        let below = below.transpose()?;
        let mut layers = Vec::from_iter(below.iter().map(JsonTree::root));
        if field.is_empty() || layers.is_empty() {
            layers.push(stored_type.layer(self.0.root()));
        }
        let value = stored_type.read(&layers, &WorldResolver { world, holder });
        value.map_err(|fault| Error::new(fault.message))
    }
}

/// The part at the end of `field`, which is added if it is a new key or the next item.
fn part_mut<'v>(value: &'v mut Value, field: &[FieldStep]) -> Result<&'v mut Value> {
    field
        .iter()
        .try_fold(value, |value, step| match (value, step) {
            (Value::Map(entries), FieldStep::Key(key)) => {
                let place = entries.iter().position(|entry| entry.0 == *key);
                let place = place.unwrap_or_else(|| {
                    entries.push((key.clone(), Value::Map(Vec::new())));
                    entries.len() - 1
                });
                Ok(&mut entries[place].1)
            }
            (Value::Seq(items), &FieldStep::Index(index)) if index <= items.len() => {
                if index == items.len() {
                    items.push(Value::Map(Vec::new()));
                }
                Ok(&mut items[index])
            }
            _ => Err(Error::new("the value has no such field")),
        })
}

/// A value on one line, in level syntax.
pub fn value_text(world: &World, value: &Value) -> String {
    let mut dead = Vec::new();
    let path = &mut |entity| {
        if world.contains(entity) {
            return world.tree().path(entity);
        }
        if !dead.contains(&entity) {
            dead.push(entity);
        }
        let before = dead.iter().take_while(|&&other| other != entity).count();
        format!("{DEAD}{}", before + 1)
    };
    let text = ValueWriter::brief(path).text(value);
    text.unwrap_or_else(|error| format!("({error})"))
}

/// Resolves entity paths in a running world, where `#12v1` names an entity by its id.
struct WorldResolver<'w> {
    world: &'w World,
    holder: Option<Entity>,
}

impl PathResolver for WorldResolver<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        let id = path.trim_start_matches('/').strip_prefix('#');
        let by_id = id.and_then(|id| id.parse().ok());
        let by_path = || match self.holder {
            _ if path.is_empty() => None,
            Some(holder) => self.world.tree().lookup_from(holder, path),
            None => self.world.tree().lookup(path),
        };
        dead_reference(path).or_else(|| by_id.or_else(by_path).map(Entity::to_bits))
    }

    fn hint(&self, path: &str) -> String {
        let (tree, last) = (self.world.tree(), path.rsplit('/').next().unwrap_or(path));
        let named = || {
            self.world
                .entities()
                .filter_map(|it| Some((it, tree.name(it)?)))
        };
        match named().find(|&(_, name)| name == last) {
            Some((entity, _)) => format!("\n  help: did you mean `{}`?", tree.path(entity)),
            None => hint(last, named().map(|(_, name)| name)),
        }
    }
}
