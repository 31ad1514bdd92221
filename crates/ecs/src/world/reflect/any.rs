//! Values of types that are known only at run time.

use super::codec::ErasedValue;
use super::{AnyValue, ComponentType, DataType, ResourceType};
use crate::world::declare::Component;
use serde::{Serialize, Serializer};
use std::any::Any;
use std::fmt;

/// A component value of any type.
pub struct AnyComponent {
    pub(crate) ty: ComponentType,
    pub(crate) value: AnyValue,
}

impl AnyComponent {
    /// Forgets the type of `value`.
    pub fn new<T: Component>(value: T) -> Self {
        let (ty, value) = (ComponentType::of::<T>(), Box::new(value));
        Self { ty, value }
    }

    /// The type of the value.
    pub fn component_type(&self) -> ComponentType {
        self.ty
    }

    /// The value, unless the type is transient.
    pub fn value(&self) -> Option<ValueRef<'_>> {
        ValueRef::new(self.ty.data(), &*self.value)
    }
}

/// A resource value of any type.
pub struct AnyResource {
    pub(crate) ty: ResourceType,
    pub(crate) value: AnyValue,
}

impl AnyResource {
    /// The value, unless the type is transient.
    pub fn value(&self) -> Option<ValueRef<'_>> {
        ValueRef::new(self.ty.data(), &*self.value)
    }
}

/// A borrowed value of any saved type, to print or to serialize.
#[derive(Clone, Copy)]
pub struct ValueRef<'a>(&'a dyn ErasedValue);

impl<'a> ValueRef<'a> {
    pub(crate) fn new(ty: &DataType, value: &'a dyn Any) -> Option<Self> {
        Some(Self((ty.codec?.view)(value)))
    }
}

impl Serialize for ValueRef<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize(self.0, serializer)
    }
}

impl fmt::Debug for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
