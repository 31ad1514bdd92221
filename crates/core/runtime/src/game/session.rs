//! The `Session` trait, through which a network match decides when ticks run, whichever loop is
//! driving the game.

use quadrille_ecs::Result;

use super::{Game, Rollback};
use crate::pacing::CATCH_UP_BUDGET;
use crate::time::Time;

/// Puts a game that is set up into a network match.
pub type Join = Box<dyn FnOnce(&mut Game) -> Result + Send>;

/// Why [`Session::poll`] is being called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PollReason {
    /// A frame begins. No tick is due.
    Frame,
    /// The clock says that a tick is due.
    Due,
    /// A tick is wanted as soon as it can be had.
    Eager,
}

/// This machine's part in a match. It moves the game on through [`Rollback::predict`].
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
    /// Says goodbye to the other machines of a network match, which can take a moment, and puts the
    /// game at the last tick that is confirmed. From there it can go on alone. Outside a match it
    /// does nothing.
    pub fn leave_match(&mut self) -> Result {
        let Some(mut session) = self.plugins.session.take() else {
            return Ok(());
        };
        let (was_asked_to_end, mut outcome) = (self.is_asked_to_end(), Ok(()));
        session.leave();
        while !session.is_over() && outcome.is_ok() {
            session.wait();
            outcome = session.poll(self, PollReason::Eager).map(drop);
            // No answer reaches a page while it is busy here.
            if cfg!(target_family = "wasm") {
                break;
            }
        }
        session.close(self);
        self.world.resource_mut::<crate::exit::Exit>()?.requested |= was_asked_to_end;
        outcome.and(self.end_predicting())
    }

    fn with_session(&mut self, run: impl FnOnce(&mut Self, &mut dyn Session) -> Result) -> Result {
        // After a panic the session is dropped, which tells the others.
        let Some(mut session) = self.plugins.session.take() else {
            return Ok(());
        };
        let outcome = run(self, &mut *session);
        self.plugins.session = Some(session);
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
        let speed = self
            .plugins
            .session
            .as_ref()
            .map_or(1.0, |session| session.speed());
        let began = self.files.platform.now();
        let delta = self.clock.pacing.read(began, speed).div_f64(speed);
        let due = (self.clock.pacing).take_due(self.world.resource::<Time>()?.period());
        if let Some(predictions) = &mut self.timeline.predictions {
            predictions.is_displayed = true;
        }
        self.with_session(|game, session| {
            session.poll(game, PollReason::Frame)?;
            for _ in 0..due {
                if !session.poll(game, PollReason::Due)? {
                    game.clock.interpolating = false;
                    break;
                }
                if game.files.platform.now().saturating_sub(began) >= CATCH_UP_BUDGET {
                    break;
                }
            }
            Ok(())
        })?;
        self.run_frame_systems(delta)
    }
}
