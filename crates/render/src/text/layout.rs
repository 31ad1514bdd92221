//! Shapes a text and breaks it into lines.

use cosmic_text::fontdb::ID;
use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, Wrap};
use glam::{Vec2, vec2};
use quadrille_app::{Align, Text};

use super::fonts::FIRST;

const MOST_BYTES: usize = 1 << 16;
const MOST_LINE_HEIGHT: f32 = 1000.0;

#[derive(Default)]
pub(super) struct Layout {
    pub size: Vec2,
    pub font_size: f32,
    /// Each glyph's font, its number, and its origin from the top left of the text, with y down.
    pub glyphs: Vec<(ID, u16, Vec2)>,
    /// The first character that no font has.
    pub lacked: Option<char>,
}

impl Layout {
    pub fn of(text: &Text, width: Option<f32>, fonts: &mut FontSystem) -> Self {
        let line_height = text.size * text.line_height.clamp(1e-3, MOST_LINE_HEIGHT);
        if !(line_height.is_normal() && (1e-6..=1e9).contains(&text.size)) {
            return Self::default();
        }
        let width = width.filter(|width| width.is_finite());
        let mut buffer = Buffer::new_empty(Metrics::new(text.size, line_height));
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_size(width, None);
        let justifies = text.align == Align::Justify && width.is_some();
        let align = if justifies {
            cosmic_text::Align::Justified
        } else {
            cosmic_text::Align::Left
        };
        let attributes = Attrs::new().family(Family::Name(FIRST));
        buffer.set_text(
            &plain(&text.string),
            &attributes,
            Shaping::Advanced,
            Some(align),
        );
        buffer.shape_until_scroll(fonts, false);

        let line = |run: cosmic_text::LayoutRun| vec2(run.line_w, run.line_top + run.line_height);
        let size = buffer.layout_runs().map(line).fold(Vec2::ZERO, Vec2::max);
        let mut glyphs = Vec::new();
        for run in buffer.layout_runs() {
            // With no width the shaper would align each paragraph on its own.
            let share = match text.align {
                Align::Center => 0.5,
                Align::Right => 1.0,
                _ => 0.0,
            };
            let start = vec2((size.x - run.line_w) * share, run.line_y);
            glyphs.extend(run.glyphs.iter().map(|glyph| {
                let nudge = vec2(glyph.x_offset, -glyph.y_offset) * text.size;
                (
                    glyph.font_id,
                    glyph.glyph_id,
                    start + vec2(glyph.x, glyph.y) + nudge,
                )
            }));
        }
        let lacked = buffer.layout_runs().find_map(|run| {
            let glyph = run.glyphs.iter().find(|glyph| glyph.glyph_id == 0)?;
            run.text.get(glyph.start..)?.chars().next()
        });
        Self {
            lacked,
            size,
            font_size: text.size,
            glyphs,
        }
    }
}

/// Every kind of line end becomes `\n`, as the shaper panics on some of the others.
fn plain(string: &str) -> String {
    let string = string[..string.floor_char_boundary(MOST_BYTES)].replace("\r\n", "\n");
    string.replace(
        [
            '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}',
        ],
        "\n",
    )
}
