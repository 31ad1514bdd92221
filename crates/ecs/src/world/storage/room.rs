//! Which rows of a page have room for a value, when not all of them do, and where each one's is.

use crate::bits::{PAGE, RowMask};
use crate::lock::Lock;
use std::sync::Arc;

/// For each row of a page, the index of its value in the page's block.
pub type Indices = [u8; PAGE];

/// The rows that have room. Their values lie side by side, lowest row first.
#[derive(Clone)]
// Apart from the count of references, which changes while other cores have the rows in their caches.
#[repr(C, align(64))]
pub struct Room {
    pub rows: RowMask,
    /// How many they are.
    pub len: usize,
    /// One past the highest of them.
    pub end: usize,
    /// For each row, how many lower rows have room. A table, as counting bits is slow on a CPU
    /// with no instruction for it, and a loop can read one whatever the page's layout.
    pub indices: Indices,
}

/// For each byte, how many of its bits are lower than each bit: a byte each, from the lowest.
const LOWER_BITS: &[u64; 256] = &{
    let mut table = [0; 256];
    let mut byte = 1_usize;
    while byte < 256 {
        let above_lowest = EACH_BYTE << 8 << (8 * byte.trailing_zeros());
        table[byte] = table[byte & (byte - 1)] + above_lowest;
        byte += 1;
    }
    table
};

/// The most rooms that are kept for reuse. One thread may keep giving back those that another makes.
const MOST_SPARE: usize = 256;

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// That of an unpacked page.
pub static EVERY_ROW: Room = {
    let mut indices = [0; PAGE];
    let mut row = 0;
    while row < PAGE {
        indices[row] = row as u8;
        row += 1;
    }
    Room {
        rows: RowMask([!0; _]),
        len: PAGE,
        end: PAGE,
        indices,
    }
};

/// The indices of a page that has room for one row, whichever that is.
pub static ONE_ROW: Indices = [0; PAGE];

impl Room {
    #[inline]
    pub fn new(rows: RowMask) -> Self {
        let (mut indices, mut lower) = ([0; PAGE], 0_u64);
        let bytes = rows.0.map(u64::to_le_bytes);
        for (eight, &byte) in (indices.as_chunks_mut().0.iter_mut()).zip(bytes.as_flattened()) {
            let within = LOWER_BITS[usize::from(byte)];
            // An index is at most 255, so no byte carries into the next.
            *eight = (within + lower * EACH_BYTE).to_le_bytes();
            lower += (within >> 56) + u64::from(byte >> 7);
        }
        Self {
            rows,
            len: lower as usize,
            end: rows.last().map_or(0, |last| last + 1),
            indices,
        }
    }
}

/// Makes rooms. The columns of a page nearly always ask for the same one, one after another, and
/// then share it.
#[derive(Default)]
#[repr(align(64))]
pub struct Rooms(Lock<Stock>);

#[derive(Default)]
struct Stock {
    latest: Option<Arc<Room>>,
    /// Those that no page uses, kept for their memory.
    spare: Vec<Arc<Room>>,
}

impl Rooms {
    /// `None` stands for every row.
    pub fn of(&self, rows: RowMask) -> Option<Arc<Room>> {
        if rows.is_full() {
            return None;
        }
        let Stock { latest, spare } = &mut *self.0.lock();
        if latest.as_ref().is_none_or(|latest| latest.rows != rows) {
            spare.extend(latest.take().filter(is_unused));
            let mut room = spare.pop().unwrap_or_else(|| Arc::new(EVERY_ROW.clone()));
            *Arc::make_mut(&mut room) = Room::new(rows);
            *latest = Some(room);
        }
        latest.clone()
    }

    #[inline]
    pub fn give_back(&self, room: Option<Arc<Room>>) {
        if let Some(room) = room.filter(is_unused) {
            let spare = &mut self.0.lock().spare;
            spare.extend((spare.len() < MOST_SPARE).then_some(room));
        }
    }
}

#[inline]
fn is_unused(room: &Arc<Room>) -> bool {
    Arc::strong_count(room) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn index_is_the_number_of_lower_rows_with_room() {
        let mixed = RowMask([0x8000_0000_0000_00f1, 1, 0, 0xf0f0_3c81_7e55_aa02]);
        for rows in [mixed, !mixed, RowMask::NONE, !RowMask::NONE] {
            let room = Room::new(rows);
            assert!((0..PAGE).all(|row| usize::from(room.indices[row]) == rows.rank(row)));
        }
    }
}
