//! Storage for a world's single values: its resources, and its systems' `Local`s.
//!
//! They are shared under the same rule as the columns: code that runs beside other systems
//! reaches only the cells that it has claimed.
#![allow(unsafe_code)]

use crate::panics::Panics;
use crate::world::reflect::{AnyValue, DataType};
use crate::world::snapshot::Frozen;
use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub type CellId = u32;

/// Each cell is found by a `K`, and holds a value of its type or none.
pub struct ValueCells<K> {
    cells: Vec<Cell<K>>,
}

struct Cell<K> {
    key: K,
    ty: &'static DataType,
    /// A copy of `ty.id`, which saves a pointer load on each access.
    type_id: TypeId,
    value: UnsafeCell<Option<AnyValue>>,
    /// Whether the value may differ from `mirror`.
    dirty: AtomicBool,
    /// The value at the last snapshot or restore.
    mirror: Option<Arc<Frozen>>,
}

// SAFETY: the values are `Send + Sync`. Only `get_claimed` mutates one through a shared reference,
// and its caller must have the cell to itself.
unsafe impl<K: Sync> Sync for ValueCells<K> {}

impl<K> Default for ValueCells<K> {
    fn default() -> Self {
        Self { cells: Vec::new() }
    }
}

impl<K> Drop for ValueCells<K> {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        for cell in self.cells.drain(..) {
            panics.catch(|| drop(cell));
        }
        panics.resume();
    }
}

impl<K> ValueCells<K> {
    pub fn add(&mut self, key: K, ty: &'static DataType) -> CellId {
        let (value, dirty, mirror) = Default::default();
        self.cells.push(Cell {
            key,
            ty,
            type_id: ty.id,
            value,
            dirty,
            mirror,
        });
        self.cells.len() as CellId - 1
    }

    pub fn key(&self, id: CellId) -> &K {
        &self.cells[id as usize].key
    }

    pub fn ty(&self, id: CellId) -> &'static DataType {
        self.cells[id as usize].ty
    }

    /// Whether the value was written since the last snapshot or restore.
    pub fn is_dirty(&self, id: CellId) -> bool {
        self.cells[id as usize].dirty.load(Ordering::Relaxed)
    }

    /// The value at the last snapshot or restore.
    pub fn mirror(&self, id: CellId) -> Option<&Frozen> {
        self.cells[id as usize].mirror.as_deref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (CellId, &K, &'static DataType)> {
        (0..)
            .zip(&self.cells)
            .map(|(id, cell)| (id, &cell.key, cell.ty))
    }

    #[inline]
    pub fn get_any(&self, id: CellId) -> Option<&dyn Any> {
        // SAFETY: a system reaches only the cells that it has claimed, and the scheduler never runs
        // a reader of a cell beside its writer, so nothing is writing this one.
        let value = unsafe { &*self.cells[id as usize].value.get() };
        Some(&**value.as_ref()?)
    }

    #[inline]
    pub fn get<T: 'static>(&self, id: CellId) -> Option<&T> {
        // SAFETY: `address` has checked that the value is a `T`. A system reaches only the cells
        // that it has claimed, and the scheduler never runs a reader of a cell beside its writer.
        self.address(id).map(|value| unsafe { &*value })
    }

    #[inline]
    pub fn get_mut<T: 'static>(&mut self, id: CellId) -> Option<&mut T> {
        // SAFETY: `&mut self` rules out every other access to the cells while the reference lives.
        unsafe { self.get_claimed(id) }
    }

    /// # Safety
    /// Nothing else touches the cell while the reference lives.
    #[inline]
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn get_claimed<T: 'static>(&self, id: CellId) -> Option<&mut T> {
        let cell = self.cell_of::<T>(id)?;
        cell.dirty.store(true, Ordering::Relaxed);
        // SAFETY: the caller has the cell to itself. `cell_of` has checked that the cell's type is
        // `T`, and `replace` and `thaw` store only values of the cell's type.
        unsafe {
            let value: *mut dyn Any = &raw mut **(*cell.value.get()).as_mut()?;
            Some(&mut *value.cast())
        }
    }

    /// Sets the cell's value, and returns the one it had.
    pub fn replace(&mut self, id: CellId, value: Option<AnyValue>) -> Option<AnyValue> {
        let cell = &mut self.cells[id as usize];
        assert!(
            value
                .as_deref()
                .is_none_or(|value| value.type_id() == cell.ty.id)
        );
        *cell.dirty.get_mut() = true;
        std::mem::replace(cell.value.get_mut(), value)
    }

    #[inline]
    fn cell_of<T: 'static>(&self, id: CellId) -> Option<&Cell<K>> {
        let cell = &self.cells[id as usize];
        (cell.type_id == TypeId::of::<T>()).then_some(cell)
    }

    /// Comparing the cell's type spares a virtual call to `Any`.
    #[inline]
    fn address<T: 'static>(&self, id: CellId) -> Option<*const T> {
        self.cell_of::<T>(id)?;
        self.get_any(id)
            .map(|value| std::ptr::from_ref(value).cast())
    }
}

impl<K: Clone + PartialEq> ValueCells<K> {
    pub fn find(&self, key: &K, ty: &DataType) -> Option<CellId> {
        self.iter()
            .find(|cell| cell.2.id == ty.id && cell.1 == key)
            .map(|cell| cell.0)
    }

    /// Copies of the saved cells that `wanted` picks, for a snapshot. Only dirty ones are copied
    /// anew.
    pub fn freeze(&mut self, wanted: impl Fn(&K) -> bool) -> Vec<(K, Arc<Frozen>)> {
        let freeze = |cell: &mut Cell<K>| {
            if *cell.dirty.get_mut() {
                cell.mirror = cell
                    .value
                    .get_mut()
                    .as_deref()
                    .map(|value| Frozen::copy_of(cell.ty, value));
                *cell.dirty.get_mut() = false;
            }
            Some((cell.key.clone(), cell.mirror.clone()?))
        };
        self.saved(wanted).filter_map(freeze).collect()
    }

    /// Restores the saved cells that `wanted` picks to these values, and empties those that have
    /// none here. Tells whether any cell lost its value.
    pub fn thaw(&mut self, values: &[(K, Arc<Frozen>)], wanted: impl Fn(&K) -> bool) -> bool {
        let mut emptied = false;
        for cell in self.saved(wanted) {
            let target = values
                .iter()
                .find(|(key, frozen)| frozen.ty.id == cell.ty.id && *key == cell.key);
            let target = target.map(|(_, frozen)| frozen);
            if *cell.dirty.get_mut()
                || cell.mirror.as_ref().map(Arc::as_ptr) != target.map(Arc::as_ptr)
            {
                // The value is a copy made by `ty`'s codec, and so of the cell's type.
                let old =
                    std::mem::replace(cell.value.get_mut(), target.map(|frozen| frozen.thaw()));
                (cell.mirror, cell.dirty) = (target.cloned(), false.into());
                emptied |= old.is_some() && target.is_none();
            }
        }
        emptied
    }

    fn saved(&mut self, wanted: impl Fn(&K) -> bool) -> impl Iterator<Item = &mut Cell<K>> {
        self.cells
            .iter_mut()
            .filter(move |cell| cell.ty.codec.is_some() && wanted(&cell.key))
    }
}
