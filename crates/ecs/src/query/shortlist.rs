//! The addresses of a system's matches, kept between runs where they are few and far apart.
//!
//! Finding a lone match costs the masks and pointers of its page in every column. While no column
//! of the query gains or loses a holder, the matches and their addresses stay the same.
#![allow(unsafe_code)]

use super::matcher::Matches;
use super::{Filter, QueryData};
use crate::bits::Mask;

/// A page with more matches than this pays for its own look-up, and rules a list out.
const MOST_IN_A_PAGE: usize = 32;
/// A list is made once the holders have stayed the same for this many passes, so that a query
/// whose holders keep changing does not pay for lists that it never uses.
const STEADY_PASSES: u8 = 2;

pub struct Shortlist<Place> {
    /// The sum of the columns' revisions when `stage` began.
    revision: u64,
    stage: Stage,
    places: Vec<Place>,
    pages: Vec<(usize, Mask)>,
    /// The world's count of stamp clearings when the pages were last stamped.
    stamped_at: Option<u64>,
}

#[derive(Clone, Copy)]
enum Stage {
    Waiting { passes: u8 },
    Listed,
    TooDense,
}

impl<Place> Default for Shortlist<Place> {
    fn default() -> Self {
        Self {
            revision: 0,
            stage: Stage::Waiting { passes: 0 },
            places: Vec::new(),
            pages: Vec::new(),
            stamped_at: None,
        }
    }
}

impl<Place> Shortlist<Place> {
    /// The places of all the matches, marked as fetched, if they are listed.
    ///
    /// # Safety
    /// The matches are claimed as `D` needs, and are always of the same query and world.
    #[inline(always)]
    pub unsafe fn places<D: QueryData<Place = Place>, F: Filter>(
        &mut self,
        matches: Matches<(D, F)>,
        clearings: u64,
    ) -> Option<&[Place]> {
        let revision = matches.revision()?;
        if revision != self.revision {
            (self.revision, self.stage) = (revision, Stage::Waiting { passes: 1 });
            return None;
        }
        let is_ready = matches!(self.stage, Stage::Listed) && self.stamped_at == Some(clearings);
        // SAFETY: the same contract.
        let is_usable = unsafe {
            !D::tracks_writes(matches.source.0) && (is_ready || self.prepare(matches, clearings))
        };
        is_usable.then_some(&self.places)
    }

    /// # Safety
    /// That of [`places`](Self::places), and the revision is current.
    #[inline(never)]
    unsafe fn prepare<D: QueryData<Place = Place>, F: Filter>(
        &mut self,
        matches: Matches<(D, F)>,
        clearings: u64,
    ) -> bool {
        match &mut self.stage {
            Stage::Waiting { passes } if *passes < STEADY_PASSES => *passes += 1,
            // SAFETY: the same contract.
            Stage::Waiting { .. } => self.stage = unsafe { self.list(matches) },
            Stage::Listed | Stage::TooDense => {}
        }
        if !matches!(self.stage, Stage::Listed) {
            return false;
        }
        for &(page, rows) in &self.pages {
            // SAFETY: at this revision the rows match.
            unsafe { D::mark(&D::cursor(matches.source.0, page), rows) };
        }
        self.stamped_at = Some(clearings);
        true
    }

    /// # Safety
    /// That of [`places`](Self::places).
    unsafe fn list<D: QueryData<Place = Place>, F: Filter>(
        &mut self,
        matches: Matches<(D, F)>,
    ) -> Stage {
        self.places.clear();
        self.pages.clear();
        for (page, rows) in matches.pages().with_rows(0) {
            match rows.count() {
                0 => continue,
                1..=MOST_IN_A_PAGE => self.pages.push((page, rows)),
                _ => return Stage::TooDense,
            }
            // SAFETY: the rows match, and taking their addresses reaches no value.
            unsafe {
                let cursor = D::cursor(matches.source.0, page);
                (self.places).extend(rows.rows().map(|row| D::place(&cursor, row)));
            }
        }
        Stage::Listed
    }
}
