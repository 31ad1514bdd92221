//! The one door through which anything reaches a tick from outside the worlds.
//!
//! A live tick asks the disk, and its [`Step`] keeps each answer. A tick that is run again gets the
//! answers from its step, so it neither reads nor writes a file, and ends as it first did.

pub(crate) mod profile;
pub(crate) mod saves;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quadrille_ecs::value::Encoder;
use quadrille_ecs::{Error, Map, Result};
use serde::Serialize;

use crate::Input;

/// Bytes, or why there are none.
pub(crate) type Answer = Result<Arc<[u8]>, String>;

/// All that one tick took from outside.
#[derive(Clone, Default)]
pub(crate) struct Step {
    /// A save to go on from, as the game was changed between ticks.
    pub jump: Option<Arc<[u8]>>,
    pub input: Arc<Input>,
    /// What systems read from the profile. It is by key, as they may run in any order.
    pub readings: Arc<Map<String, Answer>>,
    /// What the requests at the end of the tick gave, in order.
    pub answers: Vec<Answer>,
}

impl Step {
    pub fn is_like(&self, other: &Step) -> bool {
        self.jump == other.jump
            && self.readings == other.readings
            && self.answers == other.answers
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

/// Where a tick's step comes from.
pub(crate) enum Source {
    Live(Input),
    Recorded(Arc<Step>),
}

/// Shared by a game, its side worlds and its profile. The lock is never held while the disk is asked.
#[derive(Default)]
pub(crate) struct Outside(Mutex<Tick>);

#[derive(Default)]
enum Tick {
    #[default]
    None,
    Live(Step),
    /// With the number of answers given.
    Recorded(Arc<Step>, usize),
}

impl Outside {
    fn tick(&self) -> MutexGuard<'_, Tick> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, source: Source) {
        *self.tick() = match source {
            Source::Live(input) => Tick::Live(Step {
                input: Arc::new(input),
                ..Step::default()
            }),
            Source::Recorded(step) => Tick::Recorded(step, 0),
        };
    }

    /// The step of the tick that has begun, if one has. Between ticks, that is one that panicked.
    pub fn unfinished(&self) -> Option<Arc<Step>> {
        match &*self.tick() {
            Tick::None => None,
            Tick::Live(step) => Some(Arc::new(step.clone())),
            Tick::Recorded(step, _) => Some(Arc::clone(step)),
        }
    }

    pub fn end(&self) -> Arc<Step> {
        match std::mem::take(&mut *self.tick()) {
            Tick::None => Arc::default(),
            Tick::Live(step) => Arc::new(step),
            Tick::Recorded(step, _) => step,
        }
    }

    pub fn is_in_tick(&self) -> bool {
        !matches!(*self.tick(), Tick::None)
    }

    pub fn is_recorded(&self) -> bool {
        matches!(*self.tick(), Tick::Recorded(..))
    }

    /// The next answer of a recorded tick, and otherwise what `live` gives.
    pub fn ask(&self, live: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<[u8]>> {
        if let Tick::Recorded(step, given) = &mut *self.tick() {
            *given += 1;
            return recalled(step.answers.get(*given - 1));
        }
        let answer = answer(live());
        if let Tick::Live(step) = &mut *self.tick() {
            step.answers.push(answer.clone());
        }
        answer.map_err(Error::new)
    }

    /// As [`ask`](Self::ask), for a key of the profile.
    pub fn read(&self, key: &str, live: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<[u8]>> {
        if let Tick::Recorded(step, _) = &*self.tick() {
            return recalled(step.readings.get(key));
        }
        let answer = answer(live());
        if let Tick::Live(step) = &mut *self.tick() {
            Arc::make_mut(&mut step.readings).insert(key.to_owned(), answer.clone());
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

pub(crate) fn encoded(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut encoder = Encoder::new();
    encoder.encode(value)?;
    Ok(encoder.into_bytes())
}
