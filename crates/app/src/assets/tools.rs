//! What the game and the engine's tools need of [`Assets`]: where the files are on this machine.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use quadrille_files::AssetPath;

use super::disk::base_of;
use super::{Assets, Embedded};
use crate::Platform;

impl Assets {
    /// Says where the game's folder is, in place of the platform.
    #[doc(hidden)]
    pub fn set_folder(&self, folder: impl Into<PathBuf>) {
        self.0.disk.places_mut().folder = Some(folder.into());
    }

    /// The folder that was [set](Self::set_folder), if one was.
    #[doc(hidden)]
    pub fn folder(&self) -> Option<PathBuf> {
        self.0.disk.places().folder.clone()
    }

    /// Lets files on the disk hide the embedded ones, so that they can be edited.
    #[doc(hidden)]
    pub fn prefer_disk(&self) {
        self.0.disk.places_mut().prefers_disk = true;
    }

    /// Where a file is on this machine, or would be.
    #[doc(hidden)]
    pub fn locate(&self, path: AssetPath) -> PathBuf {
        self.0.disk.places().locate(path)
    }

    /// The game's name for a file of this machine. It is absolute only if nothing shorter finds it.
    #[doc(hidden)]
    pub fn path_of(&self, file: &Path) -> AssetPath {
        let places = self.0.disk.places();
        let home = places.folder.clone();
        let home = real_folder(&home.unwrap_or_else(|| places.platform.game_folder()));
        let real = real_file(file);
        let finds_it = |name: &&Path| real_file(&places.locate(as_asset(name))) == real;
        let is_below = |name: &&Path| {
            (name.components()).all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let names = [real.strip_prefix(&home).ok(), Some(file).filter(is_below)];
        as_asset(names.into_iter().flatten().find(finds_it).unwrap_or(&real))
    }

    /// How a level in `folder` of this machine writes `path`.
    #[doc(hidden)]
    pub fn spell_from(&self, folder: &Path, path: AssetPath) -> String {
        let file = self.locate(path);
        let is_at_home = self.0.disk.places().folder.is_some() || file.exists();
        match Path::new(path.as_str()).has_root() {
            true => path.to_string(),
            false if is_at_home => {
                let file = real_folder(base_of(&file, path)).join(path.as_str());
                as_asset(&file).relative_to(as_asset(&real_folder(folder)))
            }
            false => format!("game://{path}"),
        }
    }

    pub(crate) fn embed(&self, files: Embedded) {
        let files = (files.0.iter()).map(|&(path, bytes)| (AssetPath::new(path), bytes));
        Arc::make_mut(&mut self.0.disk.places_mut().embedded).extend(files);
    }

    pub(crate) fn set_platform(&self, platform: &Arc<dyn Platform>) {
        self.0.disk.places_mut().platform = Arc::clone(platform);
    }

    /// Makes a side world find the files where the main one does.
    pub(crate) fn share_places(&self, main: &Assets) {
        let (mut own, main) = (self.0.disk.places_mut(), main.0.disk.places());
        let embedded = std::mem::replace(&mut *own, main.clone()).embedded;
        Arc::make_mut(&mut own.embedded).extend(embedded.iter());
    }

    pub(crate) fn set_threads(&self, threads: usize) {
        self.0.threads.store(threads, Ordering::Relaxed);
    }

    /// Runs `body`, in which no file is ever still loading.
    pub(crate) fn patiently<T>(&self, body: impl FnOnce() -> T) -> T {
        self.finish();
        self.0.is_patient.store(true, Ordering::Relaxed);
        let outcome = body();
        self.0.is_patient.store(false, Ordering::Relaxed);
        outcome
    }
}

fn as_asset(file: &Path) -> AssetPath {
    // Windows marks a resolved path so, and then takes no `/` in it.
    AssetPath::new(file.to_string_lossy().trim_start_matches(r"\\?\"))
}

fn real_folder(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    (folder
        .canonicalize()
        .or_else(|_| std::path::absolute(&folder)))
    .unwrap_or(folder)
}

/// A link to a file stays in its own folder.
fn real_file(file: &Path) -> PathBuf {
    match file.parent().zip(file.file_name()) {
        Some((folder, name)) => real_folder(folder).join(name),
        None => file.to_owned(),
    }
}
