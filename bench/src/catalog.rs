//! The table's columns and rows: the libraries, the workloads, and which of them take turns.

pub const QUADRILLE: &str = "quadrille";
/// The Quadrille of the build that `--beside` names. It is not a peer.
pub const BEFORE: &str = "before";

/// The published libraries, in the order of the table's columns.
pub const PEERS: [&str; 8] = [
    "hecs",
    "bevy_ecs",
    "specs",
    "shipyard",
    "sparsey",
    "legion",
    "flecs_ecs",
    "entt",
];

/// The layouts that are written by hand.
pub const BASELINES: [&str; 4] = ["vecs", "boxed", "slots", "fused"];

/// Quadrille's mode when no component asks for a storage.
pub const DEFAULT: &str = "default";
/// Quadrille's mode with `storage = packed`.
pub const PACKED: &str = "packed";
/// Quadrille's mode in which the passes of a frame are systems that call `Query::for_each`.
pub const QUERIES: &str = "queries";
/// Quadrille's mode in which the actors that lack a component are spawned without it.
pub const TWO_KINDS: &str = "two kinds";
/// Quadrille's mode that calls only the `World`, with no `Column` and no system.
pub const DIRECT: &str = "by World";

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

pub struct Workload {
    pub name: &'static str,
    pub unit: Unit,
}

const fn row(name: &'static str) -> Workload {
    Workload {
        name,
        unit: Unit::Nanoseconds,
    }
}

impl Workload {
    const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }
}

/// The rows of a frame, on each number of threads.
macro_rules! frame {
    ($name:literal) => {
        frame!($name, "" "_2t" "_4t" "_8t" "_16t")
    };
    ($name:literal, $($threads:literal)*) => {
        &[$(row(concat!($name, $threads)).unit(Unit::Microseconds)),*]
    };
}

/// Splits the name of a frame's row, such as `frame_game_2t`, into the frame and its threads. Any
/// other row is a workload of its own.
pub fn split_threads(row: &str) -> (&str, usize) {
    let split = || {
        let (frame, threads) = row.strip_suffix('t')?.rsplit_once('_')?;
        frame
            .starts_with("frame_")
            .then_some((frame, threads.parse().ok()?))
    };
    split().unwrap_or((row, 1))
}

/// The workloads of one race take turns, so their figures can be compared round by round.
pub const RACES: &[&[Workload]] = &[
    &[row("iter_10k")],
    &[row("iter_1m")],
    &[row("iter_for")],
    &[row("iter_frag")],
    &[row("iter_kinds")],
    &[row("iter_built")],
    &[row("iter_holes10")],
    &[row("iter_holes50")],
    &[row("iter_without")],
    &[row("iter_rare")],
    &[row("tiny_queries")],
    &[row("get_random")],
    &[row("add_remove")],
    &[row("tag_toggle")],
    &[row("spawn_batch")],
    &[row("spawn_one")],
    &[row("despawn")],
    &[row("despawn_one")],
    &[row("despawn_wide")],
    &[row("changed_1pct")],
    &[row("tag_pass_01pct").unit(Unit::Microseconds)],
    &[row("tag_pass_1pct").unit(Unit::Microseconds)],
    &[row("tag_pass_10pct").unit(Unit::Microseconds)],
    &[row("frame_mixed").unit(Unit::Microseconds)],
    frame!("frame_game"),
    frame!("frame_rules"),
    frame!("frame_rules_1m"),
    &[row("par_heavy"), row("par_heavy_2t")],
    &[row("schedule"), row("schedule_2t")],
    &[row("memory").unit(Unit::Mebibytes)],
    &[row("memory_rare").unit(Unit::Mebibytes)],
    &[row("events")],
    &[row("reactions")],
    &[row("hierarchy")],
    &[row("relation_target")],
    &[row("relation_sources")],
    &[
        row("snapshot").unit(Unit::Microseconds),
        row("snapshot_1m").unit(Unit::Microseconds),
    ],
    &[row("snapshot_still").unit(Unit::Microseconds)],
    &[
        row("save").unit(Unit::Microseconds),
        row("save_1m").unit(Unit::Microseconds),
    ],
    &[
        row("load").unit(Unit::Microseconds),
        row("load_1m").unit(Unit::Microseconds),
    ],
    &[
        row("memory_save").unit(Unit::Mebibytes),
        row("memory_save_1m").unit(Unit::Mebibytes),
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
