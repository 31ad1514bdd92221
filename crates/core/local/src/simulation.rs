//! How local systems read the simulation.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec2;
use quadrille_ecs::{Event, ParamGroup, Res, SystemParam, World, resource};

use crate::events::Taps;

/// The simulated world, as local systems have it: to read with `get`, `resource`, `query_ref` and `tree`.
///
/// Its entities are not the local world's, though their ids look alike.
#[resource(name = "quadrille:simulation", transient, read_only)]
pub struct Simulation {
    pub(crate) world: Arc<World>,
    pub(crate) taps: Arc<Taps>,
    pub(crate) window_size: Vec2,
    pub(crate) tick_fraction: f32,
    pub(crate) is_loaded: bool,
}

impl Simulation {
    /// The size of the last picture in logical pixels, or before the first that of the window as it opens.
    pub fn window_size(&self) -> Vec2 {
        self.window_size
    }

    /// Whether a load has replaced it since the frame before, so that its old ids mean nothing.
    pub fn was_loaded(&self) -> bool {
        self.is_loaded
    }

    /// How far through the last tick this frame's picture is: 0 is before it and 1 is after it.
    pub fn tick_fraction(&self) -> f32 {
        self.tick_fraction
    }
}

impl Deref for Simulation {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

/// For a system in `LocalFrame`: the events of one type that the simulation has sent since the frame before. Each comes
/// once, however often its tick is run.
pub struct SimEvents<E>(Arc<[E]>);

impl<E> Deref for SimEvents<E> {
    type Target = [E];

    fn deref(&self) -> &[E] {
        &self.0
    }
}

impl<E: Event> ParamGroup for SimEvents<E> {
    type Fields = Res<'static, Simulation>;
    type Group<'w> = Self;

    fn group<'w>(simulation: <Self::Fields as SystemParam>::Item<'w>) -> Self::Group<'w> {
        Self(simulation.taps.latest())
    }
}
