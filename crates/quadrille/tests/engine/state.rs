//! Saves, replays and checksums on the command line, and the replay that a panic leaves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille::Replay;
use quadrille::prelude::*;

use crate::{Folder, Machine};

const LEVEL: &str = r#"[
    { "name": "ball", "position": [0, 0], "velocity": [60, 0], "acceleration": [0, -9.8] },
    { "rotation": 0.3, "angular_velocity": 2 },
]"#;
const OTHER_GAME: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../files/tests/fixtures/village-1"
);

fn folder() -> Folder {
    Folder::with(&[
        ("level.json", LEVEL),
        ("keys.txt", "5 press W\n25 press A\n40 press Escape"),
    ])
}

impl Folder {
    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    pub fn checksum(&self, flags: &str) -> String {
        let line = self.output(&format!("run --headless --checksum {flags}"));
        let hex = line.strip_prefix("checksum ").unwrap().trim_end();
        assert!(
            hex.len() == 16 && u64::from_str_radix(hex, 16).is_ok(),
            "{line}"
        );
        line
    }
}

#[test]
fn a_save_of_either_form_goes_on_as_if_the_run_had_never_stopped() {
    let folder = folder();
    let straight = folder.checksum("level.json --input keys.txt --seed 7 --ticks 30");
    for (file, start) in [("half.json", &b"{"[..]), ("half.save", b"\x89QSAVE")] {
        let half = folder.checksum(&format!(
            "level.json --input keys.txt --seed 7 --ticks 10 --save {file}"
        ));
        assert!(half != straight && folder.read(file).starts_with(start));
        assert_eq!(folder.checksum(&format!("--load {file}")), half);
        for level in ["", "level.json"] {
            let flags = format!("{level} --load {file} --input keys.txt --ticks 20");
            assert_eq!(folder.checksum(&flags), straight);
        }
    }
}

#[test]
fn a_replay_needs_no_level_and_can_be_stopped_cut_down_and_checked() {
    let folder = folder();
    let run = |flags| folder.checksum(&format!("level.json --input keys.txt {flags}"));
    let (whole, part) = (run("--ticks 100 --record run.replay"), run("--ticks 12"));
    folder.write("level.json", "gone");
    for flags in [
        "",
        "level.json",
        "--threads 8",
        "--ticks 500",
        "--check-determinism",
    ] {
        assert_eq!(
            folder.checksum(&format!("--replay run.replay {flags}")),
            whole
        );
    }
    assert_eq!(
        folder.checksum("--replay run.replay --ticks 12 --record part.replay"),
        part
    );
    assert_eq!(folder.checksum("--replay part.replay"), part);
    assert_eq!(
        folder.output("check run.replay part.replay"),
        "run.replay: ok, a replay of 41 ticks\npart.replay: ok, a replay of 12 ticks\n"
    );
}

#[test]
fn a_run_that_ends_in_an_error_is_recorded_with_it() {
    let folder = folder();
    folder.write(
        "next.json",
        r#"{ "resources": { "scenes": [{ "load": "typo.json" }] } }"#,
    );
    folder.write("typo.json", r#"{ "postion": [0, 0] }"#);
    folder.write(
        "level.json",
        r#"{ "resources": { "scenes": [{ "load": "next.json" }] } }"#,
    );
    let message = "unknown component `postion`";
    (folder.run("run level.json --headless --ticks 9 --record run.replay"))
        .assert_fails(1, message);
    folder.write("typo.json", "{}");
    folder
        .run("run --headless --replay run.replay")
        .assert_fails(1, message);
}

#[test]
fn a_level_passes_the_determinism_check_with_no_display_and_no_limit_given() {
    let outcome = folder().run("run level.json --check-determinism");
    outcome.assert_fails(0, "deterministic for 600 ticks");
}

#[test]
fn diff_lists_what_differs_and_says_so_in_its_status() {
    let folder = folder();
    folder.checksum("level.json --save a.save");
    folder.checksum("level.json --ticks 1 --save b.json");
    let outcome = folder.run("diff a.save b.json");
    outcome.assert_fails(1, " differences");
    let line = "(/ball): quadrille:position[0]: 0.0 → 1.0\n";
    assert!(outcome.stdout.contains(line), "{}", outcome.stdout);
    assert_eq!(folder.output("diff b.json b.json"), "");
}

#[test]
fn another_games_save_is_checked_converted_and_compared() {
    let folder = folder();
    folder.write(
        "in.save",
        std::fs::read(format!("{OTHER_GAME}.save")).unwrap(),
    );
    folder.output("convert in.save text.json");
    folder.output("convert text.json out.save");
    assert!(folder.read("text.json").starts_with(b"{"));
    let piped = folder.command("convert text.json -").output().unwrap();
    assert_eq!(piped.stdout, folder.read("out.save"));
    assert_eq!(folder.output("diff in.save out.save"), "");
    let outcome = folder.run("check text.json out.save");
    assert_eq!(
        (
            outcome.stdout.matches("ok, a save of").count(),
            &*outcome.stderr
        ),
        (2, "")
    );
}

#[test]
fn a_bad_save_or_replay_exits_with_1_and_costs_no_earlier_file() {
    let folder = folder();
    folder.checksum("level.json --ticks 5 --save a.save --record a.replay");
    folder.output("convert a.save a.json");
    for name in ["save", "replay", "json"] {
        let bytes = folder.read(&format!("a.{name}"));
        folder.write(&format!("cut.{name}"), &bytes[..bytes.len() / 2]);
    }
    folder.write("out", "earlier");
    for (arguments, message) in [
        (
            "run --headless --save out --load cut.save",
            "cut.save: the save is cut short",
        ),
        (
            "run --headless --save out --load level.json",
            "the file is not a save",
        ),
        (
            "run --headless --save out --load a.replay",
            "not a binary save",
        ),
        (
            "run --headless --record out --replay cut.replay",
            "cut.replay: the replay is cut short",
        ),
        (
            "run --headless --record out --replay a.save",
            "not a replay",
        ),
        ("run level.json --record out", "cannot open a window"),
        ("check cut.save", "the save is cut short"),
        ("check cut.replay", "the replay is cut short"),
        ("check cut.json", "cut.json:"),
        ("convert cut.save out", "the save is cut short"),
        ("diff a.save missing", "missing: cannot read"),
    ] {
        folder.run(arguments).assert_fails(1, message);
    }
    assert_eq!(folder.read("out"), b"earlier");
}

#[test]
fn no_output_replaces_an_input_but_with_the_same_game_further_on() {
    let folder = folder();
    folder.checksum("level.json --ticks 5 --save a.json --record a.replay");
    std::fs::create_dir(folder.0.path().join("sub")).unwrap();
    let files = || ["level.json", "keys.txt", "a.json", "a.replay"].map(|name| folder.read(name));
    let before = files();
    for flags in [
        "level.json --save level.json",
        "level.json --input keys.txt --record ./keys.txt",
        "--load a.json --dump sub/../a.json",
        "--replay a.replay --record a.replay",
        "level.json --save new --record sub/../new",
    ] {
        (folder.run(&format!("run --headless --ticks 1 {flags}")))
            .assert_fails(2, "name the same file");
    }
    assert!(files() == before);

    let straight = folder.checksum("level.json --ticks 8");
    folder.checksum("--load a.json --ticks 3 --save a.json");
    assert_eq!(folder.checksum("--load a.json"), straight);
    folder.checksum("level.json --ticks 1 --dump level.json");
}

#[test]
fn flags_that_a_replay_settles_are_bad_usage_beside_it() {
    for flag in ["--load a", "--input a", "--seed 1", "--tick-rate 30"] {
        (folder().run(&format!("run --replay a {flag}"))).assert_fails(2, "cannot be used with");
    }
}

#[test]
fn a_game_that_panics_leaves_a_replay_that_does_too() -> Result {
    fn explode(input: Res<Input>, mut rng: Rng) {
        let number = rng.u64();
        assert!(!input.pressed(Key::X), "unlucky {number}");
    }
    let folder = folder();
    let app = || {
        App::new("")
            .platform(Machine(folder.0.path().join("data")))
            .systems(Tick, explode)
    };
    let player = |game: &mut Game| {
        game.run_ticks(50)?;
        game.controls().press(Key::X);
        game.tick()
    };
    let first = catch_unwind(AssertUnwindSafe(|| app().runner(player).run()));

    let mut game = app().start()?;
    game.play(Replay::from_bytes("", &folder.read("data/crash.replay"))?)?;
    let second = catch_unwind(AssertUnwindSafe(|| game.run_ticks(100)));
    let [first, second] = [first, second].map(|run| run.unwrap_err().downcast::<String>().unwrap());
    assert!(
        first == second && first.contains("unlucky"),
        "{first}, {second}"
    );
    assert!(
        folder
            .output("check data/crash.replay")
            .contains("51 ticks, ending in a panic")
    );
    Ok(())
}
