//! State machines: their stack, their enter and exit systems, and entities that end with a state.

use crate::observe::{Game, Log, error_of, say, warnings_of};
use quadrille_ecs::{Systems, prelude::*};

#[state]
enum Screen {
    Title,
    Play,
    Pause,
}

#[event]
struct Key;

fn driven<M>(systems: impl IntoSystems<M>) -> Game {
    let mut schedule = Schedule::new();
    schedule.add_state(Screen::Title).unwrap();
    Game::of(schedule, systems)
}

/// A game that has entered `Title`, and notes `+` on entering a state, `-` on leaving, and its name
/// while it is current.
fn narrated() -> Game {
    let narrate = |screen: Screen, [during, enter, exit]: [&'static str; 3]| {
        let (enter, exit) = (
            say(enter).on_enter(screen.clone()),
            say(exit).on_exit(screen.clone()),
        );
        (say(during).in_state(screen), enter, exit)
    };
    let mut game = driven((
        narrate(Screen::Title, ["title", "+title", "-title"]),
        narrate(Screen::Play, ["play", "+play", "-play"]),
        narrate(Screen::Pause, ["pause", "+pause", "-pause"]),
    ));
    assert_eq!([game.tick(), game.tick()], ["+title title", "title"]);
    game
}

fn screens(game: &mut Game) -> &mut States<Screen> {
    game.world.resource_mut().unwrap()
}

#[test]
fn set_leaves_one_state_and_enters_the_next_or_the_same() {
    let mut game = narrated();
    screens(&mut game).set(Screen::Play);
    assert_eq!(*screens(&mut game).current(), Screen::Title);
    assert_eq!(game.tick(), "-title +play play");
    screens(&mut game).set(Screen::Play);
    assert_eq!(game.tick(), "-play +play play");
}

#[test]
fn covered_state_is_neither_left_nor_entered_again() {
    let mut game = narrated();
    screens(&mut game).push(Screen::Pause);
    assert_eq!(game.tick(), "+pause pause");
    assert!(
        screens(&mut game).contains(&Screen::Title) && !screens(&mut game).contains(&Screen::Play)
    );
    screens(&mut game).pop();
    assert_eq!(game.tick(), "-pause title");
}

#[test]
fn changes_happen_in_order_and_reset_leaves_from_the_top_down() {
    let mut game = narrated();
    screens(&mut game).push(Screen::Play);
    screens(&mut game).push(Screen::Pause);
    screens(&mut game).reset(Screen::Play);
    assert_eq!(game.tick(), "+play +pause -pause -play -title +play play");
}

#[test]
fn last_state_cannot_be_popped() {
    let mut game = narrated();
    screens(&mut game).pop();
    assert_eq!(
        warnings_of(|| assert_eq!(game.tick(), "title")),
        ["cannot pop state `Title`: it is the last on its stack"]
    );
}

fn go(screen: Screen) -> Systems {
    (move |mut screens: ResMut<States<Screen>>| screens.set(screen.clone())).into_systems()
}

#[test]
fn all_systems_of_one_run_see_one_state() {
    let mut game = driven((
        go(Screen::Play),
        say("title").in_state(Screen::Title),
        say("play").in_state(Screen::Play),
    ));
    assert_eq!([game.tick(), game.tick()], ["title", "play"]);
}

#[test]
fn enter_system_may_move_on_at_once() {
    let mut game = driven((
        go(Screen::Play).on_enter(Screen::Title),
        say("play").in_state(Screen::Play),
    ));
    assert_eq!(game.tick(), "play");
}

#[test]
fn states_that_set_each_other_for_ever_are_an_error() {
    let mut game = driven(go(Screen::Title).on_enter(Screen::Title));
    assert_eq!(
        error_of(game.schedule.run(&mut game.world)),
        "state `Screen` changed 1000 times in one run and has not settled\n  \
         help: look for enter or exit systems that set each other's states"
    );
}

#[test]
fn entity_lives_as_long_as_its_state_and_exit_systems_still_see_it() {
    let count = |all: Query<Entity>, mut log: ResMut<Log>| log.note(all.count());
    let mut game = driven((count.on_exit(Screen::Title), count));
    let [logo, child] = [(); 2].map(|()| game.world.spawn(During(Screen::Title)));
    game.world.set_parent(child, logo).unwrap();
    game.world.spawn(During(Screen::Pause));
    screens(&mut game).push(Screen::Pause);
    assert_eq!(game.tick(), "3");
    screens(&mut game).pop();
    assert_eq!(game.tick(), "2");
    screens(&mut game).set(Screen::Play);
    assert_eq!(game.tick(), "2 0");
}

#[test]
fn entity_stays_while_its_state_is_lower_on_the_stack_too() {
    let mut game = driven(());
    game.world.spawn(During(Screen::Title));
    screens(&mut game).push(Screen::Title);
    screens(&mut game).pop();
    game.tick();
    assert_eq!(game.world.len(), 1);
}

#[test]
fn condition_of_a_system_that_is_switched_off_drops_its_events_too() {
    let on_key = |keys: EventReader<Key>| !keys.is_empty();
    let mut game = driven(say("jump").run_if(on_key).in_state(Screen::Play));
    game.world.send(Key);
    game.tick();
    screens(&mut game).set(Screen::Play);
    assert_eq!(game.tick(), "");
    game.world.send(Key);
    assert_eq!(game.tick(), "jump");
}

#[test]
fn failure_of_an_enter_system_is_reported_and_the_run_goes_on() {
    let load = || Err::<(), _>(Error::new("no such level"));
    let mut game = driven((load.named("load").on_enter(Screen::Title), say("title")));
    assert_eq!(
        error_of(game.schedule.run(&mut game.world)),
        "system `load` failed: no such level"
    );
    assert_eq!([game.notes(), game.tick()], ["title", "title"]);
}

#[test]
fn world_that_has_a_state_keeps_it_under_a_new_schedule() {
    let mut game = narrated();
    screens(&mut game).set(Screen::Play);
    game.tick();
    game.schedule = narrated().schedule;
    assert_eq!(game.tick(), "play");
}

#[test]
fn state_belongs_to_one_schedule_that_simulates() {
    assert_eq!(
        error_of(driven(()).schedule.add_state(Screen::Play)),
        "cannot add state `Screen` to `main`: it is there already"
    );
    assert_eq!(
        error_of(Schedule::presentation("frame").add_state(Screen::Play)),
        "cannot add state `Screen` to `frame`: it only presents the world"
    );
    assert_eq!(
        error_of(World::new().run(say("hello").on_enter(Screen::Play))),
        "system `hello` waits for `Screen::Play`, but `run` does not drive that state\n  \
         help: add the state with `App::state` and the system to `Tick`, or call `add_state` on its schedule"
    );
}

#[test]
fn graph_says_when_each_hook_runs() {
    let game = driven((
        say("tick"),
        say("fade").on_exit(Screen::Title).on_enter(Screen::Play),
    ));
    assert_eq!(
        game.schedule.graph().unwrap(),
        "fade (on leaving Screen::Title, on entering Screen::Play)\ntick\n"
    );
}

#[test]
fn system_in_a_state_that_nothing_drives_is_told_how_to_add_it() {
    let idle = (|| {}).named("idle").in_state(Screen::Play);
    assert_eq!(
        error_of(World::new().run(idle)),
        "system `idle` failed: the world has no resource `States<Screen>`\n  \
         help: add the state with `App::state` or `Schedule::add_state`"
    );
}
