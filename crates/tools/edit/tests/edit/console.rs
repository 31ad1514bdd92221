//! What each command says and does.

use quadrille_edit::{EntityFilter, complete};

use crate::game::{CAVE, Fixture};

#[test]
fn ls_lists_children_a_leaf_or_a_glob() {
    let mut fixture = Fixture::open(
        r#"[{ "name": "a", "children": [{ "name": "b", "flying": true, "size": [1, 1] }] }]"#,
    );
    assert_eq!(fixture.run("ls"), "/a/");
    for line in [
        "ls /a",
        "ls /a/",
        "ls /a/b",
        "ls /*/?",
        "LS b  // by its name",
    ] {
        assert_eq!(fixture.run(line), "/a/b  flying size", "{line}");
    }
    assert_eq!(fixture.run("ls /z*"), "");
}

#[test]
fn find_takes_components_their_absence_and_a_glob() {
    let mut fixture = Fixture::open(CAVE);
    assert_eq!(fixture.run("find Shield !Flying"), "/ship");
    assert_eq!(
        fixture.run("find /enemies/* flying !follows"),
        "/enemies/queen"
    );
    let filter = EntityFilter::parse(fixture.game.world(), "Shield !Flying").unwrap();
    assert_eq!(
        filter.entities(fixture.game.world()),
        [fixture.entity("/ship")]
    );
    assert!(
        fixture
            .refusal("find Sheild")
            .contains("did you mean `shield`?")
    );
}

#[test]
fn get_shows_level_syntax() {
    let mut fixture = Fixture::open(CAVE);
    for (line, said) in [
        ("get /ship shield", r#"{"cur": 100, "max": 100}"#),
        ("get ship position.x", "1.5"),
        ("get /ship bag.items[1]", r#""lamp""#),
        ("get /ship player", "true"),
        ("get queen mood.angry.at", r#""/ship""#),
        ("get /enemies/q* shield.max", "/enemies/queen: 9"),
        ("get rules.lives", "3"),
        (
            "get /gun/barrel/tip",
            "/gun/barrel/tip\n  follows: \"/gun/barrel\"",
        ),
    ] {
        assert_eq!(fixture.run(line), said, "{line}");
    }
    assert!(fixture.run("get").contains("rules: {"));
    let by_id = format!("get #{} shield.cur", fixture.entity("/ship"));
    assert_eq!(fixture.run(&by_id), "100");
}

#[test]
fn set_reaches_any_field_in_level_syntax() {
    let mut fixture = Fixture::open(CAVE);
    for (place, value, check, said) in [
        (
            "/ship shield.cur",
            "50",
            "/ship shield",
            r#"{"cur": 50, "max": 100}"#,
        ),
        (
            "/ship shield",
            r#"{ "max": 1e3 }"#,
            "/ship shield",
            r#"{"cur": 50, "max": 1000}"#,
        ),
        (
            "/ship position",
            r#"{"y": -4}"#,
            "/ship position",
            "[1.5, -4]",
        ),
        (
            "/ship color",
            "#f00 # a comment",
            "/ship color",
            "[255, 0, 0, 255]",
        ),
        ("/ship color.a", "7", "/ship color", "[255, 0, 0, 7]"),
        (
            "/ship bag.items.2",
            r#""a // b""#,
            "/ship bag.items",
            r#"["rope", "lamp", "a // b"]"#,
        ),
        (
            "/ship bag.counts.keys",
            "2",
            "/ship bag.counts",
            r#"{"gold": 5, "keys": 2}"#,
        ),
        ("/ship bag.label", "loot", "/ship bag.label", r#""loot""#),
        ("/ship follows", "../gun", "/ship follows", r#""/gun""#),
        (
            "/gun/barrel aim",
            r#"{"$some": null}"#,
            "/gun/barrel aim",
            "null",
        ),
        (
            "queen mood.angry.heat",
            "7",
            "queen mood",
            r#"{"angry": {"at": "/ship", "heat": 7}}"#,
        ),
        ("queen mood", "calm", "queen mood", r#""calm""#),
        ("/enemies/* shield.cur", "1", "queen shield.cur", "1"),
        (
            "rules.boss",
            "null",
            "rules",
            r#"{"lives": 3, "boss": null}"#,
        ),
        (
            "/ship sprite",
            "ship.png",
            "/ship sprite.image",
            r#""ship.png""#,
        ),
        ("/ship sprite.flip_x", "true", "/ship sprite.flip_x", "true"),
    ] {
        fixture.run(&format!("set {place} {value}"));
        assert_eq!(
            fixture.run(&format!("get {check}")),
            said,
            "{place} {value}"
        );
    }
}

#[test]
fn bad_line_is_refused_with_its_cause_and_changes_nothing() {
    let mut fixture = Fixture::open(CAVE);
    for (line, cause) in [
        ("sett /ship", "did you mean `set`?"),
        (
            "set /shp shield.cur 1",
            "no entity at `/shp`\n  help: did you mean `ship`?",
        ),
        ("set /queen shield.cur 1", "did you mean `/enemies/queen`?"),
        ("set barrel size [1, 1]", "write the whole path"),
        ("set /ship shield.cru 1", "did you mean `cur`?"),
        (
            "set /ship shield.cur much",
            "expected a number, found the string \"much\"",
        ),
        ("set /ship shield.cur 1e99", "too large for an f32"),
        ("set /ship shield.cur", "the line ends before the value"),
        ("set /ship shield.cur.x 1", "no field `x`"),
        ("set /ship position.z 1", "it has 2 items"),
        ("set /ship position [1,", "is closed"),
        ("set /ship color rde", "did you mean `red`?"),
        ("set queen mood.angry.heat 256", "from 0 to 255"),
        ("set /ship follows /nobody", "no entity at `/nobody`"),
        (
            "set /ship likes [{\"to\": \"#dead1\", \"data\": {\"much\": 1}}]",
            "not alive",
        ),
        ("set /gun shield.cur 1", "add it first"),
        ("set time.rate 0", "from 0.01 to 10000"),
        ("set shield.cur 1", "a path goes before it"),
        ("set /enemies/* mood.angry.heat -1", "from 0 to 255"),
        ("get /ship shield.cru", "did you mean `cur`?"),
        ("get /ship mood", "`/ship` has no `mood`"),
        ("remove /enemies/ghost velocity", "requires it"),
        ("remove /ship mood", "`/ship` has no `mood`"),
        ("spawn bta", "did you mean `bat`?"),
        ("spawn /ship", "is there already"),
        ("spawn /new bat {\"size\": 3}", "`[x, y]`"),
        ("rename /enemies/* same", "is there already"),
        ("rename /ship a/b", "cannot be a name"),
        ("move /enemies /enemies/queen", "its own ancestor"),
        ("despawn /ship /z*", "nothing matches"),
        ("undo", "there is nothing to undo"),
        ("ls /ship /gun", "is too much"),
        ("ls \"/ship", "string"),
    ] {
        let refusal = fixture.refusal(line);
        assert!(refusal.contains(cause), "{line}: {refusal}");
    }
}

#[test]
fn entities_are_made_named_moved_and_ended() {
    let mut fixture = Fixture::open(CAVE);
    let line = r#"spawn "/enemies/old bat" bat {"shield": {"cur": 1}, "follows": "wing", "children": [{"name": "wing"}]}"#;
    assert_eq!(fixture.run(line), "/enemies/old bat");
    assert_eq!(
        fixture.run(r#"get "old bat" shield"#),
        r#"{"cur": 1, "max": 3}"#
    );
    assert_eq!(fixture.run(r#"clone "old bat""#), "/enemies/old bat_2");
    fixture.run("rename *_2 twin\nmove twin /\nadd /twin scale\nremove /twin flying robot");
    assert_eq!(fixture.run("get /twin follows"), r#""/twin/wing""#);
    assert_eq!(fixture.run("get /twin scale"), "[1, 1]");
    assert_eq!(fixture.run("find /twin !flying"), "/twin");
    fixture.run("despawn /enemies/** /twin");
    assert_eq!(fixture.run("find wing*"), "");
}

#[test]
fn completion_knows_each_kind_of_word() {
    let mut fixture = Fixture::open(CAVE);
    fixture.run("spawn \"/my ship\"");
    for (line, words) in [
        ("s", "save set spawn"),
        ("ls /en", "/enemies"),
        ("ls /m", "\"/my ship\""),
        ("despawn /ship /enemies/", "/enemies/ghost /enemies/queen"),
        ("find Shield !Fly", "!flying"),
        ("set rul", "rules"),
        ("set rules.", "rules.boss rules.lives"),
        ("set /ship sh", "shield"),
        ("set /ship shield.", "shield.cur shield.max"),
        ("get /ship position.", "position.x position.y"),
        ("get /ship bag.counts.", "bag.counts.gold"),
        ("set /enemies/queen mood ", "calm"),
        ("set /enemies/queen mood.angry.at /g", "/gun"),
        ("set /ship color tom", "tomato"),
        ("add /ship fly", "flying"),
        ("remove /ship p", "player position"),
        ("spawn b", "bat big_turret"),
        ("nonsense ", ""),
    ] {
        let found = complete(fixture.game.world(), line);
        assert_eq!(found.words.join(" "), words, "{line}");
        assert_eq!(found.start, line.rfind(' ').map_or(0, |at| at + 1));
    }
}

#[test]
fn long_answer_is_cut_and_help_names_every_command() {
    let mut fixture = Fixture::open(format!("[{}]", "{},".repeat(1005)));
    assert!(fixture.run("ls").ends_with("\nand 5 more"));
    let help = fixture.run("help");
    for command in complete(fixture.game.world(), "").words {
        assert!(command == "help" || help.lines().any(|it| it.starts_with(&command)));
    }
}
