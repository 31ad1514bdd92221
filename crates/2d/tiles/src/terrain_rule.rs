//! `TerrainRule`: which of a tile's eight neighbours must be of its terrain, and which must not.

use std::fmt;
use std::str::FromStr;

use glam::{IVec2, ivec2};
use quadrille_ecs::Error;
use quadrille_ecs::schema::{HasSchema, Schema};
use quadrille_ecs::value::Value;
use quadrille_formats::spelling::quoted;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const MIDDLE: usize = 4;

/// Where a tile belongs in its terrain. In a level it is three rows from the top, such as
/// `"?.? ### ?#?"`: `#` is the same terrain, `.` is anything else, and `?` is either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerrainRule {
    /// A bit for each of the nine cells, in the order written.
    same: u16,
    other: u16,
}

impl TerrainRule {
    /// The steps to the nine cells, in the order written.
    pub(crate) fn steps() -> impl Iterator<Item = IVec2> {
        (0..9).map(|place| ivec2(place % 3 - 1, 1 - place / 3))
    }

    fn bit(step: IVec2) -> u16 {
        let place = Self::steps().position(|it| it == step);
        place.filter(|&it| it != MIDDLE).map_or(0, |it| 1 << it)
    }

    /// Whether the neighbour at this step must be of the terrain, or `None` if it may be either.
    pub fn get(self, step: IVec2) -> Option<bool> {
        let bit = Self::bit(step);
        ((self.same | self.other) & bit != 0).then_some(self.same & bit != 0)
    }

    /// The rule with another answer to [`get`](Self::get).
    #[must_use]
    pub fn with(self, step: IVec2, is_same: Option<bool>) -> Self {
        let bit = Self::bit(step);
        let set = |bits: u16, wanted| {
            if is_same == Some(wanted) {
                bits | bit
            } else {
                bits & !bit
            }
        };
        Self {
            same: set(self.same, true),
            other: set(self.other, false),
        }
    }

    /// How badly it fits where `around` has the bits of the cells of its terrain. A wrong side counts for
    /// more than all the corners, and of two rules that fit, the one that says more is better.
    pub(crate) fn misfit(self, around: u16) -> (u32, u32, u32) {
        const SIDES: u16 = 0b010_101_010;
        let wrong = self.same & !around | self.other & around;
        let open = (self.same | self.other).count_zeros();
        ((wrong & SIDES).count_ones(), wrong.count_ones(), open)
    }
}

impl fmt::Display for TerrainRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (place, step) in Self::steps().enumerate() {
            let gap = if place == 3 || place == 6 { " " } else { "" };
            match self.get(step) {
                Some(false) => write!(f, "{gap}."),
                None if place != MIDDLE => write!(f, "{gap}?"),
                _ => write!(f, "{gap}#"),
            }?;
        }
        Ok(())
    }
}

impl FromStr for TerrainRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let marks = Vec::from_iter(text.chars().filter(|it| !it.is_whitespace()).take(10));
        if marks.len() != 9 || marks[MIDDLE] != '#' || !marks.iter().all(|&it| "#.?".contains(it)) {
            return Err(Error::new(format!(
                "{} is not a terrain rule\n  help: write three rows of `#`, `.` and `?` with `#` in the middle, \
                 such as \"?.? ### ?#?\"",
                quoted(text)
            )));
        }
        let with = |rule: Self, (step, mark)| rule.with(step, (mark != '?').then_some(mark == '#'));
        Ok(Self::steps().zip(marks).fold(Self::default(), with))
    }
}

impl Serialize for TerrainRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for TerrainRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

impl HasSchema for TerrainRule {
    fn schema() -> Schema {
        let mut schema = String::schema();
        schema.hints.initial = Some(|| Some(Value::String("??? ?#? ???".into())));
        schema
    }
}
