//! Polygons of many points keep their shape.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use quadrille_physics::{Character, Collider, Probe};
use quadrille_runtime::Game;
use quadrille_space::{AngularVelocity, Position, Rotation};

use crate::characters::hero;
use crate::{Play, assert_about, in_space, on_earth};

fn toward(turns: f32) -> Vec2 {
    Rotation(turns * TAU).direction()
}

fn with_polygon(mut game: Game, points: Vec<Vec2>) -> Game {
    (game.world_mut()).spawn((Position::default(), Collider::Polygon(points)));
    game
}

#[test]
fn a_round_polygon_of_any_number_of_points_reaches_to_each_of_them() {
    for count in [3, 100, 239, 240, 241, 256, 500, 1024] {
        for (radii, way) in [
            ([200.0, 200.0], 1.0),
            ([4.0, 4.0], -1.0),
            ([3000.0, 400.0], -1.0),
        ] {
            let point = |index| toward(way * index as f32 / count as f32) * Vec2::from(radii);
            let mut game = with_polygon(in_space(&[]), (0..count).map(point).collect());
            game.run(1);
            let probe = Probe::of(game.world());
            for point in (0..count).step_by(count / 40 + 1).map(point) {
                let found =
                    [-0.1, 0.1].map(|by| probe.at_point(point + point.normalize() * by).len());
                assert_eq!(found, [1, 0], "{count} points, {radii:?}, at {point}");
            }
        }
    }
}

#[test]
fn a_finely_drawn_curve_with_a_hollow_keeps_both() {
    let arc = |index| toward(0.05 + 0.9 * index as f32 / 599.0);
    let notched = (0..600).map(|it| arc(it) * 200.0).chain([vec2(100.0, 0.0)]);
    let ring = (0..600).step_by(2).map(|it| arc(it) * 200.0);
    let ring = ring.chain((0..300).rev().map(|it| arc(2 * it) * 150.0));
    for (points, middle) in [(notched.collect(), 1), (ring.collect(), 0)] {
        let mut game = with_polygon(in_space(&[]), points);
        game.run(1);
        let found = |point| Probe::of(game.world()).at_point(point).len();
        assert_eq!([Vec2::ZERO, vec2(170.0, 0.0)].map(found), [middle, 0]);
        for index in (5..595).step_by(13) {
            assert_eq!(
                [199.9, 200.1].map(|it| found(arc(index) * it)),
                [1, 0],
                "{index}"
            );
        }
    }
}

#[test]
fn things_rest_on_a_round_polygon_and_it_rolls() {
    let circle = |radius| Vec::from_iter((0..512).map(|it| toward(it as f32 / 512.0) * radius));
    let mut game = with_polygon(on_earth(&[&hero(0.0, 210.0, "round")]), circle(200.0));
    game.run(20);
    assert_about(game.at("hero").y, 200.0, 0.1);
    assert!(game.get::<Character>("hero").is_grounded());

    let points = Vec::from_iter(circle(30.0).iter().map(Vec2::to_array));
    let wheel = format!(
        r#"{{ "name": "wheel", "position": [0, 50], "velocity": [90, 0], "body": "dynamic", "collider": {{ "polygon": {points:?} }} }}"#
    );
    let mut game = on_earth(&[crate::FLOOR, &wheel]);
    game.run(60);
    assert_about(game.at("wheel").y, 50.0, 0.2);
    // A disc that starts by sliding keeps two thirds of its speed, less what its corners take.
    let speed = game.velocity("wheel").x;
    assert!((54.0..=60.0).contains(&speed), "{speed}");
    assert_about(game.get::<AngularVelocity>("wheel").0 * -30.0, speed, 1.0);
}
