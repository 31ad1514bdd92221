//! A deserializer that leads a type straight to one place in itself, and stops there.
//!
//! As nothing else of the value is ever finished, a field that refuses every guess hides no other.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille_ecs::reflect::ENTITY_TOKEN;
use quadrille_ecs::value::{Value, ValueError};
use quadrille_files::editing::Datum;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Expected, Visitor};

type Names = &'static [&'static str];

/// A type such as `struct Loop(Option<Box<Loop>>)` would be unwrapped for ever.
const MAX_WRAPPERS: usize = 16;

/// One step on the way.
#[derive(Clone)]
pub(super) enum Hop {
    /// To a field, or to a variant's data.
    Named(String),
    /// To the item that follows these.
    Item(Vec<Value>),
    Key,
    ValueOf(Value),
}

/// What a type asks its deserializer for.
pub(super) enum Request {
    Any,
    Unit,
    Bool,
    Integer(i128, u128),
    Float,
    Text,
    Char,
    Bytes,
    Entity,
    List,
    Tuple(&'static str, usize),
    Map,
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    /// A variant that holds nothing.
    NoData,
}

/// What was found at the place.
#[derive(Default)]
pub(super) struct Finding {
    pub request: Option<Request>,
    /// What the visitor says that it expects.
    pub expecting: String,
    /// How many options it is inside.
    pub options: usize,
    /// The newtypes that it is inside.
    pub newtypes: Vec<&'static str>,
    /// What the type made of the value that it was offered.
    verdict: Option<Result<(), String>>,
}

/// What the type asks for at the end of `way`.
pub(super) fn ask(datum: Datum, way: &[Hop]) -> Finding {
    walk(datum, way, None)
}

/// Whether the type takes `value` at the end of `way`, or else why not.
pub(super) fn offer(datum: Datum, way: &[Hop], value: &Value) -> Result<(), String> {
    walk(datum, way, Some(value))
        .verdict
        .unwrap_or(Err(String::new()))
}

fn walk(datum: Datum, way: &[Hop], offer: Option<&Value>) -> Finding {
    let finding = RefCell::default();
    let walker = Walker {
        way,
        offer,
        finding: &finding,
    };
    // A type that panics on a value has refused it.
    _ = catch_unwind(AssertUnwindSafe(|| {
        match offer.filter(|_| way.is_empty()) {
            Some(value) => walker.judge(datum.deserialize(value.deserializer())),
            None => datum.deserialize(walker),
        }
    }));
    finding.take()
}

#[derive(Clone, Copy)]
struct Walker<'de> {
    way: &'de [Hop],
    offer: Option<&'de Value>,
    finding: &'de RefCell<Finding>,
}

fn stop<T>() -> Result<T, ValueError> {
    Err(ValueError::custom("the type is only being traced"))
}

impl<'de> Walker<'de> {
    fn judge<T>(self, outcome: Result<T, ValueError>) -> Result<T, ValueError> {
        self.finding.borrow_mut().verdict = Some(outcome.map(drop).map_err(|it| it.to_string()));
        stop()
    }

    /// The walker after one hop.
    fn further(self) -> Self {
        *self.finding.borrow_mut() = Finding::default();
        Walker {
            way: &self.way[1..],
            ..self
        }
    }

    fn feed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ValueError> {
        match self.offer.filter(|_| self.way.is_empty()) {
            Some(value) => self.judge(seed.deserialize(value.deserializer())),
            None => seed.deserialize(self),
        }
    }

    fn meet<V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, ValueError> {
        match (self.way.first(), self.offer, &request) {
            (None, Some(value), _) => self.judge(value.deserializer().deserialize_any(visitor)),
            (None, None, _) => {
                let mut finding = self.finding.borrow_mut();
                finding.expecting = (&visitor as &dyn Expected).to_string();
                finding.request = Some(request);
                stop()
            }
            (Some(Hop::Named(_)), _, Request::Enum(..)) => visitor.visit_enum(self),
            (Some(Hop::Item(earlier)), ..) => visitor.visit_seq(Items(earlier, self)),
            (Some(_), ..) => visitor.visit_map(self),
        }
    }

    fn unwrap(self, note: impl FnOnce(&mut Finding)) -> Result<Self, ValueError> {
        let mut finding = self.finding.borrow_mut();
        note(&mut finding);
        match finding.options + finding.newtypes.len() > MAX_WRAPPERS {
            true => stop(),
            false => Ok(self),
        }
    }
}

macro_rules! requests {
    ($($method:ident($($argument:ident: $type:ty),*) => $request:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, ValueError> {
            self.meet($request, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Walker<'de> {
    type Error = ValueError;

    requests! {
        deserialize_any() => Request::Any;
        deserialize_ignored_any() => Request::Any;
        deserialize_bool() => Request::Bool;
        deserialize_i8() => Request::Integer(i8::MIN.into(), i8::MAX as u128);
        deserialize_i16() => Request::Integer(i16::MIN.into(), i16::MAX as u128);
        deserialize_i32() => Request::Integer(i32::MIN.into(), i32::MAX as u128);
        deserialize_i64() => Request::Integer(i64::MIN.into(), i64::MAX as u128);
        deserialize_i128() => Request::Integer(i128::MIN, i128::MAX as u128);
        deserialize_u8() => Request::Integer(0, u8::MAX.into());
        deserialize_u16() => Request::Integer(0, u16::MAX.into());
        deserialize_u32() => Request::Integer(0, u32::MAX.into());
        deserialize_u64() => Request::Integer(0, u64::MAX.into());
        deserialize_u128() => Request::Integer(0, u128::MAX);
        deserialize_f32() => Request::Float;
        deserialize_f64() => Request::Float;
        deserialize_char() => Request::Char;
        deserialize_str() => Request::Text;
        deserialize_string() => Request::Text;
        deserialize_identifier() => Request::Text;
        deserialize_bytes() => Request::Bytes;
        deserialize_byte_buf() => Request::Bytes;
        deserialize_unit() => Request::Unit;
        deserialize_unit_struct(_name: &'static str) => Request::Unit;
        deserialize_seq() => Request::List;
        deserialize_tuple(length: usize) => Request::Tuple("", length);
        deserialize_tuple_struct(name: &'static str, length: usize) => Request::Tuple(name, length);
        deserialize_map() => Request::Map;
        deserialize_struct(name: &'static str, fields: Names) => Request::Struct(name, fields);
        deserialize_enum(name: &'static str, variants: Names) => Request::Enum(name, variants);
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_some(self.unwrap(|finding| finding.options += 1)?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match name {
            ENTITY_TOKEN => self.meet(Request::Entity, visitor),
            _ => visitor.visit_newtype_struct(self.unwrap(|finding| finding.newtypes.push(name))?),
        }
    }
}

/// The earlier items that are left, and the walker to the next.
struct Items<'de>(&'de [Value], Walker<'de>);

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        match self.0.split_off_first() {
            Some(earlier) => seed.deserialize(earlier.deserializer()).map(Some),
            None => self.1.further().feed(seed).map(Some),
        }
    }
}

impl<'de> de::MapAccess<'de> for Walker<'de> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        let key = match &self.way[0] {
            Hop::Named(name) => seed.deserialize(StrDeserializer::new(name)),
            Hop::ValueOf(key) => seed.deserialize(key.deserializer()),
            _ => self.further().feed(seed),
        };
        key.map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, ValueError> {
        // A type that makes nothing of an error would otherwise be asked for the next key for ever.
        self.further().feed(seed).and_then(|_| stop())
    }
}

impl<'de> de::EnumAccess<'de> for Walker<'de> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(
        mut self,
        seed: S,
    ) -> Result<(S::Value, Self), ValueError> {
        match de::MapAccess::next_key_seed(&mut self, seed)? {
            Some(variant) => Ok((variant, self.further())),
            None => stop(),
        }
    }
}

impl<'de> de::VariantAccess<'de> for Walker<'de> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        self.finding.borrow_mut().request = Some(Request::NoData);
        stop()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, ValueError> {
        self.feed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.meet(Request::Tuple("", length), visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.meet(Request::Struct("", fields), visitor)
    }
}
