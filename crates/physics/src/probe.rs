//! Questions about the colliders: ray and shape casts, overlaps and contacts.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use rapier2d::math::Pose;
use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::{self as rapier, Aabb, ColliderHandle, QueryFilter, QueryPipeline, Ray};

use crate::Collider;
use crate::geometry::{Layout, build};
use crate::limits::{ANY, both_within, within};
use crate::simulation::{Label, Simulation, State, contains, overlaps};

/// A system parameter that gives a [`Probe`]. It conflicts with no query.
#[derive(SystemParam)]
pub struct Physics<'w> {
    state: Option<Res<'w, State>>,
    present: Query<'w, Entity, With<Collider>>,
}

impl Physics<'_> {
    /// A probe that finds every collider but sensors.
    pub fn probe(&self) -> Probe<'_> {
        Probe::new(self.state.as_deref(), Present::InSystem(self))
    }
}

/// Asks about the colliders, where the last step left them. One that has been removed or despawned
/// since is not found. A question with a NaN or an infinity in it finds nothing.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    simulation: Option<&'a Simulation>,
    present: Present<'a>,
    except: Option<Entity>,
    layers: Option<u32>,
    sensors: bool,
    angle: f32,
}

#[derive(Clone, Copy)]
enum Present<'a> {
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
        Self::new(world.find_resource(), Present::InWorld(world))
    }

    fn new(state: Option<&'a State>, present: Present<'a>) -> Self {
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
        let (direction, length) = way(from, to)?;
        let ray = Ray::new(from, direction);
        let (handle, hit) = self.ask(|all| all.cast_ray_and_get_normal(&ray, length, true))??;
        let distance = hit.time_of_impact;
        Some(CastHit {
            entity: self.entity(handle)?,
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
        let (Some(shape), Some((direction, length))) = (self.shape(shape)?, way(from, to)) else {
            return Ok(None);
        };
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let pose = Pose::new(from, self.angle);
        let found = self.ask(|all| all.cast_shape(&pose, direction, &*shape, options));
        Ok(found.flatten().and_then(|(handle, hit)| {
            Some(CastHit {
                entity: self.entity(handle)?,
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
        let (Some(shape), Some(_)) = (self.shape(shape)?, way(at, at)) else {
            return Ok(Vec::new());
        };
        let pose = Pose::new(at, self.angle);
        Ok(self.within(shape.compute_aabb(&pose), |it| overlaps(it, &*shape, &pose)))
    }

    /// The colliders that this point is in.
    pub fn at_point(&self, point: Vec2) -> Vec<Entity> {
        self.within(Aabb::new(point, point), |it| contains(it, point))
    }

    /// The colliders whose contact with this entity's has begun and not ended. For a sensor, that
    /// is what it holds.
    pub fn touching(&self, entity: Entity) -> Vec<Entity> {
        let found = self.simulation.filter(|_| self.is_present(entity));
        let Some((simulation, own)) = found.and_then(|it| Some((it, it.collider_of(entity)?)))
        else {
            return Vec::new();
        };
        let contacts = (simulation.narrow_phase.contact_pairs_with(own))
            .map(|it| (it.collider1, it.collider2, it.has_any_active_contact()));
        let others = (contacts.chain(simulation.narrow_phase.intersection_pairs_with(own)))
            .filter_map(|(a, b, touches)| touches.then_some(if a == own { b } else { a }));
        let is_found = |it: &rapier::Collider| self.accepts(simulation, it);
        self.list(others.filter(|&other| simulation.colliders.get(other).is_some_and(is_found)))
    }

    fn within(&self, bounds: Aabb, test: impl Fn(&rapier::Collider) -> bool) -> Vec<Entity> {
        let found = self.ask(|all| {
            let near = all.intersect_aabb_conservative(bounds);
            self.list(near.filter(|it| test(it.1)).map(|it| it.0))
        });
        found.unwrap_or_default()
    }

    fn shape(&self, collider: &Collider) -> Result<Option<rapier::SharedShape>> {
        let built = build(collider, Layout::PLAIN, None);
        let built = built.map_err(|fault| fault.context("physics refuses a probe"))?;
        let is_sound = within("", self.angle, ANY).is_ok();
        Ok(built.filter(|_| is_sound).map(|built| built.shape))
    }

    fn ask<T>(&self, question: impl FnOnce(&QueryPipeline) -> T) -> Option<T> {
        let simulation = self.simulation?;
        let accepts = |_, collider: &rapier::Collider| self.accepts(simulation, collider);
        Some(question(
            &simulation.queries(QueryFilter::new().predicate(&accepts)),
        ))
    }

    fn accepts(&self, simulation: &Simulation, collider: &rapier::Collider) -> bool {
        let member = collider.collision_groups().memberships.bits();
        let carrier = || Label::read(simulation.bodies.get(collider.parent()?)?.user_data);
        let is_left_out = |label: Label| Some(label.entity) == self.except;
        (self.sensors || !collider.is_sensor())
            && self.layers.is_none_or(|mask| mask & member != 0)
            && Label::of(collider).is_some_and(|it| self.is_present(it.entity) && !is_left_out(it))
            && !(self.except.is_some() && carrier().is_some_and(is_left_out))
    }

    fn is_present(&self, entity: Entity) -> bool {
        match self.present {
            Present::InSystem(physics) => physics.present.contains(entity),
            Present::InWorld(world) => world.has::<Collider>(entity),
        }
    }

    fn entity(&self, handle: ColliderHandle) -> Option<Entity> {
        Label::of(self.simulation?.colliders.get(handle)?).map(|label| label.entity)
    }

    fn list(&self, handles: impl Iterator<Item = ColliderHandle>) -> Vec<Entity> {
        let mut entities = Vec::from_iter(handles.filter_map(|handle| self.entity(handle)));
        entities.sort_unstable();
        entities
    }
}

/// The direction and the length of a cast, if its ends are in range.
fn way(from: Vec2, to: Vec2) -> Option<(Vec2, f32)> {
    (both_within("", from, ANY).and(both_within("", to, ANY))).ok()?;
    Some(((to - from).normalize_or(Vec2::X), from.distance(to)))
}
