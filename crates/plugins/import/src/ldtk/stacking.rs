//! Splits a layer's tiles across several tile maps, so that they overlap as they do in LDtk.
//!
//! LDtk draws tiles in the order of its file. A map holds one tile in a cell, and is drawn row by
//! row from the top left. So a tile goes in the lowest map in which its cell is free and it is drawn
//! after each earlier tile that it overlaps. Shifted tiles, and large ones, overlap their neighbours.

use glam::{IVec2, Vec2};
use quadrille_ecs::Map;

/// How many of the latest tiles in each neighbouring square a tile is compared with.
const MAX_COMPARED: usize = 256;

struct Placed {
    corner: Vec2,
    cell: IVec2,
    depth: usize,
}

/// A spatial hash of the tiles placed so far, by bottom-left corner, in squares of a tile's size.
pub struct Overlaps {
    side: f32,
    squares: Map<[i32; 2], Vec<Placed>>,
}

impl Overlaps {
    /// For tiles with this side.
    pub fn new(side: f32) -> Self {
        let squares = Map::new();
        Self { side, squares }
    }

    /// The lowest map in which a tile would cover all the earlier ones that it overlaps.
    pub fn lowest_depth(&self, corner: Vec2, cell: IVec2) -> usize {
        let home = self.square(corner);
        let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
        let near = around.filter_map(|step| self.squares.get(&home.wrapping_add(step).to_array()));
        let near = near.flat_map(|tiles| tiles.iter().rev().take(MAX_COMPARED));
        let under = near.filter(|it| (it.corner - corner).abs().max_element() < self.side);
        let is_drawn_first = |other: IVec2| (cell.y, other.x) < (other.y, cell.x);
        let depths = under.map(|it| it.depth + usize::from(!is_drawn_first(it.cell)));
        depths.max().unwrap_or(0)
    }

    pub fn add(&mut self, corner: Vec2, cell: IVec2, depth: usize) {
        let tiles = self.squares.entry(self.square(corner).to_array());
        tiles.or_default().push(Placed {
            corner,
            cell,
            depth,
        });
    }

    fn square(&self, corner: Vec2) -> IVec2 {
        (corner / self.side).floor().as_ivec2()
    }
}
