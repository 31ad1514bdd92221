//! A value that changes with no write is found, and nothing else is taken for that.

use crate::observe::{error_of, panic_of};
use quadrille_ecs::prelude::*;
use quadrille_ecs::serde::{Deserialize, Serialize, Serializer};
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(Debug, Default, Serialize, Deserialize)]
struct Atomic(AtomicU32);

impl Clone for Atomic {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// Its clones are all one number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
struct Shared(Arc<AtomicU32>);

impl From<u32> for Shared {
    fn from(number: u32) -> Self {
        Self(Arc::new(number.into()))
    }
}

impl From<Shared> for u32 {
    fn from(shared: Shared) -> u32 {
        shared.0.load(Relaxed)
    }
}

#[component]
#[derive(Default)]
struct Hits(Atomic);

fn checked_world() -> World {
    let mut world = World::new();
    world.set_write_checks(true);
    world
}

fn hit(world: &World, entity: Entity) {
    world.get::<Hits>(entity).unwrap().0.0.fetch_add(1, Relaxed);
}

#[test]
fn a_debug_build_checks_by_default() {
    assert_eq!(World::new().write_checks(), cfg!(debug_assertions));
}

#[test]
fn a_change_through_a_shared_reference_stops_a_snapshot_and_a_restore() {
    for restores in [false, true] {
        let mut world = checked_world();
        let [_, bat] = [(); 2].map(|()| world.spawn(Hits::default()));
        world.set_name(bat, "bat").unwrap();
        let before = world.snapshot();
        world.check_writes().unwrap();
        hit(&world, bat);
        let error = error_of(world.check_writes());
        let start = "`Hits` of entity 1v1 (/bat) changed without being written";
        assert!(error.starts_with(start), "{error}");
        let panic = panic_of(|| match restores {
            true => world.restore(&before),
            false => drop(world.snapshot()),
        });
        assert_eq!(panic, error);
        // What handles the panic can still save the rest.
        world.save().unwrap();
    }
}

#[test]
fn a_change_behind_an_arc_is_found_though_the_snapshot_shares_it() {
    #[component]
    #[derive(Default)]
    struct Common(Shared);
    let mut world = checked_world();
    let [_, player] = [(); 2].map(|()| world.spawn(Common::default()));
    world.snapshot();
    world.get::<Common>(player).unwrap().0.0.store(7, Relaxed);
    assert!(panic_of(|| world.snapshot()).starts_with("`Common` of entity 1v1 changed"));
}

#[test]
fn a_change_to_a_resource_or_a_local_is_found() {
    #[resource]
    #[derive(Default)]
    struct Census(Atomic);
    let mut world = checked_world();
    world.insert_resource(Census::default());
    world.snapshot();
    world.resource::<Census>().unwrap().0.0.store(1, Relaxed);
    assert!(panic_of(|| world.snapshot()).starts_with("resource `Census` changed"));

    #[resource(transient)]
    struct Leaked(Shared);
    fn leak(own: Local<Shared>, mut leaked: ResMut<Leaked>) {
        leaked.0 = own.clone();
    }
    let (mut world, mut schedule) = (checked_world(), Schedule::new());
    world.insert_resource(Leaked(Shared::default()));
    schedule.add(leak).unwrap();
    schedule.run(&mut world).unwrap();
    world.snapshot();
    world.resource::<Leaked>().unwrap().0.0.store(1, Relaxed);
    let panic = panic_of(|| world.snapshot());
    assert!(
        panic.starts_with("`Local<Shared>` of system `") && panic.contains("leak"),
        "{panic}"
    );
}

#[test]
fn a_large_world_is_checked_a_little_at_a_time_and_all_in_the_end() {
    thread_local!(static ENCODED: Cell<usize> = const { Cell::new(0) });
    fn counted<S: Serializer>(number: &Atomic, serializer: S) -> Result<S::Ok, S::Error> {
        ENCODED.set(ENCODED.get() + 1);
        number.serialize(serializer)
    }
    #[component]
    #[derive(Default)]
    struct Metered(#[serde(serialize_with = "counted")] Atomic);
    const ENTITIES: usize = 20_000;

    let mut world = checked_world();
    let all = Vec::from_iter(world.spawn_batch((0..ENTITIES).map(|_| Metered::default())));
    world.snapshot();
    world
        .get::<Metered>(all[ENTITIES / 2])
        .unwrap()
        .0
        .0
        .store(1, Relaxed);
    world.snapshot();
    let panic = panic_of(|| {
        for _ in 0..100 {
            ENCODED.set(0);
            world.snapshot();
            assert!(
                ENCODED.get() <= 4 * 256,
                "{} values were encoded",
                ENCODED.get()
            );
        }
    });
    assert!(
        panic.starts_with("`Metered` of entity 10000v1 changed"),
        "{panic}"
    );
}

#[test]
fn a_huge_value_is_left_to_the_full_check() {
    #[resource]
    struct Atlas(String, Atomic);
    let mut world = checked_world();
    world.insert_resource(Atlas("x".repeat(300_000), Atomic::default()));
    world.snapshot();
    world.resource::<Atlas>().unwrap().1.0.store(1, Relaxed);
    (0..200).for_each(|_| drop(world.snapshot()));
    assert!(error_of(world.check_writes()).starts_with("resource `Atlas` changed"));
}

#[test]
fn what_is_not_saved_or_only_looks_different_is_no_change() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Forgetful(u32);
    impl Clone for Forgetful {
        fn clone(&self) -> Self {
            Self(0)
        }
    }
    #[component]
    struct Awkward {
        padded: (u8, u64),
        not_a_number: f32,
        map: HashMap<u32, u32>,
        set: HashSet<u32>,
        cache: Transient<AtomicU32>,
        #[serde(skip)]
        skipped: Atomic,
    }
    #[component]
    struct Lossy(Forgetful);
    #[component(transient)]
    struct Shown(AtomicU32);

    let mut world = checked_world();
    let awkward = Awkward {
        padded: (1, 2),
        not_a_number: f32::NAN,
        map: (0..50).map(|n| (n, n)).collect(),
        set: (0..50).collect(),
        cache: Transient(1.into()),
        skipped: Atomic::default(),
    };
    let entity = world.spawn((awkward, Lossy(Forgetful(5)), Shown(0.into())));
    let (snapshot, save) = (world.snapshot(), world.save().unwrap());
    world.get::<Shown>(entity).unwrap().0.store(1, Relaxed);
    for step in 0..3 {
        let awkward = world.get::<Awkward>(entity).unwrap();
        awkward.cache.fetch_add(1, Relaxed);
        awkward.skipped.0.fetch_add(1, Relaxed);
        world.check_writes().unwrap();
        world.snapshot();
        world.despawn(entity).unwrap();
        match step {
            0 => world.restore(&snapshot),
            _ => drop(world.load(&save).unwrap()),
        }
    }
}
