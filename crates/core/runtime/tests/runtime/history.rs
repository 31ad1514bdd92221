//! Going back to past ticks.

use std::fs;

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{frame_after, new_game};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;
use tempfile::tempdir;

use crate::arena::*;

fn history(game: &Game) -> &History {
    game.history().unwrap()
}

#[test]
fn snapshots_thin_out_with_age_within_the_budget_and_every_tick_stays_in_reach() -> Result {
    const BUDGET: usize = 200_000;
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    game.keep_history(BUDGET)?;
    let mut checksums = vec![game.checksum()?];
    for _ in 0..1000 {
        game.tick()?;
        checksums.push(game.checksum()?);
        assert!(history(&game).size() <= BUDGET);
    }
    assert_eq!(history(&game).ticks(), 0..=1000);
    let kept = Vec::from_iter(history(&game).snapshots());
    let gaps = Vec::from_iter(kept.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(
        gaps.len() > 10 && gaps[0] > 100 && gaps[gaps.len() - 1] <= 2,
        "{kept:?}"
    );
    for tick in [999, 0, 1000, 3, 4, 500, 499, 501, 1000] {
        game.seek(tick)?;
        assert_eq!(
            (game.tick_count(), game.checksum()?),
            (tick, checksums[tick as usize])
        );
    }
    let error = game.seek(1001).unwrap_err().to_string();
    assert!(error.contains("ticks 0 to 1000"), "{error}");
    Ok(())
}

#[test]
fn the_oldest_ticks_go_once_their_input_alone_is_too_much() -> Result {
    for budget in [0, 60_000] {
        let folder = tempdir()?;
        let mut game = lone_arena(folder.path());
        game.keep_history(budget)?;
        let mut checksums = vec![game.checksum()?];
        for x in 0..600u16 {
            game.controls().point_at(Some(glam::vec2(x.into(), 0.0)));
            game.tick()?;
            checksums.push(game.checksum()?);
            assert!(history(&game).size() <= budget || history(&game).snapshots().count() == 1);
        }
        let (oldest, newest) = history(&game).ticks().into_inner();
        assert!(
            oldest > 300 && newest == 600 && (oldest < 590) == (budget > 0),
            "{oldest}"
        );
        game.seek(oldest)?;
        assert_eq!(game.checksum()?, checksums[oldest as usize]);
    }
    Ok(())
}

#[test]
fn running_forward_needs_no_file_and_writes_none() -> Result {
    let folder = tempdir()?;
    let mut game = arena(folder.path());
    game.keep_history(30_000)?;
    let checksums = play_everything(&mut game, folder.path());
    assert_eq!(history(&game).ticks(), 0..=40);
    assert!(history(&game).snapshots().count() < 10);
    fs::remove_dir_all(folder.path())?;
    for (tick, checksum) in checksums.into_iter().enumerate().rev() {
        game.seek(tick as u64)?;
        assert_eq!(game.checksum()?, checksum, "at {tick}");
    }
    assert!(!folder.path().exists());
    Ok(())
}

/// The model is the checksum at each tick count on the line that led to the present.
#[test]
fn any_mix_of_ticks_seeks_edits_and_restores_is_remembered_and_recorded() -> Result {
    for seed in 0..12 {
        let folder = tempdir()?;
        let (mut game, mut random) = (arena(folder.path()), Pcg32::new(seed, 1));
        game.keep_history(150_000)?;
        game.record()?;
        let (mut line, mut kept) = (vec![game.checksum()?], game.snapshot()?);
        for _ in 0..120 {
            let roll = random.next_u32() as usize;
            match roll % 12 {
                0 | 1 => {
                    let (oldest, newest) = history(&game).ticks().into_inner();
                    let tick = oldest + (roll / 12) as u64 % (newest - oldest + 1);
                    game.seek(tick)?;
                    assert_eq!(game.checksum()?, line[tick as usize], "seed {seed}");
                    continue;
                }
                2 => _ = game.world_mut().spawn(Fuse(50)),
                3 => _ = game.side_mut("cellar").unwrap().world_mut().spawn(Fuse(50)),
                4 => _ = game.world_mut().query::<&Fuse>().count(),
                5 => kept = game.snapshot()?,
                6 if roll.is_multiple_of(5) => game.restore(&kept)?,
                _ => {}
            }
            line.resize(game.tick_count() as usize, 0);
            line.push(game.checksum()?);
            tap(
                &mut game,
                [Key::Space, Key::F5, Key::F9, Key::P, Key::A][roll / 12 % 5],
            );
            line.push(game.checksum()?);
        }
        game.tick()?;
        let mut again = arena(tempdir()?.path());
        again.play(Replay::from_bytes("", &game.recording()?.to_bytes()?)?)?;
        again.run_ticks(u64::MAX)?;
        assert_eq!(again.checksum()?, game.checksum()?, "seed {seed}");
    }
    Ok(())
}

#[test]
fn only_looking_at_the_world_pins_no_snapshot() -> Result {
    let folder = tempdir()?;
    let mut game = lone_arena(folder.path());
    game.keep_history(50_000)?;
    for _ in 0..200 {
        game.world_mut().query::<&Fuse>().count();
        game.tick()?;
    }
    assert_eq!(history(&game).ticks(), 0..=200);
    Ok(())
}

#[test]
fn a_restored_game_is_drawn_where_it_is_and_is_no_longer_over() -> Result {
    let (mut game, clock) = new_game();
    let look = (Size::new(5.0, 5.0), Color::RED);
    (game.world_mut()).spawn((Position::new(10.0, 10.0), Velocity::new(500.0, 0.0), look));
    let beginning = game.snapshot()?;
    for milliseconds in [0, 90] {
        frame_after(milliseconds, &mut game, &clock);
    }
    game.world_mut().resource_mut::<Exit>()?.request();
    game.restore(&beginning)?;
    let mut list = DrawList::default();
    game.draw(game.window_size(), &mut list)?;
    assert_eq!(
        (list.quads()[0].corner, game.is_over()),
        ([10.0, 10.0], false)
    );
    Ok(())
}

#[test]
fn a_snapshot_of_a_game_with_other_side_worlds_is_refused() -> Result {
    let folder = tempdir()?;
    let snapshot = arena(folder.path()).snapshot()?;
    assert!(lone_arena(folder.path()).restore(&snapshot).is_err());
    arena(folder.path()).restore(&snapshot)
}
