//! Saves and loads the state of physics, as bytes with a format version and a hash. Bytes from
//! another version, or damaged ones, are not read. The state then starts empty, and the next tick
//! rebuilds it from the components.

use std::borrow::Cow;
use std::fmt;
use std::panic::catch_unwind;

use quadrille_ecs::Transient;
use quadrille_ecs::value::checksum;
use quadrille_rapier::{Sets, append};
use rapier2d::math::Pose;
use rapier2d::parry::partitioning::{Bvh, TraversalAction};
use rapier2d::parry::shape::{Shape, TypedShape};
use rapier2d::prelude::{Collider, QueryFilter};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{PhysicsState, State};
use crate::geometry::for_each_piece;

/// The bytes are what `encode` lists. Change the first number whenever a type in that changes, and go
/// on reading the old one. The workspace pins the others.
const FORMAT: &str = "1, rapier2d 0.36.1";
/// The bytes are the same, and then a `TileState`.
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
        let has_tiles = !(tiles.parts.is_empty() && tiles.buried.is_empty());
        let format = if has_tiles { FORMAT_WITH_TILES } else { FORMAT };
        let bytes = Bytes(encode(&self.0, has_tiles).map_err(ser::Error::custom)?);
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

fn encode(simulation: &PhysicsState, has_tiles: bool) -> postcard::Result<Vec<u8>> {
    let mut out = (simulation.solver).encode(|out| simulation.body_links.encode(out))?;
    simulation.collider_links.encode(&mut out)?;
    simulation.joint_links.encode(&mut out)?;
    append(&mut out, &(simulation.ground, Transient(())))?;
    if has_tiles {
        append(&mut out, &simulation.tiles)?;
    }
    Ok(out)
}

/// A hash can be forged. A step that panics is caught, but casts and the overlay come before the
/// first step, so all that they read is walked here.
fn decode(bytes: &[u8], has_tiles: bool) -> Option<Box<PhysicsState>> {
    let checked = || {
        let (sets, body_links, rest) = Sets::decode(bytes).ok()?;
        let (links, rest) = postcard::take_from_bytes(rest).ok()?;
        let (collider_links, joint_links, ground, Transient(())) = links;
        let mut simulation = Box::new(PhysicsState {
            solver: sets.into(),
            body_links,
            collider_links,
            joint_links,
            ground,
            ..PhysicsState::default()
        });
        if has_tiles {
            simulation.tiles = postcard::from_bytes(rest).ok()?;
        }
        let (colliders, narrow_phase) = (&simulation.colliders, &simulation.narrow_phase);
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
