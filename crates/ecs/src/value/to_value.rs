//! The serializer that makes a [`Value`] of anything.

use serde::{Serialize, Serializer};

use super::compound::{compound, methods};
use super::error::deeper;
use super::{StaticStr, Value, ValueError};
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

    fn parts(self, variant: Option<StaticStr>) -> Result<Parts> {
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

fn tagged(variant: Option<StaticStr>, data: Value) -> Value {
    match variant {
        Some(name) => Value::Map(vec![(Value::String(name.into()), data)]),
        None => data,
    }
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

    methods! { _this -> Value:
        serialize_bool(value: bool) => Ok(Value::Bool(value));
        serialize_i8(value: i8) => Ok(Value::signed(value.into()));
        serialize_i16(value: i16) => Ok(Value::signed(value.into()));
        serialize_i32(value: i32) => Ok(Value::signed(value.into()));
        serialize_i64(value: i64) => Ok(Value::signed(value.into()));
        serialize_i128(value: i128) => Ok(Value::signed(value));
        serialize_u8(value: u8) => Ok(Value::Unsigned(value.into()));
        serialize_u16(value: u16) => Ok(Value::Unsigned(value.into()));
        serialize_u32(value: u32) => Ok(Value::Unsigned(value.into()));
        serialize_u64(value: u64) => Ok(Value::Unsigned(value.into()));
        serialize_u128(value: u128) => Ok(Value::Unsigned(value));
        serialize_f32(value: f32) => Ok(Value::widened(value));
        serialize_f64(value: f64) => Ok(Value::Float(value));
        serialize_char(value: char) => Ok(Value::String(value.to_string().into()));
        serialize_str(value: &str) => Ok(Value::String(value.to_owned().into()));
        serialize_bytes(value: &[u8]) => Ok(Value::Bytes(value.to_owned()));
        serialize_unit() => Ok(Value::Null);
        serialize_none() => Ok(Value::Null);
        serialize_unit_struct(_: StaticStr) => Ok(Value::Null);
        serialize_unit_variant(_: StaticStr, _: u32, name: StaticStr) => Ok(Value::String(name.into()));
    }

    methods! { this -> Parts:
        serialize_seq(_: Option<usize>) => this.parts(None);
        serialize_tuple(_: usize) => this.parts(None);
        serialize_tuple_struct(_: StaticStr, _: usize) => this.parts(None);
        serialize_map(_: Option<usize>) => this.parts(None);
        serialize_struct(_: StaticStr, _: usize) => this.parts(None);
        serialize_tuple_variant(_: StaticStr, _: u32, name: StaticStr, _: usize) => this.parts(Some(name));
        serialize_struct_variant(_: StaticStr, _: u32, name: StaticStr, _: usize) => this.parts(Some(name));
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self.deeper()?).map(Value::some)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: StaticStr, value: &T) -> Result {
        match value.serialize(self.deeper()?)? {
            Value::Unsigned(bits) if name == ENTITY_TOKEN => Value::entity(bits as u64),
            inner => Ok(inner),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: StaticStr,
        _: u32,
        variant: StaticStr,
        value: &T,
    ) -> Result {
        Ok(tagged(Some(variant), value.serialize(self.deeper()?)?))
    }
}

/// A sequence's items, or a map's keys and values in turn.
struct Parts {
    inner: ValueSerializer,
    variant: Option<StaticStr>,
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

    fn field(&mut self, name: StaticStr, value: &(impl Serialize + ?Sized)) -> Result<()> {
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
