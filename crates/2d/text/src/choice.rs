//! Chooses a font for each grapheme cluster: a character with its accents, or all the parts of one
//! emoji.

use cosmic_text::{Attrs, AttrsList, Family};
use skrifa::MetadataProvider;
use skrifa::charmap::Charmap;
use unicode_properties::UnicodeEmoji;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use crate::coverage::{is_colored, is_emoji};
use crate::fonts::{ChainEntry, PRIMARY_FAMILY};

const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

/// Assigns to each span of a paragraph the font that the shaper should try first.
pub(crate) fn fonts_of(paragraph: &str, entries: &[ChainEntry]) -> AttrsList {
    let asking = |family| Attrs::new().family(Family::Name(family));
    let mut list = AttrsList::new(&asking(PRIMARY_FAMILY));
    if paragraph.is_ascii() {
        return list;
    }
    let candidates = Vec::from_iter(entries.iter().map(|entry| Candidate {
        entry,
        characters: entry.font.tables().charmap(),
    }));
    let mut family = PRIMARY_FAMILY;
    for (start, cluster) in paragraph.grapheme_indices(true) {
        // An invisible character keeps the previous font, so that it does not split a word.
        if !cluster.chars().all(is_invisible) {
            family = choose(cluster, &candidates).map_or(PRIMARY_FAMILY, |it| &it.entry.family);
        }
        if family != PRIMARY_FAMILY {
            list.add_span(start..start + cluster.len(), &asking(family));
        }
    }
    list
}

struct Candidate<'a> {
    entry: &'a ChainEntry,
    characters: Charmap<'a>,
}

impl Candidate<'_> {
    fn has(&self, character: char) -> bool {
        self.characters.map(character).is_some()
    }

    fn has_in_color(&self, character: char) -> bool {
        let (font, glyph) = (&self.entry.font, self.characters.map(character));
        font.coverage.has_colors && glyph.is_some_and(|glyph| is_colored(&font.tables(), glyph))
    }
}

/// The font for a cluster, or `None` to use the fonts of ordinary text.
fn choose<'a>(cluster: &str, candidates: &'a [Candidate<'a>]) -> Option<&'a Candidate<'a>> {
    let visible = || cluster.chars().filter(|&it| !is_invisible(it));
    let base = visible().next()?;
    let first = |fits: &dyn Fn(&Candidate) -> bool| candidates.iter().find(|it| fits(it));
    let (may_be_emoji, is_text) = (base.is_emoji_char(), cluster.contains(AS_TEXT));
    if may_be_emoji && !is_text {
        // A keycap, a flag, a skin tone or a family. Its parts need have no colours on their own.
        let is_sequence = visible()
            .skip(1)
            .any(|it| it == KEYCAP || it.is_emoji_char());
        let has_all = |it: &Candidate| is_sequence && visible().all(|part| it.has(part));
        if is_sequence || is_emoji(base) || cluster.contains(AS_EMOJI) {
            let found = first(&|it| it.entry.font.coverage.has_colors && has_all(it))
                .or_else(|| first(&|it| it.has_in_color(base)))
                .or_else(|| first(&has_all));
            if found.is_some() {
                return found;
            }
        }
    }
    if is_ordinary(base) && !is_text {
        return None;
    }
    let is_suited = |it: &Candidate| {
        let is_unwanted_emoji = may_be_emoji && it.has_in_color(base);
        if it.entry.is_own {
            return !(is_unwanted_emoji && is_text);
        }
        // In an East Asian font these are as wide as its own letters.
        let is_wide = it.entry.font.coverage.is_east_asian
            && matches!(base.script(), Script::Greek | Script::Cyrillic);
        !(is_unwanted_emoji || is_wide || is_ordinary(base) && it.entry.is_fallback())
    };
    first(&|it| it.has(base) && is_suited(it)).or_else(|| first(&|it| it.has(base)))
}

/// Whether it is a letter, a digit, a space, punctuation or a sign of a text in the Latin script.
fn is_ordinary(character: char) -> bool {
    let is_full_width = character >= '\u{ff00}';
    matches!(character, '\0'..='\u{36f}' | '\u{2000}'..='\u{20cf}' | '™' | '\u{2212}')
        || character.script() == Script::Latin && !is_full_width
}

/// Whether it only affects its neighbours: a soft hyphen, a joiner, a direction mark, a variation
/// selector or a flag's tag.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{e0000}'..='\u{e01ef}'
    )
}
