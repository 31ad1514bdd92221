//! The outline with which a map's solid tiles cast shadows.

use glam::{IVec2, Vec2};
use quadrille_draw::ShadowOutline;
use quadrille_draw_list::mapped_bounds;
use quadrille_ecs::{Entity, World};

use crate::map::{Blocking, TileMap};

/// Points within this share of a cell of each other are the same.
const SLACK: f32 = 1.0 / 256.0;

/// Adds the edges that lights can reach, but none that is between two solid tiles.
pub(crate) fn add_outline(
    map: &TileMap,
    _: &World,
    _: Entity,
    outline: &mut ShadowOutline,
) -> bool {
    let ((low, high), grid) = (outline.bounds(), map.grid);
    let (low, high) = mapped_bounds([low, high], |point| grid.cell_at(point).as_vec2());
    let slack = grid.cell.min_element() * SLACK;
    let sides = |points: &[Vec2]| {
        let next = points.iter().cycle().skip(1);
        Vec::from_iter(points.iter().zip(next).map(|(&from, &to)| [from, to]))
    };
    // Every cell has the same outline about its middle.
    let whole = sides(&grid.outline(IVec2::ZERO));
    let mut edges = Vec::new();
    for (cell, _) in map.within((low - 1.0).as_ivec2(), (high + 1.0).as_ivec2()) {
        let mut add_if_exposed = |[from, to]: [Vec2; 2]| {
            let beyond = from.midpoint(to) - (to - from).normalize_or_zero().perp() * slack * 8.0;
            if map.blocking(grid.cell_at(beyond)) != Blocking::Solid {
                edges.push([from, to]);
            }
        };
        match map.blocking(cell) {
            Blocking::Solid => {
                let offset = grid.center(cell) - grid.center(IVec2::ZERO);
                (whole.iter()).for_each(|side| add_if_exposed(side.map(|it| it + offset)));
            }
            Blocking::Partial => {
                let shapes = map.obstacles(cell);
                shapes
                    .iter()
                    .flat_map(|it| sides(it))
                    .for_each(add_if_exposed);
            }
            _ => {}
        }
    }
    for [from, to] in merged(edges, slack) {
        outline.edge(from, to);
    }
    true
}

/// Joins the edges that go on from one another in a line, as each costs every pixel near it.
fn merged(mut edges: Vec<[Vec2; 2]>, slack: f32) -> Vec<[Vec2; 2]> {
    let direction = |[from, to]: [Vec2; 2]| (to - from).normalize_or_zero();
    let heading = |edge| (direction(edge) * 1024.0).round().as_ivec2().to_array();
    edges.sort_by_cached_key(|&edge| {
        let [aside, along] = [
            direction(edge).perp_dot(edge[0]),
            direction(edge).dot(edge[0]),
        ];
        (
            heading(edge),
            (aside / slack).round() as i64,
            (along / slack) as i64,
        )
    });
    edges.dedup_by(|next, kept| {
        let goes_on = heading(*next) == heading(*kept) && kept[1].distance(next[0]) < slack;
        if goes_on {
            kept[1] = next[1];
        }
        goes_on
    });
    edges
}
