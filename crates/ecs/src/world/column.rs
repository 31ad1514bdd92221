//! `Column`, which inserts and removes one component type immediately, while other systems run.
#![allow(unsafe_code)]

use super::{World, bundle};
use crate::entity::{Entity, Living};
use crate::error::{Error, Result};
use crate::world::declare::Component;
use crate::world::reflect::ComponentType;
use crate::world::storage::{ColumnEditor, TypedId};

/// All of one component type: inserts and removes `T` at once, where [`Commands`](crate::Commands)
/// would wait for every other system.
///
/// It locks `T` and nothing else, except what `T`'s constraints can insert or remove.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Health(u32);
/// # #[component] struct Dead;
/// fn die(living: Query<(Entity, &Health)>, mut dead: Column<Dead>) -> Result {
///     for (entity, health) in &living {
///         if health.0 == 0 {
///             dead.insert(entity, Dead)?;
///         }
///     }
///     Ok(())
/// }
/// ```
pub struct Column<'w, T> {
    world: &'w World,
    living: Living<'w>,
    editor: ColumnEditor<'w>,
    id: TypedId<T>,
    is_constrained: bool,
}

impl World {
    /// All of one component type, for many inserts and removes with one look-up.
    ///
    /// # Panics
    /// If `T` cannot be [registered](Self::register).
    #[inline]
    pub fn column<T: Component>(&mut self) -> Column<'_, T> {
        self.try_column().unwrap_or_else(|error| panic!("{error}"))
    }

    #[inline(always)]
    pub(crate) fn try_column<T: Component>(&mut self) -> Result<Column<'_, T>> {
        let id = self.columns.register()?;
        // SAFETY: the id was just registered in this world, and the column borrows the world
        // mutably, so nothing else touches any component.
        Ok(unsafe { Column::new(self, id) })
    }
}

impl<'w, T: Component> Column<'w, T> {
    /// # Safety
    /// The id is this world's, and for `'w` nothing else touches `T` or what its constraints reach.
    #[inline(always)]
    pub(crate) unsafe fn new(world: &'w World, id: TypedId<T>) -> Self {
        // SAFETY: the editor changes only `T` and what `T`'s constraints can insert or remove,
        // which the caller promises that nothing else touches.
        let editor = unsafe { ColumnEditor::new(&world.columns) };
        let is_constrained = editor.constraints().has_constraints(id.erase());
        Self {
            world,
            living: world.entities.living(),
            editor,
            id,
            is_constrained,
        }
    }

    /// Gives the entity a value, in place of any it has. It is an error if the entity is not alive.
    #[inline(always)]
    pub fn insert(&mut self, entity: Entity, value: T) -> Result {
        if !self.living.contains(entity) {
            return Err(self.world.cannot_insert::<T>(entity));
        }
        if self.is_constrained {
            bundle::apply_with_constraints(
                value,
                self.id,
                self.editor.reborrow(),
                entity,
                &self.world.entities,
            );
        } else {
            self.editor.put(self.id, entity, value);
        }
        Ok(())
    }

    /// Takes the entity's value, if it has one. A value that another of its components requires
    /// stays, with a logged warning.
    #[inline(always)]
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        self.try_remove(entity).unwrap_or_else(|error| {
            warn(error);
            None
        })
    }

    /// [`remove`](Self::remove), with an error for a value that is required.
    #[inline(always)]
    pub fn try_remove(&mut self, entity: Entity) -> Result<Option<T>> {
        if !self.living.is_current(entity) {
            return Ok(None);
        }
        if self.is_constrained
            && let Some(dependent) = self.editor.reborrow().dependent(self.id.erase(), entity)
        {
            return Err(still_required(
                self.world,
                entity,
                ComponentType::of::<T>(),
                dependent,
            ));
        }
        Ok(self.editor.take(self.id, entity))
    }

    /// The entity's value.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        let current = self.living.is_current(entity);
        current.then(|| self.editor.get(self.id, entity.slot))?
    }

    /// The entity's value, to change.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        let current = self.living.is_current(entity);
        current.then(|| self.editor.get_mut(self.id, entity.slot))?
    }

    /// Whether the entity has a value.
    #[inline]
    pub fn has(&self, entity: Entity) -> bool {
        self.get(entity).is_some()
    }

    /// Visits every holder in slot order, and removes the values for which `keep` says `false`.
    pub fn retain(&mut self, mut keep: impl FnMut(Entity, &mut T) -> bool) {
        for slot in Vec::from_iter(self.editor.columns().column(self.id.erase()).slots()) {
            let entity = self.world.entities.handle(slot);
            if self
                .get_mut(entity)
                .is_some_and(|value| !keep(entity, value))
            {
                self.remove(entity);
            }
        }
    }
}

#[cold]
fn warn(error: Error) {
    tracing::warn!("{error}");
}

#[cold]
pub(crate) fn still_required(
    world: &World,
    entity: Entity,
    ty: ComponentType,
    dependent: ComponentType,
) -> Error {
    let entity = world.tree().label(entity);
    Error::new(format!(
        "cannot remove `{ty:?}` from entity {entity}: its `{dependent:?}` requires it"
    ))
    .help(format!("remove `{dependent:?}` first"))
}
