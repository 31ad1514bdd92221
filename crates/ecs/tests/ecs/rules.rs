//! Rules: what they take, their settings and errors, and that they are fused and spread.

use crate::observe::{Game, Log, error_of, panic_of, refusal_of, slot, spans_of};
use crate::threads::{HEAVY, Meeting};
use quadrille_ecs::prelude::*;
use std::sync::{Arc, Mutex};

#[component(name = "rules_health")]
struct Health(i32);
#[component(name = "rules_poison")]
struct Poison(i32);
#[component(name = "rules_armor")]
struct Armor;
#[resource(name = "rules_dose")]
struct Dose(i32);
#[event(name = "rules_hit")]
struct Hit(i32);

/// Eight pages of entities, with a health that counts them.
fn crowd(threads: usize) -> World {
    let mut world = World::new();
    world.set_threads(threads);
    world.spawn_batch((0..2048).map(Health));
    world
}

fn healths(world: &mut World) -> Vec<i32> {
    Vec::from_iter(world.query::<&Health>().iter().map(|health| health.0))
}

#[test]
fn rule_takes_components_filters_and_resources_in_any_order() {
    fn sicken(dose: Res<Dose>, _: Without<Armor>, poison: Option<&Poison>, health: &mut Health) {
        health.0 -= poison.map_or(dose.0, |poison| poison.0);
    }
    fn mend(health: &mut Health, _: (With<Armor>, Or<(With<Poison>, Without<Poison>)>)) {
        health.0 += 100;
    }
    let mut world = World::new();
    world.insert_resource(Dose(1));
    world.spawn(Health(10));
    world.spawn((Health(20), Armor));
    world.spawn((Health(30), Poison(5)));
    world.spawn(Poison(7));
    world.run((sicken, mend)).unwrap();
    assert_eq!(healths(&mut world), [9, 120, 25]);
}

#[test]
fn function_with_nothing_of_an_entitys_runs_once() {
    let mut world = crowd(1);
    world.insert_resource(Dose(3));
    let send =
        |dose: Res<Dose>, _: Rng, _: Tree, mut hits: EventWriter<Hit>| hits.send(Hit(dose.0));
    let count = |hits: EventReader<Hit>| assert_eq!(hits.iter().count(), 1);
    world.run((send, count)).unwrap();
}

#[test]
fn consecutive_rules_take_a_few_pages_at_a_time() {
    let visits = Arc::new(Mutex::new(Vec::new()));
    let note = |rule: char| {
        let visits = visits.clone();
        move |_: &mut Health| visits.lock().unwrap().push(rule)
    };
    let turns = |systems| {
        let mut world = crowd(1);
        world.spawn_batch((0..10_000).map(Health));
        world.run::<()>(systems).unwrap();
        let mut visits = std::mem::take(&mut *visits.lock().unwrap());
        visits.dedup();
        String::from_iter(visits)
    };
    assert!(turns((note('a'), note('b')).into_systems()).starts_with("abab"));
    let between = |_: Query<&Health>| {};
    assert_eq!(turns((note('a'), between, note('b')).into_systems()), "ab");
}

#[test]
fn rule_is_spread_over_the_threads_with_no_parallel_call() {
    let meeting = Meeting::of(4);
    let guest = meeting.clone();
    let rule = move |_: &mut Health| guest.attend();
    crowd(4).run(rule.cost(HEAVY)).unwrap();
    assert!(meeting.is_over());
}

#[test]
fn events_and_commands_come_out_by_rule_and_then_by_slot() {
    fn first(health: &Health, mut hits: EventWriter<Hit>) {
        hits.send(Hit(health.0));
    }
    fn second(
        entity: Entity,
        health: &Health,
        mut hits: EventWriter<Hit>,
        commands: &mut CommandQueue,
    ) {
        hits.send(Hit(health.0 + 2048));
        commands.despawn(entity);
        commands.spawn(Health(-health.0));
    }
    let listen = |hits: EventReader<Hit>| assert!(hits.iter().map(|hit| hit.0).eq(0..4096));
    for threads in [1, 2, 8] {
        let mut world = crowd(threads);
        world.run(((first, second).cost(HEAVY), listen)).unwrap();
        assert!(healths(&mut world).into_iter().eq((0..2048).map(|n| -n)));
    }
}

#[test]
fn condition_sees_all_that_earlier_rules_did() {
    let mut world = crowd(2);
    let all_dead = |all: Query<&Health>| all.iter().all(|health| health.0 == -1);
    let was_hit = |hits: EventReader<Hit>| hits.iter().count() == 2048;
    let systems = (
        |health: &mut Health| health.0 = -1,
        (|_: &Health, mut hits: EventWriter<Hit>| hits.send(Hit(0))).run_if(all_dead),
        (|health: &mut Health| health.0 = 7).run_if(was_hit),
        (|health: &mut Health| health.0 = 8).run_if(|| false),
    );
    world.run(systems).unwrap();
    assert_eq!(healths(&mut world), [7; 2048]);
}

#[test]
fn changed_sees_the_rules_before_it_at_once_and_those_after_it_next_time() {
    fn wound<const WHICH: i32>(mut health: Mut<Health>) {
        if health.0 == WHICH {
            health.0 += 10_000;
        }
    }
    fn notice(health: &mut Health, _: Changed<Health>, mut hits: EventWriter<Hit>) {
        hits.send(Hit(health.0));
    }
    fn note(hits: EventReader<Hit>, mut log: ResMut<Log>) {
        hits.iter().for_each(|hit| log.note(hit.0));
    }
    let mut game = Game::new((wound::<1>, notice, wound::<2>, note));
    game.world.spawn_batch((0..3).map(Health));
    assert_eq!(
        [game.tick(), game.tick(), game.tick()],
        ["0 10001 2", "10002", ""]
    );
}

#[test]
fn rule_is_ordered_named_and_switched_off_like_any_system() {
    fn double(health: &mut Health) {
        health.0 *= 2;
    }
    fn add(health: &mut Health) {
        health.0 += 1;
    }
    let mut game = Game::new((double, add.named("mend").before(double)));
    game.world.spawn(Health(1));
    game.tick();
    game.schedule.switch_off(|key| key == "mend");
    game.tick();
    assert_eq!(healths(&mut game.world), [8]);
    assert_eq!(
        game.schedule.graph().unwrap(),
        "mend\ndouble\n  after mend: `&mut Health` then `&mut Health`\n"
    );
}

#[test]
fn tools_see_each_rule_by_itself() {
    let double = |health: &mut Health| health.0 *= 2;
    let mut game = Game::new((double.named("a"), double.named("b")));
    game.world.spawn(Health(1));
    let mut seen = Vec::new();
    let note = |key: &str, world: &mut World| seen.push(format!("{key}={:?}", healths(world)));
    (game
        .schedule
        .run_stepwise(&mut game.world, &mut |_| {}, note))
    .unwrap();
    assert_eq!(seen, ["a=[2]", "b=[4]"]);
    assert_eq!(spans_of(|| _ = game.tick()).len(), 2);
}

#[test]
fn each_entity_has_a_random_stream_of_its_own() {
    fn roll(health: &mut Health, mut rng: Rng) {
        health.0 = rng.range(0..i32::MAX) ^ rng.range(0..i32::MAX);
    }
    let rolled = |world: &mut World| {
        world.run(roll.cost(HEAVY)).unwrap();
        healths(world)
    };
    let mut world = crowd(1);
    let first = rolled(&mut world);
    assert_eq!(Set::from_iter(&first).len(), 2048);

    // Neither threads nor the other entities change it.
    let mut fewer = crowd(4);
    let doomed = Vec::from_iter(fewer.entities().filter(|&entity| slot(entity) % 2 == 1));
    fewer.despawn_batch(&doomed).unwrap();
    assert!(rolled(&mut fewer).iter().eq(first.iter().step_by(2)));

    // The next run has new numbers, and a load resumes them.
    let save = world.save().unwrap();
    let second = rolled(&mut world);
    assert!(first.iter().zip(&second).all(|(a, b)| a != b));
    let mut loaded = World::new();
    loaded.load(&save).unwrap();
    assert_eq!(rolled(&mut loaded), second);

    let mut reseeded = crowd(1);
    reseeded.set_seed(1);
    assert_ne!(rolled(&mut reseeded), first);
}

#[test]
fn error_names_the_rule_and_its_first_entity_and_stops_nothing() {
    fn check(health: &mut Health) -> Result {
        health.0 += 1;
        match health.0 % 700 {
            0 => Err(Error::new(format!("{} is too round", health.0))),
            _ => Ok(()),
        }
    }
    for threads in [1, 3] {
        let mut world = crowd(threads);
        let first = world.entities().nth(699).unwrap();
        world.set_name(first, "ogre").unwrap();
        let systems = (check, |health: &mut Health| health.0 *= 2);
        assert_eq!(
            error_of(world.run(systems.cost(HEAVY))),
            "system `check` failed: entity 699v1 (/ogre), and 1 more: 700 is too round"
        );
        assert!(
            healths(&mut world)
                .into_iter()
                .eq((1..=2048).map(|n| n * 2))
        );
    }
}

#[test]
fn missing_resource_fails_only_its_own_rule() {
    fn sicken(health: &mut Health, dose: Res<Dose>) {
        health.0 -= dose.0;
    }
    fn mend(health: &mut Health, dose: Option<Res<Dose>>) {
        health.0 = dose.map_or(5, |dose| dose.0);
    }
    let mut world = crowd(1);
    let error = error_of(world.run((sicken, mend)));
    assert!(
        error.starts_with("system `sicken` failed: ") && error.contains("`Dose`"),
        "{error}"
    );
    assert_eq!(healths(&mut world), [5; 2048]);
}

#[test]
fn panic_reported_is_the_one_that_one_by_one_order_would_meet() {
    fn late(health: &Health) {
        assert!(health.0 < 1500, "at {}", health.0);
    }
    fn early(health: &Health) {
        assert!(health.0 != 3, "at 3");
    }
    for threads in [1, 4] {
        let mut world = crowd(threads);
        let never = (|_: &Health| {}).run_if(|| -> bool { panic!("in a condition") });
        assert_eq!(
            panic_of(|| world.run((late, early, never).cost(HEAVY))),
            "system `late` panicked: at 1500"
        );
        world.run(|health: &mut Health| health.0 = 0).unwrap();
        assert_eq!(healths(&mut world), [0; 2048]);
    }
}

#[test]
fn rule_that_breaks_a_promise_is_refused_with_its_parameter() {
    fn twice(_: Res<Dose>, _: &Health, _: &mut Health) {}
    assert_eq!(
        refusal_of(twice),
        "system `twice` takes `Health` twice: `&Health` in parameter 2, `&mut Health` in parameter 3\n  \
         help: a rule has one entity's, so keep only the one that writes"
    );
    fn writes(_: &mut Health) {}
    assert!(
        refusal_of(writes.read_only()).contains("is declared read-only, but takes `&mut Health`")
    );
    assert!(
        error_of(Schedule::presentation("draw").add(writes)).contains("only presents the world")
    );
}

#[test]
fn more_rules_than_fit_in_a_batch_all_run_in_order() {
    let (mut world, mut schedule) = (crowd(2), Schedule::new());
    for step in 0..150 {
        let rule = move |health: &mut Health| health.0 = (health.0 * 3 + step) % 10_007;
        schedule.add(rule).unwrap();
    }
    schedule.run(&mut world).unwrap();
    let wanted = (0..2048).map(|start| (0..150).fold(start, |n, step| (n * 3 + step) % 10_007));
    assert!(healths(&mut world).into_iter().eq(wanted));
}

#[test]
fn commands_of_a_rule_after_one_that_panicked_do_not_apply() {
    fn check(health: &Health) {
        assert!(health.0 != 9000, "too healthy");
    }
    let reap = |entity: Entity, commands: &mut CommandQueue| commands.despawn(entity);
    for threads in [1, 4] {
        let mut world = crowd(threads);
        world.spawn_batch((0..10_000).map(Health));
        panic_of(|| world.run((check, reap).cost(HEAVY)));
        assert_eq!(world.len(), 12_048);
    }
}
