//! Despawns entities, with their descendants and the sources of relations that die with their
//! target.

use super::World;
use crate::bits::{RowMask, slot_at};
use crate::entity::Entity;
use crate::error::Result;
use crate::panics::Panics;
use crate::world::reflect::{AnyValue, ComponentType};
use crate::world::snapshot::Snapshot;
use crate::world::storage::PAGES_AT_ONCE;
use smallvec::SmallVec;

/// Removes the links of an entity that is about to be despawned, and lists the entities that must
/// go with it.
type Detach = fn(&mut World, Entity, &mut Vec<Entity>);

/// The functions with which the world maintains a component that links entities: a name, a parent,
/// children or a relation.
#[derive(Clone, Copy)]
pub struct LinkHooks {
    pub(crate) detach: Detach,
    /// Makes the links that a loaded value describes. Without it, the type cannot be loaded.
    pub(crate) attach: Option<fn(&mut World, Entity, AnyValue) -> Result>,
    pub(crate) reverse: Option<ReverseColumn>,
    /// Whether it is another type's reverse, and so is left out of saves.
    pub(crate) is_derived: bool,
}

/// The column that reads a relation from its other end.
#[derive(Clone, Copy)]
pub struct ReverseColumn {
    pub ty: fn() -> ComponentType,
    /// Makes that column in a loaded snapshot, and tells whether every link had a living target.
    pub rebuild: fn(&mut Snapshot) -> bool,
    /// Whether a source dies with its target.
    pub despawns_source: bool,
}

impl LinkHooks {
    pub(crate) const fn on_despawn(detach: Detach) -> Option<LinkHooks> {
        Some(LinkHooks {
            detach,
            attach: None,
            reverse: None,
            is_derived: false,
        })
    }
}

impl World {
    /// Ends an entity and its descendants, and drops their components. It is an error if the entity
    /// is not alive.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) -> Result {
        self.check_alive(entity, "despawn")?;
        let mut panics = Panics::default();
        if self.columns.may_be_linked(entity.slot) {
            self.despawn_linked(entity, &mut panics);
        } else {
            self.destroy(entity, &mut panics);
        }
        panics.resume();
        Ok(())
    }

    /// [`despawn`](Self::despawn) for many entities, which is faster as it works page by page. If
    /// one is not alive the others are despawned, and the error names it.
    pub fn despawn_batch(&mut self, entities: &[Entity]) -> Result {
        let (mut to_despawn, mut outcome) = (std::mem::take(&mut self.to_despawn), Ok(()));
        for &entity in entities {
            if self.contains(entity) {
                to_despawn.insert(entity.slot);
            } else if outcome.is_ok() {
                outcome = self.check_alive(entity, "despawn");
            }
        }
        let mut panics = Panics::default();
        let mut unlinked = SmallVec::<[(usize, RowMask); PAGES_AT_ONCE]>::new();
        for number in to_despawn.pages().iter() {
            // Some may have died with their parents by now.
            let rows = *to_despawn.mask(number) & *self.entities.alive().mask(number);
            let is_linked = self.columns.may_be_linked(slot_at(number, 0));
            if is_linked || unlinked.len() == PAGES_AT_ONCE {
                self.destroy_rows(&unlinked, &mut panics);
                unlinked.clear();
            }
            if is_linked {
                let entities = rows
                    .rows()
                    .map(|row| self.entities.handle(slot_at(number, row)));
                Vec::from_iter(entities)
                    .into_iter()
                    .for_each(|entity| self.despawn_linked(entity, &mut panics));
            } else if !rows.is_empty() {
                unlinked.push((number, rows));
            }
        }
        self.destroy_rows(&unlinked, &mut panics);
        to_despawn.clear();
        self.to_despawn = to_despawn;
        panics.resume();
        outcome
    }

    /// Despawns every entity. Resources stay, and old handles stay dead.
    pub fn clear(&mut self) {
        let mut panics = Panics::default();
        self.names = Default::default();
        for number in self.entities.alive().pages().clone().iter() {
            self.destroy_rows(
                &[(number, *self.entities.alive().mask(number))],
                &mut panics,
            );
        }
        panics.resume();
    }

    /// Works through a list, and does not recurse, so that no depth overflows the stack.
    #[inline(never)]
    fn despawn_linked(&mut self, first: Entity, panics: &mut Panics) {
        let (mut next, mut to_despawn) = (Some(first), Vec::new());
        while let Some(entity) = next {
            if self.contains(entity) {
                for hooks in
                    SmallVec::<[LinkHooks; 8]>::from_iter(self.columns.link_hooks_of(entity.slot))
                {
                    panics.catch(|| (hooks.detach)(self, entity, &mut to_despawn));
                }
                self.destroy(entity, panics);
            }
            next = to_despawn.pop();
        }
    }

    /// Despawns living entities, given by page, and does not run their link hooks.
    fn destroy_rows(&mut self, pages: &[(usize, RowMask)], panics: &mut Panics) {
        if !self.transitions.is_empty() {
            for &(number, rows) in pages {
                let entities = rows
                    .rows()
                    .map(|row| self.entities.handle(slot_at(number, row)));
                entities.for_each(|entity| self.transitions.despawned(entity));
            }
        }
        self.columns.clear_rows(pages, &self.entities, panics);
        for &(number, rows) in pages {
            let retired = self.entities.kill_rows(number, rows);
            (self.allocator.get_mut()).give_back_rows(number, rows, retired);
        }
    }

    /// [`destroy_rows`](Self::destroy_rows) for one entity.
    #[inline(always)]
    pub(crate) fn destroy(&mut self, entity: Entity, panics: &mut Panics) {
        let retire = self.entities.kill(entity);
        self.allocator.get_mut().give_back(entity.slot, retire);
        self.transitions.despawned(entity);
        self.columns.clear_slot(entity, panics);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An empty entity in its slot's last generation.
    fn spawn_last_owner(world: &mut World) -> Entity {
        let slot = world.spawn(()).slot;
        world.entities.set_generation(slot, u32::MAX);
        world.entities.handle(slot)
    }

    #[test]
    fn slot_retires_after_its_last_generation() {
        let mut world = World::new();
        let last = spawn_last_owner(&mut world);
        let first = Entity::from_bits(1 << 32).unwrap();
        world.despawn(last).unwrap();
        let later = Vec::from_iter(world.spawn_batch([(); 600]));
        assert!(later.iter().all(|entity| entity.slot != last.slot));
        assert_eq!(later[0].slot, 1);
        assert!(!world.contains(last) && !world.contains(first));
        assert!(
            world
                .despawn(last)
                .unwrap_err()
                .to_string()
                .contains("was despawned")
        );
    }

    #[test]
    fn page_of_retired_slots_is_never_used_again() {
        let mut world = World::new();
        for _ in 0..256 {
            let last = spawn_last_owner(&mut world);
            world.despawn(last).unwrap();
        }
        assert_eq!(world.spawn(()).slot, 256);
    }
}
