//! What tools need of the levels that a game spawns before it starts: those of its set-up, such as a
//! file of prefabs, and its first level.

use quadrille_ecs::{Result, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::{Level, Location, Prefabs, StoredType, location_of};

use crate::origins::Origins;
use crate::record::Record;
use crate::release::Release;

/// Has the world note its [`Origins`], starting with the files that the set-up has spawned already.
/// `name_of` gives the name that each is known by from now on.
pub fn adopt_setup_levels(world: &mut World, name_of: &dyn Fn(AssetPath) -> String) {
    Origins::track(world);
    let release = world.resource_mut::<Release>();
    for origin in release.map_or(Vec::new(), |it| std::mem::take(&mut it.unnoted)) {
        let Location::File(path) = location_of(origin.level()) else {
            continue;
        };
        let path = AssetPath::new(path);
        if let Ok(level) = Level::parse(&name_of(path), origin.level().text()) {
            let (prefabs, entities) = (origin.prefabs().clone(), origin.entities().to_vec());
            Origins::note(world, origin.with(level.at_path(path), prefabs, entities));
        }
    }
}

/// Takes the first level out of a game that has not started, with its prefabs and its resources, and
/// leaves what the set-up made.
pub fn remove_first_level(world: &mut World) -> Result {
    for displaced in world
        .resource::<Release>()?
        .displaced
        .clone()
        .into_iter()
        .rev()
    {
        let mut origins = Origins::of(world).iter();
        let origin = origins.find(|it| it.record == displaced.record);
        for entity in origin.map_or(Vec::new(), |it| it.entities().to_vec()) {
            // It may have gone with its parent.
            _ = entity.map(|entity| world.despawn(entity));
        }
        for (stored_type, value) in &displaced.resources {
            match (value, *stored_type) {
                (Some(value), _) => stored_type.put(world, None, value)?,
                (None, StoredType::Resource(kind)) => world.remove_any_resource(kind),
                (None, StoredType::Component(_)) => {}
            }
        }
        match displaced.prefabs {
            Some(prefabs) => world.insert_resource(prefabs),
            None => drop(world.remove_resource::<Prefabs>()),
        }
        Origins::change(world, |all| all.retain(|it| it.record != displaced.record));
        Record::change(world, |record, world| {
            record.levels.retain(|it| Some(it.id) != displaced.record);
            let prefabs = Prefabs::of(world);
            record
                .prefab_files
                .retain(|name, _| prefabs.text(name).is_some());
            record.maps.retain(|&holder, _| world.contains(holder));
        });
    }
    Ok(())
}
