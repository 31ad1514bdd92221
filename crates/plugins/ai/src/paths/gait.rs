//! The public types that say how something moves through a map, and the waypoints of its path.

use glam::Vec2;
use quadrille_ecs::data;
use quadrille_math as math;

use super::platform_graph::WalkerParams;

/// How something moves through a [`NavMap`](crate::NavMap). It is taken to be no wider than a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait(pub(crate) Option<WalkerParams>);

impl Gait {
    /// In any direction, as in a game seen from above, but never across the corner of a wall.
    pub const FREE: Self = Self(None);

    /// The walker's parameters, converted to cells of this size. `None` for free movement.
    pub(super) fn walker_params(self, cell: Vec2) -> Option<WalkerParams> {
        self.0.map(|walker| WalkerParams {
            speed: walker.speed / cell.x,
            jump_height: walker.jump_height / cell.y,
            gravity: walker.gravity / cell.y,
            height: math::max(walker.height / cell.y, 0.125),
        })
    }
}

/// One step of a way through a map.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Waypoint {
    /// In the world: the middle of a cell, or for a walker the middle of its floor.
    pub point: Vec2,
    /// How it is reached from the one before.
    pub by: Move,
}

/// How a [`Waypoint`] is reached.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// Straight there, or along the ground.
    Go,
    /// Off the edge, and straight down.
    Drop,
    /// Up at this speed from the middle of the last floor, and across once the feet are as high as the point.
    Jump(f32),
}
