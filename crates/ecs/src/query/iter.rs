//! The iterator over a query's matches, which `for` loops use.
#![allow(unsafe_code)]

use super::matcher::QueryMatches;
use super::{Filter, QueryData, kernel};
use crate::bits::{Mask, PAGE, SetBits};
use std::mem::MaybeUninit;

/// The items of a [`Query`](super::Query), in slot order.
//
// `next` counts through a run of rows, and looks for the next run only at its end. The search is
// out of line and works on values, so the state stays in registers and a `for` loop over dense
// entities costs one increment and one compare.
pub struct Iter<'a, D: QueryData, F: Filter> {
    matches: QueryMatches<'a, (D, F)>,
    runs: Runs<D::Cursor>,
    row: usize,
    end: usize,
    vector: bool,
}

/// Runs of consecutive matches in one page, all of one length: the whole page, one whole word of
/// its mask, or the single rows of a word.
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
    /// The matches are claimed as `D` needs for `'a`, and `vector` is set only on a CPU that passes
    /// `cpu_has_vector_path`.
    #[inline(always)]
    pub(super) unsafe fn new(matches: QueryMatches<'a, (D, F)>, vector: bool) -> Self {
        let runs = Runs {
            cursor: MaybeUninit::uninit(),
            starts: SetBits(0),
            base: 0,
            len: 0,
            resume: 0,
        };
        Self {
            matches,
            runs,
            row: 0,
            end: 0,
            vector,
        }
    }

    /// The first runs at or after the slot `from`. Rows that are fetched as `&mut` are marked as
    /// written.
    #[inline(never)]
    fn find_runs(matches: QueryMatches<'a, (D, F)>, from: usize) -> Option<Runs<D::Cursor>> {
        let mut pages = matches.pages_from(from / PAGE).with_rows(from);
        let (page, rows, first) = loop {
            let (page, rows) = pages.next()?;
            if let Some(first) = rows.first() {
                break (page, rows, first);
            }
        };
        // SAFETY: `matches` borrows the source for `'a`.
        let is_watched = unsafe { D::tracks_writes(matches.source.0) };
        // With a change reader, marks one row at a time: the loop may stop early, and the later
        // rows must not count as changed then.
        let rows = if is_watched { Mask::one(first) } else { rows };
        let (base, word) = (first / 64 * 64, rows.0[first / 64]);
        let (starts, len, end) = match word {
            _ if is_watched => (word, 1, first + 1),
            _ if rows.is_full() => (1, PAGE, PAGE),
            u64::MAX => (1, 64, base + 64),
            _ => (word, 1, base + 64),
        };
        Some(Runs {
            // SAFETY: `matches` borrows the source for `'a`, and `rows` are among the page's
            // matches.
            cursor: MaybeUninit::new(unsafe { D::cursor(matches.source.0, page, rows) }),
            starts: SetBits(starts),
            base,
            len,
            resume: page * PAGE + end,
        })
    }

    /// The first slot that has not been passed.
    #[inline(always)]
    fn position(&self) -> usize {
        let page_start = self.runs.resume.saturating_sub(1) / PAGE * PAGE;
        match { self.runs.starts }.next() {
            _ if self.row != self.end => page_start + self.row,
            Some(start) => page_start + self.runs.base + start,
            None => self.runs.resume,
        }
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
                // SAFETY: `row` differs from `end` only inside a run, and `find_runs` initialised
                // the cursor for that run's rows. The caller of `new` claimed them, and each is
                // yielded once.
                return Some(unsafe { D::item(self.runs.cursor.assume_init_ref(), row) });
            }
            if self.runs.starts.0 == 0 {
                // So that the loop's constants stay in registers, and are saved only for the call.
                std::hint::cold_path();
                self.runs = Self::find_runs(self.matches, self.runs.resume)?;
            }
            self.row = self.runs.base + self.runs.starts.0.trailing_zeros() as usize;
            self.runs.starts.0 &= self.runs.starts.0.wrapping_sub(1);
            self.end = self.row + self.runs.len;
        }
    }

    #[inline]
    fn fold<Acc, Step>(self, start: Acc, step: Step) -> Acc
    where
        Step: FnMut(Acc, Self::Item) -> Acc,
    {
        let (matches, from) = (self.matches, self.position());
        let pages = matches.pages_from(from / PAGE).with_rows(from);
        // SAFETY: the rows match and start after the last one that `next` yielded, so none is
        // fetched twice. The caller of `new` claimed them for `'a` and vouched for `vector`.
        // Nothing is gathered, so items may outlive their step.
        unsafe {
            kernel::fold_pages::<D, _>(matches.source.0, pages, self.vector, false, start, step)
        }
    }
}
