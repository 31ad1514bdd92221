//! Caches the addresses of a system's matches between runs, for queries whose matches are few and
//! far apart.
//!
//! Finding a lone match means loading the mask and the pointer of its page in every column. While
//! no column of the query gains or loses a holder, the matches and their addresses stay the same.
//!
//! A stale cache is rebuilt before the pass, and never bypassed. So the loop that visits an entity
//! depends on which entities hold what, and not on how long they have held it.
#![allow(unsafe_code)]

use super::matcher::QueryMatches;
use super::{Filter, QueryData};
use crate::bits::RowMask;

/// A page with more matches than this is cheap enough to look up, and the cache stops before it.
const MOST_IN_A_PAGE: usize = 32;

pub struct MatchCache<Location> {
    /// The sum of the columns' revisions when the cache was built.
    revision: Option<u64>,
    locations: Vec<Location>,
    pages: Vec<(usize, RowMask)>,
    /// The first page with too many matches. The cache has all those before it.
    dense_page: Option<usize>,
    /// The world's `dirty_epoch` when the pages were last marked dirty.
    marked_at: u64,
}

impl<Location> Default for MatchCache<Location> {
    fn default() -> Self {
        Self {
            revision: None,
            locations: Vec::new(),
            pages: Vec::new(),
            dense_page: None,
            marked_at: 0,
        }
    }
}

impl<Location> MatchCache<Location> {
    /// The locations of the first matches, and the page at which the others start, if there are
    /// any. Rows that are fetched as `&mut` are marked as written. `None` for a query that cannot
    /// be cached.
    ///
    /// # Safety
    /// The matches are claimed as `D` needs, and are always of the same query and world.
    #[inline(always)]
    pub unsafe fn locations<D: QueryData<Location = Location>, F: Filter>(
        &mut self,
        matches: QueryMatches<(D, F)>,
        dirty_epoch: u64,
    ) -> Option<(&[Location], Option<usize>)> {
        let (revision, source) = (matches.revision()?, matches.source.0);
        // SAFETY: the caller has claimed the matches, and always passes the same query and world.
        // `mark` is reached only when the revision is unchanged, so the cache is up to date.
        unsafe {
            if self.revision != Some(revision) {
                // A copy, so that only this rare path has to put the query in memory.
                self.list(&mut { matches });
                self.revision = Some(revision);
            } else if self.marked_at != dirty_epoch || D::tracks_writes(source) {
                self.mark::<D>(&mut { source });
            }
        }
        self.marked_at = dirty_epoch;
        Some((&self.locations, self.dense_page))
    }

    /// # Safety
    /// The source is of the cache's query and world, and is still borrowed. The cache is up to
    /// date.
    #[inline(never)]
    unsafe fn mark<D: QueryData>(&self, &mut source: &mut D::Source) {
        for &(page, rows) in &self.pages {
            // SAFETY: the caller promises that the cache is up to date, so the rows still match,
            // and keeps the source borrowed.
            unsafe { D::cursor(source, page, rows) };
        }
    }

    /// Rebuilds the cache, which also marks its rows as written.
    ///
    /// # Safety
    /// The matches are claimed as `D` needs, and are of the cache's query and world.
    #[inline(never)]
    unsafe fn list<D: QueryData<Location = Location>, F: Filter>(
        &mut self,
        &mut matches: &mut QueryMatches<(D, F)>,
    ) {
        self.locations.clear();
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
            // SAFETY: `matches` borrows the source, and the cursor is made for rows that match.
            // Taking their addresses reads no value.
            unsafe {
                let cursor = D::cursor(matches.source.0, page, rows);
                for row in rows.rows() {
                    self.locations.push(D::location(&cursor, row));
                }
            }
        }
    }
}
