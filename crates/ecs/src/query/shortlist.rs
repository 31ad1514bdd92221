//! The addresses of a system's matches, kept between runs where they are few and far apart.
//!
//! Finding a lone match costs the masks and pointers of its page in every column. While no column
//! of the query gains or loses a holder, the matches and their addresses stay the same.
//!
//! A list that is out of date is made again before the pass, and never skipped. So which loop
//! visits an entity follows from who holds what, and not from how long that has been so.
#![allow(unsafe_code)]

use super::matcher::Matches;
use super::{Filter, QueryData};
use crate::bits::Mask;

/// A page with more matches than this pays for its own look-up, and ends the list.
const MOST_IN_A_PAGE: usize = 32;

pub struct Shortlist<Place> {
    /// The sum of the columns' revisions when the list was made.
    revision: Option<u64>,
    places: Vec<Place>,
    pages: Vec<(usize, Mask)>,
    /// The first page with too many matches. The list has all those before it.
    dense_page: Option<usize>,
    /// The world's count of stamp clearings when the pages were last stamped.
    stamped_at: u64,
}

impl<Place> Default for Shortlist<Place> {
    fn default() -> Self {
        Self {
            revision: None,
            places: Vec::new(),
            pages: Vec::new(),
            dense_page: None,
            stamped_at: 0,
        }
    }
}

impl<Place> Shortlist<Place> {
    /// The places of the first matches, marked as fetched, and the page at which the others start,
    /// if there are any. `None` for a kind of query that is never listed.
    ///
    /// # Safety
    /// The matches are claimed as `D` needs, and are always of the same query and world.
    #[inline(always)]
    pub unsafe fn places<D: QueryData<Place = Place>, F: Filter>(
        &mut self,
        matches: Matches<(D, F)>,
        clearings: u64,
    ) -> Option<(&[Place], Option<usize>)> {
        let (revision, source) = (matches.revision()?, matches.source.0);
        // SAFETY: the caller's promises, and `mark` is reached only at the list's revision.
        unsafe {
            if self.revision != Some(revision) {
                self.list(matches);
                self.revision = Some(revision);
            } else if self.stamped_at != clearings || D::tracks_writes(source) {
                self.mark::<D>(source);
            }
        }
        self.stamped_at = clearings;
        Some((&self.places, self.dense_page))
    }

    /// # Safety
    /// That of [`places`](Self::places), and the list is up to date.
    #[inline(never)]
    unsafe fn mark<D: QueryData>(&self, source: D::Source) {
        for &(page, rows) in &self.pages {
            // SAFETY: at this revision the rows match.
            unsafe { D::cursor(source, page, rows) };
        }
    }

    /// Makes the list, which also marks it.
    ///
    /// # Safety
    /// That of [`places`](Self::places).
    #[inline(never)]
    unsafe fn list<D: QueryData<Place = Place>, F: Filter>(&mut self, matches: Matches<(D, F)>) {
        self.places.clear();
        self.pages.clear();
        self.dense_page = None;
        for (page, rows) in matches.pages().with_rows(0) {
            if rows.is_empty() {
                continue;
            } else if rows.count() > MOST_IN_A_PAGE {
                self.dense_page = Some(page);
                return;
            }
            self.pages.push((page, rows));
            // SAFETY: the rows match, and taking their addresses reaches no value.
            unsafe {
                let cursor = D::cursor(matches.source.0, page, rows);
                for row in rows.rows() {
                    self.places.push(D::place(&cursor, row));
                }
            }
        }
    }
}
