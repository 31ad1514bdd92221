//! Saves, snapshots, replays and dumps of a world in which things collide.

use glam::vec2;
use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Value, checksum, to_value};
use quadrille_level::dump;
use quadrille_physics::{Body, Character, Collider, ContactBegan, Joint, JointKind, Probe, Sensor};
use quadrille_runtime::{Game, Replay, Tick, Time};
use quadrille_save::{SaveForm, decode_save, encode_save};
use quadrille_space::{Position, Velocity};

use crate::{Dice, Play, assert_near, game_of, map, on_earth};

#[component]
struct Debris(u64);

/// Keeps bodies, joints and colliders coming, changing and going.
fn stir(
    debris: Query<(Entity, &Debris)>,
    mut heroes: Query<(&mut Velocity, &Character)>,
    contacts: EventReader<ContactBegan>,
    (time, mut rng): (Res<Time>, Rng),
    mut commands: Commands,
) {
    let (now, count) = (time.tick(), contacts.iter().count());
    let collider = match rng.range(0..3) {
        0 => Collider::Circle(5.0),
        1 => Collider::Box(vec2(12.0, 6.0)),
        _ => Collider::Polygon(vec![
            vec2(-6.0, -4.0),
            vec2(0.0, -1.0),
            vec2(6.0, -4.0),
            vec2(0.0, 6.0),
        ]),
    };
    let position = Position::new(rng.range(30.0..150.0), 60.0 + count as f32);
    let newest = commands.spawn((Debris(now), position, Body::Dynamic, collider));
    for (entity, born) in &debris {
        match now - born.0 {
            1 if now % 9 == 0 => commands.insert(entity, Joint::new(JointKind::Rope(60.0), newest)),
            15 if now % 7 == 0 => commands.insert(entity, Sensor),
            20 if now % 5 == 0 => commands.insert(entity, Body::Fixed),
            25 if now % 3 == 0 => commands.remove::<Collider>(entity),
            30 => commands.despawn(entity),
            _ => {}
        }
    }
    heroes.for_each(|(velocity, hero)| {
        velocity.0.x = if now % 80 < 40 { 90.0 } else { -90.0 };
        velocity.0.y += if hero.is_grounded() && now % 13 == 0 {
            250.0
        } else {
            0.0
        };
    });
}

fn yard() -> Game {
    on_earth(&[
        &map(&[
            "#..........#",
            "#....==....#",
            "#L......./##",
            "############",
        ]),
        r#"{ "name": "hero", "position": [50, 16], "size": [10, 14], "collider": "fill", "character": {} }"#,
        r#"{ "name": "paddle", "position": [120, 60], "collider": { "box": [30, 4] }, "angular_velocity": 3, "body": "kinematic" }"#,
        r#"{ "name": "bob", "position": [300, 100], "body": "dynamic", "collider": { "circle": 6 }, "joint": { "kind": "hinge", "at": [-30, 0], "limits": [-2, 0] } }"#,
        r#"{ "name": "ball", "position": [88, 70], "body": "dynamic", "collider": { "circle": 6 } }"#,
    ])
}

fn busy_yard() -> Game {
    let mut game = yard();
    game.add_systems(Tick, stir.always()).unwrap();
    game
}

#[test]
fn a_busy_world_passes_the_determinism_check() {
    assert_eq!(
        busy_yard().check_determinism(crate::seeds(70)).unwrap(),
        crate::seeds(70)
    );
}

#[test]
fn saves_snapshots_and_replays_from_mid_collision_go_on_exactly() {
    let mut game = busy_yard();
    game.run(45);
    let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
    game.record().unwrap();
    game.run(40);
    let (expected, replay) = (game.checksum().unwrap(), game.recording().unwrap());

    for form in [SaveForm::Binary, SaveForm::Text] {
        let mut other = busy_yard();
        let bytes = encode_save(&save, form).unwrap();
        other.load(&decode_save("save", &bytes).unwrap()).unwrap();
        other.run(40);
        assert_eq!(other.checksum().unwrap(), expected);
    }
    game.restore(&snapshot).unwrap();
    game.run(40);
    assert_eq!(game.checksum().unwrap(), expected);

    let mut other = busy_yard();
    let replay = Replay::from_bytes("replay", &replay.to_bytes().unwrap()).unwrap();
    other.play(replay).unwrap();
    other.run(40);
    assert_eq!(other.checksum().unwrap(), expected);
}

#[test]
fn a_paused_world_that_is_edited_answers_casts_and_passes_the_determinism_check() {
    fn pause_at_times(mut time: ResMut<Time>) {
        let paused = time.tick() % 8 > 3;
        time.set_paused(paused);
    }
    let mut game = busy_yard();
    game.add_systems(Tick, pause_at_times).unwrap();
    assert_eq!(game.check_determinism(22).unwrap(), 22);
    let hit = Probe::of(game.world()).ray(vec2(50.0, -9.0), vec2(50.0, 9.0));
    assert_eq!(hit.unwrap().entity, game.entity("map"));
}

#[test]
fn a_dump_holds_no_private_state_and_plays_on_as_a_level() {
    let mut game = yard();
    game.run(12);
    let level = dump(game.world()).unwrap();
    assert!(!level.contains("physics"), "{level}");
    let mut other = game_of(&level);
    for game in [&mut game, &mut other] {
        game.run(20);
    }
    for name in ["hero", "bob", "ball"] {
        assert_near(other.at(name), game.at(name), 0.1);
    }
}

fn with_state(save: &Save, edit: impl FnOnce(&mut Value)) -> Save {
    let mut tree = save.to_value().unwrap();
    let resources = tree.field_mut("resources").unwrap();
    edit(resources.field_mut("quadrille:_physics").unwrap());
    Save::from_value(&tree).unwrap()
}

fn bytes_of(state: &mut Value) -> &mut Vec<u8> {
    match state.field_mut("bytes") {
        Some(Value::Bytes(bytes)) => bytes,
        other => panic!("{other:?}"),
    }
}

#[test]
fn state_that_is_from_another_version_or_damaged_is_rebuilt_from_the_components() {
    let mut game = yard();
    game.run(12);
    let save = game.save().unwrap();
    game.run(20);
    let later = with_state(&save, |state| {
        state.set_field("format", to_value("2, rapier2d 9.0.0").unwrap());
        state.set_field("extra", Value::Bool(true));
    });
    let mut dice = Dice(1);
    let damaged = (0..20).map(|round| {
        with_state(&save, |state| {
            let bytes = bytes_of(state);
            let place = dice.below(bytes.len());
            match round % 4 {
                0 => bytes.truncate(place),
                _ => bytes[place] ^= 1 << dice.below(8),
            }
        })
    });
    for save in damaged.chain([later]) {
        let mut other = yard();
        other.load(&save).unwrap();
        other.run(20);
        for name in ["hero", "bob", "ball"] {
            assert_near(other.at(name), game.at(name), 0.1);
        }
    }
}

#[test]
fn damage_with_a_forged_hash_does_not_end_the_game() {
    let mut game = yard();
    game.run(25);
    let save = game.save().unwrap();
    for seed in 0..crate::seeds(150) {
        let mut dice = Dice(seed);
        let forged = with_state(&save, |state| {
            let bytes = bytes_of(state);
            let place = dice.below(bytes.len());
            bytes[place] ^= 1 << dice.below(7);
            let hash = checksum(&Value::Bytes(bytes.clone())).unwrap();
            state.set_field("hash", to_value(&hash).unwrap());
        });
        game.load(&forged).unwrap();
        let all = Probe::of(game.world()).overlapping(&Collider::Circle(500.0), vec2(0.0, 0.0));
        assert!(all.unwrap().len() <= 5);
        if let Err(error) = game.run_ticks(2) {
            assert!(error.to_string().contains("physics refuses"), "{error}");
        }
    }
}

#[test]
fn the_state_does_not_grow_as_bodies_come_and_go_and_is_dropped_with_the_last() {
    let mut game = busy_yard();
    let mut largest = |rounds| {
        let sizes = (0..rounds).map(|_| {
            game.run(50);
            game.save().unwrap().to_bytes().len()
        });
        sizes.max().unwrap()
    };
    let (early, late) = (largest(6), largest(crate::seeds(20)));
    assert!(late < early + early / 4, "{early} bytes, then {late}");

    let mut game = yard();
    let has_state = |game: &Game| {
        let resources = game.world().resource_values();
        resources
            .iter()
            .any(|(ty, _)| ty.name() == "quadrille:_physics")
    };
    game.run(1);
    assert!(has_state(&game));
    let all = Vec::from_iter(game.world().entities());
    game.world_mut().despawn_batch(&all).unwrap();
    game.run(1);
    assert!(!has_state(&game));
}

#[test]
fn a_game_without_bodies_has_the_checksum_that_it_has_without_physics() {
    let checksums = [true, false].map(|installs| {
        let mut game = quadrille_testing::game("plain");
        if installs {
            game.add_plugin(quadrille_physics::PhysicsPlugin).unwrap();
        }
        game.world_mut()
            .spawn((Position::default(), Velocity::new(1.0, 2.0)));
        game.run(3);
        game.checksum().unwrap()
    });
    assert_eq!(checksums[0], checksums[1]);
}
