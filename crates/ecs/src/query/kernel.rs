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
use super::copies::{Bench, Picked, WIDEST_ROW};
use super::row_list::{self, FEW, RowList};
use crate::bits::{Mask, Ones, PAGE, WORDS};

/// With more matches than this, a page with holes is gathered. That makes branching code much faster
/// if it then vectorises, and costs other code a fraction of a nanosecond for each match.
const WORTH_GATHERING: usize = 96;

/// Whether this CPU has all that the wide loops are compiled for.
pub fn cpu_has_vector_path() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt")
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}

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
                // SAFETY: the slices are `len` long.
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
            // SAFETY: `WIDE` is set only on a CPU with the features, and the slices are `len` long.
            return unsafe { wide::<Acc, $($D),*>($($slices.$n,)* $len, $start, $step, life) };
        }
        kernel::slice_loop!(portable $($D)*);
        // SAFETY: the slices are `len` long.
        unsafe { portable::<Acc, $($D),*>($($slices.$n,)* $len, $start, $step, life) }
    }};
}

pub(super) use {fold_slices, slice_loop};

/// Whether the matches of a page of `D` fit on a bench.
pub const fn can_gather<D: QueryData>() -> bool {
    matches!(D::GATHERED_BYTES, Some(1..=WIDEST_ROW))
}

/// Visits some rows of some pages, in order. An item lasts only for its call, so it can be a copy.
///
/// # Safety
/// That of [`QueryData`]'s methods, and `vector` is set only where [`cpu_has_vector_path`].
#[inline(always)]
pub unsafe fn visit_pages<D: QueryData>(
    source: D::Source,
    pages: impl Iterator<Item = (usize, Mask)>,
    vector: bool,
    gathers: bool,
    mut visit: impl FnMut(D::Item<'_>),
) {
    // SAFETY: the same contract. The lender is dropped, and no item outlives its call.
    unsafe {
        let step = move |(), item| visit(D::lend(&mut D::lender(item)));
        fold_pages::<D, _>(source, pages, vector, gathers, (), step);
    }
}

/// Folds some rows of some pages, in order.
///
/// # Safety
/// That of [`visit_pages`], and with `gathers`, no item outlives its step.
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
                    // SAFETY: the same contract.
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
            // SAFETY: the same contract, by which the CPU has the features.
            return unsafe { wide::<D, Acc>(source, pages, gathers, start, step) };
        }
    }
    page_loop!(portable, wide: false);
    // SAFETY: the same contract.
    unsafe { portable::<D, Acc>(source, pages, gathers, start, step) }
}

/// # Safety
/// That of [`fold_pages`], with `WIDE` for `vector`.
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
    // SAFETY: the caller's contract. Slices cover only runs that are whole or compact, so no
    // reference is formed over a row that does not match.
    unsafe {
        let cursor = D::cursor(source, page, rows);
        if let Some((first, len)) = as_one_run::<D>(&cursor, rows) {
            let slices = D::slices(&cursor, first, len);
            return D::fold_slices::<WIDE, Acc>(slices, len, acc, &mut *step);
        }
        if const { WIDE && can_gather::<D>() } && gathers && rows.count() > WORTH_GATHERING {
            return fold_gathered::<D, Acc>(cursor, Picked::new(rows, list), acc, step);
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
                for bit in Ones(bits) {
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

/// Moves the rows side by side, and runs the slice loop on them. Out of line, as a bench is large.
///
/// # Safety
/// That of [`QueryData`]'s methods; [`can_gather`] and [`cpu_has_vector_path`] hold; and no item
/// outlives its step.
#[inline(never)]
unsafe fn fold_gathered<'a, D: QueryData, Acc>(
    cursor: D::Cursor,
    mut rows: Picked,
    acc: Acc,
    step: &mut impl FnMut(Acc, D::Item<'a>) -> Acc,
) -> Acc {
    /// Puts the values back, also if a step panics.
    struct Gathered<'r, D: QueryData>(D::Cursor, Picked<'r>, D::Cursor);

    impl<D: QueryData> Drop for Gathered<'_, D> {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: it is made only of a gathered cursor, its rows and its origin.
            unsafe { D::scatter(&self.0, &mut self.1, &self.2) }
        }
    }

    let mut bench = Bench::new();
    // SAFETY: the caller's contract. The bench outlives the slices and the scatter.
    unsafe {
        let (copies, len) = (
            D::gather(&cursor, &mut rows, &mut bench.vacancy()),
            rows.len,
        );
        let _gathered = Gathered::<D>(copies, rows, cursor);
        D::fold_slices::<true, Acc>(D::slices(&copies, 0, len), len, acc, step)
    }
}

/// Visits the longest slices that some rows of one page make, in order.
///
/// # Safety
/// That of [`QueryData`]'s methods.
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
    // SAFETY: the caller's contract, and each run ends at the first hole or break.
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
/// That of [`QueryData`]'s methods.
#[inline(always)]
unsafe fn as_one_run<D: QueryData>(cursor: &D::Cursor, rows: Mask) -> Option<(usize, usize)> {
    if rows.is_full() && D::breaks(cursor).is_empty() {
        return Some((0, PAGE));
    }
    // SAFETY: the same contract.
    let is_compact = D::PACKED && unsafe { D::is_compact(cursor, rows) };
    is_compact.then(|| Some((rows.first()?, rows.count())))?
}
