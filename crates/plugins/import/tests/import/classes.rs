//! The classes and enums of a Tiled project.

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;

use crate::objects::{Health, LEVEL};
use crate::{Played, importing_in_a_tick, play, refusal, tmx};

#[component]
#[derive(PartialEq)]
enum Temper {
    Calm,
    Angry,
}

#[component]
struct Immunities(u32);

#[component]
struct Quota {
    target: u32,
}

const PROJECT: &str = r##"{ "folders": ["."], "propertyTypes": [
  { "name": "Mood", "type": "enum", "storageType": "int", "values": ["Calm", "Angry"] },
  { "name": "Harms", "type": "enum", "storageType": "int", "values": ["fire", "ice", "acid"], "valuesAsFlags": true },
  { "name": "Gear", "type": "class", "members": [
    { "name": "edge", "type": "int", "value": 1 }, { "name": "weight", "type": "int", "value": 2 }] },
  { "name": "Stats", "type": "class", "members": [
    { "name": "gear", "type": "class", "propertyType": "Gear", "value": { "edge": 5 } },
    { "name": "glow", "type": "color", "value": "#ff000080" },
    { "name": "icon", "type": "file", "value": "art/icon.png" },
    { "name": "mood", "type": "int", "propertyType": "Mood", "value": 0 },
    { "name": "rival", "type": "object", "value": 0 },
    { "name": "target", "type": "int", "value": 0 }] },
  { "name": "Enemy", "type": "class", "members": [
    { "name": "lives", "type": "int", "value": 1 }, { "name": "speed", "type": "float", "value": 37.5 },
    { "name": "note", "type": "string", "value": "" }] },
  { "name": "Wall", "type": "class", "members": [{ "name": "solid", "type": "bool", "value": true }] },
  { "name": "Bat", "type": "class", "members": [
    { "name": "health.max", "type": "int", "value": 8 }, { "name": "sprite", "type": "file", "value": "" }] }] }"##;

fn with(map: &str, project: &str) -> Result<Played> {
    play(&[
        ("level.json", LEVEL),
        ("maps/a.tmx", map),
        ("game.tiled-project", project),
    ])
}

fn objects(objects: &str) -> String {
    tmx(
        "",
        &format!("<objectgroup name='o'>{objects}</objectgroup>"),
    )
}

#[test]
fn all_that_has_a_class_has_its_defaults_under_its_own_properties() {
    let tiles = r#"<tile id="0" type="Wall"/>
<tile id="1" type="Enemy"><properties><property name="speed" type="int" value="4"/></properties></tile>"#;
    let layers = r#"<layer name="ground" class="Gear" width="3" height="2"><data encoding="csv">0,0,0,1,0,0</data></layer>
<objectgroup name="o"><object name="a" type="Enemy"><properties><property name="lives" type="int" value="2"/></properties></object>
<object name="b" gid="2"/><object name="c" type="Bat"/></objectgroup>"#;
    let map = tmx(tiles, layers).replacen("<map ", "<map class='Gear' ", 1);
    let mut played = with(&map, PROJECT).unwrap();
    assert_eq!(
        played.properties("o/a"),
        r#"{"class":"Enemy","lives":2,"note":"","speed":37.5}"#
    );
    assert_eq!(
        played.properties("b"),
        r#"{"class":"Enemy","lives":1,"note":"","speed":4}"#
    );
    assert_eq!(
        played.properties("ground"),
        r#"{"class":"Gear","edge":1,"weight":2}"#
    );
    let map = played
        .game
        .world()
        .tree()
        .ancestors(played.find("ground"))
        .next()
        .unwrap();
    assert_eq!(
        played.game.world().get::<Properties>(map),
        Some(played.get("ground"))
    );
    assert_eq!(
        played.get::<TileMap>("ground").blocking(glam::IVec2::ZERO),
        Blocking::Solid
    );
    // A default sets a component, and an empty one leaves the prefab's alone.
    assert_eq!(*played.get::<Health>("c"), Health { current: 3, max: 8 });
    assert_eq!(played.get::<Sprite>("c").image.as_str(), "bat.png");
    assert_eq!(played.warnings(), "");
}

#[test]
fn an_enum_is_its_name_and_its_number_where_a_component_wants_that() {
    let map = objects(
        r#"<object name="a" type="coin"><properties>
<property name="mood" type="int" propertytype="Mood" value="1"/><property name="unheard_of" type="int" propertytype="Mood" value="7"/>
<property name="hurt_by" type="int" propertytype="Harms" value="5"/><property name="deals" propertytype="Harms" value="ice,acid"/>
<property name="temper" type="int" propertytype="Mood" value="1"/><property name="immunities" type="int" propertytype="Harms" value="6"/>
</properties></object>"#,
    );
    let played = with(&map, PROJECT).unwrap();
    let expected =
        r#"{"deals":["ice","acid"],"hurt_by":["fire","acid"],"mood":"Angry","unheard_of":7}"#;
    assert_eq!(played.properties("o/a"), expected);
    assert_eq!(*played.get::<Temper>("o/a"), Temper::Angry);
    assert_eq!(played.get::<Immunities>("o/a").0, 6);
}

/// One map in XML and in JSON, whose object `a` has a class value with these members.
fn twins(name: &str, xml: &str, json: &str) -> [String; 2] {
    let xml = format!(
        "<object id='1' name='a'><properties><property name='{name}' type='class' propertytype='Stats'>
<properties>{xml}</properties></property></properties></object><object id='2' name='b'/>"
    );
    let json = format!(
        r#"{{ "type": "map", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [
  {{ "type": "objectgroup", "name": "o", "objects": [{{ "id": 1, "name": "a", "properties": [
    {{ "name": "{name}", "type": "class", "propertytype": "Stats", "value": {{ {json} }} }}] }}, {{ "id": 2, "name": "b" }}] }}] }}"#
    );
    [objects(&xml), json]
}

#[test]
fn a_class_value_has_the_same_members_from_xml_and_from_json() {
    let xml = r##"<property name="gear" type="class" propertytype="Gear"><properties><property name="weight" type="int" value="9"/></properties></property>
<property name="glow" type="color" value="#80ff0000"/><property name="icon" type="file" value="own.dat"/>
<property name="mood" type="int" propertytype="Mood" value="1"/><property name="rival" type="object" value="2"/><property name="target" type="int" value="2"/>"##;
    let json = r##""gear": { "weight": 9 }, "glow": "#80ff0000", "icon": "own.dat", "mood": 1, "rival": 2, "target": 2"##;
    let set = r##"{"stats":{"gear":{"edge":5,"weight":9},"glow":"#ff000080","icon":"maps/own.dat","mood":"Angry","rival":"../b","target":2}}"##;
    let unset = r##"{"stats":{"gear":{"edge":5,"weight":2},"glow":"#000080ff","icon":"art/icon.png","mood":"Calm","rival":null,"target":0}}"##;
    for (maps, expected) in [
        (twins("stats", xml, json), set),
        (twins("stats", "", ""), unset),
    ] {
        for map in maps {
            let mut played = with(&map, PROJECT).unwrap();
            assert_eq!(played.properties("o/a"), expected);
            assert_eq!(played.warnings(), "");
        }
    }
}

#[test]
fn with_no_project_the_members_of_json_are_told_by_their_looks_with_a_warning() {
    let xml = r##"<property name="count" type="int" value="2"/><property name="doorLink" type="object" value="2"/>
<property name="glow" type="color" value="#80ff0000"/><property name="icon" type="file" value="a.png"/><property name="next" type="int" value="50"/>"##;
    let json = r##""count": 2, "doorLink": 2, "glow": "#80ff0000", "icon": "a.png", "next": 50"##;
    let expected = r##"{"stats":{"count":2,"doorLink":"../b","glow":"#ff000080","icon":"maps/a.png","next":50}}"##;
    let [mut xml, mut json] = twins("stats", xml, json).map(|map| with(&map, "{}").unwrap());
    assert_eq!(
        [xml.properties("o/a"), json.properties("o/a")],
        [expected; 2]
    );
    assert_eq!(xml.warnings(), "");
    assert!(
        json.warnings()
            .contains("the member `doorLink`, so it is taken for an object")
    );

    let [_, json] = twins("quota", "", r#""target": 2"#);
    assert_eq!(with(&json, "{}").unwrap().get::<Quota>("o/a").target, 2);
}

#[test]
fn a_class_that_holds_itself_or_swells_is_refused() {
    let class = |name: usize, inner: usize, members: usize| {
        let member = |index| {
            format!(
                r#"{{ "name": "m{index}", "type": "class", "propertyType": "C{inner}", "value": {{}} }}"#
            )
        };
        let members = Vec::from_iter((0..members).map(member)).join(",");
        format!(r#"{{ "name": "C{name}", "type": "class", "members": [{members}] }}"#)
    };
    let swelling = Vec::from_iter((0..12).map(|it| class(it, it + 1, 10))).join(",");
    for types in [class(0, 0, 1), swelling] {
        let project = format!(r#"{{ "propertyTypes": [{types}] }}"#);
        let error = refusal(&[
            ("a.tmx", objects("<object type='C0'/>")),
            ("a.tiled-project", project),
        ]);
        assert!(
            error.starts_with("a.tiled-project:1:")
                && error.contains("a class nests more than 16 deep"),
            "{error}"
        );
    }
}

#[test]
fn a_replay_holds_the_project() {
    let game = |files: &[(&str, &str)]| importing_in_a_tick("a.tmx", files);
    let map = objects(
        "<object type='Enemy'><properties><property name='sprite' value='gone.png'/></properties></object>",
    );
    let (mut first, _folder) = game(&[("a.tmx", &map), ("a.tiled-project", PROJECT)]);
    first.record().unwrap();
    first.run_ticks(5).unwrap();
    let (mut second, _other) = game(&[("gone.png", "")]);
    second.play(first.recording().unwrap()).unwrap();
    second.run_ticks(5).unwrap();
    let properties = Vec::from_iter(second.world_mut().query::<&Properties>());
    assert_eq!(properties[0].get("speed").unwrap(), Some(37.5));
    assert_eq!(second.checksum().unwrap(), first.checksum().unwrap());
}

#[test]
fn a_default_that_is_zero_or_does_not_fit_leaves_a_prefab_as_it_is() {
    let project = r#"{ "propertyTypes": [
      { "name": "Life", "type": "class", "members": [
        { "name": "current", "type": "int", "value": 0 }, { "name": "max", "type": "int", "value": 0 }] },
      { "name": "Bat", "type": "class", "members": [
        { "name": "health.max", "type": "int", "value": 0 }, { "name": "size", "type": "string", "value": "small" }] }] }"#;
    let life = "<properties><property name='health' type='class' propertytype='Life'>
<properties><property name='max' type='int' value='9'/></properties></property></properties>";
    let map = objects(&format!(
        "<object name='a' type='Bat'/><object name='b' type='Bat'>{life}</object><object name='c'>{life}</object>"
    ));
    let (mut played, plain) = (
        with(&map, project).unwrap(),
        with(&objects("<object name='a' type='Bat'/>"), "{}").unwrap(),
    );
    assert_eq!(played.get::<Health>("o/a"), plain.get::<Health>("o/a"));
    assert_eq!(*played.get::<Health>("b"), Health { current: 3, max: 9 });
    // With no prefab to give a field, the zero does.
    assert_eq!(*played.get::<Health>("c"), Health { current: 0, max: 9 });
    assert!(played.properties("o/a").contains(r#""size":"small""#));
    assert!(
        played
            .warnings()
            .contains("this default of the class is kept")
    );
}
