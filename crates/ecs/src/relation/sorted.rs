//! A list in the order of its items' entities, for the ends of a relation.
//!
//! A long one is cut into chunks, so that an insert or a removal moves only one chunk's items.

use crate::entity::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use std::{fmt, mem, slice};

/// The most items in a chunk.
const CHUNK: usize = 512;

/// An item of a [`SortedList`].
pub trait Keyed {
    fn key(&self) -> Entity;
}

impl Keyed for Entity {
    #[inline]
    fn key(&self) -> Entity {
        *self
    }
}

/// No two items have one key.
#[derive(Clone)]
pub struct SortedList<T> {
    /// Empty only if the list is.
    first: Chunk<T>,
    later: Option<Box<Later<T>>>,
}

type Chunk<T> = SmallVec<[T; 1]>;

/// At least one chunk, and none that is empty.
#[derive(Clone)]
struct Later<T> {
    chunks: Vec<Chunk<T>>,
    len: usize,
}

impl<T> SortedList<T> {
    #[inline]
    pub fn of(item: T) -> Self {
        let first = SmallVec::from_buf([item]);
        SortedList { first, later: None }
    }

    /// `items` must be in order.
    pub fn from_sorted(items: impl IntoIterator<Item = T>) -> Self {
        let mut items = items.into_iter();
        let mut next = || Chunk::from_iter(items.by_ref().take(CHUNK));
        let first = next();
        let chunks = Vec::from_iter(std::iter::repeat_with(next).take_while(|it| !it.is_empty()));
        let len = chunks.iter().map(Chunk::len).sum();
        let later = (len > 0).then(|| Box::new(Later { chunks, len }));
        SortedList { first, later }
    }

    #[inline]
    pub fn first(&self) -> Option<&T> {
        self.first.first()
    }

    #[inline]
    pub fn has_one(&self) -> bool {
        self.first.len() == 1 && self.later.is_none()
    }

    #[inline]
    pub fn iter(&self) -> SortedIter<'_, T> {
        let (chunks, len) = (self.later.as_ref()).map_or((&[][..], 0), |it| (&it.chunks, it.len));
        SortedIter {
            chunk: self.first.iter(),
            later: chunks.iter(),
            later_len: len,
        }
    }

    pub fn into_items(self) -> impl Iterator<Item = T> {
        let later = self.later.into_iter().flat_map(|later| later.chunks);
        self.first.into_iter().chain(later.flatten())
    }
}

impl<T: Keyed> SortedList<T> {
    /// How many of the later chunks start at or before `key`. It belongs in the last of those.
    #[inline]
    fn chunks_up_to(&self, key: Entity) -> usize {
        let count = |later: &Later<T>| later.chunks.partition_point(|it| it[0].key() <= key);
        self.later.as_deref().map_or(0, count)
    }

    #[inline]
    pub fn get(&self, key: Entity) -> Option<&T> {
        let chunk = match (self.chunks_up_to(key), &self.later) {
            (count @ 1.., Some(later)) => &later.chunks[count - 1],
            _ => &self.first,
        };
        Some(&chunk[chunk.binary_search_by_key(&key, T::key).ok()?])
    }

    /// Returns the item that had this key.
    pub fn insert(&mut self, item: T) -> Option<T> {
        let count = self.chunks_up_to(item.key());
        let chunk = match (count, &mut self.later) {
            (1.., Some(later)) => &mut later.chunks[count - 1],
            _ => &mut self.first,
        };
        match chunk.binary_search_by_key(&item.key(), T::key) {
            Ok(place) => return Some(mem::replace(&mut chunk[place], item)),
            Err(place) => chunk.insert(place, item),
        }
        if chunk.len() > CHUNK {
            let half = Chunk::from_iter(chunk.drain(CHUNK / 2..));
            let (chunks, len) = (Vec::new(), 0);
            let later = (self.later).get_or_insert_with(|| Box::new(Later { chunks, len }));
            later.len += if count == 0 { half.len() } else { 1 };
            later.chunks.insert(count, half);
        } else if let (1.., Some(later)) = (count, &mut self.later) {
            later.len += 1;
        }
        None
    }

    pub fn remove(&mut self, key: Entity) -> Option<T> {
        let count = self.chunks_up_to(key);
        let take = |chunk: &mut Chunk<T>| {
            let place = chunk.binary_search_by_key(&key, T::key).ok()?;
            Some(chunk.remove(place))
        };
        let Some(later) = &mut self.later else {
            return take(&mut self.first);
        };
        let item;
        if count == 0 {
            item = take(&mut self.first)?;
            if self.first.is_empty() {
                self.first = later.chunks.remove(0);
                later.len -= self.first.len();
            }
        } else {
            item = take(&mut later.chunks[count - 1])?;
            later.len -= 1;
            if later.chunks[count - 1].is_empty() {
                later.chunks.remove(count - 1);
            }
        }
        self.later.take_if(|later| later.len == 0);
        Some(item)
    }
}

pub struct SortedIter<'a, T> {
    chunk: slice::Iter<'a, T>,
    later: slice::Iter<'a, Chunk<T>>,
    later_len: usize,
}

impl<T> Default for SortedIter<'_, T> {
    fn default() -> Self {
        SortedIter {
            chunk: [].iter(),
            later: [].iter(),
            later_len: 0,
        }
    }
}

impl<'a, T> Iterator for SortedIter<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        if self.chunk.len() == 0 {
            self.chunk = self.later.next()?.iter();
            self.later_len -= self.chunk.len();
        }
        self.chunk.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.chunk.len() + self.later_len;
        (len, Some(len))
    }

    #[inline]
    fn fold<B, F: FnMut(B, &'a T) -> B>(self, start: B, mut step: F) -> B {
        let first = self.chunk.fold(start, &mut step);
        self.later.flatten().fold(first, step)
    }
}

impl<T> ExactSizeIterator for SortedIter<'_, T> {}

impl<T: fmt::Debug> fmt::Debug for SortedList<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Serialize> Serialize for SortedList<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(self.iter())
    }
}

impl<'de, T: Keyed + Deserialize<'de>> Deserialize<'de> for SortedList<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut items = Chunk::<T>::deserialize(input)?;
        items.sort_by_key(T::key);
        Ok(Self::from_sorted(items))
    }
}
