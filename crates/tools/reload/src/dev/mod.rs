//! `quadrille dev`: builds a game and runs it, and after each edit builds it again while the old
//! one plays on. Only a good build takes its place.

mod build;
mod code_watcher;
mod handover;
mod mailbox;
mod stop;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant, SystemTime};

use quadrille_ecs::{Error, Result};
use tempfile::TempDir;

pub use handover::{is_restarting, resume, suspend};
pub use stop::Stop;

use build::Program;
use code_watcher::CodeWatcher;
use mailbox::{DevMessage, MAILBOX_ENV_VAR, Mailbox};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long after the game fails that changes to non-code files are ignored, as it may have written
/// them itself.
const FAILURE_GRACE: Duration = Duration::from_millis(250);
/// How long a game may take to see that it is asked to end. After that it has hung.
const RESTART_TIMEOUT: Duration = Duration::from_secs(10);

/// What `quadrille dev` was asked to build and run, in the working directory.
pub struct Dev {
    /// For `cargo build`.
    pub cargo_options: Vec<OsString>,
    /// For the game.
    pub game_flags: Vec<OsString>,
    /// Ends the command from another thread.
    pub stop: Stop,
}

/// A game's process, which is killed when this is dropped.
struct Running {
    child: Child,
    _stop_guard: stop::StopGuard,
    /// When its program was written.
    built: Option<SystemTime>,
    /// When it was asked to end.
    asked: Option<Instant>,
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Session {
    dev: Dev,
    code_watcher: CodeWatcher,
    game: Option<Running>,
    /// The last good build, and whether it is yet to be started.
    program: Option<Program>,
    needs_launch: bool,
    /// When the game failed, if nothing has been built since.
    failed: Option<Instant>,
    /// When the edit that is not playing yet was made, and how long its build took.
    timing: Option<(Instant, Duration)>,
    mailbox: Mailbox,
    _folder: TempDir,
}

impl Dev {
    /// Returns when the game is closed, or has ended after a [`Stop`].
    pub fn run(self) -> Result {
        let here = std::env::current_dir()?;
        let Some(package) = here.ancestors().find(|it| it.join("Cargo.toml").is_file()) else {
            return Err(Error::new(format!(
                "there is no Cargo.toml in {} or above it\n  help: run this in the game's package",
                here.display()
            )));
        };
        let folder = TempDir::with_prefix("quadrille-dev-")?;
        let mut session = Session {
            dev: self,
            code_watcher: CodeWatcher::new()?,
            game: None,
            program: None,
            needs_launch: false,
            failed: None,
            timing: None,
            mailbox: Mailbox(folder.path().to_owned()),
            _folder: folder,
        };
        session.code_watcher.add([package.to_owned()])?;
        session.build(None)?;
        while !session.dev.stop.is_requested() && session.supervise_game()? {
            // The game may have failed on a bad level, so any file counts, except what it wrote as
            // it ended.
            let any_file = session
                .failed
                .is_some_and(|at| at.elapsed() > FAILURE_GRACE);
            if let Some(edited) = session.code_watcher.wait(POLL_INTERVAL, any_file)? {
                session.build(Some(edited))?;
            }
        }
        // It has been told to end too, and may be writing its files.
        if let Some(game) = &mut session.game {
            let status = game.child.wait()?;
            if !status.success() {
                return Err(Error::new(format!("the game ended with {status}")));
            }
        }
        Ok(())
    }
}

fn built_at(program: &Program) -> Option<SystemTime> {
    program.file.metadata().and_then(|it| it.modified()).ok()
}

impl Session {
    fn build(&mut self, edited: Option<Instant>) -> Result {
        let began = Instant::now();
        self.failed = None;
        let build = build::build(&self.dev.cargo_options, &self.dev.stop)?;
        if self.dev.stop.is_requested() {
            return Ok(());
        }
        self.code_watcher.add(build.packages)?;
        let program = match build.program {
            Ok(program) => program,
            Err(errors) => {
                let meanwhile = self
                    .game
                    .as_ref()
                    .map_or("", |_| ", and the old game plays on");
                tracing::error!("the build failed{meanwhile}; waiting for an edit");
                return self.mailbox.send(DevMessage::Errors, errors);
            }
        };
        self.mailbox.take(DevMessage::Errors);
        if (self.game.as_ref()).is_none_or(|game| game.built != built_at(&program)) {
            self.timing = edited.map(|edited| (edited, began.elapsed()));
            self.needs_launch = true;
        }
        self.program = Some(program);
        Ok(())
    }

    /// Advances the handover from the old build to the new. Returns `false` once the player has
    /// closed the game.
    fn supervise_game(&mut self) -> Result<bool> {
        let Some(game) = &mut self.game else {
            if std::mem::take(&mut self.needs_launch) {
                self.launch()?;
            }
            return Ok(true);
        };
        if let Some(status) = game.child.try_wait()? {
            self.game = None;
            if !status.success() {
                self.failed = Some(Instant::now());
                tracing::error!("the game ended with {status}; the next edit starts it again");
            }
            return Ok(!status.success() || self.mailbox.take(DevMessage::Suspended));
        }
        if self.needs_launch {
            match game.asked {
                None => {
                    game.asked = Some(Instant::now());
                    self.mailbox.send(DevMessage::Restart, "")?;
                }
                // Once it has seen the request, it may be asking the player about unsaved edits.
                Some(asked)
                    if asked.elapsed() > RESTART_TIMEOUT
                        && self.mailbox.has(DevMessage::Restart) =>
                {
                    tracing::warn!(
                        "the game does not answer, so it is ended without a save\n  \
                         help: it needs the `reload` feature, and to end in `run` or `run_cli`"
                    );
                    self.game = None;
                }
                Some(_) => {}
            }
        } else if self.mailbox.take(DevMessage::Playing)
            && let Some((edited, build)) = self.timing.take()
        {
            let (all, build) = (edited.elapsed().as_secs_f32(), build.as_secs_f32());
            tracing::info!(
                "playing {all:.2} s after the edit, of which the build took {build:.2} s"
            );
        }
        Ok(true)
    }

    fn launch(&mut self) -> Result {
        let Some(program) = &self.program else {
            return Ok(());
        };
        for stale in [
            DevMessage::Restart,
            DevMessage::Playing,
            DevMessage::Suspended,
        ] {
            self.mailbox.take(stale);
        }
        self.failed = None;
        let mut command = Command::new(runnable(program)?);
        command
            .args(&self.dev.game_flags)
            .env(MAILBOX_ENV_VAR, &self.mailbox.0);
        // As under `cargo run`, which makes the package the game's folder.
        let child = command.env("CARGO_MANIFEST_DIR", &program.package).spawn();
        let child =
            child.map_err(|cause| format!("cannot run {}: {cause}", program.file.display()))?;
        self.game = Some(Running {
            _stop_guard: self.dev.stop.watch(&child),
            child,
            built: built_at(program),
            asked: None,
        });
        Ok(())
    }
}

/// Windows will not let cargo replace a program that is running, so there a copy runs.
fn runnable(program: &Program) -> Result<PathBuf> {
    if !cfg!(windows) {
        return Ok(program.file.clone());
    }
    let copy = program.file.with_extension("dev.exe");
    std::fs::copy(&program.file, &copy)?;
    Ok(copy)
}
