//! Snapshots and restores the state of the simulation's systems: their `Local`s, and how far they
//! have read events and changes.

use super::Frozen;
use crate::bits::{PAGE, SlotSet};
use crate::entity::Entity;
use crate::world::World;
use crate::world::event::{EventType, ReaderPosition};
use crate::world::reflect::ComponentType;
use crate::world::save::{SavedLocal, UnknownData};
use crate::world::system_state::{Records, StateKey};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct SystemStates {
    pub locals: Vec<(StateKey, LocalState)>,
    pub readers: Vec<(StateKey, ReaderState)>,
    /// Which system has which key. It is no part of the checksum.
    pub records: Arc<Records>,
}

#[derive(Clone)]
pub enum LocalState {
    Typed(Arc<Frozen>),
    /// From a save. Its type is known only once its system is bound.
    Loaded(Arc<SavedLocal>),
}

#[derive(Clone)]
pub enum ReaderState {
    /// Of a `Changed`: the holders that it has yet to see.
    Changes(ComponentType, SlotSet),
    /// Of a `Removed`: the holders that came since it ran, and those that went, in slot order.
    Removals(ComponentType, SlotSet, Vec<(Entity, Arc<Frozen>)>),
    /// Of an `Entered`: those who matched when it ran. Of a `Left`: also those of them who were
    /// despawned, in slot order.
    Matches(SlotSet, Option<Vec<Entity>>),
    Events(EventType, ReaderPosition),
}

impl ReaderState {
    pub fn component(&self) -> Option<ComponentType> {
        match self {
            Self::Changes(ty, _) | Self::Removals(ty, ..) => Some(*ty),
            Self::Matches(..) | Self::Events(..) => None,
        }
    }

    pub fn event(&self) -> Option<EventType> {
        match self {
            Self::Events(ty, _) => Some(*ty),
            _ => None,
        }
    }

    pub(super) fn size(&self) -> usize {
        let of_set = |slots: &SlotSet| slots.pages().word_count() * 64 * PAGE / 8;
        size_of::<(StateKey, Self)>()
            + match self {
                Self::Changes(_, slots) => of_set(slots),
                Self::Removals(_, slots, gone) => {
                    of_set(slots) + gone.iter().map(|gone| gone.1.size()).sum::<usize>()
                }
                Self::Matches(slots, despawned) => {
                    of_set(slots) + despawned.as_deref().map_or(0, size_of_val)
                }
                Self::Events(..) => 0,
            }
    }
}

impl World {
    pub(crate) fn freeze_systems(&mut self) -> SystemStates {
        let typed = self.locals.freeze(|key| key.saved).into_iter();
        let mut locals =
            Vec::from_iter(typed.map(|(key, frozen)| (key, LocalState::Typed(frozen))));
        locals.extend(self.unbound_locals.iter().cloned());
        let mut readers = Vec::new();
        for id in self.columns.ids() {
            self.columns.column_mut(id).freeze_readers(&mut readers);
        }
        self.transitions.freeze(&mut readers);
        self.channels.freeze_readers(&mut readers);
        let records = self.records.clone();
        SystemStates {
            locals,
            readers,
            records,
        }
    }

    /// State that the snapshot lacks is dropped, and its system starts afresh at its next run, as
    /// it did after the snapshot was taken.
    pub(super) fn thaw_systems(&mut self, states: &SystemStates) {
        if !Arc::ptr_eq(&self.records, &states.records) {
            self.records = states.records.clone();
            self.unbind_schedules();
        }
        self.unbound_locals.clear();
        let mut bound = Vec::new();
        for (key, local) in &states.locals {
            match local {
                LocalState::Typed(frozen) if self.locals.find(key, frozen.ty).is_some() => {
                    bound.push((key.clone(), frozen.clone()));
                }
                _ => self.unbound_locals.push((key.clone(), local.clone())),
            }
        }
        if self.locals.thaw(&bound, |key| key.saved) {
            self.unbind_schedules();
        }
        self.drop_readers(|key| !states.readers.iter().any(|reader| reader.0 == *key));
        for (key, reader) in &states.readers {
            let column = reader
                .component()
                .and_then(|ty| self.columns.find(ty.data().id));
            match (reader, column) {
                (_, Some(id)) => self.columns.column_mut(id).thaw_reader(key, reader),
                (ReaderState::Matches(matched, despawned), _) => {
                    self.transitions
                        .thaw(key, matched, despawned, &self.entities);
                }
                (&ReaderState::Events(ty, position), _) => {
                    self.channels.thaw_reader(key, ty, position)
                }
                _ => unreachable!("a snapshot's types are registered before it is restored"),
            }
        }
    }

    /// Forgets the saved state that `is_gone` picks by its system's path and its part.
    pub(crate) fn drop_state(&mut self, is_gone: impl Fn(&str, &str) -> bool) {
        UnknownData::drop_readers(&mut self.unknown_data, &is_gone);
        let is_gone = |key: &StateKey| key.saved && is_gone(&key.system, &key.part);
        self.unbound_locals.retain(|local| !is_gone(&local.0));
        self.locals.thaw(&[], is_gone);
        self.drop_readers(is_gone);
    }

    /// Readers of transient types are never saved, so they stay.
    fn drop_readers(&mut self, is_gone: impl Fn(&StateKey) -> bool) {
        let is_gone = |key: &StateKey| key.saved && is_gone(key);
        let mut dropped =
            self.transitions.drop_readers(&is_gone) | self.channels.drop_readers(&is_gone);
        for id in self.columns.ids() {
            dropped |= self.columns.column_mut(id).drop_readers(&is_gone);
        }
        if dropped {
            self.unbind_schedules();
        }
    }
}
