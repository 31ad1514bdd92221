//! Runs the entries of a row in turns, and prints the row.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use quadrille::{Error, Result};

pub mod scenes;

pub use scenes::Round;

const WARM_UP_ROUNDS: usize = 3;
const ROUNDS: usize = 21;

type Entry<'a> = Box<dyn FnMut() -> Result<Round> + 'a>;

/// One of the programs in `peers/`, built there or in the folder that `PEERS` names.
pub fn peer(program: &str, arguments: &[&str]) -> Command {
    let built = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/target/release");
    let folder = PathBuf::from(std::env::var_os("PEERS").unwrap_or(built.into()));
    let mut command = Command::new(folder.join(program));
    command.args(arguments);
    command
}

/// The entries of one row. The first is the one that the rest are compared with.
#[derive(Default)]
pub struct Rounds<'a>(Vec<(&'a str, Entry<'a>)>);

impl<'a> Rounds<'a> {
    /// Adds an entry that runs in this process.
    pub fn entry(mut self, name: &'a str, round: impl FnMut() -> Result<Round> + 'a) -> Self {
        self.0.push((name, Box::new(round)));
        self
    }

    /// Adds an entry that is another program, which calls [`scenes::serve`]. `--alone` leaves it out.
    pub fn program(self, name: &'a str, command: &mut Command) -> Result<Self> {
        if std::env::args().any(|argument| argument == "--alone") {
            return Ok(self);
        }
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut peer = Peer(started.map_err(|cause| {
            let program = command.get_program().display();
            Error::new(format!(
                "cannot start {program}: {cause}\n  help: build the peers as bench/README.md says"
            ))
        })?);
        Ok(self.entry(name, move || peer.round()))
    }

    /// Prints a row of a Markdown table: the first entry's median time, then each other's, with the
    /// median of its ratios to the first ± half their interquartile range.
    ///
    /// # Errors
    ///
    /// If the entries' checks differ in any round.
    pub fn print(mut self, row: &str) -> Result {
        let count = self.0.len();
        let mut times = vec![Vec::new(); count];
        for round in 0..WARM_UP_ROUNDS + ROUNDS {
            let mut agreed = None;
            for index in (0..count).map(|turn| (turn + round) % count) {
                let (name, entry) = &mut self.0[index];
                let Round { time, check } = entry().map_err(|error| error.context(*name))?;
                let expected = *agreed.get_or_insert(check);
                if check != expected {
                    return Err(Error::new(format!(
                        "{row}: in round {round}, {name} ends with {check} and not {expected}"
                    )));
                }
                times[index].extend((round >= WARM_UP_ROUNDS).then_some(time.as_secs_f64() * 1e6));
            }
        }
        let others = self.0.iter().zip(&times).skip(1).map(|((name, _), its)| {
            let [low, ratio, high] = quartiles(its.iter().zip(&times[0]).map(|(a, b)| a / b));
            let (time, spread) = (quartiles(its.iter().copied())[1], (high - low) / 2.0);
            format!("{name}: {time:.0} µs, {ratio:.2}× ± {spread:.2}")
        });
        let first = quartiles(times[0].iter().copied())[1];
        let others = Vec::from_iter(others).join("; ");
        println!("| `{row}` | {first:.0} µs | {others} |");
        Ok(())
    }
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() - 1) * quarter / 4])
}

struct Peer(Child);

impl Peer {
    fn round(&mut self) -> Result<Round> {
        let (Some(input), Some(output)) = (&mut self.0.stdin, &mut self.0.stdout) else {
            return Err(Error::new("the peer has no pipes"));
        };
        input.write_all(b"\n")?;
        let mut line = String::new();
        BufReader::new(output).read_line(&mut line)?;
        let (nanoseconds, check) = (line.trim().split_once(' '))
            .ok_or_else(|| Error::new(format!("expected a time and a check, not {line:?}")))?;
        Ok(Round {
            time: Duration::from_nanos(nanoseconds.parse()?),
            check: check.parse()?,
        })
    }
}

/// A peer ends when its input does.
impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}
