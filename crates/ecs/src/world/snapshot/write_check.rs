//! Finds values that changed without their page being marked dirty, which snapshots would miss. It
//! compares clean values with the mirror, the world's copy from the last snapshot or restore.
//!
//! Values are compared by their canonical encoding, as in a checksum. So padding, a NaN's bits, a
//! map's order and fields that are not saved make no difference.

use super::Digest;
use crate::bits::slot_at;
use crate::error::{Error, Result};
use crate::world::World;
use crate::world::reflect::{DataType, ValueRef};
use crate::world::storage::{CellId, ColumnId};
use std::any::{Any, TypeId};

// Work is counted in encoded bytes.
/// What each snapshot or restore may spend, on average.
const ALLOWANCE: usize = 4 << 10;
/// What is not spent is saved up to this much, so that a small world is checked whole.
const MOST_SAVED: usize = 64 << 10;
/// What a value costs besides its bytes.
const VALUE_COST: usize = 16;
/// A type with a page or a value above this would stall a frame, and is left to `check_writes`.
const LARGEST_PART: usize = 256 << 10;

/// How far the checks that snapshots and restores make have got.
pub struct WriteChecks {
    is_on: bool,
    /// Below zero after a large part, until later allowances have paid for it.
    credit: isize,
    /// The place in [`World::parts`] at which the next check starts.
    next: usize,
    /// The types that are too large, or [exempt](World::exempt_from_write_checks).
    skipped: Vec<TypeId>,
}

impl Default for WriteChecks {
    fn default() -> Self {
        Self {
            is_on: cfg!(debug_assertions),
            credit: MOST_SAVED as isize,
            next: 0,
            skipped: Vec::new(),
        }
    }
}

impl WriteChecks {
    fn may_check(&self, ty: &DataType) -> bool {
        self.credit > 0 && !self.skipped.contains(&ty.id)
    }

    fn pay(&mut self, ty: &DataType, cost: usize) {
        self.credit -= cost.min(LARGEST_PART) as isize;
        if cost > LARGEST_PART {
            self.skipped.push(ty.id);
        }
    }
}

/// A piece of the world that has a dirty flag of its own.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Page(ColumnId, usize),
    Resource(CellId),
    Local(CellId),
}

impl World {
    /// Checks that no saved value has changed since the last snapshot or restore without being
    /// written, as one with a `Mutex` or an atomic can through `&T`. Snapshots, saves and checksums
    /// would miss such a change. The error names the type and the entity.
    ///
    /// It encodes every value that was not written, so it costs about as much as a save. A change
    /// behind an `Arc` shows in the snapshot too, so it is found only if a check came before it.
    pub fn check_writes(&self) -> Result {
        let parts = self.parts().into_iter();
        (parts.filter(|&part| !self.is_dirty(part))).try_for_each(|part| self.check(part).map(drop))
    }

    /// Whether snapshots and restores [check a share of the world](Self::set_write_checks).
    pub fn write_checks(&self) -> bool {
        self.write_checks.is_on
    }

    /// Sets whether each snapshot and restore does a part of [`check_writes`](Self::check_writes),
    /// and panics at the first error. They do by default in a debug build.
    ///
    /// Each takes a few kilobytes of values, in turn: all of a small world, and a large one bit by bit.
    pub fn set_write_checks(&mut self, on: bool) {
        self.write_checks.is_on = on;
    }

    /// Leaves a type to [`check_writes`](Self::check_writes), so that snapshots and restores never
    /// encode it. It is for one whose `Serialize` may be slow.
    pub fn exempt_from_write_checks<T: 'static>(&mut self) {
        self.write_checks.skipped.push(TypeId::of::<T>());
    }

    /// Checks the next parts that the allowance pays for, and returns the dirty ones among them.
    pub(super) fn check_some_writes(&mut self) -> Vec<Part> {
        let (checks, mut dirty) = (&mut self.write_checks, Vec::new());
        checks.credit = (checks.credit + ALLOWANCE as isize).min(MOST_SAVED as isize);
        if !checks.is_on || checks.credit <= 0 || std::thread::panicking() {
            return dirty;
        }
        let parts = self.parts();
        let start = self.write_checks.next;
        for place in (start..start + parts.len()).map(|place| place % parts.len()) {
            self.write_checks.next = place;
            let (part, ty) = (parts[place], self.type_of_part(parts[place]));
            if self.write_checks.credit <= 0 {
                break;
            } else if self.is_dirty(part) {
                dirty.push(part);
            } else if self.write_checks.may_check(ty) {
                let cost = self.check(part).unwrap_or_else(|error| {
                    // Whoever handles the panic may want a snapshot.
                    self.write_checks.is_on = false;
                    panic!("{error}")
                });
                self.write_checks.pay(ty, cost);
            }
        }
        dirty
    }

    /// Hashes the mirror's new copies of these parts now. A copy may share an `Arc` with its
    /// original, and would then change along with it.
    pub(super) fn hash_new_copies(&mut self, parts: Vec<Part>) {
        for part in parts {
            let ty = self.type_of_part(part);
            let may_share = match part {
                Part::Page(id, _) => self.columns.type_of(id).0.ops.needs_drop,
                Part::Resource(_) | Part::Local(_) => true,
            };
            if may_share && self.write_checks.may_check(ty) {
                let cost = self.copies(part).map(|(_, digest)| cost_of(digest)).sum();
                self.write_checks.pay(ty, cost);
            }
        }
    }

    /// All the parts that snapshots hold.
    fn parts(&self) -> Vec<Part> {
        let columns = self.columns.ids();
        let saved = columns.filter(|&id| !self.columns.type_of(id).is_transient());
        let pages = |id| (self.columns.column(id).summary().iter()).map(move |n| Part::Page(id, n));
        let resources = self
            .resources
            .cells
            .iter()
            .filter(|cell| cell.2.codec.is_some());
        let locals = self.locals.iter().filter(|cell| cell.1.saved);
        (saved.flat_map(pages))
            .chain(resources.map(|cell| Part::Resource(cell.0)))
            .chain(locals.map(|cell| Part::Local(cell.0)))
            .collect()
    }

    fn type_of_part(&self, part: Part) -> &'static DataType {
        match part {
            Part::Page(id, _) => self.columns.type_of(id).data(),
            Part::Resource(id) => self.resources.cells.ty(id),
            Part::Local(id) => self.locals.ty(id),
        }
    }

    fn is_dirty(&self, part: Part) -> bool {
        match part {
            Part::Page(id, number) => self.columns.column(id).page(number).is_dirty(),
            Part::Resource(id) => self.resources.cells.is_dirty(id),
            Part::Local(id) => self.locals.is_dirty(id),
        }
    }

    /// The mirror's values of a part, each with its digest from the first time that it was asked for.
    fn copies(&self, part: Part) -> impl Iterator<Item = (&dyn Any, Digest)> {
        let ty = self.type_of_part(part);
        let (page, single) = match part {
            Part::Page(id, number) => (self.mirror.page(id.index(), number), None),
            Part::Resource(id) => (None, self.resources.cells.mirror(id)),
            Part::Local(id) => (None, self.locals.mirror(id)),
        };
        let listed = page.into_iter().flat_map(|page| page.digested_values(ty));
        listed.chain(single.map(|frozen| (&*frozen.value as &dyn Any, frozen.digest())))
    }

    /// Compares a clean part with the mirror, and returns what that cost.
    fn check(&self, part: Part) -> Result<usize> {
        let ty = self.type_of_part(part);
        let (mut copies, mut cost) = (self.copies(part), VALUE_COST);
        let mut has_changed = |value: Option<&dyn Any>| match (value, copies.next()) {
            (Some(value), Some((copy, digest))) => {
                cost += cost_of(digest);
                // A `Clone` that loses something also makes the two differ, and is another fault.
                digest_of(ty, value).hash != digest.hash
                    && clones_exactly(ty, value)
                    && clones_exactly(ty, copy)
            }
            (value, copy) => value.is_some() != copy.is_some(),
        };
        let name = || ty.label();
        let changed = match part {
            Part::Page(id, number) => {
                let holders = self.columns.column(id).page(number).holders;
                let copied = self.mirror.page(id.index(), number);
                let copied = copied.map(|page| page.holders).unwrap_or_default();
                let come_or_gone = (holders | copied) & !(holders & copied);
                let value = |row| self.columns.get_any(id, slot_at(number, row));
                let row = come_or_gone.first();
                let row = row.or_else(|| holders.rows().find(|&row| has_changed(value(row))));
                row.map(|row| {
                    let entity = self.entities.handle(slot_at(number, row));
                    format!("`{}` of entity {}", name(), self.tree().label(entity))
                })
            }
            Part::Resource(id) => has_changed(self.resources.cells.get_any(id))
                .then(|| format!("resource `{}`", name())),
            Part::Local(id) => has_changed(self.locals.get_any(id)).then(|| {
                format!(
                    "`Local<{}>` of system `{}`",
                    name(),
                    self.locals.key(id).system
                )
            }),
        };
        changed.map_or(Ok(cost), |what| Err(unseen_change(&what)))
    }
}

fn cost_of(digest: Digest) -> usize {
    VALUE_COST + digest.len
}

pub(super) fn digest_of(ty: &DataType, value: &dyn Any) -> Digest {
    Digest::of(&ValueRef::new(ty, value).expect("only saved types are checked"))
}

fn clones_exactly(ty: &DataType, value: &dyn Any) -> bool {
    digest_of(ty, &*(ty.saved().clone)(value)).hash == digest_of(ty, value).hash
}

#[cold]
fn unseen_change(what: &str) -> Error {
    Error::new(format!(
        "{what} changed without being written, so snapshots and saves miss the change"
    ))
    .help(
        "look for a `Mutex` or an atomic that changes through a shared reference, and make it a \
         plain field, or a `Transient` if nothing depends on it",
    )
}

#[cfg(test)]
mod tests {
    use crate::prelude::*;

    /// Clears a dirty flag by hand, as a bug in a query might. No public call can.
    #[test]
    fn a_write_or_an_insert_that_left_its_page_clean_is_found() {
        #[component]
        struct Shield(u32);
        let mut world = World::new();
        let guards = [0, 1, 2].map(|n| world.spawn(Shield(n)));
        world.remove::<Shield>(guards[2]);
        let id = world.columns.register::<Shield>().unwrap().erase();
        for (guard, label) in [(guards[1], "1v1"), (guards[2], "2v1")] {
            world.snapshot();
            world.insert(guard, Shield(9)).unwrap();
            world.check_writes().unwrap();
            world.columns.clear_dirty(id, &[0]);
            let error = world.check_writes().unwrap_err().to_string();
            assert!(
                error.starts_with(&format!("`Shield` of entity {label} changed")),
                "{error}"
            );
            world.columns.column(id).page(0).mark_dirty();
        }
    }
}
