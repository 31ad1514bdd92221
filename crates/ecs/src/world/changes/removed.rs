//! The log of removed components behind a `Removed` parameter.

use crate::bits::SlotSet;
use crate::entity::Entity;
use crate::world::reflect::AnyValue;
use rustc_hash::FxHashMap;
use std::any::Any;

/// One reader's removals. It has at most one entry for each slot, however long the reader waits.
pub struct RemovalLog {
    /// The entities that gained the component since the reader ran. If they lose it again, there is
    /// no net change to report.
    pub newcomers: SlotSet,
    pub gone: FxHashMap<u32, (Entity, AnyValue)>,
    copy: fn(&dyn Any) -> AnyValue,
}

impl RemovalLog {
    pub fn new(copy: fn(&dyn Any) -> AnyValue) -> Self {
        let (newcomers, gone) = Default::default();
        Self {
            newcomers,
            gone,
            copy,
        }
    }

    #[inline]
    pub fn inserted(&mut self, entity: Entity) {
        if self
            .gone
            .get(&entity.slot)
            .is_some_and(|gone| gone.0 == entity)
        {
            self.gone.remove(&entity.slot);
        } else {
            self.newcomers.insert(entity.slot);
        }
    }

    #[inline]
    pub fn removed(&mut self, entity: Entity, value: &dyn Any) {
        if !self.newcomers.remove(entity.slot) {
            self.gone.insert(entity.slot, (entity, (self.copy)(value)));
        }
    }
}
