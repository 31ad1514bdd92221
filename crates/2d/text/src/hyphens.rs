//! Shows a hyphen where a line breaks at a soft hyphen, which the shaper leaves invisible.
//!
//! Each part of a word that ends in a soft hyphen gets a hyphen, and after that a blank of minus the
//! hyphen's width. Within a line the two cancel out. At a break the blank is dropped, as any is. So
//! lines are broken with room for just the hyphens that show.

use cosmic_text::{
    Attrs, AttrsList, Family, FontSystem, LayoutLine, ShapeGlyph, ShapeLine, ShapeWord, Shaping,
};
use quadrille_markup::SOFT_HYPHEN;

use crate::fonts::PRIMARY_FAMILY;

/// The `metadata` of the two glyphs that are added.
const HYPHEN: usize = 1;
const NEGATIVE_BLANK: usize = 2;

/// Adds the hyphens to a paragraph that has been shaped.
pub(crate) fn add(shaped: &mut ShapeLine, paragraph: &str, fonts: &mut FontSystem) {
    if !paragraph.contains(SOFT_HYPHEN) {
        return;
    }
    let attributes = AttrsList::new(&Attrs::new().family(Family::Name(PRIMARY_FAMILY)));
    for span in &mut shaped.spans {
        let (level, shaping) = (span.level, Shaping::Advanced);
        let hyphen = ShapeWord::new(fonts, "-", &attributes, 0..1, level, false, shaping);
        let Some(hyphen) = hyphen.glyphs.first() else {
            continue;
        };
        // A span that runs against the paragraph's direction is stored in reverse.
        let is_reversed = shaped.rtl != level.is_rtl();
        if is_reversed {
            reverse(&mut span.words);
        }
        let mut words = std::mem::take(&mut span.words).into_iter().peekable();
        while let Some(mut word) = words.next() {
            let end = word.glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
            let goes_on = words.peek().is_some_and(|next| !next.blank);
            if !(goes_on && paragraph[..end].ends_with(SOFT_HYPHEN)) {
                span.words.push(word);
                continue;
            }
            let added = |metadata, x_advance| ShapeGlyph {
                start: end - SOFT_HYPHEN.len_utf8(),
                end,
                metadata,
                x_advance,
                ..hyphen.clone()
            };
            word.glyphs.push(added(HYPHEN, hyphen.x_advance));
            let glyphs = vec![added(NEGATIVE_BLANK, -hyphen.x_advance)];
            let blank = true;
            span.words.extend([word, ShapeWord { blank, glyphs }]);
        }
        if is_reversed {
            reverse(&mut span.words);
        }
    }
}

fn reverse(words: &mut [ShapeWord]) {
    words.reverse();
    words.iter_mut().for_each(|word| word.glyphs.reverse());
}

/// Removes from a line the glyphs that [`add`] added, except a hyphen at its end.
pub(crate) fn remove_unused(line: &mut LayoutLine) {
    let Some(end) = line.glyphs.iter().map(|glyph| glyph.end).max() else {
        return;
    };
    let has_hyphen = (line.glyphs.iter()).any(|it| it.metadata == HYPHEN && it.end == end);
    line.glyphs.retain(|glyph| match glyph.metadata {
        HYPHEN => glyph.end == end,
        NEGATIVE_BLANK => {
            // The blank stays on the line when the next part is too long for any.
            if has_hyphen && glyph.end == end {
                line.w -= glyph.w;
            }
            false
        }
        _ => true,
    });
}
