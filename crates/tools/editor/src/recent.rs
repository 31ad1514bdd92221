//! The levels that were last edited. One list serves all games, and each shows those in its own folder.

use std::path::{Path, PathBuf};

use quadrille_ecs::Result;
use quadrille_edit::Editing;
use quadrille_formats::atomic::write_atomically;
use quadrille_formats::text::read_text;
use quadrille_runtime::Game;

const MOST_KEPT: usize = 200;
const MOST_SHOWN: usize = 8;

#[derive(Default)]
pub struct RecentLevels {
    /// The level that was last put first.
    noted: Option<PathBuf>,
    /// The game's other levels, the latest first.
    pub others: Vec<PathBuf>,
}

impl RecentLevels {
    /// Puts the open level first, once it is a file.
    pub fn note(&mut self, game: &Game, editing: &Editing) {
        let path = editing.level_path(game);
        if path != self.noted && path.as_ref().is_none_or(|it| it.is_file()) {
            self.noted = path;
            _ = self
                .update(game)
                .inspect_err(|error| tracing::warn!("the recent levels are not kept: {error}"));
        }
    }

    fn update(&mut self, game: &Game) -> Result {
        let folder = game.platform().save_folder("Quadrille editor")?;
        let (file, own) = (
            folder.path().join("recent-levels.txt"),
            self.noted.as_ref().map(std::path::absolute).transpose()?,
        );
        let text = read_text(&file).unwrap_or_default();
        let others = Vec::from_iter(
            text.lines()
                .map(Path::new)
                .filter(|&it| Some(it) != own.as_deref() && it.is_file())
                .take(MOST_KEPT),
        );
        let is_the_games =
            |it: &&&Path| Path::new(game.assets().path_of(it).as_str()).is_relative();
        self.others = others
            .iter()
            .filter(is_the_games)
            .take(MOST_SHOWN)
            .map(PathBuf::from)
            .collect();
        let lines = own
            .as_deref()
            .into_iter()
            .chain(others)
            .map(|it| format!("{}\n", it.display()));
        std::fs::create_dir_all(folder.path())?;
        write_atomically(file, String::from_iter(lines))
    }
}
