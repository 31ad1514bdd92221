//! Carries the simulation's events to the local systems that ask for them. A type gets its reader the first time that
//! one asks, which is before the first tick.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::event_name;
use quadrille_ecs::{Event, IntoSystems};

/// Where a reader in the simulation leaves a frame's events.
type Tap<E> = Mutex<Arc<[E]>>;
type Connect = Box<dyn FnOnce(&mut Schedule) -> Result + Send>;

#[derive(Default)]
pub(crate) struct Taps {
    /// A `Tap` for each type.
    slots: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    /// Each adds the reader for a new one.
    unconnected: Mutex<Vec<Connect>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Taps {
    pub fn latest<E: Event>(&self) -> Arc<[E]> {
        let mut slots = lock(&self.slots);
        if let Some(slot) = slots.iter().find_map(|it| it.downcast_ref::<Tap<E>>()) {
            return Arc::clone(&lock(slot));
        }
        let slot = Arc::<Tap<E>>::default();
        slots.push(slot.clone());
        let read = move |events: EventReader<E>| *lock(&slot) = events.iter().cloned().collect();
        let connect =
            |schedule: &mut Schedule| schedule.add(read.named(event_name::<E>())).map(drop);
        lock(&self.unconnected).push(Box::new(connect));
        Arc::default()
    }

    /// Adds the readers of any new types to the schedule that fills the slots.
    pub fn connect(&self, schedule: &mut Schedule, simulation: &mut World) -> Result {
        for connect in std::mem::take(&mut *lock(&self.unconnected)) {
            connect(schedule)?;
            schedule.prepare(simulation)?;
        }
        Ok(())
    }
}
