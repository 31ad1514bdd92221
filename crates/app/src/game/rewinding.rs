//! Tells the history and the recorder of each tick, and goes back to a past one.

use std::sync::Arc;

use quadrille_ecs::{Error, Result};

use super::Game;
use super::running::Trace;
use crate::History;
use crate::outside::{Source, Step};

/// A seek leaves snapshots on its way, this many ticks before its end, and twice that, and so on.
const CLOSEST_WAYPOINT: u64 = 16;

/// The history.
impl Game {
    /// Remembers every tick from this one on, in about `budget` bytes, in place of any history
    /// kept so far. The oldest ticks are forgotten only when their input fills half of that.
    pub fn keep_history(&mut self, budget: usize) -> Result {
        self.refuse_in_match("keep a history")?;
        self.history = Some(History::new(budget, self.snapshot()?));
        Ok(())
    }

    /// The history, if one is kept.
    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// Puts the game as it was at a [tick count](Self::tick_count) in its history, by restoring a
    /// snapshot and running forward. That reads and writes no file.
    ///
    /// Later ticks stay within reach until a new tick is run from here, which forgets them.
    pub fn seek(&mut self, tick: u64) -> Result {
        let history = self.history.as_mut().ok_or_else(|| {
            Error::new("the game keeps no history\n  help: call `keep_history` first")
        })?;
        if !history.ticks().contains(&tick) {
            let (oldest, newest) = history.ticks().into_inner();
            return Err(Error::new(format!(
                "tick {tick} is not in the history, which has ticks {oldest} to {newest}"
            )));
        }
        let is_intact = history.opened_at.take().is_none() && self.outside.unfinished().is_none();
        let snapshot = history.snapshot_for(tick).clone();
        if !(is_intact && (snapshot.tick() + 1..=tick).contains(&self.tick_count)) {
            self.thaw(&snapshot)?;
            self.outside.end();
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.is_behind = true;
        }
        while self.tick_count < tick {
            self.tick_again(&mut Trace::default());
            // Whoever drags a timeline asks for the ticks just before this one next.
            let left = tick - self.tick_count;
            if left >= CLOSEST_WAYPOINT && left.is_power_of_two() {
                let waypoint = self.freeze();
                if let Some(history) = &mut self.history {
                    history.offer(waypoint);
                }
            }
        }
        self.interpolating = false;
        Ok(())
    }

    /// Runs the history's next tick.
    pub(super) fn tick_again(&mut self, trace: &mut Trace) {
        let step = (self.history.as_ref()).and_then(|history| history.step(self.tick_count));
        // A tick that failed fails again in the same way, and has been reported.
        _ = self.simulate(Source::Recorded(step.unwrap_or_default()), trace);
    }

    /// Comes before anything that may change a world between ticks.
    pub(super) fn open_to_changes(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.is_behind = true;
        }
        if (self.history.as_ref()).is_some_and(|history| history.opened_at.is_none()) {
            let now = self.freeze();
            if let Some(history) = &mut self.history {
                history.opened_at = Some((now.tick(), now.checksum()));
            }
        }
    }

    /// Runs a tick that the history and the recorder see. The inner result is the tick's own.
    pub(super) fn remembered(
        &mut self,
        source: Source,
        trace: &mut Trace,
    ) -> Result<(Arc<Step>, Result)> {
        self.catch_up()?;
        let (step, outcome) = self.simulate(source, trace);
        self.ticks_left = self.ticks_left.map(|left| left.saturating_sub(1));

        let entities = self.world.len();
        let for_recorder = self.recorder.as_mut().is_some_and(|recorder| {
            recorder.push(Arc::clone(&step));
            recorder.wants_snapshot(entities)
        });
        if for_recorder || self.history.is_some() {
            let after = self.freeze();
            if let Some(recorder) = self.recorder.as_mut().filter(|_| for_recorder) {
                recorder.see(&after);
            }
            if let Some(history) = &mut self.history {
                history.push(Arc::clone(&step), after);
            }
        }
        self.stream_recording();
        Ok((step, outcome))
    }

    /// Takes in what has happened since the last tick: changes, a restore, a seek, or a panic.
    pub(super) fn catch_up(&mut self) -> Result {
        if self.outside.unfinished().is_some() {
            self.open_to_changes();
            if let Some(history) = &mut self.history {
                // No snapshot has this tick count, so the present counts as changed.
                history.opened_at = Some((u64::MAX, 0));
            }
        }
        let is_behind = self.recorder.as_ref().is_some_and(|it| it.is_behind);
        let was_opened = (self.history.as_ref()).is_some_and(|it| it.opened_at.is_some());
        let now = (is_behind || was_opened).then(|| self.freeze());
        if let Some(history) = &mut self.history {
            history.branch(self.tick_count, now.as_ref());
        }
        match self.recorder.as_mut().zip(now.filter(|_| is_behind)) {
            Some((recorder, now)) => recorder.catch_up(&now),
            None => Ok(()),
        }
    }
}
