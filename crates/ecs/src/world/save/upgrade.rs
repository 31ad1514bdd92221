//! Reads saved values as the types that the game has now, and finds those types by their old names.

use super::ignored::IgnoredFields;
use super::versions::Versions;
use super::{Encoded, Save};
use crate::error::{Error, Result};
use crate::value::Decoder;
use crate::value::migration::{SavedVersions, Scope, newer, unscoped};
use crate::world::reflect::{ComponentType, DataType};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Save {
    /// Runs `body`, in which values are deserialized as they are in a load of this save: each one of
    /// a type with a `version` is migrated from the version that it had here, wherever it sits.
    ///
    /// It is for values that were stored with the save and are no part of its world. They must
    /// describe themselves, as JSON does. Fields that are dropped are logged.
    pub fn with_versions<T>(&self, body: impl FnOnce() -> T) -> T {
        let mut scope = Scope::new(&self.state.type_versions());
        let outcome = scope.run(body);
        for note in &scope.notes {
            tracing::warn!("{}", note.describe("a saved value", ""));
        }
        outcome
    }

    /// Whether this program has a newer version of any type than the one that wrote the save had.
    pub fn has_older_types(&self) -> bool {
        self.state.type_versions().have_older()
    }

    /// [`has_older_types`](Self::has_older_types), for one component's own version.
    pub fn has_older_type(&self, ty: ComponentType) -> bool {
        let lineage = &ty.data().history.lineage;
        matches!(self.state.type_versions().of(lineage), Ok(Some(from)) if from < lineage.version)
    }
}

/// Saved values, with what is needed to read them.
pub struct SavedValues<'a> {
    pub values: &'a Encoded,
    pub versions: &'a Arc<Versions>,
    /// Names the holder of a value in an error.
    pub label: &'a dyn Fn(usize) -> String,
}

impl SavedValues<'_> {
    /// Gives `read` the values as `ty` would write them now.
    pub fn read<T>(
        &self,
        ty: &DataType,
        warnings: &mut Vec<String>,
        read: impl Fn(&mut Decoder) -> Result<T>,
    ) -> Result<T> {
        match self.read_unchanged(ty, &read) {
            Some(values) => Ok(values),
            None => unscoped(|| self.upgrade(ty, warnings)?.decode(read)),
        }
    }

    fn scope(&self, ty: &DataType) -> Scope {
        Scope::new(self.versions).reading(&ty.history.lineage, self.values.version)
    }

    /// The fast path, which decodes the bytes directly, and gives up at the first sign that the
    /// type has changed.
    fn read_unchanged<T>(
        &self,
        ty: &DataType,
        read: impl Fn(&mut Decoder) -> Result<T>,
    ) -> Option<T> {
        self.if_unchanged(ty, || {
            let whole = |decoder: &mut Decoder| {
                let values = read(decoder)?;
                let is_whole = !decoder.has_skipped()
                    && (!decoder.has_buffered() || self.values.round_trips_through(ty));
                Ok(is_whole.then_some(values))
            };
            self.values.decode(whole).ok()?
        })
    }

    /// What `decode` gives, unless the type or one that `decode` meets inside it has a new version.
    pub fn if_unchanged<T>(&self, ty: &DataType, decode: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.values.version != ty.version() {
            return None;
        }
        if self.versions.are_current() {
            return unscoped(decode);
        }
        let mut scope = self.scope(ty).probe();
        scope.run(decode).filter(|_| !scope.found_due)
    }

    /// The slow path, which decodes each value to a tree that can be migrated and has its fields'
    /// names.
    pub fn upgrade(&self, ty: &DataType, warnings: &mut Vec<String>) -> Result<Encoded> {
        if self.values.version > ty.version() {
            return Err(newer("it", self.values.version, ty.version()));
        }
        let (mut scope, mut ignored) = (self.scope(ty), IgnoredFields::default());
        let upgraded = self.values.rewrite(ty.version(), |index, value, output| {
            let typed = scope.read(|| ty.deserialize(value.deserializer()));
            let typed = typed.map_err(|why| Error::new(format!("{}{why}", (self.label)(index))))?;
            ignored.find(ty, value, &*typed, &mut scope);
            let typed: &dyn erased_serde::Serialize = (ty.saved().view)(&*typed);
            Ok(output.encode(typed)?)
        })?;
        let holder = format!("`{}`", (ty.name)());
        let notes = scope.notes.iter();
        warnings.extend(notes.map(|note| note.describe(&holder, &ty.ident())));
        Ok(upgraded)
    }
}

/// The saved types of one sort, by their names and their old names.
pub struct Types<T> {
    /// Each name's type, and the Rust names of two that both claim it.
    by_name: FxHashMap<String, Result<T, [&'static str; 2]>>,
}

impl<T: Copy> Types<T> {
    /// `in_save` is what the save has of this sort, by name. An old name is not taken over when
    /// a type has it now, or when the save has data under the new name too.
    pub fn new<V>(
        types: &[T],
        data: fn(T) -> &'static DataType,
        in_save: &BTreeMap<String, V>,
    ) -> Self {
        let saved = || types.iter().copied().filter(|&ty| data(ty).codec.is_some());
        let mut by_name = FxHashMap::<String, Result<T, _>>::default();
        for ty in saved() {
            let entry = by_name.entry((data(ty).name)().into()).or_insert(Ok(ty));
            if let Ok(other) = *entry
                && data(other).id != data(ty).id
            {
                *entry = Err([other, ty].map(|ty| (data(ty).rust_name)()));
            }
        }
        for ty in saved() {
            let mut has_data = in_save.contains_key((data(ty).name)());
            for old in data(ty).old_names() {
                let is_used = in_save.contains_key(&old);
                if !(by_name.contains_key(&old) || is_used && has_data) {
                    has_data |= is_used;
                    by_name.insert(old, Ok(ty));
                }
            }
        }
        Types { by_name }
    }

    pub fn find(&self, name: &str) -> Result<Option<T>> {
        self.by_name
            .get(name)
            .copied()
            .transpose()
            .map_err(|[first, second]| {
                let message = format!("both `{first}` and `{second}` have that name");
                Error::new(message).help("rename one with `name = \"…\"`")
            })
    }
}

/// A reader's part is named after its type, as `events:damage#2` is.
pub fn renamed_part(part: &str, old: &str, new: &str) -> String {
    part.replacen(&format!(":{old}"), &format!(":{new}"), 1)
}
