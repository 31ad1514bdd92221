//! What a game needs in every tick is worked out once, however much of it there is.

use glam::{Vec2, ivec2};
use quadrille_ai::Navigate;
use quadrille_runtime::Game;
use quadrille_space::Position;
use quadrille_tiles::TileMap;

use crate::{cell, game_of, named, tile_map, work};

const SEARCH: &str = "searched a map";

fn times(message: &'static str, game: &mut Game, ticks: u64) -> usize {
    work::times(message, || game.run_ticks(ticks).unwrap())
}

fn level(entities: impl IntoIterator<Item = String>) -> Game {
    let mut game = game_of(&format!("[{}]", Vec::from_iter(entities).join(",")));
    game.set_threads(1);
    game
}

/// An open square of 20 by 20 cells, named `/field`.
fn field() -> String {
    let row = ",".repeat(20);
    format!(r#"{{"name": "field", {} }}"#, tile_map(&[row.as_str(); 20]))
}

fn send(game: &mut Game, goals: i32) {
    for goal in 1..=goals {
        let navigate = Navigate::point(cell(goal % 20, goal / 20));
        game.world_mut().spawn((Position(cell(3, 19)), navigate));
    }
}

#[test]
fn each_of_many_rooms_is_read_once() {
    let rooms = (0..300).map(|index| {
        let (x, tiles) = (index * 9000, tile_map(&[&",".repeat(index + 1)]));
        format!(r#"{{"position": [{x}, 0], {tiles} }}"#)
    });
    let mut game = level(rooms.chain([r#"{"navigate": {}}"#.to_owned()]));
    assert_eq!(times("read a map for paths", &mut game, 4), 300);
}

#[test]
fn each_of_many_goals_is_searched_for_once() {
    let mut game = level([field()]);
    send(&mut game, 300);
    assert_eq!(times(SEARCH, &mut game, 4), 300);
}

#[test]
fn each_of_many_gaits_is_planned_once() {
    let floor = format!("{{ {} }}", tile_map(&[",,,,", "####"]));
    let walkers = (50..350).map(|speed| {
        format!(r#"{{"position": [8, 16], "steering": {speed}, "navigate": {{"point": [56, 20]}}, "walker": {{}}}}"#)
    });
    let mut game = level(walkers.chain([floor]));
    assert_eq!(times("planned a walker's moves", &mut game, 4), 300);
}

#[test]
fn goals_whose_fields_find_no_room_are_reached_alike_without_a_search_in_each_tick() {
    let [small, vast] = [false, true].map(|is_vast| {
        let mut game = level([field()]);
        let field = named(&game, "/field");
        let map = game.world_mut().get_mut::<TileMap>(field).unwrap();
        let wall = crate::paths::layer(&tile_map(&["#"])).get(ivec2(0, 0));
        (0..=20)
            .for_each(|along| _ = [ivec2(along, 20), ivec2(20, along)].map(|it| map.set(it, wall)));
        // A field of this map takes 32 MB, so that only seven are kept.
        map.set(
            ivec2(2047, 2047) * i32::from(is_vast) + ivec2(21, 21) * i32::from(!is_vast),
            None,
        );
        send(&mut game, 10);
        assert_eq!(times(SEARCH, &mut game, 1), 10);
        assert!(times(SEARCH, &mut game, 60) < 20);
        Vec::<Vec2>::from_iter(game.world_mut().query::<&Position>().iter().map(|it| it.0))
    });
    assert_eq!(small, vast);
}
