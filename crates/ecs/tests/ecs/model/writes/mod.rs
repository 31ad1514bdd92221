//! Every way of reaching a value, crossed with every kind of query data, filter and storage. After
//! each run, a snapshot, a save, a restore and the column's watchers must agree with a full copy.

mod trial;
mod values;
mod ways;

use proptest::strategy::Strategy;
use quadrille_ecs::{Filter, MembershipFilter, Or, QueryData, Systems, prelude::*};
use std::any::type_name;
use std::sync::Arc;
use trial::{Layout, Row, Trial};
use values::*;
use ways::{Way, getters, write_by_query};
use xxhash_rust::xxh3::xxh3_64;

/// What the system is to do in its next run.
#[resource(transient)]
struct NextRun(Way, Vec<Entity>, Arc<Writer>);

/// One type of query. All that is generic over it is behind these functions, to keep the build short.
struct Case {
    name: &'static str,
    /// Whether an entity with no subject can match.
    is_optional: bool,
    passes_filter: fn(&Row) -> bool,
    system: fn() -> Systems,
    /// `None` for a filter that works only in a system.
    on_world: Option<fn(&mut World, Way, &[Entity], &Writer)>,
}

fn system<D, F>() -> Systems
where
    D: QueryData + 'static,
    F: Filter + 'static,
    for<'a> D::Item<'a>: Fetched,
    for<'a> D::Slices<'a>: Fetched,
{
    let write = |query: Query<D, F>, order: Res<NextRun>| {
        trial::up_to_limit(Box::new(|| {
            write_by_query(query, order.0, &order.1, &order.2)
        }));
    };
    write.named("write")
}

fn on_world<D, F>(world: &mut World, way: Way, matches: &[Entity], writer: &Writer)
where
    D: QueryData + 'static,
    F: MembershipFilter,
    for<'a> D::Item<'a>: Fetched,
    for<'a> D::Slices<'a>: Fetched,
{
    write_by_query(world.query_filtered::<D, F>(), way, matches, writer);
}

/// A case for each filter, with this data.
fn cases<D>(is_optional: bool) -> [Case; 2]
where
    D: QueryData + 'static,
    for<'a> D::Item<'a>: Fetched,
    for<'a> D::Slices<'a>: Fetched,
{
    // In about half the pages, every entity passes.
    type Members = (Without<Shunned>, Or<(With<Wanted>, Without<Body>)>);
    [
        Case {
            name: type_name::<(D, Members)>(),
            is_optional,
            passes_filter: |row| row.is_wanted && !row.is_shunned,
            system: system::<D, Members>,
            on_world: Some(on_world::<D, Members>),
        },
        // Each run is undone, so each is the system's first, to which every holder has changed.
        Case {
            name: type_name::<(D, Changed<Wanted>)>(),
            is_optional,
            passes_filter: |row| row.is_wanted,
            system: system::<D, Changed<Wanted>>,
            on_world: None,
        },
    ]
}

fn try_storage<S: Subject>() {
    let cases = [
        cases::<&mut S>(false),
        cases::<Mut<S>>(false),
        cases::<(&Body, (&mut S, &Body))>(false),
        cases::<Option<&mut S>>(true),
        cases::<(Entity, Option<Mut<S>>)>(true),
        cases::<(&Body, Option<(Entity, Option<&mut S>)>)>(true),
    ];
    // `PROPTEST_CASES` asks for more rounds, each in other worlds.
    super::for_random(1, proptest::num::u64::ANY.no_shrink(), |seed| {
        let seed = seed ^ xxh3_64(type_name::<S>().as_bytes());
        let mut seeds = (0..).map(|number| seed.wrapping_add(number));
        for is_watched in [false, true] {
            for layout in [Layout::Single, Layout::Sparse, Layout::Mixed] {
                let mut trial = || Trial::<S>::new(seeds.next().unwrap(), layout, is_watched);
                (cases.iter().flatten()).for_each(|case| try_case(case, layout, trial()));
                try_getters(trial());
            }
        }
    });
}

fn try_case<S: Subject>(case: &Case, layout: Layout, mut trial: Trial<S>) {
    let mut schedule = Schedule::new();
    schedule.add((case.system)()).unwrap();
    schedule.prepare(&mut trial.world).unwrap();
    let is_match = |row: &Row| (case.passes_filter)(row) && (row.is_holder || case.is_optional);
    let matches = trial.entities(&is_match);
    let ways = match layout {
        Layout::Single => vec![Way::Single],
        Layout::Sparse => [Way::LINEAR, Way::QUADRATIC].concat(),
        Layout::Mixed => Way::LINEAR.to_vec(),
    };
    for way in ways {
        // A system's query differs from the world's only in `for_each`.
        let on_world = case
            .on_world
            .filter(|_| way == Way::ForEach || trial.toss());
        let name = format!("{way:?} on {}", case.name);
        let reached = way
            .is_complete()
            .then_some(&is_match as &dyn Fn(&Row) -> bool);
        if let Some(on_world) = on_world {
            trial.check(&name, reached, &mut |world, writer| {
                on_world(world, way, &matches, writer);
            });
        }
        if on_world.is_none() || way == Way::ForEach {
            trial.check(&name, reached, &mut |world, writer| {
                world.insert_resource(NextRun(way, matches.clone(), Arc::clone(writer)));
                schedule.run(world).unwrap();
            });
        }
    }
}

fn try_getters<S: Subject>(mut trial: Trial<S>) {
    let holders = trial.entities(&|row| row.is_holder);
    for (name, write) in getters::<S>() {
        trial.check(name, Some(&|_| true), &mut |world, writer| {
            write(world, &holders, writer);
        });
    }
}

#[test]
fn no_write_to_slots_goes_unseen() {
    try_storage::<WrittenInSlots>();
}

#[test]
fn no_write_to_a_packed_column_goes_unseen() {
    try_storage::<WrittenInPacked>();
}

#[test]
fn no_write_to_a_map_goes_unseen() {
    try_storage::<WrittenInMap>();
}

#[test]
fn no_write_to_a_users_storage_goes_unseen() {
    try_storage::<WrittenInOwn>();
}

#[test]
fn no_write_to_a_resource_or_a_local_goes_unseen() {
    #[resource]
    #[derive(Default)]
    struct Tally(u32);
    #[derive(SystemParam)]
    struct Group<'w> {
        tally: ResMut<'w, Tally>,
    }
    let systems = [
        (|mut tally: ResMut<Tally>| tally.0 += 1).named("add"),
        (|tally: Option<ResMut<Tally>>| tally.unwrap().0 += 1).named("add"),
        (|mut group: Group| group.tally.0 += 1).named("add"),
        (|world: &mut World| world.resource_mut::<Tally>().unwrap().0 += 1).named("add"),
        (|world: &mut World| world.resource_or_default::<Tally>().0 += 1).named("add"),
        (|mut runs: Local<u32>, mut tally: ResMut<Tally>| {
            *runs += 1;
            tally.0 = *runs;
        })
        .named("add"),
    ];
    let tally = |world: &World| world.resource::<Tally>().unwrap().0;
    for system in systems {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        world.insert_resource(Tally(0));
        schedule.add(system).unwrap();
        schedule.run(&mut world).unwrap();
        let before = world.snapshot();
        schedule.run(&mut world).unwrap();
        let mut loaded = World::new();
        loaded.load(&world.save().unwrap()).unwrap();
        world.restore(&before);
        assert_eq!((tally(&loaded), tally(&world)), (2, 1));
        schedule.run(&mut loaded).unwrap();
        schedule.run(&mut world).unwrap();
        assert_eq!((tally(&loaded), tally(&world)), (3, 2));
    }
}
