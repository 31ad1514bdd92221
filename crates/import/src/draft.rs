//! Writes what things take from the game, their prefabs and components, as a level.
//!
//! The level's loader then merges, checks and resolves them just as if a person had written them.

use std::fmt::Write;

use quadrille_app::Properties;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Error, Map, Result, Set};
use quadrille_files::Vocabulary;
use quadrille_files::spelling::{nearest_name, quoted};

use crate::document::Place;
use crate::reading::Warnings;
use crate::settings::{Setting, component_of, head, is_built_in};
use crate::thing::{Datum, Property, Thing};

/// What errors call the level, until they are traced to the map.
pub const NAME: &str = "the draft";

/// What earlier drafts of the same maps were refused for.
#[derive(Default)]
pub struct Retries {
    /// The built-in components that plain objects' properties are not taken for.
    pub demoted: Set<&'static str>,
    /// By class, the components that get values as they are stored, such as an enum's number for its name.
    pub as_stored: Set<(String, &'static str)>,
    /// By class, the components that its defaults do not fit.
    pub without_defaults: Set<(String, &'static str)>,
}

/// Where a line of the level came from, and what to try if it is wrong.
pub struct Line {
    pub place: Place,
    pub class: String,
    pub component: &'static str,
    pub is_default: bool,
    pub may_be_demoted: bool,
    pub has_another_form: bool,
}

impl Line {
    fn at(place: &Place) -> Self {
        Self {
            place: place.clone(),
            class: String::new(),
            component: "",
            is_default: false,
            may_be_demoted: false,
            has_another_form: false,
        }
    }
}

/// A level with one top entity, whose children are the maps.
pub struct Draft<'a> {
    vocabulary: &'a Vocabulary,
    warnings: &'a Warnings,
    retries: &'a Retries,
    /// The names that lead to each thing that has an id.
    paths: Map<&'a str, Vec<&'a str>>,
    pub text: String,
    lines: Vec<Line>,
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
        retries: &'a Retries,
    ) -> Result<Self> {
        let mut draft = Self {
            vocabulary,
            warnings,
            retries,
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

    /// The line that an error in the level is about, and its cause.
    pub fn trace(&self, error: &Error) -> Option<(&Line, String)> {
        let message = error.to_string();
        let mut parts = message.strip_prefix(NAME)?.splitn(4, ':');
        let line = parts.nth(1)?.parse::<usize>().ok()?;
        let line = self.lines.get(line.checked_sub(2)?)?;
        Some((line, without_top(parts.nth(1)?.trim_start())))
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
        self.lines.push(Line::at(&thing.place));
        write!(self.text, "\n{{\"name\":{},", json(&thing.name)?)?;
        let prefab = self.vocabulary.prefab(&thing.class);
        if let Some(prefab) = prefab {
            write!(self.text, "\"is\":{},", json(&prefab)?)?;
        } else if !thing.class.is_empty() {
            leftover.properties.set("class", &thing.class)?;
            let near = nearest_name(&thing.class, self.vocabulary.prefabs());
            self.suspect(&thing.place, "class", &thing.class, "prefab", near);
        }

        let retries = self.retries;
        let mut settings = Setting::all_of(thing, self.vocabulary);
        settings.retain(|setting @ Setting { component, .. }| {
            let of_class = (thing.class.clone(), *component);
            !(thing.foreign.contains(component)
                || prefab.is_none() && retries.demoted.contains(component)
                || setting.is_default() && retries.without_defaults.contains(&of_class))
        });
        for property in &thing.properties {
            let component = component_of(property, self.vocabulary);
            if settings.iter().any(|it| Some(it.component) == component) {
                continue;
            }
            let reference = |id: &str| self.reference(property, id, path);
            let value = (property.value).spelt(|file| file.to_string(), &reference);
            leftover.properties.set(&property.name, &value)?;
            let name = head(property);
            let is_unknown = component.is_none() && name != "solid";
            if prefab.is_some() && is_unknown && !matches!(property.value, Datum::Blank(_)) {
                let near = nearest_name(name, self.vocabulary.components());
                self.suspect(&property.place, "property", name, "component", near);
            }
        }
        for setting in settings {
            let component = setting.component;
            let as_stored = retries
                .as_stored
                .contains(&(thing.class.clone(), component));
            let value = setting.value(as_stored, &|from, id| self.reference(from, id, path))?;
            self.lines.push(Line {
                place: setting.last().place.clone(),
                class: thing.class.clone(),
                component,
                is_default: setting.is_default(),
                may_be_demoted: prefab.is_none() && is_built_in(component),
                has_another_form: !as_stored && setting.has_another_form(),
            });
            write!(self.text, "\n{}:{},", json(&component)?, json(&value)?)?;
            leftover.set.push(component);
        }
        let collider = self.vocabulary.component("quadrille:collider");
        if let (Some(name), Some(shape)) = (collider, &thing.collider)
            && !leftover.set.contains(&name)
        {
            self.lines.push(Line::at(&thing.place));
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

    /// A property's reference to the thing with this id, as a path from the property's holder.
    fn reference(&self, property: &Property, id: &str, from: &[&str]) -> Value {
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
    }
}

/// The level's top entity is gone by the time that anybody looks.
pub fn without_top(message: &str) -> String {
    message.replace("`/#0/", "`")
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}
