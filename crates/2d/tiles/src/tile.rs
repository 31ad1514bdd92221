//! `Tile`: the contents of one cell, which are a tile id and its flips.

use std::fmt;
use std::str::FromStr;

use glam::{Affine2, Mat2, Vec2};
use quadrille_ecs::Error;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_formats::spelling::quoted;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const HORIZONTAL: u32 = 1 << 31;
const VERTICAL: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;
const THIRD: u32 = 1 << 28;
const LETTERS: [(char, u32); 4] = [
    ('d', DIAGONAL),
    ('h', HORIZONTAL),
    ('v', VERTICAL),
    ('t', THIRD),
];

/// A tile's id in its map, and its flips. In a level it is the id, or a string of the id and a
/// letter for each flip, such as `"5dh"`.
///
/// The flips are Tiled's, and apply in the order diagonal, horizontal, vertical. On a hexagonal map
/// there is also `t`, a turn of 120° clockwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile(u32);

impl Tile {
    /// The highest id.
    pub const MAX_ID: u32 = THIRD - 2;

    /// The tile with this id, not flipped. An id past [`MAX_ID`](Self::MAX_ID) counts as that.
    pub const fn new(id: u32) -> Self {
        Self(if id < Self::MAX_ID { id } else { Self::MAX_ID } + 1)
    }

    /// Which of the map's tiles this is.
    #[inline]
    pub const fn id(self) -> u32 {
        (self.0 & (THIRD - 1)) - 1
    }

    /// Toggles the flip that swaps left and right, `h`.
    #[must_use]
    pub const fn flip_horizontal(self) -> Self {
        Self(self.0 ^ HORIZONTAL)
    }

    /// Toggles the flip that swaps top and bottom, `v`.
    #[must_use]
    pub const fn flip_vertical(self) -> Self {
        Self(self.0 ^ VERTICAL)
    }

    /// Toggles the flip that swaps the bottom-left and top-right corners, `d`. On a hexagonal map
    /// it is a turn of 60° clockwise instead, after the other flips.
    #[must_use]
    pub const fn flip_diagonal(self) -> Self {
        Self(self.0 ^ DIAGONAL)
    }

    /// The same tile a quarter turn clockwise, on a map that is not hexagonal.
    #[must_use]
    pub const fn turned(self) -> Self {
        let horizontal = if self.0 & VERTICAL == 0 {
            HORIZONTAL
        } else {
            0
        };
        let vertical = if self.0 & HORIZONTAL == 0 {
            0
        } else {
            VERTICAL
        };
        Self((self.0 ^ DIAGONAL) & !(HORIZONTAL | VERTICAL) | horizontal | vertical)
    }

    /// Another tile, the same way round.
    #[must_use]
    pub const fn with_id(self, id: u32) -> Self {
        Self(Self::new(id).0 | self.0 & !(THIRD - 1))
    }

    /// Reads a global id of Tiled, which is one more than the id, under the flips. 0 is no tile.
    #[inline]
    pub const fn from_bits(bits: u32) -> Option<Self> {
        match bits & (THIRD - 1) {
            0 => None,
            _ => Some(Self(bits)),
        }
    }

    pub(crate) fn is_diagonal(self) -> bool {
        self.0 & DIAGONAL != 0
    }

    pub(crate) fn bits(tile: Option<Self>) -> u32 {
        tile.map_or(0, |tile| tile.0)
    }

    /// Takes a point of the unflipped tile, from its bottom-left corner, to where it is once flipped.
    #[inline]
    pub fn flips(self, size: Vec2, hexagonal: bool) -> Affine2 {
        if self.0 < THIRD {
            return Affine2::IDENTITY;
        }
        let has = |bit| self.0 & bit != 0;
        let sign = |bit| if has(bit) { -1.0 } else { 1.0 };
        let mut matrix = Mat2::from_diagonal(Vec2::new(sign(HORIZONTAL), sign(VERTICAL)));
        let mut middle = size / 2.0;
        if hexagonal {
            let sine = 0.75f32.sqrt();
            let (cos, sin) = match (has(DIAGONAL), has(THIRD)) {
                (false, false) => (1.0, 0.0),
                (true, false) => (0.5, -sine),
                (false, true) => (-0.5, -sine),
                (true, true) => (-1.0, 0.0),
            };
            matrix = Mat2::from_cols_array(&[cos, sin, -sin, cos]) * matrix;
        } else if has(DIAGONAL) {
            matrix *= Mat2::from_cols(Vec2::NEG_Y, Vec2::NEG_X);
            // A tile that is not square keeps its bottom-left corner.
            middle = Vec2::new(middle.y, middle.x);
        }
        Affine2::from_mat2_translation(matrix, middle - matrix * (size / 2.0))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.id())?;
        let mut flips = LETTERS.iter().filter(|(_, bit)| self.0 & bit != 0);
        flips.try_for_each(|(letter, _)| write!(f, "{letter}"))
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Tile({self})")
    }
}

impl FromStr for Tile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (id, letters) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let tile = id.parse().ok().filter(|&id| id <= Self::MAX_ID);
        let flipped = tile.and_then(|id| {
            letters.chars().try_fold(Self::new(id), |tile, letter| {
                let (_, bit) = LETTERS.iter().find(|(known, _)| *known == letter)?;
                Some(Self(tile.0 | bit))
            })
        });
        flipped.ok_or_else(|| {
            Error::new(format!(
                "{} is not a tile\n  help: write an id up to {}, then any of the flips d, h, v and t",
                quoted(text),
                Self::MAX_ID
            ))
        })
    }
}

impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 < THIRD {
            true => serializer.serialize_u32(self.id()),
            false => serializer.collect_str(self),
        }
    }
}

impl HasSchema for Tile {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[u32::schema, String::schema]))
    }
}

impl<'de> Deserialize<'de> for Tile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TileVisitor)
    }
}

struct TileVisitor;

impl de::Visitor<'_> for TileVisitor {
    type Value = Tile;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a tile: its id, or a string such as \"5h\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tile, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, id: u64) -> Result<Tile, E> {
        self.visit_str(&id.to_string())
    }

    fn visit_f64<E: de::Error>(self, id: f64) -> Result<Tile, E> {
        self.visit_str(&id.to_string())
    }
}
