//! A tick that fails may leave a broken world, so it changes no slot.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use tempfile::tempdir;

use crate::arena::Disk;

fn change_slots(mut saves: ResMut<Saves>) {
    saves.save("auto");
    saves.remove("other");
}

fn fail() -> Result {
    Err(Error::new("a bug"))
}

/// A game with two slots in use, and their files' bytes.
fn with_slots(folder: &Path) -> Result<(Game, impl Fn() -> [Vec<u8>; 2])> {
    let mut game = quadrille_testing::game("Game");
    game.set_platform(Disk(folder.to_owned()));
    let save = World::new().save()?;
    for slot in ["auto", "other"] {
        game.save_folder()?.write(slot, &save)?;
    }
    let file = |slot| folder.join(format!("data/slot-{slot}.save"));
    Ok((game, move || {
        ["auto", "other"].map(|slot| fs::read(file(slot)).unwrap())
    }))
}

fn failed_slots(game: &Game) -> Vec<&str> {
    let outcomes = game.world().resource::<Saves>().unwrap().outcomes();
    Vec::from_iter(outcomes.iter().filter_map(|outcome| match outcome {
        SaveOutcome::Failed { slot, .. } => slot.as_deref(),
        _ => None,
    }))
}

const FAULTS: [fn(&mut Game) -> Result; 4] = [
    |game| game.add_systems(Tick, fail),
    |game| {
        game.add_systems(Tick, |mut scenes: ResMut<Scenes>| {
            scenes.load("missing.json")
        })
    },
    |game| {
        let mut side = quadrille_testing::game("");
        side.add_systems(Tick, fail)?;
        game.add_side("side", side, |_, _| Ok(())).map(drop)
    },
    |game| (game.add_side("side", quadrille_testing::game(""), |_, _| fail())).map(drop),
];

#[test]
fn a_tick_that_fails_in_any_way_changes_no_slot_and_its_replay_agrees() -> Result {
    for add_fault in FAULTS {
        let folder = tempdir()?;
        let new_game = || {
            let (mut game, slots) = with_slots(folder.path())?;
            game.add_systems(Tick, change_slots)?;
            add_fault(&mut game).map(|()| (game, slots))
        };
        let ((mut game, slots), (mut again, _)) = (new_game()?, new_game()?);
        let before = slots();
        game.record()?;
        let error = game.tick().unwrap_err().to_string();
        assert_eq!(
            (slots(), failed_slots(&game)),
            (before, vec!["auto", "other"])
        );

        again.play(game.recording()?)?;
        assert_eq!(again.tick().unwrap_err().to_string(), error);
        assert_eq!(again.checksum()?, game.checksum()?);
    }
    Ok(())
}

#[test]
fn a_start_that_fails_changes_no_slot() -> Result {
    let folder = tempdir()?;
    let (mut game, slots) = with_slots(folder.path())?;
    let before = slots();
    game.add_systems(Start, (change_slots, fail))?;
    assert!(game.start().is_err());
    assert_eq!(
        (slots(), failed_slots(&game)),
        (before, vec!["auto", "other"])
    );
    Ok(())
}

#[test]
fn the_requests_of_a_tick_that_panicked_are_not_served_by_the_next() -> Result {
    let folder = tempdir()?;
    let (mut game, slots) = with_slots(folder.path())?;
    let before = slots();
    game.add_systems(Tick, |input: Res<Input>, saves: ResMut<Saves>| {
        if input.held(Key::X) {
            change_slots(saves);
            panic!("a bug");
        }
    })?;
    game.controls().press(Key::X);
    assert!(catch_unwind(AssertUnwindSafe(|| game.tick())).is_err());
    game.controls().release(Key::X);
    game.run_ticks(2)?;
    assert_eq!(slots(), before);
    Ok(())
}
