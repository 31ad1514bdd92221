//! Closes up and reopens the holes of a page, 32 bytes at a time, with AVX2's permute.
//!
//! The moves are assembly because they carry padding, pointers and vacant rows, none of which a
//! vector may hold in Rust.
#![allow(unsafe_code)]

use crate::bits::Mask;
use std::arch::asm;
use std::arch::x86_64::{__m256i, _mm_cvtsi64_si128, _mm256_cvtepu8_epi32};

/// The bytes that one permute moves, as eight lanes.
const STEP: usize = 32;

/// For each choice of a step's rows, the lane that each lane comes from, a byte each.
struct Orders<const CHOICES: usize> {
    closing: [u64; CHOICES],
    opening: [u64; CHOICES],
}

impl<const CHOICES: usize> Orders<CHOICES> {
    const fn new() -> Self {
        let lanes_in_row = 8 / CHOICES.ilog2() as u64;
        let (mut closing, mut opening) = ([0; CHOICES], [0; CHOICES]);
        let mut choice = 0;
        while choice < CHOICES {
            let (mut lane, mut place) = (0, 0);
            while lane < 8 {
                if choice >> (lane / lanes_in_row) & 1 == 1 {
                    closing[choice] |= lane << (8 * place);
                    opening[choice] |= place << (8 * lane);
                    place += 1;
                }
                lane += 1;
            }
            choice += 1;
        }
        Self { closing, opening }
    }
}

static EIGHT_ROWS: Orders<256> = Orders::new();
static FOUR_ROWS: Orders<16> = Orders::new();

/// Copies these rows of `page` to the start of `bench`, and leaves the rest of that undefined.
///
/// # Safety
/// Each has room for a page of values of `size` bytes, which is 4 or 8. The rows may be read, and
/// all of `bench` written. Other rows may be in any use: their bytes end up only where nothing is
/// defined.
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn close_up(size: usize, page: *const u8, rows: &Mask, bench: *mut u8) {
    // SAFETY: the same contract.
    unsafe {
        match size {
            4 => permute::<4, false>(page.cast_mut(), rows, bench),
            _ => permute::<8, false>(page.cast_mut(), rows, bench),
        }
    }
}

/// Undoes [`close_up`], and leaves the other rows of `page` undefined.
///
/// # Safety
/// Each has room as for `close_up`. All of `bench` may be read, and all of `page` written.
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn open_out(size: usize, page: *mut u8, rows: &Mask, bench: *const u8) {
    // SAFETY: the same contract.
    unsafe {
        match size {
            4 => permute::<4, true>(page, rows, bench.cast_mut()),
            _ => permute::<8, true>(page, rows, bench.cast_mut()),
        }
    }
}

/// # Safety
/// That of [`open_out`] if `OPENS`, and else that of [`close_up`].
#[target_feature(enable = "avx2,popcnt")]
#[inline]
unsafe fn permute<const SIZE: usize, const OPENS: bool>(
    mut page: *mut u8,
    rows: &Mask,
    mut bench: *mut u8,
) {
    let rows_in_step = STEP / SIZE;
    for word in rows.0 {
        for first in (0..64).step_by(rows_in_step) {
            let choice = (word >> first) as usize % (1 << rows_in_step);
            let order = match (SIZE, OPENS) {
                (4, false) => EIGHT_ROWS.closing[choice],
                (4, true) => EIGHT_ROWS.opening[choice],
                (_, false) => FOUR_ROWS.closing[choice],
                (_, true) => FOUR_ROWS.opening[choice],
            };
            let order: __m256i = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(order as i64));
            let (from, to) = if OPENS { (bench, page) } else { (page, bench) };
            // SAFETY: the steps cover the page exactly, and never get further into the bench than
            // into the page. What a step writes past its own rows, the next overwrites.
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
                bench = bench.add(choice.count_ones() as usize * SIZE);
            }
        }
    }
}
