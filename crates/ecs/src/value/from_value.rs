//! The deserializer that makes a typed value of a [`Value`].

use serde::de::value::{MapAccessDeserializer, StrDeserializer, U64Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::error::{Result, deeper};
use super::traits::{visit_negative, visit_unsigned};
use super::{Value, ValueError};
use crate::reflect::ENTITY_TOKEN;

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
        Reader {
            value: self,
            depth: 0,
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'de> {
    value: &'de Value,
    depth: usize,
}

impl<'de> Reader<'de> {
    fn inner(self, value: &'de Value) -> Result<Self> {
        deeper(self.depth).map(|depth| Reader { value, depth })
    }

    fn entries(self, entries: &'de [(Value, Value)]) -> Result<Entries<'de>> {
        Ok(Entries {
            depth: deeper(self.depth)?,
            rest: entries,
        })
    }
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Some(inner) => visitor.visit_some(self.inner(inner)?),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Unsigned(number) => visit_unsigned(*number, visitor),
            Value::Negative(number) => visit_negative(*number, visitor),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Value::Entity(entity) => {
                visitor.visit_newtype_struct(U64Deserializer::new(entity.to_bits()))
            }
            Value::Map(entries) => visitor.visit_map(self.entries(entries)?),
            Value::Seq(items) => {
                let mut access = Items {
                    depth: deeper(self.depth)?,
                    items,
                    taken: 0,
                };
                let value = visitor.visit_seq(&mut access)?;
                if access.taken < items.len() {
                    return Err(de::Error::invalid_length(
                        items.len(),
                        &&*format!("{} items", access.taken),
                    ));
                }
                Ok(value)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Null => visitor.visit_none(),
            Value::Some(inner) => visitor.visit_some(self.inner(inner)?),
            value => visitor.visit_some(self.inner(value)?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match self.value {
            value if name != ENTITY_TOKEN => visitor.visit_newtype_struct(self.inner(value)?),
            Value::Entity(_) => self.deserialize_any(visitor),
            _ => Err(ValueError::new("expected an entity")),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.value {
            Value::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Value::Map(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(entries)?))
            }
            _ => Err(ValueError::new("expected a variant")),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

struct Items<'de> {
    depth: usize,
    items: &'de [Value],
    taken: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let (index, depth) = (self.taken, self.depth);
        let Some(value) = self.items.get(index) else {
            return Ok(None);
        };
        self.taken += 1;
        let item = seed.deserialize(Reader { value, depth });
        item.map(Some)
            .map_err(|error| error.inside(format_args!("[{index}]")))
    }
}

struct Entries<'de> {
    depth: usize,
    /// From the entry that is being read.
    rest: &'de [(Value, Value)],
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let key = self.rest.first().map(|(value, _)| Reader {
            value,
            depth: self.depth,
        });
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let entry = self.rest.split_off_first();
        let (key, value) =
            entry.ok_or_else(|| ValueError::new("a value was asked for with no key"))?;
        let value = seed.deserialize(Reader {
            value,
            depth: self.depth,
        });
        value.map_err(|error| error.inside(format_args!(".{}", key.as_str().unwrap_or("…"))))
    }
}
