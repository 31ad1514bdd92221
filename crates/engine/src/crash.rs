//! Writes a replay of the last seconds when a game panics.

use std::path::{Path, PathBuf};

use quadrille_ecs::Result;
use quadrille_runtime::Game;

/// Starts to keep the last seconds. A browser cannot catch a panic, and so is spared the cost.
pub(crate) fn prepare(game: &mut Game) -> Result {
    match cfg!(target_family = "wasm") {
        true => Ok(()),
        false => game.record_recent(),
    }
}

/// Logs where the replay of a panic is, or why there is none.
pub(crate) fn report(replay: Result<PathBuf>) {
    match replay {
        Ok(path) => tracing::error!("the game panicked; to see it again: --replay {path:?}"),
        Err(error) => tracing::error!("the game panicked, and left no replay: {error}"),
    }
}

/// Writes `crash.replay` in the game's save folder or, failing that, in a temporary one.
pub(crate) fn leave_replay(game: &mut Game) -> Result<PathBuf> {
    let bytes = game.recording()?.to_bytes()?;
    let write = |folder: &Path| {
        std::fs::create_dir_all(folder)?;
        let path = folder.join("crash.replay");
        game.platform().write(&path, &bytes).map(|()| path)
    };
    let in_own_folder = game.save_folder().and_then(|folder| write(folder.path()));
    // Use a fresh folder, because a predictable name in the shared temporary folder could be
    // another user's symbolic link.
    in_own_folder.or_else(|_| write(&tempfile::tempdir()?.keep()))
}
