//! Physics compares only what has changed, skips steps while all sleeps, and keeps snapshots as
//! journals. None of that may show. So a game that is edited at random is held to a twin that is
//! saved and loaded before each tick, which makes it compare everything and skip nothing.

use glam::{IVec2, Vec2};
use quadrille_ecs::prelude::*;
use quadrille_physics::{
    Body, Bounce, Character, Collider, CollisionLayers, Continuous, Damping, Density, Friction,
    Gravity, GravityScale, Joint, JointKind, OneWay, Sensor, Upright,
};
use quadrille_runtime::{Game, Time};
use quadrille_space::{
    Anchor, AngularVelocity, MaxSpeed, Position, Rotation, Scale, Size, Velocity,
};
use quadrille_tiles::TileMap;

use crate::{Dice, FLOOR, Play, in_space, map, on_earth, seeds};

/// Marks what the edits may pick.
#[component]
struct Actor;

/// The first use of a type has physics compare everything, which would hide a change that it missed.
fn register_all_types(world: &mut World) {
    for ty in world.component_types() {
        world.register_any(ty).unwrap();
    }
}

fn stage() -> Game {
    let tiles = map(&[
        "#..........#",
        "#..##......#",
        "############",
        "############",
    ]);
    let mut game = on_earth(&[FLOOR, &tiles]);
    register_all_types(game.world_mut());
    // A journal is kept only where most bodies are at rest.
    for _ in 0..50 {
        game.world_mut().spawn(Body::Fixed);
    }
    let mut dice = Dice(7);
    (0..6).for_each(|_| spawn(game.world_mut(), &mut dice));
    game
}

fn place(dice: &mut Dice) -> Position {
    Position::new(20.0 + dice.below(150) as f32, 20.0 + dice.below(50) as f32)
}

fn spawn(world: &mut World, dice: &mut Dice) {
    let actor = world.spawn((Actor, place(dice), Size::new(12.0, 10.0)));
    match dice.below(8) {
        0 => Ok(()),
        1 | 2 => world.insert(actor, Collider::Fill),
        _ => world.insert(
            actor,
            (Collider::Fill, Body::Dynamic, Damping::new(3.0, 3.0)),
        ),
    }
    .unwrap();
}

/// Inserts a component, or takes it away if the entity has one that nothing requires.
fn toggle<T: Component>(world: &mut World, entity: Entity, value: T) {
    if !matches!(world.try_remove::<T>(entity), Ok(Some(_))) {
        world.insert(entity, value).unwrap();
    }
}

/// Sets a component as a system would, if the entity has one.
fn write<T: Component>(world: &mut World, entity: Entity, value: T) {
    if let Some(old) = world.get_mut(entity) {
        *old = value;
    }
}

fn edit(game: &mut Game, seed: u64) {
    let (dice, map) = (&mut Dice(seed), game.entity("map"));
    let world = game.world_mut();
    let actors = Vec::from_iter(world.query_filtered::<Entity, With<Actor>>());
    if actors.len() < 4 {
        return spawn(world, dice);
    }
    let (one, other) = (dice.pick(&actors), dice.pick(&actors));
    // What is above others has the most to go wrong.
    let above = world.tree().ancestors(one).last().unwrap_or(one);
    let (one, amount) = (dice.pick(&[one, above]), dice.pick(&[0.5, 1.0, 2.0]));
    match dice.below(36) {
        0 | 1 => spawn(world, dice),
        2 => world.despawn(one).unwrap(),
        3..=5 => write(world, one, place(dice)),
        6 => write(world, one, Rotation(amount)),
        7 => write(world, one, Velocity::new(40.0 * amount, 90.0)),
        8 => write(world, one, AngularVelocity(amount)),
        9..=11 => {
            _ = world
                .set_parent(one, other)
                .map(|()| write(world, one, Position::new(14.0, 3.0)))
        }
        12 => world.set_parent(one, None).unwrap(),
        13 => toggle(world, one, Body::Dynamic),
        14 => write(
            world,
            one,
            dice.pick(&[Body::Dynamic, Body::Kinematic, Body::Fixed]),
        ),
        15 => toggle(world, one, Collider::Round),
        16 => toggle(world, one, Character::default()),
        17 | 18 => toggle(
            world,
            one,
            Joint::new(JointKind::Rope(20.0), dice.pick(&[other, other, map])),
        ),
        19 => toggle(world, one, Scale::new(amount, 1.0)),
        20 => toggle(world, one, Anchor::CENTER),
        21 => write(world, one, Size::new(8.0 * amount, 10.0)),
        22 => toggle(world, one, Sensor),
        23 => toggle(world, one, OneWay),
        24 => toggle(world, one, Friction(amount)),
        25 => toggle(world, one, Bounce(0.2)),
        26 => toggle(world, one, Density(amount)),
        27 => toggle(world, one, CollisionLayers::new(1, 2)),
        28 => toggle(world, one, GravityScale(amount)),
        29 => toggle(world, one, Damping::new(amount, 9.0)),
        30 => toggle(world, one, Upright),
        31 => toggle(world, one, Continuous),
        32 => toggle(world, one, MaxSpeed(30.0)),
        33 => toggle(world, one, Velocity::default()),
        34 => world.insert_resource(Gravity::new(0.0, -600.0 * amount)),
        _ => match dice.below(4) {
            0 => toggle(world, map, Position(Vec2::Y * 9.0 * amount)),
            // Physics refuses this, until it is toggled again.
            1 => toggle(world, one, Friction(-1.0)),
            2 => toggle(world, one, GravityScale(f32::INFINITY)),
            _ => {
                let tiles = world.get_mut::<TileMap>(map).unwrap();
                let solid = tiles.get(IVec2::ZERO);
                tiles.set(IVec2::new(dice.below(12) as i32, 2), solid);
            }
        },
    }
}

/// Brings everything to rest, so that steps come to be skipped.
fn calm(game: &mut Game) {
    let world = game.world_mut();
    let actors = Vec::from_iter(world.query_filtered::<Entity, With<Actor>>());
    for actor in actors {
        world.remove::<Character>(actor);
        world.remove::<Friction>(actor);
        world.remove::<GravityScale>(actor);
        write(world, actor, Velocity::default());
        write(world, actor, AngularVelocity(0.0));
        if world.get::<Position>(actor).is_some_and(|it| it.0.y < 0.0) {
            write(world, actor, Body::Fixed);
        }
    }
}

#[track_caller]
fn tick_both(game: &mut Game, twin: &mut Game, case: &str) {
    let save = twin.save().unwrap();
    twin.load(&save).unwrap();
    let [found, expected] = [game, twin].map(|it| it.tick().map_err(|it| it.to_string()));
    assert_eq!(found, expected, "{case}");
}

/// Returns a summary of the checksums on the way.
fn play(seed: u64) -> u64 {
    let (mut dice, mut game, mut twin) = (Dice(seed), stage(), stage());
    let (mut past, mut summary) = (Vec::new(), 0_u64);
    for round in 0..60 {
        let (choice, edits) = (dice.below(16), dice.below(usize::MAX) as u64);
        // A long tick is cut into steps, so that bodies soon fall asleep.
        let scale = dice.pick(&[0.0, 1.0, 1.0, 1.0, 1.0, 16.0]);
        for game in [&mut game, &mut twin] {
            match choice {
                0 | 1 => calm(game),
                _ => (0..edits % 3).for_each(|number| edit(game, edits ^ number)),
            }
            let time = game.world_mut().resource_mut::<Time>().unwrap();
            time.set_scale(if choice < 2 { 16.0 } else { scale })
                .unwrap();
        }
        // These come after the edits, which physics has yet to see.
        match choice {
            2..=5 => past.push((
                game.snapshot().unwrap(),
                twin.save().unwrap(),
                twin.checksum().unwrap(),
            )),
            6..=8 if !past.is_empty() => {
                let (snapshot, save, checksum) = &past[dice.below(past.len())];
                match choice {
                    6 | 7 => game.restore(snapshot).unwrap(),
                    _ => game.load(save).unwrap(),
                }
                twin.load(save).unwrap();
                assert_eq!(snapshot.checksum(), *checksum, "seed {seed}, round {round}");
            }
            _ => {}
        }
        for _ in 0..if choice < 2 { 12 } else { 1 + dice.below(3) } {
            tick_both(&mut game, &mut twin, &format!("seed {seed}, round {round}"));
        }
        let checksum = twin.checksum().unwrap();
        assert_eq!(
            game.checksum().unwrap(),
            checksum,
            "seed {seed}, round {round}"
        );
        summary = summary.rotate_left(7) ^ checksum;
    }
    summary
}

#[test]
fn random_edits_sleeps_restores_and_loads_end_as_if_everything_were_compared_in_each_tick() {
    let summaries = Vec::from_iter((0..seeds(2)).map(play));
    // The twin encodes its state as the game does, so only these show a fault that the two share.
    assert_eq!(
        summaries[..2],
        [0x1697_c277_ab30_4015, 0x3cf7_0598_ccc3_9a18]
    );
}

#[test]
fn what_sleeps_feels_a_change_to_another_entity_and_again_after_a_restore() {
    let scene = || {
        let ball = r#""body": "dynamic", "collider": { "circle": 4 }"#;
        let mut game = in_space(&[
            &map(&["###", "###", "###"]),
            r#"{ "name": "top", "position": [0, 200], "children": [{ "children": [{ "collider": { "circle": 4 } }] }] }"#,
            &format!(
                r#"{{ "name": "cart", "position": [0, 300], {ball}, "children": [{{ "position": [0, 40], {ball} }}] }}"#
            ),
            &format!(r#"{{ "name": "cue", "position": [0, 400], {ball} }}"#),
            &format!(r#"{{ "position": [12, 400], {ball} }}"#),
            &format!(r#"{{ "name": "post", "position": [0, 500], {ball} }}"#),
            &format!(
                r#"{{ "position": [30, 500], {ball}, "joint": {{ "kind": "weld", "to": "../post" }} }}"#
            ),
            &format!(r#"{{ "position": [124, 24], {ball} }}"#),
        ]);
        register_all_types(game.world_mut());
        game.run(60);
        game
    };
    type Edit = fn(&mut World, Entity);
    let edits: [(&str, Edit); 7] = [
        ("top", |world, it| {
            write(world, it, Position::new(50.0, 200.0))
        }),
        ("map", |world, it| {
            world.insert(it, Position::new(100.0, 0.0)).unwrap()
        }),
        ("cart", |world, it| {
            write(world, it, Velocity::new(60.0, 0.0))
        }),
        ("cue", |world, it| {
            write(world, it, Velocity::new(200.0, 0.0))
        }),
        ("post", |world, it| toggle(world, it, Scale::new(2.0, 2.0))),
        ("post", |world, it| {
            toggle(world, it, GravityScale(f32::INFINITY))
        }),
        ("cart", |world, it| {
            toggle(world, it, MaxSpeed(5.0));
            world.insert_resource(Gravity::new(0.0, -980.0));
        }),
    ];
    let (mut game, mut twin) = (scene(), scene());
    let (asleep, saved) = (game.snapshot().unwrap(), twin.save().unwrap());
    let mut summary = 0_u64;
    for (number, (name, edit)) in edits.into_iter().enumerate() {
        game.restore(&asleep).unwrap();
        twin.load(&saved).unwrap();
        // After this, nothing but the edit can make physics look at anything.
        tick_both(&mut game, &mut twin, name);
        for game in [&mut game, &mut twin] {
            let entity = game.entity(name);
            edit(game.world_mut(), entity);
        }
        let (edited, saved) = (game.snapshot().unwrap(), twin.save().unwrap());
        for _ in 0..2 {
            (0..4).for_each(|_| tick_both(&mut game, &mut twin, name));
            assert_eq!(
                game.checksum().unwrap(),
                twin.checksum().unwrap(),
                "edit {number}"
            );
            summary = summary.rotate_left(7) ^ game.checksum().unwrap();
            game.restore(&edited).unwrap();
            twin.load(&saved).unwrap();
        }
    }
    assert_eq!(summary, 0x7ddc_e074_ca95_6028);
}

#[test]
fn a_world_that_sleeps_for_thousands_of_ticks_wakes_as_if_it_had_been_stepped() {
    let ball = r#"{ "name": "ball", "position": [0, 26], "body": "dynamic", "collider": { "circle": 6 } }"#;
    let [mut game, mut twin] = [(); 2].map(|()| on_earth(&[FLOOR, ball]));
    for game in [&mut game, &mut twin] {
        let time = game.world_mut().resource_mut::<Time>().unwrap();
        time.set_scale(100.0).unwrap();
    }
    // A tick has 49 steps. Their count outgrows a byte, and more are skipped than may be at once.
    for tick in 0..100 {
        let save = twin.save().unwrap();
        twin.load(&save).unwrap();
        for game in [&mut game, &mut twin] {
            if tick == 97 {
                game.edit::<Velocity>("ball").0.x = 30.0;
            }
            game.run(1);
        }
        assert_eq!(
            game.checksum().unwrap(),
            twin.checksum().unwrap(),
            "tick {tick}"
        );
    }
    assert_eq!(game.checksum().unwrap(), 0x4fa9_9798_7708_39f8);
}
