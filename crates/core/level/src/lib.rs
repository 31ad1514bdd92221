//! Levels: entities, resources and prefabs as people write them. A [`Level`] goes into a world,
//! [`SpawnPrefab`] makes copies of its prefabs, and [`dump`] writes a world as a level.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_level::{Level, SpawnPrefab};
//!
//! #[component]
//! struct Health(u32);
//!
//! let mut world = World::new();
//! Level::parse("cave.json", r#"{ "prefabs": { "bat": { "health": 3 } } }"#)?.spawn(&mut world)?;
//! let bat = world.spawn_prefab("bat", ())?;
//! assert_eq!(world.get::<Health>(bat).unwrap().0, 3);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```
//!
//! The rest is for importers, editors and reloading. [`StoredType`] and [`ParsedValue`] handle one
//! value of any type, and an [`ExpandedLevel`] shows what a level would spawn.

// Loading goes in steps, and only the last touches the world: `template` checks each entity object,
// `plan` expands the prefabs, `read` makes the values, and `spawn` puts them in.
mod catalog;
mod dump;
mod expanded;
pub mod fields;
mod files;
mod known_names;
mod left_out;
mod level;
mod migration;
mod missing_paths;
mod parsed_value;
mod plan;
mod prefabs;
mod read;
mod ref_target;
mod sections;
mod spawn;
mod spawn_prefab;
mod stored_type;
mod template;
pub mod type_names;
mod value_writer;

pub use dump::dump;
pub use expanded::{ExpandedLevel, ExpandedReader};
pub use files::named_files;
pub use known_names::KnownNames;
pub use left_out::LeftOut;
pub use level::{
    Level, Location, SpawnHooks, add_prefabs, have_same_text, json_of, location_of, sections_of,
    spawn_unrecorded, spawn_with_classes,
};
pub use migration::migrate_prefabs;
pub use missing_paths::{collect_missing_paths, find_outside};
pub use parsed_value::{ParsedValue, value_text};
pub use prefabs::{Prefabs, prefab_names};
pub use ref_target::{ExternalPaths, RefTarget};
pub use sections::Sections;
pub use spawn_prefab::{SpawnPrefab, spawn_copy, spawn_copy_with_classes};
pub use stored_type::{StoredType, link_target, link_targets};

/// How values are written in a level, for programs that write one.
pub mod syntax {
    pub use crate::read::{AXES, DEAD, PathResolver, dead_reference, inside_some};
    pub use crate::sections::{FIRST_MARK, MAX_DEPTH, is_set_aside};
    pub use crate::value_writer::{ValueWriter, as_component};
}
