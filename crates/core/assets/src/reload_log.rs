//! Bookkeeping for hot reload: which files the game has read, how many reloads have happened, and
//! which problems block the next one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use quadrille_ecs::Map;
use quadrille_formats::asset_path::AssetPath;

/// A file's modification time and length, used to detect changes. `None` if there is no such file.
pub type FileStamp = Option<(SystemTime, u64)>;

/// Something that the game did with a file.
pub enum FileRead {
    /// The game tried to read the file at this location, which had this stamp just before.
    Opened(PathBuf, FileStamp),
    /// The simulation used these bytes as the file's contents.
    Simulated(Arc<[u8]>),
    /// The file was parsed as the level of this name.
    Level(String),
}

impl FileRead {
    /// The stamp of a file now.
    pub fn stamp(file: &Path) -> FileStamp {
        let facts = file.metadata().ok().filter(|facts| facts.is_file())?;
        Some((facts.modified().ok()?, facts.len()))
    }
}

/// The status of hot reload.
#[derive(Clone, Debug, Default)]
pub struct Reloads {
    /// How many changes have been applied.
    pub count: u64,
    /// What currently blocks a reload: broken files and compile errors.
    pub problems: Vec<String>,
}

/// What hot reload needs to know of a game's files, and what it reports.
#[derive(Default)]
pub struct ReloadLog(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// `None` until `take_reads` is first called, because the entries hold whole files in
    /// memory.
    readings: Option<Vec<(AssetPath, FileRead)>>,
    count: u64,
    is_paused: bool,
    problems: Map<String, String>,
}

impl ReloadLog {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Logs a read, if reads are being logged.
    pub fn note(&self, path: AssetPath, reading: impl FnOnce() -> FileRead) {
        if let Some(readings) = &mut self.entries().readings {
            readings.push((path, reading()));
        }
    }

    /// Returns the reads since the last call. Reads are logged only after the first call.
    pub fn take_reads(&self) -> Vec<(AssetPath, FileRead)> {
        let mut entries = self.entries();
        entries.readings.replace(Vec::new()).unwrap_or_default()
    }

    /// Logs a file that is read by its path on this machine, and not through `Assets`.
    pub fn note_opened(&self, path: AssetPath, file: &Path) {
        let opened = || FileRead::Opened(file.to_owned(), FileRead::stamp(file));
        self.note(path, opened);
    }

    /// The status of hot reload.
    pub fn status(&self) -> Reloads {
        let entries = self.entries();
        Reloads {
            count: entries.count,
            problems: entries.problems.values().cloned().collect(),
        }
    }

    /// Has changes to levels and maps wait, while an editor has other texts for them than the disk's.
    pub fn set_paused(&self, is_paused: bool) {
        self.entries().is_paused = is_paused;
    }

    /// What was last [set](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.entries().is_paused
    }

    /// Counts one applied change.
    pub fn count_reload(&self) {
        self.entries().count += 1;
    }

    /// Sets or clears the problem for one subject, and returns whether that changed anything.
    pub fn set_problem(&self, subject: &str, problem: Option<&str>) -> bool {
        let problems = &mut self.entries().problems;
        let before = match problem {
            Some(problem) => problems.insert(subject.to_owned(), problem.to_owned()),
            None => problems.remove(subject),
        };
        before.as_deref() != problem
    }
}
