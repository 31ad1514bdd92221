//! The engine from outside: the builder, real pixels, the `quadrille` command, and a real window.

mod assets;
mod builder;
mod command;
#[cfg(all(feature = "command", feature = "reload", unix))]
mod dev;
mod hosted;
#[cfg(feature = "render")]
mod local;
#[cfg(feature = "render")]
mod maps;
#[cfg(feature = "command")]
mod new;
mod outputs;
mod patches;
#[cfg(feature = "render")]
mod pixels;
mod scripting;
mod shipped;
#[cfg(unix)]
mod signals;
mod state;
// The files have physics and stories in them, and no other feature adds a saved type.
#[cfg(all(feature = "physics", feature = "story"))]
mod stored;
mod test_folders;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use quadrille::Platform;
use quadrille::files::SaveFolder;
use serde_json::Value;
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// A folder of files in which the command runs, with no display.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        // Under `nohup` a child would inherit that SIGHUP is ignored. A handler is not inherited.
        #[cfg(unix)]
        {
            use std::sync::{Arc, Once, atomic::AtomicBool};
            static HANDLER: Once = Once::new();
            let hangup = signal_hook::consts::SIGHUP;
            HANDLER.call_once(|| {
                _ = signal_hook::flag::register(hangup, Arc::<AtomicBool>::default())
            });
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_quadrille"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command.env("QUADRILLE_DATA_DIR", self.0.path());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }
}

/// It keeps the slots and the profile in this folder, and finds a game's files among the fixtures.
struct Machine(PathBuf);

impl Platform for Machine {
    fn game_folder(&self) -> PathBuf {
        FIXTURES.into()
    }

    fn save_folder(&self, _: &str) -> quadrille::Result<SaveFolder> {
        Ok(SaveFolder::at(&self.0))
    }
}

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    /// The world that a successful `--dump -` printed.
    #[track_caller]
    fn world(&self) -> Value {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{self:#?}"
        );
    }
}

/// Sends a signal, such as `INT`, to a process of the test's own.
#[cfg(unix)]
fn signal(process: &std::process::Child, name: &str) {
    let command = format!("kill -{name} {}", process.id());
    assert!(
        Command::new("sh")
            .args(["-c", &command])
            .status()
            .unwrap()
            .success()
    );
}

fn vector(value: &Value) -> [f64; 2] {
    serde_json::from_value(value.clone()).unwrap()
}

/// What `body` returns, and the warnings and errors that it logs on this thread.
fn logged<T>(body: impl FnOnce() -> T) -> (T, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt()
        .with_writer(file.reopen().unwrap())
        .with_max_level(tracing::Level::WARN)
        .finish();
    let outcome = tracing::subscriber::with_default(subscriber, body);
    (outcome, fs::read_to_string(file).unwrap())
}
