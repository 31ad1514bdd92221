//! Masks, and subtrees that fade as one picture.

use super::*;

#[test]
fn a_subtree_is_cut_to_a_rectangle_a_sprite_or_the_outside_of_one() {
    let cover = |color: &str| {
        format!(
            r#""children": [{{ "position": [-20, -20], "size": [40, 40], "color": "{color}" }}]"#
        )
    };
    let level = format!(
        r#"[
        {{ "position": [0, 1], "size": [2, 2], "mask": "rectangle", {} }},
        {{ "position": [3, 1], "size": [2, 2], "mask": {{ "sprite": "notch.png" }}, {} }},
        {{ "position": [6, 0], "size": [4, 4], "mask": "rectangle", "children": [
            {{ "position": [1, 1], "size": [2, 2], "mask": {{ "sprite": "notch.png", "inverted": true }}, {} }}] }}
    ]"#,
        cover("red"),
        cover("lime"),
        cover("blue")
    );
    let mut game = game(11, 4, &level);
    game.assets().insert("notch.png", image(&["r ", "by"]));
    assert_eq!(
        rows(&picture_of(&mut game)),
        ["......bbbb.", "rr.g..b.bb.", "rr.gg.b..b.", "......bbbb."]
    );
}

#[test]
fn a_shape_mask_turns_with_its_entity_under_each_camera() {
    let level = r#"[
        { "camera": { "viewport": [0, 0, 0.5, 1] } }, { "camera": { "viewport": [0.5, 0, 0.5, 1], "zoom": 2 } },
        { "size": [16, 4], "anchor": [0.5, 0.5], "rotation": 0.7853982, "mask": "rectangle",
          "children": [{ "shape": { "circle": 100 } }] }
    ]"#;
    assert_near(&shot(80, 40, level), 0.0, |at| {
        let zoom = if at.x < 40.0 { 1.0 } else { 2.0 };
        let local = Vec2::from_angle(-FRAC_PI_4).rotate(vec2(at.x % 40.0, at.y) - 20.0);
        match (local.abs() - vec2(8.0, 2.0) * zoom).max_element() {
            ..-1.0 => Some([255.0; 3]),
            1.0.. => Some([0.0; 3]),
            _ => None,
        }
    });
}

#[test]
fn opacity_fades_a_subtree_as_one_picture_at_its_roots_place_in_the_order() {
    let level = r#"[
        { "size": [5, 1], "color": "lime", "layer": -1 },
        { "size": [2, 1], "color": "red", "opacity": 0.4, "children": [
            { "position": [1, 0], "size": [3, 1], "color": "blue", "layer": 9 },
            { "position": [4, 0], "opacity": 0.5, "children": [{ "size": [1, 1], "color": "red" }] } ] },
        { "position": [3, 0], "size": [1, 1], "color": "white" }
    ]"#;
    assert_row(
        &shot(5, 1, level),
        &[
            [102, 153, 0],
            [0, 153, 102],
            [0, 153, 102],
            [255; 3],
            [51, 204, 0],
        ],
    );
}

#[test]
fn groups_that_nest_too_deep_are_reported_and_still_drawn() {
    let inner = r#"{ "size": [1, 1], "color": "red" }"#.to_owned();
    let level = (0..12).fold(inner, |inner, _| {
        format!(r#"{{ "size": [1, 1], "mask": "rectangle", "children": [{inner}] }}"#)
    });
    let mut game = game(1, 1, &level);
    assert_eq!(rows(&Picture::of(&mut game).unwrap()), ["r"]);
    assert!(game.problems()[0].ends_with("may nest 8 deep"));
}

#[test]
fn what_fades_alone_or_out_of_view_shares_a_call_and_takes_no_words() {
    let kinds = [
        r#"{ "size": [1, 1], "color": "red" }"#,
        r#"{ "position": [1, 0], "size": [1, 1], "color": "blue", "opacity": 0.2 }"#,
        r#"{ "position": [9, 0], "opacity": 0.5, "y_sort": true, "children": [{ "size": [1, 1], "color": "blue", "mask": "ellipse" }] }"#,
        r#"{ "position": [9, 0], "outlined": "red", "mesh": { "points": [[0, 0], [1, 0], [0, 1]] } }"#,
    ];
    let mut game = game(
        2,
        1,
        &format!("[{}]", [kinds.join(","), kinds.join(",")].join(",")),
    );
    let list = game.draw_still().unwrap();
    assert_eq!(
        (list.draw_calls(), list.groups.len(), list.words.len()),
        (1, 0, 1)
    );
    assert_row(&picture_of(&mut game), &[[255, 0, 0], [0, 0, 92]]);
}

#[test]
fn a_shade_inside_a_fading_subtree_still_darkens_and_a_mask_takes_its_sprites_size() {
    let level = r#"{ "resources": { "background": "white" }, "entities": [
        { "opacity": 0.5, "children": [{ "size": [1, 1], "color": [55, 55, 55], "blend": "multiply" }] },
        { "position": [2, 1], "sprite": "four.png", "mask": "rectangle", "children": [{ "position": [0, -1], "size": [9, 1], "color": "red" }] }
    ] }"#;
    assert_row(
        &picture_of(&mut game(4, 1, level)),
        &[[155; 3], [0, 0, 255], [255, 0, 0], [255; 3]],
    );
    let mut game = game(1, 1, r#"{ "name": "a", "mask": "rectangle" }"#);
    game.draw_still().unwrap();
    assert_eq!(game.problems(), ["`/a`: its `mask` needs a `size` to fill"]);
}
