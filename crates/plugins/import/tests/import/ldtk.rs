//! LDtk's levels, IntGrids, auto-layers, entities and fields.

use glam::{ivec2, vec2};
use quadrille_testing::prelude::*;

use crate::objects::{Health, Opens};
use crate::{play, refusal};

pub const PROJECT: &str = r##"{ "jsonVersion": "1.5.3", "worldLayout": "LinearHorizontal", "defs": {
  "layers": [
    { "uid": 1, "intGridValuesGroups": [{ "uid": 1, "identifier": "walls" }], "intGridValues": [
      { "value": 1, "identifier": "dirt", "color": "#804000", "groupUid": 1 },
      { "value": 2, "identifier": "ladder", "color": "#ffff00", "groupUid": 0 }] },
    { "uid": 2 }],
  "entities": [{ "uid": 3, "tileRenderMode": "Stretch" }],
  "tilesets": [{ "uid": 4, "relPath": "art/t.png", "tileGridSize": 8,
    "enumTags": [{ "enumValueId": "Grass", "tileIds": [5] }], "customData": [{ "tileId": 5, "data": "soft" }] }] },
"levels": [
  { "identifier": "Empty", "pxWid": 8, "pxHei": 8, "layerInstances": [] },
  { "identifier": "Cave", "pxWid": 24, "pxHei": 12, "layerInstances": null, "externalRelPath": "world/Cave.ldtkl" }] }"##;

pub const CAVE: &str = r##"{ "identifier": "Cave", "pxWid": 24, "pxHei": 12, "__bgColor": "#102030",
"fieldInstances": [{ "__identifier": "song", "__type": "FilePath", "__value": "cave.ogg" }],
"layerInstances": [
  { "__identifier": "Things", "__type": "Entities", "__gridSize": 8, "__cWid": 3, "__cHei": 2, "layerDefUid": 2,
    "entityInstances": [
      { "__identifier": "Bat", "iid": "x", "defUid": 3, "px": [12, 8], "__pivot": [0.5, 1], "width": 8, "height": 6,
        "fieldInstances": [
          { "__identifier": "health", "__type": "String", "__value": "{\"max\": 7}" },
          { "__identifier": "flying", "__type": "Bool", "__value": null },
          { "__identifier": "opens", "__type": "EntityRef", "__value": { "entityIid": "y" } },
          { "__identifier": "patrol", "__type": "Array<Point>", "__value": [{ "cx": 2, "cy": 0 }] }] },
      { "__identifier": "Door", "iid": "y", "defUid": 3, "px": [0, 0], "__pivot": [0, 0], "width": 4, "height": 12,
        "__tile": { "tilesetUid": 4, "x": 8, "y": 0, "w": 8, "h": 16 } }] },
  { "__identifier": "Ground", "__type": "IntGrid", "__gridSize": 8, "__cWid": 3, "__cHei": 2, "layerDefUid": 1,
    "__tilesetDefUid": 4, "intGridCsv": [0, 2, 0, 1, 1, 0], "autoLayerTiles": [
      { "px": [0, 8], "src": [8, 8], "t": 5, "f": 3, "a": 1 },
      { "px": [2, 7], "src": [8, 8], "t": 5, "f": 0, "a": 0.5 }] }] }"##;

fn files(import: &str) -> [(&'static str, String); 3] {
    let level = crate::objects::LEVEL.replace(r#""maps/a.tmx""#, import);
    [
        ("level.json", level),
        ("maps/world.ldtk", PROJECT.to_owned()),
        ("maps/world/Cave.ldtkl", CAVE.to_owned()),
    ]
}

#[test]
fn an_int_grid_keeps_its_values_under_its_stacked_tiles() {
    let played = play(&files(
        r#"{ "file": "maps/world.ldtk", "solid": ["walls"] }"#,
    ))
    .unwrap();
    assert_eq!(
        [played.place("Empty"), played.place("Cave")],
        [[0.0, 4.0], [40.0, 0.0]]
    );
    // The level's height is not a whole number of cells, which start from its top.
    assert_eq!(played.place("Ground"), [40.0, -4.0]);
    let values = played.get::<TileMap>("Ground");
    let listed = Vec::from_iter(
        values
            .iter()
            .map(|(at, tile)| (at, tile.id(), values.blocking(at))),
    );
    let (solid, clear) = (Blocking::Solid, Blocking::Clear);
    assert_eq!(
        listed,
        [
            (ivec2(0, 0), 1, solid),
            (ivec2(1, 0), 1, solid),
            (ivec2(1, 1), 2, clear)
        ]
    );
    assert_eq!(values.tile_set().find("ladder"), Some(Tile::new(2)));

    let below = played.get::<TileMap>("Ground/tiles");
    assert_eq!(below.get(ivec2(0, 0)), "5hv".parse().ok());
    let grass = below.kind(ivec2(0, 0)).unwrap();
    assert_eq!((&*grass.name, grass.region), ("Grass", Some([8, 8, 8, 8])));
    assert_eq!(grass.image.unwrap().as_str(), "maps/art/t.png");
    let above = played
        .get::<TileMap>("Ground/tiles 2")
        .kind(ivec2(0, 0))
        .unwrap();
    assert_eq!(
        (above.offset, above.color.unwrap().a),
        (vec2(2.0, 1.0), 128)
    );
}

#[test]
fn entities_become_prefabs_and_fields_set_components() {
    for import in [
        r#"{ "file": "maps/world.ldtk", "levels": ["Cave"] }"#,
        r#""maps/world/Cave.ldtkl""#,
    ] {
        let played = play(&files(import)).unwrap();
        assert_eq!(*played.get::<Health>("Bat"), Health { current: 3, max: 7 });
        assert_eq!(played.get::<Opens>("Bat").0, played.find("Door"));
        assert_eq!(
            [played.place("Bat"), played.place("Door")],
            [[12.0, 7.0], [0.0, 0.0]]
        );
        let patrol = played.get::<Properties>("Bat").get("patrol").unwrap();
        assert_eq!(patrol, Some([vec2(20.0, 12.0)]));
        assert_eq!(
            played.get::<Sprite>("Door").region,
            Region::Rect([8, 0, 8, 16])
        );
        let song = played.get::<Properties>("Cave").get("song").unwrap();
        assert_eq!(song, Some("maps/cave.ogg".to_owned()));
    }
}

#[test]
fn a_level_that_is_not_there_is_named() {
    let error = refusal(&files(
        r#"{ "file": "maps/world.ldtk", "levels": ["Caev"] }"#,
    ));
    assert!(
        error.ends_with("no level is called `Caev`\n  help: did you mean `Cave`?"),
        "{error}"
    );
}
