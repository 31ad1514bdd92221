//! The obstacles and costs of all the layers of a tile map, merged into one dense array.

use glam::{IVec2, Vec2, ivec2};
use quadrille_ecs::{Error, Result};
use quadrille_math as math;
use quadrille_tiles::{Blocking, TileGrid, TileMap};

const MAX_CELLS: u64 = 2048 * 2048;
/// A tile's cost of 1, in the fixed-point units that a cell stores.
pub const DEFAULT_COST: u16 = 16;
/// The length of a cell's shorter side, in the fixed-point units of path lengths.
pub const CELL_LENGTH: f32 = 1024.0;
const FULL_HEIGHT: u8 = 128;

#[derive(Clone, Copy)]
pub struct NavCell {
    pub blocking: Blocking,
    pub cost: u16,
    /// How high its obstacles reach at its left edge, middle and right edge.
    heights: [u8; 3],
}

impl NavCell {
    pub fn is_wall(self) -> bool {
        self.blocking > Blocking::OneWay
    }

    /// How high its obstacles reach above its bottom, in cells. `side` is -1 for the left edge, 0
    /// for the middle or 1 for the right edge.
    pub fn height(self, side: i32) -> f32 {
        f32::from(self.heights[(side + 1) as usize]) / f32::from(FULL_HEIGHT)
    }

    pub fn top(self) -> f32 {
        math::max(math::max(self.height(-1), self.height(0)), self.height(1))
    }
}

/// The merged cells. Their coordinates count from the terrain's own bottom-left corner.
pub struct Terrain {
    pub grid: TileGrid,
    /// The tile map's coordinates of the terrain's cell (0, 0).
    pub low: IVec2,
    pub size: IVec2,
    cells: Vec<NavCell>,
    pub least_cost: u16,
    pub has_obstacles: bool,
}

impl Terrain {
    /// There is at least one layer, and all have the same grid.
    pub fn new(layers: &[&TileMap]) -> Result<Self> {
        let bounds = layers.iter().filter_map(|layer| layer.bounds());
        let bounds = bounds.reduce(|all, own| (all.0.min(own.0), all.1.max(own.1)));
        let (low, high) = bounds.unwrap_or((IVec2::ZERO, IVec2::NEG_ONE));
        let side = |low, high| (i64::from(high) - i64::from(low) + 1) as u64;
        let (width, height) = (side(low.x, high.x), side(low.y, high.y));
        if width.saturating_mul(height) > MAX_CELLS {
            let cause = format!(
                "it spans {width}×{height} cells, and paths are found in at most {MAX_CELLS}\n  \
                 help: split it into maps at different positions"
            );
            return Err(Error::new(cause));
        }
        let unset = NavCell {
            blocking: Blocking::Clear,
            cost: 0,
            heights: [0; 3],
        };
        let mut terrain = Self {
            grid: layers[0].grid(),
            low,
            size: ivec2(width as i32, height as i32),
            cells: vec![unset; (width * height) as usize],
            least_cost: u16::MAX,
            has_obstacles: false,
        };
        layers.iter().for_each(|layer| terrain.add(layer));
        for cell in &mut terrain.cells {
            if cell.cost == 0 {
                cell.cost = DEFAULT_COST;
            }
            terrain.least_cost = terrain.least_cost.min(cell.cost);
            terrain.has_obstacles |= cell.blocking != Blocking::Clear;
        }
        Ok(terrain)
    }

    fn add(&mut self, layer: &TileMap) {
        for (coords, _) in layer.iter() {
            let index = self.index(coords - self.low);
            let (cell, blocking) = (&mut self.cells[index], layer.blocking(coords));
            cell.blocking = cell.blocking.max(blocking);
            // A tile with the default cost is ignored, so that a road over grass is cheap.
            if layer.cost(coords) != 1.0 {
                let cost = (layer.cost(coords) * f32::from(DEFAULT_COST)).round() as u16;
                cell.cost = cell.cost.max(cost).max(1);
            }
            let heights = match blocking {
                Blocking::Clear => continue,
                Blocking::Solid => [FULL_HEIGHT; 3],
                _ => heights(layer, coords),
            };
            cell.heights = [0, 1, 2].map(|side| cell.heights[side].max(heights[side]));
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    #[inline]
    pub fn contains(&self, coords: IVec2) -> bool {
        coords.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    #[inline]
    pub fn index(&self, coords: IVec2) -> usize {
        (coords.y * self.size.x + coords.x) as usize
    }

    #[inline]
    pub fn coords(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    #[inline]
    pub fn get(&self, coords: IVec2) -> Option<NavCell> {
        self.contains(coords)
            .then(|| self.cells[self.index(coords)])
    }

    /// The cell that holds a point of the map's own space. It may be outside the terrain.
    pub fn coords_at(&self, point: Vec2) -> IVec2 {
        self.grid.cell_at(point).saturating_sub(self.low)
    }

    /// The straight distance between the middles of two cells.
    pub fn distance(&self, from: IVec2, to: IVec2) -> f32 {
        // Moves both cells near the origin, where an `f32` is exact enough. The shift is even, so
        // that the same rows stay staggered.
        let middle = |coords: IVec2| self.grid.center(coords - (from & !1) + (self.low & 1));
        let offset = (middle(to) - middle(from)) / self.grid.cell_size().min_element();
        // The cap keeps sums of costs from overflowing when cells are far longer than wide.
        math::min(offset.length() * CELL_LENGTH, 1e7)
    }
}

fn heights(layer: &TileMap, coords: IVec2) -> [u8; 3] {
    let (corner, size) = (layer.grid().corner(coords), layer.grid().cell_size());
    let obstacles = layer.obstacles(coords);
    [1.0 / 256.0, 0.5, 255.0 / 256.0].map(|across| {
        let x = corner.x + across * size.x;
        let edges =
            (obstacles.iter()).flat_map(|points| points.iter().zip(points.iter().cycle().skip(1)));
        let crossings = edges
            .filter(|(from, to)| (from.x <= x) != (to.x <= x))
            .map(|(from, to)| from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
        let share = (crossings.fold(corner.y, math::max) - corner.y) / size.y;
        (math::min(share, 1.0) * f32::from(FULL_HEIGHT)).round() as u8
    })
}
