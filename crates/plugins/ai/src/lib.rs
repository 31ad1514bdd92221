//! Quadrille's steering and pathfinding. Games use these through the `quadrille` crate.

mod paths;
mod steering;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Game, Phase, Plugin};

pub use paths::{FlowField, Gait, Move, NavMap, Paths, Waypoint};
pub use steering::{Arrive, Flee, Navigate, Seek, Separation, Steering, Walker, Wander};

/// Steers entities and finds their paths.
pub struct AiPlugin;

impl Plugin for AiPlugin {
    const NAME: &str = "quadrille:ai";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(quadrille_space::MotionPlugin)?;
        let world = game.transients_mut();
        world.insert_resource(paths::KnownMaps::default());
        world.insert_resource(steering::Buffers::default());
        game.add_systems(Phase::STEERING, steering::steer.named("quadrille:steer"))
    }
}
