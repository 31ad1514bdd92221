//! Which font each character takes, and glyphs with colours of their own.

use super::font_files::*;
use super::*;
use crate::Folder;

const LATIN: &str = " .!0123456789#ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyzé’©";

/// A picture of a green text of size 32 in the font `own`, with `listed` in the `Fonts`.
fn written(string: &str, own: Option<&[u8]>, listed: &[&[u8]]) -> Picture {
    let folder = Folder::with(&[]);
    let mut names = Vec::new();
    for (index, font) in listed.iter().enumerate() {
        names.push(format!("{index}.ttf"));
        folder.write(&names[index], font);
    }
    own.inspect(|font| folder.write("own.ttf", font));
    let own = own.map_or("", |_| "own.ttf");
    let text = serde_json::json!({"string": string, "size": 32, "line_height": 1, "font": own});
    let level = serde_json::json!({"resources": {"fonts": names}, "entities": [
        {"size": [320, 32], "text": text, "color": "lime"}]});
    folder.write("level.json", level.to_string());
    let app = App::new("").window_size(320, 32);
    picture(app.level(folder.0.path().join("level.json")))
}

/// The colour in the middle of each of the first squares, in [`LETTERS`].
fn squares(picture: &Picture, count: usize) -> String {
    let row = &rows(picture)[16];
    row.chars().skip(16).step_by(32).take(count).collect()
}

/// Like the real ones, it has digits and a space. Its emoji are red.
fn emoji() -> Vec<u8> {
    let colored = "😀⌚❤☝🏽©↔🇯🇵\u{20e3}";
    font(" #0123456789", colored, layers(&[[SQUARE, RED]]))
}

fn japanese() -> Vec<u8> {
    font(&format!("{LATIN}Жλ語あ、😀⌚❤☝"), "", None)
}

#[test]
fn fallback_fonts_leave_ordinary_text_as_it_was() {
    let (emoji, japanese) = (emoji(), japanese());
    let plain_emoji = font(" #0123456789😀", "", None);
    let hebrew = font(" 12.abאבגדה", "", None);
    for string in ["Score 1200!", "#1 é’s ©. Жλ ↔"] {
        let usual = written(string, None, &[]);
        for listed in [
            &[&*emoji][..],
            &[&japanese],
            &[&emoji, &japanese],
            &[&plain_emoji, &hebrew],
        ] {
            assert!(written(string, None, listed) == usual, "{string}");
        }
    }
}

#[test]
fn a_latin_font_in_the_list_is_the_games_font_wherever_it_stands() {
    let (emoji, title) = (emoji(), font(LATIN, "", None));
    let alone = written("a1 é", None, &[&title]);
    assert_eq!(squares(&alone, 5), "gggg.");
    assert!(written("a1 é", None, &[&emoji, &title]) == alone);

    // What it lacks of Latin comes from the engine.
    let capitals = font("AB", "", None);
    let mixed = written("Ab 1", None, &[&capitals, &japanese()]);
    assert!(mixed == written("Ab 1", None, &[&capitals]));
}

#[test]
fn a_fallback_font_gives_its_own_script_and_all_that_it_has_if_the_text_names_it() {
    let japanese = japanese();
    assert_eq!(squares(&written("語、あ", None, &[&japanese]), 4), "ggg.");
    assert_eq!(squares(&written("a1語Ж", Some(&japanese), &[]), 5), "gggg.");
}

#[test]
fn emoji_are_in_colour_where_unicode_says_so_though_an_earlier_font_has_them_plain() {
    let (emoji, japanese) = (emoji(), japanese());
    for (string, expected) in [
        ("😀語⌚", "rgr"),
        ("❤❤\u{fe0f}", "gr"),
        ("⌚\u{fe0e}⌚", "gr"),
        ("☝☝🏽", "grr"),
        ("🇯🇵", "rr"),
        ("©\u{fe0f}", "r"),
    ] {
        for picture in [
            written(string, Some(&japanese), &[&emoji]),
            written(string, None, &[&japanese, &emoji]),
            written(string, None, &[&emoji, &japanese]),
        ] {
            assert_eq!(squares(&picture, expected.len()), expected, "{string}");
        }
    }
    // A keycap's digit is the emoji font's square, and a symbol that no other font has is coloured.
    assert_eq!(
        squares(&written("1\u{fe0f}\u{20e3}", None, &[&emoji]), 1),
        "g"
    );
    assert_eq!(squares(&written("☝", None, &[&emoji]), 1), "r");
}

/// The colours a quarter and three quarters of the way across an emoji that is drawn so.
fn halves(colors: Option<Table>) -> [Color; 2] {
    let picture = written("😀", None, &[&font("", "😀", colors)]);
    [8, 24].map(|x| picture.pixel(x, 16).unwrap())
}

#[test]
fn colour_glyphs_of_each_format_are_drawn() {
    let both = layers(&[[SQUARE, RED], [LEFT_HALF, BLUE]]);
    assert_eq!(halves(both), [Color::BLUE, Color::RED]);
    let moved = moved_right_by_half(within(LEFT_HALF, solid(RED)));
    assert_eq!(halves(painted(moved)), [Color::BLACK, Color::RED]);
    assert_eq!(
        halves(bitmap([0, 0, 255, 255])),
        [Color::BLUE, Color::BLACK]
    );

    let [left, right] = halves(painted(within(SQUARE, gradient(RED, BLUE))));
    for (actual, expected) in [(left.r, 187), (left.b, 68), (right.r, 60), (right.b, 195)] {
        assert!(actual.abs_diff(expected) <= 3, "{left:?} {right:?}");
    }
}

#[test]
fn a_translucent_colour_glyph_is_as_bright_as_its_opacity() {
    for colors in [
        layers(&[[SQUARE, HALF_CLEAR_WHITE]]),
        painted(within(SQUARE, solid(HALF_CLEAR_WHITE))),
        bitmap([255, 255, 255, 128]),
    ] {
        assert_eq!(halves(colors)[0], Color::rgb(128, 128, 128));
    }
}

#[test]
fn a_layer_may_take_the_colour_of_the_text() {
    let colors = layers(&[[SQUARE, RED], [LEFT_HALF, TEXT_COLOR]]);
    assert_eq!(halves(colors), [Color::LIME, Color::RED]);
}

#[test]
fn a_damaged_colour_glyph_is_left_out() {
    for colors in [
        layers(&[[SQUARE, 9]]),
        painted(within(SQUARE, gradient(RED, 9))),
        painted(within(SQUARE, endless())),
    ] {
        assert_eq!(halves(colors), [Color::BLACK; 2]);
    }
}

#[test]
fn a_font_is_for_another_script_by_its_name_or_its_letters_unless_it_has_all_of_europes() {
    let letters = |first: char, count| String::from_iter((first..).take(count));
    let is_the_games = |name, more: &str| {
        let font = font_named(name, &format!("{LATIN}{more}"), "", None);
        written("a1", None, &[&font]) != written("a1", None, &[])
    };
    let (hebrew, thai) = (letters('א', 27), letters('ก', 58));
    assert!(is_the_games("Round", &hebrew) && !is_the_games("Round Hebrew", &hebrew));
    assert!(!is_the_games("Round", &thai));
    let european = letters('Α', 57) + &letters('А', 64);
    assert!(is_the_games("Wide", &format!("{european}{hebrew}{thai}")));
    assert!(is_the_games("Odd", "円"));
    assert!(!is_the_games("Signs", &(european + &letters('🌀', 700))));
}
