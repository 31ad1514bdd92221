//! A map from types to small numbers, for the look-up that starts every `world.get`.
//!
//! A `TypeId` is a hash already and a constant at each call, so a hit is one load and one compare.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

pub struct TypeTable {
    /// A power of two long and at most a quarter full, so that probes are short and end.
    entries: Box<[(TypeId, u32)]>,
    len: usize,
}

struct Vacant;
const VACANT: TypeId = TypeId::of::<Vacant>();

impl Default for TypeTable {
    fn default() -> Self {
        Self::with_room(128)
    }
}

impl TypeTable {
    fn with_room(room: usize) -> Self {
        let entries = vec![(VACANT, 0); room].into();
        Self { entries, len: 0 }
    }

    #[inline(always)]
    pub fn get(&self, ty: TypeId) -> Option<u32> {
        let place = hash(ty) & (self.entries.len() - 1);
        match self.entries.get(place) {
            Some(&(found, value)) if found == ty => Some(value),
            _ => self.get_displaced(ty),
        }
    }

    #[cold]
    fn get_displaced(&self, ty: TypeId) -> Option<u32> {
        let (found, value) = self.entries[self.probe(ty)];
        (found == ty).then_some(value)
    }

    pub fn insert(&mut self, ty: TypeId, value: u32) {
        self.len += 1;
        if self.len * 4 > self.entries.len() {
            let room = vec![(VACANT, 0); self.entries.len() * 4].into();
            for entry in std::mem::replace(&mut self.entries, room) {
                self.entries[self.probe(entry.0)] = entry;
            }
        }
        self.entries[self.probe(ty)] = (ty, value);
    }

    /// Where `ty` is, or would go.
    fn probe(&self, ty: TypeId) -> usize {
        let last = self.entries.len() - 1;
        let mut place = hash(ty) & last;
        while ![ty, VACANT].contains(&self.entries[place].0) {
            place = (place + 1) & last;
        }
        place
    }
}

#[inline(always)]
fn hash(ty: TypeId) -> usize {
    let mut hasher = rustc_hash::FxHasher::default();
    ty.hash(&mut hasher);
    hasher.finish() as usize
}
