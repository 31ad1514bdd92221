//! Paths, loading in the background, and the files that the simulation reads.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path;
use quadrille_formats::text::decode_text;
use quadrille_level::{Level, SpawnPrefab, dump, named_files};
use quadrille_runtime::{Files, Importer};
use quadrille_testing::prelude::*;
use tempfile::TempDir;

#[derive(Debug, PartialEq)]
struct Note(String);

#[component]
#[derive(Default)]
#[serde(default)]
struct Poster {
    title: String,
    border: Option<Border>,
    file: AssetPath,
    back: AssetPath,
}

#[data]
struct Border {
    width: u32,
    height: u32,
}

#[component]
#[serde(untagged)]
enum Jingle {
    Plain(AssetPath),
    Loud { file: AssetPath, volume: f32 },
}

/// Becomes [`Letter`] by an import hook.
#[component]
struct Envelope(AssetPath);

#[component]
struct Letter(String);

struct Home(PathBuf);

impl Platform for Home {
    fn game_folder(&self) -> PathBuf {
        self.0.clone()
    }
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let file = folder.path().join(name);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
}

fn game_with(files: &[(&str, &str)]) -> (Game, TempDir) {
    let (mut game, folder) = (quadrille_testing::game(""), TempDir::new().unwrap());
    (files.iter()).for_each(|(name, text)| write(&folder, name, text));
    game.set_platform(Home(folder.path().into()));
    game.set_threads(1);
    game.assets().add_loader("a note", &["txt"], |name, bytes| {
        match decode_text(name, &bytes)?.as_str() {
            "torn" => Err(Error::new("it is torn")),
            "cursed" => panic!("a decoder's bug"),
            text => Ok(Note(text.into())),
        }
    });
    game.add_importer(Mail);
    (game, folder)
}

struct Mail;

impl Importer for Mail {
    fn import(&self, world: &mut World, files: &Files) -> Result {
        let due = world.query::<(Entity, &Envelope)>().into_iter();
        for (entity, path) in Vec::from_iter(due.map(|(entity, it)| (entity, it.0))) {
            world.remove::<Envelope>(entity);
            world.insert(entity, Letter(files.read_text(path)?))?;
        }
        Ok(())
    }

    fn level(&self, path: AssetPath, _: &[u8], _: &Files) -> Option<Result<Level>> {
        let level = || Level::parse("", format!(r#"{{ "envelope": {:?} }}"#, path.file_name()));
        (path.extension() == "mail").then(level)
    }
}

fn note(game: &Game, path: &str) -> String {
    let note = game.assets().wait::<Note>(path);
    note.map_or_else(|error| error.to_string(), |note| note.0.clone())
}

fn files_of(game: &Game) -> Vec<&'static str> {
    Vec::from_iter(named_files(game.world()).keys().map(|path| path.as_str()))
}

fn letters(game: &mut Game) -> Vec<String> {
    let letters = game.world_mut().query::<&Letter>().into_iter();
    Vec::from_iter(letters.map(|letter| letter.0.clone()))
}

#[test]
fn every_spelling_of_a_path_is_one_path() {
    for (written, normal) in [
        (r"art\hero.png", "art/hero.png"),
        ("./art//big/../hero.png", "art/hero.png"),
        ("../../a/../b.png", "../../b.png"),
        ("/a/../../b.png", "/b.png"),
        (r"C:\art\..\b.png", "C:/b.png"),
        (r"\\host\share\b.png", "//host/share/b.png"),
        ("game://art/b.png", "art/b.png"),
        ("art/..", ""),
    ] {
        assert_eq!(AssetPath::new(written).as_str(), normal);
        assert_eq!(AssetPath::new(written), AssetPath::new(normal));
    }
    let (later, earlier) = (AssetPath::new("order/z"), AssetPath::new("order/a"));
    assert!(earlier < later && asset_path::index(earlier) > asset_path::index(later));
    assert_eq!(size_of::<Option<AssetPath>>(), 4);
}

#[test]
fn a_path_written_for_any_folder_is_read_back_there() {
    let places = [
        "", "a", "a/b", "c/b", "..", "../a", "../../d", "/", "/a/b", "C:/a",
    ];
    for folder in places.map(AssetPath::new) {
        for path in places.map(AssetPath::new) {
            let file = asset_path::read_in(path, || serde_json::from_str::<AssetPath>("\"x.png\""));
            let (file, read) = (file.unwrap(), serde_json::from_value::<AssetPath>);
            let written = file.relative_to(folder);
            assert_eq!(
                asset_path::read_in(folder, || read(written.into())).unwrap(),
                file
            );
        }
    }
}

#[test]
fn a_path_past_the_limit_is_refused_in_a_level_and_missing_in_code() {
    let long = "x".repeat(1025);
    let (mut game, _folder) = game_with(&[(
        "a.json",
        &format!(r#"{{ "jingle": "a", "envelope": "{long}" }}"#),
    )]);
    let error = game.spawn_level("a.json").unwrap_err().to_string();
    assert!(
        error.contains("a.json:1:30: a path is longer than the limit of 1024"),
        "{error}"
    );
    assert!(note(&game, &long).contains("limit of 1024"));
}

#[test]
fn a_levels_paths_start_at_its_folder_and_a_prefabs_at_the_folder_that_defined_it() -> Result {
    let (mut game, _folder) = game_with(&[
        (
            "kit/kit.json",
            r#"{ "prefabs": {
                "ad": { "poster": { "border": { "width": 1 }, "title": "ad.png", "file": "ad.png" } },
                "bell": { "jingle": { "file": "./bell.wav", "volume": 1 } },
                "horn": { "jingle": "..\\horn.wav" }
            } }"#,
        ),
        (
            "town/north/street.json",
            r#"[
                { "name": "ad", "is": "ad", "poster": { "back": "../ad.png", "border": { "height": 2 } } },
                { "jingle": "game://top.wav" }
            ]"#,
        ),
    ]);
    game.spawn_level("kit/kit.json")?;
    assert_eq!(files_of(&game), ["horn.wav", "kit/ad.png", "kit/bell.wav"]);
    game.spawn_level(r"town\north\street.json")?;
    let poster = game.world_mut().query::<&Poster>().single()?.clone();
    assert_eq!(
        [&poster.title, poster.file.as_str(), poster.back.as_str()],
        ["ad.png", "kit/ad.png", "town/ad.png"]
    );
    let bell = game.world_mut().spawn_prefab("bell", ())?;
    assert!(
        matches!(game.world().get(bell), Some(Jingle::Loud { file, .. }) if file.as_str() == "kit/bell.wav")
    );

    let mut copy = quadrille_testing::game("");
    Level::parse("dump", dump(game.world())?)?.spawn(copy.world_mut())?;
    assert_eq!(files_of(&copy), files_of(&game));
    Ok(())
}

#[test]
fn a_prefab_with_no_path_has_one_checksum_in_any_folder() -> Result {
    let level = r#"{ "prefabs": { "ad": { "poster": { "title": "a.png" } } } }"#;
    let checksums = ["a.json", "deep/a.json"].map(|name| {
        let (mut game, _folder) = game_with(&[(name, level)]);
        game.spawn_level(name)
            .and_then(|()| game.checksum())
            .unwrap()
    });
    assert_eq!(checksums[0], checksums[1]);
    Ok(())
}

#[test]
fn files_load_once_in_the_background_with_progress() {
    let (mut game, _folder) = game_with(&[("a.slow", "a"), ("b.slow", "b")]);
    game.set_threads(2);
    let (gate, loads) = (Arc::new(Barrier::new(2)), Arc::new(AtomicUsize::new(0)));
    let (their_gate, their_loads) = (Arc::clone(&gate), Arc::clone(&loads));
    let assets = game.assets();
    assets.add_loader("a slow file", &["slow"], move |_, bytes| {
        if their_loads.fetch_add(1, Ordering::SeqCst) == 0 {
            their_gate.wait();
        }
        Ok(bytes[0])
    });
    assert!(matches!(assets.get::<u8>("a.slow"), Asset::Loading));
    assets.preload("b.slow");
    assets.preload("of/no/known.kind");
    let (progress, revision) = (assets.progress(), assets.revision());
    assert_eq!((progress.done, progress.total), (0, 2));
    gate.wait();
    assets.finish();
    assert!(assets.progress().is_done() && assets.revision() > revision);
    assert_eq!(assets.get::<u8>("b.slow").ready().as_deref(), Some(&b'b'));
    assert_eq!(loads.load(Ordering::SeqCst), 2);
}

#[test]
fn one_thread_and_a_still_picture_never_see_a_file_loading() -> Result {
    let (mut game, _folder) = game_with(&[("a.txt", "a"), ("b.txt", "b")]);
    assert!(game.assets().get::<Note>("a.txt").ready().is_some());
    game.set_threads(2);
    game.add_systems(Draw, |assets: Res<Assets>| -> Result {
        Ok((assets.get::<Note>("b.txt").ready().map(drop)).ok_or("still loading")?)
    })?;
    game.draw_still().map(drop)
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let (game, _folder) = game_with(&[
        ("Notes/Hello.txt", "hi"),
        ("torn.txt", "torn"),
        ("cursed.txt", "cursed"),
    ]);
    let cases = [
        ("Notes", "Notes: cannot read"),
        ("Notes/Helo.txt", "did you mean `Notes/Hello.txt`?"),
        ("cursed.txt", "cursed.txt: cannot read it as a note"),
        (
            "notes/hello.TXT",
            "letter case is wrong\n  help: the file is `Notes/Hello.txt`",
        ),
        ("torn.txt", "torn.txt: it is torn"),
    ];
    for (path, _) in cases.iter().chain(&cases) {
        assert!(matches!(game.assets().get::<Note>(*path), Asset::Failed));
    }
    let problems = game.assets().problems();
    assert_eq!(problems.len(), cases.len());
    for (problem, (_, cause)) in problems.iter().zip(cases) {
        assert!(problem.contains(cause), "{problem}");
    }
}

#[test]
fn a_wrong_letter_case_is_refused_on_a_disk_that_would_take_it() {
    struct Lenient;
    impl Platform for Lenient {
        fn read(&self, _: &Path) -> Result<Vec<u8>> {
            Ok(b"hi".into())
        }
        fn list(&self, _: &Path) -> Vec<String> {
            vec!["Hello.txt".into()]
        }
    }
    let (mut game, _folder) = game_with(&[]);
    game.set_platform(Lenient);
    assert_eq!(note(&game, "Hello.txt"), "hi");
    assert!(note(&game, "hello.txt").ends_with("the file is `Hello.txt`"));
}

#[test]
fn a_reload_raises_the_version_and_a_broken_one_keeps_the_old_contents() -> Result {
    let (game, folder) = game_with(&[("a.txt", "old")]);
    let state = || (note(&game, "a.txt"), game.assets().version("a.txt"));
    assert_eq!(state(), ("old".into(), 0));
    write(&folder, "a.txt", "torn");
    assert!(game.assets().reload("a.txt").is_err());
    assert_eq!(state(), ("old".into(), 0));
    write(&folder, "a.txt", "new");
    game.assets().reload("a.txt")?;
    assert_eq!(state(), ("new".into(), 1));
    game.assets().insert("a.txt", Note("made".into()));
    assert_eq!(state(), ("made".into(), 2));
    game.assets().unload("a.txt");
    assert_eq!(state(), ("new".into(), 3));
    Ok(())
}

#[test]
fn embedded_levels_and_files_need_no_disk_and_come_before_it() -> Result {
    let (mut game, _folder) = game_with(&[("in/a.txt", "disk")]);
    game.embed(Embedded::new(&[
        ("in/a.txt", b"inside"),
        ("in/level.json", br#"{ "envelope": "a.txt" }"#),
    ]));
    game.spawn_level("in/level.json")?;
    assert_eq!(letters(&mut game), ["inside"]);
    assert_eq!(note(&game, "in/a.txt"), "inside");
    assert!(note(&game, "IN/a.txt").ends_with("the file is `in/a.txt`"));
    Ok(())
}

#[test]
fn a_replay_holds_every_file_that_formats_and_hooks_read() -> Result {
    fn post(time: Res<Time>, mut scenes: ResMut<Scenes>, mut commands: Commands) {
        match time.tick() {
            1 => scenes.switch("post/first.mail"),
            2 => drop(commands.spawn(Envelope("second.txt".into()))),
            _ => {}
        }
    }
    let (mut game, _folder) = game_with(&[("post/first.mail", "one"), ("second.txt", "two")]);
    game.add_systems(Tick, post)?;
    game.record()?;
    game.run_ticks(4)?;
    assert_eq!(letters(&mut game), ["one", "two"]);

    let (mut elsewhere, _folder) = game_with(&[]);
    elsewhere.add_systems(Tick, post)?;
    elsewhere.play(game.recording()?)?;
    elsewhere.run_ticks(4)?;
    assert_eq!(elsewhere.checksum()?, game.checksum()?);
    Ok(())
}

#[test]
fn a_level_whose_import_fails_changes_nothing() -> Result {
    let (mut game, _folder) = game_with(&[
        ("first.mail", "one"),
        ("bad.json", r#"{ "envelope": "lost.txt" }"#),
    ]);
    game.spawn_level("first.mail")?;
    let before = game.checksum()?;
    assert!(game.spawn_level("bad.json").is_err());
    assert_eq!(game.checksum()?, before);
    game.world_mut()
        .resource_mut::<Scenes>()?
        .switch("bad.json");
    assert!(
        game.tick()
            .unwrap_err()
            .to_string()
            .contains("lost.txt: cannot read")
    );
    game.tick()?;
    assert_eq!(letters(&mut game), ["one"]);
    Ok(())
}
