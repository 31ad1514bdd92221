//! Cones, shadows, normal maps and emission.

use super::*;

const MIDDLE: Vec2 = vec2(32.0, 32.0);

/// A white floor in the dark, with a light of radius 60 in the middle of 64×64 pixels.
fn room(light: &str, others: &str) -> String {
    format!(
        r#"{{ "resources": {{ "background": "white", "lighting": "black" }},
            "entities": [{{ "position": [32, 32], "light": 60 {light} }} {others}] }}"#
    )
}

fn falloff(at: Vec2) -> f32 {
    255.0 * (1.0 - at.distance_squared(MIDDLE) / 3600.0).powi(2)
}

/// Whether the way between two points passes through a rectangle, and leaves it again.
fn is_blocked(from: Vec2, to: Vec2, [low, high]: [Vec2; 2]) -> bool {
    let [first, second] = [low, high].map(|corner| (corner - from) / (to - from));
    let (enters, leaves) = (
        first.min(second).max_element(),
        first.max(second).min_element(),
    );
    enters < leaves && (0.0..1.0).contains(&leaves)
}

#[test]
fn a_cone_points_along_its_entitys_x_axis() {
    let picture = shot(
        64,
        64,
        &room(
            r#", "rotation": 1.5707964, "cone": { "angle": 2, "softness": 0.5 }"#,
            "",
        ),
    );
    assert_near(&picture, 2.0, |at| {
        let [inner, outer] = [0.5, 1.0].map(math::cos::<f32>);
        let share = ((at - MIDDLE).normalize().y - outer) / (inner - outer);
        Some([falloff(at) * share.clamp(0.0, 1.0); 3])
    });
}

#[test]
fn a_size_a_shape_a_collider_and_solid_tiles_cast_the_same_hard_shadow() {
    let tiles = r#""tile_map": { "cell": [4, 4], "tiles": [{ "symbol": "x", "solid": true }], "rows": ["xx", "xx", "xx"] }"#;
    let casters = [
        r#""size": [8, 12]"#.to_owned(),
        r##""shape": { "polygon": [[0, 0], [0, 12], [8, 12], [8, 0]] }, "color": "#0000""##.to_owned(),
        r#""children": [{ "position": [4, 6], "scale": [-1, 1], "collider": { "box": [8, 12] } }, { "size": [50, 50] }]"#.to_owned(),
        format!(r#""children": [{{ {tiles} }}]"#),
    ];
    for caster in casters {
        let level = room(
            "",
            &format!(r#", {{ "position": [40, 29], "casts_shadow": true, {caster} }}"#),
        );
        assert_near(&shot(64, 64, &level), 1.0, |at| {
            let blocked =
                |nudge| is_blocked(MIDDLE, at + nudge, [vec2(40.0, 29.0), vec2(48.0, 41.0)]);
            let [above, below] = [Vec2::Y * 0.05, Vec2::Y * -0.05].map(blocked);
            (above == below).then(|| [falloff(at) * f32::from(!above); 3])
        });
    }
}

#[test]
fn a_soft_shadow_is_the_share_of_the_source_that_is_hidden_even_by_two_things_at_once() {
    let walls = r##", { "position": [42, 20], "shape": { "line": [[0, 0], [0, 12]] }, "color": "#0000", "casts_shadow": true },
        { "position": [48, 24], "shape": { "line": [[0, 0], [0, 9]] }, "color": "#0000", "casts_shadow": true }"##;
    assert_near(
        &shot(64, 64, &room(r#", "soft_shadows": 5"#, walls)),
        4.0,
        |at| {
            let aside = (at - MIDDLE).normalize().perp();
            let sources = (0..500).map(|step| MIDDLE + aside * ((step as f32 + 0.5) / 50.0 - 5.0));
            let walls = [
                [vec2(42.0, 20.0), vec2(42.001, 32.0)],
                [vec2(48.0, 24.0), vec2(48.001, 33.0)],
            ];
            let seen =
                sources.filter(|&from| !walls.iter().any(|&wall| is_blocked(from, at, wall)));
            Some([falloff(at) * seen.count() as f32 / 500.0; 3])
        },
    );
}

#[test]
fn a_light_shines_out_of_a_caster_and_past_a_sensor_or_what_the_camera_does_not_show() {
    let others = r#", { "position": [28, 28], "size": [8, 8], "casts_shadow": true },
        { "position": [10, 10], "size": [8, 8], "casts_shadow": true, "visible_to": 2 },
        { "position": [10, 40], "size": [8, 8], "casts_shadow": true, "on_screen": true },
        { "casts_shadow": true, "children": [{ "position": [45, 32], "collider": { "circle": 4 }, "sensor": true }] }"#;
    assert_near(&shot(64, 64, &room("", others)), 1.0, |at| {
        Some([falloff(at); 3])
    });
}

#[test]
fn a_normal_map_turns_and_flips_with_its_sprite() {
    // It leans to the right, by 0.6.
    let leaning = || Image::from_fn(3, 2, |_, _| Color::rgb(204, 128, 230)).unwrap();
    for (pose, tilt) in [
        (r#""sprite": "white.png""#, Vec2::X),
        (
            r#""sprite": { "image": "white.png", "flip_x": true }"#,
            Vec2::NEG_X,
        ),
        (r#""sprite": "white.png", "rotation": 1.5707964"#, Vec2::Y),
    ] {
        let wall = format!(
            r#", {{ "position": [32, 32], "size": [40, 40], "anchor": [0.5, 0.5], "normal_map": "lean.png", {pose} }}"#
        );
        let mut game = game(64, 64, &room("", &wall));
        game.assets().insert("white.png", image(&["w"]));
        game.assets().insert("lean.png", leaning());
        assert_near(&picture_of(&mut game), 2.0, |at| {
            let facing = match (at - MIDDLE).abs().max_element() < 20.0 {
                true => 0.8 + 0.6 * tilt.dot(MIDDLE - at) / 15.0,
                false => 1.0,
            };
            Some([falloff(at) * facing; 3])
        });
    }
}

#[test]
fn what_is_emissive_is_not_dimmed_unless_it_is_covered() {
    let level = r##"{ "resources": { "lighting": "#333" }, "entities": [
        { "size": [2, 1], "color": "red", "emissive": 1 },
        { "position": [1, 0], "size": [1, 1], "color": "red" },
        { "position": [2, 0], "size": [1, 1], "color": "red", "emissive": 0.4 },
        { "position": [3, 0], "opacity": 0.5, "children": [{ "size": [1, 1], "color": "red", "emissive": 1 }] },
        { "position": [4, 0], "size": [1, 1], "color": "red", "emissive": 1, "blend": "screen" }
    ] }"##;
    assert_row(
        &shot(5, 1, level),
        &[
            [255, 0, 0],
            [51, 0, 0],
            [153, 0, 0],
            [89, 0, 0],
            [255, 0, 0],
        ],
    );
}

#[test]
fn a_wide_source_beside_a_wall_lights_the_wall_and_nothing_behind_it() {
    let wall = r#", { "position": [34, -100], "size": [4, 300], "casts_shadow": true }"#;
    assert_near(
        &shot(64, 64, &room(r#", "soft_shadows": 12"#, wall)),
        1.0,
        |at| Some([falloff(at) * f32::from(at.x < 38.0); 3]),
    );
}
