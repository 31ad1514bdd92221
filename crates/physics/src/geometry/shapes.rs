//! Builds the shape that a `Collider` stands for.

use std::f32::consts::TAU;

use glam::Vec2;
use quadrille_app::{Rotation, TileMap};
use quadrille_ecs::{Error, Result};
use rapier2d::math::Pose;
use rapier2d::parry::shape::{Compound, CompoundFlags, SharedShape, TriMesh};
use serde::{Deserialize, Serialize};

use super::for_each_piece;
use super::outline::Outline;
use crate::Collider;
use crate::limits::{AMOUNT, OFFSET, both_within, within};

/// A thinner shape is no shape, so that scaling a thing down to nothing is not an error.
const THINNEST: f32 = 0.001;
/// Cutting a polygon into convex parts takes time in the square of this.
const MOST_POLYGON_POINTS: usize = 1024;
const MOST_CHAIN_POINTS: usize = 100_000;
const POINTS_IN_A_CIRCLE: usize = 32;

/// All that decides a shape besides its `Collider` and its tiles.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub size: Option<Vec2>,
    pub anchor: Vec2,
    pub scale: Vec2,
    pub one_way: bool,
}

impl Layout {
    pub const PLAIN: Self = Self {
        size: None,
        anchor: Vec2::ZERO,
        scale: Vec2::ONE,
        one_way: false,
    };
}

pub struct Built {
    pub shape: SharedShape,
    /// From the entity's position, along its rotated axes.
    pub offset: Vec2,
    /// In an outline, the number of the first one-way segment. Those after it are one-way too.
    pub one_way_from: Option<u32>,
}

/// The middle of an entity's rectangle, from its position.
pub fn middle(size: Option<Vec2>, anchor: Vec2) -> Vec2 {
    size.map_or(Vec2::ZERO, |size| size * (0.5 - anchor))
}

/// `None` for a shape of no extent.
pub fn build(collider: &Collider, layout: Layout, map: Option<&TileMap>) -> Result<Option<Built>> {
    both_within("its `size`", layout.size.unwrap_or_default(), AMOUNT)?;
    both_within("its `anchor`", layout.anchor, OFFSET)?;
    both_within("its `scale`", layout.scale, OFFSET)?;
    let scale = layout.scale;
    let size = |name: &str| {
        let fault = || Error::new(format!("the collider `{name}` needs a `size`"));
        layout.size.ok_or_else(fault)
    };
    let mut offset = middle(layout.size, layout.anchor) * scale;
    let shape = match collider {
        Collider::Fill => rectangle(size("fill")?, scale)?,
        Collider::Round => capsule(size("round")?, scale)?,
        Collider::Circle(radius) => {
            within("the radius of its collider", *radius, AMOUNT)?;
            capsule(Vec2::splat(2.0 * radius), scale)?
        }
        Collider::Box(size) => rectangle(*size, scale)?,
        Collider::Capsule(size) => capsule(*size, scale)?,
        Collider::Polygon(points) => {
            offset = Vec2::ZERO;
            polygon(
                scaled("polygon", points, 3, MOST_POLYGON_POINTS, scale)?,
                scale,
            )?
        }
        Collider::Chain(points) => {
            offset = Vec2::ZERO;
            let points = scaled("chain", points, 2, MOST_CHAIN_POINTS, scale)?;
            (points.len() > 1).then(|| SharedShape::polyline(points, None))
        }
        Collider::Tiles => {
            let Some(map) = map else { return Ok(None) };
            return Outline::of_tiles(map, scale, layout.one_way).map(Outline::finish);
        }
    };
    both_within("the middle of its collider", offset, OFFSET)?;
    Ok(shape.and_then(|shape| match layout.one_way {
        true => top_of(&shape, offset),
        false => Some(Built {
            shape,
            offset,
            one_way_from: None,
        }),
    }))
}

fn stretched(size: Vec2, scale: Vec2) -> Result<Option<Vec2>> {
    both_within("the size of its collider", size, AMOUNT)?;
    let size = size * scale.abs();
    both_within("the scaled size of its collider", size, AMOUNT)?;
    Ok((size.min_element() >= THINNEST).then_some(size))
}

fn rectangle(size: Vec2, scale: Vec2) -> Result<Option<SharedShape>> {
    let size = stretched(size, scale)?;
    Ok(size.map(|size| SharedShape::cuboid(size.x / 2.0, size.y / 2.0)))
}

fn capsule(unscaled: Vec2, scale: Vec2) -> Result<Option<SharedShape>> {
    let Some(size) = stretched(unscaled, scale)? else {
        return Ok(None);
    };
    let ends = |size: Vec2| ((size - size.min_element()) / 2.0, size.min_element() / 2.0);
    if scale.x.abs() != scale.y.abs() {
        let (end, radius) = ends(unscaled);
        let points = Vec::from_iter(rounded(&[-end, end], radius).map(|point| point * scale));
        return Ok(SharedShape::convex_hull(&points));
    }
    Ok(Some(match ends(size) {
        (end, radius) if end.max_element() < THINNEST => SharedShape::ball(radius),
        (end, radius) => SharedShape::capsule(-end, end, radius),
    }))
}

/// Points on the edge of a convex shape that is grown by `radius`, counter-clockwise.
pub(super) fn rounded(core: &[Vec2], radius: f32) -> impl Iterator<Item = Vec2> {
    (0..POINTS_IN_A_CIRCLE).map(move |step| {
        // Half a step on, so that no direction is level with a capsule's side.
        let angle = (step as f32 + 0.5) * TAU / POINTS_IN_A_CIRCLE as f32;
        let out = Rotation(angle).direction();
        let farthest = (core.iter()).max_by(|a, b| a.dot(out).total_cmp(&b.dot(out)));
        farthest.copied().unwrap_or_default() + out * radius
    })
}

fn scaled(name: &str, points: &[Vec2], least: usize, most: usize, by: Vec2) -> Result<Vec<Vec2>> {
    if !(least..=most).contains(&points.len()) {
        let count = points.len();
        return Err(Error::new(format!(
            "a {name} has from {least} to {most} points, not {count}"
        )));
    }
    let mut points = Vec::from_iter(points.iter().map(|&point| point * by));
    (points.iter()).try_for_each(|&point| both_within("a point of its collider", point, OFFSET))?;
    points.dedup_by(|a, b| a.distance(*b) < THINNEST);
    Ok(points)
}

fn polygon(mut points: Vec<Vec2>, scale: Vec2) -> Result<Option<SharedShape>> {
    // A point that is in line with its neighbours would give a part with no area.
    let mut index = 0;
    while points.len() > 2 && index < points.len() {
        let [a, b, c] = [0, 1, 2].map(|ahead| points[(index + ahead) % points.len()]);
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
    let parts = TriMesh::from_polygon(points).and_then(|mesh| Compound::decompose_trimesh(&mesh));
    let mut parts = parts.ok_or_else(|| Error::new("its polygon touches itself or is too thin"))?;
    if let [(_, only)] = parts.shapes() {
        return Ok(Some(only.clone()));
    }
    parts.set_flags(CompoundFlags::FIX_INTERNAL_EDGES, None);
    Ok(Some(SharedShape::new(parts)))
}

fn crosses_itself(points: &[Vec2]) -> bool {
    let edge = |index: usize| (points[index], points[(index + 1) % points.len()]);
    let splits = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    (0..points.len()).any(|i| (0..i).any(|j| splits(edge(i), edge(j)) && splits(edge(j), edge(i))))
}

fn top_of(shape: &SharedShape, offset: Vec2) -> Option<Built> {
    let mut outline = Outline::default();
    let pose = Pose::from_translation(offset);
    for_each_piece(&**shape, &pose, None, &mut |piece| {
        outline.add_one_way(&piece.perimeter())
    });
    outline.finish()
}
