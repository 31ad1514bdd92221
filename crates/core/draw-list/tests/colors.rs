//! The ways to write a colour.

use quadrille_draw_list::Color;

fn read(json: &str) -> Result<Color, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

#[test]
fn names_hex_and_channels_give_the_same_colour() {
    for json in [
        r#""red""#,
        r#"" RED ""#,
        r##""#f00""##,
        r##""#FF0000""##,
        r##""#ff0000ff""##,
        "[255, 0, 0]",
        "[255.0, 0, 0, 255]",
    ] {
        assert_eq!(read(json), Ok(Color::RED), "{json}");
    }
    assert_eq!(
        read(r##""#1234""##),
        Ok(Color::rgba(0x11, 0x22, 0x33, 0x44))
    );
    assert_eq!(read(r#""RebeccaPurple""#), Ok(Color::rgb(102, 51, 153)));
}

#[test]
fn constants_are_the_css_colours_of_the_same_names() {
    let names = "black white gray red green lime blue yellow cyan magenta orange transparent";
    let parsed: Vec<Color> = names.split(' ').map(|name| name.parse().unwrap()).collect();
    let constants = [
        Color::BLACK,
        Color::WHITE,
        Color::GRAY,
        Color::RED,
        Color::GREEN,
        Color::LIME,
        Color::BLUE,
        Color::YELLOW,
        Color::CYAN,
        Color::MAGENTA,
        Color::ORANGE,
        Color::TRANSPARENT,
    ];
    assert_eq!(parsed, constants);
}

#[test]
fn a_bad_colour_says_what_is_wrong() {
    for (json, expected) in [
        (r#""purpel""#, "did you mean `purple`?"),
        (r#""bed""#, "unknown colour `bed`"),
        (r##""#12345""##, "3, 4, 6 or 8 hex digits"),
        (r##""#ééé""##, "3, 4, 6 or 8 hex digits"),
        (r#""""#, "unknown colour ``"),
        ("[256, 0, 0]", "from 0 to 255, not 256"),
        ("[-1, 0, 0]", "from 0 to 255, not -1"),
        ("[1.0, 0.5, 0.0]", "from 0 to 255, not 0.5"),
        ("[1, 2]", "3 or 4 channels, not 2"),
        ("[1, 2, 3, 4, 5]", "3 or 4 channels, not 5"),
        ("7", "expected a colour"),
    ] {
        let error = read(json).unwrap_err();
        assert!(error.contains(expected), "{json}: {error}");
    }
}

#[test]
fn with_alpha_replaces_only_the_opacity() {
    assert_eq!(
        Color::rgba(1, 2, 3, 4).with_alpha(128),
        Color::rgba(1, 2, 3, 128)
    );
}
