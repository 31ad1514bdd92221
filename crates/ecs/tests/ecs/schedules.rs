//! Order, keys, conditions, set-up hooks, failures and the printed graph.

use crate::observe::{Game, Log, error_of, panic_of, refusal_of, say};
use quadrille_ecs::prelude::*;

#[component]
struct Position(u32);

#[component]
struct Frozen;

#[resource]
struct Open(bool);

#[event]
struct Bump;

fn idle() {}

#[test]
fn systems_run_in_the_order_they_were_added() {
    let mut game = Game::new((say("a"), (say("b"), say("c"))));
    game.schedule.add(say("d")).unwrap();
    assert_eq!(game.tick(), "a b c d");
}

#[test]
fn system_that_carries_before_or_after_is_the_one_that_moves() {
    assert_eq!(
        Game::new((say("a"), say("b"), say("c").before("a"))).tick(),
        "c a b"
    );
    assert_eq!(
        Game::new((say("a").after("c"), say("b"), say("c"), say("d"))).tick(),
        "b c a d"
    );
    assert_eq!(
        Game::new((say("a").before("c"), say("b"), say("c").after("a"))).tick(),
        "a b c"
    );
}

#[test]
fn function_stands_for_every_system_made_from_it() {
    fn beat(mut log: ResMut<Log>) {
        log.note("beat");
    }
    assert_eq!(
        Game::new((say("end").after(beat), beat, beat)).tick(),
        "beat beat end"
    );
}

#[test]
fn order_may_name_a_system_that_is_added_later() {
    let mut game = Game::new(());
    game.schedule.add(say("a").after("b")).unwrap();
    let error = "system `a` is ordered against `b`, which is not in its schedule\n  \
                 help: add `b`, or drop the `before` or `after`";
    assert_eq!(error_of(game.schedule.run(&mut game.world)), error);
    assert_eq!(error_of(game.schedule.graph()), error);
    game.schedule.add(say("b")).unwrap();
    assert_eq!(game.tick(), "b a");
}

#[test]
fn cycle_is_named_and_nothing_is_added() {
    let mut game = Game::new((say("a"), say("b").after("a")));
    assert_eq!(
        error_of(
            game.schedule
                .add((say("d"), say("c").after("b").before("a")))
        ),
        "systems are ordered in a cycle: `a` before `b` before `c` before `a`\n  \
         help: drop one of these `before` or `after`"
    );
    assert_eq!(game.tick(), "a b");
    assert!(refusal_of(idle.before(idle)).contains("cycle: `idle` before `idle`"));
}

#[test]
fn key_is_the_bare_name_numbered_if_it_repeats() {
    fn generic<T>() {}
    let game = Game::new((
        idle,
        idle,
        generic::<u8>,
        generic::<Frozen>,
        || {},
        idle.named("rest"),
    ));
    assert_eq!(
        game.schedule.graph().unwrap(),
        "idle\nidle#2\ngeneric\ngeneric#2\nclosure\nrest\n"
    );
}

#[test]
fn pinned_key_must_be_free_and_have_no_slash() {
    assert_eq!(
        refusal_of((idle, say("idle"))),
        "two systems in `main` are named `idle`\n  help: give each its own name in `named`"
    );
    assert_eq!(
        refusal_of(say("a/b")),
        "a system cannot be named `a/b`: a name has no `/`"
    );
}

#[test]
fn condition_is_asked_at_its_systems_place() {
    let is_open = |open: Res<Open>| open.0;
    let toggle = |mut open: ResMut<Open>| open.0 ^= true;
    let shout = |world: &mut World| world.resource_mut::<Log>().unwrap().note("world");
    let mut game = Game::new((
        say("a").run_if(is_open),
        toggle,
        (say("b"), shout).run_if(is_open),
    ));
    game.world.insert_resource(Open(true));
    assert_eq!([game.tick(), game.tick()], ["a", "b world"]);
}

#[test]
fn all_conditions_must_hold_and_a_false_one_spares_the_rest() {
    let mut game = Game::new((
        say("a").run_if(|| true).run_if(|| false),
        say("b")
            .run_if(|| false)
            .run_if(|missing: Res<Open>| missing.0),
        say("c").run_if(|| true).run_if(|| true),
    ));
    assert_eq!(game.tick(), "c");
}

#[test]
fn condition_may_only_read() {
    let refusals = [
        (
            refusal_of(idle.run_if(|_: ResMut<Open>| true)),
            "ResMut<Open>",
        ),
        (
            refusal_of(idle.run_if(|_: EventWriter<Bump>| true)),
            "EventWriter<Bump>",
        ),
        (refusal_of(idle.run_if(|_: Commands| true)), "Commands"),
    ];
    for (refusal, taken) in refusals {
        assert_eq!(
            refusal,
            format!("a condition of system `idle` may only read, but takes `{taken}`")
        );
    }
}

#[test]
fn read_only_is_checked() {
    fn push(_: Query<&mut Position>) {}
    assert_eq!(
        refusal_of(push.read_only()),
        "system `push` is declared read-only, but takes `&mut Position`\n  \
         help: send an event, and let another system make the change"
    );
    assert!(refusal_of((|_: Commands| {}).read_only()).contains("takes `Commands`"));
    assert!(refusal_of((|_: &mut World| {}).read_only()).contains("takes `&mut World`"));
}

#[test]
fn setup_runs_first_and_once_in_each_world() {
    let systems = || (say("a"), say("b").setup(say("setup")).run_if(|| false));
    let mut game = Game::new(systems());
    assert_eq!([game.tick(), game.tick()], ["setup a", "a"]);

    game.schedule = Schedule::new();
    game.schedule.add(systems()).unwrap();
    assert_eq!(game.tick(), "a");

    game.world = Game::new(()).world;
    assert_eq!(game.tick(), "setup a");
}

#[test]
fn commands_of_a_setup_apply_before_any_system() {
    let install = |mut commands: Commands| commands.insert_resource(Open(true));
    let mut game = Game::new((
        say("open").run_if(|open: Res<Open>| open.0),
        idle.setup(install),
    ));
    assert_eq!(game.tick(), "open");
}

fn stumble() -> Result<(), std::num::ParseIntError> {
    "x".parse::<u8>().map(drop)
}

#[test]
fn failure_names_each_system_and_stops_no_other() {
    let fall = |_: &mut World| Err::<(), _>(Error::new("ouch"));
    let mut game = Game::new((stumble, say("a"), fall.named("fall"), say("b")));
    assert_eq!(
        error_of(game.schedule.run(&mut game.world)),
        "system `stumble` failed: invalid digit found in string\nsystem `fall` failed: ouch"
    );
    assert_eq!(game.notes(), "a b");
}

#[test]
fn panic_has_the_systems_name_and_stops_later_systems() {
    fn crash(mut crashed: Local<bool>) {
        assert!(std::mem::replace(&mut *crashed, true), "{} went wrong", 1);
    }
    let mut game = Game::new((say("a"), crash, say("b")));
    game.world.set_threads(1);
    assert_eq!(
        panic_of(|| game.tick()),
        "system `crash` panicked: 1 went wrong"
    );
    assert_eq!([game.notes(), game.tick()], ["a", "a b"]);
}

#[test]
fn panic_that_is_not_text_still_has_the_systems_name() {
    fn throw(_: &mut World) {
        std::panic::panic_any(7);
    }
    assert_eq!(
        panic_of(|| World::new().run(throw)),
        "system `throw` panicked: (no message)"
    );
}

#[test]
fn failure_in_a_run_that_panics_is_not_reported_by_a_later_run() {
    let is_open = |open: Res<Open>| open.0;
    let crash = || assert_eq!(stumble(), Ok(()));
    let mut game = Game::new(((stumble, crash).run_if(is_open), stumble.named("later")));
    game.world.insert_resource(Open(true));
    panic_of(|| game.tick());
    game.world.insert_resource(Open(false));
    assert_eq!(
        error_of(game.schedule.run(&mut game.world)),
        "system `later` failed: invalid digit found in string"
    );
}

#[test]
fn systems_follow_a_world_that_is_replaced_in_the_middle_of_a_run() {
    fn restart(world: &mut World) {
        *world = World::new();
        // Other types come first here, so the old world's column numbers are wrong.
        world.spawn((Frozen, Position(7)));
        world.insert_resource(Open(true));
        world.insert_resource(Log::default());
    }
    fn report(positions: Query<&Position>, mut log: ResMut<Log>) {
        positions.iter().for_each(|position| log.note(position.0));
    }
    assert_eq!(Game::new((restart, report)).tick(), "7");
}

#[test]
fn stepwise_run_stops_after_each_system_with_its_commands_applied() {
    fn hatch(mut commands: Commands) {
        commands.spawn(Frozen);
    }
    let (mut game, mut steps) = (Game::new((idle, hatch.setup(say("setup")))), Vec::new());
    let after = |key: &str, world: &mut World| steps.push(format!("{key}:{}", world.len()));
    game.schedule
        .run_stepwise(&mut game.world, &mut |_| {}, after)
        .unwrap();
    assert_eq!(steps, ["setup:0", "idle:0", "hatch:1"]);
}

#[test]
fn exclusive_system_may_run_other_systems() {
    let nest = |world: &mut World| world.run(say("inner"));
    assert_eq!(Game::new((say("a"), nest, say("b"))).tick(), "a inner b");
}

#[test]
fn graph_gives_the_reason_for_each_edge_and_none_that_is_implied() {
    fn walk(_: Query<&mut Position, Without<Frozen>>) {}
    fn shiver(_: Query<&mut Position, With<Frozen>>) {}
    fn collide(_: Query<&Position>, _: EventWriter<Bump>) {}
    fn gust(_: EventWriter<Bump>) {}
    fn freeze(_: EventReader<Bump>, _: Column<Frozen>) {}
    fn sweep(_: Commands) {}
    fn audit(_: &mut World) {}
    let systems = (
        walk.setup(idle),
        shiver,
        collide,
        gust.after(walk),
        freeze,
        sweep,
        idle,
        audit,
    );
    let expected = "\
idle (once)
walk
shiver
collide
  after walk: `&mut Position` then `&Position`
  after shiver: `&mut Position` then `&Position`
gust
  after walk: `before` or `after` says so
freeze
  after collide: `EventWriter<Bump>` then `EventReader<Bump>`
  after gust: `EventWriter<Bump>` then `EventReader<Bump>`
sweep
idle#2
  after sweep: the commands of `sweep` apply first
audit
  after freeze: `audit` takes `&mut World`
  after idle#2: `audit` takes `&mut World`
";
    assert_eq!(Game::new(systems).schedule.graph().unwrap(), expected);
}
