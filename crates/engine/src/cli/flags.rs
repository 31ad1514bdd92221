//! The flags that `quadrille run` and every game's `run_cli` share.

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, Parser};
use quadrille_runtime::{Flag, Time};

use super::network::NetworkFlags;

#[derive(Parser)]
pub(super) struct Flags {
    /// Start from this level instead of the game's own
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,

    /// Open no window, and do not wait between ticks
    #[arg(long)]
    pub headless: bool,

    /// Stop after this many ticks
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub ticks: Option<u64>,

    /// Write the last tick's picture as PNG; needs no display
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,

    /// Open the level in the editor; its file need not exist yet
    #[arg(long, conflicts_with_all = ["headless", "check_determinism"])]
    pub edit: bool,

    /// Show all of the level, and size the screenshot to it
    #[arg(long)]
    pub fit: bool,

    /// The flags of plug-ins that were given, each with its value.
    #[arg(skip)]
    pub added: Vec<(Flag, String)>,

    /// Whether this is `quadrille run`, which shows all of a level that is only a map.
    #[arg(skip)]
    pub is_viewer: bool,

    /// Write the last world as a level in strict JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    pub dump: Option<PathBuf>,

    /// The same for this machine's local world, of menus and the HUD
    #[arg(long, value_name = "FILE", conflicts_with_all = ["schema", "check"])]
    pub dump_local: Option<PathBuf>,

    /// Run systems on this many threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), allow_negative_numbers = true)]
    pub threads: Option<u16>,

    /// Seed the random numbers
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Run this many ticks a second
    #[arg(long, value_name = "HZ", value_parser = tick_rate, allow_negative_numbers = true)]
    pub tick_rate: Option<f64>,

    /// Play scripted input, a line each: `TICK press KEY` or `TICK release KEY`
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,

    /// Run console commands at given ticks, a line each: `TICK COMMAND…`
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,

    /// Write a JSON Schema of the game's levels, and do not play
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dump", "save", "record", "screenshot", "checksum", "script", "check_determinism"])]
    pub schema: Option<PathBuf>,

    /// Check the level and every file that it names, and do not play
    #[arg(long, conflicts_with_all = ["dump", "save", "record", "screenshot", "checksum", "script", "check_determinism", "schema", "load", "replay"])]
    pub check: bool,

    /// Start with this many players at this machine [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4), allow_negative_numbers = true)]
    pub local_players: Option<u8>,

    /// Print `checksum HEX` of the last world
    #[arg(long)]
    pub checksum: bool,

    /// Save the last world; `.json` is text, anything else binary
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,

    /// Go on from this save, instead of the level and `Start`
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,

    /// Write a replay of the run, however it ends
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,

    /// Play a replay, and name the first tick that differs from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["load", "input", "seed", "tick_rate"])]
    pub replay: Option<PathBuf>,

    /// Run headless several times over, and name the first tick, system, entity and component that differ
    #[arg(long, conflicts_with = "record")]
    pub check_determinism: bool,

    #[command(flatten)]
    pub network: NetworkFlags,
}

/// Adds plug-ins' flags to the command line. It is an error if one has the name of the engine's own.
pub(super) fn with_added(command: Command, added: &[Flag]) -> quadrille_ecs::Result<Command> {
    added.iter().try_fold(command, |command, flag| {
        let name = flag.name;
        if name == "help"
            || command
                .get_arguments()
                .any(|it| it.get_long() == Some(name))
        {
            return Err(format!("a plug-in cannot add `--{name}`, which the engine has").into());
        }
        let arg = Arg::new(id_of(flag)).long(name).help(flag.help);
        let arg = match flag.value_name {
            Some(value) => arg.value_name(value).allow_negative_numbers(true),
            None => arg
                .action(ArgAction::Set)
                .num_args(0)
                .default_missing_value(""),
        };
        Ok(command.arg(arg.help_heading(None)))
    })
}

/// The prefix keeps it apart from the ids of the engine's arguments and groups.
fn id_of(flag: &Flag) -> String {
    format!("plug-in:{}", flag.name)
}

impl Flags {
    /// Whether `--edit` is for the level as it is written, and not for a run that other flags describe.
    #[cfg(feature = "editor")]
    pub fn wants_edit_mode(&self) -> bool {
        let is_a_run = [
            &self.load,
            &self.replay,
            &self.record,
            &self.input,
            &self.script,
        ]
        .iter()
        .any(|it| it.is_some());
        self.edit
            && !is_a_run
            && self.ticks.is_none()
            && self.network.listen.is_none()
            && !self.network.sync_test
    }

    /// Notes which of the flags that [`with_added`] added were given.
    pub fn read_added(&mut self, arguments: &ArgMatches, added: &[Flag]) {
        let given = |flag: &Flag| Some((flag.clone(), arguments.get_one(&id_of(flag)).cloned()?));
        self.added = added.iter().filter_map(given).collect();
    }

    /// Each flag that is given a file to write, with that file.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Path)> {
        let outputs = [
            ("--save", &self.save),
            ("--record", &self.record),
            ("--dump", &self.dump),
            ("--dump-local", &self.dump_local),
            ("--screenshot", &self.screenshot),
            ("--schema", &self.schema),
        ];
        (outputs.into_iter()).filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
    }

    /// Refuses the bad usage that clap cannot see: an output that would destroy another, or an input.
    pub fn check(&self) -> Result<(), clap::Error> {
        self.network.check()?;
        // Each input, with the one output that may overwrite it because it holds a later state of
        // the same game.
        let inputs = [
            ("--level", &self.level, Some("--dump")),
            ("--load", &self.load, Some("--save")),
            ("--input", &self.input, None),
            ("--script", &self.script, None),
            ("--replay", &self.replay, None),
        ];
        let mut seen = Vec::from_iter(inputs.into_iter().filter_map(|(flag, path, successor)| {
            let path = path.as_deref().filter(|path| path.is_file())?;
            Some((flag, resolved(path), successor))
        }));
        for (flag, path) in self.outputs() {
            if self.checksum && !flag.starts_with("--dump") && path == Path::new("-") {
                let message =
                    format!("`--checksum` would damage the file that `{flag} -` prints\n");
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
            let file = resolved(path);
            let clash = (seen.iter()).find(|it| it.1 == file && it.2 != Some(flag));
            if let Some((other, ..)) = clash {
                let message = format!("`{other}` and `{flag}` name the same file\n");
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
            seen.push((flag, file, None));
        }
        Ok(())
    }
}

/// A canonical path for comparing files, which works even if the file does not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let existing = path.canonicalize().ok().filter(|file| file.is_file());
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    existing.or_else(in_folder).unwrap_or(path)
}

fn tick_rate(text: &str) -> Result<f64, String> {
    let hertz = text.parse().map_err(|_| "expected a number, such as 60")?;
    Time::default()
        .set_rate(hertz)
        .map_err(|error| error.to_string())?;
    Ok(hertz)
}
