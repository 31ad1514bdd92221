//! Takes a snapshot.

use super::write_check::Part;
use super::{ColumnPage, EntityPage, Snapshot};
use crate::value::rows::RowTarget;
use crate::world::World;
use crate::world::storage::ColumnId;
use std::sync::Arc;

impl World {
    /// Freezes the world's state. It copies only the pages written since the last snapshot or
    /// restore, and from the first call on the world keeps one copy of its state for that.
    ///
    /// A component that changes through `&T`, as one with a `Mutex` can, is not copied again.
    ///
    /// # Panics
    /// In a debug build, when it [finds such a change](Self::set_write_checks).
    pub fn snapshot(&mut self) -> Snapshot {
        self.freeze(true)
    }

    /// For a save, which takes the columns [a page at a time](Self::frozen_page).
    pub(crate) fn snapshot_without_columns(&mut self) -> Snapshot {
        self.freeze(false)
    }

    fn freeze(&mut self, with_columns: bool) -> Snapshot {
        let mut dirty = self.check_some_writes();
        dirty.retain(|part| with_columns || !matches!(part, Part::Page(..)));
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
            if with_columns && !ty.is_transient() {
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

    /// A page as a snapshot taken now would have it, or `None` if its values have gone straight to
    /// `target`. The world keeps no copy.
    pub(crate) fn frozen_page(
        &self,
        id: ColumnId,
        number: usize,
        target: RowTarget,
    ) -> Option<Arc<ColumnPage>> {
        let page = self.columns.column(id).page(number);
        let clean = (self.mirror.page(id.index(), number)).filter(|_| !page.is_dirty());
        clean.cloned().or_else(|| {
            let values = self.columns.copy_page_to(id, number, target)?;
            Some(Arc::new(ColumnPage::new(page.holders, values)))
        })
    }

    /// Lets go of the mirror's columns. The next snapshot or restore then copies every page.
    pub(crate) fn forget_mirror(&mut self) {
        self.mirror.columns.clear();
        for column in self.columns.ids().map(|id| self.columns.column(id)) {
            (column.summary().iter()).for_each(|number| column.page(number).mark_dirty());
        }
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
