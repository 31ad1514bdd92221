//! Fetches `Option<D>`: what `D` gives for an entity that matches it, and `None` for any other.
#![allow(unsafe_code)]

use super::data::{Fetch, Item, Slices};
use super::filter::binds_as;
use super::matcher::{Matcher, Stateless};
use super::{QueryData, ReadOnlyData};
use crate::bits::{Bits, RowMask, RowSelection};
use crate::error::Result;
use crate::system::{Binder, QueryClaims};
use crate::world::World;
use crate::world::reflect::ComponentType;

/// The inner cursor, if this row matches the inner data.
#[inline(always)]
fn held_at<Cursor>(cursor: &Option<(Cursor, RowMask)>, row: usize) -> Option<&Cursor> {
    match cursor {
        Some((cursor, held)) if held.has(row) => Some(cursor),
        _ => None,
    }
}

impl<D: QueryData> Matcher for Option<D> {
    const BOUNDED: bool = false;

    binds_as!(D);

    fn declare(claims: &mut QueryClaims) {
        claims.optional(D::declare);
    }

    #[inline(always)]
    unsafe fn bits<B: Bits>(_: Self::Source, _: usize, _: impl Fn(&RowMask) -> B + Copy) -> B {
        B::ALL
    }
}

impl<D: QueryData> Stateless for Option<D> {
    #[inline(always)]
    fn find(world: &World) -> Self::Source {
        D::find(world)
    }
}

// Each method hands `D` only the rows that match `D`, so `D`'s contract follows from the caller's.
impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Slices<'a> = Option<D::Slices<'a>>;
    type ReadOnly = Option<D::ReadOnly>;
}

impl<D: QueryData> Fetch for Option<D> {
    /// The inner cursor, and the page's rows that match `D`. `None` if none of the rows asked for
    /// does, so that `D`'s pages are not marked dirty.
    type Cursor = Option<(D::Cursor, RowMask)>;
    type Location = Option<D::Location>;
    type Lender<'a> = Option<D::Lender<'a>>;
    /// Whatever `D` is, a page may have none of it.
    const SETTLES: bool = true;

    #[inline(always)]
    unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a> {
        // SAFETY: the caller drops the `Option` and does not leak it, which drops the lender
        // inside.
        item.map(|item| unsafe { D::lender(item) })
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self> {
        lender.as_mut().map(|lender| D::lend(lender))
    }

    #[inline(always)]
    unsafe fn location(cursor: &Self::Cursor, row: usize) -> Self::Location {
        // SAFETY: `held_at` gives the inner cursor only if the row matches `D`, and then that
        // cursor was made for the row.
        held_at(cursor, row).map(|cursor| unsafe { D::location(cursor, row) })
    }

    #[inline(always)]
    unsafe fn item_at<'a>(source: Self::Source, location: Self::Location) -> Item<'a, Self> {
        // SAFETY: a location is `Some` only for a row that matched `D`, and the caller promises
        // that it is still valid, marked and claimed.
        location.map(|location| unsafe { D::item_at(source, location) })
    }

    #[inline(always)]
    fn each_access(visit: &mut impl FnMut(std::any::TypeId, fn() -> ComponentType, bool)) {
        D::each_access(visit);
    }

    #[inline(always)]
    unsafe fn cursor(source: Self::Source, page: usize, rows: impl RowSelection) -> Self::Cursor {
        // SAFETY: the caller keeps the source borrowed, and `D` is given only rows that match it.
        unsafe {
            let held = D::bits(source, page, |mask| *mask);
            Some((D::cursor(source, page, rows.within(&held)?), held))
        }
    }

    #[inline(always)]
    unsafe fn tracks_writes(source: Self::Source) -> bool {
        // SAFETY: the source is `D`'s own, and the caller keeps it borrowed.
        unsafe { D::tracks_writes(source) }
    }

    #[inline(always)]
    fn breaks(cursor: &Self::Cursor) -> RowMask {
        match cursor {
            Some((cursor, held)) => held.edges() | (D::breaks(cursor) & *held),
            None => RowMask::NONE,
        }
    }

    #[inline(always)]
    unsafe fn is_compact(cursor: &Self::Cursor, rows: RowMask, is_settled: bool) -> bool {
        let Some((cursor, held)) = cursor else {
            return true;
        };
        // SAFETY: `D` is asked only if all the rows match it, and the caller keeps its columns
        // borrowed.
        (rows & !*held).is_empty() && unsafe { D::is_compact(cursor, rows, is_settled) }
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self> {
        // SAFETY: `held_at` gives the inner cursor only if the row matches `D`. The caller has
        // claimed the row, and does not fetch it mutably twice.
        held_at(cursor, row).map(|cursor| unsafe { D::item(cursor, row) })
    }

    #[inline(always)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Slices<'a, Self> {
        // SAFETY: the first row matches `D`. `breaks` ends a run wherever that changes or `D`'s own
        // run ends, and `is_compact` needs all rows to match `D`, so this is a valid run of `D`.
        // The caller has claimed its rows.
        held_at(cursor, row).map(|cursor| unsafe { D::slices(cursor, row, len) })
    }

    #[inline(always)]
    unsafe fn nth<'a>(slices: &mut Slices<'a, Self>, index: usize) -> Item<'a, Self> {
        // SAFETY: the caller promises that the index is in the run and comes once, and the inner
        // slices are as long as the run.
        slices
            .as_mut()
            .map(|slices| unsafe { D::nth(slices, index) })
    }
}

// SAFETY: its item is `D`'s or `None`, and `D`'s gives no mutable access.
unsafe impl<D: ReadOnlyData> ReadOnlyData for Option<D> {}
