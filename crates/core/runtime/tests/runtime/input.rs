//! What each tick sees of the keyboard and the mouse.

use glam::vec2;
use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{frame_after, new_game};

/// The ticks that saw Space pressed.
#[resource]
#[derive(Default)]
struct Presses(Vec<u64>);

fn note_presses(input: Res<Input>, time: Res<Time>, mut presses: ResMut<Presses>) {
    if input.pressed(Key::Space) {
        presses.0.push(time.tick());
    }
}

/// Runs frames of `(taps before it, its length in ms)`.
fn presses_seen(frames: &[(u32, u64)]) -> Vec<u64> {
    let (mut game, clock) = new_game();
    game.world_mut().insert_resource(Presses::default());
    game.add_systems(Tick, note_presses).unwrap();
    game.frame().unwrap();
    for &(taps, milliseconds) in frames {
        for _ in 0..taps {
            game.controls().press(Key::Space);
            game.controls().release(Key::Space);
        }
        frame_after(milliseconds, &mut game, &clock);
    }
    game.world().resource::<Presses>().unwrap().0.clone()
}

#[test]
fn a_tap_in_a_frame_with_no_tick_is_seen_by_the_next_tick() {
    assert_eq!(presses_seen(&[(1, 5), (0, 5), (0, 10), (0, 20)]), [0]);
}

#[test]
fn a_tap_in_a_frame_with_two_ticks_is_seen_by_the_first_only() {
    assert_eq!(presses_seen(&[(1, 40), (0, 20)]), [0]);
}

#[test]
fn several_taps_between_two_ticks_are_each_seen_once() {
    assert_eq!(presses_seen(&[(2, 5), (1, 5), (0, 100)]), [0, 1, 2]);
}

#[test]
fn keys_typed_during_a_slow_frame_do_not_overtake_one_that_waits() {
    let mut controls = Controls::default();
    for key in [Key::Down, Key::Down, Key::Enter] {
        controls.press(key);
        controls.release(key);
    }
    let seen = [(); 3].map(|()| controls.take());
    let seen = seen.map(|input| [Key::Down, Key::Enter].map(|key| u8::from(input.held(key))));
    assert_eq!(seen, [[1, 0], [1, 1], [0, 0]]);
}

fn state(controls: &mut Controls) -> [bool; 3] {
    let input = controls.take();
    [
        input.pressed(Key::W),
        input.held(Key::W),
        input.released(Key::W),
    ]
}

#[test]
fn a_key_is_pressed_once_held_throughout_and_released_once() {
    let mut controls = Controls::default();
    controls.press(Key::W);
    assert_eq!(state(&mut controls), [true, true, false]);
    controls.press(Key::W);
    assert_eq!(state(&mut controls), [false, true, false]);
    controls.release(Key::W);
    assert_eq!(state(&mut controls), [false, false, true]);
    controls.release(Key::W);
    assert_eq!(state(&mut controls), [false, false, false]);
}

#[test]
fn a_tap_shorter_than_a_tick_is_held_for_one_tick() {
    let mut controls = Controls::default();
    controls.press(Key::W);
    controls.release(Key::W);
    assert_eq!(state(&mut controls), [true, true, true]);
    assert_eq!(state(&mut controls), [false, false, false]);
}

#[test]
fn a_click_is_seen_where_it_was_though_the_pointer_has_moved_on() {
    let mut controls = Controls::default();
    controls.point_at(Some(vec2(10.0, 20.0)));
    controls.press(Key::MouseLeft);
    controls.point_at(Some(vec2(300.0, 20.0)));
    assert_eq!(controls.take().pointer(), Some(vec2(10.0, 20.0)));
    assert_eq!(controls.take().pointer(), Some(vec2(300.0, 20.0)));
}

#[test]
fn each_player_has_their_own_input_and_it_survives_serialisation() {
    let mut second = Controls::default();
    second.press(Key::Left);
    second.point_at(Some(vec2(1.5, 2.0)));
    second.turn_wheel(vec2(0.0, -1.0));
    let sent = Input::new([PlayerInput::default(), second.take()]);
    let received = serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();

    let (mut game, _) = new_game();
    game.tick_with(received).unwrap();
    let input = game.world().resource::<Input>().unwrap();
    assert_eq!(*input, sent);
    assert_eq!(
        [0, 1, 2].map(|player| input.player(player).axis(Key::Left, Key::Right)),
        [0.0, -1.0, 0.0]
    );
}

#[test]
fn keys_are_known_by_their_usual_names() {
    for (names, key) in [
        ("W w KeyW key_w", Key::W),
        ("Left LEFT ArrowLeft arrow-left", Key::Left),
        ("7 Digit7 key7", Key::Digit7),
        ("Escape esc", Key::Escape),
        ("ShiftLeft shift left_shift", Key::ShiftLeft),
        ("MouseRight mouse_right", Key::MouseRight),
    ] {
        for name in names.split(' ') {
            assert_eq!(name.parse::<Key>().unwrap(), key, "{name}");
        }
    }
    assert!(
        ["", "key", "77", "é"]
            .iter()
            .all(|name| name.parse::<Key>().is_err())
    );
}
