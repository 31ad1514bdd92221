//! Finds who last changed a value, by running the history again, the latest stretch first.

use std::time::Duration;

use quadrille_ecs::{Error, Result, Snapshot};

use super::running::{OF_A_SIDE, Trace};
use super::{Game, GameSnapshot};

/// The last change to a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Blame<T> {
    /// The [tick count](Game::tick_count) just before it, or as far back as the search went.
    pub tick: u64,
    /// Who made it, and what the value was until then. `None` if there was none since `tick`.
    pub change: Option<(Culprit, T)>,
}

/// Who changed a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// A system, named as in "system `walk`".
    System(String),
    /// What the engine does around the systems: input, the clock, levels, loads and side worlds.
    Engine,
    /// Something between two ticks, such as an edit.
    Outside,
}

impl Game {
    /// The last change to what `read` gives, within the history. The search goes no further back
    /// once it has taken `patience`. The game and its history are left as they were.
    #[doc(hidden)]
    pub fn who_changed<T: PartialEq>(
        &mut self,
        read: impl Fn(&Snapshot) -> T,
        patience: Duration,
    ) -> Result<Blame<T>> {
        let history = self.history.as_ref();
        let history = history.ok_or_else(|| Error::new("the game keeps no history"))?;
        let earlier = history
            .kept()
            .rev()
            .filter(|key| key.tick() <= self.tick_count);
        let keys = Vec::from_iter(earlier.cloned());
        let now = self.freeze();
        let blame = self.search(&keys, &now, &|at| read(at.world()), patience);
        self.thaw(&now).and(blame)
    }

    fn search<T: PartialEq>(
        &mut self,
        keys: &[GameSnapshot],
        now: &GameSnapshot,
        read: &dyn Fn(&GameSnapshot) -> T,
        patience: Duration,
    ) -> Result<Blame<T>> {
        let (began, present, mut end) = (self.platform.now(), read(now), now.tick());
        for key in keys {
            self.thaw(key)?;
            let (mut at, mut value, mut before_last) = (key.clone(), read(key), None);
            while self.tick_count < end {
                self.tick_again(&mut Trace::default());
                let before = std::mem::replace(&mut at, self.freeze());
                let old = std::mem::replace(&mut value, read(&at));
                before_last = (old != value).then_some(before).or(before_last);
            }
            if value != present {
                let change = Some((Culprit::Outside, value));
                return Ok(Blame { tick: end, change });
            }
            if let Some(before) = before_last {
                return self.blame_within_tick(&before, read);
            }
            end = key.tick();
            if self.platform.now().saturating_sub(began) >= patience {
                break;
            }
        }
        Ok(Blame {
            tick: end,
            change: None,
        })
    }

    fn blame_within_tick<T: PartialEq>(
        &mut self,
        before: &GameSnapshot,
        read: &dyn Fn(&GameSnapshot) -> T,
    ) -> Result<Blame<T>> {
        self.thaw(before)?;
        let mut trace = Trace(Some(Vec::new()));
        self.tick_again(&mut trace);
        let turns = trace.0.into_iter().flatten();
        let turns = turns.filter(|(system, _)| !system.contains(OF_A_SIDE));
        let turns = turns.map(|(system, after)| (Culprit::System(system), after));
        let (mut value, mut change) = (read(before), None);
        for (culprit, after) in turns.chain([(Culprit::Engine, self.freeze())]) {
            let old = std::mem::replace(&mut value, read(&after));
            change = (old != value).then_some((culprit, old)).or(change);
        }
        Ok(Blame {
            tick: before.tick(),
            change,
        })
    }
}
