//! The `EventWriter` and `EventReader` parameters.
#![allow(unsafe_code)]

use super::{
    AccessMode, Append, Binder, ClaimTarget, Claims, Outputs, ParamItem, RawParam, SystemParam,
};
use crate::error::Result;
use crate::world::World;
use crate::world::event::{ChannelId, Event, EventType, Moment, ReaderId, Unread};
use std::ops::{Deref, DerefMut};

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

    pub(crate) fn append(&mut self, later: &mut Self) {
        // A rule keeps many of these buffers, and one burst must not swell them all in turn.
        let kept = 4 * later.0.len().max(64);
        self.0.append(&mut later.0);
        later.0.shrink_to(kept);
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
/// fn burn(target: Entity, _: With<Burning>, mut damage: EventWriter<Damage>) {
///     damage.send(Damage { target, amount: 1.0 });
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
pub struct EventWriter<'w, E>(pub(crate) &'w mut EventBuffer<E>);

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
