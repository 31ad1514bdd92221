//! Writes revised levels to their files, and tells the world that it stands for the new texts.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use quadrille_app::Game;
use quadrille_ecs::{Entity, Error, Result};
use quadrille_files::editing::{Member, Revised, encode_like, relocated, revise};
use quadrille_files::{Origins, decode_text};

use super::{Filed, Levels, UNSAVED, Version};
use crate::edit::Handle;

/// What a save did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// What could not be written as it was made.
    pub warnings: Vec<String>,
}

impl fmt::Display for Saved {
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
        game: &mut Game,
        revisions: &[&Filed],
        new_path: Option<&Path>,
        entities: &HashMap<Handle, Entity>,
    ) -> Result<Saved> {
        let main = new_path.map(|_| self.main(game.world()));
        let (mut saved, mut ready) = (Saved::default(), Vec::new());
        for (place, file) in self.files.iter().enumerate() {
            let own = || {
                revisions
                    .iter()
                    .filter(|it| it.file == place)
                    .map(|it| &it.revision)
            };
            let new_path = new_path.filter(|_| main == Some(place));
            let last = &file.versions[file.on_disk];
            if new_path.is_none() && own().next().is_none() && last.members.is_none() {
                continue;
            }
            let mut revised = revise(&file.base, &Vec::from_iter(own().flatten()), game.world())?;
            let unwritten = own().filter_map(|it| it.as_ref().err());
            (saved.warnings).extend(unwritten.chain(&revised.warnings).cloned());
            let Some(path) = new_path.or(file.path.as_deref()) else {
                if revised.level.is_like(&last.level) {
                    continue;
                }
                return Err(Error::new(
                    "the game has no level to save in\n  help: name a file",
                ));
            };
            let folder = folder_of(path);
            if file.base.name() == UNSAVED || folder != folder_of(file.base.name().as_ref()) {
                let folder = folder.unwrap_or_default();
                let spell = |asset| game.assets().spell_from(&folder, asset);
                revised.level = relocated(&revised.level, game.world(), spell)?;
            }
            if new_path.is_none() && revised.level.is_like(&last.level) {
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
            ready.push((place, path.to_owned(), bytes, revised));
        }
        for (place, path, bytes, revised) in ready {
            game.platform().write(&path, &bytes)?;
            self.note_written(game, place, &path, revised, entities);
            saved.files.push(path);
        }
        Ok(saved)
    }

    fn note_written(
        &mut self,
        game: &mut Game,
        place: usize,
        path: &Path,
        Revised { level, members, .. }: Revised,
        entities: &HashMap<Handle, Entity>,
    ) {
        let file = &mut self.files[place];
        (file.path, file.on_disk) = (Some(path.to_owned()), file.versions.len());
        let is_spawned_from = is_same_file(path, level.name().as_ref());
        let handled = self.handled.iter().filter(|it| it.1.0 == place);
        let handled =
            handled.filter_map(|(handle, it)| Some((it.1.clone(), *entities.get(handle)?)));
        let handled = Vec::from_iter(handled.filter(|it| game.world().contains(it.1)));
        // So that a reload finds the world at this text already, and does not make the edits twice.
        Origins::change(game.transients_mut(), |origins| {
            for origin in origins.iter_mut().filter(|_| is_spawned_from) {
                let seen = self.seen.get(&origin.serial()).copied().flatten();
                let Some((_, version)) = seen.filter(|it| it.0 == place) else {
                    continue;
                };
                let version = &file.versions[version];
                let old = origin.entities().iter().zip(0..);
                let old =
                    old.filter_map(|(entity, place)| Some((version.member(place)?, (*entity)?)));
                let known =
                    HashMap::<Member, Entity>::from_iter(handled.iter().cloned().chain(old));
                let entities = members.iter().map(|it| known.get(it.as_ref()?).copied());
                *origin = origin.with(level.clone(), entities.collect());
                self.seen
                    .insert(origin.serial(), Some((place, file.on_disk)));
            }
        });
        let members = Some(members);
        file.versions.push(Version { level, members });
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

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && folder_of(a) == folder_of(b)
}
