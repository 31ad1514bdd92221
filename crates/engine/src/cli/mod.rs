//! The command line: the `quadrille` command, and the same flags on any game.

mod check;
mod files;
mod flags;
mod folder;
mod inspecting;
mod network;
mod outputs;
mod play;
mod recording;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use quadrille_ecs::{Error, Result};
use quadrille_runtime::{Tick, exit_on_escape};

use crate::app::App;
use crate::{host, logging};
use flags::Flags;

/// Ends the title of a level that `quadrille run` plays.
const VIEWER_TITLE: &str = " - Quadrille";

/// Makes and ships Quadrille games, plays levels, and checks, compares and converts games' files
#[derive(Parser)]
#[command(name = "quadrille", version)]
enum Command {
    #[cfg(feature = "command")]
    New(quadrille_cli::New),
    /// Play a level made of built-in components; Escape ends it
    Run {
        /// The level to play
        #[arg(
            value_name = "LEVEL",
            required_unless_present_any = ["level", "load", "replay", "schema"],
            conflicts_with = "level"
        )]
        file: Option<PathBuf>,
        #[command(flatten)]
        flags: Box<Flags>,
    },
    /// Say whether each level, map, save, replay, image, font or sound can be read, and what is wrong with it if not
    Check {
        /// The files to check
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    #[cfg(feature = "command")]
    #[command(override_usage = "quadrille dev [CARGO OPTIONS] [-- GAME FLAGS]")]
    Dev(quadrille_cli::Dev),
    #[cfg(feature = "command")]
    Ship(quadrille_cli::Ship),
    /// List where two saves of any game differ; exit with 1 if they do
    Diff {
        /// The first save
        a: PathBuf,
        /// The second save
        b: PathBuf,
    },
    /// Write a save of any game in the other form
    Convert {
        /// A save in either form
        #[arg(value_name = "IN")]
        from: PathBuf,
        /// `.json` is text, anything else binary
        #[arg(value_name = "OUT")]
        to: PathBuf,
    },
}

/// The whole of the `quadrille` command. A game has no use for it, and ends in [`App::run_cli`].
pub fn command() -> ExitCode {
    let engine = App::new("");
    let with_added =
        |run| flags::with_added(run, engine.flags()).expect("the engine's flags differ");
    let arguments = Command::command()
        .mut_subcommand("run", with_added)
        .get_matches();
    let mut command = Command::from_arg_matches(&arguments).unwrap_or_else(|usage| usage.exit());
    if let (Command::Run { flags, .. }, Some((_, given))) = (&mut command, arguments.subcommand()) {
        flags.read_added(given, engine.flags());
    }
    logging::install();
    let outcome = match command {
        #[cfg(feature = "command")]
        Command::New(new) => new.run().map_err(|error| Error::new(error.to_string())),
        Command::Run { file, mut flags } => {
            flags.level = flags.level.or(file);
            flags.is_viewer = true;
            run_level(*flags).map_err(check::add_built_ins_note)
        }
        Command::Check { files } => check::check(&files),
        #[cfg(feature = "command")]
        Command::Dev(dev) => {
            let stop = quadrille_cli::Stop::default();
            let on_signal = stop.clone();
            let listener = host::SignalListener::new(move || on_signal.request());
            // The game has a time limit of its own.
            listener.lift_time_limit();
            dev.run(stop).map_err(|error| Error::new(error.to_string()))
        }
        #[cfg(feature = "command")]
        Command::Ship(ship) => ship.run().map_err(|error| Error::new(error.to_string())),
        Command::Diff { a, b } => files::diff(&a, &b),
        Command::Convert { from, to } => files::convert(&from, &to),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&error);
            ExitCode::FAILURE
        }
    }
}

impl App {
    /// Plays the game as its command line says, which takes the flags of `quadrille run`. On bad
    /// usage the process exits with status 2.
    ///
    /// In a browser the flags come from the page's address, and this returns as [`run`](Self::run) does.
    pub fn run_cli(self) -> Result {
        self.launch(Self::play_by_arguments)
    }

    fn play_by_arguments(self) -> Result {
        let command = Flags::command().about(self.title().to_owned());
        let command = flags::with_added(command, self.flags())?;
        let arguments = host::arguments(&command)?;
        let flags = command.try_get_matches_from(arguments).and_then(|given| {
            let mut flags = Flags::from_arg_matches(&given)?;
            flags.read_added(&given, self.flags());
            Ok(flags)
        });
        match flags {
            Ok(flags) => play::play(self, flags),
            Err(usage) => host::end_with_usage(&usage),
        }
    }
}

fn run_level(flags: Flags) -> Result {
    let file = [&flags.level, &flags.load, &flags.replay]
        .into_iter()
        .flatten()
        .next();
    let name = file.and_then(|file| file.file_name()).unwrap_or_default();
    let app = App::new(format!("{}{VIEWER_TITLE}", name.display()));
    let folder = file.map(|file| folder::folder_of(file).to_owned());
    let app = app.set(|game| game.assets().set_folder(folder.unwrap_or_default()));
    #[cfg(feature = "import")]
    let app = app.set(|game| game.add_importer(quadrille_import::ShowMarkers));
    play::play(
        app.try_set(|game| game.add_systems(Tick, exit_on_escape)),
        flags,
    )
}

/// Errors start with `file:line:column`, and editors look for that at the start of the line.
fn print_error(error: &Error) {
    let _ = writeln!(std::io::stderr(), "{error}");
}
