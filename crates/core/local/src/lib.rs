//! The local world: a second `World` on each machine, for menus, the HUD and cameras. It is never saved, hashed or rolled
//! back. Its systems read the simulation, and can change nothing in it.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_local::{LocalWorld, Simulation};
//!
//! #[resource]
//! struct Score(u32);
//!
//! let (mut simulation, mut local) = (World::new(), LocalWorld::default());
//! simulation.insert_resource(Score(7));
//! let read = |world: &mut World| Ok(world.resource::<Simulation>()?.resource::<Score>()?.0);
//! assert_eq!(local.with_simulation(&mut simulation, read)?, 7);
//! # Ok::<(), Error>(())
//! ```

mod copies;
mod events;
mod simulation;
mod world;

pub use copies::{LocalPrefab, Owner};
pub use simulation::{SimEvents, Simulation};
pub use world::LocalWorld;
