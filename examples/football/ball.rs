//! Winning, carrying and kicking the ball.

use crate::movement::Heading;
use crate::pitch::{CENTER, EXTENT, Team};
use quadrille::prelude::*;

const REACH: f32 = 18.0;
const KICK_SPEED: f32 = 420.0;
/// The speed that a loose ball loses each second.
const FRICTION: f32 = 250.0;

#[component(requires(Velocity))]
pub struct Ball;

#[component(unique)]
pub struct HasBall;

/// Cannot win the ball for so many seconds.
#[component]
pub struct OffBalance(f32);

/// At a kick-off the ball rolls along the halfway line, to either side.
pub fn throw_in(rng: &mut Rng) -> Velocity {
    Velocity::new(0.0, rng.range(-300.0..300.0))
}

pub fn recover(mut stumbling: Column<OffBalance>, time: Res<Time>) {
    stumbling.retain(|_, left| {
        left.0 -= time.delta();
        left.0 > 0.0
    });
}

/// A loose ball goes to a player who reaches it. A tackle is a coin toss, whose loser stumbles.
pub fn contest(
    ball: Query<&Position, With<Ball>>,
    players: Query<(Entity, &Position, &Team), Without<OffBalance>>,
    carriers: Query<(Entity, &Team), With<HasBall>>,
    mut commands: Commands,
    mut rng: Rng,
) -> Result {
    let (ball, carrier) = (ball.single()?.0, carriers.iter().next());
    let rivals = players.iter().filter(|&(_, position, team)| {
        position.0.distance(ball) < REACH && carrier.is_none_or(|(_, carrying)| carrying != team)
    });
    match (rng.pick(&Vec::from_iter(rivals)), carrier) {
        (None, _) => {}
        (Some(&(finder, ..)), None) => commands.insert(finder, HasBall),
        (Some(&(tackler, ..)), Some((carrier, _))) => {
            let (winner, loser) = if rng.chance(0.5) {
                (tackler, carrier)
            } else {
                (carrier, tackler)
            };
            commands.insert(winner, HasBall);
            commands.insert(loser, OffBalance(1.5));
        }
    }
    Ok(())
}

pub fn kick(
    carriers: Query<(Entity, &Heading), With<HasBall>>,
    mut ball: Query<&mut Velocity, With<Ball>>,
    input: Res<Input>,
    mut commands: Commands,
) -> Result {
    if let Some((kicker, heading)) = carriers.iter().next()
        && input.pressed(Key::Space)
    {
        ball.single_mut()?.0 = heading.0 * KICK_SPEED;
        commands.remove::<HasBall>(kicker);
        commands.insert(kicker, OffBalance(0.3));
    }
    Ok(())
}

pub fn carry(
    carriers: Query<(&Position, &Heading), With<HasBall>>,
    mut ball: Query<&mut Position, (With<Ball>, Without<HasBall>)>,
) -> Result {
    for (position, heading) in &carriers {
        ball.single_mut()?.0 = position.0 + heading.0 * 12.0;
    }
    Ok(())
}

/// The ball slows down, and comes back off the edges of the pitch.
pub fn bounce(position: &Position, velocity: &mut Velocity, time: Res<Time>, _: With<Ball>) {
    let is_out = (position.0 - CENTER).abs().cmpgt(EXTENT);
    velocity.0 = Vec2::select(is_out, -velocity.0, velocity.0);
    velocity.0 = velocity.0.move_towards(Vec2::ZERO, FRICTION * time.delta());
}
