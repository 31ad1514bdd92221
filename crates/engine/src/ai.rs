//! Crowds and paths: a [`Grid`] finds what is near, behaviours such as [`Seek`] steer, and
//! [`Paths`] leads through tile maps.
//!
//! ```
//! use quadrille::prelude::*;
//!
//! let mut game = App::new("Homing")
//!     .spawn((Position::default(), Arrive::point(vec2(50.0, 0.0))))
//!     .start()?;
//! game.run_ticks(120)?;
//! assert_eq!(game.world_mut().query::<&Position>().single()?.0.round(), vec2(50.0, 0.0));
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_ai::{
    Arrive, Flee, FlowField, Gait, Move, NavMap, Navigate, Paths, Seek, Separation, Steering,
    Walker, Wander, Waypoint,
};
pub use quadrille_space::{Grid, Radius, SpatialGrid};
