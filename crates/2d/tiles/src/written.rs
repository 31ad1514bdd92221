//! The serialised form of a tile map. Levels written by hand list rows, and the engine writes
//! run-length encoded chunks.

use std::borrow::Cow;
use std::fmt;

use glam::{IVec2, Vec2, ivec2};
use quadrille_ecs::schema::{Field, Form, HasSchema, Hints, Schema, SchemaFn};
use quadrille_ecs::value::to_value;
use quadrille_ecs::{Error, Map, Result};
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::cells;
use crate::grid::TileLayout;
use crate::kinds::{TileKind, TileSheet, is_default};
use crate::map::{TileMap, TileOrder};
use crate::set::TileSet;
use crate::tile::Tile;

/// Limits the memory that a file can claim: a chunk takes 4 KB however short its text is.
const MAX_CHUNKS: usize = 1 << 18;

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileMap", deny_unknown_fields)]
struct Written<'a> {
    cell: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: TileLayout,
    #[serde(default, skip_serializing_if = "is_default")]
    order: TileOrder,
    #[serde(default, skip_serializing_if = "is_default")]
    solid: bool,
    #[serde(default)]
    sheets: Cow<'a, [TileSheet]>,
    #[serde(default)]
    tiles: Cow<'a, [TileKind]>,
    #[serde(default)]
    bounds: Option<(IVec2, IVec2)>,
    #[serde(default, skip_serializing)]
    origin: IVec2,
    #[serde(default, skip_serializing)]
    rows: Vec<Row>,
    #[serde(default)]
    chunks: Vec<(IVec2, Cow<'a, str>)>,
}

enum Row {
    Symbols(String),
    Tiles(Vec<Option<Tile>>),
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chunks = self.cells.texts().map(|(first, text)| (first, text.into()));
        let written = Written {
            cell: self.grid.cell,
            layout: self.grid.layout,
            order: self.order,
            solid: self.solid,
            sheets: self.tiles.sheets().into(),
            tiles: self.tiles.kinds().into(),
            bounds: self.bounds,
            origin: IVec2::ZERO,
            rows: Vec::new(),
            chunks: chunks.collect(),
        };
        written.serialize(serializer)
    }
}

// Describes `Written`.
impl HasSchema for TileMap {
    fn schema() -> Schema {
        const fn optional(name: &'static str, ty: SchemaFn, doc: &'static str) -> Field {
            Field {
                doc,
                has_default: true,
                ..Field::new(name, ty)
            }
        }
        const FIELDS: &[Field] = &[
            Field {
                doc: "The width and height of a cell.",
                hints: Hints {
                    initial: Some(|| to_value(&Vec2::ONE).ok()),
                    ..Hints::NONE
                },
                ..Field::new("cell", Vec2::schema)
            },
            optional("layout", TileLayout::schema, "How the cells are laid out."),
            optional(
                "order",
                TileOrder::schema,
                "Which of two tiles that overlap is in front.",
            ),
            optional(
                "solid",
                bool::schema,
                "Makes every tile solid that has no shapes.",
            ),
            optional(
                "sheets",
                <[TileSheet]>::schema,
                "The images that are cut into tiles.",
            ),
            optional("tiles", <[TileKind]>::schema, "The tiles that are special."),
            optional("bounds", <Option<(IVec2, IVec2)>>::schema, ""),
            optional(
                "origin",
                IVec2::schema,
                "The first cell of the last of the `rows`.",
            ),
            optional(
                "rows",
                <[Row]>::schema,
                "The cells, written by hand, top row first.",
            ),
            optional(
                "chunks",
                <[(IVec2, String)]>::schema,
                "The cells, as the engine writes them.",
            ),
        ];
        Schema::new(Form::Struct {
            fields: FIELDS,
            main: None,
            has_other_keys: false,
        })
    }
}

impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let map = Written::deserialize(deserializer)?.into_map();
        map.map_err(de::Error::custom)
    }
}

impl Written<'_> {
    fn into_map(self) -> Result<TileMap> {
        if self.chunks.len() > MAX_CHUNKS {
            let cause = format!("the map has more than the limit of {MAX_CHUNKS} chunks");
            return Err(Error::new(cause));
        }
        let tiles = TileSet::new(self.sheets.into_owned(), self.tiles.into_owned())?;
        let map = TileMap::new(self.cell, self.layout, tiles)?;
        let mut map = map.with_order(self.order).with_solid(self.solid);
        map.bounds = self.bounds.map(|(a, b)| (a.min(b), a.max(b)));
        for (first, text) in &self.chunks {
            cells::read(*first, text, |cell, tile| _ = map.set(cell, tile))?;
        }
        let symbols = map.symbols();
        for (row, y) in self.rows.iter().rev().zip(0..) {
            let first = self.origin.wrapping_add(ivec2(0, y));
            match row {
                Row::Symbols(text) => map.write_row(first, text, &symbols)?,
                Row::Tiles(tiles) => {
                    for (&tile, x) in tiles.iter().zip(0..) {
                        map.set(first.wrapping_add(ivec2(x, 0)), tile);
                    }
                }
            }
        }
        Ok(map)
    }
}

impl TileMap {
    pub(crate) fn symbols(&self) -> Map<char, Option<Tile>> {
        let kinds = self.tiles.kinds().iter();
        let given = kinds.filter_map(|kind| Some((kind.symbol?, kind.id.map(Tile::new))));
        let mut symbols = Map::from([('.', None), (' ', None)]);
        symbols.extend(given);
        symbols
    }

    pub(crate) fn write_row(
        &mut self,
        first: IVec2,
        text: &str,
        symbols: &Map<char, Option<Tile>>,
    ) -> Result {
        for (symbol, x) in text.chars().zip(0..) {
            let cell = first.wrapping_add(ivec2(x, 0));
            let tile = symbols.get(&symbol).ok_or_else(|| {
                let symbol = symbol.escape_debug();
                Error::new(format!(
                    "no tile has the symbol `{symbol}` of cell {cell}\n  \
                     help: give one of `tiles` that `symbol`, or write `.` for no tile"
                ))
            })?;
            self.set(cell, *tile);
        }
        Ok(())
    }
}

impl HasSchema for Row {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[String::schema, <[Option<Tile>]>::schema]))
    }
}

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RowVisitor)
    }
}

struct RowVisitor;

impl<'de> Visitor<'de> for RowVisitor {
    type Value = Row;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a row: a string of symbols, or an array of tiles and nulls")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Row, E> {
        Ok(Row::Symbols(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Row, A::Error> {
        let tiles = std::iter::from_fn(|| items.next_element().transpose());
        tiles.collect::<Result<_, _>>().map(Row::Tiles)
    }
}
