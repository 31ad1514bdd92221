//! Groups an imported entity's properties by the component that they name, and builds that
//! component's value.

use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::KnownNames;
use quadrille_sheets::document::MAX_DEPTH;

use crate::entity_desc::{EntityDesc, Property, PropertyValue};

/// The properties of one entity that name one component, such as `health` and `health.max`.
pub struct ComponentProperties<'a> {
    pub component: &'static str,
    /// At least one, in the order in which they apply.
    properties: Vec<&'a Property>,
}

/// The part of a property's name before any dot.
pub fn base_name(property: &Property) -> &str {
    property.name.split('.').next().unwrap_or_default()
}

/// Maps use such words as `material` and `mask` for their own ends, so only these components' full names set them.
const EFFECTS: &str = "casts_shadow cone dissolve draw_to drop_shadow effects emissive flash follow_all \
                       gradient greyscale mask material mesh normal_map opacity outlined palette shows \
                       soft_shadows trail visible_to";

/// The component that a property would set.
pub fn component_of(property: &Property, known_names: &KnownNames) -> Option<&'static str> {
    let component = known_names.component(base_name(property));
    let is_effect = |component: &str| {
        let short = component.strip_prefix("quadrille:");
        short.is_some_and(|short| EFFECTS.split(' ').any(|name| name == short))
    };
    let component = component.filter(|it| !is_effect(it) || is_built_in(&property.name));
    component.filter(|_| !matches!(property.value, PropertyValue::Blank(_)))
}

pub fn is_built_in(component: &str) -> bool {
    component.starts_with("quadrille:")
}

impl<'a> ComponentProperties<'a> {
    pub fn all_of(desc: &'a EntityDesc, known_names: &KnownNames) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for property in &desc.properties {
            let Some(component) = component_of(property, known_names) else {
                continue;
            };
            match groups.iter_mut().find(|it| it.component == component) {
                Some(group) => group.properties.push(property),
                None => groups.push(Self {
                    component,
                    properties: vec![property],
                }),
            }
        }
        groups
    }

    /// The property that is applied last.
    pub fn last(&self) -> &'a Property {
        self.properties[self.properties.len() - 1]
    }

    /// Whether [`value`](Self::value) depends on `as_stored`.
    pub fn has_another_form(&self) -> bool {
        let mut found = false;
        for property in &self.properties {
            (property.value.clone()).visit(&mut |part| {
                found |= matches!(part, PropertyValue::Decoded(..)) || is_zero(part)
            });
        }
        found
    }

    /// Whether it is made of the defaults of a class alone.
    pub fn is_default(&self) -> bool {
        (self.properties.iter()).all(|it| it.place.file().extension() == "tiled-project")
    }

    /// The component's value in level syntax. `path` turns a property's reference to an id into an
    /// entity path. With `as_stored`, decoded values such as enum names revert to their stored
    /// form.
    pub fn value(&self, as_stored: bool, path: &dyn Fn(&Property, &str) -> Value) -> Result<Value> {
        let mut whole = Value::Null;
        for property in &self.properties {
            let mut property_value = property.value.clone();
            property_value.visit(&mut |part| match part {
                PropertyValue::Decoded(_, stored) if as_stored => {
                    *part = PropertyValue::Plain(stored.clone())
                }
                PropertyValue::Fields(fields) => {
                    fields.retain(|(_, it)| {
                        as_stored && is_zero(it) || !matches!(it, PropertyValue::Blank(_))
                    });
                }
                _ => {}
            });
            let value = embedded_json(&property_value);
            let value = value.unwrap_or_else(|| {
                property_value.to_value_with(game_path, &|id| path(property, id))
            });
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

fn is_zero(property_value: &PropertyValue) -> bool {
    matches!(
        property_value,
        PropertyValue::Blank(Value::Bool(_) | Value::Unsigned(_))
    )
}

/// A path as a level in any folder can write it.
pub fn game_path(file: AssetPath) -> String {
    match std::path::Path::new(file.as_str()).has_root() {
        true => file.to_string(),
        false => format!("game://{file}"),
    }
}

/// Parses text that holds a JSON array or object, as map editors have no field type for either.
pub fn embedded_json(property_value: &PropertyValue) -> Option<Value> {
    let PropertyValue::Plain(value) = property_value else {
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
