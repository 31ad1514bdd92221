//! Run-time descriptions of component and resource types.

use super::{AnyComponent, AnyResource, DataType};
use crate::schema::{Schema, SchemaFn};
use crate::value::rows::RowCodec;
use crate::world::constraints::Constraints;
use crate::world::declare::{Readable, Resource};
use crate::world::storage::ColumnOps;
use crate::world::{LinkHooks, ReverseColumn};
use serde::Deserializer;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

pub struct ComponentInfo {
    pub data: DataType,
    pub ops: ColumnOps,
    pub rows: Option<RowCodec>,
    pub constraints: Constraints,
    pub link_hooks: Option<LinkHooks>,
}

/// A [`ComponentInfo`] that is known to describe `T`.
#[doc(hidden)]
pub struct Description<T>(ComponentInfo, PhantomData<fn(T) -> T>);

impl<T: Readable> Description<T> {
    pub const NEW: Self = Self::with_links(None);

    /// For a type that links entities, with the functions that keep those links consistent.
    pub(crate) const fn with_links(link_hooks: Option<LinkHooks>) -> Self {
        let info = ComponentInfo {
            data: T::DECLARATION.0,
            ops: ColumnOps::of::<T>(),
            rows: T::DECLARATION.2,
            constraints: T::CONSTRAINTS,
            link_hooks,
        };
        Self(info, PhantomData)
    }
}

/// Whether the type of this name is an annotation: the engine's record of where data came from.
/// Annotations are in snapshots and saves, but no tick reads them, so checksums, comparisons of
/// saves and every list of a world's types or values leave them out.
pub(crate) fn is_annotation(name: &str) -> bool {
    name.starts_with("quadrille:annotation.")
}

/// A component type.
#[derive(Clone, Copy)]
pub struct ComponentType(pub(crate) &'static ComponentInfo);

/// A resource type.
#[derive(Clone, Copy)]
pub struct ResourceType(&'static DataType);

impl ComponentType {
    /// The description of `T`.
    #[inline]
    pub const fn of<T: Readable>() -> Self {
        Self(&T::DESCRIPTION.0)
    }

    /// Whether the type has no size, and so costs one bit an entity.
    pub fn is_tag(self) -> bool {
        self.0.ops.layout.size() == 0
    }

    /// Whether only the world writes it, as with names and parents.
    pub(crate) fn is_managed(self) -> bool {
        self.0.link_hooks.is_some()
    }

    /// Whether it is the links of a relation. Insert those once their targets are alive.
    pub fn is_relation(self) -> bool {
        self.0
            .link_hooks
            .is_some_and(|hooks| hooks.attach.is_some())
    }

    pub(crate) fn reverse(self) -> Option<ReverseColumn> {
        self.0.link_hooks?.reverse
    }

    pub(crate) fn is_derived(self) -> bool {
        self.0.link_hooks.is_some_and(|hooks| hooks.is_derived)
    }

    /// Whether a loader can write it, and so whether a dump should.
    pub(crate) fn is_loadable(self) -> bool {
        (!self.is_managed() || self.is_relation()) && !is_annotation(self.name())
    }

    #[inline]
    pub(crate) fn data(self) -> &'static DataType {
        &self.0.data
    }
}

impl ResourceType {
    /// The description of `T`.
    #[inline]
    pub const fn of<T: Resource>() -> Self {
        Self(&T::DESCRIPTION.0)
    }

    #[inline]
    pub(crate) fn data(self) -> &'static DataType {
        self.0
    }
}

macro_rules! describes_a_type {
    ($Type:ident, $Value:ident) => {
        impl $Type {
            /// The name in levels and saves.
            pub fn name(self) -> &'static str {
                (self.data().name)()
            }

            /// The names that it may have in older saves, by `renamed_from` on it or on its
            /// generic arguments.
            pub fn old_names(self) -> Vec<String> {
                self.data().old_names()
            }

            /// The name in Rust, with its modules.
            pub fn rust_name(self) -> &'static str {
                (self.data().rust_name)()
            }

            /// What its values look like. A transient type is opaque.
            pub fn schema(self) -> Schema {
                (self.data().schema)()
            }

            /// The function behind [`schema`](Self::schema), which is smaller to carry around.
            pub fn schema_fn(self) -> SchemaFn {
                self.data().schema
            }

            /// Whether its values are left out of saves.
            pub fn is_transient(self) -> bool {
                self.data().codec.is_none()
            }

            /// Reads a value of this type. Errors come back through `D::Error::custom`.
            pub fn deserialize<'de, D: Deserializer<'de>>(
                self,
                input: D,
            ) -> Result<$Value, D::Error> {
                let value = self.data().deserialize(input)?;
                Ok($Value { ty: self, value })
            }
        }

        impl PartialEq for $Type {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.data().id == other.data().id
            }
        }

        impl Eq for $Type {}

        impl Hash for $Type {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.data().id.hash(hasher);
            }
        }

        impl fmt::Debug for $Type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.data().label())
            }
        }
    };
}

describes_a_type!(ComponentType, AnyComponent);
describes_a_type!(ResourceType, AnyResource);
