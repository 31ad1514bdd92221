//! Fingers as input: in ticks, as the pointer, and in scripts, saves, replays and bytes.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_testing::new_game;
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

const WINDOW: Vec2 = vec2(844.0, 390.0);
const SWIPES: &str = "0 touch 3 10 20\n1 touch 5 30 40\n2 touch 3 50 60\n4 lift 3\n5 cancel 5\n\
                      6 touch 3 70 80\n6 lift 3";

#[event]
struct Say(String);

/// All that the fingers have done.
#[resource]
#[derive(Default)]
struct Trail(Vec<String>);

fn note(input: Res<Input>, mut trail: ResMut<Trail>) {
    trail.0.push(described(&input));
}

/// Such as `0 Began 10, 1 Held 30`: each finger's id, phase and x on the screen.
fn described(input: &PlayerInput) -> String {
    let describe = |it: &Touch| format!("{} {:?} {}", it.id, it.phase, it.screen_position.x);
    Vec::from_iter(input.touches().iter().map(describe)).join(", ")
}

fn game_with(script: &str) -> Game {
    let (mut game, _) = new_game();
    game.world_mut().insert_resource(Trail::default());
    game.add_systems(Tick, note).unwrap();
    game.set_script(InputScript::parse("fingers.txt", script).unwrap());
    game
}

fn trail(game: &Game) -> &[String] {
    &game.world().resource::<Trail>().unwrap().0
}

fn touch(controls: &mut Controls, id: u64, x: f32) {
    controls.touch_at_screen(id, vec2(x, 100.0), WINDOW);
}

#[test]
fn each_finger_begins_once_ends_once_and_has_the_lowest_free_id() -> Result {
    let mut game = game_with(SWIPES);
    game.run_ticks(9)?;
    let expected = [
        "0 Began 10",
        "0 Held 10, 1 Began 30",
        "0 Held 50, 1 Held 30",
        "0 Held 50, 1 Held 30",
        "0 Ended 50, 1 Held 30",
        "1 Cancelled 30",
        "0 Began 70",
        "0 Ended 70",
        "",
    ];
    assert_eq!(trail(&game), expected);
    Ok(())
}

#[test]
fn taps_between_two_ticks_are_each_a_click_where_they_were() {
    let mut controls = Controls::default();
    for x in [10.0, 20.0, 30.0] {
        touch(&mut controls, 0, x);
        touch(&mut controls, 0, x + 1.0);
        controls.lift_touch(0);
    }
    let inputs = (0..9).map(|_| controls.take());
    let clicks = inputs.filter(|input| input.pressed(Key::MouseLeft));
    let places = Vec::from_iter(clicks.map(|input| input.screen_pointer().unwrap().x));
    assert_eq!(places, [10.0, 20.0, 30.0]);
}

#[test]
fn only_the_first_finger_is_the_pointer_and_the_mouse_is_back_when_it_moves() {
    let mut controls = Controls::default();
    let step = |controls: &mut Controls| {
        let input = controls.take();
        let x = input.screen_pointer().map(|at| at.x);
        (x, input.held(Key::MouseLeft))
    };
    controls.point_at_screen(vec2(5.0, 5.0), WINDOW);
    touch(&mut controls, 7, 10.0);
    touch(&mut controls, 8, 20.0);
    assert_eq!(step(&mut controls), (Some(10.0), true));
    controls.lift_touch(7);
    assert_eq!(step(&mut controls), (Some(10.0), false));
    assert_eq!(step(&mut controls), (None, false));
    controls.point_at_screen(vec2(6.0, 5.0), WINDOW);
    assert_eq!(step(&mut controls), (Some(6.0), false));

    controls.set_touch_as_mouse(false);
    touch(&mut controls, 9, 30.0);
    assert_eq!(step(&mut controls), (None, false));
}

#[test]
fn a_finger_is_placed_through_the_resolution_and_the_camera() -> Result {
    let mut game = game_with("");
    let world = game.world_mut();
    world.insert_resource(Resolution::new(200.0, 195.0, Scaling::Letterbox));
    world.spawn((Camera::default(), Position::new(1000.0, 0.0)));
    (game.controls()).touch_at_screen(0, vec2(442.0, 195.0), WINDOW);
    let input = game.take_input()?;
    let touch = input.touches()[0];
    assert_eq!(touch.screen_position, vec2(110.0, 97.5));
    assert_eq!(touch.position, vec2(1010.0, 0.0));
    assert_eq!(input.pointer(), Some(touch.position));
    assert_eq!(input.view(), Some(vec2(200.0, 195.0)));
    Ok(())
}

#[test]
fn losing_focus_cancels_a_finger_until_it_is_lifted() {
    let mut controls = Controls::default();
    touch(&mut controls, 0, 10.0);
    controls.take();
    controls.release_all();
    touch(&mut controls, 0, 20.0);
    let input = controls.take();
    assert_eq!(described(&input), "0 Cancelled 10");
    assert!(input.released(Key::MouseLeft) && input.pointer().is_none());
    assert_eq!(controls.take(), PlayerInput::default());
    controls.lift_touch(0);
    touch(&mut controls, 0, 30.0);
    assert_eq!(described(&controls.take()), "0 Began 30");
}

#[test]
fn a_finger_past_the_limit_or_at_no_place_is_ignored() {
    let mut controls = Controls::default();
    touch(&mut controls, 0, f32::NAN);
    controls.lift_touch(99);
    assert_eq!(controls.take(), PlayerInput::default());
    (0..11).for_each(|id| touch(&mut controls, id, 1.0));
    assert_eq!(controls.take().touches().len(), 10);
    controls.lift_touch(0);
    controls.take();
    touch(&mut controls, 10, 2.0);
    assert_eq!(controls.take().touches().len(), 9);
}

#[test]
fn a_touch_screen_that_nobody_touches_changes_no_checksum() -> Result {
    let [mut desktop, mut phone] = ["", ""].map(game_with);
    phone.controls().set_using_touch(true);
    (phone.controls()).set_safe_area_insets([47.0, 0.0, 47.0, 21.0]);
    desktop.run_ticks(2)?;
    phone.run_ticks(2)?;
    assert_eq!(desktop.checksum()?, phone.checksum()?);
    Ok(())
}

#[test]
fn fingers_are_replayed_and_pass_the_determinism_check() -> Result {
    let mut game = game_with(SWIPES);
    game.record()?;
    game.run_ticks(7)?;
    let bytes = game.recording()?.to_bytes()?;
    let mut again = game_with("");
    again.play(Replay::from_bytes("fingers", &bytes)?)?;
    again.run_ticks(7)?;
    assert_eq!(trail(&again), trail(&game));
    assert_eq!(again.checksum()?, game.checksum()?);
    game_with(SWIPES).check_determinism(7).map(drop)
}

#[test]
fn a_save_has_the_fingers_and_its_script_goes_on_with_them_down() -> Result {
    let mut game = game_with(SWIPES);
    game.run_ticks(3)?;
    let mut loaded = game_with(SWIPES);
    loaded.load(&quadrille_ecs::Save::from_bytes(&game.save()?.to_bytes())?)?;
    let input = loaded.world().resource::<Input>()?;
    assert_eq!(described(input), "0 Held 50, 1 Held 30");
    game.run_ticks(6)?;
    loaded.run_ticks(6)?;
    assert_eq!(trail(&loaded), trail(&game));
    Ok(())
}

/// Saves and replays hold touches by these names.
#[test]
fn stored_touches_are_read_unless_no_game_could_have_had_them() {
    let read = |ids: &[u32], phase: &str| {
        let rest = r#""position": [1, 2], "screen_position": [3, 4]"#;
        let touch = |id| format!(r#"{{"id": {id}, "phase": "{phase}", {rest}}}"#);
        let touches = Vec::from_iter(ids.iter().map(touch)).join(",");
        let input = serde_json::from_str::<Input>(&format!(r#"[{{"touches": [{touches}]}}]"#));
        input.map_or_else(|error| error.to_string(), |input| described(&input))
    };
    let phases = ["began", "held", "ended", "cancelled"].map(|phase| read(&[9], phase));
    assert_eq!(
        phases,
        ["9 Began 3", "9 Held 3", "9 Ended 3", "9 Cancelled 3"]
    );
    for ids in [&[10][..], &[1, 1]] {
        assert!(read(ids, "held").starts_with("each touch needs an id of its own under 10"));
    }
}

#[test]
fn a_bad_touch_line_is_named_with_its_column_and_cause() {
    for (text, expected) in [
        ("0 touch 10 1 2", "1:9: expected a finger from 0 to 9"),
        ("0 touch 0.5 1 2", "1:9: expected a finger from 0 to 9"),
        ("0 touch 0 1 NaN", "1:13: expected a number for y"),
        ("0 lift 0 1", "1:10: `1` follows the finger"),
        (
            "0 player 1 lift 0",
            "1:12: only player 0 has a touch screen",
        ),
    ] {
        let error = InputScript::parse("f", text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("f:{expected}")), "{error}");
    }
}

#[test]
fn a_prediction_keeps_the_fingers_that_are_down() {
    let mut controls = Controls::default();
    touch(&mut controls, 0, 10.0);
    touch(&mut controls, 1, 20.0);
    for lifted in [1, 0, 0] {
        let input = controls.take();
        assert_eq!(input.predict_next(), controls.take());
        controls.lift_touch(lifted);
    }
}

/// The ticks' input while 14 fingers, keys and messages come and go at random.
fn random_inputs(rng: &mut Pcg32, ticks: usize) -> Vec<PlayerInput> {
    let mut controls = Controls::default();
    let tick = |_| {
        for _ in 0..rng.next_u32() % 6 {
            let id = u64::from(rng.next_u32() % 14) << 40;
            let point = Vec2::from([0; 2].map(|_| f32::from_bits(rng.next_u32())));
            match rng.next_u32() % 200 {
                0 => controls.release_all(),
                1..10 => controls.press(Key::MouseLeft),
                10..20 => controls.send(Say("a".repeat(100))).unwrap(),
                20..30 => controls.cancel_touch(id),
                30..70 => controls.lift_touch(id),
                _ => controls.touch_at_screen(id, point, WINDOW),
            }
        }
        controls.take()
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn random_fingers_keep_their_order_of_phases() {
    let (mut is_down, mut most) = ([false; Touch::LIMIT], 0);
    for input in random_inputs(&mut Pcg32::new(2, 1), 3000) {
        let mut unseen = std::mem::take(&mut is_down);
        for touch in input.touches() {
            let was_down = std::mem::take(&mut unseen[touch.id]);
            assert_eq!(was_down, touch.phase != TouchPhase::Began, "{input:?}");
            is_down[touch.id] = touch.phase.is_down();
        }
        assert!(!unseen.contains(&true), "a finger vanished: {input:?}");
        most = most.max(input.touches().len());
    }
    assert_eq!(most, Touch::LIMIT);
}

#[test]
fn random_fingers_survive_their_bytes_and_damaged_bytes_give_only_possible_ones() {
    let (mut rng, mut refused) = (Pcg32::new(3, 1), 0);
    for input in random_inputs(&mut rng, 2000) {
        let mut bytes = input.to_bytes();
        let read = Input::new([PlayerInput::from_bytes(&bytes).unwrap()]);
        assert!(read.is_identical(&Input::new([input])));

        let place = rng.next_u32() as usize % bytes.len();
        bytes[place] = rng.next_u32() as u8;
        let Ok(damaged) = PlayerInput::from_bytes(&bytes) else {
            refused += 1;
            continue;
        };
        let ids = Set::from_iter(damaged.touches().iter().map(|touch| touch.id));
        assert_eq!(ids.range(..Touch::LIMIT).count(), damaged.touches().len());
        let is_finite = |it: &Touch| it.position.is_finite() && it.screen_position.is_finite();
        assert!(damaged.touches().iter().all(is_finite));
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn the_fullest_input_still_fits_and_its_message_waits_for_room() -> Result {
    let mut game = game_with("");
    for number in 0..64 {
        let name = format!("{number:0width$}", width = 7 + number % 2);
        game.add_actions([Action::new(name.leak(), &[Key::A])])?;
    }
    let controls = game.controls();
    controls.press(Key::A);
    controls.send(Say("a".repeat(230)))?;
    (0..10).for_each(|id| touch(controls, id, 1.0));
    let mut messages = Vec::new();
    for _ in 0..3 {
        let input = game.take_input()?;
        assert_eq!(PlayerInput::from_bytes(&input.to_bytes())?, *input);
        messages.push(input.messages::<Say>().count());
        (0..10).for_each(|id| game.controls().lift_touch(id));
    }
    assert_eq!(messages, [0, 0, 1]);
    Ok(())
}
