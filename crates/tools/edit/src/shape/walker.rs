//! A deserializer that leads a type's `Deserialize` along a path to one nested value, and stops
//! there.
//!
//! The rest of the value is never completed, so a field that rejects every guess does not hide the
//! others.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille_ecs::reflect::ENTITY_TOKEN;
use quadrille_ecs::value::{Value, ValueError};
use quadrille_level::StoredType;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Expected, Visitor};

type Names = &'static [&'static str];

/// A type such as `struct Loop(Option<Box<Loop>>)` would be unwrapped for ever.
const MAX_WRAPPERS: usize = 16;

/// One step of the path into a type.
#[derive(Clone)]
pub(super) enum PathSegment {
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

/// What was found at the end of the path.
#[derive(Default)]
pub(super) struct TraceResult {
    pub request: Option<Request>,
    /// What the visitor says that it expects.
    pub expecting: String,
    /// How many options it is inside.
    pub options: usize,
    /// The newtypes that it is inside.
    pub newtypes: Vec<&'static str>,
    /// Whether the type accepted the candidate value, or else its error.
    verdict: Option<Result<(), String>>,
}

/// What the type asks for at the end of `path`.
pub(super) fn request_at(stored_type: StoredType, path: &[PathSegment]) -> TraceResult {
    walk(stored_type, path, None)
}

/// Whether the type takes `value` at the end of `path`, or else why not.
pub(super) fn try_value(
    stored_type: StoredType,
    path: &[PathSegment],
    value: &Value,
) -> Result<(), String> {
    walk(stored_type, path, Some(value))
        .verdict
        .unwrap_or(Err(String::new()))
}

fn walk(stored_type: StoredType, path: &[PathSegment], candidate: Option<&Value>) -> TraceResult {
    let result = RefCell::default();
    let walker = Walker {
        path,
        candidate,
        result: &result,
    };
    // A panic counts as rejecting the value.
    _ = catch_unwind(AssertUnwindSafe(|| {
        match candidate.filter(|_| path.is_empty()) {
            Some(value) => walker.record_verdict(stored_type.deserialize(value.deserializer())),
            None => stored_type.deserialize(walker),
        }
    }));
    result.take()
}

#[derive(Clone, Copy)]
struct Walker<'de> {
    path: &'de [PathSegment],
    candidate: Option<&'de Value>,
    result: &'de RefCell<TraceResult>,
}

fn stop<T>() -> Result<T, ValueError> {
    Err(ValueError::custom("the type is only being traced"))
}

impl<'de> Walker<'de> {
    fn record_verdict<T>(self, outcome: Result<T, ValueError>) -> Result<T, ValueError> {
        self.result.borrow_mut().verdict = Some(outcome.map(drop).map_err(|it| it.to_string()));
        stop()
    }

    /// The walker for the rest of the path, after its first segment.
    fn advance(self) -> Self {
        *self.result.borrow_mut() = TraceResult::default();
        Walker {
            path: &self.path[1..],
            ..self
        }
    }

    fn feed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ValueError> {
        match self.candidate.filter(|_| self.path.is_empty()) {
            Some(value) => self.record_verdict(seed.deserialize(value.deserializer())),
            None => seed.deserialize(self),
        }
    }

    fn handle_request<V: Visitor<'de>>(
        self,
        request: Request,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match (self.path.first(), self.candidate, &request) {
            (None, Some(value), _) => {
                self.record_verdict(value.deserializer().deserialize_any(visitor))
            }
            (None, None, _) => {
                let mut result = self.result.borrow_mut();
                result.expecting = (&visitor as &dyn Expected).to_string();
                result.request = Some(request);
                stop()
            }
            (Some(PathSegment::Named(_)), _, Request::Enum(..)) => visitor.visit_enum(self),
            (Some(PathSegment::Item(earlier)), ..) => visitor.visit_seq(Items(earlier, self)),
            (Some(_), ..) => visitor.visit_map(self),
        }
    }

    fn enter_wrapper(self, note: impl FnOnce(&mut TraceResult)) -> Result<Self, ValueError> {
        let mut result = self.result.borrow_mut();
        note(&mut result);
        match result.options + result.newtypes.len() > MAX_WRAPPERS {
            true => stop(),
            false => Ok(self),
        }
    }
}

macro_rules! requests {
    ($($method:ident($($argument:ident: $type:ty),*) => $request:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, ValueError> {
            self.handle_request($request, visitor)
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
        visitor.visit_some(self.enter_wrapper(|result| result.options += 1)?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match name {
            ENTITY_TOKEN => self.handle_request(Request::Entity, visitor),
            _ => visitor
                .visit_newtype_struct(self.enter_wrapper(|result| result.newtypes.push(name))?),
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
            None => self.1.advance().feed(seed).map(Some),
        }
    }
}

impl<'de> de::MapAccess<'de> for Walker<'de> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        let key = match &self.path[0] {
            PathSegment::Named(name) => seed.deserialize(StrDeserializer::new(name)),
            PathSegment::ValueOf(key) => seed.deserialize(key.deserializer()),
            _ => self.advance().feed(seed),
        };
        key.map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, ValueError> {
        // A type that swallows errors would otherwise ask for the next key for ever.
        self.advance().feed(seed).and_then(|_| stop())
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
            Some(variant) => Ok((variant, self.advance())),
            None => stop(),
        }
    }
}

impl<'de> de::VariantAccess<'de> for Walker<'de> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        self.result.borrow_mut().request = Some(Request::NoData);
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
        self.handle_request(Request::Tuple("", length), visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.handle_request(Request::Struct("", fields), visitor)
    }
}
