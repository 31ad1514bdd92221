//! A system keeps its own state and random stream, whatever is added, removed or moved around it.

use super::*;
use proptest::prelude::{Just, ProptestConfig, Strategy, proptest};
use proptest::test_runner::RngSeed;
use quadrille_ecs::Systems;

/// What each system last reported: how often it has run, and a random number.
type ByName = Map<String, (u32, u64)>;

#[resource]
#[derive(Default)]
struct Reports(ByName);

#[resource]
struct Weather;

fn report(reports: &mut Reports, who: &str, runs: &mut u32, roll: u64) {
    *runs += 1;
    reports.0.insert(who.into(), (*runs, roll));
}

macro_rules! updates {
    ($($module:ident: $who:literal $(, $more:ty)?;)*) => {$(
        mod $module {
            use super::*;
            pub fn update(mut runs: Local<u32>, $(_: $more,)? mut rng: Rng, mut reports: ResMut<Reports>) {
                report(&mut reports, $who, &mut runs, rng.u64());
            }
        }
    )*};
}

updates! {
    waves: "waves";
    rain: "rain";
    wind: "wind", Query<Entity>;
    moved: "waves";
    grown: "waves", Res<Weather>;
}

fn spawn<T>(mut runs: Local<u32>, mut rng: Rng, mut reports: ResMut<Reports>) {
    report(
        &mut reports,
        std::any::type_name::<T>(),
        &mut runs,
        rng.u64(),
    );
}

fn closure(who: &'static str) -> Systems {
    (move |mut runs: Local<u32>, mut rng: Rng, mut reports: ResMut<Reports>| {
        report(&mut reports, who, &mut runs, rng.u64())
    })
    .into_systems()
}

mod quiet {
    pub fn update() {}
}

fn idle() {}
fn rest() {}

/// Runs the systems once on a save, or on a new world. Gives the next save, and their reports.
fn play<M>(save: Option<&Save>, systems: impl IntoSystems<M>) -> Result<(Save, ByName)> {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    schedule.add(systems)?;
    if let Some(save) = save {
        world.load(save)?;
    }
    world.insert_resource(Weather);
    world.insert_resource(Reports::default());
    schedule.run(&mut world)?;
    let save = Save::from_bytes(&world.save()?.to_bytes())?;
    Ok((save, world.resource::<Reports>()?.0.clone()))
}

/// Checks that the systems which both releases have go on as they would have in the old one, through
/// a further save too, and that the others start afresh, on streams of their own.
#[track_caller]
fn check_patch<A: IntoSystems<M>, B: IntoSystems<N>, M, N>(
    edit: impl Fn(&Save) -> Save,
    old: impl Fn() -> A,
    new: impl Fn() -> B,
) {
    let (mut unpatched, first) = play(None, old()).unwrap();
    let mut patched = edit(&unpatched);
    let mut rolls = Set::from_iter(first.values().map(|report| report.1));
    for runs in 1..=2 {
        let (expected, found);
        (unpatched, expected) = play(Some(&unpatched), old()).unwrap();
        (patched, found) = play(Some(&patched), new()).unwrap();
        rolls.extend(expected.values().map(|report| report.1));
        for (who, report) in found {
            match expected.get(&who) {
                Some(expected) => assert_eq!(report, *expected, "{who}"),
                None => assert!(report.0 == runs && !rolls.contains(&report.1), "{who}"),
            }
        }
    }
}

#[track_caller]
fn check<A: IntoSystems<M>, B: IntoSystems<N>, M, N>(old: impl Fn() -> A, new: impl Fn() -> B) {
    check_patch(Save::clone, old, new);
}

fn refusal<M, N>(old: impl IntoSystems<M>, new: impl IntoSystems<N>) -> String {
    let (save, _) = play(None, old).unwrap();
    play(Some(&save), new).unwrap_err().to_string()
}

#[test]
fn namesakes_and_generic_instances_are_added_removed_and_reordered() {
    check(|| waves::update, || (rain::update, waves::update));
    check(|| (rain::update, waves::update), || waves::update);
    check(
        || (rain::update, waves::update),
        || (waves::update, wind::update, rain::update),
    );
    check(|| spawn::<u8>, || (spawn::<i8>, spawn::<u8>));
    check(|| spawn::<u8>, || spawn::<i8>);
}

#[test]
fn a_function_that_moves_or_gains_a_parameter_keeps_its_state() {
    check(|| waves::update, || moved::update);
    check(|| waves::update, || grown::update);
    check(
        || (rain::update, waves::update),
        || (grown::update, rain::update),
    );
    check(|| waves::update, || (wind::update, moved::update));
}

#[test]
fn another_compilers_spelling_changes_nothing() {
    let respelt = |save: &Save| {
        let save = renamed(save, "{{closure}}", "{closure#0}");
        renamed(
            &renamed(&save, "Local<", "Local<'_, "),
            "patches::",
            "game::",
        )
    };
    let old = || (closure("a"), rain::update, closure("b"), waves::update);
    check_patch(respelt, old, old);
    check_patch(respelt, old, || (wind::update, old()));
}

#[test]
fn closures_are_told_apart_by_their_parameters_and_neighbours() {
    let other = || {
        |mut runs: Local<u32>, _: Res<Weather>, mut rng: Rng, mut reports: ResMut<Reports>| {
            report(&mut reports, "other", &mut runs, rng.u64())
        }
    };
    check(|| closure("a"), || (other(), closure("a")));
    check(
        || (idle, closure("a")),
        || (closure("b"), idle, closure("a")),
    );
    check(
        || (closure("a"), idle),
        || (closure("a"), idle, closure("b")),
    );
    check(
        || (closure("a"), idle, closure("b")),
        || (idle, closure("b")),
    );
    check(
        || (closure("a"), idle, closure("b")),
        || (idle, rest, closure("a"), closure("b")),
    );
    check(
        || closure("a"),
        || (closure("b").run_if(|| true), closure("a")),
    );
}

#[test]
fn state_that_could_be_either_of_two_systems_is_refused_until_they_are_named() {
    assert_eq!(
        refusal(closure("a"), (closure("b"), closure("a"))),
        "cannot tell whether the saved state of system `closure` in `main` belongs to \
         `closure` (patches::systems::closure::{{closure}}) or `closure#2` (patches::systems::closure::{{closure}})\n  \
         help: add `.named(\"closure\")` to the system that had it, if that is still there, and give the others names too"
    );
    check(
        || closure("a"),
        || (closure("b").named("b"), closure("a").named("closure")),
    );
    check(|| closure("a"), || (closure("b").named("b"), closure("a")));

    let both = || (closure("a"), closure("b"));
    assert!(refusal(both(), closure("b")).starts_with("cannot tell"));
    check(both, || closure("b").named("closure#2"));
    assert!(refusal(wind::update, grown::update).starts_with("cannot tell"));
}

#[test]
fn a_renamed_system_keeps_its_state_by_its_old_name() {
    let renamed = || (rain::update.named("rain"), closure("waves").named("update"));
    check(|| waves::update, renamed);
    check_patch(in_format_1, || waves::update, renamed);
    check(
        || waves::update,
        || (rain::update, waves::update.named("waves")),
    );
}

#[test]
fn format_1_goes_by_the_keys_while_they_agree_with_the_schedule() {
    let all = || {
        (
            closure("a"),
            || {},
            closure("b"),
            rain::update,
            waves::update,
        )
    };
    check_patch(in_format_1, all, all);
    check_patch(
        in_format_1,
        || waves::update,
        || (quiet::update, waves::update),
    );
    check_patch(
        in_format_1,
        || (quiet::update, waves::update),
        || waves::update,
    );
    mod wordy {
        use super::*;
        pub fn update(_: Local<String>, _: Rng) {}
    }
    check_patch(
        in_format_1,
        || waves::update,
        || (wordy::update, waves::update),
    );

    let old = in_format_1(&play(None, waves::update).unwrap().0);
    let error = play(Some(&old), (rain::update, waves::update)).unwrap_err();
    assert!(error.to_string().starts_with("cannot tell"), "{error}");
}

#[test]
fn a_new_parameter_takes_no_others_state() {
    mod typed {
        use super::*;
        pub fn update(
            mut new: Local<u64>,
            mut runs: Local<u32>,
            mut rng: Rng,
            mut reports: ResMut<Reports>,
        ) {
            *new += 1;
            reports.0.insert("new".into(), (*new as u32, 0));
            report(&mut reports, "waves", &mut runs, rng.u64());
        }
    }
    mod placed {
        use super::*;
        pub fn update(
            (mut new, mut dice): (Local<u32>, Rng),
            _: Res<Weather>,
            mut runs: Local<u32>,
            mut rng: Rng,
            mut reports: ResMut<Reports>,
        ) {
            report(&mut reports, "new", &mut new, dice.u64());
            report(&mut reports, "waves", &mut runs, rng.u64());
        }
    }
    fn before(_: Res<Weather>, runs: Local<u32>, rng: Rng, reports: ResMut<Reports>) {
        waves::update(runs, rng, reports);
    }
    fn twins(_: Local<u32>, _: Local<u32>, _: Rng, _: ResMut<Reports>) {}
    check(|| waves::update, || typed::update);
    check(|| typed::update, || waves::update);
    check(|| before.named("update"), || placed::update.named("update"));
    let error = refusal(waves::update, twins.named("update"));
    assert!(
        error.starts_with("cannot tell whether the saved `local` of system `main/update`"),
        "{error}"
    );
}

#[test]
fn a_new_condition_or_reader_takes_no_others_state() {
    #[component]
    struct Chest;
    #[component]
    struct Door;
    fn every_other(mut is_on: Local<bool>) -> bool {
        *is_on = !*is_on;
        *is_on
    }
    fn old(chests: Entered<With<Chest>>, mut reports: ResMut<Reports>) {
        reports
            .0
            .insert("chests".into(), (chests.iter().count() as u32, 0));
    }
    fn new(doors: Entered<With<Door>>, chests: Entered<With<Chest>>, mut reports: ResMut<Reports>) {
        reports
            .0
            .insert("doors".into(), (doors.iter().count() as u32, 0));
        old(chests, reports);
    }
    let furnish = |world: &mut World| _ = world.spawn((Chest, Door));
    let first = (
        furnish,
        old.named("open"),
        waves::update.run_if(every_other),
    );
    let (save, _) = play(None, first).unwrap();
    let second = (
        new.named("open"),
        waves::update.run_if(|| true).run_if(every_other),
    );
    let (_, reports) = play(Some(&save), second).unwrap();
    assert_eq!(
        Vec::from_iter(reports),
        [("chests".into(), (0, 0)), ("doors".into(), (1, 0))]
    );
}

#[test]
fn a_removed_systems_state_is_dropped_unless_the_save_is_another_programs() {
    let (mut save, _) = play(None, (waves::update, spawn::<u8>)).unwrap();
    let (without, _) = play(Some(&save), spawn::<u8>).unwrap();
    assert_eq!(play(Some(&without), waves::update).unwrap().1["waves"].0, 1);

    save.metadata_mut().insert("game".into(), "Waves".into());
    let expected = play(Some(&save), waves::update).unwrap().1;
    for mut save in [in_format_1(&save), save] {
        save.metadata_mut().insert("game".into(), "Waves".into());
        for _ in 0..2 {
            let (mut world, mut schedule) = (World::new(), Schedule::new());
            schedule.add(closure("other")).unwrap();
            world.load(&save).unwrap();
            world.keep_all_of(&save);
            schedule.run(&mut world).unwrap();
            save = world.save().unwrap();
        }
        assert_eq!(save.metadata()["game"], "Waves");
        assert_eq!(play(Some(&save), waves::update).unwrap().1, expected);
    }
}

#[test]
fn a_restore_brings_back_the_keys_of_its_time() {
    let (save, _) = play(None, waves::update).unwrap();
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    schedule.add((rain::update, waves::update)).unwrap();
    world.insert_resource(Reports::default());
    schedule.run(&mut world).unwrap();
    let own = world.snapshot();
    world.load(&save).unwrap();
    schedule.run(&mut world).unwrap();
    let loaded = world.snapshot();
    let mut next = |snapshot| {
        world.restore(snapshot);
        schedule.run(&mut world).unwrap();
        let reports = &world.resource::<Reports>().unwrap().0;
        (reports["rain"].0, reports["waves"].0)
    };
    assert_eq!(
        [next(&own), next(&loaded), next(&own)],
        [(2, 2), (2, 3), (2, 2)]
    );
}

#[test]
fn records_that_give_two_systems_one_key_share_no_state() {
    let both = || (rain::update, waves::update);
    let save = edited(&play(None, both()).unwrap().0, |tree| {
        replace_text(tree.field_mut("systems").unwrap(), "update#2", "update")
    });
    let reports = play(Some(&save), both()).unwrap().1;
    assert_eq!((reports["rain"].0, reports["waves"].0), (2, 1));
}

fn release(picks: &[usize]) -> Systems {
    let system = |pick: &usize| match pick {
        0 => waves::update.into_systems(),
        1 => rain::update.into_systems(),
        2 => wind::update.into_systems(),
        3 => spawn::<u8>.into_systems(),
        4 => spawn::<i8>.into_systems(),
        5 => closure("a"),
        6 => closure("b").run_if(|| true),
        _ => idle.into_systems(),
    };
    (picks.iter().map(system)).fold(().into_systems(), |all, next| (all, next).into_systems())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Default::default() })]

    #[test]
    fn systems_are_added_or_removed_in_any_order(
        all in Just(Vec::from_iter(0..8usize)).prop_shuffle(),
        count in 0..8usize,
        turn in 0..8usize,
    ) {
        let mut some = all[..count].to_vec();
        some.reverse();
        let mut all = all;
        all.rotate_left(turn);
        check(|| release(&some), || release(&all));
        check(|| release(&all), || release(&some));
    }
}

#[test]
fn state_that_may_or_may_not_have_moved_to_another_module_is_refused() {
    mod enemies {
        use super::*;
        pub fn update(_: Local<u32>, _: Query<Entity>) {}
    }
    mod doors {
        use super::*;
        pub fn update(_: Local<u32>) {}
    }
    assert!(refusal(enemies::update, doors::update).starts_with("cannot tell"));

    let (save, _) = play(None, waves::update).unwrap();
    let save = renamed(&save, "waves::update", "quiet::update");
    let error = play(Some(&save), (quiet::update, moved::update)).unwrap_err();
    assert!(error.to_string().starts_with("cannot tell"), "{error}");
}
