//! What the layers of a tile map put in the way, merged into one dense array.

use glam::{IVec2, Vec2, ivec2};
use quadrille_app::{Blocking, TileGrid, TileMap};
use quadrille_ecs::{Error, Result};

const MOST_CELLS: u64 = 2048 * 2048;
/// A tile's cost of 1.
pub const PLAIN_COST: u16 = 16;
/// The length of a cell's shorter side.
pub const SIDE: f32 = 1024.0;
const FULL_HEIGHT: u8 = 128;

#[derive(Clone, Copy)]
pub struct Cell {
    pub blocking: Blocking,
    pub cost: u16,
    /// How high its obstacles reach at its left edge, middle and right edge.
    heights: [u8; 3],
}

impl Cell {
    pub fn is_wall(self) -> bool {
        self.blocking > Blocking::OneWay
    }

    /// In cells, from its bottom. `side` is -1 for the left edge, 0 for the middle or 1.
    pub fn height(self, side: i32) -> f32 {
        f32::from(self.heights[(side + 1) as usize]) / f32::from(FULL_HEIGHT)
    }

    pub fn top(self) -> f32 {
        self.height(-1).max(self.height(0)).max(self.height(1))
    }
}

/// Its cells count from its own bottom-left corner.
pub struct Terrain {
    pub grid: TileGrid,
    /// The map's name for cell (0, 0).
    pub low: IVec2,
    pub size: IVec2,
    cells: Vec<Cell>,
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
        if width.saturating_mul(height) > MOST_CELLS {
            let cause = format!(
                "it spans {width}×{height} cells, and paths are found in at most {MOST_CELLS}\n  \
                 help: split it into maps at different positions"
            );
            return Err(Error::new(cause));
        }
        let unset = Cell {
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
                cell.cost = PLAIN_COST;
            }
            terrain.least_cost = terrain.least_cost.min(cell.cost);
            terrain.has_obstacles |= cell.blocking != Blocking::Clear;
        }
        Ok(terrain)
    }

    fn add(&mut self, layer: &TileMap) {
        for (place, _) in layer.iter() {
            let index = self.index(place - self.low);
            let (cell, blocking) = (&mut self.cells[index], layer.blocking(place));
            cell.blocking = cell.blocking.max(blocking);
            // A plain tile has no say, so that a road over grass is cheap.
            if layer.cost(place) != 1.0 {
                let cost = (layer.cost(place) * f32::from(PLAIN_COST)).round() as u16;
                cell.cost = cell.cost.max(cost).max(1);
            }
            let heights = match blocking {
                Blocking::Clear => continue,
                Blocking::Solid => [FULL_HEIGHT; 3],
                _ => heights(layer, place),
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
    pub fn contains(&self, place: IVec2) -> bool {
        place.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    #[inline]
    pub fn index(&self, place: IVec2) -> usize {
        (place.y * self.size.x + place.x) as usize
    }

    #[inline]
    pub fn place(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    #[inline]
    pub fn get(&self, place: IVec2) -> Option<Cell> {
        self.contains(place).then(|| self.cells[self.index(place)])
    }

    /// The cell that holds a point of the map's own space. It may be outside the terrain.
    pub fn place_at(&self, point: Vec2) -> IVec2 {
        self.grid.cell_at(point).saturating_sub(self.low)
    }

    /// The straight distance between the middles of two cells.
    pub fn span(&self, from: IVec2, to: IVec2) -> f32 {
        // Near the origin, where an `f32` is exact enough, but with the same rows staggered.
        let middle = |place: IVec2| self.grid.center(place - (from & !1) + (self.low & 1));
        let offset = (middle(to) - middle(from)) / self.grid.cell_size().min_element();
        // No cell is so much longer than wide that a sum of costs could overflow.
        (offset.length() * SIDE).min(1e7)
    }
}

fn heights(layer: &TileMap, place: IVec2) -> [u8; 3] {
    let (corner, size) = (layer.grid().corner(place), layer.grid().cell_size());
    let obstacles = layer.obstacles(place);
    [1.0 / 256.0, 0.5, 255.0 / 256.0].map(|across| {
        let x = corner.x + across * size.x;
        let edges =
            (obstacles.iter()).flat_map(|points| points.iter().zip(points.iter().cycle().skip(1)));
        let crossings = edges
            .filter(|(from, to)| (from.x <= x) != (to.x <= x))
            .map(|(from, to)| from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
        let share = (crossings.fold(corner.y, f32::max) - corner.y) / size.y;
        (share.min(1.0) * f32::from(FULL_HEIGHT)).round() as u8
    })
}
