//! Any of a game's values apart from its type, which is how a migration sees an old one.
//!
//! A [`Value`] describes itself, so it can be read, compared and rewritten with none of the game's
//! types at hand. It keeps infinities, NaN, `Some(None)`, integers of every width and keys of any
//! type, and marks each [`Entity`], wherever it sits.
//!
//! ```
//! use quadrille_ecs::value::{from_value, to_value};
//!
//! let tree = to_value(&(f32::INFINITY, Some(None::<u8>)))?;
//! assert_eq!(from_value::<(f32, Option<Option<u8>>)>(&tree)?, (f32::INFINITY, Some(None)));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

#![forbid(unsafe_code)]

mod compound;
mod decode;
mod encode;
mod error;
mod from_value;
pub(crate) mod history;
pub(crate) mod migration;
pub(crate) mod rows;
mod tag;
#[cfg(test)]
mod tests;
mod to_value;
mod traits;

use std::borrow::Cow;

pub use decode::Decoder;
pub use encode::{Encoder, checksum, encode};
pub use error::ValueError;
pub(crate) use from_value::CopyingReader;
pub use from_value::from_value;
pub use to_value::to_value;

use crate::entity::Entity;

/// How serde passes the name of a type, a field or a variant.
type StaticStr = &'static str;

/// How deep a value may nest. Every `Some` and newtype counts as a level too.
pub const MAX_DEPTH: usize = 128;

/// What serde shows of a value, less what the type can tell again when it is read.
///
/// Floats are equal if their bits are, or if both are NaN. Maps are compared in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// `None`, `()` or a unit struct.
    Null,
    /// `Some` around `Null` or around another `Some`. Around anything else it is left out.
    Some(Box<Value>),
    /// `true` or `false`.
    Bool(bool),
    /// An integer of any width that is zero or more.
    Unsigned(u128),
    /// An integer of any width that is below zero.
    Negative(i128),
    /// An `f64`, or an `f32` as its shortest decimal reads, so that `0.1` stays `0.1`.
    Float(f64),
    /// A string, a `char`, or the name of a field or of a variant.
    String(Cow<'static, str>),
    /// What a type wrote as bytes. A `Vec<u8>` is a `Seq`.
    Bytes(Vec<u8>),
    /// A sequence, a tuple or a tuple struct.
    Seq(Vec<Value>),
    /// A map, a struct, or a variant's name with its data.
    Map(Vec<(Value, Value)>),
    /// An entity, alive or not.
    Entity(Entity),
}

impl Value {
    /// The text of a `String`.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// A struct's field, a map's value under a string, or a variant's data.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Value::Map(entries) = self else {
            return None;
        };
        let found = entries.iter().find(|(key, _)| key.as_str() == Some(name));
        found.map(|(_, value)| value)
    }

    /// As [`field`](Self::field), to change.
    pub fn field_mut(&mut self, name: &str) -> Option<&mut Value> {
        let Value::Map(entries) = self else {
            return None;
        };
        let found = entries
            .iter_mut()
            .find(|(key, _)| key.as_str() == Some(name));
        found.map(|(_, value)| value)
    }

    /// Sets a field, or adds it at the end. Anything but a `Map` becomes a struct of that one field.
    pub fn set_field(&mut self, name: &str, value: Value) {
        if let Some(old) = self.field_mut(name) {
            return *old = value;
        }
        let entry = (Value::String(name.to_owned().into()), value);
        match self {
            Value::Map(entries) => entries.push(entry),
            _ => *self = Value::Map(vec![entry]),
        }
    }

    /// Takes a field out, if it is there.
    pub fn remove_field(&mut self, name: &str) -> Option<Value> {
        let Value::Map(entries) = self else {
            return None;
        };
        let place = entries
            .iter()
            .position(|(key, _)| key.as_str() == Some(name))?;
        Some(entries.remove(place).1)
    }

    /// The items of a `Seq`, and none of anything else.
    pub(crate) fn items_mut(&mut self) -> &mut [Value] {
        match self {
            Value::Seq(items) => items,
            _ => &mut [],
        }
    }

    /// Visits every entity in the value, in order, those in a map's keys too.
    pub fn for_each_entity(&mut self, visit: &mut impl FnMut(&mut Entity)) {
        match self {
            Value::Entity(entity) => visit(entity),
            Value::Some(inner) => inner.for_each_entity(visit),
            Value::Seq(items) => items
                .iter_mut()
                .for_each(|item| item.for_each_entity(visit)),
            Value::Map(entries) => entries.iter_mut().for_each(|(key, value)| {
                key.for_each_entity(visit);
                value.for_each_entity(visit);
            }),
            _ => {}
        }
    }

    fn some(inner: Value) -> Value {
        match inner {
            Value::Null | Value::Some(_) => Value::Some(Box::new(inner)),
            _ => inner,
        }
    }

    pub(crate) fn signed(number: i128) -> Value {
        u128::try_from(number).map_or(Value::Negative(number), Value::Unsigned)
    }

    fn widened(number: f32) -> Value {
        let exact = f64::from(number);
        if number.fract() == 0.0 && number.abs() < 1e7 {
            return Value::Float(exact);
        }
        // Rounding twice can land on a neighbour, as it does for 7.038531e-26.
        let short = format!("{number:e}").parse().ok();
        Value::Float(
            short
                .filter(|&short| short as f32 == number)
                .unwrap_or(exact),
        )
    }

    fn entity(bits: u64) -> Result<Value, ValueError> {
        let entity = Entity::from_bits(bits).map(Value::Entity);
        entity.ok_or_else(|| ValueError::new(format_args!("{bits} is not an entity")))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Null, Null) => true,
            (Some(a), Some(b)) => a == b,
            (Bool(a), Bool(b)) => a == b,
            (Unsigned(a), Unsigned(b)) => a == b,
            (Negative(a), Negative(b)) => a == b,
            (Float(a), Float(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
            (String(a), String(b)) => a == b,
            (Bytes(a), Bytes(b)) => a == b,
            (Seq(a), Seq(b)) => a == b,
            (Map(a), Map(b)) => a == b,
            (Entity(a), Entity(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}
