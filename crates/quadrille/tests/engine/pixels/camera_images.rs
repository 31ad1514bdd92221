//! Cameras that draw to an image, that show only some things, and that hold several targets in view.

use super::*;

#[test]
fn a_sprite_shows_what_a_camera_draws_and_each_camera_shows_its_own_bits() {
    let level = r#"[
        { "position": [2, 1], "camera": {}, "draw_to": { "name": "map", "size": [4, 2] }, "shows": 2 },
        { "size": [2, 2], "sprite": "four.png", "visible_to": 3 },
        { "position": [2, 0], "visible_to": 2, "children": [{ "size": [1, 1], "color": "magenta" }] },
        { "position": [3, 1], "size": [6, 1], "color": "white" },
        { "position": [5, 0], "size": [4, 2], "sprite": "camera://map", "on_screen": true }
    ]"#;
    assert_eq!(
        rows(&picture_of(&mut game(9, 2, level))),
        ["rg.wwrgww", "by...bym."]
    );
}

#[test]
fn a_camera_may_see_its_own_image_and_have_effects_and_lights() {
    let level = r##"{ "resources": { "lighting": "#f0f" }, "entities": [
        { "position": [1, 0.5], "camera": {}, "draw_to": { "name": "map", "size": [2, 1] }, "effects": [{ "shader": "turn.wgsl" }] },
        { "size": [1, 1], "color": "yellow" },
        { "position": [1, 0], "size": [2, 1], "sprite": "camera://map", "layer": 1000 }
    ] }"##;
    let mut game = game(3, 1, level);
    add_shader(
        &game,
        "turn.wgsl",
        "fn fragment(in: Fragment) -> vec4f { return in.color.brga; }",
    );
    assert_eq!(rows(&picture_of(&mut game)), ["rg."]);
}

#[test]
fn a_camera_zooms_out_to_hold_its_targets_and_the_world_does_not_depend_on_the_window() -> Result {
    let level = r#"[
        { "camera": { "zoom": 2 }, "follow_all": { "targets": ["/a", "/b"], "margin": 2 } },
        { "name": "a", "position": [100, 10], "size": [4, 4], "color": "red" },
        { "name": "b", "position": [116, 10], "size": [4, 4], "color": "blue" }
    ]"#;
    let (mut narrow, mut wide) = (game(10, 2, level), game(44, 1, level));
    narrow.tick()?;
    wide.tick()?;
    assert_eq!(rows(&picture_of(&mut narrow)), ["rr......bb"; 2]);
    wide.set_window_size(44, 8);
    assert_eq!(
        rows(&picture_of(&mut wide))[0],
        format!("..{}{}{}..", "r".repeat(8), ".".repeat(24), "b".repeat(8))
    );
    assert_eq!(narrow.checksum()?, wide.checksum()?);
    Ok(())
}
