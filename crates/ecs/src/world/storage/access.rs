//! Cursors and `Mut`: how code outside `storage` reads and writes a column's values.
//!
//! A snapshot copies only dirty pages, so a write that left its page clean would be missing from
//! saves. The types here rule that out. An address to write through comes only from a
//! [`WriteCursor`], and making one marks its page dirty. A [`Mut`] does so as it gives out its
//! `&mut`.
#![allow(unsafe_code)]

use super::ops::{is_arranged, may_be_rare};
use super::page::CLOSED;
use super::room::Indices;
use super::{Arrangement, RawColumn, StoragePage};
use crate::bits::{Bits, PAGE, RowMask, RowSelection, locate, slot_at};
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
    /// With default storage, a row's value is as far from here as its entry in `indices` says. With no
    /// indices it is as far as the row itself, and this may then point outside the page. Which of the
    /// two it is, is known when compiling.
    values: *mut u8,
    indices: Option<NonNull<Indices>>,
}

pub type ReadCursor = Cursor<false>;
/// A cursor whose page is marked dirty. Clearing that flag takes `&mut` of the column, so it stays
/// set for as long as the cursor may be used.
pub type WriteCursor = Cursor<true>;

/// A column with its pages at hand. In a loop that writes, the compiler can keep this in registers,
/// where it would have to read the column's own fields again each time.
#[derive(Clone, Copy)]
pub struct ColumnView<'c> {
    pub column: &'c RawColumn,
    /// Those of `column`.
    pub pages: &'c [StoragePage],
}

impl ColumnView<'_> {
    /// What `pick` makes of a page's holders. Its test of the page's number spares a cursor its own.
    #[inline(always)]
    pub fn holders<B: Bits>(self, page: usize, pick: impl Fn(&RowMask) -> B) -> B {
        match page < self.pages.len() {
            true => B::of_column(&self.pages[page].holders, self.pages[page].whole(), pick),
            false => !B::ALL,
        }
    }

    #[inline(always)]
    fn cursor<T: Readable, const WRITES: bool, Rows: RowSelection>(
        self,
        number: usize,
        rows: Rows,
    ) -> Cursor<WRITES> {
        let (page, may_be_rare) = (
            self.pages.get(number).unwrap_or(&CLOSED),
            const { may_be_rare::<T>() },
        );
        let (values, indices) = match rows.single() {
            _ if const { Rows::ARE_SETTLED || !is_arranged::<T>(Arrangement::Slots) } => {
                (page.values, None)
            }
            Some(row) => (page.origin_for::<T>(row).cast(), None),
            None => (
                page.values,
                Some(NonNull::from(page.indices_if(may_be_rare))),
            ),
        };
        Cursor {
            column: NonNull::from(self.column),
            page: NonNull::from(page),
            number,
            values,
            indices,
        }
    }

    /// A cursor for these rows of a column of `T`.
    #[inline(always)]
    pub fn read_page<T: Readable>(self, number: usize, rows: impl RowSelection) -> ReadCursor {
        self.cursor::<T, _, _>(number, rows)
    }

    /// [`read_page`](Self::read_page), to write. It [marks](Self::mark_written) the rows.
    #[inline(always)]
    pub fn write_page<T: Readable>(self, number: usize, rows: impl RowSelection) -> WriteCursor {
        let cursor = self.cursor::<T, _, _>(number, rows);
        self.mark_written(number, rows);
        cursor
    }

    /// Marks the page dirty, and tells the column's change readers that these rows are being
    /// written.
    #[inline(always)]
    fn mark_written(self, number: usize, rows: impl RowSelection) {
        self.pages.get(number).unwrap_or(&CLOSED).mark_dirty();
        if let Some(watch) = self.column.watch() {
            watch.written(number, rows);
        }
    }
}

impl RawColumn {
    #[inline(always)]
    pub fn view(&self) -> ColumnView<'_> {
        let (column, pages) = (self, &self.pages);
        ColumnView { column, pages }
    }

    /// # Safety
    /// The column holds `T`, and nothing writes the value while the reference lives.
    #[inline(always)]
    pub unsafe fn get<T: Readable>(&self, slot: u32) -> Option<&T> {
        let (number, row) = locate(slot);
        // SAFETY: the slot is a holder, so its value is initialised. The caller promises that it is
        // a `T`, and that nothing writes it while the reference lives.
        (self.has(slot)).then(|| unsafe { &*self.view().read_page::<T>(number, row).address(row) })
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
            .then(|| unsafe { &mut *self.view().write_page::<T>(number, row).address_mut(row) })
    }
}

impl<const WRITES: bool> Cursor<WRITES> {
    #[inline(always)]
    pub fn slot(&self, row: usize) -> u32 {
        slot_at(self.number, row)
    }

    /// # Safety
    /// The column is borrowed for `'a`.
    #[inline(always)]
    pub unsafe fn page<'a>(&self) -> &'a StoragePage {
        // SAFETY: the caller keeps the borrow of the column, which owns the page.
        unsafe { self.page.as_ref() }
    }

    /// How far a row's value is from `values`, with default storage.
    ///
    /// # Safety
    /// The column is still borrowed, and the cursor was made for the row.
    #[inline(always)]
    unsafe fn index(&self, row: usize) -> usize {
        debug_assert!(row < PAGE);
        // SAFETY: the caller keeps the borrow of the column, which holds on to the indices or has
        // them from a static. A row is less than `PAGE`.
        let listed = |indices: NonNull<Indices>| unsafe { indices.cast::<u8>().add(row).read() };
        self.indices.map_or(row, |indices| listed(indices).into())
    }

    /// A cursor that reads no table: from `row` on, each row stands for the next value in memory.
    ///
    /// # Safety
    /// The column is still borrowed, and the cursor was made for a mask.
    #[inline(always)]
    pub unsafe fn counting_from<T>(&self, row: usize) -> Self {
        // SAFETY: the caller keeps the column borrowed, and a mask's cursor serves for any row.
        let first = self
            .values
            .cast::<T>()
            .wrapping_add(unsafe { self.index(row) });
        let values = first.wrapping_sub(row).cast();
        Self {
            values,
            indices: None,
            ..*self
        }
    }

    /// Where the page's values start, if the storage keeps them by page and the cursor was made for a
    /// mask.
    #[inline(always)]
    pub fn values<T>(&self) -> *const T {
        self.values.cast()
    }

    /// Where a row's value is.
    ///
    /// # Safety
    /// The column holds `T` and is still borrowed. The row is a holder that the cursor was made for, or
    /// with default storage any number that the cursor leads from to such a holder's value.
    #[inline(always)]
    pub unsafe fn address<T: Readable>(&self, row: usize) -> *const T {
        let address = if const { is_arranged::<T>(Arrangement::Tag) } {
            ptr::dangling()
        } else if const { is_arranged::<T>(Arrangement::Slots) } {
            // SAFETY: the caller keeps the column borrowed. It promises that the row leads to a holder's
            // value, which is in the page's block.
            unsafe { self.values::<T>().wrapping_add(self.index(row)) }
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
        self.column.view().mark_written(number, row);
        self.value
    }
}
