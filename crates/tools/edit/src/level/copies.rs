//! Keeps unsaved edits in copies of their levels, for when nobody can be asked whether to save them.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use quadrille_ecs::{Error, Result};
use quadrille_level::have_same_text;
use quadrille_runtime::Game;

use super::{FileRevision, Levels, SaveReport};

impl Levels {
    /// A level that cannot be copied does not stop the others.
    pub fn save_copies(&self, game: &Game, revisions: &[&FileRevision]) -> Result<SaveReport> {
        let (mut saved, mut errors) = (SaveReport::default(), Vec::new());
        for place in 0..self.files.len() {
            let copied = self.save_copy(game, place, revisions, &mut saved);
            errors.extend(copied.err().map(|error| error.to_string()));
        }
        if errors.is_empty() {
            return Ok(saved);
        }
        errors.extend((!saved.files.is_empty()).then(|| saved.to_string()));
        Err(Error::new(errors.join("\n")))
    }

    fn save_copy(
        &self,
        game: &Game,
        place: usize,
        all: &[&FileRevision],
        saved: &mut SaveReport,
    ) -> Result {
        if self.is_untouched(place, all) {
            return Ok(());
        }
        let file = &self.files[place];
        let (revised, prefabs) = self.revised(game, place, all, saved)?;
        if have_same_text(&revised.level, &file.versions[file.on_disk].level) {
            return Ok(());
        }
        let write_like = |path: &Path| {
            let level = file.relocated(revised.level.clone(), &prefabs, game, path)?;
            write_beside(path, level.text())
        };
        let path = file.path.as_deref().unwrap_or(Path::new("level.json"));
        // The level's folder may be read-only or gone, or only inside the executable.
        let copy = write_like(path).or_else(|first| {
            let in_save_folder = game.save_folder().and_then(|folder| {
                fs::create_dir_all(folder.path())?;
                write_like(&folder.path().join(path.file_name().unwrap_or_default()))
            });
            in_save_folder.map_err(|second| Error::new(format!("{first}\n{second}")))
        })?;
        saved.files.push(copy);
        Ok(())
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
