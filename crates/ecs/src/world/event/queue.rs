//! A queue of events, with each reader's position in it.

use super::{Event, EventType};
use crate::world::changes::find_or_add;
use crate::world::system_state::StateKey;
use std::sync::Arc;

/// Events are numbered from 0 in the order they came.
pub struct Queue<E> {
    /// Shared with readers while they run, which is never while events are added.
    events: Arc<Vec<E>>,
    /// The number of `events[0]`.
    stored_from: u64,
    /// The number of the first event that still waits.
    first: u64,
    pub readers: Vec<(StateKey, ReaderPosition)>,
}

#[derive(Clone, Copy)]
pub struct ReaderPosition {
    pub next: u64,
    /// How many were dropped since the reader last ran.
    pub missed: u64,
}

/// The events that one reader had not read yet.
pub struct Unread<E> {
    events: Option<(Arc<Vec<E>>, usize)>,
    pub missed: u64,
}

impl<E> Default for Unread<E> {
    fn default() -> Self {
        let (events, missed) = (None, 0);
        Self { events, missed }
    }
}

impl<E> Unread<E> {
    #[inline]
    pub fn events(&self) -> &[E] {
        self.events
            .as_ref()
            .map_or(&[], |(events, from)| &events[*from..])
    }
}

impl<E> Default for Queue<E> {
    fn default() -> Self {
        Self {
            events: Arc::default(),
            stored_from: 0,
            first: 0,
            readers: Vec::new(),
        }
    }
}

impl<E: Event> Queue<E> {
    /// The number that the next event will get.
    pub fn end(&self) -> u64 {
        self.stored_from + self.events.len() as u64
    }

    /// The events that wait, and the number of the first.
    pub fn waiting(&self) -> (u64, &[E]) {
        (
            self.first,
            &self.events[(self.first - self.stored_from) as usize..],
        )
    }

    pub fn set_waiting(&mut self, first: u64, events: &[E]) {
        (self.stored_from, self.first) = (first, first);
        events.clone_into(Arc::make_mut(&mut self.events));
    }

    pub fn events_mut(&mut self) -> &mut Vec<E> {
        Arc::make_mut(&mut self.events)
    }

    /// The number of this key's reader. A new one starts at the oldest event that waits.
    pub fn reader(&mut self, key: StateKey) -> usize {
        let (next, missed) = (self.first, 0);
        find_or_add(&mut self.readers, key, || ReaderPosition { next, missed })
    }

    pub fn read(&mut self, reader: usize) -> Unread<E> {
        let (next, missed) = (self.end(), 0);
        let old = std::mem::replace(&mut self.readers[reader].1, ReaderPosition { next, missed });
        let from = (old.next.clamp(self.first, next) - self.stored_from) as usize;
        Unread {
            events: (from < self.events.len()).then(|| (self.events.clone(), from)),
            missed: old.missed,
        }
    }

    /// Moves every reader past this many events.
    pub fn skip(&mut self, count: u64) {
        let end = self.end();
        for (_, position) in &mut self.readers {
            position.next = end.min(position.next + count);
        }
    }

    /// Drops the events that every reader has read, and those over the limit. With no reader, it
    /// drops those numbered below `unclaimed`.
    pub fn trim(&mut self, unclaimed: u64) {
        let oldest = self.end().saturating_sub(E::LIMIT as u64);
        for (key, position) in self
            .readers
            .iter_mut()
            .filter(|reader| reader.1.next < oldest)
        {
            if position.missed == 0 {
                let (system, event, limit) =
                    (&key.system, EventType::of::<E>().data().label(), E::LIMIT);
                tracing::warn!(
                    "more than {limit} `{event}` events wait for system `{system}`, so the oldest are dropped\n  \
                     help: run it more often, or raise the limit with `#[event(limit = …)]`"
                );
            }
            position.missed = position.missed.saturating_add(oldest - position.next);
            position.next = oldest;
        }
        let awaited = self.readers.iter().map(|reader| reader.1.next).min();
        self.first = awaited
            .unwrap_or(unclaimed)
            .clamp(self.first.max(oldest), self.end());
        let done = (self.first - self.stored_from) as usize;
        // Frees them only once they are half of the queue, so that a slow reader does not cost a
        // move of the whole queue each run.
        if done > 0 && done * 2 >= self.events.len() {
            self.events_mut().drain(..done);
            self.stored_from = self.first;
        }
    }
}
