//! Inserts and removes values, for the world and for systems that have claimed some columns.
#![allow(unsafe_code)]

use super::{ColumnId, Columns, RawColumn, TypedId};
use crate::reflect::AnyValue;
use crate::{Entity, Readable};

/// Changes columns without regard to their rules; `rules` builds on it.
///
/// Every entity given to it is alive.
pub struct Editor<'w> {
    columns: &'w Columns,
}

impl<'w> Editor<'w> {
    /// # Safety
    /// For `'w`, nothing else touches the columns that this editor is used on.
    #[inline(always)]
    pub unsafe fn new(columns: &'w Columns) -> Self {
        Self { columns }
    }

    #[inline(always)]
    pub fn columns(&self) -> &Columns {
        self.columns
    }

    /// The rules do not change while an editor lives, so this borrow is not tied to it.
    #[inline(always)]
    pub fn rules(&self) -> &'w crate::rules::RuleGraph {
        &self.columns.rules
    }

    #[inline(always)]
    pub(super) fn column(&mut self, id: ColumnId) -> &mut RawColumn {
        // SAFETY: the column is ours by the contract of `new`, and `&mut self` ends all borrows
        // that came from this editor.
        unsafe { &mut *self.columns.cell(id).get() }
    }

    #[inline(always)]
    pub fn get<T: Readable>(&self, id: TypedId<T>, slot: u32) -> Option<&T> {
        // SAFETY: the id proves the type, and `&self` keeps this editor from writing.
        unsafe { self.columns.column(id.erase()).get(slot) }
    }

    #[inline(always)]
    pub fn get_mut<T: Readable>(&mut self, id: TypedId<T>, slot: u32) -> Option<&mut T> {
        // SAFETY: the id proves the type, and the column is borrowed mutably.
        unsafe { self.column(id.erase()).get_mut(slot) }
    }

    #[inline(always)]
    pub fn put<T: Readable>(&mut self, id: TypedId<T>, entity: Entity, value: T) -> Option<T> {
        let residents = &self.columns.residents;
        // SAFETY: the id proves the type.
        unsafe { self.column(id.erase()).put(entity, value, residents) }
    }

    #[inline(always)]
    pub fn take<T: Readable>(&mut self, id: TypedId<T>, entity: Entity) -> Option<T> {
        let residents = &self.columns.residents;
        // SAFETY: the id proves the type.
        unsafe { self.column(id.erase()).take(entity, residents) }
    }

    /// The page's values. The page is opened if it is not.
    #[inline(always)]
    pub(super) fn open_page(&mut self, id: ColumnId, page: usize) -> *mut u8 {
        let residents = &self.columns.residents;
        self.column(id).opened(page, residents)
    }

    pub fn put_any(&mut self, id: ColumnId, entity: Entity, value: AnyValue) {
        let residents = &self.columns.residents;
        let column = self.column(id);
        // SAFETY: these are the column's own operations.
        unsafe { (column.ty().0.ops.put)(column, entity, value, residents) }
    }

    pub fn take_any(&mut self, id: ColumnId, entity: Entity) -> Option<AnyValue> {
        let residents = &self.columns.residents;
        let column = self.column(id);
        // SAFETY: these are the column's own operations.
        unsafe { (column.ty().0.ops.take)(column, entity, residents) }
    }

    pub fn discard(&mut self, id: ColumnId, entity: Entity) {
        let residents = &self.columns.residents;
        let column = self.column(id);
        // SAFETY: these are the column's own operations.
        unsafe { (column.ty().0.ops.discard)(column, entity, residents) }
    }
}
