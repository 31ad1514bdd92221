//! What keys, pads and the mouse do to widgets.

use glam::{Vec2, vec2};
use quadrille_draw::Hidden;
use quadrille_ecs::prelude::*;
use quadrille_input::{Input, InputScript, Key};
use quadrille_runtime::Rollback;
use quadrille_runtime::{Game, Saves, Time};
use quadrille_ui::*;

use crate::{Heard, JUMP, bounds, game_of, named};

const VIEW: Vec2 = vec2(1000.0, 700.0);
const LEVEL: &str = r#"[
  { "name": "menu", "menu": "Options", "children": [
    { "label": "Choose" },
    { "name": "play", "button": "Play" },
    { "name": "load", "button": { "text": "Load", "disabled": true } },
    { "name": "volume", "slider": { "text": "Volume", "value": 4, "max": 9, "step": 2 } },
    { "name": "jump", "rebind": "jump" },
    { "name": "back", "button": { "text": "Back", "keys": ["Escape", "PadEast"] } },
    { "name": "sure", "menu": "Sure?", "hidden": true, "children": [{ "name": "yes", "button": "Yes" }] } ] },
  { "name": "help", "button": { "text": "?", "keys": ["F1"] }, "dock": "top_left" }]"#;

fn heard(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.world_mut().resource_mut::<Heard>().unwrap().0)
}

fn tap(game: &mut Game, keys: &str) -> Vec<String> {
    for key in keys.split(' ').map(|name| name.parse::<Key>().unwrap()) {
        game.controls().press(key);
        game.controls().release(key);
        game.tick().unwrap();
    }
    heard(game)
}

/// Moves the pointer to a fraction of a widget's width.
fn point(game: &mut Game, name: &str, part: f32) {
    let [x, y, width, height] = bounds(game, name, VIEW).unwrap();
    (game.controls()).point_at_screen(vec2(x + width * part, y + height / 2.0), VIEW);
}

#[test]
fn keys_and_pads_move_round_the_rows_that_work_though_the_game_is_paused() -> Result {
    for [up, down, accept] in [
        ["Up", "Down", "Enter"],
        ["LeftStickUp", "PadDown", "PadSouth"],
    ] {
        let mut game = game_of(LEVEL);
        game.world_mut().resource_mut::<Time>()?.set_paused(true);
        assert_eq!(tap(&mut game, accept), ["play by 0"]);
        assert_eq!(tap(&mut game, &format!("{up} {accept}")), ["back by 0"]);
        let heard = tap(&mut game, &format!("{down} {accept} {down} Right"));
        assert_eq!(heard, ["play by 0", "volume to 6"]);
    }
    Ok(())
}

#[test]
fn a_held_key_repeats_after_a_wait_and_a_slider_stops_at_its_end() -> Result {
    let mut game = game_of(LEVEL);
    tap(&mut game, "Down");
    game.controls().press(Key::Right);
    game.run_ticks(24)?;
    assert_eq!(heard(&mut game), ["volume to 6"]);
    game.run_ticks(60)?;
    assert_eq!(heard(&mut game), ["volume to 8", "volume to 9"]);
    Ok(())
}

#[test]
fn a_slider_with_no_step_moves_by_tenths() {
    let mut game = game_of(r#"{ "menu": "", "children": [{ "name": "s", "slider": "" }] }"#);
    let heard = tap(&mut game, "Left Right Right Right Left");
    assert_eq!(heard, ["s to 0.1", "s to 0.2", "s to 0.3", "s to 0.2"]);
}

#[test]
fn a_step_of_a_tenth_gives_round_numbers() {
    let slider = r#"{ "name": "s", "slider": { "value": 0.7, "step": 0.1 } }"#;
    let mut game = game_of(&format!(r#"{{ "menu": "", "children": [{slider}] }}"#));
    assert_eq!(
        tap(&mut game, "D D D D"),
        ["s to 0.8", "s to 0.9", "s to 1"]
    );
}

#[test]
fn the_mouse_clicks_what_works_and_selects_only_when_it_moves() {
    let mut game = game_of(LEVEL);
    for (name, expected) in [("back", &["back by 0"][..]), ("load", &[]), ("help", &[])] {
        point(&mut game, name, 0.5);
        assert_eq!(tap(&mut game, "MouseLeft"), expected, "{name}");
    }
    point(&mut game, "play", 0.5);
    assert_eq!(tap(&mut game, "Enter"), ["play by 0"]);
    assert_eq!(tap(&mut game, "Up Q Enter"), ["back by 0"]);
}

#[test]
fn a_mouse_at_rest_selects_nothing_in_a_menu_that_opens_under_it() -> Result {
    let mut game = game_of(LEVEL);
    point(&mut game, "back", 0.5);
    assert_eq!(tap(&mut game, "MouseLeft"), ["back by 0"]);
    for name in ["menu", "help"] {
        let widget = named(&game, name);
        game.world_mut().despawn(widget)?;
    }
    game.tick()?;
    quadrille_level::Level::parse("ui.json", LEVEL)?.spawn(game.world_mut())?;
    assert_eq!(tap(&mut game, "Q Enter"), ["play by 0"]);
    Ok(())
}

#[test]
fn a_mouse_at_rest_selects_nothing_in_a_menu_that_was_saved_with_it_elsewhere() -> Result {
    let mut game = game_of(LEVEL);
    point(&mut game, "play", 0.5);
    game.tick()?;
    game.world_mut().resource_mut::<Saves>()?.save("slot");
    game.tick()?;
    point(&mut game, "back", 0.5);
    game.world_mut().resource_mut::<Saves>()?.load("slot");
    game.tick()?;
    assert_eq!(tap(&mut game, "Q Enter"), ["play by 0"]);
    point(&mut game, "back", 0.6);
    assert_eq!(tap(&mut game, "Enter"), ["back by 0"]);
    Ok(())
}

#[test]
fn a_mouse_at_rest_selects_nothing_when_the_window_opens_or_is_resized_under_it() {
    let mut game = game_of(LEVEL);
    tap(&mut game, "Q");
    for view in [VIEW, VIEW * 1.5] {
        let [x, y, width, height] = bounds(&mut game, "back", view).unwrap();
        (game.controls()).point_at_screen(vec2(x + width / 2.0, y + height / 2.0), view);
        assert_eq!(tap(&mut game, "Q Enter"), ["play by 0"]);
    }
}

#[test]
fn a_dragged_slider_follows_the_pointer_off_its_row_until_it_is_let_go() -> Result {
    let mut game = game_of(LEVEL);
    point(&mut game, "volume", 0.1);
    assert!(
        tap(&mut game, "MouseLeft").is_empty(),
        "its text is no part of its track"
    );
    point(&mut game, "volume", 0.45);
    game.controls().press(Key::MouseLeft);
    game.tick()?;
    point(&mut game, "play", 1.5);
    game.tick()?;
    game.controls().release(Key::MouseLeft);
    point(&mut game, "volume", 0.6);
    game.tick()?;
    assert_eq!(heard(&mut game), ["volume to 0", "volume to 9"]);
    Ok(())
}

#[test]
fn only_the_frontmost_menu_takes_input_and_with_none_free_buttons_do() -> Result {
    let mut game = game_of(LEVEL);
    assert_eq!(tap(&mut game, "F1 PadEast"), ["back by 0"]);
    let [menu, sure] = ["menu", "sure"].map(|name| named(&game, name));
    game.world_mut().remove::<Hidden>(sure);
    assert_eq!(tap(&mut game, "Escape Enter"), ["yes by 0"]);
    game.world_mut().insert(menu, Hidden)?;
    point(&mut game, "help", 0.5);
    assert_eq!(tap(&mut game, "Enter F1 MouseLeft"), ["help by 0"; 2]);

    fn takes_clicks(ui: Ui, input: Res<Input>, mut heard: ResMut<Heard>) {
        heard.0.push(ui.takes_clicks(&input).to_string());
    }
    for part in [0.9, 1.1] {
        point(&mut game, "help", part);
        game.tick()?;
        game.world_mut().run(takes_clicks)?;
    }
    assert_eq!(heard(&mut game), ["true", "false"]);
    Ok(())
}

#[test]
fn a_rebind_row_takes_the_next_key_even_one_that_works_the_menu() {
    let mut game = game_of(LEVEL);
    assert!(tap(&mut game, "Up Up Enter Escape Enter Down").is_empty());
    assert_eq!(game.bindings().keys(0, JUMP), [Key::Down]);
    assert_eq!(
        game.world()
            .get::<Menu>(named(&game, "menu"))
            .unwrap()
            .selected,
        4
    );
}

#[test]
fn a_player_at_another_machine_rebinds_nothing_here() {
    let mut game = game_of(LEVEL);
    game.set_local_player(1);
    tap(&mut game, "Up Up Enter");
    assert_eq!(game.bindings().listening(), None);
}

#[test]
fn two_scripted_players_work_a_menu_deterministically() -> Result {
    let mut game = game_of(LEVEL);
    let [x, y, width, _] = bounds(&mut game, "volume", vec2(800.0, 600.0)).unwrap();
    let script = format!(
        "0 player 1 press PadSouth\n1 point {} {}\n2 press MouseLeft\n4 point 0 0\n6 press Escape",
        x + width - 1.0,
        y + 1.0
    );
    game.set_script(InputScript::parse("keys.txt", &script)?);
    game.check_determinism(8)?;
    assert_eq!(
        heard(&mut game),
        ["play by 1", "volume to 9", "volume to 0", "back by 0"]
    );
    Ok(())
}

#[test]
fn of_two_menus_the_one_spawned_later_is_in_front() -> Result {
    let menu =
        |name| format!(r#"{{"menu": "", "children": [{{"name": "{name}", "button": ""}}]}}"#);
    let mut game = game_of(&format!("[{}, {}]", menu("gone"), menu("old")));
    let gone = game.world().tree().parent(named(&game, "gone")).unwrap();
    game.world_mut().despawn(gone)?;
    quadrille_level::Level::parse("new", menu("new"))?.spawn(game.world_mut())?;
    assert!(named(&game, "new") < named(&game, "old"));
    assert_eq!(tap(&mut game, "Enter"), ["new by 0"]);
    Ok(())
}
