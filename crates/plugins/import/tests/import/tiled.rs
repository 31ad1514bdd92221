//! Tiled's layers, tilesets, encodings and worlds.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::{ivec2, vec2};
use quadrille_testing::prelude::*;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::{importing_in_a_tick, play, refusal, tmx};

const IDS: [u32; 6] = [1, 0, 3, 0x8000_0002, 8, 0];

pub fn packed(ids: &[u32], compression: &str) -> String {
    let bytes = Vec::from_iter(ids.iter().flat_map(|id| id.to_le_bytes()));
    let mut out = Vec::new();
    match compression {
        "gzip" => (GzEncoder::new(&mut out, Compression::fast()).write_all(&bytes)).unwrap(),
        "zlib" => (ZlibEncoder::new(&mut out, Compression::fast()).write_all(&bytes)).unwrap(),
        "zstd" => out = compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        _ => out = bytes,
    }
    STANDARD.encode(out)
}

pub fn layer(data: &str) -> String {
    format!(r#"<layer name="ground" width="3" height="2">{data}</layer>"#)
}

pub fn tmj(data: &str) -> String {
    format!(
        r#"{{ "type": "map", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
  "tilesets": [{{ "firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "art\\t.png" }}],
  "layers": [{{ "type": "tilelayer", "name": "ground", "width": 3, "height": 2, {data} }}] }}"#
    )
}

#[test]
fn every_encoding_gives_the_same_map() {
    let csv = IDS.map(|id| id.to_string()).join(",\n");
    let elements = IDS.map(|id| format!(r#"<tile gid="{id}"/>"#)).concat();
    let mut texts = vec![
        tmx("", &layer(&format!(r#"<data encoding="csv">{csv}</data>"#))),
        tmx("", &layer(&format!("<data>{elements}</data>"))),
        tmj(&format!(r#""data": [{csv}]"#)),
    ];
    for how in ["", "gzip", "zlib", "zstd"] {
        let data = packed(&IDS, how);
        let xml = format!("<data encoding='base64' compression='{how}'>\n {data}\n</data>");
        texts.push(tmx("", &layer(&xml)));
        let json = format!(r#""encoding": "base64", "compression": "{how}", "data": "{data}""#);
        texts.push(tmj(&json));
    }
    let mut files = Vec::from_iter(texts.iter().map(|text| text.clone().into_bytes()));
    for text in [&texts[0], &texts[2]] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        files.push(windows.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(windows.into_bytes());
    }
    let maps = files.iter().map(|bytes| {
        // The name says nothing of the format.
        let played = play(&[("levels/cave.data", bytes)]).unwrap();
        played.get::<TileMap>("cave/ground").clone()
    });
    let maps = Vec::from_iter(maps);
    let tiles = Vec::from_iter(maps[0].iter().map(|(cell, tile)| format!("{cell} {tile}")));
    assert_eq!(tiles, ["[0, 0] 1h", "[1, 0] 7", "[0, 1] 0", "[2, 1] 2"]);
    assert_eq!(
        maps[0].tile_set().sheets()[0].image.as_str(),
        "levels/art/t.png"
    );
    assert!(maps.iter().all(|map| *map == maps[0]));
}

#[test]
fn tiles_block_by_their_shapes_properties_and_classes() {
    let tiles = r#"
<tile id="0"><objectgroup><object x="0" y="0" width="16" height="16"/></objectgroup></tile>
<tile id="1"><objectgroup><object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
<tile id="2"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
<tile id="3" type="brick"/>
<tile id="4"><properties><property name="cost" type="float" value="2.5"/><property name="kind" value="mud"/></properties></tile>"#;
    let map = tmx(tiles, &layer(r#"<data encoding="csv">4,5,6,1,2,3</data>"#));
    let level = r#"{ "import": { "file": "a.tmx", "solid": ["brick", "lava"] } }"#;
    let mut played = play(&[("level.json", level), ("a.tmx", &map)]).unwrap();
    let map = played.get::<TileMap>("ground");
    let blocking = Vec::from_iter(map.iter().map(|(cell, _)| map.blocking(cell)));
    use Blocking::*;
    assert_eq!(blocking, [Solid, Partial, OneWay, Solid, Clear, Clear]);
    let slope = [vec2(32.0, 0.0), vec2(32.0, 16.0), vec2(16.0, 0.0)];
    assert_eq!(map.obstacles(ivec2(1, 0)), [slope]);
    assert_eq!(map.cost(ivec2(1, 1)), 2.5);
    let mud = &map.kind(ivec2(1, 1)).unwrap().properties;
    assert_eq!(mud.get("kind").unwrap(), Some("mud".to_owned()));
    assert!(
        played
            .warnings()
            .contains("no layer or tile is called `lava`")
    );
}

#[test]
fn shapes_on_an_isometric_grid_lie_on_the_diamond_at_the_tiles_foot() {
    let map = |height: u32, object: &str| {
        let tiles = format!(
            r#"<tileset firstgid="1" tilewidth="64" tileheight="{height}"><grid orientation="isometric" width="64" height="32"/>
<image source="a.png"/><tile id="0"><objectgroup>{object}</objectgroup></tile></tileset>"#
        );
        let layer =
            r#"<layer name="ground" width="1" height="1"><data encoding="csv">1</data></layer>"#;
        let size = r#"width="1" height="1" tilewidth="64" tileheight="32""#;
        let map = format!(r#"<map orientation="isometric" {size}>{tiles}{layer}</map>"#);
        let played = play(&[("a.tmx", map)]).unwrap();
        let shapes = &played.get::<TileMap>("ground").tile_set().kinds()[0].shapes;
        Vec::from_iter(shapes[0].iter().map(|point| point.as_ivec2().to_array()))
    };
    let diamond = [[32, 32], [64, 16], [32, 0], [0, 16]];
    assert_eq!(map(32, r#"<object width="32" height="32"/>"#), diamond);
    assert_eq!(map(96, r#"<object width="32" height="32"/>"#), diamond);
    // Tiled turns a shape on the screen, after it is projected.
    let turned = r#"<object x="16" y="16" rotation="90"><polygon points="0,0 8,0 0,8"/></object>"#;
    assert_eq!(map(32, turned), [[32, 16], [28, 8], [28, 24]]);
}

#[test]
fn hexagons_of_an_odd_length_keep_it() {
    let cases = [
        ("y", [30, 33], 17, 25.0),
        ("x", [33, 30], 17, 25.0),
        ("y", [30, 33], 16, 24.0),
        ("y", [30, 32], 17, 24.0),
    ];
    for (axis, [width, height], side, pitch) in cases {
        let map = format!(
            r#"<map orientation="hexagonal" width="3" height="2" tilewidth="{width}" tileheight="{height}"
hexsidelength="{side}" staggeraxis="{axis}">{}</map>"#,
            layer("")
        );
        let grid = play(&[("a.tmx", map)])
            .unwrap()
            .get::<TileMap>("ground")
            .grid();
        let step = grid.corner(ivec2(2, 2)) - grid.corner(ivec2(0, 0));
        assert_eq!(step[usize::from(axis == "y")], 2.0 * pitch, "{axis} {side}");
        assert_eq!(step[usize::from(axis == "x")], 60.0, "{axis} {side}");
    }
}

#[test]
fn groups_pass_on_their_offset_and_keep_their_manner() {
    let layers = r##"<group name="far" offsetx="4" offsety="2" opacity="0.5" tintcolor="#ff8000" parallaxx="0.5" visible="0">
<imagelayer name="sky" offsetx="1" repeatx="1" mode="add"><image source="sky.png"/></imagelayer></group>"##;
    let level = r#"{ "position": [100, 0], "import": "a.tmx" }"#;
    let played = play(&[("level.json", level), ("a.tmx", &tmx("", layers))]).unwrap();
    assert_eq!(played.place("far/sky"), [105.0, 30.0]);
    assert_eq!(played.get::<Tint>("far").0, Color::rgba(255, 128, 0, 128));
    let parallax = Parallax::new(0.5, 1.0).with_origin(vec2(100.0, 32.0));
    assert_eq!(*played.get::<Parallax>("far"), parallax);
    assert!(played.has::<Hidden>("far"));
    assert_eq!(played.get::<Sprite>("sky").repeat, Repeat::X);
    assert_eq!(*played.get::<Blend>("sky"), Blend::Add);
}

#[test]
fn a_tileset_drawn_at_the_grids_size_keeps_its_shape() {
    let tileset = r#"<tileset tilewidth="64" tileheight="32" tilerendersize="grid" fillmode="preserve-aspect-fit"><image source="t.png"/></tileset>"#;
    let layers = format!(
        r#"<tileset firstgid="9" source="sets/wide.tsx"/>{}"#,
        layer("")
    );
    let played = play(&[("a.tmx", &*tmx("", &layers)), ("sets/wide.tsx", tileset)]).unwrap();
    let sheet = &played.get::<TileMap>("ground").tile_set().sheets()[1];
    assert_eq!((sheet.first, sheet.image.as_str()), (8, "sets/t.png"));
    assert_eq!(
        (sheet.size, sheet.offset),
        (Some(vec2(16.0, 8.0)), vec2(0.0, 4.0))
    );
}

#[test]
fn a_world_lays_its_maps_side_by_side_and_keeps_their_ids_apart() {
    let objects = r#"<objectgroup name="o"><object id="1" name="door"><properties>
<property name="key" type="object" value="1"/></properties></object></objectgroup>"#;
    let world = r#"{ "type": "world", "maps": [
        { "fileName": "a.tmx", "x": -48, "y": 0 }, { "fileName": "b.tmx", "x": 0, "y": 16 }] }"#;
    let map = tmx("", objects);
    let files = [("all.world", world), ("a.tmx", &map), ("b.tmx", &map)];
    let played = play(&files).unwrap();
    assert_eq!(
        [played.place("a"), played.place("b")],
        [[0.0, 16.0], [48.0, 0.0]]
    );
    let key = played.get::<Properties>("b/o/door").get("key").unwrap();
    assert_eq!(key, Some(".".to_owned()));
    assert!(refusal(&files[..2]).starts_with("all.world:2:52: b.tmx: "));
}

#[test]
fn a_worlds_patterns_find_and_place_the_maps_beside_it() {
    let map = tmx("", "");
    let files = |regexp: &str| {
        let world = format!(
            r#"{{ "maps": [{{ "fileName": "home.tmx" }}], "patterns": [
{{ "regexp": "{regexp}", "multiplierX": 48, "multiplierY": 32, "offsetX": 100 }}] }}"#
        );
        let maps = ["w/home.tmx", "w/p-1_0.tmx", "w/p02_1.tmx", "p3_3.tmx"];
        let maps = maps.map(|name| (name, map.clone()));
        [&[("w/all.world", world)], &maps[..]].concat()
    };
    let mut played = play(&files(r"p(-?\\d+)_(\\d+)\\.tmx")).unwrap();
    assert_eq!(
        ["home", "p-1_0", "p02_1"].map(|name| played.place(name)),
        [[0.0, 32.0], [52.0, 32.0], [196.0, 0.0]]
    );
    assert!(played.game.world().tree().glob("/**/p3_3").is_empty());
    assert_eq!(played.warnings(), "");

    let warnings = play(&files("q(.)(.)")).unwrap().warnings();
    assert!(warnings.ends_with("all.world:2:1: no file beside the world matches `q(.)(.)`"));
    for (regexp, cause) in [
        ("p(", "cannot be read"),
        ("p(.)", "must have two groups"),
        ("(h)(o)me", "gives `home.tmx` no place"),
    ] {
        let error = refusal(&files(regexp));
        let wanted = format!("w/all.world:2:1: the pattern `{regexp}` {cause}");
        assert!(error.starts_with(&wanted), "{error}");
    }
}

#[test]
fn what_is_left_out_is_named_once_with_its_place() {
    let layers = r#"<layer name="a" mode="overlay" glow="1" width="3" height="2"><data encoding="csv">9,0,0,0,0,0</data></layer>
<layer name="b" mode="overlay"/><fog/>
<objectgroup><object width="9" height="9"><text bold="1">Hi</text></object></objectgroup>"#;
    let warnings = play(&[("a.tmx", tmx("", layers))]).unwrap().warnings();
    let warnings = Vec::from_iter(
        warnings
            .lines()
            .map(|line| line.split_once(".tmx").unwrap().1),
    );
    let expected = [
        ":4:33: `fog` of a map is not supported",
        ":3:1: `glow` of a layer is not supported",
        ":3:1: the blend mode `overlay` is not supported",
        ":3:1: no tileset has the tile 9, at [0, 0] in `a`",
        ":5:43: `bold` of a text is not supported",
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn a_map_that_a_tick_imports_is_replayed_without_its_files() {
    let game = |files: &[(&str, &str)]| importing_in_a_tick("all.world", files);
    let map = tmx("", &layer(r#"<data encoding="csv">1,2,3,4,5,6</data>"#));
    let world = r#"{ "patterns": [{ "regexp": "a(.)(.)[.]tmx" }] }"#;
    let files = [("all.world", world), ("a00.tmx", &map)];
    let (mut checked, _folder) = game(&files);
    checked.check_determinism(5).unwrap();
    let (mut first, _folder) = game(&files);
    first.record().unwrap();
    first.run_ticks(5).unwrap();
    let (mut second, _empty) = game(&[]);
    second.play(first.recording().unwrap()).unwrap();
    second.run_ticks(5).unwrap();
    assert_eq!(second.world_mut().query::<&TileMap>().count(), 1);
    assert_eq!(second.checksum().unwrap(), first.checksum().unwrap());
}
