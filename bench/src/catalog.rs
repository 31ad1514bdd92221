//! The rows of the table: each workload's unit and Quadrille's goals for it.

use Against::{BestPeer, Bytes, Library, Other};
use Bound::{Faster, Within};
use bench_suite::workloads::MEMORY_DATA;

/// Quadrille's mode when no component asks for a storage.
pub const DEFAULT: &str = "default";
/// Quadrille's mode with `storage = packed`.
pub const PACKED: &str = "packed";

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Nanoseconds,
    Microseconds,
    Mebibytes,
}

impl Unit {
    /// Writes a workload's figure, which is in nanoseconds or bytes.
    pub fn show(self, figure: f64) -> String {
        let (scale, name) = match self {
            Self::Nanoseconds => (1.0, "ns"),
            Self::Microseconds => (1e3, "µs"),
            Self::Mebibytes => (1024.0 * 1024.0, "MiB"),
        };
        format!("{} {name}", crate::sample::digits(figure / scale))
    }
}

#[derive(Clone, Copy)]
pub enum Bound {
    /// The other's figure over Quadrille's is at least this.
    Faster(f64),
    /// Quadrille's figure over the other's is at most this.
    Within(f64),
}

#[derive(Clone, Copy)]
pub enum Against {
    BestPeer,
    Library(&'static str),
    /// A library in another workload of the same race.
    Other {
        library: &'static str,
        workload: &'static str,
    },
    /// The size of the data.
    Bytes(usize),
}

pub struct Workload {
    pub name: &'static str,
    pub unit: Unit,
    pub goals: &'static [(Bound, Against)],
}

const fn row(name: &'static str, goals: &'static [(Bound, Against)]) -> Workload {
    Workload {
        name,
        unit: Unit::Nanoseconds,
        goals,
    }
}

impl Workload {
    const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }
}

/// First place, or a tie.
const TIE: (Bound, Against) = (Within(1.05), BestPeer);
const NEAR_BINCODE: (Bound, Against) = (Within(1.5), Library("hecs"));

/// For ten times the entities of `workload`.
const fn linear(workload: &'static str) -> (Bound, Against) {
    (
        Within(12.0),
        Other {
            library: crate::QUADRILLE,
            workload,
        },
    )
}

/// The workloads of one race take turns, so their figures can be compared round by round.
pub const RACES: &[&[Workload]] = &[
    &[row("iter_10k", &[TIE])],
    &[row("iter_1m", &[TIE])],
    &[row("iter_for", &[TIE])],
    &[row("iter_frag", &[TIE])],
    &[row("iter_kinds", &[TIE])],
    &[row("iter_built", &[TIE])],
    &[row("iter_holes10", &[TIE])],
    &[row("iter_holes50", &[TIE])],
    &[row("iter_without", &[TIE])],
    &[row("iter_rare", &[TIE])],
    &[row("tiny_queries", &[TIE])],
    &[row("get_random", &[TIE])],
    &[row("add_remove", &[TIE])],
    &[row("tag_toggle", &[TIE])],
    &[row("spawn_batch", &[TIE])],
    &[row("spawn_one", &[TIE])],
    &[row("despawn", &[TIE])],
    &[row("despawn_wide", &[TIE])],
    &[row("changed_1pct", &[TIE])],
    &[row("frame_mixed", &[(Faster(2.0), BestPeer)]).unit(Unit::Microseconds)],
    &[row("frame_game", &[(Faster(1.0), BestPeer)]).unit(Unit::Microseconds)],
    &[
        row("par_heavy", &[TIE]),
        row(
            "par_heavy_2t",
            &[
                TIE,
                (
                    Faster(1.7),
                    Other {
                        library: crate::QUADRILLE,
                        workload: "par_heavy",
                    },
                ),
            ],
        ),
    ],
    &[row("schedule", &[TIE]), row("schedule_2t", &[TIE])],
    &[row("memory", &[TIE, (Within(1.1), Bytes(MEMORY_DATA))]).unit(Unit::Mebibytes)],
    &[row("memory_rare", &[TIE]).unit(Unit::Mebibytes)],
    &[row("events", &[TIE])],
    &[row("reactions", &[TIE])],
    &[row("hierarchy", &[TIE])],
    &[row("relation_target", &[TIE])],
    &[row("relation_sources", &[TIE])],
    &[
        row("snapshot", &[(Faster(5.0), Library("hecs"))]).unit(Unit::Microseconds),
        row("snapshot_1m", &[linear("snapshot")]).unit(Unit::Microseconds),
    ],
    &[row("snapshot_still", &[(Faster(100.0), Library("hecs"))]).unit(Unit::Microseconds)],
    &[
        row("save", &[NEAR_BINCODE]).unit(Unit::Microseconds),
        row("save_1m", &[linear("save")]).unit(Unit::Microseconds),
    ],
    &[
        row("load", &[NEAR_BINCODE]).unit(Unit::Microseconds),
        row("load_1m", &[linear("load")]).unit(Unit::Microseconds),
    ],
    &[
        row("memory_save", &[]).unit(Unit::Mebibytes),
        row("memory_save_1m", &[linear("memory_save")]).unit(Unit::Mebibytes),
    ],
];

pub fn names() -> String {
    let names: Vec<_> = RACES
        .iter()
        .copied()
        .flatten()
        .map(|workload| workload.name)
        .collect();
    names.join(", ")
}
