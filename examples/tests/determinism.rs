//! Every example gives its pinned checksum however it is run. Run it in debug and in release.

use std::path::Path;
use std::process::Command;

/// A change to a game's logic, or to what the engine keeps in a world, changes these.
const GAMES: [(&str, u32, &str); 8] = [
    (env!("CARGO_BIN_EXE_red_square"), 10, "6854437cf4c39bc6"),
    (env!("CARGO_BIN_EXE_blue_square"), 10, "0ef51bc31768de8e"),
    (env!("CARGO_BIN_EXE_swarm"), 120, "e2643a300a32e036"),
    (env!("CARGO_BIN_EXE_village"), 1200, "b7a29a9c8b2386ab"),
    (env!("CARGO_BIN_EXE_football"), 1200, "442cbbc4e17a1d3b"),
    (env!("CARGO_BIN_EXE_shooter"), 600, "9cf8c4f6c9c8dd3e"),
    (env!("CARGO_BIN_EXE_platformer"), 450, "e9bc21500a3e758d"),
    (env!("CARGO_BIN_EXE_windy"), 240, "66b5381a81e7a4d5"),
];

/// Bodies, joints, a character and tiles, played by the first of the games.
const PHYSICS: (&str, u32, &str) = ("levels/physics.json", 600, "29226060f02c040b");

fn checksum(program: &str, flags: &str, vector_path: bool) -> String {
    let mut command = Command::new(program);
    command.args(format!("--headless --checksum --seed 7 {flags}").split(' '));
    // A game that waits for a player has a script in its folder.
    let script = Path::new(Path::new(program).file_stem().unwrap()).join("play.txt");
    if script.exists() {
        command.arg("--input").arg(script);
    }
    command.env("QUADRILLE_DATA_DIR", env!("CARGO_TARGET_TMPDIR"));
    command.env("QUADRILLE_VECTOR", if vector_path { "1" } else { "0" });
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} {flags}: {log}");
    let text = String::from_utf8(output.stdout).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("checksum "));
    line.unwrap().to_owned()
}

#[test]
fn no_example_is_left_out() {
    assert_eq!(
        include_str!("../Cargo.toml").matches("\n[[bin]]").count(),
        GAMES.len()
    );
}

#[test]
fn each_has_one_checksum_on_1_2_and_8_threads_with_the_vector_path_on_and_off() {
    for (program, ticks, pinned) in GAMES {
        for (threads, vector_path) in [1, 2, 8].into_iter().flat_map(|n| [(n, true), (n, false)]) {
            let flags = format!("--ticks {ticks} --threads {threads}");
            let found = checksum(program, &flags, vector_path);
            assert_eq!(
                found, pinned,
                "{program} {flags}, vector path {vector_path}"
            );
        }
    }
}

#[test]
fn the_physics_level_has_its_pinned_checksum() {
    let (level, ticks, pinned) = PHYSICS;
    let flags = format!("--level {level} --ticks {ticks}");
    assert_eq!(checksum(GAMES[0].0, &flags, true), pinned);
}

/// The check hashes the world after every system, which is slow unoptimised.
#[test]
fn each_passes_the_determinism_check_and_ends_as_a_plain_run_does() {
    for (program, ticks, _) in GAMES {
        let ticks = if cfg!(debug_assertions) {
            ticks.div_ceil(40)
        } else {
            ticks
        };
        assert_eq!(
            checksum(
                program,
                &format!("--ticks {ticks} --check-determinism"),
                true
            ),
            checksum(program, &format!("--ticks {ticks}"), true),
            "{program}"
        );
    }
}

#[cfg(feature = "default")]
#[test]
fn each_passes_the_sync_test_and_ends_as_a_plain_run_does() {
    for (program, ticks, _) in GAMES {
        let ticks = ticks.div_ceil(5);
        assert_eq!(
            checksum(program, &format!("--ticks {ticks} --sync-test"), true),
            checksum(program, &format!("--ticks {ticks}"), true),
            "{program}"
        );
    }
}
