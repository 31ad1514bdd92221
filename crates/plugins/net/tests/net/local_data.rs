//! What one machine has must not reach a match, and what a wrong guess did must leave no trace.

use quadrille_ecs::prelude::*;
use quadrille_input::Input;
use quadrille_runtime::{Exit, Frame, Profile, SaveOutcome, Saves, Scenes, Start, Tick, Time};

use crate::duel::{FIRE, duel, duel_by, offline};
use crate::rig::Rig;

#[resource]
#[derive(Default)]
struct Notes(Vec<String>);

#[test]
fn slots_and_the_profile_neither_reach_a_match_nor_suffer_from_it() {
    fn read(profile: Res<Profile>, mut notes: ResMut<Notes>) -> Result {
        notes.0.push(format!("{:?}", profile.get::<u32>("best")?));
        Ok(())
    }
    fn write(input: Res<Input>, mut profile: ResMut<Profile>) -> Result {
        let best = profile.get("best")?.unwrap_or(0u32);
        profile.set("best", &(best + u32::from(input.player(1).held(FIRE))))
    }
    fn use_slots(time: Res<Time>, mut saves: ResMut<Saves>, mut notes: ResMut<Notes>) {
        notes
            .0
            .extend(saves.outcomes().iter().map(|outcome| match outcome {
                SaveOutcome::Failed { .. } => "failed".into(),
                other => format!("{other:?}"),
            }));
        if time.tick() == 20 {
            saves.list();
            saves.load("mine");
            saves.save("new");
            saves.remove("mine");
        }
    }
    let make = |rig: &Rig| {
        let mut game = duel(rig, 2, 50);
        game.world_mut().insert_resource(Notes::default());
        game.add_systems(Start, read).unwrap();
        game.add_systems(Tick, (write, read, use_slots)).unwrap();
        game.add_systems(Frame, |mut profile: ResMut<Profile>| {
            profile.set("volume", &3)
        })
        .unwrap();
        game
    };
    let mut rig = Rig::new(80, 0);
    let game = make(&rig);
    let folder = game.save_folder().unwrap();
    folder.profile().unwrap().set("best", &1000).unwrap();
    folder.write("mine", &rig.game().save().unwrap()).unwrap();
    rig.add(game, rig.player_of(2));
    rig.add(make(&rig), rig.player_of(2));
    rig.finish();
    let checksum = rig.checksum_of(0..2);

    let notes = &rig.machines[0].game.world().resource::<Notes>().unwrap().0;
    assert_eq!(notes[..2], ["None", "Some(1)"]);
    assert_eq!(notes[23..27], ["Listed([])", "failed", "failed", "failed"]);
    let profile = folder.profile().unwrap();
    assert_eq!(
        (profile.get("best").unwrap(), profile.get("volume").unwrap()),
        (Some(1000), Some(3))
    );
    assert!(
        folder
            .list()
            .unwrap()
            .iter()
            .map(|slot| slot.name())
            .eq(["mine"])
    );

    let mut game = make(&rig);
    game.exit_after(u64::MAX);
    game.play(rig.machines[0].game.recording().unwrap())
        .unwrap();
    game.run_ticks(u64::MAX).unwrap();
    assert_eq!(game.checksum().unwrap(), checksum);
}

/// Player 1 lets go at tick 30, which player 0's machine learns only after guessing otherwise.
const HOLD: &str = "0 player 1 press fire\n30 player 1 release fire\n70 player 1 press fire";

fn holds_late(input: &Input, time: &Time) -> bool {
    time.tick() >= 31 && input.player(1).held(FIRE)
}

#[test]
fn only_a_confirmed_tick_ends_the_game() {
    fn quit(input: Res<Input>, time: Res<Time>, mut exit: ResMut<Exit>) {
        if holds_late(&input, &time) {
            exit.request();
        }
    }
    fn fail(input: Res<Input>, time: Res<Time>) -> Result {
        match holds_late(&input, &time) {
            true => Err(Error::new("too late")),
            false => Ok(()),
        }
    }
    for way in 0..3 {
        let mut rig = Rig::new(100, 0);
        for _ in 0..2 {
            let mut game = duel_by(&rig, HOLD, 900);
            match way {
                0 => game.add_systems(Tick, quit).unwrap(),
                1 => game.add_systems(Tick, fail).unwrap(),
                _ => game.exit_when(|world| {
                    holds_late(world.resource().unwrap(), world.resource().unwrap())
                }),
            }
            rig.add(game, rig.player_of(2));
        }
        rig.finish();
        assert!(rig.machines[0].network().rolled_back_ticks() > 0);
        for machine in &rig.machines {
            assert_eq!(machine.game.tick_count(), 71);
            assert!(if way == 1 {
                machine.error().contains("too late")
            } else {
                machine.outcome == Some(Ok(()))
            });
        }
    }
}

#[test]
fn scene_change_on_a_wrong_guess_is_taken_back() {
    fn travel(input: Res<Input>, time: Res<Time>, mut scenes: ResMut<Scenes>) {
        match time.tick() {
            31 if holds_late(&input, &time) => scenes.switch("missing.json"),
            32.. if time.tick().is_multiple_of(9) => scenes.switch("cave.json"),
            _ => {}
        }
    }
    let make = |rig: &Rig| {
        let mut game = duel_by(rig, HOLD, 80);
        let cave = game.platform().game_folder().join("cave.json");
        std::fs::write(cave, r#"{"position": [1, 2], "velocity": [3, 4]}"#).unwrap();
        game.add_systems(Tick, travel).unwrap();
        game
    };
    let mut rig = Rig::new(100, 0);
    for _ in 0..2 {
        rig.add(make(&rig), rig.player_of(2));
    }
    rig.finish();
    assert_eq!(rig.checksum_of(0..2), offline(make(&rig), 2));
}
