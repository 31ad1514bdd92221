//! A temporary copy of a small component, which `for_each` passes to its closure so that the
//! compiler can vectorise a closure that branches.
//!
//! A closure that writes only sometimes compiles to a branch, as the compiler may not invent a
//! write. On a [`LocalCopy`], which is always written back, it compiles to a select. Nor may
//! the compiler invent a read, so a rule also gets a [`ReadCopy`] of what it only reads.
#![allow(unsafe_code)]

use crate::world::declare::Readable;
use crate::world::storage::{self, LARGEST_SMALL};
use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::ptr;

#[repr(C, align(16))]
struct AlignedBytes(MaybeUninit<[u8; LARGEST_SMALL]>);

/// Whether a `T` is worth copying, and fits where copies go.
const fn is_small<T>() -> bool {
    storage::is_small(Layout::new::<T>()) && align_of::<T>() <= align_of::<AlignedBytes>()
}

/// Stands in for a `&mut T`. A small value moves in, and moves back when this is dropped.
pub struct LocalCopy<'a, T> {
    original: &'a mut T,
    bytes: AlignedBytes,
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

/// Room for a copy of a value that is only read.
pub struct ReadCopy(AlignedBytes);

impl Default for ReadCopy {
    #[inline(always)]
    fn default() -> Self {
        Self(AlignedBytes(MaybeUninit::uninit()))
    }
}

impl ReadCopy {
    /// A copy of the value, if it is small and only its address could tell. Else the value itself.
    #[inline(always)]
    pub fn of<'a, T: Readable>(&'a mut self, value: &'a T) -> &'a T {
        if const { !is_small::<T>() || !T::COPY_FIELDS.0 } {
            return value;
        }
        let copy = self.0.0.as_mut_ptr().cast::<T>();
        // SAFETY: `is_small` checked that the bytes have the size and alignment for a `T`. Every field
        // is `Copy`, so the copy owns nothing, and nothing changes through a reference to it.
        unsafe {
            copy.copy_from_nonoverlapping(value, 1);
            &*copy
        }
    }
}
