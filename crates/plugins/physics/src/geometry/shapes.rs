//! Builds the shape that a `Collider` stands for.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};
use quadrille_ecs::{Error, Result};
use quadrille_space::Rotation;
use quadrille_tiles::TileMap;
use rapier2d::math::Pose;
use rapier2d::parry::shape::SharedShape;
use rapier2d::parry::transformation::convex_hull;
use serde::{Deserialize, Serialize};

use super::for_each_piece;
use super::outline::ColliderOutline;
use super::polygon::{convex, polygon};
use crate::collider::Collider;
use crate::limits::{AMOUNT_RANGE, OFFSET_RANGE, check_range, check_range_xy};

/// A thinner shape is no shape, so that scaling a thing down to nothing is not an error.
pub(super) const THINNEST: f32 = 0.001;
/// Cutting a polygon into convex parts takes quadratic time.
const MAX_POLYGON_POINTS: usize = 1024;
const MAX_CHAIN_POINTS: usize = 100_000;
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

    pub fn check(&self) -> Result {
        check_range_xy("its `size`", self.size.unwrap_or_default(), AMOUNT_RANGE)?;
        check_range_xy("its `anchor`", self.anchor, OFFSET_RANGE)?;
        check_range_xy("its `scale`", self.scale, OFFSET_RANGE)
    }
}

pub struct BuiltShape {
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
pub fn build(
    collider: &Collider,
    layout: Layout,
    map: Option<&TileMap>,
) -> Result<Option<BuiltShape>> {
    layout.check()?;
    let scale = layout.scale;
    let size = |name: &str| {
        let error = || Error::new(format!("the collider `{name}` needs a `size`"));
        layout.size.ok_or_else(error)
    };
    let mut offset = middle(layout.size, layout.anchor) * scale;
    let shape = match collider {
        Collider::Fill => rectangle(size("fill")?, scale)?,
        Collider::Round => capsule(size("round")?, scale)?,
        Collider::Circle(radius) => {
            check_range("the radius of its collider", *radius, AMOUNT_RANGE)?;
            capsule(Vec2::splat(2.0 * radius), scale)?
        }
        Collider::Box(size) => rectangle(*size, scale)?,
        Collider::Capsule(size) => capsule(*size, scale)?,
        Collider::Polygon(points) => {
            offset = Vec2::ZERO;
            polygon(
                scaled("polygon", points, 3, MAX_POLYGON_POINTS, scale)?,
                scale,
            )?
        }
        Collider::Chain(points) => {
            offset = Vec2::ZERO;
            let points = scaled("chain", points, 2, MAX_CHAIN_POINTS, scale)?;
            (points.len() > 1).then(|| SharedShape::polyline(points, None))
        }
        Collider::Tiles => {
            let Some(map) = map else { return Ok(None) };
            let outline =
                ColliderOutline::of_cells(map, (IVec2::MIN, IVec2::MAX), scale, |_| true)?;
            return Ok(outline.one_way_if(layout.one_way).finish());
        }
    };
    check_range_xy("the middle of its collider", offset, OFFSET_RANGE)?;
    Ok(shape.and_then(|shape| match layout.one_way {
        true => top_of(&shape, offset),
        false => Some(BuiltShape {
            shape,
            offset,
            one_way_from: None,
        }),
    }))
}

fn stretched(size: Vec2, scale: Vec2) -> Result<Option<Vec2>> {
    check_range_xy("the size of its collider", size, AMOUNT_RANGE)?;
    let size = size * scale.abs();
    check_range_xy("the scaled size of its collider", size, AMOUNT_RANGE)?;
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
        return Ok(convex(convex_hull(&points)));
    }
    Ok(Some(match ends(size) {
        (end, radius) if end.max_element() < THINNEST => SharedShape::ball(radius),
        (end, radius) => SharedShape::capsule(-end, end, radius),
    }))
}

/// Points on the edge of a convex shape that is grown by `radius`, counter-clockwise.
pub(super) fn rounded(core: &[Vec2], radius: f32) -> impl Iterator<Item = Vec2> {
    (0..POINTS_IN_A_CIRCLE).map(move |step| {
        // Offset by half a step, so that no direction is exactly square to a capsule's side.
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
    (points.iter())
        .try_for_each(|&point| check_range_xy("a point of its collider", point, OFFSET_RANGE))?;
    points.dedup_by(|a, b| a.distance(*b) < THINNEST);
    Ok(points)
}

/// The upward-facing edges of a shape, as a one-way outline.
fn top_of(shape: &SharedShape, offset: Vec2) -> Option<BuiltShape> {
    let mut outline = ColliderOutline::default();
    let pose = Pose::from_translation(offset);
    for_each_piece(&**shape, &pose, None, &mut |piece| {
        outline.add_one_way(&piece.perimeter())
    });
    outline.finish()
}
