//! The world's methods for types that are known only at run time.

use super::World;
use crate::entity::Entity;
use crate::error::Result;
use crate::world::reflect::{
    AnyComponent, AnyResource, ComponentType, ResourceType, ValueRef, declared_components,
    declared_resources, is_annotation,
};
use crate::world::tree::current;
use std::fmt::{self, Write};

/// An id that is set aside for a later spawn, so that values can refer to it before it lives.
/// Give it to [`World::spawn_reserved`] or [`World::release`].
#[must_use]
pub struct Reserved(pub(super) Entity);

impl Reserved {
    /// The id that the entity will have.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// The component and resource types that a world had met.
#[derive(Clone)]
pub struct KnownTypes {
    components: Vec<ComponentType>,
    resources: Vec<ResourceType>,
}

impl KnownTypes {
    /// An empty world that has met them.
    pub fn new_world(&self) -> Result<World> {
        let mut world = World::new();
        (self.components.iter()).try_for_each(|&ty| world.register_any(ty))?;
        (self.resources.iter()).try_for_each(|&ty| world.resources.register(ty).map(drop))?;
        Ok(world)
    }
}

impl World {
    /// The component types that this world has met or the program declares, sorted by name. A name
    /// comes twice only if the world has not met either type.
    pub fn component_types(&self) -> Vec<ComponentType> {
        let mut types = with_declared(
            self.columns.types(),
            declared_components(),
            ComponentType::name,
        );
        types.retain(|ty| ty.is_loadable());
        types.sort_by_key(|ty| (ty.name(), ty.rust_name()));
        types
    }

    /// The resource types, as [`component_types`](Self::component_types) lists components.
    pub fn resource_types(&self) -> Vec<ResourceType> {
        let met = Vec::from_iter(self.resources.cells.iter().map(|cell| *cell.1));
        let mut types = with_declared(&met, declared_resources(), ResourceType::name);
        types.retain(|ty| !is_annotation(ty.name()));
        types.sort_by_key(|ty| (ty.name(), ty.rust_name()));
        types
    }

    /// [`register`](Self::register), for any type.
    pub fn register_any(&mut self, ty: ComponentType) -> Result {
        self.columns.register_type(ty).map(drop)
    }

    /// The types that this world has met, with which to make others that read names as it does.
    pub fn known_types(&self) -> KnownTypes {
        let resources = self.resources.cells.iter().map(|cell| *cell.1);
        let components = self.columns.types().iter().copied();
        KnownTypes {
            components: components.filter(|ty| ty.is_loadable()).collect(),
            resources: resources.collect(),
        }
    }

    /// Sets aside the id that a spawn with these types would get, so that values can refer to the
    /// entity before it exists. Pass it to [`spawn_reserved`](Self::spawn_reserved) or
    /// [`release`](Self::release).
    pub fn reserve(&mut self, types: &[ComponentType]) -> Reserved {
        let allocator = self.allocator.get_mut();
        let kind = allocator.kind_of(types.iter().copied());
        Reserved(self.entities.handle(allocator.take(kind)))
    }

    /// Gives back an id, and leaves the world as if it had never been set aside.
    pub fn release(&mut self, Reserved(entity): Reserved) {
        if self.is_reserved(entity) {
            self.allocator.get_mut().give_back(entity.slot, false);
        }
    }

    /// Spawns the entity whose id was set aside.
    ///
    /// # Panics
    /// If the id is another world's, if a type cannot be [registered](Self::register), or if a
    /// relation's target is not alive.
    pub fn spawn_reserved(
        &mut self,
        Reserved(entity): Reserved,
        components: Vec<AnyComponent>,
    ) -> Entity {
        let spawned = self
            .use_reserved_id(entity)
            .and_then(|()| self.insert_all(entity, components));
        spawned.unwrap_or_else(|error| panic!("{error}"));
        entity
    }

    /// [`insert`](Self::insert), for any type. The links of a relation are added to those it has.
    pub fn insert_any(&mut self, entity: Entity, component: AnyComponent) -> Result {
        self.check_alive(entity, &format!("insert `{:?}` on", component.ty))?;
        self.insert_all(entity, vec![component])
    }

    pub(crate) fn insert_all(&mut self, entity: Entity, components: Vec<AnyComponent>) -> Result {
        let ids = components
            .iter()
            .map(|component| self.columns.register_type(component.ty));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        let mut linked = Ok(());
        for (&id, AnyComponent { ty, value }) in ids.iter().zip(components) {
            if let Some(link_hooks) = ty.0.link_hooks {
                let unloadable =
                    || crate::error::Error::new(format!("only the world writes `{ty:?}`"));
                linked = linked.and(
                    link_hooks
                        .attach
                        .ok_or_else(unloadable)
                        .and_then(|attach| attach(self, entity, value)),
                );
            } else {
                let mut editor = self.columns.edit();
                editor.remove_conflicts(id, entity, &self.entities);
                editor.put_any(id, entity, value);
            }
        }
        for id in ids {
            self.columns.edit().add_required(id, entity, &self.entities);
        }
        linked
    }

    /// [`insert_resource`](Self::insert_resource), for any type. It panics as that does.
    pub fn insert_any_resource(&mut self, AnyResource { ty, value }: AnyResource) {
        let id = self
            .resources
            .register(ty)
            .unwrap_or_else(|error| panic!("{error}"));
        self.resources.cells.replace(id, Some(value));
    }

    /// The entity's components, sorted by name, without transients, its name, parent and children.
    pub fn values_of(&self, entity: Entity) -> Vec<(ComponentType, ValueRef<'_>)> {
        let values = self
            .components_of(entity)
            .filter(|(ty, _)| ty.is_loadable());
        values
            .filter_map(|(ty, value)| Some((ty, ValueRef::new(ty.data(), value)?)))
            .collect()
    }

    /// One resource's value, unless the world lacks it or it is transient.
    pub fn resource_value(&self, ty: ResourceType) -> Option<ValueRef<'_>> {
        let id = self.resources.cells.iter().find(|cell| *cell.1 == ty)?.0;
        ValueRef::new(ty.data(), self.resources.cells.get_any(id)?)
    }

    /// The resources, sorted by name, without transients.
    pub fn resource_values(&self) -> Vec<(ResourceType, ValueRef<'_>)> {
        let cells = &self.resources.cells;
        let values = cells
            .iter()
            .filter_map(|(id, &ty, data)| Some((ty, ValueRef::new(data, cells.get_any(id)?)?)));
        let mut values = Vec::from_iter(values.filter(|(ty, _)| !is_annotation(ty.name())));
        values.sort_by_key(|(ty, _)| ty.name());
        values
    }

    /// All the entity's components, sorted by name.
    pub(crate) fn components_of(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (ComponentType, &dyn std::any::Any)> {
        let held = self
            .contains(entity)
            .then(|| self.columns.held_by(entity.slot));
        let value = |id| {
            Some((
                self.columns.type_of(id),
                self.columns.get_any(id, entity.slot)?,
            ))
        };
        let mut values = Vec::from_iter(held.into_iter().flatten().filter_map(value));
        values.sort_by_key(|(ty, _)| ty.name());
        values.into_iter()
    }

    /// The entity's id and path, then a line for each of its components.
    ///
    /// ```
    /// # use quadrille_ecs::prelude::*;
    /// # #[component] struct Health(u32);
    /// let mut world = World::new();
    /// let orc = world.spawn(Health(3));
    /// world.set_name(orc, "orc")?;
    /// assert_eq!(world.describe(orc), "0v1 (/orc)\n  health: Health(3)");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn describe(&self, entity: Entity) -> String {
        let mut text = self.tree().label(entity);
        if !self.contains(entity) {
            text += " is not alive";
        }
        current::within(self, || {
            for (ty, value) in self
                .components_of(entity)
                .filter(|(ty, _)| ty.is_loadable())
            {
                // Writing to a string fails only if a user's `Debug` does, and the rest still helps.
                _ = match ValueRef::new(ty.data(), value) {
                    Some(value) => write!(text, "\n  {}: {value:?}", ty.name()),
                    None => write!(text, "\n  {}: (transient)", ty.name()),
                };
            }
        });
        text
    }
}

/// `met`, and those of `declared` whose names it lacks.
fn with_declared<T: Copy>(
    met: &[T],
    declared: impl Iterator<Item = T>,
    name: fn(T) -> &'static str,
) -> Vec<T> {
    let names = rustc_hash::FxHashSet::from_iter(met.iter().map(|&ty| name(ty)));
    met.iter()
        .copied()
        .chain(declared.filter(|&ty| !names.contains(name(ty))))
        .collect()
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 100;
        write!(f, "World of {} entities", self.len())?;
        for entity in self.entities().take(SHOWN) {
            write!(f, "\n{}", self.describe(entity))?;
        }
        if self.len() > SHOWN {
            write!(f, "\nand {} more", self.len() - SHOWN)?;
        }
        Ok(())
    }
}
