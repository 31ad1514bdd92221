//! The messages and edges of constraints. That they hold on every path is checked against a model.

use crate::observe::{Game, Log, error_of, panic_of, refusal_of, warnings_of};
use quadrille_ecs::prelude::*;

#[component]
#[derive(PartialEq)]
struct Speed(u32);

impl Default for Speed {
    fn default() -> Self {
        Self(5)
    }
}

#[component(requires(Speed))]
struct Walker;

#[component(excludes(Speed))]
#[derive(Default)]
struct Rooted;

#[component(unique)]
#[derive(Default)]
struct Leader;

#[test]
fn given_value_beats_the_default_wherever_it_stands() {
    let mut world = World::new();
    let walkers = [
        world.spawn(Walker),
        world.spawn((Walker, Speed(1))),
        world.spawn((Speed(2), Walker)),
    ];
    assert_eq!(
        walkers.map(|walker| world.get::<Speed>(walker).unwrap().0),
        [5, 1, 2]
    );
}

#[test]
fn later_value_of_a_bundle_wins_over_what_an_earlier_one_requires() {
    let mut world = World::new();
    let (tree, ent) = (world.spawn((Walker, Rooted)), world.spawn((Rooted, Walker)));
    assert_eq!(world.describe(tree), "0v1\n  rooted: Rooted");
    assert_eq!(
        world.describe(ent),
        "1v1\n  speed: Speed(5)\n  walker: Walker"
    );
}

#[test]
fn required_component_cannot_be_removed() {
    let mut world = World::new();
    let walker = world.spawn(Walker);
    let refusal = "cannot remove `Speed` from entity 0v1: its `Walker` requires it\n  \
                   help: remove `Walker` first";
    assert_eq!(error_of(world.try_remove::<Speed>(walker)), refusal);
    assert_eq!(
        warnings_of(|| assert_eq!(world.remove::<Speed>(walker), None)),
        [refusal]
    );
    world.remove::<Walker>(walker);
    assert_eq!(world.remove(walker), Some(Speed(5)));
}

#[test]
fn types_that_require_each_other_come_and_go_together() {
    #[component(requires(Yang))]
    #[derive(Default)]
    struct Yin;
    #[component(requires(Yin), excludes(Speed))]
    #[derive(Default)]
    struct Yang;

    let mut world = World::new();
    let entity = world.spawn(Yin);
    assert!(world.has::<Yang>(entity));
    world.insert(entity, Speed(1)).unwrap();
    assert_eq!(world.describe(entity), "0v1\n  speed: Speed(1)");
}

#[test]
fn type_that_no_entity_could_hold_is_refused() {
    #[component(requires(Speed, Rooted))]
    struct Torn;

    let mut world = World::new();
    let refusal = "no entity can hold `Torn`: it needs both `Rooted` and `Speed`, which exclude each other\n  \
                   help: take one out of `requires`, `excludes` or `group`";
    assert_eq!(error_of(world.register::<Torn>()), refusal);
    assert_eq!(panic_of(|| world.spawn(Torn)), refusal);
    assert!(world.is_empty());
}

#[test]
fn type_that_requires_a_unique_one_must_be_unique() {
    #[component(requires(Leader))]
    struct Captain;

    assert_eq!(
        error_of(World::new().register::<Captain>()),
        "`Captain` requires `Leader`, which only one entity can hold\n  help: make `Captain` `unique` too"
    );
}

#[test]
fn what_a_rule_takes_away_is_reported_to_readers() {
    fn react(stopped: Removed<Speed>, deposed: Left<With<Leader>>, mut log: ResMut<Log>) {
        stopped.iter().for_each(|(_, speed)| log.note(speed.0));
        deposed.iter().for_each(|entity| log.note(entity));
    }
    let mut game = Game::new(react);
    let walker = game.world.spawn((Walker, Leader));
    game.tick();
    game.world.insert(walker, Rooted).unwrap();
    game.world.spawn(Leader);
    assert_eq!(game.tick(), "5 0v1");
}

#[test]
fn column_locks_all_that_its_rules_reach() {
    let refusals = [
        refusal_of(|_: Column<Walker>, _: Query<&Speed>| {}),
        refusal_of(|_: Column<Walker>, _: Query<(), With<Rooted>>| {}),
        refusal_of(|_: Column<Rooted>, _: Query<(), With<Walker>>| {}),
        refusal_of(|_: Column<Speed>, _: Query<(), With<Rooted>>| {}),
    ];
    for refusal in refusals {
        assert!(
            refusal.contains("(by its constraints)` in parameter 1"),
            "{refusal}"
        );
    }
}

#[test]
fn generic_rule_that_a_world_meets_late_widens_a_columns_lock() {
    #[component(excludes(Speed))]
    struct Stuck<const N: usize>;

    fn push(_: Column<Speed>, _: Query<(), With<Stuck<1>>>) {}
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    schedule.add(push).unwrap();
    assert!(error_of(schedule.run(&mut world)).contains("takes `Stuck<1>` twice"));
}
