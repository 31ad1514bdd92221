//! Lays out the values of a page of default storage: packs it, and makes room in it again.
//!
//! A page's values lie in a *block*, in the order of their rows, and only the rows that have *room*
//! take up space. A removal clears a bit and leaves the room. There are three layouts:
//!
//! - *Open*: every row has room, so a value's index is its row.
//! - *Settled*: after despawns, the values have closed ranks at the start of the same block, so that
//!   a query can run them as one slice. See [`RawColumn::settle`].
//! - *Rare*: a few large values have a block of just their size.
#![allow(unsafe_code)]

use super::memory;
use super::ops::is_small;
use super::page_columns::PageColumns;
use super::room::Room;
use super::{Arrangement, RawColumn};
use crate::bits::{Bits, Mask, PAGE};

/// The most large values that have a block of their own size.
pub(super) const MOST_RARE: usize = 16;
/// Spawns fill a page from its lowest free row, so an insert makes room for the next few too.
const ROWS_AT_ONCE: usize = 16;

impl RawColumn {
    /// Makes the column's pages [settle](Self::settle) from now on, if its values are small.
    pub(super) fn start_settling(&mut self, page_columns: &PageColumns) {
        let ops = &self.ty().0.ops;
        if !self.settles && ops.arrangement == Arrangement::Slots && is_small(ops.layout) {
            self.settles = true;
            (self.summary().iter()).for_each(|number| page_columns.unsettle(number));
        }
    }

    /// Packs an open page of a column that settles, if its holders are all the entities that are
    /// `alive` in it. `room` keeps the room of those rows from one column to the next.
    ///
    /// A component that only some of them hold is left as it is. A query seldom has just its
    /// holders as matches, and it may well come and go in every tick.
    #[inline]
    pub(super) fn settle(&mut self, number: usize, alive: Mask, room: &mut Option<Room>) {
        let page = &mut self.pages[number];
        page.takes_inserts = false;
        if page.holders != alive || page.lie_side_by_side(alive) {
            return;
        }
        let (size, indices) = (self.ty.0.ops.layout.size(), page.indices());
        let last = alive.last().expect("an empty set lies side by side");
        let gaps = page.rows_with_room() & !alive & Mask::below(last);
        let mut gaps = gaps.rows().map(|row| usize::from(indices[row]));
        let mut gap = gaps.next();
        let mut to = gap.unwrap_or(0);
        // Each run of values between two gaps moves down, lowest first.
        while let Some(from) = gap.map(|gap| gap + 1) {
            gap = gaps.next();
            let len = gap.unwrap_or(usize::from(indices[last]) + 1) - from;
            // SAFETY: the block has a value's size for each row with room, so both ranges are in
            // it. What is overwritten is a gap, which holds no value, or has moved down already.
            // `&mut self` rules out any borrow of the values.
            unsafe { move_values(page.values, from, to, len, size) };
            to += len;
        }
        self.set_room(number, room.get_or_insert_with(|| Room::new(alive)));
    }

    /// Opens the page if need be, makes room for the row, and returns the index of its value.
    #[inline(never)]
    pub(super) fn make_room_for(
        &mut self,
        number: usize,
        row: usize,
        page_columns: &PageColumns,
    ) -> usize {
        let (ops, page) = (&self.ty.0.ops, self.page(number));
        if ops.arrangement != Arrangement::Slots {
            self.open(number, page_columns).takes_inserts = true;
            return row;
        }
        let is_rare = !is_small(ops.layout) && (page.values.is_null() || page.capacity > 0);
        // Values in the first rows, one after another, are a kind of entity that is filling its page.
        let is_filling = row >= 2 && page.holders == Mask::below(row);
        if page.rows_with_room().has(row) {
            self.expect_inserts(number, page_columns);
        } else if is_rare && page.holders.count() < MOST_RARE && !is_filling {
            let rows = page.holders | Mask::one(row);
            self.open(number, page_columns);
            self.move_to_new_block(number, rows);
        } else {
            let end = (row + 1).next_multiple_of(ROWS_AT_ONCE);
            self.make_room_below(number, end, page_columns);
        }
        self.pages[number].index_of(row)
    }

    /// Opens the page if need be, and makes room for every row below `end`, so that the index of
    /// each is its row. The column has default storage, or is a tag's.
    pub(super) fn make_room_below(
        &mut self,
        number: usize,
        end: usize,
        page_columns: &PageColumns,
    ) {
        let page = self.page(number);
        if page.values.is_null() || page.capacity > 0 {
            self.open(number, page_columns);
            if self.ty.0.ops.arrangement == Arrangement::Slots {
                self.move_to_new_block(number, Mask::ALL);
            }
        } else if let Some(old) = &page.room
            && let mut gaps = Mask::below(end) & !old.rows
            && !gaps.is_empty()
        {
            let room = Room::new(old.rows | gaps);
            let size = self.ty.0.ops.layout.size();
            let (mut shift, mut run_end) = (gaps.count(), old.rows.count());
            // Each run of values between two gaps moves up, highest first.
            while let Some(gap) = gaps.last() {
                let from = usize::from(old.indices[gap]);
                // SAFETY: the block has room for every row, and a run ends up at the indices of its
                // rows in the new room. What is overwritten is past the old values, or has moved
                // up already. `&mut self` rules out any borrow of the values.
                unsafe { move_values(page.values, from, from + shift, run_end - from, size) };
                (shift, run_end) = (shift - 1, from);
                gaps = gaps & !Mask::one(gap);
            }
            self.set_room(number, &room);
        }
        self.expect_inserts(number, page_columns);
    }

    /// Notes that the page's holders are about to change. Until it next settles, an insert into an
    /// open page has no more to do than to write.
    #[inline]
    fn expect_inserts(&mut self, number: usize, page_columns: &PageColumns) {
        if self.settles {
            page_columns.unsettle(number);
        }
        let page = &mut self.pages[number];
        page.takes_inserts = page.room.is_none() && page.capacity == 0;
    }

    /// Gives a page that is rare, or has no holder, a block with room for just `rows`. They include
    /// its holders.
    fn move_to_new_block(&mut self, number: usize, rows: Mask) {
        let (layout, room) = (self.ty.0.ops.layout, Room::new(rows));
        let capacity = if rows.is_full() { 0 } else { rows.count() };
        let block = match capacity {
            0 => self.slabs.take(layout),
            _ => memory::new_block(layout, capacity),
        };
        let (page, size) = (&mut self.pages[number], layout.size());
        // SAFETY: each holder has room in both blocks, at these indices, and the blocks are apart.
        // `&mut self` rules out any borrow of the values. Unless its `capacity` is 0, the old block
        // came from `memory` with this layout and that capacity.
        unsafe {
            for row in page.holders.rows() {
                let to = block.add(usize::from(room.indices[row]) * size);
                to.copy_from_nonoverlapping(page.values.add(page.index_of(row) * size), size);
            }
            memory::resize_block(page.values, layout, page.capacity.into(), 0);
        }
        (page.values, page.capacity) = (block, capacity as u16);
        // A lone value needs no table, which would weigh on a column that has little else.
        if capacity != 1 {
            self.set_room(number, &room);
        }
    }

    /// Records where a page's values now are.
    #[inline]
    pub(super) fn set_room(&mut self, number: usize, room: &Room) {
        self.revision += 1;
        let page = &mut self.pages[number];
        page.takes_inserts = false;
        if room.rows.is_full() {
            return self.spare_rooms.extend(page.room.take());
        }
        match page.room.take().or_else(|| self.spare_rooms.pop()) {
            Some(spare) => **page.room.insert(spare) = room.clone(),
            None => page.room = Some(Box::new(room.clone())),
        }
    }
}

/// Moves `len` values of `size` bytes from one index of a block to another.
///
/// # Safety
/// Both ranges are inside the block, and nothing borrows either.
#[inline(always)]
unsafe fn move_values(block: *mut u8, from: usize, to: usize, len: usize, size: usize) {
    debug_assert!(from.max(to) + len <= PAGE);
    if len > 0 {
        // SAFETY: the caller promises that both ranges are inside the block, and not borrowed.
        unsafe {
            block
                .add(to * size)
                .copy_from(block.add(from * size), len * size)
        }
    }
}
