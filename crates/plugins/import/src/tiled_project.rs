//! The classes and enums of a `.tiled-project`.
//!
//! A map holds only the members that differ from their class's defaults, an enum may be a number,
//! and in JSON a member has no type. The project has the rest.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_sheets::document::{DocNode, DocPlace};

use crate::entity_desc::PropertyValue;
use crate::fields::from_json;

/// Empty for a map that has no project.
#[derive(Default)]
pub struct TiledProject {
    pub file: AssetPath,
    /// The members of each class, by name.
    pub classes: Map<String, Map<String, ClassMember>>,
    pub enums: Map<String, Enum>,
}

pub struct ClassMember {
    pub place: DocPlace,
    /// `int`, `color`, `class` and so on.
    pub kind: String,
    /// The class or the enum that it is of, if any.
    pub custom: String,
    /// As the JSON has it.
    pub default: PropertyValue,
}

pub struct Enum {
    values: Vec<String>,
    is_flags: bool,
}

impl TiledProject {
    pub fn read(root: DocNode) -> Result<Self> {
        let mut project = Self {
            file: root.file(),
            ..Self::default()
        };
        for node in root.list("propertyTypes")? {
            let name: String = node.need("name")?;
            // The first version with enums had no classes, and wrote no `type`.
            if node.text("type")? == "class" {
                let members = node.list("members")?.into_iter().map(ClassMember::read);
                (project.classes).insert(name, members.collect::<Result<_>>()?);
            } else {
                let values = node.list("values")?.into_iter().map(DocNode::value);
                let (values, is_flags) = (
                    values.collect::<Result<_>>()?,
                    node.or("valuesAsFlags", false)?,
                );
                project.enums.insert(name, Enum { values, is_flags });
            }
        }
        Ok(project)
    }
}

impl ClassMember {
    fn read(node: DocNode) -> Result<(String, Self)> {
        let member = Self {
            place: node.place(),
            kind: node.or("type", "string".to_owned())?,
            custom: node.or("propertyType", node.text("propertytype")?)?,
            default: (node.child("value"))
                .map_or(Ok(PropertyValue::Plain(Value::Null)), from_json)?,
        };
        Ok((node.need("name")?, member))
    }
}

impl Enum {
    /// The name of a stored value, or a list of names for flags. A number with no name stays a number.
    pub fn decode(&self, stored: Value) -> PropertyValue {
        let name = |index: usize| self.values.get(index).map(PropertyValue::text);
        let meaning = match (&stored, self.is_flags) {
            (&Value::Unsigned(index), false) => usize::try_from(index).ok().and_then(name),
            (&Value::Unsigned(bits), true) => {
                let set = (0..u128::BITS as usize).filter(|bit| bits >> bit & 1 == 1);
                set.map(name)
                    .collect::<Option<_>>()
                    .map(PropertyValue::List)
            }
            (Value::String(names), true) => {
                let names = names.split(',').filter(|name| !name.is_empty());
                Some(PropertyValue::List(
                    names.map(PropertyValue::text).collect(),
                ))
            }
            _ => None,
        };
        match meaning {
            Some(meaning) => PropertyValue::Decoded(Box::new(meaning), stored),
            None => PropertyValue::Plain(stored),
        }
    }
}
