//! Implements `QueryData` for `&T`, `&mut T` and `Mut<T>`, which fetch components.
#![allow(unsafe_code)]

use super::data::{Fetch, Item, Slices};
use super::filter::matches_holders;
use super::local_copy::LocalCopy;
use super::matcher::{BorrowedColumn, Matcher, Stateless};
use super::{QueryData, ReadOnlyData};
use crate::bits::{Bits, RowMask, RowSelection};
use crate::error::Result;
use crate::system::{Binder, QueryClaims};
use crate::world::World;
use crate::world::declare::{Component, Readable};
use crate::world::reflect::ComponentType;
use crate::world::storage::{
    Arrangement, ColumnId, Cursor, Mut, ReadCursor, StoragePage, WriteCursor, arrangement, is_small,
};
use std::alloc::Layout;
use std::any::TypeId;
use std::ptr::NonNull;

/// A component's address, kept between runs.
#[derive(Clone, Copy)]
pub struct Address(NonNull<u8>);

// SAFETY: it points to a component, which is `Send + Sync`, and only a query that has claimed that
// component dereferences it.
unsafe impl Send for Address {}
// SAFETY: `&Address` gives only a copy of the pointer, and dereferencing that is unsafe and needs a
// claim on the component.
unsafe impl Sync for Address {}

impl Address {
    /// # Safety
    /// The cursor's column holds `T` and is still borrowed, and the row is a holder.
    #[inline(always)]
    unsafe fn of<T: Readable, const WRITES: bool>(cursor: &Cursor<WRITES>, row: usize) -> Self {
        // SAFETY: the caller promises that the column holds `T` and is still borrowed, and that the
        // row is a holder. A value's address is never null.
        Self(unsafe { NonNull::new_unchecked(cursor.address::<T>(row).cast_mut().cast()) })
    }
}

/// The part of [`Fetch`] that depends on the storage alone.
macro_rules! reaches_values {
    (writes: $writes:literal) => {
        const PACKED: bool = matches!(arrangement::<T>(), Arrangement::Packed);

        #[inline(always)]
        fn each_access(visit: &mut impl FnMut(TypeId, fn() -> ComponentType, bool)) {
            visit(TypeId::of::<T>(), ComponentType::of::<T>, $writes);
        }
    };
}

/// The part of [`Fetch`] for a type whose fetch does not mark the page dirty.
macro_rules! leaves_pages_clean {
    () => {
        type Cursor = ReadCursor;

        #[inline(always)]
        unsafe fn cursor(
            column: Self::Source,
            number: usize,
            rows: impl RowSelection,
        ) -> ReadCursor {
            // SAFETY: the caller keeps the column borrowed.
            unsafe { column.get() }.read_page::<T>(number, rows)
        }
    };
}

/// The part of [`Fetch`] that gives bare references, and slices wherever the storage has them.
macro_rules! gives_references {
    ($borrow:ident) => {
        type Location = Address;
        const SETTLES: bool = match arrangement::<T>() {
            Arrangement::Tag | Arrangement::Packed => true,
            Arrangement::Slots => is_small(Layout::new::<T>()),
            Arrangement::Custom => false,
        };
        const IS_FLAT: bool = Self::SETTLES && !Self::PACKED;

        #[inline(always)]
        unsafe fn location(cursor: &Self::Cursor, row: usize) -> Address {
            // SAFETY: the cursor is of `T`'s column, which the caller keeps borrowed, and a row
            // that matches is a holder.
            unsafe { Address::of::<T, _>(cursor, row) }
        }

        #[inline(always)]
        unsafe fn item_at<'a>(_: Self::Source, location: Self::Location) -> Item<'a, Self> {
            // SAFETY: the caller promises that the column's revision is unchanged, so the value is
            // still at this address. It has claimed the row for this kind of borrow and, for
            // `&mut`, has marked it and fetches it once.
            unsafe { location.0.cast::<T>().$borrow() }
        }

        #[inline(always)]
        fn breaks(_: &Self::Cursor) -> RowMask {
            match const { arrangement::<T>() } {
                Arrangement::Custom => RowMask::ALL,
                _ => RowMask::NONE,
            }
        }

        #[inline(always)]
        unsafe fn is_compact(cursor: &Self::Cursor, rows: RowMask, is_settled: bool) -> bool {
            let is_certain = match const { arrangement::<T>() } {
                Arrangement::Slots => Self::SETTLES && is_settled,
                _ => true,
            };
            // SAFETY: the cursor is of `T`'s column, which the caller keeps borrowed.
            is_certain && unsafe { cursor.page() }.is_compact::<T>(rows)
        }

        #[inline(always)]
        unsafe fn each_page<'a>(cursor: &Self::Cursor, visit: &mut impl FnMut(&'a StoragePage)) {
            if size_of::<T>() > 0 {
                // SAFETY: the caller keeps the column borrowed for `'a`.
                visit(unsafe { cursor.page() });
            }
        }

        #[inline(always)]
        unsafe fn run_from(cursor: &Self::Cursor, row: usize) -> Self::Cursor {
            // SAFETY: the caller keeps the column borrowed, and made the cursor for the run's mask.
            unsafe { cursor.counting_from::<T>(row) }
        }
    };
}

matches_holders!([T: Readable] &T, read);

impl<T: Readable> QueryData for &T {
    type Item<'a> = &'a T;
    type Slices<'a> = &'a [T];
    type ReadOnly = &'static T;
}

impl<T: Readable> Fetch for &T {
    reaches_values!(writes: false);
    leaves_pages_clean!();
    gives_references!(as_ref);

    type Lender<'a> = &'a T;

    #[inline(always)]
    unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a> {
        item
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self> {
        lender
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self> {
        // SAFETY: the row matches, so it holds a `T`, and the query's claim keeps writers away for
        // `'a`.
        unsafe { &*cursor.address(row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Slices<'a, Self> {
        // SAFETY: the rows match, so each holds a `T`, and the caller promises that their values
        // lie side by side. The query's claim keeps writers away for `'a`.
        unsafe { std::slice::from_raw_parts(cursor.address(row), len) }
    }

    #[inline(always)]
    unsafe fn nth<'a>(slice: &mut Slices<'a, Self>, index: usize) -> Item<'a, Self> {
        // SAFETY: the caller promises that the index is in the slice.
        unsafe { &*slice.as_ptr().add(index) }
    }
}

// SAFETY: its items are shared references.
unsafe impl<T: Readable> ReadOnlyData for &T {}

matches_holders!([T: Component] &mut T, write);

impl<T: Component> QueryData for &mut T {
    type Item<'a> = &'a mut T;
    type Slices<'a> = &'a mut [T];
    type ReadOnly = &'static T;
}

impl<T: Component> Fetch for &mut T {
    type Cursor = WriteCursor;

    reaches_values!(writes: true);
    gives_references!(as_mut);

    type Lender<'a> = LocalCopy<'a, T>;

    #[inline(always)]
    unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a> {
        // SAFETY: the caller promises to drop the lender and not leak it.
        unsafe { LocalCopy::new(item) }
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self> {
        lender.get()
    }

    #[inline(always)]
    unsafe fn tracks_writes(column: Self::Source) -> bool {
        // SAFETY: the caller keeps the column borrowed.
        unsafe { column.get() }
            .column
            .watch()
            .is_some_and(|watch| watch.tracks_writes())
    }

    #[inline(always)]
    unsafe fn cursor(column: Self::Source, number: usize, rows: impl RowSelection) -> WriteCursor {
        // SAFETY: the caller keeps the column borrowed.
        unsafe { column.get() }.write_page::<T>(number, rows)
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self> {
        // SAFETY: the row matches, so it holds a `T`. The query has claimed it for writing, and the
        // caller fetches it once.
        unsafe { &mut *cursor.address_mut(row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Slices<'a, Self> {
        // SAFETY: the rows match, so each holds a `T`, and the caller promises that their values
        // lie side by side. The query has claimed them for writing, and the caller fetches each
        // once.
        unsafe { std::slice::from_raw_parts_mut(cursor.address_mut(row), len) }
    }

    #[inline(always)]
    unsafe fn nth<'a>(slice: &mut Slices<'a, Self>, index: usize) -> Item<'a, Self> {
        // SAFETY: the caller promises that the index is in the slice and comes once, so no two items
        // alias. The slice is not reborrowed, which would end the earlier items.
        unsafe { &mut *(&raw mut **slice).cast::<T>().add(index) }
    }
}

matches_holders!([T: Component] Mut<'_, T>, write);

impl<T: Component> QueryData for Mut<'_, T> {
    type Item<'a> = Mut<'a, T>;
    type Slices<'a> = Option<Mut<'a, T>>;
    type ReadOnly = &'static T;
}

impl<T: Component> Fetch for Mut<'_, T> {
    type Location = (Address, u32);
    type Lender<'a> = Mut<'a, T>;

    reaches_values!(writes: true);
    leaves_pages_clean!();

    #[inline(always)]
    unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a> {
        item
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self> {
        Mut::reborrow(lender)
    }

    #[inline(always)]
    unsafe fn location(cursor: &Self::Cursor, row: usize) -> Self::Location {
        // SAFETY: the cursor is of `T`'s column, which the caller keeps borrowed, and a row that
        // matches is a holder.
        let address = unsafe { Address::of::<T, _>(cursor, row) };
        (address, cursor.slot(row))
    }

    #[inline(always)]
    unsafe fn item_at<'a>(source: Self::Source, (address, slot): Self::Location) -> Item<'a, Self> {
        // SAFETY: the caller keeps the column borrowed and promises that its revision is unchanged,
        // so the slot's value is still at this address. It has claimed the row for writing, and
        // fetches it once.
        unsafe { Mut::new(source.get().column, slot, address.0.as_ptr().cast()) }
    }

    #[inline(always)]
    fn breaks(_: &Self::Cursor) -> RowMask {
        RowMask::ALL
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self> {
        // SAFETY: the row matches, so it holds a `T`. The caller keeps the column borrowed, has
        // claimed the row for writing, and fetches it once.
        unsafe { cursor.tracked(row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, _: usize) -> Slices<'a, Self> {
        // SAFETY: `breaks` makes every run one row long, so this fetches just the row that the
        // caller has claimed for writing and fetches once.
        Some(unsafe { Self::item(cursor, row) })
    }

    #[inline(always)]
    unsafe fn nth<'a>(run: &mut Slices<'a, Self>, _: usize) -> Item<'a, Self> {
        run.take().expect("a run of `Mut` is one row")
    }
}
