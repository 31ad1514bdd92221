//! Methods of `Game` for files: spawning levels, embedding files, and registering the hooks and
//! formats of subsystems.

use std::path::Path;
use std::sync::Arc;

use quadrille_ecs::{Result, World};
use quadrille_files::content::Merge;
use quadrille_files::{AssetPath, Level};

use super::Game;
use crate::{Assets, Embedded, Files};

pub(super) type FrameHook = Box<dyn FnMut(&mut Game) + Send>;

/// Files.
impl Game {
    /// The images, fonts and sounds. It is also a resource.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Adds files that are part of the executable. They are found before any on the disk.
    pub fn embed(&mut self, files: Embedded) {
        self.assets.embed(files);
    }

    /// [`Assets::preload`], put off until the next frame: a headless run has none, and a game that is
    /// being set up may not have its files or threads yet.
    #[doc(hidden)]
    pub fn preload(&mut self, paths: Vec<AssetPath>) {
        self.preloads.extend(paths);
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
    #[doc(hidden)]
    pub fn spawn_level_file(&mut self, file: &Path) -> Result {
        let path = self.assets.path_of(file);
        self.assets.note_opened(path, file);
        let bytes = self.platform.read(file)?;
        self.with_files(|world, files| {
            let level = files.level_of(path, &file.display().to_string(), bytes.into())?;
            files.spawn(world, |world| level.spawn(world)).map(drop)
        })
    }

    /// Adds a function that reads files into components. It runs after each level spawns, after
    /// `Start` and at the end of every tick, so it must return at once if it has nothing to do.
    #[doc(hidden)]
    pub fn add_import_hook(
        &mut self,
        hook: impl Fn(&mut World, &Files) -> Result + Send + Sync + 'static,
    ) {
        self.importers.hooks.push(Arc::new(hook));
    }

    /// Adds a function that refreshes what an import hook has read, from the current files. It runs
    /// after a load, and when hot reload finds a changed file.
    #[doc(hidden)]
    pub fn add_update_hook(
        &mut self,
        hook: impl Fn(&mut World, &Files, &mut Merge) -> Result + Send + Sync + 'static,
    ) {
        self.importers.updates.push(Arc::new(hook));
    }

    /// Adds a function that turns a file into a level, or gives `None` if it is of another format.
    /// The last to be added is asked first.
    #[doc(hidden)]
    pub fn add_level_format(
        &mut self,
        read: impl Fn(AssetPath, &[u8], &Files) -> Option<Result<Level>> + Send + Sync + 'static,
    ) {
        self.importers.formats.push(Arc::new(read));
    }

    /// Adds a function that tells `quadrille check` what a file holds, or gives `None` if it is of
    /// another format.
    #[doc(hidden)]
    pub fn add_file_check(
        &mut self,
        check: impl Fn(AssetPath, &[u8], &Files) -> Option<Result<String>> + Send + Sync + 'static,
    ) {
        self.importers.checks.push(Arc::new(check));
    }

    /// Adds a function that runs as each frame begins, before its ticks.
    #[doc(hidden)]
    pub fn add_frame_hook(&mut self, hook: impl FnMut(&mut Game) + Send + 'static) {
        self.frame_hooks.push(Box::new(hook));
    }

    pub(super) fn run_frame_hooks(&mut self) {
        let mut hooks = std::mem::take(&mut self.frame_hooks);
        hooks.iter_mut().for_each(|hook| hook(self));
        self.frame_hooks.splice(..0, hooks);
    }

    /// Lends the world and its files between ticks. `files.import(world)` runs the hooks.
    #[doc(hidden)]
    pub fn with_files<T>(&mut self, body: impl FnOnce(&mut World, &Files) -> T) -> T {
        self.begin_external_change();
        let files = Files::new(&self.assets, &self.io, &self.importers);
        body(&mut self.world, &files)
    }
}
