//! The inner loops of a query: slices where a page is dense, row by row where it has holes.
//!
//! On x86-64 each loop has a second copy for CPUs with AVX2. It does not enable FMA, and the
//! compiler never reorders float arithmetic, so both copies give the same bits.
//!
//! Each loop has its own compiled copy of the caller's closure, and the copies may differ where Rust
//! leaves a result open, as in which zero `f32::min` gives. So the choice of a loop must follow
//! from the page's rows and the query alone: never from a clock, earlier runs or a count of threads.
#![allow(unsafe_code)]

use super::QueryData;
use super::copies::{GatherBuffer, GatherRows, WIDEST_ROW};
use super::row_list::{self, FEW, RowList};
use crate::bits::{Mask, PAGE, SetBits, WORDS};

/// With more matches than this, a page with holes is gathered. That makes branching code much faster
/// if it then vectorises, and costs other code a fraction of a nanosecond for each match.
const WORTH_GATHERING: usize = 96;

/// A slice loop, as a function with one argument for each slice. That is how the compiler learns
/// that the slices overlap neither each other nor what the closure captured, which lets it
/// vectorise.
macro_rules! slice_loop {
    ($(#[$attribute:meta])* $name:ident $($D:ident)*) => {
        $(#[$attribute])*
        #[inline(never)]
        #[allow(non_snake_case, clippy::too_many_arguments, clippy::needless_lifetimes)]
        unsafe fn $name<'a, Acc, $($D: QueryData),*>(
            $(mut $D: $D::Slices<'a>,)*
            len: usize,
            mut acc: Acc,
            mut step: impl FnMut(Acc, ($($D::Item<'a>,)*)) -> Acc,
            _: std::marker::PhantomData<&'a ()>,
        ) -> Acc {
            for _ in 0..len {
                // SAFETY: the caller promises that each slice is `len` long, and the loop takes
                // `len` items, so none is empty here.
                acc = step(acc, unsafe { ($($D::next(&mut $D),)*) });
            }
            acc
        }
    };
}

/// Runs the slice loop of a tuple.
macro_rules! fold_slices {
    ($WIDE:ident, $slices:ident, $len:ident, $start:ident, $step:ident; $($D:ident $n:tt),*) => {{
        let life = std::marker::PhantomData;
        #[cfg(target_arch = "x86_64")]
        if $WIDE {
            // The compiler overlooks `inline(never)` beside `target_feature`, and would unroll a copy
            // at each call. One feature more than its caller has keeps the loop out of line.
            kernel::slice_loop!(#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")] wide $($D)*);
            // SAFETY: the caller sets `WIDE` only on a CPU with these features, and promises that
            // the slices are `len` long.
            return unsafe { wide::<Acc, $($D),*>($($slices.$n,)* $len, $start, $step, life) };
        }
        kernel::slice_loop!(portable $($D)*);
        // SAFETY: the caller promises that the slices are `len` long.
        unsafe { portable::<Acc, $($D),*>($($slices.$n,)* $len, $start, $step, life) }
    }};
}

pub(super) use {fold_slices, slice_loop};

/// Whether the matches of a page of `D` fit in a [`GatherBuffer`].
pub const fn can_gather<D: QueryData>() -> bool {
    matches!(D::GATHERED_BYTES, Some(1..=WIDEST_ROW))
}

/// Visits some rows of some pages, in order. An item lasts only for its call, so it can be a copy.
///
/// # Safety
/// The source is still borrowed. The rows match, are claimed as `D` needs, and come once. `vector`
/// is set only if [`cpu_has_vector_path`].
#[inline(always)]
pub unsafe fn visit_pages<D: QueryData>(
    source: D::Source,
    pages: impl Iterator<Item = (usize, Mask)>,
    vector: bool,
    gathers: bool,
    mut visit: impl FnMut(D::Item<'_>),
) {
    // SAFETY: the caller promises that the rows match, are claimed and come once, and vouches for
    // `vector`. Each lender is a temporary that is dropped when `visit` returns or unwinds. `visit`
    // cannot keep its item, so gathering is allowed.
    unsafe {
        let step = move |(), item| visit(D::lend(&mut D::lender(item)));
        fold_pages::<D, _>(source, pages, vector, gathers, (), step);
    }
}

/// Folds some rows of some pages, in order.
///
/// # Safety
/// The source is borrowed for `'a`. The rows match, are claimed as `D` needs, and come once.
/// `vector` is set only if [`cpu_has_vector_path`]. With `gathers`, no item outlives its step.
#[inline(always)]
pub unsafe fn fold_pages<'a, D: QueryData, Acc>(
    source: D::Source,
    pages: impl Iterator<Item = (usize, Mask)>,
    vector: bool,
    gathers: bool,
    start: Acc,
    step: impl FnMut(Acc, D::Item<'a>) -> Acc,
) -> Acc {
    macro_rules! page_loop {
        ($(#[$attribute:meta])* $name:ident, wide: $wide:literal) => {
            $(#[$attribute])*
            #[inline(never)]
            unsafe fn $name<'a, D: QueryData, Acc>(
                source: D::Source,
                pages: impl Iterator<Item = (usize, Mask)>,
                gathers: bool,
                mut acc: Acc,
                mut step: impl FnMut(Acc, D::Item<'a>) -> Acc,
            ) -> Acc {
                let mut list = [0; _];
                for (page, rows) in pages {
                    // SAFETY: the caller promises that the rows match, are claimed and come once,
                    // and that with `gathers` no item outlives its step. Only the loop that is
                    // compiled for AVX2 sets `WIDE`.
                    acc = unsafe {
                        fold_page::<$wide, D, Acc>(source, page, rows, gathers, &mut list, acc, &mut step)
                    };
                }
                acc
            }
        };
    }

    if vector {
        #[cfg(target_arch = "x86_64")]
        {
            page_loop!(#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")] wide, wide: true);
            // SAFETY: the caller sets `vector` only on a CPU with these features. It also promises
            // that the rows match, are claimed and come once, and that with `gathers` no item
            // outlives its step.
            return unsafe { wide::<D, Acc>(source, pages, gathers, start, step) };
        }
    }
    page_loop!(portable, wide: false);
    // SAFETY: this loop needs no CPU feature. The caller promises that the rows match, are claimed
    // and come once.
    unsafe { portable::<D, Acc>(source, pages, gathers, start, step) }
}

/// # Safety
/// The source is borrowed for `'a`, and for that long the rows match and are claimed as `D` needs.
/// `WIDE` is set only if [`cpu_has_vector_path`]. With `gathers`, no item outlives its step.
#[inline(always)]
unsafe fn fold_page<'a, const WIDE: bool, D: QueryData, Acc>(
    source: D::Source,
    page: usize,
    rows: Mask,
    gathers: bool,
    list: &mut RowList,
    mut acc: Acc,
    step: &mut impl FnMut(Acc, D::Item<'a>) -> Acc,
) -> Acc {
    if rows.is_empty() {
        return acc;
    }
    // SAFETY: the caller promises that `rows` match and are claimed, and each is fetched once here.
    // Slices cover only runs that are whole or compact, so no reference covers a row that does not
    // match. The AVX2 code runs only with `WIDE`, which the caller sets only on a CPU that has it,
    // and rows are gathered only with `gathers`, when no item outlives its step, and only if they
    // are all the holders of each written column.
    unsafe {
        let cursor = D::cursor(source, page, rows);
        if let Some((first, len)) = as_one_run::<D>(&cursor, rows) {
            let slices = D::slices(&cursor, first, len);
            return D::fold_slices::<WIDE, Acc>(slices, len, acc, &mut *step);
        }
        // Values go back a vector at a time only if no other holder lies among them. Row by row,
        // that costs as much as a light loop does.
        if const { WIDE && can_gather::<D>() }
            && gathers
            && rows.count() > WORTH_GATHERING
            && D::writes_all_holders(&cursor, &rows)
        {
            return fold_gathered::<D, Acc>(cursor, GatherRows::new(rows, list), acc, step);
        }
        if WIDE && rows.count() > FEW && !rows.0.contains(&!0) {
            row_list::fill(list, &rows);
            for &row in &list[..rows.count()] {
                acc = step(acc, D::item(&cursor, row.into()));
            }
            return acc;
        }
        let breaks = D::breaks(&cursor);
        // The words shift down, so that the compiler keeps them in registers and has one copy of
        // `step` for all four.
        let (mut waiting, mut base) = (rows, 0);
        loop {
            let Mask([bits, b, c, d]) = waiting;
            if bits == !0 && breaks.0[base / 64 % WORDS] >> 1 == 0 {
                let slices = D::slices(&cursor, base, 64);
                acc = D::fold_slices::<WIDE, Acc>(slices, 64, acc, &mut *step);
            } else {
                for bit in SetBits(bits) {
                    acc = step(acc, D::item(&cursor, base + bit));
                }
            }
            if b | c | d == 0 {
                break;
            }
            (waiting, base) = (Mask([b, c, d, 0]), base + 64);
        }
    }
    acc
}

/// Moves the rows side by side, and runs the slice loop on them. Out of line, as the buffer takes a
/// lot of stack.
///
/// # Safety
/// The cursor was made for `rows`, which match and are claimed as `D` needs. [`can_gather`],
/// [`cpu_has_vector_path`] and `D::writes_all_holders` hold, and no item outlives its step.
#[inline(never)]
unsafe fn fold_gathered<'a, D: QueryData, Acc>(
    cursor: D::Cursor,
    mut rows: GatherRows,
    acc: Acc,
    step: &mut impl FnMut(Acc, D::Item<'a>) -> Acc,
) -> Acc {
    /// Puts the values back, also if a step panics.
    struct Gathered<'r, D: QueryData>(D::Cursor, GatherRows<'r>, D::Cursor);

    impl<D: QueryData> Drop for Gathered<'_, D> {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: the only `Gathered` is made below, from the cursor that `D::gather` returned,
            // its rows and the original cursor. It is dropped before the buffer.
            unsafe { D::scatter(&self.0, &mut self.1, &self.2) }
        }
    }

    let mut buffer = GatherBuffer::new();
    // SAFETY: the caller promises a CPU with AVX2, and claimed rows that are all the holders of each
    // written column. By `can_gather` they fit in the buffer. The first `len` rows of `copies` are
    // initialised and contiguous. No item outlives its step, and `_gathered` moves the values back
    // before the buffer is dropped.
    unsafe {
        let (copies, len) = (
            D::gather(&cursor, &mut rows, &mut buffer.free_space()),
            rows.len,
        );
        let _gathered = Gathered::<D>(copies, rows, cursor);
        D::fold_slices::<true, Acc>(D::slices(&copies, 0, len), len, acc, step)
    }
}

/// Visits the longest slices that some rows of one page make, in order.
///
/// # Safety
/// The source is borrowed for `'a`, and for that long the rows match and are claimed as `D` needs.
#[inline(always)]
pub unsafe fn slices_of_page<'a, D: QueryData>(
    source: D::Source,
    page: usize,
    mut rows: Mask,
    visit: &mut impl FnMut(D::Slices<'a>),
) {
    if rows.is_empty() {
        return;
    }
    // SAFETY: the caller promises that `rows` match and are claimed. Each is in one slice only, and
    // a slice is compact or ends at the first hole or break, so it covers only matches.
    unsafe {
        let cursor = D::cursor(source, page, rows);
        if let Some((first, len)) = as_one_run::<D>(&cursor, rows) {
            return visit(D::slices(&cursor, first, len));
        }
        let stops = !rows | D::breaks(&cursor);
        while let Some(first) = rows.first() {
            let end = (stops & !Mask::below(first + 1)).first().unwrap_or(PAGE);
            visit(D::slices(&cursor, first, end - first));
            rows = rows & !Mask::below(end);
        }
    }
}

/// The first row and the number of rows, if they all fit in one slice.
///
/// # Safety
/// The cursor was made for `rows`, and its columns are still borrowed.
#[inline(always)]
unsafe fn as_one_run<D: QueryData>(cursor: &D::Cursor, rows: Mask) -> Option<(usize, usize)> {
    if rows.is_full() && D::breaks(cursor).is_empty() {
        return Some((0, PAGE));
    }
    // SAFETY: the caller promises that the cursor was made for `rows`, and keeps its columns
    // borrowed.
    let is_compact = D::PACKED && unsafe { D::is_compact(cursor, rows) };
    is_compact.then(|| Some((rows.first()?, rows.count())))?
}
