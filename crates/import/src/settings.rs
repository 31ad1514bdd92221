//! Gathers a thing's properties into values for the components that they are named for.

use quadrille_app::AssetPath;
use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_files::Vocabulary;

use crate::document::MAX_DEPTH;
use crate::thing::{Datum, Property, Thing};

/// The properties of one thing that are named for one component, such as `health` and `health.max`.
pub struct Setting<'a> {
    pub component: &'static str,
    /// At least one, in the order in which they apply.
    properties: Vec<&'a Property>,
}

/// The part of a property's name before any dot.
pub fn head(property: &Property) -> &str {
    property.name.split('.').next().unwrap_or_default()
}

/// The component that a property would set.
pub fn component_of(property: &Property, vocabulary: &Vocabulary) -> Option<&'static str> {
    let component = vocabulary.component(head(property));
    component.filter(|_| !matches!(property.value, Datum::Blank(_)))
}

pub fn is_built_in(component: &str) -> bool {
    component.starts_with("quadrille:")
}

impl<'a> Setting<'a> {
    pub fn all_of(thing: &'a Thing, vocabulary: &Vocabulary) -> Vec<Self> {
        let mut settings: Vec<Self> = Vec::new();
        for property in &thing.properties {
            let Some(component) = component_of(property, vocabulary) else {
                continue;
            };
            match settings.iter_mut().find(|it| it.component == component) {
                Some(setting) => setting.properties.push(property),
                None => settings.push(Self {
                    component,
                    properties: vec![property],
                }),
            }
        }
        settings
    }

    /// The property that has the last word.
    pub fn last(&self) -> &'a Property {
        self.properties[self.properties.len() - 1]
    }

    /// Whether [`value`](Self::value) depends on `as_stored`.
    pub fn has_another_form(&self) -> bool {
        let mut found = false;
        for property in &self.properties {
            (property.value.clone())
                .visit(&mut |part| found |= matches!(part, Datum::Decoded(..)) || is_zero(part));
        }
        found
    }

    /// Whether it is made of the defaults of a class alone.
    pub fn is_default(&self) -> bool {
        (self.properties.iter()).all(|it| it.place.0.path.extension() == "tiled-project")
    }

    /// The component as a level writes it. `path` spells a property's reference to an id.
    pub fn value(&self, as_stored: bool, path: &dyn Fn(&Property, &str) -> Value) -> Result<Value> {
        let mut whole = Value::Null;
        for property in &self.properties {
            let mut datum = property.value.clone();
            datum.visit(&mut |part| match part {
                Datum::Decoded(_, stored) if as_stored => *part = Datum::Plain(stored.clone()),
                Datum::Fields(fields) => {
                    fields.retain(|(_, it)| {
                        as_stored && is_zero(it) || !matches!(it, Datum::Blank(_))
                    });
                }
                _ => {}
            });
            let value = unpacked(&datum);
            let value = value.unwrap_or_else(|| datum.spelt(rooted, &|id| path(property, id)));
            let fields = Vec::from_iter(property.name.split('.').skip(1));
            if fields.len() > MAX_DEPTH {
                let cause = "the property's name has too many dots";
                return Err(property.place.error(cause));
            }
            put(&mut whole, &fields, value);
        }
        Ok(whole)
    }
}

fn is_zero(datum: &Datum) -> bool {
    matches!(datum, Datum::Blank(Value::Bool(_) | Value::Unsigned(_)))
}

/// A path as a level in any folder can write it.
pub fn rooted(file: AssetPath) -> String {
    match std::path::Path::new(file.as_str()).has_root() {
        true => file.to_string(),
        false => format!("game://{file}"),
    }
}

/// Text that is a JSON array or object stands for that, as editors have no field for either.
pub fn unpacked(datum: &Datum) -> Option<Value> {
    let Datum::Plain(value) = datum else {
        return None;
    };
    let text = value.as_str()?.trim();
    (text.starts_with(['[', '{'])).then(|| serde_json::from_str(text).ok())?
}

fn put(into: &mut Value, fields: &[&str], value: Value) {
    let Some((field, rest)) = fields.split_first() else {
        *into = value;
        return;
    };
    let mut inner = into.remove_field(field).unwrap_or(Value::Null);
    put(&mut inner, rest, value);
    into.set_field(field, inner);
}
