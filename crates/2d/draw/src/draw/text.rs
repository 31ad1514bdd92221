//! The `Text` component, and the `Typesetter` trait through which a renderer turns text into
//! glyphs.

use std::sync::{Arc, PoisonError};

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw_list::{Color, Image, QuadStyle, pack_rect};
use quadrille_ecs::{component, data, resource};
use quadrille_formats::asset_path::AssetPath;
use quadrille_math as math;

use super::Pen;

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
}

/// Lays out text and rasterises its glyphs.
pub trait Typesetter: Send {
    /// Is called before each picture.
    fn begin(&mut self, assets: &Assets, fonts: &[AssetPath]);

    /// Shapes the text, breaking lines at `width`. Returns its size, or `None` while a font loads.
    fn set(&mut self, text: &Text, width: Option<f32>) -> Option<Vec2>;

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

/// Where text goes.
#[derive(Clone, Copy)]
pub(super) enum TextPlacement {
    /// In the rectangle of this corner and size.
    Within(Vec2, Vec2),
    /// With this fraction of its own size at this point.
    At(Vec2, Vec2),
}

impl Pen<'_> {
    pub(super) fn text(&mut self, text: &Text, placement: TextPlacement, color: Color) {
        let Some(typesetter) = self.resources.typesetter.clone() else {
            return;
        };
        let mut typesetter = typesetter.lock().unwrap_or_else(PoisonError::into_inner);
        let width = match placement {
            TextPlacement::Within(_, size) if text.wrap => Some(size.x.abs()),
            _ => None,
        };
        let Some(block) = typesetter.set(text, width) else {
            return;
        };
        let corner = match placement {
            TextPlacement::At(point, anchor) => point - block * anchor,
            TextPlacement::Within(corner, size) => {
                let across = match text.align {
                    Align::Left | Align::Justify => 0.0,
                    Align::Center => 0.5,
                    Align::Right => 1.0,
                };
                let up = match text.valign {
                    VAlign::Top => 1.0,
                    VAlign::Middle => 0.5,
                    VAlign::Bottom => 0.0,
                };
                corner.min(corner + size) + (size.abs() - block) * Vec2::new(across, up)
            }
        };
        // Accents and descenders can reach outside the text's block.
        let margin = if self.measured.is_some() {
            0.0
        } else {
            text.size
        };
        if !self.extent(corner - margin, corner + block + margin) {
            return;
        }
        if self.has_gradient() {
            self.set_extent(corner, corner + block);
        }
        let pose = self.pose;
        let top_left = corner + block * Vec2::Y;
        self.pose.translation = self
            .pass
            .view_transform
            .on_pixel(pose.transform_point2(top_left));
        let scale = math::max(pose.x_axis.length(), pose.y_axis.length())
            / self.pass.view_transform.pixel();
        typesetter.glyphs(scale, self.visible(), color, &mut |glyph| {
            let page = self.resources.textures.add(glyph.page).index;
            let style = match glyph.is_sharp {
                true => QuadStyle::image(page, false),
                false => QuadStyle::image(page, true).off_grid(),
            };
            let color = match glyph.is_colored {
                true => Color::WHITE.with_alpha(color.a),
                false => color,
            };
            self.emit(
                self.placed(glyph.corner, glyph.size),
                color,
                style,
                pack_rect(glyph.rect),
            );
        });
        self.pose = pose;
    }
}
