//! The inner loops of a query: slices where the matches lie side by side, and else row by row.
//!
//! On x86-64 each loop has a second copy for CPUs with AVX2. It does not enable FMA, and the
//! compiler never reorders float arithmetic, so both copies give the same bits.
//!
//! Each loop has its own compiled copy of the caller's closure, and the copies may differ where Rust
//! leaves a result open, as in which zero `f32::min` gives. So the choice of a loop must follow
//! from the query and from who holds what: never from a clock, a count of threads, or the layout
//! that earlier runs left a page in.
#![allow(unsafe_code)]

use super::QueryData;
#[cfg(target_arch = "x86_64")]
use super::listed;
use super::matcher::PageMatches;
use crate::bits::{PAGE, RowMask, SetBits, SettledRows, WORDS};
use crate::world::World;

/// What decides which loops a query runs.
#[derive(Clone, Copy)]
pub struct Loops<'w> {
    world: &'w World,
    /// Whether the query's columns have settled since they last changed, as a system's have.
    has_settled: bool,
}

impl<'w> Loops<'w> {
    #[inline(always)]
    pub fn new(world: &'w World, has_settled: bool) -> Self {
        Self { world, has_settled }
    }

    #[inline(always)]
    pub fn world(self) -> &'w World {
        self.world
    }

    /// The rows that have room in each column that settles and that more than a few of them, or all,
    /// hold. `None` if the columns may not have settled.
    #[inline(always)]
    pub fn settled_rows(self, page: usize) -> Option<&'w RowMask> {
        (self.has_settled).then(|| self.world.entities.alive().mask(page))
    }
}

/// A slice loop, as a function with one argument for each slice. That is how the compiler learns
/// that the slices overlap neither each other nor what the closure captured, which lets it
/// vectorise.
macro_rules! slice_loop {
    ($(#[$attribute:meta])* $name:ident $($D:ident)*) => {
        $(#[$attribute])*
        #[inline(never)]
        #[allow(non_snake_case, unused_variables, clippy::too_many_arguments, clippy::needless_lifetimes)]
        unsafe fn $name<'a, Acc, $($D: QueryData),*>(
            $(mut $D: $D::Slices<'a>,)*
            len: usize,
            mut acc: Acc,
            mut step: impl FnMut(Acc, ($($D::Item<'a>,)*)) -> Acc,
            _: std::marker::PhantomData<&'a ()>,
        ) -> Acc {
            // By index: with pointers that move, the compiler loses sight of the arguments.
            for index in 0..len {
                // SAFETY: the caller promises that each slice is `len` long, and each index comes
                // once.
                acc = step(acc, unsafe { ($($D::nth(&mut $D, index),)*) });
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

/// Visits some rows of some pages, in order. An item lasts only for its call, so it can be a copy.
///
/// # Safety
/// The source is still borrowed. The rows match, are claimed as `D` needs, and come once.
#[inline(always)]
pub unsafe fn visit_pages<D: QueryData, S: Copy>(
    source: D::Source,
    pages: impl Iterator<Item = (usize, impl PageMatches)>,
    loops: Loops,
    shared: S,
    mut visit: impl FnMut(D::Item<'_>, S),
) {
    // SAFETY: the caller promises that the rows match, are claimed and come once. Each lender is a
    // temporary that is dropped when `visit` returns or unwinds.
    unsafe {
        let step = move |(), item, shared| visit(D::lend(&mut D::lender(item)), shared);
        fold_pages::<D, S, _>(source, pages, loops, shared, (), step);
    }
}

/// Folds some rows of some pages, in order.
///
/// Each step is given `shared`. If that is a reference or two, such as to a rule's resources, the
/// compiler knows of an argument, as it would not of a capture, that nothing in the loop writes to it.
/// It then works out only once what depends on that alone.
///
/// # Safety
/// The source is borrowed for `'a`. The rows match, are claimed as `D` needs, and come once.
#[inline(always)]
pub unsafe fn fold_pages<'a, D: QueryData, S: Copy, Acc>(
    source: D::Source,
    pages: impl Iterator<Item = (usize, impl PageMatches)>,
    loops: Loops,
    shared: S,
    start: Acc,
    step: impl FnMut(Acc, D::Item<'a>, S) -> Acc,
) -> Acc {
    macro_rules! page_loop {
        ($(#[$attribute:meta])* $name:ident, wide: $wide:literal) => {
            $(#[$attribute])*
            #[inline(never)]
            unsafe fn $name<'a, D: QueryData, S: Copy, Acc>(
                &mut source: &mut D::Source,
                pages: impl Iterator<Item = (usize, impl PageMatches)>,
                loops: Loops,
                shared: S,
                mut acc: Acc,
                mut step: impl FnMut(Acc, D::Item<'a>, S) -> Acc,
            ) -> Acc {
                for (page, rows) in pages {
                    // SAFETY: the caller promises that the rows match, are claimed and come once.
                    // Only the loop that is compiled for AVX2 sets `WIDE`.
                    acc = unsafe { fold_page::<$wide, D, S, Acc>(source, page, rows, loops, shared, acc, &mut step) };
                }
                acc
            }
        };
    }

    // Each gets a copy of the source, so that a caller which does not get here keeps it in registers.
    #[cfg(target_arch = "x86_64")]
    if loops.world.vector_path {
        page_loop!(#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")] wide, wide: true);
        // SAFETY: a world sets `vector_path` only on a CPU with these features. The caller promises
        // that the rows match, are claimed and come once.
        return unsafe { wide::<D, S, Acc>(&mut { source }, pages, loops, shared, start, step) };
    }
    page_loop!(portable, wide: false);
    // SAFETY: this loop needs no CPU feature. The caller promises that the rows match, are claimed
    // and come once.
    unsafe { portable::<D, S, Acc>(&mut { source }, pages, loops, shared, start, step) }
}

/// # Safety
/// The source is borrowed for `'a`, and for that long the rows match and are claimed as `D` needs.
/// `WIDE` is set only on a CPU that has the vector path.
#[inline(always)]
unsafe fn fold_page<'a, const WIDE: bool, D: QueryData, S: Copy, Acc>(
    source: D::Source,
    page: usize,
    rows: impl PageMatches,
    loops: Loops,
    shared: S,
    mut acc: Acc,
    step: &mut impl FnMut(Acc, D::Item<'a>, S) -> Acc,
) -> Acc {
    // A short cut to the loop that the page would get below.
    if D::IS_FLAT
        && loops.has_settled
        && let Some(len) = rows.whole().count()
    {
        let rows = SettledRows(loops.world.entities.alive(), page);
        // SAFETY: no entity has come or gone since the columns settled. So the matches are the page's
        // `len` living entities, which the caller has claimed, and their values are the first in each
        // column. The caller sets `WIDE` only on a CPU that has the vector path.
        return unsafe {
            let slices = D::slices(&D::cursor(source, page, rows), 0, len);
            D::fold_slices::<WIDE, Acc>(slices, len, acc, with(shared, step))
        };
    }
    let rows = rows.mask();
    if rows.is_empty() {
        return acc;
    }
    // SAFETY: the caller promises that `rows` match and are claimed, and each is fetched once here.
    // Slices cover only runs that are whole or compact, so no reference covers a row that does not
    // match. The AVX2 code runs only with `WIDE`, which the caller sets only on a CPU that has it.
    unsafe {
        let cursor = D::cursor(source, page, rows);
        if let Some((first, len)) = as_one_run::<D>(&cursor, page, rows, Some(loops)) {
            let slices = D::slices(&cursor, first, len);
            return D::fold_slices::<WIDE, Acc>(slices, len, acc, with(shared, step));
        }
        #[cfg(target_arch = "x86_64")]
        if WIDE && let Some(indices) = listed::indices::<D>(&cursor, page, rows, loops) {
            // Word by word, or the compiler would keep the mask in memory on every path.
            let RowMask([a, b, c, d]) = rows;
            let mut list = [0; _];
            let list = listed::fill(&mut list, (a, b), (c, d), indices);
            return listed::fold::<D, Acc>(cursor, list, acc, with(shared, step));
        }
        let breaks = D::breaks(&cursor);
        // The words shift down, so that the compiler keeps them in registers and has one copy of
        // `step` for all four.
        let (mut waiting, mut base) = (rows, 0);
        loop {
            let RowMask([bits, b, c, d]) = waiting;
            if bits == !0 && breaks.0[base / 64 % WORDS] >> 1 == 0 {
                let slices = D::slices(&cursor, base, 64);
                acc = D::fold_slices::<WIDE, Acc>(slices, 64, acc, with(shared, step));
            } else {
                for bit in SetBits(bits) {
                    acc = step(acc, D::item(&cursor, base + bit), shared);
                }
            }
            if b | c | d == 0 {
                break;
            }
            (waiting, base) = (RowMask([b, c, d, 0]), base + 64);
        }
    }
    acc
}

#[inline(always)]
fn with<Acc, Item, S: Copy>(
    shared: S,
    step: &mut impl FnMut(Acc, Item, S) -> Acc,
) -> impl FnMut(Acc, Item) -> Acc {
    move |acc, item| step(acc, item, shared)
}

/// Visits the longest slices that some rows of one page make, in order.
///
/// # Safety
/// The source is borrowed for `'a`, and for that long the rows match and are claimed as `D` needs.
#[inline(always)]
pub unsafe fn slices_of_page<'a, D: QueryData>(
    source: D::Source,
    page: usize,
    mut rows: RowMask,
    visit: &mut impl FnMut(D::Slices<'a>),
) {
    if rows.is_empty() {
        return;
    }
    // SAFETY: the caller promises that `rows` match and are claimed. Each is in one slice only, and
    // a slice is compact or ends at the first hole or break, so it covers only matches.
    unsafe {
        let cursor = D::cursor(source, page, rows);
        // A program sees where these slices end, so settling does not lengthen them.
        if let Some((first, len)) = as_one_run::<D>(&cursor, page, rows, None) {
            return visit(D::slices(&cursor, first, len));
        }
        let stops = !rows | D::breaks(&cursor);
        while let Some(first) = rows.first() {
            let end = (stops & !RowMask::below(first + 1)).first().unwrap_or(PAGE);
            visit(D::slices(&cursor, first, end - first));
            rows = rows & !RowMask::below(end);
        }
    }
}

/// The first row and the number of rows, if they all fit in one slice. With no `loops`, the page
/// does not count as settled.
///
/// # Safety
/// The cursor was made for `rows`, and its columns are still borrowed.
#[inline(always)]
pub unsafe fn as_one_run<D: QueryData>(
    cursor: &D::Cursor,
    page: usize,
    rows: RowMask,
    loops: Option<Loops>,
) -> Option<(usize, usize)> {
    if rows.is_full() && D::breaks(cursor).is_empty() {
        return Some((0, PAGE));
    }
    let is_settled = D::SETTLES
        && loops.is_some_and(|loops| {
            loops
                .settled_rows(page)
                .is_some_and(|settled| *settled == rows)
        });
    // SAFETY: the caller promises that the cursor was made for `rows`, and keeps its columns
    // borrowed.
    if (is_settled || D::PACKED) && unsafe { D::is_compact(cursor, rows, is_settled) } {
        // The first value is at index 0, which is what flat data finds for row 0 too.
        return Some((if D::IS_FLAT { 0 } else { rows.first()? }, rows.count()));
    }
    None
}
