//! Records and replays a tick's I/O. Whatever a tick reads from outside the worlds, such as files,
//! save slots and the profile, goes through `TickIo`.
//!
//! A live tick accesses the disk, and stores each result in its [`TickRecord`]. A tick that is run
//! again takes the results from that record, so it touches no file and ends as it did the first
//! time.

pub(crate) mod profile;
pub(crate) mod readings;
pub(crate) mod saves;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quadrille_ecs::{Error, Map, Result};
use quadrille_input::Input;

use quadrille_save::SlotWrite;

/// The result of one I/O request: its bytes, or the error message.
pub(crate) type Answer = Result<Arc<[u8]>, String>;

/// Everything that one tick received from outside the worlds, which is enough to run it again.
#[derive(Clone, Default)]
pub(crate) struct TickRecord {
    /// A save to load before the tick, if the game was changed since the tick before.
    pub jump: Option<Arc<[u8]>>,
    pub input: Arc<Input>,
    /// Results stored by key, such as reads of the profile, because systems may run in any order.
    pub readings: Arc<Map<String, Answer>>,
    /// The results of the requests at the end of the tick, in order.
    pub answers: Vec<Answer>,
    /// The tick's last request, if that is a save whose result was left to come after `answers`.
    pub last_write: Option<SlotWrite>,
}

impl TickRecord {
    /// The result of each request. It waits for the last, if it gets that far.
    pub fn all_answers(&self) -> impl Iterator<Item = &Answer> {
        (self.answers.iter()).chain(self.last_write.iter().map(SlotWrite::wait))
    }

    pub fn is_like(&self, other: &TickRecord) -> bool {
        self.jump == other.jump
            && self.readings == other.readings
            && self.answers == other.answers
            && (self.last_write.is_none() && other.last_write.is_none())
            && self.input.is_identical(&other.input)
    }

    /// About how many bytes it holds, if it shares none.
    pub fn size(&self) -> usize {
        let of_answer = |answer: &Answer| {
            size_of::<Answer>()
                + answer
                    .as_ref()
                    .map_or_else(String::len, |bytes| bytes.len())
        };
        let answers = self.answers.iter().chain(self.readings.values());
        2 * size_of::<Self>()
            + self.input.size()
            + self.jump.as_ref().map_or(0, |save| save.len())
            + answers.map(of_answer).sum::<usize>()
    }
}

/// Whether a tick runs on live input or from a record.
pub(crate) enum TickSource {
    Live(Input),
    Recorded(Arc<TickRecord>),
}

/// The I/O of the running tick. A game shares it with its side worlds and its profile. The lock is
/// never held during disk access.
#[derive(Default)]
pub(crate) struct TickIo(Mutex<Tick>);

#[derive(Default)]
enum Tick {
    #[default]
    None,
    Live(TickRecord),
    /// The record being replayed, and how many of its answers have been used.
    Recorded(Arc<TickRecord>, usize),
}

impl TickIo {
    fn tick(&self) -> MutexGuard<'_, Tick> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, source: TickSource) {
        *self.tick() = match source {
            TickSource::Live(input) => Tick::Live(TickRecord {
                input: Arc::new(input),
                ..TickRecord::default()
            }),
            TickSource::Recorded(record) => Tick::Recorded(record, 0),
        };
    }

    /// The record of the tick that has begun and not ended, if there is one. Between ticks, that
    /// means a tick panicked.
    pub fn unfinished(&self) -> Option<Arc<TickRecord>> {
        match &*self.tick() {
            Tick::None => None,
            Tick::Live(record) => Some(Arc::new(record.clone())),
            Tick::Recorded(record, _) => Some(Arc::clone(record)),
        }
    }

    pub fn end(&self) -> Arc<TickRecord> {
        match std::mem::take(&mut *self.tick()) {
            Tick::None => Arc::default(),
            Tick::Live(record) => Arc::new(record),
            Tick::Recorded(record, _) => record,
        }
    }

    pub fn is_in_tick(&self) -> bool {
        !matches!(*self.tick(), Tick::None)
    }

    pub fn is_recorded(&self) -> bool {
        matches!(*self.tick(), Tick::Recorded(..))
    }

    /// Performs one I/O request. A replayed tick gets its next recorded answer. Otherwise `live` is
    /// called, and during a tick its result is recorded.
    pub fn ask(&self, live: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<[u8]>> {
        if let Tick::Recorded(record, given) = &mut *self.tick() {
            *given += 1;
            return recalled(record.all_answers().nth(*given - 1));
        }
        let answer = answer(live());
        if let Tick::Live(record) = &mut *self.tick() {
            record.answers.push(answer.clone());
        }
        answer.map_err(Error::new)
    }

    /// Records a live tick's last request, whose answer is yet to come.
    pub fn answer_later(&self, write: &SlotWrite) {
        if let Tick::Live(record) = &mut *self.tick() {
            record.last_write = Some(write.clone());
        }
    }

    /// Like [`ask`](Self::ask), but the answer is recorded by key and not by position.
    pub fn read(&self, key: &str, live: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<[u8]>> {
        if let Tick::Recorded(record, _) = &*self.tick() {
            return recalled(record.readings.get(key));
        }
        let answer = answer(live());
        if let Tick::Live(record) = &mut *self.tick() {
            Arc::make_mut(&mut record.readings).insert(key.to_owned(), answer.clone());
        }
        answer.map_err(Error::new)
    }
}

fn answer(live: Result<Vec<u8>>) -> Answer {
    live.map(Arc::from).map_err(|error| error.to_string())
}

fn recalled(answer: Option<&Answer>) -> Result<Arc<[u8]>> {
    let unasked = || Error::new("the game did not ask for this when the tick was recorded");
    answer.ok_or_else(unasked)?.clone().map_err(Error::new)
}
