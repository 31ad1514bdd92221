//! What an editor asks of a game: speed, switches, the recent past, and who changed a value.

use std::time::Duration;

use quadrille_ecs::prelude::*;
use quadrille_testing::new_game;
use quadrille_testing::prelude::*;

#[resource]
struct Lamp(u32);

fn light_at_5_and_douse_at_9(time: Res<Time>, mut lamp: ResMut<Lamp>) {
    match time.tick() {
        5 => lamp.0 = 1,
        9 => lamp.0 = 0,
        _ => {}
    }
}

fn lamp_game() -> Result<Game> {
    let (mut game, _) = new_game();
    game.world_mut().insert_resource(Lamp(0));
    game.world_mut()
        .spawn((Position::default(), Velocity::new(50.0, 0.0)));
    game.add_systems(Tick, light_at_5_and_douse_at_9.named("flicker"))?;
    Ok(game)
}

fn lamp_blame(game: &mut Game) -> Result<Blame<Option<u32>>> {
    game.who_changed(|at| Some(at.resource::<Lamp>()?.0), Duration::MAX)
}

#[test]
fn speed_spaces_the_ticks_out_and_zero_stops_them() -> Result {
    for (speed, ticks) in [(0.0, 0), (0.25, 10), (2.0, 80), (-1.0, 0)] {
        let (mut game, clock) = new_game();
        game.frame()?;
        for _ in 0..40 {
            clock.pass(20);
            game.frame_at(speed)?;
        }
        assert_eq!(game.tick_count(), ticks, "at {speed}");
    }
    Ok(())
}

#[test]
fn switch_is_part_of_the_history_and_of_a_replay_and_leaves_no_trace() -> Result {
    let mut game = lamp_game()?;
    game.record()?;
    game.keep_history(1 << 20)?;
    game.run_ticks(7)?;
    let untouched = game.checksum()?;
    game.switch_system(Tick, "flicker", false);
    game.switch_system(Tick, "flicker", true);
    assert_eq!(game.checksum()?, untouched);
    game.switch_system(Tick, "flicker", false);
    game.run_ticks(5)?;
    assert_eq!(game.world().resource::<Lamp>()?.0, 1);

    let mut other = lamp_game()?;
    other.play(game.recording()?)?;
    other.run_ticks(100)?;
    assert_eq!(other.checksum()?, game.checksum()?);

    game.seek(6)?;
    assert!(game.switched_off(Tick).is_empty());
    game.run_ticks(5)?;
    assert_eq!(game.world().resource::<Lamp>()?.0, 0);
    Ok(())
}

#[test]
fn history_that_starts_late_reaches_back_through_the_recent_recording() -> Result {
    let mut game = lamp_game()?;
    game.record_recent()?;
    let mut checksums = vec![game.checksum()?];
    for _ in 0..100 {
        game.tick()?;
        checksums.push(game.checksum()?);
    }
    game.keep_recent_history(1 << 20)?;
    for tick in [99, 7, 90, 100, 0] {
        game.seek(tick)?;
        assert_eq!(game.checksum()?, checksums[tick as usize]);
    }
    let kept = Vec::from_iter(game.history().unwrap().snapshots());
    assert_eq!(kept, [0, 35, 67, 83, 100]);
    Ok(())
}

#[test]
fn change_that_is_undone_between_two_snapshots_is_still_found() -> Result {
    let mut game = lamp_game()?;
    game.record_recent()?;
    game.run_ticks(40)?;
    game.keep_recent_history(1 << 20)?;
    let before = game.checksum()?;
    let change = Some((Culprit::System("system `flicker`".into()), Some(1)));
    assert_eq!(lamp_blame(&mut game)?, Blame { tick: 9, change });
    assert_eq!((game.tick_count(), game.checksum()?), (40, before));
    game.seek(5)?;
    assert_eq!(
        lamp_blame(&mut game)?,
        Blame {
            tick: 0,
            change: None
        }
    );
    Ok(())
}

#[test]
fn edit_is_blamed_and_survives_the_search_and_a_seek() -> Result {
    let mut game = lamp_game()?;
    game.keep_history(1 << 20)?;
    game.run_ticks(20)?;
    game.world_mut().insert_resource(Lamp(7));
    let edit = Blame {
        tick: 20,
        change: Some((Culprit::Outside, Some(0))),
    };
    assert_eq!(lamp_blame(&mut game)?, edit);
    game.keep_changes()?;
    game.seek(3)?;
    game.keep_changes()?;
    game.seek(20)?;
    game.run_ticks(3)?;
    assert_eq!(game.world().resource::<Lamp>()?.0, 7);
    assert_eq!(lamp_blame(&mut game)?, edit);
    Ok(())
}
