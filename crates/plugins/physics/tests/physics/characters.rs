//! The character controller on each kind of ground.

use glam::{Vec2, vec2};
use quadrille_physics::{Character, Collider};
use quadrille_runtime::Game;
use quadrille_space::{Position, Velocity};

use crate::contacts::{counts, listening};
use crate::{FLOOR, Play, assert_about, assert_near, in_space, map, on_earth};

const SHAPES: [&str; 2] = ["fill", "round"];

/// 12 wide and 16 high, with its position at its feet.
pub fn hero(x: f32, y: f32, collider: &str) -> String {
    format!(
        r#"{{ "name": "hero", "position": [{x}, {y}], "size": [12, 16], "anchor": [0.5, 0], "collider": "{collider}", "character": {{}} }}"#
    )
}

fn block(name: &str, corner: [f32; 2], size: [f32; 2], more: &str) -> String {
    format!(
        r#"{{ "name": "{name}", "position": {corner:?}, "size": {size:?}, "collider": "fill", {more} }}"#
    )
}

fn me(game: &Game) -> Character {
    game.get("hero")
}

/// Holds a direction, and says whether the hero was on the ground all the way.
fn walk(game: &mut Game, speed: f32, ticks: u64) -> bool {
    let airborne = (0..ticks).filter(|_| {
        game.edit::<Velocity>("hero").0.x = speed;
        game.run(1);
        !me(game).is_grounded()
    });
    airborne.count() == 0
}

#[test]
fn it_lands_flush_stops_at_walls_and_ceilings_and_says_so() {
    for shape in SHAPES {
        let wall = block("wall", [100.0, 20.0], [1.0, 100.0], "");
        let roof = block("roof", [0.0, 60.0], [200.0, 1.0], "");
        let mut game = listening(on_earth(&[FLOOR, &wall, &roof, &hero(50.0, 40.0, shape)]));
        game.run(30);
        assert_near(game.at("hero"), [50.0, 20.0], 0.001);
        assert_eq!(game.velocity("hero"), Vec2::ZERO);
        assert_eq!(me(&game).ground().unwrap().entity, game.entity("floor"));

        assert!(walk(&mut game, 9_000.0, 3));
        assert_near(game.at("hero"), [94.0, 20.0], 0.001);
        assert_eq!(me(&game).wall().unwrap().normal, Vec2::NEG_X);
        for other in ["floor", "wall"] {
            assert_eq!(
                counts(&game, game.entity("hero"), game.entity(other)),
                (1, 0)
            );
        }

        *game.edit("hero") = Velocity::new(50.0, 9_000.0);
        game.run(1);
        assert_near(game.at("hero"), [94.0, 44.0], 0.001);
        assert_eq!(me(&game).ceiling().unwrap().entity, game.entity("roof"));
        assert_eq!(game.velocity("hero"), Vec2::ZERO);
    }
}

#[test]
fn it_keeps_its_speed_and_its_feet_over_slopes_and_stands_still_on_them() {
    let hills = map(&[
        "...../#L............",
        "..../###L...ab#L....",
        "####################",
    ]);
    for shape in SHAPES {
        for speed in [20.0, 120.0, 480.0] {
            let mut game = on_earth(&[&hills, &hero(20.0, 16.0, shape)]);
            let ticks = (280.0 * 60.0 / speed) as u64;
            for (speed, end) in [(speed, 300.0), (-speed, 20.0)] {
                assert!(walk(&mut game, speed, ticks), "{shape}, {speed}");
                assert_near(game.at("hero"), [end, 16.0], 0.05);
            }
        }
        let mut game = on_earth(&[&hills, &hero(76.0, 60.0, shape)]);
        game.run(30);
        let rest = game.at("hero");
        assert_eq!(rest.x, 76.0);
        assert!(walk(&mut game, 0.0, 60));
        assert_eq!(game.at("hero"), rest);
    }
}

#[test]
fn it_cannot_climb_a_steep_slope_and_slides_off_one_but_stands_between_two() {
    let cliff = r#"{ "collider": { "polygon": [[100, 20], [200, 220], [200, 20]] } }"#;
    let facing = r#"{ "collider": { "polygon": [[100, 20], [0, 220], [0, 20]] } }"#;
    for shape in SHAPES {
        let mut game = on_earth(&[FLOOR, cliff, &hero(150.0, 180.0, shape)]);
        assert!(!walk(&mut game, 200.0, 60));
        assert!(walk(&mut game, 200.0, 60));
        assert_near(game.at("hero"), [95.0, 20.0], 1.5);

        let mut game = on_earth(&[cliff, facing, &hero(110.0, 100.0, shape)]);
        game.run(60);
        assert!(
            walk(&mut game, 100.0, 10) && walk(&mut game, -100.0, 10),
            "{shape}"
        );
        assert_about(game.at("hero").x, 100.0, 0.1);
    }
}

#[test]
fn it_walks_up_and_down_steps_and_no_higher() {
    for shape in SHAPES {
        for speed in [6.0, 60.0, 300.0] {
            let stairs = [(20.0, 4.0), (40.0, 8.0), (60.0, 13.0)]
                .map(|(x, height)| block(&format!("{x}"), [x, 20.0], [100.0, height], ""));
            let mut game = on_earth(&[FLOOR, &stairs.join(","), &hero(0.0, 20.0, shape)]);
            let ticks = (70.0 * 60.0 / speed) as u64;
            assert!(walk(&mut game, speed, ticks), "{shape}, {speed}");
            assert_near(game.at("hero"), [54.0, 28.0], 0.3);
            assert!(walk(&mut game, -speed, ticks), "{shape}, {speed}");
            assert_near(game.at("hero"), [-16.0, 20.0], 0.3);
        }
    }
}

#[test]
fn it_fits_a_gap_of_its_own_size_and_passes_the_seams_of_boxes() {
    let tunnel = (0..20).flat_map(|index| {
        [0.0, 32.0].map(|y| {
            block(
                &format!("{index} {y}"),
                [index as f32 * 16.0, y],
                [16.0; 2],
                "",
            )
        })
    });
    let mut game = on_earth(&[&Vec::from_iter(tunnel).join(","), &hero(10.0, 16.0, "fill")]);
    assert!(walk(&mut game, 120.0, 120));
    assert_near(game.at("hero"), [250.0, 16.0], 0.001);

    let wall = (0..20).map(|index| {
        block(
            &format!("{index}"),
            [6.0, index as f32 * 16.0],
            [16.0; 2],
            "",
        )
    });
    let mut game = on_earth(&[&Vec::from_iter(wall).join(","), &hero(0.0, 288.0, "fill")]);
    walk(&mut game, 300.0, 30);
    assert_near(game.velocity("hero"), [0.0, -490.0], 0.01);
}

#[test]
fn it_jumps_through_one_way_platforms_stands_on_them_and_drops_through_one_at_a_time() {
    let tiles = map(&["====", "====", "....", "####"]);
    let boxes = [(0.0, false), (32.0, true), (48.0, true)].map(|(y, one_way)| {
        block(
            &format!("{y}"),
            [0.0, y],
            [64.0, 16.0],
            &format!(r#""one_way": {one_way}"#),
        )
    });
    for (ground, shape) in [
        (&tiles, "fill"),
        (&tiles, "round"),
        (&boxes.join(","), "fill"),
    ] {
        let mut game = on_earth(&[ground, &hero(30.0, 16.0, shape)]);
        game.edit::<Velocity>("hero").0.y = 350.0;
        for height in [64.0, 48.0, 16.0, 16.0] {
            game.run(60);
            assert_near(game.at("hero"), [30.0, height], 0.001);
            game.edit::<Character>("hero").drop_through();
        }
    }
}

#[test]
fn a_moving_platform_carries_it_every_way() {
    for velocity in [[60, 0], [0, 300], [0, -600], [-200, 100], [90, -90]] {
        for one_way in [false, true] {
            let more = format!(r#""velocity": {velocity:?}, "one_way": {one_way}"#);
            let lift = block("lift", [-30.0, 0.0], [60.0, 8.0], &more);
            let mut game = on_earth(&[&lift, &hero(0.0, 8.0, "fill")]);
            let velocity = std::mem::take(game.edit::<Velocity>("lift"));
            game.run(1);
            for turn in [1.0, -1.0] {
                game.edit::<Velocity>("lift").0 = velocity.0 * turn;
                assert!(walk(&mut game, 0.0, 60), "{more}");
                assert_near(game.at("hero") - game.at("lift"), [30.0, 8.0], 0.02);
            }
        }
    }
}

#[test]
fn a_jump_keeps_the_platforms_speed_and_a_rising_one_catches_a_fall() {
    let lift = block(
        "lift",
        [-30.0, 0.0],
        [60.0, 8.0],
        r#""velocity": [50, 400], "one_way": true"#,
    );
    let mut game = on_earth(&[&lift, &hero(0.0, 100.0, "fill")]);
    game.run(30);
    assert_about(game.at("hero").y, game.at("lift").y + 8.0, 0.02);
    game.edit::<Velocity>("hero").0.y = 200.0;
    game.run(1);
    assert_near(game.velocity("hero"), [50.0, 600.0 - 980.0 / 60.0], 0.1);
}

#[test]
fn a_moving_wall_pushes_it_and_crushes_it_without_pushing_it_through() {
    for speed in [30.0, 1200.0] {
        let ram = block(
            "ram",
            [-140.0, 20.0],
            [100.0, 100.0],
            &format!(r#""velocity": [{speed}, 0]"#),
        );
        let wall = block("wall", [46.0, 20.0], [2.0, 100.0], "");
        let mut game = on_earth(&[FLOOR, &ram, &wall, &hero(0.0, 20.0, "fill")]);
        game.run((60.0 * 60.0 / speed) as u64);
        assert_near(game.at("hero"), [26.0, 20.0], 0.1);
        assert!(!me(&game).is_crushed());
        game.run((20.0 * 60.0 / speed) as u64);
        assert_near(game.at("hero"), [40.0, 20.0], 0.1);
        assert!(me(&game).is_crushed());
    }
}

#[test]
fn it_gets_out_of_the_ground_that_it_is_put_in_and_as_a_ghost_falls_through() {
    let mut game = on_earth(&[&map(&["####", "####"]), &hero(30.0, 25.0, "fill")]);
    game.run(1);
    assert_near(game.at("hero"), [30.0, 32.0], 0.001);
    let hero = game.entity("hero");
    game.world_mut().remove::<Collider>(hero);
    game.run(30);
    assert!(game.at("hero").y < -80.0);
}

#[test]
fn it_pushes_a_light_crate_stands_on_it_and_cannot_move_a_heavy_one() {
    for (density, is_moved) in [(1, true), (50, false)] {
        let more = format!(r#""body": "dynamic", "density": {density}"#);
        let load = block("crate", [20.0, 20.0], [20.0, 12.0], &more);
        let mut game = on_earth(&[FLOOR, &load, &hero(0.0, 20.0, "fill")]);
        assert!(walk(&mut game, 60.0, 120));
        let x = game.at("crate").x;
        assert!(
            if is_moved { x > 100.0 } else { x < 21.0 },
            "{density}: {x}"
        );

        *game.edit("hero") = Position::new(x + 10.0, 50.0);
        walk(&mut game, 0.0, 90);
        assert_about(game.at("hero").y, 32.0, 0.3);
        assert_eq!(me(&game).ground().unwrap().entity, game.entity("crate"));
    }
}

#[test]
fn seen_from_above_it_slides_along_walls_and_stops_in_corners() {
    let mut game = in_space(&[&map(&["...#", "...#", "####"]), &hero(10.0, 30.0, "round")]);
    *game.edit("hero") = Character::top_down();
    for tick in 1..=60 {
        *game.edit("hero") = Velocity::new(60.0, -60.0);
        game.run(1);
        let free = vec2(10.0 + tick as f32, 30.0 - tick as f32);
        assert_near(game.at("hero"), [free.x.min(42.0), free.y.max(16.0)], 0.01);
        assert!(!me(&game).is_grounded());
    }
}
