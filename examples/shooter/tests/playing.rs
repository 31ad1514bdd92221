//! Whole games, from the title.

use quadrille::InputScript;
use quadrille::window::WindowDriver;
use tempfile::tempdir;

use super::*;
use crate::crew::Crew;
use crate::damage::{Armor, Shield};
use crate::score::Score;
use crate::waves::Waves;

fn at_title(folder: &Path) -> Result<Game> {
    app_in(folder).level(crate::TITLE_LEVEL).start()
}

fn score(game: &Game) -> &Score {
    game.world().resource().unwrap()
}

/// The titles of this machine's menus, in its language.
fn menus(game: &Game) -> Vec<String> {
    let menus = game.local_world().query_ref::<&Menu, ()>();
    menus
        .iter()
        .map(|menu| translated(game, &menu.key, &menu.args))
        .collect()
}

fn says(game: &Game, text: &str) -> bool {
    labels(game).iter().any(|it| it == text)
}

#[test]
fn the_scripted_game_is_deterministic_scores_and_ends_in_game_over() -> Result {
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    let script = InputScript::parse_with(
        "play.txt",
        include_str!("../play.txt"),
        game.bindings().actions(),
    )?;
    game.set_script(script);
    // The check hashes the world after every system, which is slow unoptimised.
    let checked = if cfg!(debug_assertions) { 12 } else { 600 };
    game.check_determinism(checked)?;
    game.run_ticks(1500 - game.tick_count())?;
    assert!(score(&game).points > 0 && menus(&game).is_empty());
    game.check_determinism(checked)?;

    // The script would last for minutes, so it goes on with one ship that a touch destroys.
    let ship = ship_of(&game, 0).unwrap();
    let world = game.world_mut();
    world.resource_mut::<Crew>()?.spares = 0;
    let shield = world.get_mut::<Shield>(ship).unwrap();
    (shield.cur, shield.rate) = (0.0, 0.0);
    world.insert(ship, Armor::new(1.0))?;
    while menus(&game).is_empty() {
        assert!(game.tick_count() < 6000, "nothing has touched it");
        game.tick()?;
    }
    let points = score(&game).points;
    game.draw_still()?;
    assert!(menus(&game) == ["Game over"] && says(&game, &format!("Score {points}")));
    assert_eq!(
        game.save_folder()?.profile()?.get("best_score")?,
        Some(points)
    );

    tap(&mut game, &[Key::Enter])?;
    assert_eq!(
        (
            score(&game).points,
            count::<Pilot>(&game),
            menus(&game).len()
        ),
        (0, 1, 0)
    );
    Ok(())
}

#[test]
fn a_saved_game_is_continued_in_another_run_and_goes_on_the_same() -> Result {
    let folder = tempdir()?;
    let continued = [Key::Down, Key::Down, Key::Enter];
    let mut game = at_title(folder.path())?;
    tap(&mut game, &continued)?;
    assert!(says(&game, "There is no saved game to continue"));
    tap(&mut game, &[Key::Up, Key::Enter])?;
    for _ in 0..500 {
        autopilot::fly(&mut game);
        game.tick()?;
    }
    game.controls().release_all();
    tap(&mut game, &[Key::Escape, Key::Down, Key::Enter])?;
    assert!(says(&game, "Saved") && score(&game).points > 0);

    let mut later = at_title(folder.path())?;
    tap(&mut later, &continued)?;
    assert_eq!(
        (menus(&later), later.bindings().players()),
        (vec!["Paused".into()], 2)
    );
    let ticks = |game: &Game| game.world().resource::<Time>().map(Time::tick);
    assert_eq!(ticks(&later)?, ticks(&game)?);
    for game in [&mut game, &mut later] {
        tap(game, &[Key::Enter])?;
        hold(game, Key::Space, 200)?;
    }
    assert_eq!(later.checksum()?, game.checksum()?);
    Ok(())
}

#[test]
fn nothing_moves_while_the_game_is_paused() -> Result {
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    tap(&mut game, &[Key::Enter])?;
    hold(&mut game, Key::W, 200)?;
    tap(&mut game, &[Key::Escape])?;
    let places = |game: &Game| {
        Vec::from_iter(
            game.world()
                .query_ref::<&Position, Without<Camera>>()
                .iter()
                .copied(),
        )
    };
    let before = places(&game);
    hold(&mut game, Key::D, 60)?;
    assert_eq!(places(&game), before);
    tap(&mut game, &[Key::Escape])?;
    assert!(menus(&game).is_empty() && places(&game) != before);
    Ok(())
}

#[test]
fn two_players_share_a_keyboard_and_fly_their_own_ships() -> Result {
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    tap(&mut game, &[Key::Down, Key::Enter])?;
    let ships = [0, 1].map(|player| ship_of(&game, player).unwrap());
    let moving = |game: &Game| ships.map(|ship| get::<Velocity>(game, ship).0.y > 50.0);
    hold(&mut game, Key::Up, 10)?;
    assert_eq!(moving(&game), [false, true]);
    hold(&mut game, Key::W, 10)?;
    assert_eq!(moving(&game), [true, true]);
    Ok(())
}

#[test]
fn the_options_keep_a_volume_and_a_key_for_the_next_run() -> Result {
    use Key::*;
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    let mut window = WindowDriver::new(&mut game)?;
    tap(&mut game, &[Up, Up, Enter, Left, Up, Up, Enter, Enter, I])?;
    window.finish(&mut game);

    let mut later = at_title(folder.path())?;
    WindowDriver::new(&mut later)?;
    tap(&mut later, &[Enter])?;
    hold(&mut later, I, 10)?;
    later.draw_still()?;
    assert!(get::<Velocity>(&later, ship_of(&later, 0).unwrap()).0.y > 50.0);
    assert!((later.world().resource::<Mixer>()?.volume(Mixer::MUSIC) - 0.6).abs() < 1e-6);
    Ok(())
}

#[test]
fn the_volumes_in_a_profile_of_the_first_release_still_hold() -> Result {
    let folder = tempdir()?;
    (SaveFolder::at(folder.path()).profile()?).set("music_volume", &0.25)?;
    for _ in 0..2 {
        let mut game = at_title(folder.path())?;
        WindowDriver::new(&mut game)?;
        let mixer = game.world().resource::<Mixer>()?;
        let volumes = [Mixer::MUSIC, Mixer::EFFECTS].map(|bus| mixer.volume(bus));
        assert_eq!(volumes, [0.25, 0.7]);
    }
    Ok(())
}

#[test]
fn in_flight_a_loss_of_focus_pauses_and_closing_takes_two_tries() -> Result {
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    let mut window = WindowDriver::new(&mut game)?;
    window.report_focus(&mut game, true);
    tap(&mut game, &[Key::Enter])?;
    window.report_focus(&mut game, false);
    game.run_ticks(2)?;
    assert_eq!(menus(&game), ["Paused"]);

    tap(&mut game, &[Key::Escape])?;
    assert!(!window.report_close_request(&mut game));
    game.run_ticks(2)?;
    assert_eq!(menus(&game), ["Close again to quit"]);
    assert!(window.report_close_request(&mut game));
    Ok(())
}

#[test]
fn every_file_that_the_prefabs_name_or_the_game_preloads_is_sound() -> Result {
    let folder = tempdir()?;
    let game = at_title(folder.path())?;
    for path in crate::files::PRELOADED {
        game.assets().preload(path);
    }
    for path in quadrille::files::named_files(game.world()).into_keys() {
        game.assets().preload(path);
    }
    game.assets().finish();
    assert_eq!(game.assets().problems(), [""; 0]);
    Ok(())
}

#[test]
fn a_lost_ship_is_replaced_by_a_spare_that_starts_as_a_ghost() -> Result {
    let mut game = game_of(
        r#"[{ "pilot": 0, "shield": { "cur": 0, "rate": 0 }, "armor": { "cur": 1, "max": 1 } },
            { "is": "dart", "position": [40, 0], "velocity": [-150, 0] }]"#,
    )?;
    game.run_ticks(30)?;
    assert_eq!(ship_of(&game, 0), None);
    game.run_ticks(120)?;
    assert!(!game.world().has::<Collider>(ship_of(&game, 0).unwrap()));
    assert_eq!(game.world().resource::<Crew>()?.spares, 1);
    Ok(())
}

#[test]
fn beating_the_last_waves_warden_leads_to_the_next_sector() -> Result {
    let folder = tempdir()?;
    let mut game = app_in(folder.path()).level(crate::FIRST_LEVEL).start()?;
    game.world_mut()
        .query::<&mut Waves>()
        .for_each(|waves| waves.sent = waves.list.len() - 1);
    while score(&game).sectors == 0 {
        assert!(game.tick_count() < 6000 && menus(&game).is_empty());
        autopilot::fly(&mut game);
        game.tick()?;
    }
    game.run_ticks(2)?;
    assert!(says(&game, "The Giant's Rings") && score(&game).points > 2000);
    Ok(())
}

/// The autopilot starts again after each game over.
#[test]
#[ignore = "takes minutes unless it is optimised"]
fn a_long_run_clears_sectors_and_neither_its_entities_nor_its_saves_grow() -> Result {
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    let (mut most_entities, mut most_bytes, mut most_sectors) = (0, 0, 0);
    for tick in 0..100_000 {
        if !menus(&game).is_empty() {
            let Score {
                points, sectors, ..
            } = score(&game);
            println!("tick {tick}: a menu, at {points} points and {sectors} sectors");
            tap(&mut game, &[Key::Enter])?;
        }
        autopilot::fly(&mut game);
        game.tick()?;
        most_entities = most_entities.max(game.world().len());
        most_sectors = most_sectors.max(score(&game).sectors);
        if tick % 500 == 0 {
            most_bytes = most_bytes.max(game.save()?.to_bytes().len());
        }
    }
    println!("at most {most_entities} entities, and {most_bytes} bytes in a save");
    assert!(most_sectors >= 1, "the first warden was never beaten");
    assert!(
        most_entities < 250 && most_bytes < 400_000,
        "{most_entities}, {most_bytes}"
    );
    Ok(())
}

#[test]
fn the_language_changes_at_once_and_is_kept_for_the_next_run() -> Result {
    use Key::*;
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    let mut window = WindowDriver::new(&mut game)?;
    game.transients_mut()
        .resource_mut::<Language>()?
        .set("en")?;
    tap(
        &mut game,
        &[
            Enter, Escape, Down, Down, Enter, Down, Down, Enter, Down, Enter,
        ],
    )?;
    assert_eq!(menus(&game), ["ポーズ", "せってい"]);
    window.finish(&mut game);

    let mut later = at_title(folder.path())?;
    WindowDriver::new(&mut later)?;
    tap(&mut later, &[Enter])?;
    assert!(says(&later, "のこり 2き"), "{:?}", labels(&later));
    Ok(())
}
