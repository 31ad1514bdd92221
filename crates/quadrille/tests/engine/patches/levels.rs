//! Which levels a patch reaches, and by which ways of loading.

use super::*;

#[test]
fn with_unchanged_content_a_load_is_exact() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    game.run_ticks(7)?;
    destroy(&mut game, "/bat");
    let mut later = folder.resume(&mut game);
    assert_eq!(later.save()?.to_bytes(), game.save()?.to_bytes());

    folder.patch(
        "level.json",
        "\"entities\"",
        "// Only a comment.\n\"entities\"",
    );
    let mut later = folder.resume(&mut game);
    assert_eq!(later.checksum()?, game.checksum()?);
    assert!(later.save()?.diff(&game.save()?)?.is_empty());
    Ok(())
}

#[test]
fn only_the_levels_that_are_being_played_gain_entities() {
    let folder = Folder::with(&[
        (
            "level.json",
            r#"[{ "name": "title" }, { "name": "pet", "persistent": true, "harm": 1 }]"#,
        ),
        ("cave.json", r#"[{ "name": "bat" }]"#),
        ("shop.json", r#"[{ "name": "clerk" }]"#),
        ("hud.json", r#"[{ "name": "bar" }]"#),
    ]);
    let mut game = folder.game();
    scenes(&mut game, |scenes| {
        scenes.switch("cave.json");
        scenes.load("shop.json");
        scenes.load("hud.json");
        scenes.unload("shop.json");
    });
    destroy(&mut game, "/bat");
    for file in ["level", "cave", "shop", "hud"] {
        let more = format!(r#", {{ "name": "new {file}", "size": [1, 1] }}]"#);
        folder.patch(&format!("{file}.json"), "]", &more);
    }
    folder.patch("level.json", r#""harm": 1"#, r#""harm": 2"#);

    let mut game = folder.resume(&mut game);
    let new = game.world().tree().glob("/new *");
    assert_eq!(new.len(), 2);
    assert!(has(&game, "/new cave") && has(&game, "/new hud"));
    assert_eq!(*get::<Harm>(&mut game, "/pet"), Harm(2));
    scenes(&mut game, |scenes| scenes.unload("hud.json"));
    assert!(!has(&game, "/new hud"));
}

#[test]
fn going_from_level_to_level_does_not_grow_a_save() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    folder.write("town.json", CAVE);
    let mut sizes = Vec::new();
    for _ in 0..10 {
        scenes(&mut game, |scenes| scenes.switch("town.json"));
        scenes(&mut game, |scenes| scenes.switch("level.json"));
        sizes.push(game.save()?.to_bytes().len());
    }
    assert!(sizes[9] < sizes[1] + 40, "{sizes:?}");
    Ok(())
}

#[test]
fn a_level_that_the_release_adds_to_its_set_up_appears() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    folder.write("hud.json", r#"{ "name": "bar" }"#);
    let app = (folder.app().level("level.json")).setup(|game| game.spawn_level("hud.json"));
    assert!(has(&folder.resume_in(app.start()?, &mut game), "/bar"));
    Ok(())
}

#[test]
fn a_level_that_is_gone_or_broken_stays_as_saved_until_it_is_mended() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    let broken = CAVE.replace(r#""harm": 1"#, r#""harm": "much""#);
    for (text, cause) in [
        (None, "level.json: cannot read"),
        (Some(broken), "level.json:5:"),
    ] {
        match text {
            Some(text) => folder.write("level.json", text),
            None => std::fs::remove_file(folder.0.path().join("level.json"))?,
        }
        let (save, before) = (game.save()?, game.checksum()?);
        let (outcome, log) = logged(|| game.load(&save));
        outcome?;
        assert!(log.contains(cause), "{log}");
        assert_eq!(game.checksum()?, before);
    }
    folder.write("level.json", CAVE.replace(r#""harm": 1"#, r#""harm": 2"#));
    assert_eq!(dangers(&folder.resume(&mut game)), [(9, 2)]);
    Ok(())
}

#[test]
fn a_side_worlds_level_is_patched_too() -> Result {
    let folder = Folder::with(&[("level.json", "[]"), ("cave.json", CAVE)]);
    let app = || (folder.app()).side("cave", App::new("").level("cave.json"), |_, _| Ok(()));
    let mut game = app().start()?;
    folder.patch("cave.json", r#""harm": 1"#, r#""harm": 2"#);
    let game = folder.resume_in(app().start()?, &mut game);
    assert_eq!(dangers(game.side("cave").unwrap()), [(9, 2)]);
    Ok(())
}

#[test]
fn a_slot_is_merged_and_a_replay_or_a_rewind_of_that_tick_is_not_merged_again() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    game.world_mut().resource_mut::<Saves>()?.save("a");
    game.tick()?;
    folder.patch("level.json", r#""harm": 1"#, r#""harm": 2"#);
    let resume = |time: Res<Time>, mut saves: ResMut<Saves>| {
        if time.tick() == 0 {
            saves.load("a");
        }
    };
    let mut game = folder
        .app()
        .level("level.json")
        .systems(Tick, resume)
        .start()?;
    game.record()?;
    game.keep_history(1 << 20)?;
    game.run_ticks(3)?;
    assert_eq!(dangers(&game), [(9, 2)]);
    let (end, replay) = (game.checksum()?, game.recording()?);

    folder.patch("level.json", r#""harm": 2"#, r#""harm": 3"#);
    game.seek(0)?;
    game.seek(3)?;
    assert_eq!(game.checksum()?, end);
    let mut other = folder.app().systems(Tick, resume).start()?;
    other.play(replay)?;
    other.run_ticks(3)?;
    assert_eq!(other.checksum()?, end);
    assert_eq!(dangers(&folder.resume(&mut other)), [(9, 3)]);
    Ok(())
}

#[test]
fn the_command_line_finds_a_saves_level_from_another_folder() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.0.path().join("levels")).unwrap();
    folder.write(
        "levels/a.json",
        r#"{ "position": [0, 0], "velocity": [60, 0], "size": [1, 1] }"#,
    );
    folder
        .run("run levels/a.json --headless --ticks 5 --save a.save --dump -")
        .world();
    folder.patch("levels/a.json", "[1, 1]", "[2, 2]");
    let world = folder
        .run("run --load a.save --headless --ticks 0 --dump -")
        .world();
    let values = ["position", "size"].map(|name| crate::vector(&world["entities"][0][name]));
    assert_eq!(values, [[5.0, 0.0], [2.0, 2.0]]);
}

#[test]
fn another_first_level_of_the_same_file_name_is_not_the_old_one_moved() -> Result {
    let folder = Folder::with(&[]);
    for name in ["forest", "school"] {
        std::fs::create_dir(folder.0.path().join(name))?;
        let level = format!(r#"{{ "name": "{name}", "harm": {} }}"#, name.as_bytes()[0]);
        folder.write(&format!("{name}/level.json"), level);
    }
    let mut game = folder.app().level("forest/level.json").start()?;
    let later = folder.app().level("school/level.json").start()?;
    assert_eq!(
        folder.resume_in(later, &mut game).checksum()?,
        game.checksum()?
    );
    Ok(())
}

#[test]
fn texts_of_one_name_are_kept_apart() -> Result {
    fn spawn(world: &mut World, harm: u32, x: u32) -> Result {
        let text = format!(r#"{{ "harm": {harm}, "position": [{x}, 0] }}"#);
        quadrille::files::Level::parse("level", text)?
            .spawn(world)
            .map(drop)
    }
    let folder = Folder::with(&[]);
    let start = |harm| {
        let app = folder.app().setup(|game| spawn(game.world_mut(), 1, 1));
        let app = app.setup(move |game| spawn(game.world_mut(), harm, 2));
        app.systems(Start, |world: &mut World| spawn(world, 3, 3))
            .start()
    };
    let mut game = start(2)?;
    assert_eq!(
        folder.resume_in(start(2)?, &mut game).checksum()?,
        game.checksum()?
    );
    let patched = folder.resume_in(start(9)?, &mut game);
    assert_eq!(dangers(&patched), [(1, 1), (2, 9), (3, 3)]);
    Ok(())
}

#[test]
fn a_level_that_broke_a_new_rule_is_patched_if_the_save_keeps_it() -> Result {
    mod old {
        #[quadrille::prelude::component]
        pub struct Chief<T>(pub T);
    }
    #[component(unique)]
    struct Chief<T>(T);

    let level = r#"[{ "name": "a", "chief<u8>": 1 }, { "name": "b", "chief<u8>": 2 }, { "name": "c", "harm": 1 }]"#;
    let folder = Folder::with(&[("level.json", level)]);
    let app = folder
        .app()
        .setup(|it| it.world_mut().register::<old::Chief<u8>>());
    let mut game = app.level("level.json").start()?;
    destroy(&mut game, "/a");
    folder.patch("level.json", r#""chief<u8>": 1"#, r#""harm": 9"#);
    folder.patch("level.json", r#""harm": 1"#, r#""harm": 5"#);
    let app = folder
        .app()
        .setup(|it| it.world_mut().register::<Chief<u8>>());
    let mut game = folder.resume_in(app.level("level.json").start()?, &mut game);
    assert_eq!(
        (
            get::<Harm>(&mut game, "/c").0,
            get::<Chief<u8>>(&mut game, "/b").0
        ),
        (5, 2)
    );
    Ok(())
}
