//! Merges polygons into one outline with no inner edges, so that bodies cannot catch on the seams
//! between tiles or bounce off them askew.

use glam::{IVec2, Vec2};
use quadrille_ecs::{Map, Result};
use quadrille_tiles::{Blocking, TileLayout, TileMap};
use rapier2d::parry::shape::{Polyline, PolylineFlags, SharedShape};

use super::BuiltShape;
use crate::limits::{OFFSET_RANGE, check_range_xy};

/// Points are snapped to this many steps a unit, so that edges meet and cancel exactly.
const GRID: f32 = 64.0;

type Point = [i64; 2];

/// An event for sweeping along a line: an edge begins or ends at `point`. `direction` and `offset`
/// identify the line. `change` is the change there in the number of edges that run forward less
/// those that run back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeEnd {
    direction: Point,
    offset: i64,
    point: Point,
    change: i32,
}

#[derive(Default)]
pub struct ColliderOutline {
    solid: Vec<EdgeEnd>,
    one_way: Vec<EdgeEnd>,
}

impl ColliderOutline {
    /// The blocking tiles from one cell to another. Squares side by side are taken as one rectangle
    /// if `may_join` says so of both, which leaves far fewer edges to sort.
    pub fn of_cells(
        map: &TileMap,
        (low, high): (IVec2, IVec2),
        scale: Vec2,
        may_join: impl Fn(IVec2) -> bool,
    ) -> Result<Self> {
        let (mut outline, grid) = (Self::default(), map.grid());
        let mut add = |mut points: Vec<Vec2>, one_way: bool| -> Result {
            for point in &mut points {
                *point *= scale;
                check_range_xy("a point of its tiles", *point, OFFSET_RANGE)?;
            }
            if scale.x * scale.y < 0.0 {
                points.reverse();
            }
            match one_way {
                true => outline.add_one_way(&points),
                false => push_edges(&mut outline.solid, &points),
            }
            Ok(())
        };
        let is_square = |cell| {
            matches!(grid.layout(), TileLayout::Orthogonal) && map.blocking(cell) == Blocking::Solid
        };
        let mut cells = map.within(low, high).map(|(cell, _)| cell).peekable();
        while let Some(first) = cells.next() {
            tracing::trace!("outlined a run of tiles");
            if !is_square(first) {
                let one_way = map.blocking(first) == Blocking::OneWay;
                (map.obstacles(first).into_iter()).try_for_each(|points| add(points, one_way))?;
                continue;
            }
            let (mut last, is_row) = (first, may_join(first));
            while let Some(next) = cells.next_if(|&next| {
                is_row && next == last.wrapping_add(IVec2::X) && is_square(next) && may_join(next)
            }) {
                last = next;
            }
            let (low, high) = (
                grid.corner(first),
                grid.corner(last.saturating_add(IVec2::ONE)),
            );
            add(
                vec![low, low.with_x(high.x), high, low.with_y(high.y)],
                false,
            )?;
        }
        Ok(outline)
    }

    /// If `is_one_way`, keeps only the tops of what was solid.
    pub fn one_way_if(mut self, is_one_way: bool) -> Self {
        if is_one_way {
            self.one_way.append(&mut self.solid);
        }
        self
    }

    /// The points go counter-clockwise.
    pub fn add_one_way(&mut self, points: &[Vec2]) {
        for (from, to) in edges(points).filter(|&(from, to)| faces_up(from, to)) {
            push_edge(&mut self.one_way, from, to);
        }
    }

    pub fn finish(self) -> Option<BuiltShape> {
        self.build(GRID)
    }

    /// Like `finish`, but keeps only the ends of edges that `is_kept` accepts, each with its half
    /// of the edge.
    pub fn finish_part(self, is_kept: impl Fn(Vec2) -> bool) -> Option<BuiltShape> {
        let kept = |ends| {
            let mut halves = Vec::new();
            for (from, to) in merged(ends, false) {
                // On a grid that is twice as fine, the middle is exactly on the edge.
                let end = |point: Point| match is_kept(unsnapped(point, GRID)) {
                    true => point.map(|it| 2 * it),
                    false => [from[0] + to[0], from[1] + to[1]],
                };
                push_edge(&mut halves, end(from), end(to));
            }
            halves
        };
        let (solid, one_way) = (kept(self.solid), kept(self.one_way));
        Self { solid, one_way }.build(2.0 * GRID)
    }

    /// `grid` is how many steps of its points make a unit.
    fn build(self, grid: f32) -> Option<BuiltShape> {
        let (solid, mut one_way) = (merged(self.solid, true), merged(self.one_way, true));
        one_way.retain(|&(from, to)| faces_up(from, to));
        let one_way_from = (!one_way.is_empty()).then_some(solid.len() as u32);
        let (mut points, mut segments) = (Vec::new(), Vec::new());
        join(&solid, &mut points, &mut segments);
        join(&one_way, &mut points, &mut segments);
        if segments.is_empty() {
            return None;
        }
        let points = (points.iter()).map(|&point| unsnapped(point, grid));
        let line = Polyline::with_flags(points.collect(), Some(segments), PolylineFlags::ORIENTED);
        Some(BuiltShape {
            shape: SharedShape::new(line),
            offset: Vec2::ZERO,
            one_way_from,
        })
    }
}

fn unsnapped([x, y]: Point, grid: f32) -> Vec2 {
    Vec2::new(x as f32, y as f32) / grid
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Point, Point)> {
    let snapped = |point: &Vec2| point.to_array().map(|it| (it * GRID).round() as i64);
    let points = points.iter().map(snapped);
    points.clone().zip(points.cycle().skip(1))
}

/// Whether an edge of a counter-clockwise polygon is on top, and no steeper than about 63 degrees.
fn faces_up(from: Point, to: Point) -> bool {
    2 * (from[0] - to[0]) > (from[1] - to[1]).abs()
}

fn push_edges(ends: &mut Vec<EdgeEnd>, points: &[Vec2]) {
    edges(points).for_each(|(from, to)| push_edge(ends, from, to));
}

fn push_edge(ends: &mut Vec<EdgeEnd>, from: Point, to: Point) {
    let (low, high) = (from.min(to), from.max(to));
    let span = [high[0] - low[0], high[1] - low[1]];
    let (mut divisor, mut rest) = (span[0], span[1].abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    if divisor == 0 {
        return;
    }
    let direction = span.map(|it| it / divisor);
    let offset = direction[0] * low[1] - direction[1] * low[0];
    ends.extend([(from, 1), (to, -1)].map(|(point, change)| EdgeEnd {
        direction,
        offset,
        point,
        change,
    }));
}

/// The edges that are left when opposite ones cancel. If `joins`, those in a line become one.
fn merged(mut ends: Vec<EdgeEnd>, joins: bool) -> Vec<(Point, Point)> {
    ends.sort_unstable();
    let (mut edges, mut count, mut start) = (Vec::new(), 0, [0; 2]);
    let place = |end: &EdgeEnd| (end.direction, end.offset, end.point);
    for here in ends.chunk_by(|a, b| place(a) == place(b)) {
        let (point, before) = (here[0].point, i32::signum(count));
        count += here.iter().map(|end| end.change).sum::<i32>();
        if count.signum() != before || !joins {
            match before {
                1 => edges.push((start, point)),
                -1 => edges.push((point, start)),
                _ => {}
            }
            start = point;
        }
    }
    edges
}

/// Gives each edge a point in common with the next, from which parry learns the corner's normals.
/// Where two corners meet, as on a chessboard, each keeps a point of its own.
fn join(edges: &[(Point, Point)], points: &mut Vec<Point>, segments: &mut Vec<[u32; 2]>) {
    let base = points.len();
    points.extend(edges.iter().map(|edge| edge.0));
    let mut starting = Map::<Point, Vec<usize>>::new();
    for (index, edge) in edges.iter().enumerate() {
        starting.entry(edge.0).or_default().push(index);
    }
    let heading =
        |(from, to): (Point, Point)| Vec2::new((to[0] - from[0]) as f32, (to[1] - from[1]) as f32);
    for (index, &edge) in edges.iter().enumerate() {
        let next = starting.entry(edge.1).or_default();
        let turn = |&other: &usize| heading(edge).angle_to(heading(edges[other]));
        next.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        let end = next.pop().map(|next| base + next).unwrap_or_else(|| {
            points.push(edge.1);
            points.len() - 1
        });
        segments.push([(base + index) as u32, end as u32]);
    }
}
