//! The serializer that makes a [`Value`] of anything.

use serde::{Serialize, Serializer};

use super::compound::compound;
use super::error::deeper;
use super::{Value, ValueError};
use crate::entity::ENTITY_TOKEN;

type Result<T = Value> = super::error::Result<T>;

/// The tree of any value.
///
/// # Errors
///
/// If the type's `Serialize` fails, or the value nests too deep.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> std::result::Result<Value, ValueError> {
    value.serialize(ValueSerializer { depth: 0 })
}

#[derive(Clone, Copy)]
struct ValueSerializer {
    depth: usize,
}

impl ValueSerializer {
    fn deeper(self) -> Result<ValueSerializer> {
        deeper(self.depth).map(|depth| ValueSerializer { depth })
    }

    fn parts(self, variant: Option<&'static str>) -> Result<Parts> {
        let outer = if variant.is_some() {
            self.deeper()?
        } else {
            self
        };
        Ok(Parts {
            inner: outer.deeper()?,
            variant,
            items: Vec::new(),
        })
    }
}

fn tagged(variant: Option<&'static str>, data: Value) -> Value {
    match variant {
        Some(name) => Value::Map(vec![(Value::String(name.into()), data)]),
        None => data,
    }
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $made:expr;)*) => {$(
        fn $method(self, $value: $type) -> Result {
            Ok($made)
        }
    )*};
}

impl Serializer for ValueSerializer {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    scalars! {
        serialize_bool(value: bool) => Value::Bool(value);
        serialize_i8(value: i8) => Value::signed(value.into());
        serialize_i16(value: i16) => Value::signed(value.into());
        serialize_i32(value: i32) => Value::signed(value.into());
        serialize_i64(value: i64) => Value::signed(value.into());
        serialize_i128(value: i128) => Value::signed(value);
        serialize_u8(value: u8) => Value::Unsigned(value.into());
        serialize_u16(value: u16) => Value::Unsigned(value.into());
        serialize_u32(value: u32) => Value::Unsigned(value.into());
        serialize_u64(value: u64) => Value::Unsigned(value.into());
        serialize_u128(value: u128) => Value::Unsigned(value);
        serialize_f32(value: f32) => Value::widened(value);
        serialize_f64(value: f64) => Value::Float(value);
        serialize_char(value: char) => Value::String(value.to_string().into());
        serialize_str(value: &str) => Value::String(value.to_owned().into());
        serialize_bytes(value: &[u8]) => Value::Bytes(value.to_owned());
        serialize_unit_struct(_name: &'static str) => Value::Null;
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Null)
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self.deeper()?).map(Value::some)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result {
        match value.serialize(self.deeper()?)? {
            Value::Unsigned(bits) if name == ENTITY_TOKEN => Value::entity(bits as u64),
            inner => Ok(inner),
        }
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        Ok(Value::String(variant.into()))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        Ok(tagged(Some(variant), value.serialize(self.deeper()?)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts> {
        self.parts(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts> {
        self.parts(Some(variant))
    }
}

/// A sequence's items, or a map's keys and values in turn.
struct Parts {
    inner: ValueSerializer,
    variant: Option<&'static str>,
    items: Vec<Value>,
}

impl Parts {
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.items.push(value.serialize(self.inner)?);
        Ok(())
    }

    fn key(&mut self, key: &(impl Serialize + ?Sized)) -> Result<()> {
        self.item(key)
    }

    fn field(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.items.push(Value::String(name.into()));
        self.item(value)
    }

    fn end_seq(self) -> Result {
        Ok(tagged(self.variant, Value::Seq(self.items)))
    }

    fn end_map(self) -> Result {
        let mut items = self.items.into_iter();
        let entries = std::iter::from_fn(|| items.next().zip(items.next()));
        Ok(tagged(self.variant, Value::Map(entries.collect())))
    }
}

compound!(Parts, Value);
