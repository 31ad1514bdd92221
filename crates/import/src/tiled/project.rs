//! The classes and enums of a `.tiled-project`.
//!
//! A map holds only the members that differ from their class's defaults, an enum may be a number,
//! and in JSON a member has no type. The project has the rest.

use quadrille_app::AssetPath;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, Result};

use crate::document::{Node, Place};
use crate::fields::plain;
use crate::reading::Reading;
use crate::thing::Datum;

/// Empty for a map that has no project.
#[derive(Default)]
pub struct Project {
    pub file: AssetPath,
    /// The members of each class, by name.
    pub classes: Map<String, Map<String, Member>>,
    pub enums: Map<String, Enum>,
}

pub struct Member {
    pub place: Place,
    /// `int`, `color`, `class` and so on.
    pub kind: String,
    /// The class or the enum that it is of, if any.
    pub custom: String,
    /// As the JSON has it.
    pub default: Datum,
}

pub struct Enum {
    values: Vec<String>,
    is_flags: bool,
}

impl Project {
    /// Reads the project that is nearest above a map.
    pub fn of_map(map: Node, reading: &Reading) -> Result<Self> {
        match reading.files.find_above(map.file(), "tiled-project") {
            Some(file) => reading.open(file, Some(map), Self::read),
            None => Ok(Self::default()),
        }
    }

    fn read(root: Node) -> Result<Self> {
        let mut project = Self {
            file: root.file(),
            ..Self::default()
        };
        for node in root.list("propertyTypes")? {
            let name: String = node.need("name")?;
            // The first version with enums had no classes, and wrote no `type`.
            if node.text("type")? == "class" {
                let members = node.list("members")?.into_iter().map(Member::read);
                (project.classes).insert(name, members.collect::<Result<_>>()?);
            } else {
                let values = node.list("values")?.into_iter().map(Node::value);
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

impl Member {
    fn read(node: Node) -> Result<(String, Self)> {
        let member = Self {
            place: node.place(),
            kind: node.or("type", "string".to_owned())?,
            custom: node.or("propertyType", node.text("propertytype")?)?,
            default: (node.child("value")).map_or(Ok(Datum::Plain(Value::Null)), plain)?,
        };
        Ok((node.need("name")?, member))
    }
}

impl Enum {
    /// The name of a stored value, or a list of names for flags. A number with no name stays a number.
    pub fn decode(&self, stored: Value) -> Datum {
        let name = |index: usize| self.values.get(index).map(Datum::text);
        let meaning = match (&stored, self.is_flags) {
            (&Value::Unsigned(index), false) => usize::try_from(index).ok().and_then(name),
            (&Value::Unsigned(bits), true) => {
                let set = (0..u128::BITS as usize).filter(|bit| bits >> bit & 1 == 1);
                set.map(name).collect::<Option<_>>().map(Datum::List)
            }
            (Value::String(names), true) => {
                let names = names.split(',').filter(|name| !name.is_empty());
                Some(Datum::List(names.map(Datum::text).collect()))
            }
            _ => None,
        };
        match meaning {
            Some(meaning) => Datum::Decoded(Box::new(meaning), stored),
            None => Datum::Plain(stored),
        }
    }
}
