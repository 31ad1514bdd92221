//! Keeps unsaved edits in copies of their levels, for when nobody can be asked whether to save them.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use quadrille_ecs::{Error, Result};
use quadrille_level::have_same_text;
use quadrille_runtime::Game;

use quadrille_revise::without_marks;

use super::drafts::placed_at;
use super::{FileRevision, Levels, SaveReport, Version, empty_level};

impl Levels {
    /// A level that cannot be copied does not stop the others.
    pub fn save_copies(&self, game: &Game, revisions: &[&FileRevision]) -> Result<SaveReport> {
        let (mut saved, mut errors) = (SaveReport::default(), Vec::new());
        let mut drafts = self.drafts(game.world(), revisions);
        for (file, version) in self.files.iter().zip(drafts.for_saving(game.world())?) {
            let copied = file
                .save_copy(game, &version)
                .map(|copy| saved.files.extend(copy));
            errors.extend(copied.err().map(|error| error.to_string()));
        }
        saved.warnings = drafts.warnings;
        if errors.is_empty() {
            return Ok(saved);
        }
        errors.extend((!saved.files.is_empty()).then(|| saved.to_string()));
        Err(Error::new(errors.join("\n")))
    }
}

impl super::File {
    fn save_copy(&self, game: &Game, version: &Version) -> Result<Option<PathBuf>> {
        let level = without_marks(&version.level)?;
        let saved = self
            .disk
            .clone()
            .unwrap_or_else(|| empty_level(level.name()));
        if self.is_prefab || have_same_text(&level, &saved) {
            return Ok(None);
        }
        let write_like = |path: &Path| {
            write_beside(
                path,
                placed_at(&level, &version.prefabs, game, path)?.text(),
            )
        };
        let path = self.path.as_deref().unwrap_or(Path::new("level.json"));
        // The level's folder may be read-only or gone, or only inside the executable.
        let copy = write_like(path).or_else(|first| {
            let in_save_folder = game.save_folder().and_then(|folder| {
                fs::create_dir_all(folder.path())?;
                write_like(&folder.path().join(path.file_name().unwrap_or_default()))
            });
            in_save_folder.map_err(|second| Error::new(format!("{first}\n{second}")))
        })?;
        Ok(Some(copy))
    }
}

/// Writes the first of `NAME.unsaved.json`, `NAME.unsaved-2.json` and so on that does not exist.
fn write_beside(level: &Path, text: &str) -> Result<PathBuf> {
    let (mut path, mut number) = (level.with_extension("unsaved.json"), 1);
    let file = loop {
        match File::create_new(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            file => break file,
        }
        path = level.with_extension(format!("unsaved-{number}.json"));
    };
    let written = file.and_then(|mut file| {
        let written = file
            .write_all(text.as_bytes())
            .and_then(|()| file.sync_all());
        written.inspect_err(|_| _ = fs::remove_file(&path))
    });
    match written {
        Ok(()) => Ok(path),
        Err(cause) => Err(Error::new(format!(
            "{}: cannot write: {cause}",
            path.display()
        ))),
    }
}
