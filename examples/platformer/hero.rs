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

/// A slower landing raises no dust.
const HARD_LANDING: f32 = 200.0;

#[component(requires(Agility, Character, Legs))]
pub struct Hero;

/// How the hero runs and jumps. The numbers are in its prefab, and can be tuned as the game plays.
#[component]
pub struct Agility {
    /// How fast it runs.
    #[schema(range = 0.0..)]
    speed: f32,
    /// How fast that speed changes on the ground.
    grip: f32,
    /// The same in the air.
    air_grip: f32,
    /// The speed at which it leaves the ground.
    jump: f32,
    /// The share of its speed that a jump keeps when the key is let go.
    #[schema(range = 0.0..=1.0)]
    cut: f32,
    /// A jump works if it is pressed this many seconds after leaving the ground, or before landing.
    lenience: f32,
}

/// For a hero in a save that has none.
impl Default for Agility {
    fn default() -> Self {
        Self {
            speed: 125.0,
            grip: 1100.0,
            air_grip: 700.0,
            jump: 330.0,
            cut: 0.45,
            lenience: 0.1,
        }
    }
}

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
    agility: &Agility,
    legs: &mut Legs,
    velocity: &mut Velocity,
    input: Res<Input>,
    time: Res<Time>,
    _: InPlay,
) {
    if body.is_grounded() || body.wall().is_some() {
        legs.pace = velocity.0.x;
    }
    let grip = time.delta()
        * if body.is_grounded() {
            agility.grip
        } else {
            agility.air_grip
        };
    let change = math::clamp(
        agility.speed * input.axis(LEFT, RIGHT) - legs.pace,
        -grip,
        grip,
    );
    legs.pace += change;
    velocity.0.x += change;
}

pub fn jump(
    mut heroes: Query<(&Character, &Agility, &Position, &mut Legs, &mut Velocity), InPlay>,
    (input, time): (Res<Input>, Res<Time>),
    mut effects: Effects,
) {
    for (body, agility, position, legs, velocity) in &mut heroes {
        let count_down = |is_renewed: bool, left: f32| match is_renewed {
            true => agility.lenience,
            false => math::max(left - time.delta(), 0.0),
        };
        legs.footing = count_down(body.is_grounded(), legs.footing);
        legs.press = count_down(input.pressed(JUMP), legs.press);
        legs.is_jumping &= velocity.0.y > 0.0;
        if legs.footing > 0.0 && legs.press > 0.0 {
            (legs.footing, legs.press, legs.is_jumping) = (0.0, 0.0, true);
            velocity.0.y = agility.jump;
            effects.dust(position.0, sounds::JUMP);
        } else if legs.is_jumping && !input.held(JUMP) {
            legs.is_jumping = false;
            velocity.0.y *= agility.cut;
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
