//! Shapes a text and breaks it into lines.

use cosmic_text::fontdb::ID;
use cosmic_text::{Hinting, LayoutGlyph, LayoutLine, ShapeLine, Shaping, Wrap};
use glam::{Vec2, vec2};
use quadrille_draw::{Align, Text};

use crate::choice::fonts_of;
use crate::fonts::FontChain;
use crate::hyphens;
use crate::hyphens::SOFT_HYPHEN;

const MAX_BYTES: usize = 1 << 16;
pub(crate) const MAX_LINE_HEIGHT: f32 = 1000.0;
/// In spaces.
const TAB_WIDTH: u16 = 8;

#[derive(Default)]
pub(crate) struct Layout {
    pub size: Vec2,
    pub font_size: f32,
    /// Each glyph's font, its number, and its origin from the top left of the text, with y down.
    pub glyphs: Vec<(ID, u16, Vec2)>,
    /// The first character that no font has.
    pub missing: Option<char>,
}

impl Layout {
    pub fn of(text: &Text, width: Option<f32>, chain: &mut FontChain) -> Self {
        let line_height = text.size * text.line_height.clamp(1e-3, MAX_LINE_HEIGHT);
        if !(line_height.is_normal() && (1e-6..=1e9).contains(&text.size)) {
            return Self::default();
        }
        let width = width.filter(|width| width.is_finite());
        let mut string = normalize_line_ends(&text.string);
        if width.is_none() {
            string.retain(|character| character != SOFT_HYPHEN);
        }
        let (mut lines, mut missing) = (Vec::new(), None);
        for paragraph in string.split('\n') {
            let own = lines_of(paragraph, text, width, chain);
            let mut glyphs = own.iter().flat_map(|line| &line.glyphs);
            missing = missing.or_else(|| {
                let glyph = glyphs.find(|glyph| glyph.glyph_id == 0)?;
                paragraph.get(glyph.start..)?.chars().next()
            });
            lines.extend(own);
        }

        let widest = lines.iter().map(|line| line.w).fold(0.0, f32::max);
        let share = match text.align {
            Align::Center => 0.5,
            Align::Right => 1.0,
            _ => 0.0,
        };
        let mut glyphs = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let middle = (index as f32 + 0.5) * line_height;
            let baseline = middle + (line.max_ascent - line.max_descent) * 0.5;
            let start = vec2((widest - line.w) * share, baseline);
            glyphs.extend(line.glyphs.iter().map(|glyph| {
                let nudge = vec2(glyph.x_offset, -glyph.y_offset) * text.size;
                (
                    glyph.font_id,
                    glyph.glyph_id,
                    start + vec2(glyph.x, glyph.y) + nudge,
                )
            }));
        }
        Self {
            missing,
            size: vec2(widest, lines.len() as f32 * line_height),
            font_size: text.size,
            glyphs,
        }
    }
}

/// The lines of a paragraph. Each starts at an x of 0.
fn lines_of(
    paragraph: &str,
    text: &Text,
    width: Option<f32>,
    chain: &mut FontChain,
) -> Vec<LayoutLine> {
    let (fonts, system) = (fonts_of(paragraph, &chain.entries), &mut chain.system);
    let mut shaped = ShapeLine::new(system, paragraph, &fonts, Shaping::Advanced, TAB_WIDTH);
    hyphens::add(&mut shaped, paragraph, system);
    let (wrap, align) = (Wrap::WordOrGlyph, Some(cosmic_text::Align::Left));
    let mut lines = shaped.layout(text.size, width, wrap, align, None, Hinting::Disabled);
    lines.iter_mut().for_each(hyphens::remove_unused);
    if let (Some(width), Align::Justify, [earlier @ .., _]) = (width, text.align, &mut lines[..]) {
        for line in earlier {
            justify(line, paragraph, width, shaped.rtl);
        }
    }
    lines
}

/// Widens a line's spaces until it fills the width. The shaper would widen the blanks that
/// [`hyphens`] puts inside words too.
fn justify(line: &mut LayoutLine, paragraph: &str, width: f32, is_right_to_left: bool) {
    let is_space = |glyph: &LayoutGlyph| {
        let cluster = paragraph.get(glyph.start..).unwrap_or_default();
        cluster.starts_with(char::is_whitespace)
    };
    let spaces = line.glyphs.iter().filter(|it| is_space(it)).count();
    if spaces == 0 {
        return;
    }
    if is_right_to_left {
        line.glyphs.reverse();
    }
    let (extra, mut shift) = ((width - line.w) / spaces as f32, 0.0);
    for glyph in &mut line.glyphs {
        glyph.x += shift;
        shift += if is_space(glyph) { extra } else { 0.0 };
    }
    line.w = width;
}

/// Every kind of line end becomes `\n`, as the shaper panics on some of the others.
pub(crate) fn normalize_line_ends(string: &str) -> String {
    let string = string[..string.floor_char_boundary(MAX_BYTES)].replace("\r\n", "\n");
    string.replace(
        [
            '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}',
        ],
        "\n",
    )
}
