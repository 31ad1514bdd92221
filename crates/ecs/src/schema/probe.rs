//! What the attributes expand to, to find the schema of a type that may have none.
//!
//! `<SchemaProbe<T>>::SCHEMA` names the inherent constant if `T` meets its bounds, and otherwise
//! the one of [`NoSchema`]. So a field's type never has to implement anything.

#![allow(missing_docs)]

use std::any::TypeId;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{HasSchema, Schema, SchemaFn, foreign};
use crate::value::{Value, from_value, to_value};

pub struct SchemaProbe<T: ?Sized>(PhantomData<T>);

impl<T: HasSchema + ?Sized> SchemaProbe<T> {
    pub const SCHEMA: Option<SchemaFn> = Some(T::schema);
}

impl<T: Default + Serialize> SchemaProbe<T> {
    /// An opaque type starts as its default, if it has one.
    pub const OPAQUE: SchemaFn = || {
        let mut schema = Schema::opaque();
        schema.hints.initial = Some(|| to_value(&T::default()).ok());
        schema
    };
}

pub trait NoSchema {
    const SCHEMA: Option<SchemaFn> = None;
    const OPAQUE: SchemaFn = Schema::opaque;
}

impl<T: ?Sized> NoSchema for SchemaProbe<T> {}

pub const fn schema_or(own: Option<SchemaFn>, otherwise: SchemaFn) -> SchemaFn {
    match own {
        Some(own) => own,
        None => otherwise,
    }
}

pub fn accepts<T: DeserializeOwned>(value: &Value) -> bool {
    from_value::<T>(value).is_ok()
}

/// The schema of a `#[data]`, `#[state]` or `#[relation]` type, for [`argument_schema`].
pub struct ListedSchema(pub TypeId, pub SchemaFn);

inventory::collect!(ListedSchema);

/// The schema of a generic type's argument. The probe cannot see through a type parameter, so the
/// argument is looked up among the plain types and those that the attributes have listed.
pub fn argument_schema<T: ?Sized + 'static>() -> Schema {
    by_id(TypeId::of::<T>())
}

fn by_id(id: TypeId) -> Schema {
    let mut listed = inventory::iter::<ListedSchema>.into_iter();
    let found = foreign::by_id(id).or_else(|| Some(listed.find(|it| it.0 == id)?.1));
    found.unwrap_or(Schema::opaque)()
}
