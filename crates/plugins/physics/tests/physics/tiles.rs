//! Tile maps as colliders, and floors made of many boxes.

use glam::{IVec2, vec2};
use quadrille_physics::{Collider, Probe};
use quadrille_runtime::Game;
use quadrille_tiles::{Tile, TileMap};

use crate::{Play, assert_about, assert_near, map, on_earth};

/// The same ground three ways: one slab, a tile map, and a box for each tile.
fn grounds(thing: &str) -> [Game; 3] {
    let slab = r#"{ "size": [480, 32], "collider": "fill" }"#;
    let boxes = (0..60).map(|index| {
        let (x, y) = (index % 30 * 16, index / 30 * 16);
        format!(
            r#"{{ "position": [{x}, {y}], "size": [16, 16], "body": "fixed", "collider": "fill" }}"#
        )
    });
    let rows = ["#".repeat(30), "#".repeat(30)];
    [slab.to_owned(), map(&rows), Vec::from_iter(boxes).join(",")].map(|it| on_earth(&[&it, thing]))
}

#[test]
fn a_ball_lands_on_the_seam_between_two_tiles_as_on_one_slab() {
    for x in [62.0, 63.5, 64.0, 64.25, 67.0] {
        for (bounce, speed) in [(0.0, 0.0), (0.8, 0.0), (0.8, -200.0), (0.8, -2000.0)] {
            let mut games = grounds(&format!(
                r#"{{ "name": "ball", "position": [{x}, 90], "velocity": [0, {speed}], "body": "dynamic", "collider": {{ "circle": 8 }}, "bounce": {bounce} }}"#
            ));
            games.iter_mut().for_each(|game| game.run(40));
            for (kind, game) in games.iter().enumerate() {
                let (found, on_slab) = (game.at("ball"), games[0].at("ball"));
                let case = format!("ground {kind}, {x}, {bounce}, {speed}: {found} and {on_slab}");
                assert!(
                    (found.x - x).abs() < 0.01 && found.distance(on_slab) < 1.0,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn nothing_catches_on_a_seam_as_it_slides() {
    for collider in ["fill", "round"] {
        for speed in [37.0, 200.0, 900.0] {
            let games = grounds(&format!(
                r#"{{ "name": "it", "position": [3, 32], "size": [14, 10], "velocity": [{speed}, 0], "body": "dynamic", "collider": "{collider}", "friction": 0 }}"#
            ));
            for (kind, mut game) in games.into_iter().enumerate() {
                for _ in 0..(27_000.0_f32 / speed).min(100.0) as u32 {
                    let from = game.at("it");
                    game.run(1);
                    let found = (game.at("it") - from) * 60.0;
                    let case = format!("ground {kind}, {collider}, {speed}: {found}");
                    assert!(found.distance(vec2(speed, 0.0)) < 3.0, "{case}");
                }
            }
        }
    }
}

#[test]
fn a_sliding_box_does_not_catch_on_the_foot_of_a_slope() {
    let chain = r#"{ "collider": { "chain": [[0, 48], [32, 16], [128, 16], [160, 48]] } }"#;
    let tiles = map(&["L......../", "#L....../#", "##########"]);
    for ground in [&tiles, chain] {
        for speed in [-200.0, -150.0, 150.0, 200.0] {
            let mut game = on_earth(&[
                ground,
                &format!(
                    r#"{{ "name": "it", "position": [74, 16], "size": [12, 14], "velocity": [{speed}, 0], "body": "dynamic", "collider": "fill", "upright": true, "friction": 0 }}"#
                ),
            ]);
            let mut highest = 0.0_f32;
            for _ in 0..30 {
                game.run(1);
                highest = highest.max(game.at("it").y);
            }
            assert!(highest > 19.0, "{ground}, {speed}: {highest}");
        }
    }
}

#[test]
fn a_ball_rolls_down_slope_tiles_and_rests_on_one_way_tiles() {
    let mut game = on_earth(&[
        &map(&["L.......#", "#L......#", "##L.....#", "###=====#"]),
        r#"{ "name": "ball", "position": [6, 70], "body": "dynamic", "collider": { "circle": 5 } }"#,
        r#"{ "name": "riser", "position": [100, -30], "velocity": [0, 400], "body": "dynamic", "collider": { "box": [8, 8] } }"#,
    ]);
    game.run(8);
    assert_about(game.velocity("riser").y, 400.0 - 980.0 * 8.0 / 60.0, 0.1);
    game.run(200);
    assert!(game.at("ball").x > 50.0);
    assert_about(game.at("ball").y, 21.0, 0.5);
    assert_about(game.at("riser").y, 20.0, 0.5);
}

#[test]
fn solid_tiles_have_an_inside_and_the_space_below_one_way_tiles_is_empty() {
    let mut game = on_earth(&[
        &map(&["#=====#", "#.....#", "#.....#", "#.....#", "##/####"]),
        r#"{ "name": "coin", "position": [56, 66], "collider": { "circle": 4 }, "sensor": true }"#,
    ]);
    game.run(2);
    let probe = Probe::of(game.world());
    assert_eq!(probe.touching(game.entity("coin")), []);
    for (point, is_inside) in [
        ([56.0, 66.0], false),
        ([36.0, 12.0], false),
        ([44.0, 4.0], true),
        ([16.0, 8.0], true),
        ([8.0, 72.0], true),
    ] {
        let point = point.into();
        assert_eq!(
            probe.at_point(point).len(),
            usize::from(is_inside),
            "{point}"
        );
        for shape in [Collider::Circle(1.0), Collider::Box(vec2(2.0, 2.0))] {
            let found = probe.overlapping(&shape, point).unwrap();
            assert_eq!(found.len(), usize::from(is_inside), "{point}");
        }
    }
}

#[test]
fn the_collider_follows_edits_and_rewinds() {
    let mut game = on_earth(&[
        &map(&["###", "###"]),
        r#"{ "name": "ball", "position": [24, 50], "body": "dynamic", "collider": { "circle": 5 } }"#,
    ]);
    game.run(90);
    let before = game.snapshot().unwrap();
    game.edit::<TileMap>("map").set(IVec2::new(1, 1), None);
    game.run(60);
    assert_near(game.at("ball"), [24.0, 21.0], 0.3);

    game.restore(&before).unwrap();
    game.edit::<TileMap>("map")
        .set(IVec2::new(-9, 5), Tile::new(0));
    game.run(60);
    assert_near(game.at("ball"), [24.0, 37.0], 0.3);
    let hit = Probe::of(game.world()).ray(vec2(0.0, 88.0), vec2(-500.0, 88.0));
    assert_near(hit.unwrap().point, [-128.0, 88.0], 0.001);
}
