//! The effects on an entity that need no shader of the game's own.

use glam::Vec2;
use quadrille_draw_list::Color;
use quadrille_ecs::component;
use quadrille_formats::asset_path::AssetPath;

/// Draws a border round an entity and round each of its descendants.
///
/// In a level it is `"white"`, or `{"color": "white", "width": 2}`.
#[component(name = "quadrille:outlined")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Outlined=color", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Outlined {
    /// Black by default.
    pub color: Color,
    /// In the pixels of a sprite's image, and else in the entity's units. 1 by default.
    pub width: f32,
}

impl Outlined {
    /// A border of this colour and width.
    pub const fn new(color: Color, width: f32) -> Self {
        Self { color, width }
    }
}

impl Default for Outlined {
    fn default() -> Self {
        Self::new(Color::BLACK, 1.0)
    }
}

/// Draws the shape of an entity, and of each of its descendants, behind it and to one side.
///
/// In a level it is `[2, -2]`, or `{"offset": [2, -2], "color": "#0008"}`.
#[component(name = "quadrille:drop_shadow")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "DropShadow=offset", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DropShadow {
    /// How far it is moved, along the world's axes however the entity is turned.
    pub offset: Vec2,
    /// Black at half opacity by default.
    pub color: Color,
}

impl DropShadow {
    /// A shadow at this offset, in this colour.
    pub const fn new(offset: Vec2, color: Color) -> Self {
        Self { offset, color }
    }
}

impl Default for DropShadow {
    fn default() -> Self {
        Self::new(Vec2::new(2.0, -2.0), Color::BLACK.with_alpha(128))
    }
}

/// Eats holes in an entity and its descendants.
///
/// In a level it is `0.3`, or `{"amount": 0.3, "edge": "orange", "grain": 4}`.
#[component(name = "quadrille:dissolve")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Dissolve=amount", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dissolve {
    /// From 0, which is whole, to 1, which is gone.
    #[schema(range = 0.0..=1.0)]
    pub amount: f32,
    /// The colour of the holes' rims. There is none by default.
    pub edge: Color,
    /// About how large the holes are, in the entity's units. 4 by default.
    pub grain: f32,
}

impl Dissolve {
    /// So much has gone, from 0 to 1.
    pub const fn new(amount: f32) -> Self {
        Self {
            amount,
            edge: Color::TRANSPARENT,
            grain: 4.0,
        }
    }

    /// Sets [`edge`](Self::edge).
    #[must_use]
    pub const fn with_edge(self, edge: Color) -> Self {
        Self { edge, ..self }
    }
}

impl Default for Dissolve {
    fn default() -> Self {
        Self::new(0.0)
    }
}

/// Replaces exact colours in the images of an entity and its descendants.
///
/// In a level it is `[["red", "blue"]]`, or `{"image": "palettes.png", "row": 2}`.
#[component(name = "quadrille:palette")]
#[derive(Default, PartialEq)]
#[serde(rename = "Palette=swaps", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Palette {
    /// Each colour, with the one that takes its place.
    pub swaps: Vec<[Color; 2]>,
    /// An image whose top row has the colours to replace, and each other row a set of replacements.
    #[schema(asset = "image")]
    pub image: AssetPath,
    /// The row of the image to take them from, where the top one is 0.
    pub row: u16,
}

impl Palette {
    /// Replaces the first colour of each pair with the second.
    pub fn new(swaps: impl Into<Vec<[Color; 2]>>) -> Self {
        Self {
            swaps: swaps.into(),
            ..Self::default()
        }
    }

    /// Replaces the colours in an image's top row with those in another.
    pub fn from_image(image: impl Into<AssetPath>, row: u16) -> Self {
        Self {
            image: image.into(),
            row,
            ..Self::default()
        }
    }
}

/// Takes this share of the colour out of an entity and its descendants, from 0 to 1.
#[component(name = "quadrille:greyscale")]
#[derive(Clone, Copy, PartialEq)]
#[schema(range = 0.0..=1.0, initial = Self::default())]
pub struct Greyscale(pub f32);

/// How much an entity and its descendants shine by themselves, from 0 to 1. The dark does not dim them, and
/// bloom makes them glow.
#[component(name = "quadrille:emissive")]
#[derive(Clone, Copy, PartialEq)]
#[schema(range = 0.0..=1.0, initial = Self::default())]
pub struct Emissive(pub f32);

/// Fades an entity and its descendants as one picture, so that none shows through another. From 0 to 1.
#[component(name = "quadrille:opacity")]
#[derive(Clone, Copy, PartialEq)]
#[schema(range = 0.0..=1.0, initial = Self::default())]
pub struct Opacity(pub f32);

macro_rules! whole_by_default {
    ($($type:ty),*) => {$(
        /// 1.
        impl Default for $type {
            fn default() -> Self {
                Self(1.0)
            }
        }
    )*};
}

whole_by_default!(Greyscale, Emissive, Opacity);

/// Multiplies what an entity draws by colours that run evenly across it.
///
/// In a level it is `["red", "blue"]`, or `{"colors": ["red", "blue"], "direction": [1, 0]}`.
#[component(name = "quadrille:gradient")]
#[derive(PartialEq)]
#[serde(rename = "Gradient=colors", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gradient {
    /// From the first to the last.
    pub colors: Vec<Color>,
    /// The way that they run, which is down by default.
    pub direction: Vec2,
    /// Makes them run from the middle outwards instead.
    pub radial: bool,
}

impl Gradient {
    /// These colours, from top to bottom.
    pub fn new(colors: impl Into<Vec<Color>>) -> Self {
        Self {
            colors: colors.into(),
            direction: Vec2::NEG_Y,
            radial: false,
        }
    }

    /// Sets [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: Vec2) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`radial`](Self::radial).
    #[must_use]
    pub fn with_radial(self, radial: bool) -> Self {
        Self { radial, ..self }
    }
}

/// From white to black.
impl Default for Gradient {
    fn default() -> Self {
        Self::new([Color::WHITE, Color::BLACK])
    }
}
