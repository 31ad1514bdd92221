//! Saved data of types that this program does not know. The world keeps it, and writes it into the
//! next save.
//!
//! No system can read it, so it is no part of the checksum.

use super::check::in_context;
use super::column::merged;
use super::slots::Slots;
use super::upgrade::SavedValues;
use super::{
    BySystem, Encoded, Events, Reader, SavedColumn, SavedState, Versions, add_part, carried_key,
    carried_part_key, parts,
};
use crate::entity::Entity;
use crate::error::Result;
use crate::world::reflect::ComponentType;
use crate::world::snapshot::Snapshot;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct UnknownData {
    /// Each column as it was stored, with its holders in order. A slot's next owner inherits nothing.
    pub(super) components: BTreeMap<String, (Vec<Entity>, SavedColumn)>,
    pub(super) resources: BTreeMap<String, Encoded>,
    pub(super) events: BTreeMap<String, Events>,
    /// The readers of those components and events.
    pub(super) readers: BySystem<Reader>,
    /// Of the types inside each of the above, by [`carried_key`].
    pub(super) versions: BTreeMap<String, Arc<Versions>>,
    /// The metadata and the systems of a save that may be another program's.
    pub(super) foreign: Option<super::Save>,
}

impl SavedState {
    /// Records the versions of a piece of the save that is still as an earlier program wrote it.
    pub(super) fn carry(&mut self, key: String, versions: &Versions) {
        if self.types.as_ref() != Some(versions) {
            self.carried.insert(key, versions.clone());
        }
    }
}

impl UnknownData {
    /// Adds what `state` lacks. A generic type may have become known since the load, and then the
    /// world's own values win. `types` are those of the world's columns.
    pub(super) fn write_back(
        &self,
        state: &mut SavedState,
        snapshot: &Snapshot,
        types: &[ComponentType],
        allows_bulk: bool,
    ) -> Result {
        for name in self.components.keys() {
            let known = types.iter().copied().find(|ty| ty.name() == name);
            in_context(
                "component",
                name,
                self.write_column(name, known, state, snapshot, allows_bulk),
            )?;
        }
        for (name, value) in &self.resources {
            if !state.resources.contains_key(name) {
                state.resources.insert(name.clone(), value.clone());
                self.carry(carried_key("resource", name), state);
            }
        }
        for (name, events) in &self.events {
            if !state.events.contains_key(name) {
                state.events.insert(name.clone(), events.clone());
                self.carry(carried_key("event", name), state);
            }
        }
        for (system, part, reader) in parts(&self.readers) {
            if !(state.readers.get(system)).is_some_and(|live| live.contains_key(part)) {
                add_part(
                    &mut state.readers,
                    system,
                    part,
                    reader.without_dead_slots(snapshot),
                );
                self.carry(carried_part_key(system, part), state);
            }
        }
        self.write_foreign_systems(state, snapshot);
        Ok(())
    }

    /// Forgets the readers that `is_gone` picks by their system and part.
    pub fn drop_readers(unknown_data: &mut Arc<UnknownData>, is_gone: impl Fn(&str, &str) -> bool) {
        if !unknown_data.readers.is_empty() {
            Arc::make_mut(unknown_data).readers.retain(|system, parts| {
                parts.retain(|part, _| !is_gone(system, part));
                !parts.is_empty()
            });
        }
    }

    fn carry(&self, key: String, state: &mut SavedState) {
        if let Some(versions) = self.versions.get(&key) {
            state.carry(key, versions);
        }
    }

    fn write_column(
        &self,
        name: &str,
        known: Option<ComponentType>,
        state: &mut SavedState,
        snapshot: &Snapshot,
        allows_bulk: bool,
    ) -> Result {
        let ((owners, column), key) = (&self.components[name], carried_key("component", name));
        let Some(ty) = known else {
            let is_alive = |slot| {
                let place = owners.binary_search_by_key(&slot, |owner| owner.slot);
                place.is_ok_and(|place| snapshot.contains(owners[place]))
            };
            let column = column.filtered(is_alive, allows_bulk)?;
            if column.values.count > 0 || !column.bulk.is_empty() {
                self.carry(key, state);
                state.components.insert(name.into(), column);
            }
            return Ok(());
        };
        // A column has one version, so old values that join live ones are brought up to date.
        let saved = SavedValues {
            values: &SavedColumn::of_entries(column.values.version, column.entries())?.values,
            versions: &self.versions[&key],
            label: &|_| String::new(),
        };
        let mut warnings = Vec::new();
        let values = saved.upgrade(ty.data(), &mut warnings)?;
        warnings.iter().for_each(|text| tracing::warn!("{text}"));
        let old = (owners.iter().zip(values.iter()))
            .filter(|(owner, _)| snapshot.contains(**owner))
            .map(|(owner, value)| Ok((owner.slot, value?)));
        let all = merged(state.components[name].entries(), old);
        let column = SavedColumn::of_entries(values.version, all)?;
        state.components.insert(name.into(), column);
        Ok(())
    }
}

impl Reader {
    /// A copy without the slots that have no living entity.
    pub(super) fn without_dead_slots(&self, snapshot: &Snapshot) -> Reader {
        let mut reader = self.clone();
        if let Reader::Changes { unseen: slots, .. }
        | Reader::Removals {
            newcomers: slots, ..
        }
        | Reader::Matches { matched: slots, .. } = &mut reader
        {
            let alive = |number| Some(snapshot.entities.get(number)?.alive);
            *slots = Slots::of_set(&slots.within(alive));
        }
        reader
    }
}
