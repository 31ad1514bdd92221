//! The edits that spawn, clone, rename, reparent and despawn entities.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::{Entity, Error, Result};
use quadrille_level::spawn_copy;

use super::change::{Change, parent_and_index};
use super::copying::Recipe;
use super::snapshot::EntitySnapshot;
use super::transaction::{CapturedComponents, Transaction};
use crate::prefab::Class;

impl Transaction<'_, '_> {
    pub(super) fn spawn(
        &mut self,
        parent: Option<Entity>,
        prefab: Option<String>,
    ) -> Result<Entity> {
        let parent = self.parent_or_root(parent);
        let (captured, world) = (self.capture_components(None), self.game.world_mut());
        let (entity, name) = match &prefab {
            Some(prefab) => spawn_copy(world, prefab, false)?,
            None => (world.spawn(()), None),
        };
        world.set_parent(entity, parent)?;
        let made = self.register_new(entity, name)?;
        self.record_new(&made, prefab)?;
        self.record_spawn(entity, captured)
    }

    /// In a prefab that is edited alone, everything goes under its top entity.
    pub(super) fn parent_or_root(&self, parent: Option<Entity>) -> Option<Entity> {
        parent.or(self.levels.prefab_root(self.world()))
    }

    fn refuse_for_root(&self, entity: Entity, what: &str) -> Result {
        match self.levels.prefab_root(self.world()) == Some(entity) {
            true => Err(Error::new(format!(
                "the top entity of a prefab cannot be {what}"
            ))),
            false => Ok(()),
        }
    }

    /// Records new entities by their values, as they have no text to start from.
    pub(super) fn record_values(
        &mut self,
        tops: &[Entity],
        classes: &HashMap<Entity, Class>,
    ) -> Result {
        let recipe = Recipe::of(self.world(), tops, &|it| classes.get(&it).cloned());
        for (made, prefab) in recipe.spawns {
            self.record_new(&made, prefab)?;
        }
        for (target, value) in recipe.values {
            self.record_write(target, [None, value], vec![Vec::new()], None)?;
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, original: Entity) -> Result<Entity> {
        self.refuse_for_root(original, "cloned")?;
        let (captured, world) = (self.capture_components(None), self.game.world_mut());
        let entity = world.clone_entity(original)?;
        let name = world.tree().name(original).map(str::to_owned);
        let made = self.register_new(entity, name)?;
        let originals = [original]
            .into_iter()
            .chain(self.world().tree().descendants(original));
        let class = |it| (self.levels.classes).of(self.world(), it, self.tracker.known_handle(it));
        let classes = HashMap::from_iter(
            made.iter()
                .zip(originals)
                .filter_map(|(&copy, it)| Some((copy, class(it)?))),
        );
        if self.recorder().member(original).is_some() {
            self.recorder().copy(original, &made);
            let classes = classes
                .into_iter()
                .map(|(copy, class)| (self.tracker.handle(copy), class));
            self.levels.classes.by_handle.extend(classes);
        } else {
            self.record_values(&[entity], &classes)?;
        }
        self.record_spawn(entity, captured)
    }

    /// Gives a new entity the nearest free name to `name`, and handles to it and its descendants.
    pub(super) fn register_new(
        &mut self,
        entity: Entity,
        name: Option<String>,
    ) -> Result<Vec<Entity>> {
        let world = self.game.world_mut();
        if let Some(name) = name {
            let stem = name
                .rsplit_once('_')
                .filter(|it| it.1.parse::<u32>().is_ok());
            let stem = stem.map_or(&*name, |it| it.0);
            let mut names = [name.clone()]
                .into_iter()
                .chain((2..).map(|it| format!("{stem}_{it}")));
            let is_free = |name: &String| {
                world
                    .tree()
                    .lookup_from(entity, &format!("../{name}"))
                    .is_none()
            };
            let name = names.find(is_free).unwrap_or_default();
            world.set_name(entity, &name)?;
        }
        let made = Vec::from_iter([entity].into_iter().chain(world.tree().descendants(entity)));
        made.iter()
            .for_each(|&entity| _ = self.tracker.new_handle(entity));
        Ok(made)
    }

    /// Unique components that the new entity took from others are recorded first, so that undo
    /// returns them last.
    pub(super) fn record_spawn(
        &mut self,
        entity: Entity,
        captured: CapturedComponents,
    ) -> Result<Entity> {
        self.record_presence(captured, None)?;
        self.changes.push(Change::Existence {
            top: self.tracker.handle(entity),
            is_spawn: true,
            snapshot: EntitySnapshot::of(entity, self.game.world(), self.tracker)?,
        });
        Ok(entity)
    }

    pub(super) fn rename(&mut self, entity: Entity, name: Option<String>) -> Result {
        let (place, world) = (self.map_place(entity), self.game.world_mut());
        let old = world.tree().name(entity).map(str::to_owned);
        match &name {
            _ if name == old => return Ok(()),
            Some(name) => world.set_name(entity, name)?,
            None if place.is_some() => {
                return Err(Error::new("a thing in an imported map needs a name"));
            }
            None => world.remove_name(entity),
        }
        match place {
            Some(place) => {
                self.change_overrides(&place, |all| place.override_in(all).name.clone_from(&name))?
            }
            None => self.recorder().rename(entity),
        }
        self.changes
            .push(Change::Name(self.tracker.handle(entity), [old, name]));
        Ok(())
    }

    pub(super) fn reparent(&mut self, entity: Entity, parent: Option<Entity>) -> Result {
        self.refuse_for_root(entity, "moved")?;
        let parent = self.parent_or_root(parent);
        if self.world().tree().parent(entity) != parent {
            self.move_in_map(entity, parent)?;
        }
        let world = self.game.world_mut();
        let old = parent_and_index(world, entity);
        world.set_parent(entity, parent)?;
        let places = [old, parent_and_index(world, entity)];
        if places[0] != places[1] {
            let places =
                places.map(|at| at.map(|(parent, place)| (self.tracker.handle(parent), place)));
            self.recorder().reparent(entity);
            self.changes
                .push(Change::Parent(self.tracker.handle(entity), places));
        }
        Ok(())
    }

    /// For an entity that is about to be given this parent.
    fn move_in_map(&mut self, entity: Entity, parent: Option<Entity>) -> Result {
        let is_written = self.recorder().member(entity).is_some();
        match (
            self.map_place(entity),
            parent.and_then(|it| self.map_place(it)),
        ) {
            (Some(_), Some(_)) if self.world().tree().name(entity).is_none() => Err(Error::new(
                "a thing in an imported map needs a name to be moved",
            )),
            (Some(place), Some(to)) if place.holder == to.holder => {
                self.change_overrides(&place, |all| place.override_in(all).parent = Some(to.path))
            }
            (None, to) if to.is_none() || !is_written => Ok(()),
            _ => Err(Error::new(
                "nothing can be moved into or out of an imported map\n  help: cut and paste it",
            )),
        }
    }

    pub(super) fn despawn(&mut self, entity: Entity) -> Result {
        self.refuse_for_root(entity, "despawned")?;
        let snapshot = EntitySnapshot::of(entity, self.game.world(), self.tracker)?;
        let (doomed, mut places) = (snapshot.entities(self.tracker), Vec::new());
        let all = HashSet::<Entity>::from_iter(doomed.iter().copied());
        for entity in doomed {
            self.recorder().despawn(entity);
            if !self
                .world()
                .tree()
                .parent(entity)
                .is_some_and(|it| all.contains(&it))
            {
                places.extend(self.map_place(entity));
            }
        }
        for place in places {
            self.change_overrides(&place, |all| place.remove_in(all))?;
        }
        self.game.world_mut().despawn(entity)?;
        self.changes.push(Change::Existence {
            top: self.tracker.handle(entity),
            is_spawn: false,
            snapshot,
        });
        Ok(())
    }
}
