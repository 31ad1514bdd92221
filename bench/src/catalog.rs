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
    /// The mode of Quadrille that the goals are for.
    pub goal_mode: &'static str,
    pub goals: &'static [(Bound, Against)],
}

const fn row(name: &'static str, goals: &'static [(Bound, Against)]) -> Workload {
    Workload {
        name,
        unit: Unit::Nanoseconds,
        goal_mode: DEFAULT,
        goals,
    }
}

impl Workload {
    const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    const fn packed(self) -> Self {
        Self {
            goal_mode: PACKED,
            ..self
        }
    }
}

const NEAR_VECS: (Bound, Against) = (Within(1.1), Library("vecs"));
const NEAR_BEST: (Bound, Against) = (Within(1.25), BestPeer);
const BEST: (Bound, Against) = (Faster(1.0), BestPeer);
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
    &[row("iter_10k", &[NEAR_VECS])],
    &[row(
        "iter_1m",
        &[NEAR_VECS, (Faster(20.0), Library("boxed"))],
    )],
    &[row("iter_for", &[NEAR_BEST])],
    &[row("iter_frag", &[NEAR_VECS])],
    &[row("iter_kinds", &[NEAR_VECS])],
    &[row("iter_built", &[])],
    &[row("iter_holes10", &[(Within(1.2), BestPeer)]).packed()],
    &[row("iter_holes50", &[(Within(1.7), BestPeer)]).packed()],
    &[row("iter_without", &[])],
    &[row("iter_rare", &[])],
    &[row("tiny_queries", &[])],
    &[row("get_random", &[NEAR_BEST])],
    &[row("add_remove", &[BEST])],
    &[row("tag_toggle", &[BEST])],
    &[row("spawn_batch", &[NEAR_BEST])],
    &[row("spawn_one", &[BEST])],
    &[row("despawn", &[BEST])],
    &[row("despawn_wide", &[])],
    &[row("changed_1pct", &[BEST])],
    &[row(
        "frame_mixed",
        &[(Faster(1.5), BestPeer), (Faster(5.0), Library("bevy_ecs"))],
    )
    .unit(Unit::Microseconds)],
    &[row("frame_game", &[NEAR_BEST]).unit(Unit::Microseconds)],
    &[
        row("par_heavy", &[]),
        row(
            "par_heavy_2t",
            &[(
                Faster(1.7),
                Other {
                    library: crate::QUADRILLE,
                    workload: "par_heavy",
                },
            )],
        ),
    ],
    &[
        row("schedule", &[]),
        row(
            "schedule_2t",
            &[(
                Within(0.5),
                Other {
                    library: "bevy_ecs",
                    workload: "schedule",
                },
            )],
        ),
    ],
    &[row("memory", &[(Within(1.1), Bytes(MEMORY_DATA))]).unit(Unit::Mebibytes)],
    &[row("memory_rare", &[]).unit(Unit::Mebibytes)],
    &[row("events", &[BEST])],
    &[row("reactions", &[BEST])],
    &[row("hierarchy", &[BEST])],
    &[row("relation_target", &[BEST])],
    &[row("relation_sources", &[BEST])],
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
