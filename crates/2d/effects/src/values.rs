//! The named numbers, vectors and colours that a material gives its shader.

use std::fmt;

use glam::{Vec2, Vec3, Vec4};
use quadrille_draw_list::Color;
use quadrille_ecs::Map;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use smol_str::SmolStr;

/// One value for a shader. In a level it is a number, an array of two to four, or a colour's name or hex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShaderValue {
    /// An `f32`.
    Number(f32),
    /// A `vec2f`.
    Vec2([f32; 2]),
    /// A `vec3f`.
    Vec3([f32; 3]),
    /// A `vec4f`.
    Vec4([f32; 4]),
    /// A `vec4f`, or without its opacity a `vec3f`, of numbers from 0 to 1.
    Color(Color),
}

impl ShaderValue {
    /// Its numbers, padded with zeros, and how many there are.
    #[inline]
    pub fn numbers(self) -> ([f32; 4], usize) {
        match self {
            Self::Number(x) => ([x, 0.0, 0.0, 0.0], 1),
            Self::Vec2([x, y]) => ([x, y, 0.0, 0.0], 2),
            Self::Vec3([x, y, z]) => ([x, y, z, 0.0], 3),
            Self::Vec4(all) => (all, 4),
            Self::Color(color) => (color.to_array().map(|byte| f32::from(byte) / 255.0), 4),
        }
    }

    /// The value at this share of the way from `from` to this one, which is of this one's kind.
    #[must_use]
    pub fn approached_from(self, from: Self, share: f32) -> Self {
        let [start, end] = [from, self].map(|value| Vec4::from(value.numbers().0));
        // This form gives the two ends exactly.
        let now = start * (1.0 - share) + end * share;
        match self {
            Self::Number(_) => Self::Number(now.x),
            Self::Vec2(_) => Self::Vec2([now.x, now.y]),
            Self::Vec3(_) => Self::Vec3(now.truncate().into()),
            Self::Vec4(_) => Self::Vec4(now.into()),
            Self::Color(_) => {
                let [r, g, b, a] = now.to_array().map(|part| (part * 255.0 + 0.5) as u8);
                Self::Color(Color::rgba(r, g, b, a))
            }
        }
    }
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for ShaderValue {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(f32 => Number, Vec2 => Vec2, Vec3 => Vec3, Vec4 => Vec4, Color => Color);

impl Serialize for ShaderValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (*self, self.numbers()) {
            (Self::Number(number), _) => serializer.serialize_f32(number),
            (Self::Color(Color { r, g, b, a }), _) => {
                serializer.serialize_str(&format!("#{r:02x}{g:02x}{b:02x}{a:02x}"))
            }
            (_, (numbers, count)) => numbers[..count].serialize(serializer),
        }
    }
}

impl HasSchema for ShaderValue {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[
            f32::schema,
            <Vec<f32>>::schema,
            String::schema,
        ]))
    }
}

impl<'de> Deserialize<'de> for ShaderValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = ShaderValue;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, two to four numbers, or a colour such as \"#f80\"")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<ShaderValue, E> {
        Ok(ShaderValue::Number(number as f32))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<ShaderValue, E> {
        Ok(ShaderValue::Number(number as f32))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<ShaderValue, E> {
        Ok(ShaderValue::Number(number as f32))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ShaderValue, E> {
        // A text save spells out the numbers that JSON lacks.
        match text.parse::<f32>() {
            Ok(number) if !number.is_finite() => Ok(ShaderValue::Number(number)),
            _ => text.parse().map(ShaderValue::Color).map_err(E::custom),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<ShaderValue, A::Error> {
        match Vec::<f32>::deserialize(de::value::SeqAccessDeserializer::new(items))?[..] {
            [x, y] => Ok(ShaderValue::Vec2([x, y])),
            [x, y, z] => Ok(ShaderValue::Vec3([x, y, z])),
            [x, y, z, w] => Ok(ShaderValue::Vec4([x, y, z, w])),
            ref other => Err(de::Error::invalid_length(other.len(), &self)),
        }
    }
}

/// Values by name, in the order of their names. A lone one with a short name takes no allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShaderValues(SmallVec<[(SmolStr, ShaderValue); 1]>);

impl ShaderValues {
    /// The value of this name, if it has been set.
    pub fn get(&self, name: &str) -> Option<ShaderValue> {
        self.place(name).ok().map(|place| self.0[place].1)
    }

    /// Sets a value.
    pub fn set(&mut self, name: &str, value: impl Into<ShaderValue>) {
        match self.place(name) {
            Ok(place) => self.0[place].1 = value.into(),
            Err(place) => self.0.insert(place, (name.into(), value.into())),
        }
    }

    /// Each name with its value.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&str, ShaderValue)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn place(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| entry.0.as_str().cmp(name))
    }
}

impl Serialize for ShaderValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl HasSchema for ShaderValues {
    fn schema() -> Schema {
        <Map<String, ShaderValue>>::schema()
    }
}

impl<'de> Deserialize<'de> for ShaderValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sorted = Map::<String, ShaderValue>::deserialize(deserializer)?.into_iter();
        Ok(Self(sorted.map(|(name, it)| (name.into(), it)).collect()))
    }
}
