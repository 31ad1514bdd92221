//! `Serialize` and `Deserialize` for [`Value`], so that it goes through this module's encodings
//! unchanged, like any other type.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Value;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => serializer.serialize_none(),
            Value::Some(inner) => serializer.serialize_some(inner),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Unsigned(number) => serializer.serialize_u128(*number),
            Value::Negative(number) => serializer.serialize_i128(*number),
            Value::Float(number) => serializer.serialize_f64(*number),
            Value::String(text) => serializer.serialize_str(text),
            Value::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Value::Seq(items) => serializer.collect_seq(items),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k, v))),
            Value::Entity(entity) => entity.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

macro_rules! visits {
    ($($method:ident($($value:ident: $type:ty)?) => $made:expr;)*) => {$(
        fn $method<E: de::Error>(self $(, $value: $type)?) -> Result<Value, E> {
            Ok($made)
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    visits! {
        visit_unit() => Value::Null;
        visit_none() => Value::Null;
        visit_bool(value: bool) => Value::Bool(value);
        visit_i64(number: i64) => Value::signed(number.into());
        visit_i128(number: i128) => Value::signed(number);
        visit_u64(number: u64) => Value::Unsigned(number.into());
        visit_u128(number: u128) => Value::Unsigned(number);
        visit_f32(number: f32) => Value::widened(number);
        visit_f64(number: f64) => Value::Float(number);
        visit_str(text: &str) => Value::String(text.to_owned().into());
        visit_bytes(bytes: &[u8]) => Value::Bytes(bytes.to_owned());
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        Value::deserialize(inner).map(Value::some)
    }

    /// An entity is the only newtype that the encodings show to a reader with no type.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, bits: D) -> Result<Value, D::Error> {
        Value::entity(u64::deserialize(bits)?).map_err(de::Error::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| seq.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::Seq)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Value::Map)
    }
}

/// Gives a visitor the narrowest form, since serde's buffer for untagged types has no 128 bits.
pub(super) fn visit_unsigned<'de, V: Visitor<'de>, E: de::Error>(
    number: u128,
    visitor: V,
) -> Result<V::Value, E> {
    match u64::try_from(number) {
        Ok(number) => visitor.visit_u64(number),
        Err(_) => visitor.visit_u128(number),
    }
}

/// As [`visit_unsigned`].
pub(super) fn visit_negative<'de, V: Visitor<'de>, E: de::Error>(
    number: i128,
    visitor: V,
) -> Result<V::Value, E> {
    match i64::try_from(number) {
        Ok(number) => visitor.visit_i64(number),
        Err(_) => visitor.visit_i128(number),
    }
}
