//! Hot reload of a level: applies the difference between two of its texts to a running world.

use quadrille_ecs::{Result, World};
use quadrille_level::{Level, Prefabs, have_same_text};

use crate::live::{update_origin, update_prefab_copies};
use crate::merge::Merge;
use crate::origins::{Origin, Origins};
use crate::rules::Prefer;

/// Brings each level of this name among the world's [`Origins`] up to this text, by changing only what
/// the two texts differ in. Returns how many things that was. After an error the world is as it was.
pub fn reload_level(level: &Level, world: &mut World) -> Result<usize> {
    let is_stale =
        |it: &Origin| it.level().name() == level.name() && !have_same_text(it.level(), level);
    if !Origins::of(world).iter().any(is_stale) {
        return Ok(0);
    }
    let (before, mut origins) = (world.snapshot(), Origins::of(world).to_vec());
    let (stale, others): (Vec<_>, Vec<_>) = origins.iter_mut().partition(|it| is_stale(it));
    let count = apply_all(level, stale, others, world).inspect_err(|_| world.restore(&before))?;
    Origins::change(world, |all| *all = origins);
    Ok(count)
}

/// The `others` keep their texts, but may have copies of the level's prefabs.
fn apply_all(
    level: &Level,
    stale: Vec<&mut Origin>,
    others: Vec<&mut Origin>,
    world: &mut World,
) -> Result<usize> {
    let (before, mut merge) = (Prefabs::of(world), Merge::new(world, Prefer::Content));
    for origin in stale {
        update_origin(origin, level, world, &mut merge)?;
        if *origin.prefabs() != Prefabs::of(world) {
            world.insert_resource(origin.prefabs().clone());
            merge.count(1);
        }
    }
    let prefabs = Prefabs::of(world);
    if before == prefabs {
        return Ok(merge.finish(world));
    }
    for origin in others {
        let is_in_world = (origin.entities().iter().flatten()).any(|&it| world.contains(it));
        match update_origin(origin, &origin.level().clone(), world, &mut merge) {
            Err(error) if is_in_world => return Err(error),
            // One with no entities can still be edited, but must not hold up the reload.
            _ => {}
        }
    }
    let count = merge.finish(world);
    // What code gave a copy, such as its position, is not undone by an edit of the prefab.
    let mut merge = Merge::new(world, Prefer::Play);
    update_prefab_copies(world, &prefabs, &mut merge)?;
    Ok(count + merge.finish(world))
}
