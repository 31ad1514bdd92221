//! Shapes a text and breaks it into lines.

use cosmic_text::fontdb::ID;
use cosmic_text::{
    AttrsList, AttrsOwned, Hinting, LayoutGlyph, LayoutLine, Metrics, ShapeLine, Shaping, Wrap,
};
use glam::{Vec2, vec2};
use quadrille_draw::{Align, Cluster, Text};
use quadrille_markup::{SOFT_HYPHEN, TextSpan, normalize_line_ends};
use unicode_script::{Script, UnicodeScript};

use crate::choice::fonts_of;
use crate::fonts::FontChain;
use crate::hyphens;

pub(crate) const MAX_LINE_HEIGHT: f32 = 1000.0;
/// In spaces.
const TAB_WIDTH: u16 = 8;

#[derive(Default)]
pub(crate) struct Layout {
    pub size: Vec2,
    pub glyphs: Vec<PlacedGlyph>,
    pub clusters: Vec<Cluster>,
    /// The first character that no font has.
    pub missing: Option<char>,
}

#[derive(Clone, Copy)]
pub(crate) struct PlacedGlyph {
    pub font: ID,
    pub number: u16,
    pub size: f32,
    /// From the top left of the text, with y down.
    pub origin: Vec2,
    /// The first byte that it stands for.
    pub start: usize,
}

/// The room that a span needs after each letter, as a part of its size.
pub(crate) fn spacing_of(span: &TextSpan) -> f32 {
    match (&span.style.icon, span.style.is_bold) {
        (Some(_), _) => 0.3,
        (None, true) => 0.05,
        (None, false) => 0.0,
    }
}

impl Layout {
    pub fn of(text: &Text, spans: &[TextSpan], width: Option<f32>, chain: &mut FontChain) -> Self {
        let line_height = text.size * text.line_height.clamp(1e-3, MAX_LINE_HEIGHT);
        if !(line_height.is_normal() && (1e-6..=1e9).contains(&text.size)) {
            return Self::default();
        }
        let width = width.filter(|width| width.is_finite());
        let mut string = normalize_line_ends(&text.string);
        if width.is_none() && spans.is_empty() {
            string.retain(|character| character != SOFT_HYPHEN);
        }
        let (mut lines, mut missing) = (Vec::new(), None);
        let mut offset = 0;
        for paragraph in string.split('\n') {
            let mut looks = fonts_of(paragraph, &chain.entries);
            add_spans(&mut looks, paragraph, offset, spans, text.size);
            let own = lines_of(paragraph, &looks, text, width, chain);
            let mut glyphs = own.iter().flat_map(|line| &line.glyphs);
            missing = missing.or_else(|| {
                let glyph = glyphs.find(|glyph| glyph.glyph_id == 0)?;
                paragraph.get(glyph.start..)?.chars().next()
            });
            lines.extend(own.into_iter().map(|line| (line, offset)));
            offset += paragraph.len() + 1;
        }

        let widest = lines.iter().map(|line| line.0.w).fold(0.0, f32::max);
        let share = match text.align {
            Align::Center => 0.5,
            Align::Right => 1.0,
            _ => 0.0,
        };
        let mut layout = Self {
            missing,
            size: vec2(widest, 0.0),
            ..Self::default()
        };
        // In heights of a plain line.
        let mut above = 0.0;
        for (line, offset) in &lines {
            let scale = line
                .glyphs
                .iter()
                .map(|glyph| glyph.font_size / text.size)
                .reduce(f32::max)
                .unwrap_or(1.0);
            let middle = (above + scale * 0.5) * line_height;
            above += scale;
            let baseline = middle + (line.max_ascent - line.max_descent) * 0.5;
            let start = vec2((widest - line.w) * share, baseline);
            for glyph in &line.glyphs {
                let nudge = vec2(glyph.x_offset, -glyph.y_offset) * glyph.font_size;
                layout.glyphs.push(PlacedGlyph {
                    font: glyph.font_id,
                    number: glyph.glyph_id,
                    size: glyph.font_size,
                    origin: start + vec2(glyph.x, glyph.y) + nudge,
                    start: offset + glyph.start,
                });
                let [left, right] = [0.0, glyph.w].map(|it| start.x + glyph.x + it);
                layout.clusters.push(Cluster {
                    range: offset + glyph.start..offset + glyph.end,
                    ends: if glyph.level.is_rtl() {
                        [right, left]
                    } else {
                        [left, right]
                    },
                    middle: -middle,
                });
            }
        }
        layout.size.y = above * line_height;
        layout
    }
}

/// Gives the characters of a paragraph that starts at byte `offset` the sizes and spacing of their spans.
fn add_spans(looks: &mut AttrsList, paragraph: &str, offset: usize, spans: &[TextSpan], size: f32) {
    let spans = spans[spans.partition_point(|span| span.range.end <= offset)..].iter();
    let within = spans.take_while(|span| span.range.start < offset + paragraph.len());
    for span in within.filter(|span| span.style.scale != 1.0 || spacing_of(span) > 0.0) {
        let start = span.range.start.saturating_sub(offset);
        let part = paragraph.get(start..(span.range.end - offset).min(paragraph.len()));
        for (at, character) in part.unwrap_or_default().char_indices() {
            let (at, size) = (start + at, size * span.style.scale);
            // Room between the letters of a joined script would break its strokes.
            let spacing = if character.script() == Script::Arabic {
                0.0
            } else {
                spacing_of(span)
            };
            let look = looks
                .get_span(at)
                .metrics(Metrics::new(size, size))
                .letter_spacing(spacing);
            let look = AttrsOwned::new(&look);
            looks.add_span(at..at + character.len_utf8(), &look.as_attrs());
        }
    }
}

/// The lines of a paragraph. Each starts at an x of 0.
fn lines_of(
    paragraph: &str,
    looks: &AttrsList,
    text: &Text,
    width: Option<f32>,
    chain: &mut FontChain,
) -> Vec<LayoutLine> {
    let system = &mut chain.system;
    let mut shaped = ShapeLine::new(system, paragraph, looks, Shaping::Advanced, TAB_WIDTH);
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
