//! The deserializer that makes a typed value of a [`Value`].
//!
//! While a save is loaded, it also lets a type gain its first field or lose its last, and notes
//! each field that is dropped.

use std::marker::PhantomData;

use serde::de::value::U64Deserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::error::{Result, check_f32, deeper};
use super::migration::{is_empty_newtype, is_loading, note_dropped, try_newtype};
use super::traits::{visit_negative, visit_unsigned};
use super::{StaticStr, Value, ValueError};
use crate::entity::ENTITY_TOKEN;

/// Reads a tree as a `T`.
///
/// # Errors
///
/// If the tree does not fit the type. The message names the field.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> std::result::Result<T, ValueError> {
    T::deserialize(value.deserializer())
}

impl Value {
    /// A deserializer over the tree, for a type that is known only at run time.
    pub fn deserializer(&self) -> impl Deserializer<'_, Error = ValueError> {
        ValueReader::<Borrowing>::new(self, 0)
    }

    pub(crate) fn copying_reader(&self) -> CopyingReader<'_> {
        ValueReader::new(self, 0)
    }
}

/// Lends no text, so it can stand in for a deserializer that outlives the tree.
pub type CopyingReader<'a> = ValueReader<'a, Copying>;

/// How the text and the bytes of a tree that lives for `'a` reach a visitor.
pub trait Lending<'a, 'de>: Copy {
    fn text<V: Visitor<'de>>(text: &'a str, visitor: V) -> Result<V::Value>;
    fn bytes<V: Visitor<'de>>(bytes: &'a [u8], visitor: V) -> Result<V::Value>;
}

#[derive(Clone, Copy)]
struct Borrowing;

#[derive(Clone, Copy)]
pub struct Copying;

impl<'de> Lending<'de, 'de> for Borrowing {
    fn text<V: Visitor<'de>>(text: &'de str, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(text)
    }

    fn bytes<V: Visitor<'de>>(bytes: &'de [u8], visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_bytes(bytes)
    }
}

impl<'a, 'de> Lending<'a, 'de> for Copying {
    fn text<V: Visitor<'de>>(text: &'a str, visitor: V) -> Result<V::Value> {
        visitor.visit_str(text)
    }

    fn bytes<V: Visitor<'de>>(bytes: &'a [u8], visitor: V) -> Result<V::Value> {
        visitor.visit_bytes(bytes)
    }
}

#[derive(Clone, Copy)]
pub struct ValueReader<'a, L> {
    value: &'a Value,
    depth: usize,
    /// The struct and the field that the value is, if it is one.
    field: Option<(&'a str, &'a str)>,
    lending: PhantomData<L>,
}

impl<'a, L: Copy> ValueReader<'a, L> {
    fn new(value: &'a Value, depth: usize) -> Self {
        ValueReader {
            value,
            depth,
            field: None,
            lending: PhantomData,
        }
    }

    fn inner(self, value: &'a Value) -> Result<Self> {
        deeper(self.depth).map(|depth| ValueReader::new(value, depth))
    }

    fn entries(self, owner: &'a str, rest: &'a [(Value, Value)]) -> Result<Entries<'a, L>> {
        let reader = self.inner(self.value)?;
        Ok(Entries {
            reader,
            owner,
            rest,
        })
    }

    fn visit_items<'de, V>(self, items: &'a [Value], visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
        L: Lending<'a, 'de>,
    {
        let (reader, taken) = (self.inner(self.value)?, 0);
        let mut access = Items {
            reader,
            items,
            taken,
        };
        let value = visitor.visit_seq(&mut access)?;
        // Which item of a tuple was removed cannot be told, so that takes a migration.
        if access.taken < items.len() {
            let expected = format!("{} items", access.taken);
            return Err(de::Error::invalid_length(items.len(), &&*expected));
        }
        Ok(value)
    }

    fn visit_fields<'de, V>(self, owner: &'a str, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
        L: Lending<'a, 'de>,
    {
        match self.value {
            Value::Map(entries) => visitor.visit_map(self.entries(owner, entries)?),
            Value::Null if is_loading() => visitor.visit_map(self.entries(owner, &[])?),
            _ => self.deserialize_any(visitor),
        }
    }

    /// Reads the fields of a tuple struct or variant, which may have had none, or only its first.
    fn visit_numbered_fields<'de, V>(self, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
        L: Lending<'a, 'de>,
    {
        match self.value {
            Value::Seq(items) => self.visit_items(items, visitor),
            _ if !is_loading() => self.deserialize_any(visitor),
            Value::Null => self.visit_items(&[], visitor),
            first => self.visit_items(std::slice::from_ref(first), visitor),
        }
    }

    /// Notes each field of the value, for a type that has none left.
    fn drop_fields(self, owner: &str) {
        match self.value {
            Value::Null => {}
            Value::Map(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
                let fields = entries.iter().filter_map(|(key, _)| key.as_str());
                fields.for_each(|field| note_dropped(owner, field));
            }
            // A newtype around a long list looks like a tuple, and is one field.
            Value::Seq(items) if (2..=16).contains(&items.len()) => {
                (0..items.len()).for_each(|field| note_dropped(owner, &field.to_string()));
            }
            _ => note_dropped(owner, "0"),
        }
    }
}

impl<'a, 'de, L: Lending<'a, 'de>> Deserializer<'de> for ValueReader<'a, L> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Some(inner) => visitor.visit_some(self.inner(inner)?),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Unsigned(number) => visit_unsigned(*number, visitor),
            Value::Negative(number) => visit_negative(*number, visitor),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::String(text) => L::text(text, visitor),
            Value::Bytes(bytes) => L::bytes(bytes, visitor),
            Value::Entity(entity) => {
                visitor.visit_newtype_struct(U64Deserializer::new(entity.to_bits()))
            }
            Value::Map(entries) => visitor.visit_map(self.entries("", entries)?),
            Value::Seq(items) => self.visit_items(items, visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let (Value::Float(number), true) = (self.value, is_loading()) {
            check_f32(*number)?;
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Null => visitor.visit_none(),
            Value::Some(inner) => visitor.visit_some(self.inner(inner)?),
            value => visitor.visit_some(self.inner(value)?),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: StaticStr,
        visitor: V,
    ) -> Result<V::Value> {
        if !is_loading() {
            return self.deserialize_any(visitor);
        }
        self.drop_fields(name);
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: StaticStr,
        visitor: V,
    ) -> Result<V::Value> {
        match self.value {
            Value::Entity(_) if name == ENTITY_TOKEN => self.deserialize_any(visitor),
            _ if name == ENTITY_TOKEN => Err(ValueError::new("expected an entity")),
            // serde gives a newtype's field its default only when it is read as a sequence.
            Value::Null if is_empty_newtype(name) => self.visit_items(&[], visitor),
            Value::Null => try_newtype(name, || {
                visitor.visit_newtype_struct(self.inner(self.value)?)
            }),
            value => visitor.visit_newtype_struct(self.inner(value)?),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: StaticStr,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_numbered_fields(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: StaticStr,
        _: &'static [StaticStr],
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_fields(name, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: StaticStr,
        _: &'static [StaticStr],
        visitor: V,
    ) -> Result<V::Value> {
        let (name, data) = match self.value {
            Value::String(_) => (self, None),
            Value::Map(entries) if entries.len() == 1 => {
                (self.inner(&entries[0].0)?, Some(self.inner(&entries[0].1)?))
            }
            _ => return Err(ValueError::new("expected a variant")),
        };
        visitor.visit_enum(VariantReader { name, data })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some((owner, field)) = self.field {
            note_dropped(owner, field);
        }
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f64 char str string bytes byte_buf unit seq
        tuple map identifier
    }
}

struct Items<'a, L> {
    /// At the depth of the items.
    reader: ValueReader<'a, L>,
    items: &'a [Value],
    taken: usize,
}

impl<'a, 'de, L: Lending<'a, 'de>> de::SeqAccess<'de> for Items<'a, L> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let index = self.taken;
        let Some(value) = self.items.get(index) else {
            return Ok(None);
        };
        self.taken += 1;
        let item = seed.deserialize(ValueReader::<L>::new(value, self.reader.depth));
        item.map(Some)
            .map_err(|error| error.inside(format_args!("[{index}]")))
    }
}

struct Entries<'a, L> {
    /// At the depth of the entries.
    reader: ValueReader<'a, L>,
    /// The name of the struct or variant, if it is one.
    owner: &'a str,
    /// From the entry that is being read.
    rest: &'a [(Value, Value)],
}

impl<'a, 'de, L: Lending<'a, 'de>> de::MapAccess<'de> for Entries<'a, L> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let key = (self.rest.first()).map(|(key, _)| ValueReader::<L>::new(key, self.reader.depth));
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let entry = self.rest.split_off_first();
        let (key, value) =
            entry.ok_or_else(|| ValueError::new("a value was asked for with no key"))?;
        let name = key.as_str().unwrap_or("…");
        let value = seed.deserialize(ValueReader {
            value,
            field: Some((self.owner, name)),
            ..self.reader
        });
        value.map_err(|error| error.inside(format_args!(".{name}")))
    }
}

struct VariantReader<'a, L> {
    name: ValueReader<'a, L>,
    /// `None` for a variant that was written with no fields.
    data: Option<ValueReader<'a, L>>,
}

impl<'a, L: Copy> VariantReader<'a, L> {
    fn read<T>(self, read: impl FnOnce(ValueReader<'a, L>, &'a str) -> Result<T>) -> Result<T> {
        let name = self.name.value.as_str().unwrap_or("…");
        let data = match self.data {
            Some(data) => data,
            None if is_loading() => self.name.inner(&Value::Null)?,
            None => {
                return Err(de::Error::invalid_type(
                    de::Unexpected::UnitVariant,
                    &"its data",
                ));
            }
        };
        read(data, name).map_err(|error| error.inside(format_args!(".{name}")))
    }
}

impl<'a, 'de, L: Lending<'a, 'de>> de::EnumAccess<'de> for VariantReader<'a, L> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(self.name)?, self))
    }
}

impl<'a, 'de, L: Lending<'a, 'de>> de::VariantAccess<'de> for VariantReader<'a, L> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<()> {
        match self.data {
            None => Ok(()),
            Some(_) if is_loading() => self.read(|data, name| {
                data.drop_fields(name);
                Ok(())
            }),
            Some(_) => self.read(|data, _| <()>::deserialize(data)),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.read(|data, _| seed.deserialize(data))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.read(|data, _| data.visit_numbered_fields(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [StaticStr],
        visitor: V,
    ) -> Result<V::Value> {
        self.read(|data, name| data.visit_fields(name, visitor))
    }
}
