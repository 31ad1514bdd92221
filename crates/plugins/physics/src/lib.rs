//! Quadrille's rigid bodies and character controller, on rapier2d.
//!
//! A game gives entities a [`Body`] and a [`Collider`], and goes on reading and writing their
//! `Position` and `Velocity`. Games use these through the `quadrille` crate.

mod body;
mod character;
mod collider;
mod contact;
mod geometry;
mod joint;
mod limits;
mod overlay;
mod probe;
mod simulation;
mod solids;

pub use body::{Body, Continuous, Damping, Gravity, GravityScale, Upright};
pub use character::{Character, Surface};
pub use collider::{Bounce, Collider, CollisionLayers, Density, Friction, OneWay, Sensor};
pub use contact::{ContactBegan, ContactEnded};
pub use joint::{Joint, JointKind, Motor};
pub use overlay::PhysicsOverlay;
pub use probe::{CastHit, Physics, Probe};
pub use simulation::step;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Game, LateStage, Start, Tick};

#[doc(hidden)]
pub use simulation::admit as check;
#[doc(hidden)]
pub use solids::{Solid, Solids};

#[doc(hidden)]
pub fn install(game: &mut Game) -> Result {
    let world = game.world_mut();
    world.insert_resource(PhysicsOverlay::default());
    world.register_event::<ContactBegan>()?;
    world.register_event::<ContactEnded>()?;
    for phase in [Start, Tick] {
        game.add_systems(phase, simulation::admit.named("quadrille:admit_bodies"))?;
    }
    game.add_late_systems(
        LateStage::Steering,
        body::claim.named("quadrille:claim_bodies"),
    )?;
    game.add_late_systems(LateStage::Physics, step.named("quadrille:physics"))?;
    game.add_late_systems(
        LateStage::Draw,
        overlay::draw.named("quadrille:physics_overlay"),
    )
}
