//! Migrates each value of a versioned type as it is deserialized, wherever it sits.
//!
//! serde passes no context down to a nested value, so a load notes the save's versions in a
//! thread-local scope. The `Deserialize` that the attributes write for a versioned type asks that
//! scope whether it [is due](is_due) for migration, and if so goes through a [`Value`] and its
//! migration.

use super::history::{TypeHistory, TypeVersion};
use super::{CopyingReader, Value, ValueError, to_value};
use crate::error::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
    /// Whether there is a scope. It is all that a plain load or save looks at.
    static IN_SCOPE: Cell<bool> = const { Cell::new(false) };
}

/// The versions that types had in the program that wrote a save.
pub trait SavedVersions {
    /// The version that a type had, if that is known.
    fn of(&self, lineage: &TypeVersion) -> Result<Option<u32>>;
}

#[derive(Default)]
pub struct Scope {
    /// `None` only in the stand-in that [`run`](Self::run) leaves while the scope is in use.
    versions: Option<Arc<dyn SavedVersions>>,
    /// The path and version of the type whose values are being read, which the save has beside them.
    outermost: Option<(&'static str, u32)>,
    /// Whether it only looks for a value that is due, and stops there.
    is_probe: bool,
    /// The paths of the types whose `migrate` is running.
    migrating: Vec<&'static str>,
    /// Whether the next versioned value to be serialized has its mark already.
    is_marking: bool,
    /// The newtypes that the save has nothing for, since they had no field then.
    empty_newtypes: Vec<&'static str>,
    /// Whether a probe has found a value that is due.
    pub found_due: bool,
    /// Whether the last [`read`](Self::read) has called a migration.
    pub has_migrated: bool,
    pub notes: BTreeSet<LoadWarning>,
    /// Why the last migration failed. An untagged enum may go on to another variant.
    pub failure: Option<Error>,
    /// Why the save cannot be loaded, whatever serde makes of the error.
    pub refusal: Option<Error>,
}

/// Something that a load must warn about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadWarning {
    /// A type, by its name in Rust, and a field that it has lost.
    Dropped(String, String),
    /// A type whose version in the save is unknown, and the version that it was taken to be.
    Assumed(&'static str, u32),
}

impl LoadWarning {
    /// `holder` is what was being read, and `ident` its type's name in Rust.
    pub fn describe(&self, holder: &str, ident: &str) -> String {
        match self {
            LoadWarning::Dropped(owner, field) => {
                let field = field.escape_debug();
                let subject = match owner.is_empty() || owner == ident {
                    true => holder.to_owned(),
                    false => format!("`{}` in {holder}", owner.escape_debug()),
                };
                format!("{subject} has no field `{field}`, so its saved value was dropped")
            }
            LoadWarning::Assumed(name, version) => format!(
                "the save is of format 1, which has no version for the `{name}` in {holder}, \
                 so it was read as version {version}"
            ),
        }
    }
}

/// Puts the outer scope back, also after a panic.
struct Outer(Option<Scope>);

fn swap(scope: Option<Scope>) -> Option<Scope> {
    IN_SCOPE.set(scope.is_some());
    SCOPE.replace(scope)
}

impl Drop for Outer {
    fn drop(&mut self) {
        swap(self.0.take());
    }
}

/// Runs `body` with no scope, so that it reads values as they are.
pub fn unscoped<T>(body: impl FnOnce() -> T) -> T {
    let _outer = Outer(swap(None));
    body()
}

#[inline]
fn with_scope<T>(use_it: impl FnOnce(&mut Scope) -> T) -> Option<T> {
    (IN_SCOPE.get()).then(|| SCOPE.with_borrow_mut(|scope| scope.as_mut().map(use_it)))?
}

impl Scope {
    pub fn new(versions: &Arc<impl SavedVersions + 'static>) -> Self {
        let versions = Some(versions.clone() as _);
        Scope {
            versions,
            ..Scope::default()
        }
    }

    pub fn reading(self, lineage: &TypeVersion, version: u32) -> Self {
        let outermost = Some((lineage.path, version));
        Scope { outermost, ..self }
    }

    pub fn probe(self) -> Self {
        let is_probe = true;
        Scope { is_probe, ..self }
    }

    /// A probe of the same save, which has found nothing yet.
    pub fn fresh_probe(&self) -> Self {
        Scope {
            outermost: self.outermost,
            versions: self.versions.clone(),
            ..Scope::default().probe()
        }
    }

    /// Runs `body` in this scope, which then has what was found.
    pub fn run<T>(&mut self, body: impl FnOnce() -> T) -> T {
        let _outer = Outer(swap(Some(std::mem::take(self))));
        let outcome = body();
        *self = swap(None).expect("an inner scope puts this one back");
        outcome
    }

    /// [`run`](Self::run), which gives the cause of a failed migration as it was, help and all.
    pub fn read<T>(&mut self, read: impl Fn() -> Result<T, ValueError>) -> Result<T> {
        (self.failure, self.has_migrated) = (None, false);
        let outcome = self.run(|| retrying(read));
        match (self.refusal.take(), outcome) {
            (Some(refusal), _) => {
                self.failure = Some(Error::new(&refusal));
                Err(refusal)
            }
            (None, Err(error)) => Err(self.failure.as_ref().map_or(error.into(), Error::new)),
            (None, Ok(value)) => Ok(value),
        }
    }

    fn is_outermost(&self, lineage: &TypeVersion) -> bool {
        (self.outermost).is_some_and(|(path, _)| path == lineage.path)
    }

    fn saved_version(&self, lineage: &TypeVersion) -> Result<Option<u32>> {
        match self.outermost {
            // Inside its own migration, a type is read as it stands.
            _ if self.migrating.contains(&lineage.path) => Ok(Some(lineage.version)),
            Some((path, version)) if path == lineage.path => Ok(Some(version)),
            _ => self.versions.as_ref().map_or(Ok(None), |it| it.of(lineage)),
        }
    }
}

/// Whether values of a save are being read, so that a type may have gained or lost fields.
#[inline]
pub fn is_loading() -> bool {
    IN_SCOPE.get()
}

pub fn note_dropped(owner: &str, field: &str) {
    // A migration reads what it likes, and leaves the value as it is.
    with_scope(|scope| {
        if scope.migrating.is_empty() {
            (scope.notes).insert(LoadWarning::Dropped(owner.into(), field.into()));
        }
    });
}

/// Whether a `null` has failed to be this newtype's field, and so stands for no field at all.
pub fn is_empty_newtype(name: &'static str) -> bool {
    with_scope(|scope| scope.empty_newtypes.contains(&name)).unwrap_or(false)
}

fn empty_newtype_count() -> Option<usize> {
    with_scope(|scope| scope.empty_newtypes.len())
}

/// Reads a `null` as this newtype's field. If that fails, and not because of a newtype further in,
/// the newtype [is empty](is_empty_newtype) from then on.
pub fn try_newtype<T, E>(name: &'static str, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let before = empty_newtype_count();
    let outcome = read();
    if outcome.is_err() && empty_newtype_count() == before {
        with_scope(|scope| scope.empty_newtypes.push(name));
    }
    outcome
}

/// A visitor can be used once, so a read that has learnt of an empty newtype starts again.
fn retrying<T>(read: impl Fn() -> Result<T, ValueError>) -> Result<T, ValueError> {
    loop {
        let before = empty_newtype_count();
        match read() {
            Err(_) if empty_newtype_count() != before => {}
            outcome => return outcome,
        }
    }
}

/// Whether the type is being read from a save that may have another version of it.
#[inline]
pub fn is_due(history: &TypeHistory) -> bool {
    let lineage = &history.lineage;
    let differs = |scope: &mut Scope| match scope.saved_version(lineage) {
        Ok(Some(version)) => version != lineage.version,
        Ok(None) => lineage.version != 1,
        Err(_) => true,
    };
    with_scope(differs).unwrap_or(false)
}

pub fn newer(what: &str, from: u32, to: u32) -> Error {
    let message =
        format!("the save has version {from} of {what}, and this program has version {to}");
    Error::new(message).help("open it with a newer release of the game")
}

/// Deserializes a value that [is due](is_due). `read` is the type's plain `Deserialize`.
pub fn migrated<'de, T, D: Deserializer<'de>>(
    history: &TypeHistory,
    input: D,
    read: impl Fn(CopyingReader) -> Result<T, ValueError>,
) -> Result<T, D::Error> {
    let is_probe = |scope: &mut Scope| {
        scope.found_due |= scope.is_probe;
        scope.is_probe
    };
    if with_scope(is_probe) == Some(true) {
        return Err(de::Error::custom("a value needs its migration"));
    }
    let mut value = Value::deserialize(input)?;
    let read = |value: &Value| retrying(|| read(value.copying_reader()));
    let lineage = &history.lineage;
    if let Some(current) = value.field(&mark(lineage)) {
        return read(current).map_err(de::Error::custom);
    }
    let assume = |version| {
        with_scope(|scope| {
            scope
                .notes
                .insert(LoadWarning::Assumed(lineage.name, version))
        });
    };
    let from = match version_to_migrate(lineage).map_err(de::Error::custom)? {
        Some(from) => from,
        // The game may be unchanged, so a value that fits is left alone. One that does not is
        // older, and only the second version has a single one before it.
        None => match read(&value) {
            Err(_) if lineage.version == 2 => {
                assume(1);
                1
            }
            outcome => {
                assume(lineage.version);
                return outcome.map_err(de::Error::custom);
            }
        },
    };
    migrate(history, from, &mut value).map_err(de::Error::custom)?;
    read(&value).map_err(de::Error::custom)
}

fn version_to_migrate(lineage: &TypeVersion) -> Result<Option<u32>> {
    let find = |scope: &mut Scope| {
        let found = scope.saved_version(lineage).and_then(|from| match from {
            Some(from) if from > lineage.version => {
                Err(newer(&format!("`{}`", lineage.name), from, lineage.version))
            }
            _ => Ok(from),
        });
        found.inspect_err(|error| scope.refusal = Some(Error::new(error)))
    };
    with_scope(find).expect("a value is due only in a scope")
}

fn migrate(history: &TypeHistory, from: u32, value: &mut Value) -> Result {
    let lineage = &history.lineage;
    with_scope(|scope| scope.migrating.push(lineage.path));
    let outcome = (history.migrate)(from, value);
    let end = |scope: &mut Scope| {
        scope.migrating.pop();
        scope.has_migrated = true;
        let outcome = outcome.map_err(|error| match scope.is_outermost(lineage) {
            true => error.context(format_args!("migrating from version {from}")),
            false => error.context(format_args!(
                "migrating `{}` from version {from}",
                lineage.name
            )),
        });
        scope.failure = outcome.as_ref().err().map(Error::new);
        outcome
    };
    with_scope(end).expect("a value is due only in a scope")
}

/// The key under which a value is known to be of the present version.
fn mark(lineage: &TypeVersion) -> String {
    format!("$current {}", lineage.path)
}

/// Whether another type's migration is writing this value among old ones. It is up to date, as any
/// typed value is, and must be marked so that it is not migrated when it is read back.
#[inline]
pub fn needs_mark(history: &TypeHistory) -> bool {
    let may_need =
        |scope: &mut Scope| !scope.migrating.is_empty() && !std::mem::take(&mut scope.is_marking);
    with_scope(may_need) == Some(true) && is_due(history)
}

/// Serializes a value that [needs a mark](needs_mark).
pub fn marked<S: Serializer>(
    history: &TypeHistory,
    value: &dyn erased_serde::Serialize,
    output: S,
) -> Result<S::Ok, S::Error> {
    with_scope(|scope| scope.is_marking = true);
    let mut marked = Value::Null;
    let value = to_value(value).map_err(ser::Error::custom)?;
    marked.set_field(&mark(&history.lineage), value);
    marked.serialize(output)
}
