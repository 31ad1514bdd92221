//! Five-a-side football, to three goals. You steer whoever has the ball, on either team: arrows to
//! run, Space to kick. Leave the keys alone and the match plays itself.
//!
//! Control is one component, `PlayerSteering`, that moves from entity to entity. Each team has one
//! flyer, who crosses the mud in the middle at full speed.

mod ball;
mod movement;
mod pitch;
mod score;
mod steering;
#[cfg(test)]
mod tests;

use quadrille::prelude::*;

fn app() -> App {
    let after_moving = (
        ball::carry,
        ball::bounce,
        movement::stay_on_pitch,
        score::judge,
        score::kick_off,
    );
    App::new("Football")
        .resource(Background(Color::rgb(30, 110, 50)))
        .resource(score::Score::default())
        .systems(Start, (pitch::lay_out, pitch::line_up))
        .systems(
            Tick,
            (exit_on_escape, ball::recover, ball::kick, ball::contest),
        )
        .systems(Tick, (steering::follow_the_ball, steering::hand_back))
        .systems(Tick, (steering::by_keys, steering::by_ai))
        .systems(Tick, (movement::walk, movement::fly))
        .systems(Tick, after_moving.after(motion::advance))
        .systems(Draw, (score::show, steering::show))
        .exit_when(score::is_decided)
}

fn main() -> quadrille::Result {
    app().run_cli()
}
