//! The per-tick state of navigators that move without gravity, and the step that keeps them out of
//! walls whatever their other behaviours wish.

use glam::{Mat2, Vec2};
use quadrille_ecs::Entity;
use quadrille_space::grid::RoundedBox;

use crate::paths::NavMap;

/// One such navigator in one tick, in the world's coordinates.
pub struct FreeNavigator {
    pub entity: Entity,
    pub shape: RoundedBox,
    /// For a body that physics moves: the layers that it is on, and those that it meets.
    pub layers: Option<[u32; 2]>,
    /// The index of its map among the world's.
    pub map: Option<usize>,
    pub goal: Vec2,
    pub progress: PathProgress,
    pub speed: f32,
    pub velocity: Vec2,
    /// Turns its `Velocity`, which is along its parent's axes, into one of the world.
    pub axes: Mat2,
}

/// How far a navigator has yet to go.
#[derive(Clone, Copy)]
pub struct PathProgress {
    /// The cost of its way, as a distance. It is infinite if it is going nowhere.
    pub left: f32,
    /// Whether it is in its goal's cell.
    pub has_arrived: bool,
}

impl PathProgress {
    pub const IDLE: Self = Self::on_the_way(f32::INFINITY);

    pub const fn on_the_way(left: f32) -> Self {
        let has_arrived = false;
        Self { left, has_arrived }
    }
}

impl FreeNavigator {
    /// Removes the part of a velocity that would carry it into a wall in this tick. `gain` is what
    /// its `Acceleration` has yet to add.
    pub fn stay_out_of_walls(&self, map: &NavMap, velocity: &mut Vec2, gain: Vec2, delta: f32) {
        // A body is stopped by the map's collider, and may bounce off that.
        let half = match self.layers {
            Some(_) => Vec2::ZERO,
            None => self.shape.half_size(),
        };
        let by = self.axes * (*velocity + gain) * delta;
        if let Some(free) = map.slide((self.shape.centre, half), by, self.goal) {
            let slid = self.axes.inverse() * free / delta - gain;
            *velocity = if slid.is_finite() { slid } else { *velocity };
        }
    }
}
