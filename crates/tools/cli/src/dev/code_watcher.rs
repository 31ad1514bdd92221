//! Watches the folders of some packages for edits to their code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::Result;

/// An editor that formats on saving writes twice within this.
const DEBOUNCE: Duration = Duration::from_millis(40);
/// How long after the game fails that changes to non-code files are ignored, as it may have written
/// them itself.
pub const FAILURE_GRACE: Duration = Duration::from_millis(250);

pub struct CodeWatcher {
    watcher: RecommendedWatcher,
    roots: BTreeSet<PathBuf>,
    /// Each path that changed, or `None` if changes were missed.
    events: Receiver<(Instant, Option<PathBuf>)>,
}

/// Skips hidden folders and build output, which Cargo marks with `CACHEDIR.TAG`.
fn may_hold_code(folder: &Path) -> bool {
    !is_hidden(folder) && !folder.join("CACHEDIR.TAG").exists()
}

fn is_hidden(path: &Path) -> bool {
    (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_code(file: &Path) -> bool {
    !is_hidden(file)
        && (file.ends_with("Cargo.toml") || file.extension().is_some_and(|it| it == "rs"))
}

impl CodeWatcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let send = move |path| _ = sender.send((Instant::now(), path));
        let watcher =
            notify::recommended_watcher(move |event: notify::Result<Event>| match event {
                // Reading a changed file must not count as another change.
                Ok(event) if event.kind.is_access() => {}
                Ok(event) if !event.need_rescan() => {
                    event.paths.into_iter().map(Some).for_each(&send)
                }
                _ => send(None),
            });
        Ok(Self {
            watcher: watcher.map_err(|cause| format!("cannot watch for changes: {cause}"))?,
            roots: BTreeSet::new(),
            events,
        })
    }

    /// Watches these folders too, with their subfolders.
    pub fn add(&mut self, roots: impl IntoIterator<Item = PathBuf>) -> Result {
        for root in roots {
            if self.roots.insert(root.clone()) {
                self.watch_tree(root, |_| false)?;
            }
        }
        Ok(())
    }

    /// Watches a folder and its subfolders, and returns whether they hold any code, or a file that
    /// `counts`.
    fn watch_tree(&mut self, root: PathBuf, counts: impl Fn(&Path) -> bool) -> Result<bool> {
        let (mut waiting, mut has_edit) = (vec![root], false);
        while let Some(folder) = waiting.pop() {
            // A recursive watch would take in all of the build output.
            let watched = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            // It may be gone again by now, or be closed to this user.
            let Ok(entries) = folder.read_dir() else {
                continue;
            };
            watched.map_err(|cause| format!("cannot watch {}: {cause}", folder.display()))?;
            for entry in entries.flatten() {
                has_edit |= is_code(&entry.path()) || counts(&entry.path());
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                waiting.extend(Some(entry.path()).filter(|it| is_folder && may_hold_code(it)));
            }
        }
        Ok(has_edit)
    }

    /// Waits up to `timeout` for an edit, and then until no more come. Returns the time of the
    /// last. `counts` says which files do besides code, such as levels and images.
    pub fn wait(
        &mut self,
        timeout: Duration,
        counts: impl Fn(&Path) -> bool,
    ) -> Result<Option<Instant>> {
        let (mut deadline, mut last) = (Instant::now() + timeout, None);
        while let Ok((time, path)) =
            (self.events).recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            let is_edit = match path {
                Some(path) if path.is_dir() => {
                    may_hold_code(&path) && self.watch_tree(path, &counts)?
                }
                Some(path) => is_code(&path) || counts(&path) && !is_hidden(&path),
                None => true,
            };
            if is_edit {
                (deadline, last) = (time + DEBOUNCE, Some(time));
            }
        }
        Ok(last)
    }
}
