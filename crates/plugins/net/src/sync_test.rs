//! GGRS's sync test: rollback on one machine, with no network.

use std::collections::VecDeque;

use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use quadrille_ecs::{Error, Result};
use quadrille_runtime::{Game, Rollback};

use crate::round::{GgrsConfig, Packed};

/// How many ticks are taken back and run again before each new one.
const DEPTH: usize = 3;

/// Runs GGRS's sync test for this many ticks, or until the game ends, and returns how many ran.
///
/// Before each tick the game is rolled back and run again as a match would do it, on its script and
/// its controls. It is an error if a tick ever leaves another checksum than it did before.
/// The game is over afterwards.
pub fn sync_test(game: &mut Game, ticks: u64) -> Result<u64> {
    game.exit_after(ticks.min(game.ticks_left().unwrap_or(u64::MAX)));
    game.begin_predicting()?;
    let first = game.tick_count();
    let outcome = run(game, first).and(game.end_predicting());
    outcome.map(|()| game.tick_count() - first)
}

fn run(game: &mut Game, first: u64) -> Result {
    let builder = SessionBuilder::<GgrsConfig>::new().with_num_players(1)?;
    let mut ggrs = builder
        .with_check_distance(DEPTH)
        .start_synctest_session()?;
    // The input stays here, as its number of players may change. The first is that of frame `first_unconfirmed`.
    let (mut inputs, mut first_unconfirmed) = (VecDeque::new(), 0);
    while !game.has_confirmed_end() && !game.is_closing() {
        inputs.push_back(game.take_input()?);
        ggrs.add_local_input(0, Packed::default())?;
        let mut next = inputs.len() - 1;
        for request in ggrs
            .advance_frame()
            .map_err(|error| explain(error, first))?
        {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, None, Some(game.checksum()?.into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    next = (frame - first_unconfirmed) as usize;
                    game.roll_back(next)?;
                }
                GgrsRequest::AdvanceFrame { .. } => {
                    game.predict(inputs[next].clone())?;
                    next += 1;
                }
            }
        }
        if inputs.len() > DEPTH {
            inputs.pop_front();
            first_unconfirmed += 1;
            game.confirm().map_or(Ok(()), |(_, outcome)| outcome)?;
        }
    }
    Ok(())
}

fn explain(error: GgrsError, first: u64) -> Error {
    match error {
        GgrsError::MismatchedChecksum {
            mismatched_frames, ..
        } => Error::new(format!(
            "the sync test fails: after a rollback, the game has another world at tick {}\n  \
             help: `--check-determinism` names the system and the component",
            first + mismatched_frames.first().map_or(0, |&frame| frame as u64)
        )),
        other => other.into(),
    }
}
