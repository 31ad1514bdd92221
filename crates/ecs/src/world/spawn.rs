//! Spawns single entities, at once or with an id that `Commands` reserved earlier.

use super::{Reserved, World, bundle};
use crate::bits::locate;
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::world::allocator::KindId;
use crate::world::bundle::Bundle;

impl World {
    /// Makes an entity with these components. `()` makes an empty one.
    ///
    /// Give it its lasting components here: entities that are spawned alike share pages, which is
    /// what keeps queries dense.
    ///
    /// # Panics
    /// If one of the types cannot be [registered](Self::register).
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let (kind, ids) = self.plan_spawns::<B>();
        self.spawn_planned(kind, ids, bundle)
    }

    #[inline(always)]
    pub(super) fn plan_spawns<B: Bundle>(&mut self) -> (KindId, B::Ids) {
        let ids = B::register(&mut self.columns).unwrap_or_else(|error| panic!("{error}"));
        (self.allocator.get_mut().kind_of_bundle::<B>(), ids)
    }

    #[inline(always)]
    pub(super) fn spawn_planned<B: Bundle>(
        &mut self,
        kind: KindId,
        ids: B::Ids,
        bundle: B,
    ) -> Entity {
        let entity = self.entities.handle(self.allocator.get_mut().take(kind));
        self.bring_to_life(entity);
        bundle::apply(
            bundle,
            ids,
            &mut self.columns.edit(),
            entity,
            &self.entities,
        );
        entity
    }

    /// Carries out a spawn whose slot was taken earlier.
    #[inline]
    pub(crate) fn spawn_queued(&mut self, entity: Entity, bundle: impl Bundle) -> Result {
        self.use_reserved_id(entity)?;
        // As in `spawn`: a clash of names is a fault in the program, not a command to skip.
        self.insert(entity, bundle)
            .unwrap_or_else(|error| panic!("{error}"));
        Ok(())
    }

    /// As [`spawn_queued`](Self::spawn_queued), by a function whose error is kept for the schedule.
    pub(crate) fn spawn_queued_with(
        &mut self,
        entity: Entity,
        spawn: impl FnOnce(&mut World, Reserved) -> Result,
    ) -> Result {
        self.check_reserved(entity)?;
        if let Err(error) = spawn(self, Reserved(entity)) {
            // The system has the id already. A spawn and a despawn use it up, so that it never
            // means another entity.
            _ = self.use_reserved_id(entity);
            _ = self.despawn(entity);
            self.command_failure.get_or_insert(error);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn use_reserved_id(&mut self, entity: Entity) -> Result {
        self.check_reserved(entity)?;
        self.bring_to_life(entity);
        Ok(())
    }

    #[inline]
    fn check_reserved(&mut self, entity: Entity) -> Result {
        if !self.is_reserved(entity) {
            let reason = "the world was replaced after its id was given out";
            return Err(Error::new(format!(
                "cannot spawn entity {entity}: {reason}"
            )));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_reserved(&mut self, entity: Entity) -> bool {
        self.allocator
            .get_mut()
            .is_reserved(entity.slot, &self.entities)
            && self.entities.handle(entity.slot) == entity
    }

    #[inline(always)]
    pub(super) fn bring_to_life(&mut self, entity: Entity) {
        self.make_room_for(entity.slot);
        self.entities.mark_alive(entity.slot);
        self.spawned_in(locate(entity.slot).0);
    }

    /// Notes that a page has gained entities.
    #[inline(always)]
    pub(crate) fn spawned_in(&mut self, page: usize) {
        self.transitions.spawned_in(page);
        self.columns.unsettle(page);
    }

    #[inline(always)]
    pub(crate) fn make_room_for(&mut self, slot: u32) {
        if self.entities.lacks(slot) {
            self.add_pages(slot);
        }
    }

    #[cold]
    fn add_pages(&mut self, slot: u32) {
        self.columns.fit_pages(self.entities.grow(slot));
    }
}
