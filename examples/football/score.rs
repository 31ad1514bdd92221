//! Goals, and the kick-off after each.

use crate::ball::{self, Ball, HasBall};
use crate::pitch::{CENTER, GOAL_WIDTH, Home, Team};
use crate::steering::PlayerSteering;
use quadrille::prelude::*;

pub const GOALS_TO_WIN: u32 = 3;

#[resource]
#[derive(Default)]
pub struct Score(pub Map<Team, u32>);

#[event]
pub struct Goal;

pub fn judge(
    ball: Query<&Position, With<Ball>>,
    mut score: ResMut<Score>,
    mut goals: EventWriter<Goal>,
) -> Result {
    let ball = ball.single()?.0;
    for team in Team::BOTH {
        let offset = ball - team.target();
        if offset.dot(team.forward()) >= 0.0 && offset.y.abs() < GOAL_WIDTH / 2.0 {
            *score.0.entry(team).or_default() += 1;
            goals.send(Goal);
        }
    }
    Ok(())
}

pub fn kick_off(
    goals: EventReader<Goal>,
    lineup: Query<(Entity, &Home, Option<&Ball>)>,
    mut commands: Commands,
    mut rng: Rng,
) {
    if goals.is_empty() {
        return;
    }
    for (entity, home, ball) in &lineup {
        let velocity = ball.map_or_else(Velocity::default, |_| ball::throw_in(&mut rng));
        commands.insert(entity, (Position(home.0), velocity, Teleported));
        commands.remove::<HasBall>(entity);
        commands.remove::<PlayerSteering>(entity);
    }
}

pub fn is_decided(world: &World) -> bool {
    let score = world.resource::<Score>();
    score.is_ok_and(|score| score.0.values().any(|&goals| goals >= GOALS_TO_WIN))
}

/// A square for each goal, above the team's own half.
pub fn show(mut draw: Draw, score: Res<Score>) {
    for (team, &goals) in &score.0 {
        for goal in 1..=goals {
            let x = CENTER.x - 10.0 - team.forward().x * 30.0 * goal as f32;
            draw.rect(vec2(x, 555.0), vec2(20.0, 20.0), team.color());
        }
    }
}
