//! The checksum of a world: XXH3 over its values' canonical encoding, in a pinned order.
//!
//! Replays and network peers compare it, so what goes in, and in which order, must not change.

use super::{EntityPage, LocalState, Pages, ReaderState, Snapshot};
use crate::bits::SlotSet;
use crate::value::{Encoder, Value, ValueError, to_value};
use crate::world::reflect::{DataType, is_annotation};
use crate::world::system_state::StateKey;
use serde::Serialize;
use std::any::Any;

/// The hash of some values, and the length of their encoding.
#[derive(Clone, Copy)]
pub struct Digest {
    pub hash: u64,
    pub len: usize,
}

impl Digest {
    pub fn of(value: &impl Serialize) -> Self {
        Self::encoded(|encoder| encoder.encode(value))
    }

    /// `list` is a `Vec` of `ty`.
    pub fn of_list(ty: &DataType, list: &dyn Any) -> Self {
        Self::encoded(|encoder| (ty.saved().encode_list)(list, encoder))
    }

    fn encoded(encode: impl FnOnce(&mut Encoder) -> Result<(), ValueError>) -> Self {
        let mut encoder = Encoder::hashing();
        // A value that cannot be encoded counts as far as it got. Saving it reports the error.
        _ = encode(&mut encoder);
        let (hash, len) = encoder.hash_and_len();
        Self { hash, len }
    }
}

fn hash(value: &impl Serialize) -> u64 {
    Digest::of(value).hash
}

/// The order in which types were registered, or systems bound, must not show.
fn hash_sorted<K: Ord + Serialize>(parts: impl Iterator<Item = (K, u64)>) -> u64 {
    let mut parts = Vec::from_iter(parts);
    parts.sort_unstable();
    hash(&parts)
}

fn hash_pages<P>(pages: &Pages<P>, of_page: impl Fn(&P) -> u64) -> u64 {
    pages.hash(|| {
        hash(&Vec::from_iter(
            pages.iter().map(|(number, page)| (number, of_page(page))),
        ))
    })
}

fn hash_entities(page: &EntityPage) -> u64 {
    *page
        .hash
        .get_or_init(|| hash(&(&page.generations[..], page.alive.0, &*page.kind)))
}

fn hash_slots(slots: &SlotSet) -> u64 {
    hash(&Vec::from_iter(
        slots.pages().iter().map(|page| (page, slots.mask(page).0)),
    ))
}

/// By way of its tree, so that a loaded local hashes alike before and after its type is known.
fn hash_local(local: &LocalState) -> u64 {
    match local {
        LocalState::Typed(frozen) => hash(&to_value(&frozen.view()).ok()),
        LocalState::Loaded(local) => hash(&Some(&local.value)),
    }
}

fn hash_reader(reader: &ReaderState) -> u64 {
    match reader {
        ReaderState::Changes(_, slots) => hash_slots(slots),
        ReaderState::Removals(_, newcomers, gone) => {
            let gone = Vec::from_iter(
                gone.iter()
                    .map(|(entity, value)| (entity, value.digest().hash)),
            );
            hash(&(hash_slots(newcomers), gone))
        }
        ReaderState::Matches(matched, despawned) => hash(&(hash_slots(matched), despawned)),
        ReaderState::Events(_, position) => hash(&(position.next, position.missed)),
    }
}

/// The engine's systems count only once they have something to remember. So a cargo feature, or a
/// later release, that adds some leaves the checksums of a game that does not use them as they were.
fn is_built_in(key: &StateKey) -> bool {
    key.system.contains("/quadrille:")
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Unsigned(0) => true,
        Value::Float(number) => number.to_bits() == 0,
        Value::Seq(items) => items.is_empty(),
        Value::Map(fields) => {
            (fields.iter()).all(|(name, field)| name.as_str().is_some() && is_blank(field))
        }
        _ => false,
    }
}

fn is_unused_local(local: &LocalState) -> bool {
    match local {
        LocalState::Typed(frozen) => to_value(&frozen.view()).is_ok_and(|value| is_blank(&value)),
        LocalState::Loaded(local) => is_blank(&local.value),
    }
}

fn is_unused_reader(reader: &ReaderState) -> bool {
    let is_empty = |slots: &SlotSet| slots.iter().next().is_none();
    match reader {
        ReaderState::Changes(_, slots) => is_empty(slots),
        ReaderState::Removals(_, newcomers, gone) => is_empty(newcomers) && gone.is_empty(),
        ReaderState::Matches(matched, despawned) => {
            is_empty(matched) && despawned.as_ref().is_none_or(Vec::is_empty)
        }
        ReaderState::Events(_, position) => position.next == 0 && position.missed == 0,
    }
}

fn path(key: &StateKey) -> (&str, &str) {
    (&key.system, &key.part)
}

impl Snapshot {
    /// A hash of all the values, which is the same on every platform, on any number of threads, and
    /// after a save and a load. Maps count in sorted order, and all NaNs alike.
    pub fn checksum(&self) -> u64 {
        let columns = (self.columns.iter()).filter(|(ty, _)| !is_annotation(ty.name()));
        let resources = (self.resources.iter()).filter(|(ty, _)| !is_annotation(ty.name()));
        let columns = columns.map(|&(ty, ref pages)| {
            (
                ty.name(),
                hash_pages(pages, |page| hash(&(page.holders.0, page.digest(ty).hash))),
            )
        });
        let events = self.events.iter().map(|(ty, waiting)| {
            let events = Digest::of_list(ty.data(), &**waiting.events).hash;
            (
                ty.name(),
                hash(&(waiting.first, waiting.sent_by_last_run, events)),
            )
        });
        let locals = (self.systems.locals.iter())
            .filter(|(key, local)| !(is_built_in(key) && is_unused_local(local)));
        let readers = (self.systems.readers.iter())
            .filter(|(key, reader)| !(is_built_in(key) && is_unused_reader(reader)));
        hash(&[
            self.seed,
            self.runs,
            hash_pages(&self.entities, hash_entities),
            hash_sorted(columns),
            hash_sorted(resources.map(|(ty, value)| (ty.name(), value.digest().hash))),
            hash_sorted(events),
            hash_sorted(locals.map(|(key, local)| (path(key), hash_local(local)))),
            hash_sorted(readers.map(|(key, reader)| (path(key), hash_reader(reader)))),
        ])
    }
}
