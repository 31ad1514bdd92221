//! Keeps a box out of a map's walls: by sliding along them, or by steering clear of their corners.

use glam::{IVec2, Vec2};
use quadrille_math as math;
use quadrille_tiles::{Blocking, TileLayout};

use super::NavMap;
use super::terrain::{NavCell, Terrain};

/// A box is shrunk to this fraction of a cell's width and height, so that it fits any corridor.
const WIDEST_IN_A_RECTANGLE: f32 = 0.875;
const WIDEST_IN_OTHER_CELLS: f32 = 0.375;
/// A box is grown to this fraction of a cell, so that rounding never puts a point on the wrong side
/// of a wall's edge.
const NARROWEST: f32 = 1.0 / 512.0;
/// A move is tested at this many places for each cell that it crosses, up to `MAX_TESTS`.
const TESTS_PER_CELL: f32 = 4.0;
const MAX_TESTS: f32 = 256.0;
/// How far ahead a body looks for a wall, in cells.
const LOOK_AHEAD: f32 = 0.25;
/// How far ahead a detour aims, in cells. With more, friction could hold the body on the wall.
const DETOUR_AHEAD: f32 = 1.0 / 16.0;

impl NavMap {
    /// The nearest move to `by` that takes a box into no wall, or `None` if `by` itself is free. The
    /// box reaches `half` from its middle. It may leave a wall that it is in, and enter the cell of
    /// a `goal` that is only partly blocked. Off the map nothing stops it.
    pub(crate) fn slide(&self, (middle, half): (Vec2, Vec2), by: Vec2, goal: Vec2) -> Option<Vec2> {
        let (terrain, from) = (self.terrain(), self.local(middle)?);
        terrain.get(terrain.coords_at(from))?;
        let (grid, by) = (terrain.grid, self.local_vector(by));
        let widest = match grid.layout() {
            TileLayout::Orthogonal => WIDEST_IN_A_RECTANGLE,
            _ => WIDEST_IN_OTHER_CELLS,
        };
        let size = (2.0 * self.local_vector(half).abs() / grid.cell_size())
            .clamp(Vec2::splat(NARROWEST), Vec2::splat(widest));
        let walls = Walls {
            terrain,
            from,
            half: size * grid.cell_size() / 2.0,
            goal: self.local(goal).map(|goal| terrain.coords_at(goal)),
        };
        if !(by.is_finite() && size.is_finite()) || walls.free_fraction(by) == 1.0 {
            return None;
        }
        let corners = grid.outline(IVec2::ZERO);
        let sides = corners.windows(2).take(corners.len() / 2);
        let slides = sides.map(|side| by.project_onto(side[1] - side[0]));
        let moves = slides.chain([by]).map(|way| way * walls.free_fraction(way));
        let best = moves.max_by(|a, b| a.dot(by).total_cmp(&b.dot(by)))?;
        Some(self.world_vector(best))
    }

    /// Where a body has to head first, if on its way to the middle of the `next` cell it is about
    /// to catch on a wall. That is onto the line from the middle of its own cell.
    pub(crate) fn detour(&self, (middle, half): (Vec2, Vec2), next: Vec2) -> Option<Vec2> {
        let terrain = self.terrain();
        let cell = terrain.grid.cell_at(self.local(middle)?);
        let (start, side) = (
            self.world(terrain.grid.center(cell)),
            self.cell_size().min_element(),
        );
        let forward = (next - start).try_normalize()?;
        let catches = |middle: Vec2| {
            let corners = corners(half).map(|it| middle + it + forward * LOOK_AHEAD * side);
            let points = corners.into_iter().filter_map(|it| self.local(it));
            (points.filter_map(|it| terrain.get(terrain.coords_at(it)))).any(NavCell::is_wall)
        };
        let on_line = start + (middle - start).project_onto_normalized(forward);
        (catches(middle) && !catches(on_line)).then_some(on_line + forward * DETOUR_AHEAD * side)
    }
}

/// Tests one box's moves against the walls, in the map's own space.
struct Walls<'a> {
    terrain: &'a Terrain,
    from: Vec2,
    half: Vec2,
    goal: Option<IVec2>,
}

impl Walls<'_> {
    /// The fraction of a move that the box can make.
    fn free_fraction(&self, by: Vec2) -> f32 {
        let cells = (by / self.terrain.grid.cell_size()).length();
        let tests = math::clamp((cells * TESTS_PER_CELL).ceil(), 1.0, MAX_TESTS);
        let at = |test: u32| self.from + by * (test as f32 / tests);
        let free = (0..tests as u32).take_while(|&test| self.allows(at(test), at(test + 1)));
        free.count() as f32 / tests
    }

    /// Whether the middle may go from one point to another nearby.
    fn allows(&self, from: Vec2, to: Vec2) -> bool {
        let coords = |point| self.terrain.coords_at(point);
        let is_in_wall = |point| self.is_wall(coords(point));
        // Rounding can leave a corner just in a wall, and then a slightly smaller box takes over.
        let inner = self.half - self.terrain.grid.cell_size() * NARROWEST / 4.0;
        let is_free = |(corner, inner): (Vec2, Vec2)| {
            !is_in_wall(to + corner)
                || is_in_wall(from + corner)
                    && (!is_in_wall(to + inner) || is_in_wall(from + inner))
        };
        let (here, there) = (coords(from), coords(to));
        (here == there || !self.is_wall(there) && self.are_joined(here, there))
            && std::iter::zip(corners(self.half), corners(inner)).all(is_free)
    }

    /// Two cells that meet only at a corner are not joined if both beside it are walls.
    fn are_joined(&self, a: IVec2, b: IVec2) -> bool {
        let Terrain { grid, low, .. } = self.terrain;
        let around = |coords: IVec2| {
            grid.neighbors(coords.wrapping_add(*low))
                .map(|it| it.wrapping_sub(*low))
        };
        around(a).any(|next| next == b || !self.is_wall(next) && around(next).any(|it| it == b))
    }

    fn is_wall(&self, coords: IVec2) -> bool {
        self.terrain.get(coords).is_some_and(|cell| {
            cell.blocking == Blocking::Solid || cell.is_wall() && Some(coords) != self.goal
        })
    }
}

fn corners(half: Vec2) -> [Vec2; 4] {
    [half, -half, half.with_x(-half.x), half.with_y(-half.y)]
}
