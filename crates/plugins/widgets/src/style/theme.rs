//! The colours and measures that all widgets share.

use quadrille_draw_list::Color;
use quadrille_ecs::resource;
use quadrille_formats::asset_path::AssetPath;

/// How widgets look. A game without this resource has the default, which is light on dark blue.
#[resource(name = "quadrille:theme")]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Theme {
    /// A font file, or empty for the built-in font.
    #[schema(asset = "font")]
    pub font: AssetPath,
    /// The size of text. A row is 2.1 times as high, and a menu's title 1.7 times as large.
    pub text_size: f32,
    /// The space between rows.
    pub gap: f32,
    /// The space inside a menu's edge, and inside the screen's.
    pub margin: f32,
    /// The radius of corners.
    pub radius: f32,
    /// Text.
    pub text: Color,
    /// The selected row, and the filled part of bars and sliders.
    pub accent: Color,
    /// Buttons, and the empty part of bars and sliders.
    pub control: Color,
    /// Behind a menu's rows.
    pub panel: Color,
    /// Over all that is behind a menu.
    pub shade: Color,
    /// A file of named styles.
    #[schema(asset = "theme")]
    #[serde(skip_serializing_if = "is_none")]
    pub file: AssetPath,
}

fn is_none(path: &AssetPath) -> bool {
    path.is_empty()
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            font: AssetPath::default(),
            text_size: 20.0,
            gap: 8.0,
            margin: 20.0,
            radius: 8.0,
            text: Color::rgb(232, 238, 250),
            accent: Color::rgb(84, 200, 255),
            control: Color::rgba(44, 54, 84, 230),
            panel: Color::rgba(16, 20, 38, 240),
            shade: Color::rgba(0, 0, 0, 120),
            file: AssetPath::NONE,
        }
    }
}

/// A row's height, over the size of text.
pub const ROW_HEIGHT: f32 = 2.1;
/// A title's size, over that of text.
pub const TITLE_SIZE: f32 = 1.7;
/// A line's height, over the size of text.
pub const LINE_HEIGHT: f32 = 1.3;
