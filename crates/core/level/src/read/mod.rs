//! Deserializes a component or a resource from the JSON that a level has for it.
//!
//! A value comes in layers: one from each prefab, then the entity's own. They are merged while
//! they are read, because only the type knows whether an object is a struct, a map or a variant.

mod access;
mod buffered;
mod error;
mod files;
mod number;
mod parts;
mod reader;

use std::cell::{Cell, RefCell};
use std::fmt::{Display, Write};
use std::num::NonZeroU32;

use quadrille_ecs::value::Value;
use quadrille_formats::json::{Fault, JsonNode};
use serde::Deserialize;

use crate::catalog::LevelType;
use buffered::Guess;
use error::{MISSING_FIELD, ReadError, Step};
use files::Search;

pub(super) use files::files_in;
pub use reader::AXES;
use reader::Reader;

/// The key of the wrapper that says a value is there although it is `null`.
pub(super) const SOME: &str = "$some";
/// With a number after it, a reference to an entity that is not alive.
pub const DEAD: &str = "#dead";

/// Turns paths into entities.
pub trait PathResolver {
    /// The bits of the entity at `path`.
    fn find(&self, path: &str) -> Option<u64>;
    /// The help line for the error that there is no entity at `path`, if there is any to give.
    fn hint(&self, _path: &str) -> String {
        String::new()
    }
}

/// The bits of the entity that a path such as `#dead1` stands for.
pub fn dead_reference(path: &str) -> Option<u64> {
    path.strip_prefix(DEAD)?.parse().ok().map(never_alive)
}

/// The bits of a handle to the last slot, which no world uses.
fn never_alive(number: NonZeroU32) -> u64 {
    u64::from(number.get()) << 32 | u64::from(u32::MAX)
}

/// Resolves every path to a new dead entity. For checking a prefab alone, whose paths mean nothing
/// until it is spawned.
struct DummyResolver(Cell<NonZeroU32>);

impl PathResolver for DummyResolver {
    fn find(&self, _: &str) -> Option<u64> {
        Some(never_alive(self.0.replace(self.0.get().saturating_add(1))))
    }
}

/// The value inside a `{"$some": …}` wrapper, if `node` is one.
pub fn inside_some(node: JsonNode) -> Option<JsonNode> {
    let (key, value) = node.only_entry()?;
    (key.text() == SOME).then_some(value)
}

/// Refuses a key that stands twice in any object of the value.
pub(super) fn check_keys<T: LevelType>(kind: T, value: JsonNode) -> Result<(), Fault> {
    value
        .check_all_keys()
        .map_err(|fault| in_type(fault, kind, ""))
}

/// Checks what a prefab says of a value, leaving missing fields to whatever uses the prefab.
pub(super) fn check_part<T: LevelType>(kind: T, part: JsonNode) -> Result<(), Fault> {
    let references = DummyResolver(Cell::new(NonZeroU32::MIN));
    let job = ReadJob {
        kind,
        layers: &[part],
        references: &references,
        partial: true,
    };
    match job.run() {
        Err(fault)
            if !fault.message.starts_with(MISSING_FIELD) && !job.has_possible_references() =>
        {
            Err(fault)
        }
        _ => Ok(()),
    }
}

/// Reads a value from its layers, of which there is at least one.
pub(super) fn value<'t, T: LevelType>(
    kind: T,
    layers: &[JsonNode<'t>],
    references: &dyn PathResolver,
) -> Result<T::Any, Fault<'t>> {
    ReadJob {
        kind,
        layers,
        references,
        partial: false,
    }
    .run()
}

/// Reads a value with no type to go by.
pub(super) fn untyped<'t>(
    node: JsonNode<'t>,
    references: &dyn PathResolver,
) -> Result<Value, Fault<'t>> {
    let attempt = Attempt::new(references, false, buffered::GUESSES[0]);
    let value = Value::deserialize(Reader::new(&attempt, node));
    value.map_err(|error| attempt.take_fault(node, &error).0)
}

fn in_type<'t>(fault: Fault<'t>, kind: impl LevelType, fields: &str) -> Fault<'t> {
    let name = kind.name().rsplit(':').next().unwrap_or_default();
    fault.within(&format!("in `{name}{fields}`"))
}

/// One value to read, which may take several attempts.
struct ReadJob<'a, 't, T> {
    kind: T,
    layers: &'a [JsonNode<'t>],
    references: &'a dyn PathResolver,
    partial: bool,
}

impl<'a, 't, T: LevelType> ReadJob<'a, 't, T> {
    fn attempt(
        &self,
        guess: Guess,
        poison: Option<JsonNode<'t>>,
    ) -> (Result<T::Any, Fault<'t>>, Attempt<'a, 't>) {
        let attempt = Attempt {
            poison: Cell::new(poison),
            ..Attempt::new(self.references, self.partial, guess)
        };
        let reader = Reader::layered(&attempt, self.layers).typed(self.kind.schema());
        let node = reader.node;
        let result = self.kind.deserialize(reader).map_err(|error| {
            let (fault, fields) = attempt.take_fault(node, &error);
            in_type(fault, self.kind, &fields)
        });
        (result, attempt)
    }
}

/// The state of one attempt to deserialize a value, shared by all its nested readers.
struct Attempt<'a, 't> {
    references: &'a dyn PathResolver,
    /// Whether the value is only one prefab's part.
    partial: bool,
    guess: Guess,
    /// A key whose value is to be swapped for one that no type takes. Cleared when that is done.
    poison: Cell<Option<JsonNode<'t>>>,
    /// Whether something was read whose type neither serde nor the schema gave.
    buffered: Cell<bool>,
    /// The strings that were read without a type, and look like entity paths.
    paths: RefCell<Vec<JsonNode<'t>>>,
    /// The innermost place of the error that is on its way out, and the fields that lead there.
    /// An error cannot carry these, as it crosses erased-serde as text.
    fault: RefCell<Option<(Fault<'t>, String)>>,
    /// While a map's key is read, its canonical form so far. Two keys may be written differently,
    /// yet be equal.
    key: RefCell<Option<String>>,
    /// Set if the value is read only to find its files.
    search: Option<&'a Search<'t>>,
}

impl<'a, 't> Attempt<'a, 't> {
    fn new(references: &'a dyn PathResolver, partial: bool, guess: Guess) -> Self {
        Attempt {
            references,
            partial,
            guess,
            poison: Cell::new(None),
            buffered: Cell::new(false),
            paths: RefCell::default(),
            fault: RefCell::new(None),
            key: RefCell::new(None),
            search: None,
        }
    }

    /// Fails with a fault whose place is known.
    fn raise(&self, fault: Fault<'t>) -> ReadError {
        let error = ReadError(fault.message.clone());
        self.fault.replace(Some((fault, String::new())));
        error
    }

    /// Where `error` arose: at `node`, unless a place inside it was noted.
    fn take_fault(&self, node: JsonNode<'t>, error: &ReadError) -> (Fault<'t>, String) {
        let message = error.0.clone();
        match self.fault.take() {
            // A type may add to an error's text, or recover from it and fail later for another reason.
            Some((noted, fields)) if message.contains(&noted.message) => {
                (noted.at.fault(message), fields)
            }
            _ => (node.fault(message), String::new()),
        }
    }

    /// Notes that `error` came out of `node`, which is reached by `step`.
    fn trace(&self, node: JsonNode<'t>, step: Step, error: ReadError) -> ReadError {
        let (fault, fields) = self.take_fault(node, &error);
        self.fault.replace(Some((fault, format!("{step}{fields}"))));
        error
    }

    fn dangling(&self, path: JsonNode<'t>) -> Fault<'t> {
        let hint = self.references.hint(&path.text());
        path.fault(format!("no entity at `{}`{hint}", path.shown()))
    }

    /// Appends to the canonical form of the map key that is being read, if one is.
    fn push_key_part(&self, part: impl Display) {
        if let Some(key) = &mut *self.key.borrow_mut() {
            write!(key, "{part},").expect("a string takes any text");
        }
    }
}
