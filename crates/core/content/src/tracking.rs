//! Keeps the record and the origins up to date as a world spawns and leaves levels.

use std::sync::Arc;

use quadrille_ecs::{Entity, Result, World};
use quadrille_level::{Level, Location, Prefabs, SpawnHooks, spawn_unrecorded};

use crate::copies::record_prefab_copy;
use crate::origins::{Origin, Origins};
use crate::record::{LevelRecord, Presence, Record, resource_types};
use crate::release::{Displaced, Release};

const HOOKS: SpawnHooks = SpawnHooks {
    spawn_level: |level, world| spawn_level(level, world, Presence::Present),
    prefab_spawned: record_prefab_copy,
};

impl Release {
    /// Has an empty world keep a record from now on.
    pub fn track(world: &mut World) {
        world.insert_resource(Record::default());
        world.insert_resource(Release::new());
        world.insert_resource(HOOKS);
    }
}

impl Origins {
    /// Has the world note the levels that it spawns from now on.
    pub fn track(world: &mut World) {
        world.resource_or_default::<Origins>();
        world.insert_resource(HOOKS);
    }
}

/// [`Level::spawn`], with the [`Presence`] to record for the level.
pub fn spawn_level(level: &Level, world: &mut World, presence: Presence) -> Result<Vec<Entity>> {
    let location = &Release::locate(world, level);
    let (before, mut resources) = (Prefabs::of(world), Vec::new());
    if world.has_resource::<Record>() {
        resources = resource_types(level, world);
    }
    let is_setup = Release::note_level(world, level, location, &resources);
    let is_noted = world.has_resource::<Origins>();
    let is_kept = is_noted || is_setup && matches!(location, Location::File(_));
    let neighbors = is_kept.then(|| Origins::neighbors(world));
    let is_first =
        !is_setup && (world.find_resource::<Release>()).is_some_and(|it| !it.has_started);
    let displaced = (is_noted && is_first).then(|| Displaced {
        record: None,
        prefabs: world.find_resource().cloned(),
        resources: Vec::from_iter(resources.iter().map(|&it| (it, it.get(world, None)))),
    });
    let spawned = spawn_unrecorded(level, world)?;
    let id = Record::change(world, |record, world| {
        record.note_prefabs(world, level, location, &before);
        let mut new = LevelRecord::new(record.new_id(), location.clone(), presence);
        new.set_text(world, level, &Prefabs::of(world));
        // A text that play has made cannot be read again, so it has no later version.
        match matches!(location, Location::Memory(_)) && !is_setup {
            true => new.baseline = None,
            false => new.members = Arc::new(spawned.iter().copied().map(Some).collect()),
        }
        record.add_level(world, new);
        record.last_id
    });
    let origin = neighbors.map(|it| Origin::of_spawn(world, level, id, &spawned, it));
    match origin {
        Some(origin) if is_noted => Origins::note(world, origin),
        Some(origin) => world.resource_mut::<Release>()?.unnoted.push(origin),
        None => {}
    }
    if let Some(displaced) = displaced {
        let all = &mut world.resource_mut::<Release>()?.displaced;
        all.push(Displaced {
            record: id,
            ..displaced
        });
    }
    Ok(spawned)
}

/// Where the level is that the game started from or last switched to.
pub fn current_level(world: &World) -> Option<&Location> {
    let mut levels = world.find_resource::<Record>()?.levels.iter();
    let is_file = |it: &LevelRecord| !matches!(it.location, Location::Memory(_));
    Some(
        &levels
            .rfind(|it| it.presence == Presence::Present && is_file(it))?
            .location,
    )
}

/// Notes that a switch has despawned every entity that is not persistent.
pub fn leave_levels(world: &mut World) {
    set_presence(world, Presence::Left, |old| *old != Presence::Absent);
}

/// Notes that the entities of the scene of this name have been despawned.
pub fn unload_scene(world: &mut World, name: &str) {
    set_presence(
        world,
        Presence::Absent,
        |old| matches!(old, Presence::Scene(scene) if scene == name),
    );
}

fn set_presence(world: &mut World, new: Presence, applies: impl Fn(&Presence) -> bool) {
    let record = world.resource_mut::<Record>().into_iter();
    for level in record.flat_map(|record| &mut record.levels) {
        if applies(&level.presence) {
            level.presence = new.clone();
        }
    }
}
