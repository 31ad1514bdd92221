//! The `QueryData` trait: what a query fetches for each entity, and how it reads that from a page.
//!
//! This file implements it for `Entity` and tuples. `references` and `optional` have the rest.
#![allow(unsafe_code)]

use super::kernel;
use super::matcher::{Borrowed, Matcher, Stateless};
use crate::bits::{Bits, PAGE, RowMask, RowSelection, slot_at};
use crate::entity::{Entity, EntityTable};
use crate::error::Result;
use crate::system::{Binder, QueryClaims};
use crate::world::World;
use crate::world::reflect::ComponentType;
use crate::world::storage::StoragePage;
use std::num::NonZeroU32;

/// The first argument of a [`Query`](super::Query): `&T`, `&mut T`, [`Mut<T>`](crate::Mut),
/// [`Entity`], an `Option` of any of these, or a tuple of them.
#[diagnostic::on_unimplemented(
    message = "a query cannot fetch `{Self}`",
    note = "it fetches `&T`, `&mut T`, `Mut<T>`, `Entity`, `Option<…>` and tuples of them",
    note = "filters go in the second argument: `Query<&A, With<B>>`"
)]
pub trait QueryData: Fetch {
    /// What one entity gives.
    type Item<'a>;
    /// What a run of entities gives to [`for_each_slice`](super::Query::for_each_slice).
    type Slices<'a>;
    /// The same, with every `&mut` made `&`.
    type ReadOnly: ReadOnlyData + Matcher<Source = Self::Source>;
}

pub type Item<'a, D> = <D as QueryData>::Item<'a>;
pub type Slices<'a, D> = <D as QueryData>::Slices<'a>;

/// How a query reads [`QueryData`] from a page. It is not exported, so no other crate can implement
/// it.
///
/// The *fetch contract*, which the caller of every unsafe method here must keep: the borrows behind
/// the source last for `'a`; the rows asked for match, and are among those that the cursor was made
/// for; the query has claimed them; and no row is fetched mutably twice at once.
///
/// With [flat](Self::IS_FLAT) data, a "row" may also be a number that only stands for a match, as
/// [`run_from`](Self::run_from) and [`slices`](Self::slices) say. What the proofs say of the row then
/// holds of that match.
pub trait Fetch: Stateless + Sized {
    /// Pointers to the query's columns in one page.
    type Cursor: Copy;
    /// Where one entity's values are. It is valid while `Matcher::revision` stays the same.
    type Location: Copy + Send + Sync + 'static;
    /// Holds an item, or a copy that is written back on drop, during one call of a closure.
    type Lender<'a>;
    /// Whether a settled page with holes can be one slice of it.
    const SETTLES: bool = false;
    /// Whether it is only references to tags and to values that settle, so that nothing in it needs
    /// to know a value's row.
    const IS_FLAT: bool = false;
    /// Whether any column is packed.
    const PACKED: bool = false;

    /// Visits each component fetched, and whether it is written.
    #[inline(always)]
    fn each_access(_visit: &mut impl FnMut(std::any::TypeId, fn() -> ComponentType, bool)) {}

    /// Makes the cursor through which these rows of the page are fetched. For `&mut` data it also
    /// *marks* them: it sets the page's dirty flag and tells the column's change readers.
    unsafe fn cursor(source: Self::Source, page: usize, rows: impl RowSelection) -> Self::Cursor;

    /// Whether a change reader must be told of each row that is fetched as `&mut`.
    #[inline(always)]
    unsafe fn tracks_writes(_source: Self::Source) -> bool {
        false
    }

    /// The rows that cannot be in one slice with the row before them.
    #[inline(always)]
    fn breaks(_cursor: &Self::Cursor) -> RowMask {
        RowMask::NONE
    }

    /// Whether these rows lie side by side in memory, whatever the holes between them. Default
    /// storage says so only if the page `is_settled`, as otherwise that is a matter of its history.
    #[inline(always)]
    unsafe fn is_compact(_cursor: &Self::Cursor, _rows: RowMask, _is_settled: bool) -> bool {
        false
    }

    /// Visits the page of each column that has values, if the data [is flat](Self::IS_FLAT).
    #[inline(always)]
    unsafe fn each_page<'a>(_cursor: &Self::Cursor, _visit: &mut impl FnMut(&'a StoragePage)) {}

    /// A faster cursor for a run of matches that starts at `row`. The run is consecutive rows. With
    /// [flat](Self::IS_FLAT) data it may be any values that lie side by side, and the rows that are
    /// given to the new cursor then just count those.
    #[inline(always)]
    unsafe fn run_from(cursor: &Self::Cursor, _row: usize) -> Self::Cursor {
        *cursor
    }

    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self>
    where
        Self: QueryData;

    unsafe fn location(cursor: &Self::Cursor, row: usize) -> Self::Location;

    /// [`item`](Self::item), from a location that is still valid. If dirty flags were cleared since
    /// it was taken, its row must have been marked again by making a new cursor.
    unsafe fn item_at<'a>(source: Self::Source, location: Self::Location) -> Item<'a, Self>
    where
        Self: QueryData;

    /// The result must be dropped, and not leaked.
    unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a>
    where
        Self: QueryData;

    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self>
    where
        Self: QueryData;

    /// `len` matches from `row` on. They must be consecutive with none of the
    /// [`breaks`](Self::breaks) between them, or be [compact](Self::is_compact). Compact rows of
    /// [flat](Self::IS_FLAT) data may be asked for from row 0.
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Slices<'a, Self>
    where
        Self: QueryData;

    /// One item of the slices. `index` is less than their length, and is asked for once.
    unsafe fn nth<'a>(slices: &mut Slices<'a, Self>, index: usize) -> Item<'a, Self>
    where
        Self: QueryData;

    /// Folds slices that are `len` long. `WIDE` selects the AVX2 loop, and needs a CPU that has it.
    #[inline(always)]
    unsafe fn fold_slices<'a, const WIDE: bool, Acc>(
        slices: Slices<'a, Self>,
        len: usize,
        start: Acc,
        mut step: impl FnMut(Acc, Item<'a, Self>) -> Acc,
    ) -> Acc
    where
        Self: QueryData,
    {
        // SAFETY: the tuple holds just these slices, which the caller promises are `len` long. The
        // caller sets `WIDE` only on a CPU with the features.
        unsafe {
            <(Self,)>::fold_slices::<WIDE, Acc>((slices,), len, start, move |acc, (item,)| {
                step(acc, item)
            })
        }
    }
}

/// Query data that writes nothing.
///
/// # Safety
/// Its items give no mutable access. Only Quadrille implements it.
pub unsafe trait ReadOnlyData: QueryData {}

/// The entities of one run of [`for_each_slice`](super::Query::for_each_slice).
#[derive(Clone, Copy)]
pub struct EntitySlice<'a> {
    first: u32,
    generations: &'a [u32],
}

impl EntitySlice<'_> {
    /// The entities, in the order of the other slices.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> + use<'_> {
        let generations = self.generations.iter().enumerate();
        generations.map(|(offset, &generation)| Entity {
            slot: self.first + offset as u32,
            generation: NonZeroU32::new(generation).expect("a living entity has a generation"),
        })
    }
}

impl Matcher for Entity {
    type State = ();
    type Source = Borrowed<EntityTable>;
    const BOUNDED: bool = false;

    fn declare(_: &mut QueryClaims) {}

    fn bind(_: &mut Binder) -> Result {
        Ok(())
    }

    #[inline(always)]
    fn source(_: &(), world: &World) -> Self::Source {
        Self::find(world)
    }

    #[inline(always)]
    unsafe fn revision(_: Self::Source) -> Option<u64> {
        Some(0)
    }

    #[inline(always)]
    unsafe fn pages(_: Self::Source, _: usize) -> u64 {
        !0
    }

    #[inline(always)]
    unsafe fn bits<B: Bits>(_: Self::Source, _: usize, _: impl Fn(&RowMask) -> B + Copy) -> B {
        B::ALL
    }
}

impl Stateless for Entity {
    #[inline(always)]
    fn find(world: &World) -> Self::Source {
        Borrowed::new(&world.entities)
    }
}

impl QueryData for Entity {
    type Item<'a> = Entity;
    type Slices<'a> = EntitySlice<'a>;
    type ReadOnly = Entity;
}

impl Fetch for Entity {
    /// The page's first slot, and that slot's generation.
    type Cursor = (u32, *const u32);
    /// The slot alone, as a restore can give it another owner with the same components.
    type Location = u32;
    type Lender<'a> = Entity;

    #[inline(always)]
    unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a> {
        item
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self> {
        *lender
    }

    #[inline(always)]
    unsafe fn location((first, _): &Self::Cursor, row: usize) -> u32 {
        first + row as u32
    }

    #[inline(always)]
    unsafe fn item_at<'a>(table: Self::Source, slot: u32) -> Item<'a, Self> {
        // SAFETY: the slot matches, so it is alive. The cursor of page 0 points at the start of the
        // table of generations, which covers every living slot, so the slot can serve as its row.
        unsafe { Self::item(&Self::cursor(table, 0, 0), slot as usize) }
    }

    #[inline(always)]
    unsafe fn cursor(table: Self::Source, page: usize, _: impl RowSelection) -> Self::Cursor {
        // SAFETY: the caller keeps the entity table borrowed.
        let generations = unsafe { table.get() }.generations().as_ptr();
        (slot_at(page, 0), generations.wrapping_add(page * PAGE))
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self> {
        // SAFETY: the caller promises that the row matches, so it is a valid run of one, and that
        // run is not empty.
        unsafe { Self::nth(&mut Self::slices(cursor, row, 1), 0) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(
        &(first, generations): &Self::Cursor,
        row: usize,
        len: usize,
    ) -> EntitySlice<'a> {
        EntitySlice {
            first: first + row as u32,
            // SAFETY: the rows match, so they are alive and the table has their generations. The
            // caller keeps the table borrowed for `'a`.
            generations: unsafe { std::slice::from_raw_parts(generations.add(row), len) },
        }
    }

    #[inline(always)]
    unsafe fn nth<'a>(run: &mut Slices<'a, Self>, index: usize) -> Item<'a, Self> {
        // SAFETY: the caller promises that the index is in the run. Only a retired slot has
        // generation 0, and this one is alive.
        let generation =
            unsafe { NonZeroU32::new_unchecked(*run.generations.get_unchecked(index)) };
        let slot = run.first + index as u32;
        Entity { slot, generation }
    }
}

// SAFETY: an `Entity` is a copy of a handle, and gives no access to the world.
unsafe impl ReadOnlyData for Entity {}

// A tuple matches a row only if every member does, and its claims are those of all its members.
macro_rules! tuple_data {
    ($($D:ident $n:tt),*) => {
        impl<$($D: QueryData),*> QueryData for ($($D,)*) {
            type Item<'a> = ($($D::Item<'a>,)*);
            type Slices<'a> = ($($D::Slices<'a>,)*);
            type ReadOnly = ($($D::ReadOnly,)*);
        }

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($D: QueryData),*> Fetch for ($($D,)*) {
            type Cursor = ($($D::Cursor,)*);
            type Location = ($($D::Location,)*);
            type Lender<'a> = ($($D::Lender<'a>,)*);
            const SETTLES: bool = true $(&& $D::SETTLES)*;
            const IS_FLAT: bool = true $(&& $D::IS_FLAT)*;
            const PACKED: bool = false $(|| $D::PACKED)*;

            #[inline(always)]
            unsafe fn lender<'a>(item: Item<'a, Self>) -> Self::Lender<'a> {
                // SAFETY: the caller drops the tuple and does not leak it, which drops each
                // member's lender.
                unsafe { ($($D::lender(item.$n),)*) }
            }

            #[inline(always)]
            fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Item<'a, Self> {
                ($($D::lend(&mut lender.$n),)*)
            }

            #[inline(always)]
            unsafe fn location(cursor: &Self::Cursor, row: usize) -> Self::Location {
                // SAFETY: the row matches the tuple and so each member, whose cursor was made for
                // it.
                unsafe { ($($D::location(&cursor.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn item_at<'a>(source: Self::Source, location: Self::Location) -> Item<'a, Self> {
                // SAFETY: the caller promises that the tuple's location is still valid, marked and
                // claimed, so each member's is. The members' claims do not conflict.
                unsafe { ($($D::item_at(source.$n, location.$n),)*) }
            }

            #[inline(always)]
            fn each_access(visit: &mut impl FnMut(std::any::TypeId, fn() -> ComponentType, bool)) {
                $($D::each_access(visit);)*
            }

            #[inline(always)]
            unsafe fn cursor(source: Self::Source, page: usize, rows: impl RowSelection) -> Self::Cursor {
                // SAFETY: the caller keeps every member's source borrowed, and the rows match the
                // tuple and so each member.
                unsafe { ($($D::cursor(source.$n, page, rows),)*) }
            }

            #[inline(always)]
            unsafe fn tracks_writes(source: Self::Source) -> bool {
                // SAFETY: the caller keeps every member's source borrowed.
                unsafe { false $(|| $D::tracks_writes(source.$n))* }
            }

            #[inline(always)]
            fn breaks(cursor: &Self::Cursor) -> RowMask {
                RowMask::NONE $(| $D::breaks(&cursor.$n))*
            }

            #[inline(always)]
            unsafe fn is_compact(cursor: &Self::Cursor, rows: RowMask, is_settled: bool) -> bool {
                // SAFETY: the caller keeps every member's column borrowed, and the rows match the
                // tuple and so each member.
                unsafe { true $(&& $D::is_compact(&cursor.$n, rows, is_settled))* }
            }

            #[inline(always)]
            unsafe fn each_page<'a>(cursor: &Self::Cursor, visit: &mut impl FnMut(&'a StoragePage)) {
                // SAFETY: the caller keeps every member's column borrowed for `'a`.
                unsafe { $($D::each_page(&cursor.$n, visit);)* }
            }

            #[inline(always)]
            unsafe fn run_from(cursor: &Self::Cursor, row: usize) -> Self::Cursor {
                // SAFETY: a run of the tuple is a run of each member, whose column the caller keeps
                // borrowed.
                unsafe { ($($D::run_from(&cursor.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Item<'a, Self> {
                // SAFETY: the row matches each member, and the caller has claimed it and does not
                // fetch it mutably twice. The members' claims do not conflict, so their items do
                // not alias.
                unsafe { ($($D::item(&cursor.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Slices<'a, Self> {
                // SAFETY: the rows match each member and are claimed. A run of the tuple is a run
                // of each member, as `breaks` is the union of theirs and `is_compact` needs all of
                // theirs.
                unsafe { ($($D::slices(&cursor.$n, row, len),)*) }
            }

            #[inline(always)]
            unsafe fn nth<'a>(slices: &mut Slices<'a, Self>, index: usize) -> Item<'a, Self> {
                // SAFETY: the members' slices are equally long, and the caller promises that the
                // index is in them and comes once.
                unsafe { ($($D::nth(&mut slices.$n, index),)*) }
            }

            #[inline(always)]
            unsafe fn fold_slices<'a, const WIDE: bool, Acc>(
                slices: Slices<'a, Self>,
                len: usize,
                start: Acc,
                step: impl FnMut(Acc, Item<'a, Self>) -> Acc,
            ) -> Acc {
                kernel::fold_slices!(WIDE, slices, len, start, step; $($D $n),*)
            }
        }

        // SAFETY: its items are its members' items, none of which gives mutable access.
        unsafe impl<$($D: ReadOnlyData),*> ReadOnlyData for ($($D,)*) {}
    };
}

crate::tuples::for_each_tuple!(tuple_data);
