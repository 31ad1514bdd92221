//! Reads one part of a value through serde, and copies nothing else. A list can then show 20 items of 10,000 in each frame.

use std::ops::Range;

use quadrille_ecs::value::{Value, ValueError, to_value};
use serde::ser::{self, Error as _, Serialize, Serializer};

/// The part at the end of a path. With a `window` it must be a list or a map, and this gives those of its items, and how
/// many it has in all.
pub(super) fn seek<T: Serialize + ?Sized>(
    value: &T,
    path: &[String],
    window: Option<Range<usize>>,
) -> Option<(Value, usize)> {
    match (path, &window) {
        ([], None) => Some((to_value(&value).ok()?, 0)),
        _ => value
            .serialize(Seeker {
                path,
                window,
                count: 0,
                key: None,
                items: Vec::new(),
                found: None,
            })
            .ok()?,
    }
}

type Found = Option<(Value, usize)>;

struct Seeker<'a> {
    path: &'a [String],
    window: Option<Range<usize>>,
    /// How many members have gone by, and the key of the next if that is wanted.
    count: usize,
    key: Option<Value>,
    items: Vec<Value>,
    found: Found,
}

impl Seeker<'_> {
    fn is_in_window(&self) -> bool {
        self.path.is_empty()
            && self
                .window
                .as_ref()
                .is_some_and(|it| it.contains(&self.count))
    }

    fn member<T: Serialize + ?Sized>(
        &mut self,
        key: Option<&Value>,
        value: &T,
    ) -> Result<(), ValueError> {
        match (self.path.split_first(), key) {
            (None, _) if !self.is_in_window() => {}
            (None, None) => self.items.push(to_value(&value)?),
            (None, Some(key)) => {
                let entries = [("key", key.clone()), ("value", to_value(&value)?)];
                self.items.push(Value::Map(
                    entries.map(|it| (Value::String(it.0.into()), it.1)).into(),
                ));
            }
            (Some((step, rest)), key) => {
                let is_named = match key {
                    Some(Value::Unsigned(number)) => step.parse() == Ok(*number),
                    Some(key) => key.as_str() == Some(step),
                    None => {
                        step.parse()
                            .ok()
                            .or(["x", "y", "z", "w"].iter().position(|it| it == step))
                            == Some(self.count)
                    }
                };
                if is_named {
                    self.found = seek(value, rest, self.window.clone());
                }
            }
        }
        self.count += 1;
        Ok(())
    }

    fn finish(self) -> Result<Found, ValueError> {
        Ok(if self.path.is_empty() {
            Some((Value::Seq(self.items), self.count))
        } else {
            self.found
        })
    }

    /// Goes into a variant's data, if the path names the variant.
    fn enter(mut self, variant: &str) -> Result<Self, ValueError> {
        let rest = self.path.split_first().filter(|it| it.0 == variant);
        self.path = rest
            .ok_or_else(|| ValueError::custom("it is another variant"))?
            .1;
        Ok(self)
    }
}

/// These have no parts.
macro_rules! leaves {
    ($($method:ident($($type:ty),*))*) => {$(
        fn $method(self, $(_: $type),*) -> Result<Found, ValueError> {
            Ok(None)
        }
    )*};
}

/// These go on with their members.
macro_rules! containers {
    ($($method:ident($($type:ty),*))*) => {$(
        fn $method(self, $(_: $type),*) -> Result<Self, ValueError> {
            Ok(self)
        }
    )*};
}

impl Serializer for Seeker<'_> {
    type Ok = Found;
    type Error = ValueError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    leaves! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8]) serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_none() serialize_unit() serialize_unit_struct(&'static str) serialize_unit_variant(&'static str, u32, &'static str)
    }

    containers! {
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_tuple_struct(&'static str, usize)
        serialize_map(Option<usize>) serialize_struct(&'static str, usize)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Found, ValueError> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Found, ValueError> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Found, ValueError> {
        self.enter(variant)
            .map(|it| seek(value, it.path, it.window))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, ValueError> {
        self.enter(variant)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, ValueError> {
        self.enter(variant)
    }
}

macro_rules! members {
    ($($Trait:ident::$method:ident($($name:ident)?))*) => {$(
        impl ser::$Trait for Seeker<'_> {
            type Ok = Found;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), ValueError> {
                self.member(None$(.or(Some(&Value::String($name.into()))))?, value)
            }

            fn end(self) -> Result<Found, ValueError> {
                self.finish()
            }
        }
    )*};
}

members! {
    SerializeSeq::serialize_element() SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field() SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(name) SerializeStructVariant::serialize_field(name)
}

impl ser::SerializeMap for Seeker<'_> {
    type Ok = Found;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), ValueError> {
        self.key = (!self.path.is_empty() || self.is_in_window())
            .then(|| to_value(&key))
            .transpose()?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        let key = self.key.take();
        self.member(key.as_ref(), value)
    }

    fn end(self) -> Result<Found, ValueError> {
        self.finish()
    }
}
