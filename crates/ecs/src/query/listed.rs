//! The loop over many matches that do not lie side by side, which goes by a list of them.
//!
//! A loop that finds each next row by clearing the mask's lowest bit makes each entity wait for the
//! last, and mispredicts the end of every word. A list is filled with no branch, and its loop ends
//! once. Only the AVX2 loops use one.
#![allow(unsafe_code)]

use super::QueryData;
use super::kernel::Loops;
use crate::bits::{FEW, PAGE, RowMask};
use crate::world::storage::{EVERY_ROW, Indices};
use std::arch::x86_64::{_mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_shuffle_epi8};

/// What to list for each row, if this loop suits the rows.
///
/// Flat data lists the indices of the values, which spares it a look-up in each column. So all its
/// columns must have the same room, and for certain, and not by the chance of their history. Other
/// data lists the rows themselves.
///
/// # Safety
/// The cursor was made for `rows`, and its columns are borrowed for `'a`.
#[inline(always)]
pub unsafe fn indices<'a, D: QueryData>(
    cursor: &D::Cursor,
    page: usize,
    rows: RowMask,
    loops: Loops,
) -> Option<&'a Indices> {
    let RowMask([a, b, c, d]) = rows;
    // A whole word is a slice.
    if rows.count() <= FEW || a == !0 || b == !0 || c == !0 || d == !0 {
        return None;
    }
    let (mut indices, mut is_shared) = (&EVERY_ROW.indices, true);
    if D::IS_FLAT {
        let settled_rows = loops.settled_rows(page);
        // SAFETY: the caller keeps the cursor's columns borrowed for `'a`.
        unsafe {
            D::each_page(cursor, &mut |page| {
                indices = &page.room().indices;
                is_shared &=
                    settled_rows.map_or(page.holders.is_full(), |rows| page.room().rows == *rows);
            });
        }
    }
    is_shared.then_some(indices)
}

/// # Safety
/// The cursor was made for rows that match and are claimed as `D` needs for `'a`. The list is what
/// [`fill`] made of them and their [`indices`].
#[inline(always)]
pub unsafe fn fold<'a, D: QueryData, Acc>(
    cursor: D::Cursor,
    list: &[u8],
    mut acc: Acc,
    mut step: impl FnMut(Acc, D::Item<'a>) -> Acc,
) -> Acc {
    // SAFETY: each entry stands for one of the rows, once. With flat data it is the index of that
    // row's value in every column, and a run from row 0 counts the values from index 0. With other
    // data it is the row.
    unsafe {
        let cursor = if D::IS_FLAT {
            D::run_from(&cursor, 0)
        } else {
            cursor
        };
        for &entry in list {
            acc = step(acc, D::item(&cursor, entry.into()));
        }
    }
    acc
}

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

/// A byte for each row of a page, and eight spare ones because `fill` always writes eight at a time.
pub type RowList = [u8; PAGE + 8];

/// Puts the entry that `indices` has for each of the rows at the start of `list`, lowest row first,
/// and returns them. The rows come as the words of their mask.
#[target_feature(enable = "ssse3,popcnt")]
pub fn fill<'l>(
    list: &'l mut RowList,
    low: (u64, u64),
    high: (u64, u64),
    indices: &Indices,
) -> &'l [u8] {
    let words = [low.0, low.1, high.0, high.1];
    if std::ptr::eq(indices, &EVERY_ROW.indices) {
        return fill_with(list, words, |first, positions| {
            positions + first as u64 * (u64::MAX / 0xff)
        });
    }
    fill_with(list, words, |first, positions| {
        let eight = i64::from_le_bytes(indices.as_chunks().0[first / 8]);
        let picked = _mm_shuffle_epi8(
            _mm_cvtsi64_si128(eight),
            _mm_cvtsi64_si128(positions as i64),
        );
        _mm_cvtsi128_si64(picked) as u64
    })
}

/// `entries` takes the first of eight rows and the [`POSITIONS`] of those that are to be listed.
#[inline(always)]
fn fill_with(list: &mut RowList, words: [u64; 4], entries: impl Fn(usize, u64) -> u64) -> &[u8] {
    let mut len = 0;
    for (place, &byte) in words
        .map(u64::to_le_bytes)
        .as_flattened()
        .iter()
        .enumerate()
    {
        let entries = entries(place * 8, POSITIONS[usize::from(byte)]);
        list[len % PAGE..][..8].copy_from_slice(&entries.to_le_bytes());
        len += byte.count_ones() as usize;
    }
    &list[..len]
}
