//! Predicted ticks, for rollback multiplayer. A predicted tick changes only the worlds, so it can
//! be undone. It is recorded, counted and allowed to end the game only once it is confirmed.
//!
//! During a match, ticks also have no access to this machine's save slots and profile, which the
//! other machines do not share.

use std::collections::VecDeque;
use std::sync::Arc;

use quadrille_ecs::{Error, Result};

use super::local_input::LocalInputState;
use super::running::Trace;
use super::{Game, GameSnapshot};
use crate::outside::profile::{self, SharedProfile};
use crate::outside::{TickRecord, TickSource};
use crate::{Exit, Input, particles};

pub(super) struct Predictions {
    confirmed: Checkpoint,
    pending: VecDeque<Predicted>,
    /// The highest tick count so far. A tick below it is being run again.
    furthest: u64,
    /// Whether the last confirmed tick ended the game.
    has_ended: bool,
    /// Whether frames are shown, so that poses are worth remembering.
    pub is_displayed: bool,
}

/// A state that the game can be rolled back to.
struct Checkpoint {
    snapshot: GameSnapshot,
    profile: SharedProfile,
}

struct Predicted {
    record: Arc<TickRecord>,
    after: Checkpoint,
    /// How the game ends after it, if it does.
    ending: Option<Result>,
}

/// Prediction, for `quadrille-net`.
#[doc(hidden)]
impl Game {
    /// Runs `Start` if it has not run, and treats the resulting state as confirmed.
    pub fn begin_predicting(&mut self) -> Result {
        self.refuse_in_match("begin another match")?;
        if self.playing.is_some() {
            return Err(Error::new("a replay cannot take part in a match"));
        }
        self.prepare()?;
        profile::share(&mut self.world, Some(SharedProfile::default()));
        let started = self.start().and_then(|()| self.record_external_changes());
        started.inspect_err(|_| profile::share(&mut self.world, None))?;
        self.history = None;
        self.predictions = Some(Predictions {
            confirmed: self.checkpoint(),
            pending: VecDeque::new(),
            furthest: self.tick_count,
            has_ended: self.ends_itself(),
            is_displayed: false,
        });
        Ok(())
    }

    /// Rolls back to the last confirmed tick, from which the game goes on outside the match.
    pub fn end_predicting(&mut self) -> Result {
        let was_asked_to_end = self.is_asked_to_end();
        self.roll_back(0)?;
        let has_ended = self.predictions.take().is_some_and(|it| it.has_ended);
        profile::share(&mut self.world, None);
        self.world.resource_mut::<Exit>()?.requested = was_asked_to_end || has_ended;
        Ok(())
    }

    /// Runs a tick, unless the game ends at the last one.
    pub fn predict(&mut self, input: Input) -> Result {
        let is_last = |it: &Predictions| {
            let is_ending = it.pending.back().is_some_and(|last| last.ending.is_some());
            let is_counted_out = self
                .ticks_left
                .is_some_and(|left| it.pending.len() as u64 >= left);
            it.has_ended || is_ending || is_counted_out
        };
        let Some(predictions) = self.predictions.as_ref().filter(|it| !is_last(it)) else {
            return Ok(());
        };
        let is_new = self.tick_count == predictions.furthest;
        let is_seen = is_new && predictions.is_displayed;
        if is_seen {
            self.remember_for_interpolation()?;
        }
        let local_state = (!is_new).then(|| LocalInputState::of(self));
        let (record, outcome) = self.simulate(TickSource::Live(input), &mut Trace::default());
        if let Some(local_state) = local_state {
            local_state.restore(self);
        }
        self.interpolating = is_seen;
        let ending = (outcome.is_err() || self.ends_itself()).then_some(outcome);
        self.world.insert_resource(Exit::default());
        let after = self.checkpoint();
        if let Some(predictions) = &mut self.predictions {
            predictions.furthest = predictions.furthest.max(self.tick_count);
            (predictions.pending).push_back(Predicted {
                record,
                after,
                ending,
            });
        }
        Ok(())
    }

    /// Undoes all predicted ticks except the first `kept`.
    pub fn roll_back(&mut self, kept: usize) -> Result {
        let Some(predictions) = self
            .predictions
            .as_mut()
            .filter(|it| it.pending.len() > kept)
        else {
            return Ok(());
        };
        predictions.pending.truncate(kept);
        let last = predictions.pending.back().map(|last| &last.after);
        let Checkpoint { snapshot, profile } = last.unwrap_or(&predictions.confirmed);
        let snapshot = snapshot.clone();
        profile::share(&mut self.world, Some(profile.clone()));
        self.apply_snapshot(&snapshot)?;
        particles::note_rollback(&mut self.world)
    }

    /// Makes the oldest predicted tick final. It gives the game after it, and that tick's own outcome.
    pub fn confirm(&mut self) -> Option<(GameSnapshot, Result)> {
        let predictions = self.predictions.as_mut()?;
        let Predicted {
            record,
            after,
            ending,
        } = predictions.pending.pop_front()?;
        let snapshot = after.snapshot.clone();
        (predictions.confirmed, predictions.has_ended) = (after, ending.is_some());
        self.ticks_left = self.ticks_left.map(|left| left.saturating_sub(1));
        if let Some(recorder) = &mut self.recorder {
            recorder.push(record);
            if recorder.wants_snapshot(self.world.len()) {
                recorder.add_snapshot(&snapshot);
            }
        }
        self.stream_recording();
        Some((snapshot, ending.unwrap_or(Ok(()))))
    }

    /// Whether the game ends at its last confirmed tick.
    pub fn has_confirmed_end(&self) -> bool {
        self.ticks_left == Some(0) || self.predictions.as_ref().is_some_and(|it| it.has_ended)
    }

    /// What is left of [`exit_after`](Self::exit_after).
    pub fn ticks_left(&self) -> Option<u64> {
        self.ticks_left
    }
}

impl Game {
    fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint {
            snapshot: self.take_snapshot(),
            profile: profile::shared(&self.world).unwrap_or_default(),
        }
    }

    /// A snapshot at the last confirmed tick, or of the present outside a match. Recordings start
    /// and end there.
    pub(super) fn confirmed(&mut self) -> GameSnapshot {
        match &self.predictions {
            Some(predictions) => predictions.confirmed.snapshot.clone(),
            None => self.take_snapshot(),
        }
    }

    /// Confirms every predicted tick, so that the replay of a panic includes the ticks that led to
    /// it.
    pub(super) fn confirm_all(&mut self) {
        while self.confirm().is_some() {}
    }

    pub(crate) fn refuse_in_match(&self, operation: &str) -> Result {
        match self.is_in_match() {
            true => Err(Error::new(format!(
                "a game cannot {operation} during a network match"
            ))),
            false => Ok(()),
        }
    }

    /// Whether the game is in a network match, from before its `Start` until it has left.
    pub fn is_in_match(&self) -> bool {
        profile::shared(&self.world).is_some()
    }
}
