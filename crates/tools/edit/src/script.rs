//! Scripts that run console commands at given ticks. Each line is `TICK COMMAND…`.

use std::collections::VecDeque;

use quadrille_ecs::{Error, Result, World};
use quadrille_formats::spelling::quoted;
use quadrille_runtime::{Game, Time};

use crate::console;
use crate::edit::Editing;

const FORM: &str =
    "a line is `TICK COMMAND…`, such as `60 set /ship shield.cur 50`, and `#` starts a comment";

/// Commands to run before given ticks.
#[derive(Clone, Debug, Default)]
pub struct Script {
    name: String,
    /// Sorted by tick, and within a tick in the order written.
    lines: VecDeque<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    tick: u64,
    number: usize,
    command: String,
}

impl Script {
    /// Reads a script, and checks its ticks and the names of its commands. An error gives `name`,
    /// the line and the cause.
    pub fn parse(world: &World, name: &str, text: &str) -> Result<Script> {
        let mut lines = Vec::new();
        for (row, number) in text.lines().zip(1..) {
            // A byte order mark is left where two files were joined.
            let row = row.trim_start_matches('\u{feff}').trim();
            if row.is_empty() || row.starts_with('#') || row.starts_with("//") {
                continue;
            }
            let line = parse_line(world, row, number);
            lines.push(line.map_err(|error| error.context(format!("{name}:{number}")))?);
        }
        lines.sort_by_key(|line| line.tick);
        let (name, lines) = (name.to_owned(), lines.into());
        Ok(Script { name, lines })
    }

    /// The last tick at which the script does something.
    pub fn last_tick(&self) -> Option<u64> {
        self.lines.back().map(|line| line.tick)
    }

    /// Has the game run each line just before its tick, by [`Time::tick`], and passes each line of
    /// output to `print`. Lines from before the game's first tick are skipped. A command that fails
    /// ends the game with its error.
    pub fn attach(
        mut self,
        game: &mut Game,
        mut print: impl FnMut(&str) -> Result + Send + 'static,
    ) {
        let (mut editing, mut has_begun) = (Editing::new(), false);
        game.add_tick_hook(move |game| {
            let now = game.world().resource::<Time>()?.tick();
            while let Some(line) = self.lines.pop_front_if(|line| line.tick <= now) {
                if has_begun || line.tick == now {
                    let place = format!("{}:{}", self.name, line.number);
                    let said = editing.run_line(game, &line.command);
                    said.map_err(|it| it.context(place))?
                        .iter()
                        .try_for_each(|it| print(it))?;
                }
            }
            has_begun = true;
            Ok(())
        });
    }
}

fn parse_line(world: &World, row: &str, number: usize) -> Result<Line> {
    let (tick, command) = row.split_once(char::is_whitespace).unwrap_or((row, ""));
    let tick = tick.parse().map_err(|_| {
        let found = quoted(tick);
        Error::new(format!(
            "expected a tick, a whole number from 0, found {found}\n  help: {FORM}"
        ))
    })?;
    match console::check(world, command)? {
        true => Ok(Line {
            tick,
            number,
            command: command.to_owned(),
        }),
        false => Err(Error::new(format!(
            "the line ends before the command\n  help: {FORM}"
        ))),
    }
}
