//! The `Session` trait, through which a network match decides when ticks run, whichever loop is
//! driving the game.

use quadrille_ecs::Result;

use super::Game;
use crate::pacing::CATCH_UP_BUDGET;
use crate::{PlayerInput, Time};

/// Why [`Session::poll`] is being called.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PollReason {
    /// A frame begins. No tick is due.
    Frame,
    /// The clock says that a tick is due.
    Due,
    /// A tick is wanted as soon as it can be had.
    Eager,
}

/// This machine's part in a match. It moves the game on through [`Game::predict`].
#[doc(hidden)]
pub trait Session: Send {
    /// Exchanges packets with the other machines, without blocking. Returns whether the game
    /// advanced by a tick.
    fn poll(&mut self, game: &mut Game, reason: PollReason) -> Result<bool>;

    /// Blocks briefly, to let packets arrive.
    fn wait(&mut self);

    /// How fast the clock should run to keep in step with the others.
    fn speed(&self) -> f64;

    /// Starts to disconnect. Later calls of `poll` complete that.
    fn leave(&mut self);

    /// Whether there is nothing left to send and no tick left to run.
    fn is_over(&self) -> bool;

    /// Cleans up, so that the game can go on without the session.
    fn close(&mut self, game: &mut Game);
}

/// Network matches.
impl Game {
    /// Hands the ticks to a session, after [`begin_predicting`](Self::begin_predicting).
    #[doc(hidden)]
    pub fn set_session(&mut self, session: impl Session + 'static) {
        self.session = Some(Box::new(session));
    }

    /// Says goodbye to the other machines of a network match, which can take a moment, and puts the
    /// game at the last tick that is confirmed. From there it can go on alone. Outside a match it
    /// does nothing.
    pub fn leave_match(&mut self) -> Result {
        let Some(mut session) = self.session.take() else {
            return Ok(());
        };
        let (was_asked_to_end, mut outcome) = (self.is_asked_to_end(), Ok(()));
        session.leave();
        while !session.is_over() && outcome.is_ok() {
            session.wait();
            outcome = session.poll(self, PollReason::Eager).map(drop);
        }
        session.close(self);
        self.world.resource_mut::<crate::Exit>()?.requested |= was_asked_to_end;
        outcome.and(self.end_predicting())
    }

    /// This machine's input at `tick`, as `player` in a match with `of` players. If the input
    /// script is written for several players, only that player's lines count.
    #[doc(hidden)]
    pub fn take_input_as(&mut self, player: usize, of: usize, tick: u64) -> Result<PlayerInput> {
        let (own, local) = match self.script.is_for_several() {
            true => (player, of),
            false => (0, 1),
        };
        self.bindings().set_players(local);
        self.set_local_player(player - own);
        Ok(self.take_input_at(tick)?.player(own).clone())
    }

    fn with_session(&mut self, run: impl FnOnce(&mut Self, &mut dyn Session) -> Result) -> Result {
        // After a panic the session is dropped, which tells the others.
        let Some(mut session) = self.session.take() else {
            return Ok(());
        };
        let outcome = run(self, &mut *session);
        self.session = Some(session);
        outcome
    }

    pub(super) fn tick_in_match(&mut self) -> Result {
        self.with_session(|game, session| {
            while !session.is_over()
                && !session.poll(game, PollReason::Eager)?
                && !game.is_closing()
            {
                session.wait();
            }
            Ok(())
        })
    }

    /// A tick that has to wait for the others is dropped, so the game never rushes to catch up.
    pub(super) fn frame_in_match(&mut self) -> Result {
        let speed = self.session.as_ref().map_or(1.0, |session| session.speed());
        let began = self.platform.now();
        let delta = self.pacing.read(began, speed).div_f64(speed);
        let due = (self.pacing).take_due(self.world.resource::<Time>()?.period());
        if let Some(predictions) = &mut self.predictions {
            predictions.is_displayed = true;
        }
        self.with_session(|game, session| {
            session.poll(game, PollReason::Frame)?;
            for _ in 0..due {
                if !session.poll(game, PollReason::Due)? {
                    game.interpolating = false;
                    break;
                }
                if game.platform.now().saturating_sub(began) >= CATCH_UP_BUDGET {
                    break;
                }
            }
            Ok(())
        })?;
        self.run_frame_systems(delta)
    }
}
