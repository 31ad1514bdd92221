//! Applies the defaults and member types of Tiled's custom classes to property values.

use std::cell::Cell;

use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::DocNode;

use super::properties::parse_color_value;
use crate::context::ImportContext;
use crate::entity_desc::{Property, PropertyValue};
use crate::tiled_project::{ClassMember, TiledProject};

/// Nested classes can expand without end, so each value has limits.
const MAX_NESTING: usize = 16;
const MAX_MEMBERS: u64 = 10_000;
/// With no project to say, a member whose name ends in one of these words may refer to an object.
const REFERENCE_WORDS: &str = "target object entity ref reference link owner parent next previous";
/// With no project to say, text that ends in one of these names a file.
const FILE_EXTENSIONS: &str = "png jpg jpeg bmp gif ase aseprite wav ogg mp3 flac json tmx tmj";

/// Works out one value, which is written at `node`.
pub struct Classes<'a> {
    node: DocNode<'a>,
    context: &'a ImportContext<'a>,
    project: &'a TiledProject,
    members: Cell<u64>,
}

impl<'a> Classes<'a> {
    pub fn at(node: DocNode<'a>, context: &'a ImportContext<'a>) -> Self {
        Self {
            node,
            context,
            project: context.tiled_project.get_or_init(TiledProject::default),
            members: Cell::new(0),
        }
    }

    /// The defaults of a class, as properties for something of that class.
    pub fn defaults(&self, class: &str) -> Result<Vec<Property>> {
        let members = self.project.classes.get(class).into_iter().flatten();
        let property = |(name, member): (&String, &ClassMember)| {
            Ok(Property {
                place: member.place.clone(),
                name: name.clone(),
                value: self.default(member, 0)?,
            })
        };
        members.map(property).collect()
    }

    /// Completes a property's value with the project's definition of the class or enum `custom`.
    /// The value has whatever types its own file gives.
    pub fn complete(&self, value: PropertyValue, custom: &str) -> Result<PropertyValue> {
        match (value, self.project.enums.get(custom)) {
            (PropertyValue::Plain(stored), Some(names)) => Ok(names.decode(stored)),
            (PropertyValue::Fields(set), _) => Ok(overlaid(
                self.instance(custom, 0)?,
                PropertyValue::Fields(set),
            )),
            (value, _) => Ok(value),
        }
    }

    /// The members that are set in a class value in JSON, with their types.
    pub fn typed_members(&self, json: PropertyValue, class: &str) -> Result<PropertyValue> {
        self.typed(json, ("class", class), self.node.file(), 0)
    }

    /// All of a class's members, at their defaults.
    fn instance(&self, class: &str, depth: usize) -> Result<PropertyValue> {
        let members = self.project.classes.get(class).into_iter().flatten();
        let fields = members.map(|(name, member)| Ok((name.clone(), self.default(member, depth)?)));
        Ok(PropertyValue::Fields(fields.collect::<Result<_>>()?))
    }

    fn default(&self, member: &ClassMember, depth: usize) -> Result<PropertyValue> {
        let mut value = member.default.clone();
        let mut parts = 0;
        value.visit(&mut |part| {
            let text = if let PropertyValue::Plain(Value::String(text)) = part {
                text.len()
            } else {
                0
            };
            parts += 1 + text as u64 / 64;
        });
        self.members.set(self.members.get() + parts);
        self.context.count_defaults(self.node, parts)?;
        if depth == MAX_NESTING || self.members.get() > MAX_MEMBERS {
            return Err(member.place.error(format!(
                "a class nests more than {MAX_NESTING} deep, or has more than {MAX_MEMBERS} \
                 members in all\n  help: does it hold itself?"
            )));
        }
        let kind = (&*member.kind, &*member.custom);
        let mut value = self.typed(value, kind, self.project.file, depth)?;
        value.visit(&mut |part| match part {
            PropertyValue::Plain(value) if is_empty(value) => {
                *part = PropertyValue::Blank(value.clone());
            }
            _ => {}
        });
        Ok(match member.kind == "class" {
            true => overlaid(self.instance(&member.custom, depth + 1)?, value),
            false => value,
        })
    }

    /// What some JSON in `file` means as a value of a type, and of a class or enum.
    fn typed(
        &self,
        json: PropertyValue,
        (kind, custom): (&str, &str),
        file: AssetPath,
        depth: usize,
    ) -> Result<PropertyValue> {
        let nothing = PropertyValue::Plain(Value::Null);
        Ok(match (kind, json) {
            ("class", PropertyValue::Fields(fields)) => {
                let members = self.project.classes.get(custom);
                let field = |(name, json): (String, PropertyValue)| {
                    let value = match members.and_then(|members| members.get(&name)) {
                        Some(it) => self.typed(json, (&it.kind, &it.custom), file, depth)?,
                        None => self.guess(&name, json, file, depth)?,
                    };
                    Ok((name, value))
                };
                PropertyValue::Fields(fields.into_iter().map(field).collect::<Result<_>>()?)
            }
            ("list", PropertyValue::List(items)) => {
                let items = items.into_iter().map(|item| self.item(item, file, depth));
                PropertyValue::List(items.collect::<Result<_>>()?)
            }
            ("color" | "file", PropertyValue::Plain(Value::String(text))) if text.is_empty() => {
                nothing
            }
            ("color", PropertyValue::Plain(Value::String(text))) => {
                parse_color_value(&text).unwrap_or_else(|| PropertyValue::text(text))
            }
            ("file", PropertyValue::Plain(Value::String(path))) => {
                PropertyValue::File(file.sibling(&path))
            }
            ("object", PropertyValue::Plain(Value::Unsigned(0))) => nothing,
            ("object", PropertyValue::Plain(Value::Unsigned(id))) => {
                PropertyValue::Reference(id.to_string())
            }
            (_, PropertyValue::Plain(stored)) => match self.project.enums.get(custom) {
                Some(names) => names.decode(stored),
                None => PropertyValue::Plain(stored),
            },
            (_, json) => json,
        })
    }

    /// An item of a list says its own type.
    fn item(&self, json: PropertyValue, file: AssetPath, depth: usize) -> Result<PropertyValue> {
        let PropertyValue::Fields(fields) = &json else {
            return Ok(json);
        };
        let field = |name| fields.iter().find(|it| it.0 == name).map(|it| &it.1);
        let text = |name| match field(name) {
            Some(PropertyValue::Plain(value)) => value.as_str(),
            _ => None,
        };
        let (Some(kind), Some(value)) = (text("type"), field("value")) else {
            return Ok(json);
        };
        let custom = (text("propertytype").or(text("propertyType"))).unwrap_or_default();
        let value = self.typed(value.clone(), (kind, custom), file, depth)?;
        Ok(match kind == "class" {
            true => overlaid(self.instance(custom, depth + 1)?, value),
            false => value,
        })
    }

    /// Guesses the type of a member that no project defines. Tiled writes colours in one form only,
    /// so those are recognized by value. A file or an object is a guess, and gets a warning.
    fn guess(
        &self,
        name: &str,
        json: PropertyValue,
        file: AssetPath,
        depth: usize,
    ) -> Result<PropertyValue> {
        let kind = match &json {
            PropertyValue::Fields(_) => "class",
            PropertyValue::List(_) => "list",
            PropertyValue::Plain(Value::String(text))
                if text.len() == 9 && text.starts_with('#') =>
            {
                "color"
            }
            PropertyValue::Plain(Value::String(text)) if is_like_a_file(text) => "file",
            PropertyValue::Plain(Value::Unsigned(1..)) if is_like_a_reference(name) => "object",
            _ => "",
        };
        let PropertyValue::Plain(stored) = json.clone() else {
            return self.typed(json, (kind, ""), file, depth);
        };
        let what = match kind {
            "file" => "a file",
            "object" => "an object, if one has that id",
            _ => return self.typed(json, (kind, ""), file, depth),
        };
        let cause = format!(
            "nothing says the type of the member {}, so it is taken for {what}\n  \
             help: keep the `.tiled-project` beside the map or above it",
            quoted(name)
        );
        self.context.warnings.add(&self.node.place(), cause);
        let meaning = self.typed(json, (kind, ""), file, depth)?;
        Ok(PropertyValue::Decoded(Box::new(meaning), stored))
    }
}

/// Whether a default is what Tiled gives a new member, and so may never have been chosen.
fn is_empty(value: &Value) -> bool {
    matches!(value, Value::Null | Value::Bool(false) | Value::Unsigned(0))
        || value.as_str() == Some("")
}

fn is_like_a_file(text: &str) -> bool {
    let extension = text.rsplit_once('.').map_or("", |parts| parts.1);
    FILE_EXTENSIONS.split(' ').any(|known| known == extension)
}

/// By the last word of a name such as `target`, `door_link` or `doorLink`.
fn is_like_a_reference(name: &str) -> bool {
    let last = name.rsplit(['_', ' ', '-']).next().unwrap_or_default();
    let last = &last[last.rfind(char::is_uppercase).unwrap_or(0)..];
    (REFERENCE_WORDS.split(' ')).any(|word| word.eq_ignore_ascii_case(last))
}

/// The members that are `set`, at any depth, over the defaults.
fn overlaid(defaults: PropertyValue, set: PropertyValue) -> PropertyValue {
    match (defaults, set) {
        (PropertyValue::Fields(defaults), PropertyValue::Fields(set)) if !defaults.is_empty() => {
            let mut all = Map::from_iter(defaults);
            for (name, value) in set {
                let value = match all.remove(&name) {
                    Some(default) => overlaid(default, value),
                    None => value,
                };
                all.insert(name, value);
            }
            PropertyValue::Fields(all.into_iter().collect())
        }
        (_, set) => set,
    }
}
