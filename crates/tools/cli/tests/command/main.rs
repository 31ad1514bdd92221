//! `cargo quadrille` itself. The tests of the full `quadrille` command cover `new` and `dev` further.

mod project;
mod ship;
mod web;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const PROGRAM: &str = env!("CARGO_BIN_EXE_cargo-quadrille");

fn run(program: impl AsRef<Path>, folder: &Path, words: &str) -> Output {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder).args(words.split(' '));
    command.output().unwrap()
}

#[test]
fn new_game_takes_the_checkout_and_its_lock_file_with_or_without_cargo() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    for words in [
        "quadrille new a",
        "new b",
        "new c --engine-version 0.1",
        "new other/a",
    ] {
        assert!(run(PROGRAM, folder.path(), words).status.success());
    }
    assert!(read("a/Cargo.toml").contains("\npath = "));
    assert!(read("a/Cargo.toml").contains("\nidentifier = \"game.quadrille.a-"));
    assert_ne!(read("a/Cargo.toml"), read("other/a/Cargo.toml"));
    assert_eq!(
        read("b/Cargo.lock"),
        include_str!("../../../../../Cargo.lock")
    );
    assert!(!folder.path().join("c/Cargo.lock").exists());
    let workflow = read("c/.github/workflows/ship.yml");
    for target in ["linux", "windows", "macos", "web"] {
        assert!(workflow.contains(&format!("target: {target},")));
    }
}

#[test]
fn new_game_takes_the_commit_of_this_command_and_not_of_the_full_one() {
    // A hard link needs the same disk.
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (root, version) = (root.path(), env!("CARGO_PKG_VERSION"));
    let installed = (root.join("bin")).join(Path::new(PROGRAM).file_name().unwrap());
    fs::create_dir(root.join("bin")).unwrap();
    fs::hard_link(PROGRAM, &installed).unwrap();
    let notes = format!(
        "[v1]\n\"quadrille {version} (git+file:///q#111)\" = [\"quadrille\"]\n\
         \"quadrille-cli {version} (git+file:///q#222)\" = [\"cargo-quadrille\"]\n"
    );
    fs::write(root.join(".crates.toml"), notes).unwrap();
    run(installed, root, "new game");
    let manifest = fs::read_to_string(root.join("game/Cargo.toml")).unwrap();
    assert!(manifest.contains("rev = \"222\""), "{manifest}");
}

/// With the real cargo, so that its messages are read as they really are.
#[cfg(unix)]
#[test]
fn dev_builds_the_package_gives_the_game_its_flags_and_passes_a_signal_on() {
    const GAME: &str = r#"fn main() {
        assert!(std::env::args().skip(1).eq(["dev", "--flag"]));
        let stop = format!("kill -TERM {}", std::os::unix::process::parent_id());
        std::process::Command::new("sh").args(["-c", &stop]).status().unwrap();
        std::thread::sleep(std::time::Duration::from_secs(60));
    }"#;
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let manifest = "[package]\nname = 'game'\nedition = '2024'\n[workspace]\n";
    fs::create_dir(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/main.rs"), GAME).unwrap();
    let words = "quadrille dev --offline --target-dir target -- dev --flag";
    let log = String::from_utf8(run(PROGRAM, folder, words).stderr).unwrap();
    assert!(log.contains("the game ended with signal: 15"), "{log}");
}
