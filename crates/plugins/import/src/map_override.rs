//! `MapOverride`: what a level changes in one thing of a map that it imports.

use glam::IVec2;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, data};
use quadrille_tiles::Tile;
use serde::{Deserialize, Deserializer};

/// A change to one layer or object of an imported map, or a thing that is added to it.
#[data]
#[derive(Default, PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MapOverride {
    /// Its path below the entity that imports, by the map's own names. `#0` is the first unnamed child.
    pub path: String,
    /// The map's id for it, by which it is found if its path has changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// Whether it is added, and not a part of the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub new: bool,
    /// The prefab of one that is added.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is: Option<String>,
    /// Whether it is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: bool,
    /// Another name for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The path of another parent in the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<String>,
    /// Components, which apply as an entity's do over its prefab's. Paths of files start at the map, and a
    /// reference to a thing in the map is `./` and its `path`.
    #[serde(
        default,
        skip_serializing_if = "is_default",
        deserialize_with = "plain_values"
    )]
    pub set: Map<String, Value>,
    /// Runs of a tile layer's cells: x, y, how many to the right, and their tile. A later run wins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cells: Vec<(i32, i32, u16, Option<Tile>)>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Makes `2.0` the same as `2`, since only the component's type knows which is meant.
fn plain_values<'de, D: Deserializer<'de>>(from: D) -> Result<Map<String, Value>, D::Error> {
    fn make_plain(value: &mut Value) {
        match value {
            Value::Float(number)
                if number.fract() == 0.0 && (1.0..1e15).contains(&number.abs())
                    || number.to_bits() == 0 =>
            {
                let whole = *number as i128;
                *value = u128::try_from(whole).map_or(Value::Negative(whole), Value::Unsigned);
            }
            Value::Some(inner) => make_plain(inner),
            Value::Seq(items) => items.iter_mut().for_each(make_plain),
            Value::Map(entries) => entries.iter_mut().for_each(|it| make_plain(&mut it.1)),
            _ => {}
        }
    }
    let mut values = Map::deserialize(from)?;
    values.values_mut().for_each(make_plain);
    Ok(values)
}

impl MapOverride {
    /// Adds cells, and drops the earlier runs that those cover.
    pub fn paint(&mut self, cells: &[(IVec2, Option<Tile>)]) {
        let mut cells = cells.to_vec();
        cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
        let is_painted = |x: i32, y| {
            cells
                .binary_search_by_key(&(y, x), |it| (it.0.y, it.0.x))
                .is_ok()
        };
        (self.cells).retain(|&(x, y, count, _)| {
            !(0..count).all(|step| is_painted(x.wrapping_add(step.into()), y))
        });
        for (cell, tile) in cells {
            match self.cells.last_mut() {
                Some((x, y, count, last))
                    if *count < u16::MAX
                        && (x.wrapping_add((*count).into()), *y, *last)
                            == (cell.x, cell.y, tile) =>
                {
                    *count += 1;
                }
                _ => self.cells.push((cell.x, cell.y, 1, tile)),
            }
        }
    }
}

/// What a map says of one of its things.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub id: Option<String>,
    pub prefab: Option<String>,
}

/// The things of an import, before any overrides.
#[derive(Clone, Debug, Default)]
pub(crate) struct MapSources {
    pub by_path: Map<String, Source>,
    /// The paths by the name of the map and the id, which is unique only there.
    pub by_id: Map<(String, String), String>,
}

impl MapSources {
    /// The path that an override's thing has in the map as it is now. `None` if its id has gone.
    pub fn path_of<'a>(&'a self, change: &'a MapOverride) -> Option<&'a str> {
        let Some(id) = &change.id else {
            return Some(&change.path);
        };
        let map = change.path.split('/').next().unwrap_or_default();
        self.by_id
            .get(&(map.to_owned(), id.clone()))
            .map(String::as_str)
    }
}

/// A path's parent, which is empty for a map, and its last step.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub(crate) fn join(parent: &str, step: &str) -> String {
    match parent {
        "" => step.to_owned(),
        _ => format!("{parent}/{step}"),
    }
}
