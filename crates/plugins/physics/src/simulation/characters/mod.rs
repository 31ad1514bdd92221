//! Updates each character once a tick: gathers the obstacles around it, moves it, and writes the
//! outcome to its components.

mod mover;
mod obstacles;

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_space::{AngularVelocity, MaxSpeed, Position, Rotation, Velocity};
use rapier2d::math::Pose;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{Collider, QueryFilter, RigidBody, RigidBodyHandle};

use super::{PhysicsState, TickContext, TileArea, UserData, inner_point};
use crate::character::{Character, Surface};
use crate::geometry::for_each_piece;
use crate::limits::{AMOUNT_RANGE, OFFSET_RANGE, TOP_SPEED, check_range, check_range_xy};
use mover::CharacterMover;
use obstacles::{FloorRules, Hit, ObstacleOwner, ObstacleSet};

/// The farthest that a body can move in a tick and still be sure to push a character.
const FASTEST_PUSH: f32 = 64.0;

pub(crate) fn move_all(
    simulation: &mut PhysicsState,
    world: &mut World,
    context: &mut TickContext,
) {
    let characters = world.query::<(Entity, &Character)>();
    let characters = Vec::from_iter(characters.iter().map(|(entity, it)| (entity, *it)));
    for (entity, character) in characters {
        context.moved.push(entity);
        match character.floor_rules() {
            Ok(floor_rules) => {
                move_character(simulation, world, context, (entity, character), floor_rules)
            }
            Err(error) => context.first_error.record(world, entity, error),
        }
    }
}

impl Character {
    fn floor_rules(&self) -> Result<FloorRules> {
        check_range_xy("the `up` of its character", self.up, OFFSET_RANGE)?;
        check_range("its `max_slope`", self.max_slope, 0.0..=FRAC_PI_2)?;
        check_range("the `step` of its character", self.step, AMOUNT_RANGE)?;
        check_range("the `push` of its character", self.push, AMOUNT_RANGE)?;
        Ok(FloorRules {
            up: self.up.normalize_or_zero(),
            // A slope of just that angle is a floor, however its normal is rounded.
            min_rise: math::max(math::cos(self.max_slope) - 1e-4, 0.1),
            step: self.step,
        })
    }
}

fn move_character(
    simulation: &mut PhysicsState,
    world: &mut World,
    context: &mut TickContext,
    (entity, before): (Entity, Character),
    floor_rules: FloorRules,
) {
    let Some(link) = simulation.body_links.get(entity) else {
        return;
    };
    let (handle, frame, delta) = (link.handle, link.motion.frame(), context.delta);
    let limit = world
        .get::<MaxSpeed>(entity)
        .map(|limit| math::max(limit.0, 0.0));
    let fall = context.gravity * link.settings.gravity_scale * delta;
    let desired = (link.motion.velocity + frame.local_vector(fall))
        .clamp_length_max(limit.unwrap_or(TOP_SPEED));
    let desired = frame.vector(desired).clamp_length_max(TOP_SPEED);

    let surroundings = Surroundings::new(simulation, handle, delta);
    let platform = (before.ground)
        .and_then(|ground| simulation.colliders_of(ground.entity).next())
        .and_then(|collider| simulation.colliders[collider].parent())
        .map(|body| {
            (
                body,
                surroundings.shift(&simulation.bodies[body], floor_rules.up),
            )
        });
    let escape = surroundings.bounds.half_extents().max_element() + 1.0;
    // Going up the steepest floor and down again covers more distance than level ground.
    let reach =
        desired.length() * delta * (1.0 + 2.0 / floor_rules.min_rise) + 2.0 * floor_rules.step;
    let obstacle_set = surroundings.obstacle_set(reach + escape + 2.0, floor_rules);

    let mut mover = CharacterMover::new(&obstacle_set, floor_rules, desired);
    mover.ride(platform);
    let is_free = mover.depenetrate(escape);
    let buried = surroundings.buried_in(mover.at);
    let crushed = !is_free || buried.is_some();
    let has_dropped = before.dropping && buried.is_none() && mover.drop_through();
    if let Some((area, point)) = buried {
        // The tiles hold it against gravity, and let it go only toward their surface.
        let own = (frame.vector(link.motion.velocity)).clamp_length_max(desired.length());
        let is_solid = |end| surroundings.buried_in(mover.at + end - point).is_some();
        mover.velocity = Vec2::ZERO;
        if own != Vec2::ZERO
            && let Some(exit) = area.safe_exit(point, floor_rules.up, is_solid)
        {
            let gain = own.dot(exit.direction) * delta;
            if gain > 0.0 {
                mover.at += exit.direction * math::min(exit.distance, gain);
            }
        }
    } else {
        mover.move_by_velocity(delta, before.is_grounded() && !has_dropped);
    }
    if let (Some((_, shift)), None, None) = (platform, mover.ground, buried) {
        // It leaves with the platform's speed, but a sinking one does not shorten a jump.
        let rise = shift.dot(floor_rules.up);
        let is_kept = if has_dropped { rise < 0.0 } else { rise > 0.0 };
        mover.velocity += (shift - floor_rules.up * if is_kept { 0.0 } else { rise }) / delta;
    }

    let surface = |hit: Option<Hit>| {
        hit.map(|hit| Surface {
            entity: hit.owner.entity,
            normal: hit.plane.normal,
        })
    };
    let after = Character {
        ground: surface(mover.ground),
        wall: surface(mover.wall),
        ceiling: surface(mover.ceiling),
        crushed,
        dropping: false,
        ..before
    };
    let position = surroundings.origin + mover.at;
    for hit in [mover.wall, mover.ceiling].into_iter().flatten() {
        let mass = mass(simulation, handle);
        let (handle, body) = (hit.owner.body, &simulation.bodies[hit.owner.body]);
        if hit.owner.is_dynamic {
            let inward = -hit.plane.normal;
            let speed = desired.reject_from_normalized(match mover.ground {
                Some(_) => floor_rules.up,
                None => Vec2::ZERO,
            });
            let lead = math::max((speed - body.linvel()).dot(inward), 0.0);
            let impulse = inward * math::min(lead * body.mass(), before.push * mass * delta);
            context
                .moved
                .extend(UserData::read(body.user_data).map(|it| it.entity));
            simulation.restless.insert(handle);
            simulation
                .solver
                .edit_body(handle, move |body| body.apply_impulse(impulse, true));
            let body = &simulation.bodies[handle];
            // It keeps up with what it pushes, so that a game which builds up speed can push too.
            let kept = math::max(math::min(body.linvel().dot(inward), speed.dot(inward)), 0.0);
            mover.velocity += inward * math::max(kept - mover.velocity.dot(inward), 0.0);
        } else {
            // This puts the body on rapier's list of modified ones, which checksums include.
            simulation.solver.edit_body(handle, |_| {});
        }
    }
    let is_moved = position != simulation.bodies[handle].translation();
    if is_moved {
        simulation.teleport(handle, position);
    }
    let Some(link) = simulation.body_links.get_mut(entity) else {
        return;
    };
    if is_moved {
        link.motion.position = frame.local_point(position);
    }
    link.motion.velocity = frame.local_vector(mover.velocity);
    set(world, entity, Position(link.motion.position));
    set(world, entity, Velocity(link.motion.velocity));
    set(world, entity, after);
    if world.has::<AngularVelocity>(entity) {
        let angle = link.motion.angle + link.motion.spin * delta;
        set(world, entity, Rotation(angle));
    }
}

/// Leaves an equal value alone, so that a character at rest does not count as changed.
fn set<T: Component + PartialEq>(world: &mut World, entity: Entity, value: T) {
    if world.get(entity) != Some(&value)
        && let Some(old) = world.get_mut(entity)
    {
        *old = value;
    }
}

fn mass(simulation: &PhysicsState, body: RigidBodyHandle) -> f32 {
    let colliders = simulation.bodies[body].colliders().iter();
    colliders.map(|&it| simulation.colliders[it].mass()).sum()
}

/// Queries the colliders around one character. Obstacles are made relative to its position, where
/// coordinates are small and so precise.
struct Surroundings<'a> {
    simulation: &'a PhysicsState,
    body: RigidBodyHandle,
    origin: Vec2,
    solids: Vec<&'a Collider>,
    bounds: Aabb,
    delta: f32,
}

impl<'a> Surroundings<'a> {
    fn new(simulation: &'a PhysicsState, body: RigidBodyHandle, delta: f32) -> Self {
        let own = &simulation.bodies[body];
        let origin = own.translation();
        let colliders = own.colliders().iter().map(|&it| &simulation.colliders[it]);
        let solids = Vec::from_iter(colliders.filter(|collider| !collider.is_sensor()));
        let bounds = (solids.iter().map(|it| it.compute_aabb())).reduce(|a, b| a.merged(&b));
        Self {
            simulation,
            body,
            origin,
            solids,
            bounds: bounds.unwrap_or(Aabb::new(origin, origin)),
            delta,
        }
    }

    /// How far this tick has moved the point of a body that was at the character's feet.
    fn shift(&self, body: &RigidBody, up: Vec2) -> Vec2 {
        let shift = body.linvel() * self.delta;
        if body.angvel() == 0.0 {
            return shift;
        }
        let feet = self.bounds.center() - up * self.bounds.half_extents();
        let arm = feet - (body.center_of_mass() - shift);
        shift + (Rotation(body.angvel() * self.delta).direction().rotate(arm) - arm)
    }

    /// The map in whose solid tiles the middle of the character is, once it has moved by `offset`,
    /// and that point.
    fn buried_in(&self, offset: Vec2) -> Option<(TileArea<'a>, Vec2)> {
        self.solids.iter().find_map(|own| {
            let point = inner_point(own.shape(), own.position()) + offset;
            let holds = |area: &TileArea| self.simulation.holds(area, own, point);
            let area = self.simulation.areas_near(point).into_iter().find(holds)?;
            Some((area, point))
        })
    }

    fn obstacle_set(&self, reach: f32, floor_rules: FloorRules) -> ObstacleSet {
        let filter = QueryFilter::new().exclude_rigid_body(self.body);
        let queries = self.simulation.queries(filter.exclude_sensors());
        let near = |reach| {
            let found = queries.intersect_aabb_conservative(self.bounds.loosened(reach));
            found.filter_map(|(_, collider)| {
                let handle = collider.parent()?;
                let (body, user_data) = (&self.simulation.bodies[handle], UserData::of(collider)?);
                let owner = ObstacleOwner {
                    entity: user_data.entity,
                    body: handle,
                    is_dynamic: body.is_dynamic(),
                    shift: self.shift(body, floor_rules.up),
                };
                Some((collider, user_data, owner))
            })
        };
        // Twice the largest movement, since it may be both carried and pushed.
        let shifts = near(FASTEST_PUSH).map(|(.., owner)| owner.shift.length());
        let reach = reach + 2.0 * shifts.fold(0.0, math::max);
        let mut others = Vec::from_iter(near(reach));
        others.sort_by_key(|(_, user_data, _)| user_data.entity);

        let region = self.bounds.loosened(reach).translated(-self.origin);
        let mut obstacle_set = ObstacleSet::default();
        for own in &self.solids {
            let place = own.position_wrt_parent().copied().unwrap_or_default();
            let pose = Pose::from_rotation(*self.simulation.bodies[self.body].rotation()) * place;
            for_each_piece(own.shape(), &pose, None, &mut |mine| {
                for &(other, user_data, owner) in &others {
                    if !own.collision_groups().test(other.collision_groups()) {
                        continue;
                    }
                    let pose = other.position().append_translation(-self.origin);
                    for_each_piece(other.shape(), &pose, Some(region), &mut |piece| {
                        let one_way = piece.segment.is_some_and(|it| user_data.is_one_way(it));
                        obstacle_set.add(&mine, &piece, owner, one_way, floor_rules);
                    });
                }
            });
        }
        obstacle_set
    }
}
