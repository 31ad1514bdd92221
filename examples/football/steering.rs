//! Who decides where a player goes. Steering only sets a `Heading`; `movement` does the rest.

use crate::ball::{Ball, HasBall};
use crate::movement::Heading;
use crate::pitch::{CENTER, Home, Team};
use quadrille::prelude::*;

/// Giving it to a player takes it from the last one (`unique`), and takes away the new one's
/// `AiSteering` (`group`).
#[component(unique, group = "steering", requires(Heading))]
pub struct PlayerSteering;

#[component(group = "steering", requires(Heading))]
pub struct AiSteering;

pub fn follow_the_ball(
    winners: Entered<With<HasBall>>,
    mut control: Column<PlayerSteering>,
) -> Result {
    winners
        .iter()
        .try_for_each(|player| control.insert(player, PlayerSteering))
}

pub fn hand_back(released: Left<With<PlayerSteering>>, mut commands: Commands) {
    for player in &released {
        commands.insert(player, AiSteering);
    }
}

/// With no arrow held, the player makes for the goal.
pub fn by_keys(
    heading: &mut Heading,
    position: &Position,
    team: &Team,
    input: Res<Input>,
    _: With<PlayerSteering>,
) {
    let keys = vec2(
        input.axis(Key::Left, Key::Right),
        input.axis(Key::Down, Key::Up),
    );
    let to_goal = (team.target() - position.0).normalize_or(team.forward());
    heading.0 = keys.normalize_or(to_goal);
}

/// Each team's nearest player goes for the ball. The others keep their formation, shifted towards it.
pub fn by_ai(
    mut steered: Query<(Entity, &mut Heading, &Position, &Home), With<AiSteering>>,
    players: Query<(Entity, &Position, &Team)>,
    ball: Query<&Position, With<Ball>>,
) -> Result {
    let ball = ball.single()?.0;
    let chasers = Team::BOTH.map(|side| {
        let mates = players.iter().filter(|(.., team)| **team == side);
        let nearest = mates.min_by(|a, b| a.1.0.distance(ball).total_cmp(&b.1.0.distance(ball)));
        nearest.map(|(player, ..)| player)
    });
    steered.for_each(|(player, heading, position, home)| {
        let place = match chasers.contains(&Some(player)) {
            true => ball,
            false => home.0 + (ball - CENTER) * 0.3,
        };
        // Slowing down over the last few steps keeps it from trembling on the spot.
        heading.0 = ((place - position.0) / 10.0).clamp_length_max(1.0);
    });
    Ok(())
}

pub fn show(mut draw: Draw, steered: Query<&Position, With<PlayerSteering>>) {
    for position in &steered {
        draw.rect(position.0 + vec2(-4.0, 16.0), vec2(8.0, 8.0), Color::YELLOW);
    }
}
