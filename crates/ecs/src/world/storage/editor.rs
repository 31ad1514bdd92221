//! Inserts and removes values, for the world and for systems that have claimed some columns.
#![allow(unsafe_code)]

use super::{ColumnId, Columns, RawColumn, TypedId};
use crate::entity::Entity;
use crate::world::declare::Readable;
use crate::world::reflect::AnyValue;
use std::cell::UnsafeCell;

/// Inserts and removes values, and ignores constraints such as `requires`. The `constraints` module adds
/// the methods that apply them.
///
/// Every entity given to it is alive.
pub struct ColumnEditor<'w> {
    columns: &'w Columns,
    /// Those of `columns`. Here the compiler can keep them in registers across a write.
    cells: &'w [UnsafeCell<RawColumn>],
}

impl<'w> ColumnEditor<'w> {
    /// # Safety
    /// For `'w`, nothing else touches the columns that this editor is used on.
    #[inline(always)]
    pub unsafe fn new(columns: &'w Columns) -> Self {
        let cells = columns.cells();
        Self { columns, cells }
    }

    /// The same editor, to give to a function that is not inlined. A borrow would keep this one out of
    /// registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> ColumnEditor<'_> {
        ColumnEditor { ..*self }
    }

    #[inline(always)]
    pub fn columns(&self) -> &Columns {
        self.columns
    }

    /// The constraints do not change while an editor lives, so this borrow is not tied to it.
    #[inline(always)]
    pub fn constraints(&self) -> &'w crate::world::constraints::ConstraintGraph {
        &self.columns.constraints
    }

    #[inline(always)]
    pub(super) fn column(&mut self, id: ColumnId) -> &mut RawColumn {
        // SAFETY: the caller of `new` promised that nothing else touches the columns that this
        // editor is used on, and `&mut self` ends all borrows that came from this editor.
        unsafe { &mut *self.cells[id.index()].get() }
    }

    #[inline(always)]
    pub fn get<T: Readable>(&self, id: TypedId<T>, slot: u32) -> Option<&T> {
        // SAFETY: a `TypedId<T>` names the column of `T`. Only this editor may write that column,
        // and `&self` keeps it from doing so while the reference lives.
        unsafe { self.columns.column(id.erase()).get(slot) }
    }

    #[inline(always)]
    pub fn get_mut<T: Readable>(&mut self, id: TypedId<T>, slot: u32) -> Option<&mut T> {
        // SAFETY: a `TypedId<T>` names the column of `T`, and the reference borrows that column
        // mutably.
        unsafe { self.column(id.erase()).get_mut(slot) }
    }

    #[inline(always)]
    pub fn put<T: Readable>(&mut self, id: TypedId<T>, entity: Entity, value: T) -> Option<T> {
        let page_columns = &self.columns.page_columns;
        // SAFETY: a `TypedId<T>` names the column of `T`.
        unsafe { self.column(id.erase()).put(entity, value, page_columns) }
    }

    #[inline(always)]
    pub fn take<T: Readable>(&mut self, id: TypedId<T>, entity: Entity) -> Option<T> {
        let page_columns = &self.columns.page_columns;
        // SAFETY: a `TypedId<T>` names the column of `T`.
        unsafe { self.column(id.erase()).take(entity, page_columns) }
    }

    /// The page's values, with room for each row below `end` at its own index.
    #[inline(always)]
    pub(super) fn open_page(&mut self, id: ColumnId, page: usize, end: usize) -> *mut u8 {
        let page_columns = &self.columns.page_columns;
        self.column(id).opened(page, end, page_columns)
    }

    pub fn put_any(&mut self, id: ColumnId, entity: Entity, value: AnyValue) {
        let page_columns = &self.columns.page_columns;
        let column = self.column(id);
        // SAFETY: `ops` belongs to this column's type. `put` checks the type of `value` itself.
        unsafe { (column.ty().0.ops.put)(column, entity, value, page_columns) }
    }

    pub fn take_any(&mut self, id: ColumnId, entity: Entity) -> Option<AnyValue> {
        let page_columns = &self.columns.page_columns;
        let column = self.column(id);
        // SAFETY: `ops` belongs to this column's type, so the column holds the type that `take` was
        // made for.
        unsafe { (column.ty().0.ops.take)(column, entity, page_columns) }
    }

    pub fn discard(&mut self, id: ColumnId, entity: Entity) {
        let page_columns = &self.columns.page_columns;
        self.column(id).discard(entity, page_columns);
    }
}
