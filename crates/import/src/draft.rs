//! Writes what things take from the game, their prefabs and components, as a level.
//!
//! The level's loader then merges, checks and resolves them just as if a person had written them.

use std::fmt::Write;

use quadrille_app::{AssetPath, Properties};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Error, Map, Result, Set};
use quadrille_files::Vocabulary;
use quadrille_files::spelling::{nearest_name, quoted};

use crate::document::Place;
use crate::reading::Warnings;
use crate::thing::{Property, Thing};

/// What errors call the level, until they are traced to the map.
pub const NAME: &str = "the draft";

/// A level with one top entity, whose children are the maps.
pub struct Draft<'a> {
    vocabulary: &'a Vocabulary,
    warnings: &'a Warnings,
    /// The built-in components that plain objects' properties are not taken for.
    demoted: &'a Set<&'static str>,
    /// The names that lead to each thing that has an id.
    paths: Map<&'a str, Vec<&'a str>>,
    pub text: String,
    /// Where each line came from, and the component that may be demoted if it is wrong.
    lines: Vec<(Place, Option<&'static str>)>,
    /// For each thing, parents first.
    pub leftovers: Vec<Leftover>,
}

#[derive(Default)]
pub struct Leftover {
    /// The properties that set no component.
    pub properties: Properties,
    /// The components that the others set.
    pub set: Vec<&'static str>,
}

impl<'a> Draft<'a> {
    pub fn new(
        maps: &'a [Thing],
        vocabulary: &'a Vocabulary,
        warnings: &'a Warnings,
        demoted: &'a Set<&'static str>,
    ) -> Result<Self> {
        let mut draft = Self {
            vocabulary,
            warnings,
            demoted,
            paths: Map::new(),
            text: r#"{"children":["#.to_owned(),
            lines: Vec::new(),
            leftovers: Vec::new(),
        };
        draft.find_paths(maps, &mut Vec::new());
        draft.write_all(maps, &mut Vec::new())?;
        draft.text.push_str("]}");
        Ok(draft)
    }

    /// The place in the map that an error in the level is about, its cause, and what to demote.
    pub fn trace(&self, error: &Error) -> Option<(&Place, String, Option<&'static str>)> {
        let message = error.to_string();
        let mut parts = message.strip_prefix(NAME)?.splitn(4, ':');
        let line = parts.nth(1)?.parse::<usize>().ok()?;
        let (place, component) = self.lines.get(line.checked_sub(2)?)?;
        Some((place, without_top(parts.nth(1)?.trim_start()), *component))
    }

    fn find_paths(&mut self, things: &'a [Thing], path: &mut Vec<&'a str>) {
        for thing in things {
            path.push(&thing.name);
            if let Some(id) = &thing.id {
                self.paths.entry(id).or_insert_with(|| path.clone());
            }
            self.find_paths(&thing.children, path);
            path.pop();
        }
    }

    fn write_all(&mut self, things: &'a [Thing], path: &mut Vec<&'a str>) -> Result {
        for thing in things {
            path.push(&thing.name);
            self.write(thing, path)?;
            self.write_all(&thing.children, path)?;
            self.text.push_str("]},");
            path.pop();
        }
        Ok(())
    }

    fn write(&mut self, thing: &Thing, path: &[&str]) -> Result {
        let mut leftover = Leftover::default();
        self.lines.push((thing.place.clone(), None));
        write!(self.text, "\n{{\"name\":{},", json(&thing.name)?)?;
        let prefab = self.vocabulary.prefab(&thing.class);
        if let Some(prefab) = prefab {
            write!(self.text, "\"is\":{},", json(&prefab)?)?;
        } else if !thing.class.is_empty() {
            leftover.properties.set("class", &thing.class)?;
            let near = nearest_name(&thing.class, self.vocabulary.prefabs());
            self.suspect(&thing.place, "class", &thing.class, "prefab", near);
        }

        let mut components: Vec<(&'static str, &Place, Value)> = Vec::new();
        for property in &thing.properties {
            let mut fields = property.name.split('.');
            let head = fields.next().unwrap_or_default();
            let component = self.vocabulary.component(head);
            let component = component.filter(|it| prefab.is_some() || !self.demoted.contains(it));
            let Some(component) = component else {
                let value = self.spell(property, |file| file.to_string(), path);
                leftover.properties.set(&property.name, &value)?;
                if prefab.is_some() && head != "solid" {
                    let near = nearest_name(head, self.vocabulary.components());
                    self.suspect(&property.place, "property", head, "component", near);
                }
                continue;
            };
            let value = self.spell(property, rooted, path);
            let known = components.iter().position(|it| it.0 == component);
            let index = known.unwrap_or_else(|| {
                components.push((component, &property.place, Value::Null));
                components.len() - 1
            });
            components[index].1 = &property.place;
            let fields = Vec::from_iter(fields);
            let value = unpacked(value, property)?;
            put(&mut components[index].2, &fields, value, property)?;
        }
        for (component, place, value) in &components {
            let is_chance = prefab.is_none() && component.starts_with("quadrille:");
            self.lines
                .push(((*place).clone(), is_chance.then_some(component)));
            write!(self.text, "\n{}:{},", json(component)?, json(value)?)?;
            leftover.set.push(component);
        }
        let collider = self.vocabulary.component("quadrille:collider");
        if let (Some(name), Some(shape)) = (collider, &thing.collider)
            && !leftover.set.contains(&name)
        {
            self.lines.push((thing.place.clone(), None));
            write!(self.text, "\n\"{name}\":{shape},")?;
        }
        self.text.push_str("\"children\":[");
        self.leftovers.push(leftover);
        Ok(())
    }

    fn suspect(&self, place: &Place, what: &str, word: &str, wanted: &str, near: Option<&str>) {
        // A longer or shorter name is likelier to be another word than a slip.
        if let Some(near) = near.filter(|near| near.len().abs_diff(word.len()) < 2) {
            let (word, near) = (quoted(word), quoted(near));
            let help = format!("\n  help: did you mean {near}?");
            (self.warnings).add(place, format!("the {what} {word} names no {wanted}{help}"));
        }
    }

    /// A property's value, with each reference as a path from its holder.
    fn spell(&self, property: &Property, file: fn(AssetPath) -> String, from: &[&str]) -> Value {
        property.value.spelt(file, &|id| {
            let Some(to) = self.paths.get(id) else {
                let name = quoted(&property.name);
                let cause = format!("{name} refers to something that is not imported");
                self.warnings.add(&property.place, cause);
                return Value::Null;
            };
            let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
            let up = std::iter::repeat_n("..", from.len() - shared);
            let steps = Vec::from_iter(["."].into_iter().chain(up).chain(to[shared..].to_vec()));
            let skipped = usize::from(from.len() > shared);
            Value::String(steps[skipped..].join("/").into())
        })
    }
}

/// The level's top entity is gone by the time that anybody looks.
pub fn without_top(message: &str) -> String {
    message.replace("`/#0/", "`")
}

fn rooted(file: AssetPath) -> String {
    match std::path::Path::new(file.as_str()).has_root() {
        true => file.to_string(),
        false => format!("game://{file}"),
    }
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

/// Text that is a JSON array or object stands for that, as editors have no field for either.
fn unpacked(value: Value, property: &Property) -> Result<Value> {
    let text = value.as_str().map(str::trim).unwrap_or_default();
    if !matches!(property.value, crate::thing::Datum::Plain(_)) || !text.starts_with(['[', '{']) {
        return Ok(value);
    }
    Ok(serde_json::from_str(text).unwrap_or(value))
}

fn put(into: &mut Value, fields: &[&str], value: Value, property: &Property) -> Result {
    if fields.len() > crate::document::MAX_DEPTH {
        return Err(property
            .place
            .error("the property's name has too many dots"));
    }
    let Some((field, rest)) = fields.split_first() else {
        *into = value;
        return Ok(());
    };
    let mut inner = into.remove_field(field).unwrap_or(Value::Null);
    put(&mut inner, rest, value, property)?;
    into.set_field(field, inner);
    Ok(())
}
