//! Levels' values, entities, trees and resources.

use quadrille::ui::Theme;

use super::*;

#[component]
struct Carries(Vec<Entity>);

#[relation]
struct Wields;

#[component(unique)]
struct Crowned;

#[component]
struct Petrified;

#[component(excludes(Petrified))]
struct Nimble;

#[component]
#[derive(PartialEq)]
struct Errands(Vec<(String, bool)>);

#[resource]
#[derive(PartialEq)]
struct Tuning {
    gravity: u32,
    lives: u32,
}

const CAVE: &str = r#"{
    "resources": { "tuning": { "gravity": 10, "lives": 3 }, "theme": { "accent": "red" } },
    "entities": [
        { "name": "hero", "position": [0, 0], "velocity": [60, 0], "vigor": { "now": 5, "max": 5 } },
        { "name": "bat", "harm": 1, "position": [9, 9] },
        { "name": "rock", "position": [5, 5] }
    ]
}"#;

fn folder_of(level: &str) -> (Folder, Game) {
    let folder = Folder::with(&[("level.json", level)]);
    let game = folder.game();
    (folder, game)
}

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
fn a_value_that_play_changed_stays_and_any_other_takes_the_patch() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    game.run_ticks(30)?;
    get::<Vigor>(&mut game, "/hero").now = 2;
    game.world_mut().resource_mut::<Tuning>()?.lives = 1;
    folder.patch(
        "level.json",
        r#""now": 5, "max": 5"#,
        r#""now": 8, "max": 8"#,
    );
    folder.patch("level.json", "[0, 0]", "[0, 50]");
    folder.patch("level.json", r#"10, "lives": 3"#, r#"20, "lives": 9"#);
    folder.patch(
        "level.json",
        r#""harm": 1"#,
        r#""harm": 4, "color": "blue""#,
    );
    folder.patch("level.json", "red", "blue");

    let mut game = folder.resume(&mut game);
    assert_eq!(*get::<Vigor>(&mut game, "/hero"), Vigor { now: 2, max: 8 });
    assert_eq!(
        *get::<Position>(&mut game, "/hero"),
        Position::new(30.0, 0.0)
    );
    assert_eq!(dangers(&game), [(9, 4)]);
    assert_eq!(*get::<Color>(&mut game, "/bat"), Color::BLUE);
    let tuning = Tuning {
        gravity: 20,
        lives: 1,
    };
    assert_eq!(*game.world().resource::<Tuning>()?, tuning);
    assert_eq!(game.world().resource::<Theme>()?.accent, Color::BLUE);

    // The merged save is one of the patched game, which the next patch reaches in turn.
    folder.patch("level.json", r#""harm": 4"#, r#""harm": 6"#);
    assert_eq!(dangers(&folder.resume(&mut game)), [(9, 6)]);
    Ok(())
}

#[test]
fn new_entities_appear_and_what_play_destroyed_or_removed_stays_so() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    destroy(&mut game, "/bat");
    let hero = at(&game, "/hero");
    game.world_mut().remove::<Velocity>(hero);
    folder.patch("level.json", "[60, 0]", "[90, 0]");
    folder.patch(
        "level.json",
        r#""harm": 1"#,
        r#""harm": 2, "children": [{ "name": "wing" }]"#,
    );
    let dog = r#"{ "name": "dog", "carries": ["/hero"] }, { "name": "rock""#;
    folder.patch("level.json", r#"{ "name": "rock""#, dog);

    let mut game = folder.resume(&mut game);
    assert_eq!(get::<Carries>(&mut game, "/dog").0, [hero]);
    assert_eq!(game.world().len(), 3);
    assert!(!game.world().has::<Velocity>(hero));
    Ok(())
}

#[test]
fn an_entity_that_the_patch_drops_goes_unless_play_has_made_something_of_it() -> Result {
    let things = [
        "idle", "hurt", "moved", "held", "carried", "wielded", "home", "tinted",
    ];
    let thing = |name| format!(r#"{{ "name": "{name}", "position": [0, 0], "harm": 1 }}"#);
    let level = format!(
        r#"[{{ "name": "hero" }}, {}]"#,
        things.map(thing).join(", ")
    );
    let (folder, mut game) = folder_of(&level);
    let [hero, held, carried, wielded, home, tinted] =
        ["/hero", "/held", "/carried", "/wielded", "/home", "/tinted"].map(|it| at(&game, it));
    get::<Harm>(&mut game, "/hurt").0 = 0;
    get::<Position>(&mut game, "/moved").0.x = 1.0;
    let world = game.world_mut();
    world.set_parent(held, hero)?;
    world.insert(hero, Carries(vec![carried]))?;
    world.link(hero, Wields, wielded)?;
    world.insert(tinted, Color::RED)?;
    let pet = world.spawn(());
    world.set_parent(pet, home)?;
    folder.write("level.json", r#"[{ "name": "hero" }]"#);

    let game = folder.resume(&mut game);
    let left = things.map(|name| has(&game, &format!("/**/{name}")));
    assert_eq!(left, [false, true, true, true, true, true, true, false]);
    Ok(())
}

#[test]
fn entities_with_no_name_are_told_apart_when_the_patch_adds_drops_and_changes_them() {
    let level = |harm: u32, entities: &[(&str, u32)]| {
        let entity = |(is, x): &(&str, u32)| format!(r#"{{ "is": "{is}", "position": [{x}, 0] }}"#);
        let entities = Vec::from_iter(entities.iter().map(entity)).join(", ");
        let prefabs = format!(r#"{{ "bat": {{ "harm": {harm} }}, "rat": {{ "harm": 9 }} }}"#);
        format!(r#"{{ "prefabs": {prefabs}, "entities": [{entities}] }}"#)
    };
    let bats = |xs: &[u32]| Vec::from_iter(xs.iter().map(|&x| ("bat", x)));
    for (patched, wanted) in [
        (bats(&[1, 2, 3, 4]), &[(1, 2), (3, 2)][..]),
        (bats(&[4, 3, 2, 1]), &[(1, 2), (3, 2)]),
        (bats(&[7, 1, 8, 2, 3, 4]), &[(1, 2), (3, 2), (7, 2), (8, 2)]),
        (bats(&[1, 3, 4, 5]), &[(1, 2), (3, 2), (5, 2)]),
        // The dead one has only been moved.
        (bats(&[1, 6, 3, 4]), &[(1, 2), (3, 2)]),
        (vec![("bat", 1), ("rat", 2), ("bat", 4)], &[(1, 2), (2, 9)]),
    ] {
        let (folder, mut game) = folder_of(&level(1, &bats(&[1, 2, 3, 4])));
        destroy_at(&mut game, 2.0);
        destroy_at(&mut game, 4.0);
        folder.write("level.json", level(2, &patched));
        assert_eq!(dangers(&folder.resume(&mut game)), wanted, "{patched:?}");
    }
}

#[test]
fn an_entity_that_the_patch_renames_or_regroups_is_still_the_same_one() {
    let level = r#"[
        { "name": "key", "harm": 1 }, { "name": "chest", "vigor": { "now": 1, "max": 1 } },
        { "name": "door", "harm": 7 }, { "name": "menu", "children": [{ "name": "a" }, { "name": "c" }] }
    ]"#;
    let (folder, mut game) = folder_of(level);
    destroy(&mut game, "/key");
    get::<Vigor>(&mut game, "/chest").now = 0;
    let (chest, door) = (at(&game, "/chest"), at(&game, "/door"));
    let level = r#"[
        { "name": "loot", "position": [0, 0], "children": [
            { "name": "key", "harm": 2 }, { "name": "chest", "vigor": { "now": 1, "max": 2 } }
        ] },
        { "name": "gate", "harm": 7 },
        { "name": "menu", "children": [{ "name": "a" }, { "name": "b" }, { "name": "c" }] }
    ]"#;
    folder.write("level.json", level);

    let mut game = folder.resume(&mut game);
    assert!(!has(&game, "/**/key"));
    assert_eq!(
        (at(&game, "/loot/chest"), at(&game, "/gate")),
        (chest, door)
    );
    assert_eq!(
        *get::<Vigor>(&mut game, "/loot/chest"),
        Vigor { now: 0, max: 2 }
    );
    let tree = game.world().tree();
    let buttons = tree
        .children(at(&game, "/menu"))
        .filter_map(|it| tree.name(it));
    assert_eq!(String::from_iter(buttons), "abc");
}

#[test]
fn what_play_did_to_a_lists_item_does_not_pass_to_another() {
    let (folder, mut game) =
        folder_of(r#"{ "name": "hero", "errands": [["a", false], ["b", false]] }"#);
    get::<Errands>(&mut game, "/hero").0[0].1 = true;
    folder.patch(
        "level.json",
        r#"["a", false], ["b", false]"#,
        r#"["b", false], ["a", false]"#,
    );
    let errands = Errands(vec![("a".into(), true), ("b".into(), false)]);
    assert_eq!(
        *get::<Errands>(&mut folder.resume(&mut game), "/hero"),
        errands
    );

    folder.write(
        "level.json",
        r#"{ "name": "hero", "errands": [["a", false], ["c", false]] }"#,
    );
    let errands = Errands(vec![("a".into(), true), ("c".into(), false)]);
    assert_eq!(
        *get::<Errands>(&mut folder.resume(&mut game), "/hero"),
        errands
    );
}

#[test]
fn new_content_never_takes_a_component_from_play_by_a_rule() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    let (hero, bat) = (at(&game, "/hero"), at(&game, "/bat"));
    game.world_mut().insert(hero, (Crowned, Petrified))?;
    folder.patch("level.json", r#""hero","#, r#""hero", "nimble": true,"#);
    folder.patch(
        "level.json",
        r#""bat","#,
        r#""bat", "nimble": true, "crowned": true,"#,
    );
    let game = folder.resume(&mut game);
    let world = game.world();
    assert!(world.has::<Crowned>(hero) && world.has::<Petrified>(hero) && world.has::<Nimble>(bat));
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
fn a_resource_that_a_level_takes_over_follows_it_unless_play_has_changed_it() -> Result {
    let folder = Folder::with(&[("level.json", "[]")]);
    let app = || {
        (folder.app().level("level.json")).resource(Tuning {
            gravity: 1,
            lives: 3,
        })
    };
    let mut game = app().start()?;
    game.world_mut().resource_mut::<Tuning>()?.lives = 1;
    let resources = r#"{ "tuning": { "gravity": 2, "lives": 5 }, "background": "blue" }"#;
    folder.write("level.json", format!(r#"{{ "resources": {resources} }}"#));
    let game = folder.resume_in(app().start()?, &mut game);
    assert_eq!(
        *game.world().resource::<Tuning>()?,
        Tuning {
            gravity: 2,
            lives: 1
        }
    );
    assert_eq!(game.world().resource::<Background>()?.0, Color::BLUE);
    Ok(())
}

#[test]
fn of_the_values_in_code_only_the_theme_is_content() -> Result {
    let folder = Folder::with(&[]);
    let app = |accent, gravity| {
        let mut theme = Theme::default();
        theme.accent = accent;
        folder
            .app()
            .resource(theme)
            .resource(Tuning { gravity, lives: 3 })
    };
    let mut game = app(Color::RED, 1).start()?;
    let game = folder.resume_in(app(Color::BLUE, 2).start()?, &mut game);
    assert_eq!(game.world().resource::<Theme>()?.accent, Color::BLUE);
    assert_eq!(game.world().resource::<Tuning>()?.gravity, 1);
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
fn a_dropped_entity_that_stays_keeps_what_is_in_it() -> Result {
    #[event]
    struct Found(Entity);

    let names = ["carried", "moved", "remembered", "told", "idle"];
    let bag = |name| {
        format!(
            r#"{{ "name": "{name}", "position": [0, 0], "children": [{{ "name": "potion" }}] }}"#
        )
    };
    let level = format!(r#"[{{ "name": "hero" }}, {}]"#, names.map(bag).join(", "));
    let folder = Folder::with(&[("level.json", &level)]);
    let remember = |mut known: Local<Vec<Entity>>, tree: Tree, _: EventReader<Found>| {
        known.extend(tree.lookup("/remembered"));
    };
    let start = || {
        folder
            .app()
            .level("level.json")
            .systems(Tick, remember)
            .start()
    };
    let mut game = start()?;
    game.tick()?;
    let [hero, carried, told] = ["/hero", "/carried", "/told"].map(|it| at(&game, it));
    game.world_mut().insert(hero, Carries(vec![carried]))?;
    game.world_mut().send(Found(told));
    get::<Position>(&mut game, "/moved").0.x = 1.0;
    folder.write("level.json", r#"[{ "name": "hero" }]"#);
    let game = folder.resume_in(start()?, &mut game);
    let left = names.map(|name| has(&game, &format!("/{name}/potion")));
    assert_eq!(left, [true, true, true, true, false]);
    Ok(())
}

#[test]
fn a_unique_component_passes_to_new_content_only_from_a_holder_that_goes() -> Result {
    #[component(unique)]
    #[derive(Default)]
    struct Leads(u32);
    #[component(unique, requires(Leads))]
    struct Commodore;

    for is_carried in [false, true] {
        let (folder, mut game) =
            folder_of(r#"[{ "name": "hero" }, { "name": "sword", "crowned": true }]"#);
        let [hero, sword] = ["/hero", "/sword"].map(|it| at(&game, it));
        let carried = Carries(Vec::from_iter(is_carried.then_some(sword)));
        game.world_mut().insert(hero, (carried, Leads(7)))?;
        let others = r#""axe", "harm": 1, "crowned": true }, { "name": "rival", "commodore": true"#;
        folder.patch("level.json", r#""sword", "crowned": true"#, others);
        let game = folder.resume(&mut game);
        assert_eq!(game.world().get::<Leads>(hero).map(|it| it.0), Some(7));
        let holder = if is_carried { sword } else { at(&game, "/axe") };
        assert!(game.world().has::<Crowned>(holder), "{is_carried}");
    }
    Ok(())
}

#[test]
fn a_cell_is_one_value() {
    #[component]
    struct Berth([i32; 2]);

    let (folder, mut game) = folder_of(r#"{ "name": "boat", "berth": [3, 4] }"#);
    get::<Berth>(&mut game, "/boat").0[0] = 5;
    folder.patch("level.json", "4]", "9]");
    let mut game = folder.resume(&mut game);
    assert_eq!(get::<Berth>(&mut game, "/boat").0, [5, 4]);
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
fn top_entities_are_drawn_as_written_and_under_what_play_spawned() -> Result {
    let level = |names: &str| {
        let entity = |name| format!(r#"{{ "name": "{name}" }}"#);
        format!("[{}]", Vec::from_iter(names.chars().map(entity)).join(","))
    };
    for patched in ["xabc", "abxcy", "cab", "xycza"] {
        let (folder, mut game) = folder_of(&level("abc"));
        let shot = game.world_mut().spawn(());
        game.world_mut().set_name(shot, "!")?;
        folder.write("level.json", level(patched));
        let game = folder.resume(&mut game);
        let (roots, tree) = (game.world().roots_in_spawn_order(), game.world().tree());
        let names = String::from_iter(roots.into_iter().filter_map(|it| tree.name(it)));
        assert_eq!(names, format!("{patched}!"));
    }
    Ok(())
}

#[test]
fn a_new_group_is_never_taken_for_a_coin_and_the_coins_that_move_into_it_stay_themselves() {
    let coins = |harm, xs: &[u32]| {
        let coin = |x| format!(r#"{{ "harm": {harm}, "position": [{x}, 0] }}"#);
        Vec::from_iter(xs.iter().map(coin)).join(",")
    };
    let all = [1, 2, 3];
    for group in [r#""name": "wing","#, r#""position": [0, 9],"#, ""] {
        for (taken, harm, is_grouped) in
            (1..=3).flat_map(|it| [(it, 1, true), (it, 2, true), (it, 1, false)])
        {
            let (folder, mut game) = folder_of(&format!("[{}]", coins(1, &all)));
            destroy_at(&mut game, taken as f32);
            let left = Vec::from_iter(all.into_iter().filter(|&x| x != taken));
            let wing =
                |inside| format!(r#"{{ {group} "children": [{{ "name": "exit" }}, {inside}] }}"#);
            folder.write(
                "level.json",
                match is_grouped {
                    true => format!("[{}]", wing(coins(harm, &all))),
                    false => format!("[{}, {}]", wing(String::new()), coins(harm, &left)),
                },
            );
            let game = folder.resume(&mut game);
            let wanted = Vec::from_iter(left.iter().map(|&x| (x, harm)));
            assert_eq!(dangers(&game), wanted, "{group} {taken}");
            assert!(has(&game, "/*/exit"), "{group} {taken}");
        }
    }
}

#[test]
fn a_theme_that_the_patch_drops_goes() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    folder.patch("level.json", r#", "theme": { "accent": "red" }"#, "");
    let theme = |game: &Game| game.world().resource::<Theme>().ok().map(|it| it.accent);
    assert_eq!(theme(&folder.resume(&mut game)), theme(&folder.game()));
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
