//! The four places in the loop where systems run.

// These read as labels, `.systems(Tick, …)`. As constants they leave the names free for types, so
// that `Draw` is also the system parameter that draws.
#![allow(non_upper_case_globals)]

/// When a system runs: [`Start`], [`Tick`], [`Frame`] or [`Draw`](const@Draw).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase(pub(crate) PhaseKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PhaseKind {
    Start,
    Tick,
    Frame,
    Draw,
}

/// Once, after the level is spawned and before the first tick.
pub const Start: Phase = Phase(PhaseKind::Start);

/// The simulation, at a fixed rate.
pub const Tick: Phase = Phase(PhaseKind::Tick);

/// Once a frame, for presentation that needs real time. Only transient data may be written.
pub const Frame: Phase = Phase(PhaseKind::Frame);

/// Once a picture, to draw on top of the entities. Only transient data may be written.
pub const Draw: Phase = Phase(PhaseKind::Draw);
