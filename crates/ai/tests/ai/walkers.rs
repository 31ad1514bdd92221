use glam::{Vec2, vec2};
use quadrille_ai::{Gait, Move, NavMap, Walker};
use quadrille_app::{Blocking, Game, Late, Position, TileMap, Time, Velocity};
use quadrille_ecs::prelude::*;

use crate::paths::layer;
use crate::{cell, game_of, position, tile_map};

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

/// The least that a platformer does, for boxes of 12 by 14: gravity, and walls and floors that stop them.
fn fall_and_collide(
    mut walkers: Query<(&Position, &mut Velocity)>,
    maps: Query<&TileMap>,
    time: Res<Time>,
) -> Result {
    let (map, delta) = (maps.single()?, time.delta());
    let blocking = |corner: Vec2, tops: &[f32]| {
        let corners = tops.iter().flat_map(|&y| [vec2(0.01, y), vec2(11.99, y)]);
        corners
            .map(|offset| map.blocking(map.grid().cell_at(corner + offset)))
            .max()
    };
    for (&Position(at), Velocity(velocity)) in &mut walkers {
        if blocking(at + Vec2::X * velocity.x * delta, &[0.01, 14.0]) == Some(Blocking::Solid) {
            velocity.x = 0.0;
        }
        velocity.y -= 980.0 * delta;
        let (next, floor) = (
            at + *velocity * delta,
            ((at.y + 0.01) / 16.0).floor() * 16.0,
        );
        if next.y < floor && blocking(next, &[0.0]) != Some(Blocking::Clear) {
            velocity.y = (floor - at.y) / delta;
        } else if blocking(next, &[14.0]) == Some(Blocking::Solid) {
            velocity.y = 0.0;
        }
    }
    Ok(())
}

fn course() -> Game {
    let map = tile_map(&[
        "#..................#",
        "#..................#",
        "#.........##..##...#",
        "#..................#",
        "#......==......#...#",
        "#..............#...#",
        "#...#..==......#...#",
        "#...#..........#...#",
        "#########......#####",
    ]);
    let mut game = game_of(&format!(
        r#"[{{ {map} }}, {{"name": "hero", "position": [290, 40]}},
            {{"name": "orc", "position": [18, 30], "size": [12, 14], "navigate": "/hero", "walker": {{"jump_height": 44}}}}]"#
    ));
    game.add_late_systems(Late::Steering, fall_and_collide)
        .unwrap();
    game
}

#[test]
fn walker_climbs_jumps_gaps_and_drops_to_its_target() {
    let mut game = course();
    game.run_ticks(600).unwrap();
    let end = position(&game, "/orc");
    assert!(end.abs_diff_eq(vec2(284.0, 16.0), 0.1), "{end}");
}

#[test]
fn walker_is_saved_and_rewound_in_mid_air() {
    assert_eq!(course().check_determinism(90).unwrap(), 90);
}
