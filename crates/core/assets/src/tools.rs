//! Methods of [`Assets`] for the engine and its tools: setting where files are looked for, and
//! converting between asset paths and paths on this machine.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use quadrille_formats::asset_path::AssetPath;

use crate::assets::Assets;
use crate::disk::{Disk, base_of};
use crate::embedded::Embedded;
use crate::platform::Platform;
use crate::reload_log::ReloadLog;

/// For the engine, plug-ins and tools.
impl Assets {
    /// The bytes of the game's files, with no cache.
    pub fn disk(&self) -> &Disk {
        &self.0.disk
    }

    /// What hot reload keeps about these files.
    pub fn reload_log(&self) -> &ReloadLog {
        &self.0.disk.reload_log
    }

    /// The files that could not be loaded. [Unloading](Self::unload) one forgets its problem.
    pub fn failed_paths(&self) -> Vec<AssetPath> {
        self.0.failed_paths()
    }

    /// Sets the game's folder, overriding the platform's.
    pub fn set_folder(&self, folder: impl Into<PathBuf>) {
        self.0.disk.search_paths_mut().folder = Some(folder.into());
    }

    /// The folder that was [set](Self::set_folder), if one was.
    pub fn folder(&self) -> Option<PathBuf> {
        self.0.disk.search_paths().folder.clone()
    }

    /// Lets files on the disk hide the embedded ones, so that they can be edited.
    pub fn prefer_disk(&self) {
        self.0.disk.search_paths_mut().prefers_disk = true;
    }

    /// Where a file is on this machine, or would be.
    pub fn locate(&self, path: AssetPath) -> PathBuf {
        self.0.disk.search_paths().locate(path)
    }

    /// The asset path of a file on this machine. It is absolute only if no relative path finds the
    /// same file.
    pub fn path_of(&self, file: &Path) -> AssetPath {
        let search_paths = self.0.disk.search_paths();
        let home = search_paths.folder.clone();
        let home = real_folder(&home.unwrap_or_else(|| search_paths.platform.game_folder()));
        let real = real_file(file);
        let finds_it = |name: &&Path| real_file(&search_paths.locate(as_asset(name))) == real;
        let is_below = |name: &&Path| {
            (name.components()).all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let names = [real.strip_prefix(&home).ok(), Some(file).filter(is_below)];
        as_asset(names.into_iter().flatten().find(finds_it).unwrap_or(&real))
    }

    /// The text that a level file in `folder` must use to refer to `path`.
    pub fn path_relative_to(&self, folder: &Path, path: AssetPath) -> String {
        let file = self.locate(path);
        let is_at_home = self.0.disk.search_paths().folder.is_some() || file.exists();
        match Path::new(path.as_str()).has_root() {
            true => path.to_string(),
            false if is_at_home => {
                let file = real_folder(base_of(&file, path)).join(path.as_str());
                as_asset(&file).relative_to(as_asset(&real_folder(folder)))
            }
            false => format!("game://{path}"),
        }
    }

    /// Adds files that are part of the executable.
    pub fn embed(&self, files: Embedded) {
        let files = (files.files().iter()).map(|&(path, bytes)| (AssetPath::new(path), bytes));
        Arc::make_mut(&mut self.0.disk.search_paths_mut().embedded).extend(files);
    }

    /// Sets what finds and reads files.
    pub fn set_platform(&self, platform: &Arc<dyn Platform>) {
        self.0.disk.search_paths_mut().platform = Arc::clone(platform);
    }

    /// Makes a side world find the files where the main one does.
    pub fn share_search_paths(&self, main: &Assets) {
        let (mut own, main) = (self.0.disk.search_paths_mut(), main.0.disk.search_paths());
        let embedded = std::mem::replace(&mut *own, main.clone()).embedded;
        Arc::make_mut(&mut own.embedded).extend(embedded.iter());
    }

    /// Sets how many threads the game has. With one, files load on the thread that asks.
    pub fn set_threads(&self, threads: usize) {
        self.0.threads.store(threads, Ordering::Relaxed);
    }

    /// Finishes all pending loads, then runs `body` with every request blocking, so that it never
    /// sees a file that is still loading.
    pub fn with_blocking_loads<T>(&self, body: impl FnOnce() -> T) -> T {
        self.finish();
        let was_blocking = self.0.is_blocking.swap(true, Ordering::Relaxed);
        let outcome = body();
        self.0.is_blocking.store(was_blocking, Ordering::Relaxed);
        outcome
    }
}

fn as_asset(file: &Path) -> AssetPath {
    // Windows puts `\\?\` before a canonical path, and does not accept `/` in such a path.
    AssetPath::new(file.to_string_lossy().trim_start_matches(r"\\?\"))
}

fn real_folder(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    (folder
        .canonicalize()
        .or_else(|_| std::path::absolute(&folder)))
    .unwrap_or(folder)
}

/// Resolves links in the folder but not in the file name, so a linked file stays in the folder of
/// the link.
fn real_file(file: &Path) -> PathBuf {
    match file.parent().zip(file.file_name()) {
        Some((folder, name)) => real_folder(folder).join(name),
        None => file.to_owned(),
    }
}
