//! Lays text out in a bitmap font.

use glam::{Vec2, vec2};
use quadrille_draw::{Align, Cluster, Text};
use quadrille_markup::{SOFT_HYPHEN, TextSpan, normalize_line_ends};

use crate::bmfont::{BitmapFont, Letter};
use crate::layout::MAX_LINE_HEIGHT;

/// A text in a [`BitmapFont`].
#[derive(Default)]
pub(crate) struct BitmapLayout {
    pub size: Vec2,
    /// Units to one of the font's pixels.
    pub scale: f32,
    /// Each with its top left, in the font's pixels from that of the text, with y down.
    pub letters: Vec<(Letter, Vec2)>,
    /// One for each letter.
    pub clusters: Vec<Cluster>,
    /// The first character that the font lacks.
    pub missing: Option<char>,
}

impl BitmapFont {
    pub fn lay_out(&self, text: &Text, spans: &[TextSpan], width: Option<f32>) -> BitmapLayout {
        let line_height = self.size * text.line_height.clamp(1e-3, MAX_LINE_HEIGHT);
        if !(line_height.is_normal() && (1e-6..=1e9).contains(&text.size)) {
            return BitmapLayout::default();
        }
        let mut layout = BitmapLayout {
            scale: text.size / self.size,
            ..BitmapLayout::default()
        };
        let width = width.map_or(f32::INFINITY, |width| width / layout.scale);
        let (mut lines, mut offset) = (Vec::new(), 0);
        for paragraph in normalize_line_ends(&text.string).split('\n') {
            let characters = paragraph.char_indices().filter(|it| it.1 != SOFT_HYPHEN);
            let letters = Vec::from_iter(characters.filter_map(|(at, character)| {
                let start = offset + at;
                let span = spans.get(spans.partition_point(|span| span.range.end <= start));
                let style = span
                    .filter(|span| span.range.start <= start)
                    .map(|span| &span.style);
                if style.is_some_and(|it| it.icon.is_some()) {
                    let advance = (self.size * 1.25).round();
                    return Some(Letter {
                        character,
                        page: 0,
                        rect: [0; 4],
                        offset: [0.0; 2],
                        advance,
                        start,
                    });
                }
                let letter = self
                    .letters
                    .get(if character == '\t' { &' ' } else { &character });
                layout.missing = layout.missing.or(letter.is_none().then_some(character));
                let letter = letter.or(self.letters.get(&'?'))?;
                // A bold letter is drawn again, a pixel to the right.
                let advance = letter.advance + f32::from(style.is_some_and(|it| it.is_bold));
                Some(Letter {
                    start,
                    advance,
                    ..*letter
                })
            }));
            offset += paragraph.len() + 1;
            let mut rest = &letters[..];
            loop {
                let (line, after) = self.first_line(rest, width);
                lines.push((line, after.is_empty()));
                rest = after;
                if rest.is_empty() {
                    break;
                }
            }
        }

        let length = |line: &[(Letter, f32)]| line.last().map_or(0.0, |it| it.1 + it.0.advance);
        let is_justified =
            |is_last: bool| text.align == Align::Justify && width.is_finite() && !is_last;
        let full = |(line, is_last): &(Vec<_>, bool)| {
            if is_justified(*is_last) {
                width
            } else {
                length(line)
            }
        };
        let widest = lines.iter().map(full).fold(0.0, f32::max);
        for (index, (line, is_last)) in lines.iter().enumerate() {
            let spare = widest - length(line);
            let mut shift = match text.align {
                Align::Center => spare * 0.5,
                Align::Right => spare,
                _ => 0.0,
            };
            let spaces = line.iter().filter(|it| is_space(&it.0)).count();
            let top = (index as f32 + 0.5) * line_height - self.height * 0.5;
            for &(letter, x) in line {
                if is_space(&letter) && is_justified(*is_last) {
                    shift += spare / spaces as f32;
                }
                layout.clusters.push(Cluster {
                    range: letter.start..letter.start + letter.character.len_utf8(),
                    ends: [0.0, letter.advance].map(|it| (x + shift + it) * layout.scale),
                    middle: -(index as f32 + 0.5) * line_height * layout.scale,
                });
                let offset = Vec2::from(letter.offset);
                layout
                    .letters
                    .push((letter, vec2(x + shift, top).round() + offset));
            }
        }
        layout.size = vec2(widest, lines.len() as f32 * line_height) * layout.scale;
        layout
    }

    /// The letters that fit a width, each with its x, and the rest. It breaks at a space if there is one.
    fn first_line<'a>(
        &self,
        letters: &'a [Letter],
        width: f32,
    ) -> (Vec<(Letter, f32)>, &'a [Letter]) {
        let (mut line, mut x) = (Vec::<(Letter, f32)>::new(), 0.0);
        for (index, &letter) in letters.iter().enumerate() {
            let kerning = line
                .last()
                .and_then(|last| self.kerning.get(&[last.0.character, letter.character]));
            let start = x + kerning.unwrap_or(&0.0);
            x = start + letter.advance;
            if x > width && index > 0 && !is_space(&letter) {
                let end = line
                    .iter()
                    .rposition(|it| is_space(&it.0))
                    .map_or(index, |at| at + 1);
                line.truncate(end);
                while line.pop_if(|last| is_space(&last.0)).is_some() {}
                return (line, &letters[end..]);
            }
            line.push((letter, start));
        }
        (line, &[])
    }
}

fn is_space(letter: &Letter) -> bool {
    letter.character == ' '
}
