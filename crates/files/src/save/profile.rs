//! What belongs to the player and not to a world, so that loading a save never reverts it.

use std::path::PathBuf;

use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::make_folder_of;
use super::text;
use crate::spelling::shown;
use crate::{read_bytes, write_atomically};

/// The version of the file's layout.
const FORMAT: u32 = 1;

/// Settings, bindings and unlocks: values by key, in a JSON file that is written at each change.
///
/// Get one from [`SaveFolder::profile`](super::SaveFolder::profile).
#[derive(Clone, Debug)]
pub struct Profile {
    path: PathBuf,
    /// The file's struct, whose `values` is a map.
    tree: Value,
}

const VALUES: &str = "values";

impl Profile {
    pub(super) fn open(path: PathBuf) -> Result<Profile> {
        let name = path.display().to_string();
        let mut tree = Value::Null;
        match path.try_exists() {
            Ok(false) => tree.set_field(VALUES, Value::Map(Vec::new())),
            _ => tree = text::read("profile", FORMAT, &name, &read_bytes(&path)?)?,
        }
        match tree.field(VALUES) {
            Some(Value::Map(_)) => Ok(Profile { path, tree }),
            _ => Err(Error::new(format!(
                "{name}: the profile has no object of `{VALUES}`"
            ))),
        }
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
        let mut fresh = Profile::open(self.path.clone())?;
        fresh.tree.field_mut(VALUES).map(change);
        make_folder_of(&self.path)?;
        write_atomically(
            &self.path,
            text::write("profile", FORMAT, fresh.tree.clone())?,
        )?;
        *self = fresh;
        Ok(())
    }

    fn blame(&self, key: &str, error: Error) -> Error {
        error.context(format_args!("{}: `{}`", self.path.display(), shown(key)))
    }
}
