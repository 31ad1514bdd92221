//! The cache of loaded assets, and the worker threads that fill it. No lock is held while a file is
//! read or decoded.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};

use quadrille_ecs::{Error, Map, Result};
use quadrille_formats::asset_path::AssetPath;

use crate::disk::Disk;

const MAX_WORKERS: usize = 4;

type Loaded = Arc<dyn Any + Send + Sync>;
type Load = Box<dyn Fn(&str, Arc<[u8]>) -> Result<Loaded> + Send + Sync>;

/// How many of the files that were asked for have arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The files that are ready or have failed.
    pub done: usize,
    /// Those and the ones that are still loading.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1, for a loading bar. It is 1 if nothing was asked for.
    pub fn fraction(self) -> f32 {
        match self.total {
            0 => 1.0,
            total => self.done as f32 / total as f32,
        }
    }

    /// Whether nothing is still loading.
    pub fn is_done(self) -> bool {
        self.done == self.total
    }
}

pub(crate) struct Loader {
    pub ty: TypeId,
    pub kind: &'static str,
    pub extensions: &'static [&'static str],
    pub load: Load,
}

impl Loader {
    /// Decodes a file. An error starts with `name`. If the decoder panics on a damaged file, that
    /// is returned as an ordinary error.
    pub fn run(&self, name: &str, bytes: Arc<[u8]>) -> Result<Loaded> {
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.load)(name, bytes)));
        let panicked = |_| Err(Error::new(format!("cannot read it as {}", self.kind)));
        outcome.unwrap_or_else(panicked).map_err(|error| {
            match error.to_string().starts_with(name) {
                true => error,
                false => error.context(name),
            }
        })
    }
}

#[derive(Clone)]
pub(crate) enum Status {
    Queued,
    Loading,
    Ready(Loaded),
    Failed(Arc<str>),
}

#[derive(Default)]
struct File {
    version: u64,
    /// The load status for each type that the file has been requested as.
    uses: Map<TypeId, Status>,
}

#[derive(Default)]
struct StoreState {
    loaders: Vec<Arc<Loader>>,
    files: Map<AssetPath, File>,
    /// The loads that wait for a worker. An entry may be stale, if a blocking request has since
    /// loaded the file itself.
    queue: VecDeque<(AssetPath, TypeId)>,
    workers: usize,
}

impl StoreState {
    fn status(&mut self, path: AssetPath, ty: TypeId) -> Option<&mut Status> {
        self.files.get_mut(&path)?.uses.get_mut(&ty)
    }

    fn statuses(&self) -> impl Iterator<Item = (AssetPath, TypeId, &Status)> {
        let files = self.files.iter();
        files.flat_map(|(&path, file)| file.uses.iter().map(move |(&ty, now)| (path, ty, now)))
    }
}

#[derive(Default)]
pub(crate) struct Store {
    pub disk: Disk,
    pub revision: AtomicU64,
    /// The game's thread count. With only one, files load on the calling thread.
    pub threads: AtomicUsize,
    /// Whether every request blocks until its file has loaded, as for a screenshot.
    pub is_blocking: AtomicBool,
    state: Mutex<StoreState>,
    settled: Condvar,
}

impl Store {
    fn state(&self) -> MutexGuard<'_, StoreState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn notify_changed(&self) {
        self.revision.fetch_add(1, Ordering::AcqRel);
        self.settled.notify_all();
    }

    pub fn add_loader(&self, loader: Loader) {
        let mut state = self.state();
        state.loaders.retain(|old| old.ty != loader.ty);
        state.loaders.push(Arc::new(loader));
    }

    pub fn loader_by_extension(&self, path: AssetPath) -> Option<Arc<Loader>> {
        let is_its = |extension: &&str| extension.eq_ignore_ascii_case(path.extension());
        let state = self.state();
        let mut latest_first = state.loaders.iter().rev();
        (latest_first.find(|loader| loader.extensions.iter().any(is_its))).cloned()
    }

    /// Starts loading the file unless that has begun. With `waits`, it blocks until the status is
    /// `Ready` or `Failed`.
    pub fn request(self: &Arc<Self>, path: AssetPath, ty: TypeId, waits: bool) -> Status {
        let workers = (self.threads.load(Ordering::Relaxed).saturating_sub(1)).min(MAX_WORKERS);
        let mut waits = waits || workers == 0 || self.is_blocking.load(Ordering::Relaxed);
        let mut state = self.state();
        loop {
            match state.status(path, ty).cloned() {
                None => {
                    let file = state.files.entry(path).or_default();
                    file.uses.insert(ty, Status::Queued);
                    if !waits {
                        state.queue.push_back((path, ty));
                        waits = state.workers < workers && !self.spawn_worker(&mut state);
                    }
                }
                Some(Status::Queued) if waits => state = self.load_queued(state, path, ty),
                Some(Status::Loading) if waits => {
                    state = (self.settled.wait(state)).unwrap_or_else(PoisonError::into_inner);
                }
                Some(status) => return status,
            }
        }
    }

    /// Starts a worker thread, which ends when the queue is empty or the store is dropped. Returns
    /// whether it started.
    fn spawn_worker(self: &Arc<Self>, state: &mut StoreState) -> bool {
        let store = Arc::downgrade(self);
        let work = move || while Weak::upgrade(&store).is_some_and(|store| store.work()) {};
        let thread = std::thread::Builder::new().name("quadrille-assets".into());
        let is_spawned = thread.spawn(work).is_ok();
        state.workers += usize::from(is_spawned);
        is_spawned
    }

    /// Handles one entry of the queue. Returns `false` if there is none, and the worker should end.
    fn work(&self) -> bool {
        let mut state = self.state();
        let Some((path, ty)) = state.queue.pop_front() else {
            state.workers -= 1;
            return false;
        };
        if matches!(state.status(path, ty), Some(Status::Queued)) {
            drop(self.load_queued(state, path, ty));
        }
        true
    }

    /// Loads a queued file, releasing the lock meanwhile.
    fn load_queued<'a>(
        &'a self,
        mut state: MutexGuard<'a, StoreState>,
        path: AssetPath,
        ty: TypeId,
    ) -> MutexGuard<'a, StoreState> {
        let file = state.files.entry(path).or_default();
        file.uses.insert(ty, Status::Loading);
        drop(state);
        let outcome = self.load(path, ty);
        let mut state = self.state();
        // Any other status means that the file was replaced or unloaded meanwhile, so the result is
        // dropped.
        if let Some(status @ Status::Loading) = state.status(path, ty) {
            match outcome {
                Ok(value) => *status = Status::Ready(value),
                Err(error) => {
                    let cause = Arc::<str>::from(error.to_string());
                    let is_same =
                        |old: &Status| matches!(old, Status::Failed(old) if *old == cause);
                    let uses = &mut state.files.entry(path).or_default().uses;
                    if !uses.values().any(is_same) {
                        tracing::warn!("{cause}");
                    }
                    uses.insert(ty, Status::Failed(cause));
                }
            }
        }
        self.notify_changed();
        state
    }

    fn load(&self, path: AssetPath, ty: TypeId) -> Result<Loaded> {
        let loader = (self.state().loaders.iter().find(|loader| loader.ty == ty)).cloned();
        let name = self.disk.name(path);
        let loader = loader.ok_or_else(|| {
            Error::new(format!(
                "{name}: there is no loader for the type that it is wanted as\n  \
                 help: add one with `Assets::add_loader`"
            ))
        })?;
        loader.run(&name, self.disk.read(path)?.into())
    }

    pub fn finish(self: &Arc<Self>) {
        let is_due =
            |(.., status): &(_, _, &Status)| matches!(status, Status::Queued | Status::Loading);
        let due = Vec::from_iter((self.state().statuses().filter(is_due)).map(|it| (it.0, it.1)));
        for (path, ty) in due {
            self.request(path, ty, true);
        }
    }

    pub fn replace(&self, path: AssetPath, ty: TypeId, value: Loaded) {
        let mut state = self.state();
        let file = state.files.entry(path).or_default();
        file.uses.insert(ty, Status::Ready(value));
        file.version += 1;
        self.notify_changed();
    }

    pub fn reload(&self, path: AssetPath) -> Result {
        let types = |file: &File| Vec::from_iter(file.uses.keys().copied());
        let types = self.state().files.get(&path).map(types).unwrap_or_default();
        let values = types.into_iter().map(|ty| Ok((ty, self.load(path, ty)?)));
        for (ty, value) in values.collect::<Result<Vec<_>>>()? {
            self.replace(path, ty, value);
        }
        Ok(())
    }

    pub fn unload(&self, path: AssetPath) {
        if let Some(file) = self.state().files.get_mut(&path) {
            file.uses.clear();
            file.version += 1;
            self.notify_changed();
        }
    }

    pub fn is_in_use(&self, path: AssetPath) -> bool {
        (self.state().files.get(&path)).is_some_and(|file| !file.uses.is_empty())
    }

    pub fn version(&self, path: AssetPath) -> u64 {
        self.state().files.get(&path).map_or(0, |file| file.version)
    }

    pub fn progress(&self) -> Progress {
        let mut progress = Progress::default();
        for (.., status) in self.state().statuses() {
            progress.total += 1;
            progress.done += usize::from(matches!(status, Status::Ready(_) | Status::Failed(_)));
        }
        progress
    }

    pub fn failed_paths(&self) -> Vec<AssetPath> {
        let state = self.state();
        let failed = state
            .statuses()
            .filter(|it| matches!(it.2, Status::Failed(_)));
        failed.map(|it| it.0).collect()
    }

    pub fn problems(&self) -> Vec<String> {
        let cause = |(.., status): (_, _, &Status)| match status {
            Status::Failed(cause) => Some(cause.to_string()),
            _ => None,
        };
        let mut problems = Vec::from_iter(self.state().statuses().filter_map(cause));
        problems.dedup();
        problems
    }
}
