//! Tiled's custom properties, and its colours.

use quadrille_app::Color;
use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_files::json::Kind;
use quadrille_files::spelling::quoted;

use crate::document::{Node, Scalar};
use crate::fields::plain;
use crate::reading::Reading;
use crate::thing::{Datum, Property};

/// The properties of a map, a layer, a tile or an object.
pub fn read(owner: Node, reading: &Reading) -> Result<Vec<Property>> {
    let Some(all) = owner.child("properties") else {
        return Ok(Vec::new());
    };
    let property = |node: Node, name, value| Property {
        place: node.place(),
        name,
        value,
    };
    // Tiled wrote an object of values before version 1.2.
    if all.json_kind() == Some(Kind::Object) {
        let old = |(name, node): (std::borrow::Cow<str>, Node)| {
            Ok(property(node, name.into_owned(), plain(node)?))
        };
        return all.entries().into_iter().map(old).collect();
    }
    let new = |node: Node| Ok(property(node, node.need("name")?, value(node, reading)?));
    all.items()?.map(new).collect()
}

fn value(node: Node, reading: &Reading) -> Result<Datum> {
    let text = || match node.get::<String>("value")? {
        // Text of several lines is inside the element.
        None if node.tag().is_some() => Result::<_>::Ok(node.contents().into_owned()),
        text => Ok(text.unwrap_or_default()),
    };
    let nothing = Datum::Plain(Value::Null);
    Ok(match &*node.or("type", "string".to_owned())? {
        "string" => Datum::text(text()?),
        "int" | "float" => Datum::number(node.or("value", 0.0)?),
        "bool" => Datum::Plain(Value::Bool(node.or("value", false)?)),
        "color" => color(node, "value")?.map_or(nothing, |Color { r, g, b, a }| {
            Datum::text(format!("#{r:02x}{g:02x}{b:02x}{a:02x}"))
        }),
        "file" => node.path("value")?.map_or(nothing, Datum::File),
        "object" => match node.or("value", 0u32)? {
            0 => nothing,
            id => Datum::Reference(id.to_string()),
        },
        "list" => {
            let items = node.all(&["item"], "value")?.into_iter();
            Datum::List((items.map(|item| value(item, reading))).collect::<Result<_>>()?)
        }
        // JSON leaves out the types of a class's members.
        "class" => match node.child("value") {
            Some(members) => plain(members)?,
            None => fields(read(node, reading)?),
        },
        other => {
            let what = format!(
                "the property type {}, which is read as text,",
                quoted(other)
            );
            reading.warnings.unsupported(node, what);
            Datum::text(text()?)
        }
    })
}

pub fn fields(properties: Vec<Property>) -> Datum {
    Datum::Fields((properties.into_iter().map(|it| (it.name, it.value))).collect())
}

/// `#rrggbb` or `#aarrggbb`, with or without the `#`.
pub fn color(node: Node, key: &str) -> Result<Option<Color>> {
    Ok(node.get::<Argb>(key)?.and_then(|color| color.0))
}

struct Argb(Option<Color>);

impl Scalar for Argb {
    const WHAT: &str = "a colour: `#rrggbb` or `#aarrggbb`";

    fn of(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#');
        if digits.is_empty() {
            return Some(Self(None));
        }
        let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            6 => Some(Self(Some(Color::rgb(r, g, b)))),
            8 => Some(Self(Some(Color::rgba(r, g, b, a)))),
            _ => None,
        }
    }
}
