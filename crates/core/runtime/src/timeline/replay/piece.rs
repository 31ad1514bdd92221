//! Encodes and decodes the pieces (chunks) of a replay file. A piece holds some ticks, and the
//! blobs of data that they are the first to use.
//!
//! Pieces use the same encoding as saves. A piece has an [`Entry`] for each tick and no tick count,
//! so decoding takes time and memory in proportion to the file's real length.

use std::sync::Arc;

use quadrille_ecs::value::{Decoder, Encoder};
use quadrille_ecs::{Error, Map, Result, Save};
use quadrille_input::Input;
use serde::{Deserialize, Serialize, Serializer};

use super::{Ending, Identity, Replay, Track};
use crate::io::{Answer, TickRecord};
use crate::time::LAST_TICK_COUNT;
use crate::timeline::Journal;

/// Files hold the fields of these types by name, so none may be renamed.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Piece<'a> {
    /// The game's identity. Present in the first piece, and again whenever it has changed.
    game: Option<Identity>,
    /// The blob of a save, if the replay starts here. Earlier pieces' ticks are then forgotten.
    start: Option<usize>,
    /// The tick count at which its ticks begin. After a rewind, that is among earlier pieces' ticks,
    /// which are forgotten from there on.
    first_tick: u64,
    /// The checksum at `first_tick`.
    checksum: Option<u64>,
    /// New blobs. Their numbers continue from those of earlier pieces.
    #[serde(borrow)]
    blobs: Vec<Blob<'a>>,
    #[serde(borrow)]
    entries: Blob<'a>,
    /// How the run ended. Present only in the last piece.
    ending: Option<Ending>,
}

/// Format 1 has one piece: this, and then the entries. It starts from the first blob.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Head<'a> {
    title: String,
    traits: Vec<String>,
    first_tick: u64,
    checksum: Option<u64>,
    ending: Ending,
    #[serde(borrow)]
    blobs: Vec<Blob<'a>>,
}

#[derive(Deserialize)]
struct Blob<'a>(&'a [u8]);

impl Serialize for Blob<'_> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_bytes(self.0)
    }
}

/// One tick: its record, or `None` if that repeats the previous tick's, and the checksum after it,
/// if one was taken.
type Entry = (Option<Change>, Option<u64>);

/// A tick's record as it is stored, with blob numbers in place of bytes. The input and the readings
/// are left out if they equal the previous tick's.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    #[serde(skip_serializing_if = "Option::is_none")]
    jump: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Input>,
    #[serde(skip_serializing_if = "Option::is_none")]
    readings: Option<Map<String, Result<usize, String>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<Result<usize, String>>,
}

/// A range of recorded ticks, to be encoded as one piece.
pub(crate) struct Segment<'a> {
    /// The bytes of a save, if the replay starts here.
    pub start: Option<&'a Arc<[u8]>>,
    pub ticks: std::ops::Range<u64>,
    pub journal: &'a Journal,
    /// The checksum at a tick count, if one was taken.
    pub checksum: &'a dyn Fn(u64) -> Option<u64>,
    pub ending: Option<Ending>,
}

/// Encodes the pieces of one file, in order.
#[derive(Default)]
pub(super) struct PieceEncoder {
    game: Option<Identity>,
    /// Each different blob has one number, so a level that is loaded often is stored once.
    numbers: Map<Arc<[u8]>, usize>,
    unwritten: Vec<Arc<[u8]>>,
}

impl PieceEncoder {
    pub fn encode(&mut self, game: &Identity, segment: Segment) -> Result<Vec<u8>> {
        let start = segment.start.map(|save| self.number(save));
        let (mut entries, nothing) = (Encoder::new(), TickRecord::default());
        let mut before = &nothing;
        for tick in segment.ticks.clone() {
            let record = segment.journal.get(tick).map_or(before, |record| record);
            let change = (!std::ptr::eq(record, before)).then(|| self.change(before, record));
            entries.encode(&(change, (segment.checksum)(tick + 1)))?;
            before = record;
        }
        let has_changed = self.game.as_ref() != Some(game);
        let mut piece = Encoder::new();
        piece.encode(&Piece {
            game: has_changed.then(|| self.game.insert(game.clone()).clone()),
            start,
            first_tick: segment.ticks.start,
            checksum: (segment.checksum)(segment.ticks.start),
            blobs: self.unwritten.iter().map(|bytes| Blob(bytes)).collect(),
            entries: Blob(entries.bytes()),
            ending: segment.ending,
        })?;
        self.unwritten.clear();
        Ok(piece.into_bytes())
    }

    fn number(&mut self, bytes: &Arc<[u8]>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(Arc::clone(bytes)).or_insert_with(|| {
            self.unwritten.push(Arc::clone(bytes));
            next
        })
    }

    fn answer(&mut self, answer: &Answer) -> Result<usize, String> {
        Ok(self.number(answer.as_ref()?))
    }

    fn change(&mut self, before: &TickRecord, record: &TickRecord) -> Change {
        Change {
            jump: record.jump.as_ref().map(|save| self.number(save)),
            input: (!record.input.is_identical(&before.input)).then(|| Input::clone(&record.input)),
            readings: (record.readings != before.readings).then(|| {
                let readings = record.readings.iter();
                (readings.map(|(key, answer)| (key.clone(), self.answer(answer)))).collect()
            }),
            answers: record.all_answers().map(|one| self.answer(one)).collect(),
        }
    }
}

impl Change {
    fn after(self, before: &TickRecord, blobs: &[Arc<[u8]>]) -> Result<TickRecord> {
        let answer = |stored: Result<usize, String>| match stored {
            Ok(number) => blob(blobs, number).map(Ok),
            Err(cause) => Ok(Err(cause)),
        };
        let readings = match self.readings {
            None => Arc::clone(&before.readings),
            Some(readings) => {
                let read = |(key, stored)| Ok((key, answer(stored)?));
                Arc::new(readings.into_iter().map(read).collect::<Result<_>>()?)
            }
        };
        let answers = self.answers.into_iter().map(answer);
        Ok(TickRecord {
            jump: self.jump.map(|number| blob(blobs, number)).transpose()?,
            input: (self.input).map_or_else(|| Arc::clone(&before.input), Arc::new),
            readings,
            answers: answers.collect::<Result<_>>()?,
            last_write: None,
        })
    }
}

fn blob(blobs: &[Arc<[u8]>], number: usize) -> Result<Arc<[u8]>> {
    let missing = || Error::new("it refers to data that it does not hold");
    blobs.get(number).cloned().ok_or_else(missing)
}

fn malformed() -> Error {
    Error::new("it has a piece that no game writes")
}

/// Puts a replay together from its pieces, in order.
#[derive(Default)]
pub(super) struct PieceDecoder {
    game: Option<Identity>,
    blobs: Vec<Arc<[u8]>>,
    track: Option<Track>,
    pub ending: Option<Ending>,
}

impl PieceDecoder {
    pub fn decode(&mut self, bytes: &[u8]) -> Result {
        self.add(whole(bytes)?)
    }

    pub fn decode_format_1(&mut self, bytes: &[u8]) -> Result {
        let (head, entries): (Head, Blob) = whole(bytes)?;
        self.add(Piece {
            game: Some(Identity {
                title: head.title,
                traits: head.traits,
            }),
            start: Some(0),
            first_tick: head.first_tick,
            checksum: head.checksum,
            blobs: head.blobs,
            entries,
            ending: Some(head.ending),
        })
    }

    fn add(&mut self, piece: Piece) -> Result {
        let first = piece.first_tick;
        (self.blobs).extend(piece.blobs.iter().map(|blob| Arc::from(blob.0)));
        if let Some(start) = piece.start.filter(|_| first <= LAST_TICK_COUNT) {
            self.track = Some(Track {
                start: blob(&self.blobs, start)?,
                journal: Journal::starting_at(first),
                checksums: Map::new(),
            });
        }
        let track = self.track.as_mut().filter(|it| it.journal.reaches(first));
        let track = track.ok_or_else(malformed)?;
        track.journal.forget_from(first);
        track.checksums.split_off(&(first + 1));
        (track.checksums).extend(piece.checksum.map(|sum| (first, sum)));
        let (mut decoder, mut record) = (Decoder::new(piece.entries.0), None::<Arc<TickRecord>>);
        while !decoder.is_empty() {
            let (change, checksum): Entry = decoder.decode()?;
            match (change, &record) {
                (None, Some(same)) => track.journal.push(Arc::clone(same)),
                (change, _) => {
                    let before = record.take().unwrap_or_default();
                    let next = change.unwrap_or_default().after(&before, &self.blobs)?;
                    (track.journal).push_new(Arc::clone(record.insert(Arc::new(next))));
                }
            }
            let count = track.journal.ticks().end;
            track.checksums.extend(checksum.map(|sum| (count, sum)));
        }
        self.game = piece.game.or(self.game.take());
        self.ending = piece.ending;
        Ok(())
    }

    pub fn finish(self) -> Result<Replay> {
        let (game, track) = self.game.zip(self.track).ok_or_else(malformed)?;
        Save::from_bytes(&track.start)?;
        Ok(Replay {
            game,
            track,
            ending: self.ending,
        })
    }
}

fn whole<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    let mut decoder = Decoder::new(bytes);
    let value = decoder.decode()?;
    decoder.is_empty().then_some(value).ok_or_else(malformed)
}
