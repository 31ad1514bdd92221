//! Tracks the prefab instances ("copies") that code has spawned, and updates them when their prefab
//! changes. Values that code or gameplay has changed are kept.

use std::collections::BTreeMap;

use quadrille_ecs::{Entity, Result, World};
use quadrille_level::Prefabs;

use crate::baseline::Baseline;
use crate::draft::Draft;
use crate::matching::ContentKind;
use crate::merge::Merge;
use crate::patch::{Patch, RootPlacement};
use crate::record::{PrefabCopy, PrefabRecord, Presence, Record, Replaced};

/// Records a copy that has just been spawned as these entities, if the world has a [`Record`].
pub(crate) fn record_prefab_copy(world: &mut World, name: &str, members: &[Entity]) -> Result {
    let Some(record) = world.find_resource::<Record>() else {
        return Ok(());
    };
    let known = (record.prefabs.iter()).rfind(|it| it.is_current && it.name == name);
    let version = match known {
        Some(known) => known.id,
        None => {
            let (types, prefabs, own) = (world.known_types(), Prefabs::of(world), name.to_owned());
            let record = world.resource_mut::<Record>()?;
            let id = record.new_id();
            record.prefabs.push(PrefabRecord {
                id,
                name: name.to_owned(),
                is_current: true,
                replaced: Replaced::new(),
                baseline: Baseline::new(move || Draft::of_prefab(&types, &prefabs, &own)),
            });
            id
        }
    };
    let parts = members[1..].iter().copied().map(Some).collect();
    world.insert(members[0], PrefabCopy { version, parts })
}

/// The prefab that code spawned this entity from, if it is the top of a copy.
pub fn prefab_of_copy(world: &World, entity: Entity) -> Option<&str> {
    let version = world.get::<PrefabCopy>(entity)?.version;
    let mut prefabs = world.find_resource::<Record>()?.prefabs.iter();
    Some(&prefabs.find(|it| it.id == version)?.name)
}

/// Updates each copy to match its current prefab. `prefabs_for` returns the set of prefabs to read
/// a version with, or `None` if that is not available.
pub(crate) fn update_copies(
    world: &mut World,
    record: &mut Record,
    merge: &mut Merge,
    prefabs_for: &dyn Fn(&Replaced) -> Option<Prefabs>,
) -> Result {
    let mut copies = BTreeMap::<u64, Vec<Entity>>::new();
    for (top, copy) in world.query::<(Entity, &PrefabCopy)>() {
        copies.entry(copy.version).or_default().push(top);
    }
    record.prefabs.retain(|it| copies.contains_key(&it.id));
    let types = world.known_types();
    for version in &mut record.prefabs {
        let Some(prefabs) = prefabs_for(&version.replaced) else {
            continue;
        };
        let both = Draft::of_prefab(&types, &prefabs, &version.name).and_then(|draft| {
            let old = version.baseline.blueprint(&types)?;
            Ok((
                Patch::between(old, draft.blueprint()?, ContentKind::Prefab),
                draft,
            ))
        });
        let both = both.map_err(|error| error.context(format!("prefab `{}`", version.name)));
        let Some((patch, draft)) = merge.tolerate(both)? else {
            version.is_current = false;
            continue;
        };
        for &top in &copies[&version.id] {
            let parts = world.get::<PrefabCopy>(top).map(|it| it.parts.clone());
            let members = Vec::from_iter([Some(top)].into_iter().chain(parts.unwrap_or_default()));
            let patched = patch.apply(
                world,
                merge,
                &members,
                RootPlacement::Level(&Presence::Absent),
            )?;
            let (version, parts) = (version.id, patched.members[1..].to_vec());
            world.insert(top, PrefabCopy { version, parts })?;
        }
        version.is_current = version.replaced.is_empty();
        version.baseline = Baseline::new(|| Ok(draft));
    }
    Ok(())
}
