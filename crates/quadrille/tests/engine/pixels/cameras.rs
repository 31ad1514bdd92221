//! Split screens, letterboxes and display scales.

use super::*;
use quadrille::plugin::GameDrawing;

#[test]
fn each_camera_fills_its_own_viewport_and_screen_space_lies_over_all() {
    let level = r#"[{"sprite": "four.png", "position": [100, 100]},
        {"camera": {"viewport": [0, 0, 0.5, 1], "zoom": 2}, "position": [99, 100]},
        {"camera": {"viewport": [0.5, 0, 0.5, 1], "background": "white"}, "position": [100, 100], "rotation": 1.5707964},
        {"position": [3, 0], "size": [2, 1], "color": "magenta", "on_screen": true, "layer": -9}]"#;
    assert_eq!(
        rows(&shot(8, 4, level)),
        ["..rrwwww", "..rrwbrw", "..bbwygw", "..bmmwww"]
    );
}

#[test]
fn a_letterbox_has_black_bars_that_nothing_spills_onto() {
    let level = r#"{"resources": {"resolution": [3, 2], "background": "white"}, "entities": [
        {"sprite": "four.png", "position": [0, 1]}, {"position": [2, 0], "size": [9, 1], "color": "red", "on_screen": true}]}"#;
    assert_eq!(
        rows(&shot(10, 4, level)),
        ["..ggwwww..", "..ggwwww..", "..yywwrr..", "..yywwrr.."]
    );
}

#[test]
fn pixel_perfect_units_are_whole_squares_wherever_things_are() {
    let level = r#"{"resources": {"resolution": {"size": [3, 2], "scaling": "pixel_perfect"}, "background": "white"},
        "entities": [{"sprite": "four.png", "position": [10.3, 0.4]}, {"camera": {}, "position": [9.8, -0.2]}]}"#;
    let expected = ["........", ".rrggww.", ".rrggww.", ".bbyyww.", ".bbyyww."];
    assert_eq!(rows(&shot(8, 5, level)), expected);
}

#[test]
fn a_followed_sprite_of_odd_size_does_not_jitter_in_a_pixel_perfect_picture() {
    let level = r#"{"resources": {"resolution": {"size": [9, 8], "scaling": "pixel_perfect"}}, "entities": [
        {"name": "hero", "size": [3, 3], "color": "red", "velocity": [17, -11]}, {"camera": {"follow": "/hero"}}]}"#;
    let mut game = game(18, 16, level);
    let mut place = || {
        game.tick().unwrap();
        let list = game.draw_still().unwrap();
        Vec2::from(list.quads()[0].corner) - list.passes[0].view_transform.center
    };
    let first = place();
    assert!((0..40).all(|_| place() == first));
}

#[test]
fn a_display_scale_gives_more_pixels_of_the_same_view() {
    let mut game = game(2, 2, r#"{"sprite": "four.png", "position": [1, 1]}"#);
    game.set_display_scale(2.0);
    assert_eq!(
        rows(&Picture::of(&mut game).unwrap()),
        ["rrgg", "rrgg", "bbyy", "bbyy"]
    );
}

#[test]
fn draw_systems_reach_every_camera_and_can_label_the_world_on_the_screen() {
    let level = r#"[{"camera": {"viewport": [0, 0, 0.5, 1]}, "position": [50, 1]},
        {"camera": {"viewport": [0.5, 0, 0.5, 1]}, "position": [51, 1]}]"#;
    let mut game = game(8, 2, level);
    let paint = |mut draw: Draw| {
        draw.rect(vec2(50.0, 0.0), Vec2::ONE, Color::RED);
        let above = draw.to_screen(vec2(50.0, 1.0));
        draw.on_screen().rect(above, Vec2::ONE, Color::BLUE);
    };
    game.add_systems(Draw, paint).unwrap();
    assert_eq!(
        rows(&Picture::of(&mut game).unwrap()),
        ["..b.....", "..r..r.."]
    );
}
