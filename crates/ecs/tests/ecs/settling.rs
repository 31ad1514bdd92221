//! Default storage is dense after despawns and small for rare values, and a game cannot tell.

use crate::observe::{Game, Log, say};
use quadrille_ecs::prelude::*;
use std::cell::Cell;
use std::{fmt, ptr};

#[component(name = "settling_total")]
struct Total(u64);
#[component(name = "settling_step")]
struct Step(u16);
#[component(name = "settling_map")]
struct Map([u64; 32]);

/// For each visit, how deep the stack was. That tells a query's loops apart.
#[resource(transient)]
#[derive(Default)]
struct Depths(Vec<usize>);

/// The address of a `Formatter` that the standard library makes. A local of our own would not do, as
/// AddressSanitizer moves those off the stack.
#[inline(never)]
fn stack_address() -> usize {
    let address = Cell::new(0);
    let probe = fmt::from_fn(|formatter| {
        address.set(ptr::from_ref(formatter).addr());
        Ok(())
    });
    fmt::write(&mut String::new(), format_args!("{probe}")).unwrap();
    address.get()
}

fn visit(mut query: Query<(&mut Total, &Step)>, mut depths: ResMut<Depths>) {
    let top = stack_address();
    depths.0.clear();
    query.for_each(|(total, step)| {
        total.0 += u64::from(step.0);
        depths.0.push(top.abs_diff(stack_address()));
    });
}

/// Runs the systems, and returns what `visit` saw.
fn depths<M>(world: &mut World, systems: impl IntoSystems<M>) -> Vec<usize> {
    world.set_threads(1);
    world.insert_resource(Depths::default());
    world.run(systems).unwrap();
    world.resource::<Depths>().unwrap().0.clone()
}

/// Four pages, with a third of their entities despawned.
fn holey_world() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let mut all = Vec::from_iter(world.spawn_batch((0..1024).map(|n| (Total(0), Step(n)))));
    all.retain(|&entity| entity.slot() % 3 != 1 || world.despawn(entity).is_err());
    (world, all)
}

#[test]
fn survivors_lie_side_by_side_and_run_in_the_loop_of_a_full_page() {
    let mut full = World::new();
    full.spawn_batch((0..256).map(|n| (Total(0), Step(n))));
    let slice_loop = depths(&mut full, visit)[0];

    let (mut world, all) = holey_world();
    assert_eq!(depths(&mut world, visit), vec![slice_loop; all.len()]);
    let address = |entity| ptr::from_ref(world.get::<Total>(entity).unwrap());
    for pair in all
        .windows(2)
        .filter(|pair| pair[0].slot() / 256 == pair[1].slot() / 256)
    {
        assert_eq!(address(pair[0]).wrapping_add(1), address(pair[1]));
    }
    world.remove::<Step>(all[0]).unwrap();
    assert_ne!(depths(&mut world, visit)[0], slice_loop);
}

/// Each loop has its own compiled copy of a closure, and those may differ in the sign of a zero.
#[test]
fn which_loop_visits_an_entity_depends_on_no_history_and_no_watcher() {
    // The same holders, reached with the pages packed at different moments, or never.
    let reach = |settles_after: Option<usize>| {
        let (mut world, all) = holey_world();
        let steps: [&dyn Fn(&mut World); 4] = [
            &|_| {},
            &|world| _ = world.spawn_batch((0..5).map(|n| (Total(0), Step(n)))),
            &|world| _ = [all[3], all[200]].map(|entity| world.remove::<Step>(entity)),
            &|world| world.despawn_batch(&[all[200], all[400]]).unwrap(),
        ];
        for (place, step) in steps.iter().enumerate() {
            step(&mut world);
            if settles_after == Some(place) {
                depths(&mut world, visit);
            }
        }
        world
    };
    let fresh = depths(&mut reach(None), visit);
    assert!(
        Set::from_iter(&fresh).len() > 1,
        "the pages should differ in their loops"
    );
    for place in 0..4 {
        let mut world = reach(Some(place));
        assert_eq!(depths(&mut world, visit), fresh);
        let mut loaded = World::new();
        loaded.load(&world.save().unwrap()).unwrap();
        assert_eq!(depths(&mut loaded, visit), fresh);
        let watch = |_: Query<Entity, Changed<Total>>| {};
        assert_eq!(depths(&mut world, (watch, visit)), fresh);
    }
}

#[test]
fn values_that_a_system_inserts_have_settled_for_the_next() {
    fn refill(lacking: Query<Entity, With<Total>>, mut steps: Column<Step>) {
        lacking
            .iter()
            .for_each(|entity| steps.insert(entity, Step(1)).unwrap());
    }
    let (mut world, all) = holey_world();
    all.iter()
        .for_each(|&entity| _ = world.remove::<Step>(entity));
    assert_eq!(
        depths(&mut world, (refill, visit)),
        depths(&mut holey_world().0, visit)
    );
}

#[test]
fn slices_that_a_program_sees_end_at_holes_as_before() {
    let (mut world, _) = holey_world();
    let longest =
        |mut query: Query<&mut Total>| query.for_each_slice(|run| assert!(run.len() <= 2));
    world.run(longest).unwrap();
}

#[test]
fn rare_large_values_take_little_more_than_their_size_also_after_a_load() {
    let mut world = World::new();
    let all = Vec::from_iter(world.spawn_batch((0..25_600).map(Step)));
    for &entity in all.iter().step_by(100) {
        world.insert(entity, Map([7; 32])).unwrap();
    }
    let mut loaded = World::new();
    loaded.load(&world.save().unwrap()).unwrap();
    for world in [world, loaded] {
        let mut usage = world.column_usage().into_iter();
        let bytes = usage
            .find(|it| it.ty.name() == "settling_map")
            .unwrap()
            .bytes;
        assert!(bytes < 2 * 256 * size_of::<Map>(), "{bytes}");
    }
}

#[test]
fn many_pages_settle_on_several_threads_as_on_one() {
    fn add(total: &mut Total, step: &Step) {
        total.0 += u64::from(step.0);
    }
    // Its few matches are cached by address, which must not outlast a move.
    fn double(mut marked: Query<&mut Total, With<Map>>) {
        marked.for_each(|total| total.0 *= 2);
    }
    let totals = |threads| {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        world.set_threads(threads);
        schedule.add((add, double)).unwrap();
        let all = Vec::from_iter(world.spawn_batch((0..20_000).map(|n| (Total(0), Step(n)))));
        world.insert(all[15_003], Map([0; 32])).unwrap();
        for round in 0..3 {
            let doomed = Vec::from_iter(all.iter().copied().skip(round).step_by(10));
            world.despawn_batch(&doomed).unwrap();
            schedule.run(&mut world).unwrap();
        }
        Vec::from_iter(world.query::<&Total>().iter().map(|total| total.0))
    };
    let wanted = (0..20_000)
        .filter(|n| n % 10 > 2)
        .map(|n| n * if n == 15_003 { 14 } else { 3 });
    let wanted = Vec::from_iter(wanted);
    assert!(totals(1) == wanted && totals(4) == wanted);
}

#[test]
fn pages_that_stand_still_give_memory_back_and_can_still_change() {
    fn add(total: &mut Total, step: &Step) {
        total.0 += u64::from(step.0);
    }
    let bytes = |world: &World| {
        let mut usage = world.column_usage().into_iter();
        usage
            .find(|it| it.ty.name() == "settling_total")
            .unwrap()
            .bytes
    };
    for threads in [1, 3] {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        world.set_threads(threads);
        schedule.add(add).unwrap();
        let bundles = (0..16_384).map(|n| (Total(0), Step(n)));
        let mut model = Vec::from_iter(world.spawn_batch(bundles).zip((0..).map(|n| (0, n))));
        model.retain(|(entity, _)| entity.slot() % 4 == 0 || world.despawn(*entity).is_err());
        let mut run = |world: &mut World, model: &mut Vec<(Entity, (u64, u64))>, runs: u64| {
            (0..runs).for_each(|_| schedule.run(world).unwrap());
            for (entity, (total, step)) in model {
                *total += *step * runs;
                assert_eq!(world.get::<Total>(*entity).unwrap().0, *total);
            }
        };
        let before = bytes(&world);
        run(&mut world, &mut model, 50);
        assert!(bytes(&world) < before / 2, "{} of {before}", bytes(&world));
        let (snapshot, earlier) = (world.snapshot(), model.clone());

        // A page shrinks in place, and grows for a spawn.
        model.retain(|(entity, _)| entity.slot() % 100 != 0 || world.despawn(*entity).is_err());
        let born = (0..400).map(|_| (world.spawn((Total(5), Step(2))), (5, 2)));
        model.extend(born);
        run(&mut world, &mut model, 1);
        world.restore(&snapshot);
        model = earlier;
        run(&mut world, &mut model, 50);
        let mut others = world
            .spawn_batch((0..9000).map(|_| (Total(1), Step(1))))
            .collect::<Vec<_>>();
        others
            .iter()
            .for_each(|&entity| _ = world.remove::<Step>(entity));
        run(&mut world, &mut model, 1);
        assert!(
            others
                .drain(..)
                .all(|entity| world.get::<Total>(entity).unwrap().0 == 1)
        );
    }
}

#[test]
fn short_block_grows_for_an_entity_that_lacks_its_component() {
    #[component(name = "settling_bonus")]
    struct Bonus(u32);
    for threads in [1, 3] {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        world.set_threads(threads);
        schedule.add(|bonus: &mut Bonus| bonus.0 += 1).unwrap();
        let mut all = Vec::from_iter(world.spawn_batch((0..16_384).map(Step)));
        all.retain(|&entity| entity.slot() % 2 == 1 || world.despawn(entity).is_err());
        all.iter()
            .for_each(|&it| world.insert(it, Bonus(it.slot() as u32)).unwrap());
        (0..50).for_each(|_| schedule.run(&mut world).unwrap());
        // They fill all the holes, and then a hole is made in each page, so that all of them settle.
        let born = Vec::from_iter(world.spawn_batch((0..8192).map(Step)));
        born.iter()
            .step_by(128)
            .for_each(|&it| world.despawn(it).unwrap());
        schedule.run(&mut world).unwrap();
        assert!(
            all.iter()
                .all(|&it| world.get::<Bonus>(it).unwrap().0 == it.slot() as u32 + 51)
        );
    }
}

#[test]
fn page_that_a_leaked_batch_left_empty_can_be_filled_after_a_compaction() {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    schedule.add(|total: &mut Total| total.0 += 1).unwrap();
    let mut batch = world.spawn_batch([(Total(0), Step(0)), (Total(0), Step(0))]);
    batch.next();
    std::mem::forget(batch);
    let mut all = Vec::from_iter(world.spawn_batch((0..8192).map(|_| Total(0))));
    all.retain(|&entity| entity.slot() % 2 == 0 || world.despawn(entity).is_err());
    (0..50).for_each(|_| schedule.run(&mut world).unwrap());
    world.spawn_batch((0..256).map(|_| (Total(7), Step(0))));
    assert!(
        all.iter()
            .all(|&it| world.get::<Total>(it).unwrap().0 == 50)
    );
}

#[test]
fn column_that_has_lost_most_of_its_pages_frees_them() {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    schedule.add(|total: &mut Total| total.0 += 1).unwrap();
    let all = Vec::from_iter(world.spawn_batch((0..25_600).map(Total)));
    world.despawn_batch(&all[2560..]).unwrap();
    (0..50).for_each(|_| schedule.run(&mut world).unwrap());
    assert!(world.column_usage()[0].bytes < 5000 * size_of::<Total>());
    assert!(world.query::<&Total>().iter().map(|it| it.0).eq(50..2610));
}

#[test]
fn fold_goes_on_from_within_a_settled_page_in_one_loop_watched_or_not() {
    fn skip_some(mut query: Query<(&mut Total, &Step)>, mut depths: ResMut<Depths>) {
        let (top, mut rest) = (stack_address(), query.iter_mut());
        rest.nth(9);
        rest.for_each(|(total, _)| {
            total.0 += 1;
            depths.0.push(top.abs_diff(stack_address()));
        });
    }
    let (mut world, all) = holey_world();
    let unwatched = depths(&mut world, skip_some);
    let watch = |_: Query<Entity, Changed<Total>>| {};
    assert_eq!(depths(&mut world, (watch, skip_some)), unwatched);
    let totals = all.iter().map(|&it| world.get::<Total>(it).unwrap().0);
    assert!(totals.eq((0..all.len()).map(|place| if place < 10 { 0 } else { 2 })));
}

#[test]
fn each_system_runs_once_although_a_new_type_moves_the_ends_of_stages() {
    // Generic, so that it is not known until it is spawned. Then each `Column` can remove it.
    #[component(name = "settling_rival", excludes(Total, Step))]
    struct Rival<T>(T);
    fn spawn(world: &mut World) {
        world.spawn(Rival(0_u8));
        world.resource_mut::<Log>().unwrap().note("spawn");
    }
    let first = |_: Column<Total>, mut log: ResMut<Log>| log.note("first");
    let second = |_: Column<Step>, mut log: ResMut<Log>| log.note("second");
    assert_eq!(
        Game::new((spawn, first, second)).tick(),
        "spawn first second"
    );
    assert_eq!(
        Game::new((first, second, spawn, say("last"))).tick(),
        "first second spawn last"
    );
}
