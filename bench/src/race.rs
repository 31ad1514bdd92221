//! Runs entries in turns, round by round, so that a slow spell of the machine falls on all alike.

use crate::catalog::{Unit, split_threads};
use crate::entrant::Entrant;
use crate::sample::Sample;
use crate::worker::Worker;
use anyhow::{Result, ensure};

/// An entry's figure in each round.
pub struct Outcome {
    pub entry: Entrant,
    pub figures: Sample,
}

pub fn run<'a>(
    entries: impl Iterator<Item = &'a Entrant>,
    unit: Unit,
    rounds: u16,
) -> Result<Vec<Outcome>> {
    let mut workers: Vec<_> = entries
        .map(|entry| Worker::start(entry.clone(), unit))
        .collect::<Result<_>>()?;
    workers.iter_mut().try_for_each(Worker::wait_for_warm_up)?;

    let mut outcomes: Vec<_> = workers
        .iter()
        .map(|worker| Outcome {
            entry: worker.entry.clone(),
            figures: Sample::default(),
        })
        .collect();
    let mut order: Vec<_> = (0..workers.len()).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        rng.shuffle(&mut order);
        for &index in &order {
            outcomes[index].figures.0.push(workers[index].round()?);
        }
    }

    let checksums: Vec<_> = workers
        .iter_mut()
        .map(|worker| Ok((worker.entry.clone(), worker.checksum()?)))
        .collect::<Result<_>>()?;
    agree(&checksums)?;
    Ok(outcomes)
}

/// Fails, naming each entry's checksum, unless those of one workload are all equal, on any number
/// of threads.
pub fn agree(checksums: &[(Entrant, u64)]) -> Result<()> {
    let list = |(entry, checksum): &(Entrant, u64)| {
        format!(
            "\n  {checksum:016x} {} {} ({})",
            entry.workload, entry.library, entry.mode
        )
    };
    let differ = |a: &(Entrant, u64), b: &(Entrant, u64)| {
        split_threads(&a.0.workload).0 == split_threads(&b.0.workload).0 && a.1 != b.1
    };
    ensure!(
        !checksums
            .iter()
            .any(|a| checksums.iter().any(|b| differ(a, b))),
        "the checksums differ:{}",
        checksums.iter().map(list).collect::<String>()
    );
    Ok(())
}
