//! Moves a session through its phases: waiting for the handshakes, beginning a round, and leaving.

use std::time::Duration;

use quadrille_ecs::{Error, Result};
use quadrille_runtime::{Game, Rollback};

use super::{MatchPhase, MatchSession};
use crate::link::Link;
use crate::network::{NetworkEvent, PlayerState};
use crate::packet::Stage;
use crate::round::{PlayerSlot, Round};

/// How long a machine waits for an answer to its goodbye, unless the game has reached its end.
pub const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);

impl MatchSession {
    /// Begins to leave, which takes at most `max_wait`. The first error is the one that is kept.
    pub(super) fn end(&mut self, outcome: Result, max_wait: Duration) {
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
        if !self.is_ending() {
            self.received_ticks.clear();
            let until = self.now + max_wait;
            self.enter(MatchPhase::Leaving { until });
        }
    }

    pub(super) fn fail(&mut self, cause: String) {
        self.end(Err(Error::new(cause)), GOODBYE_TIMEOUT);
    }

    pub(super) fn update_phase(&mut self, game: &mut Game) -> Result {
        match self.phase {
            MatchPhase::Joining => self.await_handshakes(game),
            MatchPhase::Leaving { until } => self.say_goodbye(until),
            MatchPhase::Gathering | MatchPhase::Playing(_) => {
                self.detect_departures();
                self.check_progress();
                if matches!(self.phase, MatchPhase::Gathering) {
                    self.gather(game)?;
                }
            }
            MatchPhase::Over => {}
        }
        Ok(())
    }

    pub(super) fn missing_peers(&self) -> String {
        let absent = self.links.iter().filter(|link| link.hello.is_none());
        Vec::from_iter(absent.map(Link::to_string)).join(" and ")
    }

    fn await_handshakes(&mut self, game: &Game) {
        if self.links.iter().all(|link| link.hello.is_some()) {
            self.enter(MatchPhase::Gathering);
            if game.has_confirmed_end() {
                self.end(Ok(()), GOODBYE_TIMEOUT);
            }
        } else if self.now >= 3 * self.settings.timeout {
            self.fail(format!(
                "no answer from {} in {:.1?}\n  help: check that it runs, that each side has the \
                 other's address, and that no firewall blocks the port",
                self.missing_peers(),
                3 * self.settings.timeout
            ));
        }
    }

    fn say_goodbye(&mut self, until: Duration) {
        let is_done_with = |link: &Link| {
            // One that has every tick can finish without an answer, and may have.
            let is_served = link.is_leaving() || link.status.known >= self.history.len;
            link.nonce == 0
                || link.state == PlayerState::Lost
                || link.status.stage == Stage::Left
                || link.is_handover_done(&self.history)
                || (is_served || link.is_gone()) && self.now - link.heard_at >= GOODBYE_TIMEOUT
        };
        if self.now >= until || self.links.iter().all(is_done_with) {
            self.enter(MatchPhase::Over);
        }
    }

    pub(super) fn end_round(&mut self) {
        if matches!(self.phase, MatchPhase::Playing(_)) {
            self.enter(MatchPhase::Gathering);
        }
    }

    /// A peer that answers and never plays must not hold the others for ever.
    fn check_progress(&mut self) {
        let max_wait = self.settings.timeout * if self.has_begun { 2 } else { 4 };
        if self.is_spectator() || self.is_ending() || self.now - self.progress_at < max_wait {
            return;
        }
        let awaited = self.awaited().map(|link| self.links[link].to_string());
        self.fail(format!(
            "the match has stood still at tick {} for {max_wait:.1?}, waiting for {}",
            self.confirmed_count(),
            awaited.as_deref().unwrap_or("the other players")
        ));
    }

    /// The link that the game is held up by, if it is.
    pub(super) fn awaited(&self) -> Option<usize> {
        match &self.phase {
            MatchPhase::Playing(round) => round.slowest_link(),
            _ => (self.links.iter())
                .position(|link| link.is_live_player() && !self.agrees_with(link)),
        }
    }

    fn agrees_with(&self, link: &Link) -> bool {
        let tick = match link.status.stage {
            Stage::Gathering => link.status.known,
            Stage::Playing(first_tick) => first_tick,
            _ => return false,
        };
        (link.status.gone, tick) == (self.gone, self.history.len)
    }

    /// Runs between rounds: begins the next once all the players agree, or ends the match.
    fn gather(&mut self, game: &mut Game) -> Result {
        let mut leavers = self
            .links
            .iter()
            .filter(|link| !link.is_spectator && link.is_gone());
        let is_alone = !self.links.iter().any(Link::is_live_player);
        if self.is_spectator() {
            if self.known() > 0 {
                self.begin();
            }
            if is_alone && self.received_ticks.is_empty() {
                self.end_alone(game);
            }
        } else if let Some(link) = leavers.next().filter(|_| !self.has_begun && !is_alone) {
            self.fail(format!("{link} has gone before the match began"));
        } else if is_alone && !(self.settings.goes_on_alone && self.has_begun) {
            self.end_alone(game);
        } else if self.awaited().is_none() {
            self.begin_round(game)?;
        }
        Ok(())
    }

    fn begin_round(&mut self, game: &mut Game) -> Result {
        let slot = |player| {
            let link = (self.links.iter())
                .position(|it| it.is_live_player() && it.player() == Some(player));
            match link {
                _ if self.settings.player == Some(player) => PlayerSlot::Local,
                Some(link) => PlayerSlot::Link(link),
                None => PlayerSlot::Empty,
            }
        };
        let slots = Vec::from_iter((0..self.players()).map(slot));
        let hellos =
            (self.links.iter().filter(|link| !link.is_spectator)).flat_map(|link| &link.hello);
        let delays = hellos.map(|hello| usize::from(hello.input_delay));
        let delay = delays.fold(self.settings.input_delay, usize::max);
        game.roll_back(0)?;
        let round = Round::new(
            game,
            slots,
            self.history.len,
            delay,
            self.settings.prediction,
        )?;
        self.enter(MatchPhase::Playing(Box::new(round)));
        self.gone_before_round = self.gone;
        self.begin();
        Ok(())
    }

    fn begin(&mut self) {
        if std::mem::replace(&mut self.has_begun, true) {
            return;
        }
        match self.settings.player {
            Some(player) => tracing::info!("playing as player {player} of {}", self.players()),
            None => tracing::info!("watching {} players", self.players()),
        }
        for link in self.links.iter_mut().filter(|link| !link.is_gone()) {
            link.state = PlayerState::Playing;
        }
        self.events.push(NetworkEvent::Began);
    }
}
