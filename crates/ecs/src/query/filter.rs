//! Query filters: `With`, `Without`, `Changed` and `Or`, which narrow a query and fetch nothing.
#![allow(unsafe_code)]

use super::matcher::{Borrowed, BorrowedColumn, Matcher, Stateless, delegate_to_members};
use crate::bits::{Bits, PAGE, RowMask, SlotSet, locate};
use crate::error::Result;
use crate::system::{Binder, QueryClaims};
use crate::world::World;
use crate::world::declare::Readable;
use crate::world::reflect::ComponentType;
use crate::world::storage::{Arrangement, ColumnId, arrangement};
use std::marker::PhantomData;

/// The second argument of a [`Query`](super::Query): [`With`], [`Without`], [`Changed`], [`Or`], or
/// a tuple of filters that must all hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "filters are `With<T>`, `Without<T>`, `Changed<T>`, `Or<(…)>` and tuples of them",
    note = "to fetch several components, put them in one tuple: `Query<(&A, &B)>`"
)]
pub trait Filter: Matcher {}

/// A filter on what entities hold, and not on what changed: any without [`Changed`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a filter on what entities hold",
    note = "`Changed<T>` means since a system last ran, so it works only in a system's `Query`"
)]
pub trait MembershipFilter: Filter + Stateless {}

/// Matches the entities that have a `T`. It does not conflict with `&mut T`.
pub struct With<T>(pub(crate) PhantomData<T>);

/// Matches the entities that have no `T`.
pub struct Without<T>(pub(crate) PhantomData<T>);

/// Matches the entities that match any filter of the tuple.
pub struct Or<Filters>(pub(crate) PhantomData<Filters>);

/// Matches the entities whose `T` was inserted, or fetched as `&mut T`, since this system last
/// ran. [`Mut<T>`](crate::Mut) counts only real writes.
///
/// The first run sees every holder. A system does not see its own writes.
pub struct Changed<T>(pub(crate) PhantomData<T>);

/// Implements [`Matcher`] for a type that matches the holders of `T` and makes the given claim.
macro_rules! matches_holders {
    ([$($bounds:tt)*] $Type:ty, $claim:ident) => {
        impl<$($bounds)*> Matcher for $Type {
            type State = ColumnId;
            type Source = BorrowedColumn;
            const BOUNDED: bool = true;

            fn declare(claims: &mut QueryClaims) {
                claims.$claim(ComponentType::of::<T>());
            }

            fn bind(binder: &mut Binder) -> Result<ColumnId> {
                Ok(binder.world.columns.register::<T>()?.erase())
            }

            #[inline(always)]
            fn source(&id: &ColumnId, world: &World) -> Self::Source {
                BorrowedColumn::new(world.columns.column(id))
            }

            #[inline(always)]
            unsafe fn revision(column: Self::Source) -> Option<u64> {
                let may_move = const { matches!(arrangement::<T>(), Arrangement::Custom) };
                // SAFETY: the caller keeps the column borrowed.
                (!may_move).then_some(unsafe { column.get() }.column.revision())
            }

            #[inline(always)]
            unsafe fn pages(column: Self::Source, word: usize) -> u64 {
                // SAFETY: the caller keeps the column borrowed.
                unsafe { column.get() }.column.summary().word(word)
            }

            #[inline(always)]
            unsafe fn bits<B: Bits>(column: Self::Source, page: usize, pick: impl Fn(&RowMask) -> B + Copy) -> B {
                // SAFETY: the caller keeps the column borrowed.
                unsafe { column.get() }.holders(page, pick)
            }
        }

        impl<$($bounds)*> Stateless for $Type {
            #[inline(always)]
            fn find(world: &World) -> Self::Source {
                BorrowedColumn::new(world.columns.of::<T>())
            }
        }
    };
}

/// The methods of [`Matcher`] and [`Stateless`] that hand over to `$Inner`.
macro_rules! binds_as {
    ($Inner:ty) => {
        type State = <$Inner as Matcher>::State;
        type Source = <$Inner as Matcher>::Source;

        fn bind(binder: &mut Binder) -> Result<Self::State> {
            <$Inner>::bind(binder)
        }

        #[inline(always)]
        fn source(state: &Self::State, world: &World) -> Self::Source {
            <$Inner>::source(state, world)
        }

        #[inline(always)]
        unsafe fn revision(source: Self::Source) -> Option<u64> {
            // SAFETY: the source is the inner type's own, and the caller keeps it borrowed.
            unsafe { <$Inner>::revision(source) }
        }

        #[inline(always)]
        unsafe fn pages(_: Self::Source, _: usize) -> u64 {
            !0
        }
    };
}

pub(super) use {binds_as, matches_holders};

matches_holders!([T: Readable] With<T>, with);
impl<T: Readable> Filter for With<T> {}
impl<T: Readable> MembershipFilter for With<T> {}

impl<T: Readable> Matcher for Without<T> {
    const BOUNDED: bool = false;

    binds_as!(With<T>);

    fn declare(claims: &mut QueryClaims) {
        claims.without(ComponentType::of::<T>());
    }

    #[inline(always)]
    unsafe fn bits<B: Bits>(
        column: Self::Source,
        page: usize,
        pick: impl Fn(&RowMask) -> B + Copy,
    ) -> B {
        // SAFETY: `With<T>` has the same column as its source, and the caller keeps it borrowed.
        !unsafe { With::<T>::bits(column, page, pick) }
    }
}

impl<T: Readable> Stateless for Without<T> {
    #[inline(always)]
    fn find(world: &World) -> Self::Source {
        With::<T>::find(world)
    }
}

impl<T: Readable> Filter for Without<T> {}
impl<T: Readable> MembershipFilter for Without<T> {}

pub struct ChangedState {
    column: ColumnId,
    reader: usize,
    changes: SlotSet,
}

impl<T: Readable> Matcher for Changed<T> {
    type State = ChangedState;
    type Source = (BorrowedColumn, Borrowed<SlotSet>);
    const BOUNDED: bool = true;
    const REACTIVE: bool = true;

    fn declare(claims: &mut QueryClaims) {
        claims.changed(ComponentType::of::<T>());
    }

    fn bind(binder: &mut Binder) -> Result<ChangedState> {
        let column = With::<T>::bind(binder)?;
        let key = binder.key(&format!("changed:{}", ComponentType::of::<T>().name()));
        Ok(ChangedState {
            column,
            reader: binder.world.columns.column_mut(column).watch_changes(key),
            changes: SlotSet::default(),
        })
    }

    fn begin(state: &mut ChangedState, world: &World) {
        let watch = world.columns.column(state.column).started_watch();
        watch.take_changes(state.reader, &mut state.changes);
    }

    #[inline(always)]
    fn source(state: &ChangedState, world: &World) -> Self::Source {
        (
            With::<T>::source(&state.column, world),
            Borrowed::new(&state.changes),
        )
    }

    fn finish(state: &mut ChangedState, world: &World) {
        let watch = world.columns.column(state.column).started_watch();
        watch.skip_own_writes(state.reader);
    }

    #[inline(always)]
    unsafe fn pages((_, changes): Self::Source, word: usize) -> u64 {
        // SAFETY: the caller keeps the set of changes borrowed.
        unsafe { changes.get() }.pages().word(word)
    }

    #[inline(always)]
    unsafe fn bits<B: Bits>(
        (column, changes): Self::Source,
        page: usize,
        pick: impl Fn(&RowMask) -> B + Copy,
    ) -> B {
        // SAFETY: the caller keeps both the column and the set of changes borrowed.
        unsafe { With::<T>::bits(column, page, pick) & pick(changes.get().mask(page)) }
    }
}

impl<T: Readable> Filter for Changed<T> {}

macro_rules! tuple_filters {
    ($($M:ident $n:tt),*) => {
        impl<$($M: Filter),*> Filter for ($($M,)*) {}
        impl<$($M: Filter),*> Filter for Or<($($M,)*)> {}
        impl<$($M: MembershipFilter),*> MembershipFilter for ($($M,)*) {}
        impl<$($M: MembershipFilter),*> MembershipFilter for Or<($($M,)*)> {}

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($M: Filter),*> Matcher for Or<($($M,)*)> {
            const BOUNDED: bool = true $(&& $M::BOUNDED)*;
            const REACTIVE: bool = true $(&& $M::REACTIVE)*;

            delegate_to_members!($($M $n),*);

            fn declare(claims: &mut QueryClaims) {
                claims.optional(<($($M,)*)>::declare);
            }

            #[inline(always)]
            unsafe fn pages(source: Self::Source, word: usize) -> u64 {
                // SAFETY: the caller keeps every member's source borrowed.
                unsafe { 0 $(| $M::pages(source.$n, word))* }
            }

            #[inline(always)]
            unsafe fn bits<Out: Bits>(source: Self::Source, page: usize, pick: impl Fn(&RowMask) -> Out + Copy) -> Out {
                // SAFETY: the caller keeps every member's source borrowed.
                unsafe { !Out::ALL $(| $M::bits(source.$n, page, pick))* }
            }
        }

        impl<$($M: MembershipFilter),*> Stateless for Or<($($M,)*)> {
            #[inline(always)]
            fn find(world: &World) -> Self::Source {
                <($($M,)*)>::find(world)
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_filters);

/// A filter that leaves out a range of slots: its source is the first and the last, both included.
/// Only `for_each_with_others` and `for_each_pair` use it, to query the remaining matches.
pub struct Except(());

impl Matcher for Except {
    type State = std::convert::Infallible;
    type Source = (u32, u32);
    const BOUNDED: bool = false;

    fn declare(_: &mut QueryClaims) {}

    fn bind(_: &mut Binder) -> Result<Self::State> {
        Err(crate::error::Error::new(
            "`Others` comes from `for_each_with_others`, and is no parameter",
        ))
    }

    fn source(state: &Self::State, _: &World) -> Self::Source {
        match *state {}
    }

    #[inline(always)]
    unsafe fn pages((first, last): Self::Source, word: usize) -> u64 {
        let passed = if first == 0 { locate(last).0 } else { 0 };
        u64::MAX.unbounded_shl(passed.saturating_sub(word * 64) as u32)
    }

    #[inline(always)]
    unsafe fn bits<B: Bits>(
        (first, last): Self::Source,
        page: usize,
        pick: impl Fn(&RowMask) -> B + Copy,
    ) -> B {
        if page < locate(first).0 || page > locate(last).0 {
            return B::ALL;
        }
        let below = |slot: usize| RowMask::below(slot.saturating_sub(page * PAGE));
        pick(&(below(first as usize) | !below(last as usize + 1)))
    }
}

impl Filter for Except {}
