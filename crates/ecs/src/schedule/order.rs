//! The order of a schedule's systems: as they were added, adjusted by `before` and `after`.

use super::node::SystemNode;
use crate::error::{Error, Result};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// That `first` must come before `second`, as places in the list of nodes.
pub struct Constraint {
    pub first: usize,
    pub second: usize,
    /// Whether `first` asked for it, with `before`.
    pub asked_by_first: bool,
}

/// The constraints between the nodes that are there.
pub fn constraints(nodes: &[SystemNode]) -> Vec<Constraint> {
    let mut constraints = Vec::new();
    for (own, node) in nodes.iter().enumerate() {
        for (labels, asked_by_first) in [(&node.before, true), (&node.after, false)] {
            for label in labels {
                let named = || (0..nodes.len()).filter(|&other| label.names(&nodes[other]));
                // A second copy of a function may be ordered against the first.
                for other in named().filter(|&other| other != own || named().count() == 1) {
                    let (first, second) = if asked_by_first {
                        (own, other)
                    } else {
                        (other, own)
                    };
                    constraints.push(Constraint {
                        first,
                        second,
                        asked_by_first,
                    });
                }
            }
        }
    }
    constraints
}

/// Refuses a `before` or `after` that names no system. It waits for the first run, as the system
/// may be added later.
pub fn check_labels(nodes: &[SystemNode]) -> Result {
    for node in nodes {
        let mut labels = node.before.iter().chain(&node.after);
        if let Some(label) = labels.find(|label| !nodes.iter().any(|other| label.names(other))) {
            let (key, other) = (&node.key, label.text());
            let message = format!(
                "system `{key}` is ordered against `{other}`, which is not in its schedule"
            );
            return Err(
                Error::new(message).help(format!("add `{other}`, or drop the `before` or `after`"))
            );
        }
    }
    Ok(())
}

/// Numbers the nodes by section, keeping their order within each.
pub fn number(nodes: &mut [SystemNode]) {
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_by(|a, b| (&a.section, a.added).cmp(&(&b.section, b.added)));
    for (place, node) in nodes.into_iter().enumerate() {
        node.added = place;
    }
}

/// The places of the nodes in running order. The system that carries the `before` or `after` is
/// the one that moves.
pub fn sort(nodes: &[SystemNode]) -> Result<Vec<usize>> {
    let constraints = constraints(nodes);
    let mut urgency = Vec::from_iter(nodes.iter().map(|node| node.added));
    while let Some(pull) =
        (constraints.iter()).find(|c| c.asked_by_first && urgency[c.second] < urgency[c.first])
    {
        urgency[pull.first] = urgency[pull.second];
    }
    let mut waits = vec![0; nodes.len()];
    constraints
        .iter()
        .for_each(|constraint| waits[constraint.second] += 1);
    let entry = |place: usize| Reverse((urgency[place], nodes[place].added, place));
    let mut ready = BinaryHeap::from_iter(
        (0..nodes.len())
            .filter(|&place| waits[place] == 0)
            .map(entry),
    );
    let mut order = Vec::new();
    while let Some(Reverse((.., place))) = ready.pop() {
        order.push(place);
        for constraint in constraints
            .iter()
            .filter(|constraint| constraint.first == place)
        {
            waits[constraint.second] -= 1;
            if waits[constraint.second] == 0 {
                ready.push(entry(constraint.second));
            }
        }
    }
    match waits.iter().position(|&waits| waits > 0) {
        None => Ok(order),
        Some(stuck) => Err(cycle_error(nodes, &constraints, &waits, stuck)),
    }
}

/// Every stuck node waits for another, so walking back from one must come round.
fn cycle_error(
    nodes: &[SystemNode],
    constraints: &[Constraint],
    waits: &[usize],
    stuck: usize,
) -> Error {
    let mut walk = vec![stuck];
    let start = loop {
        let last = walk[walk.len() - 1];
        let back = constraints
            .iter()
            .find(|c| c.second == last && waits[c.first] > 0);
        let earlier = back.expect("a stuck system waits for a stuck one").first;
        let seen = walk.iter().position(|&place| place == earlier);
        walk.push(earlier);
        if let Some(start) = seen {
            break start;
        }
    };
    let keys = Vec::from_iter(
        walk[start..]
            .iter()
            .rev()
            .map(|&place| format!("`{}`", nodes[place].key)),
    );
    Error::new(format!(
        "systems are ordered in a cycle: {}",
        keys.join(" before ")
    ))
    .help("drop one of these `before` or `after`")
}
