//! A game's side of `quadrille ship`: the check of all its files, its description, and how it runs
//! once it is laid out. The game is this test program, started again to run one test.

use std::fs;
use std::path::Path;
use std::process::Command;

use quadrille::{Embedded, asset, prelude::*};
use serde_json::{Value, json};

use crate::assets::TONE;
use crate::{Folder, Outcome};

const FIRST: (&str, u32) = (asset!("levels/first.json"), line!());
const BELL: (&str, u32) = (asset!("bell.flac"), line!());

#[component]
struct LeadsTo(AssetPath);

#[test]
#[ignore = "the game that the other tests here run"]
fn game() -> Result {
    let play = |game: &mut Game| {
        tracing::warn!("about to play");
        game.run_ticks(1)?;
        match std::env::var("ENDING").as_deref() {
            Ok("panic") => panic!("out of coins"),
            Ok("error") => Err("out of luck".into()),
            _ => Ok(()),
        }
    };
    assert!(std::env::var_os("IS_THE_GAME").is_some(), "not a test");
    let credits = Embedded::new(&[("credits.txt", b"Thanks"), ("unused.png", b"")]);
    (App::new("Bells").version("1.2").embed(credits))
        .setup(|game| game.spawn_level("prefabs.json"))
        .preload(["credits.txt", "later.txt"])
        .icon("bell.png")
        .level("title.json")
        .runner(play)
        .run()
}

fn project() -> Folder {
    let folder = Folder::with(&[
        ("title.json", r#"{ "name": "hud", "persistent": true }"#),
        ("prefabs.json", r#"{ "prefabs": { "door": {} } }"#),
        ("later.txt", ""),
        ("unnamed.json", "{"),
    ]);
    fs::create_dir(folder.0.path().join("levels")).unwrap();
    let door = |to| format!(r#"{{ "is": "door", "name": "door", "leads_to": "{to}" }}"#);
    folder.write("levels/first.json", door("second.json"));
    let doors = format!(r#"[{}, {{ "leads_to": "a.tmx" }}]"#, door("first.json"));
    folder.write("levels/second.json", doors);
    let size = "tilewidth='8' tileheight='8'";
    let tiles = "<tileset firstgid='1' source='tiles.tsx'/>";
    let map = format!("<map width='1' height='1' {size}>{tiles}</map>");
    folder.write("levels/a.tmx", map);
    folder.write("levels/tiles.tsx", format!("<tileset name='t' {size}/>"));
    folder.write(BELL.0, TONE);
    let mut icon = Vec::new();
    let mut writer = png::Encoder::new(&mut icon, 1, 1).write_header().unwrap();
    writer.write_image_data(&[0]).unwrap();
    writer.finish().unwrap();
    folder.write("bell.png", icon);
    folder
}

fn command(program: &Path, data: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["--ignored", "--exact", "shipped::game", "--nocapture"]);
    command
        .env("IS_THE_GAME", "")
        .env("QUADRILLE_DATA_DIR", data);
    command.env_remove("CARGO_MANIFEST_DIR");
    command
}

fn describe(folder: &Folder) -> Result<Value, String> {
    let (root, file) = (folder.0.path(), folder.0.path().join("description"));
    let mut game = command(&std::env::current_exe().unwrap(), root);
    game.env("CARGO_MANIFEST_DIR", root);
    let outcome = Outcome::from(game.env("QUADRILLE_DESCRIBE", &file).output().unwrap());
    assert!(!outcome.stderr.contains("about to play"));
    let said = outcome.stderr.replace('\\', "/");
    match outcome.status {
        Some(0) => Ok(serde_json::from_slice(&fs::read(file).unwrap()).unwrap()),
        _ => Err(said.replace(&format!("{}/", root.display()).replace('\\', "/"), "")),
    }
}

#[test]
fn description_has_every_file_that_the_builder_the_code_and_the_levels_reach() {
    let on_disk = |path| json!({ "path": path, "embedded": false, "needs": null });
    let embedded = |path| json!({ "path": path, "embedded": true, "needs": null });
    let files = [
        json!({ "path": "bell.flac", "embedded": false, "needs": "audio" }),
        json!({ "path": "bell.png", "embedded": false, "needs": "render" }),
        embedded("credits.txt"),
        on_disk("later.txt"),
        on_disk("levels/a.tmx"),
        on_disk("levels/first.json"),
        on_disk("levels/second.json"),
        on_disk("levels/tiles.tsx"),
        on_disk("prefabs.json"),
        on_disk("title.json"),
        embedded("unused.png"),
    ];
    let expected =
        json!({ "title": "Bells", "version": "1.2", "icon": "bell.png", "files": files });
    assert_eq!(describe(&project()), Ok(expected));
}

#[test]
fn bad_file_is_reported_with_the_line_of_code_or_the_level_that_names_it() {
    let folder = project();
    for name in [BELL.0, "bell.png", "later.txt", "levels/tiles.tsx"] {
        fs::remove_file(folder.0.path().join(name)).unwrap();
    }
    let said = describe(&folder).unwrap_err();
    for message in [
        &format!("shipped.rs:{}:28: bell.flac: cannot read", BELL.1),
        "bell.png: cannot read",
        "`preload`: later.txt: cannot read",
        "levels/second.json: `leads_to` on `",
        "tiles.tsx: cannot read",
    ] {
        assert!(said.contains(message), "{message}\n{said}");
    }
}

#[test]
fn named_json_is_checked_as_a_level_unless_it_is_the_games_own_data() {
    let folder = project();
    for (text, fault) in [
        (r#"{ "entities": [{ "postion": [0, 0] }] }"#, "`postion`"),
        (r#"[{ "postion": 0, "size": 1, "color": 2 }]"#, "`postion`"),
        (r#"{ "version": 2, "entities": [] }"#, "version 2"),
        (r#"{ "speed": "#, "first.json:1:"),
        (r#"{ "version": 7, "speeds": [1, 2] }"#, ""),
        (r#"[{ "name": "axe", "color": "red", "damage": 3 }]"#, ""),
        ("[1, 2]", ""),
        ("3", ""),
    ] {
        folder.write(FIRST.0, text);
        let said = describe(&folder).err().unwrap_or_default();
        let place = format!("shipped.rs:{}:", FIRST.1);
        let is_right = said.contains(fault) && said.contains(&place) != fault.is_empty();
        assert!(is_right, "{text}\n{said}");
    }
}

#[test]
fn level_may_lean_on_the_world_that_names_it_or_on_the_prefabs_of_another() {
    let folder = project();
    let doors = r#"[{ "name": "hall", "leads_to": "a.json" }, { "leads_to": "b.json" }]"#;
    folder.write(FIRST.0, doors);
    let bat = r#"[{ "is": "bat", "camera": { "follow": "/hall" } }]"#;
    folder.write("levels/a.json", bat);
    let bats = r#"{ "prefabs": { "bat": {} }, "entities": [{ "name": "hall" }] }"#;
    folder.write("levels/b.json", bats);
    describe(&folder).unwrap();
    folder.write("levels/b.json", r#"{ "prefabs": { "rat": {} } }"#);
    assert!(describe(&folder).unwrap_err().contains("`bat`"));
}

#[cfg(not(feature = "audio"))]
#[test]
fn sound_that_the_build_cannot_decode_is_warned_of() {
    let folder = Folder::with(&[("a.json", r#"{ "sound": "a.ogg" }"#), ("a.ogg", "")]);
    (folder.run("check a.json")).assert_fails(0, "this build cannot decode a.ogg");
}

#[cfg(unix)]
#[test]
fn game_in_a_macos_app_finds_its_resources_and_logs_to_its_save_folder() {
    // A hard link needs the same disk.
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (contents, data) = (root.path().join("Contents"), root.path().join("data"));
    let program = contents.join("MacOS/bells");
    for folder in ["MacOS", "Resources"] {
        fs::create_dir_all(contents.join(folder)).unwrap();
    }
    fs::hard_link(std::env::current_exe().unwrap(), &program).unwrap();
    let log = |name| fs::read_to_string(data.join("Bells").join(name)).unwrap();
    let ends = |ending| {
        let output = command(&program, &data).env("ENDING", ending).output();
        (output.unwrap().status.success(), log("log.txt"))
    };
    let (is_ok, text) = ends("well");
    assert!(!is_ok && text.starts_with("ERROR prefabs.json"), "{text}");

    for name in ["prefabs.json", "title.json"] {
        fs::write(contents.join("Resources").join(name), "{}").unwrap();
    }
    let (is_ok, text) = ends("well");
    assert!(is_ok && text.contains("WARN about to play"), "{text}");
    assert!(ends("error").1.ends_with("ERROR out of luck\n"));
    let (_, text) = ends("panic");
    assert!(text.contains("out of coins") && text.contains("crash.replay"));
    assert!(log("log-before.txt").contains("out of luck"));
}
