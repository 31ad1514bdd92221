//! Copies of small components, which `for_each` lends in their place so that branching code vectorises.
//!
//! A closure that writes only sometimes compiles to a branch, as the compiler may not invent a
//! write. On a [`Spare`], which is always written back, it compiles to a select. And a page with
//! holes is no slice, but its matches are one once they are gathered in a [`Bench`].
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use super::lanes;
use super::row_list::{self, RowList};
use crate::bits::{Mask, PAGE};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

/// Larger values cost more to copy than a loop gains.
const LARGEST: usize = 32;
/// The most bytes that a query gathers for one row.
pub const WIDEST_ROW: usize = 64;

#[repr(C, align(16))]
struct Room<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

/// Whether a `T` is worth copying, and fits where copies go.
pub const fn is_small<T>() -> bool {
    size_of::<T>() <= LARGEST && align_of::<T>() <= align_of::<Room<0>>()
}

/// Whether every field of `T` is `Copy`. If so, nothing changes through a `&T`, and a reader may be
/// lent a copy of its bytes.
pub struct CopyFields<T>(pub(super) bool, PhantomData<fn(T) -> T>);

impl<T> CopyFields<T> {
    /// For a type that says nothing of its fields.
    pub const UNKNOWN: Self = Self(false, PhantomData);

    /// What the attribute found.
    ///
    /// # Safety
    /// `only` is true only if every field of `T` is `Copy`.
    pub const unsafe fn new(only: bool) -> Self {
        // A later attribute may have rewritten the fields, and a copy must never own anything.
        Self(only && !std::mem::needs_drop::<T>(), PhantomData)
    }
}

/// Stands in for a `&mut T`. A small value moves in, and moves back when this is dropped.
pub struct Spare<'a, T> {
    home: &'a mut T,
    room: Room<LARGEST>,
}

impl<'a, T> Spare<'a, T> {
    /// # Safety
    /// The result is dropped, and not leaked.
    #[inline(always)]
    pub unsafe fn new(home: &'a mut T) -> Self {
        let mut room = Room(MaybeUninit::uninit());
        if const { is_small::<T>() } {
            // SAFETY: a small value fits, and nothing can use its home until the drop refills it.
            unsafe { room.0.as_mut_ptr().cast::<T>().write(ptr::read(home)) };
        }
        Self { home, room }
    }

    #[inline(always)]
    pub fn get(&mut self) -> &mut T {
        match const { is_small::<T>() } {
            // SAFETY: `new` moved the value there.
            true => unsafe { &mut *self.room.0.as_mut_ptr().cast() },
            false => self.home,
        }
    }
}

impl<T> Drop for Spare<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if const { is_small::<T>() } {
            // SAFETY: the value moves back, over the bytes that it left behind.
            unsafe { ptr::write(self.home, self.room.0.as_ptr().cast::<T>().read()) };
        }
    }
}

/// Room for the matches of one page, column after column.
#[repr(align(64))]
pub struct Bench(Room<{ WIDEST_ROW * PAGE }>);

/// The part of a [`Bench`] that no column has taken yet.
pub struct Vacancy(*mut u8);

impl Bench {
    #[inline(always)]
    pub fn new() -> Self {
        Self(Room(MaybeUninit::uninit()))
    }

    #[inline(always)]
    pub fn vacancy(&mut self) -> Vacancy {
        Vacancy(self.0.0.as_mut_ptr().cast())
    }
}

impl Vacancy {
    /// Room for a page of `T`. A page's bytes are a multiple of the bench's alignment.
    ///
    /// # Safety
    /// `T` is small, and the sizes of all the types taken add up to [`WIDEST_ROW`] at most.
    #[inline(always)]
    pub unsafe fn take<T>(&mut self) -> *mut T {
        let taken = self.0.cast();
        // SAFETY: by the sum of the sizes, it stays within the bench.
        self.0 = unsafe { self.0.add(size_of::<T>() * PAGE) };
        taken
    }
}

/// The rows of a page that are to be gathered. They are listed only if a column needs that.
pub struct Picked<'a> {
    mask: Mask,
    pub len: usize,
    list: &'a mut RowList,
    is_listed: bool,
}

impl<'a> Picked<'a> {
    /// # Safety
    /// The CPU has the vector path.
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

    /// Whether values of `T` move faster by vectors, holes and all, than one by one.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn suit_lanes<T>(&self) -> bool {
        // Miri runs no assembly.
        !cfg!(miri) && matches!(size_of::<T>(), 4 | 8) && self.len > 12 * size_of::<T>()
    }

    /// Visits each row with its place among them. The eights unroll.
    #[inline(always)]
    fn for_each(&mut self, mut visit: impl FnMut(usize, usize)) {
        if !std::mem::replace(&mut self.is_listed, true) {
            // SAFETY: by `new`, the CPU has the features.
            #[allow(unused_unsafe)]
            unsafe {
                row_list::fill(self.list, &self.mask)
            };
        }
        let (eights, rest) = self.list[..self.len].as_chunks::<8>();
        for (number, eight) in eights.iter().enumerate() {
            for (offset, &row) in eight.iter().enumerate() {
                visit(number * 8 + offset, row.into());
            }
        }
        for (offset, &row) in rest.iter().enumerate() {
            visit(eights.len() * 8 + offset, row.into());
        }
    }
}

/// Puts the bytes of these rows of a page side by side.
///
/// # Safety
/// Nothing is writing the rows, and both pointers have room for a page.
#[inline(never)]
pub unsafe fn gather<T>(page: *const T, rows: &mut Picked, bench: *mut T) {
    #[cfg(target_arch = "x86_64")]
    if rows.suit_lanes::<T>() {
        // SAFETY: the caller's promises, and by `Picked::new` the CPU has the features.
        return unsafe { lanes::close_up(size_of::<T>(), page.cast(), &rows.mask, bench.cast()) };
    }
    // SAFETY: the caller's promises.
    rows.for_each(|place, row| unsafe {
        bench.add(place).copy_from_nonoverlapping(page.add(row), 1)
    });
}

/// Moves gathered values back to their rows.
///
/// # Safety
/// They were moved out of just these rows, which are still claimed for writing. The page has no
/// value but in the rows of `holders`, and gains none meanwhile.
#[inline(never)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub unsafe fn scatter<T>(bench: *const T, rows: &mut Picked, holders: &Mask, page: *mut T) {
    #[cfg(target_arch = "x86_64")]
    if rows.suit_lanes::<T>() && rows.mask == *holders {
        // SAFETY: as in `gather`. The other rows are vacant, so no other query is in this page.
        return unsafe { lanes::open_out(size_of::<T>(), page.cast(), &rows.mask, bench.cast()) };
    }
    // SAFETY: the caller's promises. Each value goes over the bytes that it left behind.
    rows.for_each(|place, row| unsafe {
        page.add(row).copy_from_nonoverlapping(bench.add(place), 1)
    });
}
