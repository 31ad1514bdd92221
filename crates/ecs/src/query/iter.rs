//! A query as an iterator.
#![allow(unsafe_code)]

use super::kernel;
use super::matcher::{Matches, Pages};
use super::{Filter, QueryData};
use crate::bits::{Bits, Mask, PAGE};

/// A page that no world has, where an iterator waits before its first.
const NO_PAGE: usize = (1 << 24) - 1;

/// The items of a [`Query`](super::Query), in slot order.
//
// `next` counts through a run of rows, and finds the next run only at its end, so that the
// compiler can turn a `for` loop's body into an inner loop, and vectorise that.
pub struct Iter<'a, D: QueryData, F: Filter> {
    pages: Pages<'a, (D, F)>,
    page: usize,
    cursor: D::Cursor,
    row: usize,
    end: usize,
    /// The rows after the run, in words from `base` on. They shift down as they empty.
    waiting: Mask,
    base: usize,
    /// With it, rows are marked one by one, as a loop may stop early.
    tracks_writes: bool,
    vector: bool,
}

impl<'a, D: QueryData, F: Filter> Iter<'a, D, F> {
    /// # Safety
    /// The matches are claimed as `D` needs for `'a`, and `vector` is the world's.
    #[inline(always)]
    pub(super) unsafe fn new(matches: Matches<'a, (D, F)>, vector: bool) -> Self {
        // SAFETY: the source is borrowed for `'a`, and no row is fetched from this cursor.
        let (cursor, tracks_writes) = unsafe {
            (
                D::cursor(matches.source.0, NO_PAGE),
                D::tracks_writes(matches.source.0),
            )
        };
        Self {
            pages: matches.pages(),
            page: NO_PAGE,
            cursor,
            row: 0,
            end: 0,
            waiting: Mask::NONE,
            base: 0,
            tracks_writes,
            vector,
        }
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<()> {
        while self.waiting.0[0] == 0 {
            let Mask([_, b, c, d]) = self.waiting;
            if b | c | d != 0 {
                (self.waiting, self.base) = (Mask([b, c, d, 0]), self.base + 64);
                continue;
            }
            self.page = self.pages.next()?;
            let rows = self.pages.matches.mask(self.page);
            // SAFETY: the source is borrowed for `'a`, and the rows match.
            unsafe {
                self.cursor = D::cursor(self.pages.matches.source.0, self.page);
                if !self.tracks_writes && !rows.is_empty() {
                    D::mark(&self.cursor, || Mask::NONE);
                }
            }
            if rows.is_full() && !self.tracks_writes {
                (self.row, self.end) = (0, PAGE);
                return Some(());
            }
            (self.waiting, self.base) = (rows, 0);
        }
        let bits = self.waiting.0[0];
        if bits == !0 && !self.tracks_writes {
            (self.row, self.end, self.waiting.0[0]) = (self.base, self.base + 64, 0);
            return Some(());
        }
        let row = self.base + bits.trailing_zeros() as usize;
        (self.row, self.end, self.waiting.0[0]) = (row, row + 1, bits & (bits - 1));
        if self.tracks_writes {
            // SAFETY: the source is borrowed for `'a`, and the row matches.
            unsafe { D::mark(&self.cursor, move || Mask::one(row)) };
        }
        Some(())
    }
}

impl<'a, D: QueryData, F: Filter> Iterator for Iter<'a, D, F> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'a>> {
        loop {
            if self.row < self.end {
                self.row += 1;
                // SAFETY: the rows of a run match, and each is passed once.
                return Some(unsafe { D::item(&self.cursor, self.row - 1) });
            }
            self.next_run()?;
        }
    }

    #[inline]
    fn fold<Acc, Step: FnMut(Acc, Self::Item) -> Acc>(
        mut self,
        mut acc: Acc,
        mut step: Step,
    ) -> Acc {
        let matches = self.pages.matches;
        let begun = self.end > 0;
        let mut page = if begun {
            Some(self.page)
        } else {
            self.pages.next()
        };
        let mut unread = if begun {
            !Mask::below(self.row)
        } else {
            Mask::ALL
        };
        while let Some(number) = page {
            let rows = matches.mask(number) & unread;
            // SAFETY: the rows match, and `next` has passed none of them.
            acc = unsafe {
                kernel::fold_page::<D, _>(
                    matches.source.0,
                    number,
                    rows,
                    self.vector,
                    acc,
                    &mut step,
                )
            };
            (page, unread) = (self.pages.next(), Mask::ALL);
        }
        acc
    }
}
