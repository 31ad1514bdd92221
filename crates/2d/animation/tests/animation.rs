//! Clips, tweens and timers.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_level::Level;
use quadrille_testing::prelude::*;

#[resource]
#[derive(Default)]
struct Heard(Vec<(u64, String)>);

/// Notes each event with the tick that sent it.
fn listen(
    (clips, tweens): (EventReader<AnimationEnded>, EventReader<TweenEnded>),
    timers: EventReader<TimerFired>,
    time: Res<Time>,
    mut heard: ResMut<Heard>,
) {
    let events = (clips.iter().map(|end| end.clip.clone()))
        .chain(tweens.iter().map(|_| "tween".to_owned()))
        .chain(timers.iter().map(|fired| format!("timer×{}", fired.times)));
    heard.0.extend(events.map(|event| (time.tick(), event)));
}

fn game_of(level: &str) -> (Game, Entity) {
    let mut game = quadrille_testing::game("test");
    game.world_mut().insert_resource(Heard::default());
    game.add_systems(Tick, listen).unwrap();
    let level = Level::parse("test.json", level).unwrap();
    let entity = level.spawn(game.world_mut()).unwrap()[0];
    (game, entity)
}

fn heard(game: &Game) -> Vec<(u64, &str)> {
    let heard = &game.world().resource::<Heard>().unwrap().0;
    Vec::from_iter(heard.iter().map(|(tick, event)| (*tick, event.as_str())))
}

fn frames(game: &mut Game, entity: Entity, ticks: usize) -> String {
    String::from_iter((0..ticks).map(|_| {
        game.tick().unwrap();
        match game.world().get::<Sprite>(entity).unwrap().region {
            Region::Index(index) => index.to_string(),
            other => panic!("{other:?}"),
        }
    }))
}

fn clip_game(clip: &str) -> (Game, Entity) {
    game_of(&format!(
        r#"{{"sprite": "a.png", "clips": {{"run": {{{clip}}}}}}}"#
    ))
}

#[test]
fn every_frame_of_a_clip_gets_its_whole_time_in_every_mode() {
    for (settings, shown, ends) in [
        (r#""play": "loop""#, "0011220011220011", &[7, 13][..]),
        (r#""play": "once""#, "0011222222222222", &[7]),
        (r#""play": {"times": 2}"#, "0011220011222222", &[7, 13]),
        (r#""reverse": true"#, "2211002211002211", &[7, 13]),
        (r#""ping_pong": true"#, "0011221100112211", &[9]),
        (
            r#""ping_pong": true, "reverse": true"#,
            "2211001122110011",
            &[9],
        ),
        (
            r#""ping_pong": true, "play": "once""#,
            "0011221100000000",
            &[11],
        ),
        (r#""seconds": [0.05, 0.1]"#, "0001111112200011", &[12]),
    ] {
        let (mut game, entity) =
            clip_game(&format!(r#""frames": [0, 1, 2], "fps": 30, {settings}"#));
        assert_eq!(frames(&mut game, entity, 16), shown, "{settings}");
        assert_eq!(
            heard(&game),
            Vec::from_iter(ends.iter().map(|&tick| (tick, "run"))),
            "{settings}"
        );
    }
}

#[test]
fn playing_the_present_clip_does_not_restart_it() {
    let (mut game, entity) = game_of(
        r#"{"sprite": "a.png", "animation": "b",
            "clips": {"a": {"frames": [7, 8], "fps": 60}, "b": {"frames": [0, 1, 2], "fps": 60}}}"#,
    );
    let mut shown = String::new();
    for clip in ["b", "b", "a", "a", "missing", "b"] {
        game.world_mut()
            .get_mut::<Animation>(entity)
            .unwrap()
            .play(clip);
        shown += &frames(&mut game, entity, 1);
    }
    assert_eq!(shown, "017880");
}

#[test]
fn odd_numbers_neither_panic_nor_hang() {
    for odd in ["0", "-1", "1e-30", "1e30", r#""NaN""#, r#""Infinity""#] {
        let (mut game, entity) = game_of(&format!(
            r#"{{"sprite": "a.png", "position": [0, 0], "timer": {{"seconds": {odd}, "repeat": true}},
                "clips": {{"a": {{"frames": [0, 1], "fps": {odd}, "ping_pong": true}}, "b": {{"frames": []}}}},
                "tween": {{"to": {{"position": [8, 8]}}, "seconds": {odd}, "delay": {odd}}}}}"#
        ));
        game.run_ticks(3).unwrap();
        game.world_mut()
            .get_mut::<Animation>(entity)
            .unwrap()
            .play("b");
        game.run_ticks(3).unwrap();
        assert!(
            game.world().get::<Position>(entity).unwrap().0.is_finite(),
            "{odd}"
        );
    }
}

#[test]
fn a_repeating_timer_never_slips_a_tick() {
    for (seconds, rate, period) in [
        (0.5, 60.0, 30),
        (0.1, 60.0, 6),
        (0.7, 50.0, 35),
        (60.0, 144.0, 8640),
    ] {
        let mut timer = Timer::every(seconds);
        for tick in 1..=100_000 {
            let fired = timer.tick((1.0f64 / rate) as f32);
            assert_eq!(
                fired,
                u32::from(tick % period == 0),
                "{seconds} s, tick {tick}"
            );
        }
    }
}

#[test]
fn timers_fire_and_lifetimes_end_on_their_tick() {
    let (mut game, mortal) =
        game_of(r#"[{"lifetime": 0.1, "children": [{"lifetime": 0.1}]}, {"timer": 0.05}]"#);
    game.run_ticks(5).unwrap();
    assert!(game.world().contains(mortal));
    game.run_ticks(1).unwrap();
    assert_eq!(game.world().len(), 1);
    game.run_ticks(9).unwrap();
    assert_eq!(heard(&game), [(3, "timer×1")]);
    assert_eq!(Timer::every(0.004).tick(1.0 / 60.0), 4);
}

#[test]
fn a_child_and_its_parent_end_in_one_tick_whichever_comes_first() -> Result {
    for is_child_first in [false, true] {
        let mut game = quadrille_testing::game("");
        let world = game.world_mut();
        let [a, b] = [(); 2].map(|()| world.spawn(Lifetime::new(0.01)));
        let (child, parent) = if is_child_first { (a, b) } else { (b, a) };
        world.set_parent(child, parent)?;
        game.tick()?;
        assert!(!game.world().contains(child) && !game.world().contains(parent));
    }
    Ok(())
}

#[test]
fn a_tween_waits_eases_ends_exactly_and_leaves() {
    let (mut game, entity) = game_of(
        r#"{"position": [10, 0], "color": "black", "tween": {"seconds": 1, "delay": 0.5, "ease": "in_quad",
            "to": {"position": [110.1, 0], "color": [200, 100, 0], "scale": [3, 3]}}}"#,
    );
    let x = |game: &Game| game.world().get::<Position>(entity).unwrap().0.x;
    game.run_ticks(30).unwrap();
    assert_eq!(x(&game), 10.0);
    game.run_ticks(30).unwrap();
    assert!((x(&game) - 35.025).abs() < 1e-3);
    assert_eq!(game.world().get(entity), Some(&Color::rgb(50, 25, 0)));
    game.run_ticks(31).unwrap();
    assert_eq!(x(&game), 110.1);
    assert_eq!(
        game.world().get::<Scale>(entity).unwrap().0,
        Vec2::splat(3.0)
    );
    assert!(!game.world().has::<Tween>(entity));
    assert_eq!(heard(&game), [(90, "tween")]);
}

#[test]
fn a_ping_pong_tween_comes_back_and_can_despawn() {
    let mut game = quadrille_testing::game("test");
    let tween = Tween::over(0.5).with_position(vec2(30.0, 0.0)).ping_pong();
    let entity = game.world_mut().spawn((
        Position::default(),
        tween.playing(Playback::Times(2)).then_despawn(),
    ));
    for expected in [15.0, 30.0, 15.0, 0.0, 15.0, 30.0, 15.0] {
        game.run_ticks(15).unwrap();
        assert!((game.world().get::<Position>(entity).unwrap().0.x - expected).abs() < 1e-3);
    }
    game.run_ticks(15).unwrap();
    assert!(game.world().is_empty());
}

#[test]
fn every_curve_runs_from_0_to_1_without_a_jump() {
    for way in ["in", "out", "in_out"] {
        for curve in ["sine", "quad", "cubic", "expo", "back", "elastic", "bounce"] {
            let ease: Ease = serde_json::from_value(format!("{way}_{curve}").into()).unwrap();
            let values = Vec::from_iter((0..=1000).map(|step| ease.at(step as f32 / 1000.0)));
            assert_eq!((values[0], values[1000]), (0.0, 1.0));
            assert!(
                values
                    .windows(2)
                    .all(|pair| (pair[1] - pair[0]).abs() < 0.02),
                "{ease:?}"
            );
            let overshoots = values
                .iter()
                .any(|value| !(-1e-6..=1.000001).contains(value));
            assert_eq!(overshoots, ["back", "elastic"].contains(&curve), "{ease:?}");
        }
    }
    assert_eq!(
        (Ease::InCubic.at(0.5), Ease::OutQuad.at(0.5)),
        (0.125, 0.75)
    );
    assert!((Ease::OutBounce.at(6.0 / 11.0) - 0.75).abs() < 1e-5);
}

#[test]
fn animation_survives_saves_and_rewinds() {
    let (mut game, _) = game_of(
        r#"[{"sprite": "a.png", "clips": {"a": {"frames": [0, "b", [0, 0, 4, 4]], "fps": 7}},
             "timer": {"seconds": 0.07, "repeat": true},
             "tween": {"to": {"rotation": 3}, "seconds": 0.3, "delay": 0.1, "play": "loop", "ease": "out_elastic"}},
            {"lifetime": 0.4}]"#,
    );
    assert_eq!(game.check_determinism(60).unwrap(), 60);
}
