//! The edges of events. Their order and delivery are checked against a model.

use crate::observe::{Game, Log, say, warnings_of};
use quadrille_ecs::prelude::*;

#[event(limit = 3)]
struct Knock(u32);

#[resource]
struct Home(bool);

fn listen(knocks: EventReader<Knock>, mut log: ResMut<Log>) {
    if knocks.missed() > 0 {
        log.note(format!("missed {}:", knocks.missed()));
    }
    knocks.iter().for_each(|knock| log.note(knock.0));
}

fn knock_five_times(mut knocks: EventWriter<Knock>) {
    knocks.extend((1..=5).map(Knock));
}

#[test]
fn limit_does_not_apply_within_a_run() {
    assert_eq!(Game::new((knock_five_times, listen)).tick(), "1 2 3 4 5");
}

#[test]
fn overflow_drops_the_oldest_and_is_reported_once() {
    let mut game = Game::new((listen.run_if(|home: Res<Home>| home.0), knock_five_times));
    game.world.insert_resource(Home(false));
    assert_eq!(
        warnings_of(|| (0..2).for_each(|_| _ = game.tick())),
        [
            "more than 3 `Knock` events wait for system `main/listen`, so the oldest are dropped\n  \
          help: run it more often, or raise the limit with `#[event(limit = …)]`"
        ]
    );
    game.world.insert_resource(Home(true));
    assert_eq!(game.tick(), "missed 7: 3 4 5");
}

#[test]
fn system_reads_its_own_events_on_its_next_run() {
    fn count_down(heard: EventReader<Knock>, mut knocks: EventWriter<Knock>) {
        knocks.extend(
            heard
                .iter()
                .filter_map(|knock| knock.0.checked_sub(1))
                .map(Knock),
        );
    }
    let mut game = Game::new((count_down, listen));
    game.world.send(Knock(2));
    assert_eq!([game.tick(), game.tick(), game.tick()], ["2 1", "0", ""]);
}

#[test]
fn event_with_no_reader_waits_one_run_for_a_schedule_that_is_yet_to_start() {
    for (runs, heard) in [(0, "1"), (1, "1"), (2, "")] {
        let mut game = Game::new(());
        game.world.send(Knock(1));
        (0..runs).for_each(|_| _ = game.tick());
        game.world.run(listen).unwrap();
        assert_eq!(game.notes(), heard);
    }
}

#[test]
fn event_sent_by_a_command_comes_at_that_systems_place() {
    let send = |number| move |mut knocks: EventWriter<Knock>| knocks.send(Knock(number));
    let queue = |mut commands: Commands| commands.run(|world| world.send(Knock(2)));
    assert_eq!(Game::new((send(1), queue, send(3), listen)).tick(), "1 2 3");
}

#[test]
fn condition_has_its_own_position() {
    let has_news = |knocks: EventReader<Knock>| !knocks.is_empty();
    let mut game = Game::new((say("who?"), listen).run_if(has_news));
    game.world.send(Knock(1));
    assert_eq!([game.tick(), game.tick()], ["who? 1", ""]);
}

#[test]
fn fifty_hits_on_one_target_arrive_as_one() {
    #[event(key = (0, 1), merge = add)]
    struct Hit(char, bool, u32);

    fn add(first: &mut Hit, later: &Hit) {
        first.2 += later.2;
    }
    fn hurt(hits: EventReader<Hit>, mut log: ResMut<Log>) {
        hits.iter()
            .for_each(|Hit(target, fire, amount)| log.note(format!("{target}/{fire}/{amount}")));
    }
    let mut game = Game::new(hurt);
    game.world.send(Hit('b', true, 7));
    (0..50).for_each(|_| game.world.send(Hit('a', true, 1)));
    game.world.send(Hit('b', false, 1));
    game.world.send(Hit('b', true, 1));
    assert_eq!(game.tick(), "b/true/8 a/true/50 b/false/1");
}
