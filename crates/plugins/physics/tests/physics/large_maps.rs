//! A large tile map is in parts, which an edit rebuilds only nearby. Nothing else shows it.

use glam::{IVec2, ivec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_physics::{Character, Collider, Probe};
use quadrille_runtime::{Game, Tick, Time};
use quadrille_space::Velocity;
use quadrille_tiles::{Tile, TileMap};

use crate::characters::hero;
use crate::contacts::{counts, listening};
use crate::{Dice, Play, assert_near, in_space, map, on_earth, work};

/// Spreads tiles that block nothing over so many chunks that `/map` counts as large.
pub fn enlarged(mut game: Game) -> Game {
    enlarge(&mut game);
    game
}

fn enlarge(game: &mut Game) {
    for chunk in 0..40 {
        (game.edit::<TileMap>("map")).set(ivec2(32 * chunk, 900), Tile::new(99));
    }
}

fn rock(game: &Game) -> Option<Tile> {
    game.get::<TileMap>("map").get(IVec2::ZERO)
}

#[test]
fn an_edit_outlines_as_many_tiles_in_a_larger_map() {
    let [small, large] = [200, 400].map(|side| {
        let rows = vec!["#...".repeat(side / 4); side];
        let mut game = in_space(&[&map(&rows)]);
        let all = work::times("outlined a run of tiles", || game.run(1));
        game.edit::<TileMap>("map").set(ivec2(100, 80), None);
        let again = work::times("outlined a run of tiles", || game.run(2));
        assert!(again > 0 && again < all / 10, "{again} of {all}");
        assert_eq!(Probe::of(game.world()).at_point(vec2(1608.0, 1288.0)), []);
        again
    });
    assert_eq!(small, large);
}

#[test]
fn nothing_catches_or_is_heard_where_two_parts_meet() {
    let kinds = [r#""body": "dynamic", "friction": 0"#, r#""character": {}"#];
    for (kind, collider) in kinds
        .into_iter()
        .flat_map(|it| [(it, "fill"), (it, "round")])
    {
        for (floor, speed) in ["#", "="]
            .into_iter()
            .flat_map(|it| [37.0_f32, -200.0, 900.0, -4000.0].map(|speed| (it, speed)))
        {
            let x = 505.0 - speed / 8.0 - 12.0 * speed.signum();
            let it = format!(
                r#"{{ "name": "it", "position": [{x}, 16], "size": [14, 10], "velocity": [{speed}, 0], {kind}, "collider": "{collider}" }}"#
            );
            let mut game = listening(enlarged(on_earth(&[&map(&[floor.repeat(70)]), &it])));
            while (game.at("it").x - 505.0) * speed.signum() < 40.0 {
                let from = game.at("it");
                game.run(1);
                let found = (game.at("it") - from) * 60.0;
                assert!(
                    found.distance(vec2(speed, 0.0)) < 3.0,
                    "{it} on {floor} at {from}: {found}"
                );
            }
            assert_eq!(
                counts(&game, game.entity("map"), game.entity("it")),
                (1, 0),
                "{it}"
            );
        }
    }
}

#[test]
fn after_any_edits_casts_find_what_they_do_in_a_small_map() {
    let mut dice = Dice(5);
    let level = map(&["#/L=ab_"]);
    let mut games = [in_space(&[&level]), enlarged(in_space(&[&level]))];
    let kinds: TileMap = games[0].get("map");
    let mut hits = 0;
    for _ in 0..crate::seeds(40) {
        // Around the corner at which four parts meet.
        for _ in 0..6 {
            let cell = ivec2(28 + dice.below(8) as i32, 28 + dice.below(8) as i32);
            let tile = kinds.get(ivec2(
                dice.pick(&[0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 7, 7, 7]),
                0,
            ));
            games
                .iter_mut()
                .for_each(|it| _ = it.edit::<TileMap>("map").set(cell, tile));
        }
        games.iter_mut().for_each(|it| it.run(1));
        for _ in 0..20 {
            let mut point = || {
                vec2(
                    dice.below(160) as f32 + 430.37,
                    dice.below(160) as f32 + 430.11,
                )
            };
            let (from, to, shape) = (point(), point(), Collider::Circle(2.0));
            let [(overlaps, distances), found] = games.each_ref().map(|game| {
                let probe = Probe::of(game.world());
                let overlaps = probe.overlapping(&shape, from).unwrap().len();
                let swept = probe
                    .sweep(&shape, from, to)
                    .unwrap()
                    .filter(|_| overlaps == 0);
                (
                    overlaps,
                    [probe.ray(from, to), swept].map(|it| it.map_or(-1.0, |hit| hit.distance)),
                )
            });
            assert_eq!(found.0, overlaps, "{from}");
            assert_near(found.1, distances, 0.1);
            hits += usize::from(distances[0] > 0.0);
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn a_sleeper_keeps_its_contact_as_the_map_grows_and_falls_when_its_tile_goes() {
    let ball = r#"{ "name": "ball", "position": [24, 37], "body": "dynamic", "collider": { "circle": 5 } }"#;
    let mut game = listening(on_earth(&[&map(&["###", "###"]), ball]));
    game.run(90);
    enlarge(&mut game);
    game.run(90);
    assert_eq!(
        counts(&game, game.entity("map"), game.entity("ball")),
        (1, 0)
    );
    game.edit::<TileMap>("map").set(ivec2(1, 1), None);
    game.run(60);
    assert_near(game.at("ball"), [24.0, 21.0], 0.3);
}

#[test]
fn a_large_map_that_moves_carries_a_character() {
    let mut game = enlarged(on_earth(&[
        &map(&["#".repeat(40)]),
        &hero(510.0, 16.0, "fill"),
    ]));
    let entity = game.entity("map");
    game.run(2);
    game.world_mut()
        .insert(
            entity,
            (
                quadrille_space::Position::default(),
                Velocity::new(60.0, 30.0),
            ),
        )
        .unwrap();
    game.run(30);
    assert_near(game.at("hero") - game.at("map"), [510.0, 16.0], 1.1);
    assert!(game.get::<Character>("hero").is_grounded());
}

/// Bodies and a hero in and on ground that is dug and filled in every tick.
fn quarry() -> Game {
    let balls = (0..6).map(|index| {
        let (x, y) = (470 + 15 * index, 20 + 12 * index);
        format!(
            r#"{{ "position": [{x}, {y}], "body": "dynamic", "collider": {{ "box": [7, 7] }} }}"#
        )
    });
    let balls = Vec::from_iter(balls).join(",");
    let ground = map(&vec!["#".repeat(40); 4]);
    let mut game = enlarged(on_earth(&[&ground, &balls, &hero(500.0, 20.0, "fill")]));
    let rock = rock(&game);
    let dig = move |mut maps: Query<&mut TileMap>, time: Res<Time>, mut rng: Rng| {
        let cell = ivec2(rng.range(28..36), rng.range(1..5));
        maps.for_each(|map| _ = map.set(cell, rock.filter(|_| time.tick().is_multiple_of(2))));
    };
    game.add_systems(Tick, dig.named("dig")).unwrap();
    game
}

#[test]
fn saves_and_snapshots_of_a_large_map_that_is_being_dug_go_on_exactly() {
    assert_eq!(quarry().check_determinism(25).unwrap(), 25);
    let mut game = quarry();
    game.run(6);
    let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
    game.run(40);
    let expected = game.checksum().unwrap();
    game.restore(&snapshot).unwrap();
    let mut loaded = quarry();
    loaded.load(&save).unwrap();
    for mut game in [game, loaded] {
        game.run(40);
        assert_eq!(game.checksum().unwrap(), expected);
    }
}
