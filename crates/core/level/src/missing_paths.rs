//! Finds the entities outside a level or a prefab that it refers to.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use quadrille_ecs::{Entity, World, resource};

use crate::ref_target::RefTarget;

#[resource(name = "quadrille:missing_paths", transient)]
#[derive(Default)]
struct MissingPaths(Mutex<BTreeSet<String>>);

/// Runs `spawn`, during which a path to an entity that the world lacks gives a dead entity instead of
/// an error. Also returns those paths.
pub fn collect_missing_paths<T>(
    world: &mut World,
    spawn: impl FnOnce(&mut World) -> T,
) -> (T, BTreeSet<String>) {
    world.insert_resource(MissingPaths::default());
    let spawned = spawn(world);
    let missing = world.remove_resource::<MissingPaths>().unwrap_or_default();
    (spawned, missing.0.into_inner().unwrap_or_default())
}

/// The entity at an absolute path that leads out of a level or a map.
pub fn find_outside(world: &World, path: &str) -> Option<Entity> {
    world.tree().lookup(path).or_else(|| note(world, path))
}

/// Notes the path if they are being collected, and gives a dead entity to go on with.
fn note(world: &World, path: &str) -> Option<Entity> {
    let paths = &world.find_resource::<MissingPaths>()?.0;
    let mut paths = paths.lock().unwrap_or_else(PoisonError::into_inner);
    paths.insert(path.to_owned());
    Some(RefTarget::Dead.entity())
}
