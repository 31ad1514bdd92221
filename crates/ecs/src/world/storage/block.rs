//! Moves the values within one page's block, to close the gaps between them or to open some.
#![allow(unsafe_code)]

use super::room::{Room, Rooms};
use super::{Arrangement, RawColumn, StoragePage};
use crate::bits::{PAGE, RowMask};
use std::sync::Arc;

/// Consecutive pages of a column with default storage. Those of one column can go to several threads.
pub struct Blocks<'c> {
    pages: &'c mut [StoragePage],
    /// The number of the first.
    first: usize,
    /// Of one value.
    size: usize,
}

/// A page that is unpacked or settled.
pub struct Block<'c> {
    pub page: &'c mut StoragePage,
    size: usize,
}

impl RawColumn {
    /// Whoever moves values through these must then raise the column's revision.
    #[inline(always)]
    pub(super) fn blocks(&mut self) -> Blocks<'_> {
        let ops = &self.ty.0.ops;
        assert!(ops.arrangement == Arrangement::Slots);
        Blocks {
            pages: &mut self.pages,
            first: 0,
            size: ops.layout.size(),
        }
    }
}

impl<'c> Blocks<'c> {
    /// Takes out the pages whose numbers are below `end`.
    pub fn split_off_below(&mut self, end: usize) -> Blocks<'c> {
        let len = (end - self.first).min(self.pages.len());
        let pages = self.pages.split_off_mut(..len).unwrap_or_default();
        let first = std::mem::replace(&mut self.first, end);
        Blocks {
            pages,
            first,
            ..*self
        }
    }

    #[inline(always)]
    pub fn block(&mut self, number: usize) -> Block<'_> {
        let page = &mut self.pages[number - self.first];
        assert!(!page.values.is_null());
        Block {
            page,
            size: self.size,
        }
    }
}

impl Block<'_> {
    /// Leaves the page only this room, which is within its own and includes its holders.
    pub fn close_gaps(&mut self, room: &Arc<Room>, rooms: &Rooms) {
        let old = self.page.room();
        debug_assert!((self.page.holders & !room.rows | room.rows & !old.rows).is_empty());
        let mut gaps = (old.rows & !room.rows)
            .rows()
            .take_while(|&gap| gap < room.end);
        let mut next = gaps.next();
        // Each run of values between two gaps moves down, lowest first.
        while let Some(gap) = next {
            next = gaps.next();
            let (from, to) = (usize::from(old.indices[gap]) + 1, room.indices[gap].into());
            let end = next.map_or(room.len, |next| room.indices[next].into());
            self.move_values(from, to, end - to);
        }
        self.page.set_room(Some(room.clone()), rooms);
    }

    /// Adds these rows to the page's room, and tells whether any of them had none. Its block must be
    /// long enough.
    #[inline(always)]
    pub fn make_room(&mut self, rows: RowMask, rooms: &Rooms) -> bool {
        let gaps = rows & !self.page.room().rows;
        if !gaps.is_empty() {
            self.open_gaps(gaps, rooms);
        }
        !gaps.is_empty()
    }

    fn open_gaps(&mut self, gaps: RowMask, rooms: &Rooms) {
        let old = self.page.room();
        let room = rooms.of(old.rows | gaps);
        let mut shift = room.as_ref().map_or(PAGE, |room| room.len) - old.len;
        let mut end = old.len;
        assert!(end + shift <= self.page.block_len());
        // Each run of values between two gaps moves up, highest first.
        for gap in gaps.rows_from_last() {
            let from = usize::from(old.indices[gap]);
            self.move_values(from, from + shift, end - from);
            (shift, end) = (shift - 1, from);
        }
        self.page.set_room(room, rooms);
    }

    /// Moves a run of values from the indices of their rows in the old room to those in the new.
    #[inline(always)]
    fn move_values(&self, from: usize, to: usize, len: usize) {
        if len > 0 {
            assert!(from.max(to) + len <= self.page.block_len());
            let (block, size) = (self.page.values, self.size);
            // SAFETY: the block has `block_len` values of this size, so both ranges are inside it. The page
            // is borrowed mutably, so nothing borrows a value. Both callers go in the order in which a
            // run overwrites only gaps and what has moved already, and then record the new room.
            unsafe {
                block
                    .add(to * size)
                    .copy_from(block.add(from * size), len * size)
            }
        }
    }
}
