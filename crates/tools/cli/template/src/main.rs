//! Take every coin. The arrow keys or a gamepad steer, and Escape quits.

use quadrille::{asset, prelude::*};

const LEFT: Action = Action::new("left", &[Key::Left, Key::LeftStickLeft]);
const RIGHT: Action = Action::new("right", &[Key::Right, Key::LeftStickRight]);
const UP: Action = Action::new("up", &[Key::Up, Key::LeftStickUp]);
const DOWN: Action = Action::new("down", &[Key::Down, Key::LeftStickDown]);

// The level names these in snake case: `hero`, `coin`, `shows_score`.
#[component]
struct Hero {
    speed: f32,
    reach: f32,
}

#[component]
struct Coin;

#[component]
struct ShowsScore;

#[resource]
struct Score(u32);

// A rule: it runs for each entity that has a `Hero` and a `Velocity`.
fn steer(hero: &Hero, velocity: &mut Velocity, input: Res<Input>) {
    let direction = vec2(input.axis(LEFT, RIGHT), input.axis(DOWN, UP)).clamp_length_max(1.0);
    velocity.0 = direction * hero.speed;
}

// A system with queries runs once in a tick, and sees every entity that they match.
fn collect(
    heroes: Query<(&Hero, &Position)>,
    coins: Query<(Entity, &Position), With<Coin>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    for (coin, place) in &coins {
        let is_near = |(hero, at): (&Hero, &Position)| at.0.distance(place.0) < hero.reach;
        if heroes.iter().any(is_near) {
            commands.despawn(coin);
            score.0 += 1;
        }
    }
}

fn show_score(
    mut labels: Query<&mut Label, With<ShowsScore>>,
    coins: Query<Entity, With<Coin>>,
    score: Res<Score>,
) {
    labels.for_each(|label| {
        label.text = match coins.is_empty() {
            true => "You have them all!".into(),
            false => format!("Coins: {}", score.0),
        };
    });
}

fn app() -> App {
    App::new("TITLE")
        .version(env!("CARGO_PKG_VERSION"))
        .embed(quadrille::embed!("template/assets"))
        .level(asset!("template/assets/level.json"))
        .actions([LEFT, RIGHT, UP, DOWN])
        .resource(Score(0))
        .systems(Tick, (exit_on_escape, steer, collect, show_score))
}

fn main() -> quadrille::Result {
    app().run_cli()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walking_right_takes_the_coins_on_the_way() -> quadrille::Result {
        let mut game = app().start()?;
        game.controls().press(RIGHT);
        game.run_ticks(90)?;
        assert_eq!(game.world().resource::<Score>()?.0, 2);
        Ok(())
    }

    #[test]
    fn same_input_gives_the_same_world() -> quadrille::Result {
        let mut game = app().start()?;
        game.controls().press(RIGHT);
        game.check_determinism(90)?;
        Ok(())
    }
}
