//! Channels, which carry events from writers to readers. A world has one for each event type.

use super::Event;
use super::log::EventLog;
use super::presentation::PresentationQueue;
use super::queue::{Queue, ReaderPosition, Unread};
use crate::error::Result;
use crate::lock::Lock;
use crate::type_table::TypeTable;
use crate::world::changes::{drop_entries, find_or_add};
use crate::world::reflect::{AnyValue, DataType, name_clash};
use crate::world::snapshot::{Digest, ReaderState};
use crate::world::system_state::StateKey;
use std::any::Any;
use std::sync::{Arc, MutexGuard};

pub type ChannelId = u32;

/// An event type.
#[derive(Clone, Copy)]
pub struct EventType {
    data: &'static DataType,
    create: fn() -> Box<dyn AnyChannel>,
    /// Sends a value of this type.
    pub(crate) send: fn(&mut crate::world::World, AnyValue),
}

impl EventType {
    #[inline]
    pub(crate) const fn of<E: Event>() -> Self {
        Self {
            data: &E::DESCRIPTION.0,
            create: || Box::new(Lock::new(Channel::<E>::new())),
            send: |world, event| world.send::<E>(*event.downcast().expect("it is of this type")),
        }
    }

    #[inline]
    pub(crate) fn data(self) -> &'static DataType {
        self.data
    }

    pub(crate) fn name(self) -> &'static str {
        (self.data.name)()
    }
}

/// The events of one type that the simulation may still read.
#[derive(Clone)]
pub struct WaitingEvents {
    /// The number of the first of them.
    pub first: u64,
    pub sent_by_last_run: u64,
    /// A `Vec` of the type.
    pub events: Arc<AnyValue>,
}

impl WaitingEvents {
    pub fn size(&self, ty: EventType) -> usize {
        size_of::<Self>() + Digest::of_list(ty.data, &**self.events).len
    }
}

/// When an event was sent.
#[derive(Clone, Copy)]
pub struct Moment {
    /// Grows in system order.
    pub turn: u64,
    /// How many runs of the simulation had ended.
    pub run: u64,
}

/// Whether the reader belongs to the simulation and not to presentation, and its index in that
/// queue.
pub type ReaderId = (bool, usize);

pub struct Channel<E> {
    simulation: Queue<E>,
    /// The queue of presentation systems. It is separate, so that their reading changes no saved
    /// state.
    presentation: PresentationQueue<E>,
    /// How many events had been sent when the last run of the simulation ended.
    sent_by_last_run: u64,
    /// Writers' buffers that are not merged yet.
    staged: Vec<(Moment, Vec<E>)>,
    spare: Vec<Vec<E>>,
    log: EventLog,
}

impl<E: Event> Channel<E> {
    fn new() -> Self {
        Self {
            simulation: Queue::default(),
            presentation: PresentationQueue::default(),
            sent_by_last_run: 0,
            staged: Vec::new(),
            spare: Vec::new(),
            log: EventLog::default(),
        }
    }

    fn queue(&mut self, of_simulation: bool) -> &mut Queue<E> {
        match of_simulation {
            true => &mut self.simulation,
            false => &mut self.presentation.queue,
        }
    }

    pub fn reader(&mut self, key: StateKey) -> ReaderId {
        (key.saved, self.queue(key.saved).reader(key))
    }

    pub fn read(&mut self, (of_simulation, reader): ReaderId) -> Unread<E> {
        self.merge();
        self.presentation.is_watched |= !of_simulation;
        self.queue(of_simulation).read(reader)
    }

    pub fn send(&mut self, run: u64, event: E) {
        self.merge();
        self.presentation.offer(run, std::slice::from_ref(&event));
        self.log.add(run, std::slice::from_ref(&event));
        self.simulation.events_mut().push(event);
    }

    /// Takes a writer's events, and leaves it an empty buffer.
    pub fn stage(&mut self, moment: Moment, buffer: &mut Vec<E>) {
        let empty = self.spare.pop().unwrap_or_default();
        self.staged.push((moment, std::mem::replace(buffer, empty)));
    }

    /// Appends the writers' buffers to the queues, in system order. It is called when every earlier
    /// writer has ended, and no later one has begun.
    #[inline]
    fn merge(&mut self) {
        if self.staged.is_empty() {
            return;
        }
        self.staged.sort_by_key(|staged| staged.0.turn);
        for (moment, mut buffer) in self.staged.drain(..) {
            self.presentation.offer(moment.run, &buffer);
            self.log.add(moment.run, &buffer);
            match self.simulation.events_mut() {
                events if events.is_empty() => std::mem::swap(events, &mut buffer),
                events => events.append(&mut buffer),
            }
            self.spare.push(buffer);
        }
    }
}

trait AnyChannel: Any + Send + Sync {
    fn end_run(&mut self, of_simulation: bool);
    fn freeze(&mut self) -> Option<WaitingEvents>;
    fn thaw(&mut self, waiting: Option<&WaitingEvents>, run: u64);
    fn simulation_readers(&mut self) -> &mut Vec<(StateKey, ReaderPosition)>;
    fn forget_shown(&mut self);
    fn log(&mut self) -> &mut EventLog;
}

const OF_ITS_TYPE: &str = "a channel is used with its own type";

impl<E: Event> AnyChannel for Lock<Channel<E>> {
    fn end_run(&mut self, of_simulation: bool) {
        let channel = self.get_mut();
        channel.merge();
        channel.presentation.queue.trim(0);
        if of_simulation || EventType::of::<E>().data.codec.is_none() {
            // With no reader, an event waits one whole run for a schedule that is yet to start.
            channel.simulation.trim(channel.sent_by_last_run);
            channel.sent_by_last_run = channel.simulation.end();
        }
    }

    fn freeze(&mut self) -> Option<WaitingEvents> {
        let channel = self.get_mut();
        channel.merge();
        let (first, events) = channel.simulation.waiting();
        (channel.simulation.end() > 0).then(|| WaitingEvents {
            first,
            sent_by_last_run: channel.sent_by_last_run,
            events: Arc::new(Box::new(events.to_vec())),
        })
    }

    fn thaw(&mut self, waiting: Option<&WaitingEvents>, run: u64) {
        let channel = self.get_mut();
        channel.merge();
        channel.presentation.rewind(run);
        if EventType::of::<E>().data.codec.is_some() {
            let events =
                waiting.map(|waiting| waiting.events.downcast_ref::<Vec<E>>().expect(OF_ITS_TYPE));
            let first = waiting.map_or(0, |waiting| waiting.first);
            channel
                .simulation
                .set_waiting(first, events.map_or(&[], |events| events));
            channel.sent_by_last_run = waiting.map_or(0, |waiting| waiting.sent_by_last_run);
        }
    }

    fn simulation_readers(&mut self) -> &mut Vec<(StateKey, ReaderPosition)> {
        &mut self.get_mut().simulation.readers
    }

    fn forget_shown(&mut self) {
        self.get_mut().presentation.forget();
    }

    fn log(&mut self) -> &mut EventLog {
        let channel = self.get_mut();
        channel.merge();
        &mut channel.log
    }
}

/// All the channels of a world.
#[derive(Default)]
pub struct Channels {
    channels: Vec<(EventType, Box<dyn AnyChannel>)>,
    ids: TypeTable,
}

impl Channels {
    #[inline]
    pub fn register(&mut self, ty: EventType) -> Result<ChannelId> {
        if let Some(id) = self.ids.get(ty.data.id) {
            return Ok(id);
        }
        name_clash("event", ty.data, self.types().map(EventType::data))?;
        let id = self.channels.len() as ChannelId;
        self.channels.push((ty, (ty.create)()));
        self.ids.insert(ty.data.id, id);
        Ok(id)
    }

    pub fn types(&self) -> impl Iterator<Item = EventType> {
        self.channels.iter().map(|channel| channel.0)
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

    pub fn logs(&mut self) -> impl Iterator<Item = (EventType, &mut EventLog)> {
        (self.channels.iter_mut()).map(|(ty, channel)| (*ty, channel.log()))
    }

    /// Drops the events that are read or overdue, after a schedule has run.
    pub fn end_run(&mut self, of_simulation: bool) {
        self.channels
            .iter_mut()
            .for_each(|(_, channel)| channel.end_run(of_simulation));
    }

    pub fn forget_shown(&mut self) {
        self.channels
            .iter_mut()
            .for_each(|(_, channel)| channel.forget_shown());
    }

    pub fn freeze(&mut self) -> Vec<(EventType, WaitingEvents)> {
        self.saved()
            .filter_map(|(ty, channel)| Some((*ty, channel.freeze()?)))
            .collect()
    }

    pub fn thaw(&mut self, events: &[(EventType, WaitingEvents)], run: u64) {
        for (ty, channel) in &mut self.channels {
            let waiting = events.iter().find(|events| events.0.data.id == ty.data.id);
            channel.thaw(waiting.map(|events| &events.1), run);
        }
    }

    pub fn freeze_readers(&mut self, states: &mut Vec<(StateKey, ReaderState)>) {
        for (ty, channel) in self.saved() {
            let readers = channel.simulation_readers().iter();
            states.extend(
                readers.map(|(key, position)| (key.clone(), ReaderState::Events(*ty, *position))),
            );
        }
    }

    pub fn thaw_reader(&mut self, key: &StateKey, ty: EventType, position: ReaderPosition) {
        if let Some(id) = self.ids.get(ty.data.id) {
            let readers = self.channels[id as usize].1.simulation_readers();
            let place = find_or_add(readers, key.clone(), || position);
            readers[place].1 = position;
        }
    }

    /// Tells whether it dropped any.
    pub fn drop_readers(&mut self, is_gone: &dyn Fn(&StateKey) -> bool) -> bool {
        let each = self
            .saved()
            .map(|(_, channel)| drop_entries(channel.simulation_readers(), is_gone));
        each.fold(false, |any, dropped| any | dropped)
    }

    fn saved(&mut self) -> impl Iterator<Item = &mut (EventType, Box<dyn AnyChannel>)> {
        self.channels
            .iter_mut()
            .filter(|channel| channel.0.data.codec.is_some())
    }
}
