//! The determinism check, on sound games and on planted faults.
#![allow(clippy::disallowed_types)]

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use tempfile::tempdir;

use crate::arena::*;

#[component]
#[derive(Default)]
struct Mood {
    value: u64,
    #[serde(skip)]
    grudge: u64,
}

type Moods<'w> = Query<'w, &'static mut Mood>;

/// `/bat` has a mood, and the fault runs from tick 3 on, between two sound systems.
fn planted<M>(fault: impl IntoSystems<M>) -> Game {
    let mut game = quadrille_testing::game("");
    let world = game.world_mut();
    world.spawn((Position::default(), Velocity::new(1.0, 1.0)));
    let bat = world.spawn(Mood::default());
    world.set_name(bat, "bat").unwrap();
    let calm = || |mut moods: Moods| moods.for_each(|mood| mood.value /= 2);
    let fault = fault.run_if(|time: Res<Time>| time.tick() >= 3);
    (game.add_systems(Tick, (calm().named("before"), fault, calm().named("after")))).unwrap();
    game
}

#[track_caller]
fn assert_found(mut game: Game, ticks: u64, parts: &[&str]) {
    let error = game.check_determinism(ticks).unwrap_err().to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

const BATS_MOOD: &str = "\n  entity 256v1 (/bat): mood.value: ";

#[test]
fn the_order_of_a_hash_map_is_found() {
    fn choose(mut moods: Moods) {
        let options = HashMap::<_, _>::from_iter((0..64u64).map(|number| (number, ())));
        let mix = |sum: u64, number: &u64| sum.wrapping_mul(67).wrapping_add(*number);
        moods.for_each(|mood| mood.value = options.keys().fold(0, mix));
    }
    assert_found(
        planted(choose),
        10,
        &["at tick 3, after system `choose`, a second run", BATS_MOOD],
    );
}

#[test]
fn the_wall_clock_is_found() {
    fn glance(mut moods: Moods) {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap();
        moods.for_each(|mood| mood.value = now.as_nanos() as u64);
    }
    assert_found(
        planted(glance),
        10,
        &["at tick 3, after system `glance`", BATS_MOOD],
    );
}

#[test]
fn a_static_is_found_even_if_it_acts_only_once() {
    fn count(mut moods: Moods) {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        moods.for_each(|mood| mood.value = CALLS.fetch_add(1, Relaxed));
    }
    fn greet(mut moods: Moods) {
        static GREETED: AtomicBool = AtomicBool::new(false);
        moods.for_each(|mood| mood.value += u64::from(GREETED.swap(true, Relaxed)));
    }
    assert_found(
        planted(count),
        10,
        &["at tick 3, after system `count`", BATS_MOOD],
    );
    assert_found(
        planted(greet),
        10,
        &["at tick 3, after system `greet`", BATS_MOOD],
    );
}

#[test]
fn a_skipped_field_is_found_on_the_tick_that_it_first_matters() {
    fn brood(mut moods: Moods) {
        moods.for_each(|mood| {
            mood.grudge += 1;
            mood.value += mood.grudge / 5;
        });
    }
    let parts = [
        "at tick 7, after system `brood`, a run by way of saves",
        BATS_MOOD,
        "serde(skip)",
    ];
    assert_found(planted(brood), 10, &parts);
}

#[test]
fn transient_data_that_matters_is_found() {
    fn hoard(mut moods: Moods, mut calls: Local<Transient<u64>>) {
        calls.0 += 1;
        moods.for_each(|mood| mood.value = calls.0);
    }
    let parts = [
        "at tick 4, after system `hoard`, a run by way of snapshots",
        BATS_MOOD,
    ];
    assert_found(planted(hoard), 10, &parts);
}

#[test]
fn a_result_that_depends_on_the_threads_is_found() {
    fn split(world: &mut World) {
        let threads = world.threads() as u64;
        world
            .query::<&mut Mood>()
            .for_each(|mood| mood.value = threads);
    }
    let parts = [
        "at tick 3, after system `split`, a run on several threads",
        BATS_MOOD,
    ];
    assert_found(planted(split), 10, &parts);
}

#[test]
fn a_fault_that_shows_only_with_systems_side_by_side_names_those_that_write_the_value() {
    /// Stands in for a race: it acts in the fourth run, which is that one.
    fn race(mut moods: Moods) {
        static RUNS: AtomicU64 = AtomicU64::new(0);
        moods.for_each(|mood| mood.value = 8 + 8 * u64::from(RUNS.fetch_add(1, Relaxed) == 3));
    }
    let parts = [
        "at tick 3, after system `race` or system `after`, a run on several",
        BATS_MOOD,
    ];
    assert_found(planted(race.cost(Duration::from_millis(1))), 4, &parts);
}

/// The fault runs from tick 3 on, between two sound rules that write the same value, and all three
/// are fused over eight pages.
fn planted_among_rules<M>(fault: impl IntoSystems<M>) -> Game {
    let mut game = quadrille_testing::game("");
    game.set_threads(4);
    (game
        .world_mut()
        .spawn_batch((0..2048).map(|_| Mood::default())))
    .for_each(drop);
    let cheer = |mood: &mut Mood| mood.value += 1;
    let fault = fault.run_if(|time: Res<Time>| time.tick() >= 3);
    (game.add_systems(Tick, (cheer.named("before"), fault, cheer.named("after")))).unwrap();
    game
}

#[test]
fn of_several_fused_rules_the_one_that_reads_a_static_is_named() {
    fn count(mood: &mut Mood) {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        mood.value += CALLS.fetch_add(1, Relaxed);
    }
    let parts = [
        "at tick 3, after system `count`, a second run",
        "entity 0v1: mood.value: ",
    ];
    assert_found(planted_among_rules(count), 5, &parts);
}

#[test]
fn of_several_fused_rules_the_one_that_depends_on_its_thread_is_named() -> Result {
    static HAS_HELPERS: AtomicBool = AtomicBool::new(false);
    static HELPER_CAME: AtomicBool = AtomicBool::new(false);
    let (main, give_up) = (
        thread::current().id(),
        Instant::now() + Duration::from_secs(60),
    );
    let stray = move |mood: &mut Mood| {
        if thread::current().id() != main {
            HELPER_CAME.store(true, Relaxed);
            mood.value = 0;
        }
        // The first thread would otherwise be through before another has woken.
        while HAS_HELPERS.load(Relaxed) && !HELPER_CAME.load(Relaxed) && Instant::now() < give_up {
            thread::yield_now();
        }
    };
    let mut game = planted_among_rules(stray.named("stray"));
    game.add_systems(Tick, |world: &mut World| {
        HAS_HELPERS.store(world.threads() > 1, Relaxed)
    })?;
    assert_found(
        game,
        5,
        &["at tick 3, after system `stray`, a run on several threads"],
    );
    Ok(())
}

#[test]
fn sound_rules_that_draw_random_numbers_pass() -> Result {
    let roll = |mood: &mut Mood, mut rng: Rng| mood.value += rng.range(0..100);
    assert_eq!(planted_among_rules(roll).check_determinism(5)?, 5);
    Ok(())
}

#[test]
fn a_change_through_a_shared_reference_is_found_in_a_world_of_any_size() -> Result {
    #[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
    struct Atomic(AtomicU64);
    impl Clone for Atomic {
        fn clone(&self) -> Self {
            Self(self.0.load(Relaxed).into())
        }
    }
    #[component]
    #[derive(Default)]
    struct Bites(Atomic);
    fn bite(bitten: Query<&Bites, With<Mood>>) {
        (bitten.iter()).for_each(|bites| bites.0.0.store(1, Relaxed));
    }
    for bystanders in [0, 5000] {
        let mut game = planted(bite);
        let world = game.world_mut();
        let bat = world.query_filtered::<Entity, With<Mood>>().single()?;
        world.insert(bat, Bites::default())?;
        (world.spawn_batch((0..bystanders).map(|_| Bites::default()))).for_each(drop);
        let text = "at tick 3: `Bites` of entity 256v1 (/bat) changed without being written";
        assert_found(game, 10, &[text]);
    }
    Ok(())
}

fn stamp(mut moods: Moods) {
    static STAMPS: AtomicU64 = AtomicU64::new(0);
    moods.for_each(|mood| mood.value = STAMPS.fetch_add(1, Relaxed));
}

#[test]
fn a_fault_in_start_or_in_a_side_world_is_found() -> Result {
    let mut game = planted(|| {});
    game.add_systems(Start, stamp)?;
    assert_found(game, 10, &["in `Start`, after system `stamp`", BATS_MOOD]);

    let mut game = quadrille_testing::game("");
    game.add_side("loft", planted(stamp), |_, _| Ok(()))?;
    assert_found(
        game,
        10,
        &[
            "at tick 3, after system `stamp` of side world `loft`",
            BATS_MOOD,
        ],
    );
    Ok(())
}

#[test]
fn a_late_fault_in_a_world_too_large_to_keep_is_named_in_full() -> Result {
    #[component]
    #[derive(Default)]
    struct Ballast {
        #[serde(skip)]
        _weight: [[u128; 16]; 16],
    }
    let mut game = planted(stamp.run_if(|time: Res<Time>| time.tick() == 19));
    _ = (game
        .world_mut()
        .spawn_batch((0..1024).map(|_| Ballast::default())))
    .count();
    game.add_systems(Tick, |mut all: Query<&mut Ballast>| all.for_each(|_| {}))?;
    assert_found(game, 20, &["at tick 19, after system `stamp`", BATS_MOOD]);
    Ok(())
}

#[test]
fn a_sound_game_passes_ends_as_a_plain_run_does_and_writes_its_files_once() -> Result {
    let script = "2 press P\n4 press F5\n6 press Space\n9 press F9";
    let folders = [tempdir()?, tempdir()?];
    let [mut plain, mut checked] = folders.each_ref().map(|folder| arena(folder.path()));
    for game in [&mut plain, &mut checked] {
        game.set_script(InputScript::parse("", script)?);
        game.set_threads(3);
    }
    plain.run_ticks(30)?;
    assert_eq!(checked.check_determinism(30)?, 30);
    assert_eq!(
        (checked.checksum()?, checked.world().threads()),
        (plain.checksum()?, 3)
    );
    assert_eq!(checked.save_folder()?.profile()?.get("bonus")?, Some(1));
    Ok(())
}

#[test]
fn a_replay_that_differs_leads_the_check_to_the_cause() -> Result {
    fn drift(mut moods: Moods) {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        moods.for_each(|mood| mood.value = 8 * CALLS.fetch_add(1, Relaxed));
    }
    let mut recorded = planted(drift);
    recorded.record()?;
    recorded.run_ticks(10)?;

    let mut same = planted(drift);
    same.play(recorded.recording()?)?;
    assert_found(same, 10, &["at tick 3, after system `drift`", BATS_MOOD]);

    let sound = |mut moods: Moods| moods.for_each(|mood| mood.value = 100);
    let mut changed = planted(sound.named("drift"));
    changed.play(recorded.recording()?)?;
    let parts = ["from the replay at tick 3:", "agree with each other"];
    assert_found(changed, 10, &parts);
    Ok(())
}
