//! The fast path of `spawn_batch`: writes new entities' values straight into a page, and sets their
//! bits together afterwards.
#![allow(unsafe_code)]

use super::memory::prefetch;
use super::{ColumnEditor, TypedId};
use crate::bits::RowMask;
use crate::world::declare::Readable;

/// The columns of a bundle `B`.
pub trait Fill<B>: Copy {
    /// Where each column's values are in one page.
    type Page: Copy;

    /// Whether every column is plain, so that an insert takes only the value's bytes and its bit.
    fn is_plain(self, editor: &ColumnEditor) -> bool;

    /// Makes room for the rows below `end`.
    fn open(self, editor: &mut ColumnEditor, page: usize, end: usize) -> Self::Page;

    /// Where the values are in a page, open or not, for `prefetch` alone.
    fn peek(self, editor: &ColumnEditor, page: usize) -> Self::Page;

    fn prefetch(page: Self::Page, row: usize);

    /// # Safety
    /// The columns are plain, the page is as `open` left it, and the row is vacant and below the
    /// `end` that it was given.
    unsafe fn write(page: Self::Page, row: usize, bundle: B);

    /// # Safety
    /// The columns are plain, the page is open, and each of the rows was written and is alive.
    unsafe fn commit(self, editor: &mut ColumnEditor, page: usize, rows: RowMask);
}

impl<T: Readable> Fill<T> for TypedId<T> {
    type Page = *mut T;

    #[inline(always)]
    fn is_plain(self, editor: &ColumnEditor) -> bool {
        editor.columns().column(self.erase()).is_plain()
    }

    #[inline(always)]
    fn open(self, editor: &mut ColumnEditor, page: usize, end: usize) -> *mut T {
        editor.open_page(self.erase(), page, end).cast()
    }

    #[inline(always)]
    fn peek(self, editor: &ColumnEditor, page: usize) -> *mut T {
        editor
            .columns()
            .column(self.erase())
            .page(page)
            .values
            .cast()
    }

    #[inline(always)]
    fn prefetch(page: *mut T, row: usize) {
        if size_of::<T>() > 0 {
            prefetch(page.wrapping_add(row));
        }
    }

    #[inline(always)]
    unsafe fn write(page: *mut T, row: usize, value: T) {
        // SAFETY: the caller promises a page of a plain column in which `open` made room for the
        // row, at its own index. If a bundle has a type twice, the second value overwrites the
        // first, which has no drop to miss.
        unsafe { page.add(row).write(value) }
    }

    #[inline(always)]
    unsafe fn commit(self, editor: &mut ColumnEditor, page: usize, rows: RowMask) {
        // SAFETY: the caller promises that the column is plain, the page is open, and each row was
        // written.
        unsafe { editor.column(self.erase()).add_holders(page, rows) }
    }
}

macro_rules! tuple_fill {
    ($($B:ident $Ids:ident $n:tt),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($B, $Ids: Fill<$B>),*> Fill<($($B,)*)> for ($($Ids,)*) {
            type Page = ($($Ids::Page,)*);

            #[inline(always)]
            fn is_plain(self, editor: &ColumnEditor) -> bool {
                true $(&& self.$n.is_plain(editor))*
            }

            #[inline(always)]
            fn open(self, editor: &mut ColumnEditor, page: usize, end: usize) -> Self::Page {
                ($(self.$n.open(editor, page, end),)*)
            }

            #[inline(always)]
            fn peek(self, editor: &ColumnEditor, page: usize) -> Self::Page {
                ($(self.$n.peek(editor, page),)*)
            }

            #[inline(always)]
            fn prefetch(page: Self::Page, row: usize) {
                $($Ids::prefetch(page.$n, row);)*
            }

            #[inline(always)]
            unsafe fn write(page: Self::Page, row: usize, bundle: ($($B,)*)) {
                // SAFETY: the caller promises that every member's column is plain, with this page
                // open and this row vacant. Each member gets its own column's pointer.
                unsafe { $($Ids::write(page.$n, row, bundle.$n);)* }
            }

            #[inline(always)]
            unsafe fn commit(self, editor: &mut ColumnEditor, page: usize, rows: RowMask) {
                // SAFETY: the caller promises that every member's column is plain, with this page
                // open, and that each row was written with a whole bundle and is alive.
                unsafe { $(self.$n.commit(editor, page, rows);)* }
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_fill with markers);
