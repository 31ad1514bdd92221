//! Finds a game's files, on the disk or inside the executable, and loads its images, fonts and
//! sounds in the background. The [`Platform`] trait stands for the machine that a game runs on.
//!
//! ```
//! use quadrille_assets::{Assets, Embedded};
//!
//! struct Poem(usize);
//!
//! let assets = Assets::default();
//! assets.embed(Embedded::new(&[("rose.poem", b"A rose is a rose")]));
//! assets.add_loader("a poem", &["poem"], |_, bytes| Ok(Poem(bytes.len())));
//! assert_eq!(assets.wait::<Poem>("rose.poem")?.0, 16);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod assets;
mod disk;
mod embedded;
mod letter_case;
mod platform;
mod reload_log;
mod store;
mod tools;

pub use assets::{Asset, Assets};
pub use disk::Disk;
pub use embedded::Embedded;
pub use platform::{Desktop, Platform};
pub use reload_log::{FileRead, FileStamp, ReloadLog, Reloads};
pub use store::Progress;
