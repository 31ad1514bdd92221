//! Reads the bytes of an asset, from the files embedded in the executable or from the game's
//! folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use quadrille_ecs::{Error, Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;

use crate::letter_case::{Correction, Listings};
use crate::platform::{Desktop, Platform};
use crate::reload_log::{FileRead, ReloadLog};

/// Where assets are looked for.
#[derive(Clone)]
pub(crate) struct SearchPaths {
    pub platform: Arc<dyn Platform>,
    /// The game's folder. With `None`, the platform locates each file.
    pub folder: Option<PathBuf>,
    pub embedded: Arc<Map<AssetPath, &'static [u8]>>,
    /// Whether a file on the disk hides an embedded one, so that it can be edited.
    pub prefers_disk: bool,
}

impl Default for SearchPaths {
    fn default() -> Self {
        Self {
            platform: Arc::new(Desktop),
            folder: None,
            embedded: Arc::default(),
            prefers_disk: false,
        }
    }
}

impl SearchPaths {
    pub fn locate(&self, path: AssetPath) -> PathBuf {
        match &self.folder {
            Some(folder) => folder.join(path.as_str()),
            None => self.platform.locate(path.as_str().as_ref()),
        }
    }

    fn embedded(&self, path: AssetPath) -> Option<&'static [u8]> {
        let bytes = self.embedded.get(&path).copied();
        bytes.filter(|_| !(self.prefers_disk && self.locate(path).is_file()))
    }
}

/// Reads a game's files, from the executable or from its folder.
#[derive(Default)]
pub struct Disk {
    search_paths: RwLock<SearchPaths>,
    pub(crate) reload_log: ReloadLog,
    listings: Listings,
}

impl Disk {
    pub(crate) fn search_paths(&self) -> RwLockReadGuard<'_, SearchPaths> {
        self.search_paths
            .read()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn search_paths_mut(&self) -> RwLockWriteGuard<'_, SearchPaths> {
        self.search_paths
            .write()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// The file's name for error messages: its asset path if it is embedded, or else its location
    /// on disk.
    pub fn name(&self, path: AssetPath) -> String {
        let search_paths = self.search_paths();
        match search_paths.embedded(path) {
            Some(_) => path.to_string(),
            None => search_paths.locate(path).display().to_string(),
        }
    }

    /// Reads a file. An error starts with the file's [name](Self::name).
    pub fn read(&self, path: AssetPath) -> Result<Vec<u8>> {
        let search_paths = self.search_paths().clone();
        if path.is_empty() {
            return Err(Error::new("the path of a file is empty"));
        }
        self.reload_log.note(path, || {
            let file = search_paths.locate(path);
            let stamp = FileRead::stamp(&file);
            FileRead::Opened(file, stamp)
        });
        if let Some(bytes) = search_paths.embedded(path) {
            return Ok(bytes.to_vec());
        }
        let file = search_paths.locate(path);
        let refuse = |cause: &str| Error::new(format!("{}: cannot read: {cause}", file.display()));
        // Reading a pipe could block forever.
        if file
            .metadata()
            .is_ok_and(|it| !it.is_file() && !it.is_dir())
        {
            return Err(refuse("it is not a regular file"));
        }
        let bytes = search_paths.platform.read(&file);
        match (
            self.correction(&search_paths, path, &file, bytes.is_ok()),
            bytes,
        ) {
            (Some(Correction::LetterCase(right)), _) => Err(refuse(&format!(
                "the letter case is wrong\n  help: the file is {}",
                quoted(&right)
            ))),
            (Some(Correction::Spelling(right)), Err(error)) => Err(Error::new(format!(
                "{error}\n  help: did you mean {}?",
                quoted(&right)
            ))),
            (_, bytes) => bytes,
        }
    }

    /// The sorted names in the same folder as `path`, on disk or embedded.
    pub fn names_beside(&self, path: AssetPath) -> Vec<String> {
        let search_paths = self.search_paths().clone();
        let embedded = (search_paths.embedded.keys()).filter(|it| it.folder() == path.folder());
        let mut names = Vec::from_iter(embedded.map(|it| it.file_name().to_owned()));
        if let (None, Some(folder)) = (
            search_paths.embedded(path),
            search_paths.locate(path).parent(),
        ) {
            names.extend(search_paths.platform.list(folder));
        }
        names.sort();
        names.dedup();
        names
    }

    /// The sorted names of the files and folders in a folder, on disk or embedded.
    pub fn names_in(&self, folder: AssetPath) -> Vec<String> {
        let (search_paths, start) = (self.search_paths().clone(), format!("{folder}/"));
        let below =
            (search_paths.embedded.keys()).filter_map(|it| it.as_str().strip_prefix(&start));
        let mut names = Vec::from_iter(
            below
                .filter_map(|it| it.split('/').next())
                .map(str::to_owned),
        );
        names.extend(search_paths.platform.list(&search_paths.locate(folder)));
        names.sort();
        names.dedup();
        names
    }

    /// The paths of the files that are part of the executable.
    pub fn embedded_paths(&self) -> Vec<AssetPath> {
        self.search_paths().embedded.keys().copied().collect()
    }

    /// The paths of all embedded files or, if there are none, the first 10,000 paths in the game's
    /// folder, shallowest first. Hidden folders and Cargo's `target` are left out.
    pub fn all_paths(&self) -> Vec<AssetPath> {
        const MOST: usize = 10_000;
        let search_paths = self.search_paths().clone();
        if !search_paths.embedded.is_empty() {
            return search_paths.embedded.keys().copied().collect();
        }
        let top =
            (search_paths.folder.clone()).unwrap_or_else(|| search_paths.platform.game_folder());
        let (mut paths, mut next) = (vec![String::new()], 0);
        while let Some(folder) = paths.get(next).filter(|_| paths.len() < MOST).cloned() {
            let mut names = search_paths.platform.list(&top.join(&folder));
            names.retain(|name| !name.starts_with('.') && name != "target");
            names.sort();
            let gap = if folder.is_empty() { "" } else { "/" };
            paths.extend(names.iter().map(|name| format!("{folder}{gap}{name}")));
            next += 1;
        }
        Vec::from_iter(paths[1..].iter().take(MOST).map(|it| AssetPath::new(it)))
    }

    /// Searches the folder of `path` and the six above it for a file with this extension. Returns
    /// the first by name in the nearest folder that has one. If `path` is embedded, only embedded
    /// files are searched.
    pub fn find_above(&self, path: AssetPath, extension: &str) -> Option<AssetPath> {
        let search_paths = self.search_paths().clone();
        let (file, is_on_disk) = (
            search_paths.locate(path),
            search_paths.embedded(path).is_none(),
        );
        let is_wanted = |file: &AssetPath| file.extension().eq_ignore_ascii_case(extension);
        let found = (0..=6).find_map(|height| {
            let up = "../".repeat(height);
            let folder = path.sibling(&up);
            let on_disk = base_of(&file, path).join(folder.as_str());
            let names = is_on_disk.then(|| search_paths.platform.list(&on_disk));
            let names = (names.into_iter().flatten()).filter(|name| name.ends_with(extension));
            let listed = names.map(|name| path.sibling(&format!("{up}{name}")));
            let embedded = search_paths.embedded.keys().copied().filter(is_wanted);
            let embedded = embedded.filter(|file| file.folder() == folder);
            listed.filter(is_wanted).chain(embedded).min()
        })?;
        // Only a build that prefers the disk gets here with an embedded `path`.
        if search_paths.embedded.contains_key(&path) && !search_paths.embedded.contains_key(&found)
        {
            tracing::warn!(
                "{path} is embedded, but {found} is not, so the shipped game will do without it\n  \
                 help: move it into the embedded folder, or embed it too"
            );
        }
        Some(found)
    }

    /// The path that was probably meant, if `path` has the wrong letter case or is misspelt.
    fn correction(
        &self,
        search_paths: &SearchPaths,
        path: AssetPath,
        file: &Path,
        is_found: bool,
    ) -> Option<Correction> {
        let text = path.as_str();
        let is_like = |known: &&AssetPath| known.as_str().to_lowercase() == text.to_lowercase();
        if !is_found && let Some(right) = search_paths.embedded.keys().find(is_like) {
            return Some(Correction::LetterCase(right.to_string()));
        }
        let correct =
            |base: &Path, text| self.listings.correct(&*search_paths.platform, base, text);
        if Path::new(text).has_root() {
            return correct(file.parent()?, path.file_name());
        }
        let base = base_of(file, path);
        // The platform leaves the path of a missing file as it is, so look for a similar name in
        // the game's folder too.
        let home = (!is_found && search_paths.folder.is_none())
            .then(|| search_paths.platform.game_folder());
        let elsewhere = || {
            let known = search_paths
                .embedded
                .keys()
                .filter(|it| it.file_name() == path.file_name());
            known.map(AssetPath::to_string).min().filter(|_| !is_found)
        };
        (home.and_then(|home| correct(&home, text)))
            .or_else(|| correct(base, text))
            .or_else(|| elsewhere().map(Correction::Spelling))
    }
}

/// The folder in which `path` was located as `file`.
pub(crate) fn base_of(file: &Path, path: AssetPath) -> &Path {
    let parts = Path::new(path.as_str()).components().count();
    file.ancestors().nth(parts).unwrap_or(file)
}
