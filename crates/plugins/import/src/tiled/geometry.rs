//! Converts from Tiled's coordinates, where y points down from the top left, to a map entity's,
//! where y points up from the bottom-left corner of all the cells.

use glam::{Affine2, IVec2, Mat2, Vec2, ivec2, vec2};
use quadrille_ecs::Result;
use quadrille_sheets::document::DocNode;
use quadrille_tiles::{Stagger, TileLayout, TileMap, TileSet};

use super::cells::TileBlocks;

/// Tiled keeps an infinite map in chunks of this many cells a side, whatever size its file has.
const CHUNK: i32 = 16;
const FLIP: Vec2 = vec2(1.0, -1.0);

pub struct Geometry {
    cell: Vec2,
    layout: TileLayout,
    /// The column and row that become cell (0, 0).
    first: IVec2,
    /// The number of columns and rows.
    count: IVec2,
    /// The position of a tile layer with no offset.
    pub grid_position: Vec2,
    pub size: Vec2,
    /// Where the origin of Tiled's picture is.
    origin: Vec2,
    /// From the coordinates of objects to those of Tiled's picture.
    projection: Affine2,
}

#[derive(Clone, Copy, PartialEq)]
enum MapOrientation {
    Orthogonal,
    Isometric,
    Oblique,
    Staggered,
    Hexagonal,
}

const ORIENTATIONS: &[(&str, MapOrientation)] = &[
    ("orthogonal", MapOrientation::Orthogonal),
    ("isometric", MapOrientation::Isometric),
    ("oblique", MapOrientation::Oblique),
    ("staggered", MapOrientation::Staggered),
    ("hexagonal", MapOrientation::Hexagonal),
];

impl Geometry {
    pub fn new(map: DocNode, blocks: &TileBlocks) -> Result<Self> {
        let declared = ivec2(map.need("width")?, map.need("height")?);
        if declared.min_element() < 0 {
            return Err(map.error("a map's width and height cannot be negative"));
        }
        let (low, count) = match map.or("infinite", false)? {
            true => chunk_bounds(blocks),
            false => (IVec2::ZERO, declared),
        };
        let first = ivec2(low.x, low.y + count.y - 1);
        let pixels: [u16; 2] = [map.need("tilewidth")?, map.need("tileheight")?];
        let mut cell = Vec2::from(pixels.map(f32::from));
        let below = (first + IVec2::Y).as_vec2();

        // Each gives the bottom-left corner of the first cell's tile, in Tiled's picture.
        let mut projection = Affine2::IDENTITY;
        let (layout, corner) = match map.choice("orientation", ORIENTATIONS)? {
            MapOrientation::Orthogonal => (TileLayout::Orthogonal, below * cell),
            MapOrientation::Oblique => {
                let skew = vec2(map.or("skewx", 0.0)?, map.or("skewy", 0.0)?);
                let axes = [1.0, skew.y / cell.x, skew.x / cell.y, 1.0];
                projection.matrix2 = Mat2::from_cols_array(&axes);
                let corner = below * cell + vec2(below.y, below.x) * skew;
                (TileLayout::Oblique(-skew), corner)
            }
            MapOrientation::Isometric => {
                let top = vec2((declared.y as f32 * cell.x / 2.0).floor(), 0.0);
                let axes = Mat2::from_cols(cell / 2.0, cell / 2.0 * -FLIP);
                projection = Affine2::from_mat2_translation(axes * (1.0 / cell.y), top);
                let corner = top + axes * below + vec2(0.0, cell.y / 2.0);
                (TileLayout::Isometric, corner)
            }
            orientation => staggered_layout(map, orientation, &mut cell, first)?,
        };

        let blank = TileMap::new(cell, layout, TileSet::default());
        let grid = blank.map_err(|cause| map.error(cause))?.grid();
        let ends =
            |count: i32| [0, 1, count - 2, count - 1].map(|n| n.clamp(0, (count - 1).max(0)));
        let cells = ends(count.x).map(|x| ends(count.y).map(|y| ivec2(x, y)));
        let points = cells.as_flattened().iter().flat_map(|&at| grid.outline(at));
        let (least, most) = points.fold((Vec2::MAX, Vec2::MIN), |(least, most), point| {
            (least.min(point), most.max(point))
        });
        Ok(Self {
            cell,
            layout,
            first,
            count,
            grid_position: Vec2::ZERO - least,
            size: most - least,
            origin: -least - corner * FLIP,
            projection,
        })
    }

    pub fn cell_size(&self) -> Vec2 {
        self.cell
    }

    pub fn is_isometric(&self) -> bool {
        self.layout == TileLayout::Isometric
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.layout, TileLayout::Hexagonal { .. })
    }

    /// A layer with no tiles, whose bounds are the map's.
    pub fn blank(&self, tiles: TileSet) -> Result<TileMap> {
        let mut map = TileMap::new(self.cell, self.layout, tiles)?;
        if self.count.min_element() > 0 {
            map.set(IVec2::ZERO, None);
            map.set(self.count - 1, None);
        }
        Ok(map)
    }

    /// The cell in a column and a row.
    pub fn cell(&self, at: IVec2) -> IVec2 {
        ivec2(at.x - self.first.x, self.first.y - at.y)
    }

    /// Converts a point from Tiled's rendered picture to the map entity's coordinates.
    pub fn place(&self, point: Vec2) -> Vec2 {
        self.origin + point * FLIP
    }

    /// Where an object with these coordinates is.
    pub fn place_object(&self, point: Vec2) -> Vec2 {
        self.place(self.projection.transform_point2(point))
    }

    /// How far down Tiled's picture an object is, in a unit that keeps equal heights equal.
    pub fn screen_y(&self, point: Vec2) -> f64 {
        let (x, y) = (f64::from(point.x), f64::from(point.y));
        let Mat2 { x_axis, y_axis } = self.projection.matrix2;
        x * f64::from(x_axis.y / y_axis.y) + y + 0.0
    }

    /// Whether a shape on the ground looks like another shape, as a square does in an isometric map.
    pub fn is_projected(&self) -> bool {
        self.projection.matrix2 != Mat2::IDENTITY
    }

    /// Converts a vector from object coordinates to the map entity's.
    pub fn step(&self, step: Vec2) -> Vec2 {
        self.projection.transform_vector2(step) * FLIP + Vec2::ZERO
    }
}

/// The layout of a staggered or hexagonal map, and the corner of its first cell. Also rounds the
/// cell's size as Tiled does.
fn staggered_layout(
    map: DocNode,
    orientation: MapOrientation,
    cell: &mut Vec2,
    first: IVec2,
) -> Result<(TileLayout, Vec2)> {
    let columns = map.choice("staggeraxis", &[("y", false), ("x", true)])?;
    let shifted = map.choice("staggerindex", &[("odd", 1), ("even", 0)])?;
    let side = match orientation {
        MapOrientation::Hexagonal => f32::from(map.or("hexsidelength", 0u16)?),
        _ => 0.0,
    };
    // Sizes are rounded down to even ones, unless an odd side leaves whole pixels at both of its ends.
    let (axis, exact) = (usize::from(!columns), *cell);
    *cell = (exact / 2.0).floor() * 2.0;
    if side % 2.0 == 1.0 {
        cell[axis] = exact[axis];
    }
    let (cell, length) = (*cell, cell[axis]);
    // Tiled rounds the distance between rows down to a whole pixel.
    let pitch = ((length - side) / 2.0).floor() + side;
    let half = |index: i32| if index & 1 == shifted { 0.5 } else { 0.0 };
    let at = first.as_vec2();
    // Rows are numbered from the other end, and Tiled's other columns are the higher ones.
    let (stagger, top_left) = match columns {
        false => (
            [Stagger::EvenRows, Stagger::OddRows][((first.y + shifted) & 1) as usize],
            vec2((at.x + half(first.y)) * cell.x, at.y * pitch),
        ),
        true => (
            [Stagger::OddColumns, Stagger::EvenColumns][((first.x + shifted) & 1) as usize],
            vec2(at.x * pitch, (at.y + half(first.x)) * cell.y),
        ),
    };
    let side = (2.0 * pitch - length).max(0.0);
    let layout = match orientation {
        MapOrientation::Hexagonal => TileLayout::Hexagonal { stagger, side },
        _ => TileLayout::Staggered(stagger),
    };
    // The first cell may itself be a shifted one, and is then not at the origin of its grid.
    let shift = match stagger {
        Stagger::EvenRows => vec2(cell.x / 2.0, 0.0),
        Stagger::EvenColumns => vec2(0.0, -cell.y / 2.0),
        Stagger::OddRows | Stagger::OddColumns => Vec2::ZERO,
    };
    Ok((layout, top_left + vec2(0.0, cell.y) - shift))
}

/// The first column and row, and the number of each, of the chunks that have a tile.
fn chunk_bounds(blocks: &TileBlocks) -> (IVec2, IVec2) {
    let tiles = blocks.iter().flatten().flat_map(|block| block.tiles());
    let chunks = tiles.map(|(at, _)| at & !(CHUNK - 1));
    let bounds = (chunks.map(|at| (at, at))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    bounds.map_or((IVec2::ZERO, IVec2::ONE), |(low, high)| {
        (low, high - low + CHUNK)
    })
}
