//! `quadrille dev`, with a script in cargo's place. Its "game" is another script, which runs a level.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use crate::Folder;

/// It "compiles" `src/main.rs` by copying it, and fails if that has the word `broken`.
const CARGO: &str = r#"#!/bin/sh
echo "$@" > arguments
package='"package_id":"path+file:///game#0.1.0","target":{"name":"game","kind":["bin"],"src_path":"src/main.rs"}'
if grep -q broken src/main.rs; then
    error='"level":"error","message":"it is broken","spans":[],"children":[],"rendered":"error: it is broken\n"'
    printf '{"reason":"compiler-message",%s,"message":{%s}}\n' "$package" "$error"
    exit 101
fi
cmp -s src/main.rs target/game || { rm -f target/game; cp src/main.rs target/game; chmod +x target/game; }
printf 'something that a macro printed, which is not UTF-8: \377\n'
profile='"profile":{"opt_level":"0","debug_assertions":true,"overflow_checks":true,"test":false}'
files='"manifest_path":"'$PWD'/Cargo.toml","executable":"'$PWD'/target/game","filenames":[]'
printf '{"reason":"compiler-artifact",%s,%s,%s,"features":[],"fresh":false}\n' "$package" "$profile" "$files"
"#;

/// Ends the command and its game when the test does.
struct Session(Child, Folder);

impl Drop for Session {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            let group = format!("kill -KILL -{}", self.0.id());
            _ = Command::new("sh").args(["-c", &group]).status();
            _ = self.0.wait();
        }
    }
}

fn game(flags: &str) -> String {
    let program = env!("CARGO_BIN_EXE_quadrille");
    format!("#!/bin/sh\nexec '{program}' run level.json \"$@\" {flags}\n")
}

impl Session {
    fn start(code: &str) -> Self {
        let folder = Folder::with(&[("Cargo.toml", ""), ("cargo", CARGO)]);
        let root = folder.0.path();
        (["src", "target"].iter()).for_each(|name| fs::create_dir(root.join(name)).unwrap());
        folder.write("target/CACHEDIR.TAG", "");
        folder.write("src/main.rs", code);
        folder.write(
            "level.json",
            r#"{ "name": "ball", "position": [0, 0], "velocity": [1, 0] }"#,
        );
        fs::set_permissions(root.join("cargo"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = folder.command("dev --bin game --release -- --headless");
        command
            .env("CARGO", root.join("cargo"))
            .env("TMPDIR", root.join("target"));
        command.stderr(File::create(root.join("target/log")).unwrap());
        Self(command.process_group(0).spawn().unwrap(), folder)
    }

    fn log(&self) -> String {
        String::from_utf8(self.1.read("target/log")).unwrap()
    }

    /// Gives up only when something has hung.
    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        for _ in 0..6000 {
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("{}", self.log());
    }

    fn wait_for(&mut self, words: &str, times: usize) {
        self.wait_until(|session| session.log().matches(words).count() >= times);
    }

    fn finish(&mut self) {
        self.wait_until(|session| session.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success(), "{}", self.log());
    }

    fn tick_in(&self, dump: &str) -> u64 {
        let dump: serde_json::Value = serde_json::from_slice(&self.1.read(dump)).unwrap();
        dump["resources"]["time"]["tick"].as_u64().unwrap()
    }
}

#[test]
fn a_compile_error_leaves_the_game_running_and_a_good_build_goes_on_from_its_state() {
    let mut session = Session::start("broken");
    session.wait_for("the build failed; waiting", 1);
    assert_eq!(
        session.1.read("arguments"),
        b"build --message-format=json --bin game --release\n"
    );

    session.1.write(
        "src/main.rs",
        game("--ticks 999999999999 --dump first.json"),
    );
    session.wait_for("after the edit", 1);
    session.1.write("src/main.rs", "broken");
    session.wait_for("the build failed, and the old game plays on", 1);
    assert_eq!(session.log().matches("error: it is broken").count(), 2);
    assert!(!session.1.0.path().join("first.json").exists());

    session
        .1
        .write("src/main.rs", game("--ticks 5 --dump second.json"));
    session.finish();
    let stopped = session.tick_in("first.json");
    assert!(stopped > 0);
    assert_eq!(session.tick_in("second.json"), stopped + 5);
}

#[test]
fn a_game_that_fails_is_started_again_by_an_edit_in_a_new_folder() {
    let mut session = Session::start(&game("--ticks 5 --input src/new/keys.rs --dump out.json"));
    session.wait_for("the next edit starts it again", 1);
    fs::create_dir(session.1.0.path().join("src/new")).unwrap();
    session.1.write("src/new/keys.rs", "");
    session.finish();
    assert_eq!(session.tick_in("out.json"), 5);
}

#[test]
fn a_signal_to_the_command_closes_its_game_and_leaves_no_temporary_folder() {
    let flags = "--ticks 999999999999 --record run.replay --dump out.json";
    let mut session = Session::start(&game(flags));
    session.wait_until(|session| session.1.0.path().join("run.replay").exists());
    crate::signal(&session.0, "TERM");
    session.finish();
    assert!(session.tick_in("out.json") > 0);
    let mut built = fs::read_dir(session.1.0.path().join("target")).unwrap();
    assert!(built.all(|entry| !entry.unwrap().path().is_dir()));
}

#[test]
fn outside_a_package_it_says_where_to_run_it() {
    Folder::with(&[])
        .run("dev")
        .assert_fails(1, "run this in the game's package");
}
