//! Steering and pathfinding. A behaviour such as [`Seek`] turns an entity's `Velocity`, and
//! [`Navigate`] leads it through a tile map. [`Paths`] finds ways for a game's own systems.
//!
//! ```
//! use glam::vec2;
//! use quadrille_ai::{AiPlugin, Seek};
//! use quadrille_runtime::Game;
//! use quadrille_space::Position;
//!
//! let mut game = Game::new("Chase");
//! game.add_plugin(AiPlugin)?;
//! let bat = game.world_mut().spawn(Seek::point(vec2(500.0, 0.0)));
//! game.run_ticks(60)?;
//! assert!(game.world().get::<Position>(bat).unwrap().0.x > 50.0);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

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
