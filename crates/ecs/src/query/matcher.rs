//! Finds the entities that a query matches, by combining its columns' bitsets a page at a time.
//! Query data and filters both implement `Matcher`.
#![allow(unsafe_code)]

use crate::bits::{Bits, PAGE, RowMask, SetBits, Whole, locate, slot_at};
use crate::entity::{Entity, EntityTable};
use crate::error::Result;
use crate::system::{Binder, QueryClaims};
use crate::world::World;
use crate::world::storage::{ColumnView, RawColumn, StoragePage};
use std::ptr::NonNull;

/// A reference without its lifetime, which the `Query` that holds it carries instead.
pub struct Borrowed<T: ?Sized>(NonNull<T>);

// SAFETY: it is used only as a `&T`, which is `Send` when `T` is `Sync`.
unsafe impl<T: Sync + ?Sized> Send for Borrowed<T> {}
// SAFETY: it is used only as a `&T`, which is `Sync` when `T` is.
unsafe impl<T: Sync + ?Sized> Sync for Borrowed<T> {}

impl<T: ?Sized> Borrowed<T> {
    #[inline(always)]
    pub fn new(value: &T) -> Self {
        Self(NonNull::from(value))
    }

    /// # Safety
    /// The borrow that made this lasts for `'a`.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> &'a T {
        // SAFETY: the pointer came from a `&T`, whose borrow the caller promises lasts for `'a`.
        unsafe { self.0.as_ref() }
    }
}

impl<T: ?Sized> Clone for Borrowed<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Borrowed<T> {}

/// A [`ColumnView`] without its lifetime.
#[derive(Clone, Copy)]
pub struct BorrowedColumn(Borrowed<RawColumn>, Borrowed<[StoragePage]>);

impl BorrowedColumn {
    #[inline(always)]
    pub fn new(column: &RawColumn) -> Self {
        Self(Borrowed::new(column), Borrowed::new(column.view().pages))
    }

    /// # Safety
    /// The borrow that made this lasts for `'a`.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> ColumnView<'a> {
        // SAFETY: both came from the borrow of the column, which the caller promises lasts for `'a`.
        let (column, pages) = unsafe { (self.0.get(), self.1.get()) };
        ColumnView { column, pages }
    }
}

/// A condition on entities. Its unsafe methods need the borrows that made the source to last.
pub trait Matcher {
    /// What a system keeps between runs.
    type State: Send + 'static;
    /// What a query holds while it lives.
    type Source: Copy + Send + Sync;
    /// Whether every match holds some component. Only living entities do, so the set of living
    /// entities need not be checked as well.
    const BOUNDED: bool;
    /// Whether only entities that changed match.
    const REACTIVE: bool = false;

    fn declare(claims: &mut QueryClaims);
    fn bind(binder: &mut Binder) -> Result<Self::State>;
    #[inline(always)]
    fn begin(_state: &mut Self::State, _world: &World) {}
    fn source(state: &Self::State, world: &World) -> Self::Source;
    #[inline(always)]
    fn finish(_state: &mut Self::State, _world: &World) {}

    /// A number that goes up whenever a match, or the address of its value, may have changed,
    /// spawns and despawns aside. `None` if there is no such number.
    #[inline(always)]
    unsafe fn revision(_source: Self::Source) -> Option<u64> {
        None
    }

    /// A bit for each of the 64 pages from `word * 64` on, set if the page may hold a match.
    unsafe fn pages(source: Self::Source, word: usize) -> u64;
    /// The matches in a page. `pick` chooses the whole mask for iteration, or one bit for a
    /// look-up.
    unsafe fn bits<B: Bits>(
        source: Self::Source,
        page: usize,
        pick: impl Fn(&RowMask) -> B + Copy,
    ) -> B;
}

/// A condition that needs no memory of earlier runs, and so works outside systems.
pub trait Stateless: Matcher {
    fn find(world: &World) -> Self::Source;
}

/// The methods of [`Matcher`] that pass through to each member of a tuple.
macro_rules! delegate_to_members {
    ($($M:ident $n:tt),*) => {
        type State = ($($M::State,)*);
        type Source = ($($M::Source,)*);

        fn bind(binder: &mut Binder) -> Result<Self::State> {
            Ok(($($M::bind(binder)?,)*))
        }

        #[inline(always)]
        fn begin(state: &mut Self::State, world: &World) {
            $($M::begin(&mut state.$n, world);)*
        }

        #[inline(always)]
        fn source(state: &Self::State, world: &World) -> Self::Source {
            ($($M::source(&state.$n, world),)*)
        }

        #[inline(always)]
        fn finish(state: &mut Self::State, world: &World) {
            $($M::finish(&mut state.$n, world);)*
        }

        #[inline(always)]
        unsafe fn revision(source: Self::Source) -> Option<u64> {
            // SAFETY: the caller keeps every member's source borrowed.
            Some(unsafe { 0 $(+ $M::revision(source.$n)?)* })
        }
    };
}

pub(super) use delegate_to_members;

macro_rules! all_of {
    ($($M:ident $n:tt),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($M: Matcher),*> Matcher for ($($M,)*) {
            const BOUNDED: bool = false $(|| $M::BOUNDED)*;
            const REACTIVE: bool = false $(|| $M::REACTIVE)*;

            delegate_to_members!($($M $n),*);

            fn declare(claims: &mut QueryClaims) {
                $($M::declare(claims);)*
            }

            #[inline(always)]
            unsafe fn pages(source: Self::Source, word: usize) -> u64 {
                // SAFETY: the caller keeps every member's source borrowed.
                unsafe { !0 $(& $M::pages(source.$n, word))* }
            }

            #[inline(always)]
            unsafe fn bits<Out: Bits>(source: Self::Source, page: usize, pick: impl Fn(&RowMask) -> Out + Copy) -> Out {
                // SAFETY: the caller keeps every member's source borrowed.
                unsafe { Out::ALL $(& $M::bits(source.$n, page, pick))* }
            }
        }

        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($M: Stateless),*> Stateless for ($($M,)*) {
            #[inline(always)]
            fn find(world: &World) -> Self::Source {
                ($($M::find(world),)*)
            }
        }
    };
}

crate::tuples::for_each_tuple!(all_of);

/// The living entities that match `M`.
pub struct QueryMatches<'w, M: Matcher> {
    pub entities: &'w EntityTable,
    pub source: M::Source,
}

impl<M: Matcher> Clone for QueryMatches<'_, M> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Matcher> Copy for QueryMatches<'_, M> {}

impl<'w, M: Matcher> QueryMatches<'w, M> {
    #[inline(always)]
    pub fn new(state: &'w M::State, world: &'w World) -> Self {
        let (entities, source) = (&world.entities, M::source(state, world));
        Self { entities, source }
    }

    #[inline(always)]
    pub fn mask(&self, page: usize) -> RowMask {
        self.bits(page, |mask| *mask)
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        let (page, row) = locate(entity.slot);
        self.entities.is_current(entity) && self.bits(page, move |mask| mask.has(row))
    }

    #[inline(always)]
    fn bits<B: Bits>(&self, page: usize, pick: impl Fn(&RowMask) -> B + Copy) -> B {
        // SAFETY: the source is borrowed for `'w`, which outlives `self`.
        let bits = unsafe { M::bits(self.source, page, pick) };
        match M::BOUNDED {
            true => bits,
            false => bits & pick(self.entities.alive().mask(page)),
        }
    }

    /// A number that stays the same only while the matches and the addresses of their values do.
    /// There is none unless `M` is `BOUNDED`, as only then does each match's spawn and despawn
    /// change one of the columns.
    #[inline(always)]
    pub fn revision(&self) -> Option<u64> {
        // SAFETY: the source is borrowed for `'w`, which outlives `self`.
        unsafe { M::revision(self.source) }.filter(|_| M::BOUNDED)
    }

    /// The pages that may hold a match, in order.
    #[inline(always)]
    pub fn pages(self) -> MatchingPages<'w, M> {
        self.pages_from(0)
    }

    #[inline(always)]
    pub fn pages_from(self, first: usize) -> MatchingPages<'w, M> {
        MatchingPages {
            matches: self,
            next_word: first / 64,
            wanted: u64::MAX << (first % 64),
            pending: SetBits(0),
        }
    }

    /// A bit for each of the 64 pages from `word * 64` on that may hold a match.
    #[inline(always)]
    pub fn pages_in(&self, word: usize) -> u64 {
        // SAFETY: the source is borrowed for `'w`, which outlives `self`.
        let pages = unsafe { M::pages(self.source, word) };
        match M::BOUNDED {
            true => pages,
            false => pages & self.entities.alive().pages().word(word),
        }
    }

    /// Each of the pages with its matches, which are worked out only when they are asked for.
    #[inline(always)]
    pub fn lazily<Pages>(self, pages: Pages) -> LazyPages<'w, M, Pages> {
        LazyPages(self, pages)
    }

    pub fn slots(self) -> impl Iterator<Item = u32> {
        let slots = move |page| self.mask(page).rows().map(move |row| slot_at(page, row));
        self.pages().flat_map(slots)
    }

    pub fn is_empty(&self) -> bool {
        self.pages().all(|page| self.mask(page).is_empty())
    }
}

pub struct MatchingPages<'w, M: Matcher> {
    matches: QueryMatches<'w, M>,
    next_word: usize,
    /// Masks out the pages of the next word that come before the first one asked for.
    wanted: u64,
    pending: SetBits,
}

impl<'w, M: Matcher> MatchingPages<'w, M> {
    /// With each page's matches, from the slot `from` on.
    #[inline(always)]
    pub fn with_rows(self, from: usize) -> PageRows<'w, M> {
        PageRows(self, from)
    }
}

/// Each page with its matches. It is not a closure, so that it is sure to be inlined into the AVX2
/// loops.
pub struct PageRows<'w, M: Matcher>(MatchingPages<'w, M>, usize);

impl<M: Matcher> Iterator for PageRows<'_, M> {
    type Item = (usize, RowMask);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, RowMask)> {
        let page = self.0.next()?;
        let mut rows = self.0.matches.mask(page);
        if page * PAGE < self.1 {
            rows = rows & !RowMask::below(self.1 % PAGE);
        }
        Some((page, rows))
    }
}

/// The matches in a page.
pub trait PageMatches: Copy {
    fn mask(self) -> RowMask;

    /// What is known without the mask, if the world is settled.
    fn whole(self) -> Whole;
}

impl PageMatches for RowMask {
    #[inline(always)]
    fn mask(self) -> RowMask {
        self
    }

    #[inline(always)]
    fn whole(self) -> Whole {
        Whole::UNKNOWN
    }
}

impl<M: Matcher> PageMatches for (QueryMatches<'_, M>, usize) {
    #[inline(always)]
    fn mask(self) -> RowMask {
        self.0.mask(self.1)
    }

    #[inline(always)]
    fn whole(self) -> Whole {
        self.0.bits(self.1, |_| Whole::UNKNOWN)
    }
}

/// Like [`PageRows`], it is not a closure.
pub struct LazyPages<'w, M: Matcher, Pages>(QueryMatches<'w, M>, Pages);

impl<'w, M: Matcher, Pages: Iterator<Item = usize>> Iterator for LazyPages<'w, M, Pages> {
    type Item = (usize, (QueryMatches<'w, M>, usize));

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let page = self.1.next()?;
        Some((page, (self.0, page)))
    }
}

impl<M: Matcher> Iterator for MatchingPages<'_, M> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(bit) = self.pending.next() {
                return Some((self.next_word - 1) * 64 + bit);
            }
            if self.next_word >= self.matches.entities.alive().pages().word_count() {
                return None;
            }
            let wanted = std::mem::replace(&mut self.wanted, u64::MAX);
            self.pending = SetBits(self.matches.pages_in(self.next_word) & wanted);
            self.next_word += 1;
        }
    }
}
