//! Runs a game in a page: the loop is the browser's, so `main` hands the game over and returns.

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;
use quadrille_web::{FlagValue, OnEnd};

use super::{Finish, Runner, wind_down};

/// A page gets no signals.
pub(crate) struct SignalListener;

impl SignalListener {
    pub fn new(_: impl Fn()) -> Self {
        Self
    }

    pub fn lift_time_limit(&self) {}
}

pub(crate) fn has_display() -> bool {
    true
}

/// Has the page run the game, and call `finish` when it has ended. The game's own runner is called
/// at once.
pub(crate) fn run(mut game: Game, runner: Runner, _: SignalListener, finish: Finish) -> Result {
    let on_end: OnEnd = Box::new(|game, outcome| {
        let outcome = wind_down(game, outcome);
        finish(game, Some(outcome))
    });
    match runner {
        Runner::Headless => quadrille_web::run_headless(game, on_end),
        #[cfg(feature = "window")]
        Runner::Window => quadrille_web::run_in_page(game, on_end),
        #[cfg(not(feature = "window"))]
        Runner::Window => return Err(super::NO_WINDOW.into()),
        Runner::Editor | Runner::EditMode(_) => return Err(super::NO_EDITOR.into()),
        Runner::Own(runner) => {
            let outcome = runner(&mut game);
            return on_end(&mut game, outcome);
        }
    }
    Ok(())
}

/// Shows an error on the page, as what `main` returns is printed nowhere.
pub(crate) fn report(outcome: Result) -> Result {
    if outcome.is_err() {
        quadrille_web::show_outcome(&outcome);
    }
    outcome
}

/// The query of the page's address, as a command line that starts with the program's name.
pub(crate) fn arguments(command: &clap::Command) -> Result<Vec<String>> {
    let look_up = |name: &str| {
        let flag = (command.get_arguments()).find(|it| it.get_long() == Some(name));
        let flag = flag.map(|flag| match flag.get_value_names() {
            _ if !flag.get_action().takes_values() => FlagValue::None,
            Some([kind]) if *kind == "FILE" => FlagValue::File,
            Some(_) => FlagValue::Text,
            None => FlagValue::None,
        });
        flag.or((name == "help").then_some(FlagValue::None))
    };
    let flags = quadrille_web::flags_from_address(quadrille_web::query(), look_up)?;
    for name in flags.ignored {
        tracing::info!("{name:?} in the address is no flag of this game's");
    }
    // Anyone can send a player a link, and an unseen run may save over their progress.
    let unseen = ["--headless", "--check-determinism", "--sync-test"];
    if (flags.arguments.iter()).any(|flag| unseen.contains(&flag.as_str())) {
        quadrille_web::keep_saves_in_memory();
    }
    Ok(Vec::from_iter(
        ["game".to_owned()].into_iter().chain(flags.arguments),
    ))
}

/// Prints the help, or returns bad usage as an error.
pub(crate) fn end_with_usage(usage: &clap::Error) -> Result {
    match usage.use_stderr() {
        true => Err(Error::new(usage.to_string())),
        false => print(usage.to_string()),
    }
}

/// Prints to the browser's console.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> Result {
    quadrille_web::print(&String::from_utf8_lossy(bytes.as_ref()));
    Ok(())
}
