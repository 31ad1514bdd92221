//! `--script` and `--schema`.

use crate::{Folder, vector};

const LEVEL: &str = "// Two things.\r\n[\r\n  { \"name\": \"ship\", \"position\": [0, 0], \"velocity\": [60, 0] },\r\n  { \"name\": \"rock\" }\r\n]\r\n";
const SCRIPT: &str = "2 set /ship velocity.y 120\n3 get /ship position\n3 despawn /rock\n";

fn folder() -> Folder {
    Folder::with(&[("level.json", LEVEL), ("fix.txt", SCRIPT)])
}

#[test]
fn script_runs_to_its_end_and_leaves_standard_output_to_a_dump() {
    let folder = folder();
    let plain = folder.run("run level.json --headless --script fix.txt");
    assert_eq!(plain.stdout, "[3, 2]\n");
    let dumped = folder.run("run level.json --headless --script fix.txt --dump -");
    assert!(dumped.stderr.contains("[3, 2]\n"));
    let world = dumped.world();
    assert_eq!(world["entities"].as_array().unwrap().len(), 1);
    assert_eq!(vector(&world["entities"][0]["position"]), [4.0, 4.0]);
}

#[test]
fn scripted_run_has_one_checksum_straight_replayed_resumed_and_checked() {
    let folder = folder();
    let checksum = |flags: &str| {
        let outcome = folder.run(&format!("run --headless --checksum {flags}"));
        let line = outcome.stdout.lines().find(|it| it.starts_with("checksum"));
        line.unwrap_or_else(|| panic!("{}", outcome.stderr))
            .to_owned()
    };
    let straight = checksum("level.json --script fix.txt --ticks 9 --record run.replay");
    assert_ne!(checksum("level.json --ticks 9"), straight);
    assert_eq!(checksum("--replay run.replay"), straight);
    checksum("level.json --script fix.txt --ticks 3 --save half.save");
    assert_eq!(
        checksum("--load half.save --script fix.txt --ticks 6"),
        straight
    );
    assert_eq!(
        checksum("level.json --script fix.txt --ticks 9 --check-determinism"),
        straight
    );
}

#[test]
fn script_saves_into_the_level_and_its_errors_have_their_line() {
    let folder = folder();
    folder.write("save.txt", "5 set /ship position.y 7\n5 save\n6 get /shp");
    let outcome = folder.run("run level.json --headless --script save.txt");
    outcome.assert_fails(1, "save.txt:3: no entity at `/shp`");
    assert_eq!(
        folder.read("level.json"),
        LEVEL.replace("[0, 0]", "[0, 7]").as_bytes()
    );
    let clash = folder.run("run level.json --headless --script fix.txt --dump fix.txt");
    clash.assert_fails(2, "name the same file");
}

#[test]
fn schema_needs_no_level() {
    let schema = Folder::with(&[]).run("run --schema -").world();
    assert!(schema["definitions"]["whole"]["properties"]["position"].is_object());
}

#[test]
fn level_that_imports_a_map_is_saved_with_overrides_in_place_of_the_maps_entities() {
    let level = r#"[{ "name": "cave", "import": "cave.tmx" }]"#;
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <objectgroup id="1" name="things"><object id="1" name="chest" x="3" y="8"/></objectgroup></map>"#;
    let script = "0 set chest position.x 9\n0 spawn /rock\n0 save";
    let folder = Folder::with(&[
        ("level.json", level),
        ("cave.tmx", map),
        ("fix.txt", script),
    ]);
    let outcome = folder.run("run level.json --headless --script fix.txt");
    assert_eq!(
        outcome.stdout, "/rock\nsaved level.json\n",
        "{}",
        outcome.stderr
    );
    let saved: serde_json::Value = serde_json::from_slice(&folder.read("level.json")).unwrap();
    let moved = serde_json::json!({ "path": "cave/things/chest", "id": "1", "set": { "position": [9, 0] } });
    let import = serde_json::json!({ "file": "cave.tmx", "overrides": [moved] });
    let wanted = serde_json::json!([{ "name": "cave", "import": import }, { "name": "rock" }]);
    assert_eq!(saved, wanted);
}
