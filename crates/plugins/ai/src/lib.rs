//! Quadrille's spatial grid, steering and pathfinding. Games use these through the `quadrille` crate.

mod grid;
mod paths;
mod steering;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Game, LateStage};

pub use grid::shape::Radius;
pub use grid::{Grid, SpatialGrid};
pub use paths::{FlowField, Gait, Move, NavMap, Paths, Waypoint};
pub use steering::{Arrive, Flee, Navigate, Seek, Separation, Steering, Walker, Wander};

#[doc(hidden)]
pub fn install(game: &mut Game) -> Result {
    let world = game.world_mut();
    world.register::<Radius>()?;
    world.insert_resource(paths::KnownMaps::default());
    world.insert_resource(steering::Buffers::default());
    game.add_late_systems(
        LateStage::Steering,
        steering::steer.named("quadrille:steer"),
    )
}
