//! What a world keeps for each `Entered` and `Left` parameter: who matched when it last ran.

use super::watch::{drop_entries, find_or_add};
use crate::bits::{IndexSet, SlotSet};
use crate::entity::{Entity, EntityTable};
use crate::lock::Lock;
use crate::world::snapshot::ReaderState;
use crate::world::system_state::StateKey;

/// The readers of one world.
#[derive(Default)]
pub struct Transitions(pub(crate) Vec<(StateKey, Lock<TransitionReader>)>);

#[derive(Default)]
pub struct TransitionReader {
    /// Those who matched at the last run and are still alive.
    pub matched: SlotSet,
    /// For `Left`, those who matched and were despawned.
    pub despawned: Option<Vec<Entity>>,
    /// The pages to compare, beyond those that the columns report.
    pub touched: IndexSet,
    /// Whether an entity can match by lacking things, and so without any column changing.
    pub sees_spawns: bool,
}

impl Transitions {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn spawned_in(&mut self, page: usize) {
        for (_, reader) in &mut self.0 {
            let reader = reader.get_mut();
            if reader.sees_spawns {
                reader.touched.insert(page);
            }
        }
    }

    #[inline(always)]
    pub fn despawned(&mut self, entity: Entity) {
        for (_, reader) in &mut self.0 {
            let reader = reader.get_mut();
            if reader.matched.remove(entity.slot)
                && let Some(despawned) = &mut reader.despawned
            {
                despawned.push(entity);
            }
        }
    }

    /// Adds the simulation's readers to `states`.
    pub fn freeze(&mut self, states: &mut Vec<(StateKey, ReaderState)>) {
        for (key, reader) in self.0.iter_mut().filter(|reader| reader.0.saved) {
            let TransitionReader {
                matched, despawned, ..
            } = reader.get_mut();
            despawned
                .iter_mut()
                .for_each(|despawned| despawned.sort_unstable());
            states.push((
                key.clone(),
                ReaderState::Matches(matched.clone(), despawned.clone()),
            ));
        }
    }

    pub fn thaw(
        &mut self,
        key: &StateKey,
        matched: &SlotSet,
        despawned: &Option<Vec<Entity>>,
        entities: &EntityTable,
    ) {
        let place = find_or_add(&mut self.0, key.clone(), Lock::default);
        let reader = self.0[place].1.get_mut();
        reader.matched.clone_from(matched);
        reader.despawned.clone_from(despawned);
        // Which pages were touched is not saved: comparing more of them finds the same.
        reader.touched.add_all(entities.alive().pages());
    }

    /// Tells whether it dropped any.
    pub fn drop_readers(&mut self, is_gone: &dyn Fn(&StateKey) -> bool) -> bool {
        drop_entries(&mut self.0, is_gone)
    }
}
