//! The way to a column's values, for all code outside `storage`.
//!
//! A snapshot copies only stamped pages, so a write to a page with no stamp would be missing from
//! saves. The types here rule that out. An address to write through comes only from a
//! [`WriteCursor`], and making one stamps its page. A [`Mut`] stamps as it gives out its `&mut`.
#![allow(unsafe_code)]

use super::ops::is_arranged;
use super::{Arrangement, Page, RawColumn};
use crate::Readable;
use crate::bits::{Mask, Selection, locate, slot_at};
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};

/// One page of a column. Each storage uses a few of the fields, and the compiler drops the rest.
///
/// It has no lifetime, so each unsafe method needs the borrow of the column that made it to last.
#[derive(Clone, Copy)]
pub struct Cursor<const WRITES: bool> {
    column: NonNull<RawColumn>,
    page: NonNull<Page>,
    number: usize,
    values: *mut u8,
}

pub type ReadCursor = Cursor<false>;
/// Its page is stamped. Clearing stamps takes `&mut` of the column, so it stays stamped for as long
/// as the cursor may be used.
pub type WriteCursor = Cursor<true>;

impl RawColumn {
    #[inline(always)]
    fn cursor<const WRITES: bool>(&self, number: usize) -> Cursor<WRITES> {
        let page = self.page(number);
        Cursor {
            column: NonNull::from(self),
            page: NonNull::from(page),
            number,
            values: page.values,
        }
    }

    #[inline(always)]
    pub fn read_page(&self, number: usize) -> ReadCursor {
        self.cursor(number)
    }

    /// Stamps the page, and tells the column's watchers that these holders are being written.
    #[inline(always)]
    pub fn write_page(&self, number: usize, rows: impl Selection) -> WriteCursor {
        let cursor = self.cursor(number);
        self.page(number).stamp();
        if let Some(watch) = self.watch() {
            watch.written(number, rows);
        }
        cursor
    }

    /// # Safety
    /// The column holds `T`, and nothing writes the value while the reference lives.
    #[inline(always)]
    pub unsafe fn get<T: Readable>(&self, slot: u32) -> Option<&T> {
        let (number, row) = locate(slot);
        // SAFETY: a holder's value is initialised; the rest is the caller's promise.
        (self.has(slot)).then(|| unsafe { &*self.read_page(number).address(row) })
    }

    /// # Safety
    /// The column holds `T`, and nothing else touches the value while the reference lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn get_mut<T: Readable>(&self, slot: u32) -> Option<&mut T> {
        let (number, row) = locate(slot);
        // SAFETY: a holder's value is initialised; the rest is the caller's promise.
        (self.has(slot)).then(|| unsafe { &mut *self.write_page(number, row).address_mut(row) })
    }
}

impl<const WRITES: bool> Cursor<WRITES> {
    #[inline(always)]
    pub fn slot(&self, row: usize) -> u32 {
        slot_at(self.number, row)
    }

    /// # Safety
    /// The column is still borrowed.
    #[inline(always)]
    pub unsafe fn holders(&self) -> &Mask {
        // SAFETY: the caller keeps the borrow of the column, which owns the page.
        &unsafe { self.page.as_ref() }.holders
    }

    /// Where the page's values start, if the storage keeps them by page.
    #[inline(always)]
    pub fn values<T>(&self) -> *const T {
        self.values.cast()
    }

    /// A cursor whose rows are copies of this page's, which start at `copies`.
    #[inline(always)]
    pub fn over_copies<T>(self, copies: *mut T) -> Self {
        let values = copies.cast();
        Self { values, ..self }
    }

    /// Where a row's value is.
    ///
    /// # Safety
    /// The column holds `T` and is still borrowed, and the row is a holder.
    #[inline(always)]
    pub unsafe fn address<T: Readable>(&self, row: usize) -> *const T {
        let address = if const { is_arranged::<T>(Arrangement::Tag) } {
            ptr::dangling()
        } else if const { is_arranged::<T>(Arrangement::Slots) } {
            // SAFETY: an open page has room for every row.
            unsafe { self.values::<T>().add(row) }
        } else if const { is_arranged::<T>(Arrangement::Packed) } {
            // SAFETY: the column owns the page, and a holder's rank is less than the number of
            // values in it.
            unsafe { self.values::<T>().add(self.page.as_ref().rank(row)) }
        } else {
            // SAFETY: the caller keeps the borrow.
            let storage = unsafe { self.column.as_ref() }.keyed();
            storage.locate(self.slot(row)).cast_const().cast()
        };
        // SAFETY: a value's address is not null. Saying so spares a `for` loop a test of each item.
        unsafe { std::hint::assert_unchecked(!address.is_null()) };
        address
    }
}

impl ReadCursor {
    /// # Safety
    /// That of [`address`](Self::address) for `'a`, during which nothing else touches the value.
    #[inline(always)]
    pub unsafe fn tracked<'a, T: Readable>(&self, row: usize) -> Mut<'a, T> {
        // SAFETY: the caller's promises.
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
    /// That of [`address`](Self::address).
    #[inline(always)]
    pub unsafe fn address_mut<T: Readable>(&self, row: usize) -> *mut T {
        // SAFETY: the caller's promises.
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
            // SAFETY: the caller's promises, and a column's values are all in mutable memory.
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
        self.column.write_page(number, row);
        self.value
    }
}
