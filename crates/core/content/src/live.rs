//! Merges a new text of a level into a running world that still has the old text, as hot reload and
//! the editor do.

use quadrille_ecs::{Result, World};
use quadrille_level::{ExpandedLevel, Level, Prefabs, add_prefabs, spawn_with_classes};

use crate::blueprint::{Blueprint, value_of};
use crate::copies::update_copies;
use crate::draft::Draft;
use crate::matching::{ContentKind, match_entities};
use crate::merge::Merge;
use crate::origins::Origin;
use crate::patch::{Patch, RootPlacement};
use crate::record::{Presence, Record};
use crate::three_way::is_same;

/// For each entity of `new`, in the order written, its place in `old` if it has one.
pub fn match_level_entities(
    old: (&Level, &Prefabs),
    new: (&Level, &Prefabs),
    world: &World,
) -> Result<Vec<Option<usize>>> {
    let (old, new) = (blueprint_of(old, world)?, blueprint_of(new, world)?);
    Ok(match_entities(&old, &new, ContentKind::Level))
}

/// Falls back to the bare hierarchy if the level fails to spawn. An editor can write such a level,
/// and it must still be possible to fix it.
fn blueprint_of((level, prefabs): (&Level, &Prefabs), world: &World) -> Result<Blueprint> {
    match Draft::of_level(&world.known_types(), prefabs, level) {
        Ok(draft) => draft.blueprint(),
        Err(_) => Ok(Blueprint::tree_of(&ExpandedLevel::of(
            level,
            world,
            prefabs,
            &[],
        )?)),
    }
}

/// Updates one spawned instance of a level to this text, and points `origin` at the text. The
/// world's own prefabs and [`Origins`](crate::Origins) are left for the caller to replace.
pub fn update_origin(
    origin: &mut Origin,
    level: &Level,
    world: &mut World,
    merge: &mut Merge,
) -> Result {
    let stored = Prefabs::of(world);
    let old = blueprint_of((origin.level(), origin.prefabs()), world)?;
    // A path that is new must lead somewhere. What an old one led to may have died in play.
    let may_exist = |path: &str| {
        world.tree().lookup(path).is_some() || old.external_paths.iter().any(|known| known == path)
    };
    let spawn = |world: &mut World| spawn_with_classes(level, world);
    let new = Draft::spawn(&world.known_types(), &stored, &may_exist, &spawn)?.blueprint()?;
    let prefabs = add_prefabs(level, world, &stored)?;

    let levels = world.find_resource::<Record>().map(|record| &record.levels);
    let noted = levels.and_then(|all| all.iter().find(|it| Some(it.id) == origin.record));
    let presence = noted.map_or(Presence::Present, |it| it.presence.clone());
    let patch = Patch::between(old, new, ContentKind::Level);
    let patched = patch.apply(
        world,
        merge,
        origin.entities(),
        RootPlacement::Level(&presence),
    );
    let patched = patched.map_err(|error| error.context(level.name()))?;
    for (stored_type, new) in &patched.new_resources {
        let old = value_of(&patched.old_resources, *stored_type);
        if !old.is_some_and(|old| is_same(old, new)) {
            merge.change_value(world, (*stored_type, None), old, new)?;
            merge.count(1);
        }
    }
    *origin = origin.with(level.clone(), prefabs, patched.members);
    origin.is_reloaded = true;
    Ok(())
}

/// Updates every copy that code has spawned to match its prefab in `prefabs`.
pub(crate) fn update_prefab_copies(
    world: &mut World,
    prefabs: &Prefabs,
    merge: &mut Merge,
) -> Result {
    let updated = Record::change(world, |record, world| {
        (record.prefabs.iter_mut()).for_each(|version| version.replaced.clear());
        update_copies(world, record, merge, &|_| Some(prefabs.clone()))
    });
    updated.unwrap_or(Ok(()))
}
