//! Prints outcomes as Markdown.

use crate::catalog::{BEFORE, DEFAULT, PEERS, QUADRILLE, Workload, split_threads};
use crate::race::Outcome;
use crate::sample::digits;

const NONE: &str = "–";

pub fn print_line(cells: &[impl AsRef<str>]) {
    let cells: Vec<_> = cells.iter().map(AsRef::as_ref).collect();
    println!("| {} |", cells.join(" | "));
}

pub fn print_titles(titles: &[&str]) {
    print_line(titles);
    println!("|{}", "---|".repeat(titles.len()));
}

pub fn print_header(libraries: &[&str], rounds: u16) {
    println!(
        "Each library's figure, in its best mode, over Quadrille's: above 1, Quadrille is ahead."
    );
    println!(
        "The median of {rounds} rounds, ± half the interquartile range. A dash: it cannot do this."
    );
    if !PEERS.iter().all(|peer| libraries.contains(peer)) {
        println!("Not all peers ran, so \"best peer\" is the best of those that did.");
    }
    println!();
    print_titles(&[&["workload", QUADRILLE], libraries, &["best peer"]].concat());
}

/// The outcome with the lowest median among the modes of `libraries`. For a frame on several
/// threads, leaving them idle is a mode too.
pub fn best<'a>(
    outcomes: &'a [Outcome],
    workload: &str,
    libraries: &[&str],
) -> Option<&'a Outcome> {
    let rows = [workload, split_threads(workload).0];
    outcomes
        .iter()
        .filter(|outcome| {
            rows.contains(&&*outcome.entry.workload) && libraries.contains(&&*outcome.entry.library)
        })
        .min_by(|a, b| a.figures.median().total_cmp(&b.figures.median()))
}

/// The other build's outcome in the same mode as `own`, or in the default mode if it has no such.
fn earlier<'a>(outcomes: &'a [Outcome], own: &Outcome) -> Option<&'a Outcome> {
    let in_mode = |mode: &str| {
        outcomes.iter().find(|Outcome { entry, .. }| {
            entry.workload == own.entry.workload && entry.library == BEFORE && entry.mode == mode
        })
    };
    in_mode(&own.entry.mode).or_else(|| in_mode(DEFAULT))
}

/// A row for each of Quadrille's modes. If it has none, one row of the others' own figures.
pub fn print_rows(workload: &Workload, outcomes: &[Outcome], libraries: &[&str]) {
    if !outcomes
        .iter()
        .any(|outcome| outcome.entry.workload == workload.name)
    {
        return;
    }
    let is_own = |outcome: &&Outcome| {
        outcome.entry.workload == workload.name && outcome.entry.library == QUADRILLE
    };
    let mut rows: Vec<_> = outcomes.iter().filter(is_own).map(Some).collect();
    if rows.is_empty() {
        rows.push(None);
    }
    let show = |outcome: &Outcome| workload.unit.show(outcome.figures.median());
    for own in rows {
        let mut cells = vec![format!(
            "`{}`{}",
            workload.name,
            own.map_or_else(String::new, mode_note)
        )];
        cells.push(own.map_or(NONE.into(), |own| show(own) + &gain_note(outcomes, own)));
        cells.extend(libraries.iter().map(|library| {
            let other = match (*library, own) {
                (BEFORE, Some(own)) => earlier(outcomes, own),
                _ => best(outcomes, workload.name, &[library]),
            };
            match (other, own) {
                (Some(other), Some(own)) => other.figures.over(&own.figures).to_string(),
                (Some(other), None) => show(other),
                (None, _) => NONE.into(),
            }
        }));
        let peer = best(outcomes, workload.name, &PEERS);
        cells.push(peer.map_or(NONE.into(), |peer| {
            format!("{} {}", show(peer), peer.entry.library)
        }));
        print_line(&cells);
    }
}

/// For a frame on several threads, how many times as fast it is as on one.
fn gain_note(outcomes: &[Outcome], own: &Outcome) -> String {
    let (frame, threads) = split_threads(&own.entry.workload);
    let alone = outcomes.iter().find(|Outcome { entry, .. }| {
        entry.workload == frame && entry.library == QUADRILLE && entry.mode == own.entry.mode
    });
    match alone {
        Some(alone) if threads > 1 => format!(
            " ({}× one thread)",
            digits(alone.figures.over(&own.figures).median())
        ),
        _ => String::new(),
    }
}

/// What follows a workload's name, for a mode of Quadrille's.
pub fn mode_note(own: &Outcome) -> String {
    match own.entry.mode.as_str() {
        DEFAULT => String::new(),
        mode => format!(" ({mode})"),
    }
}

pub fn print_modes(races: &[(&[Workload], Vec<Outcome>)]) {
    println!();
    print_titles(&["workload", "library", "mode", "median"]);
    for (race, outcomes) in races {
        for Outcome { entry, figures } in outcomes {
            print_line(&[
                &entry.workload,
                &entry.library,
                &entry.mode,
                &race[0].unit.show(figures.median()),
            ]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entrant::Entrant;
    use crate::sample::Sample;

    fn outcome(library: &'static str, figure: f64) -> Outcome {
        let entry = Entrant {
            workload: "despawn".into(),
            library: library.into(),
            mode: DEFAULT.into(),
            program: "bench".into(),
        };
        Outcome {
            entry,
            figures: Sample(vec![figure]),
        }
    }

    #[test]
    fn the_best_peer_is_the_best_mode_of_any_peer_and_never_a_baseline_or_another_build() {
        let others = [
            outcome("vecs", 1.0),
            outcome(BEFORE, 2.0),
            outcome("specs", 30.0),
            outcome("specs", 8.0),
            outcome("hecs", 20.0),
        ];
        let peer = best(&others, "despawn", &PEERS).unwrap();
        assert_eq!(
            (&*peer.entry.library, peer.figures.median()),
            ("specs", 8.0)
        );
    }

    #[test]
    fn one_thread_counts_for_a_frame_on_two_if_it_is_faster_but_not_the_other_way_round() {
        let rows = [
            ("frame_game", 5.0),
            ("frame_game_2t", 7.0),
            ("frame_game_4t", 3.0),
            ("schedule", 1.0),
            ("schedule_2t", 9.0),
        ];
        let outcomes = rows.map(|(row, figure)| {
            let mut outcome = outcome("hecs", figure);
            outcome.entry.workload = row.into();
            outcome
        });
        let figures = rows.map(|(row, _)| best(&outcomes, row, &PEERS).unwrap().figures.median());
        assert_eq!(figures, [5.0, 5.0, 3.0, 1.0, 9.0]);
    }

    #[test]
    fn a_library_that_did_not_run_a_workload_has_no_best_mode() {
        let outcomes = [outcome("hecs", 2.0)];
        assert!(best(&outcomes, "despawn", &["specs"]).is_none());
        assert!(best(&outcomes, "spawn_one", &["hecs"]).is_none());
    }
}
