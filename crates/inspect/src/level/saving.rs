//! Writes revised levels to their files, and tells the world that it stands for the new texts.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use quadrille_app::Game;
use quadrille_ecs::{Entity, Error, Result};
use quadrille_files::editing::{Member, Revised, encode_like, revise};
use quadrille_files::{Origins, decode_text};

use super::{Filed, Levels, Version};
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
        made: &HashMap<Handle, Entity>,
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
            let revised = revise(&file.base, &Vec::from_iter(own().flatten()), game.world())?;
            saved
                .warnings
                .extend(own().filter_map(|it| it.as_ref().err().cloned()));
            saved.warnings.extend(revised.warnings.iter().cloned());
            if new_path.is_none() && revised.level.is_like(&last.level) {
                continue;
            }
            let Some(path) = new_path.or(file.path.as_deref()) else {
                return Err(Error::new(
                    "the game has no level to save in\n  help: name a file",
                ));
            };
            let old = file.path.as_ref().map(|path| game.platform().read(path));
            if new_path.is_none() {
                check_unchanged(path, old.as_ref(), last.level.text())?;
            }
            let old = old.and_then(Result::ok).unwrap_or_default();
            if new_path
                .zip(file.path.as_deref())
                .is_some_and(|(new, old)| folder_of(new) != folder_of(old))
            {
                let warning =
                    "the paths of files in it are still written from the folder that it was in";
                saved.warnings.push(warning.into());
            }
            ready.push((
                place,
                path.to_owned(),
                encode_like(&old, revised.level.text()),
                revised,
            ));
        }
        for (place, path, bytes, revised) in ready {
            game.platform().write(&path, &bytes)?;
            self.note_written(game, place, &path, revised, made);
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
        made: &HashMap<Handle, Entity>,
    ) {
        let file = &mut self.files[place];
        (file.path, file.on_disk) = (Some(path.to_owned()), file.versions.len());
        let is_spawned_from = is_same_file(path, level.name().as_ref());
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
                let old = HashMap::<Member, Entity>::from_iter(old);
                let entity = |member: &Member| match (old.get(member), member) {
                    (None, &Member::Made(handle)) => made.get(&(handle as Handle)).copied(),
                    (entity, _) => entity.copied(),
                };
                let entities = members.iter().map(|member| entity(member.as_ref()?));
                *origin = origin.with(level.clone(), entities.collect());
                self.seen
                    .insert(origin.serial(), Some((place, file.on_disk)));
            }
        });
        let members = Some(members);
        file.versions.push(Version { level, members });
    }
}

fn check_unchanged(path: &Path, bytes: Option<&Result<Vec<u8>>>, expected: &str) -> Result {
    let cause = match bytes {
        Some(Ok(bytes)) if decode_text("", bytes).is_ok_and(|text| text == expected) => {
            return Ok(());
        }
        Some(Ok(_))
            if path
                .extension()
                .is_some_and(|it| it != "json" && it != "jsonc") =>
        {
            "it has changed since it was read, or is another tool's file"
        }
        Some(Ok(_)) => "it has changed since it was read",
        _ => "it can no longer be read",
    };
    let path = path.display();
    Err(Error::new(format!(
        "{path}: not saved: {cause}\n  help: save under another name, or under this one to replace it"
    )))
}

fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(file).ok()?.parent()?.to_owned();
    Some(folder.canonicalize().unwrap_or(folder))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && folder_of(a) == folder_of(b)
}
