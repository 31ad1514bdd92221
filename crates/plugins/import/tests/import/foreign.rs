//! Properties of other engines that share a built-in component's name.

use glam::vec2;
use quadrille_testing::prelude::*;

use crate::objects::LEVEL;
use crate::{Played, ldtk, play, tmx};

/// An object with these properties, each a name, a type and a value.
fn object(name: &str, properties: &[[&str; 3]]) -> String {
    let property = |[name, kind, value]: &[&str; 3]| {
        format!("<property name='{name}' type='{kind}' value='{value}'/>")
    };
    let all = String::from_iter(properties.iter().map(property));
    format!("<object id='1' name='{name}' type='gate'><properties>{all}</properties></object>")
}

fn with(objects: &str) -> Played {
    let map = tmx(
        "",
        &format!("<objectgroup name='o'>{objects}</objectgroup>"),
    );
    let files = [
        ("level.json", LEVEL),
        ("maps/a.tmx", &map),
        ("maps/oak.png", ""),
    ];
    play(&files).unwrap()
}

#[test]
fn another_engines_values_stay_in_properties() {
    let cases = [
        (["sprite", "string", "oak"], r#""oak""#),
        (
            ["sprite", "string", "images/oak.png"],
            r#""images/oak.png""#,
        ),
        (["sprite", "file", "oak.tscn"], r#""maps/oak.tscn""#),
        (["sprite", "object", "1"], r#"".""#),
        (["sound.file", "string", "jump"], r#""jump""#),
        (["clips", "string", "run"], r#""run""#),
        (["import", "string", "items"], r#""items""#),
        (["text", "string", "Welcome"], r#""Welcome""#),
        (["text", "file", "sign.txt"], r#""maps/sign.txt""#),
        (["text", "object", "1"], r#"".""#),
        (["animation", "string", "1-2,1"], r#""1-2,1""#),
        (["color", "string", "red"], r#""red""#),
        (["layer", "string", "front"], r#""front""#),
        (["hidden", "string", "true"], r#""true""#),
        (["size", "int", "3"], "3"),
        (["material", "string", "wood"], r#""wood""#),
        (["opacity", "float", "0.5"], "0.5"),
        (["Casts_Shadow", "bool", "true"], "true"),
        (["name", "string", "Pierce"], r#""Pierce""#),
        (["parent", "object", "1"], r#"".""#),
    ];
    for (property @ [name, ..], kept) in cases {
        let played = with(&object("a", &[property]));
        let all: serde_json::Value = serde_json::from_str(&played.properties("o/a")).unwrap();
        assert_eq!(all[name].to_string(), kept, "{property:?}");
        // Nothing else is on it but what an object with no properties has.
        let count = |played: &Played| played.game.world().values_of(played.find("o/a")).len();
        assert_eq!(
            count(&played),
            count(&with(&object("a", &[]))),
            "{property:?}"
        );
    }
}

#[test]
fn values_that_are_written_for_this_engine_set_components_beside_foreign_ones() {
    let mut played = with(
        &[
            object(
                "foreign",
                &[["sprite", "string", "oak"], ["velocity", "string", "fast"]],
            ),
            object(
                "mixed",
                &[
                    ["sprite", "int", "4"],
                    ["layer", "int", "3"],
                    ["color", "color", "#ffff0000"],
                ],
            ),
            object(
                "picked",
                &[
                    ["sprite", "file", "gone.png"],
                    ["animation", "string", "walk"],
                ],
            ),
            object(
                "typed",
                &[
                    ["sprite", "string", "oak.png"],
                    ["velocity", "string", "[3, 4]"],
                ],
            ),
            object(
                "found",
                &[
                    ["sprite", "string", "oak.png"],
                    ["animation", "string", "sway"],
                ],
            ),
            object("said", &[["quadrille:text", "string", "Hi"]]),
            object("made", &[["quadrille:sprite", "string", "in code"]]),
            object("sign", &[["text", "string", "Hi"]]),
        ]
        .concat(),
    );
    assert_eq!(
        played.properties("foreign"),
        r#"{"class":"gate","sprite":"oak","velocity":"fast"}"#
    );
    assert_eq!(played.properties("mixed"), r#"{"class":"gate","sprite":4}"#);
    assert_eq!(played.get::<Layer>("mixed").0, 3);
    assert_eq!(*played.get::<Color>("mixed"), Color::rgb(255, 0, 0));
    assert_eq!(
        played.get::<Sprite>("picked").image.as_str(),
        "maps/gone.png"
    );
    assert_eq!(*played.get::<Animation>("picked"), Animation::new("walk"));
    assert_eq!(played.get::<Sprite>("typed").image.as_str(), "maps/oak.png");
    assert_eq!(played.get::<Velocity>("typed").0, vec2(3.0, 4.0));
    assert_eq!(*played.get::<Animation>("found"), Animation::new("sway"));
    assert_eq!(played.get::<Sprite>("made").image.as_str(), "maps/in code");
    assert_eq!(played.get::<Text>("said").string, "Hi");
    assert!(!played.has::<Text>("sign"));
    let warnings = played.warnings();
    assert_eq!(warnings.matches("in `sprite`").count(), 1, "{warnings}");
    assert!(
        warnings.contains("call the property `quadrille:text`"),
        "{warnings}"
    );
}

#[test]
fn plain_text_sets_a_component_in_a_map_that_names_the_games_prefabs() {
    let sign = object(
        "sign",
        &[["text", "string", "Hi"], ["sprite", "string", "oak"]],
    );
    let played = with(&format!("{sign}<object type='coin'/>"));
    assert_eq!(played.get::<Text>("sign").string, "Hi");
    assert!(!played.has::<Sprite>("sign"));
}

#[test]
fn an_ldtk_projects_own_fields_stay_in_properties() {
    let fields = r#""fieldInstances": [
        { "__identifier": "sprite", "__type": "LocalEnum.Wood", "__value": "Oak" },
        { "__identifier": "text", "__type": "Multilines", "__value": "Locked" }], "__tile""#;
    let cave = ldtk::CAVE.replace(r#""__tile""#, fields);
    let (level, cave) = (crate::objects::LEVEL.replace("a.tmx", "world.ldtk"), cave);
    let cave = cave
        .replace("Bat", "Moth")
        .replace("health", "a")
        .replace("opens", "b")
        .replace("flying", "c");
    let files = [
        ("level.json", &*level),
        ("maps/world.ldtk", ldtk::PROJECT),
        ("maps/world/Cave.ldtkl", &cave),
    ];
    let played = play(&files).unwrap();
    assert_eq!(
        played.properties("Door"),
        r#"{"class":"Door","sprite":"Oak","text":"Locked"}"#
    );
    assert_eq!(
        played.get::<Sprite>("Door").image.as_str(),
        "maps/art/t.png"
    );
}

#[test]
fn a_keyword_of_the_engines_sets_its_component() {
    let played = with(&object("glow", &[["blend", "string", "add"]]));
    assert_eq!(*played.get::<Blend>("glow"), Blend::Add);
}

#[test]
fn a_property_that_the_import_keeps_sets_nothing_on_any_object() {
    let lamp = object(
        "lamp",
        &[["color", "color", "#ffff0000"], ["text", "string", "Hi"]],
    );
    let coin = lamp.replace("lamp", "penny").replace("gate", "coin");
    let map = tmx(
        "",
        &format!("<objectgroup name='o'>{lamp}{coin}</objectgroup>"),
    );
    let import = r#"{ "file": "maps/a.tmx", "keep": ["color", "text"] }"#;
    let level = LEVEL.replace(r#""maps/a.tmx""#, import);
    let mut played = play(&[("level.json", &level), ("maps/a.tmx", &map)]).unwrap();
    for name in ["lamp", "penny"] {
        assert!(
            !played.has::<Text>(name) && !played.has::<Color>(name),
            "{name}"
        );
        assert!(
            played
                .properties(name)
                .contains(r##""color":"#ff0000ff","text":"Hi""##)
        );
    }
    assert!(!played.warnings().contains("`text`"));
}

#[test]
fn an_effect_is_set_by_its_full_name_and_a_layers_mode_is_its_blend() {
    let properties = [["quadrille:opacity", "float", "0.5"], ["mask", "int", "3"]];
    let layers = format!(
        "{}</objectgroup><objectgroup name='m' mode='multiply'>",
        object("a", &properties)
    );
    let played = with(&layers);
    assert_eq!(played.get::<quadrille_effects::Opacity>("o/a").0, 0.5);
    assert_eq!(*played.get::<Blend>("m"), Blend::Multiply);
}
