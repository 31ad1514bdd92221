//! A tile collider is solid, or a sensor, all through its area. Each test runs on a map that has
//! one outline, and on one that is large enough to be in parts.

use glam::{Vec2, vec2};
use quadrille_physics::{Character, Collider, Probe, Sensor};
use quadrille_runtime::Game;
use quadrille_space::{Position, Rotation, Scale, Velocity};
use quadrille_tiles::{Blocking, TileMap};

use crate::characters::hero;
use crate::contacts::{counts, listening};
use crate::large_maps::enlarged;
use crate::{Dice, Play, assert_about, assert_near, in_space, map, on_earth};

/// Ground from (0, 0) to (640, 96), which has the border of two parts at x = 512.
fn ground() -> String {
    map(&vec!["#".repeat(40); 6])
}

fn both(game: impl Fn() -> Game) -> [Game; 2] {
    [listening(game()), listening(enlarged(game()))]
}

fn as_sensor(mut game: Game) -> Game {
    let map = game.entity("map");
    game.world_mut().insert(map, Sensor).unwrap();
    game
}

fn heard(game: &Game) -> (usize, usize) {
    counts(game, game.entity("map"), game.entity("it"))
}

const SHAPES: [&str; 4] = [
    r#"{ "circle": 5 }"#,
    r#"{ "box": [10, 10] }"#,
    r#"{ "capsule": [14, 10] }"#,
    r#"{ "polygon": [[-6, -5], [6, -5], [6, 5], [0, -1], [-6, 5]] }"#,
];

#[test]
fn a_buried_character_is_crushed_and_held_and_can_climb_out() {
    for (x, y) in [(98.0, 40.0), (506.0, 2.0), (300.0, 60.0)] {
        for mut game in both(|| on_earth(&[&ground(), &hero(x, y, "fill")])) {
            game.run(30);
            assert_eq!(
                (game.at("hero"), game.velocity("hero")),
                (vec2(x, y), Vec2::ZERO)
            );
            assert!(game.get::<Character>("hero").is_crushed());
            while game.get::<Character>("hero").is_crushed() {
                let before = game.at("hero").y;
                *game.edit("hero") = Velocity::new(0.0, 120.0);
                game.run(1);
                assert!(game.at("hero").y > before);
            }
            game.run(40);
            assert_near(game.at("hero"), [x, 96.0], 0.1);
        }
    }
}

#[test]
fn a_character_that_a_thin_floor_runs_through_comes_out_on_top() {
    for mut game in both(|| on_earth(&[&map(&["____"]), &hero(30.0, -2.0, "fill")])) {
        game.run(1);
        assert_near(game.at("hero"), [30.0, 4.0], 0.001);
    }
}

#[test]
fn a_buried_body_rises_to_the_surface_and_never_leaves_by_the_underside() {
    for collider in SHAPES {
        for (x, y) in [(100.0, 70.0), (512.0, 8.0), (8.0, 20.0)] {
            let it = format!(
                r#"{{ "name": "it", "position": [{x}, {y}], "body": "dynamic", "collider": {collider} }}"#
            );
            for mut game in both(|| on_earth(&[&ground(), &it])) {
                game.run(100);
                assert_near(game.at("it"), [x, 101.0], 2.0);
                assert_eq!(heard(&game), (1, 0), "{it}");
            }
        }
    }
}

#[test]
fn a_body_that_is_taller_than_the_floor_is_thick_comes_out_of_it() {
    let it = r#"{ "name": "it", "position": [100, 10], "body": "dynamic", "collider": { "box": [40, 60] } }"#;
    for mut game in both(|| on_earth(&[&map(&["#".repeat(20)]), it])) {
        game.run(90);
        assert_near(game.at("it"), [100.0, 46.0], 0.5);
    }
}

#[test]
fn a_body_on_other_layers_is_not_held() {
    let it = r#"{ "name": "it", "position": [100, 50], "body": "dynamic", "collider": { "circle": 5 }, "collision_layers": { "mask": 2 } }"#;
    for mut game in both(|| on_earth(&[&ground(), it])) {
        game.run(30);
        assert!(game.at("it").y < -50.0);
        assert_eq!(heard(&game), (0, 0));
    }
}

#[test]
fn whatever_crosses_a_sensor_of_tiles_enters_once_and_leaves_once() {
    let movers = [
        r#""body": "dynamic""#,
        r#""body": "kinematic""#,
        r#""character": {}"#,
    ];
    for (mover, collider) in movers
        .into_iter()
        .flat_map(|it| SHAPES.map(|shape| (it, shape)))
    {
        // Deep inside, and along the top edge.
        for y in [40, 95] {
            let it = format!(
                r#"{{ "name": "it", "position": [-30, {y}], "velocity": [900, 0], {mover}, "collider": {collider} }}"#
            );
            for mut game in both(|| as_sensor(in_space(&[&ground(), &it]))) {
                game.run(4);
                for _ in 0..39 {
                    game.run(1);
                    assert_eq!(heard(&game), (1, 0), "{it} at {}", game.at("it"));
                    let probe = Probe::of(game.world()).with_sensors();
                    assert_eq!(probe.touching(game.entity("map")), [game.entity("it")]);
                    assert_eq!(probe.touching(game.entity("it")), [game.entity("map")]);
                }
                game.run(10);
                assert_eq!(heard(&game), (1, 1), "{it}");
            }
        }
    }
}

#[test]
fn a_contact_with_the_inside_begins_and_ends_however_it_comes_about() {
    let causes: [fn(&mut Game); 4] = [
        |game| *game.edit("it") = Position::new(-500.0, 0.0),
        |game| {
            let map = game.entity("map");
            game.world_mut()
                .insert(map, Position::new(0.0, 900.0))
                .unwrap();
        },
        |game| _ = game.edit::<TileMap>("map").set([6, 2].into(), None),
        |game| {
            let map = game.entity("map");
            game.world_mut().remove::<Collider>(map);
        },
    ];
    for collider in SHAPES {
        let kinds = [
            (r#""sensor": true"#, false),
            (r#""body": "fixed""#, true),
            (r#""body": "kinematic""#, false),
        ];
        for (cause, (kind, is_water)) in causes
            .into_iter()
            .flat_map(|it| kinds.map(|kind| (it, kind)))
        {
            let it = format!(
                r#"{{ "name": "it", "position": [104, 40], "scale": [0.5, 0.5], {kind}, "collider": {collider} }}"#
            );
            let game = || in_space(&[&ground(), &it]);
            for mut game in both(|| if is_water { as_sensor(game()) } else { game() }) {
                game.run(3);
                assert_eq!(heard(&game), (1, 0), "{it}");
                cause(&mut game);
                game.run(3);
                assert_eq!(heard(&game), (1, 1), "{it}");
            }
        }
    }
}

#[test]
fn a_fast_body_that_stops_inside_a_sensor_has_not_left_it() {
    let it = r#"{ "name": "it", "position": [100, 140], "velocity": [0, -6000], "body": "dynamic", "continuous": true, "collider": { "box": [4, 4] } }"#;
    for mut game in both(|| as_sensor(in_space(&[&ground(), it]))) {
        game.run(1);
        *game.edit("it") = Velocity::default();
        game.run(4);
        assert_eq!(heard(&game), (1, 0));
    }
}

#[test]
fn casts_find_tiles_as_they_find_a_box_of_that_size() {
    let slab = r#"{ "name": "map", "size": [640, 96], "collider": "fill" }"#;
    let [mut whole, mut in_parts] = both(|| in_space(&[&ground()]));
    let mut slab = in_space(&[slab]);
    [&mut slab, &mut whole, &mut in_parts]
        .into_iter()
        .for_each(|it| it.run(1));
    let (mut dice, mut inside) = (Dice(3), 0);
    for _ in 0..300 {
        let mut point = || {
            vec2(
                dice.below(260) as f32 + 420.3,
                dice.below(160) as f32 - 30.6,
            )
        };
        let (from, to, shape) = (point(), point(), Collider::Box(vec2(6.0, 4.0)));
        let answers = |game: &Game| {
            let probe = Probe::of(game.world());
            let overlaps = probe.overlapping(&shape, from).unwrap().len();
            let swept = probe
                .sweep(&shape, from, to)
                .unwrap()
                .filter(|_| overlaps == 0);
            let hits = [probe.ray(from, to), swept];
            let distances = hits.map(|it| it.map_or(-1.0, |hit| hit.distance));
            ([probe.at_point(from).len(), overlaps], distances)
        };
        let (expected, distances) = answers(&slab);
        for game in [&whole, &in_parts] {
            assert_eq!(answers(game).0, expected, "{from}");
            assert_near(answers(game).1, distances, 0.1);
        }
        inside += expected[0];
    }
    assert!(inside > 100);

    for game in [&slab, &whole, &in_parts] {
        let from = vec2(300.0, 80.0);
        let sweep = |y| Probe::of(game.world()).sweep(&Collider::Circle(3.0), from, vec2(300.0, y));
        assert_eq!(sweep(200.0).unwrap(), None, "it may leave");
        assert_about(sweep(70.0).unwrap().unwrap().distance, 0.0, 0.0);
    }
}

#[test]
fn a_point_is_inside_just_where_a_tiles_shape_is_in_any_layout_and_pose() {
    let layouts = [
        r#""orthogonal""#,
        r#""isometric""#,
        r#"{ "oblique": [5, 0] }"#,
        r#"{ "hexagonal": { "stagger": "odd_rows", "side": 8 } }"#,
    ];
    for (seed, layout) in (0..crate::seeds(8)).zip(layouts.into_iter().cycle()) {
        let (mut dice, symbols) = (Dice(seed), Vec::from_iter("######..=/Lab_!7".chars()));
        let rows = [(); 8].map(|()| String::from_iter((0..40).map(|_| dice.pick(&symbols))));
        let text = map(&rows).replace(r#""cell""#, &format!(r#""layout": {layout}, "cell""#));
        let (angle, scale) = [(0.0, Vec2::ONE), (0.7, vec2(-2.0, 0.5))][seed as usize / 4 % 2];
        for mut game in both(|| in_space(&[&text])) {
            let entity = game.entity("map");
            (game
                .world_mut()
                .insert(entity, (Rotation(angle), Scale(scale))))
            .unwrap();
            game.run(1);
            let tiles: TileMap = game.get("map");
            let cells = tiles.iter().map(|it| it.0);
            let solid = cells.filter(|&it| tiles.blocking(it) != Blocking::OneWay);
            let shapes = Vec::from_iter(solid.flat_map(|it| tiles.obstacles(it)));
            for _ in 0..150 {
                let cell = [dice.below(42) as i32 - 1, dice.below(10) as i32 - 1].into();
                let point =
                    tiles.grid().corner(cell) + vec2(dice.below(16) as f32, dice.below(16) as f32);
                // How deep it is in each convex shape, which is negative outside.
                let depths = shapes.iter().map(|points| {
                    let edges = points.iter().zip(points.iter().cycle().skip(1));
                    let depths = edges.map(|(&a, &b)| (b - a).normalize().perp_dot(point - a));
                    depths.fold(f32::MAX, f32::min)
                });
                let depth = depths.fold(f32::MIN, f32::max);
                let in_world = Rotation(angle).direction().rotate(point * scale);
                let is_found = !Probe::of(game.world()).at_point(in_world).is_empty();
                assert!(
                    depth.abs() < 0.1 || is_found == (depth > 0.0),
                    "seed {seed}: {point} is {depth} deep"
                );
            }
        }
    }
}

#[test]
fn a_body_in_ground_of_several_layers_comes_out_of_them_all() {
    let layer = |name: &str, at: &str| {
        let placed = format!(r#""name": "{name}", "position": {at}"#);
        map(&vec!["#".repeat(10); 3]).replace(r#""name": "map""#, &placed)
    };
    for (second, start) in [
        ("[0, 48]", "[80, 40]"),
        ("[160, 0]", "[155, 24]"),
        ("[0, 16]", "[80, 40]"),
    ] {
        let it = format!(
            r#"{{ "name": "it", "position": {start}, "body": "dynamic", "collider": {} }}"#,
            SHAPES[0]
        );
        let all = [&*layer("a", "[0, 0]"), &layer("b", second), &it];
        for mut game in [in_space(&all), on_earth(&all)] {
            game.run(120);
            let around = Probe::of(game.world()).at_point(game.at("it"));
            assert_eq!(around, [game.entity("it")], "{second}: {}", game.at("it"));
        }
    }
}
