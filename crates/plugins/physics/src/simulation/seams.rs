//! Makes fixed colliders that touch act as one. A contact with a corner or a face that a neighbour
//! hides is dropped, or it would knock a ball aside and catch a sliding box.

use glam::Vec2;
use quadrille_ecs::{Entity, Set};
use quadrille_math as math;
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::shape::{Polyline, ShapeType};
use rapier2d::prelude::{ActiveHooks, Collider, ColliderHandle, QueryFilter};

use super::{PhysicsState, UserData};
use crate::geometry::{ConvexPiece, for_each_piece};

/// Colliders that are closer than this touch.
const FLUSH: f32 = 0.05;
/// How deep a body may lie in the ground that it slides on.
const SKIM: f32 = 0.5;
/// The sine of an angle that counts as none.
const STRAIGHT: f32 = 0.01;
/// A collider with more neighbours than this has its other seams left as they are.
const MAX_NEIGHBORS: usize = 32;

impl PhysicsState {
    /// Finds the neighbours of these fixed colliders, and of those around them, anew. A neighbour
    /// that has since gone or moved does no harm in a list.
    pub(super) fn find_seams(&mut self, changed: &[ColliderHandle]) {
        let around = changed.iter().flat_map(|&it| self.neighbors(it, false));
        let affected = around.chain(changed.iter().copied());
        let affected = affected.filter_map(|it| UserData::of(self.colliders.get(it)?));
        for entity in Set::<Entity>::from_iter(affected.map(|user_data| user_data.entity)) {
            let Some(handle) = self.colliders_of(entity).next() else {
                continue;
            };
            let neighbors = self.neighbors(handle, true);
            if !neighbors.is_empty() {
                let hooks = ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS;
                self.solver
                    .edit(move |sets| sets.colliders[handle].set_active_hooks(hooks));
            }
            if let Some(link) = self.collider_links.get_mut(entity) {
                link.neighbors = neighbors;
            }
        }
    }

    fn neighbors(&self, handle: ColliderHandle, at_corners: bool) -> Vec<ColliderHandle> {
        let is_fixed = |it: &&Collider| it.parent().is_some_and(|it| self.bodies[it].is_fixed());
        let own = self.colliders.get(handle).filter(is_fixed);
        let Some((own, piece)) = own.and_then(|own| Some((own, polygon(own)?))) else {
            return Vec::new();
        };
        let queries = self.queries(QueryFilter::only_fixed().exclude_collider(handle));
        let near = queries.intersect_aabb_conservative(own.compute_aabb().loosened(FLUSH));
        let touches =
            |other: ConvexPiece| !at_corners || piece.points.iter().any(|&it| holds(&other, it));
        let found = near.filter(|(_, other)| polygon(other).is_some_and(touches));
        let most = if at_corners {
            MAX_NEIGHBORS
        } else {
            64 * MAX_NEIGHBORS
        };
        found.map(|(handle, _)| handle).take(most).collect()
    }
}

/// Whether the neighbours hide where `own` is touched, at `points`, by a shape with its middle at
/// `visitor`. The normal points out of `own`.
pub fn is_hidden<'a>(
    own: &Collider,
    neighbors: impl Iterator<Item = &'a Collider>,
    (points, normal): (&[Vec2], Vec2),
    visitor: Vec2,
) -> bool {
    let Some(own) = polygon(own) else {
        return false;
    };
    let mut neighbors = neighbors.filter_map(polygon);
    let Some(face) = own.normals().position(|it| it.dot(normal) > 1.0 - 1e-6) else {
        // The contact is at a corner, which is hidden if a neighbour goes on from it toward the
        // visitor.
        let corner = (own.points.iter()).max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
        let goes_on = |it: &ConvexPiece| it.support(normal) > own.support(normal) + FLUSH / 8.0;
        return corner.is_some_and(|&at| neighbors.any(|it| holds(&it, at) && goes_on(&it)));
    };
    let (from, to) = (own.points[face], own.points[(face + 1) % own.points.len()]);
    // Only a visitor that is past a face's end can have come at it through a neighbour.
    let Some((end, other)) = [(from, to), (to, from)]
        .into_iter()
        .find(|&(end, other)| (visitor - end).dot(end - other) > 0.0)
    else {
        return false;
    };
    let inward = (other - end).normalize_or_zero();
    let covers = |it: &ConvexPiece, point: Vec2| {
        let along = math::max((point - end).dot(inward), 8.0 * FLUSH);
        holds(it, end + inward * along + normal * 2.0 * FLUSH)
    };
    neighbors.any(|it| covers(&it, end) && points.iter().all(|&point| covers(&it, point)))
}

/// Whether a contact is with an end of a segment at which the line bends toward the visitor, as at the
/// foot of a slope. A box lies a little in the ground, and its side would stop at that point. The
/// normal points out of the line, in its own space.
pub fn is_concave_corner(line: &Polyline, segment: u32, normal: Vec2) -> Option<bool> {
    let (points, [a, b]) = (line.vertices(), *line.indices().get(segment as usize)?);
    let (a, b) = (a as usize, b as usize);
    let along = (points[b] - points[a]).try_normalize()?;
    let (end, onward, next) = match normal.dot(along) {
        lean if lean > STRAIGHT => (b, along, Some(b + 1)),
        lean if lean < -STRAIGHT => (a, -along, a.checked_sub(1)),
        _ => return Some(false),
    };
    Some(match line.pseudo_normals() {
        // An outline has an outside, and a corner's normal is halfway between those of its faces.
        Some(corners) => corners.get(end)?.dot(onward) < -STRAIGHT,
        // A chain's points are in order.
        None => {
            (*points.get(next?)? - points[end])
                .try_normalize()?
                .dot(normal)
                > STRAIGHT
        }
    })
}

/// Whether a fast visitor, on its way to `end`, only skims one face of `own`.
pub fn is_skimmed(own: &Collider, visitor: &Collider, end: &Pose) -> bool {
    let mut swept = Vec::new();
    for pose in [visitor.position(), end] {
        for_each_piece(visitor.shape(), pose, None, &mut |piece| swept.push(piece));
    }
    polygon(own).is_some_and(|own| {
        let gap = |piece: &ConvexPiece, normal: Vec2| -piece.support(-normal) - own.support(normal);
        (own.normals()).any(|normal| swept.iter().all(|piece| gap(piece, normal) > -SKIM))
    })
}

fn polygon(collider: &Collider) -> Option<ConvexPiece> {
    use ShapeType::{ConvexPolygon, Cuboid, Triangle};
    let (shape, mut piece) = (collider.shape(), None);
    if !collider.is_sensor() && matches!(shape.shape_type(), Cuboid | Triangle | ConvexPolygon) {
        for_each_piece(shape, collider.position(), None, &mut |it| piece = Some(it));
    }
    piece
}

fn holds(piece: &ConvexPiece, point: Vec2) -> bool {
    (piece.normals().zip(&piece.points)).all(|(normal, &on)| normal.dot(point - on) <= FLUSH)
}
