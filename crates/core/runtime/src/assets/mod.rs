//! Access to a game's files. Images, fonts and sounds load in the background through [`Assets`],
//! and must not affect the simulation. Files that the simulation needs are read through [`Files`],
//! which records them for replays.

mod disk;
mod embedded;
mod imports;
mod letter_case;
mod reload_log;
mod store;
mod tools;

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use quadrille_ecs::{Error, Result, resource};
use quadrille_files::AssetPath;

pub use embedded::Embedded;
pub use imports::Files;
pub(crate) use imports::Importers;
pub use reload_log::{FileRead, FileStamp, Reloads};

use store::{Loader, Status, Store};

/// The files that presentation has loaded, by path and type. Each is loaded once, when it is first
/// asked for. One that is missing or broken is logged once, and does not end the game.
///
/// When a file arrives differs from run to run, so `Tick` must not act on anything here. Clones
/// share the files, and may go to other threads.
#[resource(name = "quadrille:assets", transient)]
#[derive(Clone)]
pub struct Assets(Arc<Store>);

/// What has become of a file so far.
#[derive(Debug)]
#[non_exhaustive]
pub enum Asset<T> {
    /// It is not there yet.
    Loading,
    /// It is there.
    Ready(Arc<T>),
    /// It is missing or broken. [`Assets::problems`] says which.
    Failed,
}

impl<T> Asset<T> {
    /// The value, if it is there.
    pub fn ready(self) -> Option<Arc<T>> {
        match self {
            Asset::Ready(value) => Some(value),
            _ => None,
        }
    }
}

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

impl Assets {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// Says how a `T` is made from a file, in place of any earlier loader of `T`.
    ///
    /// `load` gets the file's name for messages, and its bytes. [`preload`](Self::preload) and
    /// `quadrille check` choose a loader by its `extensions`, and call the file a `kind`, such as
    /// `"an image"`.
    pub fn add_loader<T: Send + Sync + 'static>(
        &self,
        kind: &'static str,
        extensions: &'static [&'static str],
        load: impl Fn(&str, Arc<[u8]>) -> Result<T> + Send + Sync + 'static,
    ) {
        self.0.add_loader(Loader {
            ty: TypeId::of::<T>(),
            kind,
            extensions,
            load: Box::new(move |name, bytes| Ok(Arc::new(load(name, bytes)?))),
        });
    }

    /// The file as a `T`, which starts to load if it has not. With one thread, and for a still
    /// picture, that happens before this returns.
    pub fn get<T: Send + Sync + 'static>(&self, path: impl Into<AssetPath>) -> Asset<T> {
        match self.0.request(path.into(), TypeId::of::<T>(), false) {
            Status::Ready(value) => value.downcast().map_or(Asset::Failed, Asset::Ready),
            Status::Failed(_) => Asset::Failed,
            Status::Queued | Status::Loading => Asset::Loading,
        }
    }

    /// The file as a `T`, however long it takes.
    pub fn wait<T: Send + Sync + 'static>(&self, path: impl Into<AssetPath>) -> Result<Arc<T>> {
        match self.0.request(path.into(), TypeId::of::<T>(), true) {
            Status::Ready(value) => Ok(value.downcast().expect("values are kept by type")),
            Status::Failed(cause) => Err(Error::new(cause)),
            Status::Queued | Status::Loading => unreachable!("the request waited"),
        }
    }

    /// Starts to load a file that will be needed, by the loader that its extension names. In a
    /// build with no such loader it does nothing.
    pub fn preload(&self, path: impl Into<AssetPath>) {
        let path = path.into();
        if let Some(loader) = self.0.loader_by_extension(path) {
            self.0.request(path, loader.ty, false);
        }
    }

    /// How far loading has come.
    pub fn progress(&self) -> Progress {
        self.0.progress()
    }

    /// Waits until nothing is loading.
    pub fn finish(&self) {
        self.0.finish();
    }

    /// Puts a value that was made in code under a path, in place of any file's.
    pub fn insert<T: Send + Sync + 'static>(&self, path: impl Into<AssetPath>, value: T) {
        (self.0).replace(path.into(), TypeId::of::<T>(), Arc::new(value));
    }

    /// Reads a loaded file again, now. After an error the old contents stay.
    pub fn reload(&self, path: impl Into<AssetPath>) -> Result {
        self.0.reload(path.into())
    }

    /// Frees a file. It is loaded again if it is asked for.
    pub fn unload(&self, path: impl Into<AssetPath>) {
        self.0.unload(path.into());
    }

    /// A number that rises each time that the file is reloaded, replaced or unloaded.
    pub fn version(&self, path: impl Into<AssetPath>) -> u64 {
        self.0.version(path.into())
    }

    /// A number that rises whenever the answer to any [`get`](Self::get) may have changed. It is
    /// cheap enough to guard a cache with.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Acquire)
    }

    /// What is wrong with each file that has failed, in the order of their paths.
    pub fn problems(&self) -> Vec<String> {
        self.0.problems()
    }
}
