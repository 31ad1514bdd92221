//! What overlaps is drawn in its editor's order.

use glam::{IVec2, Vec2};
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::{Played, play, tmx};

/// The names of an entity's children, in the order in which they are drawn.
fn children(played: &Played, path: &str) -> Vec<String> {
    let tree = played.game.world().tree();
    let names = tree
        .children(played.find(path))
        .filter_map(|child| tree.name(child));
    names.map(str::to_owned).collect()
}

#[test]
fn tiled_objects_go_by_their_height_on_the_screen_and_keep_their_names() {
    let objects = r#"<object name="a" x="30" y="1"/><object name="level" x="1" y="9"/><object name="a" x="0" y="2"/>
<object name="with" x="9" y="1"/>"#;
    let drawn = |kind: &str, order: &str| {
        let layer = format!(r#"<objectgroup name="o" draworder="{order}">{objects}</objectgroup>"#);
        let map = tmx("", &layer).replace(r#""orthogonal""#, kind);
        children(&play(&[("m.tmx", map)]).unwrap(), "o")
    };
    assert_eq!(
        drawn(r#""orthogonal""#, "topdown"),
        ["a", "with", "a 2", "level"]
    );
    assert_eq!(
        drawn(r#""isometric""#, "topdown"),
        ["a 2", "level", "with", "a"]
    );
    assert_eq!(
        drawn(r#""oblique" skewy="8""#, "topdown"),
        ["a 2", "with", "level", "a"]
    );
    assert_eq!(
        drawn(r#""isometric""#, "index"),
        ["a", "level", "a 2", "with"]
    );
}

/// A level of 4×4 cells of 8 with tiles of this side at these places, each numbered by its turn.
fn project(side: u32, places: &[[i32; 2]]) -> String {
    let tile = |(index, [x, y]): (usize, &[i32; 2])| {
        format!(r#"{{ "px": [{x}, {y}], "src": [{index}, 0], "t": {index} }}"#)
    };
    let tiles = Vec::from_iter(places.iter().enumerate().map(tile)).join(",");
    format!(
        r#"{{ "jsonVersion": "1.5.3", "defs": {{ "layers": [{{ "uid": 1 }}], "tilesets": [{{ "uid": 2, "relPath": "a.png", "tileGridSize": {side} }}] }},
"levels": [{{ "identifier": "One", "pxWid": 32, "pxHei": 32, "layerInstances": [{{ "__identifier": "Decor", "__type": "AutoLayer",
"__gridSize": 8, "__cWid": 4, "__cHei": 4, "layerDefUid": 1, "__tilesetDefUid": 2, "autoLayerTiles": [{tiles}] }}] }}] }}"#
    )
}

#[test]
fn shifted_and_large_ldtk_tiles_cover_those_before_them_in_the_file() {
    let mut rng = Pcg32::new(3, 1);
    for (side, step) in [(8, 1), (8, 4), (16, 8), (24, 1), (4, 1)].repeat(4) {
        let mut place = || (rng.next_u32() % 32 / step * step) as i32;
        let places = Vec::from_iter((0..30).map(|_| [place(), place()]));
        let played = play(&[("a.ldtk", project(side, &places))]).unwrap();
        let (world, layer) = (played.game.world(), played.find("Decor"));
        let mut drawn = Vec::new();
        for entity in [layer].into_iter().chain(world.tree().children(layer)) {
            let map = world.get::<TileMap>(entity).unwrap();
            let mut cells = Vec::from_iter(map.iter().map(|(cell, _)| cell));
            cells.sort_by_key(|cell| (-cell.y, cell.x));
            drawn.extend(
                cells
                    .iter()
                    .map(|&cell| map.kind(cell).unwrap().region.unwrap()[0] as usize),
            );
        }
        assert_eq!(drawn.len(), places.len());
        for (turn, &above) in drawn.iter().enumerate() {
            for &below in &drawn[..turn] {
                let apart = (IVec2::from(places[above]) - IVec2::from(places[below])).abs();
                assert!(
                    below < above || apart.max_element() >= side as i32,
                    "{side} {places:?}"
                );
            }
        }
    }
}

#[test]
fn ldtk_tiles_that_are_in_order_already_stay_in_one_map() {
    let played = play(&[("a.ldtk", project(16, &[[0, 0], [8, 0], [0, 8], [9, 9]]))]).unwrap();
    assert!(children(&played, "Decor").is_empty());
}

#[test]
fn an_ldtk_level_covers_those_of_a_lower_depth_with_its_background() {
    let level = |name: &str, x: u32, depth: i32| {
        format!(
            r##"{{ "identifier": "{name}", "pxWid": 8, "pxHei": 8, "worldX": {x}, "worldDepth": {depth}, "__bgColor": "#102030" }}"##
        )
    };
    let levels = [
        level("Attic", 4, 1),
        level("Hall", 0, 0),
        level("Tower", 8, 1),
    ]
    .join(",");
    let project = format!(r#"{{ "jsonVersion": "1.5.3", "defs": {{}}, "levels": [{levels}] }}"#);
    let played = play(&[
        ("level.json", r#"{ "name": "w", "import": "a.ldtk" }"#),
        ("a.ldtk", &project),
    ])
    .unwrap();
    assert_eq!(children(&played, "w"), ["Hall", "Attic", "Tower"]);
    assert_eq!(*played.get::<Color>("Attic"), Color::rgb(16, 32, 48));
    assert_eq!(played.get::<Size>("Attic").0, Vec2::splat(8.0));
    assert!(!played.has::<Color>("Hall") && !played.has::<Color>("Tower"));
}
