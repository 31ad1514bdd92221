//! The pitch, and the teams on it.

use crate::ball::{self, Ball};
use crate::movement::Flying;
use crate::steering::AiSteering;
use quadrille::prelude::*;

pub const CENTER: Vec2 = vec2(400.0, 280.0);
/// From the centre to a corner.
pub const EXTENT: Vec2 = vec2(370.0, 250.0);
pub const GOAL_WIDTH: f32 = 160.0;
const MUD: Vec2 = vec2(140.0, 220.0);

#[component]
#[derive(Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub const BOTH: [Team; 2] = [Team::Red, Team::Blue];

    /// The direction in which it attacks.
    pub fn forward(self) -> Vec2 {
        match self {
            Team::Red => Vec2::X,
            Team::Blue => Vec2::NEG_X,
        }
    }

    /// The middle of the goal that it attacks.
    pub fn target(self) -> Vec2 {
        CENTER + self.forward() * EXTENT
    }

    pub fn color(self) -> Color {
        match self {
            Team::Red => Color::rgb(230, 60, 50),
            Team::Blue => Color::rgb(70, 140, 255),
        }
    }
}

/// Where an entity is at a kick-off.
#[component]
pub struct Home(pub Vec2);

pub fn is_muddy(place: Vec2) -> bool {
    (place - CENTER).abs().cmplt(MUD / 2.0).all()
}

fn block(center: Vec2, size: Vec2, color: Color) -> impl Bundle {
    (Position(center), Size(size), Anchor::CENTER, color)
}

pub fn lay_out(mut commands: Commands) {
    commands.spawn(block(CENTER, EXTENT * 2.0 + 4.0, Color::WHITE));
    commands.spawn(block(CENTER, EXTENT * 2.0, Color::rgb(40, 135, 60)));
    commands.spawn(block(CENTER, MUD, Color::rgb(105, 85, 50)));
    for team in Team::BOTH {
        let own_goal = CENTER - team.forward() * (EXTENT.x + 10.0);
        commands.spawn(block(own_goal, vec2(16.0, GOAL_WIDTH), team.color()));
    }
}

pub fn line_up(mut commands: Commands, mut rng: Rng) {
    for team in Team::BOTH {
        // Each place is so far back from the centre, and so far to one side.
        let player = |back: f32, aside: f32| {
            let home = CENTER - team.forward().rotate(vec2(back, aside));
            (
                team,
                Home(home),
                AiSteering,
                block(home, vec2(20.0, 20.0), team.color()),
            )
        };
        for (back, aside) in [(90.0, 0.0), (180.0, 130.0), (180.0, -130.0), (310.0, 0.0)] {
            commands.spawn(player(back, aside));
        }
        commands.spawn((player(110.0, 190.0), Flying, Size::new(34.0, 10.0)));
    }
    commands.spawn((
        Ball,
        ball::throw_in(&mut rng),
        Home(CENTER),
        block(CENTER, vec2(10.0, 10.0), Color::WHITE),
    ));
}
