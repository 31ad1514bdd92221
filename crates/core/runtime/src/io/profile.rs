//! The `Profile` resource, through which systems read and write the player's settings, bindings and
//! unlocks.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quadrille_ecs::value::{Decoder, Value, encode, from_value, to_value};
use quadrille_ecs::{Error, Map, Result, World, resource};
use quadrille_formats::spelling::quoted;
use quadrille_input::{Bindings, stored};
use quadrille_save::SaveFolder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::TickIo;

/// Values by key that belong to the player and not to a world, so no load or rewind reverts them.
///
/// Systems of every phase may read and write it. What a tick reads is recorded with its input, so
/// a replay gets the same values on any machine, and a tick that is run again writes nothing.
#[resource(name = "quadrille:profile", transient)]
pub struct Profile {
    io: Arc<TickIo>,
    folder: Result<SaveFolder, String>,
    stored: Mutex<Stored>,
    /// The changes that could not be written to disk. They still apply for this run.
    refused: Map<String, Option<Value>>,
    /// The changes of the present tick or frame, with `None` to remove a key.
    unwritten: Map<String, Option<Value>>,
    shared: Option<SharedProfile>,
}

/// What ticks read and write during a network match, in place of this machine's profile. It starts
/// empty everywhere, and is rolled back with the world.
pub(crate) type SharedProfile = Arc<Map<String, Option<Value>>>;

/// The profile's file, which is opened on first use.
#[derive(Default)]
struct Stored {
    file: Option<Result<quadrille_save::Profile, String>>,
    /// Whether this tick or frame has looked for another process's changes. It looks only once, so
    /// that all its systems read the same values.
    is_current: bool,
}

impl Profile {
    pub(crate) fn new(io: Arc<TickIo>, folder: Result<SaveFolder>) -> Self {
        folder.iter().for_each(SaveFolder::clear_temporary_files);
        Self {
            io,
            folder: folder.map_err(|error| error.to_string()),
            stored: Mutex::default(),
            refused: Map::new(),
            unwritten: Map::new(),
            shared: None,
        }
    }

    /// The value under `key`, if there is one. It is an error if it is not a `T`, or if the
    /// profile's file is damaged or cannot be read.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value: Option<Value> = match self.unwritten.get(key) {
            Some(value) => value.clone(),
            None => {
                let bytes = self.io.read(key, || encode(&self.look_up(key)?))?;
                Decoder::new(&bytes).decode()?
            }
        };
        let value = value.as_ref().map(from_value).transpose();
        value.map_err(|cause| add_context(key, cause.into()))
    }

    /// Sets the value under `key`. The file is written when the tick or the frame ends. If that
    /// fails the value holds for this run, a warning is logged, and for a tick's write the next
    /// tick gets a [`SaveOutcome::Failed`](crate::SaveOutcome::Failed).
    pub fn set(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> Result {
        let value = to_value(value).map_err(|cause| add_context(key, cause.into()))?;
        self.unwritten.insert(key.to_owned(), Some(value));
        Ok(())
    }

    /// Takes out the value under `key`, as [`set`](Self::set) puts one in.
    pub fn remove(&mut self, key: &str) {
        self.unwritten.insert(key.to_owned(), None);
    }

    fn open(&self) -> Result<quadrille_save::Profile> {
        self.folder.as_ref().map_err(Error::new)?.profile()
    }

    fn stored(&self) -> MutexGuard<'_, Stored> {
        self.stored.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_file<T>(
        &self,
        run: impl FnOnce(&mut quadrille_save::Profile) -> Result<T>,
    ) -> Result<T> {
        let Stored { file, is_current } = &mut *self.stored();
        if !std::mem::replace(is_current, true) {
            match file {
                // If the file has been damaged since it was read, the values from then hold.
                Some(Ok(file)) => _ = file.refresh(),
                _ => *file = None,
            }
        }
        let open = || self.open().map_err(|error| error.to_string());
        run(file.get_or_insert_with(open).as_mut().map_err(Error::new)?)
    }

    fn look_up(&self, key: &str) -> Result<Option<Value>> {
        if let Some(shared) = self.shared.as_ref().filter(|_| self.io.is_in_tick()) {
            return Ok(shared.get(key).cloned().flatten());
        }
        match self.refused.get(key) {
            Some(value) => Ok(value.clone()),
            None => self.with_file(|file| file.get(key)),
        }
    }

    fn write(&mut self, key: String, value: Option<Value>) -> Result {
        if let Some(shared) = self.shared.as_mut().filter(|_| self.io.is_in_tick()) {
            Arc::make_mut(shared).insert(key, value);
            return Ok(());
        }
        let outcome = self.with_file(|file| match &value {
            // A system that sets a key in every tick must not wait for the disk in every tick.
            _ if file.get(&key).is_ok_and(|stored| value == stored) => Ok(()),
            Some(value) => file.set(&key, value),
            None => file.remove(&key),
        });
        match outcome {
            Ok(()) => self.refused.remove(&key),
            Err(_) => self.refused.insert(key, value),
        };
        outcome.inspect_err(|error| tracing::warn!("{error}"))
    }
}

fn add_context(key: &str, error: Error) -> Error {
    error.context(format_args!("{} in the profile", quoted(key)))
}

pub(crate) fn shared(world: &World) -> Option<SharedProfile> {
    world.find_resource::<Profile>()?.shared.clone()
}

pub(crate) fn share(world: &mut World, shared: Option<SharedProfile>) {
    if let Ok(profile) = world.resource_mut::<Profile>() {
        profile.shared = shared;
    }
}

/// Writes the pending changes, and returns the errors.
pub(crate) fn flush(world: &mut World) -> Vec<Error> {
    let Ok(profile) = world.resource_mut::<Profile>() else {
        return Vec::new();
    };
    profile.stored().is_current = false;
    let mut failures = Vec::new();
    for (key, value) in std::mem::take(&mut profile.unwritten) {
        let io = Arc::clone(&profile.io);
        let write = || profile.write(key, value).map(|()| Vec::new());
        failures.extend(io.ask(write).err());
        profile.stored().is_current = false;
    }
    failures
}

/// Loads the bindings from the profile once, and stores any change. It runs between ticks, so that
/// neither the read nor the write is recorded in a replay.
pub(crate) fn sync_bindings(world: &mut World) -> Result {
    if !world.find_resource().is_some_and(stored::is_due) || !world.has_resource::<Profile>() {
        return Ok(());
    }
    let mut bindings = world.resource::<Bindings>()?.clone();
    let profile = world.resource_mut::<Profile>()?;
    if let Some(changed) = stored::sync(&mut bindings, || profile.get(stored::KEY)) {
        profile.set(stored::KEY, &*changed)?;
    }
    *world.resource_mut()? = bindings;
    flush(world);
    Ok(())
}
