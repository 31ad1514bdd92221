//! Methods of `Game` for the local world, and when its systems run. A game that has no use for it never runs them.

use std::time::Duration;

use quadrille_ecs::{Resource, Result, World};
use quadrille_input::take_local_input;
use quadrille_level::Prefabs;
use quadrille_local::LocalWorld;

use super::Game;
use crate::io::{TickIo, profile};
use crate::phase::{LocalFrame, LocalStart, Phase};
use crate::time::Time;

#[derive(Default)]
pub(super) struct LocalState {
    pub world: LocalWorld,
    is_in_use: bool,
    has_started: bool,
    /// Whether `LocalStart` has run, which waits while the game is held.
    has_run_start: bool,
    /// The game's load generation in the last local frame.
    generation: u64,
    /// Whether a frame is running, which has one local frame for all of its ticks.
    pub is_in_frame: bool,
}

/// The local world.
impl Game {
    /// This machine's own world, of menus, the HUD and cameras.
    pub fn local_world(&self) -> &World {
        &self.local.world.world
    }

    /// The same, to change. That is no change to the simulation.
    pub fn local_world_mut(&mut self) -> &mut World {
        self.local.is_in_use = true;
        self.controls().keep_steps();
        &mut self.local.world.world
    }

    /// The local world with what ties it to the simulation, for a plug-in to set up. It does not put that into use.
    pub fn local_setup(&mut self) -> &mut LocalWorld {
        &mut self.local.world
    }

    /// The prefabs that the local world can spawn: the simulation's, and those that plug-ins have given it.
    pub fn local_prefabs(&mut self) -> Result<Prefabs> {
        self.local.world.prefabs(&self.world)
    }

    /// Lets local systems take one of the simulation's transient resources, with `ResMut` too.
    pub fn share_with_local<R: Resource>(&mut self) {
        self.local.world.share::<R>();
    }

    /// Refuses any `Start` or `Tick` system that takes this resource, which differs between machines.
    pub fn keep_from_ticks<R: Resource>(&mut self) {
        self.local.world.keep_from_ticks::<R>();
    }

    /// Puts the local world into use once `is_needed` says so of the simulation.
    pub fn use_local_world_when(&mut self, is_needed: fn(&World) -> bool) {
        self.local.world.needs.push(is_needed);
    }

    /// Adds a function that runs as each local frame begins.
    pub fn add_local_hook(&mut self, hook: impl FnMut(&mut Game) -> Result + Send + 'static) {
        self.plugins.local_hooks.push(Box::new(hook));
    }

    /// Runs `LocalStart` and a first frame of no time, once the local world is needed. Returns whether it is.
    pub(super) fn start_local(&mut self) -> Result<bool> {
        if !(self.local.has_run_start || self.local.has_started && self.is_held())
            && (self.local.is_in_use || self.local.world.is_needed(&self.world))
        {
            (self.local.has_started, self.local.has_run_start) = (true, !self.is_held());
            self.local.generation = self.load_generation;
            self.local_world_mut().resource_or_default::<Time>();
            self.begin_local_frame()?;
            if self.local.has_run_start {
                self.run_local(LocalStart)?;
            }
            self.end_local_frame(Duration::ZERO)?;
        }
        Ok(self.local.has_started)
    }

    /// Runs one of the local world's schedules, if that has started.
    pub(super) fn run_local(&mut self, phase: Phase) -> Result {
        if !self.local.has_started {
            return Ok(());
        }
        let has_frames = self.local.is_in_frame || self.schedules.is_presenting;
        let schedule = self.schedules.of(phase);
        let mut run = |local: &mut LocalWorld, world: &mut World| {
            local.with_simulation(world, |it| schedule.run(it))
        };
        // With no frames, what a widget's size depends on must not arrive sooner in one run than in another.
        let outcome = match has_frames {
            true => run(&mut self.local.world, &mut self.world),
            false => (self.files.assets)
                .with_blocking_loads(|| run(&mut self.local.world, &mut self.world)),
        };
        profile::flush(&mut self.world);
        outcome
    }

    pub(super) fn run_local_frame(&mut self, delta: Duration) -> Result {
        if self.start_local()? {
            self.begin_local_frame()?;
            self.end_local_frame(delta)?;
        }
        Ok(())
    }

    /// Runs the local frame that follows a tick which is in no frame.
    pub(super) fn follow_lone_tick(&mut self) -> Result {
        match self.local.is_in_frame {
            true => Ok(()),
            false => self.run_local_frame(self.world.resource::<Time>()?.period()),
        }
    }

    fn begin_local_frame(&mut self) -> Result {
        let is_loaded = std::mem::replace(&mut self.local.generation, self.load_generation)
            != self.load_generation;
        self.local.world.tick_fraction = self.tick_fraction()?;
        self.local.world.catch_up(&mut self.world, is_loaded)?;
        self.run_hooks(|plugins| &mut plugins.local_hooks)?;
        self.run_local(Phase::LOCAL_INPUT)?;
        let (drawer, local) = (self.plugins.drawer.as_deref(), &mut self.local.world.world);
        let input = take_local_input(&mut self.world, |world, view, at| {
            drawer.map_or([view, at, at], |it| {
                it.locate_pointer([world, local], view, at)
            })
        });
        local.insert_resource(input);
        Ok(())
    }

    fn end_local_frame(&mut self, delta: Duration) -> Result {
        let time = self.local.world.world.resource_mut::<Time>()?;
        time.set_period(delta);
        let outcome = self.run_local(LocalFrame);
        let (world, io) = (&mut self.local.world.world, TickIo::default());
        let time = world.resource_mut::<Time>()?;
        time.end_tick();
        time.set_rate(Time::default().rate())?;
        outcome.and(self.files.reader(&io).import(world))
    }
}
