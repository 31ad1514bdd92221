//! Where widgets go.

use glam::vec2;
use quadrille_input::Key;

use crate::{bounds, game_of};

#[test]
fn a_widget_keeps_to_its_side_of_any_screen_and_a_child_to_its_parents() {
    let mut game = game_of(
        r#"[{ "name": "fuel", "bar": 0.5, "dock": "top_right" },
            { "dock": { "to": "bottom", "offset": [0, 5], "size": [300, 100] }, "children": [
              { "name": "go", "button": "Go", "dock": { "to": "top_left", "size": [50, 0] } }] }]"#,
    );
    let [small, large] = [vec2(800.0, 600.0), vec2(1000.0, 900.0)];
    assert_eq!(
        bounds(&mut game, "fuel", small),
        Some([580.0, 566.0, 200.0, 14.0])
    );
    assert_eq!(
        bounds(&mut game, "fuel", large),
        Some([780.0, 866.0, 200.0, 14.0])
    );
    assert_eq!(
        bounds(&mut game, "go", large),
        Some([350.0, 83.0, 50.0, 42.0])
    );
}

#[test]
fn rows_stack_by_the_theme_and_a_hidden_one_leaves_no_gap() {
    let mut game = game_of(
        r#"{ "resources": { "theme": { "text_size": 10, "gap": 2, "margin": 5 } },
             "entities": [{ "menu": "", "dock": "bottom_left", "children": [
               { "name": "a", "button": "A" }, { "name": "b", "button": "B", "hidden": true },
               { "name": "c", "slider": "C" }] }] }"#,
    );
    let found = ["a", "b", "c"].map(|name| bounds(&mut game, name, vec2(800.0, 600.0)));
    let [a, c] = [33.0, 10.0].map(|y| Some([10.0, y, 170.0, 21.0]));
    assert_eq!(found, [a, None, c]);
}

#[test]
fn a_menu_too_tall_for_the_screen_shrinks_until_every_row_is_on_it() {
    let rows =
        Vec::from_iter((0..30).map(|row| format!(r#"{{ "name": "r{row}", "button": "" }}"#)));
    let menu = r#""menu": "Long", "dock": { "offset": [0, -200] }"#;
    let mut game = game_of(&format!(
        r#"{{ {menu}, "children": [{}] }}"#,
        rows.join(",")
    ));
    let [first, last] =
        ["r0", "r29"].map(|row| bounds(&mut game, row, vec2(320.0, 240.0)).unwrap());
    assert!(
        last[1] > 0.0 && first[1] > 200.0 && first[1] + first[3] < 240.0,
        "{first:?} {last:?}"
    );
}

#[test]
fn senseless_numbers_are_worked_and_drawn_without_a_panic_or_a_nan_in_a_slider() {
    for number in [r#""NaN""#, r#""Infinity""#, "-5", "0", "1e38"] {
        for theme in ["", r#""text_size": N, "margin": N, "gap": N, "radius": N"#] {
            let level = r#"{ "resources": { "theme": { THEME } }, "entities": [
              { "menu": { "selected": 99 }, "children": [
                { "name": "s", "slider": { "min": N, "max": 0, "step": N } },
                { "bar": { "value": N, "max": N }, "dock": { "size": [N, N], "offset": [N, N] } },
                { "label": { "text": "x", "size": N } }, { "rebind": { "action": "?", "player": 9 } }] }] }"#;
            let mut game = game_of(&level.replace("THEME", theme).replace('N', number));
            game.controls()
                .point_at_screen(vec2(400.0, 300.0), vec2(0.0, 600.0));
            for key in [Key::Right, Key::Left, Key::MouseLeft, Key::Down, Key::Enter] {
                game.controls().press(key);
                game.tick().unwrap();
            }
            game.draw_still().unwrap();
            let slider = game
                .world()
                .get::<quadrille_ui::Slider>(crate::named(&game, "s"));
            assert!(slider.unwrap().value.is_finite(), "{number}");
        }
    }
}

/// The colours of the first and the last quad: a rectangle in the world, and a bar on the screen.
fn colors_of_rectangle_and_bar(level: &str) -> [[u8; 4]; 2] {
    let list = game_of(level).draw_still().unwrap();
    let mut quads = list.passes.iter().flat_map(|pass| &pass.quads);
    [quads.next(), quads.next_back()].map(|quad| quad.unwrap().color)
}

#[test]
fn a_tint_gives_a_widget_the_colour_that_it_gives_a_rectangle() {
    let colors = colors_of_rectangle_and_bar(
        r#"[{ "position": [0, 0], "size": [9, 9], "color": [200, 100, 50], "tint": [201, 90, 3] },
            { "bar": 1, "color": [200, 100, 50], "tint": [201, 90, 3] }]"#,
    );
    assert_eq!(colors, [[158, 35, 1, 255]; 2]);
}

#[test]
fn nested_tints_give_a_widget_the_colour_that_they_give_a_rectangle() {
    let [rectangle, bar] = colors_of_rectangle_and_bar(
        r#"{ "tint": [201, 90, 33], "children": [{ "tint": [77, 150, 210], "children": [
            { "position": [0, 0], "size": [9, 9], "color": "white", "tint": [98, 131, 180] },
            { "bar": 1, "color": "white", "tint": [98, 131, 180] }] }] }"#,
    );
    assert_eq!(rectangle, bar);
}

#[test]
fn a_check_reports_the_themes_missing_font() {
    let mut game = game_of("[]");
    game.add_plugin(quadrille_text::TextPlugin).unwrap();
    let level = r#"{ "resources": { "theme": { "font": "gone.ttf" } } }"#;
    quadrille_testing::assert_check_reports(game, level, "gone.ttf");
}
