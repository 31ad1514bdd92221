//! Saves and loads the state of physics, as bytes with a format version and a hash. Bytes from
//! another version, or damaged ones, are not read. The state then starts empty, and the next tick
//! rebuilds it from the components.

use std::borrow::Cow;
use std::fmt;
use std::panic::catch_unwind;

use quadrille_ecs::value::checksum;
use rapier2d::math::Pose;
use rapier2d::parry::partitioning::{Bvh, TraversalAction};
use rapier2d::parry::shape::{Shape, TypedShape};
use rapier2d::prelude::{Collider, QueryFilter};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Simulation, State};
use crate::geometry::for_each_piece;

/// The bytes are a `Simulation`. Change the first number whenever a type in that changes, and go on
/// reading the old one. `Cargo.toml` pins the others.
const FORMAT: &str = "1, rapier2d 0.36.1";
/// The bytes are a `Simulation`, and then its `TileState`.
const FORMAT_WITH_TILES: &str = "2, rapier2d 0.36.1";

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
        let tiles = &self.0.tiles;
        let (format, bytes) = match tiles.parts.is_empty() && tiles.buried.is_empty() {
            true => (FORMAT, postcard::to_allocvec(&self.0)),
            false => (FORMAT_WITH_TILES, postcard::to_allocvec(&(&self.0, tiles))),
        };
        let bytes = Bytes(bytes.map_err(ser::Error::custom)?);
        let stored = Stored {
            format: format.into(),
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
        let has_tiles = stored.format == FORMAT_WITH_TILES;
        let read = || decode(&stored.bytes.0, has_tiles);
        let cause = if stored.format != FORMAT && !has_tiles {
            "is from another version"
        } else if let Some(simulation) = is_whole().then(read).flatten() {
            return Ok(Self(simulation));
        } else {
            "is damaged"
        };
        tracing::warn!("the saved state of physics {cause}, and is rebuilt from the components");
        Ok(Self::default())
    }
}

/// A hash can be forged. A step that panics is caught, but casts and the overlay come before the
/// first step, so all that they read is walked here.
fn decode(bytes: &[u8], has_tiles: bool) -> Option<Box<Simulation>> {
    let checked = || {
        let (mut simulation, rest) = postcard::take_from_bytes::<Box<Simulation>>(bytes).ok()?;
        if has_tiles {
            simulation.tiles = postcard::from_bytes(rest).ok()?;
        }
        let Simulation {
            colliders,
            narrow_phase,
            ..
        } = &*simulation;
        let most = colliders.len();
        let is_valid = |(handle, collider): (_, &Collider)| {
            is_valid_shape(collider.shape())
                && narrow_phase.contact_pairs_with(handle).nth(most).is_none()
                && narrow_phase
                    .intersection_pairs_with(handle)
                    .nth(most)
                    .is_none()
        };
        let has_valid_tree = is_tree(simulation.queries(QueryFilter::new()).bvh, most);
        (has_valid_tree && colliders.iter().all(is_valid)).then_some(simulation)
    };
    catch_unwind(checked).ok()?
}

fn is_valid_shape(shape: &dyn Shape) -> bool {
    let is_valid = match shape.as_typed_shape() {
        TypedShape::Polyline(line) => is_tree(line.bvh(), line.num_segments()),
        TypedShape::Compound(compound) => {
            let mut parts = compound.shapes().iter();
            is_tree(compound.bvh(), parts.len()) && parts.all(|part| part.1.is_convex())
        }
        _ => true,
    };
    if is_valid {
        for_each_piece(shape, &Pose::IDENTITY, None, &mut drop);
    }
    is_valid
}

/// Whether a traversal ends as soon as it would in a tree with this many leaves, which rules out
/// cycles.
fn is_tree(tree: &Bvh, leaves: usize) -> bool {
    let mut left = 2 * leaves + 2;
    tree.traverse(|_| {
        left = left.saturating_sub(1);
        match left {
            0 => TraversalAction::EarlyExit,
            _ => TraversalAction::Continue,
        }
    });
    left > 0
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
