//! How a type's values are arranged, and the operations on a column whose type is not known.
#![allow(unsafe_code)]

use super::RawColumn;
use super::custom::{self, Held, Keyed, Storage};
use super::page_copy::{self, PageContents};
use super::residents::Residents;
use crate::entity::EntityTable;
use crate::reflect::AnyValue;
use crate::{Entity, Readable};
use std::alloc::Layout;
use std::any::Any;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// No values, only the bitset.
    Tag,
    /// 256 values a page, indexed by row.
    Slots,
    /// Only the holders' values, indexed by rank.
    Packed,
    /// A [`Storage`].
    Custom,
}

/// The `storage = …` of a component declaration.
#[doc(hidden)]
pub struct StorageChoice<T> {
    arrangement: Arrangement,
    create: Option<fn() -> Box<dyn Keyed>>,
    of: PhantomData<fn(T) -> T>,
}

impl<T: Send + Sync + 'static> StorageChoice<T> {
    pub const SLOTS: Self = Self::new(Arrangement::Slots, None);
    pub const PACKED: Self = Self::new(Arrangement::Packed, None);

    pub const fn custom<S: Storage<Held<T>>>() -> Self {
        Self::new(Arrangement::Custom, Some(custom::create::<T, S>))
    }

    const fn new(arrangement: Arrangement, create: Option<fn() -> Box<dyn Keyed>>) -> Self {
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
    pub create_custom: Option<fn() -> Box<dyn Keyed>>,
    pub get: unsafe fn(&RawColumn, u32) -> Option<&dyn Any>,
    pub put: unsafe fn(&mut RawColumn, Entity, AnyValue, &Residents),
    pub take: unsafe fn(&mut RawColumn, Entity, &Residents) -> Option<AnyValue>,
    pub copy_page: unsafe fn(&RawColumn, usize) -> AnyValue,
    pub overwrite_page:
        unsafe fn(&mut RawColumn, usize, Option<PageContents>, &EntityTable, &Residents),
    /// `take`, then drop.
    pub discard: unsafe fn(&mut RawColumn, Entity, &Residents),
}

impl ColumnOps {
    pub const fn of<T: Readable>() -> Self {
        Self {
            layout: Layout::new::<T>(),
            arrangement: arrangement::<T>(),
            needs_drop: std::mem::needs_drop::<T>(),
            create_custom: T::STORAGE.create,
            // SAFETY: the caller vouches that the column holds `T`.
            get: |column, slot| unsafe { column.get::<T>(slot).map(|value| value as _) },
            put: |column, entity, value, residents| {
                let value = value.downcast().expect("a value goes to its type's column");
                // SAFETY: the caller vouches that the column holds `T`.
                drop(unsafe { column.put_out_of_line::<T>(entity, *value, residents) });
            },
            take: |column, entity, residents| {
                // SAFETY: the caller vouches that the column holds `T`.
                Some(Box::new(unsafe {
                    column.take_out_of_line::<T>(entity, residents)
                }?))
            },
            copy_page: page_copy::copy::<T>,
            overwrite_page: page_copy::overwrite::<T>,
            discard: |column, entity, residents| {
                // SAFETY: the caller vouches that the column holds `T`.
                drop(unsafe { column.take_out_of_line::<T>(entity, residents) })
            },
        }
    }
}
