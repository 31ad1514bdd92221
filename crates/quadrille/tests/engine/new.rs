//! `quadrille new`. The game's own tests run as the example `template`, and `scripts/check-installs` builds it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{Folder, Outcome};

const ENGINE: &str = env!("CARGO_MANIFEST_DIR");

/// The package as cargo reads it.
fn package(game: &Path) -> Value {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    Outcome::from(cargo.current_dir(game).output().unwrap()).world()["packages"][0].take()
}

fn make(folder: &Folder, name: &str, flags: &[&str]) -> Value {
    let mut command = folder.command("new");
    let made = Outcome::from(command.args(flags).args(["--", name]).output().unwrap());
    assert_eq!(made.status, Some(0), "{made:#?}");
    package(&folder.0.path().join(name))
}

#[test]
fn new_game_depends_on_the_checkout_that_built_the_command_unless_told_otherwise() {
    let folder = Folder::with(&[]);
    let engine = |name, flags| make(&folder, name, flags)["dependencies"][0].take();
    let (root, own) = (format!("{ENGINE}/../.."), fs::canonicalize(ENGINE).unwrap());
    let (by_root, by_package) = (["--engine-path", &root], ["--engine-path", ENGINE]);
    for (name, flags) in [("a", &[][..]), ("b", &by_root), ("c", &by_package)] {
        let path = engine(name, flags)["path"].take();
        assert_eq!(fs::canonicalize(path.as_str().unwrap()).unwrap(), own);
    }
    assert_eq!(engine("d", &["--engine-version", "0.3"])["req"], "^0.3");
    let from_git = engine("e", &["--engine-git", "file:///a\"\n[b]"]);
    assert_eq!(from_git["source"], "git+file:///a%22[b]");
    let code = String::from_utf8(folder.read("a/src/main.rs")).unwrap();
    assert!(code.contains(r#".level(asset!("assets/level.json"))"#) && !code.contains("template"));
}

#[test]
fn command_installed_from_git_pins_its_commit_and_keeps_the_password_out() {
    // A hard link needs the same disk.
    let root = Folder(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let program = Path::new(env!("CARGO_BIN_EXE_quadrille"));
    let installed = root.0.path().join("bin").join(program.file_name().unwrap());
    fs::create_dir(installed.parent().unwrap()).unwrap();
    fs::hard_link(program, &installed).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    let source = "git+https://me:secret@localhost/q.git?branch=next#0123abc";
    let notes = format!("[v1]\n\"quadrille {version} ({source})\" = [\"quadrille\"]\n");
    root.write(".crates.toml", notes);
    let game = root.0.path().join("game");
    Command::new(installed)
        .arg("new")
        .arg(&game)
        .output()
        .unwrap();
    assert_eq!(
        package(&game)["dependencies"][0]["source"],
        "git+https://localhost/q.git?rev=0123abc"
    );
}

#[test]
fn any_folder_name_gives_a_valid_package_and_stays_text_in_the_title() {
    let folder = Folder::with(&[]);
    let mut names = vec![
        ("My Game!", "my-game", r#""My Game!""#),
        ("deep/er/2048", "game-2048", r#""2048""#),
        ("quadrille", "game-quadrille", r#""quadrille""#),
        ("build", "game-build", r#""build""#),
        ("-{ENGINE} TITLE", "engine-title", r#""-{ENGINE} TITLE""#),
        ("洞窟\u{202e}", "game", r#""洞窟\u{202e}""#),
    ];
    if cfg!(unix) {
        names.push(("a\");\nb\\", "a-b", r#""a\");\nb\\""#));
    }
    for (name, package, title) in names {
        assert_eq!(make(&folder, name, &[])["name"], package);
        let code = String::from_utf8(folder.read(&format!("{name}/src/main.rs"))).unwrap();
        assert!(code.contains(&format!("App::new({title})\n")), "{code}");
    }
}

#[test]
fn new_writes_nothing_where_something_is_or_when_the_engine_is_not_found() {
    let folder = Folder::with(&[("notes.txt", "mine")]);
    folder.run("new .").assert_fails(1, "it is not empty");
    folder.run("new notes.txt").assert_fails(1, "it is a file");
    (folder.run("new a --engine-path .")).assert_fails(1, "does not hold Quadrille");
    (folder.run("new a --engine-path . --engine-git b")).assert_fails(2, "cannot be used with");
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
    assert_eq!(folder.read("notes.txt"), b"mine");

    fs::create_dir_all(folder.0.path().join("cave/.git")).unwrap();
    assert_eq!(make(&folder, "cave/.", &[])["name"], "cave");
}
