//! Predicted ticks, for rollback multiplayer. A predicted tick changes only the worlds, so it can
//! be undone. It is recorded, counted and allowed to end the game only once it is confirmed.
//!
//! During a match, ticks also have no access to this machine's save slots and profile, which the
//! other machines do not share.

use std::collections::VecDeque;

use quadrille_ecs::{Error, Result};
use quadrille_input::{Input, InputCheckpoint, PlayerInput};
use quadrille_math as math;

use super::running::Trace;
use super::{Game, Join, Session};
use crate::exit::Exit;
use crate::io::profile::SharedProfile;
use crate::io::{TickSource, profile};
use crate::snapshot::GameSnapshot;
use crate::time::{FrameTime, Time};
use crate::timeline::{Checkpoint, Predicted, Predictions};

/// What a networking plug-in does to a [`Game`].
pub trait Rollback {
    /// The function that [`Game::start`] is to call, once, to join a match. A match must wait until
    /// then, as the machines compare their whole set-up.
    fn pending_join(&mut self) -> &mut Option<Join>;

    /// Runs `Start` if it has not run, and treats the resulting state as confirmed.
    fn begin_predicting(&mut self) -> Result;

    /// Rolls back to the last confirmed tick, from which the game goes on outside the match.
    fn end_predicting(&mut self) -> Result;

    /// Runs a tick, unless the game ends at the last one.
    fn predict(&mut self, input: Input) -> Result;

    /// Undoes all predicted ticks except the first `kept`.
    fn roll_back(&mut self, kept: usize) -> Result;

    /// Makes the oldest predicted tick final. It gives the game after it, and that tick's own outcome.
    fn confirm(&mut self) -> Option<(GameSnapshot, Result)>;

    /// Whether the game ends at its last confirmed tick.
    fn has_confirmed_end(&self) -> bool;

    /// Hands the ticks to a session, after [`begin_predicting`](Self::begin_predicting).
    fn set_session(&mut self, session: impl Session + 'static);

    /// This machine's input at `tick`, as `player` in a match with `of` players. If the input
    /// script is written for several players, only that player's lines count.
    fn take_input_as(&mut self, player: usize, of: usize, tick: u64) -> Result<PlayerInput>;

    /// Says which of a network's players this machine's player 0 is.
    fn set_local_player(&mut self, player: usize);
}

impl Rollback for Game {
    fn pending_join(&mut self) -> &mut Option<Join> {
        &mut self.plugins.join
    }

    fn begin_predicting(&mut self) -> Result {
        self.refuse_in_match("begin another match")?;
        if self.timeline.playing.is_some() {
            return Err(Error::new("a replay cannot take part in a match"));
        }
        self.prepare()?;
        profile::share(&mut self.world, Some(SharedProfile::default()));
        let started = self.start().and_then(|()| self.record_external_changes());
        started.inspect_err(|_| profile::share(&mut self.world, None))?;
        self.timeline.history = None;
        self.timeline.predictions = Some(Predictions {
            confirmed: self.checkpoint(),
            pending: VecDeque::new(),
            furthest: self.clock.tick_count,
            has_ended: self.ends_itself(),
            is_displayed: false,
        });
        Ok(())
    }

    fn end_predicting(&mut self) -> Result {
        let was_asked_to_end = self.is_asked_to_end();
        self.roll_back(0)?;
        let has_ended = self
            .timeline
            .predictions
            .take()
            .is_some_and(|it| it.has_ended);
        profile::share(&mut self.world, None);
        self.world.resource_mut::<Exit>()?.requested = was_asked_to_end || has_ended;
        Ok(())
    }

    fn predict(&mut self, input: Input) -> Result {
        let is_last = |it: &Predictions| {
            let is_ending = it.pending.back().is_some_and(|last| last.ending.is_some());
            let is_counted_out = self
                .endings
                .ticks_left
                .is_some_and(|left| it.pending.len() as u64 >= left);
            it.has_ended || is_ending || is_counted_out
        };
        let Some(predictions) = self.timeline.predictions.as_ref().filter(|it| !is_last(it)) else {
            return Ok(());
        };
        let is_new = self.clock.tick_count == predictions.furthest;
        let is_seen = is_new && predictions.is_displayed;
        if is_seen {
            self.remember_for_interpolation()?;
        }
        let local_state = (!is_new).then(|| InputCheckpoint::of(&mut self.world));
        let (record, outcome) = self.simulate(TickSource::Live(input), &mut Trace::default());
        if let Some(local_state) = local_state {
            local_state.restore(&mut self.world);
        }
        self.clock.interpolating = is_seen;
        let ending = (outcome.is_err() || self.ends_itself()).then_some(outcome);
        self.world.insert_resource(Exit::default());
        let after = self.checkpoint();
        if let Some(predictions) = &mut self.timeline.predictions {
            predictions.furthest = predictions.furthest.max(self.clock.tick_count);
            (predictions.pending).push_back(Predicted {
                record,
                after,
                ending,
            });
        }
        Ok(())
    }

    fn roll_back(&mut self, kept: usize) -> Result {
        let Some(predictions) = self
            .timeline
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
        let time = self.world.resource::<Time>()?.elapsed();
        let earliest = &mut self.world.resource_mut::<FrameTime>()?.rolled_back_to;
        *earliest = Some(earliest.map_or(time, |other| math::min(other, time)));
        Ok(())
    }

    fn confirm(&mut self) -> Option<(GameSnapshot, Result)> {
        let predictions = self.timeline.predictions.as_mut()?;
        let Predicted {
            record,
            after,
            ending,
        } = predictions.pending.pop_front()?;
        let snapshot = after.snapshot.clone();
        (predictions.confirmed, predictions.has_ended) = (after, ending.is_some());
        self.endings.ticks_left = self.endings.ticks_left.map(|left| left.saturating_sub(1));
        if let Some(recorder) = &mut self.timeline.recorder {
            recorder.push(record);
            if recorder.wants_snapshot(self.world.len()) {
                recorder.add_snapshot(&snapshot);
            }
        }
        self.stream_recording();
        Some((snapshot, ending.unwrap_or(Ok(()))))
    }

    fn has_confirmed_end(&self) -> bool {
        self.endings.ticks_left == Some(0)
            || self
                .timeline
                .predictions
                .as_ref()
                .is_some_and(|it| it.has_ended)
    }

    fn set_session(&mut self, session: impl Session + 'static) {
        self.plugins.session = Some(Box::new(session));
    }

    fn take_input_as(&mut self, player: usize, of: usize, tick: u64) -> Result<PlayerInput> {
        let (own, local) = match self.script.is_for_several() {
            true => (player, of),
            false => (0, 1),
        };
        self.bindings().set_players(local);
        self.set_local_player(player - own);
        Ok(self.take_input_at(tick)?.player(own).clone())
    }

    fn set_local_player(&mut self, player: usize) {
        quadrille_input::set_first_player(self.bindings(), player);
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
        match &self.timeline.predictions {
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
