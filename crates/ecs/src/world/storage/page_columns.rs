//! What the columns share about pages: which columns have something in each, so that a despawn visits
//! only those, which pages have yet to settle, and their rooms.

use super::room::Rooms;
use crate::bits::SetBits;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// A row of bits for each page. They are atomic because systems that edit different columns run
/// side by side; the bits are read only when no system runs.
pub struct PageColumns {
    words: Vec<AtomicU64>,
    words_per_page: usize,
    /// A bit for each page that has gained or lost an entity, or gained a value that settles, since
    /// it last settled.
    unsettled: Vec<AtomicU64>,
    has_unsettled: AtomicBool,
    pub(super) rooms: Rooms,
}

impl Default for PageColumns {
    fn default() -> Self {
        Self {
            words: Vec::new(),
            words_per_page: 1,
            unsettled: Vec::new(),
            has_unsettled: AtomicBool::new(false),
            rooms: Rooms::default(),
        }
    }
}

impl PageColumns {
    pub fn fit_pages(&mut self, pages: usize) {
        let len = self.words.len().max(pages * self.words_per_page);
        self.words.resize_with(len, AtomicU64::default);
        let len = self.unsettled.len().max(pages.div_ceil(64));
        self.unsettled.resize_with(len, AtomicU64::default);
    }

    /// Makes room for one more column, of which there are then `columns`.
    pub fn fit_column(&mut self, columns: usize) {
        if columns > self.words_per_page * 64 {
            let rows = self.words.chunks(self.words_per_page);
            let wider = rows.flat_map(|row| row.iter().map(|word| word.load(Relaxed)).chain([0]));
            self.words = wider.map(AtomicU64::new).collect();
            self.words_per_page += 1;
        }
    }

    #[inline]
    pub fn of_page(&self, page: usize) -> &[AtomicU64] {
        &self.words[page * self.words_per_page..][..self.words_per_page]
    }

    #[inline(always)]
    pub fn unsettle(&self, page: usize) {
        let (word, bit) = (&self.unsettled[page / 64], 1 << (page % 64));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
            self.has_unsettled.store(true, Relaxed);
        }
    }

    /// [`unsettle`](Self::unsettle), with no branch and no locked write.
    #[inline(always)]
    pub fn unsettle_alone(&mut self, page: usize) {
        *self.unsettled[page / 64].get_mut() |= 1 << (page % 64);
        *self.has_unsettled.get_mut() = true;
    }

    #[inline(always)]
    pub fn has_unsettled(&self) -> bool {
        self.has_unsettled.load(Relaxed)
    }

    /// The unsettled pages, which then no longer count as such.
    pub fn take_unsettled(&self) -> impl Iterator<Item = usize> {
        self.has_unsettled.store(false, Relaxed);
        self.unsettled.iter().zip(0..).flat_map(|(bits, word)| {
            let taken = SetBits(bits.load(Relaxed));
            bits.store(0, Relaxed);
            taken.map(move |bit| word * 64 + bit)
        })
    }

    pub fn add(&self, page: usize, column: usize) {
        self.of_page(page)[column / 64].fetch_or(1 << (column % 64), Relaxed);
    }

    pub fn remove(&self, page: usize, column: usize) {
        self.of_page(page)[column / 64].fetch_and(!(1 << (column % 64)), Relaxed);
    }
}
