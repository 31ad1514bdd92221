//! Overlap tests that know outlines. Parry takes all that lies below a one-way segment for solid,
//! and only a circle for being inside an outline.

use glam::Vec2;
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::query::details::intersection_test_composite_shape_shape;
use rapier2d::parry::query::{self, DefaultQueryDispatcher};
use rapier2d::parry::shape::{Polyline, PolylineFlags, Shape};
use rapier2d::prelude::Collider;

use super::Label;

pub fn contains(collider: &Collider, point: Vec2) -> bool {
    let Some(outline) = outline(collider) else {
        return collider.shape().contains_point(collider.position(), point);
    };
    let (point, label) = (collider.position().inverse() * point, Label::of(collider));
    let above = Aabb::new(point, point.with_y(f32::MAX));
    let solid = (outline.bvh().intersect_aabb(&above))
        .filter(|&number| !label.is_some_and(|it| it.is_one_way(number)));
    // On the way up from inside, it leaves the solid more often than it enters.
    let crossings = solid.map(|number| {
        let (from, to) = (outline.segment(number).a, outline.segment(number).b);
        let leftward = i32::from(from.x > point.x) - i32::from(to.x > point.x);
        let is_above = (to - from).perp_dot(point - from) * leftward as f32 > 0.0;
        leftward * i32::from(is_above)
    });
    crossings.sum::<i32>() > 0
}

pub fn overlaps(collider: &Collider, shape: &dyn Shape, pose: &Pose) -> bool {
    let Some(outline) = outline(collider) else {
        let found = query::intersection_test(collider.position(), collider.shape(), pose, shape);
        return found.is_ok_and(|it| it.intersecting);
    };
    let place = collider.position().inv_mul(pose);
    let found =
        intersection_test_composite_shape_shape(&DefaultQueryDispatcher, &place, outline, shape);
    found.intersecting || contains(collider, shape.compute_aabb(pose).center())
}

fn outline(collider: &Collider) -> Option<&Polyline> {
    let line = collider.shape().as_polyline();
    line.filter(|line| line.flags().contains(PolylineFlags::ORIENTED))
}
