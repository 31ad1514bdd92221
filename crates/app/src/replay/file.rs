//! A replay's bytes: a mark, the format's version, the body's length and XXH3 hash, and the body.
//!
//! The body is a [`Head`] and an [`Entry`] for each tick, in the encoding of saves. No count of
//! ticks is stored, so time and memory follow the file's real length.

use std::borrow::Cow;
use std::sync::Arc;

use quadrille_ecs::value::{Decoder, Encoder};
use quadrille_ecs::{Error, Map, Result, Save};
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::{Ending, Replay, Track};
use crate::Input;
use crate::game::LAST_TICK_COUNT;
use crate::outside::{Answer, Step};
use crate::past::Journal;

/// No text starts with this byte, and the line end shows a transfer that rewrote line ends.
const MARK: &[u8; 8] = b"\x89QPLAY\r\n";
const VERSION: u32 = 1;
/// As much as [`Platform::read`](crate::Platform::read) takes.
const MAX_BYTES: usize = 256 << 20;

/// Files hold the fields of these types by name, so none may be renamed.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Head<'a> {
    title: Cow<'a, str>,
    traits: Cow<'a, [String]>,
    first_tick: u64,
    /// Of the save that the run starts from, which is the first blob.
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

/// A step, unless it is that of the tick before, and the checksum after the tick, if one was taken.
type Entry = (Option<Change>, Option<u64>);

/// Bytes are numbers of blobs. The input and the readings are left out if they are as before.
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

/// Each different blob has one number, so a level that is loaded often is stored once.
#[derive(Default)]
struct Numbers<'a>(Map<&'a [u8], usize>, Vec<Blob<'a>>);

impl<'a> Numbers<'a> {
    fn of(&mut self, bytes: &'a [u8]) -> usize {
        *self.0.entry(bytes).or_insert_with(|| {
            self.1.push(Blob(bytes));
            self.1.len() - 1
        })
    }

    fn of_answer(&mut self, answer: &'a Answer) -> Result<usize, String> {
        Ok(self.of(answer.as_ref()?))
    }

    fn change(&mut self, before: &Step, step: &'a Step) -> Change {
        Change {
            jump: step.jump.as_ref().map(|save| self.of(save)),
            input: (!step.input.is_identical(&before.input)).then(|| Input::clone(&step.input)),
            readings: (step.readings != before.readings).then(|| {
                let readings = step.readings.iter();
                (readings.map(|(key, answer)| (key.clone(), self.of_answer(answer)))).collect()
            }),
            answers: step.answers.iter().map(|one| self.of_answer(one)).collect(),
        }
    }
}

impl Change {
    fn after(self, before: &Step, blobs: &[Arc<[u8]>]) -> Result<Step> {
        let blob = |number: usize| blobs.get(number).cloned().ok_or_else(no_blob);
        let answer = |stored: Result<usize, String>| match stored {
            Ok(number) => blob(number).map(Ok),
            Err(cause) => Ok(Err(cause)),
        };
        let readings = match self.readings {
            None => Arc::clone(&before.readings),
            Some(readings) => {
                let read = |(key, stored)| Ok((key, answer(stored)?));
                Arc::new(readings.into_iter().map(read).collect::<Result<_>>()?)
            }
        };
        Ok(Step {
            jump: self.jump.map(blob).transpose()?,
            input: self
                .input
                .map_or_else(|| Arc::clone(&before.input), Arc::new),
            readings,
            answers: self
                .answers
                .into_iter()
                .map(answer)
                .collect::<Result<_>>()?,
        })
    }
}

fn no_blob() -> Error {
    Error::new("it refers to data that it does not hold")
}

impl Replay {
    /// Whether these bytes start as a replay's do.
    #[doc(hidden)]
    pub fn is_replay(bytes: &[u8]) -> bool {
        bytes.starts_with(&MARK[..3])
    }

    /// The bytes of a replay file. It is an error if they would be more than the 256 MB that can
    /// be read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (track, ticks) = (&self.track, self.ticks());
        let mut numbers = Numbers::default();
        numbers.of(&track.start);
        let (mut entries, nothing) = (Encoder::new(), Step::default());
        let mut before = &nothing;
        for tick in ticks.clone() {
            let step = track.journal.get(tick).map_or(before, |step| step);
            let change = (!std::ptr::eq(step, before)).then(|| numbers.change(before, step));
            entries.encode(&(change, track.checksums.get(&(tick + 1))))?;
            before = step;
        }
        let mut head = Encoder::new();
        let parts = Head {
            title: self.title.as_str().into(),
            traits: self.traits.as_slice().into(),
            first_tick: ticks.start,
            checksum: track.checksums.get(&ticks.start).copied(),
            ending: self.ending,
            blobs: numbers.1,
        };
        head.encode(&(parts, Blob(entries.bytes())))?;
        let body = head.bytes();
        let seal = [body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
        let bytes = [MARK, &VERSION.to_le_bytes()[..], seal.as_flattened(), body].concat();
        check_size(&bytes).map(|()| bytes)
    }

    /// Reads a replay file of any game. It is an error, which starts with `name`, if the bytes are
    /// not a replay, or are cut short, damaged or of a newer format.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Replay> {
        let read = |body| read(body).map_err(|error| error.context("the replay is damaged"));
        (unsealed(bytes).and_then(read)).map_err(|error| error.context(name))
    }
}

fn check_size(bytes: &[u8]) -> Result {
    match bytes.len() {
        ..=MAX_BYTES => Ok(()),
        _ => Err(Error::new("the replay is larger than the limit of 256 MB")),
    }
}

fn unsealed(bytes: &[u8]) -> Result<&[u8]> {
    check_size(bytes)?;
    if bytes.iter().zip(MARK).any(|(found, mark)| found != mark) {
        return Err(Error::new(
            "the file is not a replay, or its start is damaged\n  help: `--record` writes one",
        ));
    }
    let cut = || Error::new("the replay is cut short");
    let rest = bytes.get(MARK.len()..).ok_or_else(cut)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(Error::new(format!(
            "the replay is in format {version}, and this program reads format {VERSION}\n  \
             help: play it with the release that recorded it"
        )));
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let (hash, body) = rest.split_first_chunk().ok_or_else(cut)?;
    let cause = match (body.len() as u64, u64::from_le_bytes(*length)) {
        (found, length) if found < length => format!("cut short: it has {found} of {length} bytes"),
        (found, length) if found > length => format!("damaged: it has {found} bytes, not {length}"),
        _ if xxh3_64(body).to_le_bytes() != *hash => "damaged: it does not match its hash".into(),
        _ => return Ok(body),
    };
    Err(Error::new(format!("the replay is {cause}")))
}

fn read(body: &[u8]) -> Result<Replay> {
    let mut decoder = Decoder::new(body);
    let (head, entries): (Head, Blob) = decoder.decode()?;
    if !decoder.is_empty() || head.first_tick > LAST_TICK_COUNT {
        return Err(Error::new("its head is not one that a game writes"));
    }
    let blobs = Vec::from_iter(head.blobs.iter().map(|blob| Arc::from(blob.0)));
    let start: &Arc<[u8]> = blobs.first().ok_or_else(no_blob)?;
    Save::from_bytes(start)?;
    let mut track = Track {
        start: Arc::clone(start),
        journal: Journal::starting_at(head.first_tick),
        checksums: Map::from_iter(head.checksum.map(|sum| (head.first_tick, sum))),
    };
    let (mut decoder, mut step) = (Decoder::new(entries.0), Arc::<Step>::default());
    while !decoder.is_empty() {
        let (change, checksum): Entry = decoder.decode()?;
        match change {
            Some(change) => {
                step = Arc::new(change.after(&step, &blobs)?);
                track.journal.push_new(Arc::clone(&step));
            }
            None => track.journal.push(Arc::clone(&step)),
        }
        let count = track.journal.ticks().end;
        track.checksums.extend(checksum.map(|sum| (count, sum)));
    }
    Ok(Replay {
        title: head.title.into_owned(),
        traits: head.traits.into_owned(),
        track,
        ending: head.ending,
    })
}
