//! Tests whether a point is inside a tile collider, and finds the way out. Rapier knows only the
//! outline, whose edges each have the solid on their left. The answers come from those edges alone.

use glam::{DVec2, Vec2};
use quadrille_ecs::Entity;
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::query::PointQuery;
use rapier2d::parry::shape::Segment;
use rapier2d::prelude::{Collider, ColliderSet, QueryFilter};

use super::overlap::outline;
use super::tile_parts::Parts;
use super::{PhysicsState, UserData};
use crate::geometry::TileGeometry;

/// A way out ends this far outside the surface.
const CLEARANCE: f32 = 0.125;

/// What the solid tiles of one map cover. One-way tiles have no inside.
#[derive(Clone, Copy)]
pub struct TileArea<'a> {
    pub entity: Entity,
    /// The map's collider, or any of its parts, which all have the same body and settings.
    pub collider: &'a Collider,
    pose: Pose,
    /// In the collider's space.
    bounds: Aabb,
    parts: Option<(&'a Parts, &'a ColliderSet)>,
    /// Only an optimisation: it skips the search where there is no tile.
    tiles: Option<&'a TileGeometry>,
}

/// The shortest way out of an [`TileArea`], in the world.
#[derive(Clone, Copy)]
pub struct AreaExit {
    pub direction: Vec2,
    pub distance: f32,
}

impl PhysicsState {
    /// The area of an entity's tile collider, wherever its body is now.
    pub fn area(&self, entity: Entity) -> Option<TileArea<'_>> {
        let collider = self.colliders.get(self.colliders_of(entity).next()?)?;
        let mut area = TileArea::within(collider)?;
        area.pose = self.pose_of(collider);
        area.tiles = self.collider_links.get(entity)?.tiles.as_deref();
        if let Some(parts) = self.tiles.parts.get(&entity) {
            (area.bounds, area.parts) = (parts.bounds, Some((parts, &self.colliders)));
        }
        Some(area)
    }

    /// Whether an area is solid to this collider, and contains this point.
    pub fn holds(&self, area: &TileArea, collider: &Collider, point: Vec2) -> bool {
        !area.collider.is_sensor() && self.can_meet(collider, area.collider) && area.contains(point)
    }

    /// The areas that may hold a point, as the last step left them, in slot order.
    pub fn areas_near(&self, point: Vec2) -> Vec<TileArea<'_>> {
        let all = self.queries(QueryFilter::new());
        let near = all.intersect_aabb_conservative(Aabb::new(point, point));
        let outlines = near.filter_map(|(_, it)| outline(it).and(UserData::of(it)));
        let whole = outlines.filter(|it| !it.is_part).map(|it| it.entity);
        // Deep inside a map that is in parts, there is no part for the broad phase to find.
        let maps = whole.chain(self.maps_in_parts());
        let mut areas = Vec::from_iter(maps.filter_map(|it| self.area(it)));
        areas.sort_by_key(|it| it.entity);
        areas
    }
}

impl<'a> TileArea<'a> {
    /// The area within a collider's own outline, if it has one.
    pub fn within(collider: &'a Collider) -> Option<Self> {
        Some(Self {
            entity: UserData::of(collider)?.entity,
            collider,
            pose: *collider.position(),
            bounds: outline(collider)?.local_aabb(),
            parts: None,
            tiles: None,
        })
    }

    /// In the world.
    pub fn bounds(&self) -> Aabb {
        self.bounds.transform_by(&self.pose)
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.contains_local(self.pose.inverse_transform_point(point))
    }

    /// The way from a point inside to the nearest surface.
    pub fn nearest_exit(&self, point: Vec2) -> Option<AreaExit> {
        self.exit_where(point, |_, _| true)
    }

    /// Like [`nearest_exit`](Self::nearest_exit), but avoids two kinds of exit unless there is no
    /// other: one that leaves the map's bounds other than toward `up`, and one that ends at a point
    /// that `is_solid`. So nothing is put out of the world, or passed to and fro between two
    /// layers.
    pub fn safe_exit(
        &self,
        point: Vec2,
        up: Vec2,
        is_solid: impl Fn(Vec2) -> bool,
    ) -> Option<AreaExit> {
        let up = self.pose.inverse_transform_vector(up.normalize_or_zero());
        let is_safe = |end, way: Vec2| self.bounds.contains_local_point(end) || way.dot(up) > 0.1;
        let is_free = |end, _| !is_solid(self.pose.transform_point(end));
        (self.exit_where(point, |end, way| is_safe(end, way) && is_free(end, way)))
            .or_else(|| self.exit_where(point, is_safe))
            .or_else(|| self.exit_where(point, is_free))
            .or_else(|| self.nearest_exit(point))
    }

    /// `accepts` is given the end and the direction of a way, in the collider's space.
    fn exit_where(&self, point: Vec2, accepts: impl Fn(Vec2, Vec2) -> bool) -> Option<AreaExit> {
        let point = self.pose.inverse_transform_point(point);
        self.search_radii().find_map(|reach| {
            let mut ways = Vec::new();
            self.for_each_edge(Aabb::new(point, point).loosened(reach), |edge| {
                let way = edge.project_local_point(point, true).point - point;
                let face = (edge.a - edge.b).perp().normalize_or_zero();
                let direction = match way.length() > CLEARANCE {
                    true => way.normalize(),
                    false => face,
                };
                if way.length() <= reach && direction.dot(face) > 0.0 {
                    ways.push((way.length() + CLEARANCE, direction));
                }
            });
            ways.sort_by(|a, b| a.0.total_cmp(&b.0));
            // Where the shapes of tiles overlap, an edge can lie within the solid.
            let (distance, direction) = ways.into_iter().find(|&(distance, direction)| {
                let end = point + direction * distance;
                accepts(end, direction) && !self.contains_local(end)
            })?;
            let direction = self.pose.transform_vector(direction);
            Some(AreaExit {
                direction,
                distance,
            })
        })
    }

    /// A point is inside if the first edge that a ray from it meets faces away. Where shapes
    /// overlap, a ray from inside may first enter another of them, so four rays are tried.
    fn contains_local(&self, point: Vec2) -> bool {
        self.bounds.contains_local_point(point)
            && self.tiles.is_none_or(|tiles| tiles.may_cover(point))
            && [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X]
                .into_iter()
                .any(|direction| self.leaves_first(point, direction) == Some(true))
    }

    /// Whether a ray along an axis leaves the solid before it enters any. `None` if it does neither.
    fn leaves_first(&self, point: Vec2, direction: Vec2) -> Option<bool> {
        // An end that is exactly on the ray counts as beside it, so none slips between two edges.
        let (along, across) = (direction.as_dvec2(), direction.abs().as_dvec2().perp());
        let handedness = along.perp_dot(across) as i32;
        let place = |end: Vec2| {
            let offset = end.as_dvec2() - point.as_dvec2();
            DVec2::new(offset.dot(along), offset.dot(across))
        };
        self.search_radii().find_map(|reach| {
            let mut crossings = Vec::new();
            let ray = Aabb::from_points([point, point + direction * reach]);
            self.for_each_edge(ray, |edge| {
                let (from, to) = (place(edge.a), place(edge.b));
                let leaves = (i32::from(to.y > 0.0) - i32::from(from.y > 0.0)) * handedness;
                let distance = from.x + (to.x - from.x) * (from.y / (from.y - to.y));
                if leaves != 0 && distance > 0.0 && distance <= f64::from(reach) {
                    crossings.push((distance, leaves));
                }
            });
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A ray that grazes a corner enters and leaves at once.
            let places = crossings.chunk_by(|a, b| b.0 - a.0 < 1e-6);
            let mut sums = places.map(|place| place.iter().map(|it| it.1).sum::<i32>());
            sums.find(|&sum| sum != 0).map(|sum| sum > 0)
        })
    }

    /// Ever longer distances to search within, of which the last covers the whole map.
    fn search_radii(&self) -> impl Iterator<Item = f32> {
        let size = self.bounds.extents().length();
        let next = move |&reach: &f32| (reach < size).then_some(reach * 4.0);
        std::iter::successors(Some(16.0), next)
    }

    /// Visits the solid edges that may reach into `bounds`.
    fn for_each_edge(&self, bounds: Aabb, mut visit: impl FnMut(Segment)) {
        let mut visit_all = |collider: &Collider| {
            let Some((line, user_data)) = outline(collider).zip(UserData::of(collider)) else {
                return;
            };
            let numbers = line.bvh().intersect_aabb(&bounds);
            (numbers.filter(|&it| !user_data.is_one_way(it)))
                .for_each(|it| visit(line.segment(it)));
        };
        match self.parts {
            Some((parts, all)) => {
                (parts.near(bounds).filter_map(|it| all.get(it))).for_each(visit_all)
            }
            None => visit_all(self.collider),
        }
    }
}
