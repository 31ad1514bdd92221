//! The built-in movement, and the game clock that drives it.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{new_game, time};

fn position(game: &Game, entity: Entity) -> Vec2 {
    game.world().get::<Position>(entity).unwrap().0
}

#[test]
fn speeds_are_per_second_at_any_tick_rate() {
    for rate in [8, 64, 512] {
        let (mut game, _) = new_game();
        time(&mut game).set_rate(rate as f64).unwrap();
        let thing = game.world_mut().spawn((
            Position::new(1.0, 2.0),
            Velocity::new(10.0, -5.0),
            AngularVelocity(2.0),
        ));
        game.run_ticks(rate).unwrap();
        assert_eq!(position(&game, thing), vec2(11.0, -3.0));
        assert_eq!(game.world().get(thing), Some(&Rotation(2.0)));
        assert_eq!(time(&mut game).elapsed(), 1.0);
    }
}

#[test]
fn acceleration_and_the_speed_limit_apply_before_the_move() {
    let (mut game, _) = new_game();
    time(&mut game).set_rate(1.0).unwrap();
    let falling = (
        Position::default(),
        Velocity::default(),
        Acceleration::new(30.0, -40.0),
    );
    let free = game.world_mut().spawn(falling);
    let capped = game.world_mut().spawn((falling, MaxSpeed(5.0)));
    game.run_ticks(2).unwrap();
    assert_eq!(position(&game, free), vec2(90.0, -120.0));
    assert_eq!(position(&game, capped), vec2(6.0, -8.0));
}

#[test]
fn the_speed_limit_copes_with_extremes() {
    for (speed, limit, expected) in [
        (1e30, 5.0, 5.0),
        (0.0, 0.0, 0.0),
        (3.0, -1.0, 0.0),
        (3.0, f32::INFINITY, 3.0),
    ] {
        let (mut game, _) = new_game();
        let thing = game
            .world_mut()
            .spawn((Velocity::new(speed, 0.0), MaxSpeed(limit)));
        game.tick().unwrap();
        assert_eq!(game.world().get(thing), Some(&Velocity::new(expected, 0.0)));
    }
}

#[test]
fn a_wheel_that_has_spun_for_days_still_turns() {
    let (mut game, _) = new_game();
    let wheel = game
        .world_mut()
        .spawn((Rotation(1e6 * TAU), AngularVelocity(1.0)));
    let mut angle_after_a_tick = || {
        game.tick().unwrap();
        game.world().get::<Rotation>(wheel).unwrap().0
    };
    let (first, second) = (angle_after_a_tick(), angle_after_a_tick());
    assert!(
        (second - first - 0.02).abs() < 1e-5,
        "{first} then {second}"
    );
}

#[test]
fn a_games_systems_run_before_the_move_unless_they_ask_to_follow_it() {
    #[resource]
    struct Seen(Vec<f32>);
    fn look(things: Query<&Position>, mut seen: ResMut<Seen>) {
        seen.0.push(things.single().unwrap().0.x);
    }
    let (mut game, _) = new_game();
    game.world_mut().insert_resource(Seen(Vec::new()));
    game.world_mut()
        .spawn((Position::default(), Velocity::new(50.0, 0.0)));
    game.add_systems(Tick, (look, look.after(motion::advance)))
        .unwrap();
    game.tick().unwrap();
    assert_eq!(game.world().resource::<Seen>().unwrap().0, [0.0, 1.0]);
}

#[test]
fn the_game_clock_pauses_and_scales_while_ticks_go_on() {
    let (mut game, _) = new_game();
    let thing = game
        .world_mut()
        .spawn((Position::default(), Velocity::new(100.0, 0.0)));
    time(&mut game).set_paused(true);
    game.run_ticks(5).unwrap();
    assert_eq!(position(&game, thing).x, 0.0);
    time(&mut game).set_paused(false);
    time(&mut game).set_scale(0.5).unwrap();
    game.run_ticks(2).unwrap();
    assert_eq!(position(&game, thing).x, 2.0);
    assert_eq!(
        (time(&mut game).tick(), time(&mut game).elapsed()),
        (7, 0.02)
    );
}
