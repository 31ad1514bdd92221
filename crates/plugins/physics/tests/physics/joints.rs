//! Each kind of joint, and joints that change or lose an end.

use glam::{Vec2, vec2};
use quadrille_physics::{Gravity, Joint};
use quadrille_runtime::Game;
use quadrille_space::{AngularVelocity, Position, Rotation};

use crate::{Play, assert_about, assert_near, on_earth};

/// A bob 100 to the right of a post, which is at the origin.
fn hanging(joint: &str) -> Game {
    on_earth(&[
        r#"{ "name": "post", "position": [-5, -5], "size": [10, 10], "body": "fixed", "collider": "fill" }"#,
        &format!(
            r#"{{ "name": "bob", "position": [100, 0], "body": "dynamic", "collider": {{ "circle": 10 }}, "damping": {{ "linear": 4 }}, "joint": {joint} }}"#
        ),
    ])
}

#[test]
fn each_kind_of_joint_lets_a_body_sink_as_far_as_it_should() {
    for (joint, end) in [
        (r#"{ "kind": "weld", "to": "/post" }"#, [100.0, 0.0]),
        (
            r#"{ "kind": "hinge", "to": "/post", "at": [-100, 0] }"#,
            [0.0, -100.0],
        ),
        (r#"{ "kind": "hinge", "at": [-50, 0] }"#, [50.0, -50.0]),
        (
            r#"{ "kind": "hinge", "at": [-100, 0], "limits": [-0.5236, 0] }"#,
            [86.6, -50.0],
        ),
        (
            r#"{ "kind": { "slider": [1, -1] }, "limits": [0, 70.71] }"#,
            [150.0, -50.0],
        ),
        (
            r#"{ "kind": { "rope": 150 }, "to": "/post" }"#,
            [0.0, -150.0],
        ),
        // A spring sags by the gravity over the square of its angular frequency.
        (
            r#"{ "kind": { "spring": { "length": 100, "frequency": 1, "damping": 1 } }, "to": "/post" }"#,
            [0.0, -124.8],
        ),
    ] {
        let mut game = hanging(joint);
        game.run(600);
        let found = game.at("bob");
        assert!(found.distance(end.into()) < 2.5, "{joint}: {found}");
    }
}

#[test]
fn a_motor_drives_a_hinge_and_follows_a_new_speed() {
    let mut game = hanging(r#"{ "kind": "hinge", "motor": { "speed": 2 } }"#);
    game.run(60);
    assert_about(game.get::<Rotation>("bob").0, 2.0, 0.05);
    game.edit::<Joint>("bob").motor.as_mut().unwrap().speed = -1.0;
    game.run(2);
    assert_about(game.get::<AngularVelocity>("bob").0, -1.0, 0.01);
    assert_near(game.at("bob"), [100.0, 0.0], 0.1);
}

#[test]
fn a_joint_lets_go_when_it_or_its_other_end_goes() {
    for removes_joint in [true, false] {
        let mut game = hanging(r#"{ "kind": "weld", "to": "/post" }"#);
        game.run(100);
        let (bob, post) = (game.entity("bob"), game.entity("post"));
        match removes_joint {
            true => drop(game.world_mut().remove::<Joint>(bob)),
            false => game.world_mut().despawn(post).unwrap(),
        }
        game.run(30);
        assert!(game.at("bob").y < -50.0);
    }
}

#[test]
fn joints_on_children_hold_the_body_and_follow_an_end_that_has_no_body() {
    let mut game = on_earth(&[
        r#"{ "name": "hook", "position": [0, 40] }"#,
        r#"{ "name": "sign", "body": "dynamic", "collider": { "box": [60, 10] }, "damping": { "linear": 4, "angular": 4 }, "children": [
            { "position": [-30, 0], "joint": { "kind": { "rope": 50 }, "to": "/hook" } },
            { "position": [30, 0], "joint": { "kind": { "rope": 50 }, "to": "/hook" } }
        ] }"#,
    ]);
    game.run(60);
    assert_near(game.at("sign"), Vec2::ZERO, 0.5);
    game.edit::<Position>("hook").0.y += 20.0;
    game.run(120);
    assert_near(game.at("sign"), vec2(0.0, 20.0), 0.5);
}

#[test]
fn a_joint_on_a_child_lets_go_also_in_a_tick_that_compares_every_body() {
    let mut game = on_earth(&[
        r#"{ "name": "bob", "position": [0, 0], "body": "dynamic", "collider": { "circle": 10 },
             "children": [{ "name": "nail", "position": [0, 0], "joint": { "kind": "weld" } }] }"#,
    ]);
    game.run(30);
    assert_near(game.at("bob"), [0.0, 0.0], 1.0);
    let nail = game.entity("bob/nail");
    game.world_mut().despawn(nail).unwrap();
    game.world_mut().resource_mut::<Gravity>().unwrap().0 *= 2.0;
    game.run(30);
    assert!(game.at("bob").y < -100.0, "{}", game.at("bob"));
}
