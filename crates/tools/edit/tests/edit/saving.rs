//! What a save writes, and what it leaves.

use std::path::PathBuf;

use quadrille_assets::Platform;
use quadrille_edit::Editing;
use quadrille_runtime::{Saves, Scenes};
use quadrille_save::SaveFolder;
use quadrille_space::Position;

use crate::game::{CAVE, Disk, FILE, Fixture, Flying, bare_game, changed_lines};

fn saved(level: &str, lines: &str) -> String {
    let mut fixture = Fixture::open(level);
    fixture.run(lines);
    assert!(fixture.editing.is_unsaved());
    assert_eq!(fixture.run("save"), "saved cave.json", "{lines}");
    assert!(!fixture.editing.is_unsaved());
    fixture.text()
}

/// Each case is some lines, and each text of the cave that they replace with another.
fn check(cases: &[(&str, &[(&str, &str)])]) {
    for (lines, replacements) in cases {
        let mut wanted = CAVE.to_owned();
        for (old, new) in *replacements {
            assert!(wanted.contains(old), "{old}");
            wanted = wanted.replacen(old, new, 1);
        }
        let text = saved(CAVE, lines);
        assert!(text == wanted, "{lines}\n{}", changed_lines(&wanted, &text));
    }
}

#[test]
fn one_field_is_one_line_and_the_rest_of_it_stays() {
    check(&[
        (
            "set /ship shield.cur 50",
            &[(r#""cur": 100"#, r#""cur": 50"#)],
        ),
        ("set /ship position.y 0.1", &[("2e1", "0.1")]),
        ("set /ship color tomato", &[("teal", "tomato")]),
        ("set /ship color.r 255", &[("teal", "#ff8080")]),
        (
            "set /ship bag.items.2 key",
            &[(r#""lamp""#, r#""lamp", "key""#)],
        ),
        (r#"set /ship bag.items ["lamp"]"#, &[(r#""rope", "#, "")]),
        (
            "set /ship bag.counts.keys 1",
            &[(r#""gold": 5"#, r#""gold": 5, "keys": 1"#)],
        ),
        (
            "set /ship bag.label x",
            &[("5 } }", r#"5 }, "label": "x" }"#)],
        ),
        (
            "set queen mood.angry.heat 3",
            &[(r#""heat": 2"#, r#""heat": 3"#)],
        ),
        ("set rules.lives 9", &[(r#""lives": 3"#, r#""lives": 9"#)]),
        (
            "add /ship flying",
            &[("      \"bag\"", "      \"flying\": true,\n      \"bag\"")],
        ),
        (
            "add /ship sprite a.png",
            &[(
                "      \"bag\"",
                "      \"sprite\": \"a.png\",\n      \"bag\"",
            )],
        ),
        (
            "remove /ship position",
            &[("      \"position\": [1.50, 2e1], // by the door\n", "")],
        ),
        (
            "set time.rate 30",
            &[("queen\" } },", "queen\" }, \"time\": { \"rate\": 30 } },")],
        ),
    ]);
}

#[test]
fn edit_of_a_copy_is_the_least_override() {
    let gun = r#""is": "turret" }"#;
    check(&[
        (
            "set queen shield.cur 1",
            &[(r#""max": 9"#, r#""max": 9, "cur": 1"#)],
        ),
        (
            "set queen shield.max 3",
            &[(r#" "shield": { "max": 9 },"#, "")],
        ),
        (
            "remove queen flying size",
            &[("2 } } }", r#"2 } }, "flying": false, "size": null }"#)],
        ),
        (
            "set /gun position.y 4",
            &[(gun, r#""is": "turret", "position": { "y": 4 } }"#)],
        ),
        (
            "set /gun position [3, 4]",
            &[(gun, r#""is": "turret", "position": [3, 4] }"#)],
        ),
        (
            "add /gun/barrel/tip flying",
            &[(
                gun,
                r#""is": "turret", "children": [{ "name": "barrel", "children": [{ "name": "tip", "flying": true }] }] }"#,
            )],
        ),
        (
            "spawn /enemies/new bat {\"shield\": {\"max\": 4}}",
            &[(
                "[0, 1] },\n",
                "[0, 1] },\n      { \"name\": \"new\", \"is\": \"bat\", \"shield\": { \"max\": 4 } },\n",
            )],
        ),
        (
            "clone /gun",
            &[(
                "#1\"] } }\n",
                "#1\"] } },\n    { \"name\": \"gun_2\", \"is\": \"turret\" }\n",
            )],
        ),
    ]);
}

#[test]
fn references_follow_names_and_places() {
    check(&[
        (
            "rename /ship boat",
            &[
                (r#""ship""#, r#""boat""#),
                ("/ship", "/boat"),
                ("/ship", "/boat"),
            ],
        ),
        (
            "rename queen king",
            &[
                ("queen", "king"),
                ("queen", "king"),
                ("queen", "king"),
                ("queen", "king"),
            ],
        ),
    ]);
    let level = "[\n  {}, // first\n  {},\n  { \"follows\": \"/#1\", \"aim\": \"/#0\" }\n]";
    let first = Fixture::open(level).game.world().entities().next().unwrap();
    let text = saved(level, &format!("despawn #{first}"));
    assert_eq!(
        text,
        "[\n  {},\n  { \"follows\": \"/#0\", \"aim\": \"#dead1\" }\n]"
    );
}

#[test]
fn moved_entity_keeps_its_text_and_comments_above_it_stay() {
    let level = "[\n  // The first.\n  {\n    \"name\": \"a\", // its name\n    \"follows\": \"../b\"\n  },\n  {\n    \"name\": \"b\"\n  }\n]\n";
    let wanted = r#"[
  // The first.
  {
    "name": "b",
    "children": [
      {
        "name": "a", // its name
        "follows": ".."
      }
    ]
  }
]
"#;
    assert_eq!(saved(level, "move /a /b"), wanted);
}

#[test]
fn copy_that_loses_a_child_keeps_its_prefab() {
    let text = saved(CAVE, "despawn /gun/barrel/tip");
    let stub = r#"{ "name": "gun", "is": "turret", "children": [{ "name": "barrel", "children": null }] }"#;
    assert!(text.contains(stub), "{text}");
    let text = saved(CAVE, "despawn /gun/barrel");
    assert!(text.contains(r#""is": ["turret", "childless"]"#), "{text}");
    assert!(
        text.contains(r#""childless": { "children": null }"#),
        "{text}"
    );
    assert_eq!(
        Fixture::open(text).run("get /gun/* color").lines().count(),
        1
    );
}

#[test]
fn what_play_has_changed_is_written_only_if_it_is_edited() {
    let mut fixture = Fixture::open(
        r#"{ "name": "a", "leaking": true, "shield": { "cur": 9, "max": 9 }, "position": [0, 0], "velocity": [60, 60] }"#,
    );
    fixture.game.run_ticks(3).unwrap();
    fixture.run("set /a shield.cur 6\nset /a position.x 50\nset time.scale 2");
    fixture.game.run_ticks(3).unwrap();
    fixture.run("save");
    let wanted = r#"{
  "resources": {
    "time": { "scale": 2 }
  },
  "entities": [
    { "name": "a", "leaking": true, "shield": { "cur": 6, "max": 9 }, "position": [50, 0], "velocity": [60, 60] }
  ]
}"#;
    assert_eq!(fixture.text(), wanted);
}

#[test]
fn entities_that_no_level_made_are_not_written() {
    let mut fixture = Fixture::open_with(FILE, r#"[{ "name": "a" }]"#, |game| {
        let early = game.world_mut().spawn(());
        game.world_mut().set_name(early, "early").unwrap();
    });
    let (a, late) = (
        fixture.entity("/a"),
        fixture
            .game
            .world_mut()
            .spawn((Flying, Position::new(1.0, 2.0))),
    );
    fixture.game.world_mut().set_parent(late, a).unwrap();
    fixture.run("rename /a/* late\nset late position.x 5\nspawn /a/late/child");
    assert!(!fixture.editing.is_unsaved() && !fixture.editing.is_in_level(&fixture.game, late));
    let said =
        fixture.run("set /a follows /early\nset /a aim late\nclone late\nmove /a /early\nsave");
    assert!(
        said.contains("`/a/late`, which is not in the level"),
        "{said}"
    );
    assert!(
        said.contains("its new parent is not in the level"),
        "{said}"
    );
    let copy = r#"{ "name": "late_2", "flying": true, "position": [5, 2], "children": [{ "name": "child" }] }"#;
    let wanted = format!(
        r##"[{{ "name": "a", "follows": "/early", "aim": "#dead1", "children": [{copy}] }}]"##
    );
    assert_eq!(fixture.text(), wanted);
}

#[test]
fn name_that_play_freed_does_not_break_the_level() {
    let mut fixture = Fixture::open(r#"[{ "name": "a" }]"#);
    let a = fixture.entity("/a");
    fixture.game.world_mut().despawn(a).unwrap();
    assert!(
        fixture
            .run("spawn /a\nsave")
            .contains("so the other is `a_2`")
    );
    assert_eq!(fixture.text(), r#"[{ "name": "a" }, { "name": "a_2" }]"#);
}

#[test]
fn encoding_and_line_ends_stay() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(unit))
    };
    type ShapeKind<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [ShapeKind; 6] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.replace("[\n", "[\r\n").into(),
        &|text| format!("\u{feff}{}", text.trim_end()).into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    let wanted = saved(CAVE, "add /ship flying\nset /ship bag.label é");
    for form in forms {
        let mut fixture = Fixture::open(form(CAVE));
        fixture.run("add /ship flying\nset /ship bag.label é\nsave");
        assert!(fixture.bytes(FILE) == form(&wanted));
        fixture.run("undo\nundo\nsave");
        assert!(fixture.bytes(FILE) == form(CAVE));
    }
}

#[test]
fn file_that_changed_on_disk_is_not_replaced_unless_asked() {
    let mut fixture = Fixture::open(CAVE);
    fixture.run("set /ship shield.cur 1");
    fixture
        .disk
        .write(FILE.as_ref(), b"[ /* mine */ ]")
        .unwrap();
    assert!(
        fixture
            .refusal("save")
            .starts_with("cave.json: not saved: it has changed")
    );
    assert_eq!(fixture.text(), "[ /* mine */ ]");
    fixture.run("save other.json\nset /ship shield.cur 2\nsave");
    assert_eq!(fixture.text(), "[ /* mine */ ]");
    assert_eq!(
        fixture.bytes("other.json"),
        CAVE.replace("cur\": 100", "cur\": 2").as_bytes()
    );
}

#[test]
fn paths_of_files_are_written_from_the_level() {
    let mut fixture = Fixture::open_with(
        "levels/a.json",
        r#"[{ "name": "a", "sprite": "a.png" }, { "name": "b" }]"#,
        |_| {},
    );
    fixture.run("set /a sprite.flip_x true\nset /b sprite art/b.png\nsave");
    let wanted = r#"[{ "name": "a", "sprite": { "image": "a.png", "flip_x": true } }, { "name": "b", "sprite": "../art/b.png" }]"#;
    assert_eq!(
        String::from_utf8(fixture.bytes("levels/a.json")).unwrap(),
        wanted
    );
}

#[test]
fn each_level_gets_its_own_edits_also_after_a_restart() {
    let mut fixture = Fixture::open(r#"[{ "name": "a", "rotation": 1 }]"#);
    fixture
        .disk
        .write("more.json".as_ref(), br#"[{ "name": "b" }]"#)
        .unwrap();
    fixture.run("set /a rotation 2");
    let scenes = fixture.game.world_mut().resource_mut::<Scenes>().unwrap();
    scenes.switch(FILE);
    scenes.load("more.json");
    fixture.game.tick().unwrap();
    let said = fixture.run("add /a flying\nadd /b robot\nspawn /c\nsave");
    assert_eq!(said, "saved cave.json, more.json");
    assert_eq!(
        fixture.text(),
        r#"[{ "name": "a", "rotation": 2, "flying": true }, { "name": "c" }]"#
    );
    assert_eq!(
        fixture.bytes("more.json"),
        br#"[{ "name": "b", "robot": true }]"#
    );
}

#[test]
fn game_with_no_level_saves_what_was_made_under_a_new_name() {
    let disk = Disk::default();
    let (game, editing) = (bare_game(&disk), Editing::new());
    let mut fixture = Fixture {
        game,
        editing,
        disk,
    };
    fixture.run("spawn /a {\"size\": [1, 2]}");
    assert_eq!(fixture.editing.level_path(&fixture.game), None);
    assert!(fixture.refusal("save").contains("name a file"));
    fixture.run("save cave.json\nadd /a flying\nsave");
    let wanted =
        "{\n  \"entities\": [\n    {\"name\": \"a\", \"size\": [1, 2], \"flying\": true}\n  ]\n}\n";
    assert_eq!(fixture.text(), wanted);
}

#[test]
fn entity_whose_despawn_was_saved_and_undone_is_in_the_level_again() {
    let mut fixture = Fixture::open(CAVE);
    fixture.run("despawn /ship\nsave\nundo\nset /ship shield.cur 1\nsave");
    assert_eq!(fixture.text(), CAVE.replace("cur\": 100", "cur\": 1"));
}

#[test]
fn loaded_game_still_knows_its_level_though_that_has_changed() {
    let mut fixture = Fixture::open(CAVE);
    let save = fixture.game.save().unwrap();
    for text in [CAVE.to_owned(), format!("{CAVE} ")] {
        fixture.disk.write(FILE.as_ref(), text.as_bytes()).unwrap();
        (fixture.game, fixture.editing) = (bare_game(&fixture.disk), Editing::new());
        fixture.game.load(&save).unwrap();
        fixture.run("set /ship shield.cur 1\nsave");
        assert!(fixture.text().contains("cur\": 1 "));
    }
}

#[test]
fn slot_that_the_game_loads_keeps_its_entities_in_the_level() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join(FILE);
    std::fs::write(&level, CAVE).unwrap();
    let mut game = bare_game(&Disk::default());
    game.set_platform(Slots(folder.path().into()));
    game.spawn_level(&level).unwrap();
    game.start().unwrap();
    for ask in [
        |it: &mut Saves| it.save("quick"),
        |it: &mut Saves| it.load("quick"),
    ] {
        ask(game.world_mut().resource_mut().unwrap());
        game.tick().unwrap();
    }
    let mut editing = Editing::new();
    editing.run(&mut game, "set rules.lives 9").unwrap();
    assert_eq!(editing.save(&mut game).unwrap().files, [level.as_path()]);
    let wanted = CAVE.replace("lives\": 3", "lives\": 9");
    assert_eq!(std::fs::read_to_string(&level).unwrap(), wanted);
}

struct Slots(PathBuf);

impl Platform for Slots {
    fn save_folder(&self, _: &str) -> quadrille_ecs::Result<SaveFolder> {
        Ok(SaveFolder::at(self.0.join("slots")))
    }
}

#[test]
fn copy_in_another_folder_finds_the_same_files_and_no_other_kind_is_replaced() {
    let level = r#"{ "prefabs": { "p": { "sprite": "a.png" } }, "entities": [{ "sprite": { "image": "game://b.png" }, "text": "a.png" }] }"#;
    let mut fixture =
        Fixture::open_with("levels/a.json", level, |game| game.assets().set_folder(""));
    fixture.run("save copy.json");
    let wanted = level.replacen("a.png", "levels/a.png", 1);
    assert_eq!(
        String::from_utf8(fixture.bytes("copy.json")).unwrap(),
        wanted
    );
    fixture.disk.write("cave.tmx".as_ref(), b"<map/>").unwrap();
    assert!(
        fixture
            .refusal("save cave.tmx")
            .contains("another kind of file")
    );
}

#[quadrille_ecs::component(name = "weather:wind")]
struct Wind(u32);

#[test]
fn plugins_type_is_written_in_full_unless_the_level_has_it_short() {
    let level = r#"[{ "name": "a", "wind": 1 }, { "name": "b" }]"#;
    assert_eq!(
        saved(level, "set /a wind 2\nadd /b wind 3"),
        r#"[{ "name": "a", "wind": 2 }, { "name": "b", "weather:wind": 3 }]"#
    );
}
