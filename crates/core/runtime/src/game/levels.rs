//! Methods of `Game` for files: spawning levels, and embedding and preloading files.

use std::path::Path;

use quadrille_assets::{Assets, Embedded};
use quadrille_ecs::{Result, World};
use quadrille_formats::asset_path::AssetPath;

use super::Game;
use crate::files::Files;

/// Files.
impl Game {
    /// The images, fonts and sounds. It is also a resource.
    pub fn assets(&self) -> &Assets {
        &self.files.assets
    }

    /// Adds files that are part of the executable. They are found before any on the disk.
    pub fn embed(&mut self, files: Embedded) {
        self.files.assets.embed(files);
    }

    /// [`Assets::preload`], put off until the next frame: a headless run has none, and a game that is
    /// being set up may not have its files or threads yet.
    pub fn preload(&mut self, paths: Vec<AssetPath>) {
        self.files.preloads.extend(paths);
    }

    /// The files that are to be [preloaded](Self::preload) with the next frame.
    pub fn preloads(&self) -> &[AssetPath] {
        &self.files.preloads
    }

    /// Adds a level's entities and resources to the world. A relative path is from the game's
    /// folder. On an error the world is as it was.
    pub fn spawn_level(&mut self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        let Some(path) = path.to_str().filter(|_| path.is_relative()) else {
            return self.spawn_level_file(path);
        };
        self.with_files(|world, files| {
            let level = files.level(path.into())?;
            files.spawn(world, |world| level.spawn(world)).map(drop)
        })
    }

    /// As [`spawn_level`](Self::spawn_level), for a file as the command line names it.
    pub fn spawn_level_file(&mut self, file: &Path) -> Result {
        let path = self.files.assets.path_of(file);
        self.files.assets.reload_log().note_opened(path, file);
        let bytes = self.files.platform.read(file)?;
        self.with_files(|world, files| {
            let level = files.level_of(path, &file.display().to_string(), bytes.into())?;
            files.spawn(world, |world| level.spawn(world)).map(drop)
        })
    }

    /// Whether a file is one that an importer makes a level for, such as a map, and not a level's own text.
    pub fn is_imported_file(&self, file: &Path) -> bool {
        let (path, bytes) = (self.assets().path_of(file), self.platform().read(file));
        let files = self.files.reader(&self.files.io);
        bytes.is_ok_and(|it| files.imported_level(path, &it.into()).is_some())
    }

    /// Lends the world and its files between ticks. `files.import(world)` runs the importers.
    pub fn with_files<T>(&mut self, body: impl FnOnce(&mut World, &Files) -> T) -> T {
        self.begin_external_change();
        let files = self.files.reader(&self.files.io);
        body(&mut self.world, &files)
    }
}
