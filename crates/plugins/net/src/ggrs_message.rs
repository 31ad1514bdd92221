//! A copy of GGRS's message type, field for field. GGRS keeps its fields private, so the two are
//! converted by serialising one and deserialising the other.

use quadrille_input::PlayerInput;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// An input on the wire is its length as a `u64`, and its bytes.
const LONGEST_INPUT: usize = 8 + PlayerInput::MAX_BYTES;
const MAX_INPUTS: usize = 128;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub magic: u16,
    pub body: MessageBody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum MessageBody {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player, whether they are disconnected, and their last frame.
        players: Vec<(bool, i32)>,
        disconnects: bool,
        first: i32,
        ack: i32,
        /// What [`join`] gives.
        deltas: Vec<u8>,
    },
    InputAck(i32),
    QualityReport {
        advantage: i16,
        ping: u128,
    },
    QualityReply {
        pong: u128,
    },
    ChecksumReport {
        checksum: u128,
        frame: i32,
    },
    KeepAlive,
}

/// From either form of the message to the other.
pub fn convert<To: DeserializeOwned>(from: &impl Serialize) -> Option<To> {
    bincode::deserialize(&bincode::serialize(from).ok()?).ok()
}

/// One frame's input: its length, then its difference from the frame before. So any run of them can
/// be read by a machine that has the frame before the first.
pub type Delta = Vec<u8>;

pub fn join(deltas: &[Delta]) -> Vec<u8> {
    bitfield_rle::encode(deltas.concat())
}

/// The inverse of [`join`], or `None` for anything that it could not have given.
pub fn split(joined: &[u8]) -> Option<Vec<Delta>> {
    // The decoder trusts its input: it indexes past the end, and allocates whatever it is told to.
    if expanded_len(joined)? > MAX_INPUTS * (2 + LONGEST_INPUT) {
        return None;
    }
    let (bytes, mut deltas) = (bitfield_rle::decode(joined).ok()?, Vec::new());
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        let length = usize::from(u16::from_le_bytes(*rest.first_chunk()?));
        if length > LONGEST_INPUT || deltas.len() == MAX_INPUTS {
            return None;
        }
        deltas.push(rest.split_off(..2 + length)?.to_vec());
    }
    Some(deltas)
}

/// Each run is a varint: the length of a run of equal bytes if it is odd, and else of bytes that follow.
fn expanded_len(mut joined: &[u8]) -> Option<usize> {
    let mut total = 0;
    while !joined.is_empty() {
        let digits = 1 + joined.iter().take(3).position(|digit| digit & 0x80 == 0)?;
        let digits = joined.split_off(..digits)?.iter().rev();
        let run = digits.fold(0, |run, digit| run << 7 | usize::from(digit & 0x7f));
        total += match run & 1 {
            1 => run >> 2,
            _ => joined.split_off(..run >> 1)?.len(),
        };
    }
    Some(total)
}
