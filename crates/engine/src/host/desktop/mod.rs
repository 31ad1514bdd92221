//! Runs a game as a process: the loop returns when the game has ended.

mod runners;
mod signals;

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

use super::{Finish, Runner, wind_down};

pub(crate) use runners::has_display;
pub(crate) use signals::SignalListener;

/// Runs the game until it exits, fails or panics, and then calls `finish`. A panic goes on after that.
pub(crate) fn run(
    mut game: Game,
    runner: Runner,
    listener: SignalListener,
    finish: Finish,
) -> Result {
    let mut finish = Some(finish);
    // A window calls this from inside its loop, and the second call then does nothing.
    let mut on_exit = |game: &mut Game, outcome: Result| {
        listener.lift_time_limit();
        let outcome = wind_down(game, outcome);
        match finish.take() {
            Some(finish) => finish(game, Some(outcome)),
            None => outcome,
        }
    };
    let run = AssertUnwindSafe(|| {
        let outcome = runner.run(&mut game, &mut on_exit);
        on_exit(&mut game, outcome)
    });
    catch_unwind(run).unwrap_or_else(|panic| {
        listener.lift_time_limit();
        _ = finish.map(|finish| finish(&mut game, None));
        resume_unwind(panic)
    })
}

/// Returning from `main` reports an error here.
pub(crate) fn report(outcome: Result) -> Result {
    outcome
}

/// The command line, which starts with the program's name.
pub(crate) fn arguments(_: &clap::Command) -> Result<Vec<std::ffi::OsString>> {
    Ok(std::env::args_os().collect())
}

/// Prints bad usage, or the help, and exits.
pub(crate) fn end_with_usage(usage: &clap::Error) -> Result {
    usage.exit()
}

/// Writes to standard output. A reader that has seen enough, like `head`, is no error.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format!(
            "cannot write to standard output: {cause}"
        ))),
        _ => Ok(()),
    }
}
