//! Prints outcomes as Markdown, and judges them against the goals.

use crate::QUADRILLE;
use crate::catalog::{Against, Bound, Workload};
use crate::race::Outcome;
use crate::sample::{Sample, digits};
use bench_peers::PEERS;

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
    print_titles(
        &[
            &["workload", QUADRILLE],
            libraries,
            &["best peer", "goal", "met"],
        ]
        .concat(),
    );
}

/// The outcome with the lowest median among the modes of `libraries`.
pub fn best<'a>(
    outcomes: &'a [Outcome],
    workload: &str,
    libraries: &[&str],
) -> Option<&'a Outcome> {
    outcomes
        .iter()
        .filter(|outcome| {
            outcome.entry.workload == workload && libraries.contains(&outcome.entry.library)
        })
        .min_by(|a, b| a.figures.median().total_cmp(&b.figures.median()))
}

/// A row for each of Quadrille's modes. If it has none, one row of the others' own figures.
pub fn print_rows(workload: &Workload, outcomes: &[Outcome], libraries: &[&str]) {
    if outcomes.is_empty() {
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
        cells.push(own.map_or(NONE.into(), show));
        cells.extend(libraries.iter().map(|library| {
            match (best(outcomes, workload.name, &[library]), own) {
                (Some(other), Some(own)) => other.figures.over(&own.figures).to_string(),
                (Some(other), None) => show(other),
                (None, _) => NONE.into(),
            }
        }));
        let peer = best(outcomes, workload.name, &PEERS);
        cells.push(peer.map_or(NONE.into(), |peer| {
            format!("{} {}", show(peer), peer.entry.library)
        }));

        let goals = workload.goals;
        let verdict = |&goal: &_| {
            own.and_then(|own| judge(goal, own, outcomes))
                .unwrap_or_else(|| "not run".into())
        };
        cells.push(goals.iter().map(describe).collect::<Vec<_>>().join("; "));
        cells.push(goals.iter().map(verdict).collect::<Vec<_>>().join("; "));
        print_line(&cells);
    }
}

/// What follows a workload's name, for a mode of Quadrille's.
pub fn mode_note(own: &Outcome) -> String {
    match own.entry.mode {
        crate::catalog::DEFAULT => String::new(),
        mode => format!(" ({mode})"),
    }
}

fn describe(&(bound, against): &(Bound, Against)) -> String {
    let other = match against {
        Against::BestPeer => "the best peer".into(),
        Against::Library(library) => library.into(),
        Against::Other { library, workload } => format!("{library}'s `{workload}`"),
        Against::Bytes(_) => "the data".into(),
    };
    match bound {
        Bound::Faster(1.0) => format!("as fast as {other}"),
        Bound::Faster(factor) => format!("{factor}× as fast as {other}"),
        Bound::Within(factor) => format!("within {factor}× {other}"),
    }
}

/// Whether the goal is met, and the ratio that it bounds. `None` if the other side did not run.
fn judge(
    (bound, against): (Bound, Against),
    own: &Outcome,
    outcomes: &[Outcome],
) -> Option<String> {
    let of =
        |workload, libraries: &[&str]| Some(best(outcomes, workload, libraries)?.figures.clone());
    let other = match against {
        Against::BestPeer => of(own.entry.workload, &PEERS)?,
        Against::Library(library) => of(own.entry.workload, &[library])?,
        Against::Other { library, workload } => of(workload, &[library])?,
        Against::Bytes(bytes) => Sample(vec![bytes as f64; own.figures.0.len()]),
    };
    let (ratio, met) = match bound {
        Bound::Faster(factor) => {
            let ratio = other.over(&own.figures).median();
            (ratio, ratio >= factor)
        }
        Bound::Within(factor) => {
            let ratio = own.figures.over(&other).median();
            (ratio, ratio <= factor)
        }
    };
    Some(format!(
        "{} ({}×)",
        if met { "yes" } else { "**no**" },
        digits(ratio)
    ))
}

pub fn print_modes(races: &[(&[Workload], Vec<Outcome>)]) {
    println!();
    print_titles(&["workload", "library", "mode", "median"]);
    for (race, outcomes) in races {
        for Outcome { entry, figures } in outcomes {
            print_line(&[
                entry.workload,
                entry.library,
                entry.mode,
                &race[0].unit.show(figures.median()),
            ]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bench_suite::Entry;

    fn outcome(library: &'static str, figure: f64) -> Outcome {
        let entry = Entry {
            workload: "despawn",
            library,
            mode: "",
            run: |_| 0,
        };
        Outcome {
            entry,
            figures: Sample(vec![figure]),
        }
    }

    #[test]
    fn a_goal_is_judged_against_the_best_mode_of_the_best_peer_and_not_a_baseline() {
        let others = [
            outcome("vecs", 1.0),
            outcome("specs", 30.0),
            outcome("specs", 8.0),
            outcome("hecs", 20.0),
        ];
        let verdict = |bound| {
            judge(
                (bound, Against::BestPeer),
                &outcome(QUADRILLE, 10.0),
                &others,
            )
            .unwrap()
        };
        assert_eq!(verdict(Bound::Faster(1.0)), "**no** (0.80×)");
        assert_eq!(verdict(Bound::Within(1.25)), "yes (1.25×)");
        assert_eq!(verdict(Bound::Within(1.2)), "**no** (1.25×)");
    }

    #[test]
    fn a_goal_whose_other_side_did_not_run_is_not_judged() {
        let goal = (Bound::Within(1.1), Against::Library("vecs"));
        assert_eq!(
            judge(goal, &outcome(QUADRILLE, 1.0), &[outcome("hecs", 2.0)]),
            None
        );
    }
}
