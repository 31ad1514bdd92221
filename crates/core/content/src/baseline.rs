//! The values that a level, map or prefab had when it was spawned: the common ancestor in the
//! three-way merge.
//!
//! A baseline is stored as a small save of the content's [`Draft`]. The migrations that update a
//! world's values for a new release therefore update the baseline's too, and the two stay
//! comparable.

use std::fmt;
use std::sync::{Arc, LazyLock};

use quadrille_ecs::reflect::KnownTypes;
use quadrille_ecs::value::{Decoder, Encoder, Value};
use quadrille_ecs::{Entity, Error, Result, Save};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::blueprint::Blueprint;
use crate::draft::Draft;

type Encode = Box<dyn FnOnce() -> Vec<u8> + Send>;

/// The encoded baseline. It is computed when it is first saved, so a game that never saves does not
/// pay for it. It is empty if that fails.
#[derive(Clone)]
pub(crate) struct Baseline(Arc<LazyLock<Vec<u8>, Encode>>);

/// What the bytes encode.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// The draft's world, as `Save::to_bytes` gives it.
    #[serde(with = "as_bytes")]
    world: Vec<u8>,
    members: Vec<(Entity, String)>,
}

fn encoded(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut encoder = Encoder::new();
    encoder.encode(value)?;
    Ok(encoder.into_bytes())
}

impl Baseline {
    pub fn new(draft: impl FnOnce() -> Result<Draft> + Send + 'static) -> Self {
        let encode = |Draft { mut world, members }| {
            let world = world.save_with_tags()?.to_bytes();
            encoded(&Stored { world, members })
        };
        Self::lazy(move || draft().and_then(encode).unwrap_or_default())
    }

    fn lazy(bytes: impl FnOnce() -> Vec<u8> + Send + 'static) -> Self {
        Baseline(Arc::new(LazyLock::new(Box::new(bytes))))
    }

    /// Its values, as this release's types have them. Those of types that are gone are left out.
    pub fn blueprint(&self, types: &KnownTypes) -> Result<Blueprint> {
        let read = || {
            let Stored {
                world: save,
                members,
            } = Decoder::new(&self.0).decode()?;
            let mut world = types.new_world()?;
            // The load of the played world has warned of the same things.
            world.load_despite_constraints(&Save::from_bytes(&save)?)?;
            Draft { world, members }.blueprint()
        };
        read().map_err(|error: Error| error.context("cannot read what it was when it was spawned"))
    }
}

impl fmt::Debug for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Baseline")
    }
}

impl Serialize for Baseline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        as_bytes::serialize(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Baseline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        as_bytes::deserialize(deserializer).map(|bytes| Baseline::lazy(|| bytes))
    }
}

mod as_bytes {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bytes(bytes) => Ok(bytes),
            _ => Err(de::Error::custom("expected bytes")),
        }
    }
}

/// Saves a field as its encoding, so that a long list is one line of a text save.
pub(crate) mod packed {
    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        as_bytes::serialize(&encoded(value).map_err(serde::ser::Error::custom)?, to)
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        let bytes = as_bytes::deserialize(from)?;
        Decoder::new(&bytes).decode().map_err(de::Error::custom)
    }
}
