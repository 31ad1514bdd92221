//! Compares a path with the names that its folders really hold. Windows and macOS open `Hero.png`
//! for `hero.png`, and a game that relies on that breaks on Linux, so it is refused everywhere.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use quadrille_ecs::{Map, Set};
use quadrille_formats::spelling::nearest_name;

use crate::platform::Platform;

/// What a path should probably have been.
pub(crate) enum Correction {
    LetterCase(String),
    Spelling(String),
}

/// A cache of folder listings, so that checking a correct path does not list its folders again.
#[derive(Default)]
pub(crate) struct Listings(Mutex<Map<PathBuf, Set<String>>>);

impl Listings {
    /// Suggests a correction for `path` within `base`. `None` if it exists as written, or if
    /// nothing similar does.
    pub fn correct(&self, platform: &dyn Platform, base: &Path, path: &str) -> Option<Correction> {
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut folder, mut parts, mut is_misspelt) = (base.to_owned(), Vec::new(), false);
        for part in path.split('/') {
            let names = listings.entry(folder.clone()).or_default();
            let mut right = part;
            if part != ".." && !names.contains(part) {
                *names = Set::from_iter(platform.list(&folder));
                let names = || names.iter().map(String::as_str);
                let lower = part.to_lowercase();
                let same = (names().find(|name| *name == part))
                    .or_else(|| names().find(|name| name.to_lowercase() == lower));
                is_misspelt |= same.is_none();
                right = same.or_else(|| nearest_name(part, names()))?;
            }
            folder.push(right);
            parts.push(right.to_owned());
        }
        let right = Some(parts.join("/")).filter(|right| right != path)?;
        Some(match is_misspelt {
            true => Correction::Spelling(right),
            false => Correction::LetterCase(right),
        })
    }
}
