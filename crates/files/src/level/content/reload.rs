//! Hot reload of a level: applies the difference between two of its texts to a running world.

use quadrille_ecs::{Result, World};

use super::blueprint::{Blueprint, value_of};
use super::copies::update_copies;
use super::draft::Draft;
use super::matching::{ContentKind, match_entities};
use super::merge::{Merge, Prefer};
use super::patch::{Patch, RootPlacement};
use super::record::{Presence, Record};
use super::three_way::is_same;
use crate::level::Level;
use crate::level::expanded::ExpandedLevel;
use crate::level::origins::{Origin, Origins};
use crate::level::prefabs::Prefabs;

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

/// Returns how many things changed.
pub(in crate::level) fn reload(level: &Level, world: &mut World) -> Result<usize> {
    let is_stale =
        |it: &Origin| it.level().name() == level.name() && !it.level().has_same_text(level);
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
        apply(origin, level, world, &mut merge)?;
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
        match apply(origin, &origin.level().clone(), world, &mut merge) {
            Err(error) if is_in_world => return Err(error),
            // One with no entities can still be edited, but must not hold up the reload.
            _ => {}
        }
    }
    let count = merge.finish(world);
    // What code gave a copy, such as its position, is not undone by an edit of the prefab.
    let mut merge = Merge::new(world, Prefer::Play);
    let updated = Record::change(world, |record, world| {
        (record.prefabs.iter_mut()).for_each(|version| version.replaced.clear());
        update_copies(world, record, &mut merge, &|_| Some(prefabs.clone()))
    });
    updated.unwrap_or(Ok(()))?;
    Ok(count + merge.finish(world))
}

/// Updates one spawned instance of a level to this text, and points `origin` at the text.
fn apply(origin: &mut Origin, level: &Level, world: &mut World, merge: &mut Merge) -> Result {
    let stored = Prefabs::of(world);
    let old = blueprint_of((origin.level(), origin.prefabs()), world)?;
    // A path that is new must lead somewhere. What an old one led to may have died in play.
    let may_exist = |path: &str| {
        world.tree().lookup(path).is_some() || old.external_paths.iter().any(|known| known == path)
    };
    let spawn = |world: &mut World| level.spawn_with_classes(world);
    let new = Draft::spawn(&world.known_types(), &stored, &may_exist, &spawn)?.blueprint()?;
    let prefabs = level.add_prefabs(world, &stored)?;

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
