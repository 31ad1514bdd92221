//! `for_each` lends copies of small components, and values move as a page settles. A game
//! must not be able to tell.

use quadrille_ecs::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[component]
struct Total(u64, u8);
#[component]
enum Step {
    Skip,
    Add(u16),
    #[cfg(any())]
    Absent(NoSuchType),
}
#[component]
struct Flag;
#[component]
struct Scratch(Transient<u32>);
#[component(transient)]
struct Counter(AtomicU32);
#[component]
struct Log(String);

const RUNS: u64 = 12;

/// Pages with a third of their slots empty, and the number that each survivor was spawned with.
fn holey_world() -> (World, Vec<(Entity, u16)>) {
    let mut world = World::new();
    let step = |n| if n % 5 == 0 { Step::Skip } else { Step::Add(n) };
    let bundle = |n| {
        let rest = (Scratch(Transient(7)), Counter(0.into()), Log(String::new()));
        (Total(0, 0), step(n), Flag, rest)
    };
    let mut all = Vec::from_iter(world.spawn_batch((0..3000).map(bundle)).zip(0..));
    all.retain(|&(entity, n)| n % 3 != 1 || world.despawn(entity).is_err());
    (world, all)
}

fn run<M>(world: &mut World, system: impl IntoSystems<M>) {
    let mut schedule = Schedule::new();
    schedule.add(system).unwrap();
    (0..RUNS).for_each(|_| schedule.run(world).unwrap());
}

#[test]
fn a_pass_over_settled_pages_visits_in_order_and_is_undone_by_a_restore() {
    #[resource(transient)]
    #[derive(Default)]
    struct Seen {
        order: Vec<u16>,
    }
    fn add(mut query: Query<(&mut Total, &Step, &Flag)>, mut seen: ResMut<Seen>) {
        query.for_each(|(total, step, _)| {
            if let Step::Add(n) = *step {
                *total = Total(total.0 + u64::from(n), total.1 + 1);
                seen.order.push(n);
            }
        });
    }
    let (mut world, all) = holey_world();
    world.insert_resource(Seen::default());
    let before = world.snapshot();
    run(&mut world, add);

    let adding = Vec::from_iter(all.iter().map(|one| one.1).filter(|n| n % 5 != 0));
    let seen = world.resource::<Seen>().unwrap();
    assert_eq!(seen.order, adding.repeat(RUNS as usize));
    for &(entity, n) in &all {
        let (total, runs) = (
            world.get::<Total>(entity).unwrap(),
            RUNS * u64::from(n % 5 != 0),
        );
        assert_eq!((total.0, total.1), (runs * u64::from(n), runs as u8));
    }
    world.restore(&before);
    assert!(world.query::<&Total>().iter().all(|total| total.0 == 0));
}

#[test]
fn a_query_that_skips_holders_of_a_settled_page_finds_its_matches_in_place() {
    let (mut world, all) = holey_world();
    for &(entity, _) in all.iter().filter(|one| one.1 % 50 == 0) {
        world.remove::<Flag>(entity).unwrap();
    }
    run(
        &mut world,
        |mut query: Query<(&mut Total, &Step), With<Flag>>| {
            let homes = Vec::from_iter(query.iter().map(|(_, step)| ptr::from_ref(step)));
            let mut visited = Vec::new();
            query.for_each(|(_, step)| visited.push(ptr::from_ref(step)));
            assert_eq!((visited.len(), visited), (1960, homes));
        },
    );
}

/// The loop over a system's cached matches lends no copies, so only the state may choose it.
#[test]
fn which_matches_are_cached_depends_on_no_earlier_run_and_no_watcher() {
    /// For each match, whether `&Step` and `&mut Total` were copies. That tells the loops apart.
    #[resource(transient)]
    struct Copied(Vec<[bool; 2]>);
    fn visit(mut query: Query<(&mut Total, &Step)>, mut copied: ResMut<Copied>) {
        let addresses =
            |(total, step): (&Total, &Step)| (ptr::from_ref(total), ptr::from_ref(step));
        let mut homes = Vec::from_iter(query.iter().map(addresses)).into_iter();
        copied.0.clear();
        query.for_each(|(total, step)| {
            let home = homes.next().unwrap();
            copied
                .0
                .push([!ptr::eq(step, home.1), !ptr::eq(total, home.0)]);
        });
    }
    for dense_pages in [0, 3] {
        let (mut world, all) = holey_world();
        let thinned = all
            .iter()
            .filter(|one| one.1 < 3000 - dense_pages * 256 && one.1 % 50 != 0);
        world
            .despawn_batch(&Vec::from_iter(thinned.map(|one| one.0)))
            .unwrap();
        world.insert_resource(Copied(Vec::new()));
        let mut schedule = Schedule::new();
        schedule.add(visit).unwrap();
        let mut first = None;
        for run in 0..RUNS {
            if run == RUNS / 2 {
                schedule.add(|_: Query<Entity, Changed<Total>>| {}).unwrap();
            }
            schedule.run(&mut world).unwrap();
            let copied = &world.resource::<Copied>().unwrap().0;
            assert_eq!(
                copied,
                first.get_or_insert_with(|| copied.clone()),
                "run {run}"
            );
            assert_eq!(copied[0], [false; 2], "a lone match is listed");
        }
    }
}

#[test]
fn values_that_move_keep_their_owners_and_spare_their_neighbours() {
    #[component]
    struct Narrow(u32);
    #[component]
    struct Padded(u32, u8);
    #[component(transient)]
    struct Pointer(&'static u32);
    fn add(mut query: Query<(&mut Narrow, &mut Padded, &Pointer), Without<Flag>>) {
        query.for_each(|(narrow, padded, pointer)| {
            narrow.0 += padded.0 * pointer.0;
            padded.1 += 1;
        });
    }
    static FACTORS: [u32; 3] = [2, 3, 5];
    let scattered = |n: u32| n.wrapping_mul(n ^ 0x9e37_79b9) >> 9;
    let factor = |n: u32| &FACTORS[n as usize % 3];

    let mut world = World::new();
    let bundles = (0..40 * 256).map(|n| (Narrow(n), Padded(n, 0), Pointer(factor(n))));
    let mut all = Vec::from_iter(world.spawn_batch(bundles).zip(0..));
    // Pages from nearly full to nearly empty. In every other one, the query skips some holders.
    all.retain(|&(entity, n)| scattered(n) % 41 > n / 256 || world.despawn(entity).is_err());
    let is_skipped = |n: u32| n / 256 % 2 == 1 && n % 7 == 3;
    for &(entity, _) in all.iter().filter(|one| is_skipped(one.1)) {
        world.insert(entity, Flag).unwrap();
    }
    run(&mut world, add);

    for (entity, n) in all {
        let runs = if is_skipped(n) { 0 } else { RUNS as u32 };
        let padded = world.get::<Padded>(entity).unwrap();
        assert_eq!((padded.0, u32::from(padded.1)), (n, runs));
        let narrow = world.get::<Narrow>(entity).unwrap();
        assert_eq!(narrow.0, n + runs * n * factor(n));
    }
}

#[test]
fn what_changes_through_a_shared_reference_or_clones_to_something_else_is_never_copied() {
    let (mut world, all) = holey_world();
    run(&mut world, |mut query: Query<(&mut Total, &Counter)>| {
        query.for_each(|(_, counter)| _ = counter.0.fetch_add(1, Relaxed));
    });
    run(&mut world, |mut query: Query<(&mut Total, &Scratch)>| {
        query.for_each(|(total, scratch)| total.0 += u64::from(*scratch.0));
    });
    for (entity, _) in all {
        assert_eq!(
            world.get::<Counter>(entity).unwrap().0.load(Relaxed),
            RUNS as u32
        );
        assert_eq!(world.get::<Total>(entity).unwrap().0, 7 * RUNS);
    }
}

#[test]
fn a_system_with_two_ways_to_a_value_finds_it_at_one_address() {
    run(
        &mut holey_world().0,
        |mut first: Query<(&mut Total, &Step)>, second: Query<&Step>| {
            let mut again = second.iter();
            first.for_each(|(_, step)| assert!(ptr::eq(step, again.next().unwrap())));
        },
    );
}

#[test]
fn a_panic_keeps_what_was_written_to_the_smallest_values() {
    #[component]
    struct Runs(u16, u16);
    fn count(mut all: Query<&mut Runs>) {
        let mut visits = 0;
        all.for_each(|runs| {
            (runs.0, visits) = (runs.0 + 1, visits + 1);
            assert!(runs.0 != runs.1 || visits < 1900, "as planned");
        });
    }
    for fatal_run in 1..=5 {
        let (mut world, all) = holey_world();
        for (entity, _) in all {
            world.insert(entity, Runs(0, fatal_run)).unwrap();
        }
        assert!(catch_unwind(AssertUnwindSafe(|| run(&mut world, count))).is_err());
        let runs = Vec::from_iter(world.query::<&Runs>().iter().map(|runs| runs.0));
        let wanted = [vec![fatal_run; 1900], vec![fatal_run - 1; 100]];
        assert_eq!(runs, wanted.concat());
    }
}

#[test]
fn a_panic_keeps_all_that_was_written_before_it() {
    fn count(mut totals: Query<&mut Total>) {
        let mut visits = 0;
        totals.for_each(|total| {
            (total.0, visits) = (total.0 + 1, visits + 1);
            assert!(total.0 != u64::from(total.1) || visits < 1900, "as planned");
        });
    }
    fn write(mut logs: Query<&mut Log>) {
        logs.for_each(|log| {
            log.0 = "a new allocation".into();
            panic!("as planned");
        });
    }
    for fatal_run in 1..=5 {
        let (mut world, _) = holey_world();
        world
            .query::<&mut Total>()
            .for_each(|total| total.1 = fatal_run);
        assert!(catch_unwind(AssertUnwindSafe(|| run(&mut world, count))).is_err());
        let totals = Vec::from_iter(world.query::<&Total>().iter().map(|total| total.0 as u8));
        assert_eq!(
            totals,
            [vec![fatal_run; 1900], vec![fatal_run - 1; 100]].concat()
        );
    }
    let (mut world, all) = holey_world();
    assert!(catch_unwind(AssertUnwindSafe(|| run(&mut world, write))).is_err());
    assert_eq!(world.get::<Log>(all[0].0).unwrap().0, "a new allocation");
}
