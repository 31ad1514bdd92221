//! Flying by hand: thrust, brakes and turning, all with inertia.

use quadrille::prelude::*;

pub const THRUST: Action = Action::new(
    "thrust",
    &[Key::W, Key::Up, Key::PadRightTrigger, Key::PadUp],
)
.for_player(1, &[Key::Up]);
pub const BRAKE: Action = Action::new(
    "brake",
    &[Key::S, Key::Down, Key::PadLeftTrigger, Key::PadDown],
)
.for_player(1, &[Key::Down]);
pub const LEFT: Action = Action::new(
    "turn_left",
    &[Key::A, Key::Left, Key::LeftStickLeft, Key::PadLeft],
)
.for_player(1, &[Key::Left]);
pub const RIGHT: Action = Action::new(
    "turn_right",
    &[Key::D, Key::Right, Key::LeftStickRight, Key::PadRight],
)
.for_player(1, &[Key::Right]);

pub const TOP_SPEED: f32 = 380.0;
const ACCELERATION: f32 = 520.0;
const BRAKING: f32 = 640.0;
pub const TOP_SPIN: f32 = 4.4;
const SPIN_ACCELERATION: f32 = 30.0;

/// Flown by this player's controls, and on the players' side. The AI's steering gives way to it.
#[component(excludes(Steering), requires(Velocity, AngularVelocity))]
pub struct PlayerSteering(pub usize);

pub fn fly(
    player: &PlayerSteering,
    rotation: &Rotation,
    velocity: &mut Velocity,
    spin: &mut AngularVelocity,
    input: Res<Input>,
    time: Res<Time>,
) {
    let (input, delta) = (input.player(player.0), time.delta());
    let wanted = TOP_SPIN * input.axis(RIGHT, LEFT);
    spin.0 += math::clamp(
        wanted - spin.0,
        -SPIN_ACCELERATION * delta,
        SPIN_ACCELERATION * delta,
    );
    if input.value(THRUST) > 0.0 {
        let push = rotation.direction() * ACCELERATION * input.value(THRUST) * delta;
        velocity.0 = (velocity.0 + push).clamp_length_max(TOP_SPEED);
    }
    velocity.0 = (velocity.0).move_towards(Vec2::ZERO, BRAKING * input.value(BRAKE) * delta);
}
