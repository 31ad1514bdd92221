//! Where the cells of a map lie, in the space of the map's entity.

use glam::{IVec2, Mat2, Vec2, ivec2, vec2};
use quadrille_ecs::data;

/// How a map's cells are laid out. In each, a cell's x counts to the right and its y upwards.
#[data]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum TileLayout {
    /// Rectangles in rows and columns.
    #[default]
    Orthogonal,
    /// Parallelograms. Each row starts `x` further right than the one below it, and each column `y`
    /// higher than the one to its left.
    Oblique(Vec2),
    /// Diamonds, with x running down to the right and y up to the right.
    Isometric,
    /// Diamonds in zigzag rows or columns.
    Staggered(Stagger),
    /// Hexagons in zigzag rows or columns.
    Hexagonal {
        /// Which rows or columns are shifted.
        stagger: Stagger,
        /// The length of the two sides that are upright, or with shifted columns level.
        side: f32,
    },
}

/// Which rows lie half a cell to the right, or which columns half a cell higher.
#[data]
#[derive(Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Stagger {
    /// The cells whose y is odd.
    OddRows,
    /// The cells whose y is even.
    EvenRows,
    /// The cells whose x is odd.
    OddColumns,
    /// The cells whose x is even.
    EvenColumns,
}

/// The size and layout of a map's cells. Points are relative to the map's entity, so take them
/// through `Pose::to_local` and `to_world`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileGrid {
    pub(crate) cell: Vec2,
    pub(crate) layout: TileLayout,
}

/// A staggered or hexagonal grid, with x and y swapped if need be so that rows are what is shifted.
struct StaggeredGrid {
    swapped: bool,
    shifted: i32,
    cell: Vec2,
    side: f32,
}

impl StaggeredGrid {
    fn swap<T: Into<[E; 2]> + From<[E; 2]>, E>(&self, pair: T) -> T {
        let [x, y] = pair.into();
        T::from(if self.swapped { [y, x] } else { [x, y] })
    }

    fn shift(&self, row: i32) -> f32 {
        if row & 1 == self.shifted { 0.5 } else { 0.0 }
    }

    fn pitch(&self) -> f32 {
        (self.cell.y + self.side) / 2.0
    }

    fn corner(&self, cell: IVec2) -> Vec2 {
        let IVec2 { x, y } = self.swap(cell);
        let along = (x as f32 + self.shift(y)) * self.cell.x;
        self.swap(vec2(along, y as f32 * self.pitch()))
    }

    fn cell_at(&self, point: Vec2) -> IVec2 {
        let point = self.swap(point);
        let across = |row| point.x / self.cell.x - self.shift(row);
        let mut row = (point.y / self.pitch()).floor() as i32;
        // A row's bottom edge is a zigzag, and the notches in it belong to the row below.
        let from_middle = (across(row) - across(row).floor() - 0.5).abs();
        if point.y - row as f32 * self.pitch() < from_middle * (self.cell.y - self.side) {
            row = row.saturating_sub(1);
        }
        self.swap(ivec2(across(row).floor() as i32, row))
    }
}

impl TileGrid {
    /// The width and height of a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.cell
    }

    /// How the cells are laid out.
    pub fn layout(&self) -> TileLayout {
        self.layout
    }

    /// Where the bottom-left corner of a tile in this cell goes.
    #[inline]
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        match self.staggered() {
            Some(staggered) => staggered.corner(cell),
            None => self.axes() * cell.as_vec2(),
        }
    }

    /// The middle of a cell.
    pub fn center(&self, cell: IVec2) -> Vec2 {
        match self.layout {
            TileLayout::Oblique(skew) => self.corner(cell) + (self.cell + skew) / 2.0,
            _ => self.corner(cell) + self.cell / 2.0,
        }
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let cell = match (self.staggered(), self.layout) {
            (Some(staggered), _) => return staggered.cell_at(point),
            (_, TileLayout::Orthogonal) => point / self.cell,
            (_, TileLayout::Isometric) => {
                self.axes().inverse() * (point - vec2(0.0, self.cell.y / 2.0))
            }
            _ => self.axes().inverse() * point,
        };
        cell.floor().as_ivec2()
    }

    /// The corners of a cell, counter-clockwise.
    pub fn outline(&self, cell: IVec2) -> Vec<Vec2> {
        let mut points = match self.staggered() {
            Some(staggered) => {
                let (Vec2 { x, y }, high) = (staggered.cell, staggered.pitch());
                let (middle, low) = (x / 2.0, y - high);
                let points = [
                    (middle, 0.0),
                    (x, low),
                    (x, high),
                    (middle, y),
                    (0.0, high),
                    (0.0, low),
                ];
                let mut points = Vec::from(points.map(|point| staggered.swap(Vec2::from(point))));
                points.dedup();
                if staggered.swapped {
                    points.reverse();
                }
                points
            }
            None => {
                let Mat2 { x_axis, y_axis } = self.axes();
                let first = match self.layout {
                    TileLayout::Isometric => vec2(0.0, self.cell.y / 2.0),
                    _ => Vec2::ZERO,
                };
                let points = [Vec2::ZERO, x_axis, x_axis + y_axis, y_axis];
                Vec::from(points.map(|point| first + point))
            }
        };
        let corner = self.corner(cell);
        points.iter_mut().for_each(|point| *point += corner);
        points
    }

    /// The cells that share an edge with this one, in a fixed order: six hexagons, or else four.
    pub fn neighbors(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let mut steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0), (0, 0)].map(IVec2::from);
        let mut wanted = 0..4;
        if let Some(staggered) = self.staggered() {
            let right = i32::from(staggered.swap(cell).y & 1 == staggered.shifted);
            let slanted = [(right, 1), (right - 1, 1), (right, -1), (right - 1, -1)];
            steps[2..].copy_from_slice(&slanted.map(IVec2::from));
            steps = steps.map(|step| staggered.swap(step));
            wanted = if staggered.side > 0.0 { 0..6 } else { 2..6 };
        }
        wanted.map(move |index| cell.wrapping_add(steps[index]))
    }

    pub(crate) fn is_hexagonal(&self) -> bool {
        matches!(self.layout, TileLayout::Hexagonal { .. })
    }

    /// An error message if the grid is invalid.
    pub(crate) fn fault(&self) -> Option<String> {
        let cell = self.cell;
        if !(cell.is_finite() && cell.min_element() > 0.0) {
            return Some(format!("a cell's size must be above zero, not {cell}"));
        }
        match (self.staggered(), self.layout) {
            (Some(StaggeredGrid { side, cell, .. }), _) if !(0.0..=cell.y).contains(&side) => Some(
                format!("a hexagon's side must be from 0 to {}, not {side}", cell.y),
            ),
            (_, TileLayout::Oblique(skew))
                if !(skew.is_finite() && self.axes().determinant() > 0.0) =>
            {
                Some(format!("a skew of {skew} leaves a cell of {cell} no area"))
            }
            _ => None,
        }
    }

    /// The steps to the next cell in x and in y, where those are the same everywhere.
    #[inline]
    fn axes(&self) -> Mat2 {
        let Vec2 { x, y } = self.cell;
        match self.layout {
            TileLayout::Oblique(skew) => Mat2::from_cols(vec2(x, skew.y), vec2(skew.x, y)),
            TileLayout::Isometric => Mat2::from_cols(vec2(x, -y), vec2(x, y)) * 0.5,
            _ => Mat2::from_diagonal(self.cell),
        }
    }

    #[inline]
    fn staggered(&self) -> Option<StaggeredGrid> {
        let (stagger, side) = match self.layout {
            TileLayout::Staggered(stagger) => (stagger, 0.0),
            TileLayout::Hexagonal { stagger, side } => (stagger, side),
            _ => return None,
        };
        let mut staggered = StaggeredGrid {
            swapped: matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns),
            shifted: i32::from(matches!(stagger, Stagger::OddRows | Stagger::OddColumns)),
            cell: self.cell,
            side,
        };
        staggered.cell = staggered.swap(self.cell);
        Some(staggered)
    }
}
