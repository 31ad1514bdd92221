//! The fallback for buffered values that the schema does not describe: types with no schema,
//! untagged enums, and flattened maps and enums.
//!
//! serde copies such a value into a buffer before it looks at the type. So the reader is never told
//! that a string is an entity, and never sees a field dropped or a float overflow. It guesses the
//! first, and finds the others by comparing the finished value with what was written.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use quadrille_ecs::value::Value;
use quadrille_formats::json::{Fault, JsonKind, JsonNode};

use super::reader::AXES;
use super::{DummyResolver, ReadJob, in_type, number};
use crate::catalog::LevelType;

/// Each probe reads the whole value again, so their number is bounded to keep the time linear.
const MAX_PROBES: usize = 32;

/// How to interpret JSON when serde does not say which type it wants.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    /// A string that is the path of an entity, or names an infinity, is read as that entity or
    /// float.
    pub strings: bool,
    /// `{"x": …, "y": …}` is a vector, and a key of digits is a number.
    pub shapes: bool,
}

const fn guess(strings: bool, shapes: bool) -> Guess {
    Guess { strings, shapes }
}

const BOTH: Guess = guess(true, true);
pub(super) const GUESSES: [Guess; 4] = [
    guess(true, false),
    guess(false, false),
    BOTH,
    guess(false, true),
];

impl<'t, T: LevelType> ReadJob<'_, 't, T> {
    /// Reads the value by the first guess that fits.
    pub fn run(&self) -> Result<T::Any, Fault<'t>> {
        match self.attempt(GUESSES[0], None) {
            (result, attempt) if !attempt.buffered.get() => result,
            (Ok(value), _) => self.audited(value, GUESSES[0]),
            (Err(_), _) => {
                let fits = |&guess: &Guess| Some((self.attempt(guess, None).0.ok()?, guess));
                let (value, guess) = GUESSES[1..]
                    .iter()
                    .find_map(fits)
                    .ok_or(())
                    .or_else(|()| self.read_permissively())?;
                self.audited(value, guess)
            }
        }
    }

    /// Whether the value has a string that only its place in a level can show to be a reference.
    pub fn has_possible_references(&self) -> bool {
        !self.attempt(GUESSES[0], None).1.paths.take().is_empty()
    }

    /// Reads with the most permissive guess, for its error: the others may fail on something that
    /// is correct.
    fn read_permissively(&self) -> Result<(T::Any, Guess), Fault<'t>> {
        let (result, attempt) = self.attempt(BOTH, None);
        result.map(|value| (value, BOTH)).map_err(|fault| {
            // A path that leads nowhere is to blame if the value reads once every path resolves.
            let references = &DummyResolver(Cell::new(NonZeroU32::MIN));
            let resolved = ReadJob {
                references,
                ..*self
            };
            let is_dangling = |path: &JsonNode| self.references.find(&path.text()).is_none();
            match attempt.paths.take().into_iter().find(is_dangling) {
                Some(path) if resolved.attempt(BOTH, None).0.is_ok() => {
                    in_type(attempt.dangling(path), self.kind, "")
                }
                _ => fault,
            }
        })
    }

    fn audited(&self, value: T::Any, guess: Guess) -> Result<T::Any, Fault<'t>> {
        if let Some(made) = T::capture(&value) {
            let is_dropped = |key| {
                let (poisoned, attempt) = self.attempt(guess, Some(key));
                let same =
                    poisoned.is_ok_and(|poisoned| T::capture(&poisoned).as_ref() == Some(&made));
                attempt.poison.get().is_none().then_some(same)
            };
            let mut audit = Audit {
                is_dropped,
                probes: 0,
                cleared: HashSet::new(),
            };
            let compared = self
                .layers
                .iter()
                .try_for_each(|&layer| audit.compare(layer, &made));
            compared.map_err(|fault| in_type(fault, self.kind, ""))?;
        }
        Ok(value)
    }
}

struct Audit<'t, F> {
    /// Whether the value is unchanged when this key's value is replaced by an invalid one, which
    /// shows that the type ignores the key. `None` if the key is never read.
    is_dropped: F,
    probes: usize,
    /// Keys that are read but not written back: aliases, and fields that are skipped when empty.
    cleared: HashSet<Cow<'t, str>>,
}

impl<'t, F: Fn(JsonNode<'t>) -> Option<bool>> Audit<'t, F> {
    fn compare(&mut self, written: JsonNode<'t>, made: &Value) -> Result<(), Fault<'t>> {
        match (written.kind(), made) {
            (JsonKind::Number, Value::Float(made)) if made.is_infinite() => {
                number::float::<f32>(written, false).map(drop)
            }
            (JsonKind::Array, Value::Seq(made)) => written
                .items()
                .zip(made)
                .try_for_each(|(item, made)| self.compare(item, made)),
            (JsonKind::Object, Value::Seq(made)) => {
                let mut axes = AXES
                    .iter()
                    .zip(made)
                    .filter_map(|(axis, made)| Some((written.get(axis)?, made)));
                axes.try_for_each(|(item, made)| self.compare(item, made))
            }
            (JsonKind::Object, Value::Map(made)) => self.compare_fields(written, made),
            _ => Ok(()),
        }
    }

    fn compare_fields(
        &mut self,
        written: JsonNode<'t>,
        made: &[(Value, Value)],
    ) -> Result<(), Fault<'t>> {
        let fields = made.iter().map(|(key, value)| Some((key.as_str()?, value)));
        let Some(fields) = fields.collect::<Option<HashMap<_, _>>>() else {
            return Ok(());
        };
        for (key, value) in written.entries() {
            let name = key.text();
            if let Some(made) = fields.get(&*name) {
                self.compare(value, made)?;
            } else if self.probes < MAX_PROBES && !self.cleared.contains(&name) {
                self.probes += 1;
                match (self.is_dropped)(key) {
                    Some(true) => return Err(key.unknown("field", fields.into_keys())),
                    Some(false) => self.cleared.extend([name]),
                    None => {}
                }
            }
        }
        Ok(())
    }
}
