//! Display servers of a test's own, and a way to run the test's program again on one.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

/// Ends its process when the test does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Server {
    _process: Process,
    /// What the program finds in its environment, the display among it.
    pub variables: Vec<(&'static str, String)>,
    /// The program's working directory.
    pub folder: TempDir,
}

impl Server {
    pub fn x11() -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0 320x240x24".split(' '));
        let mut process = start(command.stdout(Stdio::piped()));
        let number = BufReader::new(process.0.stdout.take().unwrap())
            .lines()
            .next();
        let number = number.expect("Xvfb did not start").unwrap();
        Self {
            _process: process,
            variables: vec![("DISPLAY", format!(":{number}"))],
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn wayland() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new("weston");
        // It draws nothing. With pixman, weston 10 may crash as a window's decorations grow.
        command.args(["--backend=headless-backend.so", "--no-config"]);
        command.args("--width=400 --height=300 --idle-time=0 --socket=display".split(' '));
        let mut process = start(command.env("XDG_RUNTIME_DIR", folder.path()));
        wait_until("weston to start", || {
            assert!(process.0.try_wait().unwrap().is_none(), "weston ended");
            folder.path().join("display").exists()
        });
        Self {
            _process: process,
            variables: vec![("WAYLAND_DISPLAY", "display".into())],
            folder,
        }
    }

    /// Runs this program on the server with `CASE` set, and panics unless that succeeds.
    pub fn run(&self, case: &str, arguments: &[&str]) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(name);
        }
        command.args(arguments).env(Self::CASE, case);
        command.env("XDG_RUNTIME_DIR", self.folder.path());
        command
            .envs(self.variables.clone())
            .current_dir(&self.folder);
        let mut game = Process(command.spawn().unwrap());
        wait_until(case, || game.0.try_wait().unwrap().is_some());
        assert!(game.0.wait().unwrap().success(), "{case}");
    }

    pub const CASE: &str = "WINDOW_TEST_CASE";
}

fn start(command: &mut Command) -> Process {
    let missing = "the window tests need Xvfb and weston, which `scripts/test` installs";
    Process(command.stderr(Stdio::null()).spawn().expect(missing))
}

/// Gives up only when something has hung.
pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    for _ in 0..2400 {
        if is_done() {
            return;
        }
        sleep(Duration::from_millis(50));
    }
    panic!("waited in vain for {what}");
}
