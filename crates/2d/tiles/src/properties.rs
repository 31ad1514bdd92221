//! Values that a map editor attached to something, for the game to read by name.

use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Error, Map, Result, component};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Named values of any type. An imported tile, object, layer or map keeps in it the properties
/// that set no component.
#[component(name = "quadrille:properties", storage = packed)]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct Properties(Map<String, Value>);

impl Properties {
    /// The value of this name, if there is one.
    ///
    /// # Errors
    ///
    /// If it is not a `T`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let value = self.0.get(name).map(from_value).transpose();
        value.map_err(|cause| Error::new(format!("property `{name}`: {cause}")))
    }

    /// Adds or replaces a value.
    ///
    /// # Errors
    ///
    /// If the value cannot be saved.
    pub fn set(&mut self, name: &str, value: &impl Serialize) -> Result {
        self.0.insert(name.to_owned(), to_value(value)?);
        Ok(())
    }

    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}
