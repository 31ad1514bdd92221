//! Works out what each file's text is with its edits. That needs only the game's types, so it can be done
//! on another thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quadrille_ecs::value::checksum;
use quadrille_ecs::{Result, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::{Level, Prefabs, have_same_text};
use quadrille_revise::{Revision, relocated, revise, with_prefab, without_marks};
use quadrille_runtime::Game;
use serde::{Deserialize, Serialize};

use super::saving::{folder_of, is_same_file};
use super::{FileRevision, Levels, OpenPrefab, UNSAVED, Version};

/// The files' texts and their revisions.
pub(crate) struct Drafts {
    files: Vec<(Version, Vec<Arc<Revision>>)>,
    open_prefab: Option<OpenPrefab>,
    /// What cannot be written as it was made.
    pub warnings: Vec<String>,
}

impl Drafts {
    /// Each file with its revisions. An open prefab is still a file by itself.
    pub fn revised(&mut self, types: &World) -> Result<Vec<Version>> {
        let mut versions = Vec::new();
        for (base, revisions) in &self.files {
            let mut version = base.clone();
            if !revisions.is_empty() {
                let revisions = Vec::from_iter(revisions.iter().map(|it| &**it));
                let revised = revise(&base.level, &base.prefabs, &revisions, types)?;
                (version.level, version.members) = (revised.level, Some(revised.members));
                self.warnings.extend(revised.warnings);
            }
            versions.push(version);
        }
        Ok(versions)
    }

    /// The same, with an open prefab written into its file too.
    pub fn for_saving(&mut self, types: &World) -> Result<Vec<Version>> {
        let mut versions = self.revised(types)?;
        if let Some(OpenPrefab { name, file, owner }) = &self.open_prefab {
            let alone = without_marks(&versions[*file].level)?;
            versions[*owner].level = with_prefab(&versions[*owner].level, name, Some(&alone))?;
        }
        Ok(versions)
    }
}

/// A file's text with edits that are not saved.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct UnsavedText {
    /// It is absolute. A new level has none.
    pub path: Option<PathBuf>,
    /// The folder that the text's own paths start from, from the game's.
    pub folder: String,
    pub text: String,
    /// A hash of the text that the edits were made to.
    pub made_from: Option<u64>,
}

impl Levels {
    pub fn drafts(&self, world: &World, all: &[&FileRevision]) -> Drafts {
        let latest = (self.prefabs.clone()).unwrap_or_else(|| Prefabs::of(world));
        let files = self.files.iter().enumerate().map(|(place, file)| {
            let own = all.iter().filter(|it| it.file == place);
            let base = Version {
                level: file.base.clone(),
                // Its entities are counted with its own prefabs, which may be older if it has left the world.
                prefabs: file.versions[file.anchor].prefabs.or(&latest),
                members: None,
            };
            (base, own.flat_map(|it| it.revision.clone()).collect())
        });
        Drafts {
            files: files.collect(),
            open_prefab: self.open_prefab.clone(),
            warnings: all
                .iter()
                .filter_map(|it| it.revision.clone().err())
                .collect(),
        }
    }

    /// A job that gives the texts that differ from the disk's.
    pub fn unsaved_texts(
        &self,
        world: &World,
        all: &[&FileRevision],
    ) -> impl FnOnce() -> Result<Vec<UnsavedText>> + Send + use<> {
        let (mut drafts, types) = (self.drafts(world, all), world.known_types());
        let files = Vec::from_iter(self.files.iter().map(|it| {
            (
                it.is_prefab || it.is_replaced,
                it.path.clone(),
                it.disk.clone(),
            )
        }));
        move || {
            let mut texts = Vec::new();
            for (version, (is_skipped, path, disk)) in drafts
                .for_saving(&types.new_world()?)?
                .into_iter()
                .zip(files)
            {
                let level = without_marks(&version.level)?;
                if !is_skipped
                    && !disk
                        .as_ref()
                        .is_some_and(|disk| have_same_text(disk, &level))
                {
                    texts.push(UnsavedText {
                        path: path.map(std::path::absolute).transpose()?,
                        folder: level.folder().to_string(),
                        text: level.text().to_owned(),
                        made_from: disk.map(|it| checksum(it.text())).transpose()?,
                    });
                }
            }
            Ok(texts)
        }
    }
}

/// A text as the file at `path` must have it: under that name, and with paths that hold in that folder.
pub(super) fn placed_at(
    level: &Level,
    prefabs: &Prefabs,
    game: &Game,
    path: &Path,
) -> Result<Level> {
    if level.name() != UNSAVED && is_same_file(path, level.name().as_ref()) {
        return Ok(level.clone());
    }
    let (folder, in_game) = (
        folder_of(path).unwrap_or_default(),
        game.assets().path_of(path),
    );
    let spell = |asset: AssetPath| game.assets().path_relative_to(&folder, asset);
    let moved = match level.name() != UNSAVED
        && Some(&folder) == folder_of(level.name().as_ref()).as_ref()
    {
        true => level.clone(),
        false => relocated(level, prefabs, game.world(), spell)?,
    };
    Ok(Level::parse(&path.display().to_string(), moved.text())?.at_path(in_game))
}
