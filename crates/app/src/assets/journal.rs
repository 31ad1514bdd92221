//! What hot reload needs to know and to tell: which files were read, and how reloading has gone.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use quadrille_ecs::Map;
use quadrille_files::AssetPath;

use super::Assets;

/// A file's time and length, which change when it does. `None` if there is no such file.
#[doc(hidden)]
pub type Stamp = Option<(SystemTime, u64)>;

/// Something that the game did with a file.
#[doc(hidden)]
pub enum Reading {
    /// It tried to read it from here, which had this stamp just before.
    Opened(PathBuf, Stamp),
    /// The simulation took these bytes.
    Simulated(Arc<[u8]>),
    /// It is the level of this name.
    Level(String),
}

impl Reading {
    /// The stamp of a file now.
    pub fn stamp(file: &Path) -> Stamp {
        let facts = file.metadata().ok().filter(|facts| facts.is_file())?;
        Some((facts.modified().ok()?, facts.len()))
    }
}

/// How hot reload has gone.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Reloads {
    /// How many times a change was taken in.
    pub count: u64,
    /// What keeps changes from being taken in now: broken files, and compile errors.
    pub problems: Vec<String>,
}

#[derive(Default)]
pub(super) struct Journal(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// `None` unless something takes them, as they hold whole files.
    readings: Option<Vec<(AssetPath, Reading)>>,
    count: u64,
    problems: Map<String, String>,
}

impl Journal {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, path: AssetPath, reading: impl FnOnce() -> Reading) {
        if let Some(readings) = &mut self.entries().readings {
            readings.push((path, reading()));
        }
    }
}

#[doc(hidden)]
impl Assets {
    /// What was read since the last call. The first call starts the noting.
    pub fn take_readings(&self) -> Vec<(AssetPath, Reading)> {
        let mut entries = self.0.disk.journal.entries();
        entries.readings.replace(Vec::new()).unwrap_or_default()
    }

    /// Notes a file that is read by its name on this machine.
    pub(crate) fn note_opened(&self, path: AssetPath, file: &Path) {
        let opened = || Reading::Opened(file.to_owned(), Reading::stamp(file));
        self.0.disk.journal.note(path, opened);
    }

    /// Whether presentation has asked for the file.
    pub fn is_in_use(&self, path: AssetPath) -> bool {
        self.0.is_in_use(path)
    }

    /// How hot reload has gone.
    pub fn reloads(&self) -> Reloads {
        let entries = self.0.disk.journal.entries();
        Reloads {
            count: entries.count,
            problems: entries.problems.values().cloned().collect(),
        }
    }

    /// Counts a change that was taken in.
    pub fn count_reload(&self) {
        self.0.disk.journal.entries().count += 1;
    }

    /// Sets or clears the problem of one subject, and says whether that is news.
    pub fn set_reload_problem(&self, subject: &str, problem: Option<&str>) -> bool {
        let problems = &mut self.0.disk.journal.entries().problems;
        let before = match problem {
            Some(problem) => problems.insert(subject.to_owned(), problem.to_owned()),
            None => problems.remove(subject),
        };
        before.as_deref() != problem
    }
}
