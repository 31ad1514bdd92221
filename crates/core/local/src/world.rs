//! `LocalWorld`, which holds the local world and lends it the simulation and this machine's resources.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use glam::Vec2;
use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::{Resource, Result, Schedule, World};
use quadrille_level::Prefabs;

use crate::copies::{Copies, LocalPrefab};
use crate::events::Taps;
use crate::simulation::Simulation;

/// Moves one resource from the first world to the second.
type MoveResource = fn(&mut World, &mut World);

/// A game's local world, with what ties it to the simulation. The game decides when its systems run.
pub struct LocalWorld {
    /// The world itself.
    pub world: World,
    /// What [`Simulation::window_size`] gives.
    pub window_size: Vec2,
    /// What [`Simulation::tick_fraction`] gives.
    pub tick_fraction: f32,
    /// Each says whether the simulation has something that needs the local world.
    pub needs: Vec<fn(&World) -> bool>,
    /// Each gives an error for a schedule of the simulation's that takes what it must not.
    pub refusals: Vec<fn(&Schedule) -> Result>,
    /// Stands where the simulation was while that is lent.
    stand_in: Option<World>,
    is_loaded: bool,
    shared: Vec<(TypeId, MoveResource)>,
    copies: Copies,
    taps: Arc<Taps>,
    /// Runs on the simulation, and fills the taps.
    readers: Schedule,
}

impl Default for LocalWorld {
    fn default() -> Self {
        let mut world = World::new();
        world.set_threads(1);
        Self {
            world,
            window_size: Vec2::ZERO,
            tick_fraction: 1.0,
            needs: vec![|world| !world.query_ref::<&LocalPrefab, ()>().is_empty()],
            refusals: Vec::new(),
            stand_in: None,
            is_loaded: false,
            shared: Vec::new(),
            copies: Copies::default(),
            taps: Arc::default(),
            readers: Schedule::presentation("local"),
        }
    }
}

impl LocalWorld {
    /// Lets local systems take one of the simulation's transient resources as if it were their own.
    ///
    /// # Panics
    ///
    /// If it is not transient, since they could then change a checksum.
    pub fn share<R: Resource>(&mut self) {
        let ty = ResourceType::of::<R>();
        assert!(
            ty.is_transient(),
            "`{}` is saved, so only orders may change it",
            ty.name()
        );
        if self.shared.iter().all(|it| it.0 != TypeId::of::<R>()) {
            self.shared.push((TypeId::of::<R>(), |from, to| {
                if let Some(resource) = from.remove_resource::<R>() {
                    to.insert_resource(resource);
                }
            }));
        }
    }

    /// Adds to the [`refusals`](Self::refusals) any system that takes this resource.
    pub fn keep_from_ticks<R: Resource>(&mut self) {
        self.refusals.push(|schedule| {
            schedule.user_of::<R>().map_or(Ok(()), |key| {
                let (name, help) = (ResourceType::of::<R>(), "add it to `LocalFrame`");
                Err(format!("system `{key}` takes `{name:?}`, which differs between machines\n  help: {help}").into())
            })
        });
    }

    /// Whether any of the [`needs`](Self::needs) holds.
    pub fn is_needed(&self, simulation: &World) -> bool {
        self.needs.iter().any(|it| it(simulation))
    }

    /// Gives the local world the prefabs of a level's text. One of the game's own replaces any of its name.
    pub fn add_prefabs(&mut self, name: &'static str, text: &'static str) {
        self.copies.unread.push((name, text));
    }

    /// The prefabs that the local world has, or would have, beside this simulation.
    pub fn prefabs(&mut self, simulation: &World) -> Result<Prefabs> {
        self.copies.prefabs(simulation)
    }

    /// What is wrong with the prefabs that the simulation asks for.
    pub fn problems(&self) -> impl Iterator<Item = &String> {
        self.copies.problems.values()
    }

    /// Takes in what the simulation has done since the last call: its events, its prefabs, and the entities that local
    /// ones stand for. `is_loaded` says that it has been replaced since.
    pub fn catch_up(&mut self, simulation: &mut World, is_loaded: bool) -> Result {
        self.is_loaded = is_loaded;
        self.readers.run(simulation)?;
        self.copies.follow(simulation, &mut self.world, is_loaded)
    }

    /// Calls `run` with the local world, which meanwhile has the [`Simulation`] and the shared resources.
    pub fn with_simulation<T>(
        &mut self,
        simulation: &mut World,
        run: impl FnOnce(&mut World) -> Result<T>,
    ) -> Result<T> {
        (self.shared.iter()).for_each(|it| it.1(simulation, &mut self.world));
        let lent = Arc::new(std::mem::replace(
            simulation,
            self.stand_in.take().unwrap_or_default(),
        ));
        self.world.insert_resource(Simulation {
            world: Arc::clone(&lent),
            taps: Arc::clone(&self.taps),
            window_size: self.window_size,
            tick_fraction: self.tick_fraction,
            is_loaded: self.is_loaded,
        });
        // The simulation must be back even after a panic, for the replay that is left then.
        let outcome = catch_unwind(AssertUnwindSafe(|| run(&mut self.world)));
        self.world.remove_resource::<Simulation>();
        let lent = Arc::into_inner(lent)
            .expect("a local system has taken `Simulation` out of its world and kept it");
        self.stand_in = Some(std::mem::replace(simulation, lent));
        (self.shared.iter()).for_each(|it| it.1(&mut self.world, simulation));
        let outcome = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        self.taps
            .connect(&mut self.readers, simulation)
            .and(outcome)
    }
}
