//! The component that shows an image, or a part of one.

use std::fmt;

use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_ecs::{component, data};
use quadrille_formats::asset_path::AssetPath;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::RegionName;

/// Shows an image. It fills the entity's [`Size`](quadrille_space::Size), and without one is centred on the
/// position at one unit a pixel. The entity's [`Color`](quadrille_draw_list::Color) tints it.
///
/// In a level it is `"hero.png"`, or `{"image": "hero.png", "grid": [16, 16], "region": 3}`.
#[component(name = "quadrille:sprite")]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(rename = "Sprite=image", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprite {
    /// An image, or an atlas file that names the parts of one.
    #[schema(asset = "image")]
    pub image: AssetPath,
    /// The part to show.
    pub region: Region,
    /// The width and height of a cell, if the image is a sheet of equal ones.
    #[schema(items = ["width", "height"])]
    pub grid: Option<[u16; 2]>,
    /// Mirrors it left to right, within its rectangle.
    pub flip_x: bool,
    /// Mirrors it top to bottom, within its rectangle.
    pub flip_y: bool,
    /// How it is magnified.
    pub filter: Filter,
    /// The left, top, right and bottom borders, in pixels, that keep their size when the rest stretches.
    #[schema(items = ["left", "top", "right", "bottom"])]
    pub slice: [u16; 4],
    /// Whether it is laid side by side.
    pub repeat: Repeat,
}

impl Sprite {
    /// The whole of an image, or the first region of an atlas.
    pub fn new(image: impl Into<AssetPath>) -> Self {
        Self {
            image: image.into(),
            ..Self::default()
        }
    }

    /// Shows only a part: a number, a name, or `[x, y, width, height]`.
    #[must_use]
    pub fn with_region(self, region: impl Into<Region>) -> Self {
        Self {
            region: region.into(),
            ..self
        }
    }

    /// Cuts the image into cells of this size, numbered in rows from the top left.
    #[must_use]
    pub fn with_grid(self, width: u16, height: u16) -> Self {
        Self {
            grid: Some([width, height]),
            ..self
        }
    }

    /// Mirrors it left to right, top to bottom, or both.
    #[must_use]
    pub fn with_flip(self, flip_x: bool, flip_y: bool) -> Self {
        Self {
            flip_x,
            flip_y,
            ..self
        }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`slice`](Self::slice).
    #[must_use]
    pub fn with_slice(self, slice: [u16; 4]) -> Self {
        Self { slice, ..self }
    }

    /// Sets [`repeat`](Self::repeat).
    #[must_use]
    pub fn with_repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }
}

/// How the pixels of an image are magnified and shrunk.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Filter {
    /// As crisp squares.
    #[default]
    Nearest,
    /// Smoothly.
    Linear,
    /// Smoothly, and with no shimmer when it is made much smaller.
    Mipmap,
}

/// How copies of a [`Sprite`] are laid side by side.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repeat {
    /// There is one.
    #[default]
    No,
    /// Copies at one unit a pixel fill the entity's size, from its top left.
    Fill,
    /// The entity's rectangle goes on without end to the left and right.
    X,
    /// It goes on without end up and down.
    Y,
    /// It covers everything.
    Both,
}

/// A part of an image. In a level it is a number, a name, or `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Region {
    /// All of an image, or else the first cell or region.
    #[default]
    Whole,
    /// A cell of the grid or a region of the atlas, counting from 0.
    Index(u32),
    /// The atlas's region of this name.
    Name(RegionName),
    /// `[x, y, width, height]` in pixels, from the image's top left.
    Rect([u16; 4]),
}

impl From<u32> for Region {
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Region {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<[u16; 4]> for Region {
    fn from(rect: [u16; 4]) -> Self {
        Self::Rect(rect)
    }
}

impl Serialize for Region {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole => serializer.serialize_unit(),
            Self::Index(index) => index.serialize(serializer),
            Self::Name(name) => name.as_str().serialize(serializer),
            Self::Rect(rect) => rect.serialize(serializer),
        }
    }
}

impl HasSchema for Region {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[
            <()>::schema,
            u32::schema,
            String::schema,
            <[u16; 4]>::schema,
        ]))
    }
}

impl<'de> Deserialize<'de> for Region {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RegionVisitor)
    }
}

struct RegionVisitor;

impl<'de> Visitor<'de> for RegionVisitor {
    type Value = Region;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a region: a number from 0, a name, or [x, y, width, height]")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Region, E> {
        Ok(Region::Whole)
    }

    fn visit_none<E: de::Error>(self) -> Result<Region, E> {
        Ok(Region::Whole)
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Region, E> {
        (u32::try_from(index).map(Region::Index))
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(index), &self))
    }

    fn visit_f64<E: de::Error>(self, index: f64) -> Result<Region, E> {
        match f64::from(index as u32) == index {
            true => Ok(Region::Index(index as u32)),
            false => Err(E::invalid_value(de::Unexpected::Float(index), &self)),
        }
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Region, E> {
        Ok(name.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Region, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Region::Rect)
    }
}
