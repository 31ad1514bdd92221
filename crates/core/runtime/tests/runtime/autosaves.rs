//! A slot that a frame's tick saves is written on another thread, and no tick can tell.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille_ecs::prelude::*;
use quadrille_save::SaveFolder;
use quadrille_testing::TestClock;
use quadrille_testing::prelude::*;
use serde::Serializer;
use tempfile::tempdir;

#[derive(Clone)]
struct Machine {
    folder: PathBuf,
    clock: TestClock,
    /// Whether each look at the clock moves it on, as a real one would seem to.
    clock_runs: Arc<AtomicBool>,
}

impl Platform for Machine {
    fn now(&self) -> Duration {
        (self.clock).pass(self.clock_runs.load(Ordering::Relaxed).into());
        self.clock.now()
    }

    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(&self.folder))
    }
}

/// While a test holds the lock, the other thread cannot finish a save.
#[resource]
#[derive(Default)]
struct Gate(
    #[serde(serialize_with = "pass", skip_deserializing)] Arc<Mutex<()>>,
    u8,
);

fn pass<S: Serializer>(gate: &Arc<Mutex<()>>, output: S) -> Result<S::Ok, S::Error> {
    if std::thread::current().name() == Some("quadrille-save") {
        drop(gate.lock());
    }
    output.serialize_unit()
}

/// Every outcome that a tick has seen, with that tick.
#[resource]
#[derive(Default)]
struct Seen(Vec<String>);

fn watch(time: Res<Time>, saves: Res<Saves>, mut seen: ResMut<Seen>) {
    for outcome in saves.outcomes() {
        let text = match outcome {
            SaveOutcome::Listed(slots) => {
                let ticks = slots
                    .iter()
                    .map(|slot| (&slot.name, &slot.metadata["tick"]));
                format!("{:?}", Vec::from_iter(ticks))
            }
            other => format!("{other:?}"),
        };
        seen.0.push(format!("{}: {text}", time.tick()));
    }
}

/// A game that ticks every 20 ms, and makes the requests that `ask` makes of each tick's number.
fn game(folder: &Path, threads: usize, ask: fn(u64, &mut Saves)) -> (Game, Machine) {
    let machine = Machine {
        folder: folder.into(),
        clock: TestClock::default(),
        clock_runs: Arc::default(),
    };
    let mut game = Game::new("Autosave");
    game.set_platform(machine.clone());
    game.set_threads(threads);
    quadrille_testing::time(&mut game).set_rate(50.0).unwrap();
    game.world_mut().insert_resource(Seen::default());
    let system = move |time: Res<Time>, mut saves: ResMut<Saves>| ask(time.tick(), &mut saves);
    game.add_systems(Tick, system).unwrap();
    (game, machine)
}

fn frames(count: usize, game: &mut Game, machine: &Machine) {
    for _ in 0..count {
        game.frame().unwrap();
        machine.clock.pass(20);
    }
}

fn add_gate(game: &mut Game) -> Arc<Mutex<()>> {
    let gate = Gate::default();
    game.world_mut().insert_resource(gate.clone());
    gate.0
}

fn save_once(tick: u64, saves: &mut Saves) {
    if tick == 1 {
        saves.save("auto");
    }
}

fn saved_tick(folder: &Path) -> Option<String> {
    Some(SaveFolder::at(folder).read("auto").ok()?.metadata()["tick"].clone())
}

#[test]
fn ticks_go_on_while_a_slot_is_written_and_dropping_the_game_finishes_it() -> Result {
    let folder = tempdir()?;
    let (mut game, machine) = game(folder.path(), 2, save_once);
    let gate = add_gate(&mut game);
    game.record_recent()?;
    let closed = gate.lock();
    frames(10, &mut game, &machine);
    assert_eq!((game.tick_count(), saved_tick(folder.path())), (9, None));
    drop((closed, game));
    assert_eq!(saved_tick(folder.path()).unwrap(), "2");
    Ok(())
}

#[test]
fn frames_go_on_without_a_tick_that_would_wait_for_the_outcome() -> Result {
    let folder = tempdir()?;
    let (mut game, machine) = game(folder.path(), 2, save_once);
    let gate = add_gate(&mut game);
    game.add_systems(Tick, watch)?;
    let closed = gate.lock();
    machine.clock_runs.store(true, Ordering::Relaxed);
    frames(10, &mut game, &machine);
    assert_eq!(game.tick_count(), 2);
    drop(closed);
    game.wait_for_saves();
    frames(2, &mut game, &machine);
    assert_eq!(game.world().resource::<Seen>()?.0, [r#"2: Saved("auto")"#]);
    Ok(())
}

#[test]
fn ticks_that_waited_for_a_slot_are_caught_up_as_far_as_any_are() -> Result {
    // A quarter of a second is 13 ticks.
    for (waited, speed, caught_up) in [(5, 1.0, 5), (40, 1.0, 14), (5, 0.0, 0)] {
        let folder = tempdir()?;
        let (mut game, machine) = game(folder.path(), 2, save_once);
        let gate = add_gate(&mut game);
        game.add_systems(Tick, watch)?;
        let closed = gate.lock();
        frames(3, &mut game, &machine);
        machine.clock_runs.store(true, Ordering::Relaxed);
        let began = machine.clock.now();
        for frame in 1..waited {
            game.frame()?;
            let spent = (machine.clock.now() - began).as_millis() as u64;
            machine.clock.pass(20 * frame - spent);
        }
        machine.clock_runs.store(false, Ordering::Relaxed);
        assert_eq!(game.tick_count(), 2);
        drop(closed);
        game.wait_for_saves();
        game.frame_at(speed)?;
        assert_eq!(game.tick_count(), 2 + caught_up, "{waited} at {speed}");
    }
    Ok(())
}

#[test]
fn a_frame_system_waits_for_no_outcome_and_gets_it_once_it_is_there() -> Result {
    let folder = tempdir()?;
    let (mut game, machine) = game(folder.path(), 2, save_once);
    let (gate, seen) = (add_gate(&mut game), Arc::new(Mutex::new(Vec::new())));
    let own = Arc::clone(&seen);
    let notice = move |saves: Res<Saves>| own.lock().unwrap().extend_from_slice(saves.outcomes());
    game.add_systems(Frame, notice)?;
    let closed = gate.lock();
    frames(10, &mut game, &machine);
    assert_eq!((game.tick_count(), seen.lock().unwrap().len()), (9, 0));
    drop(closed);
    game.wait_for_saves();
    frames(3, &mut game, &machine);
    assert_eq!(*seen.lock().unwrap(), [SaveOutcome::Saved("auto".into())]);
    Ok(())
}

#[test]
fn a_game_that_has_once_read_an_outcome_in_a_tick_drops_no_frame_for_later_ones() -> Result {
    let folder = tempdir()?;
    let (mut game, machine) = game(folder.path(), 2, |tick, saves| match tick {
        1 | 5 => saves.save("auto"),
        2 | 6 => assert_eq!(saves.outcomes().len(), 1),
        _ => {}
    });
    let gate = add_gate(&mut game);
    frames(6, &mut game, &machine);
    let _closed = gate.lock();
    machine.clock_runs.store(true, Ordering::Relaxed);
    frames(5, &mut game, &machine);
    assert_eq!(game.tick_count(), 6);
    Ok(())
}

#[test]
fn a_snapshot_that_checks_writes_does_not_wait_for_the_slot() -> Result {
    let folder = tempdir()?;
    let (mut game, machine) = game(folder.path(), 2, save_once);
    let gate = add_gate(&mut game);
    game.world_mut().set_write_checks(true);
    let _closed = gate.lock();
    frames(3, &mut game, &machine);
    game.snapshot()?;
    game.snapshot()?;
    assert_eq!((game.tick_count(), saved_tick(folder.path())), (2, None));
    Ok(())
}

#[test]
fn a_value_that_panics_fails_the_save_with_any_number_of_threads() -> Result {
    #[resource]
    struct Brittle(#[serde(serialize_with = "shatter")] u8);
    fn shatter<S: Serializer>(_: &u8, _: S) -> Result<S::Ok, S::Error> {
        panic!("a bug")
    }
    for threads in [1, 2] {
        let folder = tempdir()?;
        let (mut game, machine) = game(folder.path(), threads, save_once);
        game.world_mut().set_write_checks(false);
        game.add_systems(Tick, watch)?;
        game.start()?;
        game.world_mut().insert_resource(Brittle(0));
        frames(4, &mut game, &machine);
        assert_eq!(
            game.world().resource::<Seen>()?.0,
            [
                r#"2: Failed { slot: Some("auto"), cause: "the game panicked while it was being saved" }"#
            ]
        );
    }
    Ok(())
}

#[test]
fn with_one_thread_or_by_hand_the_slot_is_written_when_the_tick_ends() -> Result {
    for threads in [1, 2] {
        let folder = tempdir()?;
        let (mut game, machine) = game(folder.path(), threads, save_once);
        let gate = add_gate(&mut game);
        let _closed = gate.lock();
        match threads {
            1 => frames(3, &mut game, &machine),
            _ => game.run_ticks(2)?,
        }
        assert_eq!(saved_tick(folder.path()).unwrap(), "2");
    }
    Ok(())
}

#[test]
fn outcomes_checksums_and_replays_are_those_of_one_thread() -> Result {
    let ask = |tick, saves: &mut Saves| match tick {
        0..3 => saves.save("auto"),
        3 | 8 => saves.list(),
        4 => saves.save("blocked"),
        5 => saves.save(""),
        6 => saves.save("other"),
        7 => saves.remove("other"),
        9 => ["one", "two"].into_iter().for_each(|slot| saves.save(slot)),
        _ => {}
    };
    let (folder, mut runs) = (tempdir()?, Vec::new());
    let folder = folder.path().join("data");
    for threads in [1, 2] {
        fs::create_dir_all(folder.join("slot-blocked.save"))?;
        let new_game = || {
            let (mut game, machine) = game(&folder, threads, ask);
            game.add_systems(Tick, watch).map(|()| (game, machine))
        };
        let (mut game, machine) = new_game()?;
        game.record_recent()?;
        frames(13, &mut game, &machine);
        let replay = game.recording()?.to_bytes()?;
        fs::remove_dir_all(&folder)?;

        let mut again = new_game()?.0;
        again.play(Replay::from_bytes("", &replay)?)?;
        again.run_ticks(100)?;
        assert_eq!(
            (again.checksum()?, folder.exists()),
            (game.checksum()?, false)
        );
        runs.push((
            game.world().resource::<Seen>()?.0.clone(),
            game.tick_count(),
        ));
    }
    assert_eq!(runs[0], runs[1]);
    let seen = &runs[1].0;
    assert_eq!((seen.len(), &*seen[3]), (11, r#"4: [("auto", "3")]"#));
    assert!(seen[4].starts_with("5: Failed") && seen[4].contains("cannot write"));
    Ok(())
}

#[test]
fn a_load_in_the_next_tick_finds_the_save() -> Result {
    let folder = tempdir()?;
    let (mut game, machine) = game(folder.path(), 2, |tick, saves| match tick {
        1 => saves.save("auto"),
        2 => saves.load("auto"),
        _ => {}
    });
    frames(4, &mut game, &machine);
    assert!(game.world().resource::<Saves>()?.has_loaded());
    assert_eq!(game.world().resource::<Time>()?.tick(), 2);
    Ok(())
}

#[test]
fn a_panic_in_a_later_tick_does_not_lose_the_save() -> Result {
    let folder = tempdir()?;
    let run = AssertUnwindSafe(|| {
        let (mut game, machine) = game(folder.path(), 2, |tick, saves| {
            assert!(tick < 2, "a bug");
            save_once(tick, saves);
        });
        let gate = add_gate(&mut game);
        let _closed = gate.lock();
        frames(4, &mut game, &machine);
    });
    assert!(catch_unwind(run).is_err());
    assert_eq!(saved_tick(folder.path()).unwrap(), "2");
    Ok(())
}
