//! Which way things face, and which clip the hero plays.

use quadrille::prelude::*;

use crate::harm::Hurt;

/// The seconds of standing about before a wave, and that it lasts.
pub const PATIENCE: f32 = 3.0;
pub const WAVE: f32 = 1.8;

/// The seconds since it last moved or waved.
#[component]
pub struct Idle(f32);

/// Its picture looks to the right, and is mirrored while it goes left.
#[component]
pub struct FacesAhead;

pub fn grow_bored(body: &Character, velocity: &Velocity, idle: &mut Idle, time: Res<Time>) {
    idle.0 = match body.is_grounded() && velocity.0 == Vec2::ZERO {
        true => (idle.0 + time.delta()) % (PATIENCE + WAVE),
        false => 0.0,
    };
}

pub fn choose_clip(
    body: &Character,
    velocity: &Velocity,
    idle: &Idle,
    hurt: Option<&Hurt>,
    animation: &mut Animation,
) {
    animation.play(match body.is_grounded() {
        _ if hurt.is_some_and(Hurt::is_fresh) => "hurt",
        false if velocity.0.y > 0.0 => "jump",
        false => "fall",
        true if velocity.0.x != 0.0 => "run",
        true if idle.0 > PATIENCE => "wave",
        true => "idle",
    });
}

pub fn face_ahead(velocity: &Velocity, sprite: &mut Sprite, _: With<FacesAhead>) {
    if velocity.0.x.abs() > 5.0 {
        sprite.flip_x = velocity.0.x < 0.0;
    }
}
