//! The queue of each event type, and its readers' positions.

use super::{Event, data_type};
use crate::Result;
use crate::lock::Lock;
use crate::reaction::find_or_add;
use crate::reflect::{DataType, name_clash};
use crate::system::StateKey;
use crate::type_table::TypeTable;
use std::any::{Any, TypeId};
use std::sync::{Arc, MutexGuard};

pub type ChannelId = u32;

/// All the event queues of a world.
#[derive(Default)]
pub struct Channels {
    channels: Vec<(&'static DataType, Box<dyn AnyChannel>)>,
    ids: TypeTable,
}

trait AnyChannel: Any + Send + Sync {
    fn end_run(&mut self, simulation: bool);
}

const OF_ITS_TYPE: &str = "a channel's id is used with its own type";

impl Channels {
    pub fn register<E: Event>(&mut self) -> Result<ChannelId> {
        if let Some(id) = self.ids.get(TypeId::of::<E>()) {
            return Ok(id);
        }
        let ty = data_type::<E>();
        name_clash("event", ty, self.channels.iter().map(|channel| channel.0))?;
        let id = self.channels.len() as ChannelId;
        self.channels
            .push((ty, Box::new(Lock::new(Channel::<E>::default()))));
        self.ids.insert(ty.id, id);
        Ok(id)
    }

    pub fn lock<E: Event>(&self, id: ChannelId) -> MutexGuard<'_, Channel<E>> {
        let channel: &dyn Any = &*self.channels[id as usize].1;
        channel
            .downcast_ref::<Lock<Channel<E>>>()
            .expect(OF_ITS_TYPE)
            .lock()
    }

    pub fn get_mut<E: Event>(&mut self, id: ChannelId) -> &mut Channel<E> {
        let channel: &mut dyn Any = &mut *self.channels[id as usize].1;
        channel
            .downcast_mut::<Lock<Channel<E>>>()
            .expect(OF_ITS_TYPE)
            .get_mut()
    }

    /// Drops the events that are read or overdue, after a schedule has run.
    pub fn end_run(&mut self, simulation: bool) {
        for (_, channel) in &mut self.channels {
            channel.end_run(simulation);
        }
    }
}

/// Events are numbered from 0 in the order they were sent.
pub struct Channel<E> {
    /// Shared with readers while they run, which is never while a writer's events are merged.
    events: Arc<Vec<E>>,
    /// The number of `events[0]`.
    first: u64,
    /// The first event that the simulation may still read. Those before it are kept only for
    /// presentation, so that watching a world does not change its state.
    live: u64,
    /// The number of events sent by the end of the last run of the simulation.
    sent_by_last_run: u64,
    readers: Vec<(StateKey, Position)>,
    /// Writers' buffers that are not merged yet, with their systems' turns.
    staged: Vec<(u64, Vec<E>)>,
    spare: Vec<Vec<E>>,
}

#[derive(Clone, Copy)]
struct Position {
    next: u64,
    missed: u64,
}

/// One reader's share of a channel.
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

impl<E> Default for Channel<E> {
    fn default() -> Self {
        Self {
            events: Arc::default(),
            first: 0,
            live: 0,
            sent_by_last_run: 0,
            readers: Vec::new(),
            staged: Vec::new(),
            spare: Vec::new(),
        }
    }
}

impl<E: Event> Channel<E> {
    fn sent(&self) -> u64 {
        self.first + self.events.len() as u64
    }

    /// The number of this key's reader. A new one starts at the oldest event that is waiting.
    pub fn reader(&mut self, key: StateKey) -> usize {
        let (next, missed) = (self.live, 0);
        find_or_add(&mut self.readers, key, || Position { next, missed })
    }

    pub fn send(&mut self, event: E) {
        self.merge();
        Arc::make_mut(&mut self.events).push(event);
    }

    /// Takes a writer's events, and leaves it an empty buffer.
    pub fn stage(&mut self, turn: u64, buffer: &mut Vec<E>) {
        let empty = self.spare.pop().unwrap_or_default();
        self.staged.push((turn, std::mem::replace(buffer, empty)));
    }

    /// Called when every writer so far in the order has ended, and no later one has begun.
    fn merge(&mut self) {
        self.staged.sort_by_key(|staged| staged.0);
        for (_, mut buffer) in self.staged.drain(..) {
            match Arc::make_mut(&mut self.events) {
                events if events.is_empty() => std::mem::swap(events, &mut buffer),
                events => events.append(&mut buffer),
            }
            self.spare.push(buffer);
        }
    }

    pub fn read(&mut self, reader: usize) -> Unread<E> {
        self.merge();
        let (next, missed) = (self.sent(), 0);
        let old = std::mem::replace(&mut self.readers[reader].1, Position { next, missed });
        Unread {
            events: (old.next < next)
                .then(|| (self.events.clone(), (old.next - self.first) as usize)),
            missed: old.missed,
        }
    }

    fn drop_overdue(&mut self) {
        let oldest = self.sent().saturating_sub(E::LIMIT as u64);
        self.live = self.live.max(oldest);
        for (key, position) in self
            .readers
            .iter_mut()
            .filter(|reader| reader.1.next < oldest)
        {
            if position.missed == 0 {
                let (system, event, limit) = (&key.system, data_type::<E>().label(), E::LIMIT);
                tracing::warn!(
                    "more than {limit} `{event}` events wait for system `{system}`, so the oldest are dropped\n  \
                     help: run it more often, or raise the limit with `#[event(limit = …)]`"
                );
            }
            position.missed += oldest - position.next;
            position.next = oldest;
        }
    }
}

impl<E: Event> AnyChannel for Lock<Channel<E>> {
    fn end_run(&mut self, simulation: bool) {
        let channel = self.get_mut();
        channel.merge();
        let ends_their_wait = simulation || data_type::<E>().codec.is_none();
        if channel.events.is_empty() || !ends_their_wait {
            return;
        }
        let sent = channel.sent();
        let previous = std::mem::replace(&mut channel.sent_by_last_run, sent);
        let in_simulation = channel.readers.iter().filter(|reader| reader.0.saved);
        // With no reader, an event waits one whole run for a schedule that is yet to start.
        let awaited = in_simulation
            .map(|reader| reader.1.next)
            .min()
            .unwrap_or(previous);
        channel.live = channel.live.max(awaited);
        channel.drop_overdue();

        let needed = channel
            .readers
            .iter()
            .map(|reader| reader.1.next)
            .fold(channel.live, u64::min);
        let done = (needed - channel.first) as usize;
        // Only by halves, so that a slow reader does not cost a move of the whole queue each run.
        if done * 2 >= channel.events.len() {
            Arc::make_mut(&mut channel.events).drain(..done);
            channel.first = needed;
        }
    }
}
