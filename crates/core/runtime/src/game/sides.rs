//! SideWorld worlds: extra worlds in one game that tick but are not drawn, such as the rooms that the
//! player is not in, or a pool of inactive entities.

use std::sync::Arc;

use quadrille_ecs::{Error, Result, World};
use quadrille_input::Input;

use super::Game;
use super::running::Trace;
use crate::io::TickIo;
use crate::time::Time;

type Exchange = Box<dyn Fn(&mut World, &mut World) -> Result + Send>;

pub(super) struct SideWorld {
    pub(super) name: String,
    pub(super) game: Game,
    exchange: Exchange,
}

/// Side worlds.
impl Game {
    /// Adds a world that is not drawn, and has its own systems. It ticks after this one, at the same
    /// rate and on the same input. Then `exchange` gets this world and that one, to move entities or
    /// results between them. Returns the side, which now uses this game's platform.
    pub fn add_side(
        &mut self,
        name: impl Into<String>,
        mut game: Game,
        exchange: impl Fn(&mut World, &mut World) -> Result + Send + 'static,
    ) -> Result<&mut Game> {
        let name = name.into();
        if self.side(&name).is_some() {
            return Err(Error::new(format!("two side worlds are named `{name}`")));
        }
        if self.defaults.is_some() {
            return Err(Error::new(format!(
                "side world `{name}` was added to a game that has started already"
            )));
        }
        game.files.platform = Arc::clone(&self.files.platform);
        game.files.assets.share_search_paths(&self.files.assets);
        Ok(&mut self
            .sides
            .push_mut(SideWorld {
                name,
                game,
                exchange: Box::new(exchange),
            })
            .game)
    }

    /// The side world of this name.
    pub fn side(&self, name: &str) -> Option<&Game> {
        self.sides
            .iter()
            .find(|side| side.name == name)
            .map(|side| &side.game)
    }

    /// The side world of this name, to change.
    pub fn side_mut(&mut self, name: &str) -> Option<&mut Game> {
        self.begin_external_change();
        self.sides
            .iter_mut()
            .find(|side| side.name == name)
            .map(|side| &mut side.game)
    }

    /// Prepares each side world. The main world's settings are copied only now, because
    /// command-line flags may change them until the game starts.
    pub(super) fn prepare_sides(&mut self) -> Result {
        for side in &mut self.sides {
            side.game.set_threads(self.world.threads());
            let prepared = side.game.prepare_worlds();
            prepared.map_err(|error| side.add_context(error))?;
        }
        Ok(())
    }

    /// Runs `Start` in the sides that have not started, which after a load are those it lacked.
    pub(super) fn start_sides(&mut self, io: &TickIo, trace: &mut Trace) -> Result {
        for (place, side) in (1..).zip(&mut self.sides) {
            if !side.game.has_started {
                let world = &mut side.game.world;
                world.set_seed(world.seed() ^ self.world.seed().wrapping_add(place));
                let started = trace.in_side(&side.name, |trace| side.game.start_worlds(io, trace));
                started.map_err(|error| side.add_context(error))?;
            }
        }
        Ok(())
    }

    pub(super) fn tick_sides(&mut self, io: &TickIo, trace: &mut Trace) -> Result {
        for side in &mut self.sides {
            side.tick(&mut self.world, io, trace)
                .map_err(|error| side.add_context(error))?;
        }
        Ok(())
    }
}

impl SideWorld {
    fn tick(&mut self, main: &mut World, io: &TickIo, trace: &mut Trace) -> Result {
        let (game, input) = (&mut self.game, main.resource::<Input>()?);
        (game.world.resource_mut::<Time>()?).set_rate(main.resource::<Time>()?.rate())?;
        trace.in_side(&self.name, |trace| game.tick_worlds(input, io, trace))?;
        (self.exchange)(main, &mut game.world)
    }

    pub(super) fn add_context(&self, error: Error) -> Error {
        error.context(format!("in side world `{}`", self.name))
    }
}
