//! The descriptions of tiles: `TileSheet` for their images, and `TileKind` for a tile's own look,
//! collision shape and properties.

use glam::{UVec2, Vec2};
use quadrille_draw_list::Color;
use quadrille_ecs::data;
use quadrille_formats::asset_path::AssetPath;

use crate::properties::Properties;
use crate::terrain_rule::TerrainRule;
use crate::tile::Tile;

/// An image cut into tiles, whose ids count along its rows from the top left.
#[data]
#[derive(PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TileSheet {
    /// The image.
    #[schema(asset = "image")]
    pub image: AssetPath,
    /// The id of the first tile. The sheet has all the ids up to the next sheet's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: u32,
    /// A tile's width and height in the image. Without it, a cell's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tile: Option<UVec2>,
    /// The pixels to the left of and above the first tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin: u32,
    /// The pixels between tiles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: u32,
    /// The size at which tiles are drawn. Without it, their size in the image.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Vec2>,
    /// How far tiles are drawn from the bottom-left corner of their cell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Vec2,
    /// A colour of the image that is drawn as nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transparent: Option<Color>,
}

impl TileSheet {
    /// A sheet of tiles the size of a cell, with no gaps, from id 0.
    pub fn new(image: impl Into<AssetPath>) -> Self {
        Self {
            image: image.into(),
            first: 0,
            tile: None,
            margin: 0,
            spacing: 0,
            size: None,
            offset: Vec2::ZERO,
            transparent: None,
        }
    }

    /// The left, top, width and height of a tile in an image of this size, if it is all there.
    #[inline]
    pub fn region(&self, tile: Tile, cell: Vec2, image: UVec2) -> Option<[u32; 4]> {
        let (index, size) = (tile.id() - self.first, self.tile.unwrap_or(cell.as_uvec2()));
        let step = size.checked_add(UVec2::splat(self.spacing))?;
        let room = image
            .checked_sub(size)?
            .checked_sub(UVec2::splat(self.margin))?;
        let count = room.checked_div(step)? + 1;
        let at = UVec2::new(index % count.x, index / count.x);
        let at = (at.y < count.y).then(|| at * step + self.margin)?;
        Some([at.x, at.y, size.x, size.y])
    }
}

/// What is special about one tile. A tile of a [`TileSheet`] that is only looked at needs none.
#[data]
#[derive(Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TileKind {
    /// Which tile this is. Without it, the one after the last kind's, or 0.
    pub id: Option<u32>,
    /// The character that stands for it in rows of text.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<char>,
    /// What the game calls it: its class in Tiled, or its IntGrid value's name in LDtk.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Tints the tile's image, or with no image fills it.
    #[serde(skip_serializing_if = "is_default")]
    pub color: Option<Color>,
    /// An image of its own, in place of the sheet's.
    #[serde(skip_serializing_if = "is_default")]
    #[schema(asset = "image")]
    pub image: Option<AssetPath>,
    /// The part of that image to show: left, top, width and height. Without it, all.
    #[serde(skip_serializing_if = "is_default")]
    #[schema(items = ["left", "top", "width", "height"])]
    pub region: Option<[u32; 4]>,
    /// The size at which it is drawn. Without it, the region's, or else the sheet's or a cell's.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<Vec2>,
    /// How far it is drawn from where it would otherwise be.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Vec2,
    /// The tiles that are shown in its place in turn, each with its seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub frames: Vec<(u32, f32)>,
    /// Whether it blocks its whole cell.
    #[serde(skip_serializing_if = "is_default")]
    pub solid: bool,
    /// Polygons that block instead, such as a slope, measured from the tile's bottom-left corner.
    #[serde(skip_serializing_if = "is_default")]
    pub shapes: Vec<Vec<Vec2>>,
    /// Whether it blocks only what comes down on it.
    #[serde(skip_serializing_if = "is_default")]
    pub one_way: bool,
    /// How hard it is to cross, for finding paths. Without it 1, like an empty cell.
    #[serde(skip_serializing_if = "is_default")]
    pub cost: Option<f32>,
    /// The terrain that it is a part of, such as `grass`.
    #[serde(skip_serializing_if = "is_default")]
    pub terrain: String,
    /// Where it belongs in its terrain. Without one, it is only ever placed by hand.
    #[serde(skip_serializing_if = "is_default")]
    pub rule: Option<TerrainRule>,
    /// Anything else that the game wants to know of it.
    #[serde(skip_serializing_if = "is_default")]
    pub properties: Properties,
}

impl TileKind {
    /// A kind with nothing special yet.
    pub fn new(id: u32) -> Self {
        Self {
            id: Some(id),
            ..Self::default()
        }
    }

    pub(crate) fn fault(&self) -> Option<&'static str> {
        let positive = |number: f32| number > 0.0 && number.is_finite();
        let mut points = self.shapes.iter().flatten().chain(&self.size);
        let faults = [
            (self.id > Some(Tile::MAX_ID), "its id is too high"),
            (
                !self.cost.is_none_or(positive),
                "its cost must be above zero",
            ),
            (
                !(self.frames.iter()).all(|&(_, seconds)| seconds == 0.0 || positive(seconds)),
                "a frame must last zero seconds or more",
            ),
            (
                self.shapes.iter().any(|shape| shape.len() < 3),
                "a shape needs at least three points",
            ),
            (
                !(self.offset.is_finite() && points.all(|point| point.is_finite())),
                "its size, offset and shapes must be finite",
            ),
            (
                self.region.is_some() && self.image.is_none(),
                "it has a `region` but no `image`",
            ),
            (
                self.rule.is_some() && self.terrain.is_empty(),
                "it has a `rule` but no `terrain`",
            ),
        ];
        faults.iter().find(|fault| fault.0).map(|fault| fault.1)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
