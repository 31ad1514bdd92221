//! Temporary copies of small components, which `for_each` passes to its closure so that the
//! compiler can vectorise a closure that branches.
//!
//! A closure that writes only sometimes compiles to a branch, as the compiler may not invent a
//! write. On a [`LocalCopy`], which is always written back, it compiles to a select. A page with
//! holes cannot be a slice, but its matches can once they are gathered in a [`GatherBuffer`].
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use super::lanes;
use super::row_list::{self, RowList};
use crate::bits::{Mask, PAGE};
use std::mem::MaybeUninit;
use std::ptr;

/// Larger values cost more to copy than a loop gains.
const LARGEST: usize = 32;
/// The most bytes that a query gathers for one row.
pub const WIDEST_ROW: usize = 64;

#[repr(C, align(16))]
struct AlignedBytes<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

/// Whether a `T` is worth copying, and fits where copies go.
pub const fn is_small<T>() -> bool {
    size_of::<T>() <= LARGEST && align_of::<T>() <= align_of::<AlignedBytes<0>>()
}

/// Stands in for a `&mut T`. A small value moves in, and moves back when this is dropped.
pub struct LocalCopy<'a, T> {
    original: &'a mut T,
    bytes: AlignedBytes<LARGEST>,
}

impl<'a, T> LocalCopy<'a, T> {
    /// # Safety
    /// The result is dropped, and not leaked.
    #[inline(always)]
    pub unsafe fn new(original: &'a mut T) -> Self {
        let mut bytes = AlignedBytes(MaybeUninit::uninit());
        if const { is_small::<T>() } {
            // SAFETY: `is_small` checked that `bytes` has the size and alignment for a `T`. The
            // original stays mutably borrowed, so nothing uses it until the drop, which the caller
            // promises, moves the value back.
            unsafe { bytes.0.as_mut_ptr().cast::<T>().write(ptr::read(original)) };
        }
        Self { original, bytes }
    }

    #[inline(always)]
    pub fn get(&mut self) -> &mut T {
        match const { is_small::<T>() } {
            // SAFETY: for a small `T`, `new` moved the value into `bytes`, and it stays there until
            // the drop.
            true => unsafe { &mut *self.bytes.0.as_mut_ptr().cast() },
            false => self.original,
        }
    }
}

impl<T> Drop for LocalCopy<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if const { is_small::<T>() } {
            // SAFETY: for a small `T`, `bytes` holds the value, and is not used again. The original
            // was moved out by `new`, so overwriting it loses nothing.
            unsafe { ptr::write(self.original, self.bytes.0.as_ptr().cast::<T>().read()) };
        }
    }
}

/// A buffer that holds the matches of one page side by side, column after column.
#[repr(align(64))]
pub struct GatherBuffer(AlignedBytes<{ WIDEST_ROW * PAGE }>);

/// The part of a [`GatherBuffer`] that no column has taken yet.
pub struct BufferSpace(*mut u8);

impl GatherBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        Self(AlignedBytes(MaybeUninit::uninit()))
    }

    #[inline(always)]
    pub fn free_space(&mut self) -> BufferSpace {
        BufferSpace(self.0.0.as_mut_ptr().cast())
    }
}

impl BufferSpace {
    /// Takes room for a page of `T`. Its size is a multiple of the buffer's alignment, so the next
    /// column is aligned too.
    ///
    /// # Safety
    /// `T` is small, and the sizes of all the types taken add up to [`WIDEST_ROW`] at most.
    #[inline(always)]
    pub unsafe fn take<T>(&mut self) -> *mut T {
        let taken = self.0.cast();
        // SAFETY: the caller keeps the sum of the sizes within `WIDEST_ROW`, so the new pointer is
        // inside the buffer or at its end.
        self.0 = unsafe { self.0.add(size_of::<T>() * PAGE) };
        taken
    }
}

/// The rows of a page that are to be gathered. They are listed only if a column needs that.
pub struct GatherRows<'a> {
    mask: Mask,
    pub len: usize,
    list: &'a mut RowList,
    is_listed: bool,
}

impl<'a> GatherRows<'a> {
    /// # Safety
    /// The CPU has the features that `cpu_has_vector_path` tests.
    #[inline(always)]
    pub unsafe fn new(mask: Mask, list: &'a mut RowList) -> Self {
        let (len, is_listed) = (mask.count(), false);
        Self {
            mask,
            len,
            list,
            is_listed,
        }
    }

    /// Whether it is faster to move the whole page with SIMD than these rows one by one.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn suits_simd<T>(&self) -> bool {
        // Miri runs no assembly.
        !cfg!(miri) && matches!(size_of::<T>(), 4 | 8) && self.len > 12 * size_of::<T>()
    }

    /// Visits each row with its index among them. Works in chunks of eight, so that the compiler
    /// unrolls the loop.
    #[inline(always)]
    fn for_each(&mut self, mut visit: impl FnMut(usize, usize)) {
        if !std::mem::replace(&mut self.is_listed, true) {
            // SAFETY: `fill` needs `popcnt`, and the caller of `new` promised a CPU that has it.
            #[allow(unused_unsafe)]
            unsafe {
                row_list::fill(self.list, &self.mask)
            };
        }
        let (chunks, rest) = self.list[..self.len].as_chunks::<8>();
        for (number, chunk) in chunks.iter().enumerate() {
            for (offset, &row) in chunk.iter().enumerate() {
                visit(number * 8 + offset, row.into());
            }
        }
        for (offset, &row) in rest.iter().enumerate() {
            visit(chunks.len() * 8 + offset, row.into());
        }
    }
}

/// Copies the bytes of these rows of a page to the start of `buffer`, side by side.
///
/// # Safety
/// Nothing is writing the rows. Both pointers have room for a page, and they do not overlap.
#[inline(never)]
pub unsafe fn gather<T>(page: *const T, rows: &mut GatherRows, buffer: *mut T) {
    #[cfg(target_arch = "x86_64")]
    if rows.suits_simd::<T>() {
        // SAFETY: `suits_simd` allows only sizes 4 and 8, and the caller of `GatherRows::new`
        // promised a CPU with AVX2 and `popcnt`. This function's caller promises that both pointers
        // have room for a page, and that nothing writes the rows.
        return unsafe { lanes::compress(size_of::<T>(), page.cast(), &rows.mask, buffer.cast()) };
    }
    // SAFETY: `row` and `place` are less than `PAGE`. The caller promises that both pointers have
    // room for a page and do not overlap, and that nothing writes the rows.
    rows.for_each(|place, row| unsafe {
        buffer.add(place).copy_from_nonoverlapping(page.add(row), 1)
    });
}

/// Moves gathered values back to their rows.
///
/// # Safety
/// [`gather`] moved them from just these rows of `page` to `buffer`, and the rows are still claimed
/// for writing. The page has values in no other row, and gains none meanwhile.
#[inline(never)]
pub unsafe fn scatter<T>(buffer: *const T, rows: &mut GatherRows, page: *mut T) {
    #[cfg(target_arch = "x86_64")]
    if rows.suits_simd::<T>() {
        // SAFETY: `suits_simd` allows only sizes 4 and 8, and the caller of `GatherRows::new`
        // promised a CPU with AVX2 and `popcnt`. The whole page may be written: the caller has
        // claimed these rows, and the others are vacant, so no other query uses this page.
        return unsafe { lanes::expand(size_of::<T>(), page.cast(), &rows.mask, buffer.cast()) };
    }
    // SAFETY: `row` and `place` are less than `PAGE`, and the caller has claimed the rows for
    // writing. Each value goes back to the row that it was moved out of, so none is lost.
    rows.for_each(|place, row| unsafe {
        page.add(row).copy_from_nonoverlapping(buffer.add(place), 1)
    });
}
