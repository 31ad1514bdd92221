//! Adds each tick to the history and the recorder, and rewinds the game to a past tick.

use std::sync::Arc;

use quadrille_ecs::{Error, Result};

use super::Game;
use super::running::Trace;
use crate::io::{TickRecord, TickSource};
use crate::timeline::History;

/// A seek stores extra snapshots this many ticks before its target, twice as many before it, and so
/// on.
const CLOSEST_WAYPOINT: u64 = 16;

/// The history.
impl Game {
    /// Remembers every tick from this one on, in about `budget` bytes, in place of any history
    /// kept so far. The oldest ticks are forgotten only when their input fills half of that.
    pub fn keep_history(&mut self, budget: usize) -> Result {
        self.refuse_in_match("keep a history")?;
        self.timeline.history = Some(History::new(budget, self.snapshot()?));
        Ok(())
    }

    /// Like [`keep_history`](Self::keep_history), but the history starts with the ticks that
    /// [`record_recent`](Self::record_recent) has kept.
    pub fn keep_recent_history(&mut self, budget: usize) -> Result {
        let recent = self
            .timeline
            .recorder
            .as_ref()
            .and_then(|recorder| recorder.recent());
        let Some((start, journal)) = recent.filter(|it| it.1.ticks().end == self.clock.tick_count)
        else {
            return self.keep_history(budget);
        };
        let mut history = History::resumed(budget, start, journal);
        history.offer(self.take_snapshot());
        self.timeline.history = Some(history);
        Ok(())
    }

    /// Stops keeping a history.
    pub fn drop_history(&mut self) {
        self.timeline.history = None;
    }

    /// Adds the changes made since the last tick to the history, as a seek would otherwise lose
    /// them. If there are any, the ticks after this one are forgotten.
    pub fn keep_changes(&mut self) -> Result {
        let before_change = self
            .timeline
            .history
            .as_ref()
            .and_then(|history| history.before_change);
        match before_change
            .is_some_and(|at| at != (self.clock.tick_count, self.take_snapshot().checksum()))
        {
            true => self.record_external_changes(),
            false => Ok(()),
        }
    }

    /// The history, if one is kept.
    pub fn history(&self) -> Option<&History> {
        self.timeline.history.as_ref()
    }

    /// Puts the game as it was at a [tick count](Self::tick_count) in its history, by restoring a
    /// snapshot and running forward. That reads and writes no file.
    ///
    /// Later ticks stay within reach until a new tick is run from here, which forgets them.
    pub fn seek(&mut self, tick: u64) -> Result {
        let history = self.timeline.history.as_mut().ok_or_else(|| {
            Error::new("the game keeps no history\n  help: call `keep_history` first")
        })?;
        if !history.ticks().contains(&tick) {
            let (oldest, newest) = history.ticks().into_inner();
            return Err(Error::new(format!(
                "tick {tick} is not in the history, which has ticks {oldest} to {newest}"
            )));
        }
        let is_intact =
            history.before_change.take().is_none() && self.files.io.unfinished().is_none();
        let snapshot = history.snapshot_for(tick).clone();
        if !(is_intact && (snapshot.tick() + 1..=tick).contains(&self.clock.tick_count)) {
            self.apply_snapshot(&snapshot)?;
            self.files.io.end();
        }
        if let Some(recorder) = &mut self.timeline.recorder {
            recorder.is_behind = true;
        }
        while self.clock.tick_count < tick {
            self.rerun_tick(&mut Trace::default());
            // Someone who is scrubbing a timeline is likely to seek to a slightly earlier tick
            // next.
            let left = tick - self.clock.tick_count;
            if left >= CLOSEST_WAYPOINT && left.is_power_of_two() {
                let waypoint = self.take_snapshot();
                if let Some(history) = &mut self.timeline.history {
                    history.offer(waypoint);
                }
            }
        }
        self.clock.interpolating = false;
        Ok(())
    }

    /// Runs the history's next tick.
    pub(super) fn rerun_tick(&mut self, trace: &mut Trace) {
        let record = (self.timeline.history.as_ref())
            .and_then(|history| history.record(self.clock.tick_count));
        // A tick that failed fails again in the same way, and has been reported.
        _ = self.simulate(TickSource::Recorded(record.unwrap_or_default()), trace);
    }

    /// Must be called before anything that may change a world between ticks, so that the history
    /// and the recorder can detect the change.
    pub(super) fn begin_external_change(&mut self) {
        self.timeline.is_touched = true;
        if let Some(recorder) = &mut self.timeline.recorder {
            recorder.is_behind = true;
        }
        if (self.timeline.history.as_ref()).is_some_and(|history| history.before_change.is_none()) {
            let now = self.take_snapshot();
            if let Some(history) = &mut self.timeline.history {
                history.before_change = Some((now.tick(), now.checksum()));
            }
        }
    }

    /// Runs a tick and adds it to the history and the recorder. The inner result is the tick's own.
    pub(super) fn simulate_and_record(
        &mut self,
        source: TickSource,
        trace: &mut Trace,
    ) -> Result<(Arc<TickRecord>, Result)> {
        self.record_external_changes()?;
        let (record, outcome) = self.simulate(source, trace);
        self.endings.ticks_left = self.endings.ticks_left.map(|left| left.saturating_sub(1));

        let entities = self.world.len();
        let for_recorder = self.timeline.recorder.as_mut().is_some_and(|recorder| {
            recorder.push(Arc::clone(&record));
            recorder.wants_snapshot(entities)
        });
        if for_recorder || self.timeline.history.is_some() {
            let after = self.take_snapshot();
            if let Some(recorder) = self.timeline.recorder.as_mut().filter(|_| for_recorder) {
                recorder.add_snapshot(&after);
            }
            if let Some(history) = &mut self.timeline.history {
                history.push(Arc::clone(&record), after);
            }
        }
        self.stream_recording();
        Ok((record, outcome))
    }

    /// Tells the history and the recorder what has happened since the last tick: edits, a restore,
    /// a seek or a panic.
    pub(super) fn record_external_changes(&mut self) -> Result {
        if self.files.io.unfinished().is_some() {
            self.begin_external_change();
            if let Some(history) = &mut self.timeline.history {
                // No snapshot has this tick count, so the present counts as changed.
                history.before_change = Some((u64::MAX, 0));
            }
        }
        let is_behind = self
            .timeline
            .recorder
            .as_ref()
            .is_some_and(|it| it.is_behind);
        let may_have_changed =
            (self.timeline.history.as_ref()).is_some_and(|it| it.before_change.is_some());
        let now = (is_behind || may_have_changed).then(|| self.take_snapshot());
        if let Some(history) = &mut self.timeline.history {
            history.branch(self.clock.tick_count, now.as_ref());
        }
        match self
            .timeline
            .recorder
            .as_mut()
            .zip(now.filter(|_| is_behind))
        {
            Some((recorder, now)) => recorder.catch_up(&now),
            None => Ok(()),
        }
    }
}
