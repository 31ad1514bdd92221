//! Carries changes to a game's content (its levels, prefabs and maps) into a world that has been
//! played. Loading a save after a patch and hot reload both go through here.
//!
//! It is a three-way merge of the content that the world began from, the current content, and the
//! world. "Play" in these modules means whatever the running game has changed.
//!
//! 1. As a game spawns content, the world's `record` notes which entities each piece made, with a
//!    `baseline` of their first values. The record is saved with the world.
//! 2. The content of today is spawned alone into an empty world, a `draft`, and read from there as
//!    a `blueprint`: plain values that can be compared with the baseline's.
//! 3. `matching` tells which entities of the two are the same ones, and a `patch` applies what
//!    differs to the played world. `merge` settles the places that play has changed too.

mod baseline;
mod blueprint;
mod copies;
mod declared;
mod draft;
mod infer_levels;
mod load;
mod maps;
mod matching;
mod merge;
mod orphans;
mod patch;
mod record;
mod release;
mod reload;
mod three_way;

pub use load::{ContentSources, recorded_files, update_levels};
pub use maps::{is_request_changed_by_play, record_map, update_map};
pub use merge::{BulkMerge, Merge, MergeRules, Prefer};
pub use record::{Location, Presence, leave_levels, spawn_level, unload_scene};
pub use release::Release;
pub use reload::match_level_entities;

pub(super) use copies::record_prefab_copy;
pub(super) use draft::MissingPaths;
pub(super) use record::update_record_from_origin;
pub(super) use reload::reload;
