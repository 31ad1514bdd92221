//! The names of types, in files and in messages.

use super::DataType;
use crate::error::Error;
use crate::lock::Lock;
use rustc_hash::FxHashMap;
use std::any::{TypeId, type_name};
use std::sync::LazyLock;

/// `alloc::vec::Vec<game::Bat>` as `Vec<Bat>`.
pub fn short_type_name(full: &str) -> String {
    let is_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    full.split_inclusive(|letter| !is_path(letter))
        .map(|piece| piece.rsplit("::").next().unwrap_or(piece))
        .collect()
}

/// The name of one instance of a generic type: `base`, then the arguments, as in `pool<u32>`.
pub fn generic_name<T: 'static>(base: &str) -> &'static str {
    computed_name::<T>(|| {
        let short = short_type_name(type_name::<T>());
        let arguments = short.find('<').map_or("", |start| &short[start..]);
        format!("{base}{arguments}").replace(' ', "")
    })
}

/// The name of `T`, which `compute` gives once.
pub fn computed_name<T: 'static>(compute: impl FnOnce() -> String) -> &'static str {
    static NAMES: LazyLock<Lock<FxHashMap<TypeId, &str>>> = LazyLock::new(Lock::default);
    let known = NAMES.lock().get(&TypeId::of::<T>()).copied();
    known.unwrap_or_else(|| {
        // Outside the lock, as it may ask for another type's name.
        let name = compute();
        NAMES
            .lock()
            .entry(TypeId::of::<T>())
            .or_insert_with(|| name.leak())
    })
}

/// Refuses a second type of one name. `attribute` is the one that declared both.
pub fn name_clash<'a>(
    attribute: &str,
    new: &DataType,
    mut known: impl Iterator<Item = &'a DataType>,
) -> Result<(), Error> {
    let name = (new.name)();
    let Some(other) = known.find(|other| (other.name)() == name) else {
        return Ok(());
    };
    let mut both = [(other.rust_name)(), (new.rust_name)()];
    both.sort_unstable();
    let [first, second] = both;
    let message =
        format!("two {attribute}s in one world are named `{name}`: `{first}` and `{second}`");
    let mut help = format!("rename one with `#[{attribute}(name = \"…\")]`");
    if first.split("::").next() != second.split("::").next() {
        help += ", or put `namespace!(\"…\");` at the root of either crate";
    }
    Err(Error::new(message).help(help))
}
