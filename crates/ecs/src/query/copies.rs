//! Copies of small components, which `for_each` lends in their place so that branching code vectorises.
//!
//! A closure that writes only sometimes compiles to a branch, as the compiler may not invent a
//! write. On a [`Spare`], which is always written back, it compiles to a select. And a page with
//! holes is no slice, but its matches are one once they are gathered in a [`Bench`].
#![allow(unsafe_code)]

use crate::bits::PAGE;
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

/// Visits each row with its place in the list. The eights unroll.
#[inline(always)]
fn for_each_row(rows: &[u8], mut visit: impl FnMut(usize, usize)) {
    let (eights, rest) = rows.as_chunks::<8>();
    for (number, eight) in eights.iter().enumerate() {
        for (offset, &row) in eight.iter().enumerate() {
            visit(number * 8 + offset, row.into());
        }
    }
    for (offset, &row) in rest.iter().enumerate() {
        visit(eights.len() * 8 + offset, row.into());
    }
}

/// Puts `take` of each of these rows of a page side by side.
///
/// # Safety
/// `take` is sound for each of the rows, and `bench` has room for them.
#[inline(never)]
pub unsafe fn gather<T>(page: *const T, rows: &[u8], bench: *mut T, take: impl Fn(*const T) -> T) {
    // SAFETY: the caller's promises.
    for_each_row(rows, |place, row| unsafe {
        bench.add(place).write(take(page.add(row)))
    });
}

/// Moves gathered values back to their rows.
///
/// # Safety
/// They were moved out of just these rows, which are still claimed for writing.
#[inline(never)]
pub unsafe fn scatter<T>(bench: *const T, rows: &[u8], page: *mut T) {
    // SAFETY: the caller's promises. Each value goes over the bytes that it left behind.
    for_each_row(rows, |place, row| unsafe {
        page.add(row).write(bench.add(place).read())
    });
}
