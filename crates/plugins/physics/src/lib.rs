//! Rigid bodies, joints and a character controller, on rapier2d.
//!
//! A game gives entities a [`Body`] and a [`Collider`], and goes on reading and writing their
//! `Position` and `Velocity`.
//!
//! ```
//! use quadrille_physics::{Body, Collider, Gravity, PhysicsPlugin};
//! use quadrille_runtime::Game;
//! use quadrille_space::Position;
//!
//! let mut game = Game::new("Drop");
//! game.add_plugin(PhysicsPlugin)?;
//! game.world_mut().insert_resource(Gravity::new(0.0, -980.0));
//! let ball = game.world_mut().spawn((Body::Dynamic, Collider::Circle(8.0)));
//! game.run_ticks(30)?;
//! assert!(game.world().get::<Position>(ball).unwrap().0.y < -100.0);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod body;
mod character;
mod collider;
mod contact;
mod geometry;
mod joint;
mod limits;
mod overlay;
mod probe;
mod shadows;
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
pub use solids::{Solid, Solids};

use quadrille_draw::GameDrawing;
use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Flag, Game, Phase, Plugin, Start};

/// Simulates bodies, joints and characters, in [`Phase::PHYSICS`].
pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    const NAME: &str = "quadrille:physics";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(quadrille_space::MotionPlugin)?;
        game.add_plugin(quadrille_draw::DrawPlugin)?;
        game.add_shadow_caster(shadows::add_outline);
        let world = game.world_mut();
        world.insert_resource(PhysicsOverlay::default());
        world.register_event::<ContactBegan>()?;
        world.register_event::<ContactEnded>()?;
        game.add_check(|game| simulation::admit(game.world_mut()));
        let help = "Draw colliders, contacts and joints over the game";
        game.add_flag(Flag::switch("show-colliders", help, |game| {
            game.transients_mut().insert_resource(PhysicsOverlay(true));
            Ok(())
        }))?;
        for phase in [Start, Phase::INPUT] {
            game.add_systems(phase, simulation::admit.named("quadrille:admit_bodies"))?;
        }
        game.add_systems(Phase::STEERING, body::claim.named("quadrille:claim_bodies"))?;
        game.add_systems(Phase::PHYSICS, step.named("quadrille:physics"))?;
        game.add_systems(
            Phase::LATE_DRAW,
            overlay::draw.named("quadrille:physics_overlay"),
        )
    }
}
