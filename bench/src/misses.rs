//! Counts the cache misses of one pass with cachegrind, as the difference between a run with many
//! passes and a run with few.

use crate::entrant::Entrant;
use crate::report::{print_line, print_titles};
use anyhow::{Context, Result, ensure};
use bench_suite::workloads::COLD_PASSES;
use std::process::Command;

/// Fixed, so that the count is the same on every machine.
const CACHES: [&str; 3] = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"];

struct Run {
    /// Data misses of the first level and of the last.
    misses: [f64; 2],
    checksum: u64,
}

fn simulate(entry: &Entrant, rounds: usize) -> Result<Run> {
    let output = Command::new("valgrind")
        .args([
            "--tool=cachegrind",
            "--cache-sim=yes",
            "--cachegrind-out-file=/dev/null",
        ])
        .args(CACHES)
        .arg(&entry.program)
        .args([
            "solo",
            &entry.workload,
            &entry.library,
            "--mode",
            &entry.mode,
            "--rounds",
            &rounds.to_string(),
        ])
        .output()
        .context("cannot run valgrind; is it installed?")?;
    let (printed, log) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    ensure!(
        output.status.success(),
        "{} failed under valgrind:\n{log}",
        entry.library
    );
    let count = |label| {
        let number = word_after(&log, label).and_then(|word| word.replace(',', "").parse().ok());
        number.with_context(|| format!("no `{label}` in cachegrind's log:\n{log}"))
    };
    let checksum = word_after(&printed, "checksum").context("the run printed no checksum")?;
    Ok(Run {
        misses: [count("D1  misses:")?, count("LLd misses:")?],
        checksum: u64::from_str_radix(checksum, 16)?,
    })
}

fn word_after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.split_once(label)?.1.split_whitespace().next()
}

pub fn print(entries: &[Entrant]) -> Result<()> {
    println!(
        "Data cache misses to move 10,000 entities from cold caches, with lines of 64 bytes.\n"
    );
    print_titles(&["library", "first level", "last level"]);
    let mut checksums = Vec::new();
    for entry in entries
        .iter()
        .filter(|entry| entry.workload == "cache_misses")
    {
        let (few, many) = (simulate(entry, 0)?, simulate(entry, COLD_PASSES)?);
        let [first, last] =
            [0, 1].map(|level| (many.misses[level] - few.misses[level]) / COLD_PASSES as f64);
        print_line(&[
            &entry.library,
            &format!("{first:.0}"),
            &format!("{last:.0}"),
        ]);
        checksums.push((entry.clone(), many.checksum));
    }
    crate::race::agree(&checksums)
}
