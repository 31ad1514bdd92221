//! Particles, as the quads that they add to a picture.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{frame_after, new_game, time};

const MIDDLE: Vec2 = vec2(400.0, 300.0);

fn centres(game: &mut Game) -> Vec<Vec2> {
    let centre = |quad: &Quad| {
        Vec2::from(quad.corner) + (Vec2::from(quad.across) + Vec2::from(quad.up)) / 2.0
    };
    game.draw_still()
        .unwrap()
        .quads()
        .iter()
        .map(centre)
        .collect()
}

fn burst_on_tick_2(mut particles: Particles, time: Res<Time>) {
    if time.tick() == 2 {
        particles.burst(
            MIDDLE,
            &Emitter::burst(25)
                .with_life(1.0, 1.0)
                .with_speed(100.0, 100.0),
        );
    }
}

#[test]
fn a_stream_is_the_same_whether_it_was_watched_or_not() {
    let mut pictures = [0, 70].map(|frames| {
        let (mut game, clock) = new_game();
        game.world_mut()
            .spawn((Position(MIDDLE), Emitter::stream(33.0).with_life(1.0, 1.0)));
        game.frame().unwrap();
        (0..frames).for_each(|_| assert_eq!(frame_after(20, &mut game, &clock), 1));
        game.run_ticks(70 - frames).unwrap();
        (centres(&mut game), game.checksum().unwrap())
    });
    assert_eq!(pictures[0].0.len(), 33);
    assert_eq!(std::mem::take(&mut pictures[0]), pictures[1]);
}

#[test]
fn particles_follow_gravity_and_drag_and_outlive_their_emitter() {
    for (drag, offset) in [(0.0, vec2(100.0, -50.0)), (1.0, vec2(63.212, -36.788))] {
        let (mut game, _) = new_game();
        let shot = Emitter::burst(1)
            .with_life(2.0, 2.0)
            .with_speed(100.0, 100.0)
            .with_spread(0.0);
        let emitter = game.world_mut().spawn((
            Position(MIDDLE),
            shot.with_gravity(vec2(0.0, -100.0)).with_drag(drag),
        ));
        assert_eq!(centres(&mut game), [MIDDLE]);
        game.world_mut().despawn(emitter).unwrap();
        game.run_ticks(50).unwrap();
        assert!(centres(&mut game)[0].distance(MIDDLE + offset) < 0.01);
        game.run_ticks(51).unwrap();
        assert_eq!(centres(&mut game), []);
    }
}

#[test]
fn a_burst_is_shown_once_across_a_rollback_and_leaves_the_checksum_alone() {
    let ((mut game, _), (mut plain, _)) = (new_game(), new_game());
    game.add_systems(Tick, burst_on_tick_2).unwrap();
    let start = game.snapshot().unwrap();
    for _ in 0..3 {
        game.restore(&start).unwrap();
        game.run_ticks(7).unwrap();
        let shown = centres(&mut game);
        assert_eq!(shown.len(), 25);
        assert!(
            shown
                .iter()
                .all(|at| (at.distance(MIDDLE) - 10.0).abs() < 0.01)
        );
    }
    plain.run_ticks(7).unwrap();
    assert_eq!(game.checksum().unwrap(), plain.checksum().unwrap());
}

#[test]
fn particles_stand_still_in_a_pause_and_hidden_emitters_send_none() {
    let (mut game, _) = new_game();
    game.world_mut()
        .spawn((Position(MIDDLE), Emitter::stream(100.0)));
    let hidden = game.world_mut().spawn(Hidden);
    let child = game
        .world_mut()
        .spawn((Position(MIDDLE), Emitter::stream(100.0)));
    game.world_mut().set_parent(child, hidden).unwrap();
    game.run_ticks(10).unwrap();
    let before = centres(&mut game);
    assert!((20..=21).contains(&before.len()));
    time(&mut game).set_paused(true);
    game.run_ticks(10).unwrap();
    assert_eq!(centres(&mut game), before);
}

#[test]
fn there_is_a_limit_to_the_particles() {
    let (mut game, _) = new_game();
    for rate in [1e30, f32::INFINITY, f32::NAN, -1.0] {
        game.world_mut()
            .spawn((Position(MIDDLE), Emitter::stream(rate)));
    }
    game.world_mut()
        .spawn((Position(MIDDLE), Emitter::burst(u32::MAX)));
    game.run_ticks(2).unwrap();
    assert_eq!(centres(&mut game).len(), 200_000);
}

#[test]
fn particles_leave_the_middle_of_their_entity_in_its_layer_and_tint() {
    let (mut game, _) = new_game();
    let world = game.world_mut();
    world.spawn((Size::new(800.0, 600.0), Color::BLUE, Layer(4)));
    let group = world.spawn((Layer(5), Tint(Color::RED)));
    for emitter in [Emitter::burst(1), Emitter::burst(1).with_layer(3)] {
        let torch = world.spawn((Position(MIDDLE), Size::new(20.0, 40.0), emitter));
        world.set_parent(torch, group).unwrap();
    }
    assert_eq!(centres(&mut game)[2], MIDDLE + vec2(10.0, 20.0));
    let list = game.draw_still().unwrap();
    assert_eq!(
        Vec::from_iter(list.quads().iter().map(|quad| quad.color)),
        [Color::RED, Color::BLUE, Color::RED].map(Color::to_array)
    );
}

#[test]
fn particles_of_an_entity_on_the_screen_stay_there_whatever_the_camera() {
    let (mut game, _) = new_game();
    let world = game.world_mut();
    world.spawn((Camera::default(), Position::new(9000.0, 0.0)));
    world.spawn((Position(MIDDLE), OnScreen, Emitter::burst(3)));
    let list = game.draw_still().unwrap();
    let counts = Vec::from_iter(list.passes.iter().map(|pass| pass.quads.len()));
    assert_eq!(counts[..2], [0, 3]);
}

#[test]
fn a_check_reports_the_missing_sprite_of_an_idle_emitter() {
    let level = r#"{ "emitter": { "sprite": "gone.png" } }"#;
    quadrille_testing::assert_check_reports(new_game().0, level, "gone.png");
}
