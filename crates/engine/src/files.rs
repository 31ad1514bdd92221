//! Levels and saves as files. A [`Level`] goes into a world, and [`dump`] writes a world as one. A
//! [`SaveFolder`] keeps a game's saves by name.
//!
//! ```
//! use quadrille::files::Level;
//! use quadrille::prelude::*;
//!
//! let mut world = World::new();
//! let spawned = Level::parse("one.json", r#"{"position": [3, 4]}"#)?.spawn(&mut world)?;
//! assert_eq!(world.get(spawned[0]), Some(&Position::new(3.0, 4.0)));
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_formats::text::decode_text;
pub use quadrille_level::{Level, SpawnPrefab, dump, named_files};
pub use quadrille_save::{Profile, SaveFolder, Slot, read_save, write_save};
