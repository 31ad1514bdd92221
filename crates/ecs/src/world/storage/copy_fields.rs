//! What `#[component]` finds out about whether a value may be copied as bytes.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Whether every field of `T` is `Copy`. If so, nothing changes through a `&T`, and a reader may be
/// given a copy of its bytes.
pub struct CopyFields<T>(pub(crate) bool, PhantomData<fn(T) -> T>);

impl<T> CopyFields<T> {
    /// For a type that says nothing of its fields.
    pub const UNKNOWN: Self = Self(false, PhantomData);

    /// Records what `#[component]` found out about the fields.
    ///
    /// # Safety
    /// `only` is true only if every field of `T` is `Copy`.
    pub const unsafe fn new(only: bool) -> Self {
        // A later attribute may have rewritten the fields, and a copy must never own anything.
        Self(only && !std::mem::needs_drop::<T>(), PhantomData)
    }
}
