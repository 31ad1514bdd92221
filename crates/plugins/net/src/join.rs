//! `Match`, the builder that configures this machine's part in a match and joins it.

use std::time::Duration;

use quadrille_ecs::{Error, Result};
use quadrille_runtime::{Game, Plugin, Rollback};

use crate::session::MatchSession;
use crate::settings::MatchSettings;
use crate::transport::Transport;

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// This machine's part in a network match. Give it to `App::network`, or [`join`](Self::join) with it.
#[must_use = "a `Match` does nothing until it is joined"]
pub struct Match {
    transport: Box<dyn Transport>,
    settings: MatchSettings,
}

impl Match {
    /// Plays as this player, counting from 0. The transport's peers are all the other players, in any order.
    pub fn player(player: usize, transport: impl Transport) -> Self {
        Self::new(Some(player), transport)
    }

    /// Watches. The transport's one peer is a player who lists this machine among its
    /// [`spectators`](Self::with_spectators).
    pub fn spectator(transport: impl Transport) -> Self {
        Self::new(None, transport)
    }

    fn new(player: Option<usize>, transport: impl Transport) -> Self {
        let settings = MatchSettings {
            player,
            spectators: 0,
            input_delay: 2,
            prediction: 8,
            timeout: Duration::from_secs(10),
            goes_on_alone: false,
            shows_notices: true,
        };
        let transport = Box::new(transport);
        Self {
            transport,
            settings,
        }
    }

    /// Says that the last `count` of the transport's peers only watch: up to 16.
    pub fn with_spectators(mut self, count: usize) -> Self {
        self.settings.spectators = count;
        self
    }

    /// The ticks between a press and its effect, in which it can reach the others: 2 by default, and
    /// at most 12. A match has the longest delay that any of its players asks for.
    pub fn with_input_delay(mut self, ticks: usize) -> Self {
        self.settings.input_delay = ticks;
        self
    }

    /// How many ticks this machine runs on guessed input before it waits: 8 by default, and at most
    /// 40. With 0 it never rolls back, and the input delay is at least 1.
    pub fn with_prediction(mut self, ticks: usize) -> Self {
        self.settings.prediction = ticks;
        self
    }

    /// How long a peer may be silent before it is dropped: 10 seconds by default. A player is
    /// dropped after the shortest timeout of the others. A match may stand still for twice this, and
    /// peers have three times this to join.
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = timeout.min(LONGEST_TIMEOUT);
        self
    }

    /// Whether the game goes on when all the other players have gone. By default it ends.
    pub fn with_solo_play(mut self, goes_on: bool) -> Self {
        self.settings.goes_on_alone = goes_on;
        self
    }

    /// Whether the picture says whom the game is waiting for, as it does by default.
    pub fn with_notices(mut self, shows: bool) -> Self {
        self.settings.shows_notices = shows;
        self
    }

    /// Runs the game's `Start` if that is due, and puts the game in the match. It does not wait: the
    /// game's frames and ticks meet the others. [`Game::leave_match`] takes it out again.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, `Start` fails, or the game is in a match or a replay.
    pub fn join(mut self, game: &mut Game) -> Result {
        let peers = self.transport.peers().len();
        if let Some(fault) = self.settings.fault(peers) {
            return Err(Error::new(format!("cannot join the match: {fault}")));
        }
        if self.settings.prediction == 0 {
            self.settings.input_delay = self.settings.input_delay.max(1);
        }
        game.begin_predicting()?;
        let session = MatchSession::new(game, self.transport, self.settings);
        let session = session.inspect_err(|_| drop(game.end_predicting()))?;
        game.set_session(session);
        Ok(())
    }
}

/// Joins the match when the game starts.
impl Plugin for Match {
    const NAME: &str = "quadrille:match";

    fn build(self, game: &mut Game) -> Result {
        *game.pending_join() = Some(Box::new(|game| self.join(game)));
        Ok(())
    }
}
