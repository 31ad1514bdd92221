//! Holds a game before its `Start`, where an editor shows a level as it is written.

use quadrille_ecs::Result;

use super::Game;
use crate::snapshot::GameSnapshot;

#[derive(Default)]
pub(super) struct Holding {
    pub is_held: bool,
    pub keeps_setup: bool,
    pub setup: Option<GameSnapshot>,
}

/// Before the start.
impl Game {
    /// Has the game keep a snapshot from just before `Start`, for [`return_to_setup`](Self::return_to_setup).
    pub fn keep_setup(&mut self) {
        self.holding.keeps_setup = true;
    }

    /// Puts the game back as it was just before `Start`, and [holds](Self::set_held) it there.
    pub fn return_to_setup(&mut self) -> Result {
        self.prepare()?;
        let setup = self.holding.setup.clone();
        self.restore(&setup.ok_or("the game has started, and has kept nothing from before")?)?;
        self.set_held(true);
        Ok(())
    }

    /// While a game that has not started is held, frames and pictures run neither `Start` nor `LocalStart`.
    /// Its clock goes on at a frame's speed, with no ticks.
    pub fn set_held(&mut self, is_held: bool) {
        self.holding.is_held = is_held && !self.has_started;
        self.begin_external_change();
    }

    /// Whether it is [held](Self::set_held).
    pub fn is_held(&self) -> bool {
        self.holding.is_held && !self.has_started
    }
}
