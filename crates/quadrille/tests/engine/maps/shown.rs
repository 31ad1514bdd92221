//! Small maps and atlases whose every pixel is known.

use std::path::Path;

use super::{Bitmap, aseprite_writer};
use crate::Folder;

const LETTERS: &[u8] = b".abcdefgh";

/// An image with a grey for each letter. `.` is black.
fn image(rows: &[&str]) -> Vec<u8> {
    let pixel = |x: usize, y: usize| {
        let letter = LETTERS.iter().position(|it| *it == rows[y].as_bytes()[x]);
        let grey = 30 * letter.unwrap() as u8;
        [grey, grey, grey, 255]
    };
    Bitmap::from_fn(rows[0].len(), rows.len(), pixel).png()
}

fn shown(folder: &Folder, level: &str) -> Vec<String> {
    let picture = Bitmap::decode(&folder.fitted(Path::new(level), 0));
    let letter = |pixel: &[u8; 4]| match pixel[0] % 30 {
        0 => char::from(LETTERS[usize::from(pixel[0] / 30)]),
        _ => '?',
    };
    let rows = picture.pixels.chunks(picture.width);
    rows.map(|row| row.iter().map(letter).collect()).collect()
}

fn tiled(attributes: &str, layers: &str) -> Folder {
    let tileset =
        r#"<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="a.png"/></tileset>"#;
    let map = format!(r#"<map tilewidth="2" tileheight="2" {attributes}>{tileset}{layers}</map>"#);
    let folder = Folder::with(&[("map.tmx", &map)]);
    folder.write("a.png", image(&["ab", "cd"]));
    folder
}

#[test]
fn tiles_and_objects_take_all_eight_orientations() {
    let ids = Vec::from_iter((0..8u32).map(|flips| (flips << 29 | 1).to_string()));
    let object = |(index, id)| format!(r#"<object gid="{id}" x="{}" y="4"/>"#, 2 * index);
    let layers = format!(
        r#"<layer width="8" height="1"><data encoding="csv">{}</data></layer><objectgroup>{}</objectgroup>"#,
        ids.join(","),
        String::from_iter(ids.iter().enumerate().map(object))
    );
    let folder = tiled(r#"width="8" height="2""#, &layers);
    let both = ["abaccdbdbacadcdb", "cdbdabacdcdbbaca"];
    assert_eq!(shown(&folder, "map.tmx"), both.repeat(2));
}

#[test]
fn an_infinite_map_shows_every_chunk() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>"#);
    let (first, last) = (chunk(-16, -16), chunk(31, 15));
    let layer = format!(r#"<layer><data encoding="csv">{first}{last}</data></layer>"#);
    let rows = shown(
        &tiled(r#"width="3" height="3" infinite="1""#, &layer),
        "map.tmx",
    );
    assert_eq!((rows[0].len(), rows.len()), (96, 64));
    assert_eq!((&rows[0][..3], &rows[63][93..]), ("ab.", ".cd"));
}

#[test]
fn an_oblique_map_shifts_its_rows_and_columns() {
    let layer = r#"<layer width="2" height="2"><data encoding="csv">1,1,1,0</data></layer>"#;
    let attributes = r#"orientation="oblique" width="2" height="2" skewx="-1" skewy="1""#;
    let rows = [".ab...", ".cdab.", "ab.cd.", "cd....", "......", "......"];
    assert_eq!(shown(&tiled(attributes, layer), "map.tmx"), rows);
}

#[test]
fn an_ldtk_tileset_with_spacing_and_no_padding_is_not_shifted() {
    let project = r##"{ "jsonVersion": "1.5.3", "defs": {
        "layers": [{ "uid": 1 }],
        "tilesets": [{ "uid": 2, "relPath": "a.png", "tileGridSize": 2, "spacing": 1, "padding": 0 }] },
      "levels": [{ "identifier": "One", "pxWid": 6, "pxHei": 2, "__bgColor": "#000", "layerInstances": [{
        "__identifier": "Tiles", "__type": "Tiles", "__gridSize": 2, "__cWid": 3, "__cHei": 1,
        "layerDefUid": 1, "__tilesetDefUid": 2, "gridTiles": [
            { "px": [0, 0], "src": [3, 0], "t": 1, "f": 0 }, { "px": [2, 0], "src": [0, 3], "t": 2, "f": 1 },
            { "px": [4, 0], "src": [3, 0], "t": 1, "f": 0 }, { "px": [4, 0], "src": [0, 0], "t": 0, "f": 2 }] }] }] }"##;
    let folder = Folder::with(&[("world.ldtk", project)]);
    folder.write(
        "a.png",
        image(&["aahcd", "bbhef", "hhhhh", "gahhh", "bchhh"]),
    );
    assert_eq!(shown(&folder, "world.ldtk"), ["cdagbb", "efcbaa"]);
}

#[test]
fn trimmed_and_turned_frames_are_put_back_in_every_format() {
    let json = r#"{ "meta": { "image": "a.png" }, "frames": { "ship": { "rotated": true,
        "frame": { "x": 1, "y": 0, "w": 3, "h": 2 }, "spriteSourceSize": { "x": 1, "y": 0, "w": 3, "h": 2 },
        "sourceSize": { "w": 4, "h": 3 } } } }"#;
    let starling = r#"<TextureAtlas><SubTexture name="ship" x="1" y="0" width="2" height="3"
        rotated="true" frameX="-1" frameY="0" frameWidth="4" frameHeight="3"/></TextureAtlas>"#;
    let generic = r#"<TextureAtlas imagePath="a.png"><sprite n="ship" x="1" y="0" w="2" h="3"
        r="y" oX="1" oY="0" oW="4" oH="3"/></TextureAtlas>"#;
    let atlases = [("b.json", json), ("a.xml", starling), ("c.xml", generic)];
    let folder = Folder::with(&atlases);
    folder.write("a.png", image(&["hda", "heb", "hfc"]));
    let ship = |(index, (file, _))| {
        let sprite = format!(r#"{{ "image": "{file}", "region": "ship" }}"#);
        format!(
            r#"{{ "position": [{}, 0], "size": [4, 3], "sprite": {sprite} }}"#,
            4 * index
        )
    };
    let ships = Vec::from_iter(atlases.into_iter().enumerate().map(ship));
    folder.write("level.json", format!("[{}]", ships.join(",")));
    let rows = [".abc", ".def", "...."].map(|row| row.repeat(3));
    assert_eq!(shown(&folder, "level.json"), rows);
    let checked = folder.run("check b.json a.xml").stdout;
    assert!(
        checked.contains("a.xml: ok, an atlas of 1 frame"),
        "{checked}"
    );
}

#[test]
fn a_map_fills_the_view_without_being_asked_and_a_missing_image_fails_its_check() {
    let layer = r#"<layer width="1" height="1"><data encoding="csv">1</data></layer>"#;
    let folder = tiled(r#"width="1" height="1""#, layer);
    assert_eq!(
        folder.run("run map.tmx --screenshot view.png").status,
        Some(0)
    );
    let view = Bitmap::decode(&folder.read("view.png"));
    assert_eq!([100, 699].map(|x| view.pixels[x][0]), [30, 60]);

    assert_eq!(folder.run("check map.tmx").status, Some(0));
    std::fs::remove_file(folder.0.path().join("a.png")).unwrap();
    folder.run("check map.tmx").assert_fails(1, "a.png");
}

#[test]
fn a_sheet_from_an_artists_machine_shows_its_clip_from_the_start_and_a_wrong_name_fails_the_check()
{
    let sheet = r#"{ "meta": { "image": "C:\\Users\\me\\a.png", "frameTags": [{ "name": "walk", "from": 1, "to": 1 }] },
        "frames": [{ "frame": { "x": 0, "y": 0, "w": 2, "h": 2 } }, { "frame": { "x": 2, "y": 0, "w": 2, "h": 2 } }] }"#;
    let level =
        r#"{ "name": "hero", "sprite": "hero.json", "clips": "hero.json", "animation": "walk" }"#;
    let slip = level.replace("walk", "wlak");
    let folder = Folder::with(&[
        ("hero.json", sheet),
        ("level.json", level),
        ("slip.json", &slip),
    ]);
    folder.write("a.png", image(&["abcd", "efgh"]));
    assert_eq!(shown(&folder, "level.json"), ["cd", "gh"]);
    assert_eq!(folder.run("check level.json").status, Some(0));
    folder
        .run("check slip.json")
        .assert_fails(1, "`/hero` has no clip `wlak`");
}

#[test]
fn an_aseprite_file_is_a_sprite_a_clip_and_a_tileset() {
    use aseprite_writer::{cel, file, plain_layer, slice, tags};
    let greys =
        |levels: [u8; 8]| cel(0).image([4, 2], levels.map(|it| [30 * it, 255]).as_flattened());
    let first = vec![
        plain_layer(),
        greys([1, 2, 3, 4, 5, 6, 7, 8]),
        tags(&[("walk", [1, 1], 0, 0)]),
        slice("middle", &[[0, 1, 0, 2, 2]]),
    ];
    let sprite = file(
        [4, 2],
        16,
        1,
        &[first, vec![greys([8, 8, 7, 7, 1, 1, 2, 2])]],
    );
    let tileset = r#"<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="a.aseprite"/></tileset>"#;
    let layers = r#"<layer width="2" height="1"><data encoding="csv">2,0</data></layer><objectgroup><object gid="1" x="2" y="2"/></objectgroup>"#;
    let map = format!(
        r#"<map width="2" height="1" tilewidth="2" tileheight="2">{tileset}{layers}</map>"#
    );
    let level = r#"[{ "import": "map.tmx" },
        { "position": [4, 0], "size": [4, 2], "sprite": "a.aseprite" },
        { "position": [8, 0], "size": [4, 2], "sprite": "a.aseprite", "clips": "a.aseprite", "animation": "walk" },
        { "position": [12, 0], "size": [2, 2], "sprite": { "image": "a.aseprite", "region": "middle" } },
        { "position": [14, 0], "size": [1, 2], "sprite": { "image": "a.aseprite", "region": [3, 0, 1, 2] } }]"#;
    let folder = Folder::with(&[("map.tmx", &map), ("level.json", level)]);
    folder.write("a.aseprite", &sprite);
    assert_eq!(
        shown(&folder, "level.json"),
        ["cdababcdhhggbcd", "ghefefghaabbfgh"]
    );
    assert_eq!(
        folder.run("check level.json map.tmx a.aseprite").status,
        Some(0)
    );
    folder.write("a.aseprite", &sprite[..sprite.len() - 1]);
    folder
        .run("check map.tmx")
        .assert_fails(1, "a.aseprite: at byte");
}

#[test]
fn a_map_of_another_engine_passes_the_check_and_shows_only_its_tiles() {
    let properties = [
        ("sprite", "oak"),
        ("sound", "creak.ogg"),
        ("button", "LEFT"),
        ("label", "Shop"),
        ("text", "Hi"),
        ("color", "white"),
    ];
    let property = |(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let layers = format!(
        r#"<layer width="2" height="1"><data encoding="csv">1,0</data></layer>
<objectgroup><object type="gate" width="4" height="2"><properties>{}</properties></object></objectgroup>"#,
        properties.map(property).concat()
    );
    let folder = tiled(r#"width="2" height="1""#, &layers);
    folder.write("level.json", r#"{ "import": "map.tmx" }"#);
    assert_eq!(folder.run("check map.tmx").status, Some(0));
    assert_eq!(shown(&folder, "level.json"), ["ab..", "cd.."]);
}

#[test]
fn a_shifted_ldtk_tile_covers_the_neighbour_that_came_before_it() {
    let project = r##"{ "jsonVersion": "1.5.3", "defs": {
        "layers": [{ "uid": 1 }], "tilesets": [{ "uid": 2, "relPath": "a.png", "tileGridSize": 4 }] },
      "levels": [{ "identifier": "One", "pxWid": 8, "pxHei": 4, "layerInstances": [{
        "__identifier": "Tiles", "__type": "AutoLayer", "__gridSize": 4, "__cWid": 2, "__cHei": 1,
        "layerDefUid": 1, "__tilesetDefUid": 2, "autoLayerTiles": [
            { "px": [4, 0], "src": [0, 0], "t": 0 }, { "px": [1, 0], "src": [4, 0], "t": 1 }] }] }] }"##;
    let folder = Folder::with(&[("world.ldtk", project)]);
    folder.write("a.png", image(&["aaaabbbb"; 4]));
    assert_eq!(shown(&folder, "world.ldtk"), [".bbbbaaa"; 4]);
}
