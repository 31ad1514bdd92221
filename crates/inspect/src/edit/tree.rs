//! The edits that make, name, move and end entities.

use quadrille_ecs::{Entity, Result};
use quadrille_files::editing::{Revision, spawn_copy};

use super::act::{Act, Watched};
use super::change::{Change, place_of};
use super::remains::Remains;

impl Act<'_, '_> {
    pub(super) fn spawn(
        &mut self,
        parent: Option<Entity>,
        prefab: Option<String>,
    ) -> Result<Entity> {
        let (watched, world) = (self.watch(None), self.game.world_mut());
        let (entity, name) = match &prefab {
            Some(prefab) => spawn_copy(world, prefab, false)?,
            None => (world.spawn(()), None),
        };
        world.set_parent(entity, parent)?;
        let made = self.baptize(entity, name)?;
        self.scribe.spawn(self.game, self.ledger, &made, prefab);
        self.note_birth(entity, watched)
    }

    pub(super) fn copy(&mut self, original: Entity) -> Result<Entity> {
        let (watched, world) = (self.watch(None), self.game.world_mut());
        let entity = world.clone_entity(original)?;
        let name = world.tree().name(original).map(str::to_owned);
        let made = self.baptize(entity, name)?;
        self.scribe.copy(self.game, self.ledger, original, &made);
        self.note_birth(entity, watched)
    }

    /// Gives a new entity the nearest free name to `name`, and handles to it and its descendants.
    fn baptize(&mut self, entity: Entity, name: Option<String>) -> Result<Vec<Entity>> {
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
            .for_each(|&entity| _ = self.ledger.new_handle(entity));
        Ok(made)
    }

    /// What the new entity took from others is noted first, so that undo gives it back last.
    fn note_birth(&mut self, entity: Entity, watched: Watched) -> Result<Entity> {
        self.note_presence(watched, None);
        self.changes.push(Change::Life {
            top: self.ledger.handle(entity),
            is_birth: true,
            remains: Remains::of(entity, self.game.world(), self.ledger)?,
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
        let rename = |member| Revision::Rename(member, name.clone());
        self.scribe.revise(self.game, self.ledger, entity, rename);
        self.changes
            .push(Change::Name(self.ledger.handle(entity), [old, name]));
        Ok(())
    }

    pub(super) fn reparent(&mut self, entity: Entity, parent: Option<Entity>) -> Result {
        let world = self.game.world_mut();
        let old = place_of(world, entity);
        world.set_parent(entity, parent)?;
        let places = [old, place_of(world, entity)];
        if places[0] != places[1] {
            let places =
                places.map(|at| at.map(|(parent, place)| (self.ledger.handle(parent), place)));
            self.scribe.reparent(self.game, self.ledger, entity);
            self.changes
                .push(Change::Parent(self.ledger.handle(entity), places));
        }
        Ok(())
    }

    pub(super) fn despawn(&mut self, entity: Entity) -> Result {
        let remains = Remains::of(entity, self.game.world(), self.ledger)?;
        for doomed in remains.entities(self.ledger) {
            self.scribe.despawn(self.game, self.ledger, doomed);
        }
        self.game.world_mut().despawn(entity)?;
        self.changes.push(Change::Life {
            top: self.ledger.handle(entity),
            is_birth: false,
            remains,
        });
        Ok(())
    }
}
