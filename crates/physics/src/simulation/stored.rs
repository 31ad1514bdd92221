//! The state as a save holds it: bytes, with the name of what wrote them and their hash. Bytes from
//! another version, or damaged ones, are not read. The state then starts empty, and the next tick
//! rebuilds it from the components.

use std::borrow::Cow;
use std::fmt;

use quadrille_ecs::value::checksum;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::State;

/// Raise the first number whenever a type in `Simulation` changes. `Cargo.toml` pins the others.
const FORMAT: &str = "1, rapier2d 0.36.1";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    format: Cow<'static, str>,
    hash: u64,
    bytes: Bytes,
}

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = Bytes(postcard::to_allocvec(&self.0).map_err(ser::Error::custom)?);
        let stored = Stored {
            format: FORMAT.into(),
            hash: checksum(&bytes).map_err(ser::Error::custom)?,
            bytes,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let is_whole = || checksum(&stored.bytes).is_ok_and(|hash| hash == stored.hash);
        let cause = if stored.format != FORMAT {
            "is from another version"
        } else if let Some(Ok(simulation)) =
            is_whole().then(|| postcard::from_bytes(&stored.bytes.0))
        {
            return Ok(Self(simulation));
        } else {
            "is damaged"
        };
        tracing::warn!("the saved state of physics {cause}, and is rebuilt from the components");
        Ok(Self::default())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(Self::default())
    }
}

impl Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }
}
