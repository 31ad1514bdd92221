//! Prefabs, and their copies.

use quadrille::Embedded;
use quadrille::ecs::value::Value;
use quadrille::files::Level;

use super::*;

const PREFABS: &str = r#"{ "prefabs": {
    "bat": { "harm": 1, "position": [0, 0], "vigor": { "now": 3, "max": 3 },
             "children": [{ "name": "wing", "size": [1, 1] }] }
} }"#;

fn hatch(game: &mut Game, prefab: &str, x: f32) -> Entity {
    let world = game.world_mut();
    world.spawn_prefab(prefab, Position::new(x, 0.0)).unwrap()
}

/// The save as the first release would have written it, with no record of its content.
fn without_record(save: &Save) -> Result<Save> {
    let mut tree = save.to_value()?;
    let record = tree.field_mut("resources").unwrap();
    record.remove_field("quadrille:annotation.content").unwrap();
    if let Some(Value::Map(entities)) = tree.field_mut("entities") {
        for (_, entity) in entities {
            entity.remove_field("quadrille:annotation.prefab");
        }
    }
    Save::from_value(&tree)
}

#[test]
fn a_changed_prefab_reaches_later_spawns_and_the_copies_that_code_made() -> Result {
    let folder = Folder::with(&[("level.json", PREFABS)]);
    let mut game = folder.game();
    let [hurt, clipped] = [1.0, 2.0].map(|x| hatch(&mut game, "bat", x));
    let world = game.world_mut();
    world.get_mut::<Vigor>(hurt).unwrap().now = 1;
    world.despawn(world.tree().lookup_from(clipped, "wing").unwrap())?;
    world.spawn_prefab("bat", (Harm(7), Position::new(3.0, 0.0)))?;
    folder.patch(
        "level.json",
        r#""harm": 1, "position": [0, 0]"#,
        r#""harm": 2, "position": [9, 9]"#,
    );
    folder.patch("level.json", r#"3, "max": 3"#, r#"6, "max": 6"#);
    folder.patch("level.json", "[1, 1] }", r#"[2, 2] }, { "name": "fang" }"#);
    folder.patch(
        "level.json",
        r#""bat":"#,
        r#""dragon": { "harm": 50 }, "bat":"#,
    );

    let mut game = folder.resume(&mut game);
    hatch(&mut game, "bat", 4.0);
    hatch(&mut game, "dragon", 5.0);
    assert_eq!(dangers(&game), [(1, 2), (2, 2), (3, 7), (4, 2), (5, 50)]);
    let (world, tree) = (game.world(), game.world().tree());
    assert_eq!(world.get(hurt), Some(&Vigor { now: 1, max: 6 }));
    let wing = tree.lookup_from(hurt, "wing").unwrap();
    assert_eq!(world.get(wing), Some(&Size::new(2.0, 2.0)));
    assert_eq!(
        Vec::from_iter(tree.children(clipped).map(|it| tree.name(it))),
        [Some("fang")]
    );

    folder.patch("level.json", r#", { "name": "fang" }"#, "");
    assert!(!has(&folder.resume(&mut game), "/**/fang"));
    Ok(())
}

#[test]
fn a_rewind_forgets_a_copy_whose_id_another_entity_then_takes() -> Result {
    let folder = Folder::with(&[("level.json", PREFABS)]);
    let mut game = folder.game();
    let before = game.snapshot()?;
    let bat = hatch(&mut game, "bat", 1.0);
    game.restore(&before)?;
    let lookalike = (Harm(1), Position::new(1.0, 0.0), Vigor { now: 3, max: 3 });
    assert_eq!(game.world_mut().spawn(lookalike), bat);
    folder.patch("level.json", r#""harm": 1"#, r#""harm": 2"#);
    assert_eq!(dangers(&folder.resume(&mut game)), [(1, 1)]);
    Ok(())
}

#[test]
fn a_copy_follows_the_level_whose_prefab_it_was_made_from() {
    let cave = r#"{ "prefabs": { "bat": { "harm": 10 } }, "entities": [{ "name": "cave" }] }"#;
    let folder = Folder::with(&[("level.json", PREFABS), ("cave.json", cave)]);
    let mut game = folder.game();
    hatch(&mut game, "bat", 1.0);
    scenes(&mut game, |scenes| scenes.load("cave.json"));
    hatch(&mut game, "bat", 2.0);
    assert_eq!(dangers(&folder.resume(&mut game)), [(1, 1), (2, 10)]);

    folder.patch("level.json", r#""harm": 1"#, r#""harm": 2"#);
    let mut game = folder.resume(&mut game);
    hatch(&mut game, "bat", 3.0);
    assert_eq!(dangers(&game), [(1, 2), (2, 10), (3, 10)]);
    folder.patch("cave.json", "10", "20");
    assert_eq!(
        dangers(&folder.resume(&mut game)),
        [(1, 2), (2, 20), (3, 20)]
    );
}

#[test]
fn a_level_that_was_left_still_gives_its_prefabs_and_one_that_is_dropped_stays() {
    let folder = Folder::with(&[
        ("level.json", "[]"),
        ("cave.json", PREFABS),
        ("town.json", r#"[{ "is": "bat" }]"#),
    ]);
    let mut game = folder.game();
    scenes(&mut game, |scenes| scenes.switch("cave.json"));
    scenes(&mut game, |scenes| scenes.switch("town.json"));
    folder.patch("cave.json", r#""harm": 1"#, r#""harm": 2"#);
    let mut game = folder.resume(&mut game);
    assert_eq!(dangers(&game), [(0, 2)]);

    folder.write("cave.json", r#"{ "prefabs": { "rat": { "harm": 5 } } }"#);
    let mut game = folder.resume(&mut game);
    hatch(&mut game, "bat", 1.0);
    hatch(&mut game, "rat", 2.0);
    assert_eq!(dangers(&game), [(0, 2), (1, 2), (2, 5)]);
}

#[test]
fn content_that_is_built_into_the_program_is_patched_as_files_are() -> Result {
    const OLD: Embedded = Embedded::new(&[("a.json", br#"{ "harm": 1, "position": [1, 0] }"#)]);
    const NEW: Embedded = Embedded::new(&[("a.json", br#"{ "harm": 2, "position": [1, 0] }"#)]);
    let folder = Folder::with(&[]);
    let app = |files, prefabs: String| {
        let app = folder.app().embed(files).level("a.json");
        app.setup(move |game| {
            Level::parse("prefabs", prefabs)?
                .spawn(game.world_mut())
                .map(drop)
        })
    };
    let mut game = app(OLD, PREFABS.into()).start()?;
    hatch(&mut game, "bat", 2.0);
    let patched = app(NEW, PREFABS.replace(r#""harm": 1"#, r#""harm": 3"#));
    assert_eq!(
        dangers(&folder.resume_in(patched.start()?, &mut game)),
        [(1, 2), (2, 3)]
    );
    Ok(())
}

#[test]
fn a_save_with_no_record_takes_the_releases_prefabs_and_keeps_the_rest() -> Result {
    let level = PREFABS.replace("} }", "}, \"entities\": [{ \"is\": \"bat\" }] }");
    let folder = Folder::with(&[("level.json", &level)]);
    let mut game = folder.game();
    hatch(&mut game, "bat", 1.0);
    let (save, checksum) = (without_record(&game.save()?)?, game.checksum()?);
    game.load(&save)?;
    assert_eq!(game.checksum()?, checksum);

    folder.patch("level.json", r#""harm": 1"#, r#""harm": 2"#);
    folder.patch(
        "level.json",
        r#""bat": {"#,
        r#""dragon": { "harm": 50 }, "bat": {"#,
    );
    folder.patch(
        "level.json",
        r#"{ "is": "bat" }"#,
        r#"{ "is": "bat" }, { "is": "dragon" }"#,
    );
    let mut game = folder.game();
    game.load(&save)?;
    hatch(&mut game, "bat", 2.0);
    hatch(&mut game, "dragon", 3.0);
    assert_eq!(dangers(&game), [(0, 1), (1, 1), (2, 2), (3, 50)]);

    folder.patch("level.json", r#""harm": 2"#, r#""harm": 4"#);
    assert_eq!(
        dangers(&folder.resume(&mut game)),
        [(0, 1), (1, 1), (2, 4), (3, 50)]
    );
    Ok(())
}

#[test]
fn a_save_with_no_record_takes_the_prefabs_of_the_levels_that_it_has_played() -> Result {
    let cave = r#"{ "prefabs": { "bat": { "harm": 10 }, "rat": { "harm": 20 } } }"#;
    let pit = r#"{ "prefabs": { "bat": { "harm": 30 } }, "entities": [{ "name": "pit" }] }"#;
    for (route, bat) in [("cave", 10), ("cave level", 1), ("cave pit", 30)] {
        let files = [
            ("level.json", PREFABS),
            ("cave.json", cave),
            ("pit.json", pit),
        ];
        let folder = Folder::with(&files);
        let mut game = folder.game();
        for name in route.split(' ') {
            scenes(&mut game, |scenes| scenes.switch(format!("{name}.json")));
        }
        let (save, mut later) = (without_record(&game.save()?)?, folder.game());
        later.load(&save)?;
        assert_eq!(later.checksum()?, game.checksum()?, "{route}");

        folder.patch("cave.json", "20 }", r#"21 }, "toad": { "harm": 40 }"#);
        later.load(&save)?;
        for (prefab, x) in [("bat", 1.0), ("rat", 2.0), ("toad", 3.0)] {
            hatch(&mut later, prefab, x);
        }
        assert_eq!(dangers(&later), [(1, bat), (2, 21), (3, 40)], "{route}");
    }
    Ok(())
}

#[test]
fn a_level_that_was_played_between_two_visits_to_another_inherits_its_new_prefabs() {
    let folder = Folder::with(&[
        ("level.json", "{}"),
        ("pit.json", r#"{ "prefabs": { "a": {} } }"#),
    ]);
    let mut game = folder.game();
    scenes(&mut game, |scenes| scenes.switch("pit.json"));
    scenes(&mut game, |scenes| scenes.switch("level.json"));
    folder.write("level.json", PREFABS);
    folder.patch("pit.json", r#""a""#, r#""dragon": { "is": "bat" }, "a""#);
    let mut game = folder.resume(&mut game);
    hatch(&mut game, "dragon", 1.0);
    assert_eq!(dangers(&game), [(1, 1)]);
}

#[test]
fn a_levels_last_prefab_may_stop_replacing_an_earlier_one() {
    let pit = r#"{ "prefabs": { "bat": { "harm": 5 } } }"#;
    let folder = Folder::with(&[("level.json", PREFABS), ("pit.json", pit)]);
    let mut game = folder.game();
    scenes(&mut game, |scenes| scenes.switch("pit.json"));
    hatch(&mut game, "bat", 1.0);
    folder.write("pit.json", "{}");
    let mut game = folder.resume(&mut game);
    hatch(&mut game, "bat", 2.0);
    assert_eq!(dangers(&game), [(1, 1), (2, 1)]);
}

#[test]
fn a_save_with_no_record_knows_its_level_by_its_entities() -> Result {
    for old in ["", r#""bat": { "harm": 10 }"#] {
        let pit = |prefabs| {
            format!(r#"{{ "prefabs": {{ {prefabs} }}, "entities": [{{ "name": "pit" }}] }}"#)
        };
        let folder = Folder::with(&[("level.json", PREFABS), ("pit.json", &pit(old))]);
        let mut game = folder.game();
        scenes(&mut game, |scenes| scenes.switch("pit.json"));
        let save = without_record(&game.save()?)?;
        folder.write(
            "pit.json",
            pit(r#""bat": { "harm": 20 }, "imp": { "harm": 3 }"#),
        );
        let mut game = folder.game();
        game.load(&save)?;
        hatch(&mut game, "bat", 1.0);
        hatch(&mut game, "imp", 2.0);
        assert_eq!(dangers(&game), [(1, 20), (2, 3)]);
    }
    Ok(())
}
