//! Measures Quadrille's ECS beside other libraries, and prints the ratios as Markdown.

mod catalog;
mod chart;
mod entrant;
mod misses;
mod quadrille;
mod race;
mod report;
mod sample;
mod worker;

use anyhow::{Context, Result, bail, ensure};
use bench_suite::{Entry, Rounds};
use catalog::{BASELINES, BEFORE, PEERS, QUADRILLE, RACES, Workload, split_threads};
use clap::{Args, Parser, Subcommand};
use entrant::Entrant;
use std::{cell::RefCell, io::Write, path::PathBuf, process::ExitCode, rc::Rc};

/// With no command, runs the workloads and prints the table of ratios.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    table: Table,
}

#[derive(Args)]
struct Table {
    /// Only these workloads, separated by commas. `iter_*` means all that start so
    #[arg(short, long, value_delimiter = ',')]
    workloads: Vec<String>,
    /// Only these libraries, separated by commas. Quadrille always runs, and so does `before`
    #[arg(short, long, value_delimiter = ',')]
    libraries: Vec<String>,
    /// Rounds after the warm-up
    #[arg(short, long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Run the frames on 1, 2, 4, 8 and 16 threads, as far as this many
    #[arg(short, long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    threads: u16,
    /// Also print the median of each library in each of its modes
    #[arg(short, long)]
    modes: bool,
    /// Also enter another build of this program: its Quadrille as `before`, and the peers that
    /// this build lacks
    #[arg(long, value_name = "EXE")]
    beside: Option<PathBuf>,
    /// Run the entries of this program in place of this build's. It answers `list` and `worker`
    #[arg(long, value_name = "EXE", conflicts_with = "beside")]
    instead: Option<PathBuf>,
    /// Also draw each row against its best peer, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Print the workload, library and mode of each entry in this build
    List,
    /// Count the cache misses of moving 10,000 entities, under cachegrind
    Misses,
    /// Run one entry in this process, for a profiler, and print each round's figure
    Solo {
        workload: String,
        #[arg(default_value = QUADRILLE)]
        library: String,
        /// The library's first mode, unless given
        #[arg(long)]
        mode: Option<String>,
        /// Rounds after the warm-up
        #[arg(short, long, default_value_t = 5)]
        rounds: usize,
    },
    /// Run one entry, a round for each line of input
    #[command(hide = true)]
    Worker {
        workload: String,
        library: String,
        mode: String,
    },
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    #[cfg(feature = "peers")]
    entries.extend(bench_peers::entries());
    quadrille::enter(&mut entries);
    entries
}

fn run(cli: Cli) -> Result<()> {
    let entries = entries();
    match cli.command {
        None => {
            let entrants = match &cli.table.instead {
                Some(program) => entrant::of_program(program)?,
                None => entrant::gather(&entries, cli.table.beside.as_deref())?,
            };
            table(&cli.table, &entrants)
        }
        Some(Command::List) => Ok(std::io::stdout().write_all(entrant::list(&entries).as_bytes())?),
        Some(Command::Misses) => misses::print(&entrant::gather(&entries, None)?),
        Some(Command::Solo {
            workload,
            library,
            mode,
            rounds,
        }) => {
            solo(
                find(&entries, &workload, &library, mode.as_deref())?,
                rounds,
            );
            Ok(())
        }
        Some(Command::Worker {
            workload,
            library,
            mode,
        }) => {
            worker::serve(find(&entries, &workload, &library, Some(&mode))?);
            Ok(())
        }
    }
}

/// Prints only at the end, so that printing is no part of what a cache simulator sees in a round.
fn solo(entry: Entry, rounds: usize) {
    let figures = Rc::new(RefCell::new(Vec::with_capacity(rounds + 1)));
    let log = Rc::clone(&figures);
    let checksum = (entry.run)(&mut Rounds::new(move |figure| {
        log.borrow_mut().push(figure);
        log.borrow().len() <= rounds
    }));
    println!("{:.3?}\nchecksum {checksum:016x}", &figures.borrow()[1..]);
}

fn find(entries: &[Entry], workload: &str, library: &str, mode: Option<&str>) -> Result<Entry> {
    let of_workload = || entries.iter().filter(|entry| entry.workload == workload);
    let wanted =
        |entry: &&Entry| entry.library == library && mode.is_none_or(|mode| entry.mode == mode);
    if let Some(entry) = of_workload().find(wanted) {
        return Ok(*entry);
    }
    let known: Vec<_> = of_workload()
        .map(|entry| format!("{} ({})", entry.library, entry.mode))
        .collect();
    if known.is_empty() {
        bail!("no workload `{workload}`; there are {}", catalog::names());
    }
    bail!(
        "`{workload}` has no such entry; it has {}",
        known.join(", ")
    )
}

fn table(options: &Table, entries: &[Entrant]) -> Result<()> {
    let matches = |pattern: &String, workload: &Workload| match pattern.strip_suffix('*') {
        Some(start) => workload.name.starts_with(start),
        None => workload.name == pattern,
    };
    for pattern in &options.workloads {
        let known = RACES
            .iter()
            .copied()
            .flatten()
            .any(|workload| matches(pattern, workload));
        ensure!(
            known,
            "no workload `{pattern}`; there are {}",
            catalog::names()
        );
    }
    let mut libraries = [&[BEFORE][..], &PEERS, &BASELINES].concat();
    libraries.retain(|library| entries.iter().any(|entry| entry.library == *library));
    for name in &options.libraries {
        let known = name == QUADRILLE || libraries.contains(&name.as_str());
        ensure!(
            known,
            "no library `{name}` in this build; there are {}",
            [&[QUADRILLE][..], &libraries].concat().join(", ")
        );
    }
    libraries.retain(|library| {
        *library == BEFORE
            || options.libraries.is_empty()
            || options.libraries.iter().any(|name| name == library)
    });

    report::print_header(&libraries, options.rounds);
    let (mut all, mut faults) = (Vec::new(), Vec::new());
    for &race in RACES {
        let wanted = |pattern| race.iter().any(|workload| matches(pattern, workload));
        if !options.workloads.is_empty() && !options.workloads.iter().any(wanted) {
            continue;
        }
        let entrants = entries.iter().filter(|entry| {
            race.iter().any(|workload| workload.name == entry.workload)
                && split_threads(&entry.workload).1 <= options.threads.into()
                && (entry.library == QUADRILLE || libraries.contains(&&*entry.library))
        });
        match race::run(entrants, race[0].unit, options.rounds) {
            Ok(results) => {
                race.iter()
                    .for_each(|workload| report::print_rows(workload, &results, &libraries));
                all.push((race, results));
            }
            Err(fault) => faults.push(format!("{}: {fault:#}", race[0].name)),
        }
    }
    if options.modes {
        report::print_modes(&all);
    }
    if let Some(path) = &options.chart {
        std::fs::write(
            path,
            chart::draw(all.iter().map(|(_, outcomes)| &outcomes[..])),
        )
        .with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(
        faults.is_empty(),
        "some rows are missing\n{}",
        faults.join("\n")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a few frames of each entry of `frame`, on one thread and on two.
    fn assert_all_agree(frame: &str, frames: usize) {
        let mut entries = entries();
        entries.retain(
            |entry| matches!(split_threads(entry.workload), (name, 1 | 2) if name == frame),
        );
        let run = |entry: &Entry| (entry.run)(&mut Rounds::new(|_| false).with_most_frames(frames));
        let (last, rest) = entries.split_last().unwrap();
        let expected = run(last);
        for entry in rest {
            let Entry {
                workload,
                library,
                mode,
                ..
            } = entry;
            assert_eq!(run(entry), expected, "{workload}: {library} ({mode})");
        }
    }

    #[test]
    fn every_library_ends_frame_game_with_the_same_checksum() {
        assert_all_agree("frame_game", 3);
    }

    #[test]
    fn every_library_ends_frame_rules_with_the_same_checksum() {
        assert_all_agree("frame_rules", 2);
    }

    #[cfg(feature = "peers")]
    #[test]
    fn every_library_ends_frame_mixed_with_the_same_checksum() {
        assert_all_agree("frame_mixed", 2);
    }

    #[test]
    fn every_entry_has_a_row_and_a_column() {
        for Entry {
            workload, library, ..
        } in entries()
        {
            let has_row = RACES
                .iter()
                .copied()
                .flatten()
                .any(|row| row.name == workload);
            assert!(has_row || workload == "cache_misses", "{workload}");
            assert!(
                [&[QUADRILLE][..], &PEERS, &BASELINES]
                    .concat()
                    .contains(&library),
                "{library}"
            );
        }
    }
}
