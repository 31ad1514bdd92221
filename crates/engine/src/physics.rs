//! Rigid bodies and characters. Give an entity a [`Body`] or a [`Character`], and a [`Collider`], and
//! go on reading and writing its `Position` and `Velocity`.
//!
//! ```
//! use quadrille::prelude::*;
//!
//! let mut game = App::new("Drop")
//!     .resource(Gravity::new(0.0, -980.0))
//!     .spawn((Position::default(), Size::new(800.0, 20.0), Collider::Fill))
//!     .spawn((Position::new(50.0, 100.0), Collider::Circle(8.0), Body::Dynamic))
//!     .start()?;
//! game.run_ticks(120)?;
//! let balls = game.world().query_ref::<&Position, With<Body>>();
//! assert_eq!(balls.single()?.0.y.round(), 28.0);
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_physics::{
    Body, Bounce, CastHit, Character, Collider, CollisionLayers, ContactBegan, ContactEnded,
    Continuous, Damping, Density, Friction, Gravity, GravityScale, Joint, JointKind, Motor, OneWay,
    Physics, PhysicsOverlay, Probe, Sensor, Surface, Upright, step,
};
