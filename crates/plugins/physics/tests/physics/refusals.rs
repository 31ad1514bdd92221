//! Values that physics refuses, and odd ones that it takes.

use glam::vec2;
use quadrille_physics::Probe;
use quadrille_space::{Scale, Velocity};

use crate::{Dice, FLOOR, Play, assert_near, on_earth};

#[test]
fn a_bad_value_is_refused_with_the_entitys_name_and_the_cause() {
    for (fields, cause) in [
        (
            r#""position": ["NaN", 0], "body": "dynamic""#,
            "`position` must be",
        ),
        (
            r#""velocity": [0, "Infinity"], "body": "dynamic""#,
            "`velocity` must be",
        ),
        (
            r#""rotation": "NaN", "collider": { "circle": 1 }"#,
            "`rotation` must be",
        ),
        (
            r#""size": [-4, 4], "collider": "fill""#,
            "`size` must be from 0.0 to 10000000.0, not -4.0",
        ),
        (r#""size": [4, "NaN"], "collider": "fill""#, "not NaN"),
        (r#""collider": "fill""#, "`fill` needs a `size`"),
        (r#""collider": { "circle": -8 }"#, "radius"),
        (
            r#""collider": { "capsule": [1, -1] }"#,
            "size of its collider",
        ),
        (
            r#""collider": { "circle": 1 }, "scale": ["NaN", 1]"#,
            "`scale`",
        ),
        (
            r#""collider": { "circle": 1 }, "friction": -1"#,
            "`friction`",
        ),
        (
            r#""collider": { "polygon": [[0, 0], [1, 1]] }"#,
            "from 3 to 1024 points, not 2",
        ),
        (
            r#""collider": { "polygon": [[0, 0], [1, 1], [2, 2]] }"#,
            "no area",
        ),
        (
            r#""collider": { "polygon": [[0, 0], [9, 9], [9, 0], [0, 9]] }"#,
            "crosses itself",
        ),
        (r#""character": { "max_slope": 45 }"#, "`max_slope`"),
        (
            r#""body": "dynamic", "joint": { "kind": { "rope": -1 } }"#,
            "rope",
        ),
        (
            r#""body": "dynamic", "joint": { "kind": "hinge", "limits": [1, 0] }"#,
            "upper limit",
        ),
        (
            r#""body": "dynamic", "joint": { "kind": "hinge", "at": ["NaN", 0] }"#,
            "joint",
        ),
    ] {
        let bad = format!(r#"{{ "name": "cave", "children": [{{ "name": "bat", {fields} }}] }}"#);
        let error = on_earth(&[FLOOR, &bad])
            .run_ticks(1)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("`/cave/bat`") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_nan_written_in_play_harms_no_other_body_and_can_be_put_right() {
    let ball = |name: &str, y| {
        format!(
            r#"{{ "name": "{name}", "position": [0, {y}], "body": "dynamic", "collider": {{ "box": [16, 16] }} }}"#
        )
    };
    let mut game = on_earth(&[FLOOR, &ball("low", 28), &ball("high", 44)]);
    game.run(10);
    *game.edit("high") = Velocity::new(f32::NAN, 0.0);
    assert!(game.tick().unwrap_err().to_string().contains("`/high`"));
    *game.edit("high") = Velocity::default();
    game.run(30);
    assert_near(game.at("low"), [0.0, 28.0], 0.3);
    assert_near(game.at("high"), [0.0, 44.0], 0.3);
}

#[test]
fn a_shape_that_is_scaled_to_nothing_is_absent_until_it_grows() {
    let mut game = on_earth(&[r#"{ "name": "it", "collider": { "circle": 8 }, "scale": [0, 0] }"#]);
    game.run(1);
    assert_eq!(Probe::of(game.world()).at_point(vec2(0.0, 0.0)), []);
    *game.edit("it") = Scale::new(1.0, 1.0);
    game.run(1);
    assert_eq!(Probe::of(game.world()).at_point(vec2(7.0, 0.0)).len(), 1);
}

#[test]
fn extreme_values_give_an_error_or_finite_positions() {
    const NUMBERS: [&str; 12] = [
        "0", "1", "1", "10", "10", "30", "-7", "0.002", "1e-30", "9e6", "9e11", "3e38",
    ];
    const FIELDS: [&str; 19] = [
        r#""position": [?, ?]"#,
        r#""velocity": [?, ?]"#,
        r#""rotation": ?"#,
        r#""scale": [?, ?]"#,
        r#""angular_velocity": ?"#,
        r#""anchor": [?, ?]"#,
        r#""density": ?"#,
        r#""bounce": ?"#,
        r#""friction": ?"#,
        r#""gravity_scale": ?"#,
        r#""one_way": true"#,
        r#""sensor": true"#,
        r#""continuous": true"#,
        r#""max_speed": ?"#,
        r#""acceleration": [?, ?]"#,
        r#""character": { "step": ?, "up": [?, ?] }"#,
        r#""damping": { "linear": ? }"#,
        r#""joint": { "kind": { "spring": { "length": ?, "frequency": ? } }, "at": [?, ?] }"#,
        r#""children": [{ "position": [?, ?], "collider": { "circle": ? } }]"#,
    ];
    const COLLIDERS: [&str; 5] = [
        r#"{ "circle": ? }"#,
        r#"{ "box": [?, ?] }"#,
        r#"{ "capsule": [?, ?] }"#,
        r#"{ "polygon": [[?, ?], [?, ?], [?, ?], [?, ?], [?, ?]] }"#,
        r#"{ "chain": [[?, ?], [?, ?], [?, ?]] }"#,
    ];
    let mut accepted = 0;
    for seed in 0..crate::seeds(600) {
        let mut dice = Dice(seed);
        let things = ["a", "b"].map(|name| {
            let fields = Vec::from_iter(FIELDS.into_iter().filter(|_| dice.below(7) == 0)).join(",");
            let (collider, comma) = (dice.pick(&COLLIDERS), if fields.is_empty() { "" } else { "," });
            let text = format!(r#"{{ "name": "{name}", "body": "dynamic", "collider": {collider}{comma} {fields} }}"#);
            String::from_iter(text.split_inclusive('?').map(|it| it.replace('?', dice.pick(&NUMBERS))))
        });
        let mut game = on_earth(&[FLOOR, &things[0], &things[1]]);
        match game.run_ticks(5) {
            Ok(()) => {
                accepted += 1;
                assert!(
                    game.at("a").is_finite() && game.at("b").is_finite(),
                    "{things:?}"
                );
            }
            Err(error) => assert!(error.to_string().contains("physics refuses `/"), "{error}"),
        }
    }
    assert!(accepted > 20, "only {accepted} levels were played");
}
