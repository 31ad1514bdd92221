//! Overlap tests and sweeps against the edges of outlines. Parry takes all that lies behind an open
//! line for solid, so what is inside one is left to [`TileArea`](super::TileArea).

use glam::Vec2;
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::details::intersection_test_composite_shape_shape;
use rapier2d::parry::query::{self, DefaultQueryDispatcher, ShapeCastHit, ShapeCastOptions};
use rapier2d::parry::shape::{Polyline, PolylineFlags, Shape, TypedShape};
use rapier2d::prelude::{Collider, Ray};

use super::UserData;

/// The sine of an angle to an edge that only rounding can have made.
const PARALLEL: f32 = 1e-5;

/// The line of a tile map or of a one-way collider.
pub fn outline(collider: &Collider) -> Option<&Polyline> {
    let line = collider.shape().as_polyline();
    line.filter(|line| line.flags().contains(PolylineFlags::ORIENTED))
}

/// Whether a shape overlaps a collider, or if that is an outline, one of its edges.
pub fn overlaps(collider: &Collider, shape: &dyn Shape, pose: &Pose) -> bool {
    let Some(outline) = outline(collider) else {
        let found = query::intersection_test(collider.position(), collider.shape(), pose, shape);
        return found.is_ok_and(|it| it.intersecting);
    };
    let place = collider.position().inv_mul(pose);
    intersection_test_composite_shape_shape(&DefaultQueryDispatcher, &place, outline, shape)
        .intersecting
}

/// A point in a shape. If the shape touches no edge of an outline, all of it is on that point's side.
pub fn inner_point(shape: &dyn Shape, pose: &Pose) -> Vec2 {
    let mean = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    pose.transform_point(match shape.as_typed_shape() {
        TypedShape::Triangle(triangle) => triangle.center(),
        TypedShape::ConvexPolygon(polygon) => mean(polygon.points()),
        TypedShape::Polyline(line) => line.vertices().first().copied().unwrap_or_default(),
        TypedShape::Compound(compound) => (compound.shapes().first())
            .map_or(Vec2::ZERO, |(place, part)| inner_point(&**part, place)),
        _ => Vec2::ZERO,
    })
}

/// The first edge of an outline that a moving shape meets. It meets a solid edge only from outside,
/// so it can leave the solid, and slides over the place where two edges meet in a line.
pub fn sweep_outline(
    collider: &Collider,
    (shape, pose): (&dyn Shape, &Pose),
    direction: Vec2,
    options: ShapeCastOptions,
) -> Option<ShapeCastHit> {
    let (line, user_data, own) = (
        outline(collider)?,
        UserData::of(collider)?,
        collider.position(),
    );
    let (pose, direction) = (own.inv_mul(pose), own.inverse_transform_vector(direction));
    let bounds = shape.compute_aabb(&pose);
    let ray = Ray::new(bounds.center(), direction);
    let on_the_way = line.bvh().leaves(|node| {
        let grown = node.aabb().loosened(bounds.half_extents().max_element());
        query::RayCast::intersects_local_ray(&grown, &ray, options.max_time_of_impact)
    });
    let hits = on_the_way.filter_map(|number| {
        let edge = line.segment(number);
        if !user_data.is_one_way(number) && edge.normal()?.dot(direction) > -PARALLEL {
            return None;
        }
        let still = (&Pose::IDENTITY, Vec2::ZERO);
        query::cast_shapes(still.0, still.1, &edge, &pose, direction, shape, options).ok()?
    });
    let first = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
    Some(first.transform1_by(own))
}
