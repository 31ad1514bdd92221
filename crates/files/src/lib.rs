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

mod asset_path;
mod atomic;
mod fields;
#[doc(hidden)]
pub mod json;
mod level;
mod save;
#[doc(hidden)]
pub mod spelling;
mod temp_files;
mod text;

pub use asset_path::AssetPath;
#[doc(hidden)]
pub use atomic::write_atomically;
#[doc(hidden)]
pub use level::{KnownNames, Origin, Origins, content, editing};
pub use level::{Level, SpawnPrefab, dump, named_files};
pub use save::{Profile, SaveFolder, Slot, read_save, write_save};
#[doc(hidden)]
pub use save::{SaveForm, decode_save, encode_save};
pub use text::decode_text;
#[doc(hidden)]
pub use text::{read_bytes, read_text};
