//! Turns a polygon, convex or not, into convex shapes.

use glam::{DVec2, Vec2};
use quadrille_ecs::{Error, Result};
use rapier2d::math::Pose;
use rapier2d::parry::shape::{Compound, CompoundFlags, ConvexPolygon, SharedShape, TriMesh};
use rapier2d::parry::transformation::hertel_mehlhorn;

use super::shapes::THINNEST;

/// How far a corner may stick out of the shape that stands for its polygon.
const TOLERANCE: f32 = 0.01;
/// Cutting up a convex polygon only to join the parts again is slow with this many points.
const MANY_POINTS: usize = 240;

/// The points go round either way, and have been scaled by `scale`. `None` if that left no area.
pub fn polygon(mut points: Vec<Vec2>, scale: Vec2) -> Result<Option<SharedShape>> {
    // A point that is in line with its neighbours would give a part with no area.
    let mut index = 0;
    while points.len() > 2 && index < points.len() {
        let [a, b, c] = corner(&points, index);
        if (b - a).perp_dot(c - b).abs() <= THINNEST * a.distance(c) {
            points.remove((index + 1) % points.len());
            index = index.saturating_sub(2);
        } else {
            index += 1;
        }
    }
    if points.len() < 3 {
        return match scale.abs().min_element() < 1.0 {
            true => Ok(None),
            false => Err(Error::new("its polygon has no area")),
        };
    }
    if crosses_itself(&points) {
        return Err(Error::new("its polygon crosses itself"));
    }
    let fan = points.windows(2);
    let area: f32 = (fan.map(|edge| (edge[0] - points[0]).perp_dot(edge[1] - points[0]))).sum();
    if area < 0.0 {
        points.reverse();
    }
    let mut parts = convex_parts(points)
        .ok_or_else(|| Error::new("its polygon touches itself or is too thin"))?;
    if parts.len() == 1 {
        return Ok(parts.pop());
    }
    let parts = Vec::from_iter(parts.into_iter().map(|part| (Pose::IDENTITY, part)));
    let compound = Compound::with_flags(parts, CompoundFlags::FIX_INTERNAL_EDGES, None);
    Ok(Some(SharedShape::new(compound)))
}

/// The shape of a convex polygon whose points go counter-clockwise.
pub fn convex(points: Vec<Vec2>) -> Option<SharedShape> {
    // Parry leaves out every corner that turns by less than 1.5 degrees. That tidies a straight
    // side, but it flattens a gentle curve, and leaves nothing of a finely drawn circle.
    let is_faithful = |tidied: &ConvexPolygon| {
        let corners = tidied.points();
        let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
        edges.all(|(&from, &to)| {
            let outward = (from - to).perp().normalize_or_zero();
            (points.iter()).all(|&point| outward.dot(point - from) <= TOLERANCE)
        })
    };
    let tidied = ConvexPolygon::from_convex_polyline(points.clone());
    let tidied = tidied.filter(|it| it.points().len() == points.len() || is_faithful(it));
    let shape = tidied.or_else(|| ConvexPolygon::from_convex_polyline_unmodified(points))?;
    Some(SharedShape::new(shape))
}

fn convex_parts(points: Vec<Vec2>) -> Option<Vec<SharedShape>> {
    let turns_left = |index| {
        let [a, b, c] = corner(&points, index);
        (b - a).perp_dot(c - b) > 0.0
    };
    if points.len() >= MANY_POINTS && (0..points.len()).all(turns_left) {
        return Some(vec![convex(points)?]);
    }
    let mesh = TriMesh::from_polygon(points)?;
    let parts = hertel_mehlhorn(mesh.vertices(), mesh.indices()).into_iter();
    let shapes = parts.map(|part| match part[..] {
        [a, b, c] => Some(SharedShape::triangle(a, b, c)),
        _ => convex(part),
    });
    shapes.collect()
}

/// Three points in a row, from this one on.
fn corner(points: &[Vec2], index: usize) -> [Vec2; 3] {
    [0, 1, 2].map(|ahead| points[(index + ahead) % points.len()])
}

/// It works in `f64`, where rounding cannot make two edges on one slanted line seem to cross.
fn crosses_itself(points: &[Vec2]) -> bool {
    let edge = |index: usize| [index, (index + 1) % points.len()].map(|it| points[it].as_dvec2());
    let splits = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    (0..points.len()).any(|i| (0..i).any(|j| splits(edge(i), edge(j)) && splits(edge(j), edge(i))))
}
