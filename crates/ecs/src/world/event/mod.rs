//! Events: values that systems send to each other, in system order.

mod channel;
mod log;
mod presentation;
mod queue;

pub(crate) use channel::{ChannelId, Channels, EventType, Moment, ReaderId, WaitingEvents};
pub use log::LoggedEvent;
pub(crate) use queue::{ReaderPosition, Unread};

use super::World;
use crate::error::Result;
use crate::value::Value;
use crate::world::reflect::{Declaration, declared_events};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

/// A type that systems send. Declare one with [`#[event]`](macro@crate::event).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "put `#[event]` on its declaration"
)]
pub trait Event: Clone + Send + Sync + 'static {
    #[doc(hidden)]
    const DECLARATION: Declaration<Self>;
    #[doc(hidden)]
    const DESCRIPTION: &'static Declaration<Self> = &Self::DECLARATION;
    /// How many unread events wait at the end of a run.
    #[doc(hidden)]
    const LIMIT: usize = 1 << 20;
    #[doc(hidden)]
    const COALESCE: Option<Coalesce<Self>> = None;
    /// A hash of the fields by which presentation knows the event again, if not all of them.
    #[doc(hidden)]
    const SHOWN_BY: Option<fn(&Self) -> u64> = None;
}

/// Appends the events to the list, with duplicates merged.
pub type Coalesce<E> = fn(&[E], &mut Vec<E>);

/// Merges each event into the first that has its key.
pub fn coalesce<E: Clone, K: Eq + Hash>(
    events: &[E],
    merged: &mut Vec<E>,
    key: impl Fn(&E) -> K,
    merge: impl Fn(&mut E, &E),
) {
    let mut places = FxHashMap::<K, usize>::default();
    for event in events {
        match places.entry(key(event)) {
            Entry::Occupied(place) => merge(&mut merged[*place.get()], event),
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(event.clone());
            }
        }
    }
}

impl World {
    /// Makes an event type known before a save that holds some is loaded. Only generic types need
    /// it. It is an error if another event type in this world has its name.
    pub fn register_event<E: Event>(&mut self) -> Result {
        self.channels.register(EventType::of::<E>()).map(drop)
    }

    /// Sends an event from outside a system.
    ///
    /// # Panics
    /// If another event type in this world has the same name.
    pub fn send<E: Event>(&mut self, event: E) {
        let id = self
            .channels
            .register(EventType::of::<E>())
            .unwrap_or_else(|error| panic!("{error}"));
        self.channels.get_mut::<E>(id).send(self.runs, event);
    }

    /// As [`send`](Self::send), for the declared event type of this name.
    ///
    /// # Errors
    ///
    /// If there is no such type, or the value is not of it.
    pub fn send_named(&mut self, name: &str, value: &Value) -> Result {
        let ty = declared_events().find(|ty| ty.name() == name && ty.data().codec.is_some());
        let ty = ty.ok_or_else(|| format!("there is no event `{}`", name.escape_debug()))?;
        let event = ty.data().deserialize(value.deserializer())?;
        self.channels.register(ty)?;
        (ty.send)(self, event);
        Ok(())
    }
}
