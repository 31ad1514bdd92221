//! The events of contacts and sensors, and layers.

use quadrille_ecs::prelude::*;
use quadrille_physics::{Collider, ContactBegan, ContactEnded, Friction, Probe};
use quadrille_runtime::{Game, Tick};
use quadrille_space::{Position, Size};

use crate::{FLOOR, Play, assert_about, assert_near, in_space, on_earth};

#[resource]
#[derive(Default)]
pub struct Heard {
    pub began: Vec<ContactBegan>,
    pub ended: Vec<ContactEnded>,
}

pub fn listening(mut game: Game) -> Game {
    fn listen(
        began: EventReader<ContactBegan>,
        ended: EventReader<ContactEnded>,
        mut heard: ResMut<Heard>,
    ) {
        heard.began.extend(&began);
        heard.ended.extend(&ended);
    }
    game.world_mut().insert_resource(Heard::default());
    game.add_systems(Tick, listen).unwrap();
    game
}

/// How many contacts have begun and ended between the two.
pub fn counts(game: &Game, a: Entity, b: Entity) -> (usize, usize) {
    let heard = game.world().resource::<Heard>().unwrap();
    let began = heard.began.iter().filter(|it| it.other(a) == Some(b));
    let ended = heard.ended.iter().filter(|it| it.other(a) == Some(b));
    (began.count(), ended.count())
}

const BALL: &str = r#"{ "name": "ball", "position": [0, 150.5], "size": [16, 16], "anchor": [0.5, 0.5], "body": "dynamic", "collider": "round" }"#;

#[test]
fn a_landing_is_heard_once_with_its_place_and_speed_and_lasts_through_sleep_and_edits() {
    let mut game = listening(on_earth(&[FLOOR, BALL]));
    let (ball, floor) = (game.entity("ball"), game.entity("floor"));
    game.run(150);
    game.world_mut().insert(ball, Friction(0.9)).unwrap();
    game.edit::<Size>("floor").0.x += 1.0;
    game.run(5);
    assert_eq!(counts(&game, ball, floor), (1, 0));
    let contact = game.world().resource::<Heard>().unwrap().began[0];
    assert_near(
        contact.normal,
        [0.0, if contact.a == floor { 1.0 } else { -1.0 }],
        0.001,
    );
    assert_near(contact.point, [0.0, 20.0], 1.0);
    assert_about(contact.speed, 490.0, 20.0);
    assert_eq!(Probe::of(game.world()).touching(ball), [floor]);
}

#[test]
fn a_contact_ends_however_it_is_lost() {
    for way in 0..4 {
        let mut game = listening(on_earth(&[FLOOR, BALL]));
        let (ball, floor) = (game.entity("ball"), game.entity("floor"));
        game.run(100);
        match way {
            0 => game.edit::<Position>("ball").0.y = 500.0,
            1 => game.world_mut().despawn(ball).unwrap(),
            2 => drop(game.world_mut().remove::<Collider>(ball)),
            _ => game.world_mut().despawn_batch(&[ball, floor]).unwrap(),
        }
        game.run(2);
        assert_eq!(counts(&game, ball, floor), (1, 1), "way {way}");
    }
}

#[test]
fn a_sensor_hears_every_kind_of_mover_and_stops_none() {
    for (mover, speed) in [
        (r#""body": "dynamic""#, 120),
        (r#""body": "dynamic""#, 30_000),
        (r#""body": "kinematic""#, 120),
        (r#""character": {}"#, 120),
        (r#""sensor": true"#, 120),
        (r#""color": "red""#, 120),
    ] {
        let mut game = listening(in_space(&[
            r#"{ "name": "gate", "position": [60, 0], "collider": { "box": [10, 50] }, "sensor": true }"#,
            &format!(
                r#"{{ "name": "it", "position": [0, 0], "collider": {{ "circle": 4 }}, "velocity": [{speed}, 0], {mover} }}"#
            ),
        ]));
        game.run(60);
        let (gate, it) = (game.entity("gate"), game.entity("it"));
        assert_eq!(counts(&game, gate, it), (1, 1), "{mover}");
        assert!(game.world().resource::<Heard>().unwrap().began[0].is_sensor);
        assert_near(game.at("it"), [speed as f32, 0.0], 0.1);
    }
}

#[test]
fn two_colliders_meet_only_if_each_is_in_the_others_mask() {
    for (layers, meets) in [
        (r#"{ "member": 2 }"#, true),
        (r#"{ "member": 4 }"#, false),
        (r#"{ "member": 2, "mask": 2 }"#, false),
    ] {
        let mut game = listening(on_earth(&[
            &FLOOR.replace("\"size\"", r#""collision_layers": { "mask": 3 }, "size""#),
            &BALL.replace(
                "\"size\"",
                &format!(r#""collision_layers": {layers}, "size""#),
            ),
        ]));
        game.run(60);
        assert_eq!(game.at("ball").y > 20.0, meets, "{layers}");
        let began = counts(&game, game.entity("ball"), game.entity("floor")).0;
        assert_eq!(began, usize::from(meets));
    }
}
