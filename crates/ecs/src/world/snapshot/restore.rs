//! Puts a world back as a snapshot has it.

use super::{EntityPage, Pages, Snapshot};
use crate::bits::{PAGE, RowMask, slot_at};
use crate::error::Result;
use crate::panics::Panics;
use crate::world::World;
use crate::world::reflect::ComponentType;
use crate::world::storage::ColumnId;
use crate::world::tree::{Name, Parent};

impl World {
    /// Puts the world back as it was at the snapshot, which may be another world's. It copies only
    /// the pages that differ.
    ///
    /// Transient resources stay, and so do the transient components of entities that live on.
    /// Presentation systems see ordinary changes, and do not get an event again when the run that
    /// sent it is repeated.
    ///
    /// # Panics
    /// If one of the snapshot's types cannot be [registered](Self::register).
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.check_some_writes();
        self.register_types_of(snapshot)
            .unwrap_or_else(|error| panic!("{error}"));
        let mut panics = Panics::default();
        self.restore_entities(&snapshot.entities, &mut panics);
        self.entities.skip_spawns_to(snapshot.next_spawn);
        let restored = Vec::from_iter(
            self.columns
                .ids()
                .map(|id| (id, self.restore_column(id, snapshot))),
        );
        let is_tree =
            |ty| [ComponentType::of::<Name>(), ComponentType::of::<Parent>()].contains(&ty);
        if restored
            .iter()
            .any(|(id, pages)| !pages.is_empty() && is_tree(self.columns.type_of(*id)))
        {
            self.index_names();
        }
        (self.seed, self.runs) = (snapshot.seed, snapshot.runs);
        self.resources.cells.thaw(&snapshot.resources, |_| true);
        self.channels.thaw(&snapshot.events, snapshot.runs);
        self.thaw_systems(&snapshot.systems);
        self.unknown_data = snapshot.unknown_data.clone();
        for (id, pages) in restored {
            self.apply_constraints_again(id, &pages);
        }
        panics.resume();
    }

    /// Restores a snapshot that is no earlier or later moment of this world, such as a loaded save.
    /// Nothing transient stays with an entity that merely has the same id, and presentation gets
    /// every event anew. It is an error, and nothing changes, if a type cannot be registered.
    pub fn replace_with(&mut self, snapshot: &Snapshot) -> Result {
        self.register_types_of(snapshot)?;
        self.clear();
        self.channels.forget_shown();
        self.restore(snapshot);
        Ok(())
    }

    fn register_types_of(&mut self, snapshot: &Snapshot) -> Result {
        let watched = snapshot
            .systems
            .readers
            .iter()
            .filter_map(|(_, reader)| reader.component());
        for ty in snapshot
            .columns
            .iter()
            .map(|column| column.0)
            .chain(watched)
        {
            self.columns.register_type(ty)?;
        }
        for (ty, _) in &snapshot.resources {
            self.resources.register(*ty)?;
        }
        let read = snapshot
            .systems
            .readers
            .iter()
            .filter_map(|(_, reader)| reader.event());
        let mut events = snapshot.events.iter().map(|events| events.0).chain(read);
        events.try_for_each(|ty| self.channels.register(ty).map(drop))
    }

    fn restore_entities(&mut self, target: &Pages<EntityPage>, panics: &mut Panics) {
        for number in differing(self.entities.dirty_pages(), &self.mirror.entities, target) {
            self.make_room_for(slot_at(number, 0));
            let (generations, alive, kind) = match target.get(number) {
                Some(page) => (&*page.generations, page.alive, page.kind.clone()),
                None => (&[1; PAGE], RowMask::NONE, Default::default()),
            };
            for row in self.entities.alive().mask(number).rows() {
                let entity = self.entities.handle(slot_at(number, row));
                if !alive.has(row) || generations[row] != entity.generation.get() {
                    self.destroy(entity, panics);
                }
            }
            self.entities.set_page(number, generations, alive);
            if let Some(page) = target.get(number) {
                self.entities.set_order(number, &page.order);
            }
            self.allocator
                .get_mut()
                .set_page(number, generations, alive, kind);
            self.spawned_in(number);
        }
        self.entities.clear_dirty();
        self.mirror.entities = target.clone();
    }

    /// Returns the numbers of the pages that it wrote.
    fn restore_column(&mut self, id: ColumnId, snapshot: &Snapshot) -> Vec<usize> {
        let ty = self.columns.type_of(id);
        if ty.is_transient() {
            return Vec::new();
        }
        let mirror = self.mirror.column(id.index());
        let target = match snapshot.column(ty) {
            Some(pages) => pages.clone(),
            None if mirror.is_empty() => mirror.clone(),
            None => Pages::default(),
        };
        let numbers = differing(self.columns.column(id).dirty_pages(), mirror, &target);
        for &number in &numbers {
            let page = target
                .get(number)
                .map(|page| (page.holders, &*page.values as _));
            self.columns
                .overwrite_page(id, number, page, &self.entities);
        }
        // Cleared last, so that the flags are still right if a `Clone` or a `Drop` panics above.
        self.columns.clear_dirty(id, &numbers);
        *mirror = target;
        numbers
    }

    /// Brings back required transients, and gives a save from before a `requires` its defaults. It
    /// removes nothing that was saved, as a load refuses a save that breaks a constraint.
    fn apply_constraints_again(&mut self, id: ColumnId, pages: &[usize]) {
        if self.columns.type_of(id).0.constraints.is_empty() {
            return;
        }
        for &number in pages {
            for row in self.columns.column(id).page(number).holders.rows() {
                let entity = self.entities.handle(slot_at(number, row));
                if self.columns.column(id).has(entity.slot) {
                    let mut editor = self.columns.edit();
                    editor.remove_conflicts(id, entity, &self.entities);
                    editor.add_required(id, entity, &self.entities);
                }
            }
        }
    }
}

/// The pages in which the world may differ from `target`, ascending.
fn differing<P>(mut dirty: Vec<usize>, mirror: &Pages<P>, target: &Pages<P>) -> Vec<usize> {
    dirty.extend(mirror.unshared(target));
    // Two ascending runs, which this sort merges.
    dirty.sort();
    dirty.dedup();
    dirty
}
