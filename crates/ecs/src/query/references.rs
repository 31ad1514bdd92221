//! Fetches components: `&T`, `&mut T` and `Mut<T>`.
#![allow(unsafe_code)]

use super::copies::{self, Picked, Spare, Vacancy};
use super::filter::matches_holders;
use super::matcher::{Borrowed, Matcher, Stateless};
use super::{QueryData, ReadOnlyData};
use crate::bits::{Bits, Mask, Selection};
use crate::reflect::ComponentType;
use crate::storage::{
    Arrangement, ColumnId, Cursor, Mut, RawColumn, ReadCursor, WriteCursor, arrangement,
};
use crate::system::{Binder, QueryClaims};
use crate::{Component, Readable, Result, World};
use std::any::TypeId;
use std::ptr::NonNull;

/// [`QueryData::GATHERED_BYTES`] for a type whose values may be copied, if `allowed`.
const fn gathered_bytes<T: Readable>(allowed: bool) -> Option<usize> {
    let is_by_row = matches!(arrangement::<T>(), Arrangement::Slots | Arrangement::Tag);
    match allowed && is_by_row && copies::is_small::<T>() {
        true => Some(size_of::<T>()),
        false => None,
    }
}

/// # Safety
/// That of [`QueryData::gather`].
#[inline(always)]
unsafe fn gather<T, const WRITES: bool>(
    cursor: &Cursor<WRITES>,
    rows: &mut Picked,
    bench: &mut Vacancy,
) -> Cursor<WRITES> {
    if size_of::<T>() == 0 {
        return *cursor;
    }
    // SAFETY: the caller's promises, and a type that is gathered has its values by row.
    unsafe {
        let values = bench.take::<T>();
        copies::gather(cursor.values(), rows, values);
        cursor.over_copies(values)
    }
}

/// A component's address, kept between runs.
#[derive(Clone, Copy)]
pub struct Address(NonNull<u8>);

// SAFETY: components are `Send + Sync`, and the address is followed only under a claim.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    /// # Safety
    /// That of [`Cursor::address`].
    #[inline(always)]
    unsafe fn of<T: Readable, const WRITES: bool>(cursor: &Cursor<WRITES>, row: usize) -> Self {
        // SAFETY: the same contract, and a value's address is not null.
        Self(unsafe { NonNull::new_unchecked(cursor.address::<T>(row).cast_mut().cast()) })
    }
}

/// The part of [`QueryData`] that depends on the storage alone.
macro_rules! reaches_values {
    (writes: $writes:literal) => {
        type ReadOnly = &'static T;
        const PACKED: bool = matches!(arrangement::<T>(), Arrangement::Packed);

        #[inline(always)]
        fn each_access(visit: &mut impl FnMut(TypeId, fn() -> ComponentType, bool)) {
            visit(TypeId::of::<T>(), ComponentType::of::<T>, $writes);
        }
    };
}

/// The part of [`QueryData`] for a type that counts as no write when it is fetched.
macro_rules! leaves_pages_unstamped {
    () => {
        type Cursor = ReadCursor;

        #[inline(always)]
        unsafe fn cursor(column: Self::Source, number: usize, _: impl Selection) -> ReadCursor {
            // SAFETY: the caller keeps the borrow.
            unsafe { column.get() }.read_page(number)
        }
    };
}

/// The part of [`QueryData`] that gives bare references, and slices wherever the storage has them.
macro_rules! gives_references {
    ($borrow:ident) => {
        type Place = Address;

        #[inline(always)]
        unsafe fn place(cursor: &Self::Cursor, row: usize) -> Address {
            // SAFETY: the row is a holder.
            unsafe { Address::of::<T, _>(cursor, row) }
        }

        #[inline(always)]
        unsafe fn item_at<'a>(_: Self::Source, place: Address) -> Self::Item<'a> {
            // SAFETY: as for `item`, and the value has not moved.
            unsafe { place.0.cast::<T>().$borrow() }
        }

        #[inline(always)]
        fn breaks(_: &Self::Cursor) -> Mask {
            match const { arrangement::<T>() } {
                Arrangement::Custom => Mask::ALL,
                _ => Mask::NONE,
            }
        }

        #[inline(always)]
        unsafe fn is_compact(cursor: &Self::Cursor, rows: Mask) -> bool {
            // SAFETY: the caller keeps the borrow of the column, which owns the page.
            let holders = *unsafe { cursor.holders() };
            size_of::<T>() == 0 || (Self::PACKED && (holders & !rows).is_empty())
        }
    };
}

matches_holders!([T: Readable] &T, read);

impl<T: Readable> QueryData for &T {
    type Item<'a> = &'a T;
    type Slices<'a> = &'a [T];

    reaches_values!(writes: false);
    leaves_pages_unstamped!();
    gives_references!(as_ref);

    type Lender<'a> = &'a T;
    const GATHERED_BYTES: Option<usize> = gathered_bytes::<T>(T::COPY_FIELDS.0);

    #[inline(always)]
    unsafe fn lender<'a>(item: Self::Item<'a>) -> Self::Lender<'a> {
        item
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Self::Item<'a> {
        lender
    }

    #[inline(always)]
    unsafe fn gather(
        cursor: &Self::Cursor,
        rows: &mut Picked,
        bench: &mut Vacancy,
    ) -> Self::Cursor {
        // SAFETY: the same contract, by which the rows are holders that nothing writes. Nothing
        // changes through a reference to `Copy` fields, and the copies are never dropped.
        unsafe { gather::<T, _>(cursor, rows, bench) }
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Self::Item<'a> {
        // SAFETY: the row is a holder, and the query's claim keeps writers away.
        unsafe { &*cursor.address(row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Self::Slices<'a> {
        // SAFETY: as for `item`, and the matches lie side by side with nothing between them.
        unsafe { std::slice::from_raw_parts(cursor.address(row), len) }
    }

    #[inline(always)]
    unsafe fn next<'a>(slice: &mut Self::Slices<'a>) -> Self::Item<'a> {
        // SAFETY: the slice is not empty.
        unsafe { slice.split_off_first().unwrap_unchecked() }
    }
}

// SAFETY: it gives shared references.
unsafe impl<T: Readable> ReadOnlyData for &T {}

matches_holders!([T: Component] &mut T, write);

impl<T: Component> QueryData for &mut T {
    type Item<'a> = &'a mut T;
    type Slices<'a> = &'a mut [T];
    type Cursor = WriteCursor;

    reaches_values!(writes: true);
    gives_references!(as_mut);

    type Lender<'a> = Spare<'a, T>;
    const GATHERED_BYTES: Option<usize> = gathered_bytes::<T>(!std::mem::needs_drop::<T>());

    #[inline(always)]
    unsafe fn lender<'a>(item: Self::Item<'a>) -> Self::Lender<'a> {
        // SAFETY: the same contract.
        unsafe { Spare::new(item) }
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Self::Item<'a> {
        lender.get()
    }

    #[inline(always)]
    unsafe fn gather(
        cursor: &Self::Cursor,
        rows: &mut Picked,
        bench: &mut Vacancy,
    ) -> Self::Cursor {
        // SAFETY: the same contract, by which the rows are the query's alone until they are back.
        unsafe { gather::<T, _>(cursor, rows, bench) }
    }

    #[inline(always)]
    unsafe fn scatter(gathered: &Self::Cursor, rows: &mut Picked, cursor: &Self::Cursor) {
        if size_of::<T>() > 0 {
            let (bench, page) = (gathered.values(), cursor.values_mut());
            // SAFETY: `gather` moved the values out of these rows, and the query's claim on the
            // column's membership keeps the holders as they are.
            unsafe { copies::scatter::<T>(bench, rows, cursor.holders(), page) };
        }
    }

    #[inline(always)]
    unsafe fn tracks_writes(column: Self::Source) -> bool {
        // SAFETY: the caller keeps the borrow.
        unsafe { column.get() }
            .watch()
            .is_some_and(|watch| watch.tracks_writes())
    }

    #[inline(always)]
    unsafe fn cursor(column: Self::Source, number: usize, rows: impl Selection) -> WriteCursor {
        // SAFETY: the caller keeps the borrow.
        unsafe { column.get() }.write_page(number, rows)
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Self::Item<'a> {
        // SAFETY: the row is a holder, it is the query's alone, and it is fetched once.
        unsafe { &mut *cursor.address_mut(row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Self::Slices<'a> {
        // SAFETY: as for `item`, and the matches lie side by side with nothing between them.
        unsafe { std::slice::from_raw_parts_mut(cursor.address_mut(row), len) }
    }

    #[inline(always)]
    unsafe fn next<'a>(slice: &mut Self::Slices<'a>) -> Self::Item<'a> {
        // SAFETY: the slice is not empty.
        unsafe { slice.split_off_first_mut().unwrap_unchecked() }
    }
}

matches_holders!([T: Component] Mut<'_, T>, write);

impl<T: Component> QueryData for Mut<'_, T> {
    type Item<'a> = Mut<'a, T>;
    type Slices<'a> = Option<Mut<'a, T>>;
    type Place = (Address, u32);
    type Lender<'a> = Mut<'a, T>;

    reaches_values!(writes: true);
    leaves_pages_unstamped!();

    #[inline(always)]
    unsafe fn lender<'a>(item: Self::Item<'a>) -> Self::Lender<'a> {
        item
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Self::Item<'a> {
        Mut::reborrow(lender)
    }

    #[inline(always)]
    unsafe fn place(cursor: &Self::Cursor, row: usize) -> Self::Place {
        // SAFETY: the row is a holder.
        let address = unsafe { Address::of::<T, _>(cursor, row) };
        (address, cursor.slot(row))
    }

    #[inline(always)]
    unsafe fn item_at<'a>(source: Self::Source, (address, slot): Self::Place) -> Self::Item<'a> {
        // SAFETY: the contract of `&mut T` is this one's.
        unsafe { Mut::new(source.get(), slot, address.0.as_ptr().cast()) }
    }

    #[inline(always)]
    fn breaks(_: &Self::Cursor) -> Mask {
        Mask::ALL
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Self::Item<'a> {
        // SAFETY: the contract of `&mut T` is this one's.
        unsafe { cursor.tracked(row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, _: usize) -> Self::Slices<'a> {
        // SAFETY: the same contract; by `breaks`, a run is one row.
        Some(unsafe { Self::item(cursor, row) })
    }

    #[inline(always)]
    unsafe fn next<'a>(run: &mut Self::Slices<'a>) -> Self::Item<'a> {
        run.take().expect("a run of `Mut` is one row")
    }
}
