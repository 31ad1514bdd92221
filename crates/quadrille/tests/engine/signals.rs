//! Ctrl-C and the system's other requests to end, and a kill, with no window.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::Duration;

use quadrille::prelude::*;

use crate::{Folder, signal};

const LEVEL: &str = r#"{ "position": [0, 0], "velocity": [60, 0] }"#;
const ENDLESS: &str = "run level.json --headless --ticks 999999999999";
/// Tells `own_game` how to behave.
const ROLE: &str = "QUADRILLE_TEST_ROLE";

/// Ends its process when the test does.
struct Run {
    process: Child,
    folder: Folder,
}

impl Drop for Run {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Run {
    fn of(folder: Folder, mut command: Command) -> Self {
        let log = File::create(folder.0.path().join("log")).unwrap();
        command.current_dir(&folder.0).stdout(Stdio::null());
        let process = command.stderr(log).spawn().unwrap();
        Self { process, folder }
    }

    fn start(arguments: &str) -> Self {
        let folder = Folder::with(&[("level.json", LEVEL), ("earlier.replay", "earlier")]);
        let command = folder.command(arguments);
        Self::of(folder, command)
    }

    fn of_own_game(role: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "signals::own_game", "--ignored", "--nocapture"]);
        command.env(ROLE, role);
        let mut run = Self::of(Folder::with(&[]), command);
        run.wait_until(|run| run.log().contains("playing"));
        run
    }

    fn log(&self) -> String {
        String::from_utf8(self.folder.read("log")).unwrap()
    }

    fn size_of(&self, name: &str) -> u64 {
        fs::metadata(self.folder.0.path().join(name)).map_or(0, |facts| facts.len())
    }

    /// Gives up only when something has hung.
    fn wait_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..12_000 {
            if done(self) {
                return;
            }
            sleep(Duration::from_millis(10));
        }
        panic!("{}", self.log());
    }

    /// Waits until the process has a handler for SIGTERM.
    #[cfg(target_os = "linux")]
    fn wait_until_listening(&mut self) {
        self.wait_until(|run| {
            let status = fs::read_to_string(format!("/proc/{}/status", run.process.id())).unwrap();
            let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:"));
            u64::from_str_radix(mask.unwrap().trim(), 16).unwrap() & 1 << 14 != 0
        });
    }

    fn status(&mut self) -> ExitStatus {
        self.wait_until(|run| run.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap()
    }

    #[track_caller]
    fn assert_replay_ends_at_save(&mut self) {
        assert!(self.status().success(), "{}", self.log());
        assert!(
            !self
                .folder
                .run("check a.replay")
                .stdout
                .contains("cut short")
        );
        assert_eq!(
            self.folder.checksum("--replay a.replay"),
            self.folder.checksum("--load a.save")
        );
    }
}

#[test]
fn each_signal_ends_a_headless_game_with_its_outputs() {
    for name in [
        "INT",
        "TERM",
        #[cfg(target_os = "linux")]
        "HUP",
    ] {
        let mut run = Run::start(&format!("{ENDLESS} --record a.replay --save a.save"));
        run.wait_until(|run| run.size_of("a.replay") > 0);
        signal(&run.process, name);
        run.assert_replay_ends_at_save();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_whose_terminal_is_gone_still_writes_its_files() {
    let folder = Folder::with(&[("level.json", LEVEL), ("log", "")]);
    let flags = "--record a.replay --save a.save --checksum --script late.txt";
    // It is never reached, so there is a warning to log at the end.
    folder.write("late.txt", "99999999999 help");
    let mut command = folder.command(&format!("{ENDLESS} {flags}"));
    let broken = || File::create("/dev/full").unwrap();
    let process = command.stdout(broken()).stderr(broken()).spawn().unwrap();
    let mut run = Run { process, folder };
    run.wait_until(|run| run.size_of("a.replay") > 0);
    signal(&run.process, "HUP");
    assert_eq!(run.status().code(), Some(1));
    assert_eq!(
        run.folder.checksum("--replay a.replay"),
        run.folder.checksum("--load a.save")
    );
}

#[test]
fn under_nohup_a_hangup_is_still_ignored() {
    let mut command = Command::new("nohup");
    command.arg(env!("CARGO_BIN_EXE_quadrille"));
    command.args(format!("{ENDLESS} --record a.replay --save a.save").split(' '));
    let mut run = Run::of(Folder::with(&[("level.json", LEVEL)]), command);
    run.wait_until(|run| run.size_of("a.replay") > 0);
    signal(&run.process, "HUP");
    for _ in 0..3 {
        let size = run.size_of("a.replay");
        run.wait_until(|run| run.size_of("a.replay") > size);
    }
    assert_eq!(run.size_of("a.save"), 0);
}

#[test]
fn a_killed_game_leaves_a_replay_that_plays_and_says_that_it_is_cut_short() {
    let mut run = Run::start(&format!("{ENDLESS} --record a.replay"));
    for _ in 0..2 {
        let size = run.size_of("a.replay");
        run.wait_until(|run| run.size_of("a.replay") > size);
    }
    signal(&run.process, "KILL");
    run.status();
    let checked = run.folder.run("check a.replay").stdout;
    let ticks = checked.strip_prefix("a.replay: ok, a replay of ").unwrap();
    assert!(ticks.ends_with(", cut short\n"), "{checked}");
    let played = run
        .folder
        .run("run --headless --replay a.replay --checksum");
    played.assert_fails(0, "a.replay: the replay is cut short");
    let ticks = ticks.split(' ').next().unwrap();
    assert_eq!(
        played.stdout,
        run.folder.checksum(&format!("level.json --ticks {ticks}"))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_check_writes_its_outputs_and_does_not_pass() {
    for check in [
        "--check-determinism",
        #[cfg(feature = "net")]
        "--sync-test",
    ] {
        let mut run = Run::start(&format!("{ENDLESS} {check} --save a.save"));
        run.wait_until_listening();
        signal(&run.process, "TERM");
        assert_eq!(run.status().code(), Some(1));
        assert_eq!(
            run.log(),
            "the check was interrupted before it was complete\n"
        );
        run.folder.checksum("--load a.save");
    }
}

#[cfg(all(feature = "net", target_os = "linux"))]
#[test]
fn a_signal_ends_the_wait_for_peers_and_costs_no_earlier_recording() {
    let peer = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut run = Run::start(&format!(
        "{ENDLESS} --record earlier.replay --save a.save --timeout 3600 \
         --listen 127.0.0.1:0 --player 0 --peer {}",
        peer.local_addr().unwrap()
    ));
    peer.set_read_timeout(Some(Duration::from_secs(120)))
        .unwrap();
    peer.recv(&mut [0; 2048]).unwrap();
    signal(&run.process, "INT");
    assert!(run.status().success(), "{}", run.log());
    assert_eq!(run.folder.read("earlier.replay"), b"earlier");
    run.folder.checksum("--load a.save");
}

#[test]
#[ignore = "the other tests of this file run it"]
fn own_game() -> Result {
    let role = std::env::var(ROLE)?;
    let play_until = |is_done: fn(&Game) -> bool| {
        move |game: &mut Game| {
            eprintln!("playing");
            while !is_done(game) {
                game.tick()?;
                sleep(Duration::from_millis(5));
            }
            Ok(())
        }
    };
    let app = App::new("Own");
    match &*role {
        "polite" => app.runner(play_until(Game::is_over)).run(),
        "hung" => app.runner(play_until(|_| false)).run(),
        "by hand" => play_until(Game::is_over)(&mut app.start()?),
        _ => {
            app.runner(|_| Ok(())).run()?;
            play_until(Game::is_over)(&mut App::new("Later").start()?)
        }
    }
}

#[test]
fn a_runner_of_the_games_own_hears_of_a_signal_and_run_returns() {
    let mut run = Run::of_own_game("polite");
    signal(&run.process, "INT");
    assert!(run.status().success(), "{}", run.log());
}

#[test]
fn outside_run_a_signal_ends_the_process_as_it_always_would() {
    for role in ["by hand", "after a run"] {
        let mut run = Run::of_own_game(role);
        signal(&run.process, "TERM");
        assert_eq!(run.status().signal(), Some(15), "{role}");
    }
}

#[test]
fn a_hung_game_is_ended_by_more_ctrl_c_or_when_its_time_is_up() {
    let (mut pressed, mut left) = (Run::of_own_game("hung"), Run::of_own_game("hung"));
    signal(&left.process, "TERM");
    pressed.wait_until(|run| {
        signal(&run.process, "INT");
        run.process.try_wait().unwrap().is_some()
    });
    assert_eq!(
        [pressed.status().signal(), left.status().signal()],
        [Some(2), Some(15)]
    );
    let is_timed_out = [pressed, left].map(|run| run.log().contains("was asked to close"));
    assert_eq!(is_timed_out, [false, true]);
}
