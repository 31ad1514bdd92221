//! How a page of default storage is laid out, and how an insert finds room in it.
//!
//! A page's values lie in a *block*, in the order of their rows, and only the rows that have *room*
//! take up space. A removal clears a bit and leaves the room. There are three layouts:
//!
//! - *Unpacked*: every row has room, so a value's index is its row.
//! - *Settled*: only the living entities have room, at the start of the same block, so that a query
//!   can run them as one slice whatever the holes between them. `settle` makes it so.
//!   If it then stands still, `compact` cuts its block to length.
//! - *Rare*: a few large values have a block of just their size.
#![allow(unsafe_code)]

use super::memory;
use super::ops::is_small;
use super::page_columns::PageColumns;
use super::room::EVERY_ROW;
use super::{Arrangement, RawColumn};
use crate::bits::{Bits, RowMask};

/// The most large values that have a block of their own size.
pub(super) const MOST_RARE: usize = 16;
/// Spawns fill a page from its lowest free row, so an insert makes room for the next few too.
const ROWS_AT_ONCE: usize = 16;

impl RawColumn {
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
            self.open(number, page_columns);
            self.expect_inserts(number, page_columns);
            return row;
        }
        let is_rare = !is_small(ops.layout) && (page.values.is_null() || page.capacity > 0);
        // Values in the first rows, one after another, are a kind of entity that is filling its page.
        let is_filling = row >= 2 && page.holders == RowMask::below(row);
        if page.rows_with_room().has(row) {
            self.expect_inserts(number, page_columns);
        } else if is_rare && page.holders.count() < MOST_RARE && !is_filling {
            let rows = page.holders | RowMask::one(row);
            self.open(number, page_columns);
            self.move_to_new_block(number, rows, page_columns);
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
                self.move_to_new_block(number, RowMask::ALL, page_columns);
            }
        } else if page.room.is_some() {
            let rooms = &page_columns.rooms;
            let has_moved = self
                .blocks()
                .block(number)
                .make_room(RowMask::below(end), rooms);
            self.revision += u64::from(has_moved);
        }
        self.expect_inserts(number, page_columns);
    }

    /// Notes that the page is about to be written and to gain holders, and makes it ready if it can be.
    #[inline]
    fn expect_inserts(&mut self, number: usize, page_columns: &PageColumns) {
        if self.settles {
            page_columns.unsettle(number);
        }
        let by_row = matches!(
            self.ty.0.ops.arrangement,
            Arrangement::Slots | Arrangement::Tag
        );
        let can_be_ready = by_row && self.watch().is_none();
        let page = &mut self.pages[number];
        *page.dirty.get_mut() = true;
        page.is_ready = can_be_ready && page.room.is_none() && page.capacity == 0;
    }

    /// Gives a page whose block is short, or that has none, a block with room for just `rows`. They
    /// include its holders.
    pub(super) fn move_to_new_block(
        &mut self,
        number: usize,
        rows: RowMask,
        page_columns: &PageColumns,
    ) {
        let layout = self.ty.0.ops.layout;
        let capacity = if rows.is_full() { 0 } else { rows.count() };
        let block = match capacity {
            0 => self.slabs.take(layout),
            _ => memory::new_block(layout, capacity),
        };
        // A lone value needs no table, which would weigh on a column that has little else. It is new,
        // so then nothing moves.
        let room = (capacity > 1)
            .then(|| page_columns.rooms.of(rows))
            .flatten();
        let indices = &room.as_deref().unwrap_or(&EVERY_ROW).indices;
        let own_capacity = self.own_capacity(&self.pages[number]);
        let (page, size) = (&mut self.pages[number], layout.size());
        // SAFETY: each holder has room in both blocks, at these indices, and the blocks are apart.
        // `&mut self` rules out any borrow of the values. Unless `own_capacity` is 0, the old block
        // came from `memory` with this layout and that capacity.
        unsafe {
            for row in page.holders.rows() {
                let to = block.add(usize::from(indices[row]) * size);
                to.copy_from_nonoverlapping(page.values.add(page.index_of(row) * size), size);
            }
            memory::resize_block(page.values, layout, own_capacity, 0);
        }
        page.set_block(block, capacity as u16);
        page.set_room(room, &page_columns.rooms);
        self.revision += 1;
    }
}
