//! Writes edits into a level's text, and leaves all else as it was written: comments, spacing and the
//! form of each value. It also sets aside what is wrong in a level, and lifts a prefab out of one.
//!
//! ```
//! use quadrille_ecs::World;
//! use quadrille_level::{Level, Prefabs};
//! use quadrille_revise::{LevelEntityRef, Revision, revise};
//!
//! let level = Level::parse("cave.json", r#"[{ "name": "bat" }] // One."#)?;
//! let rename = Revision::Rename(LevelEntityRef::Written(0), Some("owl".into()));
//! let revised = revise(&level, &Prefabs::default(), &[&rename], &World::new())?;
//! assert_eq!(revised.level.text(), r#"[{ "name": "owl" }] // One."#);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod apply;
mod cells;
mod document;
mod faults;
mod model;
mod patch;
mod paths;
mod prefabs;
mod relocate;
mod revise;
mod revision;
mod structure;
mod values;
mod wrap;

pub use faults::{SetAside, find_entities, mended, spawn_leniently, without_marks};
pub use prefabs::{prefab_alone, split_off_prefab, with_prefab};
pub use relocate::relocated;
pub use revise::{Revised, revise};
pub use revision::{LevelEntityRef, Revision, ValueEdit};
