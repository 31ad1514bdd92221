//! What sleeps costs nothing, long chains of children cost no more than their length, and heaps
//! are refused.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_physics::{Body, Collider, CollisionLayers, Probe, Sensor};
use quadrille_runtime::Game;
use quadrille_space::{Position, Rotation, Velocity};

use crate::{Play, in_space, work};

/// Each link is 10 to the right of its parent, and the first is turned upward.
fn chain(length: usize, root: Option<Body>, links: Option<Body>) -> (Game, Entity) {
    let mut game = in_space(&[]);
    let world = game.world_mut();
    let mut last = world.spawn((Position::default(), Rotation(std::f32::consts::FRAC_PI_2)));
    root.into_iter()
        .for_each(|body| world.insert(last, body).unwrap());
    for _ in 0..length {
        let link = world.spawn((Position::new(10.0, 0.0), Collider::Circle(3.0)));
        links
            .into_iter()
            .for_each(|body| world.insert(link, body).unwrap());
        world.set_parent(link, last).unwrap();
        last = link;
    }
    (game, last)
}

#[test]
fn each_link_of_a_long_chain_of_children_is_read_only_a_few_times() {
    let dynamic = Some(Body::Dynamic);
    for (root, links) in [(None, None), (dynamic, None), (None, dynamic)] {
        let [short, long] = [200, 600].map(|length| {
            let (mut game, last) = chain(length, root, links);
            game.run(1);
            let top = game.world().tree().ancestors(last).last().unwrap();
            game.world_mut().get_mut::<Position>(top).unwrap().0 = Vec2::ZERO;
            let reads = work::times("read the frame of an entity", || game.run(1));
            let end = vec2(0.0, 10.0 * length as f32);
            assert_eq!(Probe::of(game.world()).at_point(end), [last]);
            reads
        });
        assert!(
            (400..=4 * 400).contains(&(long - short)),
            "{short}, then {long}"
        );
    }
}

#[test]
fn a_tick_reads_nothing_of_what_sleeps() {
    let (mut game, last) = chain(100, Some(Body::Dynamic), None);
    game.run(60);
    let flight = (Position::new(500.0, 0.0), Velocity::new(50.0, 0.0));
    game.world_mut().spawn((flight, BALL, Body::Dynamic));
    game.run(1);
    let reads = |game: &mut Game| work::times("read the frame of an entity", || game.run(1));
    assert_eq!(reads(&mut game), 0);
    game.world_mut().get_mut::<Position>(last).unwrap().0.x = 20.0;
    assert_ne!(reads(&mut game), 0);
}

#[test]
fn snapshots_clone_rapier_never_while_all_sleeps_and_seldom_while_most_does() {
    let mut game = heap(400, |world, index| {
        world.spawn((Position::new(20.0 * index, 0.0), BALL, Body::Dynamic))
    });
    game.run(60);
    let mut snapshots = Vec::new();
    let mut clones = |game: &mut Game| {
        work::times("cloned rapier's sets", || {
            for _ in 0..60 {
                snapshots.push(game.snapshot().unwrap());
                game.run(1);
            }
        })
    };
    assert_eq!(clones(&mut game), 0);
    let flight = (Position::new(0.0, 50.0), Velocity::new(50.0, 0.0));
    game.world_mut().spawn((flight, BALL, Body::Dynamic));
    assert!((1..=4).contains(&clones(&mut game)));

    let expected = game.checksum().unwrap();
    for (from, journals) in [(30, 0), (70, 1)] {
        game.restore(&snapshots[from]).unwrap();
        assert_eq!(work::times("ran a journal", || game.run(1)), journals);
    }
    game.run(49);
    assert_eq!(game.checksum().unwrap(), expected);
}

fn heap(count: usize, spawn: impl Fn(&mut World, f32) -> Entity) -> Game {
    let mut game = in_space(&[]);
    (0..count).for_each(|index| _ = spawn(game.world_mut(), index as f32));
    game
}

const BALL: Collider = Collider::Circle(4.0);

#[track_caller]
fn assert_is_refused(outcome: Result) {
    let error = outcome.unwrap_err().to_string();
    assert!(
        error.contains("physics refuses") && error.contains("256 bodies in one heap"),
        "{error}"
    );
}

#[test]
fn a_heap_is_refused_before_its_contacts_are_made() {
    let ball = |world: &mut World, _| world.spawn((Position::default(), BALL, Body::Dynamic));
    heap(256, ball).start().unwrap();
    for count in [257, 1000] {
        let mut game = heap(count, ball);
        assert_is_refused(game.start());
        assert_eq!(Probe::of(game.world()).at_point(Vec2::ZERO).len(), 256);
    }
}

#[test]
fn a_heap_is_refused_when_bodies_jump_or_glide_into_it() {
    for glides in [false, true] {
        let mut game = heap(300, |world, index| {
            let place = vec2(index % 20.0, (index / 20.0).floor()) * 10.0;
            world.spawn((Position(place), BALL, Velocity::default()))
        });
        game.run(1);
        let mut places = game.world_mut().query::<&mut Position>();
        if !glides {
            places.for_each(|it| it.0 = Vec2::splat(-900.0));
            assert_is_refused(game.tick());
            continue;
        }
        assert_is_refused((0..9).try_for_each(|_| {
            (game.world_mut().query::<&mut Position>())
                .for_each(|it| it.0 = it.0.move_towards(Vec2::ZERO, 60.0));
            game.tick()
        }));
    }
}

#[test]
fn what_is_fixed_or_does_not_meet_is_no_heap_and_sensors_have_a_higher_limit() {
    let apart = CollisionLayers::new(2, 1);
    heap(400, |world, _| world.spawn((BALL, Body::Fixed))).run(2);
    heap(400, |world, _| world.spawn((BALL, Body::Dynamic, apart))).run(2);
    heap(300, |world, _| world.spawn((BALL, Sensor))).run(2);
    // The bounds of each of these planks hold the middles of all.
    heap(260, |world, index| {
        let plank = Collider::Box(vec2(3000.0, 0.5));
        world.spawn((
            Position::new(3.0 * index, 0.0),
            Rotation(0.8),
            plank,
            Body::Kinematic,
        ))
    })
    .run(1);
    assert_is_refused(heap(1025, |world, _| world.spawn((BALL, Sensor))).start());
}

#[test]
fn a_heap_whose_bodies_have_no_point_in_common_is_refused_and_one_large_body_makes_none() {
    let place = |index: f32, gap| Position(vec2(index % 32.0, (index / 32.0).floor()) * gap);
    let mut game = heap(1000, |world, index| {
        world.spawn((place(index, 0.32), BALL, Body::Dynamic))
    });
    assert_is_refused(game.start());

    let mut game = heap(400, |world, index| {
        world.spawn((place(index, 10.0), BALL, Body::Dynamic))
    });
    game.run(1);
    game.world_mut().spawn((
        Position::default(),
        Collider::Circle(500.0),
        Body::Kinematic,
    ));
    game.run(1);
}
