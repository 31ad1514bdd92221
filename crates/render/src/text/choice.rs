//! Chooses the font of each character. What is chosen for is a cluster: a character with its
//! accents, or all the parts of one emoji.

use cosmic_text::{Attrs, AttrsList, Family};
use skrifa::MetadataProvider;
use skrifa::charmap::Charmap;
use unicode_properties::UnicodeEmoji;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::coverage::{is_colored, is_emoji};
use super::fonts::{FIRST, Link};

const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

/// The fonts for the shaper to try first, along a paragraph.
pub(super) fn fonts_of(paragraph: &str, links: &[Link]) -> AttrsList {
    let asking = |family| Attrs::new().family(Family::Name(family));
    let mut list = AttrsList::new(&asking(FIRST));
    if paragraph.is_ascii() {
        return list;
    }
    let candidates = Vec::from_iter(links.iter().map(|link| Candidate {
        link,
        characters: link.font.tables().charmap(),
    }));
    let mut family = FIRST;
    for (start, cluster) in paragraph.grapheme_indices(true) {
        // What is not seen stays with the font before it, so that it does not cut a word in two.
        if !cluster.chars().all(is_unseen) {
            family = choose(cluster, &candidates).map_or(FIRST, |it| &it.link.family);
        }
        if family != FIRST {
            list.add_span(start..start + cluster.len(), &asking(family));
        }
    }
    list
}

struct Candidate<'a> {
    link: &'a Link,
    characters: Charmap<'a>,
}

impl Candidate<'_> {
    fn has(&self, character: char) -> bool {
        self.characters.map(character).is_some()
    }

    fn has_in_color(&self, character: char) -> bool {
        let (font, glyph) = (&self.link.font, self.characters.map(character));
        font.coverage.has_colors && glyph.is_some_and(|glyph| is_colored(&font.tables(), glyph))
    }
}

/// `None` leaves it to the fonts of ordinary text.
fn choose<'a>(cluster: &str, candidates: &'a [Candidate<'a>]) -> Option<&'a Candidate<'a>> {
    let seen = || cluster.chars().filter(|&it| !is_unseen(it));
    let base = seen().next()?;
    let first = |fits: &dyn Fn(&Candidate) -> bool| candidates.iter().find(|it| fits(it));
    let (may_be_emoji, is_text) = (base.is_emoji_char(), cluster.contains(AS_TEXT));
    if may_be_emoji && !is_text {
        // A keycap, a flag, a skin tone or a family. Its parts need have no colours on their own.
        let is_sequence = seen().skip(1).any(|it| it == KEYCAP || it.is_emoji_char());
        let has_all = |it: &Candidate| is_sequence && seen().all(|part| it.has(part));
        if is_sequence || is_emoji(base) || cluster.contains(AS_EMOJI) {
            let found = first(&|it| it.link.font.coverage.has_colors && has_all(it))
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
        if it.link.is_own {
            return !(is_unwanted_emoji && is_text);
        }
        // In an East Asian font these are as wide as its own letters.
        let is_wide = it.link.font.coverage.is_east_asian
            && matches!(base.script(), Script::Greek | Script::Cyrillic);
        !(is_unwanted_emoji || is_wide || is_ordinary(base) && it.link.is_fallback())
    };
    first(&|it| it.has(base) && is_suited(it)).or_else(|| first(&|it| it.has(base)))
}

/// Whether it is a letter, a digit, a space, punctuation or a sign of a text in the Latin script.
fn is_ordinary(character: char) -> bool {
    let is_full_width = character >= '\u{ff00}';
    matches!(character, '\0'..='\u{36f}' | '\u{2000}'..='\u{20cf}' | '™' | '\u{2212}')
        || character.script() == Script::Latin && !is_full_width
}

/// Whether it only steers its neighbours: a soft hyphen, a joiner, a mark of direction, a
/// variation selector or a flag's tag.
fn is_unseen(character: char) -> bool {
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
