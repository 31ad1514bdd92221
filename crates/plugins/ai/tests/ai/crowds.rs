//! Navigators stay out of walls, and as bodies they flow through doors.

use glam::{Vec2, vec2};
use quadrille_ai::Navigate;
use quadrille_ecs::prelude::*;
use quadrille_runtime::Game;
use quadrille_space::{Pose, Position};
use quadrille_tiles::{Blocking, TileMap};

use crate::{Dice, bare_game, cell, game_of, named, position, spawn, tile_map};

/// Two rooms of 12 by 12 cells, with a door of this many cells in the wall at x = 208.
fn rooms(door: usize) -> String {
    let row = |y: usize| match y {
        0 | 13 => "#".repeat(27),
        _ if (6..6 + door).contains(&y) => format!("#{}#", ",".repeat(25)),
        _ => format!("#{0}#{0}#", ",".repeat(12)),
    };
    let rows = Vec::from_iter((0..14).map(row));
    tile_map(&Vec::from_iter(rows.iter().map(String::as_str)))
}

/// A block of entities that starts at `corner`, each with these components.
fn block(count: usize, corner: Vec2, components: &str) -> String {
    let members = (0..count).map(|index| {
        let Vec2 { x, y } = corner + vec2((index / 10) as f32, (index % 10) as f32) * 17.0;
        format!(r#"{{"position": [{x}, {y}], {components}}}"#)
    });
    Vec::from_iter(members).join(",")
}

fn places(game: &Game) -> Vec<Vec2> {
    let navigators = game.world().query_ref::<Entity, With<Navigate>>();
    let place = |entity| Pose::of(game.world(), entity).unwrap().position();
    navigators.iter().map(place).collect()
}

/// Fails if a point, at any of these offsets from a navigator, is in a wall of `/map`.
#[track_caller]
fn assert_clear(game: &Game, offsets: &[Vec2]) {
    let entity = named(game, "/map");
    let (map, pose) = (
        game.world().get::<TileMap>(entity).unwrap(),
        Pose::of(game.world(), entity).unwrap(),
    );
    for point in places(game)
        .into_iter()
        .flat_map(|it| offsets.iter().map(move |&by| it + by))
    {
        let cell = map.grid().cell_at(pose.to_local(point));
        assert_eq!(map.blocking(cell), Blocking::Clear, "at {point}");
    }
}

#[test]
fn crowd_passes_a_door_and_no_part_of_it_is_ever_in_a_wall() {
    let corners = [
        vec2(0.1, 0.1),
        vec2(7.9, 0.1),
        vec2(0.1, 7.9),
        vec2(7.9, 7.9),
    ];
    for (more, offsets) in [("", &[Vec2::ZERO][..]), (r#""size": [8, 8],"#, &corners)] {
        let member = format!(
            r#"{more} "navigate": {{"point": [230, 24]}}, "separation": 12, "steering": 60"#
        );
        let crowd = block(60, vec2(100.0, 30.0), &member);
        let mut game = game_of(&format!(r#"[{{"name": "map", {} }}, {crowd}]"#, rooms(1)));
        for _ in 0..600 {
            game.tick().unwrap();
            assert_clear(&game, offsets);
        }
        assert!(places(&game).iter().all(|it| it.x > 224.0));
    }
}

#[test]
fn no_speed_or_other_wish_takes_a_navigator_into_a_wall_in_any_layout_or_pose() {
    let layouts = [
        r#""orthogonal""#,
        r#""isometric""#,
        r#"{"staggered": "odd_rows"}"#,
        r#"{"hexagonal": {"stagger": "even_columns", "side": 8}}"#,
    ];
    let mut dice = Dice(9);
    for (layout, pose) in layouts
        .into_iter()
        .flat_map(|it| [(it, ""), (it, r#""rotation": 2, "scale": [-2, 1.5],"#)])
    {
        let rows = Vec::from_iter((0..16).map(|y| {
            let is_border = |x| !(2..14).contains(&x) || !(2..14).contains(&y);
            let is_wall = |x: i32| is_border(x) || (x, y) != (8, 7) && dice.roll(1.0) < 0.2;
            String::from_iter((0..16).map(is_wall).map(|it| if it { '#' } else { ',' }))
        }));
        let tiles = tile_map(&Vec::from_iter(rows.iter().map(String::as_str)));
        let tiles = tiles.replace(r#""cell""#, &format!(r#""layout": {layout}, "cell""#));
        let Vec2 { x, y } = crate::paths::layer(&tiles).grid().center([8, 8].into());
        let members = [60, 300, 3000].map(|speed| {
            format!(
                r#"{{"position": [{x}, {y}], "navigate": {{}}, "wander": {{"drift": 6, "weight": 3}}, "separation": 20,
                    "steering": {{"speed": {speed}, "acceleration": 9000}}, "acceleration": [0, -200]}}"#
            )
        });
        let members = members.join(",");
        let mut game = game_of(&format!(
            r#"{{"name": "map", {pose} {tiles}, "children": [{members}, {members}]}}"#
        ));
        let (start, mut farthest) = (places(&game)[0], 0.0_f32);
        for _ in 0..200 {
            game.tick().unwrap();
            assert_clear(&game, &[Vec2::ZERO]);
            farthest = places(&game)
                .iter()
                .fold(farthest, |most, it| most.max(it.distance(start)));
        }
        assert!(farthest > 30.0, "{layout} {pose}: {farthest}");
    }
}

#[test]
fn navigator_that_is_put_in_a_wall_or_is_larger_than_a_cell_finds_its_way() {
    for (at, size) in [(cell(13, 3), 8), (cell(3, 3), 30)] {
        let mut game = game_of(&format!(
            r#"[{{ {} }}, {{"name": "orc", "position": {:?}, "size": [{size}, {size}], "anchor": [0.5, 0.5], "navigate": {{"point": [300, 100]}}}}]"#,
            rooms(1),
            at.to_array()
        ));
        game.run_ticks(400).unwrap();
        assert!(position(&game, "/orc").abs_diff_eq(vec2(300.0, 100.0), 0.1));
    }
}

fn with_physics(door: usize, crowd: &str) -> Game {
    let mut game = bare_game();
    game.add_plugin(quadrille_physics::PhysicsPlugin).unwrap();
    game.set_threads(1);
    spawn(
        &mut game,
        &format!(
            r#"[{{"name": "map", "collider": "tiles", {} }}, {crowd}]"#,
            rooms(door)
        ),
    );
    game
}

/// How many ticks it takes until all are through the door, in the right room or the left.
fn ticks_to_pass(game: &mut Game, most: u64) -> Option<u64> {
    (0..most).step_by(20).find(|_| {
        game.run_ticks(20).unwrap();
        let mut navigators = game.world_mut().query::<(&Position, &Navigate)>();
        let mut are_through = true;
        navigators.for_each(|(at, it)| {
            are_through &= (at.0.x - 216.0) * (it.point.x - 216.0).signum() > 8.0
        });
        are_through
    })
}

const BALL: &str = r#""body": "dynamic", "collider": {"circle": 5}"#;
const BODIES: [&str; 5] = [
    BALL,
    r#""body": "dynamic", "upright": true, "collider": {"box": [10, 10]}"#,
    r#""body": "dynamic", "collider": {"box": [9, 9]}"#,
    r#""character": {"up": [0, 0]}, "collider": {"circle": 7}"#,
    r#""character": {"up": [0, 0]}, "collider": {"box": [10, 10]}"#,
];

fn bound_for(x: i32, body: &str) -> String {
    format!(r#"{body}, "navigate": {{"point": [{x}, 100]}}, "separation": 11, "steering": 55"#)
}

#[test]
fn bodies_of_any_shape_pass_a_door_that_takes_one_at_a_time() {
    for body in BODIES {
        let mut game = with_physics(1, &block(20, vec2(160.0, 30.0), &bound_for(380, body)));
        assert!(ticks_to_pass(&mut game, 2400).is_some(), "{body}");
    }
}

#[test]
fn two_crowds_of_bodies_pass_each_other_in_a_door() {
    for body in BODIES {
        let crowds = [(170.0, 380), (260.0, 50)];
        let crowds = crowds.map(|(x, goal)| block(8, vec2(x, 47.0), &bound_for(goal, body)));
        let mut game = with_physics(2, &crowds.join(","));
        assert!(ticks_to_pass(&mut game, 3600).is_some(), "{body}");
    }
}

#[test]
fn bodies_gather_round_their_goal_and_stay() {
    for body in BODIES {
        let mut game = with_physics(2, &block(20, vec2(240.0, 30.0), &bound_for(340, body)));
        game.run_ticks(500).unwrap();
        let before = places(&game);
        game.run_ticks(30).unwrap();
        let moved = before.iter().zip(places(&game)).map(|(a, b)| a.distance(b));
        let moved = moved.sum::<f32>() / 20.0;
        let farthest = before.iter().map(|it| it.distance(vec2(340.0, 100.0)));
        let farthest = farthest.fold(0.0, f32::max);
        assert!(
            moved < 2.0 && farthest < 70.0,
            "{body}: {moved}, {farthest}"
        );
    }
}

#[test]
fn a_queue_of_bodies_goes_on_alike_from_a_save() -> Result {
    let crowd = block(20, vec2(160.0, 30.0), &bound_for(380, BODIES[1]));
    let [mut game, mut loaded] = [(); 2].map(|()| with_physics(1, &crowd));
    game.run_ticks(150)?;
    loaded.load(&game.save()?)?;
    game.run_ticks(60)?;
    loaded.run_ticks(60)?;
    assert_eq!(loaded.checksum()?, game.checksum()?);
    Ok(())
}
