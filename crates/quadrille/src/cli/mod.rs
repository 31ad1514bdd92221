//! The command line: the `quadrille` command, and the same flags on any game.

mod flags;
mod outputs;
mod play;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use quadrille_app::{Tick, exit_on_escape};
use quadrille_ecs::{Error, Result};

use crate::{App, logging};
use flags::Flags;

/// Plays and checks Quadrille levels
#[derive(Parser)]
#[command(name = "quadrille", version)]
enum Command {
    /// Play a level made of built-in components; Escape ends it
    Run {
        /// The level to play
        #[arg(
            value_name = "LEVEL",
            required_unless_present = "level",
            conflicts_with = "level"
        )]
        file: Option<PathBuf>,
        #[command(flatten)]
        flags: Flags,
    },
    /// Say whether each level loads, and what is wrong with it if not
    Check {
        /// The levels to check
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
}

/// The whole of the `quadrille` command.
pub fn command() -> ExitCode {
    let command = Command::parse();
    logging::install();
    let outcome = match command {
        Command::Run { file, mut flags } => {
            flags.level = flags.level.or(file);
            run_level(flags)
        }
        Command::Check { files } => check(&files),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            ExitCode::FAILURE
        }
    }
}

pub(crate) fn run_game(app: App) -> Result {
    let arguments = Flags::command().about(app.title().to_owned()).get_matches();
    let flags = Flags::from_arg_matches(&arguments).unwrap_or_else(|usage| usage.exit());
    logging::install();
    play::play(app, flags)
}

fn run_level(flags: Flags) -> Result {
    let name = flags
        .level
        .as_deref()
        .and_then(|level| level.file_name())
        .unwrap_or_default();
    let app = App::new(format!("{} - Quadrille", name.display()));
    play::play(
        app.try_set(|game| game.add_systems(Tick, exit_on_escape)),
        flags,
    )
}

fn check(files: &[PathBuf]) -> Result {
    let mut bad = 0;
    for file in files {
        match App::new("").try_set(|game| game.spawn_level(file)).load() {
            Ok(game) => {
                let count = game.world().len();
                let noun = if count == 1 { "entity" } else { "entities" };
                outputs::print(format!("{}: ok, {count} {noun}\n", file.display()))?;
            }
            Err(error) => {
                complain(&error);
                bad += 1;
            }
        }
    }
    match (bad, files.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::new("the file failed the check")),
        (_, all) => Err(Error::new(format!("{bad} of {all} files failed the check"))),
    }
}

/// Errors start with `file:line:column`, and editors look for that at the start of the line.
fn complain(error: &Error) {
    let _ = writeln!(std::io::stderr(), "{error}");
}
