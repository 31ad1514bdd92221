//! Widgets under a finger, and the on-screen sticks and buttons.

use glam::{Vec2, vec2};
use quadrille_draw::{GameDrawing, Hidden, Viewpoint};
use quadrille_draw_list::Quad;
use quadrille_ecs::prelude::*;
use quadrille_input::{Action, Input, InputScript, Key};
use quadrille_runtime::Game;
use quadrille_ui::*;

use crate::{Heard, JUMP, bounds, game_of, named};

const LEFT: Action = Action::new("left", &[Key::A]);
const RIGHT: Action = Action::new("right", &[Key::D]);
const DUCK: Action = Action::new("duck", &[Key::S]);
const FIRE: Action = Action::new("fire", &[Key::F]);

const WINDOW: Vec2 = vec2(844.0, 390.0);
/// The centres of the controls in that window.
const STICK: Vec2 = vec2(84.0, 84.0);
const JUMP_BUTTON: Vec2 = vec2(784.0, 60.0);
const FIRE_BUTTON: Vec2 = vec2(688.0, 60.0);

const MENU: &str = r#"[{ "name": "menu", "menu": "Options", "children": [
    { "name": "play", "button": "Play" },
    { "name": "volume", "slider": { "max": 9, "step": 1 } },
    { "name": "keys", "rebind": "jump" }] }]"#;

fn phone(level: &str) -> Game {
    let mut game = game_of(level);
    game.set_window_size(844, 390);
    game.add_actions([LEFT, RIGHT, DUCK, FIRE]).unwrap();
    game.world_mut().insert_resource(TouchControls::new([
        TouchControl::stick(LEFT, RIGHT, DUCK, None),
        TouchControl::button(JUMP, "Jump"),
        TouchControl::button(FIRE, "Fire"),
    ]));
    game
}

fn tick(game: &mut Game) -> Input {
    game.tick().unwrap();
    game.world().resource::<Input>().unwrap().clone()
}

fn touch(game: &mut Game, finger: u64, point: Vec2) -> Input {
    game.controls().touch_at_screen(finger, point, WINDOW);
    tick(game)
}

fn lift(game: &mut Game, finger: u64) -> Input {
    game.controls().lift_touch(finger);
    tick(game)
}

/// What is drawn on the whole window, without the black bars.
fn overlay(game: &mut Game) -> Vec<Quad> {
    let mut quads = game.draw_still().unwrap().passes.pop().unwrap().quads;
    quads.retain(|quad| quad.color != [0, 0, 0, 255]);
    quads
}

fn middle(game: &mut Game, name: &str) -> Vec2 {
    let [x, y, width, height] = bounds(game, name, WINDOW).unwrap();
    vec2(x + width / 2.0, y + height / 2.0)
}

#[test]
fn a_finger_clicks_drags_and_calls_off_a_rebinding() {
    let mut game = phone(MENU);
    for name in ["play", "keys"] {
        let point = middle(&mut game, name);
        touch(&mut game, 0, point);
        lift(&mut game, 0);
    }
    assert!(game.bindings().listening().is_some());
    let point = middle(&mut game, "volume");
    touch(&mut game, 0, point + 10.0 * Vec2::X);
    touch(&mut game, 0, WINDOW);
    assert_eq!(game.bindings().listening(), None);
    assert_eq!(game.bindings().keys(0, JUMP), [Key::J]);
    let heard = &game.world().resource::<Heard>().unwrap().0;
    assert_eq!(heard, &["play by 0", "volume to 5", "volume to 9"]);
}

#[test]
fn two_thumbs_give_the_input_of_their_actions_and_nothing_else() {
    let (mut game, mut by_hand) = (phone("[]"), phone("[]"));
    touch(&mut game, 0, STICK + vec2(50.0, -4.0));
    touch(&mut game, 1, JUMP_BUTTON);
    for action in [RIGHT, JUMP] {
        by_hand.controls().press(action);
        tick(&mut by_hand);
    }
    assert_eq!(game.checksum().unwrap(), by_hand.checksum().unwrap());

    let input = touch(&mut game, 2, WINDOW / 2.0);
    assert_eq!((input.touches().len(), input.touches()[0].id), (1, 0));
    assert!(input.pressed(Key::MouseLeft) && input.held(JUMP));
    let input = lift(&mut game, 1);
    assert!(input.released(JUMP) && input.held(RIGHT));
}

#[test]
fn a_stick_has_a_dead_zone_rises_evenly_and_follows_its_finger_anywhere() {
    let mut game = phone("[]");
    for (tilt, across, down) in [
        (vec2(5.0, -5.0), 0.0, 0.0),
        (vec2(19.36, 0.0), 0.5, 0.0),
        (vec2(-300.0, 0.0), -1.0, 0.0),
        (vec2(60.0, -60.0), 0.71, 0.71),
        (JUMP_BUTTON - STICK, 1.0, 0.0),
    ] {
        let input = touch(&mut game, 0, STICK + tilt);
        let found = vec2(input.axis(LEFT, RIGHT), input.value(DUCK));
        assert!(
            found.abs_diff_eq(vec2(across, down), 0.01),
            "{tilt}: {found}"
        );
        assert!(!input.held(JUMP));
    }
}

#[test]
fn a_thumb_rolls_between_buttons_and_a_swipe_from_elsewhere_presses_none() {
    let mut game = phone("[]");
    touch(&mut game, 0, JUMP_BUTTON);
    let input = touch(&mut game, 0, FIRE_BUTTON);
    assert!(input.released(JUMP) && input.pressed(FIRE));
    assert!(touch(&mut game, 0, STICK).held(FIRE));
    touch(&mut game, 1, WINDOW / 2.0);
    let input = touch(&mut game, 1, JUMP_BUTTON);
    assert!(!input.held(JUMP) && input.touches().len() == 1);
}

#[test]
fn each_tap_between_two_ticks_is_a_press() {
    let mut game = phone("[]");
    for _ in 0..3 {
        game.controls().touch_at_screen(0, JUMP_BUTTON, WINDOW);
        game.controls().lift_touch(0);
    }
    assert_eq!((0..9).filter(|_| tick(&mut game).pressed(JUMP)).count(), 3);
}

#[test]
fn nothing_stays_held_when_the_finger_the_focus_or_the_controls_go() {
    let endings: [fn(&mut Game); 4] = [
        |game| game.controls().cancel_touch(0),
        |game| game.controls().release_all(),
        |game| _ = game.world_mut().remove_resource::<TouchControls>(),
        |game| _ = game.world_mut().spawn(Menu::new("Paused")),
    ];
    for end in endings {
        let mut game = phone("[]");
        assert!(touch(&mut game, 0, JUMP_BUTTON).held(JUMP));
        end(&mut game);
        let input = tick(&mut game);
        assert!(input.released(JUMP) && !input.held(JUMP) && input.touches().is_empty());
    }
}

#[test]
fn a_menu_puts_the_controls_away_while_it_is_shown() -> Result {
    let mut game = phone(MENU);
    assert!(!touch(&mut game, 0, JUMP_BUTTON).held(JUMP));
    assert_eq!(overlay(&mut game), []);
    let menu = named(&game, "menu");
    game.world_mut().insert(menu, Hidden)?;
    assert!(touch(&mut game, 1, JUMP_BUTTON).held(JUMP));
    assert_ne!(overlay(&mut game), []);
    Ok(())
}

#[test]
fn controls_show_from_a_touch_until_a_key_or_a_pad_is_used() {
    let mut game = phone("[]");
    assert_eq!(overlay(&mut game), []);
    for key in [Key::A, Key::LeftStickLeft] {
        touch(&mut game, 0, WINDOW / 2.0);
        lift(&mut game, 0);
        game.controls().push(0, key, 0.1);
        assert_ne!(overlay(&mut game), []);
        game.controls().push(0, key, 1.0);
        assert_eq!(overlay(&mut game), []);
    }
    game.controls().set_using_touch(true);
    let at_rest = overlay(&mut game);
    touch(&mut game, 0, JUMP_BUTTON);
    assert!(!at_rest.is_empty() && overlay(&mut game) != at_rest);
    game.set_viewpoint(Some(Viewpoint::new(Vec2::ZERO, 1.0)));
    assert_eq!(overlay(&mut game), []);
}

#[test]
fn controls_are_drawn_in_the_safe_area_apart_and_where_they_are_touched() {
    for ([width, height], insets, scale) in [
        ([844, 390], [47.0, 0.0, 47.0, 21.0], 3.0),
        ([390, 844], [0.0, 47.0, 0.0, 34.0], 3.0),
        ([320, 568], [0.0; 4], 2.0),
        ([200, 120], [30.0, 5.0, 0.0, 9.0], 1.0),
    ] {
        let mut game = phone(r#"{ "resources": { "resolution": [64, 36] } }"#);
        let far = TouchControl::button(DUCK, "").with_offset(0.0, 9999.0);
        let controls = game.world_mut().resource_mut::<TouchControls>().unwrap();
        controls.0.push(far);
        game.set_window_size(width, height);
        game.set_display_scale(scale);
        game.controls().set_using_touch(true);
        game.controls().set_safe_area_insets(insets);
        let ([left, top, right, bottom], window) = (insets, game.window_size());

        let circle = |quad: &Quad| {
            let radius = quad.across[0] / 2.0 / scale;
            (Vec2::from(quad.corner) / scale + radius, radius)
        };
        // Each button is a disc and a rim, and the stick starts with its disc.
        let quads = overlay(&mut game);
        let circles = [quads.len(), 6, 4, 2].map(|back| circle(&quads[quads.len() - back]));
        for (index, &(center, radius)) in circles.iter().enumerate() {
            let (low, high) = (center - radius + 0.01, center + radius - 0.01);
            assert!(low.x >= left && low.y >= bottom, "{window}: {low}");
            assert!(
                high.cmple(window - vec2(right, top)).all(),
                "{window}: {high}"
            );
            let is_apart = |it: &(Vec2, f32)| it.0.distance(center) >= it.1 + radius;
            assert!(
                circles[..index].iter().all(is_apart),
                "{window}: {circles:?}"
            );

            let point = center + radius * 0.9 * Vec2::X;
            game.controls().touch_at_screen(index as u64, point, window);
            assert!(tick(&mut game).pressed([RIGHT, JUMP, FIRE, DUCK][index]));
        }
    }
}

#[test]
fn a_replay_needs_no_controls() -> Result {
    let mut game = phone("[]");
    game.set_script(InputScript::parse("thumb.txt", "1 touch 0 784 60")?);
    game.record()?;
    game.run_ticks(3)?;
    let mut desktop = phone("[]");
    desktop.world_mut().remove_resource::<TouchControls>();
    desktop.play(game.recording()?)?;
    desktop.run_ticks(3)?;
    assert!(desktop.world().resource::<Input>()?.held(JUMP));
    Ok(())
}

#[test]
fn a_script_that_is_picked_up_with_a_button_down_does_not_press_it_again() -> Result {
    let mut game = phone("[]");
    game.run_ticks(3)?;
    game.set_script(InputScript::parse(
        "thumb.txt",
        "1 touch 0 784 60\n4 lift 0",
    )?);
    let input = tick(&mut game);
    assert!(input.held(JUMP) && !input.pressed(JUMP) && input.touches().is_empty());
    assert!(tick(&mut game).released(JUMP));
    Ok(())
}

#[test]
fn the_flag_has_the_mouse_work_the_controls() -> Result {
    let mut game = phone("[]");
    let flag = game.flags().iter().find(|it| it.name == "mouse-as-touch");
    flag.unwrap().clone().apply(&mut game, "")?;
    assert_ne!(overlay(&mut game), []);
    game.controls().point_at_screen(STICK, WINDOW);
    game.controls().press(Key::MouseLeft);
    tick(&mut game);
    game.controls().point_at_screen(WINDOW.with_y(84.0), WINDOW);
    let input = tick(&mut game);
    assert!(input.pressed(RIGHT) && !input.held(Key::MouseLeft) && input.pointer().is_none());
    game.controls().release(Key::MouseLeft);
    assert!(tick(&mut game).released(RIGHT));
    Ok(())
}

#[test]
fn a_check_names_an_unknown_action_a_senseless_size_and_a_missing_image() -> Result {
    let mut game = phone("[]");
    game.world_mut().insert_resource(TouchControls::new([
        TouchControl::button(Action::new("dash", &[]), "").with_image("gone.png"),
        TouchControl::stick(None, None, None, JUMP).with_size(f32::NAN),
    ]));
    assert_eq!(touch(&mut game, 0, STICK).touches().len(), 1);
    game.check()?;
    let problems = game.problems();
    assert_eq!(problems.len(), 3, "{problems:?}");
    for part in ["gone.png", "0 has unknown action `dash`", "1 is left out"] {
        assert!(problems.iter().any(|it| it.contains(part)), "{problems:?}");
    }
    Ok(())
}
