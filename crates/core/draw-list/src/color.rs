//! Colours, and the ways to write one in a level.

use std::fmt;
use std::str::FromStr;

use csscolorparser::NAMED_COLORS;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_ecs::{Error, component};
use quadrille_formats::spelling::{help, quoted};
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An sRGB colour with opacity. On an entity, it fills the entity's `Size`.
///
/// In a level it is a CSS name, `"#rgb"`, `"#rgba"`, `"#rrggbb"`, `"#rrggbbaa"`, `[r, g, b]` or
/// `[r, g, b, a]`. The constants are the CSS colours of the same names.
#[component(name = "quadrille:color", manual_serde)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is invisible and 255 is solid.
    pub a: u8,
}

impl Color {
    /// `#000000`
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// `#ffffff`
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// `#808080`
    pub const GRAY: Self = Self::rgb(128, 128, 128);
    /// `#ff0000`
    pub const RED: Self = Self::rgb(255, 0, 0);
    /// `#008000`
    pub const GREEN: Self = Self::rgb(0, 128, 0);
    /// `#00ff00`
    pub const LIME: Self = Self::rgb(0, 255, 0);
    /// `#0000ff`
    pub const BLUE: Self = Self::rgb(0, 0, 255);
    /// `#ffff00`
    pub const YELLOW: Self = Self::rgb(255, 255, 0);
    /// `#00ffff`
    pub const CYAN: Self = Self::rgb(0, 255, 255);
    /// `#ff00ff`
    pub const MAGENTA: Self = Self::rgb(255, 0, 255);
    /// `#ffa500`
    pub const ORANGE: Self = Self::rgb(255, 165, 0);
    /// `#00000000`
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// A solid colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self::rgba(r, g, b, 255)
    }

    /// A colour with opacity.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// The same colour with another opacity, from 0 for clear to 255.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// `[r, g, b, a]`
    #[inline]
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// The colour at this share of the way to `other`, from 0 to 1.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let (from, to) = (
            self.to_array().map(f32::from),
            other.to_array().map(f32::from),
        );
        let [r, g, b, a] =
            [0, 1, 2, 3].map(|at| (from[at] + (to[at] - from[at]) * share + 0.5) as u8);
        Self::rgba(r, g, b, a)
    }
}

/// White.
impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

/// Reads a CSS name in any letter case, or hex after a `#`.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        // The parser also takes bare hex, which would read a misspelt name such as `bed` as a colour.
        let bare_hex = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_name = !bare_hex && text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_hex = text.starts_with('#');
        if let Some(Ok(color)) = (is_name || is_hex).then(|| csscolorparser::parse(text)) {
            let [r, g, b, a] = color.to_rgba8();
            return Ok(Self { r, g, b, a });
        }
        let names = NAMED_COLORS
            .keys()
            .map(|name| name.as_str())
            .filter(|_| !is_hex);
        let help = help(
            text,
            names,
            "write a CSS name, `#` and 3, 4, 6 or 8 hex digits, or [r, g, b]",
        );
        Err(Error::new(format!("unknown colour {}{help}", quoted(text))))
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_array().serialize(serializer)
    }
}

impl HasSchema for Color {
    fn schema() -> Schema {
        Schema::new(Form::Color)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColorVisitor)
    }
}

struct ColorVisitor;

impl<'de> Visitor<'de> for ColorVisitor {
    type Value = Color;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a colour: a CSS name, \"#rrggbb\", [r, g, b] or [r, g, b, a]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Color, A::Error> {
        let mut channels = [255; 4];
        let mut count = 0;
        while count < 4
            && let Some(Channel(value)) = items.next_element()?
        {
            channels[count] = value;
            count += 1;
        }
        while count >= 4 && items.next_element::<IgnoredAny>()?.is_some() {
            count += 1;
        }
        match (count, channels) {
            (3 | 4, [r, g, b, a]) => Ok(Color { r, g, b, a }),
            _ => Err(de::Error::custom(format!(
                "a colour has 3 or 4 channels, not {count}"
            ))),
        }
    }
}

/// Takes `255.0` as well as `255`, since many tools write every number that way.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Channel(u8);

impl TryFrom<f64> for Channel {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if f64::from(value as u8) == value {
            Ok(Self(value as u8))
        } else {
            Err(format!(
                "a colour channel is a whole number from 0 to 255, not {value}"
            ))
        }
    }
}

/// The product of two colours, rounded.
#[inline(always)]
pub fn tinted(color: Color, tint: Color) -> Color {
    if tint == Color::WHITE {
        return color;
    }
    let Color { r, g, b, a } = color;
    Color::rgba(
        times(r, tint.r),
        times(g, tint.g),
        times(b, tint.b),
        times(a, tint.a),
    )
}

/// The product of two fractions of 255, rounded.
#[inline]
pub(crate) fn times(first: u8, second: u8) -> u8 {
    ((u32::from(first) * u32::from(second) + 127) / 255) as u8
}
