//! The player's profile: settings and unlocks that are stored apart from saves, so that loading a
//! save never reverts them.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Error, Result};
use quadrille_formats::atomic::write_atomically;
use quadrille_formats::file_system;
use quadrille_formats::spelling::shown;
use quadrille_formats::text::read_bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::file::make_folder_of;
use crate::text;

/// The version of the file's layout.
const FORMAT: u32 = 1;

/// Settings, bindings and unlocks: values by key, in a JSON file that is written at each change.
///
/// Get one from [`SaveFolder::profile`](crate::SaveFolder::profile). A change touches only its own key, so
/// any number of processes may share the file.
#[derive(Clone, Debug)]
pub struct Profile {
    path: PathBuf,
    /// The file's struct, whose `values` is a map.
    tree: Value,
    /// The file's stamp when `tree` was read. `None` if a later change might leave the stamp the
    /// same.
    stamp: Option<Stamp>,
}

/// A file's time and length, or `None` if there is no such file.
type Stamp = Option<(SystemTime, u64)>;

const VALUES: &str = "values";

impl Profile {
    pub(crate) fn open(path: PathBuf) -> Result<Profile> {
        let name = path.display().to_string();
        let (mut tree, stamp) = (Value::Null, Some(stamp(&path)).filter(is_settled));
        match file_system::info(&path).map_err(|cause| cause.kind()) {
            Err(ErrorKind::NotFound) => tree.set_field(VALUES, Value::Map(Vec::new())),
            _ => tree = text::read("profile", FORMAT, &name, &read_bytes(&path)?)?,
        }
        match tree.field(VALUES) {
            Some(Value::Map(_)) => Ok(Profile { path, tree, stamp }),
            _ => Err(Error::new(format!(
                "{name}: the profile has no object of `{VALUES}`"
            ))),
        }
    }

    /// Reads the file again if it has changed, as it does when another copy of the game writes it.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is damaged. This profile is then as it was.
    pub fn refresh(&mut self) -> Result {
        if self.stamp != Some(stamp(&self.path)) {
            *self = Profile::open(self.path.clone())?;
        }
        Ok(())
    }

    /// The value under `key`, if there is one.
    ///
    /// # Errors
    ///
    /// If it is not a `T`.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.tree.field(VALUES).and_then(|values| values.field(key));
        value
            .map(from_value)
            .transpose()
            .map_err(|cause| self.blame(key, cause.into()))
    }

    /// Sets the value under `key`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read again or written. It is then as it was, and so is this profile.
    pub fn set(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> Result {
        let value = to_value(value).map_err(|cause| self.blame(key, cause.into()))?;
        self.change(|values| values.set_field(key, value))
    }

    /// Takes out the value under `key`, if there is one.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    pub fn remove(&mut self, key: &str) -> Result {
        self.change(|values| drop(values.remove_field(key)))
    }

    /// Starts from the file, so that what was written there since it was opened stays.
    fn change(&mut self, change: impl FnOnce(&mut Value)) -> Result {
        make_folder_of(&self.path)?;
        let _lock = lock(&self.path);
        let mut fresh = Profile::open(self.path.clone())?;
        fresh.tree.field_mut(VALUES).map(change);
        let text = text::write("profile", FORMAT, fresh.tree.clone())?;
        if !read_bytes(&self.path).is_ok_and(|old| old == text.as_bytes()) {
            write_atomically(&self.path, text)?;
            fresh.stamp = None;
        }
        *self = fresh;
        Ok(())
    }

    fn blame(&self, key: &str, error: Error) -> Error {
        error.context(format_args!("{}: `{}`", self.path.display(), shown(key)))
    }
}

fn stamp(path: &Path) -> Stamp {
    let info = file_system::info(path).ok()?;
    Some((info.modified, info.size))
}

/// A file system's clock may tick only every two seconds, and until then a write keeps the file's time.
fn is_settled(stamp: &Stamp) -> bool {
    let age = |time| file_system::now().duration_since(time);
    stamp.is_none_or(|(time, _)| age(time).is_ok_and(|age| age.as_secs() >= 2))
}

/// Waits until no other process is changing the profile, and keeps them waiting until the file is
/// closed. The lock is a file of its own, since each change replaces the profile's.
///
/// Where there is no lock to be had, the change goes ahead: either the file system has no locks, or the
/// write will fail too, and name the cause.
fn lock(profile: &Path) -> Option<File> {
    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    let file = options.open(profile.with_extension("lock")).ok()?;
    file.lock().ok().map(|()| file)
}
