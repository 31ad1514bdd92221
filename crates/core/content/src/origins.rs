//! Tracks which entity was spawned from which entry of which level, for hot reload and for saving
//! edits. An entity's "place" is its index in the level, with prefabs expanded.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use quadrille_ecs::{Entity, Name, Parent, With, Without, World, resource};
use quadrille_level::{Level, Prefabs, have_same_text, location_of, sections_of};

use crate::record::Record;

/// The levels that a world has spawned. They are noted only if the world has this resource.
#[resource(name = "quadrille:origins", transient)]
#[derive(Clone, Debug, Default)]
pub struct Origins(Arc<Vec<Origin>>);

/// One spawn of a level.
#[derive(Clone, Debug)]
pub struct Origin {
    level: Level,
    prefabs: Prefabs,
    serial: u64,
    /// Its id in the world's record of content, if the world keeps one.
    pub(crate) record: Option<u64>,
    pub(crate) is_reloaded: bool,
    members: Arc<Members>,
    neighbors: Arc<[Entity]>,
}

#[derive(Debug)]
struct Members {
    entities: Vec<Option<Entity>>,
    places: OnceLock<HashMap<Entity, u32>>,
}

impl Origin {
    /// `entities` are in the order written, each parent before its children.
    pub(crate) fn new(
        level: Level,
        prefabs: Prefabs,
        entities: Vec<Option<Entity>>,
        neighbors: Arc<[Entity]>,
    ) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let places = OnceLock::new();
        Origin {
            level,
            prefabs,
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            record: None,
            is_reloaded: false,
            members: Arc::new(Members { entities, places }),
            neighbors,
        }
    }

    /// That of a level that has just been spawned as these entities.
    pub(crate) fn of_spawn(
        world: &World,
        level: &Level,
        record: Option<u64>,
        spawned: &[Entity],
        neighbors: Arc<[Entity]>,
    ) -> Self {
        let entities = spawned.iter().copied().map(Some).collect();
        let origin = Origin::new(level.clone(), Prefabs::of(world), entities, neighbors);
        Origin { record, ..origin }
    }

    /// The level that the entities correspond to.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The world's prefabs as they were when the text was taken in. Their children have places too.
    pub fn prefabs(&self) -> &Prefabs {
        &self.prefabs
    }

    /// A number that no other origin in the process has.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Whether a reload made it, and not a spawn or an edit.
    pub fn is_reloaded(&self) -> bool {
        self.is_reloaded
    }

    /// The entity for each place in the level, alive or not, if it ever had one.
    pub fn entities(&self) -> &[Option<Entity>] {
        &self.members.entities
    }

    /// The named top-level entities that were there before it, which its paths may lead to.
    pub fn neighbors(&self) -> &Arc<[Entity]> {
        &self.neighbors
    }

    /// The entity's place in the level.
    pub fn place_of(&self, entity: Entity) -> Option<u32> {
        let places = self.members.places.get_or_init(|| {
            let numbered = self.entities().iter().zip(0..);
            HashMap::from_iter(numbered.filter_map(|(entity, place)| Some(((*entity)?, place))))
        });
        places.get(&entity).copied()
    }

    /// The same spawn, with another level text or other entities.
    pub fn with(&self, level: Level, prefabs: Prefabs, entities: Vec<Option<Entity>>) -> Self {
        Origin {
            record: self.record,
            ..Origin::new(level, prefabs, entities, Arc::clone(&self.neighbors))
        }
    }
}

impl Origins {
    /// The world's origins, oldest first.
    pub fn of(world: &World) -> &[Origin] {
        world.find_resource::<Origins>().map_or(&[], |all| &all.0)
    }

    /// The levels, oldest first.
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.0.iter().map(Origin::level)
    }

    /// Edits the world's origins, if it tracks them, and updates its record of content to match.
    pub fn change(world: &mut World, change: impl FnOnce(&mut Vec<Origin>)) {
        let Ok(all) = world.resource_mut::<Origins>() else {
            return;
        };
        let before = Arc::clone(&all.0);
        change(Arc::make_mut(&mut all.0));
        for origin in Arc::clone(&all.0).iter() {
            let earlier = before.iter().find(|it| it.record == origin.record);
            if let Some(earlier) = earlier.filter(|it| it.serial != origin.serial) {
                update_record_from_origin(world, earlier, origin);
            }
        }
    }

    /// The neighbours of a level that is spawned now.
    pub(crate) fn neighbors(world: &World) -> Arc<[Entity]> {
        let named = world.query_ref::<Entity, (With<Name>, Without<Parent>)>();
        named.iter().collect()
    }

    /// Notes a level that has just been spawned. Levels that have no entities left are forgotten.
    pub(crate) fn note(world: &mut World, new: Origin) {
        let is_in_use = |origin: &&Origin| match origin.entities() {
            [] => origin.level.name() != new.level.name(),
            entities => entities.iter().flatten().any(|&it| world.contains(it)),
        };
        let mut kept = Vec::from_iter(Origins::of(world).iter().filter(is_in_use).cloned());
        kept.push(new);
        world.insert_resource(Origins(Arc::new(kept)));
    }
}

/// Updates the record after a hot reload or a save from the editor, when a level's entities
/// correspond to a new text.
fn update_record_from_origin(world: &mut World, before: &Origin, origin: &Origin) {
    let level = origin.level();
    Record::change(world, |record, world| {
        let Some(noted) = record
            .levels
            .iter_mut()
            .find(|it| Some(it.id) == origin.record)
        else {
            return;
        };
        // The editor has saved it under another name.
        if level.name() != before.level().name() {
            noted.location = location_of(level).clone();
        }
        if !have_same_text(level, before.level()) {
            let files = sections_of(level)
                .prefab_names()
                .map(|name| (name, noted.location.clone()));
            record.prefab_files.extend(files);
        }
        noted.members = Arc::new(origin.entities().to_vec());
        noted.replaced.clear();
        noted.set_text(world, level, origin.prefabs());
    });
}
