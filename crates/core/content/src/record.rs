//! A world's record of the levels, maps and prefabs that it has spawned: their sources, their
//! initial values and their entities.
//!
//! It is an annotation, so it is saved and rewound with the world, and is in no checksum.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World, component, data, resource};
use quadrille_level::{Level, Location, Prefabs, StoredType, sections_of};
use xxhash_rust::xxh3::xxh3_64;

use crate::baseline::{Baseline, packed};
use crate::draft::Draft;

/// Saves hold these fields and those of the types below by name, so none may be renamed.
#[resource(name = "quadrille:annotation.content")]
#[derive(Default)]
pub(crate) struct Record {
    /// The last number that a level or a version of a prefab was given.
    pub last_id: u64,
    /// The levels that the program named at its set-up, spawned or not.
    pub declared: Vec<Location>,
    /// In the order in which they were spawned. A file that has nothing left in the world is here
    /// once, as a patch may add prefabs to it.
    pub levels: Vec<LevelRecord>,
    /// By the entity that asked for each.
    pub maps: BTreeMap<Entity, MapRecord>,
    /// The prefabs that code has spawned.
    pub prefabs: Vec<PrefabRecord>,
    /// The level that each of the world's prefabs came from.
    pub prefab_files: BTreeMap<String, Location>,
    /// The resources that the program gave as content.
    pub given: Option<Baseline>,
}

/// Whether a level is still being played, and so whether an entity that is added to it appears.
#[data]
#[derive(PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// It is being played.
    Present,
    /// It is being played, as the scene of this name.
    Scene(String),
    /// A level switch has despawned all of it but the persistent entities.
    Left,
    /// It was unloaded, or never spawned.
    Absent,
}

/// The entity for each place in some content, alive or not, if it ever had one.
pub(crate) type Members = Arc<Vec<Option<Entity>>>;

/// The prefabs that later levels have replaced since some content was spawned, each with the level
/// whose version that content used.
pub(crate) type Replaced = BTreeMap<String, Location>;

#[data]
pub(crate) struct LevelRecord {
    pub id: u64,
    pub location: Location,
    /// The hash of the level's text.
    pub hash: u64,
    pub presence: Presence,
    /// The names of the resources that it sets.
    pub resources: BTreeSet<String>,
    pub replaced: Replaced,
    #[serde(with = "packed")]
    pub members: Members,
    /// `None` once none of its entities and resources is left in the world.
    pub baseline: Option<Baseline>,
}

#[data]
pub(crate) struct MapRecord {
    /// The component that asked for it, as it was then.
    pub request: Value,
    /// The prefabs that the world has gained since, which its objects are therefore not copies of.
    pub later_prefabs: BTreeSet<String>,
    pub replaced: Replaced,
    #[serde(with = "packed")]
    pub members: Members,
    pub baseline: Baseline,
}

/// One version of a prefab. Each of its copies holds a [`PrefabCopy`] with its id.
#[data]
pub(crate) struct PrefabRecord {
    pub id: u64,
    pub name: String,
    /// Whether a copy that is spawned now is of this version.
    pub is_current: bool,
    pub replaced: Replaced,
    pub baseline: Baseline,
}

/// On the top entity of each copy.
#[component(name = "quadrille:annotation.prefab")]
pub(crate) struct PrefabCopy {
    /// The id of a [`PrefabRecord`].
    pub version: u64,
    /// The entity spawned for each of the prefab's entities after the top one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Option<Entity>>,
}

/// The resources that a level sets.
pub(crate) fn resource_types(level: &Level, world: &World) -> Vec<StoredType> {
    let names = sections_of(level).resources();
    let kinds = names.filter_map(|(name, _)| StoredType::resource_named(world, &name.text()).ok());
    kinds.map(StoredType::Resource).collect()
}

pub(crate) fn hash_of(level: &Level) -> u64 {
    xxh3_64(level.text().as_bytes())
}

impl LevelRecord {
    /// A record with no entities and no text yet.
    pub fn new(id: u64, location: Location, presence: Presence) -> Self {
        LevelRecord {
            hash: 0,
            resources: BTreeSet::new(),
            replaced: Replaced::new(),
            members: Members::default(),
            baseline: None,
            id,
            location,
            presence,
        }
    }

    /// Records that the level's entities now correspond to this text, read with these prefabs.
    pub fn set_text(&mut self, world: &World, level: &Level, prefabs: &Prefabs) {
        self.hash = hash_of(level);
        let resources = resource_types(level, world).into_iter();
        self.resources = resources
            .map(|stored_type| stored_type.name().to_owned())
            .collect();
        let (types, level, prefabs) = (world.known_types(), level.clone(), prefabs.clone());
        self.baseline = Some(Baseline::new(move || {
            Draft::of_level(&types, &prefabs, &level)
        }));
    }

    pub fn has_living_members(&self, world: &World) -> bool {
        self.members.iter().flatten().any(|&it| world.contains(it))
    }
}

impl Record {
    /// Changes the world's record, if it keeps one.
    pub fn change<T>(
        world: &mut World,
        change: impl FnOnce(&mut Record, &mut World) -> T,
    ) -> Option<T> {
        let mut record = world.remove_resource::<Record>()?;
        let outcome = change(&mut record, world);
        world.insert_resource(record);
        Some(outcome)
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    /// Notes that a level's file has moved.
    pub fn relocate(&mut self, from: &Location, to: &Location) {
        let (levels, replaced): (Vec<_>, Vec<_>) = (self
            .levels
            .iter_mut()
            .map(|it| (&mut it.location, &mut it.replaced)))
        .unzip();
        let replaced = (replaced.into_iter())
            .chain(self.maps.values_mut().map(|it| &mut it.replaced))
            .chain(self.prefabs.iter_mut().map(|it| &mut it.replaced))
            .chain([&mut self.prefab_files]);
        let all = (replaced.flat_map(BTreeMap::values_mut).chain(levels)).chain(&mut self.declared);
        all.filter(|location| **location == *from)
            .for_each(|location| location.clone_from(to));
    }

    /// Notes that a level has just given the world its prefabs, in place of `before`.
    pub fn note_prefabs(
        &mut self,
        world: &World,
        level: &Level,
        location: &Location,
        before: &Prefabs,
    ) {
        let (now, mut is_any_replaced) = (Prefabs::of(world), false);
        for name in sections_of(level).prefab_names() {
            let earlier = self.prefab_files.insert(name.clone(), location.clone());
            if let Some(earlier) = earlier.filter(|earlier| earlier != location) {
                let levels = self.levels.iter_mut().filter(|it| it.baseline.is_some());
                let all = (levels.map(|it| &mut it.replaced))
                    .chain(self.maps.values_mut().map(|it| &mut it.replaced))
                    .chain(self.prefabs.iter_mut().map(|it| &mut it.replaced));
                for replaced in all {
                    (replaced.entry(name.clone())).or_insert_with(|| earlier.clone());
                }
                is_any_replaced = true;
            }
            if before.text(&name).is_none() {
                for map in self.maps.values_mut() {
                    map.later_prefabs.insert(name.clone());
                }
            }
            is_any_replaced |= before
                .text(&name)
                .is_some_and(|it| now.text(&name) != Some(it));
        }
        if is_any_replaced {
            let copies = world.query_ref::<&PrefabCopy, ()>();
            let used = BTreeSet::from_iter(copies.iter().map(|copy| copy.version));
            self.prefabs.retain(|prefab| used.contains(&prefab.id));
            self.prefabs.iter_mut().for_each(|it| it.is_current = false);
        }
    }

    /// Adds a level that has just been spawned, and forgets what no longer matters of earlier ones,
    /// so that the record does not grow as a game goes from level to level.
    pub fn add_level(&mut self, world: &World, new: LevelRecord) {
        let takes_over = new.presence == Presence::Present && !new.members.is_empty();
        let mut set_later = new.resources.clone();
        let mut kept = Vec::from([new]);
        for mut level in std::mem::take(&mut self.levels).into_iter().rev() {
            let owns_resources = !level.resources.is_subset(&set_later);
            set_later.extend(level.resources.iter().cloned());
            let is_declared = self.declared.contains(&level.location);
            if level.has_living_members(world) {
                kept.push(level);
                continue;
            }
            // The game has despawned all of it by itself, and gone on to another.
            if takes_over && level.presence == Presence::Present && !level.members.is_empty() {
                level.presence = Presence::Absent;
            }
            let is_over = match level.presence {
                Presence::Present | Presence::Scene(_) => level.baseline.is_none(),
                Presence::Left => !is_declared,
                Presence::Absent => true,
            };
            if is_over && !owns_resources {
                level = LevelRecord {
                    hash: level.hash,
                    ..LevelRecord::new(level.id, level.location, Presence::Absent)
                };
            }
            let is_useless = matches!(level.location, Location::Memory(_))
                && !(is_declared || owns_resources || level.baseline.is_some())
                && !self.prefab_files.values().any(|it| *it == level.location);
            if level.location != kept[0].location && !is_useless {
                kept.push(level);
            }
        }
        self.levels.extend(kept.into_iter().rev());
    }
}
