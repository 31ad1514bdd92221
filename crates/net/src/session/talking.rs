//! Reads the packets that have come, and sends those that are due. Nothing is sent just once: each
//! machine repeats what it has to say until the answer shows that it was heard.

use std::time::Duration;

use quadrille_ecs::Error;

use super::membership::SHORT_GOODBYE;
use super::{Peer, Phase};
use crate::hello::Hello;
use crate::packet::{Packet, Stage, Status, TickInput};

const STATUS_EVERY: Duration = Duration::from_millis(50);
const TICKS_EVERY: Duration = Duration::from_millis(30);
/// The last status is never answered, so it is sent this many times.
const LAST_WORDS: usize = 4;
/// So that a flood of packets does not stop the game.
const PACKETS_A_TURN: usize = 1024;
const MOST_ARRIVED: usize = 1 << 14;

impl Peer {
    pub(super) fn listen(&mut self) {
        for _ in 0..PACKETS_A_TURN {
            let Some((from, bytes)) = self.transport.receive() else {
                break;
            };
            match Packet::open(&bytes, self.hello.nonce).filter(|_| from < self.links.len()) {
                Some(Packet::Hello(hello)) => self.hear_hello(from, hello),
                Some(packet) if self.links[from].hello.is_some() => self.hear(from, packet),
                _ => tracing::debug!("dropped a packet of {} bytes", bytes.len()),
            }
        }
    }

    fn hear_hello(&mut self, from: usize, hello: Hello) {
        let link = &mut self.links[from];
        if link.hello.is_some() || !hello.is_sound() {
            return;
        }
        if link.nonce != hello.nonce {
            (link.nonce, link.told) = (hello.nonce, None);
        }
        if hello.echo != self.hello.nonce {
            return;
        }
        let twin = self.links.iter().find(|other| {
            other.player().is_some() && other.player() == hello.player.map(usize::from)
        });
        let twin = twin.map(|twin| format!("it has the same number as {twin}"));
        let link = &mut self.links[from];
        let mismatch = self.hello.mismatch(&hello, link.is_spectator).or(twin);
        let refusal = mismatch.map(|cause| format!("cannot play with {link}: {cause}"));
        (link.hello, link.heard_at, link.told) = (Some(hello), self.now, None);
        link.answered_at = self.now;
        if let Some(refusal) = refusal {
            self.end(Err(Error::new(refusal)), SHORT_GOODBYE);
        }
    }

    fn hear(&mut self, from: usize, packet: Packet) {
        let link = &mut self.links[from];
        link.heard_at = self.now;
        match (packet, &mut self.phase) {
            (Packet::Status { serial, status }, _) => link.hear(serial, status, self.now),
            _ if !link.is_live_player() => {}
            (Packet::Ticks { first, ticks }, Phase::Gathering) => self.hear_ticks(first, &ticks),
            (Packet::Round { gone, message }, Phase::Playing(round)) if gone == self.gone => {
                round.receive(from, message, self.now);
            }
            _ => {}
        }
    }

    fn hear_ticks(&mut self, first: u64, ticks: &[TickInput]) {
        let (players, room) = (self.players(), MOST_ARRIVED - self.arrived.len());
        if let Some(known) = self
            .known()
            .checked_sub(first)
            .and_then(|it| it.try_into().ok())
        {
            let news = ticks.iter().skip(known).take(room);
            self.arrived
                .extend(news.map_while(|tick| tick.read(players)));
        }
    }

    /// How many confirmed ticks this machine has, run or not.
    pub(super) fn known(&self) -> u64 {
        self.ledger.len + self.arrived.len() as u64
    }

    pub(super) fn speak(&mut self) {
        if let Phase::Playing(round) = &mut self.phase {
            for (to, message) in round.collect(self.now) {
                let gone = self.gone;
                self.send(to, &Packet::Round { gone, message });
            }
        }
        for to in 0..self.links.len() {
            if self.links[to].is_spoken_to(self.now) {
                self.send_ticks(to);
                self.send_status(to);
            }
        }
        let live = || self.links.iter().filter(|link| !link.is_gone());
        let least = |values: Option<u64>| values.unwrap_or(u64::MAX);
        let hearers = || live().filter(|_| !self.is_spectator());
        let known = least(hearers().map(|link| link.status.known).min());
        // One that is leaving still waits to hear the last checksums.
        let listeners = self.links.iter().filter(|link| link.is_spoken_to(self.now));
        let heard = least(listeners.map(|link| link.status.heard).min());
        let checkers = self
            .links
            .iter()
            .filter(|link| link.is_live_player() || self.is_spectator());
        let checked = least(checkers.map(|link| link.checked).min());
        self.ledger.trim(known, heard, checked);
    }

    fn send_ticks(&mut self, to: usize) {
        let is_giver = !self.is_spectator();
        let link = &mut self.links[to];
        let is_taker = link.status.stage == Stage::Gathering && !link.is_gone();
        if is_giver && is_taker && self.now - link.ticks_sent_at >= TICKS_EVERY {
            link.ticks_sent_at = self.now;
            for packet in self.ledger.packets_after(link.status.known) {
                self.send(to, &packet);
            }
        }
    }

    fn send_status(&mut self, to: usize) {
        let stage = match &self.phase {
            Phase::Joining => Stage::Joining,
            Phase::Gathering => Stage::Gathering,
            Phase::Playing(round) => Stage::Playing(round.first_tick),
            Phase::Leaving { .. } => Stage::Leaving,
            Phase::Over => Stage::Left,
        };
        let mut report = self.agreement.report();
        // Nobody is to be left out for the sake of a machine that is going.
        report.is_ready &= !self.is_ending();
        let (known, link) = (self.known(), &mut self.links[to]);
        let news = (stage, self.gone, report, link.is_gone());
        if link
            .told
            .is_some_and(|(at, told)| told == news && self.now - at < STATUS_EVERY)
        {
            return;
        }
        link.told = Some((self.now, news));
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
                last_sum: self.ledger.last_sum.min(link.last_shared_sum),
                sums: (self.ledger).sums_between(link.status.heard, link.last_shared_sum),
            },
        });
        for _ in 0..if stage == Stage::Left { LAST_WORDS } else { 1 } {
            hello
                .iter()
                .chain(&status)
                .for_each(|packet| self.send(to, packet));
        }
    }

    fn send(&mut self, to: usize, packet: &Packet) {
        if let Some(bytes) = packet.seal(self.links[to].nonce) {
            self.transport.send(to, &bytes);
        }
    }
}
