//! A snapshot of a whole game: its world and each side world.

use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_ecs::{Error, Result, Snapshot, World, value};

use super::Game;
use super::tooling::ToolState;
use crate::Exit;

/// All that a game's next tick depends on, but for its input. It shares unchanged pages with the
/// snapshots before it, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct GameSnapshot {
    pub(super) world: Snapshot,
    pub(super) sides: Vec<(String, GameSnapshot)>,
    tick_count: u64,
    has_started: bool,
    load_generation: u64,
    tool_state: ToolState,
}

pub(super) fn next_load_generation() -> u64 {
    static GENERATIONS: AtomicU64 = AtomicU64::new(1);
    GENERATIONS.fetch_add(1, Ordering::Relaxed)
}

impl GameSnapshot {
    /// A snapshot of a single world, only for comparing. It must not be restored.
    pub(super) fn of_world(world: &mut World) -> Self {
        Self {
            world: world.snapshot(),
            sides: Vec::new(),
            tick_count: 0,
            has_started: true,
            load_generation: 0,
            tool_state: ToolState::default(),
        }
    }

    /// The game's [tick count](Game::tick_count) when it was taken.
    pub fn tick(&self) -> u64 {
        self.tick_count
    }

    /// The main world.
    pub fn world(&self) -> &Snapshot {
        &self.world
    }

    /// A hash of all the worlds. With no side world, it is the main one's [`Snapshot::checksum`].
    pub fn checksum(&self) -> u64 {
        if self.sides.is_empty() {
            return self.world.checksum();
        }
        let sides = self.sides.iter();
        let mut sides = Vec::from_iter(sides.map(|(name, side)| (name, side.checksum())));
        sides.sort();
        value::checksum(&(self.world.checksum(), sides)).expect("names and numbers can be encoded")
    }

    pub(crate) fn unshared_size(&self, other: Option<&Self>) -> usize {
        let sides = self.sides.iter().enumerate().map(|(place, (_, side))| {
            side.unshared_size(other.and_then(|other| Some(&other.sides.get(place)?.1)))
        });
        self.world.unshared_size(other.map(Self::world)) + sides.sum::<usize>()
    }

    /// Whether the game has the same side worlds as this snapshot.
    fn fits(&self, game: &Game) -> bool {
        let mut pairs = self.sides.iter().zip(&game.sides);
        self.sides.len() == game.sides.len()
            && pairs.all(|((name, own), side)| *name == side.name && own.fits(&side.game))
    }
}

/// Snapshots.
impl Game {
    /// Freezes the game as it is, in time that follows the pages written since the last snapshot.
    pub fn snapshot(&mut self) -> Result<GameSnapshot> {
        self.start().map(|()| self.take_snapshot())
    }

    /// The [checksum](GameSnapshot::checksum) of a snapshot taken now.
    pub fn checksum(&mut self) -> Result<u64> {
        Ok(self.snapshot()?.checksum())
    }

    /// Puts the game back as it was, and its tick count too. The next picture shows it at once,
    /// with no sliding. It is an error, and nothing changes, if the side worlds are not the same.
    pub fn restore(&mut self, snapshot: &GameSnapshot) -> Result {
        self.refuse_in_match("be restored")?;
        if !snapshot.fits(self) {
            return Err(Error::new(
                "the snapshot is of a game with other side worlds",
            ));
        }
        self.prepare()?;
        self.begin_external_change();
        self.apply_snapshot(snapshot)
    }

    /// Like [`snapshot`](Self::snapshot), but does not run `Start` first.
    pub(crate) fn take_snapshot(&mut self) -> GameSnapshot {
        let tool_state = ToolState::of(self);
        let sides = self.sides.iter_mut();
        GameSnapshot {
            tool_state,
            world: self.world.snapshot(),
            sides: (sides.map(|side| (side.name.clone(), side.game.take_snapshot()))).collect(),
            tick_count: self.tick_count,
            has_started: self.has_started,
            load_generation: self.load_generation,
        }
    }

    /// Like [`restore`](Self::restore), but makes no checks and does not tell the history or the
    /// recorder.
    pub(super) fn apply_snapshot(&mut self, snapshot: &GameSnapshot) -> Result {
        match snapshot.load_generation == self.load_generation {
            true => self.world.restore(&snapshot.world),
            false => self.world.replace_with(&snapshot.world)?,
        }
        (self.tick_count, self.load_generation) = (snapshot.tick_count, snapshot.load_generation);
        (self.has_started, self.interpolating) = (snapshot.has_started, false);
        snapshot.tool_state.restore(self);
        self.world.insert_resource(Exit::default());
        let mut sides = self.sides.iter_mut().zip(&snapshot.sides);
        sides.try_for_each(|(side, (_, snapshot))| side.game.apply_snapshot(snapshot))
    }
}
