//! Generates level JSON that gives each imported entity its prefab and the components that its
//! properties set.
//!
//! The level's loader then merges, checks and resolves them just as if a person had written them.

use std::fmt::Write;

use quadrille_ecs::value::Value;
use quadrille_ecs::{Error, Map, Result, Set};
use quadrille_formats::spelling::{nearest_name, quoted};
use quadrille_level::KnownNames;
use quadrille_sheets::document::{DocPlace, Warnings};
use quadrille_tiles::Properties;

use crate::component_properties::{ComponentProperties, base_name, component_of, is_built_in};
use crate::entity_desc::{EntityDesc, Property, PropertyValue};

/// The generated level's name in errors, until they are traced back to the map.
pub const NAME: &str = "the draft";

/// What to do differently, because earlier attempts to spawn the same maps failed.
#[derive(Default)]
pub struct Retries {
    /// The built-in components that properties no longer set on objects that have no prefab.
    pub demoted: Set<&'static str>,
    /// By class, the components that get values as they are stored, such as an enum's number for its name.
    pub as_stored: Set<(String, &'static str)>,
    /// By class, the components that its defaults do not fit.
    pub without_defaults: Set<(String, &'static str)>,
}

/// Where a line of the level came from, and what to try if it is wrong.
pub struct LineOrigin {
    pub place: DocPlace,
    pub class: String,
    pub component: &'static str,
    pub is_default: bool,
    pub may_be_demoted: bool,
    pub has_another_form: bool,
}

impl LineOrigin {
    fn at(place: &DocPlace) -> Self {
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
pub struct GeneratedLevel<'a> {
    known_names: &'a KnownNames,
    warnings: &'a Warnings,
    retries: &'a Retries,
    /// The path of names to each entity that has an id.
    paths: Map<&'a str, Vec<&'a str>>,
    pub text: String,
    lines: Vec<LineOrigin>,
    /// One for each entity, parents first.
    pub leftovers: Vec<Leftover>,
}

/// What is needed to finish an entity after the generated level has spawned it.
#[derive(Default)]
pub struct Leftover {
    /// The properties that set no component.
    pub properties: Properties,
    /// The components that the other properties set.
    pub set: Vec<&'static str>,
}

impl<'a> GeneratedLevel<'a> {
    pub fn new(
        maps: &'a [EntityDesc],
        known_names: &'a KnownNames,
        warnings: &'a Warnings,
        retries: &'a Retries,
    ) -> Result<Self> {
        let mut generated = Self {
            known_names,
            warnings,
            retries,
            paths: Map::new(),
            text: r#"{"children":["#.to_owned(),
            lines: Vec::new(),
            leftovers: Vec::new(),
        };
        generated.find_paths(maps, &mut Vec::new());
        generated.write_all(maps, &mut Vec::new())?;
        generated.text.push_str("]}");
        Ok(generated)
    }

    /// The line that an error in the level is about, and its cause.
    pub fn trace(&self, error: &Error) -> Option<(&LineOrigin, String)> {
        let message = error.to_string();
        let mut parts = message.strip_prefix(NAME)?.splitn(4, ':');
        let line = parts.nth(1)?.parse::<usize>().ok()?;
        let line = self.lines.get(line.checked_sub(2)?)?;
        Some((line, without_top(parts.nth(1)?.trim_start())))
    }

    fn find_paths(&mut self, descs: &'a [EntityDesc], path: &mut Vec<&'a str>) {
        for desc in descs {
            path.push(&desc.name);
            if let Some(id) = &desc.id {
                self.paths.entry(id).or_insert_with(|| path.clone());
            }
            self.find_paths(&desc.children, path);
            path.pop();
        }
    }

    fn write_all(&mut self, descs: &'a [EntityDesc], path: &mut Vec<&'a str>) -> Result {
        for desc in descs {
            path.push(&desc.name);
            self.write(desc, path)?;
            self.write_all(&desc.children, path)?;
            self.text.push_str("]},");
            path.pop();
        }
        Ok(())
    }

    fn write(&mut self, desc: &EntityDesc, path: &[&str]) -> Result {
        let mut leftover = Leftover::default();
        self.lines.push(LineOrigin::at(&desc.place));
        write!(self.text, "\n{{\"name\":{},", json(&desc.name)?)?;
        let prefab = self.known_names.prefab(&desc.class);
        if let Some(prefab) = prefab {
            write!(self.text, "\"is\":{},", json(&prefab)?)?;
        } else if !desc.class.is_empty() {
            leftover.properties.set("class", &desc.class)?;
            let near = nearest_name(&desc.class, self.known_names.prefabs());
            self.warn_if_typo(&desc.place, "class", &desc.class, "prefab", near);
        }

        let retries = self.retries;
        let mut groups = ComponentProperties::all_of(desc, self.known_names);
        groups.retain(|group @ ComponentProperties { component, .. }| {
            let of_class = (desc.class.clone(), *component);
            !(desc.foreign.contains(component)
                || prefab.is_none() && retries.demoted.contains(component)
                || group.is_default() && retries.without_defaults.contains(&of_class))
        });
        for property in &desc.properties {
            let component = component_of(property, self.known_names);
            if groups.iter().any(|it| Some(it.component) == component) {
                continue;
            }
            let reference = |id: &str| self.reference(property, id, path);
            let value = (property.value).to_value_with(|file| file.to_string(), &reference);
            leftover.properties.set(&property.name, &value)?;
            let name = base_name(property);
            let is_unknown = component.is_none() && name != "solid";
            if prefab.is_some() && is_unknown && !matches!(property.value, PropertyValue::Blank(_))
            {
                let near = nearest_name(name, self.known_names.components());
                self.warn_if_typo(&property.place, "property", name, "component", near);
            }
        }
        for group in groups {
            let component = group.component;
            let as_stored = retries.as_stored.contains(&(desc.class.clone(), component));
            let value = group.value(as_stored, &|from, id| self.reference(from, id, path))?;
            self.lines.push(LineOrigin {
                place: group.last().place.clone(),
                class: desc.class.clone(),
                component,
                is_default: group.is_default(),
                may_be_demoted: prefab.is_none() && is_built_in(component),
                has_another_form: !as_stored && group.has_another_form(),
            });
            write!(self.text, "\n{}:{},", json(&component)?, json(&value)?)?;
            leftover.set.push(component);
        }
        let collider = self.known_names.component("quadrille:collider");
        if let (Some(name), Some(shape)) = (collider, &desc.collider)
            && !leftover.set.contains(&name)
        {
            self.lines.push(LineOrigin::at(&desc.place));
            write!(self.text, "\n\"{name}\":{shape},")?;
        }
        self.text.push_str("\"children\":[");
        self.leftovers.push(leftover);
        Ok(())
    }

    fn warn_if_typo(
        &self,
        place: &DocPlace,
        what: &str,
        word: &str,
        wanted: &str,
        near: Option<&str>,
    ) {
        // A name of quite another length is more likely a different word than a typo.
        if let Some(near) = near.filter(|near| near.len().abs_diff(word.len()) < 2) {
            let (word, near) = (quoted(word), quoted(near));
            let help = format!("\n  help: did you mean {near}?");
            (self.warnings).add(place, format!("the {what} {word} names no {wanted}{help}"));
        }
    }

    /// A property's reference to the entity with this id, as a path from the property's owner.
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

/// Removes the generated level's temporary root from the entity paths in a message.
pub fn without_top(message: &str) -> String {
    message.replace("`/#0/", "`")
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}
