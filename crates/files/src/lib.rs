//! Quadrille's files: a [`Level`] goes into a world, and [`dump`] writes a world as a level.
//! [`write_save`] and [`read_save`] store a whole world, and a [`SaveFolder`] keeps a game's saves
//! by name, beside its [`Profile`].
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_files::Level;
//!
//! #[component]
//! struct Health {
//!     current: f32,
//!     max: f32,
//! }
//!
//! let level = Level::parse("cave.json", r#"{ "health": { "current": 3, "max": 5 } }"#)?;
//! let mut world = World::new();
//! let spawned = level.spawn(&mut world)?;
//! assert_eq!(world.get::<Health>(spawned[0]).unwrap().max, 5.0);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

// Linked so that a game's save keeps its record of content when this crate loads it.
use quadrille_content as _;

pub use quadrille_formats::asset_path::AssetPath;
pub use quadrille_formats::text::decode_text;
pub use quadrille_level::{Level, SpawnPrefab, dump, named_files};
pub use quadrille_save::{Profile, SaveFolder, Slot, read_save, write_save};
