//! The `Assets` resource, through which presentation asks for images, fonts and sounds.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use quadrille_ecs::{Error, Result, resource};
use quadrille_formats::asset_path::AssetPath;

use crate::store::{Loader, Progress, Status, Store};

/// The files that presentation has loaded, by path and type. Each is loaded once, when it is first
/// asked for. One that is missing or broken is logged once, and does not end the game.
///
/// When a file arrives differs from run to run, so `Tick` must not act on anything here. Clones
/// share the files, and may go to other threads.
#[resource(name = "quadrille:assets", transient)]
#[derive(Clone, Default)]
pub struct Assets(pub(crate) Arc<Store>);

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

impl Assets {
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

    /// Decodes a file by the loader that its extension names, and says what kind of file it is.
    /// Nothing is kept. `None` if there is no such loader.
    pub fn check(&self, path: AssetPath, name: &str, bytes: Arc<[u8]>) -> Option<Result<String>> {
        let loader = self.0.loader_by_extension(path)?;
        Some(loader.run(name, bytes).map(|_| loader.kind.to_owned()))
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

    /// Whether the file has been requested as an asset, such as an image or a sound.
    pub fn is_in_use(&self, path: AssetPath) -> bool {
        self.0.is_in_use(path)
    }

    /// A number that rises each time that the file is reloaded, replaced or unloaded.
    pub fn version(&self, path: impl Into<AssetPath>) -> u64 {
        self.0.version(path.into())
    }

    /// A number that rises whenever the answer to any [`get`](Self::get) may have changed. It is
    /// cheap enough to guard a cache with.
    pub fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Acquire)
    }

    /// What is wrong with each file that has failed, in the order of their paths.
    pub fn problems(&self) -> Vec<String> {
        self.0.problems()
    }
}
