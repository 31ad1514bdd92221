//! Rapier's state, held so that a copy of it costs only what is awake. `quadrille-physics` keeps a
//! [`Solver`] in a resource, which each snapshot of the world copies.
//!
//! ```
//! use quadrille_rapier::Solver;
//! use rapier2d::prelude::{IntegrationParameters, RigidBodyBuilder, Vector};
//!
//! let mut solver = Solver::default();
//! let flying = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X);
//! let body = solver.edit(move |sets| sets.bodies.insert(flying.clone()));
//! let before = solver.clone();
//! solver.step(Vector::ZERO, IntegrationParameters::default(), &(), &());
//! assert!(solver.bodies[body].translation().x > 0.0);
//! assert_eq!(before.bodies[body].translation().x, 0.0);
//! ```

mod body_set;
mod encoding;
mod sets;
mod solver;

pub use body_set::BodySet;
pub use encoding::append;
pub use sets::Sets;
pub use solver::Solver;
