//! Gathers and scatters a page's values with AVX2's permute, 32 bytes at a time: `compress` removes
//! the holes between the chosen rows, and `expand` puts them back.
//!
//! The moves are assembly because they carry padding, pointers and vacant rows, none of which a
//! vector may hold in Rust.
#![allow(unsafe_code)]

use crate::bits::Mask;
use std::arch::asm;
use std::arch::x86_64::{__m256i, _mm_cvtsi64_si128, _mm256_cvtepu8_epi32};

/// The bytes that one permute moves, as eight lanes.
const STEP: usize = 32;

/// Permute tables. For each mask of the rows in one step, an entry has eight bytes: the source lane
/// of each lane.
struct PermuteTables<const CHOICES: usize> {
    compressing: [u64; CHOICES],
    expanding: [u64; CHOICES],
}

impl<const CHOICES: usize> PermuteTables<CHOICES> {
    const fn new() -> Self {
        let lanes_in_row = 8 / CHOICES.ilog2() as u64;
        let (mut compressing, mut expanding) = ([0; CHOICES], [0; CHOICES]);
        let mut choice = 0;
        while choice < CHOICES {
            let (mut lane, mut place) = (0, 0);
            while lane < 8 {
                if choice >> (lane / lanes_in_row) & 1 == 1 {
                    compressing[choice] |= lane << (8 * place);
                    expanding[choice] |= place << (8 * lane);
                    place += 1;
                }
                lane += 1;
            }
            choice += 1;
        }
        Self {
            compressing,
            expanding,
        }
    }
}

static EIGHT_ROWS: PermuteTables<256> = PermuteTables::new();
static FOUR_ROWS: PermuteTables<16> = PermuteTables::new();

/// Copies these rows of `page` to the start of `buffer`, and leaves the rest of `buffer` undefined.
///
/// # Safety
/// Both have room for a page of values of `size` bytes, which is 4 or 8. The rows may be read, and
/// all of `buffer` written. Other rows may be in any use: their bytes end up only in the undefined
/// part.
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn compress(size: usize, page: *const u8, rows: &Mask, buffer: *mut u8) {
    // SAFETY: `SIZE` equals `size`. The caller promises room for a page in both, and that `buffer`
    // may be written. Compressing only reads `page`, despite the cast.
    unsafe {
        match size {
            4 => permute::<4, false>(page.cast_mut(), rows, buffer),
            _ => permute::<8, false>(page.cast_mut(), rows, buffer),
        }
    }
}

/// Undoes [`compress`], and leaves the other rows of `page` undefined.
///
/// # Safety
/// Both have room for a page of values of `size` bytes, which is 4 or 8. All of `buffer` may be
/// read, and all of `page` written.
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn expand(size: usize, page: *mut u8, rows: &Mask, buffer: *const u8) {
    // SAFETY: `SIZE` equals `size`. The caller promises room for a page in both, and that `page`
    // may be written. Expanding only reads `buffer`, despite the cast.
    unsafe {
        match size {
            4 => permute::<4, true>(page, rows, buffer.cast_mut()),
            _ => permute::<8, true>(page, rows, buffer.cast_mut()),
        }
    }
}

/// # Safety
/// Both have room for a page of values of `SIZE` bytes, which is 4 or 8. All of the destination may
/// be written: `page` if `EXPANDS`, and else `buffer`. The chosen values may be read from the
/// other.
#[target_feature(enable = "avx2,popcnt")]
#[inline]
unsafe fn permute<const SIZE: usize, const EXPANDS: bool>(
    mut page: *mut u8,
    rows: &Mask,
    mut buffer: *mut u8,
) {
    let rows_in_step = STEP / SIZE;
    for word in rows.0 {
        for first in (0..64).step_by(rows_in_step) {
            let choice = (word >> first) as usize % (1 << rows_in_step);
            let order = match (SIZE, EXPANDS) {
                (4, false) => EIGHT_ROWS.compressing[choice],
                (4, true) => EIGHT_ROWS.expanding[choice],
                (_, false) => FOUR_ROWS.compressing[choice],
                (_, true) => FOUR_ROWS.expanding[choice],
            };
            let order: __m256i = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(order as i64));
            let (from, to) = if EXPANDS {
                (buffer, page)
            } else {
                (page, buffer)
            };
            // SAFETY: the steps cover the page exactly, and never get further into the buffer than
            // into the page, so each 32-byte access is in bounds. The caller allows all of the
            // destination to be written. Bytes past a step's own rows are overwritten by the next
            // step, or are left undefined.
            unsafe {
                asm!(
                    "vpermd {lanes}, {lanes}, [{from}]",
                    "vmovdqu [{to}], {lanes}",
                    lanes = inout(ymm_reg) order => _,
                    from = in(reg) from,
                    to = in(reg) to,
                    options(nostack, preserves_flags),
                );
                page = page.add(STEP);
                buffer = buffer.add(choice.count_ones() as usize * SIZE);
            }
        }
    }
}
