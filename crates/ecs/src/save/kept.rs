//! Data of types that this program does not know. It rides along, and goes into the next save.
//!
//! No system can read it, so it is no part of the checksum.

use super::check::about;
use super::slots::Slots;
use super::{BySystem, Column, Encoded, Events, Reader, State, add_part, parts};
use crate::snapshot::Snapshot;
use crate::value::Value;
use crate::{Entity, Result};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Kept {
    /// By entity and not by slot, so that a slot's next owner inherits nothing.
    pub(super) components: BTreeMap<String, (Vec<Entity>, Encoded)>,
    pub(super) resources: BTreeMap<String, Encoded>,
    pub(super) events: BTreeMap<String, Events>,
    /// The readers of those events.
    pub(super) readers: BySystem<Reader>,
}

impl Column {
    /// The holders, who are alive in `entities`.
    pub(super) fn owners(&self, entities: &Snapshot) -> impl Iterator<Item = Entity> {
        self.holders.iter().filter_map(|slot| entities.owner(slot))
    }

    pub(super) fn by_entity(&self, entities: &Snapshot) -> Result<BTreeMap<Entity, Value>> {
        Ok(self.owners(entities).zip(self.values.values()?).collect())
    }

    pub(super) fn of(
        version: u32,
        values: &BTreeMap<Entity, impl serde::Serialize>,
    ) -> Result<Column> {
        let mut holders = Slots::default();
        values.keys().for_each(|entity| holders.push(entity.slot));
        let values = Encoded::of(version, &Vec::from_iter(values.values()))?;
        Ok(Column { holders, values })
    }
}

impl Kept {
    /// Adds what `state` lacks. A generic type may have become known since the load, and then the
    /// world's own values win.
    pub(super) fn write_back(&self, state: &mut State, snapshot: &Snapshot) -> Result {
        for (name, (owners, values)) in &self.components {
            let live = state.components.get(name);
            if live.is_some_and(|live| live.values.version != values.version) {
                continue;
            }
            let old = owners
                .iter()
                .copied()
                .zip(about("component", name, values.values())?);
            let mut all = BTreeMap::from_iter(old.filter(|&(entity, _)| snapshot.contains(entity)));
            if let Some(live) = live {
                all.append(&mut live.by_entity(snapshot)?);
            }
            if !all.is_empty() {
                state
                    .components
                    .insert(name.clone(), Column::of(values.version, &all)?);
            }
        }
        for (name, value) in &self.resources {
            state
                .resources
                .entry(name.clone())
                .or_insert_with(|| value.clone());
        }
        for (name, events) in &self.events {
            state
                .events
                .entry(name.clone())
                .or_insert_with(|| events.clone());
        }
        for (system, part, reader) in parts(&self.readers) {
            add_part(&mut state.readers, system, part, reader.clone());
        }
        Ok(())
    }
}
