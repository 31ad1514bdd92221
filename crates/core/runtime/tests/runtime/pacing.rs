//! How many ticks a frame runs, what runs when, and how a game ends.

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{frame_after, new_game, time};

#[test]
fn ticks_keep_their_rate_whatever_the_frame_rate() {
    for frame in [1, 7, 20, 35, 140] {
        let (mut game, clock) = new_game();
        game.frame().unwrap();
        let ticks: u64 = (0..1400 / frame)
            .map(|_| frame_after(frame, &mut game, &clock))
            .sum();
        assert_eq!(ticks, 70, "frames of {frame} ms");
    }
}

#[test]
fn time_spent_before_the_first_frame_is_not_caught_up() {
    let (mut game, clock) = new_game();
    assert_eq!(frame_after(5_000, &mut game, &clock), 0);
}

#[test]
fn hours_of_sleep_cost_a_quarter_of_a_second_of_ticks() {
    let (mut game, clock) = new_game();
    game.frame().unwrap();
    assert_eq!(frame_after(8 * 3_600_000, &mut game, &clock), 12);
    assert_eq!(game.world().resource::<FrameTime>().unwrap().delta(), 0.25);
    assert_eq!(frame_after(20, &mut game, &clock), 1);
}

#[test]
fn ticks_slower_than_their_period_never_snowball() {
    let (mut game, clock) = new_game();
    let slow = clock.clone();
    game.add_systems(Tick, move || slow.pass(60)).unwrap();
    game.frame().unwrap();
    let ticks: Vec<_> = (0..5).map(|_| frame_after(20, &mut game, &clock)).collect();
    assert_eq!(ticks, [1, 2, 2, 2, 2]);
}

#[test]
fn a_period_longer_than_the_longest_gap_still_ticks() {
    let (mut game, clock) = new_game();
    time(&mut game).set_rate(1.0).unwrap();
    game.frame().unwrap();
    assert_eq!(
        (0..30)
            .map(|_| frame_after(100, &mut game, &clock))
            .sum::<u64>(),
        3
    );
}

#[test]
fn a_rate_or_a_scale_out_of_range_is_refused_and_changes_nothing() {
    let mut time = Time::default();
    for bad in [-1.0, 1e9, f64::NAN, f64::INFINITY] {
        assert!(
            time.set_rate(bad).is_err() && time.set_scale(bad as f32).is_err(),
            "{bad}"
        );
    }
    assert_eq!(time, Time::default());
    let error = serde_json::from_str::<Time>(r#"{"rate": 0}"#)
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("the tick rate must be from 0.01 to 10000, not 0"),
        "{error}"
    );
}

#[resource(transient)]
#[derive(Default)]
struct Log(String);

#[test]
fn phases_run_in_the_order_of_the_loop_and_start_runs_once() {
    let (mut game, clock) = new_game();
    game.world_mut().insert_resource(Log::default());
    for (phase, letter) in [(Draw, 'D'), (Frame, 'F'), (Tick, 'T'), (Start, 'S')] {
        game.add_systems(phase, move |mut log: ResMut<Log>| log.0.push(letter))
            .unwrap();
    }
    for milliseconds in [0, 40] {
        frame_after(milliseconds, &mut game, &clock);
        game.draw(game.window_size(), &mut DrawList::default())
            .unwrap();
    }
    assert_eq!(game.world().resource::<Log>().unwrap().0, "SFDTTFD");
    assert!(game.add_systems(Start, || {}).is_err());
}

#[test]
fn presentation_cannot_change_the_simulation() {
    let (mut game, _) = new_game();
    for phase in [Frame, Draw] {
        assert!(
            game.add_systems(phase, |_: Query<&mut Position>| {})
                .is_err()
        );
        assert!(game.add_systems(phase, |_: ResMut<Time>| {}).is_err());
        assert!(game.add_systems(phase, |_: Commands| {}).is_err());
    }
}

#[test]
fn a_system_ends_the_game_in_the_middle_of_a_frame() {
    let (mut game, clock) = new_game();
    game.add_systems(Tick, exit_on_escape).unwrap();
    game.set_script(InputScript::parse("script", "2 press Escape").unwrap());
    game.frame().unwrap();
    assert_eq!(frame_after(200, &mut game, &clock), 3);
    assert!(game.is_over());
}

#[test]
fn a_condition_ends_the_game() {
    let (mut game, _) = new_game();
    let runner = game
        .world_mut()
        .spawn((Position::default(), Velocity::new(50.0, 0.0)));
    game.exit_when(move |world| world.get::<Position>(runner).unwrap().0.x >= 5.0);
    game.run_ticks(100).unwrap();
    assert_eq!(time(&mut game).tick(), 5);
}

#[test]
fn a_tick_limit_holds_though_the_clock_is_set_back() {
    let (mut game, _) = new_game();
    game.world_mut().insert_resource(Log::default());
    let restart = |mut time: ResMut<Time>, mut log: ResMut<Log>| {
        *time = Time::default();
        log.0.push('T');
    };
    game.add_systems(Tick, restart).unwrap();
    game.exit_after(3);
    game.run_ticks(100).unwrap();
    assert_eq!(game.world().resource::<Log>().unwrap().0, "TTT");
}

#[test]
fn a_failing_system_stops_the_frame_with_its_error() {
    let (mut game, clock) = new_game();
    game.add_systems(Tick, || -> quadrille_ecs::Result {
        Err(quadrille_ecs::Error::new("out of cheese"))
    })
    .unwrap();
    game.frame().unwrap();
    clock.pass(100);
    assert!(
        game.frame()
            .unwrap_err()
            .to_string()
            .contains("out of cheese")
    );
}
