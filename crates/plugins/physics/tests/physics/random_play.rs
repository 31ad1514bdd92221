//! Characters run and jump at random through random caves, and must never sink, stick or tremble.

use glam::{IVec2, Vec2, vec2};
use quadrille_ecs::value::checksum;
use quadrille_physics::{Character, Collider, Probe};
use quadrille_runtime::Game;
use quadrille_space::{Position, Velocity};
use quadrille_tiles::{Blocking, TileMap};

use crate::characters::hero;
use crate::{Dice, Play, map, on_earth, seeds};

const WIDTH: usize = 16;
const HEIGHT: usize = 10;

/// A closed cave, with room for the hero in the middle.
fn cave(dice: &mut Dice) -> String {
    let symbols = Vec::from_iter("#######==//LLab_!i7".chars());
    let mut symbol = |x: usize, y: usize| match () {
        () if [0, WIDTH - 1].contains(&x) || [0, HEIGHT - 1].contains(&y) => '#',
        () if x.abs_diff(WIDTH / 2) < 2 && y.abs_diff(4) < 2 => '.',
        () if dice.below(HEIGHT + 6) < y / 2 + 2 => dice.pick(&symbols),
        () => '.',
    };
    map(&Vec::from_iter((0..HEIGHT).map(|y| {
        String::from_iter((0..WIDTH).map(|x| symbol(x, y)))
    })))
}

/// The same cave with a collider for each tile, so that it is full of seams.
fn in_pieces(cave: &str) -> String {
    let map: TileMap = on_earth(&[cave]).get("map");
    let pieces = map.iter().map(|(cell, _)| {
        let points = Vec::from_iter(map.obstacles(cell)[0].iter().map(Vec2::to_array));
        let one_way = map.blocking(cell) == Blocking::OneWay;
        format!(r#"{{ "collider": {{ "polygon": {points:?} }}, "one_way": {one_way} }}"#)
    });
    Vec::from_iter(pieces).join(",")
}

/// How deep the hero is in the solid tiles, by a method that the controller does not share.
fn depth(map: &TileMap, feet: Vec2, shape: &str) -> f32 {
    let mut deepest = 0.0_f32;
    let cell = map.grid().cell_at(feet);
    for (cell, _) in map.within(cell - 1, cell + IVec2::new(1, 2)) {
        if map.blocking(cell) == Blocking::OneWay {
            continue;
        }
        let points = &map.obstacles(cell)[0];
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let faces = edges.map(|(from, to)| (*from - *to).perp().normalize());
        let ends = [feet + vec2(0.0, 6.0), feet + vec2(0.0, 10.0)];
        let to_ends = points
            .iter()
            .flat_map(|it| ends.map(|end| (end - *it).normalize_or(Vec2::X)));
        let axes = faces
            .chain(to_ends)
            .chain([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
        let overlaps = axes.map(|axis| {
            let own = match shape {
                "fill" => axis.abs().dot(vec2(6.0, 8.0)),
                _ => axis.y.abs() * 2.0 + 6.0,
            };
            let middle = feet + vec2(0.0, 8.0);
            let reach = points.iter().map(|point| (*point - middle).dot(axis));
            reach.fold(f32::MIN, f32::max) + own
        });
        deepest = deepest.max(overlaps.fold(f32::MAX, f32::min));
    }
    deepest
}

/// Returns a summary of the bits of each position and velocity that the hero had.
fn play(seed: u64) -> u64 {
    let mut dice = Dice(seed);
    let (cave, shape) = (cave(&mut dice), ["fill", "round"][seed as usize % 2]);
    let tiles: TileMap = on_earth(&[&cave]).get("map");
    let ground = if seed % 4 < 2 { cave } else { in_pieces(&cave) };
    // Far from the origin, positions are rounded coarsely.
    let origin = dice.pick(&[Vec2::ZERO, Vec2::ZERO, vec2(30_000.0, -9_000.0)]);
    let ground = format!(
        r#"{{ "position": {:?}, "children": [{ground}] }}"#,
        origin.to_array()
    );
    let mut game = on_earth(&[&ground, &hero(origin.x + 136.0, origin.y + 80.0, shape)]);
    let mut summary = 0;
    for round in 0..40 {
        let speed = dice.pick(&[0.0, 0.0, 15.0, 60.0, 120.0, 120.0, 300.0, 2500.0])
            * dice.pick(&[-1.0, 1.0]);
        let me: Character = game.get("hero");
        match dice.below(6) {
            0..3 if me.is_grounded() => {
                game.edit::<Velocity>("hero").0.y = dice.pick(&[150.0, 330.0, 3000.0])
            }
            3 => game.edit::<Character>("hero").drop_through(),
            _ => {}
        }
        for tick in 0..3 + dice.below(25) {
            let (from, before) = (game.at("hero") - origin, game.get::<Character>("hero"));
            let is_left_alone = tick > 0 && speed == 0.0 && before.is_grounded();
            game.edit::<Velocity>("hero").0.x = speed;
            game.run(1);
            let (to, me) = (game.at("hero") - origin, game.get::<Character>("hero"));
            summary = checksum(&(summary, to, game.velocity("hero"))).unwrap();
            let case =
                format!("seed {seed}, round {round}, {shape} at {speed}: {from} to {to}, {me:?}");
            let inside = vec2(WIDTH as f32 - 1.0, HEIGHT as f32 - 1.0) * 16.0;
            assert!(
                to.cmpgt(Vec2::splat(15.0)).all() && to.cmplt(inside).all(),
                "out: {case}"
            );
            assert!(
                depth(&tiles, to, shape) < 0.1 && !me.is_crushed(),
                "sunk: {case}"
            );
            assert!(
                !is_left_alone || (to == from && me.is_grounded()),
                "trembles: {case}"
            );
            assert!(game.velocity("hero").y > -1000.0, "hangs: {case}");

            let (gone, wish) = (to.x - from.x, speed / 60.0);
            let is_stopped = me.wall().or(me.ceiling()).is_some();
            if before.is_grounded() && me.is_grounded() {
                assert!(
                    gone * wish >= -0.01 && gone.abs() <= wish.abs() + 0.3,
                    "jerks: {case}"
                );
            }
            assert!(is_stopped || (gone - wish).abs() < 0.3, "slowed: {case}");
            if me.wall().is_some() && gone == 0.0 && speed != 0.0 {
                let ahead =
                    [from, to].map(|it| depth(&tiles, it + vec2(wish.signum(), 0.0), shape));
                assert!(ahead[0].max(ahead[1]) > 0.05, "stuck: {case}");
            }
        }
    }
    summary
}

#[test]
fn random_play_in_random_caves_never_sinks_sticks_or_trembles_and_is_alike_on_every_platform() {
    let summaries = Vec::from_iter((0..seeds(24)).map(play));
    assert_eq!(checksum(&&summaries[..24]).unwrap(), 0x293d_cafb_1ba3_7ca3);
}

fn lifts(dice: &mut Dice) -> Game {
    let lifts = (0..4).map(|index| {
        let (x, y, one_way) = (40 + index * 60, 40 + dice.below(60), index % 2 == 0);
        format!(r#"{{ "name": "lift{index}", "position": [{x}, {y}], "size": [36, 6], "collider": "fill", "body": "kinematic", "one_way": {one_way} }}"#)
    });
    let mut rows = vec![format!("#{}#", ".".repeat(18)); 12];
    (rows[0], rows[11]) = ("#".repeat(20), "#".repeat(20));
    let lifts = Vec::from_iter(lifts).join(",");
    on_earth(&[
        &map(&rows),
        &lifts,
        &hero(150.0, 150.0, dice.pick(&["fill", "round"])),
    ])
}

#[test]
fn random_play_among_moving_platforms_stays_in_the_room_and_out_of_them_unless_crushed() {
    for seed in 0..seeds(8) {
        let mut dice = Dice(seed);
        let (mut game, mut speed) = (lifts(&mut dice), 0.0);
        for tick in 0..600 {
            if tick % 20 == 0 {
                speed = dice.pick(&[-150.0, 0.0, 150.0]);
                game.edit::<Velocity>("hero").0.y = dice.pick(&[0.0, 0.0, 380.0]);
                for lift in ["lift0", "lift1", "lift2", "lift3"] {
                    let goal = vec2(dice.below(300) as f32, dice.below(190) as f32);
                    game.edit::<Velocity>(lift).0 = goal - game.get::<Position>(lift).0;
                }
            }
            game.edit::<Velocity>("hero").0.x = speed;
            game.run(1);
            let (feet, me) = (game.at("hero"), game.get::<Character>("hero"));
            let case = format!("seed {seed}, tick {tick}: {feet}, {me:?}");
            let room = (vec2(21.9, 15.9), vec2(298.1, 160.1));
            assert_eq!(feet, feet.clamp(room.0, room.1), "out: {case}");
            let core = Collider::Capsule(vec2(11.6, 15.6));
            let found = Probe::of(game.world()).overlapping(&core, feet + vec2(0.0, 8.0));
            let is_solid = |it: &_| {
                ["lift1", "lift3"]
                    .map(|lift| game.entity(lift))
                    .contains(it)
            };
            assert!(
                me.is_crushed() || !found.unwrap().iter().any(is_solid),
                "sunk: {case}"
            );
        }
    }
}
