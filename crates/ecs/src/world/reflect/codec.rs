//! What every declared type has in common: a name, and, unless it is transient, a way to copy,
//! print, write and read its values.

use super::short_type_name;
use crate::schema::{Schema, SchemaFn};
use crate::value::history::TypeHistory;
use crate::value::rows::{RowCodec, WriteSlice};
use crate::value::{Decoder, Encoder, ValueError, migration};
use crate::world::declare::Data;
use serde::Deserializer;
use serde::de::Error as _;
use std::any::{Any, TypeId, type_name};
use std::fmt::Debug;

pub type AnyValue = Box<dyn Any + Send + Sync>;

pub trait ErasedValue: erased_serde::Serialize + Debug {}
impl<T: serde::Serialize + Debug> ErasedValue for T {}

/// A [`DataType`] that is known to describe `T`.
#[doc(hidden)]
pub struct Declaration<T>(
    pub(crate) DataType,
    pub(crate) Option<Copier<T>>,
    // Apart from the `DataType`, so that it is compiled only for components.
    pub(crate) Option<RowCodec>,
);

/// `T`'s `Clone`, for generic code that has no `T: Clone` bound. It is a constant, so calls inline.
pub struct Copier<T> {
    pub clone: fn(&T) -> T,
    pub to_vec: fn(&[T]) -> Vec<T>,
    pub assign: fn(&mut [T], &[T]),
    /// Copies the values to a save's rows.
    pub to_rows: Option<WriteSlice<T>>,
}

impl<T: 'static> Declaration<T> {
    pub const fn transient(name: fn() -> &'static str) -> Self {
        let ty = DataType {
            name,
            rust_name: type_name::<T>,
            id: TypeId::of::<T>(),
            codec: None,
            history: TypeHistory::NONE,
            schema: Schema::opaque,
        };
        Self(ty, None, None)
    }

    pub const fn saved(name: fn() -> &'static str) -> Self
    where
        T: Data,
    {
        let mut declaration = Self::transient(name);
        declaration.0.codec = Some(&Codec {
            clone: |value| Box::new(typed::<T>(value).clone()),
            view: |value| typed::<T>(value),
            deserialize: |input| Ok(Box::new(erased_serde::deserialize::<T>(input)?)),
            encode_list: |list, encoder| {
                typed::<Vec<T>>(list)
                    .iter()
                    .try_for_each(|value| encoder.encode(value))
            },
            decode_list: |decoder, count| {
                // The count comes from a file, so at most one page is allocated up front.
                let mut list = Vec::<T>::with_capacity(count.min(crate::bits::PAGE));
                for _ in 0..count {
                    list.push(decoder.decode()?);
                }
                Ok(Box::new(list))
            },
            list_len: |list| typed::<Vec<T>>(list).len(),
            list_item: |list, place| Some(typed::<Vec<T>>(list).get(place)?),
        });
        declaration.1 = Some(Copier {
            clone: T::clone,
            to_vec: <[T]>::to_vec,
            assign: <[T]>::clone_from_slice,
            to_rows: RowCodec::slice_writer::<T>(),
        });
        declaration.2 = RowCodec::of::<T>();
        declaration
    }

    pub const fn with_schema(mut self, schema: SchemaFn) -> Self {
        self.0.schema = schema;
        self
    }

    pub const fn with_history(mut self, history: TypeHistory) -> Self {
        self.0.history = history;
        self
    }
}

fn typed<T: 'static>(value: &dyn Any) -> &T {
    value
        .downcast_ref()
        .expect("a codec gets values of its own type")
}

#[derive(Clone, Copy)]
pub struct DataType {
    pub name: fn() -> &'static str,
    pub rust_name: fn() -> &'static str,
    pub id: TypeId,
    /// `None` for a transient type.
    pub codec: Option<&'static Codec>,
    pub history: TypeHistory,
    pub schema: SchemaFn,
}

pub struct Codec {
    pub clone: fn(&dyn Any) -> AnyValue,
    pub view: fn(&dyn Any) -> &dyn ErasedValue,
    deserialize: fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<AnyValue>,
    /// Encodes the values of a `Vec`, one after another.
    pub encode_list: fn(&dyn Any, &mut Encoder) -> Result<(), ValueError>,
    /// Decodes so many values into a `Vec`.
    pub decode_list: fn(&mut Decoder, usize) -> Result<AnyValue, ValueError>,
    pub list_len: fn(&dyn Any) -> usize,
    pub list_item: fn(&dyn Any, usize) -> Option<&dyn Any>,
}

impl Codec {
    fn read<'de, D: Deserializer<'de>>(&self, input: D) -> Result<AnyValue, D::Error> {
        (self.deserialize)(&mut <dyn erased_serde::Deserializer>::erase(input))
            .map_err(D::Error::custom)
    }
}

impl DataType {
    pub fn saved(&self) -> &'static Codec {
        self.codec.expect("the type is not transient")
    }

    /// The Rust name without its modules, for messages.
    pub fn label(&self) -> String {
        short_type_name((self.rust_name)())
    }

    /// The Rust name without its modules and its arguments, as serde has it.
    pub fn ident(&self) -> String {
        let label = self.label();
        label.split('<').next().unwrap_or_default().to_owned()
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(&self, input: D) -> Result<AnyValue, D::Error> {
        let Some(codec) = self.codec else {
            let name = (self.name)();
            return Err(D::Error::custom(format!(
                "`{name}` is transient, so it cannot be loaded"
            )));
        };
        if !self.history.migrates_itself && migration::is_due(&self.history) {
            return migration::migrated(&self.history, input, |input| codec.read(input));
        }
        codec.read(input)
    }
}
