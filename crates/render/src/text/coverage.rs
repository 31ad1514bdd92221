//! What a font has glyphs for, and so what it is for.

use skrifa::bitmap::BitmapFormat;
use skrifa::instance::Size;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_script::{Script, UnicodeScript};

/// The first character that is no letter, digit, punctuation or currency sign of a Latin text.
const FIRST_SYMBOL: char = '\u{20d0}';

pub(super) struct Coverage {
    /// Whether it is an emoji or symbol font, or is made for a script other than Latin, Greek or
    /// Cyrillic. Such fonts mostly have digits and a space too, and many have Latin letters.
    pub is_fallback: bool,
    /// Whether it has Chinese, Japanese or Korean letters.
    pub is_east_asian: bool,
    /// Whether any of its glyphs may have colours of its own.
    pub has_colors: bool,
}

impl Coverage {
    pub fn of(font: &FontRef) -> Self {
        let has_colors = font.colr().is_ok() || has_color_bitmaps(font);
        let (mut latin, mut others) = (0, 0);
        let (mut is_east_asian, mut has_symbols, mut has_emoji) = (false, false, false);
        // A damaged map may list a character many times.
        let mappings = font.charmap().mappings().take(char::MAX as usize);
        for (code, glyph) in mappings.filter(|it| it.1 != GlyphId::NOTDEF) {
            let Some(character) = char::from_u32(code) else {
                continue;
            };
            has_symbols |= character >= FIRST_SYMBOL;
            has_emoji = has_emoji || has_colors && is_emoji(character) && is_colored(font, glyph);
            match character.script() {
                Script::Latin => latin += 1,
                Script::Greek | Script::Cyrillic => {}
                Script::Common | Script::Inherited | Script::Unknown => {}
                Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul => {
                    is_east_asian = true;
                }
                _ => others += 1,
            }
        }
        Self {
            is_fallback: is_east_asian || has_emoji || others > latin || latin == 0 && has_symbols,
            is_east_asian,
            has_colors,
        }
    }
}

fn has_color_bitmaps(font: &FontRef) -> bool {
    let format = font.bitmap_strikes().format();
    matches!(format, Some(BitmapFormat::Cbdt | BitmapFormat::Sbix))
}

/// Whether the glyph has colours of its own.
pub(super) fn is_colored(font: &FontRef, glyph: GlyphId) -> bool {
    let bitmap = || (font.bitmap_strikes()).glyph_for_size(Size::unscaled(), glyph);
    font.color_glyphs().get(glyph).is_some() || has_color_bitmaps(font) && bitmap().is_some()
}

/// Whether Unicode shows the character as an emoji when nothing after it asks otherwise.
pub(super) fn is_emoji(character: char) -> bool {
    matches!(
        character.emoji_status(),
        EmojiStatus::EmojiPresentation
            | EmojiStatus::EmojiPresentationAndModifierBase
            | EmojiStatus::EmojiPresentationAndEmojiComponent
            | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
    )
}
