//! Where things are and how they move: [`Position`] and its kin, each entity's [`Pose`] in the
//! world, [`motion`] without physics, and a [`Grid`] that finds what is near.
//!
//! ```
//! use quadrille_runtime::Game;
//! use quadrille_space::{MotionPlugin, Position, Velocity};
//!
//! let mut game = Game::new("Drift");
//! game.add_plugin(MotionPlugin)?;
//! let boat = game.world_mut().spawn((Position::default(), Velocity::new(60.0, 0.0)));
//! game.run_ticks(30)?;
//! assert_eq!(game.world().get(boat), Some(&Position::new(30.0, 0.0)));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

pub mod grid;
mod layer_names;
pub mod motion;
mod pose;
mod spatial;

pub use grid::{Grid, Radius, SpatialGrid};
pub use layer_names::LayerNames;
pub use motion::{Acceleration, AngularVelocity, MaxSpeed, MotionPlugin, Velocity};
pub use pose::{Pose, Poses};
pub use spatial::{Anchor, Position, Rotation, Scale, Size};
