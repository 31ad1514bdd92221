//! Turns a path into bytes: from the executable, or from the game's folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use quadrille_ecs::{Error, Map, Result};
use quadrille_files::AssetPath;
use quadrille_files::spelling::quoted;

use super::journal::{Journal, Reading};
use super::letter_case::{Correction, Listings};
use crate::{Desktop, Platform};

#[derive(Clone)]
pub(super) struct Places {
    pub platform: Arc<dyn Platform>,
    /// The game's folder, if it is not left to the platform.
    pub folder: Option<PathBuf>,
    pub embedded: Arc<Map<AssetPath, &'static [u8]>>,
    /// Whether a file on the disk hides an embedded one, so that it can be edited.
    pub prefers_disk: bool,
}

impl Default for Places {
    fn default() -> Self {
        Self {
            platform: Arc::new(Desktop),
            folder: None,
            embedded: Arc::default(),
            prefers_disk: false,
        }
    }
}

impl Places {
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

#[derive(Default)]
pub(super) struct Disk {
    places: RwLock<Places>,
    pub journal: Journal,
    listings: Listings,
}

impl Disk {
    pub fn places(&self) -> RwLockReadGuard<'_, Places> {
        self.places.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn places_mut(&self) -> RwLockWriteGuard<'_, Places> {
        self.places.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// What messages call the file.
    pub fn name(&self, path: AssetPath) -> String {
        let places = self.places();
        match places.embedded(path) {
            Some(_) => path.to_string(),
            None => places.locate(path).display().to_string(),
        }
    }

    /// An error starts with the file's [name](Self::name).
    pub fn read(&self, path: AssetPath) -> Result<Vec<u8>> {
        let places = self.places().clone();
        if path.is_empty() {
            return Err(Error::new("the path of a file is empty"));
        }
        self.journal.note(path, || {
            let file = places.locate(path);
            let stamp = Reading::stamp(&file);
            Reading::Opened(file, stamp)
        });
        if let Some(bytes) = places.embedded(path) {
            return Ok(bytes.to_vec());
        }
        let file = places.locate(path);
        let refuse = |cause: &str| Error::new(format!("{}: cannot read: {cause}", file.display()));
        // A pipe would never answer.
        if file
            .metadata()
            .is_ok_and(|it| !it.is_file() && !it.is_dir())
        {
            return Err(refuse("it is not a regular file"));
        }
        let bytes = places.platform.read(&file);
        match (self.correction(&places, path, &file, bytes.is_ok()), bytes) {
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

    /// What is in the file's folder, on the disk or in the executable, in order.
    pub fn names_beside(&self, path: AssetPath) -> Vec<String> {
        let places = self.places().clone();
        let embedded = (places.embedded.keys()).filter(|it| it.folder() == path.folder());
        let mut names = Vec::from_iter(embedded.map(|it| it.file_name().to_owned()));
        if let (None, Some(folder)) = (places.embedded(path), places.locate(path).parent()) {
            names.extend(places.platform.list(folder));
        }
        names.sort();
        names.dedup();
        names
    }

    /// What is in the executable, or else the first 10,000 paths in the game's folder, the shallowest
    /// first. Hidden folders and Cargo's `target` are left out.
    pub fn all_paths(&self) -> Vec<AssetPath> {
        const MOST: usize = 10_000;
        let places = self.places().clone();
        if !places.embedded.is_empty() {
            return places.embedded.keys().copied().collect();
        }
        let top = (places.folder.clone()).unwrap_or_else(|| places.platform.game_folder());
        let (mut paths, mut next) = (vec![String::new()], 0);
        while let Some(folder) = paths.get(next).filter(|_| paths.len() < MOST).cloned() {
            let mut names = places.platform.list(&top.join(&folder));
            names.retain(|name| !name.starts_with('.') && name != "target");
            names.sort();
            let gap = if folder.is_empty() { "" } else { "/" };
            paths.extend(names.iter().map(|name| format!("{folder}{gap}{name}")));
            next += 1;
        }
        Vec::from_iter(paths[1..].iter().take(MOST).map(|it| AssetPath::new(it)))
    }

    /// The first by name, in the nearest folder that has any. For a file in the executable, only
    /// the executable is searched.
    pub fn find_above(&self, path: AssetPath, extension: &str) -> Option<AssetPath> {
        let places = self.places().clone();
        let (file, is_on_disk) = (places.locate(path), places.embedded(path).is_none());
        let is_wanted = |file: &AssetPath| file.extension().eq_ignore_ascii_case(extension);
        let found = (0..=6).find_map(|height| {
            let up = "../".repeat(height);
            let folder = path.sibling(&up);
            let on_disk = base_of(&file, path).join(folder.as_str());
            let names = is_on_disk.then(|| places.platform.list(&on_disk));
            let names = (names.into_iter().flatten()).filter(|name| name.ends_with(extension));
            let listed = names.map(|name| path.sibling(&format!("{up}{name}")));
            let embedded = places.embedded.keys().copied().filter(is_wanted);
            let embedded = embedded.filter(|file| file.folder() == folder);
            listed.filter(is_wanted).chain(embedded).min()
        })?;
        // Only a build that prefers the disk gets here with an embedded `path`.
        if places.embedded.contains_key(&path) && !places.embedded.contains_key(&found) {
            tracing::warn!(
                "{path} is embedded, but {found} is not, so the shipped game will do without it\n  \
                 help: move it into the embedded folder, or embed it too"
            );
        }
        Some(found)
    }

    fn correction(
        &self,
        places: &Places,
        path: AssetPath,
        file: &Path,
        is_found: bool,
    ) -> Option<Correction> {
        let text = path.as_str();
        let is_like = |known: &&AssetPath| known.as_str().to_lowercase() == text.to_lowercase();
        if !is_found && let Some(right) = places.embedded.keys().find(is_like) {
            return Some(Correction::LetterCase(right.to_string()));
        }
        let correct = |base: &Path, text| self.listings.correct(&*places.platform, base, text);
        if Path::new(text).has_root() {
            return correct(file.parent()?, path.file_name());
        }
        let base = base_of(file, path);
        // A file that is nowhere is not located in the game's folder, where its like may be.
        let home = (!is_found && places.folder.is_none()).then(|| places.platform.game_folder());
        let elsewhere = || {
            let known = places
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
pub(super) fn base_of(file: &Path, path: AssetPath) -> &Path {
    let parts = Path::new(path.as_str()).components().count();
    file.ancestors().nth(parts).unwrap_or(file)
}
