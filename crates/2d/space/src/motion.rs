//! Movement without physics. Every tick, after the game's own systems, [`accelerate`],
//! [`limit_speed`], [`advance`] and [`spin`] run in that order. To see where things end up in the
//! same tick, add a system `.after(motion::advance)`.

use std::f32::consts::TAU;

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::ComponentType;
use quadrille_math as math;
use quadrille_runtime::{Game, Phase, Plugin, Time};

use crate::grid::Radius;
use crate::spatial::{Position, Rotation};

/// How fast the [`Position`] changes, in units a second.
#[component(name = "quadrille:velocity")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Velocity(pub Vec2);

impl Velocity {
    /// `x` to the right and `y` upward, each second.
    pub const fn new(x: f32, y: f32) -> Self {
        Self(Vec2::new(x, y))
    }
}

/// How fast the [`Velocity`] changes, in units a second, each second. It brings a `Velocity` with it.
#[component(name = "quadrille:acceleration", requires(Velocity))]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Acceleration(pub Vec2);

impl Acceleration {
    /// A gain in speed of `x` to the right and `y` upward, each second.
    pub const fn new(x: f32, y: f32) -> Self {
        Self(Vec2::new(x, y))
    }
}

/// How fast the [`Rotation`] changes, in radians a second, counter-clockwise. It brings a `Rotation` with it.
#[component(name = "quadrille:angular_velocity", requires(Rotation))]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AngularVelocity(pub f32);

/// The greatest length of the [`Velocity`]. Less than 0 counts as 0.
#[component(name = "quadrille:max_speed")]
#[derive(Clone, Copy, PartialEq)]
pub struct MaxSpeed(pub f32);

/// Marks an entity that physics moves, so that [`advance`] and [`spin`] do not move it again.
#[component(name = "quadrille:_simulated", transient)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Simulated;

// These two are not rules, as a game may call them with a query of its own.

/// Adds [`Acceleration`] to [`Velocity`].
pub fn accelerate(mut movers: Query<(&mut Velocity, &Acceleration)>, time: Res<Time>) {
    let delta = time.delta();
    movers.for_each(|(velocity, acceleration)| velocity.0 += acceleration.0 * delta);
}

/// Shortens each [`Velocity`] to its [`MaxSpeed`], keeping its direction.
pub fn limit_speed(mut movers: Query<(&mut Velocity, &MaxSpeed)>) {
    movers.for_each(|(velocity, limit)| {
        // The square of a large `f32` overflows an `f32`.
        let (x, y) = (f64::from(velocity.0.x), f64::from(velocity.0.y));
        let (speed, limit) = ((x * x + y * y).sqrt(), f64::from(math::max(limit.0, 0.0)));
        if speed > limit {
            velocity.0 = Vec2::new((x * limit / speed) as f32, (y * limit / speed) as f32);
        }
    });
}

/// Adds [`Velocity`] to [`Position`].
pub fn advance(
    position: &mut Position,
    velocity: &Velocity,
    time: Res<Time>,
    _: Without<Simulated>,
) {
    position.0 += velocity.0 * time.delta();
}

/// Adds [`AngularVelocity`] to [`Rotation`]. Past 16 turns it drops the whole turns, as an angle that
/// grew for hours would become too coarse to turn smoothly.
pub fn spin(
    rotation: &mut Rotation,
    speed: &AngularVelocity,
    time: Res<Time>,
    _: Without<Simulated>,
) {
    rotation.0 += speed.0 * time.delta();
    if rotation.0.abs() > 16.0 * TAU {
        rotation.0 %= TAU;
    }
}

/// Adds the four systems of this module, in [`Phase::MOTION`].
pub struct MotionPlugin;

impl Plugin for MotionPlugin {
    const NAME: &str = "quadrille:motion";

    fn build(self, game: &mut Game) -> Result {
        game.world_mut().register::<Radius>()?;
        game.merge_rules()?
            .progress
            .push(ComponentType::of::<Position>());
        for phase in [Phase::MOTION, Phase::MOTION.in_local_world()] {
            game.add_systems(
                phase,
                (
                    accelerate.named("quadrille:accelerate"),
                    limit_speed.named("quadrille:limit_speed"),
                    advance.named("quadrille:advance"),
                    spin.named("quadrille:spin"),
                ),
            )?;
        }
        Ok(())
    }
}
