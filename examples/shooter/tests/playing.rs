//! Whole games, from the title.

use quadrille::InputScript;
use tempfile::tempdir;

use super::*;
use crate::score::Score;

fn at_title(folder: &Path) -> Result<Game> {
    app_in(folder).level(crate::TITLE_LEVEL).start()
}

fn score(game: &Game) -> &Score {
    game.world().resource().unwrap()
}

fn menus(game: &Game) -> Vec<String> {
    let menus = game.world().query_ref::<&Menu, ()>();
    menus.iter().map(|menu| menu.title.clone()).collect()
}

fn says(game: &Game, text: &str) -> bool {
    game.world()
        .query_ref::<&Label, ()>()
        .iter()
        .any(|label| label.text == text)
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
    let checked = if cfg!(debug_assertions) { 20 } else { 600 };
    game.check_determinism(checked)?;
    game.run_ticks(1500 - game.tick_count())?;
    assert!(score(&game).points > 0 && menus(&game).is_empty());
    game.check_determinism(checked * 2)?;
    while menus(&game).is_empty() {
        assert!(
            game.tick_count() < 36_000,
            "a sitting duck has lasted ten minutes"
        );
        game.tick()?;
    }
    let points = score(&game).points;
    game.draw_still()?;
    assert!(
        menus(&game) == ["Game over"] && says(&game, &format!("Score {points}")) && points > 2000
    );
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
    tap(
        &mut game,
        &[Up, Up, Enter, Left, Down, Down, Enter, Enter, I],
    )?;

    let mut later = at_title(folder.path())?;
    tap(&mut later, &[Enter])?;
    hold(&mut later, I, 10)?;
    later.draw_still()?;
    assert!(get::<Velocity>(&later, ship_of(&later, 0).unwrap()).0.y > 50.0);
    assert!((later.world().resource::<Mixer>()?.volume(Mixer::MUSIC) - 0.6).abs() < 1e-6);
    Ok(())
}

#[test]
fn every_file_that_the_prefabs_name_or_the_game_preloads_is_sound() -> Result {
    let folder = tempdir()?;
    let game = at_title(folder.path())?;
    crate::later_files().for_each(|path| game.assets().preload(path));
    for path in quadrille::files::named_files(game.world()).into_keys() {
        game.assets().preload(path);
    }
    game.assets().finish();
    assert_eq!(game.assets().problems(), [""; 0]);
    Ok(())
}

/// The autopilot starts again after each game over. Unoptimised, the run is short unless asked for.
#[test]
fn a_long_run_clears_sectors_and_neither_its_entities_nor_its_saves_grow() -> Result {
    let is_quick = cfg!(debug_assertions) && std::env::var_os("QUADRILLE_LONG_RUN").is_none();
    let ticks = if is_quick { 7000 } else { 100_000 };
    let folder = tempdir()?;
    let mut game = at_title(folder.path())?;
    let (mut most_entities, mut most_bytes, mut most_sectors) = (0, 0, 0);
    for tick in 0..ticks {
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
