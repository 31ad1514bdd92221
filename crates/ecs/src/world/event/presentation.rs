//! The event queue of presentation systems, such as drawing and sound. They get each event once,
//! even when a rollback repeats the run that sent it.

use super::queue::Queue;
use super::{Event, EventType};
use crate::world::reflect::ValueRef;
use crate::world::snapshot::Digest;
use std::collections::BTreeMap;

/// How many distinct events are remembered. After a rewind past these, events are delivered again.
const REMEMBERED: usize = 1 << 16;

/// Until presentation first looks, events wait only this many runs, so that a headless game does not
/// hoard them.
const UNWATCHED_RUNS: u64 = 600;

pub struct PresentationQueue<E> {
    pub queue: Queue<E>,
    /// How often each event was sent and delivered, by the run that sent it and its hash. A
    /// repeated run may send other events than the first time, and those are delivered.
    counts: BTreeMap<(u64, u64), Count>,
    pub is_watched: bool,
}

#[derive(Default)]
struct Count {
    shown: u32,
    sent: u32,
}

impl<E> Default for PresentationQueue<E> {
    fn default() -> Self {
        let (queue, counts, is_watched) = Default::default();
        Self {
            queue,
            counts,
            is_watched,
        }
    }
}

impl<E: Event> PresentationQueue<E> {
    #[inline]
    pub fn offer(&mut self, run: u64, events: &[E]) {
        if !self.queue.readers.is_empty() {
            events.iter().for_each(|event| self.offer_one(run, event));
            if !self.is_watched {
                self.drop_before(run.saturating_sub(UNWATCHED_RUNS));
            }
        }
    }

    fn drop_before(&mut self, run: u64) {
        while let Some(oldest) = self.counts.first_entry().filter(|it| it.key().0 < run) {
            self.queue.skip(oldest.remove().shown.into());
        }
    }

    fn offer_one(&mut self, run: u64, event: &E) {
        // Transient events have no encoding, so only their number in a run tells them apart.
        let value = ValueRef::new(EventType::of::<E>().data(), event);
        let hash = E::SHOWN_BY.map_or_else(|| Digest::of(&value).hash, |hash| hash(event));
        let count = self.counts.entry((run, hash)).or_default();
        count.sent = count.sent.saturating_add(1);
        if count.sent > count.shown {
            count.shown = count.sent;
            self.queue.events_mut().push(event.clone());
        }
        if self.is_watched && self.counts.len() > REMEMBERED {
            self.counts.pop_first();
        }
    }

    /// Notes that the runs from `run` on are about to be repeated.
    pub fn rewind(&mut self, run: u64) {
        self.counts
            .range_mut((run, 0)..)
            .for_each(|(_, count)| count.sent = 0);
    }

    pub fn forget(&mut self) {
        self.counts.clear();
    }
}
