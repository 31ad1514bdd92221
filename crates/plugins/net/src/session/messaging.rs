//! Handles incoming packets, and sends those that are due. Nothing is sent just once: each machine
//! resends until the answer shows that the packet has arrived.

use std::time::Duration;

use super::{MatchPhase, MatchSession};
use crate::hello::Hello;
use crate::packet::{Packet, Stage, Status, TickInput};

const STATUS_EVERY: Duration = Duration::from_millis(50);
const TICKS_EVERY: Duration = Duration::from_millis(30);
/// The last status is never answered, so it is sent this many times.
const FINAL_STATUS_REPEATS: usize = 4;
/// The most packets that are read in a turn, so that a flood of them does not stop the game.
const PACKETS_PER_TURN: usize = 1024;
const MAX_RECEIVED_TICKS: usize = 1 << 14;

impl MatchSession {
    pub(super) fn receive_packets(&mut self) {
        for _ in 0..PACKETS_PER_TURN {
            let Some((from, bytes)) = self.transport.receive() else {
                break;
            };
            match Packet::decode(&bytes, self.hello.nonce).filter(|_| from < self.links.len()) {
                Some(Packet::Hello(hello)) => self.receive_hello(from, hello),
                Some(packet) if self.links[from].hello.is_some() => {
                    self.receive_packet(from, packet)
                }
                _ => tracing::debug!("dropped a packet of {} bytes", bytes.len()),
            }
        }
    }

    fn receive_hello(&mut self, from: usize, hello: Hello) {
        let link = &mut self.links[from];
        if link.hello.is_some() || !hello.is_valid() {
            return;
        }
        if link.nonce != hello.nonce {
            (link.nonce, link.last_status_sent) = (hello.nonce, None);
        }
        if hello.echo != self.hello.nonce {
            return;
        }
        let duplicate = self.links.iter().find(|other| {
            other.player().is_some() && other.player() == hello.player.map(usize::from)
        });
        let duplicate = duplicate.map(|duplicate| format!("it has the same number as {duplicate}"));
        let link = &mut self.links[from];
        let mismatch = self.hello.mismatch(&hello, link.is_spectator).or(duplicate);
        let refusal = mismatch.map(|cause| format!("cannot play with {link}: {cause}"));
        (link.hello, link.heard_at, link.last_status_sent) = (Some(hello), self.now, None);
        link.answered_at = self.now;
        if let Some(refusal) = refusal {
            self.fail(refusal);
        }
    }

    fn receive_packet(&mut self, from: usize, packet: Packet) {
        let link = &mut self.links[from];
        link.heard_at = self.now;
        match (packet, &mut self.phase) {
            (Packet::Status { serial, status }, _) => link.receive_status(serial, status, self.now),
            _ if !link.is_live_player() => {}
            (Packet::Ticks { first, ticks }, MatchPhase::Gathering) => {
                self.receive_ticks(first, &ticks)
            }
            (Packet::Round { gone, message }, MatchPhase::Playing(round)) if gone == self.gone => {
                round.receive(from, message, self.now);
            }
            _ => {}
        }
    }

    fn receive_ticks(&mut self, first: u64, ticks: &[TickInput]) {
        let (players, room) = (
            self.players(),
            MAX_RECEIVED_TICKS - self.received_ticks.len(),
        );
        if let Some(known) = self
            .known()
            .checked_sub(first)
            .and_then(|it| it.try_into().ok())
        {
            let news = ticks.iter().skip(known).take(room);
            self.received_ticks
                .extend(news.map_while(|tick| tick.read(players)));
        }
    }

    /// How many confirmed ticks this machine has, run or not.
    pub(super) fn known(&self) -> u64 {
        self.history.len + self.received_ticks.len() as u64
    }

    pub(super) fn send_packets(&mut self) {
        if let MatchPhase::Playing(round) = &mut self.phase {
            for (to, message) in round.take_outgoing(self.now) {
                let gone = self.gone;
                self.send(to, &Packet::Round { gone, message });
            }
        }
        for to in 0..self.links.len() {
            if self.links[to].needs_status(self.now) {
                self.send_ticks(to);
                self.send_status(to);
            }
        }
        let live = || self.links.iter().filter(|link| !link.is_gone());
        let least = |values: Option<u64>| values.unwrap_or(u64::MAX);
        let hearers = || live().filter(|_| !self.is_spectator());
        let known = least(hearers().map(|link| link.status.known).min());
        // One that is leaving still waits to hear the last checksums.
        let listeners = self.links.iter().filter(|link| link.needs_status(self.now));
        let heard = least(listeners.map(|link| link.status.heard).min());
        let checkers = self
            .links
            .iter()
            .filter(|link| link.is_live_player() || self.is_spectator());
        let checked = least(checkers.map(|link| link.checked).min());
        self.history.trim(known, heard, checked);
    }

    fn send_ticks(&mut self, to: usize) {
        let is_giver = !self.is_spectator();
        let link = &mut self.links[to];
        let is_taker = link.status.stage == Stage::Gathering && !link.is_gone();
        if is_giver && is_taker && self.now - link.ticks_sent_at >= TICKS_EVERY {
            link.ticks_sent_at = self.now;
            for packet in self.history.packets_after(link.status.known) {
                self.send(to, &packet);
            }
        }
    }

    fn send_status(&mut self, to: usize) {
        let stage = match &self.phase {
            MatchPhase::Joining => Stage::Joining,
            MatchPhase::Gathering => Stage::Gathering,
            MatchPhase::Playing(round) => Stage::Playing(round.first_tick),
            MatchPhase::Leaving { .. } => Stage::Leaving,
            MatchPhase::Over => Stage::Left,
        };
        let mut report = self.agreement.report();
        // A machine that is leaving is never ready, so that nobody is left out of a group for its
        // sake.
        report.is_ready &= !self.is_ending();
        let (known, link) = (self.known(), &mut self.links[to]);
        let news = (stage, self.gone, report, link.is_gone());
        if link.last_status_sent.is_some_and(|(at, last_status_sent)| {
            last_status_sent == news && self.now - at < STATUS_EVERY
        }) {
            return;
        }
        link.last_status_sent = Some((self.now, news));
        let hello = (link.serial == 0).then(|| {
            let mut hello = self.hello.clone();
            (hello.echo, hello.is_to_spectator) = (link.nonce, link.is_spectator);
            Packet::Hello(hello)
        });
        self.serial += 1;
        let status = link.hello.is_some().then(|| Packet::Status {
            serial: self.serial,
            status: Status {
                stage,
                gone: self.gone,
                report,
                timeout: self.settings.timeout,
                ack: link.serial,
                has_let_go: link.is_gone(),
                known,
                heard: link.heard,
                last_sum: self.history.last_sum.min(link.last_shared_checksum),
                sums: (self.history)
                    .checksums_between(link.status.heard, link.last_shared_checksum),
            },
        });
        let repeats = match stage {
            Stage::Left => FINAL_STATUS_REPEATS,
            _ => 1,
        };
        for _ in 0..repeats {
            for packet in hello.iter().chain(&status) {
                self.send(to, packet);
            }
        }
    }

    fn send(&mut self, to: usize, packet: &Packet) {
        if let Some(bytes) = packet.encode(self.links[to].nonce) {
            self.transport.send(to, &bytes);
        }
    }
}
