//! Keeps the settings that a player changes, such as volumes and the window's size, in the profile.
//!
//! A plug-in describes its settings as a [`SettingsGroup`]. The host that shows the game calls
//! [`restore_settings`] once and [`keep_settings`] in each frame. A headless run calls neither, so
//! it has the game's own settings on every machine.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_ecs::value::{Value, from_value};
//! use quadrille_runtime::Game;
//! use quadrille_settings::*;
//!
//! #[resource(transient)]
//! struct Subtitles(bool);
//!
//! impl SettingsGroup for Subtitles {
//!     const KEY: &str = "subtitles";
//!
//!     fn values(world: &World) -> Map<String, Value> {
//!         let subtitles = world.find_resource::<Self>();
//!         Map::from_iter(subtitles.map(|it| ("shown".into(), Value::Bool(it.0))))
//!     }
//!
//!     fn restore(game: &mut Game, _name: &str, value: &Value) -> Result {
//!         game.transients_mut().insert_resource(Self(from_value(value)?));
//!         Ok(())
//!     }
//! }
//!
//! let open = || -> Result<Game> {
//!     let mut game = Game::new("Talkie");
//!     game.world_mut().insert_resource(Subtitles(false));
//!     KeptSettings::of(&mut game).add::<Subtitles>();
//!     restore_settings(&mut game)?;
//!     Ok(game)
//! };
//! let mut game = open()?;
//! game.transients_mut().insert_resource(Subtitles(true));
//! write_settings(&mut game);
//! assert!(open()?.world().resource::<Subtitles>()?.0);
//! # Ok::<(), Error>(())
//! ```

mod group;
mod kept;

pub use group::SettingsGroup;
pub use kept::{KeptSettings, keep_settings, restore_settings, write_settings};
