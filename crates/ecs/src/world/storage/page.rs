//! One page of a column: which of its 256 rows hold a value, and where the values are. Also inserts
//! into and removes from a packed page.
#![allow(unsafe_code)]

use super::memory;
use super::room::{EVERY_ROW, Indices, ONE_ROW, Room, Rooms};
use super::{Arrangement, arrangement};
use crate::bits::{Bits, PAGE, RowMask, WORDS, Whole};
use crate::world::declare::Readable;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// It fills one cache line.
#[repr(align(64))]
pub struct StoragePage {
    pub holders: RowMask,
    pub(super) values: *mut u8,
    /// `values` if every row has room in a page of default storage, and else null. So a look-up in
    /// such a page reads one field and not two.
    by_row: *mut u8,
    /// Of a page of default storage: the rows that have room, unless all do or it is rare with one value.
    pub(super) room: Option<Arc<Room>>,
    /// Of a packed page: how many holders are in the words before each but the first.
    before: [u8; WORDS - 1],
    /// If the page settled with all the living entities as its holders and has lost none to a removal,
    /// one less than their number. Otherwise 0.
    pub(super) settled_whole: u8,
    /// How many values fit in its block, or 0 if that is a whole page of a slab. Any other block is an
    /// allocation of its own, except in a column that settles, where it is a piece of a slab.
    pub(super) capacity: u16,
    /// Whether an insert needs no more than the value and its bit written: every row has room, the
    /// page is dirty, and nothing has to hear of the change.
    pub(super) is_ready: bool,
    /// Whether it was written since the last snapshot or restore.
    /// Atomic because queries kept apart by their filters share pages across threads.
    pub(super) dirty: AtomicBool,
}

// SAFETY: `values` points to components, which are `Send`, in memory that the page's column owns.
unsafe impl Send for StoragePage {}
// SAFETY: the components behind `values` are `Sync`, and writing one is unsafe and needs a claim on
// its row. `dirty` is atomic, and the other fields change only through `&mut`.
unsafe impl Sync for StoragePage {}

pub(super) static CLOSED: StoragePage = StoragePage::closed();

impl StoragePage {
    pub(super) const fn closed() -> StoragePage {
        StoragePage {
            holders: RowMask::NONE,
            values: ptr::null_mut(),
            by_row: ptr::null_mut(),
            room: None,
            before: [0; WORDS - 1],
            settled_whole: 0,
            capacity: 0,
            is_ready: false,
            dirty: AtomicBool::new(true),
        }
    }

    /// The room of a page of default storage that is not rare.
    #[inline(always)]
    pub fn room(&self) -> &Room {
        self.room.as_deref().unwrap_or(&EVERY_ROW)
    }

    /// How many values fit in the block of an open page of default storage.
    #[inline(always)]
    pub(super) fn block_len(&self) -> usize {
        match self.capacity {
            0 => PAGE,
            capacity => capacity.into(),
        }
    }

    /// What is known of its holders. It holds only while the world is settled.
    #[inline(always)]
    pub(super) fn whole(&self) -> Whole {
        match self.values.is_null() {
            true => Whole::NOBODY,
            false => Whole::living(self.settled_whole),
        }
    }

    /// Records where the values now are.
    #[inline(always)]
    pub(super) fn set_room(&mut self, room: Option<Arc<Room>>, rooms: &Rooms) {
        (self.is_ready, self.settled_whole) = (false, 0);
        rooms.give_back(std::mem::replace(&mut self.room, room));
        self.set_block(self.values, self.capacity);
    }

    /// Records the block of a page of default storage.
    #[inline(always)]
    pub(super) fn set_block(&mut self, values: *mut u8, capacity: u16) {
        (self.values, self.capacity) = (values, capacity);
        let is_unpacked = self.room.is_none() && capacity == 0;
        self.by_row = if is_unpacked { values } else { ptr::null_mut() };
    }

    /// Where each row's value is, in a page of default storage. A type that is never rare is spared
    /// a test.
    #[inline(always)]
    pub(super) fn indices_if(&self, may_be_rare: bool) -> &Indices {
        match &self.room {
            Some(room) => &room.indices,
            None if may_be_rare && self.capacity == 1 => &ONE_ROW,
            None => &EVERY_ROW.indices,
        }
    }

    /// Where a row's value is, in a page of default storage.
    #[inline(always)]
    pub(super) fn index_of(&self, row: usize) -> usize {
        match &self.room {
            Some(room) => room.indices[row % PAGE].into(),
            None if self.capacity == 1 => 0,
            None => row,
        }
    }

    /// The address from which `row` values of `T` lead to that row's, in a page of default storage. It
    /// may be outside the page.
    #[inline(always)]
    pub(super) fn origin_for<T>(&self, row: usize) -> *mut T {
        match self.by_row.is_null() {
            true => (self.values.cast::<T>().wrapping_add(self.index_of(row))).wrapping_sub(row),
            false => self.by_row.cast(),
        }
    }

    /// The rows that have room in a page of default storage. They include its holders.
    #[inline]
    pub(super) fn rows_with_room(&self) -> RowMask {
        match &self.room {
            Some(room) => room.rows,
            None if self.capacity == 1 || self.values.is_null() => self.holders,
            None => RowMask::ALL,
        }
    }

    /// Whether these holders' values are all that a page of `T` has room for, and so make one slice.
    #[inline(always)]
    pub fn is_compact<T: Readable>(&self, rows: RowMask) -> bool {
        match const { arrangement::<T>() } {
            Arrangement::Tag => true,
            Arrangement::Slots => self.room().rows == rows,
            Arrangement::Packed => self.holders == rows,
            Arrangement::Custom => false,
        }
    }

    /// How many holders of a packed page are lower than `row`.
    #[inline(always)]
    pub(super) fn rank(&self, row: usize) -> usize {
        let word = row / 64 % WORDS;
        let lower = self.holders.0[word] & !(u64::MAX << (row % 64));
        let [b, c, d] = self.before;
        let before = (u32::from_le_bytes([0, b, c, d]) >> (8 * word)) as u8;
        usize::from(before) + lower.count_ones() as usize
    }

    /// How many holders a packed page has.
    #[inline(always)]
    fn len(&self) -> usize {
        usize::from(self.before[WORDS - 2]) + self.holders.0[WORDS - 1].count_ones() as usize
    }

    /// Adds `change`, which is 1 or -1, to the counts of the words after `row`'s.
    #[inline(always)]
    fn recount(&mut self, row: usize, change: i8) {
        for (word, before) in self.before.iter_mut().enumerate() {
            *before = before.wrapping_add_signed(change * i8::from(word >= row / 64));
        }
    }

    #[inline(always)]
    pub fn is_dirty(&self) -> bool {
        self.dirty.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn mark_dirty(&self) {
        self.dirty.store(true, Ordering::Relaxed);
    }
}

/// # Safety
/// The page is an open, packed page of `T`, and the row is vacant.
#[inline]
pub(super) unsafe fn insert_packed<T>(page: &mut StoragePage, row: usize, value: T) {
    let (len, rank) = (page.len(), page.rank(row));
    // SAFETY: the caller promises a packed page of `T` with a vacant row, so `len` is less than
    // `PAGE`. After the resize it has room for `len + 1` values, of which `len` are there, and
    // `rank` is at most `len`.
    unsafe {
        if len == page.capacity.into() {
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
pub(super) unsafe fn remove_packed<T>(page: &mut StoragePage, row: usize) -> T {
    page.recount(row, -1);
    let (len, rank) = (page.len(), page.rank(row));
    // SAFETY: the caller promises a packed page of `T` that still has the row's value, so `len + 1`
    // values are there, and `rank` is at most `len`. The `len` that remain fit in the new capacity.
    unsafe {
        let place = page.values.cast::<T>().add(rank);
        let value = place.read();
        place.copy_from(place.add(1), len - rank);
        if len * 4 <= page.capacity.into() {
            resize_packed::<T>(page, len * 2);
        }
        value
    }
}

/// # Safety
/// The page is a packed page of `T`, with at most `capacity` values.
#[cold]
unsafe fn resize_packed<T>(page: &mut StoragePage, capacity: usize) {
    let layout = std::alloc::Layout::new::<T>();
    // SAFETY: a packed type has a size. Unless its `capacity` is 0, the page's block came from
    // `resize_block` with this layout and that capacity.
    page.values =
        unsafe { memory::resize_block(page.values, layout, page.capacity.into(), capacity) };
    page.capacity = capacity as u16;
}
