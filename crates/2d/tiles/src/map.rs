//! The `TileMap` component.

use std::fmt;

use glam::{IVec2, Vec2};
use quadrille_ecs::{Error, Result, component, data};

use crate::cells::Cells;
use crate::grid::{TileGrid, TileLayout};
use crate::kinds::TileKind;
use crate::set::TileSet;
use crate::tile::Tile;

/// One layer of tiles, with cell (0, 0) at the entity's position. It has no edge: any cell can be set.
///
/// A clone shares all of its memory, and an edit copies one chunk of 32×32 cells.
#[component(name = "quadrille:tile_map", storage = packed, manual_serde)]
#[derive(Clone)]
pub struct TileMap {
    pub(crate) grid: TileGrid,
    pub(crate) tiles: TileSet,
    pub(crate) order: TileOrder,
    pub(crate) solid: bool,
    pub(crate) bounds: Option<(IVec2, IVec2)>,
    pub(crate) cells: Cells,
}

/// The order in which the tiles of an orthogonal or oblique map are drawn: along each row, then
/// row by row. It shows where they overlap. Other layouts are drawn from the back to the front.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum TileOrder {
    /// From the top left.
    #[default]
    RightDown,
    /// From the bottom left.
    RightUp,
    /// From the top right.
    LeftDown,
    /// From the bottom right.
    LeftUp,
}

/// How much of a cell is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Blocking {
    /// None of it.
    Clear,
    /// It stops only what comes down on it.
    OneWay,
    /// A part of it, such as a slope.
    Partial,
    /// All of it.
    Solid,
}

impl TileMap {
    /// An empty map with cells of this width and height.
    ///
    /// # Errors
    ///
    /// If the cells would have no area.
    pub fn new(cell: Vec2, layout: TileLayout, tiles: TileSet) -> Result<Self> {
        let grid = TileGrid { cell, layout };
        if let Some(fault) = grid.fault() {
            return Err(Error::new(fault));
        }
        Ok(Self {
            grid,
            tiles,
            order: TileOrder::default(),
            solid: false,
            bounds: None,
            cells: Cells::default(),
        })
    }

    /// Fills cells from rows of [symbols](TileKind::symbol), the top row first and the last at y = 0.
    /// `.` and a space are no tile, unless they are symbols.
    ///
    /// # Errors
    ///
    /// For any other character.
    pub fn with_rows(mut self, rows: &[impl AsRef<str>]) -> Result<Self> {
        let symbols = self.symbols();
        for (row, y) in rows.iter().rev().zip(0..) {
            self.write_row(IVec2::new(0, y), row.as_ref(), &symbols)?;
        }
        Ok(self)
    }

    /// Sets the order of drawing.
    #[must_use]
    pub fn with_order(self, order: TileOrder) -> Self {
        Self { order, ..self }
    }

    /// Makes every tile solid that has no shapes of its own.
    #[must_use]
    pub fn with_solid(self, solid: bool) -> Self {
        Self { solid, ..self }
    }

    /// Gives the same cells other sheets and kinds.
    #[must_use]
    pub fn with_tile_set(self, tiles: TileSet) -> Self {
        Self { tiles, ..self }
    }

    /// Gives it the cells and the [`bounds`](Self::bounds) of another map, in constant time.
    #[must_use]
    pub fn with_cells_of(self, other: &Self) -> Self {
        let (cells, bounds) = (other.cells.clone(), other.bounds);
        Self {
            cells,
            bounds,
            ..self
        }
    }

    /// Where the cells lie.
    pub fn grid(&self) -> TileGrid {
        self.grid
    }

    /// What the tiles' ids mean.
    pub fn tile_set(&self) -> &TileSet {
        &self.tiles
    }

    /// The lowest and the highest cell of the rectangle that holds every cell that was ever set,
    /// to a tile or to none.
    pub fn bounds(&self) -> Option<(IVec2, IVec2)> {
        self.bounds
    }

    /// The tile in a cell.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        self.cells.get(cell)
    }

    /// Puts a tile or `None` in a cell, and returns what was there.
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Option<Tile>>) -> Option<Tile> {
        let (low, high) = self.bounds.unwrap_or((cell, cell));
        self.bounds = Some((low.min(cell), high.max(cell)));
        self.cells.set(cell, tile.into())
    }

    /// Every tile with its cell, row by row from the bottom left.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.within(IVec2::MIN, IVec2::MAX)
    }

    /// As [`iter`](Self::iter), for the cells from `low` to `high` inclusive. The rest cost nothing.
    pub fn within(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = (IVec2, Tile)> {
        self.cells.within(low, high)
    }

    /// What is special about the tile in a cell.
    pub fn kind(&self, cell: IVec2) -> Option<&TileKind> {
        self.tiles.kind(self.get(cell)?)
    }

    /// How much of a cell is in the way.
    pub fn blocking(&self, cell: IVec2) -> Blocking {
        let Some(tile) = self.get(cell) else {
            return Blocking::Clear;
        };
        match self.tiles.kind(tile) {
            Some(kind) if kind.one_way => Blocking::OneWay,
            Some(kind) if !kind.shapes.is_empty() => Blocking::Partial,
            kind if self.solid || kind.is_some_and(|kind| kind.solid) => Blocking::Solid,
            _ => Blocking::Clear,
        }
    }

    /// The polygons that are in the way in a cell, flipped with its tile, counter-clockwise and
    /// relative to the map's entity. They may be concave.
    pub fn obstacles(&self, cell: IVec2) -> Vec<Vec<Vec2>> {
        let shapes = self.kind(cell).map_or(&[][..], |kind| &kind.shapes);
        match (self.get(cell), self.blocking(cell)) {
            (None, _) | (_, Blocking::Clear) => Vec::new(),
            _ if shapes.is_empty() => vec![self.grid.outline(cell)],
            (Some(tile), _) => {
                let look = self.tiles.look(tile, self.grid.cell);
                let flips = tile.flips(look.size, self.grid.is_hexagonal());
                let corner = self.grid.corner(cell) + look.offset;
                let place = |shape: &Vec<Vec2>| {
                    let flipped = shape.iter().map(|&point| flips.transform_point2(point));
                    let mut points = counter_clockwise(flipped.collect());
                    points.iter_mut().for_each(|point| *point += corner);
                    points
                };
                shapes.iter().map(place).collect()
            }
        }
    }

    /// How hard a cell is to cross, if nothing blocks it: 1, unless its tile says otherwise.
    pub fn cost(&self, cell: IVec2) -> f32 {
        self.kind(cell).and_then(|kind| kind.cost).unwrap_or(1.0)
    }

    /// How many chunks of cells it stores.
    pub fn chunk_count(&self) -> usize {
        self.cells.chunk_count()
    }

    /// A hash of all that is in the map, in constant time. It is the same for equal maps on any
    /// machine, so it tells whether something worked out from a map still holds, even after a load.
    pub fn fingerprint(&self) -> u64 {
        let (cell, layout) = (self.grid.cell, self.grid.layout);
        let (tiles, cells) = (self.tiles.hash(), self.cells.hash);
        let parts = (
            cell,
            layout,
            self.order,
            self.solid,
            self.bounds,
            tiles,
            cells,
        );
        quadrille_ecs::value::checksum(&parts).unwrap_or_default()
    }

    /// The cells in which another map has another tile. Chunks that the two share are skipped, so
    /// this is quick for an earlier clone of the same map.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> + 'a {
        self.cells.differences(&other.cells)
    }
}

fn counter_clockwise(mut points: Vec<Vec2>) -> Vec<Vec2> {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    if edges.map(|(from, to)| from.perp_dot(*to)).sum::<f32>() < 0.0 {
        points.reverse();
    }
    points
}

/// Compares hashes of the two maps, in constant time.
impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cells({:016x})", self.hash)
    }
}
