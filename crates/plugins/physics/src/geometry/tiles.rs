//! Finds the tiles of a map that lie at some place, and outlines a large map one region at a time.
//!
//! Points here are in the space of the map's collider: relative to its entity, and scaled.

use glam::{IVec2, Vec2};
use quadrille_ecs::{Result, Set};
use quadrille_tiles::{Blocking, Tile, TileLayout, TileMap};
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use serde::{Deserialize, Serialize};

use super::BuiltShape;
use super::outline::ColliderOutline;
use crate::limits::{OFFSET_RANGE, check_range_xy};

/// The width and height of a region, in cells.
const REGION_CELLS: f32 = 32.0;
/// More than snapping and rounding can move a point of an outline.
const SLACK: f32 = 1.0 / 16.0;

/// The column and row of a region.
pub type RegionCoords = [i32; 2];

/// Divides a map into equal rectangles, each with its own part of the outline.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Regions {
    size: Vec2,
}

impl Regions {
    fn at(&self, point: Vec2) -> RegionCoords {
        (point / self.size).floor().as_ivec2().to_array()
    }

    /// The first and the last region whose share of the outline may reach into `bounds`.
    pub fn around(&self, bounds: Aabb) -> (RegionCoords, RegionCoords) {
        let margin = self.size / 4.0;
        (self.at(bounds.mins - margin), self.at(bounds.maxs + margin))
    }
}

/// A tile map, as it was when its collider was made.
#[derive(Clone)]
pub struct TileGeometry {
    map: TileMap,
    scale: Vec2,
    /// What any tile's shapes can cover, from the corner of its cell, before the scale.
    extent: Aabb,
}

impl TileGeometry {
    pub fn new(map: &TileMap, scale: Vec2) -> Result<Self> {
        let (grid, cell) = (map.grid(), IVec2::ZERO);
        let mut sample = TileMap::new(grid.cell_size(), grid.layout(), map.tile_set().clone())?;
        let mut points = grid.outline(cell);
        let mut flips = vec![Tile::new(0), "0t".parse()?];
        for flip in [
            Tile::flip_horizontal,
            Tile::flip_vertical,
            Tile::flip_diagonal,
        ] {
            flips.extend(flips.clone().into_iter().map(flip));
        }
        let kinds = map.tile_set().kinds().iter();
        for id in kinds
            .filter(|it| !it.shapes.is_empty())
            .filter_map(|it| it.id)
        {
            for flip in &flips {
                sample.set(cell, flip.with_id(id));
                points.extend(sample.obstacles(cell).into_iter().flatten());
            }
        }
        Ok(Self {
            map: map.clone(),
            scale,
            extent: Aabb::from_points(points).translated(-grid.corner(cell)),
        })
    }

    /// These tiles after an edit, and the cells that it changed. `None` if more than cells differ.
    pub fn edited(&self, map: &TileMap, scale: Vec2) -> Option<(Self, Vec<IVec2>)> {
        let cells = Vec::from_iter(self.map.differences(map));
        let mut redone = self.map.clone();
        let corners = map.bounds().into_iter().flat_map(|(low, high)| [low, high]);
        for cell in cells.iter().copied().chain(corners) {
            redone.set(cell, map.get(cell));
        }
        let (map, extent) = (map.clone(), self.extent);
        (redone == map && scale == self.scale).then_some((Self { map, scale, extent }, cells))
    }

    /// A quick test, which is `false` only if no blocking tile covers the point.
    pub fn may_cover(&self, point: Vec2) -> bool {
        let (low, high) = self.cells_around(Aabb::new(point, point));
        self.map.within(low, high).any(|(cell, _)| {
            self.bounds_of(cell).contains_local_point(point)
                && self.map.blocking(cell) != Blocking::Clear
        })
    }

    pub fn regions(&self) -> Regions {
        let size = self.map.grid().cell_size() * self.scale.abs() * REGION_CELLS;
        Regions {
            size: size.max(4.0 * self.longest_edge()),
        }
    }

    /// The regions whose outlines depend on these cells, or with `None` on any that blocks.
    pub fn regions_of(&self, cells: Option<&[IVec2]>) -> Result<Set<RegionCoords>> {
        let (regions, margin) = (self.regions(), self.longest_edge());
        let (mut found, mut last) = (Set::new(), None);
        let blocks = |cell: &IVec2| self.map.blocking(*cell) != Blocking::Clear;
        let mut add = |cell: IVec2| {
            let bounds = self.bounds_of(cell);
            let range = [bounds.mins - margin, bounds.maxs + margin].map(|it| regions.at(it));
            if last.replace(range) != Some(range) {
                let corner = self.map.grid().corner(cell) * self.scale;
                match check_range_xy("a point of its tiles", corner, OFFSET_RANGE) {
                    Err(error) if blocks(&cell) => return Err(error),
                    Err(_) => last = None,
                    Ok(()) => {
                        let [[left, low], [right, high]] = range;
                        found
                            .extend((left..=right).flat_map(|x| (low..=high).map(move |y| [x, y])));
                    }
                }
            }
            Ok(())
        };
        match cells {
            Some(cells) => cells.iter().copied().try_for_each(&mut add)?,
            None => (self.map.iter().map(|it| it.0).filter(blocks)).try_for_each(&mut add)?,
        }
        Ok(found)
    }

    /// One region's part of the outline: the corners in it, and the edges up to halfway to the next
    /// corner or tile outside it. So parts meet only in straight lines, where nothing can catch.
    pub fn outline(&self, region: RegionCoords, all_one_way: bool) -> Result<Option<BuiltShape>> {
        let (regions, margin) = (self.regions(), self.longest_edge());
        let low = IVec2::from(region).as_vec2() * regions.size;
        let high = low + regions.size;
        let cells = self.cells_around(Aabb::new(low - margin, high + margin));
        // Near a border each tile keeps its own edges, so that both regions halve the same ones.
        let is_far_from_borders = |cell| {
            let bounds = self.bounds_of(cell);
            bounds.mins.x > low.x && bounds.maxs.x < high.x
        };
        let outline = ColliderOutline::of_cells(&self.map, cells, self.scale, is_far_from_borders)?;
        Ok((outline.one_way_if(all_one_way)).finish_part(|point| regions.at(point) == region))
    }

    /// No edge of one tile is wider or higher than this.
    fn longest_edge(&self) -> Vec2 {
        self.extent.extents() * self.scale.abs() + 2.0 * SLACK
    }

    /// A rectangle that holds whatever tile is in a cell.
    fn bounds_of(&self, cell: IVec2) -> Aabb {
        let bounds = self.extent.translated(self.map.grid().corner(cell));
        Aabb::from_points([bounds.mins * self.scale, bounds.maxs * self.scale]).loosened(SLACK)
    }

    /// The lowest and the highest cell whose tiles may reach into `bounds`.
    fn cells_around(&self, bounds: Aabb) -> (IVec2, IVec2) {
        let (grid, bounds) = (self.map.grid(), bounds.loosened(SLACK));
        let unscaled = Aabb::from_points([bounds.mins / self.scale, bounds.maxs / self.scale]);
        let to_middle = grid.center(IVec2::ZERO) - grid.corner(IVec2::ZERO);
        let low = unscaled.mins - self.extent.maxs + to_middle;
        let high = unscaled.maxs - self.extent.mins + to_middle;
        let [a, b, c, d] =
            [low, high, low.with_x(high.x), low.with_y(high.y)].map(|it| grid.cell_at(it));
        let zigzag = IVec2::splat(i32::from(grid.layout() != TileLayout::Orthogonal));
        (
            a.min(b).min(c).min(d).saturating_sub(zigzag),
            a.max(b).max(c).max(d).saturating_add(zigzag),
        )
    }
}
