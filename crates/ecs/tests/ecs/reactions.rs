//! The edges of `Changed`, `Entered`, `Left`, `Removed` and `Index`. The net changes that they
//! report are checked against a model.

use crate::observe::{Game, Log, refusal_of};
use quadrille_ecs::prelude::*;

#[component]
struct Seat(u32);

#[component(index)]
struct Row(u32);

#[component]
struct Taken;

#[event]
struct Bell;

fn note_changed(seats: Query<&Seat, Changed<Seat>>, mut log: ResMut<Log>) {
    log.note(format!(
        "{:?}",
        Vec::from_iter(seats.iter().map(|seat| seat.0))
    ));
}

#[test]
fn system_that_runs_every_tenth_tick_sees_each_removal_once() {
    fn every_tenth(mut ticks: Local<u32>) -> bool {
        *ticks += 1;
        ticks.is_multiple_of(10)
    }
    fn free(gone: Removed<Seat>, mut log: ResMut<Log>) {
        gone.iter().for_each(|(_, seat)| log.note(seat.0));
    }
    let mut game = Game::new(());
    let seats = Vec::from_iter(game.world.spawn_batch((0..25).map(Seat)));
    game.schedule.add(free.run_if(every_tenth)).unwrap();
    game.schedule.prepare(&mut game.world).unwrap();
    let mut seen = Vec::new();
    for tick in 0..40 {
        match seats.get(tick) {
            Some(&seat) if tick % 2 == 0 => game.world.despawn(seat).unwrap(),
            Some(&seat) => _ = game.world.remove::<Seat>(seat),
            None => {}
        }
        seen.extend(
            game.tick()
                .split_whitespace()
                .map(|number| number.parse::<u32>().unwrap()),
        );
    }
    assert_eq!(seen, Vec::from_iter(0..25));
}

#[test]
fn reaction_to_a_bundle_finds_all_its_values() {
    fn build(mut commands: Commands) {
        commands.spawn((Seat(4), Row(2)));
    }
    fn greet(new: Entered<With<Seat>>, places: Query<(&Seat, &Row)>, mut log: ResMut<Log>) {
        new.iter()
            .for_each(|entity| log.note(format!("{:?}", places.get(entity))));
    }
    assert_eq!(Game::new((build, greet)).tick(), "Some((Seat(4), Row(2)))");
}

#[test]
fn change_that_is_undone_is_no_news() {
    fn react(
        came: Entered<With<Seat>>,
        went: Left<With<Seat>>,
        gone: Removed<Seat>,
        mut log: ResMut<Log>,
    ) {
        log.note(format!(
            "{:?}",
            [came.is_empty(), went.is_empty(), gone.is_empty()]
        ));
    }
    let mut game = Game::new(react);
    let seat = game.world.spawn(Seat(1));
    assert_eq!(game.tick(), "[false, true, true]");
    game.world.remove::<Seat>(seat);
    game.world.insert(seat, Seat(2)).unwrap();
    let brief = game.world.spawn(Seat(3));
    game.world.despawn(brief).unwrap();
    assert_eq!(game.tick(), "");
}

#[test]
fn slots_next_owner_is_another_entity_to_a_reader() {
    fn react(came: Entered<()>, went: Left<()>, mut log: ResMut<Log>) {
        went.iter().chain(&came).for_each(|entity| log.note(entity));
    }
    let mut game = Game::new(react);
    let old = game.world.spawn(());
    game.tick();
    game.world.despawn(old).unwrap();
    game.world.spawn(());
    assert_eq!(game.tick(), "0v1 0v2");
}

#[test]
fn reactive_system_with_no_news_is_skipped_unless_it_says_always() {
    let mut game = Game::new((note_changed, note_changed.always()));
    assert_eq!(game.tick(), "[]");
    game.world.spawn(Seat(1));
    assert_eq!([game.tick(), game.tick()], ["[1] [1]", "[]"]);
}

#[test]
fn event_wakes_a_reactive_system() {
    let mut game =
        Game::new(|_: Removed<Seat>, _: EventReader<Bell>, mut log: ResMut<Log>| log.note("woken"));
    game.world.send(Bell);
    assert_eq!([game.tick(), game.tick()], ["woken", ""]);
}

#[test]
fn or_of_changes_reacts_to_either_and_with_a_plain_filter_always_runs() {
    fn either(changed: Query<(), Or<(Changed<Seat>, Changed<Row>)>>, mut log: ResMut<Log>) {
        log.note(format!("either:{}", changed.count()));
    }
    fn mixed(changed: Query<(), Or<(Changed<Seat>, With<Taken>)>>, mut log: ResMut<Log>) {
        log.note(format!("mixed:{}", changed.count()));
    }
    let mut game = Game::new((either, mixed));
    let seat = game.world.spawn((Seat(1), Row(1)));
    assert_eq!([game.tick(), game.tick()], ["either:1 mixed:1", "mixed:0"]);
    game.world.get_mut::<Row>(seat);
    assert_eq!(game.tick(), "either:1 mixed:0");
}

#[test]
fn system_does_not_see_its_own_writes_and_others_do() {
    fn clamp(mut seats: Query<&mut Seat, Changed<Seat>>, mut log: ResMut<Log>) {
        seats.for_each(|seat| seat.0 = seat.0.min(9));
        log.note("clamped");
    }
    let mut game = Game::new((note_changed, clamp));
    game.world.spawn(Seat(50));
    assert_eq!(
        [game.tick(), game.tick(), game.tick()],
        ["[50] clamped", "[9]", ""]
    );
}

#[test]
fn mut_counts_as_a_change_only_once_it_is_written() {
    fn halve(mut seats: Query<Mut<Seat>>) {
        seats
            .iter_mut()
            .filter(|seat| seat.0 > 9)
            .for_each(|mut seat| seat.0 /= 2);
    }
    let mut game = Game::new((halve, note_changed));
    game.world.spawn_batch([1, 36].map(Seat));
    assert_eq!(
        [game.tick(), game.tick(), game.tick()],
        ["[1, 18]", "[9]", ""]
    );
}

#[test]
fn changed_waits_for_every_writer_whatever_the_filters() {
    fn renumber(_: Query<&mut Seat, With<Taken>>) {}
    fn watch(_: Query<(), (Changed<Seat>, Without<Taken>)>) {}
    let graph = Game::new((renumber, watch)).schedule.graph().unwrap();
    assert!(graph.ends_with("after renumber: `&mut Seat` then `Changed<Seat>`\n"));
}

#[test]
fn reading_a_mutable_query_changes_nothing() {
    fn look(seats: Query<&mut Seat>) {
        assert_eq!(seats.iter().count(), seats.single().iter().len());
    }
    let mut game = Game::new((look, note_changed));
    game.world.spawn(Seat(1));
    assert_eq!([game.tick(), game.tick()], ["[1]", ""]);
}

#[test]
fn reader_may_change_what_it_watches() {
    fn evict(new: Entered<With<Taken>>, mut taken: Column<Taken>, mut log: ResMut<Log>) {
        for entity in &new {
            taken.remove(entity);
            log.note(entity);
        }
    }
    let mut game = Game::new(evict);
    let seat = game.world.spawn(Taken);
    assert_eq!([game.tick(), game.tick()], ["0v1", ""]);
    game.world.insert(seat, Taken).unwrap();
    assert_eq!(game.tick(), "0v1");
}

#[test]
fn adding_a_system_leaves_the_other_readers_where_they_were() {
    let mut game = Game::new(note_changed);
    game.world.spawn(Seat(1));
    game.tick();
    game.world.spawn(Seat(2));
    game.schedule.add(note_changed).unwrap();
    assert_eq!(game.tick(), "[2] [1, 2]");
}

#[test]
fn index_follows_writes_within_one_system() {
    fn shift(mut rows: Either<Query<&mut Row>, Index<Row>>, mut log: ResMut<Log>) {
        log.note(rows.second().count(&Row(2)));
        rows.first().for_each(|row| row.0 += 1);
        log.note(rows.second().count(&Row(2)));
    }
    let mut game = Game::new(shift);
    game.world.spawn_batch([1, 1, 2].map(Row));
    assert_eq!(game.tick(), "1 2");
}

#[test]
fn index_cannot_be_held_beside_a_write() {
    let refusal = refusal_of(|_: Index<Row>, _: Query<&mut Row, With<Taken>>| {});
    assert!(refusal.contains("`Index<Row>` in parameter 1, `&mut Row` in parameter 2"));
}
