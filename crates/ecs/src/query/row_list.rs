//! Turns the mask of a page with holes into a list of rows.
//!
//! A loop that finds each next row by clearing the mask's lowest bit makes each entity wait for the
//! last, and mispredicts the end of every word. A list is filled with no branch, and its loop ends
//! once.

use crate::bits::{Mask, PAGE};

/// Up to this many rows, finding them bit by bit is cheaper than filling a list.
pub const FEW: usize = 48;

/// For each byte, the positions of its bits, a byte each from the lowest.
static POSITIONS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// A page's rows, with eight spare bytes because `fill` always writes eight at a time.
pub type RowList = [u8; PAGE + 8];

/// Puts the rows at the start of `list`, lowest first. Only the AVX2 loops use it.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "popcnt"))]
pub fn fill(list: &mut RowList, rows: &Mask) {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let (mut len, mut first) = (0, 0);
    for byte in rows.0.map(u64::to_le_bytes).as_flattened() {
        let positions = POSITIONS[usize::from(*byte)] + first;
        list[len % PAGE..][..8].copy_from_slice(&positions.to_le_bytes());
        len += byte.count_ones() as usize;
        // It wraps only after the last byte.
        first = first.wrapping_add(8 * EACH_BYTE);
    }
}
