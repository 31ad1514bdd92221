//! Moves the pages of a column that have stood still into blocks that are just long enough, and that
//! adjoin.
//!
//! A settled page leaves the end of its block unused. That memory is wasted, and a loop fetches it
//! anyway, as the processor reads ahead. Where a block lies changes no loop, so unlike settling this
//! may depend on the world's history. It also frees the slabs of a column that has shrunk by half.
#![allow(unsafe_code)]

use super::memory::Slabs;
use super::{Columns, RawColumn, StoragePage};
use crate::bits::{IndexSet, PAGE};

/// A page has stood still once it has not had to settle for this many runs of a schedule.
const RUNS_OF_STILLNESS: usize = 16;
/// A column is copied only to save this many values' memory.
const LEAST_SAVED: usize = 8 * PAGE;
/// Blocks start at multiples of this many bytes, so that a vector seldom straddles two cache lines.
const ALIGNMENT: usize = 32;

#[derive(Default)]
pub struct Compaction {
    /// The pages that have had to settle in this round, and in the one before.
    changed: [IndexSet; 2],
    /// The runs of this round. Each looks at one column, so that no frame has to copy them all.
    runs: usize,
    next_column: usize,
}

impl Compaction {
    pub(super) fn note_changes(&mut self, pages: &[usize]) {
        pages.iter().for_each(|&page| self.changed[0].insert(page));
    }
}

impl Columns {
    /// Called once for each run of a schedule.
    #[inline]
    pub fn compact_some(&mut self) {
        let Compaction {
            changed,
            runs,
            next_column,
        } = &mut self.compaction;
        *runs += 1;
        if let Some(id) = self.settling.first_column_from(*next_column) {
            *next_column = id + 1;
            let is_still = |page: usize| !changed[0].has(page) && !changed[1].has(page);
            self.columns[id].get_mut().compact(&is_still);
        } else if *runs >= RUNS_OF_STILLNESS {
            changed.reverse();
            changed[0].clear();
            (*runs, *next_column) = (0, 0);
        }
    }
}

impl RawColumn {
    /// Moves all the values of a column that settles to one new slab, if that saves enough.
    fn compact(&mut self, is_still: &impl Fn(usize) -> bool) {
        // A page that changed counts as still two rounds later, and then there is nothing more to see.
        if self.looked_at.0 != self.revision {
            self.looked_at = (self.revision, 0);
        }
        if self.pages.len() * PAGE < LEAST_SAVED || self.looked_at.1 > 2 {
            return;
        }
        self.looked_at.1 += 1;
        let wanted = |number: usize, page: &StoragePage| match page.capacity > 0 || is_still(number)
        {
            // A capacity of 0 would stand for a whole page.
            true => page.room().len.max(1),
            false => PAGE,
        };
        let (mut before, mut after, mut bytes) = (0, 0, 0);
        let layout = self.ty.0.ops.layout;
        let bytes_of = |values: usize| (values * layout.size()).next_multiple_of(ALIGNMENT);
        for number in self.summary().iter() {
            let page = &self.pages[number];
            let len = wanted(number, page);
            (before, after, bytes) = (
                before + page.block_len(),
                after + len,
                bytes + bytes_of(len),
            );
        }
        // Unused slabs do not slow a loop, and a growing column has up to as much again as it uses.
        let unused = self.slabs.bytes() / layout.size() - before;
        if before - after < LEAST_SAVED.max(before / 16) && unused < LEAST_SAVED.max(before + PAGE)
        {
            return;
        }

        let (slabs, mut block) = Slabs::with_one_of(bytes);
        for number in self.summary().clone().iter() {
            let page = &mut self.pages[number];
            let len = wanted(number, page);
            // SAFETY: the old block has the values of the page's room at its start, and the new one is
            // at least that long. It is inside the new slab, whose size is the sum of the same lengths,
            // and is aligned for a small value. `&mut self` rules out any borrow of the values.
            unsafe { block.copy_from_nonoverlapping(page.values, page.room().len * layout.size()) };
            page.set_block(block, (len % PAGE) as u16);
            block = block.wrapping_add(bytes_of(len));
        }
        self.slabs = slabs;
        self.revision += 1;
    }
}
