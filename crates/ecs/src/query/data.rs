//! What a query fetches for each entity, and how it gets there from a page.
#![allow(unsafe_code)]

use super::copies::{Picked, Vacancy};
use super::kernel;
use super::matcher::{Borrowed, Matcher, Stateless};
use crate::bits::{Bits, Mask, PAGE, Selection, slot_at};
use crate::entity::EntityTable;
use crate::reflect::ComponentType;
use crate::system::{Binder, QueryClaims};
use crate::{Entity, Result, World};
use std::num::NonZeroU32;

/// The first argument of a [`Query`](super::Query): `&T`, `&mut T`, [`Mut<T>`](super::Mut),
/// [`Entity`], an `Option` of any of these, or a tuple of them.
//
// The contract of every unsafe method: the borrows behind the source last for `'a`; the rows
// asked for match, and are among those that the cursor was made for; the query has claimed them;
// and no row is fetched mutably twice at once.
#[diagnostic::on_unimplemented(
    message = "a query cannot fetch `{Self}`",
    note = "it fetches `&T`, `&mut T`, `Mut<T>`, `Entity`, `Option<…>` and tuples of them",
    note = "filters go in the second argument: `Query<&A, With<B>>`"
)]
pub trait QueryData: Stateless + Sized {
    /// What one entity gives.
    type Item<'a>;
    /// What a run of entities gives to [`for_each_slice`](super::Query::for_each_slice).
    type Slices<'a>;
    /// The same, with every `&mut` made `&`.
    type ReadOnly: ReadOnlyData + Matcher<Source = Self::Source>;

    /// The query's place in one page.
    #[doc(hidden)]
    type Cursor: Copy;
    /// Where one entity's values are, for as long as the revision stays the same.
    #[doc(hidden)]
    type Place: Copy + Send + Sync + 'static;
    /// What lends an item for one call, perhaps as a copy.
    #[doc(hidden)]
    type Lender<'a>;
    /// The bytes that a row takes on a bench, if it can be gathered there.
    #[doc(hidden)]
    const GATHERED_BYTES: Option<usize> = None;
    /// Whether any column is packed.
    #[doc(hidden)]
    const PACKED: bool = false;

    /// Visits each component fetched, and whether it is written.
    #[doc(hidden)]
    #[inline(always)]
    fn each_access(_visit: &mut impl FnMut(std::any::TypeId, fn() -> ComponentType, bool)) {}

    /// The only way to these rows of the page. Making it marks them: where they are fetched as
    /// `&mut`, it stamps the page and tells the column's watchers.
    #[doc(hidden)]
    unsafe fn cursor(source: Self::Source, page: usize, rows: impl Selection) -> Self::Cursor;

    /// Whether marking a row does more than stamp its page.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn tracks_writes(_source: Self::Source) -> bool {
        false
    }

    /// The rows that cannot be in one slice with the row before them.
    #[doc(hidden)]
    #[inline(always)]
    fn breaks(_cursor: &Self::Cursor) -> Mask {
        Mask::NONE
    }

    /// Whether these rows lie side by side in memory, whatever the holes between them.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn is_compact(_cursor: &Self::Cursor, _rows: Mask) -> bool {
        false
    }

    #[doc(hidden)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Self::Item<'a>;

    #[doc(hidden)]
    unsafe fn place(cursor: &Self::Cursor, row: usize) -> Self::Place;

    /// [`item`](Self::item), for a place that is still good, and that was marked again by a new
    /// cursor if stamps were cleared since.
    #[doc(hidden)]
    unsafe fn item_at<'a>(source: Self::Source, place: Self::Place) -> Self::Item<'a>;

    /// The result must be dropped, and not leaked.
    #[doc(hidden)]
    unsafe fn lender<'a>(item: Self::Item<'a>) -> Self::Lender<'a>;

    #[doc(hidden)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Self::Item<'a>;

    /// A cursor whose first rows stand in for these, until [`scatter`](Self::scatter), which must
    /// follow. The bench has room for `GATHERED_BYTES` more.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn gather(
        cursor: &Self::Cursor,
        _rows: &mut Picked,
        _bench: &mut Vacancy,
    ) -> Self::Cursor {
        *cursor
    }

    #[doc(hidden)]
    #[inline(always)]
    unsafe fn scatter(_gathered: &Self::Cursor, _rows: &mut Picked, _cursor: &Self::Cursor) {}

    /// `len` matches from `row` on: consecutive ones with no break, or compact ones.
    #[doc(hidden)]
    unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Self::Slices<'a>;

    /// Splits the first item off slices that are not empty.
    #[doc(hidden)]
    unsafe fn next<'a>(slices: &mut Self::Slices<'a>) -> Self::Item<'a>;

    /// Folds slices that are `len` long. `WIDE` needs a CPU with the vector path.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn fold_slices<'a, const WIDE: bool, Acc>(
        slices: Self::Slices<'a>,
        len: usize,
        start: Acc,
        mut step: impl FnMut(Acc, Self::Item<'a>) -> Acc,
    ) -> Acc {
        // SAFETY: the same contract.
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
    unsafe fn bits<B: Bits>(_: Self::Source, _: usize, _: impl Fn(&Mask) -> B + Copy) -> B {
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
    /// The page's first slot, and that slot's generation.
    type Cursor = (u32, *const u32);
    /// The slot alone, as a restore can give it another owner with the same components.
    type Place = u32;
    type Lender<'a> = Entity;

    #[inline(always)]
    unsafe fn lender<'a>(item: Self::Item<'a>) -> Self::Lender<'a> {
        item
    }

    #[inline(always)]
    fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Self::Item<'a> {
        *lender
    }

    #[inline(always)]
    unsafe fn place((first, _): &Self::Cursor, row: usize) -> u32 {
        first + row as u32
    }

    #[inline(always)]
    unsafe fn item_at<'a>(table: Self::Source, slot: u32) -> Self::Item<'a> {
        // SAFETY: the slot matches, and page 0 starts the table, which covers every match.
        unsafe { Self::item(&Self::cursor(table, 0, 0), slot as usize) }
    }

    #[inline(always)]
    unsafe fn cursor(table: Self::Source, page: usize, _: impl Selection) -> Self::Cursor {
        // SAFETY: the caller keeps the borrow.
        let generations = unsafe { table.get() }.generations().as_ptr();
        (slot_at(page, 0), generations.wrapping_add(page * PAGE))
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Self::Item<'a> {
        // SAFETY: the row matches.
        unsafe { Self::next(&mut Self::slices(cursor, row, 1)) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(
        &(first, generations): &Self::Cursor,
        row: usize,
        len: usize,
    ) -> EntitySlice<'a> {
        EntitySlice {
            first: first + row as u32,
            // SAFETY: the rows are alive, so the table covers them.
            generations: unsafe { std::slice::from_raw_parts(generations.add(row), len) },
        }
    }

    #[inline(always)]
    unsafe fn next<'a>(run: &mut Self::Slices<'a>) -> Self::Item<'a> {
        // SAFETY: the run is not empty.
        let (&generation, rest) = unsafe { run.generations.split_first().unwrap_unchecked() };
        // SAFETY: only a retired slot has generation 0, and this one is alive.
        let generation = unsafe { NonZeroU32::new_unchecked(generation) };
        let slot = run.first;
        (run.first, run.generations) = (slot + 1, rest);
        Entity { slot, generation }
    }
}

// SAFETY: it is a copy of a handle.
unsafe impl ReadOnlyData for Entity {}

const fn sum(parts: &[Option<usize>]) -> Option<usize> {
    match parts {
        [] => Some(0),
        [first, rest @ ..] => match (*first, sum(rest)) {
            (Some(first), Some(rest)) => Some(first + rest),
            _ => None,
        },
    }
}

// Each unsafe block passes its caller's contract on to the members.
macro_rules! tuple_data {
    ($($D:ident $n:tt),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($D: QueryData),*> QueryData for ($($D,)*) {
            type Item<'a> = ($($D::Item<'a>,)*);
            type Slices<'a> = ($($D::Slices<'a>,)*);
            type ReadOnly = ($($D::ReadOnly,)*);
            type Cursor = ($($D::Cursor,)*);
            type Place = ($($D::Place,)*);
            type Lender<'a> = ($($D::Lender<'a>,)*);
            const GATHERED_BYTES: Option<usize> = sum(&[$($D::GATHERED_BYTES),*]);
            const PACKED: bool = false $(|| $D::PACKED)*;

            #[inline(always)]
            unsafe fn lender<'a>(item: Self::Item<'a>) -> Self::Lender<'a> {
                // SAFETY: the same contract.
                unsafe { ($($D::lender(item.$n),)*) }
            }

            #[inline(always)]
            fn lend<'a>(lender: &'a mut Self::Lender<'_>) -> Self::Item<'a> {
                ($($D::lend(&mut lender.$n),)*)
            }

            #[inline(always)]
            unsafe fn gather(cursor: &Self::Cursor, rows: &mut Picked, bench: &mut Vacancy) -> Self::Cursor {
                // SAFETY: the same contract.
                unsafe { ($($D::gather(&cursor.$n, rows, bench),)*) }
            }

            #[inline(always)]
            unsafe fn scatter(gathered: &Self::Cursor, rows: &mut Picked, cursor: &Self::Cursor) {
                // SAFETY: the same contract.
                unsafe { $($D::scatter(&gathered.$n, rows, &cursor.$n);)* }
            }

            #[inline(always)]
            unsafe fn place(cursor: &Self::Cursor, row: usize) -> Self::Place {
                // SAFETY: the same contract.
                unsafe { ($($D::place(&cursor.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn item_at<'a>(source: Self::Source, place: Self::Place) -> Self::Item<'a> {
                // SAFETY: the same contract.
                unsafe { ($($D::item_at(source.$n, place.$n),)*) }
            }

            #[inline(always)]
            fn each_access(visit: &mut impl FnMut(std::any::TypeId, fn() -> ComponentType, bool)) {
                $($D::each_access(visit);)*
            }

            #[inline(always)]
            unsafe fn cursor(source: Self::Source, page: usize, rows: impl Selection) -> Self::Cursor {
                // SAFETY: the same contract.
                unsafe { ($($D::cursor(source.$n, page, rows),)*) }
            }

            #[inline(always)]
            unsafe fn tracks_writes(source: Self::Source) -> bool {
                // SAFETY: the same contract.
                unsafe { false $(|| $D::tracks_writes(source.$n))* }
            }

            #[inline(always)]
            fn breaks(cursor: &Self::Cursor) -> Mask {
                Mask::NONE $(| $D::breaks(&cursor.$n))*
            }

            #[inline(always)]
            unsafe fn is_compact(cursor: &Self::Cursor, rows: Mask) -> bool {
                // SAFETY: the same contract.
                unsafe { true $(&& $D::is_compact(&cursor.$n, rows))* }
            }

            #[inline(always)]
            unsafe fn item<'a>(cursor: &Self::Cursor, row: usize) -> Self::Item<'a> {
                // SAFETY: the same contract.
                unsafe { ($($D::item(&cursor.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn slices<'a>(cursor: &Self::Cursor, row: usize, len: usize) -> Self::Slices<'a> {
                // SAFETY: the same contract.
                unsafe { ($($D::slices(&cursor.$n, row, len),)*) }
            }

            #[inline(always)]
            unsafe fn next<'a>(slices: &mut Self::Slices<'a>) -> Self::Item<'a> {
                // SAFETY: the same contract.
                unsafe { ($($D::next(&mut slices.$n),)*) }
            }

            #[inline(always)]
            unsafe fn fold_slices<'a, const WIDE: bool, Acc>(
                slices: Self::Slices<'a>,
                len: usize,
                start: Acc,
                step: impl FnMut(Acc, Self::Item<'a>) -> Acc,
            ) -> Acc {
                kernel::fold_slices!(WIDE, slices, len, start, step; $($D $n),*)
            }
        }

        // SAFETY: it gives what its members give.
        unsafe impl<$($D: ReadOnlyData),*> ReadOnlyData for ($($D,)*) {}
    };
}

crate::tuples::for_each_tuple!(tuple_data);
