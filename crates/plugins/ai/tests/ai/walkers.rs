use glam::{Vec2, vec2};
use quadrille_ai::{Gait, Move, NavMap, Walker};
use quadrille_runtime::Game;

use crate::paths::layer;
use crate::{bare_game, cell, position, spawn, tile_map};

/// The way from one cell to another, a letter a move.
fn moves(rows: &[&str], to: Vec2, jump_height: f32, height: f32) -> Option<String> {
    let map = NavMap::new(&[&layer(&tile_map(rows))]).unwrap();
    let gait = Gait::walking(&Walker::new(jump_height), 100.0, height);
    let path = map.path(cell(0, 1), to, gait)?;
    let letters = path.iter().map(|step| match step.by {
        Move::Drop => 'd',
        Move::Jump(_) => 'j',
        _ => 'w',
    });
    Some(letters.collect())
}

#[test]
fn walker_walks_over_slopes_without_jumping() {
    let hill = ["../#L..", "./###L.", "#######"];
    assert_eq!(moves(&hill, cell(6, 1), 60.0, 14.0).unwrap(), "wwwwww");
}

#[test]
fn walker_jumps_only_as_high_and_as_far_as_it_can() {
    let wall = [".#.", ".#.", "###"];
    assert_eq!(moves(&wall, cell(2, 1), 36.0, 14.0).unwrap(), "jd");
    assert_eq!(moves(&wall, cell(2, 1), 35.0, 14.0), None);
    let pit = ["#...#"];
    assert_eq!(moves(&pit, cell(4, 1), 39.0, 14.0).unwrap(), "j");
    assert_eq!(moves(&pit, cell(4, 1), 38.0, 14.0), None);
}

#[test]
fn walker_needs_room_for_its_head() {
    let tunnel = [".#.", "...", "###"];
    assert_eq!(moves(&tunnel, cell(2, 1), 0.0, 16.0).unwrap(), "ww");
    assert_eq!(moves(&tunnel, cell(2, 1), 0.0, 17.0), None);
    assert_eq!(moves(&["###", "...", "#.#"], cell(2, 1), 90.0, 14.0), None);
}

#[test]
fn walker_jumps_up_through_a_one_way_platform_but_not_a_solid_one() {
    assert_eq!(
        moves(&["=", ".", "#"], cell(0, 3), 40.0, 14.0).unwrap(),
        "j"
    );
    assert_eq!(moves(&["#", ".", "#"], cell(0, 3), 40.0, 14.0), None);
}

fn course(body: &str) -> Game {
    let map = tile_map(&[
        "#.......................#",
        "#.......................#",
        "#.........##..##........#",
        "#.......................#",
        "#......==......#........#",
        "#..............#........#",
        "#...#..==......#.../#L..#",
        "#...#..........#../###L.#",
        "#########......##########",
    ]);
    let mut game = bare_game();
    game.add_plugin(quadrille_physics::PhysicsPlugin).unwrap();
    let level = format!(
        r#"{{"resources": {{"gravity": [0, -980]}}, "entities": [
            {{ {map}, "collider": "tiles" }}, {{"name": "hero", "position": [376, 40]}},
            {{"name": "orc", "position": [18, 30], "size": [12, 14], {body},
              "navigate": "/hero", "walker": {{"jump_height": 44}}}}]}}"#
    );
    spawn(&mut game, &level);
    game
}

const CHARACTER: &str = r#""collider": "fill", "character": {}"#;

#[test]
fn walker_climbs_jumps_gaps_drops_and_crosses_a_hill_to_its_target() {
    // A body is pushed up a slope of 45° only by more acceleration than gravity's.
    let dynamic = r#""collider": "fill", "body": "dynamic", "upright": true, "friction": 0,
                     "steering": {"acceleration": 2000}"#;
    for body in [
        CHARACTER,
        r#""collider": {"capsule": [12, 14]}, "character": {}"#,
        dynamic,
    ] {
        let mut game = course(body);
        game.run_ticks(600).unwrap();
        let end = position(&game, "/orc");
        assert!(end.abs_diff_eq(vec2(370.0, 16.0), 1.0), "{body}: {end}");
    }
}

#[test]
fn walker_is_saved_and_rewound_in_mid_air() {
    assert_eq!(course(CHARACTER).check_determinism(60).unwrap(), 60);
}
