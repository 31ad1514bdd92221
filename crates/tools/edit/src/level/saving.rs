//! Writes revised levels to their files.

use std::fmt;
use std::path::{Path, PathBuf};

use quadrille_ecs::{Error, Result, World};
use quadrille_formats::text::{decode_text, encode_like};
use quadrille_level::{Level, have_same_text};
use quadrille_runtime::Game;

use quadrille_revise::without_marks;

use super::drafts::placed_at;
use super::{File, FileRevision, Levels, UNSAVED, empty_level};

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
        let main = new_path.map(|_| self.main_level(game.world()));
        let mut drafts = self.drafts(game.world(), revisions);
        let versions = drafts.for_saving(game.world())?;
        let (mut saved, mut ready) = (SaveReport::default(), Vec::new());
        saved.warnings = drafts.warnings;
        let is_at_new_path = |file: &File| {
            file.path
                .as_ref()
                .zip(new_path)
                .is_some_and(|(own, new)| is_same_file(own, new))
        };
        let replaced = Vec::from_iter(
            (0..self.files.len()).filter(|&it| main != Some(it) && is_at_new_path(&self.files[it])),
        );
        for (place, (file, mut version)) in self.files.iter().zip(versions).enumerate() {
            if file.is_replaced || replaced.contains(&place) {
                continue;
            }
            let new_path = new_path.filter(|_| main == Some(place));
            let Some(path) = new_path.or(file.path.as_deref()) else {
                if file.is_prefab || have_same_text(&version.level, &empty_level(UNSAVED)) {
                    continue;
                }
                return Err(Error::new(
                    "the game has no level to save in
  help: name a file",
                ));
            };
            version.level = placed_at(&version.level, &version.prefabs, game, path)?;
            let plain = without_marks(&version.level)?;
            let is_on_disk = new_path.is_none()
                && (file.disk.as_ref()).is_some_and(|disk| have_same_text(disk, &plain));
            if is_on_disk && !file.is_rewritten() {
                continue;
            }
            let mut bytes = None;
            if !is_on_disk {
                if game.is_imported_file(path) {
                    let help =
                        "save under another name that ends in `.json`, as a level that imports it";
                    return Err(Error::new(format!(
                        "{}: not saved: it is another kind of file, a map\n  help: {help}",
                        path.display()
                    )));
                }
                let there = game.platform().read(path).ok();
                let expected = file.disk.as_ref().map(Level::text);
                check_replaceable(path, there.as_deref(), expected, new_path.is_some())?;
                let old = file
                    .path
                    .as_ref()
                    .and_then(|it| game.platform().read(it).ok());
                bytes = Some(encode_like(&old.unwrap_or_default(), plain.text()));
            }
            ready.push((place, path.to_owned(), bytes, plain, version));
        }
        for (place, path, bytes, plain, version) in ready {
            if let Some(bytes) = bytes {
                game.platform().write(&path, &bytes)?;
                saved.files.push(path.clone());
            }
            let file = &mut self.files[place];
            (file.disk, file.path) = (Some(plain), Some(path));
            // The world does not have an open prefab's edits in its copies yet.
            if self.open_prefab.as_ref().is_none_or(|it| it.owner != place) {
                (file.anchor, file.last_saved) = (file.versions.len(), file.versions.len());
                file.versions.push(version);
            }
        }
        for place in replaced {
            let file = &mut self.files[place];
            (file.is_replaced, file.path, file.disk) = (true, None, None);
        }
        Ok(saved)
    }

    /// The level that is open, though a prefab may be shown in its place.
    pub fn main_level(&mut self, world: &World) -> usize {
        let open = self.open.filter(|_| self.open_prefab.is_some());
        open.unwrap_or_else(|| self.main(world))
    }
}

/// A file may be replaced if it holds what is expected, or if it is JSON and the user has named it.
fn check_replaceable(
    path: &Path,
    bytes: Option<&[u8]>,
    expected: Option<&str>,
    is_named: bool,
) -> Result {
    let is_json = (path.extension())
        .is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with("json"));
    let (cause, help) = match bytes {
        Some(bytes) if decode_text("", bytes).is_ok_and(|text| Some(&*text) == expected) => {
            return Ok(());
        }
        None if expected.is_none() => return Ok(()),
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

pub(super) fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(file).ok()?.parent()?.to_owned();
    Some(folder.canonicalize().unwrap_or(folder))
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && folder_of(a) == folder_of(b)
}
