//! Detects which of a game's files have changed, and reports each once it has stopped changing.
//!
//! An event from the operating system only brings the next scan forward. A change is detected by
//! the file's stamp, so it does not matter how an editor saves, or that a network drive sends no
//! events.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use quadrille_assets::{Assets, FileRead, FileStamp};
use quadrille_ecs::{Map, Set};
use quadrille_formats::asset_path::AssetPath;

/// How long a file must stay as it is. A program that writes it in pieces pauses for less.
const DEBOUNCE: Duration = Duration::from_millis(60);
/// The time between scans when there is no event.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

struct Watched {
    file: PathBuf,
    /// Its stamp when it was last read.
    last_read: FileStamp,
    /// Its stamp at the last scan.
    last_seen: FileStamp,
}

pub struct Watcher {
    files: Map<AssetPath, Watched>,
    /// `None` if the operating system gives no events.
    events: Option<RecommendedWatcher>,
    /// The folders that events are asked for.
    folders: Set<PathBuf>,
    has_event: Arc<AtomicBool>,
    is_unsettled: bool,
    last_scan: Option<Duration>,
}

impl Watcher {
    pub fn new() -> Self {
        let has_event = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_event);
        let note = move |event: notify::Result<Event>| {
            // Reading a changed file must not count as another change.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                flag.store(true, Ordering::Relaxed);
            }
        };
        Self {
            files: Map::new(),
            events: notify::recommended_watcher(note).ok(),
            folders: Set::new(),
            has_event,
            is_unsettled: false,
            last_scan: None,
        }
    }

    /// Watches a file from this stamp on, unless it is watched already.
    pub fn add(&mut self, path: AssetPath, file: PathBuf, last_read: FileStamp) {
        if !self.files.contains_key(&path) {
            self.watch_folder_of(&file);
            let last_seen = last_read;
            self.files.insert(
                path,
                Watched {
                    file,
                    last_read,
                    last_seen,
                },
            );
        }
    }

    fn watch_folder_of(&mut self, file: &Path) {
        let file = file.canonicalize().or_else(|_| std::path::absolute(file));
        let folder = file.ok().and_then(|file| Some(file.parent()?.to_owned()));
        // A recursive watch of a package would take in its build output. If this fails, polling still
        // finds the change.
        if let Some((events, folder)) = self.events.as_mut().zip(folder)
            && !self.folders.contains(&folder)
            && events.watch(&folder, RecursiveMode::NonRecursive).is_ok()
        {
            self.folders.insert(folder);
        }
    }

    /// Whether it is time for a scan.
    pub fn is_due(&self, now: Duration) -> bool {
        let is_alert = self.is_unsettled || self.has_event.load(Ordering::Relaxed);
        let pause = if is_alert { DEBOUNCE } else { POLL_INTERVAL };
        (self.last_scan).is_none_or(|last| now.saturating_sub(last) >= pause)
    }

    /// The files that have changed since they were read, but not since the last scan.
    pub fn scan(&mut self, now: Duration, assets: &Assets) -> Vec<AssetPath> {
        self.has_event.store(false, Ordering::Relaxed);
        (self.last_scan, self.is_unsettled) = (Some(now), false);
        let mut changed = Vec::new();
        for (&path, watched) in &mut self.files {
            let stamp = FileRead::stamp(&watched.file).or_else(|| {
                // It may turn up in any of the game's folders.
                watched.file = assets.locate(path);
                FileRead::stamp(&watched.file)
            });
            if std::mem::replace(&mut watched.last_seen, stamp) != stamp {
                self.is_unsettled = true;
            } else if std::mem::replace(&mut watched.last_read, stamp) != stamp {
                changed.push(path);
            }
        }
        for path in &changed {
            self.watch_folder_of(&self.files[path].file.clone());
        }
        changed
    }
}
