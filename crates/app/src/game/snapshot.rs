//! A snapshot of a whole game: its world and each side world.

use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_ecs::{Error, Result, Snapshot, World, value};

use super::Game;
use super::tooling::Notes;
use crate::Exit;

/// All that a game's next tick depends on, but for its input. It shares unchanged pages with the
/// snapshots before it, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct GameSnapshot {
    pub(super) world: Snapshot,
    pub(super) sides: Vec<(String, GameSnapshot)>,
    tick_count: u64,
    has_started: bool,
    era: u64,
    notes: Notes,
}

pub(super) fn new_era() -> u64 {
    static ERAS: AtomicU64 = AtomicU64::new(1);
    ERAS.fetch_add(1, Ordering::Relaxed)
}

impl GameSnapshot {
    /// One world alone, to compare and not to restore.
    pub(super) fn of_world(world: &mut World) -> Self {
        Self {
            world: world.snapshot(),
            sides: Vec::new(),
            tick_count: 0,
            has_started: true,
            era: 0,
            notes: Notes::default(),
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

    pub(crate) fn size_beyond(&self, other: Option<&Self>) -> usize {
        let sides = self.sides.iter().enumerate().map(|(place, (_, side))| {
            side.size_beyond(other.and_then(|other| Some(&other.sides.get(place)?.1)))
        });
        self.world.size_beyond(other.map(Self::world)) + sides.sum::<usize>()
    }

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
        self.start().map(|()| self.freeze())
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
        self.open_to_changes();
        self.thaw(snapshot)
    }

    pub(crate) fn freeze(&mut self) -> GameSnapshot {
        let notes = Notes::of(self);
        let sides = self.sides.iter_mut();
        GameSnapshot {
            notes,
            world: self.world.snapshot(),
            sides: (sides.map(|side| (side.name.clone(), side.game.freeze()))).collect(),
            tick_count: self.tick_count,
            has_started: self.has_started,
            era: self.era,
        }
    }

    pub(super) fn thaw(&mut self, snapshot: &GameSnapshot) -> Result {
        match snapshot.era == self.era {
            true => self.world.restore(&snapshot.world),
            false => self.world.replace_with(&snapshot.world)?,
        }
        (self.tick_count, self.era) = (snapshot.tick_count, snapshot.era);
        (self.has_started, self.interpolating) = (snapshot.has_started, false);
        snapshot.notes.put_back(self);
        self.world.insert_resource(Exit::default());
        let mut sides = self.sides.iter_mut().zip(&snapshot.sides);
        sides.try_for_each(|(side, (_, snapshot))| side.game.thaw(snapshot))
    }
}
