//! A rasterised glyph, before it is packed into the atlas.

use glam::Vec2;

/// The largest width or height of a glyph, in pixels.
pub(crate) const MAX_GLYPH_SIZE: u16 = 1022;

pub(crate) struct Raster {
    pub size: [u16; 2],
    /// From the glyph's origin, with y up.
    pub top_left: Vec2,
    /// Rows from the top: of coverage, or if it is coloured of red, green, blue and opacity, with
    /// the colours multiplied by the opacity.
    pub pixels: Vec<u8>,
    pub is_colored: bool,
    /// Whether it is coloured, and has a part in the colour of the text.
    pub takes_text_color: bool,
}
