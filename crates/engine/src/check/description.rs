//! The game's side of `quadrille ship`. With `QUADRILLE_DESCRIBE` set to a file's path, a game does
//! not play: it checks its files, and writes there what there is to ship. `quadrille-cli` reads that.
#![cfg(not(target_family = "wasm"))]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use quadrille_assets::{Assets, FileRead};
use quadrille_ecs::Result;
use quadrille_runtime::Game;
use quadrille_window::GameWindow;
use serde_json::json;

use super::kinds::feature_for;

/// The files of the main game and of each side world.
static WATCHED: Mutex<Vec<Assets>> = Mutex::new(Vec::new());

fn watched() -> MutexGuard<'static, Vec<Assets>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the description goes, if one is asked for.
pub(crate) fn destination() -> Option<PathBuf> {
    let file = std::env::var_os("QUADRILLE_DESCRIBE");
    file.filter(|file| !file.is_empty()).map(PathBuf::from)
}

/// Notes what a new game reads from now on, since the builder's calls may read files too.
pub(crate) fn watch(game: &Game) {
    if destination().is_some() {
        game.assets().reload_log().take_reads();
        watched().push(game.assets().clone());
    }
}

/// Checks the game, and describes it if it passes.
pub(crate) fn write(name: &str, mut game: Game, file: &Path) -> Result {
    super::check_game(name, &mut game)?;
    let (mut read, mut embedded) = (BTreeSet::new(), BTreeSet::new());
    for assets in watched().iter() {
        embedded.extend(assets.disk().embedded_paths());
        for (path, what) in assets.reload_log().take_reads() {
            // A game may look for a file that it can do without.
            if matches!(what, FileRead::Opened(_, Some(_))) || embedded.contains(&path) {
                read.insert(path);
            }
        }
    }
    let describe = |path| {
        json!({
            "path": path,
            "embedded": embedded.contains(path),
            "needs": feature_for(*path).filter(|_| read.contains(path)),
        })
    };
    let window = game.world().resource::<GameWindow>();
    let description = json!({
        "title": game.title(),
        "version": game.version(),
        "icon": window.ok().and_then(GameWindow::icon),
        "files": Vec::from_iter(read.union(&embedded).map(describe)),
    });
    quadrille_formats::atomic::write_atomically(file, description.to_string().as_bytes())
}
