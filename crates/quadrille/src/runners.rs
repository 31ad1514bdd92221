//! The loops that this build can play a game in: a window, with the editor or without, or none.

use quadrille_app::Game;
use quadrille_ecs::Result;

#[cfg(feature = "window")]
pub(crate) use quadrille_window::has_display;
#[cfg(all(feature = "window", not(feature = "editor")))]
pub(crate) use quadrille_window::run as default_runner;

#[cfg(feature = "editor")]
pub(crate) fn default_runner(game: &mut Game) -> Result {
    quadrille_editor::run(game, quadrille_editor::Editor::default())
}

#[cfg(feature = "editor")]
pub(crate) fn editing_runner(game: &mut Game) -> Result {
    let mut editor = quadrille_editor::Editor::default();
    editor.open(game)?;
    quadrille_editor::run(game, editor)
}

#[cfg(not(feature = "editor"))]
pub(crate) fn editing_runner(_: &mut Game) -> Result {
    Err(quadrille_ecs::Error::new(
        "this build has no editor\n  help: turn on the `editor` feature of `quadrille`",
    ))
}

#[cfg(not(feature = "window"))]
pub(crate) fn has_display() -> bool {
    false
}

#[cfg(not(feature = "window"))]
pub(crate) fn default_runner(_: &mut Game) -> Result {
    Err(quadrille_ecs::Error::new(
        "this build cannot open a window\n  help: turn on the `window` feature of `quadrille`, \
         pass `--headless`, or give the `App` a `runner`",
    ))
}
