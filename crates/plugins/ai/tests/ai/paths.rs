use glam::{Vec2, ivec2, vec2};
use quadrille_ai::{Gait, NavMap};
use quadrille_tiles::{Blocking, TileMap};

use crate::{Dice, cell, game_of, named, position, tile_map};

pub fn layer(text: &str) -> TileMap {
    let mut game = game_of(&format!("{{ {text} }}"));
    game.world_mut()
        .query::<&TileMap>()
        .single()
        .unwrap()
        .clone()
}

fn way(rows: &[&str], from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
    let map = NavMap::new(&[&layer(&tile_map(rows))]).unwrap();
    let path = map.path(from, to, Gait::FREE)?;
    Some(Vec::from_iter(path.iter().map(|step| step.point)))
}

#[test]
fn path_goes_round_a_corner_and_not_across_it() {
    let expected = vec![cell(0, 1), cell(1, 1), cell(2, 1), cell(2, 0)];
    assert_eq!(way(&[",,,", ",#,"], cell(0, 0), cell(2, 0)), Some(expected));
    assert_eq!(way(&["#,", ",#"], cell(0, 0), cell(1, 1)), None);
}

#[test]
fn path_avoids_dear_tiles_unless_it_must_cross_them() {
    assert_eq!(
        way(&[",,,", ",~,"], cell(0, 0), cell(2, 0)),
        Some(vec![cell(1, 1), cell(2, 0)])
    );
    assert_eq!(
        way(&[",~,"], cell(0, 0), cell(2, 0)),
        Some(vec![cell(1, 0), cell(2, 0)])
    );
}

#[test]
fn ends_that_are_equal_walled_or_off_the_map() {
    assert_eq!(way(&[",#"], cell(0, 0), vec2(1.0, 1.0)), Some(vec![]));
    assert_eq!(way(&[",#"], cell(1, 0), cell(0, 0)), Some(vec![cell(0, 0)]));
    for to in [cell(1, 0), cell(-1, 0), Vec2::NAN, Vec2::MAX, Vec2::MIN] {
        assert_eq!(way(&[",#"], cell(0, 0), to), None);
    }
    assert_eq!(way(&[], cell(0, 0), cell(0, 0)), None);
}

#[test]
fn a_star_and_the_flow_field_find_equally_cheap_ways_in_every_layout() {
    let layouts = [
        r#""orthogonal""#,
        r#""isometric""#,
        r#"{"staggered": "odd_rows"}"#,
        r#"{"hexagonal": {"stagger": "even_columns", "side": 8}}"#,
    ];
    let (mut dice, mut found) = (Dice(4), 0);
    for layout in layouts.iter().cycle().take(24) {
        let mut symbol = || b",,,,,~~#"[dice.roll(8.0) as usize] as char;
        let rows = [(); 12].map(|()| String::from_iter((0..14).map(|_| symbol())));
        let text = tile_map(&rows.each_ref().map(String::as_str));
        let mut layer =
            layer(&text.replace(r#""cell""#, &format!(r#""layout": {layout}, "cell""#)));
        // So that the corner of the map is an odd cell.
        layer.set(ivec2(-1, -1), None);
        let (map, grid) = (NavMap::new(&[&layer]).unwrap(), layer.grid());
        let (from, to) = (grid.center(ivec2(1, 2)), grid.center(ivec2(12, 9)));
        let field = map.flow_field(to, Gait::FREE);
        let Some(path) = map.path(from, to, Gait::FREE) else {
            assert_eq!((field.cost(from), field.next(from)), (None, None));
            continue;
        };
        let flow = std::iter::successors(field.next(from), |step| field.next(step.point));
        for steps in [path, flow.collect()] {
            let (mut at, mut cost) = (from, 0.0);
            for step in steps {
                let cell = grid.cell_at(step.point);
                assert!(layer.blocking(cell) == Blocking::Clear && at.distance(step.point) < 23.0);
                (at, cost) = (
                    step.point,
                    cost + at.distance(step.point) / 16.0 * layer.cost(cell),
                );
            }
            assert_eq!(at, to);
            assert!((cost / field.cost(from).unwrap() - 1.0).abs() < 2e-3);
        }
        found += 1;
    }
    assert!(found > 12);
}

#[test]
fn navigator_crosses_a_maze_of_two_layers_and_heeds_edits_and_rewinds() {
    let ground = tile_map(&[",,,,,", ",,,,,", ",,,,,"]);
    let walls = tile_map(&["...#.", ".#.#.", ".#..."]);
    let mut game = game_of(&format!(
        r#"[{{"position": [100, 0], {ground} }}, {{"name": "walls", "position": [100, 0], {walls} }},
            {{"name": "orc", "position": [108, 8], "steering": 40, "navigate": {{"point": [175, 41]}}}}]"#
    ));
    let (walls, start) = (named(&game, "/walls"), game.snapshot().unwrap());
    let map = game.world_mut().get_mut::<TileMap>(walls).unwrap();
    map.set(ivec2(3, 0), map.get(ivec2(3, 1)));
    game.run_ticks(30).unwrap();
    assert_eq!(position(&game, "/orc"), vec2(108.0, 8.0));

    game.restore(&start).unwrap();
    for _ in 0..400 {
        game.tick().unwrap();
        let map = game.world().get::<TileMap>(walls).unwrap();
        let cell = map
            .grid()
            .cell_at(position(&game, "/orc") - vec2(100.0, 0.0));
        assert_eq!(map.blocking(cell), Blocking::Clear);
    }
    assert!(position(&game, "/orc").abs_diff_eq(vec2(175.0, 41.0), 0.01));
}

#[test]
fn map_that_spans_too_much_is_refused_by_name() {
    let mut game = game_of(&format!(
        r#"[{{"name": "land", {} }}, {{"navigate": {{}}}}]"#,
        tile_map(&["#"])
    ));
    let land = named(&game, "/land");
    let map = game.world_mut().get_mut::<TileMap>(land).unwrap();
    map.set(ivec2(i32::MAX, i32::MIN), None);
    let error = game.tick().unwrap_err().to_string();
    assert!(
        error.contains("`/land`") && error.contains("at most 4194304"),
        "{error}"
    );
}
