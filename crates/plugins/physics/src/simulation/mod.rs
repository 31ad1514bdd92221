//! Rapier's world, and the systems that sync it with the entities.
//!
//! Each entity that physics knows has a *link*: its rapier handle, and the values that its
//! components had at the last sync. A tick compares the two for the entities that `changes` names,
//! and writes back the bodies that are awake. So what sleeps costs nothing.

mod area;
mod bodies;
mod buried;
mod changes;
mod characters;
mod colliders;
mod contacts;
mod heaps;
mod hierarchy;
mod hooks;
mod joints;
mod overlap;
mod results;
mod roster;
mod seams;
mod stored;
mod tile_parts;
mod user_data;

use std::fmt;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_ecs::{Map, Set};
use quadrille_math as math;
use quadrille_rapier::{BodySet, Sets, Solver};
use quadrille_runtime::Time;
use rapier2d::math::Pose;
use rapier2d::prelude::{
    self as rapier, ColliderHandle, IntegrationParameters, QueryFilter, QueryPipeline,
    RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use crate::body::{Body, Gravity};
use crate::character::Character;
use crate::collider::Collider;
use crate::limits::{FirstError, MOTION_RANGE, TOP_SPEED, check_range_xy};
use bodies::KinematicMove;
use changes::{Changes, Followed, Moment};
use colliders::ColliderLink;
use contacts::ContactCollector;
use hierarchy::Hierarchy;
use joints::JointLink;
use roster::Roster;
use tile_parts::Parts;

pub use area::TileArea;
pub use bodies::{BodyLink, Kind};
pub use overlap::{inner_point, outline, overlaps, sweep_outline};
pub use user_data::UserData;

/// The units in one of rapier's metres, which scales its tolerances: contacts begin a unit apart.
const METRE: f32 = 50.0;
/// A longer tick is cut into steps, up to `MAX_STEPS` of them.
const LONGEST_STEP: f32 = 1.0 / 29.0;
const MAX_STEPS: f32 = 64.0;
/// A shorter tick counts as a pause, since speeds are worked out by dividing by it.
const SHORTEST_TICK: f32 = 1e-7;

/// All that physics remembers. The `_` keeps it out of levels and dumps.
// Saves record this type's name among the parameters of a system that takes `Physics`.
#[resource(name = "quadrille:_physics", manual_serde)]
#[derive(Clone, Debug, Default)]
pub struct State(pub Box<PhysicsState>);

/// It is read as rapier's [`Sets`] too.
#[derive(Clone, Default)]
pub struct PhysicsState {
    solver: Solver,
    pub body_links: Roster<BodyLink>,
    collider_links: Roster<ColliderLink>,
    joint_links: Roster<JointLink>,
    /// The fixed body that joints to the world hold on to.
    ground: Option<RigidBodyHandle>,
    tiles: TileState,

    // The rest only saves work, so a save leaves it out.
    /// When `unsynced` was last added to. With `None`, the next tick compares everything.
    looked_at: Option<Moment>,
    unsynced: Changes,
    /// The gravity that the links have.
    gravity: Vec2,
    /// The entities that have a tile collider.
    tile_maps: Set<Entity>,
    /// The bodies that have moved or changed since the last look for buried ones, those that were
    /// buried then, and those whose components are yet to be written.
    restless: BodySet,
}

impl Deref for PhysicsState {
    type Target = Sets;

    #[inline]
    fn deref(&self) -> &Sets {
        &self.solver
    }
}

/// What rapier does not know of tile maps.
#[derive(Clone, Default, Serialize, Deserialize)]
struct TileState {
    parts: Map<Entity, Parts>,
    /// The contacts of colliders that are wholly inside a map: each both ways round, and sorted.
    buried: Vec<buried::Pair>,
}

impl fmt::Debug for PhysicsState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (bodies, colliders) = (self.body_links.len(), self.collider_links.len());
        write!(f, "{bodies} bodies, {colliders} colliders")
    }
}

/// The state that the stages of one tick share.
#[derive(Default)]
pub struct TickContext {
    pub delta: f32,
    pub gravity: Vec2,
    pub first_error: FirstError,
    hierarchy: Hierarchy,
    kinematic_moves: Vec<KinematicMove>,
    /// Colliders that are new, changed or teleported, which are checked for heaps.
    placed: Vec<ColliderHandle>,
    /// Colliders that have gone, whose contacts have yet to be reported as ended.
    retired: Vec<(ColliderHandle, Entity)>,
    retired_bodies: Vec<RigidBodyHandle>,
    /// Bodies whose colliders have changed.
    needs_mass: Vec<RigidBodyHandle>,
    /// Fixed colliders that are new, or have changed or moved, whose seams must be found again.
    needs_seams: Vec<ColliderHandle>,
    /// Entities at and below which a dynamic body that has a parent may need writing.
    moved: Vec<Entity>,
}

type Physical = Or<(With<Body>, With<Character>, With<Collider>)>;

/// The system that moves bodies and characters, after the game's own and after `motion`. To see
/// where they end up in the same tick, add a system `.after(physics::step)`.
///
/// # Errors
///
/// If an entity has a value that physics refuses. The others move all the same.
pub fn step(world: &mut World) -> Result {
    let delta = world.resource::<Time>()?.delta();
    advance(world, if delta < SHORTEST_TICK { 0.0 } else { delta })
}

/// Takes in the colliders that have come since the last step, as a level's do, so that the game's
/// systems can cast against them at once. No time passes.
pub fn admit(world: &mut World) -> Result {
    match has_new_colliders(world) {
        true => advance(world, 0.0),
        false => Ok(()),
    }
}

fn has_new_colliders(world: &mut World) -> bool {
    let Some(mut state) = world.remove_resource::<State>() else {
        return !world.query_ref::<Entity, With<Collider>>().is_empty();
    };
    state.0.look_for_changes(world);
    let is_new =
        |entity| world.has::<Collider>(entity) && state.0.collider_links.get(entity).is_none();
    let slots = state.0.unsynced.colliders.iter();
    let has_new = slots.filter_map(|&it| world.entity_in(it)).any(is_new);
    world.insert_resource(state);
    has_new
}

fn advance(world: &mut World, delta: f32) -> Result {
    let is_used = !world.query_filtered::<Entity, Physical>().is_empty();
    if !is_used && !world.has_resource::<State>() {
        return Ok(());
    }
    let gravity = world
        .find_resource::<Gravity>()
        .map_or(Vec2::ZERO, |it| it.0);
    check_range_xy("the `gravity`", gravity, MOTION_RANGE)?;
    let mut state = world.remove_resource::<State>().unwrap_or_default();
    let mut tick = |state: &mut State| state.0.tick(world, delta, gravity);
    // Rapier trusts its own state, and a save can have been tampered with.
    let outcome = catch_unwind(AssertUnwindSafe(|| tick(&mut state))).unwrap_or_else(|_| {
        tracing::warn!("the state of physics is unsound, and is rebuilt from the components");
        state = State::default();
        tick(&mut state)
    });
    if is_used {
        world.insert_resource(state);
    }
    outcome
}

impl PhysicsState {
    fn look_for_changes(&mut self, world: &mut World) {
        let changes = changes::changes_since(world, &mut self.looked_at).unwrap_or_else(|| {
            (self.restless).extend(self.solver.bodies.iter().map(|(handle, _)| handle));
            let linked = (self.body_links.iter().map(|it| it.0))
                .chain(self.collider_links.iter().map(|it| it.0))
                .chain(self.joint_links.iter().map(|it| it.0));
            let all = world.query_ref::<Entity, Followed>();
            let bodies = Vec::from_iter(linked.chain(&all).map(Entity::slot));
            let colliders = bodies.clone();
            Changes { bodies, colliders }
        });
        self.unsynced.add(changes);
    }

    fn tick(&mut self, world: &mut World, delta: f32, gravity: Vec2) -> Result {
        let mut context = TickContext {
            delta,
            gravity,
            ..TickContext::default()
        };
        let mut in_parts = Set::from_iter(self.maps_in_parts());
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.looked_at = None;
        }
        self.look_for_changes(world);
        let changes = std::mem::take(&mut self.unsynced);
        self.read_bodies(world, &changes.bodies, &mut context);
        self.read_colliders(world, changes.colliders, &mut context);
        self.read_joints(world, &changes.bodies, &mut context);
        in_parts.extend(self.maps_in_parts());
        let buried = self.find_buried(&context);
        let mut unwritten = std::mem::replace(&mut self.restless, buried.holders.clone());

        let collector = ContactCollector::new(std::mem::take(&mut context.retired));
        let steps = math::clamp((delta / LONGEST_STEP).ceil(), 1.0, MAX_STEPS);
        for step in 1..=steps as u32 {
            for movement in &context.kinematic_moves {
                movement.set_target(&mut self.solver, step as f32 / steps);
            }
            self.solve(delta / steps, gravity, &collector);
            for &handle in self.solver.overflowed() {
                let error = Error::new("the forces on it are too great to work out");
                if let Some(user_data) = UserData::read(self.bodies[handle].user_data) {
                    context.first_error.record(world, user_data.entity, error);
                }
            }
        }
        // A step of no time leaves the broad phase's tree in the workspace, until the next step.
        for _ in 0..2 {
            if self.queries(QueryFilter::new()).bvh.is_empty() {
                self.solve(0.0, gravity, &collector);
            }
        }
        self.push_out(&buried);
        let mut events = collector.finish();
        self.merge_contacts(buried, &in_parts, &mut events);
        events.send(world);
        self.find_seams(&context.needs_seams);

        if delta > 0.0 {
            unwritten.add_all(&self.restless);
            self.write_results(world, &unwritten, &mut context);
            characters::move_all(self, world, &mut context);
            self.write_children(world, context.moved);
        } else {
            self.restless.add_all(&unwritten);
        }
        // What was refused has no link to differ from, and must be tried again.
        (context.first_error.into_result()).inspect_err(|_| self.looked_at = None)
    }

    fn solve(&mut self, delta: f32, gravity: Vec2, collector: &ContactCollector) {
        let links = std::mem::take(&mut self.collider_links);
        let hooks = hooks::Hooks { delta, links };
        (self.solver).step(gravity, parameters(delta), &hooks, collector);
        self.collider_links = hooks.links;
        self.restless.extend(self.solver.islands.active_bodies());
    }

    pub fn queries<'a>(&'a self, filter: QueryFilter<'a>) -> QueryPipeline<'a> {
        let dispatcher = self.narrow_phase.query_dispatcher();
        (self.broad_phase).as_query_pipeline(dispatcher, &self.bodies, &self.colliders, filter)
    }

    /// An entity's collider, or for a large tile map its parts.
    pub fn colliders_of(&self, entity: Entity) -> impl Iterator<Item = ColliderHandle> {
        let whole = self.collider_links.get(entity).and_then(|it| it.handle);
        let parts = self.tiles.parts.get(&entity).into_iter();
        (whole.into_iter()).chain(parts.flat_map(|it| it.handles.values().copied()))
    }

    pub fn maps_in_parts(&self) -> impl Iterator<Item = Entity> {
        self.tiles.parts.keys().copied()
    }

    /// What rapier has in contact with an entity's collider, and whether either is a sensor.
    pub fn touched_by(&self, entity: Entity) -> impl Iterator<Item = (&rapier::Collider, bool)> {
        self.colliders_of(entity).flat_map(move |own| {
            let solid = (self.narrow_phase.contact_pairs_with(own))
                .filter(|it| it.has_any_active_contact())
                .map(|it| (it.collider1, it.collider2, false));
            let sensed = self.narrow_phase.intersection_pairs_with(own);
            (solid.chain(sensed.filter(|it| it.2))).filter_map(move |(a, b, is_sensor)| {
                Some((self.colliders.get(if a == own { b } else { a })?, is_sensor))
            })
        })
    }

    /// Whether rapier would report a contact between two colliders that touch.
    pub fn can_meet(&self, a: &rapier::Collider, b: &rapier::Collider) -> bool {
        let Some((first, second)) = a.parent().zip(b.parent()) else {
            return false;
        };
        let are_solids_that_meet = || {
            let mut joints = self.joints.joints_between(first, second);
            !(self.bodies[first].is_fixed() && self.bodies[second].is_fixed())
                && joints.all(|(_, joint)| joint.data.contacts_enabled)
        };
        first != second
            && a.collision_groups().test(b.collision_groups())
            && (a.is_sensor() || b.is_sensor() || are_solids_that_meet())
    }

    /// Where a collider is. Rapier itself moves one with its body only in the next step.
    fn pose_of(&self, collider: &rapier::Collider) -> Pose {
        let body = collider.parent().and_then(|it| self.bodies.get(it));
        (body.zip(collider.position_wrt_parent())).map_or(*collider.position(), |(body, place)| {
            *body.position() * *place
        })
    }

    /// Moves a body between steps, so that casts find it in its new place.
    pub fn teleport(&mut self, handle: RigidBodyHandle, position: Vec2) {
        self.restless.insert(handle);
        self.solver.edit(move |sets| {
            let body = &mut sets.bodies[handle];
            body.set_translation(position, true);
            for &handle in body.colliders() {
                let collider = &mut sets.colliders[handle];
                let place = collider.position_wrt_parent().copied().unwrap_or_default();
                collider.set_position(*body.position() * place);
                let parameters = parameters(0.0);
                let bounds =
                    collider.compute_collision_aabb(parameters.prediction_distance() / 2.0);
                sets.broad_phase.set_aabb(&parameters, handle, bounds);
            }
        });
    }
}

fn parameters(dt: f32) -> IntegrationParameters {
    IntegrationParameters {
        dt,
        length_unit: METRE,
        normalized_max_linear_velocity: TOP_SPEED / METRE,
        ..IntegrationParameters::default()
    }
}
