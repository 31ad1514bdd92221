//! The deserializer over a value's layers. The last layer decides, except that structs merge.

use quadrille_ecs::reflect::ENTITY_TOKEN;
use quadrille_ecs::schema::{Form, Schema, SchemaFn, Tagging};
use quadrille_formats::asset_path;
use quadrille_formats::json::{Fault, JsonKind, JsonNode, non_finite};
use serde::de::value::U64Deserializer;
use serde::de::{Deserializer, Expected, Visitor};

use super::access::{Entries, VariantEntry, visit_items, visit_vector};
use super::error::ReadError;
use super::{Attempt, inside_some, number};

pub(super) type Result<T> = std::result::Result<T, ReadError>;

/// The keys by which the parts of a vector may be written.
pub const AXES: [&str; 4] = ["x", "y", "z", "w"];
/// A type such as `struct Loop(Option<Box<Loop>>)` would unwrap one value for ever.
pub(super) const MAX_WRAPPERS: u8 = 16;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a, 't> {
    pub attempt: &'a Attempt<'a, 't>,
    pub node: JsonNode<'t>,
    /// The layers that `node` overrides.
    pub below: &'a [JsonNode<'t>],
    /// Whether `node` is an object's key, and so a string whatever the type.
    pub is_key: bool,
    /// What is known of the type that `node` is read as.
    pub schema: SchemaFn,
    /// How many options and newtypes have been entered at this node.
    wrappers: u8,
}

impl<'a, 't> Reader<'a, 't> {
    pub fn new(attempt: &'a Attempt<'a, 't>, node: JsonNode<'t>) -> Self {
        Reader {
            attempt,
            node,
            below: &[],
            is_key: false,
            schema: Schema::opaque,
            wrappers: 0,
        }
    }

    pub fn of_key(attempt: &'a Attempt<'a, 't>, node: JsonNode<'t>) -> Self {
        Reader {
            is_key: true,
            ..Reader::new(attempt, node)
        }
    }

    pub fn layered(attempt: &'a Attempt<'a, 't>, layers: &'a [JsonNode<'t>]) -> Self {
        let (&node, below) = layers.split_last().expect("a value has a layer");
        Reader {
            below,
            ..Reader::new(attempt, node)
        }
    }

    pub fn typed(self, schema: SchemaFn) -> Self {
        Reader { schema, ..self }
    }

    pub fn check<T>(&self, result: std::result::Result<T, Fault<'t>>) -> Result<T> {
        result.map_err(|fault| self.attempt.raise(fault))
    }

    pub fn require(&self, kind: JsonKind, what: &str) -> Result<JsonNode<'t>> {
        self.check(self.node.require(kind, what))
    }

    pub fn refuse<T>(&self, what: &str) -> Result<T> {
        self.check(Err(self.node.expected(what)))
    }

    fn unwrapped(self) -> Result<Self> {
        if self.wrappers == MAX_WRAPPERS {
            return self.refuse("`null`, as the type holds only itself");
        }
        Ok(Reader {
            wrappers: self.wrappers + 1,
            ..self
        })
    }

    fn entity(&self) -> Result<u64> {
        let path = self.require(JsonKind::String, "the path of an entity")?;
        let bits = self.attempt.references.find(&path.text());
        let bits = self.check(bits.ok_or_else(|| self.attempt.dangling(path)))?;
        self.attempt.push_key_part(bits);
        Ok(bits)
    }

    fn any_number<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = self.node.text();
        self.attempt.push_key_part(&text);
        // As an integer, `-0` would lose its sign.
        match (text.parse(), text.parse()) {
            (Ok(number), _) => visitor.visit_u64(number),
            (_, Ok(number @ ..0)) => visitor.visit_i64(number),
            _ => {
                let number: f64 = self.check(number::float(self.node, self.is_key))?;
                if (number as f32).is_infinite() {
                    self.attempt.buffered.set(true);
                }
                visitor.visit_f64(number)
            }
        }
    }

    fn any_string<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = self.node.text();
        match (self.written_schema().form, non_finite(&text)) {
            (Form::Opaque | Form::OneOf(_) | Form::Enum(_, Tagging::Untagged), _) => {}
            (Form::Entity, _) => return self.deserialize_newtype_struct(ENTITY_TOKEN, visitor),
            (Form::Float, Some(number)) if !self.is_key => return visitor.visit_f64(number),
            (Form::Integer { .. } | Form::Float, _)
                if self.is_key && text.parse::<i128>().is_ok() =>
            {
                return self.any_number(visitor);
            }
            _ => return self.deserialize_str(visitor),
        }
        let guess = self.attempt.guess;
        if guess.shapes && self.is_key && text.parse::<i128>().is_ok() {
            return self.any_number(visitor);
        }
        if guess.strings {
            if let Some(number) = non_finite(&text).filter(|_| !self.is_key) {
                self.attempt.buffered.set(true);
                return visitor.visit_f64(number);
            }
            if text.starts_with(['/', '.']) || super::dead_reference(&text).is_some() {
                self.attempt.buffered.set(true);
                self.attempt.paths.borrow_mut().push(self.node);
                if let Some(bits) = self.attempt.references.find(&text) {
                    self.attempt.push_key_part(bits);
                    return visitor.visit_newtype_struct(U64Deserializer::new(bits));
                }
            }
        }
        self.deserialize_str(visitor)
    }

    fn any_object<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some(inner) = inside_some(self.node) {
            return visitor.visit_some(Reader::new(self.attempt, inner).typed(self.schema));
        }
        if let Form::Vector(_, length) = self.written_schema().form {
            return visit_vector(self, length.min(AXES.len()), visitor);
        }
        let parts = self.parts();
        if parts.is_object() {
            self.check_buffered_keys(&parts)?;
            return visitor.visit_map(Entries::of_map(self)?);
        }
        self.attempt.buffered.set(true);
        let length = self.node.entries().take(AXES.len() + 1).count();
        let has_axes = |axes: &[&str]| axes.iter().all(|axis| self.node.get(axis).is_some());
        if self.attempt.guess.shapes && length >= 2 && AXES.get(..length).is_some_and(has_axes) {
            return visit_vector(self, length, visitor);
        }
        visitor.visit_map(Entries::of_map(self)?)
    }
}

/// Whether this is one of glam's vectors or quaternions, which serde shows as tuple structs.
fn is_vector(name: &str, length: usize) -> bool {
    let name = name.strip_suffix('A').unwrap_or(name);
    match length {
        2 => name.ends_with("Vec2"),
        3 => name.ends_with("Vec3"),
        4 => name.ends_with("Vec4") || name.ends_with("Quat"),
        _ => false,
    }
}

macro_rules! numbers {
    ($($method:ident => $visit:ident($type:ty, $parse:ident $(, $range:expr)?);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let number: $type = self.check(number::$parse(self.node, self.is_key $(, $range)?))?;
            self.attempt.push_key_part(number);
            visitor.$visit(number)
        }
    )*};
}

macro_rules! same_as {
    ($($method:ident($($unused:ty),*) => $other:ident;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = ReadError;

    numbers! {
        deserialize_i8 => visit_i8(i8, integer, [i8::MIN, i8::MAX]);
        deserialize_i16 => visit_i16(i16, integer, [i16::MIN, i16::MAX]);
        deserialize_i32 => visit_i32(i32, integer, [i32::MIN, i32::MAX]);
        deserialize_i64 => visit_i64(i64, integer, [i64::MIN, i64::MAX]);
        deserialize_i128 => visit_i128(i128, integer, [i128::MIN, i128::MAX]);
        deserialize_u8 => visit_u8(u8, integer, [0, u8::MAX]);
        deserialize_u16 => visit_u16(u16, integer, [0, u16::MAX]);
        deserialize_u32 => visit_u32(u32, integer, [0, u32::MAX]);
        deserialize_u64 => visit_u64(u64, integer, [0, u64::MAX]);
        deserialize_u128 => visit_u128(u128, integer, [0, u128::MAX]);
        deserialize_f32 => visit_f32(f32, float);
        deserialize_f64 => visit_f64(f64, float);
    }

    same_as! {
        deserialize_char() => deserialize_str;
        deserialize_string() => deserialize_str;
        deserialize_identifier() => deserialize_str;
        deserialize_bytes() => deserialize_any;
        deserialize_byte_buf() => deserialize_any;
        deserialize_unit_struct(&'static str) => deserialize_unit;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.node.kind() {
            JsonKind::Null => self.deserialize_unit(visitor),
            JsonKind::Bool(_) => self.deserialize_bool(visitor),
            JsonKind::Number => self.any_number(visitor),
            JsonKind::String => self.any_string(visitor),
            JsonKind::Array => self.deserialize_seq(visitor),
            JsonKind::Object => self.any_object(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        self.check(Err(self.node.fault("an unknown field")))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_word = self.is_key || self.node.kind() != JsonKind::String;
        let Some(value) = self.node.text().parse().ok().filter(|_| is_word) else {
            return self.refuse("`true` or `false`");
        };
        self.attempt.push_key_part(value);
        visitor.visit_bool(value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = self.require(JsonKind::String, "a string")?.text();
        self.attempt.push_key_part(format_args!("{text:?}"));
        let Some(search) = self.attempt.search else {
            return visitor.visit_str(&text);
        };
        let (value, files) = asset_path::read_by(|| visitor.visit_str(&text));
        if files.iter().any(|file| *file == text) {
            search.found.borrow_mut().push(self.node);
        }
        value
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.node.kind() {
            JsonKind::Null | JsonKind::Bool(true) => visitor.visit_unit(),
            _ => self.refuse("`true`"),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.node.kind() == JsonKind::Null {
            return visitor.visit_none();
        }
        self.attempt.push_key_part("some");
        visitor.visit_some(match inside_some(self.node) {
            Some(inner) => Reader::new(self.attempt, inner).typed(self.schema),
            None => self.unwrapped()?,
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == ENTITY_TOKEN {
            return visitor.visit_newtype_struct(U64Deserializer::new(self.entity()?));
        }
        visitor.visit_newtype_struct(self.unwrapped()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visit_items(
            self,
            self.require(JsonKind::Array, "an array")?.items(),
            visitor,
        )
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if self.node.kind() != JsonKind::Array || self.node.items().count() != length {
            return self.refuse(&format!("an array of {length}"));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        if is_vector(name, length) {
            return visit_vector(self, length, visitor);
        }
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // serde asks for a map when a struct has a flattened field.
        let is_struct = match self.written_schema().form {
            Form::Struct { .. } => true,
            // With no schema, the only sign of that is how the visitor describes itself.
            Form::Opaque => (&visitor as &dyn Expected)
                .to_string()
                .starts_with("struct "),
            _ => false,
        };
        if !is_struct {
            return visitor.visit_map(Entries::of_map(self)?);
        }
        let entries = Entries::of_struct(self, None, None)?;
        self.check_buffered_keys(&self.parts())?;
        visitor.visit_map(entries)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        // `#[serde(rename = "Sprite=image")]` lets the value of `image` stand for the struct.
        let main = name.split_once('=').map(|(_, field)| field);
        visitor.visit_map(Entries::of_struct(self, Some(fields), main)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(VariantEntry::of(self, variants)?)
    }
}
