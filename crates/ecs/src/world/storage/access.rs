//! Cursors and `Mut`: how code outside `storage` reads and writes a column's values.
//!
//! A snapshot copies only dirty pages, so a write that left its page clean would be missing from
//! saves. The types here rule that out. An address to write through comes only from a
//! [`WriteCursor`], and making one marks its page dirty. A [`Mut`] does so as it gives out its
//! `&mut`.
#![allow(unsafe_code)]

use super::ops::{is_arranged, may_be_rare};
use super::room::Indices;
use super::{Arrangement, RawColumn, StoragePage};
use crate::bits::{Mask, PAGE, RowSelection, locate, slot_at};
use crate::world::declare::Readable;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};

/// One page of a column. Each storage uses a few of the fields, and the compiler drops the rest.
///
/// It has no lifetime, so each unsafe method needs the borrow of the column that made it to last.
#[derive(Clone, Copy)]
pub struct Cursor<const WRITES: bool> {
    column: NonNull<RawColumn>,
    page: NonNull<StoragePage>,
    number: usize,
    values: *mut u8,
    /// With default storage, a row's value is at `index` plus its entry in `indices`. A cursor for
    /// one row has the first and a cursor for a mask the second, so the compiler drops the other.
    index: usize,
    indices: Option<NonNull<Indices>>,
}

pub type ReadCursor = Cursor<false>;
/// A cursor whose page is marked dirty. Clearing that flag takes `&mut` of the column, so it stays
/// set for as long as the cursor may be used.
pub type WriteCursor = Cursor<true>;

impl RawColumn {
    #[inline(always)]
    fn cursor<T, const WRITES: bool>(
        &self,
        number: usize,
        rows: impl RowSelection,
    ) -> Cursor<WRITES> {
        let (page, may_be_rare) = (self.page(number), const { may_be_rare::<T>() });
        let (index, indices) = match rows.single() {
            Some(row) => (page.index_if(row, may_be_rare), None),
            None => (0, Some(NonNull::from(page.indices_if(may_be_rare)))),
        };
        Cursor {
            column: NonNull::from(self),
            page: NonNull::from(page),
            number,
            values: page.values,
            index,
            indices,
        }
    }

    /// A cursor for these rows of a column of `T`.
    #[inline(always)]
    pub fn read_page<T>(&self, number: usize, rows: impl RowSelection) -> ReadCursor {
        self.cursor::<T, _>(number, rows)
    }

    /// [`read_page`](Self::read_page), to write. It [marks](Self::mark_written) the rows.
    #[inline(always)]
    pub fn write_page<T>(&self, number: usize, rows: impl RowSelection) -> WriteCursor {
        let cursor = self.cursor::<T, _>(number, rows);
        self.mark_written(number, rows);
        cursor
    }

    /// Marks the page dirty, and tells the column's change readers that these rows are being
    /// written.
    #[inline(always)]
    fn mark_written(&self, number: usize, rows: impl RowSelection) {
        self.page(number).mark_dirty();
        if let Some(watch) = self.watch() {
            watch.written(number, rows);
        }
    }

    /// # Safety
    /// The column holds `T`, and nothing writes the value while the reference lives.
    #[inline(always)]
    pub unsafe fn get<T: Readable>(&self, slot: u32) -> Option<&T> {
        let (number, row) = locate(slot);
        // SAFETY: the slot is a holder, so its value is initialised. The caller promises that it is
        // a `T`, and that nothing writes it while the reference lives.
        (self.has(slot)).then(|| unsafe { &*self.read_page::<T>(number, row).address(row) })
    }

    /// # Safety
    /// The column holds `T`, and nothing else touches the value while the reference lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn get_mut<T: Readable>(&self, slot: u32) -> Option<&mut T> {
        let (number, row) = locate(slot);
        // SAFETY: the slot is a holder, so its value is initialised. The caller promises that it is
        // a `T`, and that nothing else touches it while the reference lives.
        (self.has(slot))
            .then(|| unsafe { &mut *self.write_page::<T>(number, row).address_mut(row) })
    }
}

impl<const WRITES: bool> Cursor<WRITES> {
    #[inline(always)]
    pub fn slot(&self, row: usize) -> u32 {
        slot_at(self.number, row)
    }

    /// Whether the values of these holders are the first in the page, with no other among them.
    ///
    /// # Safety
    /// The column holds `T` and is still borrowed.
    #[inline(always)]
    pub unsafe fn is_compact<T: Readable>(&self, rows: Mask) -> bool {
        // SAFETY: the caller keeps the borrow of the column, which owns the page.
        unsafe { self.page.as_ref() }.is_compact::<T>(rows)
    }

    /// Where the page's values start, if the storage keeps them by page.
    #[inline(always)]
    pub fn values<T>(&self) -> *const T {
        self.values.cast()
    }

    /// Where a row's value is.
    ///
    /// # Safety
    /// The column holds `T` and is still borrowed, and the row is a holder that the cursor was made
    /// for.
    #[inline(always)]
    pub unsafe fn address<T: Readable>(&self, row: usize) -> *const T {
        let address = if const { is_arranged::<T>(Arrangement::Tag) } {
            ptr::dangling()
        } else if const { is_arranged::<T>(Arrangement::Slots) } {
            // SAFETY: the caller keeps the borrow of the column, which owns the indices or has them
            // from a static. The row is a holder, so it has room in the page's block at its index.
            unsafe {
                let listed = self.indices.map_or(0, |indices| {
                    (*indices.as_ptr().cast::<u8>().add(row)).into()
                });
                debug_assert!(row < PAGE);
                self.values::<T>().add(self.index + listed)
            }
        } else if const { is_arranged::<T>(Arrangement::Packed) } {
            // SAFETY: the caller keeps the borrow of the column, which owns the page. The row is a
            // holder, so its rank is less than the number of values in the page.
            unsafe { self.values::<T>().add(self.page.as_ref().rank(row)) }
        } else {
            // SAFETY: the caller keeps the column borrowed.
            let storage = unsafe { self.column.as_ref() }.custom_storage();
            storage.locate(self.slot(row)).cast_const().cast()
        };
        // SAFETY: each branch gives a dangling pointer or the address of a holder's value, and
        // neither is null. Saying so spares a `for` loop a test of each item.
        unsafe { std::hint::assert_unchecked(!address.is_null()) };
        address
    }
}

impl ReadCursor {
    /// # Safety
    /// The column holds `T` and is borrowed for `'a`, the row is a holder, and for `'a` nothing
    /// else touches its value.
    #[inline(always)]
    pub unsafe fn tracked<'a, T: Readable>(&self, row: usize) -> Mut<'a, T> {
        // SAFETY: the caller promises that the column holds `T` and is borrowed for `'a`, that the
        // row is a holder, and that nothing else touches its value. The address is that value's.
        unsafe { Mut::new(self.column.as_ref(), self.slot(row), self.address(row)) }
    }
}

impl WriteCursor {
    /// [`values`](Self::values), to write.
    #[inline(always)]
    pub fn values_mut<T>(&self) -> *mut T {
        self.values.cast()
    }

    /// # Safety
    /// The column holds `T` and is still borrowed, and the row is a holder.
    #[inline(always)]
    pub unsafe fn address_mut<T: Readable>(&self, row: usize) -> *mut T {
        // SAFETY: the caller promises that the column holds `T` and is still borrowed, and that the
        // row is a holder.
        unsafe { self.address::<T>(row) }.cast_mut()
    }
}

/// Query data like `&mut T`, except that the component counts as [`Changed`](crate::Changed) only
/// once it is written. It never runs as a slice loop.
pub struct Mut<'a, T> {
    value: &'a mut T,
    column: &'a RawColumn,
    slot: u32,
}

impl<'a, T> Mut<'a, T> {
    /// # Safety
    /// The address is that of the slot's value in this column, and for `'a` nothing else touches
    /// the value.
    #[inline(always)]
    pub(crate) unsafe fn new(column: &'a RawColumn, slot: u32, address: *const T) -> Self {
        Self {
            // SAFETY: the caller promises that the address is that of a value which nothing else
            // touches for `'a`. A column's values are all in mutable memory, so the cast is
            // allowed.
            value: unsafe { &mut *address.cast_mut() },
            column,
            slot,
        }
    }

    // Not a method, which would hide one of `T`'s that has the same name.
    #[inline(always)]
    pub(crate) fn reborrow<'b>(this: &'b mut Self) -> Mut<'b, T> {
        Mut {
            value: this.value,
            column: this.column,
            slot: this.slot,
        }
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        let (number, row) = locate(self.slot);
        self.column.mark_written(number, row);
        self.value
    }
}
