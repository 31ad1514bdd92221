//! Values of properties that are the same in every editor.

use quadrille_app::{Properties, TileKind};
use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_files::json::Kind;

use crate::document::Node;
use crate::thing::{Datum, Property};

/// Any JSON value.
pub fn plain(node: Node) -> Result<Datum> {
    Ok(match node.json_kind() {
        None | Some(Kind::Null) => Datum::Plain(Value::Null),
        Some(Kind::Bool(flag)) => Datum::Plain(Value::Bool(flag)),
        Some(Kind::Number) => Datum::number(node.value()?),
        Some(Kind::String) => Datum::text(node.contents()),
        Some(Kind::Array) => Datum::List(node.items()?.map(plain).collect::<Result<_>>()?),
        Some(Kind::Object) => {
            let entries = node.entries().into_iter();
            let fields = entries.map(|(key, value)| Ok((key.into_owned(), plain(value)?)));
            Datum::Fields(fields.collect::<Result<_>>()?)
        }
    })
}

/// Keeps a tile's properties, and heeds `solid`, `one_way` and `cost`.
pub fn describe(kind: &mut TileKind, properties: &[Property]) -> Result {
    let mut kept = Properties::default();
    for Property { place, name, value } in properties {
        let value = value.spelt(|file| file.to_string(), &|id| {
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
