//! Entities that a patch adds, drops, renames or moves.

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
