//! A package that stands in for a game, and builds in a moment as it has no engine.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::PROGRAM;

pub const MANIFEST: &str = r#"
[package]
name = "cave"
version = "0.3.0"
edition = "2024"

[workspace]

[features]
default = ["dev", "loud"]
dev = ["dep:quadrille-editor"]
loud = []

[dependencies]
quadrille-editor = { path = "crates/editor", optional = true }
letters = { path = "crates/letters" }
bare = { path = "crates/bare" }
"#;

/// It describes itself as the engine would, with `description.json`.
pub const MAIN: &str = r#"//! Explore <b>caves</b>.
fn main() {
    if let Some(file) = std::env::var_os("QUADRILLE_DESCRIBE") {
        std::fs::copy("description.json", file).expect("a bad level");
    }
    println!("dev {}, loud {}", cfg!(feature = "dev"), cfg!(feature = "loud"));
}
"#;

pub const TITLE: &str = "<Cave> & {{build}}/\"Co\"";

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.add_crate("editor", "quadrille-editor", "license = 'Zlib'");
        project.add_crate("letters", "letters", "license = 'ISC AND OFL-1.1'");
        project.add_crate("bare", "bare", "license = 'MIT'\nauthors = ['Ann']");
        for (name, text) in [
            ("Cargo.toml", MANIFEST),
            ("src/main.rs", MAIN),
            ("levels/first.json", "[1]"),
            ("levels/draft.json", ""),
            ("assets/unnamed.txt", "22"),
            ("assets/inside.ttf", ""),
            ("assets/.hidden", ""),
            ("fonts/OFL.txt", "the notice of the game's font"),
            ("crates/editor/LICENSE", "the editor's notice"),
            ("crates/letters/COPYING.md", "the crate's notice"),
            ("crates/letters/fonts/Plain.ttf", ""),
            ("crates/letters/fonts/Plain.txt", "the font's notice"),
            ("crates/letters/src/license.rs", "some code"),
        ] {
            project.write(name, text);
        }
        project.describe(json!({}));
        project
    }

    pub fn add_crate(&self, folder: &str, name: &str, more: &str) {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{more}\n");
        self.write(&format!("crates/{folder}/Cargo.toml"), manifest);
        self.write(&format!("crates/{folder}/src/lib.rs"), "");
    }

    /// Sets what the game says of itself: the usual, but for the fields of `changes`.
    pub fn describe(&self, mut changes: Value) {
        let files = json!([
            { "path": "assets/inside.ttf", "embedded": true },
            { "path": "fonts/inside.ttf", "embedded": true },
            { "path": "levels/first.json", "embedded": false },
        ]);
        let mut description = json!({ "title": TITLE, "version": "v1.2-beta", "files": files });
        (description.as_object_mut().unwrap()).append(changes.as_object_mut().unwrap());
        self.write("description.json", description.to_string());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Puts a script in cargo's place that builds for this machine whatever is asked, so that a test
    /// needs none of Rust's other targets.
    #[cfg(unix)]
    pub fn build_for_this_machine(&self) {
        use std::os::unix::fs::PermissionsExt;
        let script = r#"#!/bin/sh
for word; do
    shift
    case $word in *-apple-darwin | wasm32-unknown-unknown) word=$(rustc --print host-tuple) ;; esac
    set -- "$@" "$word"
done
exec "$REAL_CARGO" "$@"
"#;
        self.write(".cargo.sh", script);
        fs::set_permissions(self.path(".cargo.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(words.split(' ')).arg("--offline");
        command.env("CARGO_TARGET_DIR", self.path("target"));
        if self.path(".cargo.sh").exists() {
            command.env("CARGO", self.path(".cargo.sh"));
            command.env("REAL_CARGO", env!("CARGO"));
        }
        command.current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn succeeds(&self, words: &str) {
        let output = self.command(words).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{said}");
    }

    #[track_caller]
    pub fn fails(&self, words: &str, message: &str) {
        assert_fails(&mut self.command(words), message);
    }

    /// The files in a zip, each of which must be the same as in the folder.
    pub fn zipped(&self, zip: &str, folder: &str) -> Vec<String> {
        let mut zip = zip::ZipArchive::new(fs::File::open(self.path(zip)).unwrap()).unwrap();
        Vec::from_iter((0..zip.len()).map(|index| {
            let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
            std::io::copy(&mut file, &mut bytes).unwrap();
            let name = String::from_utf8(file.name_raw().into()).unwrap();
            assert!(bytes == fs::read(self.path(folder).join(&name)).unwrap());
            let is_program = file.unix_mode().unwrap() & 0o111 != 0;
            name + if is_program { "*" } else { "" }
        }))
    }
}

#[track_caller]
pub fn assert_fails(command: &mut Command, message: &str) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).replace('\\', "/");
    assert!(!output.status.success() && said.contains(message), "{said}");
}
