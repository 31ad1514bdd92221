//! The edits that spawn, clone, rename, reparent and despawn entities.

use quadrille_ecs::{Entity, Result};
use quadrille_level::spawn_copy;

use super::change::{Change, parent_and_index};
use super::snapshot::EntitySnapshot;
use super::transaction::{CapturedComponents, Transaction};

impl Transaction<'_, '_> {
    pub(super) fn spawn(
        &mut self,
        parent: Option<Entity>,
        prefab: Option<String>,
    ) -> Result<Entity> {
        let (captured, world) = (self.capture_components(None), self.game.world_mut());
        let (entity, name) = match &prefab {
            Some(prefab) => spawn_copy(world, prefab, false)?,
            None => (world.spawn(()), None),
        };
        world.set_parent(entity, parent)?;
        let made = self.register_new(entity, name)?;
        self.recorder().spawn(&made, prefab);
        self.record_spawn(entity, captured)
    }

    pub(super) fn copy(&mut self, original: Entity) -> Result<Entity> {
        let (captured, world) = (self.capture_components(None), self.game.world_mut());
        let entity = world.clone_entity(original)?;
        let name = world.tree().name(original).map(str::to_owned);
        let made = self.register_new(entity, name)?;
        self.recorder().copy(original, &made);
        self.record_spawn(entity, captured)
    }

    /// Gives a new entity the nearest free name to `name`, and handles to it and its descendants.
    fn register_new(&mut self, entity: Entity, name: Option<String>) -> Result<Vec<Entity>> {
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
    fn record_spawn(&mut self, entity: Entity, captured: CapturedComponents) -> Result<Entity> {
        self.record_presence(captured, None);
        self.changes.push(Change::Existence {
            top: self.tracker.handle(entity),
            is_spawn: true,
            snapshot: EntitySnapshot::of(entity, self.game.world(), self.tracker)?,
        });
        Ok(entity)
    }

    pub(super) fn rename(&mut self, entity: Entity, name: Option<String>) -> Result {
        let world = self.game.world_mut();
        let old = world.tree().name(entity).map(str::to_owned);
        match &name {
            _ if name == old => return Ok(()),
            Some(name) => world.set_name(entity, name)?,
            None => world.remove_name(entity),
        }
        self.recorder().rename(entity);
        self.changes
            .push(Change::Name(self.tracker.handle(entity), [old, name]));
        Ok(())
    }

    pub(super) fn reparent(&mut self, entity: Entity, parent: Option<Entity>) -> Result {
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

    pub(super) fn despawn(&mut self, entity: Entity) -> Result {
        let snapshot = EntitySnapshot::of(entity, self.game.world(), self.tracker)?;
        for doomed in snapshot.entities(self.tracker) {
            self.recorder().despawn(doomed);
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
