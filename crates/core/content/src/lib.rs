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
//!
//! ```
//! use quadrille_content::{Merge, Origins, Prefer, update_origin};
//! use quadrille_ecs::prelude::*;
//! use quadrille_level::Level;
//!
//! #[component]
//! struct Health {
//!     current: u32,
//!     max: u32,
//! }
//!
//! let text = r#"{ "health": { "current": 5, "max": 5 } }"#;
//! let mut world = World::new();
//! Origins::track(&mut world);
//! let hero = Level::parse("cave.json", text)?.spawn(&mut world)?[0];
//! world.insert(hero, Health { current: 2, max: 5 })?;
//!
//! let patched = Level::parse("cave.json", text.replace("5 }", "9 }"))?;
//! let mut origin = Origins::of(&world)[0].clone();
//! let mut merge = Merge::new(&world, Prefer::Play);
//! update_origin(&mut origin, &patched, &mut world, &mut merge)?;
//! merge.finish(&mut world);
//! let health = world.get::<Health>(hero).unwrap();
//! assert_eq!((health.current, health.max), (2, 9));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod baseline;
mod blueprint;
mod copies;
mod declared;
mod draft;
mod infer_levels;
mod live;
mod load;
mod maps;
mod matching;
mod merge;
mod origins;
mod patch;
mod record;
mod release;
mod reload;
mod rules;
mod setup;
mod sources;
mod three_way;
mod tracking;

pub use copies::prefab_of_copy;
pub use live::{match_level_entities, update_origin};
pub use load::{recorded_files, update_levels};
pub use maps::{is_request_changed_by_play, record_map, update_map};
pub use merge::Merge;
pub use origins::{Origin, Origins};
pub use record::Presence;
pub use release::Release;
pub use reload::reload_level;
pub use rules::{BulkMerge, MergeRules, Prefer};
pub use setup::{adopt_setup_levels, remove_first_level};
pub use sources::ContentSources;
pub use tracking::{current_level, leave_levels, spawn_level, unload_scene};
