//! Copies the state of a column's change readers into a snapshot, and restores it.

use super::removed::RemovalLog;
use super::watch::{drop_entries, find_or_add};
use crate::bits::SlotSet;
use crate::world::snapshot::{Frozen, ReaderState};
use crate::world::storage::RawColumn;
use crate::world::system_state::StateKey;

impl RawColumn {
    /// Adds the simulation's readers to `states`.
    pub fn freeze_readers(&mut self, states: &mut Vec<(StateKey, ReaderState)>) {
        let ty = self.ty();
        let Some(watch) = self.watch().filter(|_| !ty.is_transient()) else {
            return;
        };
        let readers = watch.caught_up_readers();
        for (key, changes) in readers.changes.iter().filter(|reader| reader.0.saved) {
            // Removals are marked too, for the index, and are no part of the state.
            let mut unseen = SlotSet::default();
            for page in changes.pages().iter() {
                unseen.set_mask(page, *changes.mask(page) & self.page(page).holders);
            }
            states.push((key.clone(), ReaderState::Changes(ty, unseen)));
        }
        for (key, log) in readers.removals.iter().filter(|reader| reader.0.saved) {
            let gone = log
                .gone
                .values()
                .map(|(entity, value)| (*entity, Frozen::copy_of(ty.data(), &**value)));
            let mut gone = Vec::from_iter(gone);
            gone.sort_unstable_by_key(|gone| gone.0);
            states.push((
                key.clone(),
                ReaderState::Removals(ty, log.newcomers.clone(), gone),
            ));
        }
    }

    /// Sets a reader of this column's type as the snapshot has it.
    pub fn thaw_reader(&mut self, key: &StateKey, state: &ReaderState) {
        match state {
            ReaderState::Changes(_, unseen) => {
                let place = self.watch_changes(key.clone());
                self.started_watch().caught_up_readers().changes[place]
                    .1
                    .clone_from(unseen);
            }
            ReaderState::Removals(ty, newcomers, gone) => {
                let removals = &mut self.start_watch().readers().removals;
                let place = find_or_add(removals, key.clone(), || {
                    RemovalLog::new(ty.data().saved().clone)
                });
                let log = &mut removals[place].1;
                log.newcomers.clone_from(newcomers);
                log.gone = gone
                    .iter()
                    .map(|(entity, value)| (entity.slot, (*entity, value.thaw())))
                    .collect();
            }
            ReaderState::Matches(..) | ReaderState::Events(..) => {}
        }
    }

    /// Tells whether it dropped any.
    pub fn drop_readers(&mut self, is_gone: &dyn Fn(&StateKey) -> bool) -> bool {
        let Some(watch) = self.watch() else {
            return false;
        };
        let readers = &mut *watch.readers();
        let saved = !self.ty().is_transient();
        drop_entries(&mut readers.touches, is_gone)
            | (saved
                && drop_entries(&mut readers.changes, is_gone)
                    | drop_entries(&mut readers.removals, is_gone))
    }
}
