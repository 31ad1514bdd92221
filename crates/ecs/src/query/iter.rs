//! The iterator over a query's matches, which `for` loops use.
#![allow(unsafe_code)]

use super::kernel::{self, Loops};
use super::matcher::QueryMatches;
use super::{Filter, QueryData};
use crate::bits::{Mask, PAGE, SetBits};
use std::mem::MaybeUninit;

/// The items of a [`Query`](super::Query), in slot order.
//
// `next` counts through a run of values that lie side by side, and looks for the next run only at
// its end. The search is out of line and works on values, so the state stays in registers.
pub struct Iter<'a, D: QueryData, F: Filter> {
    matches: QueryMatches<'a, (D, F)>,
    loops: Loops<'a>,
    runs: Runs<D::Cursor>,
    /// What is left of the current run. It is missing only before the first, when `left` is 0.
    run: MaybeUninit<D::Slices<'a>>,
    left: usize,
}

/// Runs of matches in one page, all of one length: all its matches, one whole word of its mask, or
/// the single rows of a word.
struct Runs<Cursor> {
    /// Missing only before the iterator's first search, when there are no starts.
    cursor: MaybeUninit<Cursor>,
    /// Where the runs start, counted from `base`.
    starts: SetBits,
    base: usize,
    len: usize,
    /// The slot after them.
    resume: usize,
}

impl<'a, D: QueryData, F: Filter> Iter<'a, D, F> {
    /// # Safety
    /// The matches are claimed as `D` needs for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(matches: QueryMatches<'a, (D, F)>, loops: Loops<'a>) -> Self {
        let runs = Runs {
            cursor: MaybeUninit::uninit(),
            starts: SetBits(0),
            base: 0,
            len: 0,
            resume: 0,
        };
        Self {
            matches,
            loops,
            runs,
            run: MaybeUninit::uninit(),
            left: 0,
        }
    }

    /// The first runs at or after the slot `from`. Rows that are fetched as `&mut` are marked as
    /// written.
    #[inline(never)]
    fn find_runs(
        matches: QueryMatches<'a, (D, F)>,
        loops: Loops,
        from: usize,
    ) -> Option<Runs<D::Cursor>> {
        let mut pages = matches.pages_from(from / PAGE).with_rows(from);
        let (page, rows, first) = loop {
            let (page, rows) = pages.next()?;
            if let Some(first) = rows.first() {
                break (page, rows, first);
            }
        };
        // SAFETY: `matches` borrows the source for `'a`, and the cursor is made for `rows`, which
        // are among the page's matches.
        let (cursor, is_watched, whole) = unsafe {
            // With a change reader, marks one row at a time: the loop may stop early, and the later
            // rows must not count as changed then.
            let is_watched = D::tracks_writes(matches.source.0);
            let rows = if is_watched { Mask::one(first) } else { rows };
            let cursor = D::cursor(matches.source.0, page, rows);
            let whole = kernel::as_one_run::<D>(&cursor, page, rows, Some(loops));
            (cursor, is_watched, whole)
        };
        let (word, base) = (first / 64, first / 64 * 64);
        let (starts, len, end) = match (whole, rows.0[word]) {
            _ if is_watched => (1 << (first % 64), 1, first + 1),
            (Some((_, len)), _) => (1 << (first % 64), len, PAGE),
            (_, u64::MAX) if D::breaks(&cursor).0[word] >> 1 == 0 => (1, 64, base + 64),
            (_, bits) => (bits, 1, base + 64),
        };
        Some(Runs {
            cursor: MaybeUninit::new(cursor),
            starts: SetBits(starts),
            base,
            len,
            resume: page * PAGE + end,
        })
    }
}

impl<'a, D: QueryData, F: Filter> Iterator for Iter<'a, D, F> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'a>> {
        loop {
            if self.left != 0 {
                self.left -= 1;
                // SAFETY: `left` was set together with `run`, to its length, so that is initialised
                // and not empty.
                return Some(unsafe { D::next(self.run.assume_init_mut()) });
            }
            if self.runs.starts.0 == 0 {
                // So that the loop's constants stay in registers, and are saved only for the call.
                std::hint::cold_path();
                self.runs = Self::find_runs(self.matches, self.loops, self.runs.resume)?;
            }
            let Runs {
                cursor,
                starts,
                base,
                len,
                ..
            } = &mut self.runs;
            let row = *base + starts.0.trailing_zeros() as usize;
            starts.0 &= starts.0.wrapping_sub(1);
            // SAFETY: there was a start, so `find_runs` made the cursor for this run's rows, which
            // are one row, a word with no break, or compact. The caller of `new` claimed them, and
            // each run is taken once.
            self.run = MaybeUninit::new(unsafe { D::slices(cursor.assume_init_ref(), row, *len) });
            self.left = *len;
        }
    }

    #[inline]
    fn fold<Acc, Step>(mut self, mut acc: Acc, mut step: Step) -> Acc
    where
        Step: FnMut(Acc, Self::Item) -> Acc,
    {
        while self.left != 0 || self.runs.starts.0 != 0 {
            let Some(item) = self.next() else { break };
            acc = step(acc, item);
        }
        let (matches, from) = (self.matches, self.runs.resume);
        let pages = matches.pages_from(from / PAGE).with_rows(from);
        // SAFETY: the rows match and start after the last one that `next` yielded, so none is
        // fetched twice. The caller of `new` claimed them for `'a`.
        unsafe { kernel::fold_pages::<D, _>(matches.source.0, pages, self.loops, acc, step) }
    }
}
