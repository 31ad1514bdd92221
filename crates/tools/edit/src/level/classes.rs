//! Finds the prefab that an entity is a copy of, whether a level, a map, an edit or the game's code made it.

use std::cell::RefCell;
use std::collections::HashMap;

use quadrille_content::{Origin, Origins, prefab_of_copy};
use quadrille_ecs::{Entity, World};
use quadrille_import::MapPlace;
use quadrille_level::ExpandedLevel;

use crate::prefab::{Class, class_of};
use crate::timeline::Handle;

/// Past this many, the origins that have been read are forgotten.
const MOST_ORIGINS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Classes {
    /// For the entities that are in no origin.
    pub by_handle: HashMap<Handle, Class>,
    /// For each origin by its serial number, the classes of its places.
    by_origin: RefCell<HashMap<u64, Vec<Class>>>,
}

impl Classes {
    pub fn of(&self, world: &World, entity: Entity, handle: Option<Handle>) -> Option<Class> {
        let mut origins = Origins::of(world).iter();
        let written = origins.find_map(|origin| self.in_origin(world, origin, entity));
        let made = || self.by_handle.get(&handle?).cloned();
        let by_code = || prefab_of_copy(world, entity).map(class_of);
        let in_map = || Some(class_of(&MapPlace::of(world, entity)?.prefab?));
        written.or_else(made).or_else(by_code).or_else(in_map)
    }

    pub fn in_origin(&self, world: &World, origin: &Origin, entity: Entity) -> Option<Class> {
        let (place, mut known) = (origin.place_of(entity)?, self.by_origin.borrow_mut());
        if known.len() > MOST_ORIGINS {
            known.clear();
        }
        let classes = known.entry(origin.serial()).or_insert_with(|| {
            let level = Some(origin.level()).filter(|it| it.text().contains("\"is\""));
            let expanded =
                level.and_then(|it| ExpandedLevel::of(it, world, origin.prefabs(), &[]).ok());
            expanded.map_or(Vec::new(), |it| {
                (0..it.entity_count())
                    .map(|place| it.class(place))
                    .collect()
            })
        });
        classes
            .get(place as usize)
            .filter(|it| !it.is_empty())
            .cloned()
    }
}
