//! The colliders of solid tile objects.

use serde_json::{Value, json};

use crate::Folder;

/// The object `a` in the dump of a map of solid objects. Tile 1 has a slab at its foot, tile 2 has
/// two posts, tile 3 is all solid, and the shape of tile 5 crosses itself.
fn dumped(attributes: &str, properties: &str) -> Value {
    let map = format!(
        r#"<map width="4" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="a.png"/>
<tile id="0"><objectgroup><object y="10" width="12" height="6"/></objectgroup></tile>
<tile id="1"><objectgroup><object width="2" height="16"/><object x="14" width="2" height="16"/></objectgroup></tile>
<tile id="2"><objectgroup><object width="16" height="16"/></objectgroup></tile>
<tile id="4"><objectgroup><object><polygon points="0,0 16,16 16,0 0,4"/></object></objectgroup></tile></tileset>
<objectgroup name="o"><properties><property name="solid" type="bool" value="true"/></properties>
<object name="a" y="16" {attributes}><properties>{properties}</properties></object></objectgroup></map>"#
    );
    let level = r#"{ "prefabs": { "crate": { "anchor": [0.5, 0.5] } }, "entities": [{ "import": "map.tmx" }] }"#;
    let folder = Folder::with(&[("map.tmx", &map), ("level.json", level)]);
    let outcome = folder.run("run level.json --headless --ticks 1 --dump -");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let dump: Value = serde_json::from_str(&outcome.stdout).unwrap();
    dump["entities"][0]["children"][0]["children"][0]["children"][0].clone()
}

/// The least x and y of an entity's polygon, and then the greatest.
fn extent(entity: &Value) -> [f64; 4] {
    let points: Vec<[f64; 2]> =
        serde_json::from_value(entity["collider"]["polygon"].clone()).unwrap();
    let end = |axis: usize, pick| points.iter().map(|it| it[axis]).reduce(pick).unwrap();
    let (min, max) = (
        f64::min as fn(f64, f64) -> f64,
        f64::max as fn(f64, f64) -> f64,
    );
    [end(0, min), end(1, min), end(0, max), end(1, max)]
}

#[test]
fn a_solid_tile_object_collides_by_its_tiles_shapes() {
    for (attributes, expected) in [
        (r#"gid="1""#, [0.0, 0.0, 12.0, 6.0]),
        (r#"gid="3221225473""#, [4.0, 10.0, 16.0, 16.0]),
        (r#"gid="1" width="32" height="8""#, [0.0, 0.0, 24.0, 3.0]),
        (r#"gid="1" type="crate""#, [-8.0, -8.0, 4.0, -2.0]),
    ] {
        assert_eq!(extent(&dumped(attributes, "")), expected, "{attributes}");
    }
    assert_eq!(dumped(r#"gid="3""#, "")["collider"], json!("fill"));
    assert_eq!(dumped(r#"gid="4""#, "")["collider"], json!("fill"));
    assert_eq!(dumped(r#"gid="5""#, "")["collider"], json!("fill"));
    let round = r#"<property name="collider" value="round"/>"#;
    assert_eq!(dumped(r#"gid="1""#, round)["collider"], json!("round"));
}

#[test]
fn further_shapes_are_children_of_the_same_kind() {
    let posts = dumped(
        r#"gid="2""#,
        r#"<property name="sensor" type="bool" value="true"/>"#,
    );
    let second = &posts["children"][0];
    assert_eq!(
        [extent(&posts), extent(second)],
        [[0.0, 0.0, 2.0, 16.0], [14.0, 0.0, 16.0, 16.0]]
    );
    assert_eq!(second["sensor"], json!(true));
}
