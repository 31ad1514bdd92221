//! Tiled's objects: where they go, and what prefabs and properties make of them.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_import::Outline;
use quadrille_testing::prelude::*;

use crate::{Played, play, refusal, tmx};

#[component]
#[derive(PartialEq)]
pub struct Health {
    pub current: u32,
    pub max: u32,
}

#[component]
pub struct Opens(pub Entity);

#[component]
struct Flying;

pub const LEVEL: &str = r#"{ "prefabs": {
    "bat": { "name": "bat", "size": [8, 4], "anchor": [0.5, 0.5], "flying": true,
             "health": { "current": 3, "max": 3 }, "sprite": "bat.png", "children": [{ "name": "eye" }] },
    "coin": { "velocity": [0, 1] } },
  "entities": [{ "import": "maps/a.tmx" }] }"#;

fn map(objects: &str) -> String {
    let tiles = r#"<tile id="2" type="coin"><properties><property name="worth" type="int" value="5"/></properties></tile>"#;
    tmx(
        tiles,
        &format!("<objectgroup name=\"o\">\n{objects}</objectgroup>"),
    )
}

fn with(objects: &str) -> Played {
    play(&[("level.json", LEVEL), ("maps/a.tmx", &map(objects))]).unwrap()
}

#[test]
fn a_class_names_a_prefab_and_properties_set_its_components() {
    let mut played = with(
        r##"<object id="1" type="Bat" name="queen" x="10" y="2"><point/><properties>
<property name="health.max" type="int" value="9"/><property name="flying" type="bool" value="false"/>
<property name="Velocity" value="[3, 4]"/><property name="color" type="color" value="#80ff0000"/>
<property name="opens" type="object" value="2"/><property name="mood" value="grim"/>
<property name="sprite" type="file" value="../art/queen.png"/></properties></object>
<object id="2" class="bat" x="16" y="8" width="20" height="10"/>"##,
    );
    assert_eq!(
        *played.get::<Health>("queen"),
        Health { current: 3, max: 9 }
    );
    assert!(!played.has::<Flying>("queen") && played.has::<Flying>("bat 2"));
    assert_eq!(played.get::<Velocity>("queen").0, vec2(3.0, 4.0));
    assert_eq!(*played.get::<Color>("queen"), Color::rgba(255, 0, 0, 128));
    assert_eq!(played.get::<Opens>("queen").0, played.find("a/o/bat 2"));
    assert_eq!(
        played.get::<Sprite>("queen").image.as_str(),
        "art/queen.png"
    );
    assert!(played.get::<Properties>("queen").names().eq(["mood"]));
    // A point keeps the prefab's size, and a rectangle is covered whatever the anchor.
    assert_eq!(played.get::<Size>("queen").0, vec2(8.0, 4.0));
    assert_eq!(played.get::<Size>("bat 2").0, vec2(20.0, 10.0));
    assert_eq!(played.place("queen/eye"), [10.0, 30.0]);
    assert_eq!(played.place("bat 2"), [26.0, 19.0]);
    assert_eq!(played.warnings(), "");
}

#[test]
fn a_tile_object_takes_its_tiles_class_properties_and_picture() {
    let played = with(
        r#"<object id="1" gid="2147483651" x="16" y="32" width="32" height="16"/>
<object id="2" gid="3" type="bat"/>"#,
    );
    let sprite = Sprite::new("maps/art/t.png")
        .with_grid(16, 16)
        .with_region(2);
    assert_eq!(
        *played.get::<Sprite>("coin 1"),
        sprite.with_flip(true, false)
    );
    assert_eq!(played.place("coin 1"), [16.0, 0.0]);
    assert!(played.has::<Velocity>("coin 1"));
    assert_eq!(
        played.get::<Properties>("coin 1").get("worth").unwrap(),
        Some(5)
    );
    assert_eq!(played.get::<Sprite>("bat 2").image.as_str(), "bat.png");
}

#[test]
fn an_object_turns_about_its_top_left_and_a_line_keeps_its_points() {
    let played = with(
        r#"<object name="a/b" x="20" y="4" width="10" height="6" rotation="90"/>
<object name="a/b" x="1" y="5"><polyline points="0,0 8,-2"/></object>"#,
    );
    assert_eq!(played.place("a_b"), [14.0, 28.0]);
    assert_eq!(
        played.get::<Rotation>("a_b").0,
        -std::f32::consts::FRAC_PI_2
    );
    let line = played.get::<Outline>("a_b 2");
    assert_eq!(
        (&line.points[..], line.closed),
        (&[Vec2::ZERO, vec2(8.0, 2.0)][..], false)
    );
}

#[test]
fn a_template_gives_what_its_object_leaves_out() {
    let template = r#"{ "type": "template", "tileset": { "firstgid": 5, "source": "t.tsx" },
        "object": { "name": "crate", "gid": 6, "width": 8, "height": 8, "properties": [
            { "name": "a", "type": "int", "value": 1 }, { "name": "b", "type": "int", "value": 2 },
            { "name": "c", "type": "class", "value": { "d": [1.5, true] } },
            { "name": "note", "type": "file", "value": "note.txt" }] } }"#;
    let tileset = r#"<tileset tilewidth="8" tileheight="8"><image source="crates.png"/></tileset>"#;
    let object = r#"<object template="parts/crate.tj" x="3" y="32" width="24"><properties>
<property name="b" type="list"><item type="int" value="7"/></property></properties></object>"#;
    let files = [
        ("a.tmx", &*map(object)),
        ("parts/crate.tj", template),
        ("parts/t.tsx", tileset),
    ];
    let played = play(&files).unwrap();
    assert_eq!(played.get::<Size>("crate").0, vec2(24.0, 8.0));
    let sprite = Sprite::new("parts/crates.png")
        .with_grid(8, 8)
        .with_region(1);
    assert_eq!(*played.get::<Sprite>("crate"), sprite);
    let written = serde_json::to_string(played.get::<Properties>("crate")).unwrap();
    assert_eq!(
        written,
        r#"{"a":1,"b":[7],"c":{"d":[1.5,true]},"note":"parts/note.txt"}"#
    );
}

#[test]
fn a_bad_property_is_reported_where_the_map_has_it() {
    let object = r#"<object name="queen" type="bat"><properties>
  <property name="health.mxa" type="int" value="9"/></properties></object>"#;
    let error = refusal(&[("level.json", LEVEL), ("maps/a.tmx", &map(object))]);
    let expected = "maps/a.tmx:5:3: unknown field `mxa` in `health` on `a/o/queen`\n  help: did you mean `max`?";
    assert_eq!(error, expected);
}

#[test]
fn slips_are_pointed_out_and_another_engines_properties_are_kept() {
    let mut played = with(
        r#"<object name="a" type="coins"/>
<object name="b" type="coin"><properties><property name="helth.max" type="int" value="1"/></properties></object>
<object name="c"><properties><property name="size" value="big"/></properties></object>"#,
    );
    let size = played.get::<Properties>("c").get("size").unwrap();
    assert_eq!(size, Some("big".to_owned()));
    let warnings = played.warnings();
    for part in [
        "did you mean `coin`?",
        "did you mean `health`?",
        "in `size` on `a/o/c`",
    ] {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn a_dump_has_the_map_and_does_not_import_it_again() {
    let played = with(r#"<object name="a" type="bat" gid="1"/>"#);
    let dump = quadrille_level::dump(played.game.world()).unwrap();
    let again = play(&[("dump.json", &dump)]).unwrap();
    assert_eq!(quadrille_level::dump(again.game.world()).unwrap(), dump);
}
