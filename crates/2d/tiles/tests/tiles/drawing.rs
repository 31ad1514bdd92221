//! Which tiles reach the draw list, where, and in what order.

use glam::{Vec2, ivec2, vec2};
use quadrille_level::Level;
use quadrille_runtime::Game;
use quadrille_space::Position;
use quadrille_tiles::{Tile, TileLayout, TileMap, TileSet};

fn game(fields: &str) -> Game {
    let mut game = quadrille_testing::game("tiles");
    let level = Level::parse("map.json", format!(r#"{{ "tile_map": {{ {fields} }} }}"#));
    level.unwrap().spawn(game.world_mut()).unwrap();
    game
}

/// The corner and the red of each quad.
fn drawn(game: &mut Game) -> Vec<([f32; 2], u8)> {
    let list = game.draw_still().unwrap();
    Vec::from_iter(list.quads().iter().map(|it| (it.corner, it.color[0])))
}

#[test]
fn only_the_tiles_in_view_are_drawn() {
    let mut game = game(r#""cell": [100, 100], "tiles": [{"color": "red"}]"#);
    let (entity, map) = (game
        .world_mut()
        .query::<(quadrille_ecs::Entity, &mut TileMap)>())
    .into_iter()
    .next()
    .unwrap();
    for cell in (0..100).flat_map(|y| (0..100).map(move |x| ivec2(x, y))) {
        map.set(cell, Tile::new(0));
    }
    let world = game.world_mut();
    world
        .insert(entity, Position::new(-3050.0, -3150.0))
        .unwrap();
    let quads = drawn(&mut game);
    assert_eq!(quads.len(), 9 * 7);
    assert_eq!((quads[0].0, quads[62].0), ([-50.0, -50.0], [750.0, 550.0]));
}

#[test]
fn a_large_tile_is_seen_from_a_cell_outside_the_view() {
    let tiles = r#""tiles": [{"color": "red", "size": [90, 10], "offset": [20, 0]}]"#;
    let mut game = game(&format!(
        r#""cell": [10, 10], {tiles}, "chunks": [[[-32, 0], "-*22 0"]]"#
    ));
    assert_eq!(drawn(&mut game), [([-80.0, 0.0], 255)]);
}

#[test]
fn tiles_that_overlap_are_drawn_in_the_maps_order() {
    for (order, first, second) in [
        ("right_down", [0.0, 10.0], [10.0, 10.0]),
        ("right_up", [0.0, 0.0], [10.0, 0.0]),
        ("left_down", [10.0, 10.0], [0.0, 10.0]),
        ("left_up", [10.0, 0.0], [0.0, 0.0]),
    ] {
        let tiles = r#""tiles": [{"color": "red", "size": [15, 15]}], "rows": [[0, 0], [0, 0]]"#;
        let quads = drawn(&mut game(&format!(
            r#""cell": [10, 10], "order": "{order}", {tiles}"#
        )));
        assert_eq!([quads[0].0, quads[1].0], [first, second], "{order}");
    }
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_time() {
    let mut game = game(
        r#""cell": [8, 8], "rows": [[0]], "tiles": [
            {"frames": [[1, 0.05], [2, 0.1]]}, {"color": [1, 0, 0]}, {"color": [2, 0, 0]}]"#,
    );
    let mut reds = Vec::new();
    for _ in 0..10 {
        reds.push(drawn(&mut game)[0].1);
        game.tick().unwrap();
    }
    assert_eq!(reds, [1, 1, 1, 2, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn a_map_with_cells_at_the_ends_of_the_range_draws_without_overflow() {
    for layout in [TileLayout::Orthogonal, TileLayout::Isometric] {
        let mut map = TileMap::new(vec2(8.0, 4.0), layout, TileSet::default()).unwrap();
        map.set(glam::IVec2::MAX, Tile::new(0));
        map.set(glam::IVec2::MIN, Tile::new(0));
        let mut game = quadrille_testing::game("tiles");
        let tiny = quadrille_space::Scale(Vec2::splat(1e-12));
        game.world_mut().spawn((map, tiny));
        assert_eq!(drawn(&mut game), []);
    }
}

#[test]
fn a_wide_tile_on_its_side_is_seen_from_a_cell_below_the_view() {
    let fields =
        r#""cell": [90, 10], "tiles": [{"color": "red"}], "chunks": [[[0, -32], "-*896 0d"]]"#;
    assert_eq!(drawn(&mut game(fields)), [([0.0, -40.0], 255)]);
}

#[test]
fn a_check_reports_a_missing_sheet_that_no_cell_uses() {
    let level = r#"{ "tile_map": { "cell": [8, 8], "sheets": [{ "image": "gone.png" }] } }"#;
    quadrille_testing::assert_check_reports(quadrille_testing::game("tiles"), level, "gone.png");
}
