//! Preserves the parts of another program's save that this one has no use for: its metadata, and
//! the state of systems that this program lacks. `unknown_data` does so for unknown types.

use super::{Save, SavedState, UnknownData, Versions, add_part, carried_part_key, parts};
use crate::world::World;
use crate::world::snapshot::Snapshot;
use crate::world::system_state::system_key;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl World {
    /// Call it after [loading](Self::load) a save that may be another program's, before a schedule
    /// runs. Later saves then have its metadata, and the state of its systems that this program lacks,
    /// which a schedule would otherwise drop. A save that this program can use whole is its own.
    pub fn keep_all_of(&mut self, save: &Save) {
        let state = &save.state;
        let state = SavedState {
            locals: state.locals.clone(),
            readers: state.readers.clone(),
            systems: state.systems.clone(),
            carried: state.carried.clone(),
            types: Some(Versions::clone(&state.type_versions())),
            ..SavedState::default()
        };
        let metadata = save.metadata.clone();
        Arc::make_mut(&mut self.unknown_data).foreign = Some(Save { metadata, state });
    }
}

impl SavedState {
    /// The paths of the systems that have state or a record, and of the conditions that have state.
    fn system_paths(&self) -> impl Iterator<Item = String> {
        let recorded = self.systems.iter().flat_map(|(schedule, records)| {
            (records.iter()).map(move |record| format!("{schedule}/{}", record.key))
        });
        recorded.chain(self.locals.keys().chain(self.readers.keys()).cloned())
    }
}

/// Whether the system's schedule has been bound, and does not have it.
fn is_lost(path: &str, snapshot: &Snapshot) -> bool {
    snapshot.systems.records.iter().any(|(schedule, records)| {
        system_key(schedule, path).is_some_and(|key| records.iter().all(|it| it.key != key))
    })
}

impl UnknownData {
    pub fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    /// The systems that have state here, so that no new one is given their keys.
    pub fn system_paths(&self) -> impl Iterator<Item = String> {
        self.foreign
            .iter()
            .flat_map(|save| save.state.system_paths())
    }

    /// The other program's save, unless this one has turned out to be that program under another
    /// name: it has some of its own systems there, and lacks neither a system nor a type.
    fn foreign_to(&self, snapshot: &Snapshot) -> Option<&Save> {
        let save = self.foreign.as_ref()?;
        let paths = save.state.system_paths();
        let own = BTreeSet::from_iter(paths.filter(|path| !path.contains("/quadrille:")));
        let is_bound = |path: &String| {
            (snapshot.systems.records.keys()).any(|it| system_key(it, path).is_some())
        };
        let lacks_types = self.components.len() + self.resources.len() + self.events.len() > 0;
        let lacks_systems = own.iter().any(|path| is_lost(path, snapshot));
        (lacks_types || lacks_systems || !own.iter().any(is_bound)).then_some(save)
    }

    pub(super) fn metadata(&self, snapshot: &Snapshot) -> BTreeMap<String, String> {
        (self.foreign_to(snapshot)).map_or_else(BTreeMap::new, |save| save.metadata.clone())
    }

    /// This program's versions, and the other's for the types that only it has.
    pub(super) fn type_versions(&self) -> Versions {
        let other = self
            .foreign
            .as_ref()
            .and_then(|save| save.state.types.as_ref());
        Versions::current().joined(other)
    }

    pub(super) fn write_foreign_systems(&self, state: &mut SavedState, snapshot: &Snapshot) {
        let Some(old) = self.foreign.as_ref().map(|save| &save.state) else {
            return;
        };
        let carry = |state: &mut SavedState, key: String| {
            if let Some(versions) = old.carried.get(&key).or(old.types.as_ref()) {
                state.carry(key, versions);
            }
        };
        for (system, part, local) in parts(&old.locals).filter(|it| is_lost(it.0, snapshot)) {
            add_part(&mut state.locals, system, part, local.clone());
            carry(state, carried_part_key(system, part));
        }
        for (system, part, reader) in parts(&old.readers).filter(|it| is_lost(it.0, snapshot)) {
            add_part(
                &mut state.readers,
                system,
                part,
                reader.without_dead_slots(snapshot),
            );
            carry(state, carried_part_key(system, part));
        }
        for (schedule, records) in &old.systems {
            let lost =
                (records.iter()).filter(|it| is_lost(&format!("{schedule}/{}", it.key), snapshot));
            // Ahead of this program's own, as a game's systems are ahead of the engine's.
            (state.systems.entry(schedule.clone()).or_default()).splice(..0, lost.cloned());
        }
    }
}
