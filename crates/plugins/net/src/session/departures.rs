//! Detects peers that have left or timed out, and ends the match on a machine that is left alone.

use std::time::Duration;

use quadrille_runtime::Game;

use super::MatchSession;
use super::membership::GOODBYE_TIMEOUT;
use crate::agreement::Cause;
use crate::link::Link;
use crate::network::{NetworkEvent, PlayerState};
use crate::packet::Stage;

impl MatchSession {
    pub(super) fn detect_departures(&mut self) {
        if self.is_spectator() {
            return self.follow_host();
        }
        self.follow_players();
        for number in 0..self.links.len() {
            let link = &self.links[number];
            if link.is_spectator && !link.is_gone() {
                self.follow_directly(number, link.is_leaving());
            }
        }
    }

    /// Between a spectator and its host there is nobody else to agree with.
    fn follow_directly(&mut self, number: usize, has_left: bool) {
        if has_left {
            self.set_state(number, PlayerState::Left);
        } else if self.now - self.links[number].heard_at >= self.settings.timeout {
            self.set_state(number, PlayerState::Lost);
        }
    }

    fn follow_host(&mut self) {
        let host = &self.links[0];
        if host.is_gone() {
            return;
        }
        if host.status.has_let_go {
            return self.fail(self.explain(host, Cause::Deaf));
        }
        let newly_gone = host.status.gone & !self.gone;
        self.follow_directly(0, self.has_left(host));
        for player in (0..self.players()).filter(|player| newly_gone >> player & 1 == 1) {
            tracing::info!("player {player} has left");
            self.gone |= 1 << player;
            self.events
                .push(NetworkEvent::Player(player, PlayerState::Left));
        }
    }

    /// Gives the agreement what the others say and what this machine has seen, and acts on the result.
    fn follow_players(&mut self) {
        let others = Vec::from_iter(
            (self.links.iter().enumerate())
                .filter_map(|(number, link)| Some((number, link.player()?))),
        );
        let before = self.agreement.cuts();
        for &(number, player) in &others {
            (self.agreement).hear(player, self.links[number].status.report);
        }
        for &(number, player) in &others {
            if self.agreement.cause(player).is_none()
                && let Some(cause) = self.reason_to_cut(&self.links[number])
            {
                self.agreement.cut(player, cause);
            }
        }
        self.agreement.decide();
        // The next step may have to wait a whole timeout for another link to fail.
        if self.agreement.cuts() != before {
            self.progress_at = self.now;
        }
        for (number, player) in others {
            match self.agreement.cause(player) {
                _ if self.links[number].is_gone() => {}
                Some(Cause::Left) => self.set_state(number, PlayerState::Left),
                Some(_) => self.set_state(number, PlayerState::Lost),
                // Its last ticks can only be taken between rounds.
                None if self.links[number].is_leaving() => self.end_round(),
                None => {}
            }
        }
    }

    /// Whether a player has said goodbye, and has nothing more to hand over.
    fn has_left(&self, link: &Link) -> bool {
        let status = &link.status;
        let has_its_all = self.known() >= status.known && link.heard >= status.last_sum;
        link.is_leaving() && (has_its_all || status.stage == Stage::Left)
    }

    /// Why this machine gives up on the link to another player, if it does.
    fn reason_to_cut(&self, link: &Link) -> Option<Cause> {
        let timeout = self.timeout_for(link);
        if self.has_left(link) {
            Some(Cause::Left)
        } else if link.is_gone() || self.now - link.heard_at >= timeout {
            Some(Cause::Silent)
        } else if self.now - link.answered_at >= timeout + timeout / 4 {
            // It would have reported the cut by now, unless its timeout is longer or the report was
            // lost.
            Some(Cause::Deaf)
        } else {
            None
        }
    }

    /// The shortest timeout among the players who are kept waiting when this link fails.
    fn timeout_for(&self, link: &Link) -> Duration {
        (self.players_of_last_round())
            .filter(|other| other.player() != link.player() && other.serial > 0)
            .map(|other| other.status.timeout)
            .fold(self.settings.timeout, Duration::min)
    }

    /// The other players of the newest round, or all of them before the first.
    fn players_of_last_round(&self) -> impl Iterator<Item = &Link> {
        let has_slot = |player: usize| self.gone_before_round >> player & 1 == 0;
        (self.links.iter()).filter(move |link| link.player().is_some_and(has_slot))
    }

    /// Ends the match when no other player is left. That is an error unless the others said goodbye
    /// and no more ticks were asked for.
    pub(super) fn end_alone(&mut self, game: &Game) {
        let tick = self.confirmed_count();
        let lost = (self.players_of_last_round()).filter(|link| link.state == PlayerState::Lost);
        let mut causes = Vec::from_iter(lost.map(|link| {
            let cause = link.player().and_then(|it| self.agreement.cause(it));
            let cause = cause.unwrap_or(Cause::Silent);
            (cause, self.explain(link, cause))
        }));
        if !causes.is_empty() {
            causes.sort();
            let causes = Vec::from_iter(causes.into_iter().map(|cause| cause.1)).join("; ");
            return self.fail(format!("the match ends at tick {tick}: {causes}"));
        }
        let Some(last) = self.players_of_last_round().max_by_key(|it| it.heard_at) else {
            return;
        };
        match game.ticks_left() {
            _ if !self.has_begun => self.fail(format!("{last} has gone before the match began")),
            Some(left) => self.fail(format!(
                "the match ends at tick {tick}, short of tick {}: {last} has left",
                tick.saturating_add(left)
            )),
            None => {
                tracing::info!("the match ends at tick {tick}, as no other player is left");
                self.end(Ok(()), GOODBYE_TIMEOUT);
            }
        }
    }

    fn explain(&self, link: &Link, cause: Cause) -> String {
        match cause {
            Cause::Silent => {
                let timeout = self.timeout_for(link);
                format!("nothing has come from {link} for {timeout:.1?}")
            }
            Cause::Deaf => format!("{link} has dropped this machine, having heard nothing from it"),
            Cause::LeftOut => {
                format!("{link} goes on without this machine, as not all can hear each other")
            }
            Cause::Left => format!("{link} has left"),
        }
    }
}
