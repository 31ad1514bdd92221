//! Controls whether the game runs and how fast, and keeps its history and the error or panic that
//! stopped it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

const HISTORY_BUDGET: usize = 512 << 20;

pub enum Failure {
    Error(Error),
    Panic(Box<dyn Any + Send>),
}

impl Failure {
    pub fn raise(self) -> Result {
        match self {
            Self::Error(error) => Err(error),
            Self::Panic(payload) => resume_unwind(payload),
        }
    }
}

pub struct PlaybackControl {
    pub is_paused: bool,
    pub speed: f64,
    /// Whether the user wants a history, which costs a snapshot in each tick.
    wants_history: bool,
    /// Whether the editor started the game's history, and so drops it on closing.
    owns_history: bool,
    failure: Option<Failure>,
    /// Whether `Frame` or `Draw` panicked, and so would again in each frame.
    cannot_present: bool,
    /// The checksum of a world that differs from its history only by edits that were made again after a seek.
    provisional: Option<u64>,
}

impl Default for PlaybackControl {
    fn default() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            wants_history: true,
            owns_history: false,
            failure: None,
            cannot_present: false,
            provisional: None,
        }
    }
}

impl PlaybackControl {
    pub fn begin(&mut self, game: &mut Game) -> Result {
        // A run with a tick limit is scripted, and the script is waiting for it to end.
        self.is_paused = game.ticks_left().is_none() && !game.is_in_match();
        self.want_history(game, self.wants_history)
    }

    pub fn end(&mut self, game: &mut Game) {
        self.take_failure();
        self.drop_history(game);
    }

    pub fn want_history(&mut self, game: &mut Game, is_wanted: bool) -> Result {
        self.wants_history = is_wanted;
        if !is_wanted {
            self.drop_history(game);
        } else if game.history().is_none() && !game.is_in_match() && !game.is_held() {
            game.keep_recent_history(HISTORY_BUDGET)?;
            self.owns_history = true;
        }
        Ok(())
    }

    /// Starts the history here, as the past no longer fits the edits. Edit mode has none.
    pub fn restart_history(&mut self, game: &mut Game) -> Result {
        game.drop_history();
        self.owns_history = self.wants_history && !game.is_held() && self.failure.is_none();
        if self.owns_history {
            game.keep_history(HISTORY_BUDGET)
        } else {
            Ok(())
        }
    }

    /// Says that the changes since the last seek need not be kept, so that the ticks after it stay in reach.
    pub fn mark_as_provisional(&mut self, game: &mut Game) -> Result {
        self.provisional = Some(game.checksum()?);
        Ok(())
    }

    fn keep_changes(&mut self, game: &mut Game) -> Result {
        match self.provisional {
            Some(checksum) if checksum == game.checksum()? => Ok(()),
            _ => game.keep_changes(),
        }
    }

    fn drop_history(&mut self, game: &mut Game) {
        if std::mem::take(&mut self.owns_history) {
            game.drop_history();
        }
    }

    /// The speed to run at, or `None` where the editor cannot set it: in a network match.
    pub fn speed_now(&self, game: &Game) -> Option<f64> {
        let speed = if self.is_paused { 0.0 } else { self.speed };
        (!game.is_in_match() || self.failure.is_some()).then_some(speed)
    }

    pub fn play_or_pause(&mut self) {
        self.is_paused = !self.is_paused;
        self.take_failure();
    }

    /// Whether the history has the next tick.
    pub fn has_next_tick(&mut self, game: &mut Game) -> Result<bool> {
        self.keep_changes(game)?;
        Ok(game
            .history()
            .is_some_and(|it| it.ticks().contains(&(game.tick_count() + 1))))
    }

    /// Runs one new tick.
    pub fn step(&mut self, game: &mut Game) {
        self.is_paused = true;
        self.take_failure();
        self.run_guarded(false, || game.tick());
    }

    /// Pauses at the tick in the history that is nearest to this one.
    pub fn seek(&mut self, game: &mut Game, tick: u64) -> Result {
        self.is_paused = true;
        // The state after a panic in mid-tick is not worth keeping, and would restart the history.
        if !matches!(self.take_failure(), Some(Failure::Panic(_))) {
            self.keep_changes(game)?;
        }
        self.provisional = None;
        let history = game
            .history()
            .ok_or_else(|| Error::new("Turn on History to go back"))?;
        let tick = tick.clamp(*history.ticks().start(), *history.ticks().end());
        self.run_guarded(false, || game.seek(tick));
        Ok(())
    }

    /// Calls `run`, and returns `false` if it failed or panicked. The first failure is kept.
    /// `is_presentation` means that it runs no tick; after one such call panics, the rest are
    /// skipped.
    pub fn run_guarded(&mut self, is_presentation: bool, run: impl FnOnce() -> Result) -> bool {
        if is_presentation && self.cannot_present {
            return true;
        }
        let failure = match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(())) => return true,
            Ok(Err(error)) => Failure::Error(error),
            Err(payload) => Failure::Panic(payload),
        };
        self.cannot_present |= is_presentation && matches!(failure, Failure::Panic(_));
        self.failure.get_or_insert(failure);
        false
    }

    pub fn take_failure(&mut self) -> Option<Failure> {
        self.cannot_present = false;
        self.failure.take()
    }

    pub fn failure_text(&self) -> Option<String> {
        let cause = match self.failure.as_ref()? {
            Failure::Error(error) => error.to_string(),
            Failure::Panic(payload) => {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                text.or(payload.downcast_ref::<&str>().copied())
                    .unwrap_or("a panic")
                    .to_owned()
            }
        };
        Some(format!("The game stopped: {cause}"))
    }
}
