//! The `quadrille` command, with no display.

use crate::{Folder, vector};

const MOVER: &str =
    r#"{ "position": [100, 200], "velocity": [64, -32], "size": [10, 10], "color": "red" }"#;
const EVERYTHING: &str = r##"{
    "resources": { "background": "navy", "time": { "rate": 30, "scale": 0.5 } },
    "entities": [
        { "position": [1, 2], "velocity": [3, 4], "acceleration": [0.1, -9.8], "max_speed": 7.5 },
        { "size": [5, 6], "anchor": [0.5, 1], "color": "#1234", "rotation": 0.3, "angular_velocity": 2 },
    ],
}"##;

fn folder() -> Folder {
    Folder::with(&[
        ("mover.json", MOVER),
        ("everything.json", EVERYTHING),
        ("typo.json", "{\n  \"postion\": [1, 2]\n}"),
    ])
}

#[test]
fn a_level_runs_for_the_ticks_and_at_the_rate_asked() {
    for level in ["mover.json", "--level mover.json"] {
        let world = folder()
            .run(&format!(
                "run {level} --headless --ticks 16 --tick-rate 32 --dump -"
            ))
            .world();
        assert_eq!(vector(&world["entities"][0]["position"]), [132.0, 184.0]);
    }
}

#[test]
fn a_dump_loads_back_and_goes_on_as_if_it_had_never_stopped() {
    let folder = folder();
    folder.write("keys.txt", "5 press W\n25 press A");
    let run = |flags| folder.run(&format!("run --headless --input keys.txt {flags}"));
    let straight = run("everything.json --ticks 30 --dump -").world();
    run("everything.json --ticks 10 --dump half.json");
    assert_eq!(
        run("half.json --ticks 0 --dump -").stdout.as_bytes(),
        folder.read("half.json")
    );
    assert_eq!(run("half.json --ticks 20 --dump -").world(), straight);
    assert_eq!(
        straight["resources"]["input"][0]["held"],
        serde_json::json!(["A", "W"])
    );
}

#[test]
fn scripted_escape_ends_the_run_early_in_any_encoding() {
    let folder = folder();
    let text = "\u{feff}# stop\r\n4 press Escape\r\n";
    for bytes in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        folder.write("keys.txt", bytes);
        let world = folder
            .run("run mover.json --headless --ticks 100 --input keys.txt --dump -")
            .world();
        assert_eq!(world["resources"]["time"]["tick"], 5);
    }
}

#[test]
fn a_headless_level_with_no_tick_limit_stops_when_its_script_does() {
    let folder = folder();
    folder.write("keys.txt", "9 press W");
    for (flags, ticks) in [("", 0), ("--input keys.txt", 10)] {
        let world = folder
            .run(&format!("run mover.json --headless --dump - {flags}"))
            .world();
        assert_eq!(world["resources"]["time"]["tick"], ticks);
    }
}

#[test]
fn check_reports_every_file_and_fails_if_any_is_bad() {
    let outcome = folder().run("check typo.json mover.json missing.json everything.json");
    assert_eq!(
        outcome.stdout,
        "mover.json: ok, 1 entity\neverything.json: ok, 2 entities\n"
    );
    for message in [
        "typo.json:2:3: unknown component `postion`",
        "did you mean `position`?",
        "missing.json",
        "2 of 4",
    ] {
        outcome.assert_fails(1, message);
    }
    assert_eq!(folder().run("check mover.json").status, Some(0));
}

#[test]
fn the_bundled_level_is_valid() {
    let folder = Folder::with(&[]);
    let level = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/levels/dance.json"
    );
    assert!(
        folder
            .command("check")
            .arg(level)
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_bad_file_exits_with_1_and_leaves_an_earlier_dump_alone() {
    let folder = folder();
    folder.write("keys.txt", "1 press Nothing");
    folder.write("out.json", "earlier");
    for (arguments, message) in [
        ("typo.json", "typo.json:2:3"),
        ("missing.json", "missing.json"),
        (
            "mover.json --input keys.txt",
            "keys.txt:1:9: unknown key `Nothing`",
        ),
        ("mover.json --input missing.txt", "missing.txt"),
    ] {
        folder
            .run(&format!(
                "run {arguments} --headless --ticks 1 --dump out.json"
            ))
            .assert_fails(1, message);
    }
    assert_eq!(folder.read("out.json"), b"earlier");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    for (path, message) in [
        ("nowhere/out.json", "there is no folder `nowhere`"),
        (".", "it is a folder"),
    ] {
        let forever = u64::MAX;
        folder()
            .run(&format!(
                "run mover.json --headless --ticks {forever} --dump {path}"
            ))
            .assert_fails(1, message);
    }
}

#[test]
fn bad_usage_exits_with_2() {
    for (arguments, message) in [
        ("", "Usage"),
        ("run", "LEVEL"),
        ("check", "FILE"),
        ("run mover.json --level mover.json", "cannot be used with"),
        ("run mover.json --tick 3", "--ticks"),
        ("run mover.json --ticks -1", "--ticks"),
        ("run mover.json --dump - --screenshot -", "the same file"),
        ("run mover.json --save a --record ./a", "the same file"),
        ("run mover.json --save - --checksum", "would damage"),
        ("run mover.json --threads 0", "--threads"),
        ("run mover.json --tick-rate 0", "from 0.01 to 10000"),
        ("run mover.json --tick-rate NaN", "from 0.01 to 10000"),
    ] {
        folder().run(arguments).assert_fails(2, message);
    }
}

#[test]
fn with_no_display_the_message_says_what_to_do() {
    folder().run("run mover.json").assert_fails(1, "--headless");
}

#[cfg(feature = "render")]
#[test]
fn a_screenshot_needs_no_display_and_shows_the_last_tick() {
    let folder = folder();
    let outcome = folder.run("run mover.json --ticks 32 --tick-rate 32 --screenshot out.png");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("out.png")))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; 800 * 600 * 4];
    reader.next_frame(&mut bytes).unwrap();
    let first_red = bytes
        .chunks(4)
        .position(|pixel| pixel == [255, 0, 0, 255])
        .unwrap();
    assert_eq!((first_red % 800, first_red / 800), (164, 600 - 178));
}

#[cfg(all(feature = "render", target_os = "linux"))]
#[test]
fn with_no_adapter_the_message_says_what_to_install_and_the_dump_is_kept() {
    let folder = folder();
    let mut command =
        folder.command("run mover.json --headless --screenshot out.png --dump out.json");
    crate::Outcome::from(command.env("WGPU_BACKEND", "metal").output().unwrap())
        .assert_fails(1, "mesa-vulkan-drivers");
    assert_eq!(folder.run("check out.json").status, Some(0));
}
