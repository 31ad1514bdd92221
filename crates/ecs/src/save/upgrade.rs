//! What a game has changed since a save was made: the names and the versions of its types.

use super::Encoded;
use crate::reflect::DataType;
use crate::value::Value;
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// What a type's declaration says of its past.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct History {
    pub version: u32,
    /// Rewrites a value of the given version as one of this version.
    pub migrate: fn(u32, &mut Value) -> Result,
    pub renamed_from: &'static [&'static str],
    /// Goes before each old name, for a type that is named after another.
    pub prefix: &'static str,
}

impl History {
    pub const NONE: History = History {
        version: 1,
        migrate: |_, _| Ok(()),
        renamed_from: &[],
        prefix: "",
    };

    /// The values as this version has them. `label` names the holder of one.
    pub(super) fn upgrade<'a>(
        &self,
        saved: &'a Encoded,
        label: &dyn Fn(usize) -> String,
    ) -> Result<Cow<'a, Encoded>> {
        let (from, to) = (saved.version, self.version);
        if from == to {
            return Ok(Cow::Borrowed(saved));
        }
        if from > to {
            let message =
                format!("the save has version {from} of it, and this program has version {to}");
            return Err(Error::new(message).help("open it with a newer release of the game"));
        }
        let mut values = saved.values()?;
        for (index, value) in values.iter_mut().enumerate() {
            let migrated = (self.migrate)(from, value);
            migrated.map_err(|error| {
                error.context(format_args!(
                    "{}migrating from version {from}",
                    label(index)
                ))
            })?;
        }
        Encoded::of(to, &values).map(Cow::Owned)
    }
}

/// The saved types of one sort, by their names and their old names.
pub struct Types<T> {
    /// Each name's type, and the Rust names of two that both claim it.
    by_name: FxHashMap<String, Result<T, [&'static str; 2]>>,
}

impl<T: Copy> Types<T> {
    /// `is_saved` tells the names that the save has data under. An old name is not taken over when
    /// a type has it now, or when the save has data under the new name too.
    pub fn new(
        types: &[T],
        data: fn(T) -> &'static DataType,
        is_saved: impl Fn(&str) -> bool,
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
            let (name, history) = ((data(ty).name)(), data(ty).history);
            let arguments = name.find('<').map_or("", |start| &name[start..]);
            let mut has_data = is_saved(name);
            for old in history.renamed_from {
                let old = format!("{}{old}{arguments}", history.prefix);
                let is_used = is_saved(&old);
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
