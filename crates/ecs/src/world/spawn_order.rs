//! What drawing, dumps and the editor ask about the order in which entities were spawned.

use super::World;
use crate::bits::locate;
use crate::entity::{Entity, PageOrder, SpawnNumbers};

impl World {
    /// A number that is higher for a living entity that was spawned later. Only comparisons mean
    /// anything: a load or a rollback keeps the order, but not the numbers.
    #[inline]
    pub fn spawn_number(&self, entity: Entity) -> Option<u64> {
        let (page, row) = locate(entity.slot);
        (self.contains(entity)).then(|| self.entities.order(page).get(row))
    }

    /// The spawn numbers of a query's slice of `count` entities, which starts with `first`.
    #[inline]
    pub fn spawn_numbers(&self, first: Entity, count: usize) -> SpawnNumbers<'_> {
        let (page, row) = locate(first.slot);
        match self.entities.order(page) {
            PageOrder::Listed(numbers) => SpawnNumbers::Listed(&numbers[row..row + count]),
            rising => SpawnNumbers::Rising(rising.get(row)),
        }
    }

    /// Puts an entity that has been brought back at the place in the order that it had.
    pub fn restore_spawn_number(&mut self, entity: Entity, number: u64) {
        if self.contains(entity) {
            self.entities.renumber(entity.slot, number);
        }
    }

    /// The entities that have no parent, in the order in which they were spawned.
    pub fn roots_in_spawn_order(&self) -> Vec<Entity> {
        let tree = self.tree();
        let mut roots = Vec::from_iter(self.entities().filter(|&it| tree.parent(it).is_none()));
        roots.sort_by_cached_key(|&root| self.spawn_number(root));
        roots
    }
}
