//! Alignment, wrapping, shaping, fallback and sharpness.

use super::*;
use quadrille::plugin::GameDrawing;

/// The left, bottom, right and top of what is drawn.
fn ink(picture: &Picture) -> [u32; 4] {
    let inked = pixels(picture).filter(|it| it.2.r > 40);
    inked.fold(
        [u32::MAX, u32::MAX, 0, 0],
        |[left, bottom, right, top], (x, y, _)| {
            [left.min(x), bottom.min(y), right.max(x + 1), top.max(y + 1)]
        },
    )
}

/// The bottom-left corners of the glyphs.
fn glyphs(entity: &str) -> Vec<Vec2> {
    game(800, 600, entity)
        .draw_still()
        .unwrap()
        .quads()
        .iter()
        .map(|quad| quad.corner.into())
        .collect()
}

#[test]
fn text_lies_where_it_is_aligned() {
    for (entity, middle) in [
        (r#""position": [50, 50], "text": "H""#, [50, 50]),
        (
            r#""position": [50, 50], "anchor": [1, 0], "text": "H""#,
            [44, 60],
        ),
        (r#""size": [100, 100], "text": "H""#, [6, 90]),
        (
            r#""size": [100, 100], "text": {"string": "H", "align": "center", "valign": "middle"}"#,
            [50, 50],
        ),
        (
            r#""size": [100, 100], "text": {"string": "H", "align": "right", "valign": "bottom"}"#,
            [94, 10],
        ),
    ] {
        let [left, bottom, right, top] = ink(&shot(100, 100, &format!("{{{entity}}}")));
        let drawn = [(left + right) / 2, (bottom + top) / 2];
        assert!(
            drawn[0].abs_diff(middle[0]) <= 1 && drawn[1].abs_diff(middle[1]) <= 1,
            "{entity}: {drawn:?}"
        );
    }
}

#[test]
fn lines_break_at_the_width_between_words_or_else_within_one() {
    let lines = |text: &str| {
        let mut heights = Vec::from_iter(
            glyphs(&format!(r#"{{"size": [60, 500], "text": {text}}}"#))
                .iter()
                .map(|at| at.y),
        );
        assert!(
            heights
                .windows(2)
                .all(|pair| [0.0, 20.0].contains(&(pair[0] - pair[1])))
        );
        heights.reverse();
        Vec::from_iter(heights.chunk_by(|a, b| a == b).rev().map(<[_]>::len))
    };
    assert_eq!(lines(r#""HH HH HHHH""#), [4, 4]);
    assert_eq!(lines(r#""HHHHHHHH""#), [5, 3]);
    assert_eq!(lines(r#""H\r\nHH\nH\u2029HH""#), [1, 2, 1, 2]);
    assert_eq!(lines(r#"{"string": "HH HH HHHH", "wrap": false}"#), [8]);
}

#[test]
fn each_line_is_aligned_on_its_own() {
    let at = glyphs(r#"{"position": [99, 99], "text": {"string": "HHH\nH", "align": "center"}}"#);
    assert!((at[1].x - at[3].x).abs() <= 1.0);
}

#[test]
fn text_is_shaped() {
    let count = |text| glyphs(&format!(r#"{{"position": [99, 99], "text": "{text}"}}"#)).len();
    assert_eq!(
        ["fi", "e\\u0301", "a\\u001c\\u05d0\\u0085b"].map(count),
        [1, 1, 3]
    );
}

#[test]
fn a_character_that_the_font_lacks_comes_from_the_next() {
    let [arrow, unknown, also_unknown] = ['→', '\u{e123}', '\u{e124}'].map(|it| {
        shot(
            20,
            20,
            &format!(r#"{{"position": [10, 10], "text": "{it}"}}"#),
        )
    });
    assert!(arrow != unknown && unknown == also_unknown && ink(&unknown)[2] > 0);
}

#[test]
fn zoomed_text_is_as_sharp_as_large_text() {
    let large = shot(
        200,
        100,
        r#"{"position": [100, 50], "text": {"string": "Sharp", "size": 64}}"#,
    );
    assert_eq!(
        shot(200, 100, r#"[{"camera": {"zoom": 4}}, {"text": "Sharp"}]"#),
        large
    );
    let mut dense = game(
        100,
        50,
        r#"{"position": [50, 25], "text": {"string": "Sharp", "size": 32}}"#,
    );
    dense.set_display_scale(2.0);
    assert_eq!(Picture::of(&mut dense).unwrap(), large);
    assert!(pixels(&large).filter(|it| it.2 == Color::WHITE).count() > 500);
}

#[test]
fn text_takes_its_place_in_the_order_and_its_colour_fills_no_rectangle() {
    let level = r#"[{"size": [60, 80], "text": {"string": "H", "size": 64}, "color": "red"}, {"size": [20, 80], "color": "blue"}]"#;
    let mut game = game(60, 80, level);
    assert_eq!(game.draw_still().unwrap().draw_calls(), 1);
    let rows = rows(&Picture::of(&mut game).unwrap());
    assert!(
        rows.iter()
            .all(|row| row.starts_with(&"b".repeat(20)) && row.ends_with("...."))
    );
    assert!(rows[30].contains("rrr"));
}

#[test]
fn a_long_zoom_does_not_hoard_glyphs() {
    let mut game = game(
        800,
        600,
        r#"[{"camera": {}}, {"text": {"string": "█", "size": 30}}]"#,
    );
    let first = std::sync::Arc::downgrade(&game.draw_still().unwrap().images[0]);
    for step in 0..130 {
        game.world_mut()
            .query::<&mut Camera>()
            .for_each(|camera| camera.zoom = 17.0 - step as f32 * 0.08);
        assert_eq!(game.draw_still().unwrap().quads().len(), 1);
    }
    assert_eq!(first.strong_count(), 0);
}

#[test]
fn a_soft_hyphen_shows_where_a_line_breaks_at_it_and_nowhere_else() {
    let drawn = |string: &str, width: u32, align: &str| {
        let text = serde_json::json!({"string": string, "align": align});
        shot(
            150,
            80,
            &format!(r#"{{"size": [{width}, 80], "text": {text}}}"#),
        )
    };
    // An H is 11.0 wide, a hyphen 4.5 and a space 3.6.
    for (soft, width, written) in [
        ("HH~HH~HH~HH", 52, "HHHH-\nHHHH"),
        ("HH~HH~HH~HH", 46, "HH-\nHH-\nHHHH"),
        ("HH~HH~HH~HH", 140, "HHHHHHHH"),
        ("HHH~ HHH~", 52, "HHH\nHHH"),
        ("HH~HHHHHHH", 46, "HH-\nHHHH\nHHH"),
    ] {
        for align in ["left", "right", "center"] {
            let soft = soft.replace('~', "\u{ad}");
            assert!(
                drawn(&soft, width, align) == drawn(written, width, align),
                "{written:?} {align}"
            );
        }
    }
    let justified = drawn("H\u{ad}H H\u{ad}HHH", 60, "justify");
    assert!(justified == drawn("HH H-HHH", 60, "justify"));
    assert!(ink(&justified)[2] >= 59);
}

#[test]
fn texts_of_many_sizes_share_their_glyphs_and_each_is_drawn_at_its_own_size() {
    let mut game = App::new("").start().unwrap();
    for index in 0..500 {
        let text = Text::new("MO").with_size(12.0 + index as f32);
        game.world_mut().spawn((Position::new(400.0, 300.0), text));
    }
    let list = game.draw_still().unwrap();
    assert!(list.images.len() <= 4, "{}", list.images.len());
    assert_eq!(list.quads().len(), 1000);
    for (index, letters) in list.quads().chunks(2).enumerate() {
        // A capital is 0.69 of the size high, and has a border.
        let (size, height) = (12.0 + index as f32, letters[0].up[1]);
        assert!(
            (height - size * 0.69).abs() < 4.0 + size * 0.02,
            "{size}: {height}"
        );
    }
    assert_eq!(game.draw_still().unwrap().quads(), list.quads());
}
