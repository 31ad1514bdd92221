//! From where a player wants to go to how it gets there.
//!
//! `walk` and `fly` both write `Velocity`. `Without<Flying>` and `With<Flying>` give each player
//! exactly one of them.

use crate::pitch::{CENTER, EXTENT, is_muddy};
use quadrille::prelude::*;

pub const SPEED: f32 = 140.0;
/// The share of its speed that a walker keeps in mud.
pub const MUD_GRIP: f32 = 0.5;
/// How fast a flyer's velocity can change.
const THRUST: f32 = 400.0;

/// A direction, with a length from 0 for standing to 1 for full speed.
#[component(requires(Velocity))]
#[derive(Default)]
pub struct Heading(pub Vec2);

#[component]
pub struct Flying;

/// A walker turns on the spot, and mud slows it.
pub fn walk(velocity: &mut Velocity, heading: &Heading, position: &Position, _: Without<Flying>) {
    let grip = if is_muddy(position.0) { MUD_GRIP } else { 1.0 };
    velocity.0 = heading.0 * SPEED * grip;
}

/// A flyer needs time to turn, and minds no ground.
pub fn fly(velocity: &mut Velocity, heading: &Heading, time: Res<Time>, _: With<Flying>) {
    velocity.0 = (velocity.0).move_towards(heading.0 * SPEED, THRUST * time.delta());
}

pub fn stay_on_pitch(position: &mut Position, _: With<Velocity>) {
    position.0 = position.0.clamp(CENTER - EXTENT, CENTER + EXTENT);
}
