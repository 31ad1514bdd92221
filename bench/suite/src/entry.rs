//! An entry is one workload, instantiated for one library in one mode.

use crate::Rounds;

/// One contestant in one workload.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The name of a function in [`workloads`](crate::workloads), and for a frame its threads.
    pub workload: &'static str,
    /// The library or baseline.
    pub library: &'static str,
    /// How the library is set up.
    pub mode: &'static str,
    /// Runs the workload and returns its checksum.
    pub run: fn(&mut Rounds) -> u64,
}

/// Whether this build has the workload. One for a browser has only a few, all on one thread.
pub const fn is_built(workload: &str) -> bool {
    !cfg!(target_family = "wasm")
        || matches!(
            workload.as_bytes(),
            b"frame_game"
                | b"frame_rules"
                | b"frame_mixed"
                | b"iter_10k"
                | b"iter_holes10"
                | b"iter_without"
        )
}

/// Adds entries to a `Vec`: `enter!(entries, "library", "mode", Mode, new_world => workloads…)`.
///
/// `core` in place of the list stands for the workloads that every ECS can run, and `saves` for
/// those that copy a world. `threads:` before a list of frames enters each on 2, 4, 8 and 16
/// threads, as `frame_game_2t` and so on.
#[macro_export]
macro_rules! enter {
    ($entries:ident, $library:expr, $name:expr, $mode:ty, $new:expr => core) => {
        $crate::enter!($entries, $library, $name, $mode, $new =>
            iter_10k iter_1m iter_frag iter_kinds iter_built iter_holes10 iter_holes50
            iter_without iter_rare get_random add_remove tag_toggle spawn_batch spawn_one despawn
            despawn_one tag_pass_01pct tag_pass_1pct tag_pass_10pct
            frame_mixed frame_game frame_rules frame_rules_1m par_heavy par_heavy_2t memory memory_rare
        );
        $crate::enter_wide!($entries, $library, $name, $mode, $new)
    };
    ($entries:ident, $library:expr, $name:expr, $mode:ty, $new:expr => saves) => {
        $crate::enter!($entries, $library, $name, $mode, $new =>
            snapshot snapshot_1m snapshot_still save save_1m load load_1m memory_save memory_save_1m
        )
    };
    ($entries:ident, $library:expr, $name:expr, $mode:ty, $new:expr => threads: $($frame:ident)+) => {
        $($crate::enter!($entries, $library, $name, $mode, $new => $frame on: 2 4 8 16);)+
    };
    ($entries:ident, $library:expr, $name:expr, $mode:ty, $new:expr => $frame:ident on: $($threads:literal)+) => {
        $(if const { $crate::is_built(concat!(stringify!($frame), "_", $threads, "t")) } {
            $entries.push($crate::Entry {
                workload: concat!(stringify!($frame), "_", $threads, "t"),
                library: $library,
                mode: $name,
                run: |rounds| $crate::workloads::$frame::<$mode>($new, rounds.on_threads($threads)),
            });
        })+
    };
    ($entries:ident, $library:expr, $name:expr, $mode:ty, $new:expr => $($workload:ident)+) => {
        $(if const { $crate::is_built(stringify!($workload)) } {
            $entries.push($crate::Entry {
                workload: stringify!($workload),
                library: $library,
                mode: $name,
                run: |rounds| $crate::workloads::$workload::<$mode>($new, rounds),
            });
        })+
    };
}

/// The part of `core` that needs the feature `wide`.
#[cfg(feature = "wide")]
#[macro_export]
macro_rules! enter_wide {
    ($($entrant:tt)*) => { $crate::enter!($($entrant)* => tiny_queries despawn_wide) };
}

/// Without the feature `wide`, enters nothing.
#[cfg(not(feature = "wide"))]
#[macro_export]
macro_rules! enter_wide {
    ($($entrant:tt)*) => {};
}
