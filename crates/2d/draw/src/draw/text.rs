//! The `Text` component, and the `Typesetter` trait through which a renderer turns text into
//! glyphs.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw_list::{Color, Image};
use quadrille_ecs::{Map, Res, component, data, resource};
use quadrille_formats::asset_path::AssetPath;
use quadrille_markup::{Arg, Args, TextSpan, Words};
use quadrille_runtime::Time;

use super::Sprite;

/// Shows text in the entity's [`Color`], or else in white. It is set within the entity's
/// [`Size`](quadrille_space::Size), and without one is centred on the position.
///
/// In a level it is `"Hello"`, or `{"string": "Hello", "size": 32, "align": "center"}`.
#[component(name = "quadrille:text")]
#[derive(PartialEq)]
#[serde(rename = "Text=string", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Text {
    /// What it says. It may have several lines.
    pub string: String,
    /// The font's size, 16 by default.
    pub size: f32,
    /// A TrueType, OpenType or BMFont file. If this is empty, the text takes the [`Fonts`], and the engine's own.
    #[schema(asset = "font")]
    pub font: AssetPath,
    /// Where each line lies, across.
    pub align: Align,
    /// Where the lines lie in the entity's size, from top to bottom.
    pub valign: VAlign,
    /// The distance between lines as a multiple of the size, 1.25 by default.
    pub line_height: f32,
    /// Whether lines break at the width of the entity's size, as they do by default.
    pub wrap: bool,
    /// The key of a translation to show in place of the string.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub key: String,
    /// What goes into the translation, or in place of each `{name}` in the string.
    #[serde(skip_serializing_if = "Args::is_empty")]
    pub args: Args,
    /// Whether it has markup, such as `[b]`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rich: bool,
    /// How many of its characters are shown, if not all. The rest keep their places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown: Option<usize>,
}

impl Text {
    /// Text in the default font, 16 high.
    pub fn new(string: impl Into<String>) -> Self {
        Self {
            string: string.into(),
            size: 16.0,
            font: AssetPath::default(),
            align: Align::Left,
            valign: VAlign::Top,
            line_height: 1.25,
            wrap: true,
            key: String::new(),
            args: Args::default(),
            rich: false,
            shown: None,
        }
    }

    /// Text that says these words, which may be a translation's.
    pub fn of(words: Words) -> Self {
        let Words {
            text,
            key,
            args,
            rich,
            ..
        } = words;
        Self {
            key,
            args,
            rich,
            ..Self::new(text)
        }
    }

    /// The translation with this key.
    pub fn key(key: impl Into<String>) -> Self {
        Self::of(Words::key(key))
    }

    /// Sets one of the [`args`](Self::args).
    #[must_use]
    pub fn with_arg(mut self, name: &str, value: impl Into<Arg>) -> Self {
        self.args.set(name, value);
        self
    }

    /// Sets [`rich`](Self::rich).
    #[must_use]
    pub fn rich(self) -> Self {
        Self { rich: true, ..self }
    }

    /// Sets [`shown`](Self::shown).
    #[must_use]
    pub fn with_shown(self, count: usize) -> Self {
        Self {
            shown: Some(count),
            ..self
        }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`font`](Self::font).
    #[must_use]
    pub fn with_font(self, font: impl Into<AssetPath>) -> Self {
        Self {
            font: font.into(),
            ..self
        }
    }

    /// Sets [`align`](Self::align) and [`valign`](Self::valign).
    #[must_use]
    pub fn with_align(self, align: Align, valign: VAlign) -> Self {
        Self {
            align,
            valign,
            ..self
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::new("")
    }
}

/// Where a line of [`Text`] lies, across.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Align {
    /// At the left edge.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// At the right edge.
    Right,
    /// At both edges, but for the last line of a paragraph.
    Justify,
}

/// Where [`Text`] lies in its rectangle, from top to bottom.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VAlign {
    /// At the top.
    #[default]
    Top,
    /// In the middle.
    Middle,
    /// At the bottom.
    Bottom,
}

/// The game's font files. A character that a text's own font lacks comes from the first of these
/// that has it, and then from the engine's. An emoji font, or one for another script such as
/// Japanese, leaves Latin letters, digits, spaces and punctuation to the others.
#[resource(name = "quadrille:fonts")]
#[derive(Default, PartialEq)]
#[schema(asset = "font")]
pub struct Fonts(pub Vec<AssetPath>);

/// The pictures that `[icon=name]` puts into rich text. One with a key's name, such as `PadSouth`, is that key's prompt.
#[resource(name = "quadrille:icons")]
#[derive(Default, PartialEq)]
pub struct Icons(pub Map<String, Sprite>);

/// Shows the entity's text or label a character at a time, with no line moving. In a level it is `"reveal": 30`.
#[component(name = "quadrille:reveal")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Reveal=speed", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Reveal {
    /// Characters a second.
    pub speed: f32,
    /// How many are shown by now. It counts on past the end.
    pub shown: f32,
}

impl Reveal {
    /// From the start, at this many characters a second.
    pub const fn new(speed: f32) -> Self {
        Self { speed, shown: 0.0 }
    }

    /// How many whole characters are shown.
    pub fn count(&self) -> usize {
        self.shown as usize
    }
}

impl Default for Reveal {
    fn default() -> Self {
        Self::new(40.0)
    }
}

pub(crate) fn reveal(reveal: &mut Reveal, time: Res<Time>) {
    reveal.shown += reveal.speed * time.delta();
}

/// Where some characters of a text have been put, in its units from its top left, with y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Their bytes.
    pub range: Range<usize>,
    /// The x at which they start, and that at which they end. In a right-to-left script the first is the greater.
    pub ends: [f32; 2],
    /// The y of the middle of their line.
    pub middle: f32,
}

/// A glyph's pixels, and where they go: in units of the text, from its top left, with y up.
pub struct Glyph<'a> {
    /// The image that has it.
    pub page: &'a Arc<Image>,
    /// Its `[x, y, width, height]` there, from the image's top left.
    pub rect: [u16; 4],
    /// Its bottom-left corner, relative to the text's top left.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Whether it has colours of its own, as an emoji may.
    pub is_colored: bool,
    /// Whether it is pixel art, which is magnified as a sprite is.
    pub is_sharp: bool,
    /// The first byte of the text that it stands for.
    pub start: usize,
    /// The y of its line's baseline.
    pub baseline: f32,
}

/// Lays out text and rasterises its glyphs.
pub trait Typesetter: Send {
    /// Is called before each picture.
    fn begin(&mut self) {}

    /// Says where fonts come from, and which every text falls back on. Those after an empty path are the last resort.
    /// It is called often, and seldom with news.
    fn set_fonts(&mut self, _assets: &Assets, _fonts: &[AssetPath]) {}

    /// Shapes the text, breaking lines at `width`. Returns its size, or `None` while a font loads.
    /// The text's string is all that it says, and `spans` are the parts that differ in size or are bold.
    fn set(&mut self, text: &Text, spans: &[TextSpan], width: Option<f32>) -> Option<Vec2>;

    /// Where the characters of the text last set are.
    fn clusters(&self) -> &[Cluster] {
        &[]
    }

    /// The first character of the text last set that no font has.
    fn missing(&self) -> Option<char> {
        None
    }

    /// The glyphs of the text last set that may reach into `visible`, sharp at `scale` pixels a unit.
    /// `color` is the text's, which a part of a coloured glyph may take.
    fn glyphs(
        &mut self,
        scale: f32,
        visible: (Vec2, Vec2),
        color: Color,
        place: &mut dyn FnMut(Glyph),
    );
}
