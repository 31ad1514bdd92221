//! Spatial queries on the colliders: ray and shape casts, overlaps and contacts.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use rapier2d::math::Pose;
use rapier2d::parry::query::{ShapeCastHit, ShapeCastOptions};
use rapier2d::parry::shape::Shape;
use rapier2d::prelude::{self as rapier, Aabb, ColliderHandle, QueryFilter, QueryPipeline, Ray};

use crate::collider::Collider;
use crate::geometry::{Layout, build};
use crate::limits::{MOTION_RANGE, check_range, check_range_xy};
use crate::simulation::{
    PhysicsState, State, TileArea, UserData, inner_point, outline, overlaps, sweep_outline,
};

/// A system parameter that gives a [`Probe`]. It conflicts with no query.
#[derive(SystemParam)]
pub struct Physics<'w> {
    state: Option<Res<'w, State>>,
    present: Query<'w, Entity, With<Collider>>,
}

impl Physics<'_> {
    /// A probe that finds every collider but sensors.
    pub fn probe(&self) -> Probe<'_> {
        Probe::new(self.state.as_deref(), LiveColliders::InSystem(self))
    }
}

/// Asks about the colliders, where the last step left them. One that has been removed or despawned
/// since is not found. A question with a NaN or an infinity in it finds nothing.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    simulation: Option<&'a PhysicsState>,
    present: LiveColliders<'a>,
    except: Option<Entity>,
    layers: Option<u32>,
    sensors: bool,
    angle: f32,
}

/// Where to check that an entity still has its `Collider`.
#[derive(Clone, Copy)]
enum LiveColliders<'a> {
    InSystem(&'a Physics<'a>),
    InWorld(&'a World),
}

/// The first thing in the way of a cast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The entity of the collider.
    pub entity: Entity,
    /// Where the two touch.
    pub point: Vec2,
    /// Out of the collider there. It is zero for a ray that starts inside.
    pub normal: Vec2,
    /// How far the cast went.
    pub distance: f32,
}

/// What to look for.
impl<'a> Probe<'a> {
    /// As [`Physics::probe`], outside a system.
    pub fn of(world: &'a World) -> Self {
        Self::new(world.find_resource(), LiveColliders::InWorld(world))
    }

    fn new(state: Option<&'a State>, present: LiveColliders<'a>) -> Self {
        Self {
            simulation: state.map(|state| &*state.0),
            present,
            except: None,
            layers: None,
            sensors: false,
            angle: 0.0,
        }
    }

    /// Leaves out this entity's collider, and all those of its body. It replaces an earlier one.
    #[must_use]
    pub fn except(self, entity: Entity) -> Self {
        let except = Some(entity);
        Self { except, ..self }
    }

    /// Finds only the members of these [layers](crate::CollisionLayers).
    #[must_use]
    pub fn on_layers(self, mask: u32) -> Self {
        let layers = Some(mask);
        Self { layers, ..self }
    }

    /// Finds sensors too.
    #[must_use]
    pub fn with_sensors(self) -> Self {
        let sensors = true;
        Self { sensors, ..self }
    }

    /// Turns the shape of [`sweep`](Self::sweep) and [`overlapping`](Self::overlapping).
    #[must_use]
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }
}

/// Questions. Lists come in slot order.
impl Probe<'_> {
    /// The first collider on the line from one point to another.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<CastHit> {
        let (direction, length) = cast_direction(from, to)?;
        if let Some(area) = self.areas_at(from).first() {
            return Some(CastHit {
                entity: area.entity,
                point: from,
                normal: Vec2::ZERO,
                distance: 0.0,
            });
        }
        let ray = Ray::new(from, direction);
        let (handle, hit) =
            self.with_queries(|all| all.cast_ray_and_get_normal(&ray, length, true))??;
        let distance = hit.time_of_impact;
        Some(CastHit {
            entity: self.user_data(handle)?.entity,
            point: ray.point_at(distance),
            normal: if distance > 0.0 {
                hit.normal
            } else {
                Vec2::ZERO
            },
            distance,
        })
    }

    /// The first collider that `shape` meets on its way from one point to another. It may leave one
    /// that it starts in.
    ///
    /// # Errors
    ///
    /// If an entity with no other component could not have the shape.
    pub fn sweep(&self, shape: &Collider, from: Vec2, to: Vec2) -> Result<Option<CastHit>> {
        let (Some(shape), Some((direction, length))) =
            (self.shape(shape)?, cast_direction(from, to))
        else {
            return Ok(None);
        };
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let pose = Pose::new(from, self.angle);
        let start = inner_point(&*shape, &pose);
        let areas = self.areas_at(start);
        for area in &areas {
            let exit = area.nearest_exit(start);
            if let Some(exit) = exit.filter(|it| it.direction.dot(direction) < 0.0) {
                return Ok(Some(CastHit {
                    entity: area.entity,
                    point: start + exit.direction * exit.distance,
                    normal: exit.direction,
                    distance: 0.0,
                }));
            }
        }
        let mut found = self
            .with_queries(|all| all.cast_shape(&pose, direction, &*shape, options))
            .flatten();
        // Rapier would stop the shape at the back of an outline, and where two parts of one meet.
        let is_part = |(handle, _)| self.user_data(handle).is_some_and(|it| it.is_part);
        if !areas.is_empty() || found.is_some_and(is_part) {
            found = self.sweep_by_edges((&*shape, &pose), direction, options);
        }
        Ok(found.and_then(|(handle, hit)| {
            Some(CastHit {
                entity: self.user_data(handle)?.entity,
                point: hit.witness1,
                normal: hit.normal1,
                distance: hit.time_of_impact,
            })
        }))
    }

    /// The colliders that `shape` would overlap at this point.
    ///
    /// # Errors
    ///
    /// As [`sweep`](Self::sweep).
    pub fn overlapping(&self, shape: &Collider, at: Vec2) -> Result<Vec<Entity>> {
        let (Some(shape), Some(_)) = (self.shape(shape)?, cast_direction(at, at)) else {
            return Ok(Vec::new());
        };
        let pose = Pose::new(at, self.angle);
        let (bounds, point) = (shape.compute_aabb(&pose), inner_point(&*shape, &pose));
        Ok(self.within(bounds, point, |it| overlaps(it, &*shape, &pose)))
    }

    /// The colliders that this point is in.
    pub fn at_point(&self, point: Vec2) -> Vec<Entity> {
        self.within(Aabb::new(point, point), point, |it| {
            outline(it).is_none() && it.shape().contains_point(it.position(), point)
        })
    }

    /// The colliders whose contact with this entity's has begun and not ended. For a sensor, that
    /// is what it holds.
    pub fn touching(&self, entity: Entity) -> Vec<Entity> {
        let Some(simulation) = self.simulation.filter(|_| self.is_present(entity)) else {
            return Vec::new();
        };
        let buried = (simulation.buried_with(entity)).filter_map(|other| {
            simulation
                .colliders
                .get(simulation.colliders_of(other).next()?)
        });
        let others = simulation.touched_by(entity).map(|it| it.0).chain(buried);
        list(others.filter(|it| self.accepts(simulation, it)))
    }
}

impl Probe<'_> {
    /// The colliders in `bounds` that pass a test, and the tile maps that `point` is inside.
    fn within(
        &self,
        bounds: Aabb,
        point: Vec2,
        test: impl Fn(&rapier::Collider) -> bool,
    ) -> Vec<Entity> {
        let found = self.with_queries(|all| {
            let near = all.intersect_aabb_conservative(bounds).map(|it| it.1);
            let areas = self.areas_at(point).into_iter().map(|it| it.collider);
            list(near.filter(|it| test(it)).chain(areas))
        });
        found.unwrap_or_default()
    }

    /// The tile maps that a point is inside, in slot order.
    fn areas_at(&self, point: Vec2) -> Vec<TileArea<'_>> {
        let Some(simulation) = self.simulation else {
            return Vec::new();
        };
        let mut areas = simulation.areas_near(point);
        areas.retain(|it| self.accepts(simulation, it.collider) && it.contains(point));
        areas
    }

    /// A sweep that meets outlines only from outside.
    fn sweep_by_edges(
        &self,
        (shape, pose): (&dyn Shape, &Pose),
        direction: Vec2,
        options: ShapeCastOptions,
    ) -> Option<(ColliderHandle, ShapeCastHit)> {
        let simulation = self.simulation?;
        let is_plain =
            |_, it: &rapier::Collider| outline(it).is_none() && self.accepts(simulation, it);
        let plain = simulation.queries(QueryFilter::new().predicate(&is_plain));
        let mut first = plain.cast_shape(pose, direction, shape, options);
        let end = pose.append_translation(direction * options.max_time_of_impact);
        self.with_queries(|all| {
            for (handle, it) in
                all.intersect_aabb_conservative(shape.compute_swept_aabb(pose, &end))
            {
                let farthest = first.map_or(options.max_time_of_impact, |it| it.1.time_of_impact);
                let options = ShapeCastOptions {
                    max_time_of_impact: farthest,
                    ..options
                };
                let hit = sweep_outline(it, (shape, pose), direction, options);
                first = hit.map(|hit| (handle, hit)).or(first);
            }
        });
        first
    }

    fn shape(&self, collider: &Collider) -> Result<Option<rapier::SharedShape>> {
        let built = build(collider, Layout::PLAIN, None);
        let built = built.map_err(|error| error.context("physics refuses a probe"))?;
        let is_valid = check_range("", self.angle, MOTION_RANGE).is_ok();
        Ok(built.filter(|_| is_valid).map(|built| built.shape))
    }

    fn with_queries<T>(&self, question: impl FnOnce(&QueryPipeline) -> T) -> Option<T> {
        let simulation = self.simulation?;
        let accepts = |_, collider: &rapier::Collider| self.accepts(simulation, collider);
        Some(question(
            &simulation.queries(QueryFilter::new().predicate(&accepts)),
        ))
    }

    fn accepts(&self, simulation: &PhysicsState, collider: &rapier::Collider) -> bool {
        let member = collider.collision_groups().memberships.bits();
        let carrier = || UserData::read(simulation.bodies.get(collider.parent()?)?.user_data);
        let is_left_out = |user_data: UserData| Some(user_data.entity) == self.except;
        (self.sensors || !collider.is_sensor())
            && self.layers.is_none_or(|mask| mask & member != 0)
            && UserData::of(collider)
                .is_some_and(|it| self.is_present(it.entity) && !is_left_out(it))
            && !(self.except.is_some() && carrier().is_some_and(is_left_out))
    }

    fn is_present(&self, entity: Entity) -> bool {
        match self.present {
            LiveColliders::InSystem(physics) => physics.present.contains(entity),
            LiveColliders::InWorld(world) => world.has::<Collider>(entity),
        }
    }

    fn user_data(&self, handle: ColliderHandle) -> Option<UserData> {
        UserData::of(self.simulation?.colliders.get(handle)?)
    }
}

/// The entities of some colliders, each once, in slot order.
fn list<'a>(colliders: impl Iterator<Item = &'a rapier::Collider>) -> Vec<Entity> {
    let mut entities = Vec::from_iter(colliders.filter_map(UserData::of).map(|it| it.entity));
    entities.sort_unstable();
    entities.dedup();
    entities
}

/// The direction and the length of a cast, if its ends are in range.
fn cast_direction(from: Vec2, to: Vec2) -> Option<(Vec2, f32)> {
    (check_range_xy("", from, MOTION_RANGE).and(check_range_xy("", to, MOTION_RANGE))).ok()?;
    Some(((to - from).normalize_or(Vec2::X), from.distance(to)))
}
