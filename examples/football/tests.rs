//! Plays matches with no window, and checks who is in control and what comes of it.

use crate::ball::{Ball, HasBall};
use crate::movement::{self, Flying, Heading, MUD_GRIP, SPEED};
use crate::pitch::{CENTER, Team};
use crate::score::{GOALS_TO_WIN, Score};
use crate::steering::{AiSteering, PlayerSteering};
use quadrille::prelude::*;

fn holder<T: Component>(game: &Game) -> Option<Entity> {
    game.world().query_ref::<Entity, With<T>>().single().ok()
}

fn velocity(game: &Game, entity: Entity) -> Vec2 {
    game.world().get::<Velocity>(entity).unwrap().0
}

/// Plays to the end, and calls `check` after each tick.
fn play(app: App, mut check: impl FnMut(&Game)) -> Result<Game> {
    let mut game = app.start()?;
    while !game.is_over() {
        assert!(
            game.world().resource::<Time>()?.tick() < 36_000,
            "no winner in ten minutes"
        );
        game.tick()?;
        check(&game);
    }
    Ok(game)
}

/// A game in which Red's last defender, far from everyone, has just been given the ball.
fn with_the_ball_at_the_back() -> Result<(Game, Entity)> {
    let mut game = crate::app().start()?;
    let players = game.world().query_ref::<(Entity, &Position), With<Team>>();
    let (defender, _) = players
        .iter()
        .min_by(|a, b| a.1.0.x.total_cmp(&b.1.0.x))
        .unwrap();
    game.world_mut().insert(defender, HasBall)?;
    game.tick()?;
    Ok((game, defender))
}

#[test]
fn control_follows_the_ball_and_the_ai_steers_everyone_else() -> Result {
    let mut steered = Map::new();
    play(crate::app(), |game| {
        let (world, controlled) = (game.world(), holder::<PlayerSteering>(game));
        if let Some(carrier) = holder::<HasBall>(game) {
            assert_eq!(controlled, Some(carrier));
            steered.insert(carrier, *world.get::<Team>(carrier).unwrap());
            let others = world.query_ref::<Entity, (With<Team>, Without<AiSteering>)>();
            assert!(others.iter().eq([carrier]));
        }
    })?;
    assert!(steered.len() >= 4, "{steered:?}");
    assert_eq!(Set::from_iter(steered.into_values()), Team::BOTH.into());
    Ok(())
}

#[test]
fn match_ends_at_three_goals_and_either_team_can_win() -> Result {
    let mut winners = Set::new();
    for seed in 0..6 {
        let game = play(crate::app().seed(seed), |_| {})?;
        let goals = &game.world().resource::<Score>()?.0;
        let leaders = Vec::from_iter(goals.iter().filter(|(_, goals)| **goals >= GOALS_TO_WIN));
        let [(&winner, &GOALS_TO_WIN)] = leaders[..] else {
            panic!("{goals:?}")
        };
        winners.insert(winner);
    }
    assert_eq!(winners, Team::BOTH.into());
    Ok(())
}

#[test]
fn keys_steer_the_carrier_alone() -> Result {
    let [(mut idle, _), (mut played, carrier)] =
        [with_the_ball_at_the_back()?, with_the_ball_at_the_back()?];
    played.controls().press(Key::Up);
    idle.tick()?;
    played.tick()?;
    assert_eq!(velocity(&played, carrier), vec2(0.0, SPEED));
    let players = played.world().query_ref::<Entity, With<Team>>();
    let turned = players
        .iter()
        .filter(|&player| velocity(&played, player) != velocity(&idle, player));
    assert!(turned.eq([carrier]));
    Ok(())
}

#[test]
fn kick_passes_the_ball_and_control_with_it() -> Result {
    let (mut game, kicker) = with_the_ball_at_the_back()?;
    game.controls().press(Key::Space);
    game.tick()?;
    assert_eq!(
        (holder::<HasBall>(&game), holder::<PlayerSteering>(&game)),
        (None, Some(kicker))
    );
    assert!(velocity(&game, holder::<Ball>(&game).unwrap()).x > 2.0 * SPEED);

    game.run_ticks(45)?;
    assert_ne!(holder::<PlayerSteering>(&game).unwrap(), kicker);
    assert!(game.world().has::<AiSteering>(kicker));
    Ok(())
}

#[test]
fn mud_slows_a_walker_and_not_a_flyer() -> Result {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.insert_resource(Time::default());
    let in_the_mud = || (Position(CENTER), Heading(Vec2::X));
    let movers = [
        world.spawn(in_the_mud()),
        world.spawn((in_the_mud(), Flying)),
    ];
    schedule.add((movement::walk, movement::fly))?;
    (0..60).try_for_each(|_| schedule.run(&mut world))?;

    let speeds = movers.map(|mover| world.get::<Velocity>(mover).unwrap().0.x);
    assert_eq!(speeds, [SPEED * MUD_GRIP, SPEED]);
    assert_eq!(
        schedule.graph()?,
        "walk\nfly\n",
        "neither waits for the other"
    );
    Ok(())
}

#[test]
fn match_is_the_same_on_any_number_of_threads() -> Result {
    let mut checksums = Set::new();
    for threads in [1, 2, 8] {
        checksums.insert(
            play(crate::app().threads(threads), |_| {})?
                .world_mut()
                .checksum(),
        );
    }
    assert_eq!(checksums.len(), 1);
    Ok(())
}
