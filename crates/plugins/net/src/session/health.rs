//! Notices peers that are slow or silent, and reports them in the log and the `Network` resource.

use std::time::Duration;

use quadrille_runtime::{Game, PollReason};

use super::{MatchPhase, MatchSession};
use crate::network::{Network, NetworkEvent, PlayerState};

/// How long a silence or a stall lasts before it is reported.
const NOTICEABLE: Duration = Duration::from_secs(1);
/// A missed tick counts for this many that ran, so lag builds up once a quarter of them are missed.
const MISSED_TICK_LAG: u32 = 3;
const SLOW_LAG: u32 = 30 * MISSED_TICK_LAG;
/// A spectator further behind than this is dropped, since its ticks are kept until it has them.
const MAX_TICKS_BEHIND: u64 = 1 << 18;

impl MatchSession {
    pub(super) fn watch_health(&mut self, turn: PollReason, has_ticked: bool) {
        if !self.has_begun || self.is_ending() {
            return;
        }
        let is_running = matches!(&self.phase, MatchPhase::Playing(round) if round.is_running());
        if has_ticked {
            self.lag = self.lag.saturating_sub(1);
        } else if turn == PollReason::Due && is_running {
            self.lag = (self.lag + MISSED_TICK_LAG).min(SLOW_LAG);
        }
        let silence = |link: usize| self.now - self.links[link].heard_at;
        let live =
            Vec::from_iter((0..self.links.len()).filter(|&link| !self.links[link].is_gone()));
        // Everybody waits for one who is silent, so nobody else is to blame then.
        let all_answer = (live.iter())
            .all(|&link| self.links[link].is_spectator || silence(link) < NOTICEABLE / 4);
        let is_held_up = self.lag == SLOW_LAG || self.now - self.progress_at >= NOTICEABLE;
        let slowest = self
            .awaited()
            .filter(|_| is_running && is_held_up && all_answer);
        let states = Vec::from_iter(live.iter().map(|&number| {
            let link = &self.links[number];
            match link.state {
                _ if self.history.len.saturating_sub(link.status.known) > MAX_TICKS_BEHIND => {
                    PlayerState::Lost
                }
                _ if silence(number) >= NOTICEABLE => PlayerState::Silent,
                PlayerState::Silent => PlayerState::Playing,
                PlayerState::Slow if self.lag > 0 || is_held_up => PlayerState::Slow,
                _ if slowest == Some(number) => PlayerState::Slow,
                _ => PlayerState::Playing,
            }
        }));
        for (link, state) in live.into_iter().zip(states) {
            self.set_state(link, state);
        }
    }

    pub(super) fn set_state(&mut self, number: usize, state: PlayerState) {
        let link = &mut self.links[number];
        let before = std::mem::replace(&mut link.state, state);
        match state {
            _ if state == before => return,
            PlayerState::Slow => {
                tracing::warn!("{link} is slow or far away, and the game keeps waiting")
            }
            PlayerState::Silent => tracing::warn!("{link} has gone silent"),
            PlayerState::Left => tracing::info!("{link} has left"),
            PlayerState::Lost => tracing::warn!("{link} is lost, and no longer in the match"),
            _ => tracing::info!("{link} is back in step"),
        }
        if before == PlayerState::Silent && !link.is_spectator {
            (self.lag, self.progress_at) = (0, self.now);
        }
        if link.is_gone() {
            link.gone_at = self.now;
        }
        let Some(player) = link.player() else {
            return;
        };
        self.events.push(NetworkEvent::Player(player, state));
        if link.is_gone() {
            // A spectator plays no ticks but its host's, so all their checksums are shared.
            if self.settings.player.is_some() {
                link.last_shared_checksum = self.history.last_sum;
            }
            self.gone |= 1 << player;
            self.end_round();
        }
    }

    pub(super) fn publish(&mut self, game: &mut Game, turn: PollReason) {
        let Ok(network) = game.transients_mut().resource_mut::<Network>() else {
            return;
        };
        if turn == PollReason::Frame {
            network.events.clear();
        }
        self.events
            .drain(..)
            .for_each(|event| network.report(event));
        (network.confirmed, network.rolled_back) = (self.confirmed_count(), self.rolled_back);
        network.players.clear();
        network
            .players
            .extend((0..self.players()).map(|player| self.describe(player)));
        network.notice = self.notice().filter(|_| self.settings.shows_notices);
    }

    fn describe(&self, player: usize) -> (PlayerState, Option<Duration>) {
        match (
            self.links
                .iter()
                .position(|link| link.player() == Some(player)),
            &self.phase,
        ) {
            (Some(link), MatchPhase::Playing(round)) if !self.links[link].is_gone() => {
                (self.links[link].state, round.ping(link))
            }
            (Some(link), _) => (self.links[link].state, None),
            _ if self.gone >> player & 1 == 1 => (PlayerState::Left, None),
            _ if self.has_begun => (PlayerState::Playing, None),
            _ => (PlayerState::Joining, None),
        }
    }

    fn notice(&self) -> Option<String> {
        let is_awaited = |state| matches!(state, PlayerState::Slow | PlayerState::Silent);
        let awaited = (self.links.iter()).find(|link| !link.is_spectator && is_awaited(link.state));
        match self.phase {
            MatchPhase::Joining => Some(format!("Waiting for {}", self.missing_peers())),
            MatchPhase::Leaving { .. } | MatchPhase::Over => None,
            _ if !self.has_begun => Some("Waiting for the other players".into()),
            _ => awaited.map(|link| format!("Waiting for {link}")),
        }
    }
}
