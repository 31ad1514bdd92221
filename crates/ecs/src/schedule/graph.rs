//! Which systems must wait for which, and why.

use super::node::{SystemNode, Trigger};
use super::order;
use crate::bits::IndexSet;
use crate::system::Claim;

pub struct Dependency {
    /// The place of the earlier system.
    pub from: usize,
    pub reason: String,
}

/// For each of the nodes, which are in running order, the edges into it that no others imply.
pub fn edges(nodes: &[SystemNode]) -> Vec<Vec<Dependency>> {
    let constraints = order::constraints(nodes);
    let mut waits_for: Vec<IndexSet> = Vec::new();
    let mut edges = Vec::new();
    for (place, node) in nodes.iter().enumerate() {
        let (mut covered, mut incoming) = (IndexSet::default(), Vec::new());
        for from in (0..place).rev() {
            let is_asked = || {
                constraints
                    .iter()
                    .any(|c| (c.first, c.second) == (from, place))
            };
            if !covered.has(from)
                && let Some(reason) = reason(&nodes[from], node)
                    .or_else(|| is_asked().then(|| "`before` or `after` says so".into()))
            {
                covered.insert(from);
                covered.add_all(&waits_for[from]);
                incoming.push(Dependency { from, reason });
            }
        }
        incoming.reverse();
        waits_for.push(covered);
        edges.push(incoming);
    }
    edges
}

fn reason(earlier: &SystemNode, later: &SystemNode) -> Option<String> {
    if let Some(exclusive) = [earlier, later]
        .into_iter()
        .find(|node| node.is_exclusive())
    {
        return Some(format!("`{}` takes `&mut World`", exclusive.key));
    }
    if earlier.is_barrier() {
        return Some(format!("the commands of `{}` apply first", earlier.key));
    }
    let clash = |first: &Claim| {
        let second = later
            .claims
            .iter()
            .find(|second| first.conflicts_with(second))?;
        Some(format!("`{}` then `{}`", first.wording, second.wording))
    };
    earlier.claims.iter().find_map(clash)
}

/// When a hook runs.
pub fn triggers(hook: &SystemNode) -> String {
    let triggers = hook.triggers.iter().map(|trigger| match trigger {
        Trigger::Setup => "once".to_owned(),
        Trigger::State(on) => format!("on {}", on.describe()),
    });
    Vec::from_iter(triggers).join(", ")
}
