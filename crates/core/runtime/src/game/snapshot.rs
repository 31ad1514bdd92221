//! Takes snapshots of a game, and puts them back.

use quadrille_ecs::{Error, Result};

use super::Game;
use crate::exit::Exit;
use crate::snapshot::GameSnapshot;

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
        if !self.fits(snapshot) {
            return Err(Error::new(
                "the snapshot is of a game with other side worlds",
            ));
        }
        self.prepare()?;
        self.begin_external_change();
        self.apply_snapshot(snapshot)
    }

    /// Whether the game has the same side worlds as this snapshot.
    fn fits(&self, snapshot: &GameSnapshot) -> bool {
        let mut pairs = snapshot.sides.iter().zip(&self.sides);
        snapshot.sides.len() == self.sides.len()
            && pairs.all(|((name, own), side)| *name == side.name && side.game.fits(own))
    }

    /// Like [`snapshot`](Self::snapshot), but does not run `Start` first.
    pub(crate) fn take_snapshot(&mut self) -> GameSnapshot {
        let sides = self.sides.iter_mut();
        GameSnapshot {
            transients: self.plugins.copy_transients(&self.world),
            world: self.world.snapshot(),
            sides: (sides.map(|side| (side.name.clone(), side.game.take_snapshot()))).collect(),
            tick_count: self.clock.tick_count,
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
        (self.clock.tick_count, self.load_generation) =
            (snapshot.tick_count, snapshot.load_generation);
        (self.has_started, self.clock.interpolating) = (snapshot.has_started, false);
        (self.plugins).restore_transients(&mut self.world, &snapshot.transients);
        self.world.insert_resource(Exit::default());
        let mut sides = self.sides.iter_mut().zip(&snapshot.sides);
        sides.try_for_each(|(side, (_, snapshot))| side.game.apply_snapshot(snapshot))
    }
}
