//! The moves of a walker under gravity, between the cells that it can stand on. Lengths are in cells.
//!
//! A jump is planned as the walker makes it: straight up to the height of the higher floor, across
//! while above that, and straight down. All of that room must be clear.

use glam::{IVec2, Vec2, ivec2};
use quadrille_app::{Blocking, TileLayout};

use super::terrain::{PLAIN_COST, SIDE, Terrain};

/// The most that a walk goes up or down between two cells, and the least that a jump has to spare.
pub const STEP: f32 = 0.25;
/// The most cells that a jump goes across or up.
const LONGEST_JUMP: i32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Legs {
    pub speed: f32,
    pub jump_height: f32,
    pub gravity: f32,
    pub height: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    Walk,
    Drop,
    /// How far it rises.
    Jump(f32),
}

#[derive(Clone, Copy)]
pub struct Link {
    pub node: usize,
    pub cost: u64,
    pub stride: Stride,
}

/// A node is a place in `floors`.
pub struct Ledges {
    /// The indexes of the cells that can be stood on, sorted.
    pub floors: Vec<usize>,
    pub leaving: Vec<Vec<Link>>,
    pub arriving: Vec<Vec<Link>>,
}

impl Ledges {
    pub fn new(terrain: &Terrain, legs: Legs) -> Self {
        let is_floor = |&index: &usize| {
            let place = terrain.place(index);
            let top = top(terrain, place);
            terrain.get(place).is_some_and(|cell| cell.height(0) > 0.0)
                && is_clear(terrain, place.x, top, top + legs.height)
        };
        let is_upright = terrain.grid.layout() == TileLayout::Orthogonal;
        let cells = 0..if is_upright { terrain.cell_count() } else { 0 };
        let floors = Vec::from_iter(cells.filter(is_floor));
        let (leaving, arriving) = (Vec::new(), vec![Vec::new(); floors.len()]);
        let mut ledges = Self {
            floors,
            leaving,
            arriving,
        };
        for node in 0..ledges.floors.len() {
            let links = ledges.links_from(terrain, legs, terrain.place(ledges.floors[node]));
            for &link in &links {
                ledges.arriving[link.node].push(Link { node, ..link });
            }
            ledges.leaving.push(links);
        }
        ledges
    }

    pub fn bytes(&self) -> usize {
        let of_node = |links: &Vec<Link>| 2 * (size_of_val(links) + size_of_val(&links[..]));
        self.leaving.iter().map(of_node).sum()
    }

    fn node(&self, terrain: &Terrain, place: IVec2) -> Option<usize> {
        terrain.get(place)?;
        self.floors.binary_search(&terrain.index(place)).ok()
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

    fn links_from(&self, terrain: &Terrain, legs: Legs, from: IVec2) -> Vec<Link> {
        let mut links = Vec::new();
        let mut link = |node: usize, stride| {
            let to = terrain.place(self.floors[node]);
            let costs = [to, to + IVec2::Y].map(|place| terrain.get(place).map(|cell| cell.cost));
            let special = costs
                .into_iter()
                .flatten()
                .filter(|&cost| cost != PLAIN_COST);
            // So that it walks where it can.
            let effort = match stride {
                Stride::Jump(rise) => (2.0 + rise) * SIDE,
                _ => 0.0,
            };
            let length = (terrain.span(from, to) + effort).ceil() as u64;
            let cost = length.max(1) * u64::from(special.max().unwrap_or(PLAIN_COST));
            links.push(Link { node, cost, stride });
        };
        for side in [1, -1] {
            let (x, edge) = (from.x + side, floor(terrain, from, side));
            let walk = [0, 1, -1].into_iter().find_map(|up| {
                let to = ivec2(x, from.y + up);
                let is_level = (floor(terrain, to, -side) - edge).abs() <= STEP;
                self.node(terrain, to).filter(|_| is_level)
            });
            if let Some(node) = walk {
                link(node, Stride::Walk);
            } else if is_clear(terrain, x, edge, edge + legs.height)
                && let Some(node) = self.below(terrain, Vec2::new(x as f32, edge))
            {
                link(node, Stride::Drop);
            }
        }
        self.jumps_from(terrain, legs, from, &mut link);
        links
    }

    fn jumps_from(
        &self,
        terrain: &Terrain,
        legs: Legs,
        from: IVec2,
        link: &mut impl FnMut(usize, Stride),
    ) {
        let (feet, own_top) = (floor(terrain, from, 0), top(terrain, from));
        for across in -LONGEST_JUMP..=LONGEST_JUMP {
            // It takes off from the middle of its cell, and lands once its middle is over the other.
            let seconds = (across.abs() as f32 - 0.5).max(0.0) / legs.speed;
            let arc = (legs.gravity * seconds * seconds / 8.0).max(STEP);
            if arc > legs.jump_height {
                continue;
            }
            let x = from.x + across;
            let lower = self.below(terrain, Vec2::new(x as f32, own_top - STEP));
            let rows = from.y..=from.y + (legs.jump_height as i32).min(LONGEST_JUMP) + 1;
            let higher = rows.filter_map(|y| self.node(terrain, ivec2(x, y)));
            let higher = higher.filter(|&node| Some(node) != lower);
            for node in higher.chain(lower.filter(|_| across != 0)) {
                let level = top(terrain, terrain.place(self.floors[node])).max(own_top);
                let (rise, head) = (level - feet + arc, level + arc + legs.height);
                let mut columns = from.x.min(x)..=from.x.max(x);
                if rise <= legs.jump_height
                    && is_clear(terrain, from.x, own_top, head)
                    && columns.all(|x| is_clear(terrain, x, level, head))
                {
                    link(node, Stride::Jump(rise));
                }
            }
        }
    }
}

/// The height of a cell's floor in the terrain. `side` is as for `Cell::height`.
pub fn floor(terrain: &Terrain, place: IVec2, side: i32) -> f32 {
    place.y as f32 + terrain.get(place).map_or(0.0, |cell| cell.height(side))
}

pub fn top(terrain: &Terrain, place: IVec2) -> f32 {
    place.y as f32 + terrain.get(place).map_or(0.0, |cell| cell.top())
}

/// Whether no wall is in a column between two heights. Above the terrain is air.
fn is_clear(terrain: &Terrain, x: i32, low: f32, high: f32) -> bool {
    (low as i32..(high.ceil() as i32).min(terrain.size.y)).all(|y| {
        let cell = terrain.get(ivec2(x, y));
        cell.is_some_and(|cell| !cell.is_wall() || y as f32 + cell.top() <= low)
    })
}
