//! Entity handles, which slots are alive, and the order of spawns.

mod order;
mod table;

pub(crate) use order::PageOrder;
pub use order::SpawnNumbers;
pub(crate) use table::{EntityTable, Living, RETIRED};

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::num::NonZeroU32;

/// The name of the newtype struct, around a `u64`, as which an [`Entity`] goes through serde.
///
/// A serializer or deserializer that watches for it finds every reference, wherever it sits.
pub const ENTITY_TOKEN: &str = "$quadrille::Entity";

/// A handle to an entity: its slot, and which of that slot's owners it is.
///
/// A handle to a despawned entity never reaches the slot's next owner. Handles sort in slot order,
/// which is the order of every query. Inside a system, `Debug` also shows a named entity's path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(crate) slot: u32,
    pub(crate) generation: NonZeroU32,
}

impl Entity {
    /// The handle as one number, for storing outside the world.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.slot)
    }

    /// Its slot: a small number that no other living entity has, to index a table of your own. A
    /// later entity may get the slot of a despawned one.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    /// The handle that gave these bits, if any could have.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Entity> {
        let (slot, generation) = (bits as u32, NonZeroU32::new((bits >> 32) as u32)?);
        Some(Entity { slot, generation })
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}

/// Reads what `Display` writes.
impl std::str::FromStr for Entity {
    type Err = crate::error::Error;

    fn from_str(text: &str) -> crate::error::Result<Entity> {
        let parse = |(slot, generation): (&str, &str)| {
            Some(Entity {
                slot: slot.parse().ok()?,
                generation: generation.parse().ok()?,
            })
        };
        let entity = text.split_once('v').and_then(parse);
        entity.ok_or_else(|| crate::error::Error::new("expected an entity's id, such as `12v1`"))
    }
}

impl Serialize for Entity {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ENTITY_TOKEN, &self.to_bits())
    }
}

impl<'de> Deserialize<'de> for Entity {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ENTITY_TOKEN, EntityVisitor)
    }
}

struct EntityVisitor;

impl<'de> Visitor<'de> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an entity")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, bits: D) -> Result<Entity, D::Error> {
        self.visit_u64(u64::deserialize(bits)?)
    }

    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(bits), &self))
    }
}
