//! Classifies a font by the glyphs that it has: for ordinary text, or a fallback for emoji, symbols
//! or another script.

use skrifa::bitmap::BitmapFormat;
use skrifa::instance::Size;
use skrifa::raw::TableProvider;
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_script::{Script, UnicodeScript};

/// The first character that is no letter, digit, punctuation or currency sign of a Latin text.
const FIRST_SYMBOL: char = '\u{20d0}';

/// The letters of the Greek alphabet, in both cases.
const ALPHABET: u32 = 48;

/// More emoji than a font for text has, such as DejaVu Sans, and fewer than one for symbols, such as Symbola.
const MANY_EMOJI: u32 = 400;

pub(crate) struct Coverage {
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
        let (mut latin, mut greek, mut cyrillic, mut east_asian, mut others) = (0, 0, 0, 0, 0);
        let (mut scripts, mut has_symbols, mut has_emoji) = (Vec::new(), false, false);
        let mut emoji = 0;
        // A damaged map may list a character many times.
        let mappings = font.charmap().mappings().take(char::MAX as usize);
        for (code, glyph) in mappings.filter(|it| it.1 != GlyphId::NOTDEF) {
            let Some(character) = char::from_u32(code) else {
                continue;
            };
            emoji += u32::from(is_emoji(character));
            has_symbols |= character >= FIRST_SYMBOL;
            has_emoji = has_emoji || has_colors && is_emoji(character) && is_colored(font, glyph);
            match character.script() {
                Script::Latin => latin += 1,
                Script::Greek => greek += 1,
                Script::Cyrillic => cyrillic += 1,
                Script::Common | Script::Inherited | Script::Unknown => {}
                Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul => {
                    east_asian += 1
                }
                script => {
                    others += 1;
                    scripts.extend((!scripts.contains(&script)).then_some(script));
                }
            }
        }
        // A Latin font may have a few, as symbols.
        let is_east_asian = east_asian > 0 && east_asian * 32 >= latin;
        // Such a font may well have more letters of still other scripts, as DejaVu Sans does.
        let is_european = latin.min(greek).min(cyrillic) >= ALPHABET;
        let family = font
            .localized_strings(StringId::FAMILY_NAME)
            .english_or_first();
        let family = family.map(|name| name.to_string()).unwrap_or_default();
        let is_for_a_script = others > latin && !is_european
            || scripts
                .iter()
                .any(|script| family.contains(&script.full_name().replace('_', " ")));
        Self {
            is_fallback: is_east_asian
                || has_emoji
                || emoji >= MANY_EMOJI
                || is_for_a_script
                || latin == 0 && has_symbols,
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
pub(crate) fn is_colored(font: &FontRef, glyph: GlyphId) -> bool {
    let bitmap = || (font.bitmap_strikes()).glyph_for_size(Size::unscaled(), glyph);
    font.color_glyphs().get(glyph).is_some() || has_color_bitmaps(font) && bitmap().is_some()
}

/// Whether Unicode shows the character as an emoji when nothing after it asks otherwise.
pub(crate) fn is_emoji(character: char) -> bool {
    matches!(
        character.emoji_status(),
        EmojiStatus::EmojiPresentation
            | EmojiStatus::EmojiPresentationAndModifierBase
            | EmojiStatus::EmojiPresentationAndEmojiComponent
            | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
    )
}
