//! Gets change events from the operating system for a set of folders. It is not recursive, because
//! for a package that would include all of its build output.

use std::path::PathBuf;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use quadrille_ecs::{Result, Set};

pub struct FolderWatcher {
    watcher: RecommendedWatcher,
    watched: Set<PathBuf>,
}

impl FolderWatcher {
    /// `changed` is called on another thread with each path, or with `None` if changes were missed.
    pub fn new(changed: impl Fn(Option<PathBuf>) + Send + 'static) -> Result<Self> {
        let handle = move |event: notify::Result<Event>| match event {
            // Reading a changed file must not count as another change.
            Ok(event) if event.kind.is_access() => {}
            Ok(event) if !event.need_rescan() => {
                event.paths.into_iter().map(Some).for_each(&changed)
            }
            _ => changed(None),
        };
        Ok(Self {
            watcher: notify::recommended_watcher(handle)?,
            watched: Set::new(),
        })
    }

    /// Watches a folder, unless that is done already.
    pub fn add(&mut self, folder: PathBuf) -> Result {
        if !self.watched.contains(&folder) {
            self.watcher.watch(&folder, RecursiveMode::NonRecursive)?;
            self.watched.insert(folder);
        }
        Ok(())
    }
}
