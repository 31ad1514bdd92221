//! The iterator over a query's matches, which `for` loops use.
#![allow(unsafe_code)]

use super::kernel::{self, Loops};
use super::matcher::QueryMatches;
use super::{Filter, QueryData};
use crate::bits::{PAGE, RowMask, SetBits};
use std::mem::MaybeUninit;

/// The items of a [`Query`](super::Query), in slot order.
//
// `next` counts through a run of rows, and looks for the next run only at its end. The search is
// out of line and works on values, so the state stays in registers and a `for` loop over dense
// entities costs one increment and one compare.
pub struct Iter<'a, D: QueryData, F: Filter> {
    matches: QueryMatches<'a, (D, F)>,
    loops: Loops<'a>,
    runs: Runs<D::Cursor>,
    /// The cursor of the current run. It is missing only before the first, when `row` is `end`.
    run: MaybeUninit<D::Cursor>,
    row: usize,
    end: usize,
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
            row: 0,
            end: 0,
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
            let rows = if is_watched {
                RowMask::one(first)
            } else {
                rows
            };
            let cursor = D::cursor(matches.source.0, page, rows);
            let whole = match D::IS_FLAT {
                true => kernel::as_one_run::<D>(&cursor, page, rows, Some(loops)),
                false => rows.is_full().then_some((0, PAGE)),
            };
            (cursor, is_watched, whole)
        };
        let (word, base) = (first / 64, first / 64 * 64);
        let (starts, len, end) = match (whole, rows.0[word]) {
            _ if is_watched => (1 << (first % 64), 1, first + 1),
            (Some((_, len)), _) => (1 << (first % 64), len, PAGE),
            (_, u64::MAX) => (1, 64, base + 64),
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

    /// The first slot that has not been passed.
    #[inline(always)]
    fn position(&self) -> usize {
        let page = self.runs.resume.saturating_sub(1) / PAGE;
        let row = match self.row != self.end {
            // Within a run, `row` counts matches, whatever holes lie between them.
            true => {
                let first = self.end - self.runs.len;
                let rows = self.matches.mask(page) & !RowMask::below(first);
                rows.rows().nth(self.row - first)
            }
            false => { self.runs.starts }
                .next()
                .map(|start| self.runs.base + start),
        };
        row.map_or(self.runs.resume, |row| page * PAGE + row)
    }
}

impl<'a, D: QueryData, F: Filter> Iterator for Iter<'a, D, F> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'a>> {
        loop {
            if self.row != self.end {
                let row = self.row;
                self.row += 1;
                // SAFETY: `row` differs from `end` only inside a run, whose cursor was set with them.
                // The caller of `new` claimed its rows, and each is yielded once.
                return Some(unsafe { D::item(self.run.assume_init_ref(), row) });
            }
            if self.runs.starts.0 == 0 {
                // So that the loop's constants stay in registers, and are saved only for the call.
                std::hint::cold_path();
                self.runs = Self::find_runs(self.matches, self.loops, self.runs.resume)?;
            }
            self.row = self.runs.base + self.runs.starts.0.trailing_zeros() as usize;
            self.runs.starts.0 &= self.runs.starts.0.wrapping_sub(1);
            self.end = self.row + self.runs.len;
            // SAFETY: there was a start, so `find_runs` made the cursor for this run's rows. They
            // are consecutive, or else compact and of flat data.
            self.run
                .write(unsafe { D::run_from(self.runs.cursor.assume_init_ref(), self.row) });
        }
    }

    #[inline]
    fn fold<Acc, Step>(self, acc: Acc, mut step: Step) -> Acc
    where
        Step: FnMut(Acc, Self::Item) -> Acc,
    {
        let (matches, from) = (self.matches, self.position());
        let pages = matches.pages_from(from / PAGE).with_rows(from);
        let step = move |acc, item, ()| step(acc, item);
        // SAFETY: the rows match and start after the last one that `next` yielded, so none is
        // fetched twice. The caller of `new` claimed them for `'a`.
        unsafe { kernel::fold_pages::<D, _, _>(matches.source.0, pages, self.loops, (), acc, step) }
    }
}
