//! What differs between the desktop and a browser: who runs the loop, where the command line comes
//! from, and where output goes.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use quadrille_ecs::Result;
use quadrille_runtime::Game;

#[cfg(target_family = "wasm")]
pub(crate) use browser::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::*;

#[cfg(any(not(feature = "editor"), target_family = "wasm"))]
const NO_EDITOR: &str =
    "this build has no editor\n  help: turn on the `editor` feature of `quadrille`";
#[cfg(not(feature = "window"))]
const NO_WINDOW: &str = "this build cannot open a window\n  help: turn on the `window` feature of \
    `quadrille`, pass `--headless`, or give the `App` a `runner`";

/// The loop that a game runs in.
pub(crate) enum Runner {
    Headless,
    Window,
    /// A window with the editor open on the running game.
    Editor,
    /// A window with the editor in edit mode, on a level or a new one.
    #[cfg_attr(not(feature = "editor"), expect(dead_code))]
    EditMode(Option<std::path::PathBuf>),
    /// The loop given to `App::runner`.
    Own(Box<dyn FnOnce(&mut Game) -> Result>),
}

/// Is called exactly once, with the outcome of the run, and gives the final one.
///
/// After a panic it gets `None`, where a panic can be caught. The world may then be half way through
/// a tick, but a replay needs only what came before that tick.
pub(crate) type Finish = Box<dyn FnOnce(&mut Game, Option<Result>) -> Result>;

/// Finishes the game's saves and leaves its network match.
fn wind_down(game: &mut Game, outcome: Result) -> Result {
    // The process may end without dropping the game, as it does after Quit on macOS.
    game.wait_for_saves();
    outcome.and(game.leave_match())
}
