//! Raw memory for values: whole pages carved from slabs, and the smaller blocks of packed and rare ones.
#![allow(unsafe_code)]

use crate::bits::PAGE;
use std::alloc::{self, Layout};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ptr::NonNull;

const CACHE_LINE: usize = 64;
/// Slabs double up to this size, which bounds the memory that is reserved but unused.
const LARGEST_SLAB: usize = 4 << 20;

/// Hands out pages, lowest address first, so that a scan runs through memory in one direction.
#[derive(Default)]
pub struct Slabs {
    slabs: Vec<(NonNull<u8>, Layout)>,
    free: BinaryHeap<Reverse<NonNull<u8>>>,
    pages: usize,
}

impl Slabs {
    /// With one slab of this size, which the caller carves up. Those of its blocks that fit a page may
    /// be given back.
    pub fn with_one_of(bytes: usize) -> (Self, *mut u8) {
        let layout = Layout::from_size_align(bytes.max(1), CACHE_LINE);
        let layout = layout.expect("a slab fits in memory");
        let (mut slabs, slab) = (Self::default(), allocate(layout));
        slabs.slabs.push((slab, layout));
        (slabs, slab.as_ptr())
    }

    /// Room for a page of values. `value` has a size, and is the same at every call.
    pub fn take(&mut self, value: Layout) -> *mut u8 {
        if let Some(Reverse(page)) = self.free.pop() {
            return page.as_ptr();
        }
        let page_size = array(value, PAGE).size();
        let count = self.pages.min(LARGEST_SLAB / page_size).max(1);
        let layout = array(value, count * PAGE).align_to(CACHE_LINE);
        let layout = layout.expect("a slab fits in memory");
        let slab = allocate(layout);
        self.slabs.push((slab, layout));
        self.pages += count;
        (1..count).for_each(|page| self.give_back(slab.as_ptr().wrapping_add(page * page_size)));
        slab.as_ptr()
    }

    pub fn bytes(&self) -> usize {
        self.slabs.iter().map(|(_, layout)| layout.size()).sum()
    }

    pub fn give_back(&mut self, page: *mut u8) {
        self.free.extend(NonNull::new(page).map(Reverse));
    }
}

impl Drop for Slabs {
    fn drop(&mut self) {
        for &(slab, layout) in &self.slabs {
            // SAFETY: it was allocated with this layout, and nothing else frees it.
            unsafe { alloc::dealloc(slab.as_ptr(), layout) };
        }
    }
}

/// A block for `capacity` values, which have a size.
pub fn new_block(value: Layout, capacity: usize) -> *mut u8 {
    allocate(array(value, capacity)).as_ptr()
}

/// Changes a block's capacity from `old` to `new` values, keeping the contents that fit. A block of
/// no capacity is just an aligned address.
///
/// # Safety
/// `value` has a size. Unless `old` is 0, `block` came from this function or [`new_block`], with
/// `value` and `old`.
pub unsafe fn resize_block(block: *mut u8, value: Layout, old: usize, new: usize) -> *mut u8 {
    let (old_layout, new_layout) = (array(value, old), array(value, new));
    match (old, new) {
        (0, 0) => aligned_address(value),
        (0, _) => new_block(value, new),
        (_, 0) => {
            // SAFETY: `old` is not 0 here, so the caller promises that this module allocated the
            // block with `old_layout`.
            unsafe { alloc::dealloc(block, old_layout) };
            aligned_address(value)
        }
        // SAFETY: `old` is not 0 here, so the caller promises that this module allocated the
        // block with `old_layout`. The new size is that of a valid layout, and is not zero, as
        // neither `new` nor the size of `value` is.
        _ => match unsafe { alloc::realloc(block, old_layout, new_layout.size()) } {
            moved if moved.is_null() => alloc::handle_alloc_error(new_layout),
            moved => moved,
        },
    }
}

/// A pointer that is not null and is good for any number of values of no size.
pub fn aligned_address(value: Layout) -> *mut u8 {
    std::ptr::without_provenance_mut(value.align())
}

/// Asks the CPU for memory that is about to be needed.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch reads nothing, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

fn array(value: Layout, count: usize) -> Layout {
    let size = value.size().checked_mul(count);
    let layout = size.and_then(|size| Layout::from_size_align(size, value.align()).ok());
    layout.expect("a page of this component fits in memory")
}

fn allocate(layout: Layout) -> NonNull<u8> {
    assert!(layout.size() > 0);
    // SAFETY: the assertion above has checked that the size is not zero.
    NonNull::new(unsafe { alloc::alloc(layout) })
        .unwrap_or_else(|| alloc::handle_alloc_error(layout))
}
