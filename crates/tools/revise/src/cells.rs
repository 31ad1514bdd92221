//! Writes a tile map in the form that its level has it: rows stay rows, and only those that changed are
//! written anew.

use std::collections::HashMap;

use glam::{IVec2, ivec2};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_formats::json::{JsonKind, JsonLayout, JsonNode, JsonTree, json_string, reindent};
use quadrille_level::StoredType;
use quadrille_level::syntax::MAX_DEPTH;
use quadrille_tiles::{Tile, TileMap};

use crate::patch::Patcher;
use crate::wrap::wrapped;

/// Rows grow by at most this many cells and their own number again. Tiles further out go in `chunks`.
const MOST_NEW_CELLS: i64 = 1 << 16;

pub fn tile_map_type() -> StoredType {
    StoredType::Component(ComponentType::of::<TileMap>())
}

/// The text for a map's new value, given its own text and its old value if it has those. `None` if no
/// text of this kind `fits`.
pub fn tile_map_text(
    patcher: &Patcher,
    own: Option<&str>,
    [old, new]: [Option<&Value>; 2],
    fits: &impl Fn(&String) -> bool,
) -> Option<String> {
    let (map, bounds) = (from_value::<TileMap>(new?).ok()?, new?.field("bounds")?);
    let keeps_cells = old.is_some_and(|old| {
        ["chunks", "bounds"]
            .iter()
            .all(|key| old.field(key) == new.and_then(|it| it.field(key)))
    });
    let [old, new] = [old, new].map(settings_of);
    let own = own.unwrap_or("{\n}");
    let is_changed = |(key, value): &&(Value, Value)| {
        key.as_str()
            .is_some_and(|key| old.field(key) != Some(value))
    };
    let Value::Map(fields) = &new else {
        return None;
    };
    let patched = patcher
        .patched(own, "", &old, &new)
        .ok()
        .filter(|_| own.contains('"'));
    // A list of tiles may be written in another order, or with its ids left out.
    let replaced = || {
        let mut object = JsonLayout::of(own, "");
        for (key, value) in fields.iter().filter(is_changed) {
            set_entry(
                &mut object,
                key.as_str()?,
                &wrapped(&patcher.to_text(value).ok()?, ""),
            );
        }
        Some(object.text())
    };
    patched
        .into_iter()
        .chain(std::iter::once_with(replaced).flatten())
        .find_map(|text| {
            if keeps_cells && fits(&text) {
                return Some(text);
            }
            let mut object = with_cells(&text, &map)?;
            Some(object.text()).filter(fits).or_else(|| {
                set_entry(&mut object, "bounds", &patcher.to_text(bounds).ok()?);
                Some(object.text()).filter(fits)
            })
        })
}

/// All of a map's value but its cells and its empty lists.
fn settings_of(map: Option<&Value>) -> Value {
    let Some(Value::Map(fields)) = map else {
        return Value::Map(Vec::new());
    };
    let is_setting = |(key, value): &&(Value, Value)| {
        !matches!(key.as_str(), Some("chunks" | "bounds")) && *value != Value::Seq(Vec::new())
    };
    Value::Map(fields.iter().filter(is_setting).cloned().collect())
}

/// `text` is unindented. A new entry goes before the cells, or else last.
fn set_entry(object: &mut JsonLayout, key: &str, text: &str) {
    match object.position(|it| it == key) {
        Some(place) => {
            object.entries[place].value = reindent(text, "", &object.entries[place].indent)
        }
        None => {
            let place = object.position(|it| it == "rows" && key != "chunks");
            object.insert(place.unwrap_or(object.entries.len()), Some(key), text);
        }
    }
}

/// The list under a key, unindented, or a new one.
fn list_of(object: &JsonLayout, key: &str) -> JsonLayout {
    let entry = object
        .position(|it| it == key)
        .map(|place| &object.entries[place]);
    let text = entry
        .filter(|it| it.value.starts_with('['))
        .map(|it| reindent(&it.value, &it.indent, ""));
    let mut list = JsonLayout::of(text.as_deref().unwrap_or("[]"), "");
    list.make_multiline();
    list
}

fn point_of(node: JsonNode) -> Option<IVec2> {
    let numbers = match node.kind() {
        JsonKind::Object => vec![node.get("x")?, node.get("y")?],
        _ => node.items().collect(),
    };
    let number = |place: usize| numbers.get(place)?.raw().parse::<f64>().ok();
    Some(ivec2(number(0)? as i32, number(1)? as i32))
}

fn with_cells(text: &str, map: &TileMap) -> Option<JsonLayout> {
    let (tree, mut object) = (
        JsonTree::parse(String::new(), text.into(), MAX_DEPTH).ok()?,
        JsonLayout::of(text, ""),
    );
    let written = Vec::from_iter(
        tree.root()
            .get("rows")
            .into_iter()
            .flat_map(JsonNode::items),
    );
    let origin = tree
        .root()
        .get("origin")
        .and_then(point_of)
        .unwrap_or_default();
    let has_chunks = tree.root().get("chunks").is_some();
    let width = written.iter().map(|&row| length_of(row)).max().unwrap_or(0);
    let old = (!written.is_empty()).then(|| {
        (
            origin,
            origin + ivec2(width as i32, written.len() as i32) - 1,
        )
    });

    let length = |low: i32, high: i32| i64::from(high) - i64::from(low) + 1;
    let area =
        |(low, high): (IVec2, IVec2)| length(low.x, high.x).saturating_mul(length(low.y, high.y));
    let tiles = map.iter().map(|(cell, _)| (cell, cell));
    let grown = old
        .into_iter()
        .chain(tiles)
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let grown =
        grown.filter(|&it| !has_chunks && area(it) <= 2 * old.map_or(0, area) + MOST_NEW_CELLS);
    let (mut rest, mut list) = (map.clone(), list_of(&object, "rows"));
    if let Some((low, high)) = grown.or(old) {
        let writer = RowWriter::new(map, &written);
        // The old rows are numbered from this one down.
        let top = old.map_or(low.y - 1, |it| it.1.y);
        for (place, y) in (low.y..=high.y).rev().enumerate() {
            let old_row = usize::try_from(top - y)
                .ok()
                .and_then(|it| written.get(it).copied());
            let shift = old_row.map_or(0, |_| (origin.x - low.x) as usize);
            let mut row = Vec::from_iter((low.x..=high.x).map(|x| map.get(ivec2(x, y))));
            let end = row
                .iter()
                .rposition(Option::is_some)
                .map_or(0, |last| last + 1);
            row.truncate(old_row.map_or(row.len(), |it| end.max(shift + length_of(it))));
            match old_row {
                Some(old) if shift == 0 && writer.says(old, &row) => {}
                Some(old) => list.entries[place].value = writer.text(&row, Some((old, shift))),
                None => list.insert(place, None, &writer.text(&row, None)),
            }
        }
        set_entry(&mut object, "rows", &list.text());
        if low != origin {
            set_entry(&mut object, "origin", &low.to_string());
        }
        if grown.is_some() {
            return Some(object);
        }
        map.within(low, high)
            .for_each(|(cell, _)| _ = rest.set(cell, None));
    }
    if has_chunks || rest.chunk_count() > 0 {
        let list = chunks_of(&rest, list_of(&object, "chunks"), tree.root().get("chunks"))?;
        set_entry(&mut object, "chunks", &list);
    }
    Some(object)
}

fn chunks_of(map: &TileMap, mut list: JsonLayout, written: Option<JsonNode>) -> Option<String> {
    let mut wanted: Vec<(IVec2, String)> = from_value(to_value(map).ok()?.field("chunks")?).ok()?;
    let mut places = HashMap::<IVec2, usize>::from_iter(wanted.iter().map(|it| it.0).zip(0..));
    let written = Vec::from_iter(written.into_iter().flat_map(JsonNode::items));
    let line = |(first, runs): &(IVec2, String)| format!("[{first}, {}]", json_string(runs));
    list.retain(|place, entry| {
        let pair = written[place].pair().ok();
        let Some(((_, runs), place)) =
            pair.and_then(|it| Some((it, places.remove(&point_of(it.0)?)?)))
        else {
            return false;
        };
        if runs.text() != wanted[place].1 {
            entry.value = line(&wanted[place]);
        }
        true
    });
    wanted.retain(|it| places.contains_key(&it.0));
    list.make_multiline();
    wanted
        .iter()
        .for_each(|it| list.insert(list.entries.len(), None, &line(it)));
    Some(list.text())
}

fn length_of(row: JsonNode) -> usize {
    match row.kind() {
        JsonKind::String => row.text().chars().count(),
        _ => row.items().count(),
    }
}

struct RowWriter {
    tiles: HashMap<char, Option<Tile>>,
    symbols: HashMap<Option<Tile>, char>,
    prefers_symbols: bool,
}

impl RowWriter {
    fn new(map: &TileMap, rows: &[JsonNode]) -> Self {
        let kinds = map.tile_set().kinds().iter();
        let given =
            Vec::from_iter(kinds.filter_map(|kind| Some((kind.symbol?, kind.id.map(Tile::new)))));
        let tiles = HashMap::from_iter([('.', None), (' ', None)].into_iter().chain(given.clone()));
        let texts = || rows.iter().filter(|row| row.kind() == JsonKind::String);
        let uses = |blank: char| texts().any(|row| row.text().contains(blank));
        let blanks = if uses(' ') && !uses('.') {
            ['.', ' ']
        } else {
            [' ', '.']
        };
        let blanks = blanks
            .into_iter()
            .filter(|it| tiles[it].is_none())
            .map(|it| (None, it));
        RowWriter {
            symbols: HashMap::from_iter(blanks.chain(given.iter().map(|it| (it.1, it.0)))),
            prefers_symbols: texts().next().is_some() || rows.is_empty() && !given.is_empty(),
            tiles,
        }
    }

    /// The tiles of a written row. `None` stands for one that cannot be read.
    fn read(&self, row: JsonNode) -> Vec<Option<Option<Tile>>> {
        let tile = |item: JsonNode| match item.kind() {
            JsonKind::Null => Some(None),
            _ => item.raw().trim_matches('"').parse().ok().map(Some),
        };
        match row.kind() {
            JsonKind::String => row
                .text()
                .chars()
                .map(|it| self.tiles.get(&it).copied())
                .collect(),
            _ => row.items().map(tile).collect(),
        }
    }

    fn says(&self, written: JsonNode, row: &[Option<Tile>]) -> bool {
        self.read(written)
            .into_iter()
            .eq(row.iter().copied().map(Some))
    }

    /// `old` is the row as it was written, and how many cells have been added before it.
    fn text(&self, row: &[Option<Tile>], old: Option<(JsonNode, usize)>) -> String {
        let (before, shift) = old.map_or((Vec::new(), 0), |(old, shift)| (self.read(old), shift));
        let kept = |x: usize| {
            x.checked_sub(shift)
                .filter(|&it| before.get(it) == Some(&Some(row[x])))
        };
        let list = old.filter(|it| it.0.kind() == JsonKind::Array);
        if list.is_none() && self.prefers_symbols {
            let letters = old.map_or(Vec::new(), |it| it.0.text().chars().collect());
            let symbol = |x| {
                kept(x)
                    .map(|it| letters[it])
                    .or(self.symbols.get(&row[x]).copied())
            };
            if let Some(text) = (0..row.len()).map(symbol).collect::<Option<String>>() {
                return json_string(&text);
            }
        }
        let mut list = JsonLayout::of(list.map_or("[]", |it| it.0.source()), "");
        let is_new = list.entries.is_empty();
        for (x, tile) in row.iter().enumerate() {
            let text = match tile {
                None => "null".to_owned(),
                Some(tile) if *tile == Tile::new(tile.id()) => tile.to_string(),
                Some(tile) => format!("\"{tile}\""),
            };
            match x {
                _ if is_new || x < shift || x >= list.entries.len() => list.insert(x, None, &text),
                _ if kept(x).is_none() => list.entries[x].value = text,
                _ => {}
            }
        }
        list.text()
    }
}
