//! Records and updates imported maps. Another crate spawns a map as a child of the entity whose
//! component requests it. That entity is called the map's holder.

use std::collections::BTreeSet;
use std::sync::Arc;

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_level::{Prefabs, StoredType};

use crate::baseline::Baseline;
use crate::blueprint::Blueprint;
use crate::draft::Draft;
use crate::load::PrefabVersions;
use crate::matching::ContentKind;
use crate::merge::Merge;
use crate::patch::{Patch, RootPlacement};
use crate::record::{MapRecord, Record, Replaced};

/// The entities of maps, each parent before its children. The class of each is its name without
/// the number that tells repeats apart.
fn members_of(world: &World, maps: &[Entity]) -> Vec<(Entity, String)> {
    let tree = world.tree();
    let all = (maps.iter()).flat_map(|&map| [map].into_iter().chain(tree.descendants(map)));
    Vec::from_iter(all.map(|entity| {
        let name = tree.name(entity).unwrap_or_default();
        let numbered = name
            .rsplit_once(' ')
            .filter(|it| it.1.parse::<u32>().is_ok());
        (entity, numbered.map_or(name, |it| it.0).to_owned())
    }))
}

/// The holder of some maps, and the type of its component that asks for them.
type Request = (Entity, ComponentType);

fn value_of(world: &World, (holder, kind): Request) -> Value {
    (StoredType::Component(kind).get(world, Some(holder))).unwrap_or(Value::Null)
}

/// Whether gameplay has changed or removed the requesting component since the import. That has no
/// effect on the map in a running game, so it must have none in a load.
pub fn is_request_changed_by_play(
    world: &World,
    merge: &Merge,
    request @ (holder, kind): Request,
) -> bool {
    let noted = world
        .find_resource::<Record>()
        .and_then(|it| it.maps.get(&holder));
    let now = value_of(world, request);
    let is_as_noted = match noted.map(|it| StoredType::Component(kind).normalize(&it.request)) {
        Some(noted) => noted.is_ok_and(|noted| noted == now),
        None => now != Value::Null,
    };
    !(is_as_noted || merge.is_leaving(holder) || merge.has_changed(holder, kind))
}

/// Records that these `maps` have just been imported for a request, if the world keeps a record.
pub fn record_map(world: &mut World, request @ (holder, _): Request, maps: &[Entity]) -> Result {
    let noted = Record::change(world, |record, world| {
        let members = members_of(world, maps);
        let blueprint = Blueprint::capture(world, &members, Vec::new())?;
        let types = world.known_types();
        let map = MapRecord {
            request: value_of(world, request),
            later_prefabs: BTreeSet::new(),
            replaced: Replaced::new(),
            members: Arc::new(members.iter().map(|it| Some(it.0)).collect()),
            baseline: Baseline::new(move || Draft::of_blueprint(&types, blueprint)),
        };
        record.maps.insert(holder, map);
        // Pruning on every call would make importing many maps quadratic.
        if record.maps.len() <= 64 || record.maps.len().is_power_of_two() {
            record.maps.retain(|&holder, _| world.contains(holder));
        }
        Ok(())
    });
    noted.unwrap_or(Ok(()))
}

/// Imports a request's maps again, and merges the changes into the world. `import` is given an
/// empty world and a parent entity in it, and returns the maps.
///
/// The map of a save that has no record of it is left as it is, and follows its files from now on.
pub fn update_map(
    world: &mut World,
    merge: &mut Merge,
    request @ (holder, _): Request,
    import: &dyn Fn(&mut World, Entity) -> Result<Vec<Entity>>,
) -> Result {
    let updated = Record::change(world, |record, world| {
        let (types, noted) = (world.known_types(), record.maps.get(&holder));
        let replaced = noted.map(|it| it.replaced.clone()).unwrap_or_default();
        let prefabs = match world.find_resource::<PrefabVersions>() {
            Some(versions) => versions.with_original_versions(&Prefabs::of(world), &replaced),
            None => Some(Prefabs::of(world)),
        };
        let later_prefabs = noted.map(|it| it.later_prefabs.clone()).unwrap_or_default();
        let Some(prefabs) = prefabs.map(|it| it.without(&later_prefabs)) else {
            return Ok(());
        };
        let draft = Draft::spawn(&types, &prefabs, &|_| true, &|world| {
            let holder = world.spawn(());
            import(world, holder).map(|maps| members_of(world, &maps))
        })?;
        let new = draft.blueprint()?;
        let members = match noted {
            Some(noted) => {
                let patch =
                    Patch::between(noted.baseline.blueprint(&types)?, new, ContentKind::Map);
                (patch.apply(world, merge, &noted.members, RootPlacement::Under(holder))?).members
            }
            None => found_by_name(world, holder, &new),
        };
        let map = MapRecord {
            members: Arc::new(members),
            baseline: Baseline::new(|| Ok(draft)),
            // If the holder is kept after all, what is left of its map is no longer updated.
            request: match merge.is_leaving(holder) {
                true => Value::Null,
                false => value_of(world, request),
            },
            later_prefabs,
            replaced,
        };
        record.maps.insert(holder, map);
        Ok(())
    });
    merge.tolerate(updated.unwrap_or(Ok(()))).map(drop)
}

fn found_by_name(world: &World, holder: Entity, map: &Blueprint) -> Vec<Option<Entity>> {
    let mut found = Vec::<Option<Entity>>::new();
    for entity in &map.entities {
        let parent = entity.parent.map_or(Some(holder), |parent| found[parent]);
        let both = parent.zip(entity.name.as_deref());
        found.push(both.and_then(|(parent, name)| world.tree().lookup_from(parent, name)));
    }
    found
}
