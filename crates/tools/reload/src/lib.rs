//! Hot reload. [`ReloadPlugin`] applies edits to a running game's files as differences. When
//! `quadrille dev` has rebuilt its code, [`suspend`] and [`resume`] hand the game over to the new
//! program through a save.
//!
//! Games use these through the `reload` feature of the `quadrille` crate.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_level::Level;
//!
//! #[component]
//! struct Health(u32);
//!
//! let mut world = World::new();
//! quadrille_content::Origins::track(&mut world);
//! let bat = Level::parse("cave.json", r#"{ "health": 3 }"#)?.spawn(&mut world)?[0];
//! let edited = Level::parse("cave.json", r#"{ "health": 5 }"#)?;
//! quadrille_reload::reload_level(&edited, &mut world)?;
//! assert_eq!(world.get::<Health>(bat).unwrap().0, 5);
//! # Ok::<(), Error>(())
//! ```

mod banner;
mod embedded;
mod handover;
mod mailbox;
mod reloader;
mod sources;
mod watcher;

pub use embedded::read_embedded;
pub use handover::{has_play_to_resume, is_restarting, resume, suspend};
pub use quadrille_content::reload_level;
pub use reloader::{ReloadPlugin, track_levels};
