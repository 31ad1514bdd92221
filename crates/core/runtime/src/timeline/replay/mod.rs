//! Replays. A replay holds a save to start from, a record of each later tick, and checksums that
//! playback is verified against.

mod file;
mod piece;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use quadrille_ecs::{Error, Map, Result};
use quadrille_formats::spelling::quoted;
use serde::{Deserialize, Serialize};

use crate::timeline::Journal;

pub(crate) use file::FileEncoder;
pub(crate) use piece::Segment;

/// A run of a game, which [`Game::play`](crate::Game::play) repeats exactly.
///
/// It stands alone: it holds the levels, slots and values of the profile that the run read.
#[derive(Clone)]
pub struct Replay {
    pub(crate) game: Identity,
    pub(crate) track: Track,
    /// `None` if its file was cut short.
    pub(crate) ending: Option<Ending>,
}

/// Which game a replay is of.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Identity {
    pub title: String,
    /// What the game's fingerprint is made of, so that a refusal can say what differs.
    pub traits: Vec<String>,
}

/// The recorded data of a replay.
#[derive(Clone)]
pub(crate) struct Track {
    /// The bytes of a save.
    pub start: Arc<[u8]>,
    pub journal: Journal,
    /// By tick count.
    pub checksums: Map<u64, u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Clean,
    PanicInTick,
    /// In `Frame` or `Draw`, after the last tick.
    PanicInPicture,
}

impl Replay {
    /// The [tick counts](crate::Game::tick_count) at which it starts and ends.
    pub fn ticks(&self) -> Range<u64> {
        self.track.journal.ticks()
    }

    /// Whether the run ended in a panic.
    pub fn ends_in_panic(&self) -> bool {
        self.ending.is_some_and(|ending| ending != Ending::Clean)
    }

    /// Whether its file stops before the end of the run, as when the game was killed.
    pub fn is_cut_short(&self) -> bool {
        self.ending.is_none()
    }

    pub(crate) fn check_traits(&self, own: &[String]) -> Result {
        let lacks = |list: &[String], other: &[String]| {
            let missing = other.iter().find(|item| !list.contains(item));
            missing.map(|item| item.escape_debug().to_string())
        };
        let cause = match (lacks(own, &self.game.traits), lacks(&self.game.traits, own)) {
            _ if own == self.game.traits => return Ok(()),
            (Some(its), Some(own)) => format!("that one has {its}, and this one has {own}"),
            (Some(its), None) => format!("only that one has {its}"),
            (None, Some(own)) => format!("only this one has {own}"),
            (None, None) => "their systems are in another order".to_owned(),
        };
        Err(Error::new(format!(
            "the replay is of another game or version, {}: {cause}\n  \
             help: play it with the build that recorded it",
            quoted(&self.game.title)
        )))
    }

    /// An error message if the game's checksum after `count` ticks differs from the recorded one.
    pub(crate) fn mismatch(&self, count: u64, checksum: impl FnOnce() -> u64) -> Option<String> {
        let checksums = &self.track.checksums;
        let (&recorded, found) = (checksums.get(&count)?, checksum());
        let when = match checksums.range(..count).next_back() {
            _ if found == recorded => return None,
            None => "at its start".to_owned(),
            Some((&agreed, _)) if agreed + 1 == count => format!("at tick {agreed}"),
            Some((agreed, _)) => format!("at one of ticks {agreed} to {}", count - 1),
        };
        Some(format!(
            "the game first differs from the replay {when}: its checksum is {found:016x}, \
             and was {recorded:016x}"
        ))
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Replay of {:?}, ticks {:?}",
            self.game.title,
            self.ticks()
        )
    }
}
