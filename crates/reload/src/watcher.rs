//! Tells which of a game's files have changed, once each has stopped changing.
//!
//! A notice from the system only brings the next look forward. What counts is a file's stamp, so it
//! makes no difference how an editor saves, or that a network drive sends no notices.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use quadrille_app::{AssetPath, Assets, Reading, Stamp};
use quadrille_ecs::Map;

use crate::folders::Folders;

/// How long a file must stay as it is. A program that writes it in pieces pauses for less.
const SETTLING: Duration = Duration::from_millis(60);
/// The time between looks when there is no notice.
const ROUND: Duration = Duration::from_secs(1);

struct Watched {
    file: PathBuf,
    /// As it was when last read.
    taken: Stamp,
    /// As it was at the last look.
    seen: Stamp,
}

pub struct Watcher {
    files: Map<AssetPath, Watched>,
    /// `None` if the system will not give notices.
    folders: Option<Folders>,
    has_notice: Arc<AtomicBool>,
    is_unsettled: bool,
    last_look: Option<Duration>,
}

impl Watcher {
    pub fn new() -> Self {
        let has_notice = Arc::new(AtomicBool::new(false));
        let notice = Arc::clone(&has_notice);
        Self {
            files: Map::new(),
            folders: Folders::new(move |_| notice.store(true, Ordering::Relaxed)).ok(),
            has_notice,
            is_unsettled: false,
            last_look: None,
        }
    }

    /// Watches a file from this stamp on, unless it is watched already.
    pub fn add(&mut self, path: AssetPath, file: PathBuf, taken: Stamp) {
        if !self.files.contains_key(&path) {
            self.ask_for_notices(&file);
            let seen = taken;
            self.files.insert(path, Watched { file, taken, seen });
        }
    }

    fn ask_for_notices(&mut self, file: &Path) {
        let file = file.canonicalize().or_else(|_| std::path::absolute(file));
        let folder = file.ok().and_then(|file| Some(file.parent()?.to_owned()));
        if let Some((folders, folder)) = self.folders.as_mut().zip(folder) {
            // Without them, the change is found in the next round.
            _ = folders.add(folder);
        }
    }

    /// Whether it is time for a look.
    pub fn is_due(&self, now: Duration) -> bool {
        let is_alert = self.is_unsettled || self.has_notice.load(Ordering::Relaxed);
        let pause = if is_alert { SETTLING } else { ROUND };
        (self.last_look).is_none_or(|last| now.saturating_sub(last) >= pause)
    }

    /// The files that have changed since they were read, and not since the last look.
    pub fn look(&mut self, now: Duration, assets: &Assets) -> Vec<AssetPath> {
        self.has_notice.store(false, Ordering::Relaxed);
        (self.last_look, self.is_unsettled) = (Some(now), false);
        let mut changed = Vec::new();
        for (&path, watched) in &mut self.files {
            let stamp = Reading::stamp(&watched.file).or_else(|| {
                // It may turn up in any of the game's folders.
                watched.file = assets.locate(path);
                Reading::stamp(&watched.file)
            });
            if std::mem::replace(&mut watched.seen, stamp) != stamp {
                self.is_unsettled = true;
            } else if std::mem::replace(&mut watched.taken, stamp) != stamp {
                changed.push(path);
            }
        }
        for path in &changed {
            self.ask_for_notices(&self.files[path].file.clone());
        }
        changed
    }
}
