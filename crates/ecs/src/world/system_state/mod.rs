//! The keys under which a world keeps the state of systems, and what it remembers of their owners.

mod names;
mod record;

pub(crate) use names::{ScheduleNames, ScheduleToken, numbered};
pub(crate) use record::{Records, SystemRecord, are_same, system_key, unnumbered};

use std::sync::Arc;

/// Names one piece of a system's state.
#[derive(Clone, PartialEq, Eq)]
pub struct StateKey {
    /// The schedule's name and the system's key: `tick/walk`.
    pub system: Arc<str>,
    /// What it is, numbered if that repeats: `local`, `events:damage#2`.
    pub part: Arc<str>,
    /// Whether it belongs to the simulation, and not to presentation.
    pub saved: bool,
}
