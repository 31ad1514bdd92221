//! Takes a shape apart into convex pieces.

use glam::Vec2;
use quadrille_math as math;
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::shape::{PolylineFlags, Shape, TypedShape};

use super::shapes::rounded;

/// Up to this many points, `faces` uses its slower and more exact method.
const FEW_POINTS: usize = 240;

/// A point, a segment or a counter-clockwise convex polygon, grown by a radius.
#[derive(Clone)]
pub struct ConvexPiece {
    pub points: Vec<Vec2>,
    pub radius: f32,
    /// For a segment of an outline, which has only one side: its number.
    pub segment: Option<u32>,
}

impl ConvexPiece {
    /// The outward normal of each edge.
    pub fn normals(&self) -> impl Iterator<Item = Vec2> {
        let edges = self.points.iter().zip(self.points.iter().cycle().skip(1));
        edges.filter_map(|(from, to)| (*from - *to).perp().try_normalize())
    }

    /// The outward normal of each edge, and how far it reaches along that.
    pub fn faces(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let edges = self.points.iter().zip(self.points.iter().cycle().skip(1));
        edges.filter_map(|(from, to)| {
            let normal = (*from - *to).perp().try_normalize()?;
            // Testing all the points is safer against rounding, but takes quadratic time.
            Some(match self.points.len() <= FEW_POINTS {
                true => (normal, self.support(normal)),
                false => (normal, from.dot(normal) + self.radius),
            })
        })
    }

    /// The support function: how far it reaches along a unit vector.
    pub fn support(&self, direction: Vec2) -> f32 {
        let along = self.points.iter().map(|point| point.dot(direction));
        along.fold(f32::MIN, math::max) + self.radius
    }

    /// A polygon that follows its edge, counter-clockwise.
    pub fn perimeter(&self) -> Vec<Vec2> {
        match self.radius > 0.0 {
            true => rounded(&self.points, self.radius).collect(),
            false => self.points.clone(),
        }
    }
}

/// Visits the pieces as they lie at `pose`. With a `region`, it may leave out those outside that.
pub fn for_each_piece(
    shape: &dyn Shape,
    pose: &Pose,
    region: Option<Aabb>,
    visit: &mut dyn FnMut(ConvexPiece),
) {
    let mut piece = |points: &[Vec2], radius, segment| {
        let points = points.iter().map(|&point| pose.transform_point(point));
        visit(ConvexPiece {
            points: points.collect(),
            radius,
            segment,
        })
    };
    let local = || {
        region.map_or_else(
            || shape.compute_local_aabb(),
            |it| it.transform_by(&pose.inverse()),
        )
    };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => piece(&[Vec2::ZERO], ball.radius, None),
        TypedShape::Capsule(it) => piece(&[it.segment.a, it.segment.b], it.radius, None),
        TypedShape::Cuboid(cuboid) => {
            let half = cuboid.half_extents;
            let corners = [-half, half.with_y(-half.y), half, half.with_x(-half.x)];
            piece(&corners, 0.0, None);
        }
        TypedShape::Triangle(it) => piece(&[it.a, it.b, it.c], 0.0, None),
        TypedShape::ConvexPolygon(polygon) => piece(polygon.points(), 0.0, None),
        TypedShape::Polyline(line) => {
            let is_oriented = line.flags().contains(PolylineFlags::ORIENTED);
            for number in line.bvh().intersect_aabb(&local()) {
                let segment = line.segment(number);
                piece(&[segment.a, segment.b], 0.0, is_oriented.then_some(number));
            }
        }
        TypedShape::Compound(compound) => {
            for number in compound.bvh().intersect_aabb(&local()) {
                let (place, part) = &compound.shapes()[number as usize];
                for_each_piece(&**part, &(*pose * *place), None, visit);
            }
        }
        _ => {}
    }
}
