//! Saves of a whole game, slots from a system, and the profile.

use std::fs;

use quadrille_ecs::prelude::*;
use quadrille_ecs::value::Value;
use quadrille_save::{SaveForm, decode_save, encode_save};
use quadrille_testing::prelude::*;
use tempfile::tempdir;

use crate::arena::*;

fn tally(game: &Game) -> &Tally {
    game.world().resource().unwrap()
}

fn ask(game: &mut Game, request: impl FnOnce(&mut Saves)) -> Vec<SaveOutcome> {
    game.start().unwrap();
    request(game.world_mut().resource_mut().unwrap());
    game.tick().unwrap();
    game.world()
        .resource::<Saves>()
        .unwrap()
        .outcomes()
        .to_vec()
}

#[test]
fn a_loaded_game_and_its_side_world_go_on_as_if_they_had_never_stopped() -> Result {
    let folder = tempdir()?;
    let mut straight = arena(folder.path());
    straight.run_ticks(40)?;
    let save = straight.save()?;
    straight.run_ticks(40)?;
    for form in [SaveForm::Text, SaveForm::Binary] {
        let mut resumed = arena(folder.path());
        resumed.load(&decode_save("save", &encode_save(&save, form)?)?)?;
        resumed.run_ticks(40)?;
        assert_eq!(resumed.checksum()?, straight.checksum()?);
        assert_eq!((tally(&resumed).starts, resumed.tick_count()), (1, 80));
    }
    Ok(())
}

#[test]
fn a_change_in_a_side_world_shows_in_the_checksum_and_the_diff() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    let (checksum, save) = (game.checksum()?, game.save()?);
    game.side_mut("cellar").unwrap().world_mut().spawn(Fuse(7));
    assert_ne!(game.checksum()?, checksum);
    let differences = save.diff(&game.save()?)?;
    assert!(
        differences[0].field().starts_with("cellar.entities"),
        "{differences:?}"
    );
    Ok(())
}

#[test]
fn a_bad_side_world_fails_the_whole_load_and_changes_nothing() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    let mut tree = game.save()?.to_value()?;
    let side = ["resources", "quadrille:sides", "cellar"].into_iter();
    let side = side.fold(&mut tree, |value, name| value.field_mut(name).unwrap());
    side.set_field("seed", Value::Bool(true));
    game.run_ticks(10)?;
    let before = game.checksum()?;
    let error = game
        .load(&quadrille_ecs::Save::from_value(&tree)?)
        .unwrap_err();
    assert!(error.to_string().contains("side world `cellar`"), "{error}");
    assert_eq!(game.checksum()?, before);
    Ok(())
}

#[test]
fn a_side_world_that_the_game_lacks_is_kept_and_one_that_the_save_lacks_starts() -> Result {
    let folder = tempdir()?;
    let (mut full, mut lone) = (arena(folder.path()), lone_arena(folder.path()));
    let mut newer = arena(folder.path());
    newer.load(&lone.save()?)?;
    newer.run_ticks(30)?;
    assert!(!newer.side("cellar").unwrap().world().is_empty());

    full.run_ticks(10)?;
    lone.load(&full.save()?)?;
    assert!(lone.save()?.diff(&full.save()?)?.is_empty());
    Ok(())
}

#[test]
fn another_game_that_loads_and_saves_keeps_all_of_the_save() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    game.set_version("1.2");
    game.run_ticks(10)?;
    let mut save = game.save()?;
    (save.metadata_mut()).insert("place".into(), "The cave".into());

    let mut other = quadrille_testing::game("Other");
    other.set_version("7");
    other.add_side("cellar", quadrille_testing::game(""), |_, _| Ok(()))?;
    other.load(&save)?;
    let again = other.save()?;
    assert_eq!(again.metadata(), save.metadata());
    let differences = save.diff(&again)?;
    assert!(differences.is_empty(), "{differences:?}");

    let mut resumed = arena(folder.path());
    resumed.load(&again)?;
    resumed.run_ticks(10)?;
    game.run_ticks(10)?;
    assert_eq!(resumed.checksum()?, game.checksum()?);
    Ok(())
}

#[test]
fn a_game_takes_over_the_saves_of_its_old_title() -> Result {
    let mut saves = Vec::new();
    for title in ["Old", "New"] {
        let mut game = quadrille_testing::game(title);
        game.add_systems(Tick, |_: Local<u32>| {})?;
        saves.iter().try_for_each(|save| game.load(save))?;
        saves.push(game.save()?);
    }
    assert_eq!(saves[1].metadata()["game"], "New");
    Ok(())
}

#[test]
fn a_load_that_cannot_tell_two_systems_apart_changes_nothing() -> Result {
    fn count(mut runs: Local<u32>) {
        *runs += 1;
    }
    let [mut old, mut new, mut twin] = [1, 2, 2].map(|copies| {
        let mut game = quadrille_testing::game("Counter");
        (0..copies).for_each(|_| game.add_systems(Tick, count).unwrap());
        game.run_ticks(3).unwrap();
        game
    });
    let error = new.load(&old.save()?).unwrap_err().to_string();
    assert!(error.starts_with("cannot tell whether"), "{error}");
    new.run_ticks(1)?;
    twin.run_ticks(1)?;
    assert_eq!(new.checksum()?, twin.checksum()?);
    Ok(())
}

#[test]
fn a_resource_that_is_new_to_the_game_gets_its_default_and_a_removed_one_stays_away() -> Result {
    let folder = tempdir()?;
    let mut game = lone_arena(folder.path());
    game.start()?;
    game.world_mut().remove_resource::<Tally>();
    let mut save = game.save()?;
    game.load(&save)?;
    assert!(!game.world().has_resource::<Tally>());
    // As a release that had never heard of it wrote the save.
    save.metadata_mut()
        .insert("quadrille:absent".into(), String::new());
    game.load(&save)?;
    assert_eq!(tally(&game).starts, 0);
    Ok(())
}

#[test]
fn the_save_of_a_bare_world_can_be_played() -> Result {
    let (mut world, mut game) = (World::new(), quadrille_testing::game(""));
    let ball = world.spawn((Position::default(), Velocity::new(60.0, 0.0)));
    game.load(&world.save()?)?;
    game.run_ticks(2)?;
    assert_eq!(game.world().get(ball), Some(&Position::new(2.0, 0.0)));
    game.draw_still().map(drop)
}

#[test]
fn a_slot_that_a_system_saved_goes_on_as_the_game_did_in_this_run_and_the_next() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    game.run_ticks(20)?;
    tap(&mut game, Key::F5);
    game.run_ticks(30)?;
    let expected = game.checksum()?;
    for mut game in [game, arena(folder.path())] {
        tap(&mut game, Key::F9);
        let outcomes = game.world().resource::<Saves>()?.outcomes();
        assert_eq!(outcomes, [SaveOutcome::Loaded("quick".into())]);
        game.run_ticks(30)?;
        assert_eq!(game.checksum()?, expected);
    }
    Ok(())
}

#[test]
fn slots_are_listed_with_their_notes_and_a_damaged_one_hides_no_other() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    game.set_version("1.2");
    ask(&mut game, |saves| {
        saves.save_with("../Before the boss", [("place", "cave"), ("tick", "wrong")]);
        saves.save("bad");
        saves.save("old");
    });
    fs::write(folder.path().join("data/slot-bad.save"), "junk")?;
    let outcomes = ask(&mut game, |saves| {
        saves.remove("old");
        saves.list();
    });
    let [SaveOutcome::Removed(_), SaveOutcome::Listed(slots)] = &outcomes[..] else {
        panic!("{outcomes:?}")
    };
    let [good, bad] = &slots[..] else {
        panic!("{slots:?}")
    };
    assert_eq!((&*good.name, &good.damage), ("../Before the boss", &None));
    assert_eq!(
        format!("{:?}", good.metadata),
        r#"{"game": "Arena", "place": "cave", "tick": "1", "version": "1.2"}"#
    );
    assert!(bad.damage.as_ref().unwrap().contains("cut short"));
    assert_eq!(ask(&mut game, |_| {}), []);
    Ok(())
}

#[test]
fn a_failed_request_reaches_the_game_and_does_not_end_it() -> Result {
    let folder = tempdir()?;
    fs::write(folder.path().join("data"), "a file in the folder's place")?;
    let mut game = lone_arena(folder.path());
    let outcomes = ask(&mut game, |saves| {
        saves.save("one");
        saves.load("two");
        saves.save("");
    });
    let slots = outcomes.iter().map(|outcome| match outcome {
        SaveOutcome::Failed { slot, .. } => slot.as_deref(),
        _ => None,
    });
    assert!(
        slots.eq([Some("one"), Some("two"), Some("")]),
        "{outcomes:?}"
    );
    game.run_ticks(3)?;
    assert_eq!((tally(&game).failures, game.tick_count()), (3, 4));
    Ok(())
}

#[test]
fn a_level_cannot_ask_for_anything_of_the_slots() -> Result {
    let folder = tempdir()?;
    let mut game = lone_arena(folder.path());
    tap(&mut game, Key::F5);
    let level = r#"{ "resources": { "saves": { "requests": [{ "Remove": "quick" }] } } }"#;
    fs::write(folder.path().join("level.json"), level)?;
    _ = game.spawn_level(folder.path().join("level.json"));
    game.tick()?;
    assert_eq!(game.save_folder()?.list()?.len(), 1);
    Ok(())
}

#[test]
fn a_save_asked_for_beside_a_switch_to_a_dumped_level_is_made() -> Result {
    let folder = tempdir()?;
    let mut game = lone_arena(folder.path());
    game.start()?;
    fs::write(
        folder.path().join("dump.json"),
        quadrille_level::dump(game.world())?,
    )?;
    game.world_mut()
        .resource_mut::<Scenes>()?
        .switch("dump.json");
    assert_eq!(
        ask(&mut game, |saves| saves.save("auto")),
        [SaveOutcome::Saved("auto".into())]
    );
    Ok(())
}

fn bonus(game: &mut Game) -> Result<Option<u32>> {
    game.start()?;
    game.world().resource::<Profile>()?.get("bonus")
}

#[test]
fn the_profile_outlasts_a_load_a_restore_and_the_run() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    let beginning = game.snapshot()?;
    for key in [Key::P, Key::F5, Key::P, Key::F9] {
        tap(&mut game, key);
    }
    game.restore(&beginning)?;
    assert_eq!(bonus(&mut game)?, Some(2));
    assert_eq!(bonus(&mut arena(folder.path()))?, Some(2));

    game.add_systems(Frame, |mut profile: ResMut<Profile>| {
        profile.remove("bonus")
    })?;
    game.frame()?;
    assert_eq!(bonus(&mut arena(folder.path()))?, None);
    Ok(())
}

#[test]
fn a_damaged_profile_is_reported_and_kept_and_new_values_hold_for_the_run() -> Result {
    let folder = tempdir()?;
    let file = folder.path().join("data/profile.json");
    fs::create_dir(folder.path().join("data"))?;
    fs::write(&file, "{ oops")?;
    let mut game = lone_arena(folder.path());
    assert!(
        bonus(&mut game)
            .unwrap_err()
            .to_string()
            .contains("profile.json:1")
    );
    game.add_systems(Tick, |mut profile: ResMut<Profile>| {
        profile.set("bonus", &9)
    })?;
    game.run_ticks(2)?;
    assert_eq!((bonus(&mut game)?, tally(&game).failures), (Some(9), 1));
    assert_eq!(fs::read(file)?, b"{ oops");
    Ok(())
}

#[test]
fn two_copies_of_a_game_see_and_keep_each_others_profile_writes() -> Result {
    let folder = tempdir()?;
    let mut games = [(); 2].map(|()| lone_arena(folder.path()));
    // Each of these adds one to the value that it reads.
    for (turn, start) in [0, 1, 0, 1].into_iter().zip([10, 20, 30, 40]) {
        games[turn].save_folder()?.profile()?.set("bonus", &start)?;
        tap(&mut games[turn], Key::P);
        tap(&mut games[turn], Key::P);
        games[1 - turn].tick()?;
        assert_eq!(bonus(&mut games[1 - turn])?, Some(start + 2));
    }
    Ok(())
}

#[test]
fn a_value_that_is_set_in_every_tick_goes_to_the_disk_once() -> Result {
    let folder = tempdir()?;
    let mut game = lone_arena(folder.path());
    let value = (0.3f32, Key::W, Tally::default(), Some(vec![1u8]), -1i64);
    game.add_systems(Tick, move |mut it: ResMut<Profile>| it.set("all", &value))?;
    game.tick()?;
    let lock = folder.path().join("data/profile.lock");
    fs::remove_file(&lock)?;
    game.run_ticks(5)?;
    assert!(!lock.exists());
    Ok(())
}

#[test]
fn a_game_that_starts_clears_what_a_kill_left_in_its_folder() -> Result {
    let folder = tempdir()?;
    let left = folder.path().join("data/.slot-old.save.x7Kq2B");
    fs::create_dir(folder.path().join("data"))?;
    fs::write(&left, "half a save")?;
    lone_arena(folder.path()).start()?;
    assert!(!left.exists());
    Ok(())
}
