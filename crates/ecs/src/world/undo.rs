//! Undo support for the editor: removes values whose types are known only at run time, and brings
//! back a despawned entity's id.

use super::{Reserved, World};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::world::column::still_required;
use crate::world::constraints::{dependents, requirements, rule_out_each_other};
use crate::world::reflect::{ComponentType, ResourceType};

impl ComponentType {
    /// Whether only one entity can hold it.
    pub fn is_unique(self) -> bool {
        self.0.constraints.unique
    }

    /// The types that it requires, and those that they do.
    pub fn requirements(self) -> Vec<ComponentType> {
        requirements(self)
    }

    /// Whether inserting either removes the other.
    pub fn rules_out(self, other: ComponentType) -> bool {
        rule_out_each_other(self, other)
    }

    /// Whether it is the links of a relation whose source dies with its target.
    pub fn dies_with_target(self) -> bool {
        self.reverse()
            .is_some_and(|reverse| reverse.despawns_source)
    }
}

impl World {
    /// Removes components, or all the links of a relation. It is an error, and nothing changes, if
    /// the entity is not alive, or keeps a component that requires one of them.
    pub fn remove_any(&mut self, entity: Entity, types: &[ComponentType]) -> Result {
        self.check_alive(entity, "remove a component from")?;
        let held = Vec::from_iter(self.components_of(entity).map(|(ty, _)| ty));
        let going = || held.iter().copied().filter(|ty| types.contains(ty));
        for ty in going() {
            if let Some(other) = dependents(ty, &held).find(|other| !types.contains(other)) {
                return Err(still_required(self, entity, ty, other));
            }
            if !ty.is_loadable() {
                return Err(Error::new(format!("only the world writes `{ty:?}`")));
            }
        }
        for ty in going() {
            let id = self.columns.register_type(ty)?;
            match ty.0.link_hooks {
                Some(link_hooks) => (link_hooks.detach)(self, entity, &mut Vec::new()),
                None => self.columns.edit().discard(id, entity),
            }
        }
        Ok(())
    }

    /// [`remove_resource`](Self::remove_resource), for any type.
    pub fn remove_any_resource(&mut self, ty: ResourceType) {
        if let Ok(id) = self.resources.register(ty) {
            self.resources.cells.replace(id, None);
        }
    }

    /// Sets aside the id of a despawned entity, so that it can live again. That is possible only if
    /// its slot has had no owner since, as a handle to that one would come back to life too.
    pub fn reserve_despawned(&mut self, entity: Entity) -> Option<Reserved> {
        let next = entity.generation.get().checked_add(1)?;
        let is_untouched = self.entities.generations().get(entity.slot as usize) == Some(&next);
        (is_untouched && self.allocator.get_mut().take_slot(entity.slot)).then(|| {
            self.entities.rewind_generation(entity);
            Reserved(entity)
        })
    }
}
