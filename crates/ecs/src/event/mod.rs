//! Events: values that systems send to each other, in system order.
#![allow(unsafe_code)]

mod channel;
mod presentation;
mod queue;

pub(crate) use channel::{Channels, EventType, WaitingEvents};
pub(crate) use queue::ReaderPosition;

use crate::query::Append;
use crate::reflect::Declaration;
use crate::system::{AccessMode, Binder, ClaimTarget, Claims};
use crate::system::{ParamItem, RawParam};
use crate::{Outputs, Result, SystemParam, World};
use channel::{ChannelId, Moment, ReaderId};
use queue::Unread;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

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
}

/// Events on their way out: what an [`EventWriter`] is inside
/// [`par_for_each_with`](crate::Query::par_for_each_with).
pub struct EventBuffer<E>(Vec<E>);

impl<E> Default for EventBuffer<E> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<E> EventBuffer<E> {
    /// Sends an event.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.push(event);
    }
}

impl<E> Extend<E> for EventBuffer<E> {
    #[inline]
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        self.0.extend(events);
    }
}

/// Sends events. Each writer has its own buffer, so writers of one type run side by side, and
/// their events arrive in system order.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Health(f32);
/// # #[component] struct Burning;
/// #[event(key = target, merge = |sum, hit| sum.amount += hit.amount)]
/// struct Damage { target: Entity, amount: f32 }
///
/// fn burn(burning: Query<Entity, With<Burning>>, mut damage: EventWriter<Damage>) {
///     damage.extend(burning.iter().map(|target| Damage { target, amount: 1.0 }));
/// }
///
/// fn hurt(damage: EventReader<Damage>, mut health: Query<&mut Health>) {
///     for hit in &damage {
///         if let Some(health) = health.get_mut(hit.target) {
///             health.0 -= hit.amount;
///         }
///     }
/// }
///
/// Schedule::new().add((burn.read_only(), hurt))?;
/// # Ok::<(), Error>(())
/// ```
pub struct EventWriter<'w, E>(&'w mut EventBuffer<E>);

impl<E> Deref for EventWriter<'_, E> {
    type Target = EventBuffer<E>;

    fn deref(&self) -> &EventBuffer<E> {
        self.0
    }
}

impl<E> DerefMut for EventWriter<'_, E> {
    #[inline]
    fn deref_mut(&mut self) -> &mut EventBuffer<E> {
        self.0
    }
}

impl<E: Event> Outputs for &mut EventWriter<'_, E> {
    type Part = EventBuffer<E>;
}

impl<E: Event> Append for &mut EventWriter<'_, E> {
    fn append(&mut self, part: <Self as Outputs>::Part) {
        self.extend(part.0);
    }
}

fn claim<E: Event>(claims: &mut Claims, mode: AccessMode, param: &str) {
    let ty = EventType::of::<E>().data();
    claims.add(
        ClaimTarget::Events(ty),
        mode,
        format!("{param}<{}>", ty.label()),
    );
}

impl<E: Event> SystemParam for EventWriter<'_, E> {
    type Item<'w> = EventWriter<'w, E>;
}

impl<E: Event> RawParam for EventWriter<'_, E> {
    type State = (ChannelId, EventBuffer<E>);

    fn declare(claims: &mut Claims) {
        claim::<E>(claims, AccessMode::Append, "EventWriter");
    }

    fn bind(binder: &mut Binder) -> Result<Self::State> {
        Ok((
            binder.world.channels.register(EventType::of::<E>())?,
            EventBuffer::default(),
        ))
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        (_, buffer): &'w mut Self::State,
        _: &'w World,
    ) -> Result<ParamItem<'w, Self>> {
        Ok(EventWriter(buffer))
    }

    #[inline]
    fn finish((channel, buffer): &mut Self::State, world: &World, turn: u64) {
        if !buffer.0.is_empty() {
            world.channels.lock::<E>(*channel).stage(
                Moment {
                    turn,
                    run: world.runs,
                },
                &mut buffer.0,
            );
        }
    }
}

/// The events sent since this system last ran, in order. Each reader gets each event once.
pub struct EventReader<'w, E> {
    events: &'w [E],
    missed: u64,
}

impl<'w, E> EventReader<'w, E> {
    /// The events.
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'w, E> {
        self.events.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// How many events before these were dropped, because more than the type's limit were waiting.
    pub fn missed(&self) -> u64 {
        self.missed
    }
}

impl<'w, E> IntoIterator for &EventReader<'w, E> {
    type Item = &'w E;
    type IntoIter = std::slice::Iter<'w, E>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

pub struct EventReaderState<E> {
    channel: ChannelId,
    reader: ReaderId,
    unread: Unread<E>,
    merged: Vec<E>,
}

impl<E: Event> SystemParam for EventReader<'_, E> {
    type Item<'w> = EventReader<'w, E>;
}

impl<E: Event> RawParam for EventReader<'_, E> {
    type State = EventReaderState<E>;

    fn declare(claims: &mut Claims) {
        claim::<E>(claims, AccessMode::Read, "EventReader");
    }

    fn bind(binder: &mut Binder) -> Result<Self::State> {
        let channel = binder.world.channels.register(EventType::of::<E>())?;
        let key = binder.key(&format!("events:{}", EventType::of::<E>().name()));
        Ok(EventReaderState {
            channel,
            reader: binder.world.channels.get_mut::<E>(channel).reader(key),
            unread: Unread::default(),
            merged: Vec::new(),
        })
    }

    fn begin(state: &mut Self::State, world: &World) -> bool {
        state.unread = world.channels.lock::<E>(state.channel).read(state.reader);
        if let Some(coalesce) = E::COALESCE {
            state.merged.clear();
            coalesce(state.unread.events(), &mut state.merged);
        }
        !state.unread.events().is_empty()
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut Self::State, _: &'w World) -> Result<ParamItem<'w, Self>> {
        let events = match E::COALESCE {
            Some(_) => &state.merged,
            None => state.unread.events(),
        };
        let missed = state.unread.missed;
        Ok(EventReader { events, missed })
    }

    fn finish(state: &mut Self::State, _: &World, _: u64) {
        state.unread = Unread::default();
    }

    fn skip_run(state: &mut Self::State, world: &World) {
        world.channels.lock::<E>(state.channel).read(state.reader);
    }
}
