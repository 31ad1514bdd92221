//! A level's files, from any working directory: in runs, dumps, saves, checks and the executable.

use std::fs;

use quadrille::prelude::*;

use crate::{Folder, Outcome};

pub const TONE: &[u8] = include_bytes!("../../../plugins/audio/tests/fixtures/tone.flac");
const LEVEL: &str = r#"{
    "resources": { "music": "..\\sounds\\tone.flac" },
    "prefabs": { "bell": { "sound": "../sounds/bell.flac" } },
    "entities": [{ "name": "fire", "sound": "./fire.flac" }]
}"#;

fn project() -> Folder {
    let folder = Folder::with(&[]);
    for name in ["game/levels", "game/sounds", "out/deep"] {
        fs::create_dir_all(folder.0.path().join(name)).unwrap();
    }
    folder.write("game/levels/cave.json", LEVEL);
    for name in ["sounds/tone", "sounds/bell", "levels/fire"] {
        folder.write(&format!("game/{name}.flac"), TONE);
    }
    folder
}

#[track_caller]
fn run_in(folder: &Folder, place: &str, arguments: &str) -> String {
    let mut command = folder.command(arguments);
    let output = command.current_dir(folder.0.path().join(place)).output();
    let outcome = Outcome::from(output.unwrap());
    assert!(
        outcome.status == Some(0) && outcome.stderr.is_empty(),
        "{outcome:#?}"
    );
    outcome.stdout
}

#[test]
fn a_levels_checksum_is_the_same_from_any_directory_and_wherever_its_folder_is() {
    let (one, other) = (project(), project());
    let checksum = |folder, place, level| {
        run_in(
            folder,
            place,
            &format!("run {level} --headless --ticks 2 --checksum"),
        )
    };
    let expected = checksum(&one, "game/levels", "cave.json");
    assert_eq!(checksum(&one, "out", "../game/levels/cave.json"), expected);
    let absolute = other.0.path().join("game/levels/cave.json");
    assert_eq!(checksum(&other, "", absolute.to_str().unwrap()), expected);
}

#[test]
fn a_dump_written_elsewhere_finds_the_files() {
    let folder = project();
    run_in(
        &folder,
        "game",
        "run levels/cave.json --headless --dump ../out/deep/dump.json",
    );
    let dump = String::from_utf8(folder.read("out/deep/dump.json")).unwrap();
    assert!(
        dump.contains(r#"{"sound":"../../game/sounds/bell.flac"}"#),
        "{dump}"
    );
    let report = run_in(&folder, "out", "check deep/dump.json");
    assert_eq!(report, "deep/dump.json: ok, 1 entity and 3 files\n");
}

#[test]
fn a_save_finds_the_files_when_it_moves_alone_and_when_they_move_with_it() {
    let folder = project();
    let root = folder.0.path();
    run_in(
        &folder,
        "",
        "run game/levels/cave.json --headless --save game/a.save",
    );
    let music = |place, save| {
        let dump = run_in(
            &folder,
            place,
            &format!("run --load {save} --headless --dump -"),
        );
        serde_json::from_str::<serde_json::Value>(&dump).unwrap()["resources"]["music"]["file"]
            .take()
    };
    fs::copy(root.join("game/a.save"), root.join("out/deep/b.save")).unwrap();
    assert_eq!(music("out", "deep/b.save"), "../game/sounds/tone.flac");
    fs::rename(root.join("game"), root.join("moved")).unwrap();
    assert_eq!(music("", "moved/a.save"), "moved/sounds/tone.flac");
}

#[cfg(feature = "audio")]
#[test]
fn check_names_every_missing_or_broken_file_and_the_place_that_needs_it() {
    let folder = project();
    let game = folder.0.path().join("game");
    fs::rename(game.join("sounds/bell.flac"), game.join("sounds/Bell.flac")).unwrap();
    fs::remove_file(game.join("levels/fire.flac")).unwrap();
    folder.write("game/sounds/tone.flac", &TONE[..1000]);
    let outcome = folder.run("check game/levels/cave.json game/sounds/Bell.flac");
    for message in [
        "cave.json: prefab `bell`: game/levels/../sounds/bell.flac: cannot read: the letter case is \
         wrong\n  help: the file is `../sounds/Bell.flac`",
        "cave.json: `sound` on `/fire`: game/levels/fire.flac: cannot read",
        "cave.json: resource `music`: game/levels/../sounds/tone.flac: the file is cut short",
    ] {
        outcome.assert_fails(1, message);
    }
    assert_eq!(
        outcome.stdout,
        "game/sounds/Bell.flac: ok, a sound of 0.20 s at 22050 Hz\n"
    );
}

#[test]
fn embedded_files_keep_their_paths_from_the_package_and_preload_at_the_first_frame() -> Result {
    struct NoDisk;
    impl quadrille::Platform for NoDisk {
        fn read(&self, _: &std::path::Path) -> Result<Vec<u8>> {
            Err("there is no disk".into())
        }
    }
    let mut game = App::new("")
        .embed(quadrille::embed!("tests/engine"))
        .preload(["tests/engine/assets.rs"])
        .platform(NoDisk)
        .start()?;
    (game.assets()).add_loader("code", &["rs"], |_, bytes| Ok(bytes.to_vec()));
    game.run_ticks(2)?;
    assert_eq!(game.assets().progress().total, 0);
    game.frame()?;
    assert_eq!(game.assets().progress().total, 1);
    let bytes = game.assets().wait::<Vec<u8>>("tests/engine/assets.rs")?;
    assert_eq!(*bytes, include_bytes!("assets.rs"));
    Ok(())
}

#[cfg(all(feature = "reload", debug_assertions))]
#[test]
fn a_development_build_embeds_its_packages_files_as_they_are_now_or_else_as_they_were() -> Result {
    use std::sync::LazyLock;

    // It is still a constant, and cargo's list of what this test is built from lacks the file.
    const _: quadrille::Embedded = quadrille::embed!("LICENSE-MIT");
    let sources = fs::read_to_string(std::env::current_exe()?.with_extension("d"))?;
    assert!(sources.contains("assets.rs") && !sources.contains("LICENSE-MIT"));

    static PACKAGE: LazyLock<String> =
        LazyLock::new(|| format!("{}/embedding", env!("CARGO_TARGET_TMPDIR")));
    fs::create_dir_all(format!("{}/a/new", *PACKAGE))?;
    for name in ["Cargo.toml", "a/edited.txt", "a/new/b.txt", "a/.c.txt"] {
        fs::write(format!("{}/{name}", *PACKAGE), "now")?;
    }
    let built = quadrille::Embedded::new(&[("a/edited.txt", b"old"), ("a/gone.txt", b"old")]);
    let texts = |files| -> Result<_> {
        let game = App::new("").embed(files).start()?;
        (game.assets()).add_loader("text", &["txt"], |_, bytes| Ok(bytes.to_vec()));
        let text =
            |path| String::from_utf8(game.assets().wait::<Vec<u8>>(path).ok()?.to_vec()).ok();
        let paths = ["a/edited.txt", "a/new/b.txt", "a/gone.txt", "a/.c.txt"];
        Ok(paths.map(|path| text(path).unwrap_or("-".into())))
    };
    let here = built.replaced_by(|| quadrille::read_embedded("game", &PACKAGE, "a"));
    assert_eq!(texts(here)?, ["now", "now", "-", "-"]);
    let elsewhere = built.replaced_by(|| quadrille::read_embedded("game", "no/such/package", "a"));
    assert_eq!(texts(elsewhere)?, ["old", "-", "old", "-"]);
    Ok(())
}

#[test]
fn a_path_that_leaves_out_its_folder_is_told_of_the_embedded_file() {
    let files = quadrille::Embedded::new(&[("assets/crypt.json", b"[]")]);
    let app = App::new("").embed(files).level("crypt.json");
    let error = app.start().err().unwrap().to_string();
    assert!(
        error.ends_with("did you mean `assets/crypt.json`?"),
        "{error}"
    );
}

#[test]
fn the_check_flag_reads_the_files_that_the_level_names() {
    let folder = project();
    let check = || folder.run("run game/levels/cave.json --check");
    assert_eq!(
        check().stdout,
        "game/levels/cave.json: ok, 1 entity and 3 files\n"
    );
    fs::remove_file(folder.0.path().join("game/sounds/bell.flac")).unwrap();
    check().assert_fails(1, "prefab `bell`");
}

#[test]
fn the_command_says_who_can_read_a_level_with_a_games_own_types() {
    let folder = Folder::with(&[
        ("a.json", r#"{ "hero": true }"#),
        ("b.json", r#"{ "resources": { "score": 0 } }"#),
    ]);
    for arguments in ["check a.json", "check b.json", "run a.json --headless"] {
        folder
            .run(arguments)
            .assert_fails(1, "cargo run -- --check");
    }
}

#[test]
fn an_embedded_map_has_only_an_embedded_project_and_a_developer_is_warned_of_that() {
    const MAP: (&str, &[u8]) = (
        "maps/a.tmx",
        b"<map class='Cave' width='1' height='1' tilewidth='8' tileheight='8'/>",
    );
    const PROJECT: (&str, &[u8]) = (
        "a.tiled-project",
        br#"{ "propertyTypes": [{ "name": "Cave", "type": "class",
              "members": [{ "name": "depth", "type": "int", "value": 7 }] }] }"#,
    );
    let folder = Folder::with(&[]);
    fs::create_dir(folder.0.path().join("maps")).unwrap();
    for (name, bytes) in [MAP, PROJECT] {
        folder.write(name, bytes);
    }
    let depth = |embedded: &'static [(&str, &[u8])], prefers_disk: bool| {
        let app = App::new("").embed(quadrille::Embedded::new(embedded));
        let mut game = app.start().unwrap();
        game.assets().set_folder(folder.0.path());
        if prefers_disk {
            game.assets().prefer_disk();
        }
        game.world_mut().spawn(quadrille::Import::new(MAP.0));
        let ((), log) = crate::logged(|| game.run_ticks(1).unwrap());
        let all = Vec::from_iter(game.world_mut().query::<&quadrille::Properties>());
        (all[0].get::<u32>("depth").unwrap(), log)
    };
    assert_eq!(depth(&[MAP, PROJECT], false), (Some(7), String::new()));
    assert_eq!(depth(&[MAP], false), (None, String::new()));
    let (found, log) = depth(&[MAP], true);
    assert_eq!(found, Some(7));
    assert!(log.contains("but a.tiled-project is not"), "{log}");
}

#[cfg(feature = "reload")]
#[test]
fn package_that_was_moved_after_its_build_is_read_where_cargo_runs_it() {
    let files = quadrille::read_embedded("quadrille", "where/it/was", "src/main.rs").unwrap();
    assert_eq!(files[0].1, include_bytes!("../../src/main.rs"));
}
