//! Input written in a file, a line each: `TICK press KEY` or `TICK release KEY`.

use std::collections::VecDeque;

use quadrille_ecs::{Error, Result};
use quadrille_files::spelling::{help, quoted};

use super::{Controls, Key};

const FORM: &str = "a line is `TICK press KEY` or `TICK release KEY`, and `#` starts a comment";

/// Presses and releases at set ticks.
#[derive(Clone, Debug, Default)]
pub struct InputScript {
    /// Sorted by tick, and within a tick in the order written.
    lines: VecDeque<Line>,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    tick: u64,
    down: bool,
    key: Key,
}

/// What is wrong with a line, and the byte at which it starts.
type Fault = (usize, String);

impl InputScript {
    /// Reads a script. An error gives `name`, the line, the column and the cause.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut lines = Vec::new();
        let rows = text.lines().flat_map(|row| row.split('\r'));
        for (index, row) in rows.enumerate() {
            lines.extend(parse_line(row).map_err(|(byte, cause)| {
                let column = row[..byte].chars().count() + 1;
                Error::new(format!("{name}:{}:{column}: {cause}", index + 1))
            })?);
        }
        lines.sort_by_key(|line| line.tick);
        Ok(Self {
            lines: lines.into(),
        })
    }

    /// The last tick at which the script does something.
    pub fn last_tick(&self) -> Option<u64> {
        self.lines.back().map(|line| line.tick)
    }

    /// Plays the lines up to `tick`. Earlier ones only say which keys are held, so that a world
    /// picked up in the middle of a script goes on as if it had never stopped.
    pub(crate) fn play(&mut self, tick: u64, controls: &mut Controls) {
        while let Some(line) = self.lines.pop_front_if(|line| line.tick <= tick) {
            if line.tick == tick {
                controls.set(line.key, line.down);
            } else {
                controls.assume(line.key, line.down);
            }
        }
    }
}

fn parse_line(row: &str) -> std::result::Result<Option<Line>, Fault> {
    let code = ["#", "//"]
        .iter()
        .fold(row, |code, mark| code.split(mark).next().unwrap_or(code));
    let mut words = words(code);
    let Some((at, tick)) = words.next() else {
        return Ok(None);
    };
    let tick = tick.parse().map_err(|_| {
        (
            at,
            format!(
                "expected a tick, a whole number from 0, found {}\n  help: {FORM}",
                quoted(tick)
            ),
        )
    })?;
    let mut expect = |what: &str| {
        let end = code.trim_end().len();
        words
            .next()
            .ok_or_else(|| (end, format!("the line ends before {what}\n  help: {FORM}")))
    };

    let (at, action) = expect("`press` or `release`")?;
    let down = action.eq_ignore_ascii_case("press");
    if !down && !action.eq_ignore_ascii_case("release") {
        let help = help(action, ["press", "release"], FORM);
        return Err((
            at,
            format!(
                "expected `press` or `release`, found {}{help}",
                quoted(action)
            ),
        ));
    }

    let (at, key) = expect("the key")?;
    let key = key
        .parse()
        .map_err(|error: Error| (at, error.to_string()))?;
    match words.next() {
        Some((at, extra)) => Err((
            at,
            format!("{} follows the key\n  help: {FORM}", quoted(extra)),
        )),
        None => Ok(Some(Line { tick, down, key })),
    }
}

/// Each word with the byte at which it starts. The commas, semicolons and quotes that a spreadsheet
/// writes count as spaces, and so does the byte-order mark left where two files were joined.
fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    code.split(|letter: char| {
        letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\u{feff}')
    })
    .filter(|word| !word.is_empty())
    .map(move |word| (word.as_ptr().addr() - code.as_ptr().addr(), word))
}
