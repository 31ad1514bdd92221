//! Runs a game until it ends, and then runs the clean-up exactly once, whether the game exited,
//! failed or panicked.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

use crate::runners::Runner;
use crate::signals::SignalListener;

/// Runs the game, leaves its network match, and calls `finish` with the outcome. After a panic it
/// calls `finish` with `None`, and then resumes the panic. The world may then be half way through a
/// tick, but a replay needs only what came before that tick.
pub(crate) fn run(
    game: &mut Game,
    runner: Runner,
    listener: SignalListener,
    finish: impl FnOnce(&mut Game, Option<Result>) -> Result,
) -> Result {
    let mut finish = Some(finish);
    // A window calls this from inside its loop, and the second call then does nothing.
    let mut on_exit = |game: &mut Game, outcome: Result| {
        listener.lift_time_limit();
        // The process may end without dropping the game, as it does after Quit on macOS.
        game.wait_for_saves();
        let outcome = outcome.and(game.leave_match());
        match finish.take() {
            Some(finish) => finish(game, Some(outcome)),
            None => outcome,
        }
    };
    let run = AssertUnwindSafe(|| {
        let outcome = runner.run(game, &mut on_exit);
        on_exit(game, outcome)
    });
    catch_unwind(run).unwrap_or_else(|panic| {
        listener.lift_time_limit();
        _ = finish.map(|finish| finish(game, None));
        resume_unwind(panic)
    })
}

/// Combines several results into one, with each error on its own lines.
pub(crate) fn combine(outcomes: impl IntoIterator<Item = Result>) -> Result {
    let errors = outcomes.into_iter().filter_map(Result::err);
    let error = errors.reduce(|first, next| Error::new(format!("{first}\n{next}")));
    error.map_or(Ok(()), Err)
}
