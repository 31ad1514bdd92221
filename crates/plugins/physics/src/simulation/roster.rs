//! A map from entities to values, in slot order. It is kept in chunks, which its copies share until
//! one of them changes, so a snapshot and a checksum pay only for the chunks that have.

use std::sync::{Arc, OnceLock};

use quadrille_ecs::{Entity, Transient};
use quadrille_rapier::append;
use serde::{Deserialize, Serialize};

const CHUNK_SLOTS: usize = 32;

/// It has at most one entity for each slot.
#[derive(Clone, Deserialize)]
#[serde(from = "Vec<(Entity, T)>", bound = "T: Clone + Deserialize<'de>")]
pub struct Roster<T>(Vec<(usize, Arc<Chunk<T>>)>);

#[derive(Clone)]
struct Chunk<T> {
    entries: Vec<(Entity, T)>,
    encoded: Transient<OnceLock<Vec<u8>>>,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> From<Vec<(Entity, T)>> for Roster<T> {
    fn from(mut entries: Vec<(Entity, T)>) -> Self {
        entries.sort_by_key(|entry| entry.0);
        let mut roster = Self::default();
        (entries.into_iter()).for_each(|(entity, value)| roster.insert(entity, value));
        roster
    }
}

/// Searches a list of rising numbers. Most have no gaps, so it first tries where `number` would be
/// if there were none.
#[inline]
fn search<T>(list: &[T], number: usize, number_of: impl Fn(&T) -> usize) -> Result<usize, usize> {
    let guess = number.wrapping_sub(list.first().map_or(0, &number_of));
    match list.get(guess).is_some_and(|it| number_of(it) == number) {
        true => Ok(guess),
        false => list.binary_search_by_key(&number, number_of),
    }
}

impl<T: Clone> Roster<T> {
    /// The places of a slot's chunk, and of its entry in that.
    #[inline]
    fn find(&self, slot: usize) -> Option<(usize, usize)> {
        let chunk = search(&self.0, slot / CHUNK_SLOTS, |it| it.0).ok()?;
        let entry = search(&self.0[chunk].1.entries, slot, |it| it.0.slot()).ok()?;
        Some((chunk, entry))
    }

    fn entries_mut(&mut self, chunk: usize) -> &mut Vec<(Entity, T)> {
        let chunk = Arc::make_mut(&mut self.0[chunk].1);
        chunk.encoded.take();
        &mut chunk.entries
    }

    /// The entry of a slot, whose entity may since have died.
    #[inline]
    pub fn in_slot(&self, slot: usize) -> Option<&(Entity, T)> {
        (self.find(slot)).map(|(chunk, entry)| &self.0[chunk].1.entries[entry])
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        let (owner, value) = self.in_slot(entity.slot())?;
        (*owner == entity).then_some(value)
    }

    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        let (chunk, entry) = self.find(entity.slot())?;
        let (owner, value) = &mut self.entries_mut(chunk)[entry];
        (*owner == entity).then_some(value)
    }

    pub fn insert(&mut self, entity: Entity, value: T) {
        let number = entity.slot() / CHUNK_SLOTS;
        let chunk = search(&self.0, number, |it| it.0).unwrap_or_else(|place| {
            let (entries, encoded) = Default::default();
            (self.0).insert(place, (number, Arc::new(Chunk { entries, encoded })));
            place
        });
        let entries = self.entries_mut(chunk);
        match search(entries, entity.slot(), |it| it.0.slot()) {
            Ok(place) => entries[place] = (entity, value),
            Err(place) => entries.insert(place, (entity, value)),
        }
    }

    pub fn remove(&mut self, slot: usize) -> Option<(Entity, T)> {
        let (chunk, entry) = self.find(slot)?;
        let removed = self.entries_mut(chunk).remove(entry);
        if self.0[chunk].1.entries.is_empty() {
            self.0.remove(chunk);
        }
        Some(removed)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Entity, T)> {
        self.0.iter().flat_map(|(_, chunk)| &chunk.entries)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|(_, chunk)| chunk.entries.len()).sum()
    }
}

impl<T: Clone + Serialize> Roster<T> {
    /// Appends the bytes that a `Vec` of its entries would have.
    pub fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        append(out, &self.len())?;
        for (_, chunk) in &self.0 {
            if let Some(bytes) = chunk.encoded.get() {
                out.extend_from_slice(bytes);
                continue;
            }
            let start = out.len();
            (chunk.entries.iter()).try_for_each(|entry| append(out, entry))?;
            chunk.encoded.get_or_init(|| out[start..].to_vec());
        }
        Ok(())
    }
}
