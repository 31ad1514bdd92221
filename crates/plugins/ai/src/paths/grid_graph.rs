//! The navigation graph for movement without gravity: to any neighbouring cell that is not a wall.

use glam::{IVec2, ivec2};
use quadrille_tiles::{Blocking, TileLayout};

use super::terrain::Terrain;

/// A node is a cell's index.
pub struct GridGraph {
    /// The steps with their lengths, by whether the cell's x and y are odd.
    steps: [Vec<(IVec2, u64)>; 4],
    /// Whether a step in both axes passes the corners of two other cells.
    has_corners: bool,
}

impl GridGraph {
    pub fn new(terrain: &Terrain) -> Self {
        let has_corners = matches!(
            terrain.grid.layout(),
            TileLayout::Orthogonal | TileLayout::Oblique(_) | TileLayout::Isometric
        );
        let diagonals = [(1, 1), (-1, 1), (1, -1), (-1, -1)].map(IVec2::from);
        let steps = [0, 1, 2, 3].map(|parity| {
            let coords = ivec2(parity & 1, parity >> 1);
            let named = coords + (terrain.low & 1);
            let sides = terrain.grid.neighbors(named).map(|next| next - named);
            let steps = sides.chain(diagonals.into_iter().filter(|_| has_corners));
            let length = |step| (terrain.distance(coords, coords + step).ceil() as u64).max(1);
            Vec::from_iter(steps.map(|step| (step, length(step))))
        });
        Self { steps, has_corners }
    }

    /// Visits the moves from a node, or if `backward` those to it, with their costs. A wall can be
    /// left, and entered only if it is the goal.
    #[inline]
    pub fn moves(
        &self,
        terrain: &Terrain,
        (node, goal): (usize, usize),
        backward: bool,
        mut visit: impl FnMut(usize, u64),
    ) {
        let here = terrain.coords(node);
        let is_wall = |coords| terrain.get(coords).is_none_or(|cell| cell.is_wall());
        for &(step, length) in &self.steps[((here.x & 1) | (here.y & 1) << 1) as usize] {
            let there = here + step;
            let (from, to) = if backward {
                (there, here)
            } else {
                (here, there)
            };
            let Some(entered) = terrain.get(to).filter(|_| terrain.contains(from)) else {
                continue;
            };
            let is_shut = entered.is_wall() && terrain.index(to) != goal
                || entered.blocking == Blocking::OneWay && to.y < from.y;
            let cuts_corner = (self.has_corners && step.x != 0 && step.y != 0)
                && (is_wall(here.with_x(there.x)) || is_wall(here.with_y(there.y)));
            if !is_shut && !cuts_corner {
                visit(terrain.index(there), length * u64::from(entered.cost));
            }
        }
    }
}
