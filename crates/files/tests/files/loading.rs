//! What a level's values mean.

use glam::{IVec2, Quat, Vec2, Vec3};
use quadrille_ecs::prelude::*;
use quadrille_files::Level;

use crate::game::*;

#[test]
fn an_object_an_array_and_a_whole_level_mean_the_same() {
    let entity = r#"{"position": [1, 2]}"#;
    for text in [
        entity.into(),
        format!("[{entity}]"),
        format!(r#"{{"entities": [{entity}]}}"#),
    ] {
        assert_eq!(load(&text).1.len(), 1);
        assert_eq!(first::<Position>(&text), Position(Vec2::new(1.0, 2.0)));
    }
}

#[test]
fn a_level_may_be_empty_and_so_may_an_entity() {
    for (text, count) in [
        ("{}", 0),
        ("[]", 0),
        (r#"{"version": 1}"#, 0),
        ("[{}, {}]", 2),
    ] {
        assert_eq!(load(text).0.len(), count, "{text}");
    }
}

#[test]
fn entities_come_back_in_the_order_written() {
    let (world, spawned) = load(r#"[{"size": 1}, {"size": 2, "visible": true}, {"size": 3}]"#);
    let sizes: Vec<u8> = spawned
        .iter()
        .map(|&e| world.get::<Size>(e).unwrap().0)
        .collect();
    assert_eq!(sizes, [1, 2, 3]);
}

#[test]
fn one_level_spawns_any_number_of_times() {
    let level = Level::parse("cave.json", r#"{"size": 1}"#).unwrap();
    let mut world = World::new();
    assert_ne!(
        level.spawn(&mut world).unwrap(),
        level.spawn(&mut world).unwrap()
    );
    assert_eq!(world.len(), 2);
}

#[test]
fn resources_replace_the_worlds() {
    let mut world = World::new();
    world.insert_resource(Gravity(Vec2::ONE));
    load_into(&mut world, r#"{"resources": {"Gravity": [0, -980]}}"#).unwrap();
    assert_eq!(
        world.resource::<Gravity>().unwrap().0,
        Vec2::new(0.0, -980.0)
    );
}

#[test]
fn component_names_take_any_letter_case() {
    for name in [
        "max_speed",
        "MAX_SPEED",
        "MaxSpeed",
        "maxSpeed",
        "Quadrille:Max_Speed",
    ] {
        assert_eq!(
            first::<MaxSpeed>(&format!(r#"{{"{name}": 3}}"#)),
            MaxSpeed(3.0)
        );
    }
}

#[test]
fn a_games_type_shadows_a_built_in() {
    let text = r#"{"size": 7, "quadrille:size": [1, 2]}"#;
    assert_eq!(first::<Size>(text), Size(7));
    assert_eq!(first::<BuiltInSize>(text), BuiltInSize(Vec2::new(1.0, 2.0)));
}

#[test]
fn false_leaves_out_a_tag_but_is_a_value_elsewhere() {
    let (world, e) = load(
        r#"[{"flying": true, "braced": true}, {"flying": false, "visible": false, "size": null}]"#,
    );
    assert!(world.has::<Flying>(e[0]) && world.has::<Braced>(e[0]));
    assert!(!world.has::<Flying>(e[1]) && !world.has::<Size>(e[1]));
    assert_eq!(world.get::<Visible>(e[1]), Some(&Visible(false)));
}

#[test]
fn vectors_take_either_form_wherever_they_sit() {
    let sundry: Sundry = first(
        r#"{"sundry": {"cell": {"y": -2, "x": 1}, "route": [[1, 2, 3], {"x": 4, "y": 5, "z": 6}],
                       "turn": {"x": 0, "y": 0, "z": 1, "w": 0}, "point": [7, 8]}}"#,
    );
    assert_eq!(sundry.cell, IVec2::new(1, -2));
    assert_eq!(
        sundry.route,
        [Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0)]
    );
    assert_eq!(sundry.turn, Quat::from_xyzw(0.0, 0.0, 1.0, 0.0));
    assert_eq!(sundry.point, Point { x: 7, y: 8 });
    let line = first::<Collider>(r#"{"collider": {"line": [{"x": 0, "y": 1}, [1, 0]]}}"#);
    assert_eq!(line, Collider::Line(Vec2::Y, Vec2::X));
    assert_eq!(
        first::<Goal>(r#"{"goal": {"y": 1, "x": 0}}"#),
        Goal::Place(Vec2::Y)
    );
}

#[test]
fn whole_numbers_are_exact_however_they_are_spelt() {
    for (text, value) in [
        ("18446744073709551615", u64::MAX),
        ("9007199254740993.0", 9_007_199_254_740_993),
        ("1.8446744073709551615e19", u64::MAX),
        ("1E+3", 1000),
        ("500e-2", 5),
        ("0.05e2", 5),
        ("-0.0", 0),
    ] {
        assert_eq!(
            first::<Sundry>(&format!(r#"{{"sundry": {{"big": {text}}}}}"#)).big,
            value
        );
    }
}

#[test]
fn an_f32_is_rounded_once() {
    assert_eq!(
        first::<MaxSpeed>(r#"{"max_speed": 7.038531e-26}"#).0,
        7.038531e-26
    );
    assert_eq!(
        first::<MaxSpeed>(r#"{"max_speed": 3.4028235e38}"#).0,
        f32::MAX
    );
}

#[test]
fn variants_are_a_name_or_a_name_with_data() {
    assert_eq!(first::<Collider>(r#"{"collider": "fill"}"#), Collider::Fill);
    assert_eq!(
        first::<Collider>(r#"{"collider": {"circle": 8}}"#),
        Collider::Circle(8.0)
    );
}

#[test]
fn aliases_and_skipped_fields_of_a_tagged_enum_are_not_unknown() {
    let plan =
        first::<Plan>(r#"{"plan": {"do": "say", "words": "NaN", "loudness": 2, "echo": null}}"#);
    assert_eq!(
        plan,
        Plan::Say {
            words: "NaN".into(),
            volume: 2.0,
            echo: None
        }
    );
}
