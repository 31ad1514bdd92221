//! Property handling that Tiled and LDtk share: untyped JSON values, and the properties of tiles.

use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_formats::json::JsonKind;
use quadrille_sheets::document::DocNode;
use quadrille_tiles::{Properties, TileKind};

use crate::entity_desc::{Property, PropertyValue};

/// Converts any JSON value to a property value.
pub fn from_json(node: DocNode) -> Result<PropertyValue> {
    Ok(match node.json_kind() {
        None | Some(JsonKind::Null) => PropertyValue::Plain(Value::Null),
        Some(JsonKind::Bool(flag)) => PropertyValue::Plain(Value::Bool(flag)),
        Some(JsonKind::Number) => PropertyValue::number(node.value()?),
        Some(JsonKind::String) => PropertyValue::text(node.contents()),
        Some(JsonKind::Array) => {
            PropertyValue::List(node.items()?.map(from_json).collect::<Result<_>>()?)
        }
        Some(JsonKind::Object) => {
            let entries = node.entries().into_iter();
            let fields = entries.map(|(key, value)| Ok((key.into_owned(), from_json(value)?)));
            PropertyValue::Fields(fields.collect::<Result<_>>()?)
        }
    })
}

/// Stores a tile's properties, and applies `solid`, `one_way` and `cost`.
pub fn apply_tile_properties(kind: &mut TileKind, properties: &[Property]) -> Result {
    let mut kept = Properties::default();
    for Property { place, name, value } in properties {
        let value = value.to_value_with(|file| file.to_string(), &|id| {
            Value::String(id.to_owned().into())
        });
        kept.set(name, &value).map_err(|cause| place.error(cause))?;
    }
    // Another engine's map may mean something else by these names, and must still load.
    let flag = |name| kept.get(name).ok().flatten().unwrap_or(false);
    kind.solid |= flag("solid");
    kind.one_way |= flag("one_way");
    let cost = kept.get::<f32>("cost").ok().flatten();
    kind.cost = cost.filter(|cost| *cost > 0.0 && cost.is_finite());
    kind.properties = kept;
    Ok(())
}
