//! Running and jumping. The character controller sees to slopes, planks and lifts.

use quadrille::prelude::*;

use crate::checkpoints::Fallen;
use crate::effects::Effects;
use crate::sounds;

pub const LEFT: Action = Action::new(
    "left",
    &[Key::A, Key::Left, Key::LeftStickLeft, Key::PadLeft],
);
pub const RIGHT: Action = Action::new(
    "right",
    &[Key::D, Key::Right, Key::LeftStickRight, Key::PadRight],
);
pub const JUMP: Action = Action::new("jump", &[Key::Space, Key::W, Key::Up, Key::PadSouth]);
pub const DROP: Action = Action::new(
    "drop",
    &[Key::S, Key::Down, Key::LeftStickDown, Key::PadDown],
);

const SPEED: f32 = 125.0;
const GRIP: f32 = 1100.0;
const AIR_GRIP: f32 = 700.0;
const JUMP_SPEED: f32 = 330.0;
/// The share of its speed that a jump keeps when the key is let go.
const CUT: f32 = 0.45;
/// A jump works if it is pressed this many seconds after leaving the ground, or before landing.
const LENIENCE: f32 = 0.1;
/// A slower landing raises no dust.
const HARD_LANDING: f32 = 200.0;

#[component(requires(Character, Legs))]
pub struct Hero;

#[component]
#[derive(Default)]
pub struct Legs {
    /// The hero's own part of the sideways speed. What a lift or a blow adds lasts until the landing.
    pace: f32,
    /// The seconds for which the last footing, and the last press, still count.
    footing: f32,
    press: f32,
    is_jumping: bool,
    fall_speed: f32,
}

pub type InPlay = (With<Hero>, Without<Fallen>);

pub fn run(
    body: &Character,
    legs: &mut Legs,
    velocity: &mut Velocity,
    input: Res<Input>,
    time: Res<Time>,
    _: InPlay,
) {
    if body.is_grounded() || body.wall().is_some() {
        legs.pace = velocity.0.x;
    }
    let grip = time.delta() * if body.is_grounded() { GRIP } else { AIR_GRIP };
    let change = math::clamp(SPEED * input.axis(LEFT, RIGHT) - legs.pace, -grip, grip);
    legs.pace += change;
    velocity.0.x += change;
}

pub fn jump(
    mut heroes: Query<(&Character, &Position, &mut Legs, &mut Velocity), InPlay>,
    (input, time): (Res<Input>, Res<Time>),
    mut effects: Effects,
) {
    let count_down = |is_renewed: bool, left: f32| match is_renewed {
        true => LENIENCE,
        false => math::max(left - time.delta(), 0.0),
    };
    for (body, position, legs, velocity) in &mut heroes {
        legs.footing = count_down(body.is_grounded(), legs.footing);
        legs.press = count_down(input.pressed(JUMP), legs.press);
        legs.is_jumping &= velocity.0.y > 0.0;
        if legs.footing > 0.0 && legs.press > 0.0 {
            (legs.footing, legs.press, legs.is_jumping) = (0.0, 0.0, true);
            velocity.0.y = JUMP_SPEED;
            effects.dust(position.0, sounds::JUMP);
        } else if legs.is_jumping && !input.held(JUMP) {
            legs.is_jumping = false;
            velocity.0.y *= CUT;
        }
    }
}

pub fn drop_through(mut body: Mut<Character>, input: Res<Input>, _: InPlay) {
    if input.pressed(DROP) {
        body.drop_through();
    }
}

pub fn land(
    mut heroes: Query<(&Character, &Position, &Velocity, &mut Legs), InPlay>,
    mut effects: Effects,
) {
    for (body, position, velocity, legs) in &mut heroes {
        if body.is_grounded() && legs.fall_speed > HARD_LANDING {
            effects.dust(position.0, sounds::LAND);
        }
        legs.fall_speed = -velocity.0.y;
    }
}
