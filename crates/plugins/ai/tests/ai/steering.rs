use glam::{IVec2, Vec2, vec2};
use quadrille_ai::{Arrive, Flee, Seek, Separation, Steering, Wander};
use quadrille_ecs::component;
use quadrille_runtime::Time;
use quadrille_space::{Pose, Position, Size, Velocity};

use crate::{Dice, bare_game, game_of, named, position, spawn, velocity};

/// The arithmetic of `docs/ai.md`, for a seeker at rest with a weight of 1 and a separation's of 2.
fn by_the_manual(own: Vec2, radius: f32, crowd: &[Vec2], goal: Vec2, delta: f32) -> Vec2 {
    let (mut wish, mut sum) = (Vec2::ZERO, IVec2::ZERO);
    let offset = goal - own;
    if offset.length() > 0.0 && offset.length().is_finite() {
        wish += offset * (1.0 / offset.length());
    }
    for &other in crowd {
        let offset = own - other;
        let square = offset.length_squared();
        if square > 0.0 && square < radius * radius {
            let push = offset * (1.0 / square.sqrt() - 1.0 / radius) * 65536.0;
            sum += push.map(f32::round_ties_even).as_ivec2();
        }
    }
    wish += sum.as_vec2() / 65536.0 * 2.0;
    let change = wish * (100.0 / wish.length().max(1.0));
    change * (3000.0 * delta / change.length()).min(1.0)
}

#[test]
fn chasing_and_keeping_apart_give_the_bits_that_the_manual_says() {
    let mut dice = Dice(3);
    let mut crowds = dice.crowds(403);
    crowds.push(Vec::from_iter(
        (0..4200).map(|_| dice.point(Vec2::splat(900.0))),
    ));
    for (n, mut crowd) in crowds.into_iter().enumerate() {
        // Those at the very same point have a rule of their own.
        crowd.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        crowd.dedup();
        let (goal, radius) = (vec2(40.0, -70.0), |n: usize| {
            [16.0, 16.0, 11.0, 0.0, 16.0, 75.0][n % 6]
        });
        for vector_path in [true, false] {
            let mut game = game_of("[]");
            game.set_threads(1 + n % 3);
            game.set_vector_path(vector_path);
            let members = crowd.iter().enumerate().map(|(n, &point)| {
                let steering = Steering::new(100.0, 3000.0);
                (
                    Position(point),
                    steering,
                    Seek::point(goal),
                    Separation::new(radius(n)),
                )
            });
            let members = Vec::from_iter(game.world_mut().spawn_batch(members));
            game.tick().unwrap();
            let delta = game.world().resource::<Time>().unwrap().delta();
            for (n, &member) in members.iter().enumerate().step_by(1 + crowd.len() / 1000) {
                let expected = by_the_manual(crowd[n], radius(n), &crowd, goal, delta);
                assert_eq!(game.world().get::<Velocity>(member).unwrap().0, expected);
            }
        }
    }
}

#[test]
fn a_crowd_moves_alike_however_many_strips_it_is_cut_into() {
    let mut dice = Dice(5);
    let strays = dice.crowds(20).concat();
    let mut crowds = [vec2(2500.0, 900.0), vec2(0.0, 90_000.0)]
        .map(|sides| Vec::from_iter((0..3300).map(|_| dice.point(sides))));
    crowds[0].extend(strays);
    for (widest, crowd) in [75.0, f32::INFINITY].into_iter().zip(crowds) {
        let [one, three] = [1, 3].map(|threads| {
            let mut game = game_of("[]");
            game.set_threads(threads);
            let world = game.world_mut();
            for (n, &point) in crowd.iter().enumerate() {
                let usual = [16.0, 30.0, 0.0][n % 3];
                let separation = Separation::new(if n % 500 == 0 { widest } else { usual });
                let member = world.spawn((Position(point), Seek::point(Vec2::ZERO), separation));
                match n % 97 {
                    0 => world.remove::<Separation>(member).map(drop).unwrap(),
                    1 => world.insert(member, Size::new(8.0, 20.0)).unwrap(),
                    4 => world.insert(member, Position(crowd[n - 1])).unwrap(),
                    _ => {}
                }
            }
            // The cuts follow the work of the tick before.
            game.run_ticks(3).unwrap();
            game.checksum().unwrap()
        });
        assert_eq!(one, three);
    }
}

#[test]
fn crowd_spawned_at_one_point_spreads_out() {
    let mut game = game_of("[]");
    let crowd = (0..30).map(|_| Separation::new(20.0));
    game.world_mut().spawn_batch(crowd).for_each(drop);
    game.run_ticks(300).unwrap();
    let mut points = game.world_mut().query::<&Position>();
    points.for_each_pair(|a, b| assert!(a.0.distance(b.0) > 15.0, "{a:?} {b:?}"));
}

#[test]
fn seek_and_flee_go_by_middles_and_heed_their_range() {
    let mut game = game_of(
        r#"[{"name": "hero", "position": [500, -20], "size": [40, 40]},
            {"name": "bat", "position": [-5, -5], "size": [10, 10], "seek": "/hero", "steering": 60},
            {"name": "rat", "position": [520, 50], "flee": {"target": "/hero", "range": 80}},
            {"name": "owl", "position": [0, 300], "seek": {"target": "/hero", "range": 80}}]"#,
    );
    game.run_ticks(120).unwrap();
    assert!(velocity(&game, "/bat").abs_diff_eq(vec2(60.0, 0.0), 1e-4));
    assert_eq!(velocity(&game, "/rat"), Vec2::ZERO);
    assert!((80.0..100.0).contains(&position(&game, "/rat").y));
    assert_eq!(position(&game, "/owl"), vec2(0.0, 300.0));

    let hero = named(&game, "/hero");
    game.world_mut().despawn(hero).unwrap();
    game.run_ticks(20).unwrap();
    assert_eq!(velocity(&game, "/bat"), Vec2::ZERO);
}

#[test]
fn arrive_stops_at_its_distance_and_never_overshoots() {
    for (speed, acceleration) in [(100.0, 400.0), (900.0, 150.0), (300.0, 1e6)] {
        let mut game = game_of(r#"{"name": "ship"}"#);
        let arrive = Arrive::point(vec2(330.0, 0.0)).with_distance(30.0);
        let (ship, steering) = (named(&game, "/ship"), Steering::new(speed, acceleration));
        game.world_mut().insert(ship, (steering, arrive)).unwrap();
        for _ in 0..400 {
            game.tick().unwrap();
            assert!(position(&game, "/ship").x < 300.001);
        }
        assert!(position(&game, "/ship").x > 299.999);
        assert!(velocity(&game, "/ship").length() < 0.01);
    }
}

#[test]
fn wanderers_part_ways_by_the_seed() {
    let ends = |seed| {
        let mut game = game_of(r#"[{"name": "a", "wander": {}}, {"name": "b", "wander": {}}]"#);
        game.world_mut().set_seed(seed);
        game.run_ticks(60).unwrap();
        let early = velocity(&game, "/a");
        game.run_ticks(120).unwrap();
        assert!(velocity(&game, "/a").length() > 70.0 && velocity(&game, "/a") != early);
        [position(&game, "/a"), position(&game, "/b")]
    };
    assert_eq!(ends(1), ends(1));
    assert_ne!(ends(1), ends(2));
    assert_ne!(ends(1)[0], ends(1)[1]);
}

#[test]
fn horizontal_steering_leaves_a_fall_alone() {
    let mut game = game_of(
        r#"{"name": "a", "velocity": [0, -7], "seek": {"point": [900, 90]}, "steering": {"horizontal": true}}"#,
    );
    game.run_ticks(60).unwrap();
    assert!(velocity(&game, "/a").x > 90.0);
    assert_eq!(velocity(&game, "/a").y, -7.0);
}

#[test]
fn child_of_a_turned_and_mirrored_parent_reaches_its_goal_in_the_world() {
    let mut game = game_of(
        r#"{"name": "deck", "position": [50, 50], "rotation": 2, "scale": [-1, 1],
            "children": [{"name": "hand", "arrive": {"point": [120, -30]}}]}"#,
    );
    game.run_ticks(300).unwrap();
    let pose = Pose::of(game.world(), named(&game, "/deck/hand")).unwrap();
    assert!(pose.position().abs_diff_eq(vec2(120.0, -30.0), 0.01));
}

#[test]
fn wild_values_never_reach_a_velocity() {
    let mut game = game_of("[]");
    let wild = [
        f32::NAN,
        f32::INFINITY,
        f32::MIN,
        -1.0,
        0.0,
        1e-40,
        5.0,
        f32::MAX,
    ];
    for (a, b) in wild.into_iter().flat_map(|a| wild.map(|b| (a, b))) {
        let (world, goal) = (game.world_mut(), vec2(a, b));
        world.spawn((
            Steering::new(a, b),
            Seek::point(Vec2::ONE),
            Arrive::point(Vec2::X),
        ));
        world.spawn((
            Seek::point(goal).with_weight(b),
            Flee::point(Vec2::Y).with_range(a),
        ));
        world.spawn((
            Arrive::point(goal).with_distance(b),
            Wander::new(a).with_weight(b),
        ));
        world.spawn((Position(goal), Separation::new(a).with_weight(b)));
    }
    game.run_ticks(5).unwrap();
    let mut velocities = game.world_mut().query::<&Velocity>();
    velocities.for_each(|velocity| assert!(velocity.0.is_finite()));
}

#[test]
fn every_behaviour_passes_the_determinism_check() {
    let mut game = game_of(&format!(
        r#"[{{ {} }}, {{"name": "hero", "position": [70, 8], "wander": {{}}}},
            {{"position": [8, 8], "navigate": "/hero", "separation": 9}},
            {{"position": [8, 8], "seek": "/hero", "separation": 9}},
            {{"flee": "/hero", "arrive": {{"point": [5, 5]}}}}]"#,
        crate::tile_map(&[",,,,,", ",,#,,"])
    ));
    assert_eq!(game.check_determinism(30).unwrap(), 30);
}

#[test]
fn game_without_steering_keeps_its_checksum() {
    let (mut with, mut without) = (game_of("[]"), quadrille_testing::game("test"));
    for game in [&mut with, &mut without] {
        game.run_ticks(3).unwrap();
    }
    assert_eq!(with.checksum().unwrap(), without.checksum().unwrap());
}

#[test]
fn steered_body_is_stopped_by_a_wall() {
    let mut game = bare_game();
    game.add_plugin(quadrille_physics::PhysicsPlugin).unwrap();
    let level = r#"[{"position": [60, -50], "size": [10, 100], "collider": "fill"},
        {"name": "ball", "body": "dynamic", "collider": {"circle": 8}, "seek": {"point": [200, 0]}}]"#;
    spawn(&mut game, level);
    game.run_ticks(90).unwrap();
    assert!(position(&game, "/ball").abs_diff_eq(vec2(52.0, 0.0), 1.0));
}

#[test]
fn component_that_excludes_steering_takes_the_behaviours_off_too() {
    #[component(excludes(Steering))]
    struct Piloted;

    let mut game = game_of(r#"{"name": "bat", "seek": {"point": [99, 0]}, "separation": 9}"#);
    let bat = named(&game, "/bat");
    game.world_mut().insert(bat, Piloted).unwrap();
    game.run_ticks(5).unwrap();
    assert!(!game.world().has::<Seek>(bat) && !game.world().has::<Separation>(bat));
    assert_eq!(velocity(&game, "/bat"), Vec2::ZERO);
}
