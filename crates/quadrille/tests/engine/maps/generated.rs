//! Maps of every orientation, flip and kind of layer, beside Tiled's pictures of them.

use std::fmt::Write;
use std::path::Path;

use super::Bitmap;
use crate::Folder;

/// Each 8×8 block has its own colour, so no flip of a tile looks like another.
fn sheet(x: usize, y: usize) -> [u8; 4] {
    let block = (x / 8 * 7 + y / 8 * 13) as u32;
    let [_, red, green, blue] = block.wrapping_mul(0x9e37_79b9).to_le_bytes();
    match block % 11 {
        0 => [0; 4],
        1 => [255, 0, 255, 255],
        _ => [red, green, blue, 255],
    }
}

/// Tiles of 32×32, then of 24×40 with gaps and an offset, then a collection.
const TILESETS: &str = r#"
<tileset firstgid="1" name="square" tilewidth="32" tileheight="32" tilecount="16" columns="4">
 <image source="sheet.png" width="128" height="128"/>
 <tile id="3"><animation><frame tileid="0" duration="70"/><frame tileid="9" duration="200"/></animation></tile>
</tileset>
<tileset firstgid="17" name="tall" tilewidth="24" tileheight="40" margin="3" spacing="2" tilecount="8" columns="4" objectalignment="center">
 <tileoffset x="-3" y="5"/><image source="sheet.png" trans="ff00ff" width="128" height="128"/>
</tileset>
<tileset firstgid="25" name="loose" tilewidth="48" tileheight="16" tilecount="1" columns="0">
 <tile id="0"><image source="small.png" width="48" height="16"/></tile>
</tileset>"#;

/// Goes through every tile, and through as many combinations of the four flip bits as `flips` allows.
fn cells(count: u32, flips: u32) -> String {
    let cell = |index: u32| match index * 7 % 29 {
        id @ 1..=25 => (id | (index & flips) << 28).to_string(),
        _ => "0".to_owned(),
    };
    Vec::from_iter((0..count).map(cell)).join(",")
}

fn layer(attributes: &str, [width, height]: [u32; 2], flips: u32) -> String {
    let data = format!(
        r#"<data encoding="csv">{}</data>"#,
        cells(width * height, flips)
    );
    format!(r#"<layer name="a" width="{width}" height="{height}" {attributes}>{data}</layer>"#)
}

fn chunks(flips: u32) -> String {
    let mut data = String::new();
    for (x, y) in [(-32, -16), (-16, 0), (-32, 16)] {
        let cells = cells(256, flips);
        write!(
            data,
            r#"<chunk x="{x}" y="{y}" width="16" height="16">{cells}</chunk>"#
        )
        .unwrap();
    }
    format!(r#"<layer name="a" width="1" height="1"><data encoding="csv">{data}</data></layer>"#)
}

/// Tile objects with all eight flips, at their own size, stretched and turned.
///
/// On an isometric map, Tiled's editor draws objects by their y on the screen, and `tmxrasterizer` by
/// their own y. So for the latter they can be `presorted`, and drawn in that order.
fn objects(presorted: bool) -> String {
    let mut all = Vec::new();
    for index in 0..48u32 {
        let (id, width, height) = [(2, 32, 32), (18, 24, 40), (25, 48, 16)][index as usize / 8 % 3];
        let (gid, x, y) = (
            id | (index % 8) << 29,
            24 + index % 8 * 28,
            40 + index / 8 * 36,
        );
        let (width, turn) = if index < 24 {
            (width, 0)
        } else {
            (2 * width, 90 * (index % 3))
        };
        let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        let id = index + 1;
        all.push((
            x + y,
            format!(r#"<object id="{id}" gid="{gid}" {place} rotation="{turn}"/>"#),
        ));
    }
    let order = if presorted { "index" } else { "topdown" };
    if presorted {
        all.sort_by_key(|object| object.0);
    }
    let all = String::from_iter(all.into_iter().map(|object| object.1));
    format!(r#"<objectgroup name="things" draworder="{order}">{all}</objectgroup>"#)
}

fn maps() -> Vec<(String, String)> {
    let mut maps = Vec::new();
    let mut add = |name: String, attributes: String, [width, height]: [u32; 2], layers: String| {
        let size = format!(r#"width="{width}" height="{height}""#);
        maps.push((
            name,
            format!("<map {attributes} {size}>{TILESETS}{layers}</map>"),
        ));
    };
    let square = r#"orientation="orthogonal" tilewidth="32" tileheight="32""#;
    let mut grids = vec![
        ("orthogonal".to_owned(), square.to_owned(), 14),
        (
            "isometric".to_owned(),
            r#"orientation="isometric" tilewidth="32" tileheight="16""#.to_owned(),
            14,
        ),
    ];
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let stagger = format!(r#"staggeraxis="{axis}" staggerindex="{index}""#);
        let cell = r#"tilewidth="32" tileheight="28" hexsidelength="12""#;
        for (orientation, flips) in [("staggered", 14), ("hexagonal", 12)] {
            let attributes = format!(r#"orientation="{orientation}" {cell} {stagger}"#);
            grids.push((format!("{orientation}-{axis}-{index}"), attributes, flips));
        }
    }
    for (index, (name, grid, flips)) in grids.into_iter().enumerate() {
        let size = [[9, 8], [8, 9], [9, 9]][index % 3];
        add(
            name.clone(),
            grid.clone(),
            size,
            layer("", size, flips) + &objects(false),
        );
        let endless = format!(r#"{grid} infinite="1""#);
        // At any other height, Tiled 1.8 cuts off a part of the isometric map.
        add(
            name + "-infinite",
            endless,
            [5, 16],
            chunks(flips) + &objects(false),
        );
    }
    let hexagons = r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="y" staggerindex="odd""#;
    add(
        "hexagonal-turns".into(),
        hexagons.into(),
        [9, 9],
        layer("", [9, 9], 15),
    );
    for order in ["right-up", "left-down", "left-up"] {
        let attributes = format!(r#"{square} renderorder="{order}""#);
        add(order.to_owned(), attributes, [7, 6], layer("", [7, 6], 14));
    }
    let image = r#"<image source="small.png" width="48" height="16"/>"#;
    let layers = [
        format!(
            r#"<imagelayer name="sky" repeatx="1" repeaty="1" offsetx="5">{image}</imagelayer>"#
        ),
        r##"<group name="g" offsetx="-9" offsety="4" opacity="0.5" tintcolor="#ffc080">"##
            .to_owned(),
        layer(r#"offsetx="20" offsety="-11""#, [6, 5], 0),
        format!("</group>{}", layer(r#"visible="0""#, [6, 5], 14)),
        format!(r#"<imagelayer name="sign" offsetx="30" offsety="50">{image}</imagelayer>"#),
    ];
    add("layers".into(), square.into(), [6, 5], layers.concat());
    maps
}

#[test]
#[ignore = "needs Tiled"]
fn generated_maps_look_as_they_do_in_tiled() {
    let (folder, mut unlike) = (Folder::with(&[]), Vec::new());
    folder.write("sheet.png", Bitmap::from_fn(128, 128, sheet).png());
    folder.write(
        "small.png",
        Bitmap::from_fn(48, 16, |x, y| sheet(x + 16, y + 24)).png(),
    );
    for (name, text) in maps() {
        let sorted = objects(name.starts_with("isometric"));
        folder.write("twin.tmx", text.replace(&objects(false), &sorted));
        folder.write("map.tmx", text);
        if folder.agreement(&name, ["map.tmx", "twin.tmx"].map(Path::new), [0; 3], 6) < 0.995 {
            unlike.push(name);
        }
    }
    assert!(unlike.is_empty(), "{unlike:#?}");
}
