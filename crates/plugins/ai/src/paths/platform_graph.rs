//! The navigation graph for a platformer: the walks, drops and jumps between the cells that a
//! walker can stand on. Lengths are in cells.
//!
//! A jump is planned as the walker makes it: straight up to the height of the higher floor, across
//! while above that, and straight down. All of that space must be free of walls.

use glam::{IVec2, Vec2, ivec2};
use quadrille_math as math;
use quadrille_tiles::{Blocking, TileLayout};

use super::terrain::{CELL_LENGTH, DEFAULT_COST, Terrain};

/// The highest step that a walk takes between two cells, and the least clearance of a jump above
/// the floor that it lands on.
pub const STEP: f32 = 0.25;
/// The most cells that a jump goes across or up.
const LONGEST_JUMP: i32 = 32;

/// What decides where a walker can go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WalkerParams {
    pub speed: f32,
    pub jump_height: f32,
    pub gravity: f32,
    pub height: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    Walk,
    Drop,
    /// How far it rises.
    Jump(f32),
}

/// An edge of the graph. `node` is its other end.
#[derive(Clone, Copy)]
pub struct NavLink {
    pub node: usize,
    pub cost: u64,
    pub kind: LinkKind,
}

/// A node is an index into `floors`.
pub struct PlatformGraph {
    /// The indexes of the cells that can be stood on, sorted.
    pub floors: Vec<usize>,
    pub leaving: Vec<Vec<NavLink>>,
    pub arriving: Vec<Vec<NavLink>>,
}

impl PlatformGraph {
    pub fn new(terrain: &Terrain, walker: WalkerParams) -> Self {
        let is_floor = |&index: &usize| {
            let coords = terrain.coords(index);
            let top = top(terrain, coords);
            terrain.get(coords).is_some_and(|cell| cell.height(0) > 0.0)
                && is_clear(terrain, coords.x, top, top + walker.height)
        };
        let is_upright = terrain.grid.layout() == TileLayout::Orthogonal;
        let cells = 0..if is_upright { terrain.cell_count() } else { 0 };
        let floors = Vec::from_iter(cells.filter(is_floor));
        let (leaving, arriving) = (Vec::new(), vec![Vec::new(); floors.len()]);
        let mut platforms = Self {
            floors,
            leaving,
            arriving,
        };
        for node in 0..platforms.floors.len() {
            let links =
                platforms.links_from(terrain, walker, terrain.coords(platforms.floors[node]));
            for &link in &links {
                platforms.arriving[link.node].push(NavLink { node, ..link });
            }
            platforms.leaving.push(links);
        }
        platforms
    }

    pub fn bytes(&self) -> usize {
        let of_node = |links: &Vec<NavLink>| 2 * (size_of_val(links) + size_of_val(&links[..]));
        self.leaving.iter().map(of_node).sum()
    }

    fn node(&self, terrain: &Terrain, coords: IVec2) -> Option<usize> {
        terrain.get(coords)?;
        self.floors.binary_search(&terrain.index(coords)).ok()
    }

    /// The node that something comes to stand on if it falls from a point.
    pub fn below(&self, terrain: &Terrain, point: Vec2) -> Option<usize> {
        let start = point.floor().as_ivec2();
        for y in (0..=start.y.min(terrain.size.y - 1)).rev() {
            let cell = terrain.get(start.with_y(y))?;
            let is_under_foot = y as f32 + cell.height(0) <= point.y + STEP;
            if cell.is_wall() || cell.blocking == Blocking::OneWay && is_under_foot {
                return self.node(terrain, start.with_y(y));
            }
        }
        None
    }

    fn links_from(&self, terrain: &Terrain, walker: WalkerParams, from: IVec2) -> Vec<NavLink> {
        let mut links = Vec::new();
        let mut link = |node: usize, kind| {
            let to = terrain.coords(self.floors[node]);
            let costs = [to, to + IVec2::Y].map(|coords| terrain.get(coords).map(|cell| cell.cost));
            let special = costs
                .into_iter()
                .flatten()
                .filter(|&cost| cost != DEFAULT_COST);
            // A jump costs extra, so that the walker walks where it can.
            let effort = match kind {
                LinkKind::Jump(rise) => (2.0 + rise) * CELL_LENGTH,
                _ => 0.0,
            };
            let length = (terrain.distance(from, to) + effort).ceil() as u64;
            let cost = length.max(1) * u64::from(special.max().unwrap_or(DEFAULT_COST));
            links.push(NavLink { node, cost, kind });
        };
        for side in [1, -1] {
            let (x, edge) = (from.x + side, floor(terrain, from, side));
            let walk = [0, 1, -1].into_iter().find_map(|up| {
                let to = ivec2(x, from.y + up);
                let is_level = (floor(terrain, to, -side) - edge).abs() <= STEP;
                self.node(terrain, to).filter(|_| is_level)
            });
            if let Some(node) = walk {
                link(node, LinkKind::Walk);
            } else if is_clear(terrain, x, edge, edge + walker.height)
                && let Some(node) = self.below(terrain, Vec2::new(x as f32, edge))
            {
                link(node, LinkKind::Drop);
            }
        }
        self.jumps_from(terrain, walker, from, &mut link);
        links
    }

    fn jumps_from(
        &self,
        terrain: &Terrain,
        walker: WalkerParams,
        from: IVec2,
        link: &mut impl FnMut(usize, LinkKind),
    ) {
        let (feet, own_top) = (floor(terrain, from, 0), top(terrain, from));
        for across in -LONGEST_JUMP..=LONGEST_JUMP {
            // It takes off from the middle of its cell, and lands once its middle is over the other.
            let seconds = math::max(across.abs() as f32 - 0.5, 0.0) / walker.speed;
            let arc = math::max(walker.gravity * seconds * seconds / 8.0, STEP);
            if arc > walker.jump_height {
                continue;
            }
            let x = from.x + across;
            let lower = self.below(terrain, Vec2::new(x as f32, own_top - STEP));
            let rows = from.y..=from.y + (walker.jump_height as i32).min(LONGEST_JUMP) + 1;
            let higher = rows.filter_map(|y| self.node(terrain, ivec2(x, y)));
            let higher = higher.filter(|&node| Some(node) != lower);
            for node in higher.chain(lower.filter(|_| across != 0)) {
                let level = math::max(top(terrain, terrain.coords(self.floors[node])), own_top);
                let (rise, head) = (level - feet + arc, level + arc + walker.height);
                let mut columns = from.x.min(x)..=from.x.max(x);
                if rise <= walker.jump_height
                    && is_clear(terrain, from.x, own_top, head)
                    && columns.all(|x| is_clear(terrain, x, level, head))
                {
                    link(node, LinkKind::Jump(rise));
                }
            }
        }
    }
}

/// The height of a cell's floor in the terrain. `side` is as for `NavCell::height`.
pub fn floor(terrain: &Terrain, coords: IVec2, side: i32) -> f32 {
    coords.y as f32 + terrain.get(coords).map_or(0.0, |cell| cell.height(side))
}

pub fn top(terrain: &Terrain, coords: IVec2) -> f32 {
    coords.y as f32 + terrain.get(coords).map_or(0.0, |cell| cell.top())
}

/// Whether no wall is in a column between two heights. Above the terrain is air.
fn is_clear(terrain: &Terrain, x: i32, low: f32, high: f32) -> bool {
    (low as i32..(high.ceil() as i32).min(terrain.size.y)).all(|y| {
        let cell = terrain.get(ivec2(x, y));
        cell.is_some_and(|cell| !cell.is_wall() || y as f32 + cell.top() <= low)
    })
}
