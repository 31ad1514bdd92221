//! Ray and shape casts, and overlaps.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_level::Level;
use quadrille_physics::{Collider, Physics, Probe};
use quadrille_runtime::{Game, Start, Tick};

use crate::{Play, assert_about, assert_near, in_space};

fn row() -> Game {
    in_space(&[
        r#"{ "name": "me", "body": "kinematic", "collider": { "circle": 5 }, "children": [{ "position": [10, 0], "collider": { "circle": 2 } }] }"#,
        r#"{ "name": "gate", "position": [30, 0], "collider": { "circle": 5 }, "sensor": true }"#,
        r#"{ "name": "near", "position": [50, -10], "size": [10, 20], "collider": "fill", "body": "dynamic" }"#,
        r#"{ "name": "far", "position": [100, 0], "collider": { "circle": 10 }, "collision_layers": { "member": 2 } }"#,
    ])
}

#[test]
fn a_ray_finds_the_first_collider_that_its_probe_allows() {
    let mut game = row();
    game.start().unwrap();
    let all = Probe::of(game.world());
    let others = all.except(game.entity("me"));
    for (probe, name, x, normal) in [
        (all, "me", 0.0, 0.0),
        (others, "near", 50.0, -1.0),
        (others.with_sensors(), "gate", 25.0, -1.0),
        (all.on_layers(2), "far", 90.0, -1.0),
    ] {
        let hit = probe.ray(Vec2::ZERO, vec2(200.0, 0.0)).unwrap();
        assert_eq!(hit.entity, game.entity(name));
        assert_near(hit.point, [x, 0.0], 0.001);
        assert_near(hit.normal, [normal, 0.0], 0.001);
        assert_about(hit.distance, x, 0.001);
    }
    assert_eq!(others.ray(Vec2::ZERO, vec2(49.0, 0.0)), None);
    assert_eq!(all.ray(Vec2::ZERO, Vec2::NAN), None);
    assert_eq!(all.ray(Vec2::ZERO, Vec2::INFINITY), None);
}

#[test]
fn shapes_are_swept_and_tested_for_overlap() {
    let mut game = row();
    game.start().unwrap();
    let probe = Probe::of(game.world()).except(game.entity("me"));
    let (near, far) = (game.entity("near"), game.entity("far"));
    let (plank, end) = (Collider::Box(vec2(20.0, 2.0)), vec2(200.0, 0.0));
    for (angle, distance) in [(0.0, 40.0), (std::f32::consts::FRAC_PI_2, 49.0)] {
        let hit = probe
            .turned(angle)
            .sweep(&plank, Vec2::ZERO, end)
            .unwrap()
            .unwrap();
        assert_eq!(hit.entity, near);
        assert_about(hit.distance, distance, 0.01);
        assert_about(hit.point.x, 50.0, 0.01);
        assert_near(hit.normal, [-1.0, 0.0], 0.01);
    }
    let around = |radius| probe.overlapping(&Collider::Circle(radius), vec2(70.0, 0.0));
    assert_eq!(around(15.0).unwrap(), [near]);
    assert_eq!(around(25.0).unwrap(), [near, far]);
    assert!(around(-1.0).unwrap_err().to_string().contains("radius"));
    assert_eq!(probe.at_point(vec2(55.0, 9.0)), [near]);
    assert_eq!(probe.at_point(vec2(55.0, 11.0)), []);
}

#[resource]
#[derive(Default)]
struct Seen(Vec<Option<String>>);

fn look(physics: Physics, tree: Tree, mut seen: ResMut<Seen>) {
    let hit = physics.probe().ray(vec2(40.0, 0.0), vec2(200.0, 0.0));
    (seen.0).push(hit.and_then(|hit| tree.name(hit.entity)).map(str::to_owned));
}

#[test]
fn a_despawned_body_is_gone_for_the_next_ray_and_a_levels_are_there_for_the_first() {
    fn despawn_near(tree: Tree, mut commands: Commands) {
        if let Some(near) = tree.lookup("/near") {
            commands.despawn(near);
        }
    }
    let mut game = row();
    game.world_mut().insert_resource(Seen::default());
    game.add_systems(Start, look).unwrap();
    game.add_systems(Tick, (look, despawn_near, look)).unwrap();
    game.run(2);
    let late = r#"{ "name": "late", "position": [70, 0], "collider": { "circle": 1 } }"#;
    let late = Level::parse("late.json", late).unwrap();
    late.spawn(game.world_mut()).unwrap();
    game.run(1);
    let seen = &game.world().resource::<Seen>().unwrap().0;
    let expected = ["near", "near", "far", "far", "far", "late", "late"];
    assert_eq!(*seen, expected.map(|name| Some(name.to_owned())));
}
