//! Takes a snapshot.

use super::{ColumnPage, EntityPage, Snapshot};
use crate::world::World;
use crate::world::storage::ColumnId;

impl World {
    /// Freezes the world's state. It copies only the pages written since the last snapshot or
    /// restore, and from the first call on the world keeps one copy of its state for that.
    ///
    /// A component that changes through `&T`, as one with a `Mutex` can, is not copied again.
    ///
    /// # Panics
    /// In a debug build, when it [finds such a change](Self::set_write_checks).
    pub fn snapshot(&mut self) -> Snapshot {
        let dirty = self.check_some_writes();
        let allocator = self.allocator.get_mut();
        self.mirror
            .entities
            .update(&self.entities.dirty_pages(), |number| {
                let (generations, alive) = self.entities.page(number);
                let order = self.entities.order(number).clone();
                EntityPage::new(*generations, alive, allocator.kind_of_page(number), order)
            });
        self.entities.clear_dirty();

        let mut columns = Vec::new();
        for id in self.columns.ids() {
            let ty = self.columns.type_of(id);
            if !ty.is_transient() {
                self.update_mirror(id);
                let pages = self.mirror.column(id.index());
                columns.extend((!pages.is_empty()).then(|| (ty, pages.clone())));
            }
        }
        let snapshot = Snapshot {
            seed: self.seed,
            runs: self.runs,
            entities: self.mirror.entities.clone(),
            next_spawn: self.entities.next_spawn(),
            columns,
            resources: self.resources.cells.freeze(|_| true),
            events: self.channels.freeze(),
            systems: self.freeze_systems(),
            unknown_data: self.unknown_data.clone(),
        };
        self.hash_new_copies(dirty);
        snapshot
    }

    /// The [checksum](Snapshot::checksum) of a snapshot taken now. It hashes only the pages written
    /// since the last one.
    pub fn checksum(&mut self) -> u64 {
        self.snapshot().checksum()
    }

    fn update_mirror(&mut self, id: ColumnId) {
        let column = self.columns.column(id);
        let dirty = column.dirty_pages();
        self.mirror.column(id.index()).update(&dirty, |number| {
            let holders = column.page(number).holders;
            (!holders.is_empty())
                .then(|| ColumnPage::new(holders, self.columns.copy_page(id, number)))
        });
        self.columns.clear_dirty(id, &dirty);
    }
}
