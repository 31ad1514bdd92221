//! The main loops that this build can run a game in: headless, a window, the editor, or the game's
//! own.

use quadrille_ecs::Result;
use quadrille_runtime::Game;

use crate::host::Runner;

#[cfg(feature = "window")]
pub(crate) use quadrille_desktop::has_display;
#[cfg(all(feature = "window", not(feature = "editor")))]
use quadrille_desktop::run as run_in_window;

/// The clean-up that a window calls as it closes, because on macOS its event loop may never return.
type CleanUp<'a> = &'a mut dyn FnMut(&mut Game, Result) -> Result;

impl Runner {
    pub(super) fn run(self, game: &mut Game, on_exit: CleanUp) -> Result {
        match self {
            Runner::Headless => game.run_ticks(u64::MAX),
            Runner::Window => run_in_window(game, on_exit),
            Runner::Editor | Runner::EditMode(_) => run_in_editor(self, game, on_exit),
            Runner::Own(runner) => runner(game),
        }
    }
}

#[cfg(feature = "editor")]
fn run_in_window(game: &mut Game, on_exit: CleanUp) -> Result {
    quadrille_editor::run(game, quadrille_editor::Editor::default(), on_exit)
}

#[cfg(feature = "editor")]
fn run_in_editor(runner: Runner, game: &mut Game, on_exit: CleanUp) -> Result {
    let mut editor = quadrille_editor::Editor::default();
    match runner {
        Runner::EditMode(level) => editor.edit(game, level.as_deref())?,
        _ => editor.open(game)?,
    }
    quadrille_editor::run(game, editor, on_exit)
}

#[cfg(not(feature = "editor"))]
fn run_in_editor(_: Runner, _: &mut Game, _: CleanUp) -> Result {
    Err(crate::host::NO_EDITOR.into())
}

#[cfg(not(feature = "window"))]
pub(crate) fn has_display() -> bool {
    false
}

#[cfg(not(feature = "window"))]
fn run_in_window(_: &mut Game, _: CleanUp) -> Result {
    Err(crate::host::NO_WINDOW.into())
}
