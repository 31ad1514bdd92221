//! Stamps, and the cells that each tool covers.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::{IVec2, ivec2};
use quadrille_ecs::{Error, Result};
use quadrille_tiles::{Tile, TileMap};

/// The most cells that one stroke of a tool may cover.
const MOST_CELLS: usize = 1 << 22;

/// A rectangle of tiles to paint with.
#[derive(Clone)]
pub struct TileStamp {
    pub size: IVec2,
    /// Row by row from the bottom left.
    tiles: Vec<Option<Tile>>,
}

impl TileStamp {
    pub fn of(size: IVec2, tile_at: impl FnMut(IVec2) -> Option<Tile>) -> Self {
        Self {
            size,
            tiles: cells_between(IVec2::ZERO, size - 1).map(tile_at).collect(),
        }
    }

    /// The tile at an offset from its bottom left. It repeats without end.
    pub fn at(&self, offset: IVec2) -> Option<Tile> {
        let IVec2 { x, y } = offset.rem_euclid(self.size);
        self.tiles[(y * self.size.x + x) as usize]
    }

    /// Any one of its tiles, the same for the same cell and seed.
    pub fn any(&self, cell: IVec2, seed: u64) -> Option<Tile> {
        let start = BuildHasherDefault::<DefaultHasher>::new().hash_one((cell, seed)) as usize
            % self.tiles.len();
        self.tiles[start..]
            .iter()
            .chain(&self.tiles)
            .find_map(|it| *it)
    }

    /// The ids of its tiles as they are read, from the top left, each once.
    pub fn ids(&self) -> Vec<u32> {
        let (rows, mut seen) = (
            self.tiles.chunks(self.size.x as usize).rev(),
            HashSet::new(),
        );
        rows.flatten()
            .flatten()
            .map(|it| it.id())
            .filter(|&it| seen.insert(it))
            .collect()
    }

    pub fn mirrored(&self) -> Self {
        Self::of(self.size, |at| {
            self.at(ivec2(-1 - at.x, at.y)).map(Tile::flip_horizontal)
        })
    }

    pub fn upside_down(&self) -> Self {
        Self::of(self.size, |at| {
            self.at(ivec2(at.x, -1 - at.y)).map(Tile::flip_vertical)
        })
    }

    /// A quarter turn clockwise.
    pub fn turned(&self) -> Self {
        Self::of(ivec2(self.size.y, self.size.x), |at| {
            self.at(ivec2(-1 - at.y, at.x)).map(Tile::turned)
        })
    }
}

/// The cells of the rectangle with these corners, row by row from the bottom left.
pub fn cells_between(a: IVec2, b: IVec2) -> impl Iterator<Item = IVec2> {
    let (low, high) = (a.min(b), a.max(b));
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec2(x, y)))
}

/// The cells of a line, from end to end.
pub fn cells_along(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let way = to.as_dvec2() - from.as_dvec2();
    let steps = way.abs().max_element();
    (0..=steps as u64).map(move |step| {
        (from.as_dvec2() + way * step as f64 / steps.max(1.0))
            .round()
            .as_ivec2()
    })
}

/// The cells, unless there are too many.
pub fn limited(cells: impl Iterator<Item = IVec2>) -> Result<Vec<IVec2>> {
    let cells = Vec::from_iter(cells.take(MOST_CELLS + 1));
    (cells.len() <= MOST_CELLS)
        .then_some(cells)
        .ok_or_else(|| Error::new(format!("a stroke can cover at most {MOST_CELLS} cells")))
}

/// The cells that touch `start` and are like it: of its terrain, or else with its tile. They stay in the
/// map's bounds, or if `start` is outside those, in the rectangle `visible`.
pub fn flood(map: &TileMap, start: IVec2, visible: (IVec2, IVec2)) -> impl Iterator<Item = IVec2> {
    let holds =
        |(low, high): (IVec2, IVec2), cell: IVec2| cell.cmpge(low).all() && cell.cmple(high).all();
    let room = map
        .bounds()
        .filter(|&it| holds(it, start))
        .unwrap_or(visible);
    let (terrain, id) = (map.terrain(start), map.get(start).map(Tile::id));
    let is_alike = move |cell| {
        terrain.map_or_else(
            || map.get(cell).map(Tile::id) == id,
            |it| map.terrain(cell) == Some(it),
        )
    };
    // A bit for each cell, in blocks of 8×8.
    let (mut seen, mut waiting) = (HashMap::<IVec2, u64>::new(), vec![start]);
    let mut is_new = move |cell: IVec2| {
        let (block, bit) = (
            seen.entry(cell >> 3).or_default(),
            1 << ((cell.y & 7) * 8 + (cell.x & 7)),
        );
        std::mem::replace(block, *block | bit) & bit == 0
    };
    is_new(start);
    std::iter::from_fn(move || {
        let cell = waiting.pop()?;
        waiting.extend(
            map.grid()
                .neighbors(cell)
                .filter(|&it| holds(room, it) && is_new(it) && is_alike(it)),
        );
        Some(cell)
    })
}
