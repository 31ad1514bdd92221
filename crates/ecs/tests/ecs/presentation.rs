//! Schedules that only present a world, and cannot change what is saved.

use crate::observe::{Game, Log, error_of};
use quadrille_ecs::prelude::*;

#[component]
#[derive(Default)]
struct Health(u32);

#[component(transient)]
struct Flash(u32);

#[component(transient, requires(Health))]
struct HealthBar;

#[resource]
struct Score;

#[event]
struct Hit(u32);

#[event(transient)]
struct Sparkle;

fn frame<M>(systems: impl IntoSystems<M>) -> Result<Schedule> {
    let mut schedule = Schedule::presentation("frame");
    schedule.add(systems).map(|()| schedule)
}

#[test]
fn system_that_could_change_saved_state_is_refused() {
    fn cheat(_: Query<&mut Health>) {}
    assert_eq!(
        error_of(frame(cheat)),
        "system `cheat` is in `frame`, which only presents the world, but takes `&mut Health`\n  \
         help: move it to the simulation, or declare what it changes `transient`"
    );
    #[component(name = "quadrille:built_in")]
    struct BuiltIn(u8);
    for outcome in [frame(|_: Query<&mut BuiltIn>| {}), frame(|_: Commands| {})] {
        assert!(error_of(outcome).ends_with("help: move it to the simulation"));
    }
    for (outcome, taken) in [
        (frame(|_: Query<Option<Mut<Health>>>| {}), "&mut Health"),
        (frame(|_: Either<(), Column<Health>>| {}), "Column<Health>"),
        (
            frame(|_: Column<HealthBar>| {}),
            "Column<HealthBar> (by its constraints)",
        ),
        (frame(|_: Option<ResMut<Score>>| {}), "ResMut<Score>"),
        (frame(|_: EventWriter<Hit>| {}), "EventWriter<Hit>"),
        (frame(|_: Commands| {}), "Commands"),
        (frame(|_: &mut World| {}), "&mut World"),
        (frame((|| {}).setup(|_: Commands| {})), "Commands"),
    ] {
        assert!(
            error_of(outcome).contains(&format!("but takes `{taken}`")),
            "{taken}"
        );
    }
}

#[test]
fn transient_data_may_be_written() {
    fn flash(
        hurt: Query<(Entity, &Health), Changed<Health>>,
        mut flashes: Column<Flash>,
        mut sparkles: EventWriter<Sparkle>,
    ) {
        for (entity, health) in &hurt {
            flashes.insert(entity, Flash(health.0)).unwrap();
            sparkles.send(Sparkle);
        }
    }
    fn show(flashes: Query<&Flash>, sparkles: EventReader<Sparkle>, mut log: ResMut<Log>) {
        log.note(format!(
            "{} {}",
            flashes.single().unwrap().0,
            sparkles.iter().len()
        ));
    }
    let mut game = Game::of(Schedule::presentation("frame"), (flash, show));
    game.world.spawn(Health(7));
    assert_eq!([game.tick(), game.tick()], ["7 1", "7 0"]);
}

fn hear(hits: EventReader<Hit>, mut log: ResMut<Log>) {
    hits.iter().for_each(|hit| log.note(hit.0));
}

fn strike(mut number: Local<u32>, mut hits: EventWriter<Hit>) {
    *number += 1;
    hits.send(Hit(*number));
}

#[test]
fn frame_gets_each_event_once_however_many_ticks_have_run() {
    let (mut game, mut frame) = (Game::new(strike), frame(hear).unwrap());
    frame.prepare(&mut game.world).unwrap();
    for (ticks, heard) in [(4, "1 2 3 4"), (0, ""), (1, "5")] {
        (0..ticks).for_each(|_| _ = game.tick());
        frame.run(&mut game.world).unwrap();
        assert_eq!(game.notes(), heard);
    }
}

#[test]
fn events_kept_for_a_frame_are_not_there_for_the_simulation() {
    let heard_late = |watched: bool| {
        let (mut game, mut frame) = (Game::new(strike), frame(hear).unwrap());
        if watched {
            frame.prepare(&mut game.world).unwrap();
        }
        (0..5).for_each(|_| _ = game.tick());
        game.schedule.add(hear).unwrap();
        game.tick()
    };
    assert_eq!([heard_late(false), heard_late(true)], ["5 6", "5 6"]);
}

#[test]
fn presentation_that_has_never_run_keeps_only_recent_events() {
    #[event]
    struct Beep(u32);
    #[resource(transient)]
    struct Heard(Vec<u32>);

    let (mut world, mut ticks) = (World::new(), Schedule::new());
    let mut frames = Schedule::presentation("frame");
    let beep = |mut count: Local<u32>, mut beeps: EventWriter<Beep>| {
        beeps.extend([Beep(*count), Beep(*count)]);
        *count += 1;
    };
    let hear = |beeps: EventReader<Beep>, mut heard: ResMut<Heard>| {
        heard.0 = Vec::from_iter(beeps.iter().map(|beep| beep.0));
    };
    world.insert_resource(Heard(Vec::new()));
    ticks.add(beep).unwrap();
    frames.add(hear).unwrap();
    frames.prepare(&mut world).unwrap();
    for expected in [399..1000, 1000..2000] {
        (0..1000).for_each(|_| ticks.run(&mut world).unwrap());
        frames.run(&mut world).unwrap();
        let expected = Vec::from_iter(expected.flat_map(|count| [count; 2]));
        assert_eq!(world.resource::<Heard>().unwrap().0, expected);
    }
}
