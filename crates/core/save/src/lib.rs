//! Saves as files. [`write_save`] and [`read_save`] store a whole world, as JSON or in binary, and a
//! [`SaveFolder`] keeps a game's saves by name, beside the player's [`Profile`].
//!
//! ```
//! use quadrille_ecs::World;
//! use quadrille_save::{SaveForm, decode_save, encode_save};
//!
//! let mut world = World::new();
//! let hero = world.spawn(());
//! let bytes = encode_save(&world.save()?, SaveForm::Binary)?;
//!
//! let mut loaded = World::new();
//! loaded.load(&decode_save("quick.save", &bytes)?)?;
//! assert!(loaded.contains(hero));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod binary;
mod compression;
mod file;
mod folder;
mod limits;
mod profile;
mod slot_info;
mod slot_writer;
#[cfg(not(target_os = "unknown"))]
mod test_folder;
mod text;

pub use file::{SaveForm, decode_save, encode_save, read_save, write_save};
pub use folder::{SaveFolder, Slot, slot_of_file};
pub use profile::Profile;
pub use slot_info::SlotInfo;
pub use slot_writer::{SlotWrite, SlotWriter};
