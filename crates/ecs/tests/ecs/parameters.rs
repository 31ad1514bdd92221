//! What a system may take, and which parameters are refused together.

use crate::observe::{Game, Log, error_of, refusal_of};
use quadrille_ecs::prelude::*;

#[component]
struct Position(u32);

#[component]
struct Player;

#[component]
struct Enemy;

#[resource]
struct Score(u32);

#[test]
fn conflict_names_the_system_the_component_and_the_fix() {
    fn chase(_: Query<&mut Position>, _: Query<&Position, With<Player>>) {}
    fn flee(_: Query<&Position, With<Enemy>>, _: Res<Score>, _: Query<Mut<Position>>) {}
    assert_eq!(
        refusal_of(chase),
        "system `chase` takes `Position` twice: `&mut Position` in parameter 1, `&Position` in parameter 2\n  \
         help: add `Without<Player>` to the first, use `for_each_with_others`, or take turns with `Either<A, B>`"
    );
    assert!(
        refusal_of(flee).contains("in parameter 3\n  help: add `Without<Enemy>` to the second, ")
    );
}

#[test]
fn column_conflicts_with_any_other_look_at_its_type() {
    fn mark(_: Query<Entity, Without<Enemy>>, _: Column<Enemy>) {}
    assert_eq!(
        refusal_of(mark),
        "system `mark` takes `Enemy` twice: `Without<Enemy>` in parameter 1, `Column<Enemy>` in parameter 2\n  \
         help: use the `Column`'s own `get` and `has`, queue the change with `Commands`, or take turns with `Either<A, B>`"
    );
}

#[test]
fn parameters_that_could_alias_are_refused() {
    type Write<'w, F = ()> = Query<'w, &'static mut Position, F>;
    let refusals = [
        refusal_of(|_: Query<(&mut Position, &Position)>| {}),
        refusal_of(|_: Query<(&mut Position, Option<&mut Position>)>| {}),
        refusal_of(|_: Write<With<Player>>, _: Write<With<Enemy>>| {}),
        // Neither an `Option` nor one arm of an `Or` says what all the matches hold.
        refusal_of(|_: Query<(&mut Position, Option<&Player>)>, _: Write<Without<Player>>| {}),
        refusal_of(|_: Write<Or<(With<Player>, With<Enemy>)>>, _: Write<Without<Player>>| {}),
        refusal_of(|_: Write<Or<(Without<Player>, With<Enemy>)>>, _: Write<With<Player>>| {}),
        refusal_of(|_: (Write, Column<Position>)| {}),
        refusal_of(|_: Column<Position>, _: Column<Position>| {}),
        refusal_of(|_: Either<Write, Write>, _: Write| {}),
        refusal_of(|_: Either<Write, ()>, _: Either<(), Write>| {}),
        refusal_of(|_: Either<(Write, Write), ()>| {}),
    ];
    for refusal in refusals {
        assert!(refusal.contains("takes `Position` twice"), "{refusal}");
    }
    assert!(refusal_of(|_: Res<Score>, _: Option<ResMut<Score>>| {}).contains("`Score` twice"));
    assert!(refusal_of(|_: Commands, _: Commands| {}).contains("`Commands` twice"));
}

#[test]
fn queries_kept_apart_by_a_filter_share_a_page() {
    fn swap(
        mut players: Query<&mut Position, With<Player>>,
        mut rest: Query<&mut Position, Without<Player>>,
    ) {
        for (player, other) in players.iter_mut().zip(&mut rest) {
            std::mem::swap(player, other);
        }
    }
    let mut world = World::new();
    world.spawn((Position(1), Player));
    world.spawn(Position(2));
    world.run(swap).unwrap();
    assert!(
        world
            .query::<&Position>()
            .into_iter()
            .map(|position| position.0)
            .eq([2, 1])
    );
}

#[test]
fn with_does_not_conflict_with_writing_the_values() {
    fn rank(holders: Query<(), With<Position>>, mut positions: Query<&mut Position>) {
        positions.for_each(|position| position.0 = holders.count() as u32);
    }
    let mut world = World::new();
    let entity = world.spawn(Position(0));
    world.run(rank).unwrap();
    assert_eq!(world.get::<Position>(entity).unwrap().0, 1);
}

#[test]
fn each_side_of_either_sees_what_the_other_did() {
    let mut world = World::new();
    let entity = world.spawn(());
    let system = move |mut sides: Either<
        Query<&Position>,
        Either<Column<Position>, Query<&mut Position>>,
    >| {
        assert!(sides.first().is_empty());
        sides.second().first().insert(entity, Position(1))?;
        sides.second().second().single_mut()?.0 += 1;
        assert_eq!(sides.first().single()?.0, 2);
        Ok::<(), Error>(())
    };
    world.run(system).unwrap();
    assert!(world.has::<Position>(entity));
}

#[test]
fn missing_resource_fails_the_system_unless_it_is_optional() {
    fn need(_: Res<Score>) {}
    fn need_later(_: Either<(), ResMut<Score>>) {}
    fn want(score: Option<ResMut<Score>>, mut log: ResMut<Log>) {
        log.note(format!("{:?}", score.map(|score| score.0)));
    }
    let failure = "failed: the world has no resource `Score`";
    assert!(error_of(World::new().run(need)).starts_with(&format!("system `need` {failure}")));
    assert!(error_of(World::new().run(need_later)).contains(failure));

    let mut game = Game::new(want);
    assert_eq!(game.tick(), "None");
    game.world.insert_resource(Score(3));
    assert_eq!(game.tick(), "Some(3)");
}

fn count(mut runs: Local<u32>, mut tens: Local<u32>, mut log: ResMut<Log>) {
    *runs += 1;
    *tens += 10;
    log.note(*runs + *tens);
}

#[test]
fn each_local_of_each_system_is_its_own() {
    let mut game = Game::new(count);
    assert_eq!(game.tick(), "11");
    game.schedule.add(count).unwrap();
    assert_eq!(game.tick(), "22 11");
}

#[test]
fn locals_live_in_the_world() {
    let (mut game, mut other) = (Game::new(count), Game::new(()));
    game.tick();
    game.schedule.run(&mut other.world).unwrap();
    assert_eq!((other.notes(), game.tick()), ("11".into(), "22".into()));

    game.schedule = Schedule::new();
    game.schedule.add(count).unwrap();
    assert_eq!(game.tick(), "33");
}

#[test]
fn state_of_a_system_that_left_its_schedule_is_dropped() {
    let mut game = Game::new(count);
    game.tick();
    game.schedule = Schedule::new();
    game.tick();
    game.schedule.add(count).unwrap();
    assert_eq!(game.tick(), "11");
}

#[test]
fn two_schedules_of_one_name_keep_their_state_apart() {
    let (mut game, mut second) = (Game::new(count), Schedule::new());
    second.add(count).unwrap();
    game.tick();
    second.run(&mut game.world).unwrap();
    assert_eq!(game.tick(), "11 22");
}

#[test]
fn second_world_run_goes_on_from_the_first() {
    let mut game = Game::new(());
    game.world.run(count).unwrap();
    game.world.run(count).unwrap();
    assert_eq!(game.notes(), "11 22");
}

#[test]
fn transient_local_keeps_what_cannot_be_saved() {
    fn remember(mut last: Local<Transient<Option<std::time::Instant>>>, mut log: ResMut<Log>) {
        log.note(last.replace(std::time::Instant::now()).is_some());
    }
    let mut game = Game::new(remember);
    assert_eq!([game.tick(), game.tick()], ["false", "true"]);
}

#[derive(SystemParam)]
struct Holders<'w, T: Component>(Query<'w, Entity, With<T>>);

#[derive(SystemParam)]
struct Referee<'w> {
    players: Holders<'w, Player>,
    positions: Query<'w, &'static mut Position>,
    commands: Commands<'w>,
}

#[test]
fn groups_nest_take_type_arguments_and_apply_their_commands() {
    fn send_off(mut referee: Referee) -> Result {
        let player = referee.players.0.single()?;
        referee.positions.single_mut()?.0 = 9;
        referee.commands.remove::<Player>(player);
        Ok(())
    }
    let mut world = World::new();
    let player = world.spawn((Position(0), Player));
    world.run(send_off).unwrap();
    assert_eq!(world.describe(player), "0v1\n  position: Position(9)");
}

#[test]
fn group_conflicts_as_its_fields_do() {
    let refusal = refusal_of(|_: Referee, _: Query<&Position>| {});
    assert!(refusal.contains("`&mut Position` in parameter 1, `&Position` in parameter 2"));
}
