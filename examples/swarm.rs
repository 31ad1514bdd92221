//! 100,000 squares that bounce around the window. Space pauses and Escape quits.

use std::f32::consts::TAU;

use quadrille::prelude::*;

const COUNT: usize = 100_000;
const SIDE: f32 = 2.0;
/// The furthest that a square's bottom-left corner goes.
const LIMIT: Vec2 = vec2(800.0 - SIDE, 600.0 - SIDE);

fn main() -> quadrille::Result {
    App::new("Swarm")
        .systems(Start, hatch)
        .systems(Tick, (exit_on_escape, pause, bounce.after(motion::advance)))
        .run_cli()
}

fn hatch(mut commands: Commands, mut rng: Rng) {
    for _ in 0..COUNT {
        let place = vec2(rng.f32(), rng.f32());
        let velocity = Rotation(rng.f32() * TAU).direction() * (20.0 + 100.0 * rng.f32());
        let color = Color::rgb((255.0 * place.x) as u8, (255.0 * place.y) as u8, 200);
        commands.spawn((
            Position(place * LIMIT),
            Velocity(velocity),
            Size::new(SIDE, SIDE),
            color,
        ));
    }
}

fn pause(input: Res<Input>, mut time: ResMut<Time>) {
    if input.pressed(Key::Space) {
        let paused = time.is_paused();
        time.set_paused(!paused);
    }
}

/// A rule, so the engine spreads the squares over every core.
fn bounce(position: &mut Position, velocity: &mut Velocity) {
    let inside = position.0.clamp(Vec2::ZERO, LIMIT);
    velocity.0 = Vec2::select(inside.cmpeq(position.0), velocity.0, -velocity.0);
    position.0 = inside;
}
