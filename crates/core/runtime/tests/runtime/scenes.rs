//! Levels that come and go, and states.

use std::path::Path;

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;

struct Levels;

impl Platform for Levels {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let text = match path.to_str().unwrap() {
            "town" => {
                r#"[
                { "name": "hero", "persistent": true, "children": [{ "name": "sword" }] },
                { "name": "well", "size": [1, 1], "color": "red", "velocity": [0, 0] },
                { "name": "door", "size": [1, 1], "color": "red" }
            ]"#
            }
            "cave" => {
                r#"[
                { "name": "door", "size": [2, 2], "color": "red" },
                { "name": "bat", "size": [3, 3], "color": "red", "velocity": [0, 0] }
            ]"#
            }
            "hud" => r#"{ "name": "hud", "children": [{ "name": "bar" }] }"#,
            "menu" => r#"{ "name": "button", "during_mode": "Menu" }"#,
            "typo" => r#"[{ "name": "door" }, { "postion": [0, 0] }]"#,
            other => return Err(Error::new(format!("{other}: no such file"))),
        };
        Ok(text.into())
    }
}

fn new_game() -> Game {
    let mut game = quadrille_testing::game("");
    game.set_platform(Levels);
    game
}

fn town() -> Game {
    let mut game = new_game();
    game.add_systems(Start, |mut scenes: ResMut<Scenes>| scenes.switch("town"))
        .unwrap();
    game.start().unwrap();
    game
}

fn scenes(game: &mut Game) -> &mut Scenes {
    game.world_mut().resource_mut().unwrap()
}

fn paths(game: &Game) -> String {
    let mut paths = Vec::from_iter(
        game.world()
            .entities()
            .map(|entity| game.world().tree().path(entity)),
    );
    paths.sort();
    paths.join(" ")
}

#[test]
fn a_switch_replaces_all_but_the_persistent_and_draws_in_the_new_levels_order() {
    let mut game = town();
    game.world_mut().spawn(Position::default());
    scenes(&mut game).switch("cave");
    game.tick().unwrap();
    assert_eq!(paths(&game), "/bat /door /hero /hero/sword");
    let list = game.draw_still().unwrap();
    assert_eq!(
        Vec::from_iter(list.quads().iter().map(|quad| quad.across[0])),
        [2.0, 3.0]
    );
}

#[test]
fn a_loaded_level_is_unloaded_whole_with_what_joined_it() {
    let mut game = town();
    scenes(&mut game).load("hud");
    game.tick().unwrap();
    assert_eq!(paths(&game), "/door /hero /hero/sword /hud /hud/bar /well");
    game.world_mut().spawn(InScene("hud".into()));
    scenes(&mut game).unload("hud");
    game.tick().unwrap();
    assert_eq!(paths(&game), "/door /hero /hero/sword /well");
}

#[test]
fn a_switch_to_a_bad_level_loses_nothing() {
    for (level, message) in [
        ("typo", "typo:1:24: unknown component `postion`"),
        ("nowhere", "no such file"),
    ] {
        let mut game = town();
        let before = Vec::from_iter(game.world().entities());
        scenes(&mut game).switch(level);
        let error = game.tick().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(Vec::from_iter(game.world().entities()), before);
        assert_eq!(paths(&game), "/door /hero /hero/sword /well");
        game.tick().unwrap();
    }
}

#[test]
fn a_bad_level_does_not_drop_the_requests_after_it() {
    let mut game = town();
    for level in ["typo", "nowhere", "hud"] {
        scenes(&mut game).load(level);
    }
    let error = game.tick().unwrap_err().to_string();
    assert!(error.contains("unknown component `postion`"), "{error}");
    assert_eq!(paths(&game), "/door /hero /hero/sword /hud /hud/bar /well");
}

#[state]
enum Mode {
    Menu,
    Play,
}

#[test]
fn states_drive_scenes_and_a_level_can_tie_entities_to_a_state() -> Result {
    let mut game = new_game();
    game.add_state(Mode::Menu)?;
    game.spawn_level("menu")?;
    let begin = |mut modes: ResMut<States<Mode>>| modes.set(Mode::Play);
    let enter = |mut scenes: ResMut<Scenes>| scenes.load("cave");
    game.add_systems(
        Tick,
        (begin.in_state(Mode::Menu), enter.on_enter(Mode::Play)),
    )?;
    game.tick()?;
    assert_eq!(paths(&game), "/button");
    game.tick()?;
    assert_eq!(paths(&game), "/bat /door");
    Ok(())
}

/// A game that switches to `level` on entering its state, and then needs that level's one mover.
fn entering(level: &'static str) -> Result<Game> {
    let mut game = new_game();
    game.add_state(Mode::Play)?;
    let switch = move |mut scenes: ResMut<Scenes>| scenes.switch(level);
    let join = |mut commands: Commands| {
        let hero = commands.spawn(());
        commands.set_name(hero, "hero");
    };
    let play = |movers: Query<&Velocity>| movers.single().map(drop);
    game.add_systems(Tick, (switch, join).on_enter(Mode::Play))?;
    game.add_systems(Tick, play.in_state(Mode::Play))?;
    Ok(game)
}

#[test]
fn a_level_asked_for_on_entering_a_state_is_there_for_the_next_system() -> Result {
    let mut game = entering("cave")?;
    game.tick()?;
    assert_eq!(paths(&game), "/bat /door /hero");
    assert_eq!(entering("cave")?.check_determinism(3)?, 3);
    Ok(())
}

#[test]
fn a_bad_level_on_entering_a_state_is_the_error_and_not_the_systems_that_miss_it() -> Result {
    let error = entering("typo")?.tick().unwrap_err().to_string();
    assert!(error.starts_with("typo:1:24: unknown component"), "{error}");
    Ok(())
}
