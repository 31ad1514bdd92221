//! Inspects a schedule for the editor: lists its systems and their times, and switches them on and
//! off.

use super::{Schedule, graph};
use crate::world::declare::Resource;
use crate::world::reflect::ResourceType;
use std::time::Duration;

/// One system of a schedule.
#[derive(Clone, Debug)]
pub struct SystemInfo {
    /// Its name in the schedule, as `before` and `after` take it: `walk`, or `closure#2`.
    pub key: String,
    /// When it runs, if that is not in every run: `once`, or `on entering Screen::Play`.
    pub triggers: Option<String>,
    /// The places of the systems that it waits for, each with the reason.
    pub waits_for: Vec<(usize, String)>,
}

impl Schedule {
    /// The systems in running order. This works out the graph, so keep the answer.
    pub fn systems(&self) -> Vec<SystemInfo> {
        let (hooks, systems) = self.nodes.split_at(self.hooks);
        let hooks = hooks.iter().map(|hook| SystemInfo {
            key: hook.key.clone(),
            triggers: Some(graph::triggers(hook)),
            waits_for: Vec::new(),
        });
        let systems = systems.iter().zip(graph::edges(systems));
        let systems = systems.map(|(system, edges)| SystemInfo {
            key: system.key.clone(),
            triggers: None,
            waits_for: Vec::from_iter(
                (edges.into_iter()).map(|edge| (self.hooks + edge.from, edge.reason)),
            ),
        });
        hooks.chain(systems).collect()
    }

    /// The key of the first system that takes this resource.
    pub fn user_of<T: Resource>(&self) -> Option<&str> {
        let ty = ResourceType::of::<T>().data();
        let mut nodes = self.nodes.iter();
        let user = nodes.find(|node| node.claims.iter().any(|claim| claim.is_on_resource(ty)));
        user.map(|node| node.key.as_str())
    }

    /// Sets whether every run is timed, for [`times`](Self::times). Rules then run one after the
    /// other, so that each has its own time. It changes no result.
    pub fn set_profiled(&mut self, is_profiled: bool) {
        self.is_profiled = is_profiled;
    }

    /// How long each system's last timed turn took, with its commands, in running order. Setup,
    /// enter and exit systems are not timed.
    pub fn times(&self) -> impl ExactSizeIterator<Item = Duration> {
        self.nodes.iter().map(|node| node.last_turn)
    }

    /// Switches off the systems whose keys `is_off` accepts, and the others on. A system that is
    /// off drops its events, as one that is out of its state does.
    pub fn switch_off(&mut self, is_off: impl Fn(&str) -> bool) {
        for node in &mut self.nodes {
            node.set_off(is_off(&node.key));
        }
    }

    /// The keys of the systems that are off.
    pub fn switched_off(&self) -> impl Iterator<Item = &str> {
        let off = self.nodes.iter().filter(|node| node.is_off);
        off.map(|node| node.key.as_str())
    }
}
