//! The `weather` plug-in, which is outside the workspace, used as a game would use it.

use std::fs;
use std::process::Command;

use quadrille::plugin::*;
use quadrille::prelude::*;
use weather::{Blown, WeatherPlugin, Wind, Windsock};

// This crate is a second plug-in, whose names are those of the first.
quadrille::namespace!("music");

mod music {
    use super::*;

    #[resource]
    #[derive(Default)]
    pub struct Wind(pub u32);

    pub struct MusicPlugin;

    impl Plugin for MusicPlugin {
        const NAME: &str = "music";

        fn build(self, game: &mut Game) -> Result {
            game.require_resource::<Wind>();
            game.add_systems(weather::WIND.after("music"), blow)
        }
    }

    fn blow(mut breaths: Local<u32>, mut wind: ResMut<Wind>) {
        *breaths += 1;
        wind.0 = *breaths;
    }
}

fn app() -> App {
    App::new("Windy").plugin(WeatherPlugin)
}

/// The status, and all that was printed.
fn windy(folder: &tempfile::TempDir, files: &[(&str, &str)], flags: &str) -> (bool, String) {
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_windy"));
    command.current_dir(folder).args(flags.split(' '));
    let output = command.env("QUADRILLE_DATA_DIR", folder.path()).output();
    let output = output.unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), text)
}

#[test]
fn its_system_runs_after_physics_and_before_animation() -> Result {
    let game = app().start()?;
    let graph = game.schedule(Tick).graph()?;
    let place = |name| graph.lines().position(|line| line.starts_with(name));
    let places = ["quadrille:physics", "weather:blow", "quadrille:play_clips"].map(place);
    assert!(places[0].is_some() && places.is_sorted(), "{graph}");
    Ok(())
}

#[test]
fn its_file_kind_is_read_recorded_and_replayed() -> Result {
    let mut game = app().level("levels/windy.json").start()?;
    game.record()?;
    game.run_ticks(181)?;
    assert_eq!(game.world().resource::<Wind>()?.0, vec2(-160.0, 90.0));
    let mut again = app().start()?;
    again.play(game.recording()?)?;
    again.run_ticks(181)?;
    assert_eq!(again.checksum()?, game.checksum()?);
    Ok(())
}

#[test]
fn its_painter_draws_and_can_be_picked() -> Result {
    let pole = (Position::new(400.0, 40.0), Windsock(100.0));
    let mut game = (app().spawn(pole).resource(Wind(vec2(80.0, 0.0)))).start()?;
    let colors = Vec::from_iter(game.draw_still()?.quads().iter().map(|quad| quad.color));
    assert_eq!(colors, [Color::WHITE, Color::RED].map(Color::to_array));
    assert_eq!(game.drawn()[0].high, vec2(46.0, 106.0));
    Ok(())
}

#[test]
fn two_plug_ins_may_share_the_names_of_types_and_systems() -> Result {
    let leaf = || (Position::default(), Blown(1.0));
    let mut game = app().plugin(music::MusicPlugin).spawn(leaf()).start()?;
    game.world_mut().insert_resource(Wind(Vec2::X));
    game.run_ticks(5)?;
    let save = game.save()?;

    // The order in which they are added does not matter.
    let other = App::new("Windy").plugin(music::MusicPlugin);
    let mut other = other.plugin(WeatherPlugin).start()?;
    other.load(&save)?;
    for game in [&mut game, &mut other] {
        game.run_ticks(2)?;
        assert_eq!(game.world().resource::<music::Wind>()?.0, 7);
        assert_eq!(game.world().resource::<Wind>()?.0, Vec2::X);
    }
    assert_eq!(game.checksum()?, other.checksum()?);
    Ok(())
}

#[test]
fn its_command_and_its_flag_set_the_wind() {
    let folder = tempfile::tempdir().unwrap();
    let script = "0 get wind\n0 wind 3 4\n0 get wind\n0 undo\n0 get wind\n0 help wind";
    let files = [("calm.json", "[]"), ("script.txt", script)];
    let flags = "--headless --ticks 1 --level calm.json --wind -7 --script script.txt";
    let (is_ok, said) = windy(&folder, &files, flags);
    let lines = Vec::from_iter(said.lines());
    assert!(is_ok, "{said}");
    assert!(lines[0].contains("-7") && lines[4] == lines[0], "{said}");
    assert_eq!(lines[1], "the wind's speed is 5");
    assert!(lines[2].contains('4') && lines[5].contains("wind X Y"));

    let (is_ok, said) = windy(&folder, &[("script.txt", "0 wind 3")], flags);
    let expected = "script.txt:1: expected two numbers\n  help: wind X Y";
    assert!(!is_ok && said.contains(expected), "{said}");
    let (is_ok, said) = windy(&folder, &[], "--headless --wind strong");
    assert!(
        !is_ok && said.contains("--wind: expected a number"),
        "{said}"
    );
    assert!(windy(&folder, &[], "--help").1.contains("--wind <SPEED>"));
}

#[test]
fn a_check_names_the_bad_line_of_its_file() {
    let level = ("sky.json", r#"{ "forecast": "sky.forecast" }"#);
    let files = [level, ("sky.forecast", "0 1 2\n\n9 fast 0\n")];
    let folder = tempfile::tempdir().unwrap();
    let (is_ok, said) = windy(&folder, &files, "--check --level sky.json");
    assert!(
        !is_ok && said.contains("sky.forecast:3: expected"),
        "{said}"
    );
}

#[test]
fn a_patch_deletes_an_entity_that_its_importer_has_filled() -> Result {
    let folder = tempfile::tempdir()?;
    let level = folder.path().join("sky.json");
    fs::write(folder.path().join("sky.forecast"), "5 1 2")?;
    fs::write(&level, r#"[{ "name": "sky", "forecast": "sky.forecast" }]"#)?;
    let save = app().level(&level).start()?.save()?;
    fs::write(&level, "[]")?;
    let mut game = app().level(&level).start()?;
    game.load(&save)?;
    assert_eq!(game.world().len(), 0);
    Ok(())
}

#[test]
fn only_a_flag_that_leaves_the_world_alone_goes_with_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    assert!(windy(&folder, &[], "--headless --ticks 3 --record r").0);
    assert!(windy(&folder, &[], "--headless --replay r --show-colliders").0);
    let (is_ok, said) = windy(&folder, &[], "--headless --replay r --wind 5");
    assert!(
        !is_ok && said.contains("cannot go with `--replay`"),
        "{said}"
    );
}

#[test]
fn a_check_passes_a_prefab_that_each_copy_completes() {
    let level = r#"{ "prefabs": { "wall": { "collider": "fill" } }, "entities": [{ "forecast": "sky.forecast" }] }"#;
    let files = [("sky.json", level), ("sky.forecast", "0 1 2")];
    let folder = tempfile::tempdir().unwrap();
    let (is_ok, said) = windy(&folder, &files, "--check --level sky.json");
    assert!(is_ok, "{said}");
}
