//! Triangulates a polygon by ear clipping.

use glam::Vec2;

/// The points run counter-clockwise, and so does each triangle. A polygon that crosses itself gives
/// some triangles, in bounded time.
pub(super) fn triangulate(points: &[Vec2], mut triangle: impl FnMut([usize; 3])) {
    let count = points.len();
    let turn =
        |a: usize, b: usize, point: Vec2| (points[b] - points[a]).perp_dot(point - points[a]);
    let mut next = Vec::from_iter((1..count).chain([0]));
    // Only a corner that points inwards can lie inside an ear.
    let inward = |&at: &usize| turn((at + count - 1) % count, at, points[(at + 1) % count]) < 0.0;
    let mut reflex_corners = Vec::from_iter((0..count).filter(inward));
    let (mut a, mut left, mut misses) = (0, count, 0);
    // An outline that crosses itself may have few ears or none, so searching has a budget.
    let mut budget = count * 64;
    while left >= 3 {
        let (b, c) = (next[a], next[next[a]]);
        let is_inside = |&corner: &usize| {
            let point = points[corner];
            [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| point != points[from] && turn(from, to, point) >= 0.0)
        };
        let area = turn(a, b, points[c]);
        if misses < left && budget > 0 && (area < 0.0 || reflex_corners.iter().any(is_inside)) {
            (a, misses, budget) = (b, misses + 1, budget - 1);
            continue;
        }
        if area > 0.0 {
            triangle([a, b, c]);
        }
        reflex_corners.retain(|&corner| corner != b);
        next[a] = c;
        // Moving on gives rounder triangles than a fan from one point.
        (a, left, misses) = (c, left - 1, 0);
    }
}
