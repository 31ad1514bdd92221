//! How a component type's values are laid out, and the table of functions that work on a column
//! whose type is known only at run time.
#![allow(unsafe_code)]

use super::RawColumn;
use super::custom::{self, ErasedStorage, Held, Storage};
use super::page_columns::PageColumns;
use super::page_copy::{self, PageContents};
use crate::entity::{Entity, EntityTable};
use crate::value::rows::RowTarget;
use crate::world::declare::Readable;
use crate::world::reflect::AnyValue;
use std::alloc::Layout;
use std::any::Any;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// No values, only the bitset.
    Tag,
    /// The default: a block for each page, which `layout` arranges.
    Slots,
    /// Only the holders' values, indexed by *rank*: the number of holders in lower rows of the
    /// page.
    Packed,
    /// A [`Storage`].
    Custom,
}

/// The `storage = …` of a component declaration.
#[doc(hidden)]
pub struct StorageChoice<T> {
    arrangement: Arrangement,
    create: Option<fn() -> Box<dyn ErasedStorage>>,
    of: PhantomData<fn(T) -> T>,
}

impl<T: Send + Sync + 'static> StorageChoice<T> {
    pub const SLOTS: Self = Self::new(Arrangement::Slots, None);
    pub const PACKED: Self = Self::new(Arrangement::Packed, None);

    pub const fn custom<S: Storage<Held<T>>>() -> Self {
        Self::new(Arrangement::Custom, Some(custom::create::<T, S>))
    }

    const fn new(arrangement: Arrangement, create: Option<fn() -> Box<dyn ErasedStorage>>) -> Self {
        Self {
            arrangement,
            create,
            of: PhantomData,
        }
    }
}

#[inline(always)]
pub const fn arrangement<T: Readable>() -> Arrangement {
    match size_of::<T>() {
        0 => Arrangement::Tag,
        _ => T::STORAGE.arrangement,
    }
}

/// The size up to which a value is cheap to move.
pub const LARGEST_SMALL: usize = 32;

/// Whether values are cheap to move. Those are worth packing side by side, and worth copying so that
/// a loop vectorises. Larger ones fill cache lines by themselves.
pub const fn is_small(value: Layout) -> bool {
    value.size() <= LARGEST_SMALL && value.align() <= 16
}

/// Whether a few values of `T` get a block of their own size.
pub const fn may_be_rare<T>() -> bool {
    !is_small(Layout::new::<T>())
}

/// For `if const`. Unlike the arms of a `match`, a branch that it rules out is never compiled.
pub const fn is_arranged<T: Readable>(wanted: Arrangement) -> bool {
    arrangement::<T>() as u8 == wanted as u8
}

/// [`RawColumn`]'s typed methods for one type. Each is safe to call on a column of that type, as
/// the method of the same name is.
pub struct ColumnOps {
    pub layout: Layout,
    pub arrangement: Arrangement,
    pub needs_drop: bool,
    pub create_custom: Option<fn() -> Box<dyn ErasedStorage>>,
    pub get: unsafe fn(&RawColumn, u32) -> Option<&dyn Any>,
    pub put: unsafe fn(&mut RawColumn, Entity, AnyValue, &PageColumns),
    pub take: unsafe fn(&mut RawColumn, Entity, &PageColumns) -> Option<AnyValue>,
    pub copy_page: unsafe fn(&RawColumn, usize, RowTarget) -> Option<AnyValue>,
    pub overwrite_page:
        unsafe fn(&mut RawColumn, usize, Option<PageContents>, &EntityTable, &PageColumns),
    /// `take`, then drop.
    pub discard: unsafe fn(&mut RawColumn, Entity, &PageColumns),
}

impl ColumnOps {
    pub const fn of<T: Readable>() -> Self {
        Self {
            layout: Layout::new::<T>(),
            arrangement: arrangement::<T>(),
            needs_drop: std::mem::needs_drop::<T>(),
            create_custom: T::STORAGE.create,
            // SAFETY: the caller of `get` promises that the column holds `T`, and that nothing
            // writes the value while the reference lives.
            get: |column, slot| unsafe { column.get::<T>(slot).map(|value| value as _) },
            put: |column, entity, value, page_columns| {
                let value = value.downcast().expect("a value goes to its type's column");
                // SAFETY: the caller of `put` promises that the column holds `T`.
                drop(unsafe { column.put_out_of_line::<T>(entity, *value, page_columns) });
            },
            take: |column, entity, page_columns| {
                // SAFETY: the caller of `take` promises that the column holds `T`.
                Some(Box::new(unsafe {
                    column.take_out_of_line::<T>(entity, page_columns)
                }?))
            },
            copy_page: page_copy::copy::<T>,
            overwrite_page: page_copy::overwrite::<T>,
            discard: |column, entity, page_columns| {
                // SAFETY: the caller of `discard` promises that the column holds `T`.
                drop(unsafe { column.take_out_of_line::<T>(entity, page_columns) })
            },
        }
    }
}
