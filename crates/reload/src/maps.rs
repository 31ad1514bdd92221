//! Reloads imported maps. Each is imported afresh into a copy of the world, from the old files and
//! from the new, and what differs between the two copies is merged into the world itself.

use quadrille_app::Files;
use quadrille_ecs::prelude::*;
use quadrille_import::{Import, Imported, import_all};
use tracing::subscriber::{NoSubscriber, with_default};

use crate::merge::merge;

/// The entities that hold imported maps, but for those within another.
fn holders(world: &mut World) -> Vec<Entity> {
    let mut holders = Vec::from_iter(world.query_filtered::<Entity, With<Imported>>());
    let is_outermost =
        |&it: &Entity| !(world.tree().ancestors(it)).any(|it| world.has::<Imported>(it));
    holders.retain(is_outermost);
    holders
}

/// A copy of the world in which each holder has only its maps, unplayed. `None` if there is no map.
fn import_again(world: &mut World, files: &Files) -> Result<Option<World>> {
    let holders = holders(world);
    if holders.is_empty() {
        return Ok(None);
    }
    let mut copy = World::new();
    copy.replace_with(&world.snapshot())?;
    for kind in world.component_types() {
        // One that cannot be registered is refused again if a map names it.
        _ = copy.register_any(kind);
    }
    for holder in holders {
        for child in world.tree().children(holder) {
            // An error only says that it has died with another.
            _ = copy.despawn(child);
        }
        copy.remove::<Imported>(holder);
    }
    import_all(&mut copy, files).map(|()| Some(copy))
}

/// For the files that the world has already, whose warnings have been seen.
pub fn import_again_quietly(world: &mut World, files: &Files) -> Option<World> {
    with_default(NoSubscriber::new(), || import_again(world, files).ok()?)
}

/// Reads every file of every map, and changes nothing.
pub fn read_all(world: &mut World, files: &Files) {
    import_again_quietly(world, files);
}

/// `old` is [`import_again_quietly`] from before anything changed. Returns how many things did.
pub fn update(world: &mut World, files: &Files, old: Option<&World>) -> Result<usize> {
    let Some(new) = import_again(world, files)? else {
        return Ok(0);
    };
    let holders = holders(world);
    let changes = merge(old.unwrap_or(&World::new()), &new, world, &holders)?;
    for holder in holders {
        if !world.has::<Import>(holder) && old.is_some_and(|old| old.has::<Import>(holder)) {
            world.remove::<Imported>(holder);
        }
    }
    Ok(changes)
}
