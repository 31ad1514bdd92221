//! Which columns have something in each page, so that a despawn visits only those.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A row of bits for each page. They are atomic because systems that edit different columns run
/// side by side; the bits are read only when no system runs.
pub struct PageColumns {
    words: Vec<AtomicU64>,
    words_per_page: usize,
}

impl Default for PageColumns {
    fn default() -> Self {
        Self {
            words: Vec::new(),
            words_per_page: 1,
        }
    }
}

impl PageColumns {
    pub fn fit_pages(&mut self, pages: usize) {
        let len = self.words.len().max(pages * self.words_per_page);
        self.words.resize_with(len, AtomicU64::default);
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

    pub fn add(&self, page: usize, column: usize) {
        self.of_page(page)[column / 64].fetch_or(1 << (column % 64), Relaxed);
    }

    pub fn remove(&self, page: usize, column: usize) {
        self.of_page(page)[column / 64].fetch_and(!(1 << (column % 64)), Relaxed);
    }
}
