//! Tiled's custom properties, and its colours.

use quadrille_draw_list::Color;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, Result};
use quadrille_formats::json::JsonKind;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::{DocNode, Scalar};

use super::classes::Classes;
use crate::context::ImportContext;
use crate::entity_desc::{Property, PropertyValue};
use crate::fields::from_json;

/// The properties of a map, a layer or a tileset, over the defaults of its class.
pub fn with_defaults(owner: DocNode, context: &ImportContext) -> Result<Vec<Property>> {
    let mut all = Classes::at(owner, context).defaults(&owner.text("class")?)?;
    all.extend(read(owner, context)?);
    Ok(all)
}

/// The properties that a map, a layer, a tile or an object sets itself.
pub fn read(owner: DocNode, context: &ImportContext) -> Result<Vec<Property>> {
    read_with(owner, context, value)
}

fn read_with(
    owner: DocNode,
    context: &ImportContext,
    value: fn(DocNode, &ImportContext) -> Result<PropertyValue>,
) -> Result<Vec<Property>> {
    let Some(all) = owner.child("properties") else {
        return Ok(Vec::new());
    };
    let property = |node: DocNode, name, value| Property {
        place: node.place(),
        name,
        value,
    };
    // Tiled wrote an object of values before version 1.2.
    if all.json_kind() == Some(JsonKind::Object) {
        let old = |(name, node): (std::borrow::Cow<str>, DocNode)| {
            Ok(property(node, name.into_owned(), from_json(node)?))
        };
        return all.entries().into_iter().map(old).collect();
    }
    let new = |node: DocNode| Ok(property(node, node.need("name")?, value(node, context)?));
    all.items()?.map(new).collect()
}

fn value(node: DocNode, context: &ImportContext) -> Result<PropertyValue> {
    let written = written_value(node, context)?;
    Classes::at(node, context).complete(written, &node.text("propertytype")?)
}

/// A class within a class gets its defaults from the outer one, which may have changed them.
fn member_value(node: DocNode, context: &ImportContext) -> Result<PropertyValue> {
    match node.text("type")? == "class" {
        true => written_value(node, context),
        false => value(node, context),
    }
}

fn written_value(node: DocNode, context: &ImportContext) -> Result<PropertyValue> {
    let text = || match node.get::<String>("value")? {
        // Text of several lines is inside the element.
        None if node.tag().is_some() => Result::<_>::Ok(node.contents().into_owned()),
        text => Ok(text.unwrap_or_default()),
    };
    let nothing = PropertyValue::Plain(Value::Null);
    Ok(match &*node.or("type", "string".to_owned())? {
        "string" => PropertyValue::text(text()?),
        "int" | "float" => PropertyValue::number(node.or("value", 0.0)?),
        "bool" => PropertyValue::Plain(Value::Bool(node.or("value", false)?)),
        "color" => color(node, "value")?.map_or(nothing, color_value),
        "file" => node.path("value")?.map_or(nothing, PropertyValue::File),
        "object" => match node.or("value", 0u32)? {
            0 => nothing,
            id => PropertyValue::Reference(id.to_string()),
        },
        "list" => {
            let items = node.all(&["item"], "value")?.into_iter();
            PropertyValue::List((items.map(|item| value(item, context))).collect::<Result<_>>()?)
        }
        // JSON leaves out the types of a class's members.
        "class" => match node.child("value") {
            Some(members) => Classes::at(node, context)
                .typed_members(from_json(members)?, &node.text("propertytype")?)?,
            None => fields(read_with(node, context, member_value)?),
        },
        other => {
            let what = format!(
                "the property type {}, which is read as text,",
                quoted(other)
            );
            context.warnings.unsupported(node, what);
            PropertyValue::text(text()?)
        }
    })
}

/// A later property replaces an earlier one of the same name.
pub fn fields(properties: Vec<Property>) -> PropertyValue {
    let (mut fields, mut places) = (Vec::new(), Map::new());
    for Property { name, value, .. } in properties {
        let place = *places.entry(name.clone()).or_insert(fields.len());
        match fields.get_mut(place) {
            Some(field) => *field = (name, value),
            None => fields.push((name, value)),
        }
    }
    PropertyValue::Fields(fields)
}

/// A colour as Tiled writes it, if the text is one.
pub fn parse_color_value(text: &str) -> Option<PropertyValue> {
    Argb::of(text)?.0.map(color_value)
}

fn color_value(Color { r, g, b, a }: Color) -> PropertyValue {
    PropertyValue::Color(format!("#{r:02x}{g:02x}{b:02x}{a:02x}"))
}

/// `#rrggbb` or `#aarrggbb`, with or without the `#`.
pub fn color(node: DocNode, key: &str) -> Result<Option<Color>> {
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
