//! Plays the meadow with no window: each mechanic where the map has it, and then from end to end.

use std::path::PathBuf;

use quadrille::files::SaveFolder;
use quadrille::plugin::GameDrawing;
use quadrille::prelude::*;
use quadrille::{InputScript, Platform};

use crate::checkpoints::{Falls, Haven};
use crate::course::Lift;
use crate::harm::{Enemy, Hearts, Squashy};
use crate::looks::{PATIENCE, WAVE};
use crate::pick_ups::Purse;

const TILE: f32 = 16.0;

/// Keeps the player's own bindings out of the tests.
struct Machine(PathBuf);

impl Platform for Machine {
    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(&self.0))
    }
}

fn meadow() -> Result<Game> {
    let machine = Machine(tempfile::tempdir()?.path().join("gone"));
    let app = crate::app().platform(machine).threads(1);
    app.level(crate::MEADOW).start()
}

/// The meadow, with the hero standing at this many tiles from its bottom left.
fn meadow_at(x: f32, y: f32) -> Result<Game> {
    let mut game = meadow()?;
    game.tick()?;
    let hero = hero(&game);
    game.world_mut().insert(hero, Position(vec2(x, y) * TILE))?;
    game.run_ticks(3)?;
    Ok(game)
}

fn hero(game: &Game) -> Entity {
    game.world().tree().glob("/**/hero")[0]
}

fn heros<T: Component>(game: &Game) -> &T {
    game.world().get(hero(game)).unwrap()
}

/// In tiles.
fn place(game: &Game, entity: Entity) -> Vec2 {
    game.world().get::<Position>(entity).unwrap().0 / TILE
}

fn here(game: &Game) -> Vec2 {
    place(game, hero(game))
}

/// From left to right.
fn all<T: Component>(game: &Game) -> Vec<Entity> {
    let mut all = Vec::from_iter(&game.world().query_ref::<Entity, With<T>>());
    all.sort_by(|&a, &b| place(game, a).x.total_cmp(&place(game, b).x));
    all
}

fn hold(game: &mut Game, key: Key, ticks: u64) -> Result {
    game.controls().press(key);
    game.run_ticks(ticks)?;
    game.controls().release(key);
    Ok(())
}

fn texts(game: &Game) -> Vec<String> {
    let labels = game
        .local_world()
        .query_ref::<&Label, With<crate::hud::Readout>>();
    let mut texts = Vec::from_iter(labels.iter().map(|label| label.args.fill(&label.text)));
    texts.sort();
    texts
}

#[test]
fn the_scripted_game_reaches_the_door_and_can_be_played_again() -> Result {
    let mut game = meadow()?;
    let (text, actions) = (include_str!("play.txt"), game.bindings().actions());
    let script = InputScript::parse_with("play.txt", text, actions)?;
    let end = script.last_tick().unwrap();
    game.set_script(script);
    // The check hashes the world after every system, which is slow unoptimised.
    let checked = if cfg!(debug_assertions) { 10 } else { end };
    game.run_ticks(end - checked)?;
    game.check_determinism(checked)?;
    game.tick()?;
    let summary = "Coins: 27 of 27\nTime: 0:34\nFalls: 1".to_owned();
    assert!(texts(&game).contains(&summary), "{:?}", texts(&game));
    assert_eq!(all::<Squashy>(&game), []);

    hold(&mut game, Key::Enter, 3)?;
    assert_eq!(texts(&game)[..2], ["0 of 27", "0:00"]);
    assert_eq!(here(&game), vec2(6.5, 3.0));
    Ok(())
}

/// The meadow on a phone of this size, which has three pixels to a logical one.
fn meadow_on_phone(width: u32, height: u32) -> Result<Game> {
    let mut game = meadow()?;
    game.set_window_size(width, height);
    game.set_display_scale(3.0);
    Ok(game)
}

fn tap(game: &mut Game, point: Vec2) -> Result {
    let window = game.window_size();
    game.controls().touch_at_screen(9, point, window);
    game.controls().lift_touch(9);
    game.run_ticks(3)
}

fn tap_menu_row(game: &mut Game, text: &str) -> Result {
    game.draw_still()?;
    let buttons = game.local_world().query_ref::<(Entity, &Button), ()>();
    let (row, _) = buttons.iter().find(|it| it.1.text == text).unwrap();
    let (screen, window) = (vec2(480.0, 270.0), game.window_size());
    let (sender, bounds) = std::sync::mpsc::channel();
    (game.local_world_mut()).run(move |ui: Ui| _ = sender.send(ui.bounds(row, screen)))?;
    let (corner, size) = bounds.recv()?.unwrap();
    let scale = (3.0 * window / screen).min_element().floor() / 3.0;
    tap(
        game,
        window / 2.0 + (corner + (size - screen) / 2.0) * scale,
    )
}

#[test]
fn two_thumbs_play_the_scripted_game_to_the_door_and_start_it_again() -> Result {
    let mut game = meadow_on_phone(844, 390)?;
    // The left thumb stays on the stick, and the right one taps the button.
    let mut text = format!("0 touch 0 84 84\n{}", include_str!("play.txt"));
    for (by_keys, by_thumbs) in [
        ("press left", "touch 0 30 80"),
        ("press right", "touch 0 140 90"),
        ("release left", "touch 0 84 84"),
        ("release right", "touch 0 84 84"),
        ("press jump", "touch 1 770 60"),
        ("release jump", "lift 1"),
    ] {
        text = text.replace(by_keys, by_thumbs);
    }
    let script = InputScript::parse("thumbs.txt", &text)?;
    let end = script.last_tick().unwrap();
    game.set_script(script);
    game.run_ticks(end)?;
    let summary = "Coins: 27 of 27\nTime: 0:34\nFalls: 1".to_owned();
    assert!(texts(&game).contains(&summary), "{:?}", texts(&game));
    tap_menu_row(&mut game, "Play again")?;
    assert_eq!(texts(&game)[..2], ["0 of 27", "0:00"]);
    Ok(())
}

#[test]
fn a_finger_pauses_resumes_and_quits_on_an_upright_phone() -> Result {
    let mut game = meadow_on_phone(390, 844)?;
    for row in ["Resume", "Quit"] {
        assert!(game.local_world().query_ref::<&Menu, ()>().is_empty() && !game.is_over());
        tap(&mut game, vec2(348.0, 774.0))?;
        tap_menu_row(&mut game, row)?;
    }
    assert!(game.is_over());
    Ok(())
}

#[test]
fn the_hero_runs_over_a_hill_without_leaving_the_ground() -> Result {
    let mut game = meadow_at(12.0, 3.0)?;
    let mut highest = 0.0_f32;
    game.controls().press(Key::D);
    for _ in 0..135 {
        game.tick()?;
        assert!(heros::<Character>(&game).is_grounded());
        highest = math::max(highest, here(&game).y);
    }
    assert!((highest - 5.0).abs() < 0.01, "{highest}");
    assert!(here(&game).x > 28.0 && (here(&game).y - 3.0).abs() < 0.01);
    assert_eq!(heros::<Animation>(&game).clip(), "run");
    Ok(())
}

#[test]
fn a_held_jump_goes_up_through_a_plank_and_a_tap_does_not() -> Result {
    let mut game = meadow_at(38.0, 3.0)?;
    for beetle in all::<Squashy>(&game) {
        game.world_mut().despawn(beetle)?;
    }
    for (key, ticks, floor) in [
        (Key::Space, 1, 3.0),
        (Key::Space, 20, 5.0),
        (Key::S, 1, 3.0),
    ] {
        hold(&mut game, key, ticks)?;
        game.run_ticks(40)?;
        assert!(
            (here(&game).y - floor).abs() < 0.01,
            "{key}: {}",
            here(&game)
        );
    }
    Ok(())
}

#[test]
fn a_lift_carries_a_hero_who_stands_still_and_waves() -> Result {
    let mut game = meadow_at(67.5, 5.0)?;
    let lift = all::<Lift>(&game)[0];
    let offset = here(&game) - place(&game, lift);
    game.run_ticks(230)?;
    assert!(here(&game).x > 79.0);
    assert!((here(&game) - place(&game, lift)).abs_diff_eq(offset, 0.01));
    assert_eq!(heros::<Animation>(&game).clip(), "wave");
    Ok(())
}

#[test]
fn a_jump_straight_up_from_a_moving_lift_lands_on_it() -> Result {
    let mut game = meadow_at(67.5, 5.0)?;
    game.run_ticks(100)?;
    hold(&mut game, Key::Space, 45)?;
    let ground = heros::<Character>(&game).ground().map(|it| it.entity);
    assert_eq!(ground, Some(all::<Lift>(&game)[0]));
    Ok(())
}

#[test]
fn the_hero_waves_when_left_idle_and_stops_on_moving() -> Result {
    let mut game = meadow()?;
    let clip = |game: &Game| heros::<Animation>(game).clip().to_owned();
    game.run_ticks((PATIENCE * 60.0) as u64 - 5)?;
    assert_eq!(clip(&game), "idle");
    game.run_ticks(10)?;
    let mut frames = Set::new();
    for _ in 0..(WAVE * 30.0) as u64 {
        game.tick()?;
        frames.insert(heros::<Sprite>(&game).region);
    }
    assert_eq!((clip(&game), frames.len()), ("wave".into(), 3));
    hold(&mut game, Key::A, 3)?;
    assert!(clip(&game) == "run" && heros::<Sprite>(&game).flip_x);
    Ok(())
}

#[test]
fn a_beetle_finds_its_way_up_two_planks_and_takes_a_heart() -> Result {
    let mut game = meadow_at(49.0, 7.0)?;
    let beetle = all::<Squashy>(&game)[0];
    let mut floors = Vec::new();
    while heros::<Hearts>(&game).0 == 3 {
        assert!(game.tick_count() < 600, "it is at {}", place(&game, beetle));
        game.tick()?;
        if game.world().get::<Character>(beetle).unwrap().is_grounded() {
            floors.push(place(&game, beetle).y.round());
        }
    }
    floors.dedup();
    assert_eq!(floors, [3.0, 5.0, 7.0]);
    Ok(())
}

#[test]
fn a_ghost_flies_through_a_roof() -> Result {
    let mut game = meadow_at(105.5, 10.0)?;
    let ghost = all::<Seek>(&game)[0];
    assert!(game.world().has::<Enemy>(ghost));
    let mut was_in_a_wall = false;
    while heros::<Hearts>(&game).0 == 3 {
        assert!(game.tick_count() < 300, "it is at {}", place(&game, ghost));
        game.tick()?;
        let middle = (place(&game, ghost) + vec2(0.0, 0.5)) * TILE;
        let probe = quadrille::physics::Probe::of(game.world());
        was_in_a_wall |= (probe.at_point(middle).iter()).any(|&it| game.world().has::<TileMap>(it));
    }
    assert!(was_in_a_wall && place(&game, ghost).y < 12.0);
    Ok(())
}

#[test]
fn the_water_sends_the_hero_back_to_the_last_flag_with_the_coins() -> Result {
    let mut game = meadow_at(54.0, 8.0)?;
    game.controls().press(Key::D);
    while heros::<Falls>(&game).0 == 0 {
        assert!(game.tick_count() < 400);
        game.tick()?;
    }
    assert_eq!(heros::<Haven>(&game).0, vec2(56.5, 8.0) * TILE);
    assert!(here(&game).abs_diff_eq(vec2(56.5, 8.0), 0.01));
    assert!(heros::<Purse>(&game).0 > 0 && !game.world().has::<Hidden>(hero(&game)));
    Ok(())
}

#[test]
fn spikes_take_one_heart_at_a_time_and_then_the_hero_starts_again() -> Result {
    let mut game = meadow_at(99.0, 5.0)?;
    for enemy in all::<Enemy>(&game) {
        game.world_mut().despawn(enemy)?;
    }
    let mut hearts = vec![];
    while heros::<Falls>(&game).0 == 0 {
        assert!(game.tick_count() < 400);
        game.tick()?;
        hearts.push(heros::<Hearts>(&game).0);
    }
    hearts.dedup();
    assert_eq!((hearts, here(&game).x), (vec![2, 1, 0, 3], 6.5));
    Ok(())
}

#[test]
fn a_heart_waits_for_a_hero_who_needs_it() -> Result {
    let mut game = meadow_at(105.5, 10.0)?;
    let hero = hero(&game);
    assert_eq!(heros::<Hearts>(&game).0, 3);
    game.world_mut().insert(hero, Hearts(1))?;
    hold(&mut game, Key::D, 12)?;
    hold(&mut game, Key::A, 24)?;
    assert_eq!(heros::<Hearts>(&game).0, 2);
    Ok(())
}

#[test]
fn nothing_moves_while_the_game_is_paused() -> Result {
    let mut game = meadow()?;
    hold(&mut game, Key::Space, 10)?;
    hold(&mut game, Key::Escape, 1)?;
    let places = |game: &Game| [here(game), place(game, all::<Lift>(game)[0])];
    game.tick()?;
    let before = places(&game);
    hold(&mut game, Key::D, 30)?;
    assert_eq!(places(&game), before);
    hold(&mut game, Key::Escape, 3)?;
    assert_ne!(places(&game), before);
    Ok(())
}

#[test]
fn every_file_that_the_game_names_is_sound() -> Result {
    let game = meadow()?;
    for path in quadrille::files::named_files(game.world()).into_keys() {
        game.assets().preload(path);
    }
    game.assets().finish();
    assert_eq!(game.assets().problems(), [""; 0]);
    Ok(())
}

#[test]
fn the_door_leads_to_the_cliffs_which_can_be_crossed_and_played_again() -> Result {
    let mut game = meadow_at(152.5, 12.0)?;
    for key in [Key::Down, Key::Enter] {
        hold(&mut game, key, 3)?;
    }
    assert_eq!(here(&game), vec2(4.0, 3.0));
    let mut jumps = vec![44.5, 41.0, 36.0, 29.5, 22.5, 17.3, 10.0];
    game.controls().press(Key::D);
    while game
        .world()
        .query_ref::<&crate::menus::Screen, ()>()
        .is_empty()
    {
        assert!(game.tick_count() < 900, "the hero is at {}", here(&game));
        game.tick()?;
        if heros::<Character>(&game).is_grounded() && jumps.pop_if(|x| *x < here(&game).x).is_some()
        {
            hold(&mut game, Key::Space, 22)?;
        }
    }
    assert!(here(&game).x > 55.0 && heros::<Falls>(&game).0 == 0);
    game.controls().release(Key::D);
    game.tick()?;
    hold(&mut game, Key::Enter, 3)?;
    assert_eq!(
        (here(&game), &*texts(&game)[0]),
        (vec2(4.0, 3.0), "0 of 12")
    );
    Ok(())
}

/// Like those of the first release, it has no record of its content to merge by.
#[test]
fn a_save_with_its_widgets_in_the_simulation_goes_on_with_todays() -> Result {
    let save = quadrille::files::read_save(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/platformer/simulated-hud.save"
    ))?;
    let mut game = meadow()?;
    game.load(&save)?;
    game.run_ticks(3)?;
    assert!(game.world().query_ref::<&Label, ()>().is_empty());
    hold(&mut game, Key::Enter, 3)?;
    let before = here(&game);
    hold(&mut game, Key::A, 40)?;
    assert!(
        here(&game).x < before.x - 1.0 && texts(&game).len() == 2,
        "{:?}",
        texts(&game)
    );
    Ok(())
}
