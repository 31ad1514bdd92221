//! The packets that machines exchange, and their wire format: magic bytes, the packet, and a hash.
//!
//! The hash is seeded with a number that the receiver chose for this match, so it rules out damage
//! and packets of other matches. It is no defence against someone who can read the traffic.

use std::time::Duration;

use bincode::Options;
use quadrille_input::{Input, PlayerInput};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::agreement::Report;
use crate::ggrs_message::Message;
use crate::hello::Hello;

/// The most bytes in a packet, which is room for one tick of the largest input of four players.
pub const MAX_PACKET: usize = 4400;
/// A packet takes no more ticks once it is this long, so that it crosses the internet in one piece.
pub const FULL_PACKET: usize = 1100;
const MAGIC: &[u8] = b"Qd";

#[derive(Debug, Serialize, Deserialize)]
pub enum Packet {
    /// This keeps its place and its layout in every release, so that any two can refuse each other.
    Hello(Hello),
    Status {
        serial: u64,
        status: Status,
    },
    /// Confirmed ticks, for a spectator or for a player who lacks them after a round.
    Ticks {
        first: u64,
        ticks: Vec<TickInput>,
    },
    /// A GGRS message. `gone`, the mask of players who have gone, identifies its round.
    Round {
        gone: u8,
        message: Message,
    },
}

/// Where a machine is in the match. Ticks count from its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub stage: Stage,
    /// A bit for each player that it no longer plays with.
    pub gone: u8,
    pub report: Report,
    pub timeout: Duration,
    /// The serial number of the newest status that it has from the receiver.
    pub ack: u64,
    /// Whether the sender counts the receiver as gone.
    pub has_let_go: bool,
    /// How many confirmed ticks it has.
    pub known: u64,
    /// The tick of the last checksum that it has received from the receiver.
    pub heard: u64,
    /// The tick of its own newest checksum.
    pub last_sum: u64,
    /// The first of its checksums that the receiver has not heard, by tick.
    pub sums: Vec<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// It has not met all of its peers.
    #[default]
    Joining,
    /// It takes confirmed ticks from those who have more.
    Gathering,
    /// It is in a round that began at this tick.
    Playing(u64),
    /// It hands out its confirmed ticks, and plays no more.
    Leaving,
    /// It will not answer.
    Left,
}

/// Each player's input for one tick, as bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TickInput(pub Vec<Vec<u8>>);

impl TickInput {
    pub fn of(input: &Input) -> Self {
        Self(Vec::from_iter(
            input.players().iter().map(PlayerInput::to_bytes),
        ))
    }

    pub fn read(&self, players: usize) -> Option<Input> {
        let inputs = self
            .0
            .iter()
            .map(|bytes| PlayerInput::from_bytes(bytes).ok());
        let inputs: Vec<_> = inputs.collect::<Option<_>>()?;
        (inputs.len() == players).then(|| Input::new(inputs))
    }

    /// An upper bound on its size in a packet.
    pub fn size(&self) -> usize {
        1 + self.0.iter().map(|bytes| 3 + bytes.len()).sum::<usize>()
    }
}

fn format() -> impl Options {
    bincode::options().with_limit(MAX_PACKET as u64)
}

impl Packet {
    /// A hello is hashed with a seed of 0, as its sender may not know the receiver's nonce.
    fn hash(bytes: &[u8], nonce: u64) -> [u8; 4] {
        let is_hello = bytes.get(MAGIC.len()) == Some(&0);
        (xxh3_64_with_seed(bytes, if is_hello { 0 } else { nonce }) as u32).to_le_bytes()
    }

    /// `nonce` is the receiver's.
    pub fn encode(&self, nonce: u64) -> Option<Vec<u8>> {
        let mut bytes = MAGIC.to_vec();
        format().serialize_into(&mut bytes, self).ok()?;
        bytes.extend(Self::hash(&bytes, nonce));
        (bytes.len() <= MAX_PACKET).then_some(bytes)
    }

    pub fn decode(bytes: &[u8], nonce: u64) -> Option<Self> {
        let (payload, hash) = bytes.split_last_chunk()?;
        if bytes.len() > MAX_PACKET || *hash != Self::hash(payload, nonce) {
            return None;
        }
        format().deserialize(payload.strip_prefix(MAGIC)?).ok()
    }
}
