//! Writes revised levels to their files.

use std::fmt;
use std::path::{Path, PathBuf};

use quadrille_ecs::{Error, Result};
use quadrille_formats::text::{decode_text, encode_like};
use quadrille_level::{Level, Prefabs, have_same_text};
use quadrille_runtime::Game;

use super::{File, FileRevision, Levels, UNSAVED, Version};
use crate::revise::{Revised, relocated, revise};

/// What a save did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveReport {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// What could not be written as it was made.
    pub warnings: Vec<String>,
}

impl fmt::Display for SaveReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let files = Vec::from_iter(self.files.iter().map(|it| it.display().to_string()));
        match files.is_empty() {
            true => f.write_str("nothing to save")?,
            false => write!(f, "saved {}", files.join(", "))?,
        }
        (self.warnings.iter()).try_for_each(|warning| write!(f, "\nwarning: {warning}"))
    }
}

impl Levels {
    /// Nothing is written until every file's text has been made, and every file found unchanged.
    pub fn save(
        &mut self,
        game: &Game,
        revisions: &[&FileRevision],
        new_path: Option<&Path>,
    ) -> Result<SaveReport> {
        let main = new_path.map(|_| self.main(game.world()));
        let (mut saved, mut ready) = (SaveReport::default(), Vec::new());
        for (place, file) in self.files.iter().enumerate() {
            let new_path = new_path.filter(|_| main == Some(place));
            let last = &file.versions[file.on_disk];
            if new_path.is_none() && self.is_untouched(place, revisions) {
                continue;
            }
            let (mut revised, prefabs) = self.revised(game, place, revisions, &mut saved)?;
            let Some(path) = new_path.or(file.path.as_deref()) else {
                if have_same_text(&revised.level, &last.level) {
                    continue;
                }
                return Err(Error::new(
                    "the game has no level to save in\n  help: name a file",
                ));
            };
            revised.level = file.relocated(revised.level, &prefabs, game, path)?;
            if new_path.is_none() && have_same_text(&revised.level, &last.level) {
                continue;
            }
            let there = game.platform().read(path).ok();
            check_replaceable(
                path,
                there.as_deref(),
                last.level.text(),
                new_path.is_some(),
            )?;
            let old = file
                .path
                .as_ref()
                .and_then(|it| game.platform().read(it).ok());
            let bytes = encode_like(&old.unwrap_or_default(), revised.level.text());
            if !is_same_file(path, revised.level.name().as_ref()) {
                let renamed = Level::parse(&path.display().to_string(), revised.level.text())?;
                revised.level = renamed.in_folder(game.assets().path_of(path).folder());
            }
            ready.push((place, path.to_owned(), bytes, prefabs, revised));
        }
        for (place, path, bytes, prefabs, Revised { level, members, .. }) in ready {
            game.platform().write(&path, &bytes)?;
            let (file, members) = (&mut self.files[place], Some(members));
            (file.on_disk, file.last_saved) = (file.versions.len(), file.versions.len());
            file.versions.push(Version {
                level,
                prefabs,
                members,
            });
            file.path = Some(path.clone());
            saved.files.push(path);
        }
        Ok(saved)
    }

    /// Whether a file has no revisions, and none were saved in it before.
    pub(super) fn is_untouched(&self, place: usize, all: &[&FileRevision]) -> bool {
        let file = &self.files[place];
        all.iter().all(|it| it.file != place) && file.versions[file.on_disk].members.is_none()
    }

    /// A file's text with its revisions, and the prefabs that it is read with.
    pub(super) fn revised(
        &self,
        game: &Game,
        place: usize,
        all: &[&FileRevision],
        report: &mut SaveReport,
    ) -> Result<(Revised, Prefabs)> {
        let file = &self.files[place];
        let own = all.iter().filter(|it| it.file == place);
        let own = own.map(|it| &it.revision);
        // Its entity indices are counted with its own prefabs, which may be older if the level has
        // left the world.
        let latest = (self.prefabs.clone()).unwrap_or_else(|| Prefabs::of(game.world()));
        let prefabs = file.versions[file.on_disk].prefabs.or(&latest);
        let written = Vec::from_iter(own.clone().flatten());
        let revised = revise(&file.base, &prefabs, &written, game.world())?;
        let unwritten = own.filter_map(|it| it.as_ref().err());
        (report.warnings).extend(unwritten.chain(&revised.warnings).cloned());
        Ok((revised, prefabs))
    }
}

impl File {
    /// A text of this file, with the paths in it as they must be written at `path`.
    pub(super) fn relocated(
        &self,
        level: Level,
        prefabs: &Prefabs,
        game: &Game,
        path: &Path,
    ) -> Result<Level> {
        let folder = folder_of(path);
        if self.base.name() != UNSAVED && folder == folder_of(self.base.name().as_ref()) {
            return Ok(level);
        }
        let folder = folder.unwrap_or_default();
        let spell = |asset| game.assets().path_relative_to(&folder, asset);
        relocated(&level, prefabs, game.world(), spell)
    }
}

/// A file may be replaced if it holds what is expected, or if it is JSON and the user has named it.
fn check_replaceable(path: &Path, bytes: Option<&[u8]>, expected: &str, is_named: bool) -> Result {
    let is_json = (path.extension())
        .is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with("json"));
    let (cause, help) = match bytes {
        Some(bytes) if decode_text("", bytes).is_ok_and(|text| text == expected) => return Ok(()),
        _ if is_named && (is_json || bytes.is_none()) => return Ok(()),
        None => (
            "it can no longer be read",
            "save under another name, or under this one to make it anew",
        ),
        Some(_) if is_json => (
            "it has changed since it was read",
            "save under another name, or under this one to replace it",
        ),
        Some(_) => (
            "it is another kind of file, or has changed",
            "save under a name that ends in `.json`",
        ),
    };
    let path = path.display();
    Err(Error::new(format!(
        "{path}: not saved: {cause}\n  help: {help}"
    )))
}

fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(file).ok()?.parent()?.to_owned();
    Some(folder.canonicalize().unwrap_or(folder))
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && folder_of(a) == folder_of(b)
}
