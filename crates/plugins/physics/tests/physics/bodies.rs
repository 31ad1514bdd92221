//! How bodies move, and how they share the engine's components with the game.

use glam::{Vec2, vec2};
use quadrille_physics::{Body, Collider, Gravity};
use quadrille_runtime::Time;
use quadrille_space::{AngularVelocity, Pose, Position, Rotation, Scale, Size, Velocity};

use crate::{FLOOR, Play, assert_about, assert_near, in_space, on_earth};

const BALL: &str =
    r#"{ "name": "ball", "position": [50, 400], "body": "dynamic", "collider": { "circle": 8 } }"#;
const CRATE: &str = r#"{ "name": "crate", "position": [0, 20], "size": [20, 20], "body": "dynamic", "collider": "fill" }"#;

#[test]
fn every_shape_comes_to_rest_where_its_rectangle_or_position_says() {
    for (fields, height) in [
        (r#""collider": { "circle": 8 }"#, 28.0),
        (r#""collider": { "box": [30, 10] }"#, 25.0),
        (r#""collider": { "capsule": [30, 10] }"#, 25.0),
        (r#""collider": "fill", "size": [30, 10]"#, 20.0),
        (r#""collider": "round", "size": [30, 10]"#, 20.0),
        (r#""collider": { "circle": 8 }, "size": [16, 16]"#, 20.0),
        (
            r#""collider": "fill", "size": [30, 10], "anchor": [0.5, 1]"#,
            30.0,
        ),
        (
            r#""collider": "fill", "size": [30, 10], "scale": [1, -2]"#,
            40.0,
        ),
        (r#""collider": { "circle": 8 }, "scale": [4, 2]"#, 36.0),
        (
            r#""collider": { "polygon": [[0, 9], [9, -3], [0, -3], [-9, -3]] }"#,
            23.0,
        ),
        (
            r#""collider": { "polygon": [[-9, -5], [0, 0], [9, -5], [0, 9]] }"#,
            25.0,
        ),
    ] {
        let thing =
            format!(r#"{{ "name": "it", "position": [0, 100], "body": "dynamic", {fields} }}"#);
        let mut game = on_earth(&[FLOOR, &thing]);
        game.run(150);
        let found = game.at("it");
        assert!(found.distance(vec2(0.0, height)) < 0.3, "{fields}: {found}");
        assert_eq!(game.velocity("it"), Vec2::ZERO, "{fields}");
    }
}

#[test]
fn each_kind_of_body_is_moved_once_or_not_at_all() {
    for (kind, distance) in [("dynamic", 60.0), ("kinematic", 60.0), ("fixed", 0.0)] {
        let mut game = in_space(&[&format!(
            r#"{{ "name": "it", "body": "{kind}", "collider": {{ "circle": 8 }}, "velocity": [60, 0], "angular_velocity": 1 }}"#
        )]);
        game.run(60);
        assert_near(game.at("it"), [distance, 0.0], 0.01);
        assert_about(game.get::<Rotation>("it").0, distance / 60.0, 0.01);

        let it = game.entity("it");
        game.world_mut().remove::<Body>(it);
        game.run(60);
        assert_near(game.at("it"), [distance + 60.0, 0.0], 0.01);
    }
}

#[test]
fn writes_reach_a_sleeping_body() {
    let mut game = on_earth(&[FLOOR, CRATE]);
    game.run(100);
    game.edit::<Velocity>("crate").0.y = 490.0;
    game.run(30);
    assert_about(game.at("crate").y, 20.0 + 122.5, 2.0);
    game.run(150);
    *game.edit("crate") = Position::new(300.0, 200.0);
    game.run(150);
    assert_near(game.at("crate"), [300.0, 20.0], 0.3);
    let entity = game.entity("crate");
    game.world_mut()
        .insert(entity, Scale::new(1.0, -0.25))
        .unwrap();
    game.run(100);
    assert_near(game.at("crate"), [300.0, 25.0], 0.3);
    *game.world_mut().resource_mut().unwrap() = Gravity::new(0.0, 980.0);
    game.run(30);
    assert_about(game.at("crate").y, 25.0 + 122.5, 2.0);
}

#[test]
fn a_sleeper_falls_when_its_floor_goes_moves_or_shrinks() {
    for change in 0..3 {
        let mut game = on_earth(&[FLOOR, CRATE]);
        game.run(100);
        let floor = game.entity("floor");
        match change {
            0 => game.world_mut().despawn(floor).unwrap(),
            1 => game.edit::<Position>("floor").0.y = -500.0,
            _ => game.edit::<Size>("floor").0.x = 10.0,
        }
        game.run(30);
        assert_about(game.at("crate").y, 20.0 - 122.5, 10.0);
    }
}

#[test]
fn acceleration_speed_limits_damping_and_gravity_scale_hold() {
    let body = |name: &str, fields: &str| {
        format!(r#"{{ "name": "{name}", "body": "dynamic", {fields} }}"#)
    };
    let mut game = on_earth(&[
        &body("pushed", r#""acceleration": [100, 0], "gravity_scale": 0"#),
        &body("capped", r#""max_speed": 50"#),
        &body(
            "damped",
            r#""velocity": [100, 0], "damping": { "linear": 1 }, "gravity_scale": 0"#,
        ),
        &body("light", r#""gravity_scale": -0.5"#),
    ]);
    game.run(60);
    assert_near(game.velocity("pushed"), [100.0, 0.0], 0.01);
    assert_near(game.velocity("capped"), [0.0, -50.0], 0.01);
    assert_near(game.velocity("damped"), [37.0, 0.0], 0.5);
    assert_near(game.velocity("light"), [0.0, 490.0], 0.1);
}

#[test]
fn a_slow_drift_through_space_never_stops() {
    let mut game = in_space(&[BALL]);
    *game.edit("ball") = Velocity::new(0.5, 0.0);
    game.run(240);
    assert_near(game.at("ball"), [52.0, 400.0], 0.01);
}

#[test]
fn the_clocks_scale_and_pause_hold() {
    for (scale, ticks) in [(0.25, 120), (1.0, 30), (10.0, 3)] {
        let mut game = on_earth(&[FLOOR, BALL]);
        let time = game.world_mut().resource_mut::<Time>().unwrap();
        time.set_scale(scale).unwrap();
        game.run(ticks);
        assert_near(game.at("ball"), [50.0, 400.0 - 122.5], 2.5);

        let before = (game.at("ball"), game.velocity("ball"));
        (game.world_mut().resource_mut::<Time>().unwrap()).set_paused(true);
        game.run(10);
        assert_eq!((game.at("ball"), game.velocity("ball")), before);
    }
}

#[test]
fn a_body_without_its_collider_is_a_ghost_that_still_falls() {
    let mut game = on_earth(&[FLOOR, CRATE]);
    game.run(100);
    let entity = game.entity("crate");
    game.world_mut().remove::<Collider>(entity);
    game.run(30);
    assert_near(game.at("crate"), [0.0, 20.0 - 122.5], 2.0);

    let parts = (
        Collider::Fill,
        Position::new(0.0, 50.0),
        Velocity::default(),
    );
    game.world_mut().insert(entity, parts).unwrap();
    game.run(60);
    assert_near(game.at("crate"), [0.0, 20.0], 0.3);
}

#[test]
fn a_small_fast_body_stops_or_bounces_at_a_thin_wall() {
    for speed in [300, 3_000, 50_000] {
        for (wall, tag) in [("fixed", false), ("kinematic", true), ("dynamic", true)] {
            for bounce in [0, 1] {
                let mut game = in_space(&[
                    &format!(
                        r#"{{ "name": "wall", "position": [100, -500], "size": [1, 1000], "collider": "fill", "body": "{wall}", "density": 1e6 }}"#
                    ),
                    &format!(
                        r#"{{ "name": "shot", "collider": {{ "circle": 1 }}, "body": "dynamic", "velocity": [{speed}, 0], "bounce": {bounce}, "continuous": {tag} }}"#
                    ),
                ]);
                game.run(40);
                let case = format!("{speed}, {wall}, {bounce}");
                assert!(game.at("shot").x < game.at("wall").x, "{case}");
                let left = game.velocity("shot").x / speed as f32;
                assert!((left + bounce as f32).abs() < 0.02, "{case}: {left}");
            }
        }
    }
}

#[test]
fn a_kinematic_body_carries_by_velocity_or_by_position_and_a_jump_flings_nothing() {
    let lift = r#"{ "name": "lift", "position": [-100, 0], "size": [400, 20], "collider": "fill", "body": "kinematic" }"#;
    for by_velocity in [true, false] {
        let mut game = on_earth(&[lift, CRATE]);
        game.run(60);
        for _ in 0..60 {
            match by_velocity {
                true => *game.edit("lift") = Velocity::new(30.0, 60.0),
                false => game.edit::<Position>("lift").0 += vec2(0.5, 1.0),
            }
            game.run(1);
        }
        assert_near(game.at("crate"), [30.0, 80.0], 1.5);
        *game.edit("lift") = Velocity::default();
        game.run(60);
        game.edit::<Position>("lift").0.x -= 100.0;
        game.run(1);
        assert_near(game.velocity("crate"), [0.0, 0.0], 0.5);
    }
}

#[test]
fn colliders_of_children_make_one_body() {
    let mut game = on_earth(&[
        FLOOR,
        r#"{ "name": "table", "position": [0, 100], "body": "dynamic", "scale": [2, 2], "children": [
            { "name": "left", "position": [-20, -10], "collider": { "circle": 5 } },
            { "name": "right", "position": [20, 0], "children": [{ "position": [0, -10], "collider": { "circle": 5 } }] },
            { "position": [900, 0], "collider": { "circle": 50 }, "sensor": true }
        ] }"#,
    ]);
    game.run(150);
    assert_near(game.at("table"), [0.0, 50.0], 0.3);
    assert_eq!(game.at("table/left"), vec2(-20.0, -10.0));
}

#[test]
fn a_body_under_a_turned_mirrored_or_falling_parent_falls_as_any_other() {
    for parent in [
        r#""position": [30, 40], "rotation": 1"#,
        r#""position": [30, 40], "rotation": 1, "scale": [-1, 1]"#,
        r#""position": [30, 40], "body": "dynamic", "velocity": [50, 0], "angular_velocity": 2"#,
    ] {
        let mut game = on_earth(&[
            FLOOR,
            &format!(r#"{{ "name": "group", {parent}, "children": [{BALL}] }}"#),
        ]);
        let ball = game.entity("group/ball");
        let start = Pose::of(game.world(), ball).unwrap().position();
        game.run(100);
        let end = Pose::of(game.world(), ball).unwrap().position();
        assert_near(end, [start.x, 28.0], 0.3);
    }
}

#[test]
fn an_upright_body_is_turned_only_by_the_game() {
    let mut game = on_earth(&[
        FLOOR,
        r#"{ "name": "it", "position": [0, 60], "rotation": 0.5, "collider": { "box": [20, 20] }, "body": "dynamic", "upright": true }"#,
    ]);
    game.run(100);
    assert_about(game.get::<Rotation>("it").0, 0.5, 0.001);
    *game.edit("it") = AngularVelocity(1.0);
    game.run(30);
    assert_about(game.get::<Rotation>("it").0, 1.0, 0.01);
}

#[test]
fn a_body_rises_through_a_one_way_platform_and_lands_on_it() {
    for collider in ["fill", "round"] {
        for speed in [500, 1500] {
            let mut game = on_earth(&[
                r#"{ "position": [-100, 90], "size": [200, 10], "collider": "fill", "one_way": true }"#,
                &format!(
                    r#"{{ "name": "it", "position": [0, 20], "size": [16, 16], "velocity": [0, {speed}], "body": "dynamic", "collider": "{collider}" }}"#
                ),
            ]);
            game.run(10);
            assert_near(game.velocity("it"), [0.0, speed as f32 - 980.0 / 6.0], 0.1);
            game.run(240);
            assert_near(game.at("it"), [0.0, 100.0], 1.0);
        }
    }
}
