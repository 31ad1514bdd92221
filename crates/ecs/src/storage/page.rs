//! A column's part in one page of slots, and the moving of values within a packed one.
#![allow(unsafe_code)]

use super::memory;
use crate::bits::{Mask, PAGE, WORDS};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Page {
    pub holders: Mask,
    pub(super) values: *mut u8,
    /// Of a packed page: how many holders are in the words before each, and its room in values.
    before: [u8; WORDS],
    pub(super) room: u16,
    /// Whether it was written since the last snapshot or restore.
    /// Atomic because queries kept apart by their filters share pages across threads.
    pub(super) stamp: AtomicBool,
}

// SAFETY: `values` points to components, which are `Send + Sync`, and the column owns them.
unsafe impl Send for Page {}
// SAFETY: as above; writes through `&Page` are unsafe and need a claim on the rows.
unsafe impl Sync for Page {}

pub(super) static CLOSED: Page = Page::closed();

impl Page {
    pub(super) const fn closed() -> Page {
        Page {
            holders: Mask::NONE,
            values: ptr::null_mut(),
            before: [0; WORDS],
            room: 0,
            stamp: AtomicBool::new(true),
        }
    }

    /// How many holders of a packed page are lower than `row`.
    #[inline(always)]
    pub(super) fn rank(&self, row: usize) -> usize {
        let word = row / 64 % WORDS;
        let lower = self.holders.0[word] & !(u64::MAX << (row % 64));
        usize::from(self.before[word]) + lower.count_ones() as usize
    }

    /// How many holders a packed page has.
    #[inline(always)]
    fn len(&self) -> usize {
        usize::from(self.before[WORDS - 1]) + self.holders.0[WORDS - 1].count_ones() as usize
    }

    /// Adds `change`, which is 1 or -1, to the counts of the words after `row`'s.
    #[inline(always)]
    fn recount(&mut self, row: usize, change: i8) {
        for (word, before) in self.before.iter_mut().enumerate() {
            *before = before.wrapping_add_signed(change * i8::from(word > row / 64));
        }
    }

    #[inline(always)]
    pub fn is_stamped(&self) -> bool {
        self.stamp.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn stamp(&self) {
        self.stamp.store(true, Ordering::Relaxed);
    }
}

/// # Safety
/// The page is an open, packed page of `T`, and the row is vacant.
#[inline]
pub(super) unsafe fn insert_packed<T>(page: &mut Page, row: usize, value: T) {
    let (len, rank) = (page.len(), page.rank(row));
    // SAFETY: after the resize there is room for `len + 1` values, of which `len` are there.
    unsafe {
        if len == page.room.into() {
            resize_packed::<T>(page, (len * 2).clamp(1, PAGE));
        }
        let place = page.values.cast::<T>().add(rank);
        place.copy_to(place.add(1), len - rank);
        place.write(value);
    }
    page.recount(row, 1);
    page.holders.set(row);
}

/// # Safety
/// The page is a packed page of `T` that still has the value of `row`, whose bit is clear.
#[inline]
pub(super) unsafe fn remove_packed<T>(page: &mut Page, row: usize) -> T {
    page.recount(row, -1);
    let (len, rank) = (page.len(), page.rank(row));
    // SAFETY: `len + 1` values are there, and `rank` is at most `len`. The `len` that remain fit
    // in twice their number.
    unsafe {
        let place = page.values.cast::<T>().add(rank);
        let value = place.read();
        place.copy_from(place.add(1), len - rank);
        if len * 4 <= page.room.into() {
            resize_packed::<T>(page, len * 2);
        }
        value
    }
}

/// # Safety
/// The page is a packed page of `T`, with at most `room` values.
#[cold]
unsafe fn resize_packed<T>(page: &mut Page, room: usize) {
    let layout = std::alloc::Layout::new::<T>();
    // SAFETY: a packed page's block always comes from `resize_block`, with its `room`.
    page.values = unsafe { memory::resize_block(page.values, layout, page.room.into(), room) };
    page.room = room as u16;
}
