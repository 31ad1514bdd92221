//! Levels, prefabs, clips and assets, and files that are broken, half written or replaced.

use std::time::Duration;

use quadrille_ecs::prelude::*;
use quadrille_level::SpawnPrefab;
use quadrille_runtime::Rollback;
use quadrille_testing::prelude::*;

use crate::{Desk, Health};

const CAVE: &str = r#"{
    "prefabs": { "bat": { "health": { "current": 3, "max": 3 } } },
    "entities": [
        { "name": "hero", "position": [0, 0], "velocity": [60, 0], "color": "red" },
        { "name": "bat", "is": "bat" },
        { "name": "rock", "position": [5, 5] }
    ]
}"#;

fn cave() -> Desk {
    Desk::playing(&[("levels/cave.json", CAVE)])
}

/// With those in screen space, where the banner is.
fn quads_drawn(desk: &mut Desk) -> Result<usize> {
    let list = desk.game.draw_still()?;
    Ok(list.passes.iter().map(|pass| pass.quads.len()).sum())
}

#[test]
fn an_edit_changes_only_what_it_says_and_play_goes_on() -> Result {
    let mut desk = cave();
    desk.game.run_ticks(30)?;
    let hero = desk.find("/hero");
    desk.edit("levels/cave.json", r#""red""#, r#""blue""#);
    desk.edit(
        "levels/cave.json",
        r#""rock", "position": [5, 5]"#,
        r#""sign", "sprite": "sign.png""#,
    );
    desk.game.run_ticks(30)?;
    assert_eq!((desk.find("/hero"), desk.find("/rock")), (hero, None));
    assert_eq!(desk.position("/hero"), [60.0, 0.0]);
    assert_eq!(*desk.get::<Color>("/hero"), Color::BLUE);
    assert_eq!(
        desk.get::<Sprite>("/sign").image.as_str(),
        "levels/sign.png"
    );
    assert_eq!(desk.game.assets().reload_log().status().count, 2);
    Ok(())
}

#[test]
fn an_edited_prefab_reaches_the_levels_copies_and_later_spawns() -> Result {
    let mut desk = cave();
    desk.get::<Health>("/bat").current = 1;
    desk.edit("levels/cave.json", r#""max": 3"#, r#""max": 9"#);
    assert_eq!(*desk.get::<Health>("/bat"), Health { current: 1, max: 9 });
    let later = desk.game.world_mut().spawn_prefab("bat", ())?;
    assert_eq!(
        desk.game.world().get(later),
        Some(&Health { current: 3, max: 9 })
    );
    Ok(())
}

#[test]
fn a_broken_half_written_or_missing_file_shows_its_error_and_changes_nothing() -> Result {
    let mut desk = cave();
    let (before, quads) = (desk.game.checksum()?, quads_drawn(&mut desk)?);
    let blue = CAVE.replace("red", "blue");
    for (text, cause) in [
        ("", "cave.json:1:1"),
        (&blue[..blue.len() / 2], "cave.json:4:"),
        (&blue.replace("[5, 5]", r#""far""#), "cave.json:6:39"),
        (
            &blue.replace("\"is\"", "\"import\": \"lost.tmx\", \"is\""),
            "lost.tmx: cannot read",
        ),
    ] {
        desk.write("levels/cave.json", text);
        desk.settle();
        assert!(desk.problems().contains(cause), "{}", desk.problems());
        assert_eq!(desk.game.checksum()?, before);
        assert!(quads_drawn(&mut desk)? > quads);
    }
    std::fs::remove_file(desk.machine.folder.join("levels/cave.json"))?;
    desk.settle();
    assert!(desk.problems().contains("cave.json: cannot read"));

    desk.write("levels/cave.json", &blue);
    desk.settle();
    assert_eq!(desk.problems(), "");
    assert_eq!(*desk.get::<Color>("/hero"), Color::BLUE);
    assert_eq!(quads_drawn(&mut desk)?, quads);
    Ok(())
}

#[test]
fn a_file_is_not_read_while_it_is_still_being_written() {
    let mut desk = cave();
    let blue = CAVE.replace("red", "blue");
    for end in (0..blue.len()).step_by(40) {
        desk.write("levels/cave.json", &blue[..end]);
        desk.pass(1000);
        assert_eq!(desk.problems(), "");
    }
    desk.write("levels/cave.json", &blue);
    desk.settle();
    assert_eq!(*desk.get::<Color>("/hero"), Color::BLUE);
}

#[test]
fn a_file_system_event_reloads_a_replaced_file_without_waiting_for_a_poll() -> Result {
    let mut desk = cave();
    let file = desk.machine.folder.join("levels/cave.json");
    quadrille_formats::atomic::write_atomically(file, CAVE.replace("red", "blue"))?;
    // The game's clock stays short of the poll interval, while the waits for the event grow.
    for doubling in 0..14 {
        std::thread::sleep(Duration::from_millis(2 << doubling));
        desk.pass(65);
        if *desk.get::<Color>("/hero") == Color::BLUE {
            return Ok(());
        }
    }
    Err("no notice came".into())
}

#[test]
fn a_level_that_a_tick_switched_to_is_reloaded_and_the_one_that_it_left_is_not() -> Result {
    let mut desk = cave();
    desk.write("town.json", r#"{ "name": "well", "position": [1, 1] }"#);
    desk.game
        .world_mut()
        .resource_mut::<Scenes>()?
        .switch("town.json");
    desk.game.tick()?;
    desk.edit("town.json", "[1, 1]", "[2, 2]");
    desk.edit("levels/cave.json", "rock", "stone");
    assert_eq!(desk.position("/well"), [2.0, 2.0]);
    assert_eq!(desk.game.world().len(), 1);
    Ok(())
}

#[test]
fn an_entity_added_to_a_loaded_level_is_unloaded_with_it() -> Result {
    let mut desk = cave();
    desk.write("hud.json", r#"[{ "name": "bar" }]"#);
    (desk.game.world_mut().resource_mut::<Scenes>()?).load("hud.json");
    desk.game.tick()?;
    desk.edit("hud.json", "]", r#", { "name": "map", "size": [1, 1] }]"#);
    assert_eq!(desk.game.world().len(), 5);
    (desk.game.world_mut().resource_mut::<Scenes>()?).unload("hud.json");
    desk.game.tick()?;
    assert_eq!(desk.game.world().len(), 3);
    Ok(())
}

#[test]
fn a_recording_holds_a_reload_and_a_replay_takes_in_none() -> Result {
    let mut desk = cave();
    desk.game.record()?;
    desk.game.run_ticks(5)?;
    desk.edit("levels/cave.json", "[60, 0]", "[0, 60]");
    desk.game.run_ticks(5)?;

    let mut other = cave();
    other.game.play(desk.game.recording()?)?;
    other.edit("levels/cave.json", "red", "blue");
    other.game.run_ticks(10)?;
    assert_eq!(other.position("/hero"), [5.0, 5.0]);
    assert_eq!(other.game.checksum()?, desk.game.checksum()?);
    Ok(())
}

#[test]
fn watching_changes_no_checksum() -> Result {
    let mut desk = cave();
    let mut plain = quadrille_testing::game("");
    plain.set_platform(desk.machine.clone());
    plain.spawn_level("levels/cave.json")?;
    desk.edit(
        "levels/cave.json",
        "\"entities\"",
        "// Only a comment.\n\"entities\"",
    );
    assert_eq!(desk.game.checksum()?, plain.checksum()?);
    Ok(())
}

#[test]
fn an_asset_is_reloaded_when_it_appears_or_changes_and_kept_when_it_breaks() -> Result {
    let mut desk = Desk::with(&[]);
    let assets = desk.game.assets().clone();
    assets.add_loader("a number", &[], |_, bytes| {
        Ok(str::from_utf8(&bytes)?.parse::<u8>()?)
    });
    let number = || {
        assets
            .get::<u8>("new/folder/n.txt")
            .ready()
            .map(|number| *number)
    };
    assert_eq!(number(), None);
    for (text, expected, is_broken) in [
        ("1", 1, false),
        ("2", 2, false),
        ("x", 2, true),
        ("3", 3, false),
    ] {
        desk.write("new/folder/n.txt", text);
        desk.settle();
        assert_eq!(
            (number(), desk.problems().contains("n.txt")),
            (Some(expected), is_broken)
        );
    }
    Ok(())
}

#[test]
fn an_embedded_level_is_reloaded_from_its_source() -> Result {
    let mut desk = Desk::with(&[("cave.json", CAVE)]);
    const FILES: Embedded = Embedded::new(&[("cave.json", CAVE.as_bytes())]);
    desk.game.embed(FILES);
    desk.game.spawn_level("cave.json")?;
    desk.edit("cave.json", "red", "blue");
    assert_eq!(*desk.get::<Color>("/hero"), Color::BLUE);
    Ok(())
}

#[test]
fn a_sheets_new_timing_reaches_its_clips() -> Result {
    let frame = |x| {
        format!(
            r#"{{ "filename": "{x}", "frame": {{ "x": {x}, "y": 0, "w": 1, "h": 1 }}, "duration": 5000 }}"#
        )
    };
    let sheet = format!(
        r#"{{ "frames": [{}, {}], "meta": {{ "image": "s.png", "frameTags": [{{ "name": "walk", "from": 0, "to": 1 }}] }} }}"#,
        frame(0),
        frame(1)
    );
    let level = r#"{ "name": "hero", "sprite": "s.json", "clips": "s.json", "animation": "walk" }"#;
    let mut desk = Desk::playing(&[("a.json", level), ("s.json", &sheet)]);
    desk.game.run_ticks(40)?;
    assert_eq!(desk.get::<Sprite>("/hero").region, 0.into());
    desk.edit("s.json", "5000", "500");
    desk.game.tick()?;
    assert_eq!(desk.get::<Sprite>("/hero").region, 1.into());
    Ok(())
}

#[test]
fn in_a_match_an_asset_is_reloaded_and_a_level_waits_for_its_end() -> Result {
    let mut desk = Desk::playing(&[("cave.json", CAVE), ("n.txt", "1")]);
    let assets = desk.game.assets().clone();
    assets.add_loader("a number", &[], |_, bytes| {
        Ok(str::from_utf8(&bytes)?.parse::<u8>()?)
    });
    let number = || assets.get::<u8>("n.txt").ready().map(|number| *number);
    desk.game.begin_predicting()?;
    let before = desk.game.checksum()?;
    assert_eq!(number(), Some(1));
    desk.edit("cave.json", "red", "blue");
    desk.edit("n.txt", "1", "2");
    assert_eq!((number(), desk.game.checksum()?), (Some(2), before));

    desk.game.end_predicting()?;
    desk.settle();
    assert_eq!(*desk.get::<Color>("/hero"), Color::BLUE);
    Ok(())
}

#[test]
fn the_level_of_a_game_that_was_loaded_from_a_save_is_reloaded() -> Result {
    let mut desk = cave();
    desk.game.run_ticks(30)?;
    let save = desk.game.save()?;
    desk.game = desk.machine.new_game();
    desk.game.load(&save)?;
    desk.settle();
    desk.edit("levels/cave.json", "red", "blue");
    assert_eq!(*desk.get::<Color>("/hero"), Color::BLUE);
    assert_eq!(desk.position("/hero"), [30.0, 0.0]);
    Ok(())
}

#[test]
fn a_level_from_memory_is_not_taken_for_a_file_of_its_name() -> Result {
    let mut desk = Desk::with(&[("cave.json", "[]")]);
    let name = desk.machine.folder.join("cave.json").display().to_string();
    quadrille_level::Level::parse(&name, CAVE)?.spawn(desk.game.world_mut())?;
    desk.settle();
    desk.edit("cave.json", "[]", "[ ]");
    assert_eq!((desk.game.world().len(), &*desk.problems()), (3, ""));
    Ok(())
}

#[test]
fn an_edited_prefab_reaches_its_copies_in_another_level() -> Result {
    let prefabs = r#"{ "prefabs": { "bat": { "health": { "current": 3, "max": 3 } } } }"#;
    let level = r#"[{ "name": "bat", "is": "bat" }, { "name": "rock", "position": [5, 5] }]"#;
    let mut desk = Desk::playing(&[("prefabs.json", prefabs), ("cave.json", level)]);
    desk.game.spawn_level("cave.json")?;
    desk.get::<Health>("/bat").current = 1;
    desk.edit(
        "prefabs.json",
        r#"3 }"#,
        r#"9 }, "children": [{ "name": "wing" }]"#,
    );
    assert_eq!(*desk.get::<Health>("/bat"), Health { current: 1, max: 9 });
    assert!(desk.find("/bat/wing").is_some());

    desk.edit("cave.json", "[5, 5]", "[6, 6]");
    assert_eq!(
        (desk.position("/rock"), desk.game.world().len()),
        ([6.0, 6.0], 3)
    );

    let before = desk.game.checksum()?;
    desk.edit("prefabs.json", r#""current": 3,"#, "");
    assert!(desk.problems().contains("current"), "{}", desk.problems());
    assert_eq!(desk.game.checksum()?, before);
    Ok(())
}
