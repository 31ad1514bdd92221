//! The state of the connection to one peer: its handshake, its newest status, and its checksums.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use crate::agreement::Report;
use crate::hello::Hello;
use crate::history::ConfirmedHistory;
use crate::network::PlayerState;
use crate::packet::{Stage, Status};

/// The most of a peer's checksums that are queued until this machine reaches their ticks.
const MAX_QUEUED_CHECKSUMS: usize = 4096;
/// A peer that has gone is still answered for this long after it went or last sent a packet.
const ANSWERED_FOR: Duration = Duration::from_secs(1);

pub struct Link {
    name: String,
    pub is_spectator: bool,
    /// From its latest hello, until one is accepted. It is 0 before any.
    pub nonce: u64,
    pub hello: Option<Hello>,
    /// Its newest status, which is the default while `serial` is 0.
    pub status: Status,
    pub serial: u64,
    pub state: PlayerState,
    pub heard_at: Duration,
    /// When it last showed that it still hears this machine.
    pub answered_at: Duration,
    pub gone_at: Duration,
    /// No checksum after this tick is sent to it or compared with its own: two players who have
    /// parted may both play on, each in a game of their own.
    pub last_shared_checksum: u64,
    sums: VecDeque<(u64, u64)>,
    /// The ticks of the last of its checksums to arrive, and of the last to be compared.
    pub heard: u64,
    pub checked: u64,
    /// When a status was last sent to it, and the fields of that whose change is sent at once.
    pub last_status_sent: Option<(Duration, (Stage, u8, Report, bool))>,
    pub ticks_sent_at: Duration,
}

impl Link {
    pub fn new(name: String, is_spectator: bool) -> Self {
        Self {
            name,
            is_spectator,
            nonce: 0,
            hello: None,
            status: Status::default(),
            serial: 0,
            state: PlayerState::Joining,
            heard_at: Duration::ZERO,
            answered_at: Duration::ZERO,
            gone_at: Duration::ZERO,
            last_shared_checksum: u64::MAX,
            sums: VecDeque::new(),
            heard: 0,
            checked: 0,
            last_status_sent: None,
            ticks_sent_at: Duration::ZERO,
        }
    }

    pub fn player(&self) -> Option<usize> {
        self.hello.as_ref()?.player.map(usize::from)
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.state, PlayerState::Left | PlayerState::Lost)
    }

    pub fn is_live_player(&self) -> bool {
        !self.is_spectator && !self.is_gone()
    }

    pub fn is_leaving(&self) -> bool {
        matches!(self.status.stage, Stage::Leaving | Stage::Left)
    }

    /// Whether statuses are sent to it. One that is gone gets them until it knows that, or is silent.
    pub fn needs_status(&self, now: Duration) -> bool {
        let is_recent = now - self.heard_at.max(self.gone_at) < ANSWERED_FOR;
        !self.is_gone() || is_recent && !self.status.has_let_go
    }

    /// Takes a status from the peer, unless a newer one has already arrived.
    pub fn receive_status(&mut self, serial: u64, mut status: Status, now: Duration) {
        if serial <= self.serial {
            return;
        }
        if status.ack > self.status.ack {
            self.answered_at = now;
        }
        for (tick, sum) in status.sums.drain(..) {
            if tick > self.heard && self.sums.len() < MAX_QUEUED_CHECKSUMS {
                self.heard = tick;
                // A spectator checks itself, and is no reason to end a match.
                self.sums
                    .extend((!self.is_spectator).then_some((tick, sum)));
            }
        }
        (self.serial, self.status) = (serial, status);
    }

    /// Compares the checksums that both have, and gives the first tick at which they differ.
    pub fn check(&mut self, history: &ConfirmedHistory) -> Option<u64> {
        let last = history.len.min(self.last_shared_checksum);
        while let Some((tick, sum)) = self.sums.pop_front_if(|sum| sum.0 <= last) {
            self.checked = tick;
            if history.sum(tick).is_some_and(|own| own != sum) {
                return Some(tick);
            }
        }
        None
    }

    /// Whether this machine, which is leaving, is done with the peer: the peer knows of the goodbye
    /// and has every tick that it needs, and each has the other's last checksum.
    pub fn is_handover_done(&self, history: &ConfirmedHistory) -> bool {
        let status = &self.status;
        let has_ticks = self.is_leaving() || status.has_let_go && status.known >= history.len;
        let last_in_common = (history.last_sum.min(status.last_sum)).min(self.last_shared_checksum);
        has_ticks && status.heard >= last_in_common && self.heard >= last_in_common
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.player() {
            _ if self.is_spectator => write!(f, "the spectator at {}", self.name),
            Some(player) => write!(f, "player {player} at {}", self.name),
            None => write!(f, "the peer at {}", self.name),
        }
    }
}
