//! `quadrille dev`: builds a game and runs it, and after each edit builds it again while the old
//! one plays on. Only a good build takes its place.

mod code_watcher;
mod mailbox;
mod web;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempDir;

use crate::cargo::{self, BuildFailed, Program};
use crate::error::{Result, log};
use crate::stop::{Stop, StopGuard};
use code_watcher::{CodeWatcher, FAILURE_GRACE};
use mailbox::{ERRORS, MAILBOX_ENV_VAR, Mailbox, PLAYING, RESTART, SUSPENDED};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long a game may take to see that it is asked to end. After that it has hung.
const RESTART_TIMEOUT: Duration = Duration::from_secs(10);

/// Build and play the game in this package, and after each edit to its code go on in a new build
#[derive(clap::Args)]
#[command(after_help = "With `--web` it serves the game to a browser: see `dev --web --help`.")]
pub struct Dev {
    /// Options for `cargo build`, such as `--bin NAME`; what follows `--` is for the game
    #[arg(
        value_name = "OPTIONS",
        allow_hyphen_values = true,
        trailing_var_arg = true
    )]
    options: Vec<OsString>,
}

/// A game's process, which is killed when this is dropped.
struct Running {
    child: Child,
    _stop_guard: StopGuard,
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

struct Supervisor {
    cargo_options: Vec<OsString>,
    game_flags: Vec<OsString>,
    stop: Stop,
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
}

impl Dev {
    /// Returns when the game is closed, or has ended after a request to `stop`.
    pub fn run(self, stop: Stop) -> Result {
        // clap drops a `--` that comes first, so look for that on the command line itself.
        let before_options = std::env::args_os().rev().nth(self.options.len());
        let dropped = before_options.filter(|word| word == "--");
        let mut words = dropped.into_iter().chain(self.options);
        let cargo_options = Vec::from_iter(words.by_ref().take_while(|word| word != "--"));
        let game_flags = Vec::from_iter(words);
        if cargo_options.iter().any(|word| word == "--web") {
            return web::run(cargo_options, &game_flags, &stop);
        }
        let here = std::env::current_dir()?;
        let Some(package) = here.ancestors().find(|it| it.join("Cargo.toml").is_file()) else {
            let (here, help) = (here.display(), "help: run this in the game's package");
            return Err(format!("there is no Cargo.toml in {here} or above it\n  {help}").into());
        };
        let mut supervisor = Supervisor {
            cargo_options,
            game_flags,
            stop,
            code_watcher: CodeWatcher::new()?,
            game: None,
            program: None,
            needs_launch: false,
            failed: None,
            timing: None,
            mailbox: Mailbox(TempDir::with_prefix("quadrille-dev-")?),
        };
        supervisor.code_watcher.add([package.to_owned()])?;
        supervisor.build(None)?;
        while !supervisor.stop.is_requested() && supervisor.supervise_game()? {
            // The game may have failed on a bad level, so any file counts, except what it wrote as
            // it ended.
            let any_file = supervisor
                .failed
                .is_some_and(|at| at.elapsed() > FAILURE_GRACE);
            let counts = |_: &Path| any_file;
            if let Some(edited) = supervisor.code_watcher.wait(POLL_INTERVAL, counts)? {
                supervisor.build(Some(edited))?;
            }
        }
        // It has been told to end too, and may be writing its files.
        if let Some(game) = &mut supervisor.game {
            let status = game.child.wait()?;
            if !status.success() {
                return Err(format!("the game ended with {status}").into());
            }
        }
        Ok(())
    }
}

fn built_at(program: &Program) -> Option<SystemTime> {
    program.file.metadata().and_then(|it| it.modified()).ok()
}

impl Supervisor {
    fn build(&mut self, edited: Option<Instant>) -> Result {
        let began = Instant::now();
        self.failed = None;
        let mut command = cargo::build_command("build");
        let build = cargo::build(command.args(&self.cargo_options), &self.stop)?;
        if self.stop.is_requested() {
            return Ok(());
        }
        self.code_watcher.add(build.packages)?;
        let program = match build.program {
            Ok(program) => program,
            Err(BuildFailed(errors)) => {
                let meanwhile = self
                    .game
                    .as_ref()
                    .map_or("", |_| ", and the old game plays on");
                log(&format!(
                    "ERROR the build failed{meanwhile}; waiting for an edit"
                ));
                return self.mailbox.send(ERRORS, &errors);
            }
        };
        self.mailbox.take(ERRORS);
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
                log(&format!(
                    "ERROR the game ended with {status}; the next edit starts it again"
                ));
            }
            return Ok(!status.success() || self.mailbox.take(SUSPENDED));
        }
        if self.needs_launch {
            match game.asked {
                None => {
                    game.asked = Some(Instant::now());
                    self.mailbox.send(RESTART, "")?;
                }
                // Once it has seen the request, it may be asking the player about unsaved edits.
                Some(asked) if asked.elapsed() > RESTART_TIMEOUT && self.mailbox.has(RESTART) => {
                    log(
                        " WARN the game does not answer, so it is ended without a save\n  \
                         help: it needs the `reload` feature, and to end in `run` or `run_cli`",
                    );
                    self.game = None;
                }
                Some(_) => {}
            }
        } else if self.mailbox.take(PLAYING)
            && let Some((edited, build)) = self.timing.take()
        {
            let (all, build) = (edited.elapsed().as_secs_f32(), build.as_secs_f32());
            log(&format!(
                " INFO playing {all:.2} s after the edit, of which the build took {build:.2} s"
            ));
        }
        Ok(true)
    }

    fn launch(&mut self) -> Result {
        let Some(program) = &self.program else {
            return Ok(());
        };
        for stale in [RESTART, PLAYING, SUSPENDED] {
            self.mailbox.take(stale);
        }
        self.failed = None;
        let mut command = Command::new(runnable(program)?);
        command
            .args(&self.game_flags)
            .env(MAILBOX_ENV_VAR, self.mailbox.0.path());
        // As under `cargo run`, which makes the package the game's folder.
        let child = command.env("CARGO_MANIFEST_DIR", &program.package).spawn();
        let child =
            child.map_err(|cause| format!("cannot run {}: {cause}", program.file.display()))?;
        self.game = Some(Running {
            _stop_guard: self.stop.watch(&child),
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
