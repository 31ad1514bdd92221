//! Finds which system last changed a value. It runs the history again from each snapshot in turn,
//! newest first, until it sees the value change.

use std::time::Duration;

use quadrille_ecs::{Error, Result, Snapshot};

use super::Game;
use super::running::{SIDE_WORLD_INFIX, Trace};
use crate::snapshot::GameSnapshot;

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
    /// Finds the last change within the history to the value that `read` returns. The search goes
    /// no further back once it has run for `time_limit`. The game and its history are left as they
    /// were.
    pub fn who_changed<T: PartialEq>(
        &mut self,
        read: impl Fn(&Snapshot) -> T,
        time_limit: Duration,
    ) -> Result<Blame<T>> {
        let history = self.timeline.history.as_ref();
        let history = history.ok_or_else(|| Error::new("the game keeps no history"))?;
        let earlier = history
            .kept()
            .rev()
            .filter(|keyframe| keyframe.tick() <= self.clock.tick_count);
        let keyframes = Vec::from_iter(earlier.cloned());
        let now = self.take_snapshot();
        let blame = self.search(&keyframes, &now, &|at| read(at.world()), time_limit);
        self.apply_snapshot(&now).and(blame)
    }

    fn search<T: PartialEq>(
        &mut self,
        keyframes: &[GameSnapshot],
        now: &GameSnapshot,
        read: &dyn Fn(&GameSnapshot) -> T,
        time_limit: Duration,
    ) -> Result<Blame<T>> {
        let (began, present, mut end) = (self.files.platform.now(), read(now), now.tick());
        for keyframe in keyframes {
            self.apply_snapshot(keyframe)?;
            let (mut at, mut value, mut before_last) = (keyframe.clone(), read(keyframe), None);
            while self.clock.tick_count < end {
                self.rerun_tick(&mut Trace::default());
                let before = std::mem::replace(&mut at, self.take_snapshot());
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
            end = keyframe.tick();
            if self.files.platform.now().saturating_sub(began) >= time_limit {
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
        self.apply_snapshot(before)?;
        let mut trace = Trace(Some(Vec::new()));
        self.rerun_tick(&mut trace);
        let states = trace.0.into_iter().flatten();
        let states = states.filter(|(system, _)| !system.contains(SIDE_WORLD_INFIX));
        let states = states.map(|(system, after)| (Culprit::System(system), after));
        let (mut value, mut change) = (read(before), None);
        for (culprit, after) in states.chain([(Culprit::Engine, self.take_snapshot())]) {
            let old = std::mem::replace(&mut value, read(&after));
            change = (old != value).then_some((culprit, old)).or(change);
        }
        Ok(Blame {
            tick: before.tick(),
            change,
        })
    }
}
